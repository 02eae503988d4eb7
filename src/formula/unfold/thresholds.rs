//! A sum that counts the thresholds which one value has passed, as a binary search among them.

use super::Unfolder;
use crate::base::graph::{Comparison, NodeId};
use crate::formula::Op;
use crate::formula::value::constant_value;

/// Constants that are closer than this share of their size could be in the other order, but for rounding in f64.
const LEAST_GAP: f64 = 1e-12;

/// A term `if x > threshold then passed else missed`, in which only `x` varies.
struct Threshold {
    test: NodeId,
    x: NodeId,
    comparison: Comparison,
    value: f64,
    arms: [NodeId; 2],
}

impl Unfolder<'_> {
    /// The sum of the terms, if each compares the same value with a constant of its own.
    pub(super) fn searched(&mut self, terms: &[NodeId]) -> Option<NodeId> {
        terms.iter().all(|&term| self.out.graph[term].op == Op::If).then_some(())?;
        let constants = self.constants();
        let mut all: Vec<_> = terms.iter().map(|&term| self.threshold(term, &constants)).collect::<Option<_>>()?;
        all.sort_by(|a, b| a.value.total_cmp(&b.value));
        let is_alike = |a: &Threshold, b: &Threshold| {
            a.x == b.x && a.comparison == b.comparison && b.value - a.value > LEAST_GAP * a.value.abs()
        };
        all.windows(2).all(|pair| is_alike(&pair[0], &pair[1])).then_some(())?;
        // From here on, the tests that hold are those at the start.
        match all.first()?.comparison {
            Comparison::Greater | Comparison::GreaterOrEqual => {}
            Comparison::Less | Comparison::LessOrEqual => all.reverse(),
            Comparison::Equal | Comparison::NotEqual => return None,
        }
        let passed = self.running_sums(all.iter().map(|own| own.arms[0]));
        let missed = self.running_sums(all.iter().rev().map(|own| own.arms[1]));
        let total = |(&passed, &missed): (&NodeId, &NodeId)| self.out.apply(Op::Add, &[passed, missed]);
        let totals = Vec::from_iter(passed.iter().zip(missed.iter().rev()).map(total));
        Some(self.tree(&all, &totals))
    }

    /// NaN for a node that varies.
    fn constants(&mut self) -> Vec<f64> {
        self.work += self.out.graph.len();
        let graph = &self.out.graph;
        graph.ids().fold(Vec::new(), |mut values: Vec<f64>, id| {
            let args = Vec::from_iter(graph[id].args.iter().map(|arg| values[arg.index()]));
            let varies = matches!(graph[id].op, Op::Input(_) | Op::Bound(_)) || args.iter().any(|arg| arg.is_nan());
            values.push(if varies { f64::NAN } else { constant_value(&graph[id].op, args) });
            values
        })
    }

    fn threshold(&self, term: NodeId, constants: &[f64]) -> Option<Threshold> {
        let (graph, is_constant) = (&self.out.graph, |id: NodeId| constants[id.index()].is_finite());
        let &[test, passed, missed] = &graph[term].args[..] else { return None };
        let (x, comparison, limit) = match (&graph[test].op, &graph[test].args[..]) {
            (&Op::Compare(comparison), &[x, limit]) if is_constant(limit) => (x, comparison, limit),
            (&Op::Compare(comparison), &[limit, x]) if is_constant(limit) => (x, comparison.mirrored(), limit),
            _ => return None,
        };
        let found = Threshold { test, x, comparison, value: constants[limit.index()], arms: [passed, missed] };
        found.arms.into_iter().all(is_constant).then_some(found)
    }

    /// From that of no terms on.
    fn running_sums(&mut self, terms: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
        terms.fold(vec![self.out.number(0.0)], |mut sums, term| {
            sums.push(self.out.apply(Op::Add, &[sums[sums.len() - 1], term]));
            sums
        })
    }

    /// `totals` has the result for each number of tests that hold.
    fn tree(&mut self, all: &[Threshold], totals: &[NodeId]) -> NodeId {
        let middle = all.len() / 2;
        let Some(own) = all.get(middle) else { return totals[0] };
        let passed = self.tree(&all[middle + 1..], &totals[middle + 1..]);
        let missed = self.tree(&all[..middle], &totals[..=middle]);
        self.out.apply(Op::If, &[own.test, passed, missed])
    }
}
