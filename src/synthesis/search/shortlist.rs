//! Builds plans in order of cost and measures them, until one holds.

use super::candidates::SiteCandidates;
use super::plans::Plan;
use super::{Found, Search, worst_ratio};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::languages::emit;
use crate::program::Program;
use crate::synthesis::lower::Lowering;
use crate::verify::Verdict;
use crate::verify::machine::Machine;

const MOST_BUILT: usize = 24;
/// How many plans get the full hunt.
const MOST_VERIFIED: usize = 5;
/// A plan's estimated cost may be this far from its true one.
const ESTIMATE_SLACK: u32 = 2;

pub struct Trial<'a> {
    pub search: &'a Search<'a>,
    pub lowering: &'a Lowering<'a>,
    pub candidates: &'a SiteCandidates,
}

struct Screened {
    program: Program,
    /// Its operations are weighted by the target's costs.
    screened: Verdict,
    choices: Vec<(Span, String)>,
    statements: usize,
}

impl Trial<'_> {
    /// The first plan that holds, or else the nearest miss. There is at least one plan.
    pub fn best_of(&self, plans: Vec<Plan>) -> Result<Found, Diagnostic> {
        let mut plans = plans.into_iter().take(MOST_BUILT).peekable();
        let mut rejected: Vec<Screened> = Vec::new();
        let mut failed: Vec<Found> = Vec::new();
        // A plan that looks little better on the probes than one that failed the hunt would fail it too.
        let mut hopeless = f64::INFINITY;
        while plans.peek().is_some() && failed.len() < MOST_VERIFIED {
            let mut promising: Vec<Screened> = Vec::new();
            let mut dearest = u32::MAX;
            while let Some(plan) = plans.next_if(|plan| plan.estimate <= dearest) {
                let built = self.build(&plan)?;
                if worst_ratio(&built.screened) <= 1.0 || self.search.only_reports {
                    dearest = dearest.min(plan.estimate + ESTIMATE_SLACK);
                    promising.push(built);
                } else {
                    rejected.push(built);
                }
            }
            promising.sort_by(Screened::cheapest_first);
            promising.dedup_by(|a, b| a.program == b.program);
            for built in promising {
                let glimpse = worst_ratio(&built.screened);
                if glimpse >= hopeless || failed.len() == MOST_VERIFIED {
                    continue;
                }
                let found =
                    self.read_back(built, |machine, _| self.search.verifier.verify(machine, self.search.criteria))?;
                if self.search.accepts(&found.verdict) {
                    return Ok(found);
                }
                let estimated_max = found.verdict.outputs.iter().map(|worst| worst.estimated_max).fold(1.0, f64::max);
                if glimpse > 0.0 && found.verdict.trap.is_none() {
                    hopeless = glimpse / estimated_max.min(2.0).sqrt();
                }
                failed.push(found);
            }
        }
        let nearer = |a: &Verdict, b: &Verdict| worst_ratio(a).total_cmp(&worst_ratio(b));
        if let Some(found) = failed.into_iter().min_by(|a, b| nearer(&a.verdict, &b.verdict)) {
            return Ok(found);
        }
        let nearest = rejected.into_iter().min_by(|a, b| nearer(&a.screened, &b.screened));
        self.read_back(nearest.expect("every plan is verified or rejected"), |_, screened| screened)
    }

    fn build(&self, plan: &Plan) -> Result<Screened, Diagnostic> {
        let chosen = self.candidates.choices(plan);
        let lowered = self.lowering.program(&chosen);
        let statements = lowered.variables.len();
        let program = emit::legalise_as(lowered, self.search.options.target, self.search.options.form)?;
        let machine =
            super::with_tables(self.search.formula, Machine::priced(&program, self.search.options.target.costs));
        let screened = self.search.verifier.screen(&machine, self.search.criteria);
        let sites = self.lowering.sites.iter().zip(chosen);
        let choices = sites.filter_map(|(site, choice)| Some((site.span, choice?.approximation.how.clone()))).collect();
        Ok(Screened { program, screened, choices, statements })
    }

    fn read_back(&self, built: Screened, judge: impl Fn(&Machine, Verdict) -> Verdict) -> Result<Found, Diagnostic> {
        let as_read = (self.search.read_back)(&built.program)?;
        let verdict = judge(&super::with_tables(self.search.formula, Machine::new(&as_read)), built.screened);
        Ok(Found { program: built.program, as_read, verdict, choices: built.choices })
    }
}

impl Screened {
    /// At equal cost the more accurate comes first, and then the shorter.
    fn cheapest_first(a: &Self, b: &Self) -> std::cmp::Ordering {
        let by_cost = a.screened.operations.cmp(&b.screened.operations);
        by_cost
            .then(worst_ratio(&a.screened).total_cmp(&worst_ratio(&b.screened)))
            .then(a.statements.cmp(&b.statements))
    }
}
