//! Explains a result that is off by taking the other side of the jumps that are within their slack.
//!
//! A script's own intermediate values cannot be seen, so the formula is evaluated again with other choices.

use std::collections::VecDeque;

use super::forks::{Fork, Inquiry, ON_A_JUMP, Side};
use crate::base::graph::NodeId;
use crate::verify::reference::is_step;

/// With up to this many jumps in reach, every mix of sides is tried.
const FEW_FORKS: usize = 4;
const MOST_MIXES: usize = 128;
/// With more, sides are changed one at a time for as long as that helps.
const MOST_SWEEPS: usize = 4;
const MOST_CHANGES: usize = 256;

impl Inquiry<'_> {
    /// The choice that best explains the result, or the first whose share is at most `enough`.
    pub fn best_side(&self, enough: f64) -> Option<Side> {
        let natural = self.evaluate(Vec::new(), None);
        if natural.forks.is_empty() {
            return None;
        }
        let mut best = natural.clone();
        let are_few = natural.forks.len() <= FEW_FORKS;
        for fork in natural.forks.iter().filter(|fork| are_few && fork.is_wide()) {
            keep_better(&mut best, self.best_change(&natural, *fork, &natural));
        }
        if are_few && best.error_ratio > enough {
            self.try_every_mix(&natural, &mut best, enough);
        }
        if best.error_ratio > enough {
            self.descend(&natural, &mut best, enough);
        }
        // Among many jumps, the ones that explain the result need not be the ones that the script took.
        if !are_few {
            best.strain = 0.0;
        }
        // Right on a jump, the side that f64 takes here may already be the other one from the exact value's.
        let graph = &self.reference.formula.graph;
        let is_on_jump = natural.forks.iter().any(|fork| is_step(&graph[fork.node].op) && fork.strain < ON_A_JUMP);
        (!best.choices.is_empty() || is_on_jump).then_some(best)
    }

    fn try_every_mix(&self, natural: &Side, best: &mut Side, enough: f64) {
        let mut queue = VecDeque::from([natural.clone()]);
        let mut budget = MOST_MIXES;
        while let Some(side) = queue.pop_front() {
            let last_chosen = side.choices.last().map(|&(node, _)| node);
            for fork in side.forks.iter().filter(|fork| Some(fork.node) > last_chosen) {
                for choice in fork.alternatives().take(budget) {
                    budget -= 1;
                    let next = self.vary(&side, fork.node, choice, natural);
                    if (next.error_ratio, next.strain) < (best.error_ratio, best.strain) {
                        best.clone_from(&next);
                    }
                    queue.push_back(next);
                }
            }
            if best.error_ratio <= enough {
                return;
            }
        }
    }

    fn descend(&self, natural: &Side, best: &mut Side, enough: f64) {
        let mut rounded = vec![0.0; self.reference.formula.graph.len()];
        self.reference.round_each_step(self.input, &mut rounded);
        let graph = &self.reference.formula.graph;
        let steps = || natural.forks.iter().filter(|fork| is_step(&graph[fork.node].op));
        let starts: [Vec<(NodeId, f64)>; 3] = [
            steps().map(|fork| (fork.node, rounded[fork.node.index()])).collect(),
            natural.forks.iter().map(|fork| (fork.node, fork.least)).collect(),
            natural.forks.iter().map(|fork| (fork.node, fork.most)).collect(),
        ];
        for start in starts {
            keep_better(best, self.evaluate(start, Some(natural.value)));
        }
        let mut budget = MOST_CHANGES;
        for _ in 0..MOST_SWEEPS {
            let from = best.clone();
            // A single change may explain everything, while a smaller gain before it would lead astray.
            let mut gains = Vec::new();
            for fork in from.forks.iter().take(budget) {
                if best.error_ratio <= enough {
                    return;
                }
                budget -= 1;
                let side = self.best_change(&from, *fork, natural);
                if side.error_ratio < from.error_ratio {
                    gains.push((side.error_ratio, *fork));
                    keep_better(best, side);
                }
            }
            if gains.is_empty() {
                return;
            }
            gains.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, fork) in gains.into_iter().skip(1) {
                if best.error_ratio > enough {
                    keep_better(best, self.best_change(best, fork, natural));
                }
            }
        }
    }

    fn best_change(&self, from: &Side, fork: Fork, natural: &Side) -> Side {
        let mut best = from.clone();
        for choice in fork.alternatives().take(2) {
            let next = self.vary(from, fork.node, choice, natural);
            // The floor of a large value has many choices: aim by how much one step changed the result.
            let aim =
                (fork.taken + (choice - fork.taken) * (self.got - from.value) / (next.value - from.value)).round();
            keep_better(&mut best, next);
            if fork.is_wide() && aim.is_finite() {
                keep_better(&mut best, self.vary(from, fork.node, aim, natural));
            }
        }
        best
    }

    fn vary(&self, from: &Side, node: NodeId, choice: f64, natural: &Side) -> Side {
        let mut choices = from.choices.clone();
        match choices.binary_search_by_key(&node, |&(chosen, _)| chosen) {
            Ok(index) => choices[index].1 = choice,
            Err(index) => choices.insert(index, (node, choice)),
        }
        self.evaluate(choices, Some(natural.value))
    }
}

fn keep_better(best: &mut Side, other: Side) {
    if other.error_ratio < best.error_ratio {
        *best = other;
    }
}
