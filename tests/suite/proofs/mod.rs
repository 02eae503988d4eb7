//! A clean report is true, and a proof is never false.

mod bounds;
mod conditions;
mod enclosures;
mod hidden_features;
#[expect(dead_code, reason = "the benchmarks use the rest")]
pub mod judge;
mod known_faults;
mod mutants;
mod mutation;

use judge::case::Case;
use judge::command::Answer;
use judge::search::Search;

const SAMPLES: usize = 8000;

/// Searches an emitted script, from the `known` points too, for anything against its report.
#[track_caller]
pub fn assert_holds(case: &Case, emitted: &Answer, known: &[Vec<f64>]) {
    let search = Search::new(case, emitted);
    if let Some(contradiction) = search.contradiction(emitted, &search.worst(known, SAMPLES)) {
        panic!("{case}\n{contradiction}\n{}", emitted.script());
    }
}
