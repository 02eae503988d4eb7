//! Sets the forms of a formula against each other: whichever has the cheapest script left is verified next.

use std::cmp::Reverse;

use super::proposer::Proposer;
use super::strategy::{MOST_CALLS_IN_PIECES, calls, varying};
use super::{Found, Search, iterations};
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::NodeId;
use crate::formula::{Builtin, Formula, Op};
use crate::synthesis::algebra::{Appraisal, cancels_more};
use crate::verify::behaviour::Property;
use crate::verify::{Merit, Verdict};

/// A failed proof takes longer than all else. After this many, only the formula as written gets another.
const MOST_DOUBTS: usize = 2;

const MOST_UNROLLED_NODES: usize = 800;

struct Rival<'a> {
    proposer: Proposer<'a>,
    pending: Option<Found>,
    is_written: bool,
    /// Rounding may break its tolerance where no sample shows it, and another form is clear of that.
    is_shaky: bool,
    error: Option<Diagnostic>,
}

impl Search<'_> {
    /// A root is fitted if it has one parameter. Otherwise, or if that fails, the script takes steps toward it.
    pub(super) fn run(&self) -> Result<Found, Diagnostic> {
        let graph = &self.verifier.formula.graph;
        let parameters = |id: NodeId| matches!(graph[id].op, Op::Root(_)).then(|| graph[id].args.len());
        let Some(most) = graph.ids().filter_map(parameters).max().filter(|&most| most > 0) else {
            return self.among_forms();
        };
        // More steps do nothing for a landmark or a limit.
        let is_final = |verdict: &Verdict| {
            self.accepts(verdict)
                || verdict.passes() && self.faulty(verdict).iter().all(|&own| own < Property::Direction)
        };
        let (mut best, mut stand_ins) = ((most == 1).then(|| self.among_forms()), iterations::stand_ins(self));
        while !best.as_ref().is_some_and(|best| best.as_ref().is_ok_and(|best| is_final(&best.verdict)))
            && let Some((stand_in, choices)) = stand_ins.next()
        {
            let found = self.contest(&[Search { stand_in: Some(&stand_in), ..self.clone() }]);
            let found = found.map(|found| Found { choices: [choices, found.choices.clone()].concat(), ..found });
            best = Some(match (best, found) {
                (Some(Ok(best)), found) if !found.as_ref().is_ok_and(|found| self.is_nearer(found, &best)) => Ok(best),
                (_, found) => found,
            });
        }
        best.expect("there is always a stand-in")
    }

    /// A form that has a value where the formula has none gives its limit there, so such forms go first.
    fn among_forms(&self) -> Result<Found, Diagnostic> {
        let looped =
            self.verifier.formula.rolled.as_deref().map(|rolled| Search { stand_in: Some(rolled), ..self.clone() });
        // So many terms would take long to fit, and make a script too long to be welcome.
        let is_long =
            varying(self.formula()).count() > MOST_UNROLLED_NODES || calls(self.formula()) > MOST_CALLS_IN_PIECES;
        if let Some(looped) = looped.as_ref().filter(|_| is_long) {
            return self.contest(std::slice::from_ref(looped));
        }
        let forms = self.verifier.forms.iter().enumerate();
        let mut searches = Vec::new();
        for (index, form) in forms.filter(|(_, form)| self.settings.rewrites() || form.merit == Merit::HasLimits) {
            let ways = [false, true]
                .into_iter()
                .take(1 + usize::from(form.merit != Merit::HasLimits && has_series(&form.formula)));
            searches.extend(ways.map(|starts_with_series| Search {
                form: Some(index),
                starts_with_series,
                ..self.clone()
            }));
        }
        searches.push(self.clone());
        searches.extend(looped);
        let has_gaps = searches.len() > 1 && !self.verifier.sampler.undefined().is_empty();
        let gaps =
            |search: &Search| if has_gaps { Appraisal::new(search.equal_form(), self.verifier).gaps.len() } else { 0 };
        let fewest = searches.iter().map(gaps).min();
        let (first, others): (Vec<Search>, _) = searches.into_iter().partition(|search| Some(gaps(search)) == fewest);
        match self.contest(&first) {
            outcome if others.is_empty() || outcome.as_ref().is_ok_and(|found| found.verdict.passes()) => outcome,
            Ok(found) => Ok(self.contest(&others).ok().filter(|other| self.is_nearer(other, &found)).unwrap_or(found)),
            Err(_) => self.contest(&others),
        }
    }

    fn merit(&self) -> Option<Merit> {
        self.form.map(|index| self.verifier.forms[index].merit)
    }

    fn contest(&self, searches: &[Search]) -> Result<Found, Diagnostic> {
        let has_steadier = searches.iter().any(|search| search.merit() == Some(Merit::RoundsLess));
        let may_break = |search: &Search| {
            has_steadier && search.stand_in.is_none() && Appraisal::new(search.formula(), self.verifier).may_break()
        };
        let is_risky = |search: &Search| {
            search.merit() == Some(Merit::CostsLess) && cancels_more(search.formula(), self.verifier.formula)
        };
        let mut rivals = Vec::from_iter(searches.iter().map(|search| Rival {
            proposer: Proposer::new(search),
            pending: None,
            is_written: search.merit().is_none_or(|merit| merit == Merit::HasLimits),
            is_shaky: may_break(search) || is_risky(search),
            error: None,
        }));
        if rivals.iter().all(|rival| rival.is_shaky) {
            rivals.iter_mut().for_each(|rival| rival.is_shaky = false);
        }
        self.decide(rivals)
    }

    fn decide(&self, mut rivals: Vec<Rival>) -> Result<Found, Diagnostic> {
        while let Some((index, proposal)) = self.next_proposal(&mut rivals) {
            let proposer = &mut rivals[index].proposer;
            let found = proposer.repeated(&proposal).unwrap_or_else(|| self.judged(proposal));
            if self.is_settled(&found.verdict) && !found.verdict.could_be_bettered() {
                let found = proposer.undercut(found);
                let is_better = |other: &Found| other.verdict.wrong_count() == 0 && other.cost < found.cost;
                let corrected = rivals.swap_remove(index).proposer.runner_up().map(|other| self.corrected(other));
                return Ok(corrected.filter(is_better).unwrap_or(found));
            }
            proposer.learn(found);
        }
        let error = rivals.iter_mut().rev().find_map(|rival| rival.error.take().map(Err));
        // A script that may lack a property is better than one that may be wrong.
        if rivals.iter().any(|rival| !rival.is_shaky && rival.proposer.passes()) {
            rivals.retain(|rival| !rival.is_shaky);
        }
        let standing = |(index, rival): (usize, &Rival)| {
            let Found { verdict, cost, .. } = rival.proposer.unproved.as_ref()?;
            Some((rival.is_shaky, !verdict.is_safe(), !verdict.proof.bounds_approximations, *cost, Reverse(index)))
        };
        let best = match rivals.iter().enumerate().filter_map(standing).min() {
            // Its fits rest on samples until it has had its cautious turn.
            Some((_, _, true, _, Reverse(index)))
                if rivals[index].pending.is_some() || rivals[index].proposer.awaits_caution() =>
            {
                return self.decide(vec![rivals.swap_remove(index)]);
            }
            Some((.., Reverse(index))) => rivals.swap_remove(index).proposer.best(),
            None => {
                let all = rivals.into_iter().rev().filter_map(|rival| rival.proposer.best());
                all.reduce(|best, found| if self.is_nearer(&found, &best) { found } else { best })
            }
        };
        match (best, error) {
            (best, Some(error)) if !best.as_ref().is_some_and(|best| best.verdict.passes()) => error,
            (best, _) => Ok(self.corrected(best.expect("a search ends with a script or an error"))),
        }
    }

    /// The slow strategies wait until no form has a quick one left, and then take one form at a time.
    fn next_proposal(&self, rivals: &mut [Rival]) -> Option<(usize, Found)> {
        let doubts: usize = rivals.iter().map(|rival| rival.proposer.doubts).sum();
        let is_alone = rivals.len() == 1 || self.verifier.insists;
        let steady_doubts: usize =
            rivals.iter().filter(|rival| !rival.is_shaky).map(|rival| rival.proposer.doubts).sum();
        let may_go_on = |rival: &Rival| match rival.is_shaky {
            _ if is_alone => true,
            true => doubts == 0,
            false => steady_doubts < MOST_DOUBTS || rival.is_written && rival.proposer.doubts == 0,
        };
        for is_thorough in
            [false, true].into_iter().filter(|&is_thorough| !is_thorough || steady_doubts == 0 || is_alone)
        {
            for rival in
                rivals.iter_mut().filter(|rival| rival.error.is_none() && rival.pending.is_none() && may_go_on(rival))
            {
                match rival.proposer.propose(is_thorough) {
                    Ok(proposal) => rival.pending = proposal,
                    Err(error) => rival.error = Some(error),
                }
                if is_thorough && rival.pending.is_some() {
                    break;
                }
            }
            // At equal cost, the formula as written is the one that its author knows.
            let rank = |(index, rival): (usize, &Rival)| {
                Some((rival.pending.as_ref().filter(|_| may_go_on(rival))?.cost, !rival.is_written, index))
            };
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
