//! Finds the cheapest program that meets a formula's tolerances.
//!
//! Each call, and each stretch that can be fitted whole, offers candidates with a known cost and a known share of
//! its allowed error. Plans combine them, the cheapest plan is built and measured, and so on until one holds.

mod candidates;
mod exhaustive;
mod plans;
mod region;
mod shortlist;
mod strategy;

use std::collections::VecDeque;

use crate::base::diagnostic::{Diagnostic, Span};
use crate::driver::options::Options;
use crate::formula::Formula;
use crate::program::Program;
use crate::synthesis::lower::Lowering;
use crate::verify::machine::Machine;
use crate::verify::{Criterion, Verdict, Verifier};

use candidates::SiteCandidates;
use shortlist::Trial;
use strategy::Attempt;

pub struct Search<'a> {
    pub formula: &'a Formula,
    pub verifier: &'a Verifier<'a>,
    pub criteria: &'a [Criterion],
    pub options: &'a Options,
    /// There are `terms` and no tolerance: the textbook form is taken, however wrong it is.
    pub only_reports: bool,
    /// The formula's own rounding is near the tolerance, so its calls need not be much better than their arguments.
    pub is_ill_conditioned: bool,
    /// Prints a prepared program and reads it back, as the game would.
    pub read_back: &'a dyn Fn(&Program) -> Result<Program, Diagnostic>,
}

#[derive(Clone)]
pub struct Found {
    pub program: Program,
    pub as_read: Program,
    pub verdict: Verdict,
    /// Where each call is, and how it is computed.
    pub choices: Vec<(Span, String)>,
}

fn worst_ratio(verdict: &Verdict) -> f64 {
    let error_ratios = verdict.outputs.iter().map(|worst| worst.error_ratio);
    if verdict.trap.is_some() { f64::INFINITY } else { error_ratios.fold(0.0, f64::max) }
}

/// A tolerance that the user stated must also hold in an engine whose rotators take their sines from a table.
pub fn with_tables(formula: &Formula, machine: Machine) -> Machine {
    if formula.outputs.iter().any(|output| output.within.is_some()) { machine.with_sine_table() } else { machine }
}

impl Found {
    /// Lower is better.
    fn shortfall(&self) -> (bool, f64, u32) {
        (!self.verdict.passes(), worst_ratio(&self.verdict).max(1.0), self.verdict.operations)
    }
}

impl Search<'_> {
    /// The cheapest program that passes, or else the nearest miss.
    pub fn run(&self) -> Result<Found, Diagnostic> {
        self.run_knowing(Vec::new())
    }

    /// `counterexamples` are the inputs at which earlier scripts failed. Attempts share the tolerance out with these in view.
    fn run_knowing(&self, mut counterexamples: Vec<Vec<f64>>) -> Result<Found, Diagnostic> {
        let mut attempts = VecDeque::from(strategy::attempts(self));
        let mut best: Option<Found> = None;
        let mut last_form = None;
        while let Some(attempt) = attempts.pop_front() {
            // What passes with misses beside a jump is only bettered by a nudge.
            if attempt.is_thorough && best.as_ref().is_some_and(|best| best.verdict.passes()) {
                break;
            }
            let lowering =
                Lowering::new(self.formula, attempt.style, strategy::abilities(self.options), self.options.clamp);
            // A style that concerns nothing in this formula would only repeat the last attempt.
            let form = attempt.is_thorough.then(|| lowering.form());
            if form.is_some() && form == last_form {
                continue;
            }
            last_form = form;
            let found = match self.attempt(attempt, &lowering, &counterexamples) {
                Ok(found) if self.accepts(&found.verdict) && found.verdict.near_jump_misses.is_empty() => {
                    return Ok(found);
                }
                Ok(found) => found,
                Err(error) if attempt.is_compact => return best.filter(|best| best.verdict.passes()).ok_or(error),
                Err(_) => {
                    attempts.push_front(Attempt { is_compact: true, ..attempt });
                    last_form = None;
                    continue;
                }
            };
            let is_first_counterexample = counterexamples.is_empty();
            counterexamples.extend(
                found.verdict.outputs.iter().filter(|worst| worst.error_ratio > 1.0).map(|worst| worst.input.clone()),
            );
            let was_searched = found.verdict.tried > self.verifier.probe_count() as u64;
            if is_first_counterexample && was_searched && !counterexamples.is_empty() {
                attempts.push_front(attempt);
            }
            best = Some(best.filter(|best| best.shortfall() <= found.shortfall()).unwrap_or(found));
        }
        Ok(best.expect("there is at least one attempt"))
    }

    fn accepts(&self, verdict: &Verdict) -> bool {
        verdict.passes() || self.only_reports && verdict.trap.is_none()
    }

    fn attempt(
        &self,
        attempt: Attempt,
        lowering: &Lowering,
        counterexamples: &[Vec<f64>],
    ) -> Result<Found, Diagnostic> {
        let candidates = SiteCandidates::new(self, lowering, attempt, counterexamples);
        let plans = plans::plans(lowering, &candidates, self.formula.inputs.len());
        Trial { search: self, lowering, candidates: &candidates }.best_of(plans)
    }
}
