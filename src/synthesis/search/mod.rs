//! Finds the cheapest program that meets a requirement: propose, verify, learn from the counterexample.
//!
//! A strategy lowers the formula in one form. Each call in that, and each stretch that can be fitted whole, has
//! candidates of known cost and error. Plans combine them, and are proposed in order of cost.

mod candidates;
mod corrections;
mod fit_bounds;
mod guards;
mod iterations;
mod pins;
mod plans;
mod proposer;
mod region;
mod repairs;
mod residues;
mod rivals;
mod shortlist;
mod starts;
mod strategy;

use std::collections::BTreeSet;

use super::{Settings, algebra};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::interval::Interval;
use crate::formula::Formula;
use crate::languages::emit;
use crate::program::Program;
use crate::verify::behaviour::{self, Conduct, Lapse, Property};
use crate::verify::{Criterion, Requirement, Verdict, Verifier};
use proposer::Proposer;

/// Prints a legalised program and reads it back, as the game would.
type ReadBack<'a> = &'a dyn Fn(&Program) -> Result<Program, Diagnostic>;

#[derive(Clone)]
struct Search<'a> {
    verifier: &'a Verifier<'a>,
    requirement: &'a Requirement,
    criteria: Vec<Criterion>,
    settings: Settings,
    read_back: ReadBack<'a>,
    keeps_integers: bool,
    /// Those of the requirement's properties that have not been given up.
    demanded: Vec<Property>,
    shapes_fits: bool,
    /// Which of the verifier's forms is lowered, unless it is the formula as written.
    form: Option<usize>,
    /// What is lowered in place of any form: the formula with loops, or with steps toward its roots.
    stand_in: Option<&'a Formula>,
    starts_with_series: bool,
}

#[derive(Clone)]
pub struct Found {
    /// Before it was legalised.
    pub lowered: Program,
    /// By construction, whatever inputs were tried.
    pub has_exact_jumps: bool,
    pub program: Program,
    pub as_read: Program,
    pub verdict: Verdict,
    /// Its operations, weighted by the target's costs.
    pub cost: u32,
    /// The form that it computes, unless that is the formula as written. The spans of `choices` point into its text.
    pub form: Option<Formula>,
    /// Where each call is, and how it is computed.
    pub choices: Vec<(Span, String)>,
    /// For each site, the place of its candidate.
    pub picks: Vec<Option<usize>>,
    /// Encloses each exact output.
    pub ranges: Vec<Interval>,
    /// The lapses that its closing clamps mend, unless it cannot be proved with them.
    pub sampled_limits: Vec<Lapse>,
}

/// The cheapest program that passes, or else the nearest miss. A default that f32 rules out is loosened.
pub fn cheapest(
    verifier: &Verifier,
    requirement: &mut Requirement,
    settings: Settings,
    read_back: ReadBack,
) -> Result<Found, Diagnostic> {
    let found = loosening(verifier, requirement, settings, read_back)?;
    if found.verdict.passes() || verifier.formula.condition.is_none() {
        return Ok(found);
    }
    // A `where` only takes inputs away, so a script that needs none serves too.
    let mut unconditional = Formula { condition: None, ..verifier.formula.clone() };
    unconditional.rolled.iter_mut().for_each(|rolled| rolled.condition = None);
    let wider = Verifier::new(&unconditional, None).and_then(|mut wider| {
        algebra::equip(&mut wider, settings);
        let tolerances = Requirement::new(&wider, settings.terms.is_some(), requirement.only_reports);
        let mut requirement = Requirement { properties: requirement.properties.clone(), ..tolerances };
        loosening(&wider, &mut requirement, settings, read_back)
    });
    let verified = wider.map(|wider| Found { verdict: verifier.verify(&wider.as_read, requirement), ..wider });
    Ok(verified.ok().filter(|wider| wider.verdict.passes()).unwrap_or(found))
}

fn loosening(
    verifier: &Verifier,
    requirement: &mut Requirement,
    settings: Settings,
    read_back: ReadBack,
) -> Result<Found, Diagnostic> {
    let search = |requirement: &Requirement| {
        let (criteria, demanded) = (requirement.criteria(), requirement.properties.clone());
        let shapes_fits = demanded.contains(&Property::Landmarks) && behaviour::has_shape(verifier.sampler.reference());
        let (keeps_integers, form, starts_with_series) = (true, None, false);
        Search {
            verifier,
            requirement,
            criteria,
            settings,
            read_back,
            keeps_integers,
            demanded,
            shapes_fits,
            form,
            stand_in: None,
            starts_with_series,
        }
        .best_behaved()
    };
    let mut found = search(requirement)?;
    while !found.verdict.passes() && requirement.loosen(&found.verdict, verifier) {
        found = search(requirement)?;
    }
    // The nearest miss may only have been screened.
    let verdict = if found.verdict.passes() || requirement.only_reports {
        verifier.conclude(&found.as_read, requirement, found.verdict)
    } else {
        verifier.verify(&found.as_read, requirement)
    };
    let allows_slack = verdict.allows_slack && !found.has_exact_jumps;
    Ok(Found { verdict: Verdict { allows_slack, ..verdict }, ..found })
}

impl<'a> Search<'a> {
    fn formula(&self) -> &'a Formula {
        self.stand_in.unwrap_or_else(|| self.equal_form())
    }

    /// The same, unless it is a stand-in.
    fn equal_form(&self) -> &'a Formula {
        self.form.map_or(self.verifier.formula, |index| &self.verifier.forms[index].formula)
    }

    /// Whether its stand-in only approximates the formula's roots.
    fn takes_steps(&self) -> bool {
        self.stand_in
            .is_some_and(|own| !self.verifier.formula.rolled.as_deref().is_some_and(|rolled| std::ptr::eq(own, rolled)))
    }

    /// Whether a script comes nearer than another to what is asked.
    fn is_nearer(&self, found: &Found, other: &Found) -> bool {
        let shortfall = |Found { verdict, .. }: &Found| {
            (!verdict.passes(), verdict.worst_ratio().max(1.0), self.severity(verdict), self.prospects(verdict))
        };
        shortfall(found) < shortfall(other)
    }

    /// Gives up each property that no script within the tolerance has, and at last the constraints on the fits.
    fn best_behaved(mut self) -> Result<Found, Diagnostic> {
        loop {
            let outcome = self.in_integers_or_floats();
            match outcome.as_ref().ok().filter(|found| found.verdict.passes()) {
                Some(found) => match self.faulty(&found.verdict).first() {
                    Some(lacking) => self.demanded.retain(|property| property != lacking),
                    None => return outcome,
                },
                None if self.shapes_fits => self.shapes_fits = false,
                None => return outcome,
            }
        }
    }

    /// Lacking one property is worse than lacking all that are less important.
    fn severity(&self, verdict: &Verdict) -> u32 {
        self.faulty(verdict).into_iter().map(|property| 1 << (Property::ALL.len() - property as usize)).sum()
    }

    /// The properties that a script should have and lacks, the most important first.
    fn faulty(&self, verdict: &Verdict) -> Vec<Property> {
        let faults = verdict.conduct.iter().flat_map(|conduct| self.faults(conduct));
        Vec::from_iter(BTreeSet::from_iter(faults.map(|lapse| lapse.property)))
    }

    /// Floats may stand in for exact integer arithmetic only where every input shows that they can.
    fn in_integers_or_floats(&self) -> Result<Found, Diagnostic> {
        let in_floats = Self { keeps_integers: false, ..self.clone() };
        if !self.verifier.sampler.tries_every_whole_input() || strategy::outline(self) == strategy::outline(&in_floats)
        {
            // Integers take more lines, and a script that owns up to its wrong results is better than none.
            return self.run().or_else(|error| in_floats.run().map_err(|_| error));
        }
        let rank = |Found { verdict, .. }: &Found| (!self.accepts(verdict), verdict.wrong_count(), verdict.operations);
        match self.run() {
            Ok(found) if self.accepts(&found.verdict) && found.verdict.wrong_count() == 0 => {
                Ok(in_floats.first_proposal().filter(|floats| rank(floats) < rank(&found)).unwrap_or(found))
            }
            Ok(found) => Ok(in_floats.run().ok().filter(|floats| rank(floats) < rank(&found)).unwrap_or(found)),
            Err(_) => in_floats.run(),
        }
    }

    fn first_proposal(&self) -> Option<Found> {
        Proposer::new(self).propose(true).ok().flatten().map(|proposal| self.judged(proposal))
    }

    /// A script that is found to pass a limit gets a clamp. One that traps, or is not proved safe, gets its guards back.
    fn judged(&self, proposal: Found) -> Found {
        let conduct = self.conduct(&proposal);
        let repaired = conduct.as_ref().and_then(|conduct| {
            let lowered = self.repaired(&proposal.lowered, conduct)?;
            let sampled_limits =
                [&proposal.sampled_limits[..], &self.sampled_limits(conduct, &proposal.ranges)].concat();
            self.changed(&Found { sampled_limits, ..proposal.clone() }, lowered)
        });
        let found =
            repaired.filter(|repaired| repaired.verdict.passes()).unwrap_or_else(|| self.verified(proposal, conduct));
        let is_unsafe = found.verdict.trap.is_some() || found.verdict.passes() && !found.verdict.is_safe();
        let guarded = is_unsafe.then(|| guards::guarded(self.verifier, &found.lowered, self.settings.target)).flatten();
        guarded.and_then(|lowered| self.changed(&found, lowered)).unwrap_or(found)
    }

    fn conduct(&self, found: &Found) -> Option<Conduct> {
        (!self.requirement.properties.is_empty()).then(|| self.verifier.conduct(&found.as_read, &self.criteria))
    }

    fn verified(&self, found: Found, conduct: Option<Conduct>) -> Found {
        // A script with a fault is not accepted, so its proof can wait until that property is given up.
        let has_fault = conduct.as_ref().is_some_and(|conduct| self.faults(conduct).next().is_some());
        let judge = if has_fault { Verifier::sampled } else { Verifier::judge };
        let verdict = judge(self.verifier, &found.as_read, &self.criteria);
        let mut conduct = conduct.filter(|_| verdict.passes());
        if let Some(conduct) = conduct.as_mut().filter(|_| !verdict.is_certain()) {
            conduct.lapses.extend_from_slice(&found.sampled_limits);
        }
        Found { verdict: Verdict { conduct, ..verdict }, ..found }
    }

    /// `None` if it has become too long for its game.
    fn changed(&self, found: &Found, lowered: Program) -> Option<Found> {
        let program = emit::legalise_as(lowered.clone(), self.settings.target, self.settings.form).ok()?;
        let cost = self.verifier.screen(&program, self.settings.target.costs, &self.criteria).operations;
        let changed = Found { as_read: (self.read_back)(&program).ok()?, program, lowered, cost, ..found.clone() };
        let conduct = self.conduct(&changed);
        Some(self.verified(changed, conduct))
    }

    /// Whether nothing more could be known of a script that is accepted.
    fn is_settled(&self, verdict: &Verdict) -> bool {
        self.accepts(verdict) && (verdict.proof.doubt.is_none() || self.requirement.only_reports)
    }

    fn accepts(&self, verdict: &Verdict) -> bool {
        (verdict.passes() || self.requirement.only_reports && verdict.trap.is_none()) && self.faulty(verdict).is_empty()
    }
}
