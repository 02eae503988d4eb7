//! Tries the script that was found on every input, and fits again if one of them breaks the tolerance.

use super::{Found, Search};
use crate::base::diagnostic::Diagnostic;
use crate::verify::machine::Machine;
use crate::verify::{Criterion, Workers};

const MOST_REFITS: usize = 3;
/// A refit aims this much lower than the miss alone calls for.
const MARGIN: f64 = 1.05;
/// A larger miss is a fault at a few inputs, which the lessons mend and a tighter fit would not.
const MOST_TIGHTENING: f64 = 2.0;

impl Search<'_> {
    /// The first script that passes on every input, or else the nearest miss.
    pub fn exhaust(&self, sampled: Found, workers: &dyn Workers) -> Result<Found, Diagnostic> {
        let tried_in_full = |found: Found| -> Result<Found, Diagnostic> {
            let verdict = self.verifier.exhaust(
                &super::with_tables(self.formula, Machine::new(&found.as_read)),
                self.criteria,
                workers,
            )?;
            Ok(Found { verdict, ..found })
        };
        // A search that missed even on samples has nothing better to offer.
        let refits = if self.accepts(&sampled.verdict) { MOST_REFITS } else { 0 };
        let mut latest = tried_in_full(sampled)?;
        let mut best = latest.clone();
        let (mut criteria, mut counterexamples) = (self.criteria.to_vec(), Vec::new());
        for _ in 0..refits {
            if self.accepts(&latest.verdict) {
                break;
            }
            counterexamples.extend(latest.verdict.trap.iter().map(|(input, _)| input.clone()));
            for (criterion, worst) in criteria.iter_mut().zip(&latest.verdict.outputs) {
                if worst.error_ratio > 1.0 {
                    let tolerance = criterion.tolerance.scaled(1.0 / (worst.error_ratio * MARGIN).min(MOST_TIGHTENING));
                    *criterion = Criterion { tolerance, ..*criterion };
                    counterexamples.push(worst.input.clone());
                }
            }
            let Ok(refit) = Search { criteria: &criteria, ..*self }.run_knowing(counterexamples.clone()) else { break };
            if refit.program != latest.program {
                latest = tried_in_full(refit)?;
            }
            if latest.shortfall() < best.shortfall() {
                best = latest.clone();
            }
        }
        Ok(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::options::Options;
    use crate::formula::Tolerance;
    use crate::formula::elaborate::{Source, SourceKind, formulas};
    use crate::games::Target;
    use crate::verify::Coverage;
    use crate::verify::Verifier;

    #[derive(Debug)]
    struct InOrder;

    impl Workers for InOrder {
        fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
            (0..count).for_each(task);
        }
    }

    /// Sampling is seldom fooled, so a script found for a looser tolerance stands in for one that fooled it.
    #[test]
    fn a_miss_is_fitted_again() {
        let source = Source { text: "fn F(x in 1..2) = ln(x)".to_owned(), kind: SourceKind::File };
        let formula = &formulas(&source, None).unwrap()[0];
        let [loose, tight] = [1e-2, 1e-5].map(|absolute| [Criterion::new(Tolerance { absolute, relative: 0.0 })]);
        let search = Search {
            formula,
            verifier: &Verifier::new(formula).unwrap(),
            criteria: &tight,
            options: &Options::new(Target::named("mwscript").unwrap()),
            only_reports: false,
            is_ill_conditioned: false,
            read_back: &|program| Ok(program.clone()),
        };
        let rough = Search { criteria: &loose, ..search }.run().unwrap();
        assert!(rough.verdict.outputs[0].error > 1e-5);
        let verdict = search.exhaust(rough, &InOrder).unwrap().verdict;
        assert_eq!(verdict.coverage, Coverage::Exhaustive);
        assert!(verdict.passes() && verdict.outputs[0].error <= 1e-5);
    }
}
