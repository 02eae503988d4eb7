//! Branch and bound: splits the cell with the highest bound until every bound is low enough, or the budget is spent.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::evaluate::Subcase;
use super::forms::Forms;
use super::lemma::middle_of;
use super::subdivide::{Goal, Leaf, Subdivider};
use super::terms::Primitive;
use super::{Oracle, ProofBudget};
use crate::base::interval::Interval;

/// A box of this few inputs is quicker to try than to split.
const FEW_INPUTS: u64 = 128;
/// A box whose bound stalls is tried input by input if it has no more than this part of the budget for that,
/// and no more than a twentieth of a second's worth.
const STALLED_PART: u64 = 4;
const MOST_STALLED_INPUTS: u64 = 1 << 20;
/// A split that lowers a bound by less than this has stalled.
const STALLED_GAIN: f64 = 1.02;
/// The middles of the worst boxes are tried this many at a time.
const SUSPECTS_AT_ONCE: usize = 32;
/// After so many tiny boxes that no bound could settle, the trouble is no isolated point.
const MOST_TINY_BOXES: usize = 96;
/// Each halving of a bound takes twice the boxes or more, so one still this high after a third of them stays above 1.
const HOPELESS: f64 = 64.0;
/// A search that fails spends this part of its budget again, on looking for a counterexample.
const DIVING_PART: usize = 24;

#[derive(Clone, Debug)]
pub enum Conclusion {
    /// The largest bound, which is at most 1.
    Bounded(f64),
    /// The oracle has a counterexample.
    Refuted,
    /// The range of each input in the box with the highest bound, and that bound.
    Undecided(Vec<Interval>, f64),
}

struct Ranked(Leaf<()>);

impl Ord for Ranked {
    /// Of equal bounds the smaller cell goes first, so that a plateau is followed down to a counterexample.
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.bound.total_cmp(&other.0.bound).then(self.0.history.len().cmp(&other.0.history.len()))
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ranked {}

pub struct BranchAndBound<'a, 'o, G> {
    pub subdivider: Subdivider<'a, G>,
    /// The formula's inputs, if the cells are boxes of those, with what can run the script on them.
    pub inputs: Option<(&'a [Interval], &'o mut dyn Oracle)>,
    /// The output whose error the oracle is asked for.
    pub output: Option<usize>,
    pub budget: ProofBudget,
    /// A bound this low is not worth lowering.
    pub aim: f64,
}

impl<G: Goal<Extra = ()>> BranchAndBound<'_, '_, G> {
    pub fn run<F: Forms>(&mut self, root: Subcase) -> Conclusion {
        let last_hope = self.subdivider.budget / 3 * 2;
        let mut heap = BinaryHeap::from_iter(self.subdivider.leaves::<F>(root).into_iter().map(Ranked));
        let (mut tried, mut suspects, mut tiny_boxes, mut is_polishing) = (0.0_f64, Vec::new(), 0, false);
        while let Some(Ranked(leaf)) = heap.pop() {
            let ranges = self.ranges(&leaf.cell);
            if leaf.bound <= 1.0 && !std::mem::replace(&mut is_polishing, true) {
                self.subdivider.budget = self.budget.polish;
            }
            let is_hopeless = leaf.bound > HOPELESS && self.subdivider.budget < last_hope;
            let is_spent = self.subdivider.budget == 0 || tiny_boxes > MOST_TINY_BOXES || is_hopeless;
            if !is_polishing {
                suspects.push(self.middle(&leaf.cell, &ranges));
            }
            if (suspects.len() == SUSPECTS_AT_ONCE || is_spent) && self.refutes(std::mem::take(&mut suspects)) {
                return Conclusion::Refuted;
            }
            if leaf.bound <= self.aim.max(tried) || is_polishing && is_spent {
                return Conclusion::Bounded(leaf.bound.max(tried));
            }
            if is_spent {
                let bound = leaf.bound;
                return if self.refutes_below::<F>(leaf) {
                    Conclusion::Refuted
                } else {
                    Conclusion::Undecided(ranges, bound)
                };
            }
            let count = self.count(&leaf.cell, &ranges);
            let children = (count > FEW_INPUTS)
                .then(|| self.subdivider.split::<F>(&leaf, if is_polishing { self.aim } else { 1.0 }))
                .flatten();
            let has_stalled =
                |children: &[Leaf<()>]| children.iter().all(|child| child.bound * STALLED_GAIN > leaf.bound);
            let is_worth_trying =
                !is_polishing && count <= (self.budget.inputs / STALLED_PART).min(MOST_STALLED_INPUTS);
            if let Some(children) = children.filter(|children| !(is_worth_trying && has_stalled(children))) {
                heap.extend(
                    children.into_iter().map(|child| Ranked(Leaf { bound: child.bound.min(leaf.bound), ..child })),
                );
                continue;
            }
            tiny_boxes += usize::from(count <= FEW_INPUTS);
            match self.try_each(&self.relevant(&leaf.cell, &ranges), count) {
                Some(ratio) if ratio > 1.0 => return Conclusion::Refuted,
                Some(ratio) => tried = tried.max(ratio),
                None if is_polishing => return Conclusion::Bounded(leaf.bound.max(tried)),
                None if self.refutes(std::mem::take(&mut suspects)) => return Conclusion::Refuted,
                None => return Conclusion::Undecided(ranges, leaf.bound),
            }
        }
        Conclusion::Bounded(tried)
    }

    /// Follows the highest bound down from a leaf, for a counterexample that is too small for any sample.
    fn refutes_below<F: Forms>(&mut self, mut leaf: Leaf<()>) -> bool {
        let mut suspects = Vec::new();
        self.subdivider.budget = if self.inputs.is_some() { self.budget.boxes / DIVING_PART } else { 0 };
        while self.subdivider.budget > 0 && leaf.bound > 1.0 {
            let children = self.subdivider.split::<F>(&leaf, 1.0).into_iter().flatten();
            let Some(worst) = children.max_by(|a, b| a.bound.total_cmp(&b.bound)) else { break };
            suspects.push(self.middle(&worst.cell, &self.ranges(&worst.cell)));
            leaf = worst;
        }
        !suspects.is_empty() && self.refutes(suspects)
    }

    /// An input that the goal does not depend on keeps its whole range.
    fn ranges(&self, cell: &Subcase) -> Vec<Interval> {
        let mut ranges = self.inputs.as_ref().map_or_else(Vec::new, |(ranges, _)| ranges.to_vec());
        for &(cut, range) in cell.cuts.iter().filter(|_| self.inputs.is_some()) {
            if let Primitive::Input(index) = self.subdivider.terms[cut].op {
                ranges[index] = range;
            }
        }
        ranges
    }

    fn is_cut(&self, cell: &Subcase, index: usize) -> bool {
        cell.cuts.iter().any(|(cut, _)| self.subdivider.terms[*cut].op == Primitive::Input(index))
    }

    fn middle(&self, cell: &Subcase, ranges: &[Interval]) -> Vec<f64> {
        let (terms, mut point) = (self.subdivider.terms, Vec::from_iter(ranges.iter().map(|range| range.high)));
        for &(cut, range) in cell.cuts.iter().filter(|_| self.inputs.is_some()) {
            if let Primitive::Input(index) = terms[cut].op {
                point[index] = middle_of(terms, cut, range);
            }
        }
        point
    }

    /// The box with one value for each input that does not matter.
    fn relevant(&self, cell: &Subcase, ranges: &[Interval]) -> Vec<Interval> {
        ranges
            .iter()
            .enumerate()
            .map(|(index, &range)| if self.is_cut(cell, index) { range } else { Interval::point(range.high) })
            .collect()
    }

    fn count(&self, cell: &Subcase, ranges: &[Interval]) -> u64 {
        self.inputs.as_ref().map_or(u64::MAX, |(_, oracle)| oracle.count(&self.relevant(cell, ranges)))
    }

    fn refutes(&mut self, points: Vec<Vec<f64>>) -> bool {
        self.inputs.as_mut().is_some_and(|(_, oracle)| oracle.refutes(&points))
    }

    fn try_each(&mut self, ranges: &[Interval], count: u64) -> Option<f64> {
        self.budget.inputs = self.budget.inputs.checked_sub(count)?;
        self.inputs.as_mut()?.1.try_each(ranges, self.output)
    }
}
