//! How much generated game maths is proved, and whether an independent search can break it.
//!
//! `PROOF_SEEDS=200..400` picks other formulas.

use std::ops::Range;

use crate::judge::case::Case;
use crate::judge::search::Search;
use crate::judge::{command, game_maths, hidden, pitfalls};
use crate::table::Table;

const ONE_INPUT_TARGET: f64 = 0.95;
const SEVERAL_INPUTS_TARGET: f64 = 0.8;
const REFUSED_TARGET: f64 = 0.05;
const SAMPLES: usize = 60_000;

#[derive(Default)]
struct Tally {
    certain: usize,
    refused: usize,
    broken: usize,
    loosened: usize,
    seconds: Vec<f64>,
}

/// A formula, and the points where it is known to hide something.
type Generator = fn(u64) -> (Case, Vec<Vec<f64>>);

/// Each with the least share that must be proved or exhaustive.
const GROUPS: [(&str, Generator, f64); 4] = [
    ("One input", |seed| (game_maths::with_one_input(seed), Vec::new()), ONE_INPUT_TARGET),
    ("Two to six inputs", |seed| (game_maths::with_several_inputs(seed), Vec::new()), SEVERAL_INPUTS_TARGET),
    ("Hidden features", hidden_feature, 0.0),
    ("Pitfalls of algebra", |seed| (pitfalls::case(seed), Vec::new()), 0.0),
];

fn hidden_feature(seed: u64) -> (Case, Vec<Vec<f64>>) {
    let hidden::Hidden { case, at, exact } = hidden::feature(seed);
    assert!((case.exact().value(&at) - exact).abs() < 1e-9, "{case} is not {exact} at {at:?}");
    (case, vec![at])
}

pub fn seeds() -> Range<u64> {
    let text = std::env::var("PROOF_SEEDS").unwrap_or("0..200".into());
    let range = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range.filter(|range| !range.is_empty()).expect("PROOF_SEEDS is a range, such as 0..200")
}

pub fn report() -> bool {
    let columns = [
        "Formulas",
        "Count",
        "Proved or exhaustive",
        "Broken",
        "Refused",
        "Default loosened",
        "Median, ms",
        "9 in 10, ms",
        "Slowest, ms",
    ];
    let mut table = Table::start(&format!("Proofs, on seeds {:?}", seeds()), &columns);
    let mut remarks = Vec::new();
    for (name, generate, target) in GROUPS {
        let mut tally = Tally::default();
        for (case, known) in seeds().map(generate) {
            remarks.extend(tally.add(&case, &known));
        }
        tally.seconds.sort_by(f64::total_cmp);
        let count = tally.seconds.len();
        let [certain, refused] = [tally.certain, tally.refused].map(|part| part as f64 / count as f64);
        let mut cells = vec![
            name.to_owned(),
            count.to_string(),
            table.judge(format!("{:.1}%", certain * 100.0), certain >= target),
            table.judge(tally.broken.to_string(), tally.broken == 0),
            table.judge(format!("{:.1}%", refused * 100.0), refused <= REFUSED_TARGET || target == 0.0),
            tally.loosened.to_string(),
        ];
        cells.extend([count / 2, count * 9 / 10, count - 1].map(|rank| format!("{:.0}", tally.seconds[rank] * 1e3)));
        table.row(&cells);
    }
    remarks.sort();
    println!("\n{}", remarks.join("\n"));
    table.finish(&format!(
        "{:.0}% of all formulas proved or exhaustive with one input and {:.0}% with more, none broken, and at most \
         {:.0}% refused",
        ONE_INPUT_TARGET * 100.0,
        SEVERAL_INPUTS_TARGET * 100.0,
        REFUSED_TARGET * 100.0
    ))
}

impl Tally {
    /// Returns a line about the formula if it resists, or is slow.
    fn add(&mut self, case: &Case, known: &[Vec<f64>]) -> Option<String> {
        let emitted = command::emit(case);
        self.seconds.push(emitted.seconds);
        let remark = |what: &str| Some(format!("- {what} ({:.0} ms): `{case}`", emitted.seconds * 1e3));
        if !emitted.is_accepted {
            self.refused += 1;
            return remark(&format!("Refused with \"{}\"", emitted.complaint()));
        }
        let tolerance = emitted.output()["tolerance"].as_str().unwrap();
        self.loosened += usize::from(case.within.is_none() && !["0.01% or 0.0001", "exact"].contains(&tolerance));
        self.certain += usize::from(emitted.is_certain());
        let search = Search::new(case, &emitted);
        if let Some(contradiction) = search.contradiction(&emitted, &search.worst(known, SAMPLES)) {
            self.broken += 1;
            remark(&format!("Broken, though {}: {contradiction}", emitted.output()["method"]))
        } else if !emitted.is_certain() {
            remark("Not proved")
        } else if emitted.seconds > 1.0 {
            remark("Slow")
        } else {
            None
        }
    }
}
