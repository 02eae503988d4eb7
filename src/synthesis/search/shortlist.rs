//! The plans of one strategy, built and screened in order of cost.

use std::collections::VecDeque;

use super::candidates::SiteCandidates;
use super::plans::{self, Plan};
use super::strategy::{Strategy, UNLIMITED};
use super::{Found, Search, fit_bounds, guards};
use crate::base::diagnostic::Diagnostic;
use crate::formula::Tolerance;
use crate::languages::emit;
use crate::program::Program;
use crate::synthesis::lower::Lowering;
use crate::verify::Verdict;

/// These two bound the time that one strategy takes.
const MOST_BUILT: usize = 24;
const MOST_VERIFIED: usize = 5;
/// A plan's estimated cost may be this far from its true one.
const ESTIMATE_SLACK: u32 = 2;
const FEW_FITS: usize = 3;

pub struct Shortlist<'a> {
    search: &'a Search<'a>,
    lowering: Lowering<'a>,
    candidates: SiteCandidates,
    plans: VecDeque<Plan>,
    /// Built, and not yet read back. Their operations are weighted by the target's costs.
    promising: VecDeque<Found>,
    screened_out: Vec<Found>,
    rejected: Vec<Found>,
    /// What the screening saw of the last proposal.
    last_ratio: f64,
    /// A plan that looks little better on the probes than one that was rejected would be rejected too.
    hopeless_ratio: f64,
}

impl<'a> Shortlist<'a> {
    pub fn new(search: &'a Search, lowering: Lowering<'a>, strategy: Strategy, counterexamples: &[Vec<f64>]) -> Self {
        let candidates = SiteCandidates::new(search, &lowering, strategy, counterexamples);
        let plans = plans::plans(&lowering, &candidates, strategy.is_cautious).into_iter().take(MOST_BUILT);
        let may_be_cheap_enough =
            |plan: &Plan| strategy.cost_limit == UNLIMITED || plan.estimate < strategy.cost_limit + ESTIMATE_SLACK;
        let plans = plans.filter(may_be_cheap_enough).collect();
        let (promising, screened_out, rejected) = Default::default();
        Self {
            search,
            lowering,
            candidates,
            plans,
            promising,
            screened_out,
            rejected,
            last_ratio: 0.0,
            hopeless_ratio: f64::INFINITY,
        }
    }

    /// The cheapest script that is still worth verifying.
    pub fn next(&mut self) -> Result<Option<Found>, Diagnostic> {
        while self.rejected.len() < MOST_VERIFIED {
            match self.promising.pop_front() {
                Some(found) if found.verdict.worst_ratio() < self.hopeless_ratio || self.rejected.is_empty() => {
                    self.last_ratio = found.verdict.worst_ratio();
                    return self.read_back(found).map(Some);
                }
                Some(_) => {}
                None if self.plans.is_empty() => break,
                None => self.screen_cheapest()?,
            }
        }
        Ok(None)
    }

    pub fn reject(&mut self, found: Found) {
        let excess = found.verdict.outputs.iter().map(|worst| worst.error_ratio).fold(1.0, f64::max);
        if self.last_ratio > 0.0 && found.verdict.trap.is_none() && !found.verdict.passes() {
            self.hopeless_ratio = self.last_ratio / excess.min(2.0).sqrt();
        }
        self.rejected.push(found);
    }

    /// Whether a script of this list has fits for a tolerance, and so few that they are quick to make again.
    pub fn has_few_fits(&self, found: &Found) -> bool {
        let picked = self.candidates.candidates.iter().zip(&found.picks);
        let fits =
            picked.filter(|(candidates, pick)| pick.is_some_and(|pick| !candidates[pick].approximation.is_identity));
        let has_tolerance = self.search.criteria.iter().any(|criterion| criterion.tolerance != Tolerance::EXACT);
        (1..=FEW_FITS).contains(&fits.count()) && has_tolerance && self.search.settings.terms.is_none()
    }

    /// Whether each approximation in a script of this list has a proved bound.
    pub fn bounds_fits(&self, found: &Found) -> bool {
        let mut sites = self.lowering.sites.iter().zip(&self.candidates.candidates).zip(&found.picks);
        sites.all(|((site, candidates), pick)| {
            pick.is_none_or(|pick| fit_bounds::is_bounded(&self.lowering, site, &candidates[pick]))
        })
    }

    pub fn nearest_miss(mut self) -> Result<Found, Diagnostic> {
        let distance =
            |found: &Found| (found.verdict.worst_ratio().max(1.0).to_bits(), self.search.severity(&found.verdict));
        let nearer = |a: &Found, b: &Found| distance(a).cmp(&distance(b));
        let rejected = self.rejected.drain(..).min_by(nearer);
        let screened_out = self.screened_out.drain(..).min_by(nearer);
        match (rejected, screened_out) {
            // One that only misbehaves is nearer than one that misses its tolerance.
            (Some(rejected), other)
                if rejected.verdict.passes() || !other.as_ref().is_some_and(|other| other.verdict.passes()) =>
            {
                Ok(rejected)
            }
            (_, screened_out) => self.read_back(screened_out.expect("there is at least one plan")),
        }
    }

    /// Builds plans up to the first that passes the screening, and those that may truly cost as little.
    fn screen_cheapest(&mut self) -> Result<(), Diagnostic> {
        let (mut promising, mut dearest) = (Vec::new(), u32::MAX);
        while self.plans.front().is_some_and(|plan| plan.estimate <= dearest) {
            let plan = self.plans.pop_front().expect("it has a front");
            let (found, size) = self.build(&plan)?;
            if (found.verdict.passes() || self.search.requirement.only_reports)
                && self.search.faulty(&found.verdict).is_empty()
            {
                dearest = dearest.min(plan.estimate + ESTIMATE_SLACK);
                promising.push((found, size));
            } else {
                self.screened_out.push(found);
            }
        }
        // At equal cost the more accurate comes first, and then the shorter.
        promising.sort_by_key(|(found, size)| (found.verdict.operations, found.verdict.worst_ratio().to_bits(), *size));
        promising.dedup_by(|a, b| a.0.program == b.0.program);
        self.promising = promising.into_iter().map(|(found, _)| found).collect();
        Ok(())
    }

    /// With the number of values that it computes.
    fn build(&self, plan: &Plan) -> Result<(Found, usize), Diagnostic> {
        let Search { verifier, criteria, settings, .. } = self.search;
        let chosen = self.candidates.choices(plan);
        let lowered = self.lowering.program(&chosen);
        let size = lowered.variables.len();
        let screened = |lowered: Program| {
            let program = emit::legalise_as(lowered.clone(), settings.target, settings.form)?;
            let verdict = verifier.screen(&program, settings.target.costs, criteria);
            let conduct =
                (verdict.passes() && !self.search.demanded.is_empty()).then(|| verifier.observe(&program, criteria));
            Ok::<_, Diagnostic>((Verdict { conduct, ..verdict }, program, lowered))
        };
        let (mut verdict, mut program, mut lowered) = screened(lowered)?;
        if let Some(guarded) =
            verdict.trap.is_some().then(|| guards::guarded(verifier, &lowered, settings.target)).flatten()
        {
            (verdict, program, lowered) = screened(guarded)?;
        }
        let ranges = Vec::from_iter(self.lowering.lowered.outputs.iter().map(|&output| self.lowering.exact.of(output)));
        let mut sampled_limits = Vec::new();
        if let Some(conduct) = &verdict.conduct
            && let Some(repaired) = self.search.repaired(&lowered, conduct).map(screened).transpose()?
            && repaired.0.passes()
        {
            sampled_limits = self.search.sampled_limits(conduct, &ranges);
            (verdict, program, lowered) = repaired;
        }
        let sites = self.lowering.sites.iter().zip(chosen);
        let choices = sites.filter_map(|(site, choice)| Some((site.span, choice?.approximation.how.clone()))).collect();
        let has_exact_jumps = self.lowering.has_exact_jumps();
        Ok((
            Found {
                lowered,
                program,
                as_read: Program::default(),
                cost: verdict.operations,
                form: None,
                verdict,
                choices,
                has_exact_jumps,
                picks: plan.picks.clone(),
                ranges,
                sampled_limits,
            },
            size,
        ))
    }

    fn read_back(&self, built: Found) -> Result<Found, Diagnostic> {
        let form = self.search.form.map(|_| self.search.formula().clone());
        Ok(Found { as_read: (self.search.read_back)(&built.program)?, form, ..built })
    }
}
