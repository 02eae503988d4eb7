//! Chooses the next script to verify, in the light of those that failed.

use std::collections::VecDeque;

use super::shortlist::Shortlist;
use super::strategy::{self, Strategy};
use super::{Found, Search};
use crate::base::diagnostic::Diagnostic;
use crate::synthesis::lower::{Lowering, StepOutline};
use crate::verify::Verdict;

/// With `--proved`, the search gives up after this many scripts that it could not prove.
const MOST_DOUBTS_INSISTING: usize = 4;
/// Near the steps between round tolerances, such as from 0.005 to 0.003 and from 0.003 to 0.001.
const TIGHTER_AIMS: [f64; 2] = [0.6, 0.3];
/// As a part of the error of the script to beat. One that is both cheaper and far more accurate is too rare to seek.
const LEAST_AIM: f64 = 0.7;

pub struct Proposer<'a> {
    search: &'a Search<'a>,
    /// Those that are still to be tried, cheapest first.
    strategies: VecDeque<Strategy>,
    current: Option<(Strategy, Shortlist<'a>)>,
    /// The inputs at which scripts failed. Later strategies share the tolerance out with these in view.
    counterexamples: Vec<Vec<f64>>,
    last_outline: Option<StepOutline>,
    best: Option<Found>,
    /// The best script that no input is known to break, but that is not proved.
    pub unproved: Option<Found>,
    pub doubts: usize,
}

impl<'a> Proposer<'a> {
    pub fn new(search: &'a Search<'a>) -> Self {
        let strategies = strategy::strategies(search);
        Self {
            search,
            strategies,
            current: None,
            counterexamples: Vec::new(),
            last_outline: None,
            best: None,
            unproved: None,
            doubts: 0,
        }
    }

    /// A proposal's verdict is only that of the screening.
    pub fn propose(&mut self, may_be_thorough: bool) -> Result<Option<Found>, Diagnostic> {
        while let Some((strategy, mut shortlist)) = self.current.take().or_else(|| self.next_strategy(may_be_thorough))
        {
            let outcome = match shortlist.next() {
                Ok(Some(proposal)) => {
                    self.current = Some((strategy, shortlist));
                    return Ok(Some(proposal));
                }
                Ok(None) => shortlist.nearest_miss(),
                Err(error) => Err(error),
            };
            match outcome {
                Ok(found) => self.end_strategy(strategy, found),
                // The script is too long for its game.
                Err(_) if !strategy.is_compact => {
                    self.strategies.push_front(Strategy { is_compact: true, ..strategy });
                    self.last_outline = None;
                }
                Err(error) => return if self.has_passed() || self.unproved.is_some() { Ok(None) } else { Err(error) },
            }
        }
        Ok(None)
    }

    /// Takes the verdict on the last proposal. One that passes, but for misses beside a jump, is its strategy's best.
    pub fn learn(&mut self, found: Found) {
        if self.search.accepts(&found.verdict)
            && !self.search.is_settled(&found.verdict)
            && !found.verdict.could_be_bettered()
        {
            return self.learn_doubt(found);
        }
        if let Some((strategy, _)) = self.current.take_if(|_| self.search.accepts(&found.verdict)) {
            self.end_strategy(strategy, found);
        } else if let Some((_, shortlist)) = &mut self.current {
            shortlist.reject(found);
        }
    }

    /// A script that is not proved was chosen by samples alone, so the same form is tried again cautiously. That leaves
    /// room for a proof, and failing one, gives each approximation a bound of its own.
    fn learn_doubt(&mut self, mut found: Found) {
        let Some((strategy, shortlist)) = self.current.take() else { return };
        let has_fits = found.picks.iter().any(Option::is_some);
        let Search { verifier, criteria, .. } = self.search;
        found.verdict.proof.bounds_approximations = if self.search.takes_steps() {
            // Steps toward a root are one approximation, which only the whole script's error bounds.
            found.verdict.is_safe() && verifier.bounds_ideal_error(&found.as_read, criteria)
        } else {
            !has_fits || strategy.is_cautious && shortlist.bounds_fits(&found)
        };
        self.doubts += 1;
        if !self.search.verifier.insists || self.doubts >= MOST_DOUBTS_INSISTING {
            self.strategies.clear();
        }
        if has_fits && !strategy.is_cautious && !self.search.takes_steps() && self.doubts < MOST_DOUBTS_INSISTING {
            let divides_plainly = !found.verdict.is_safe();
            self.strategies.push_front(Strategy { is_cautious: true, divides_plainly, ..strategy });
            self.last_outline = None;
        }
        if self.unproved.as_ref().is_none_or(|earlier| {
            let standing = |verdict: &Verdict| (verdict.is_safe(), verdict.proof.bounds_approximations);
            let (before, now) = (standing(&earlier.verdict), standing(&found.verdict));
            now > before || now == before && !now.1
        }) {
            self.unproved = Some(found);
        }
    }

    /// The proposal with its verdict, if it is the script that has just been doubted.
    pub fn repeated(&self, proposal: &Found) -> Option<Found> {
        let earlier = self.unproved.as_ref().filter(|earlier| earlier.program == proposal.program)?;
        Some(Found { verdict: earlier.verdict.clone(), ..proposal.clone() })
    }

    /// A script that costs less than the last proposal, which was accepted as `found`, or else that one.
    ///
    /// Whether a fit keeps its shape and survives rounding is partly luck, so one that is made for a tighter tolerance
    /// may be cheaper. Without this, asking for less could cost more.
    pub fn undercut(&self, found: Found) -> Found {
        let (search, settings) = (self.search, self.search.settings);
        let Some((strategy, _)) = self.current.as_ref().filter(|(_, shortlist)| shortlist.has_few_fits(&found)) else {
            return found;
        };
        let lowering = || Lowering::new(search.formula(), strategy.style, settings.abilities(), settings.clamp);
        TIGHTER_AIMS.into_iter().fold(found, |best, aim| {
            if aim < LEAST_AIM * best.verdict.worst_ratio() {
                return best;
            }
            let tighter = Strategy { aim, cost_limit: best.cost, is_thorough: false, is_cautious: false, ..*strategy };
            let proposal = Shortlist::new(search, lowering(), tighter, &self.counterexamples).next().ok().flatten();
            let rival = proposal.filter(|proposal| proposal.cost < best.cost).map(|proposal| search.judged(proposal));
            let is_better = |Found { verdict, cost, .. }: &Found| {
                *cost < best.cost && search.is_settled(verdict) && !verdict.could_be_bettered()
            };
            rival.filter(is_better).unwrap_or(best)
        })
    }

    /// The script to use in place of one that is right everywhere, if correcting it comes cheaper.
    pub fn runner_up(self) -> Option<Found> {
        self.best.filter(|best| best.verdict.passes() && best.verdict.wrong_count() > 0)
    }

    pub fn best(self) -> Option<Found> {
        self.unproved.or(self.best)
    }

    /// Whether it has a script within the tolerance, however that behaves.
    pub fn passes(&self) -> bool {
        self.unproved.is_some() || self.best.as_ref().is_some_and(|best| best.verdict.passes())
    }

    pub fn awaits_caution(&self) -> bool {
        self.strategies.front().is_some_and(|next| next.is_cautious)
    }

    fn has_passed(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.verdict.passes() && self.search.faulty(&best.verdict).is_empty())
    }

    fn next_strategy(&mut self, may_be_thorough: bool) -> Option<(Strategy, Shortlist<'a>)> {
        let settings = self.search.settings;
        loop {
            self.strategies.front().filter(|next| may_be_thorough || !next.is_thorough)?;
            // What passes with misses beside a jump is only bettered by a nudge.
            let strategy = self.strategies.pop_front().filter(|next| !(next.is_thorough && self.has_passed()))?;
            let lowering = Lowering::new(self.search.formula(), strategy.style, settings.abilities(), settings.clamp);
            // A style that concerns nothing in this formula would only repeat the last strategy.
            let outline = strategy.is_thorough.then(|| lowering.outline());
            if outline.is_none() || outline != self.last_outline {
                self.last_outline = outline;
                return Some((strategy, Shortlist::new(self.search, lowering, strategy, &self.counterexamples)));
            }
        }
    }

    fn end_strategy(&mut self, strategy: Strategy, found: Found) {
        let was_blind = self.counterexamples.is_empty();
        self.counterexamples.extend(found.verdict.counterexamples().map(<[f64]>::to_vec));
        // Only a verdict that went past the probes says anything that this strategy did not know.
        let is_news = found.verdict.tried > self.search.verifier.sampler.probe_count() as u64;
        if was_blind && is_news && !self.counterexamples.is_empty() {
            self.strategies.push_front(strategy);
        }
        self.best = Some(self.best.take().filter(|best| !self.search.is_nearer(&found, best)).unwrap_or(found));
    }
}
