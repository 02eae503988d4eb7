//! Finds the cheapest program that meets a requirement: propose, verify, learn from the counterexample.
//!
//! A strategy lowers the formula in one form. Each call in that, and each stretch that can be fitted whole, has
//! candidates of known cost and error. Plans combine them, and are proposed in order of cost.

mod candidates;
mod plans;
mod proposer;
mod region;
mod shortlist;
mod strategy;

use super::Settings;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::program::Program;
use crate::verify::{Criterion, Requirement, Verdict, Verifier};
use proposer::Proposer;

/// Prints a legalised program and reads it back, as the game would.
type ReadBack<'a> = &'a dyn Fn(&Program) -> Result<Program, Diagnostic>;

struct Search<'a> {
    verifier: &'a Verifier<'a>,
    requirement: &'a Requirement,
    criteria: Vec<Criterion>,
    settings: Settings,
    read_back: ReadBack<'a>,
}

#[derive(Clone)]
pub struct Found {
    pub program: Program,
    pub as_read: Program,
    pub verdict: Verdict,
    /// Where each call is, and how it is computed.
    pub choices: Vec<(Span, String)>,
}

/// The cheapest program that passes, or else the nearest miss. A default that f32 rules out is loosened.
pub fn cheapest(
    verifier: &Verifier,
    requirement: &mut Requirement,
    settings: Settings,
    read_back: ReadBack,
) -> Result<Found, Diagnostic> {
    let search = |requirement: &Requirement| {
        Search { verifier, requirement, criteria: requirement.criteria(), settings, read_back }.run()
    };
    let mut found = search(requirement)?;
    while !found.verdict.passes() && requirement.loosen(&found.verdict, verifier) {
        // So loose a tolerance would let the search pick a script that is poor everywhere.
        if requirement.is_last_resort() {
            found.verdict = verifier.judge(&found.as_read, &requirement.criteria());
        }
        if !found.verdict.passes() {
            found = search(requirement)?;
        }
    }
    // The nearest miss may only have been screened.
    let verdict = if found.verdict.passes() || requirement.only_reports {
        verifier.conclude(&found.as_read, requirement, found.verdict)
    } else {
        verifier.verify(&found.as_read, requirement)
    };
    Ok(Found { verdict, ..found })
}

impl Search<'_> {
    fn run(&self) -> Result<Found, Diagnostic> {
        let mut proposer = Proposer::new(self);
        while let Some(proposal) = proposer.propose()? {
            let found = Found { verdict: self.verifier.judge(&proposal.as_read, &self.criteria), ..proposal };
            if self.accepts(&found.verdict) && !found.verdict.could_be_bettered() {
                return Ok(found);
            }
            proposer.learn(found);
        }
        Ok(proposer.best())
    }

    fn accepts(&self, verdict: &Verdict) -> bool {
        verdict.passes() || self.requirement.only_reports && verdict.trap.is_none()
    }
}
