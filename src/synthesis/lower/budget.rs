//! Works back from each tolerance to the error that every value may have, at each of a set of inputs.

use std::collections::BTreeMap;

use super::{LoweredGraph, Site, Step};
use crate::base::graph::NodeId;
use crate::formula::{TURN, Tolerance, value};

/// Nodes times inputs.
const WORK: usize = 1_500_000;
/// However large the formula. Fewer would save time, and miss more of the tightest places.
const FEWEST_INPUTS: usize = 128;

/// Steps of this size never repeat.
const GOLDEN_STEP: f64 = 0.618_033_988_7;

pub struct Budget {
    /// A column for each node.
    pub values: Vec<Vec<f64>>,
    /// A column for each node: the error that it may have if nothing else has any.
    pub allowed: Vec<Vec<f64>>,
    /// For each tolerance, the sites whose errors reach it.
    pub goals: Vec<Vec<usize>>,
    /// How many of the first rows are inputs at which an earlier attempt failed.
    pub counterexamples: usize,
}

impl Budget {
    /// `tolerances` has one entry for each output, and `inputs` a column for each input, which a large formula
    /// thins out. `counterexamples` are single points, and are all kept.
    pub fn new(
        lowered: &LoweredGraph,
        sites: &[Site],
        tolerances: &[Tolerance],
        inputs: &[Vec<f64>],
        counterexamples: &[Vec<f64>],
    ) -> Self {
        let graph = &lowered.graph;
        let available = inputs.first().map_or(1, Vec::len);
        let stride = available.div_ceil((WORK / graph.len().max(1)).max(FEWEST_INPUTS)).max(1);
        let count = counterexamples.len() + available.div_ceil(stride);
        let outputs = lowered.outputs.iter().copied().zip(tolerances.iter().copied());
        let roots: Vec<(NodeId, Tolerance)> = outputs.chain(lowered.held.iter().copied()).collect();
        let needed = graph.needed_by(roots.iter().map(|root| root.0).chain(sites.iter().map(|site| site.root)));
        let mut values: Vec<Vec<f64>> = vec![Vec::new(); graph.len()];
        for id in graph.ids() {
            values[id.index()] = match graph[id].op {
                _ if !needed[id.index()] || sites.is_empty() => Vec::new(),
                Step::Input(index) => counterexamples
                    .iter()
                    .map(|point| point[index])
                    .chain(inputs[index].iter().copied().step_by(stride))
                    .collect(),
                _ => column(lowered, &mut values, id, count),
            };
        }
        let allowed = vec![Vec::new(); graph.len()];
        let mut budget = Self { values, allowed, goals: Vec::new(), counterexamples: counterexamples.len() };
        // Only nodes with a site at or below them need an allowance.
        let mut matters = vec![false; graph.len()];
        let mut sites_at = vec![Vec::new(); graph.len()];
        for (index, site) in sites.iter().enumerate() {
            sites_at[site.judged_at().index()].push(index);
        }
        for id in graph.ids() {
            matters[id.index()] =
                !sites_at[id.index()].is_empty() || graph[id].args.iter().any(|arg| matters[arg.index()]);
        }
        for (place, (root, tolerance)) in roots.into_iter().enumerate().filter(|(_, (root, _))| matters[root.index()]) {
            let weights = budget.weights_at(lowered, root, tolerance, place);
            let reached = budget.spread_back(lowered, root, weights, &matters);
            budget.goals.push(reached.iter().flat_map(|id| sites_at[id.index()].iter().copied()).collect());
        }
        budget
    }

    /// One over the error that is allowed at `root`, which is the output at `place` or a held value after them.
    fn weights_at(&self, lowered: &LoweredGraph, root: NodeId, tolerance: Tolerance, place: usize) -> Vec<f64> {
        // Toward the poles, a roll that is worked out from the yaw makes up for the yaw's error.
        let rotator = lowered.rotator_outputs.iter().find(|&&first| (first + 1..=first + 2).contains(&place));
        let pitches = rotator
            .filter(|&&first| lowered.constant(lowered.outputs[first + 2]).is_none())
            .map(|&first| &self.values[lowered.outputs[first].index()]);
        let weight = |(row, &value): (usize, &f64)| {
            let leverage = pitches.map_or(1.0, |pitches| pxfm::f_cospi(pitches[row] / (TURN / 2.0)).abs());
            if (value as f32).is_finite() { leverage / tolerance.allowed(value) } else { 0.0 }
        };
        self.values[root.index()].iter().enumerate().map(weight).collect()
    }

    /// Returns the nodes whose errors reach `root`. Errors that take several paths add up, so the weights do.
    fn spread_back(
        &mut self,
        lowered: &LoweredGraph,
        root: NodeId,
        weights: Vec<f64>,
        matters: &[bool],
    ) -> Vec<NodeId> {
        let mut pending = BTreeMap::from([(root, weights)]);
        let mut reached = Vec::new();
        while let Some((id, weights)) = pending.pop_last() {
            if weights.iter().all(|&weight| weight == 0.0) || id != root && lowered.guesses.contains(&id) {
                continue;
            }
            let node = &lowered.graph[id];
            for (index, &arg) in node.args.iter().take(3).enumerate().filter(|(_, arg)| matters[arg.index()]) {
                let sums = pending.entry(arg).or_insert_with(|| vec![0.0; weights.len()]);
                for (row, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
                    let args = arguments(lowered, &self.values, id, row);
                    let (args, value) = (&args[..node.args.len().min(3)], self.values[id.index()][row]);
                    let backward_bound = node.op.backward_bound(args, index, value, 1.0 / weight);
                    sums[row] += if backward_bound > 0.0 { 1.0 / backward_bound } else { 0.0 };
                }
            }
            let allowed = &mut self.allowed[id.index()];
            allowed.resize(weights.len(), f64::INFINITY);
            for (allowed, weight) in allowed.iter_mut().zip(weights) {
                *allowed = allowed.min(1.0 / weight);
            }
            reached.push(id);
        }
        reached
    }
}

/// A counter takes another of its values in each row, so that the rows see all of a loop's passes.
fn column(lowered: &LoweredGraph, values: &mut [Vec<f64>], id: NodeId, rows: usize) -> Vec<f64> {
    let node = &lowered.graph[id];
    let value = |row: usize| match (&node.op, arguments(lowered, values, id, row)) {
        (Step::Counter(_), [first, last, _]) if first <= last => {
            first + ((last - first + 1.0) * (row as f64 * GOLDEN_STEP).fract()).floor()
        }
        (step, args) => step.value(&args[..node.args.len().min(3)]),
    };
    let Step::Loop(binder) = node.op else { return (0..rows).map(value).collect() };
    let (&[term, counter, passes], counters) = (&node.args[..], lowered.counters()) else {
        unreachable!("it is a loop")
    };
    let is_needed = lowered.graph.needed_by([term]);
    let body = lowered.graph.ids().filter(|id| is_needed[id.index()] && counters[id.index()].contains(&counter));
    let body = Vec::from_iter(body.filter(|&id| id != counter));
    let kept = Vec::from_iter(body.iter().chain([&counter]).map(|&id| (id, std::mem::take(&mut values[id.index()]))));
    let ((join, neutral), first) = (binder.fold(), lowered.graph[counter].args[0]);
    let mut results = vec![neutral; rows];
    for pass in (0..values[passes.index()].iter().fold(0.0_f64, |most, &own| most.max(own)) as u32).map(f64::from) {
        values[counter.index()] = values[first.index()].iter().map(|first| first + pass).collect();
        body.iter().for_each(|&id| values[id.index()] = column(lowered, values, id, rows));
        for (row, result) in results.iter_mut().enumerate().filter(|(row, _)| pass < values[passes.index()][*row]) {
            *result = value::value(&join, &[*result, values[term.index()][row]]);
        }
    }
    kept.into_iter().for_each(|(id, column)| values[id.index()] = column);
    results
}

fn arguments(lowered: &LoweredGraph, values: &[Vec<f64>], id: NodeId, row: usize) -> [f64; 3] {
    let args = &lowered.graph[id].args;
    std::array::from_fn(|index| args.get(index).map_or(f64::NAN, |arg| values[arg.index()][row]))
}
