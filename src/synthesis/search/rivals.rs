//! Sets the forms of a formula against each other: whichever has the cheapest script left is verified next.

use super::proposer::Proposer;
use super::{Found, Search};
use crate::base::diagnostic::Diagnostic;
use crate::formula::{Builtin, Formula, Op};
use crate::synthesis::Method;
use crate::synthesis::algebra::Appraisal;

/// A failed proof takes longer than all else. After this many, only the formula as written gets another.
const MOST_DOUBTS: usize = 2;

struct Rival<'a> {
    proposer: Proposer<'a>,
    pending: Option<Found>,
    is_written: bool,
    error: Option<Diagnostic>,
}

impl Search<'_> {
    /// A form that has a value where the formula has none gives its limit there, so such forms go first.
    pub(super) fn run(&self) -> Result<Found, Diagnostic> {
        let is_classic = self.settings.terms.is_some() || self.settings.method == Method::Taylor;
        let forms = self.verifier.forms.iter().enumerate().filter(|_| !is_classic);
        let mut searches = Vec::new();
        for (index, form) in forms {
            let ways = [false, true].into_iter().take(1 + usize::from(has_series(form)));
            searches.extend(ways.map(|starts_with_series| Search { form: Some(index), starts_with_series, ..self.clone() }));
        }
        searches.push(self.clone());
        let has_gaps = searches.len() > 1 && !self.verifier.sampler.undefined().is_empty();
        let gaps = |search: &Search| if has_gaps { Appraisal::new(search.formula(), self.verifier).gaps.len() } else { 0 };
        let fewest = searches.iter().map(gaps).min();
        let (first, others): (Vec<Search>, _) = searches.into_iter().partition(|search| Some(gaps(search)) == fewest);
        match self.contest(&first) {
            outcome if others.is_empty() || outcome.as_ref().is_ok_and(|found| found.verdict.passes()) => outcome,
            Ok(found) => Ok(self.contest(&others).ok().filter(|other| self.is_nearer(other, &found)).unwrap_or(found)),
            Err(_) => self.contest(&others),
        }
    }

    fn contest(&self, searches: &[Search]) -> Result<Found, Diagnostic> {
        let rival = |search| Rival { proposer: Proposer::new(search), pending: None, is_written: search.form.is_none(), error: None };
        let mut rivals = Vec::from_iter(searches.iter().map(rival));
        while let Some((index, proposal)) = self.next_proposal(&mut rivals) {
            let proposer = &mut rivals[index].proposer;
            let found = proposer.repeated(&proposal).unwrap_or_else(|| self.judged(proposal));
            if self.is_settled(&found.verdict) && !found.verdict.could_be_bettered() {
                let is_better = |other: &Found| other.verdict.wrong_count() == 0 && other.cost < found.cost;
                let corrected = rivals.swap_remove(index).proposer.runner_up().map(|other| self.corrected(other));
                return Ok(corrected.filter(is_better).unwrap_or(found));
            }
            proposer.learn(found);
        }
        let error = rivals.iter_mut().rev().find_map(|rival| rival.error.take().map(Err));
        let (unproved, others): (Vec<Rival>, _) = rivals.into_iter().partition(|rival| rival.proposer.doubts > 0);
        let unproved = unproved.into_iter().rev().filter_map(|rival| rival.proposer.best());
        let unproved = unproved.min_by_key(|found| (!found.verdict.proof.bounds_approximations, found.cost));
        let others = others.into_iter().rev().filter_map(|rival| rival.proposer.best());
        let best = unproved.or_else(|| others.reduce(|best, found| if self.is_nearer(&found, &best) { found } else { best }));
        match (best, error) {
            (best, Some(error)) if !best.as_ref().is_some_and(|best| best.verdict.passes()) => error,
            (best, _) => Ok(self.corrected(best.expect("a search ends with a script or an error"))),
        }
    }

    /// The slow strategies wait until no form has a quick one left, and then take one form at a time.
    fn next_proposal(&self, rivals: &mut [Rival]) -> Option<(usize, Found)> {
        let doubts: usize = rivals.iter().map(|rival| rival.proposer.doubts).sum();
        let is_alone = rivals.len() == 1 || self.verifier.insists;
        let may_go_on = |rival: &Rival| is_alone || doubts < MOST_DOUBTS || rival.is_written && rival.proposer.doubts == 0;
        for is_thorough in [false, true].into_iter().filter(|&is_thorough| !is_thorough || doubts == 0 || is_alone) {
            for rival in rivals.iter_mut().filter(|rival| rival.error.is_none() && rival.pending.is_none() && may_go_on(rival)) {
                match rival.proposer.propose(is_thorough) {
                    Ok(proposal) => rival.pending = proposal,
                    Err(error) => rival.error = Some(error),
                }
                if is_thorough && rival.pending.is_some() {
                    break;
                }
            }
            // At equal cost, the formula as written is the one that its author knows.
            let rank = |(index, rival): (usize, &Rival)| Some((rival.pending.as_ref().filter(|_| may_go_on(rival))?.cost, !rival.is_written, index));
            if let Some((.., index)) = rivals.iter().enumerate().filter_map(rank).min() {
                return Some((index, rivals[index].pending.take()?));
            }
        }
        None
    }
}

/// Whether a form has a function that may be split into a fit near zero and the rest.
fn has_series(form: &Formula) -> bool {
    form.graph.ids().any(|id| matches!(form.graph[id].op, Op::Tail(_) | Op::Call(Builtin::Sinh | Builtin::Tanh)))
}
