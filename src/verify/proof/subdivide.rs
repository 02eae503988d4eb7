//! Splits cells: by the outcome of a test where one is undecided, and otherwise along the axis that helps most.

use super::evaluate::{Evaluator, Halt, Subcase};
use super::forms::Forms;
use super::lemma::Lemmas;
use super::terms::Terms;
use crate::base::float::{TINIEST, to_f32};
use crate::base::graph::NodeId;
use crate::base::interval::Interval;

/// An axis is taken at once if it lowers the halves' bounds by this factor, in the geometric mean.
const GOOD_GAIN: f64 = 1.2;
/// Below this, the gain is noise, and the axis that has been halved least is taken.
const SOME_GAIN: f64 = 1.03;
/// A small gain does not count for an axis that has been halved this much more often than another.
const MOST_LEAD: usize = 5;
/// Stands in for no bound at all, when gains are compared.
const NO_BOUND: f64 = 1e60;
/// A box that evaluates more terms than a usual formula and its script have counts as several.
const TERMS_IN_A_BOX: usize = 96;
/// How many floors may each have a variable.
const MOST_FRACTIONS: usize = 4;

/// What is to be bounded on each cell.
pub trait Goal {
    type Extra: Clone + Default;

    /// The bound, and anything else that is wanted of a cell.
    fn bound<F: Forms>(&self, evaluator: &mut Evaluator<F>) -> Result<(f64, Self::Extra), Halt>;
}

#[derive(Clone)]
pub struct Leaf<Extra> {
    pub cell: Subcase,
    pub bound: f64,
    pub extra: Extra,
    pub fractions: Vec<(NodeId, Interval)>,
    /// Each axis that has been halved, in order.
    pub history: Vec<NodeId>,
}

pub struct Subdivider<'a, G> {
    pub terms: &'a Terms,
    pub goal: G,
    pub lemmas: Option<&'a Lemmas<'a>>,
    /// How many more cells may be evaluated.
    pub budget: usize,
}

impl<G: Goal> Subdivider<'_, G> {
    /// Covers a cell with ones that decide every test. Those that hold no input are left out.
    pub fn leaves<F: Forms>(&mut self, cell: Subcase) -> Vec<Leaf<G::Extra>> {
        let (mut pending, mut leaves) = (vec![cell], Vec::new());
        while let Some(cell) = pending.pop() {
            match self.evaluate::<F>(cell) {
                Ok(leaf) => leaves.extend(leaf),
                Err((cell, test)) => pending.extend([0.0, 1.0].map(|truth| {
                    let mut forked = cell.clone();
                    forked.assumed.push((test, Interval::point(truth)));
                    forked
                })),
            }
        }
        leaves
    }

    fn evaluate<F: Forms>(&mut self, mut cell: Subcase) -> Result<Option<Leaf<G::Extra>>, (Subcase, NodeId)> {
        let varying = |cell: &Subcase| cell.cuts.iter().filter(|(_, range)| range.width() > 0.0).count();
        let (mut fractions, mut may_contract) = (0, true);
        while let Some(forms) =
            F::with_room(varying(&cell) + fractions).filter(|_| self.budget > 0 && fractions <= MOST_FRACTIONS)
        {
            let mut evaluator = Evaluator::new(self.terms, &cell, forms, self.lemmas);
            let outcome = self.goal.bound(&mut evaluator);
            self.budget = self.budget.saturating_sub(boxes_for(&evaluator));
            let cuts = Vec::from_iter(cell.cuts.iter().map(|&(cut, range)| (cut, range.meet(evaluator.range(cut)))));
            let (found, is_strained) = (std::mem::take(&mut evaluator.fractions), evaluator.strain > 1.0);
            // A model made for the wider box may be poor, or meet a pole that a test keeps it from.
            let has_shrunk = cuts.iter().zip(&cell.cuts).any(|(new, old)| new.1.width() < old.1.width() * 0.9);
            cell.cuts = cuts;
            let (bound, extra) = match outcome {
                Err(Halt::Infeasible | Halt::Undefined) => return Ok(None),
                Err(Halt::Fork(test)) => return Err((cell, test)),
                Err(Halt::Crowded) => {
                    fractions += 1;
                    continue;
                }
                _ if has_shrunk && std::mem::take(&mut may_contract) => continue,
                Err(Halt::Unbounded) => (f64::INFINITY, G::Extra::default()),
                Ok(outcome) => outcome,
            };
            let bound = if bound.is_nan() { f64::INFINITY } else { bound };
            let bound = if is_strained { bound.min(self.unstrained::<F>(&cell, fractions)) } else { bound };
            return Ok(Some(Leaf { cell, bound, extra, fractions: found, history: Vec::new() }));
        }
        Ok(Some(Leaf {
            cell,
            bound: f64::INFINITY,
            extra: G::Extra::default(),
            fractions: Vec::new(),
            history: Vec::new(),
        }))
    }

    /// The bound when no jump is followed beyond its slack. A small step may be within the tolerance on either side.
    fn unstrained<F: Forms>(&mut self, cell: &Subcase, fractions: usize) -> f64 {
        let bound = F::with_room(cell.cuts.len() + fractions + 1).and_then(|forms| {
            let mut evaluator = Evaluator::new(self.terms, cell, forms, self.lemmas);
            evaluator.most_strain = 1.0;
            let outcome = self.goal.bound(&mut evaluator);
            self.budget = self.budget.saturating_sub(boxes_for(&evaluator));
            outcome.ok()
        });
        bound.map(|(bound, _)| bound).filter(|bound| *bound <= 1.0).unwrap_or(f64::INFINITY)
    }

    /// Covers a leaf with smaller ones, unless it is a point. Bounds below `enough` count as equal.
    pub fn split<F: Forms>(&mut self, leaf: &Leaf<G::Extra>, enough: f64) -> Option<Vec<Leaf<G::Extra>>> {
        let halvings = |axis: NodeId| leaf.history.iter().filter(|&&halved| halved == axis).count();
        let mut axes = Vec::from_iter(
            leaf.cell.cuts.iter().chain(&leaf.fractions).copied().filter(|(_, range)| range.low < range.high),
        );
        axes.sort_by_key(|&(axis, _)| halvings(axis));
        let size = |bound: f64| bound.clamp(enough, NO_BOUND.max(enough));
        let mut best: Option<(f64, Vec<Leaf<G::Extra>>)> = None;
        let fewest = axes.first().map_or(0, |&(axis, _)| halvings(axis));
        for (axis, range) in axes {
            let halves = self.halved::<F>(leaf, axis, range, halvings(axis));
            let worst = |half: &Vec<Leaf<G::Extra>>| {
                size(half.iter().map(|leaf| leaf.bound).fold(0.0, f64::max).min(leaf.bound))
            };
            let gain = size(leaf.bound) / (worst(&halves[0]) * worst(&halves[1])).sqrt();
            let is_done = halves.iter().all(|half| worst(half) <= enough);
            let needed = if halvings(axis) > fewest + MOST_LEAD { GOOD_GAIN } else { SOME_GAIN };
            if is_done || best.as_ref().is_none_or(|best| gain > best.0.max(needed)) {
                best = Some((gain, halves.concat()));
            }
            if is_done || gain >= GOOD_GAIN {
                break;
            }
        }
        best.map(|(_, leaves)| leaves)
    }

    pub fn halved<F: Forms>(
        &mut self,
        leaf: &Leaf<G::Extra>,
        axis: NodeId,
        range: Interval,
        halvings: usize,
    ) -> [Vec<Leaf<G::Extra>>; 2] {
        let place = leaf.cell.cuts.iter().position(|(cut, _)| *cut == axis);
        let kind = |test: fn(&Terms, NodeId) -> bool| place.is_some() && test(self.terms, axis);
        halves(range, halvings, kind(Terms::is_whole), kind(Terms::is_single)).map(|half| {
            let mut cell = leaf.cell.clone();
            match place {
                Some(place) => cell.cuts[place].1 = half,
                None => {
                    cell.assumed.retain(|(assumed, _)| *assumed != axis);
                    cell.assumed.push((axis, half));
                }
            }
            let mut leaves = if half.is_empty() { Vec::new() } else { self.leaves::<F>(cell) };
            leaves.iter_mut().for_each(|child| child.history = [&leaf.history[..], &[axis]].concat());
            leaves
        })
    }
}

fn boxes_for<F: Forms>(evaluator: &Evaluator<F>) -> usize {
    ((evaluator.work() + TERMS_IN_A_BOX / 2) / TERMS_IN_A_BOX).max(1)
}

/// After this many halvings, a range that still spans many octaves is split by octaves: its trouble is near zero.
const HALVINGS_BY_VALUE: usize = 4;
/// The most that one such split takes off a range that reaches zero.
const OCTAVES_AT_ONCE: f64 = 4096.0;

fn halves(range: Interval, halvings: usize, is_whole: bool, is_single: bool) -> [Interval; 2] {
    let bounded = range.finite();
    let (near, far) = (range.mignitude, bounded.magnitude());
    let middle = match range {
        _ if range.low < 0.0 && range.high > 0.0 => 0.0,
        _ if range.magnitude().is_infinite() => far.copysign(bounded.middle()),
        _ if halvings < HALVINGS_BY_VALUE || far < 8.0 * near => range.middle(),
        _ => (near.sqrt() * far.sqrt()).max(far / OCTAVES_AT_ONCE).copysign(range.middle()),
    };
    let start = match middle {
        _ if is_whole => middle.ceil().max(range.low + 1.0),
        _ if is_single => to_f32(middle).max((range.low as f32).next_up().into()),
        _ => middle,
    };
    let end = if is_single {
        f64::from((start as f32).next_down()).min(if start == 0.0 { -TINIEST } else { start })
    } else {
        start
    };
    let end = if is_whole && start.abs() < 1.0 / f64::EPSILON { start - 1.0 } else { end };
    [range.meet(Interval::at_most(end)), range.meet(Interval::at_least(start))]
}
