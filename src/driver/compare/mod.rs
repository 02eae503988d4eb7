//! Sets the ways of computing a formula side by side, with what each costs and how wrong it is.

mod entrants;
mod table;

pub use table::{Kind, Ranking, Row};

use crate::base::diagnostic::Diagnostic;
use crate::driver::compile::{Synthesised, require_possible};
use crate::driver::options::{Method, Options};
use crate::formula::Formula;
use crate::formula::elaborate::Source;
use crate::program::Program;
use crate::verify::Profile;

use entrants::Contest;

/// A table for each output of `formula`, which comes from `source`. Each of `scripts` is a name and a program whose
/// inputs and outputs are the formula's. A method or a number of terms in `options` leaves the other series out.
pub fn compare(
    formula: &Formula,
    source: &Source,
    options: &Options,
    scripts: &[(String, Program)],
) -> Result<Vec<Ranking>, Diagnostic> {
    require_possible(options)?;
    if options.exhaustive.is_some() {
        return Err(Diagnostic::error("`compare` does not take `--exhaustive`")
            .help("choose a row, and give its flags to `check --exhaustive`"));
    }
    let unforced = Options { method: Method::Auto, terms: None, textbook: false, ..options.clone() };
    let verifier = unforced.verifier(formula)?;
    let auto = Synthesised::compile(&verifier, source, &unforced, None).map_err(|error| error.or_at(formula.span))?;
    let contest = Contest {
        formula,
        source,
        verifier: &verifier,
        even: Profile::even(&verifier.sampler),
        requirement: &auto.requirement,
    };
    let mut entrants = vec![contest.automatic(&auto)];
    if contest.has_approximations(options) {
        entrants.extend(contest.with_and_without_natives(&unforced));
        entrants.extend(contest.series(options));
    }
    entrants.extend(scripts.iter().map(|(name, program)| contest.script(name, program)));
    let outputs = 0..formula.output_groups().len();
    Ok(outputs.map(|output| Ranking::new(formula, &auto.requirement, &entrants, output)).collect())
}
