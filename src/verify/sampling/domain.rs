//! Where a formula has a value: the inputs that meet its `where`, and the operations that are undefined.

use std::collections::BTreeMap;

use super::Undefined;
use super::points::Points;
use super::random::Random;
use super::sample::Sample;
use super::scatter::Scatter;
use super::space::Space;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::NodeId;
use crate::formula::{Builtin, Op};
use crate::verify::reference::{Batch, Reference, used_arguments};

const SEEKING_SWEEPS: usize = 24;
const SEEKING_POINTS: usize = 96;
const GROWING_ROUNDS: usize = 24;

/// Walks downhill to a point that meets a `where` too narrow to be hit by chance.
pub fn seek_admitted(reference: &Reference, space: &Space, scatter: &Scatter, random: &mut Random) -> Points {
    let mut points = scatter.spread(SEEKING_POINTS, random);
    let (mut best, mut least) = (points.get(0), f64::INFINITY);
    for moved in (0..space.axes.len()).cycle().take(SEEKING_SWEEPS * space.axes.len()) {
        reference.evaluate(&points.columns, points.len(), |batch| {
            for (lane, index) in batch.points.clone().enumerate() {
                let shortfall = shortfall(reference, batch, lane);
                if shortfall < least {
                    (best, least) = (points.get(index), shortfall);
                }
            }
        });
        if least == 0.0 {
            break;
        }
        points = space.no_points();
        for _ in 0..SEEKING_POINTS {
            points.push_with(|input| {
                if input == moved { space.axes[input].nudge(best[input], 0..26, random) } else { best[input] }
            });
        }
    }
    let mut found = space.no_points();
    found.push(&best);
    found
}

/// How far the comparisons in the `where` are from making it true.
fn shortfall(reference: &Reference, batch: &Batch, lane: usize) -> f64 {
    // For each node, the distances from being false and from being true.
    let mut distances = vec![[f64::INFINITY; 2]; reference.formula.graph.len()];
    for (id, node) in reference.nodes() {
        let value = |id: NodeId| batch.values(id)[lane];
        let of = |arg: usize, truth: usize| distances[node.args[arg].index()][truth];
        distances[id.index()] = [0, 1].map(|truth| match node.op {
            _ if value(id) == truth as f64 => 0.0,
            Op::Compare(_) => (value(node.args[0]) - value(node.args[1])).abs() + f64::MIN_POSITIVE,
            Op::Not => of(0, 1 - truth),
            Op::If => (of(0, 1) + of(1, truth)).min(of(0, 0) + of(2, truth)),
            Op::Input(_) => 1.0,
            _ => f64::INFINITY,
        });
    }
    reference.formula.condition.as_ref().map_or(0.0, |condition| distances[condition.node.index()][1])
}

/// Adds points near those that meet the `where`, until there are `count` or it seems that there are no more.
pub fn grow_admitted(reference: &Reference, space: &Space, admitted: &mut Points, count: usize, random: &mut Random) {
    for _ in 0..GROWING_ROUNDS {
        if admitted.len() == 0 || admitted.len() >= count {
            return;
        }
        let mut near = space.no_points();
        for _ in 0..(count - admitted.len()).max(count / 4) {
            let halvings = if random.one_in(2) { 0..8 } else { 0..24 };
            space.push_near(&mut near, &admitted.get(random.below(admitted.len())), halvings, random);
        }
        admitted.append(&Sample::new(reference, near).points);
    }
}

/// The operations that leave an output undefined at some of the points, each with its plainest such point.
pub fn undefined_operations(reference: &Reference, sample: &Sample, outputs: &[usize]) -> Vec<Undefined> {
    let is_undefined = |output: usize, index: usize| {
        sample.exact[output][index].is_nan() && sample.reference_errors[output][index] == 0.0
    };
    let mut indices: Vec<usize> =
        (0..sample.len()).filter(|&index| outputs.iter().any(|&output| is_undefined(output, index))).collect();
    indices.sort_by_cached_key(|&index| {
        sample.points.get(index).iter().map(|&x| (x as f32).to_string().len()).sum::<usize>()
    });
    let points = sample.points.select(&indices);

    let mut found = BTreeMap::new();
    reference.evaluate(&points.columns, points.len(), |batch| {
        for (lane, index) in batch.points.clone().enumerate() {
            let value = |id: NodeId| batch.values(id)[lane];
            // At a pole such as `tan(pi / 2)`, f64 gives a number, but with no bound on its error.
            let has_no_value = |id: NodeId| value(id).is_nan() || batch.reference_errors(id)[lane].is_infinite();
            let mut reaches_output = vec![false; reference.formula.graph.len()];
            for &output in outputs.iter().filter(|&&output| is_undefined(output, indices[index])) {
                reaches_output[reference.formula.outputs[output].node.index()] = true;
            }
            for (id, node) in reference.nodes().rev() {
                if reaches_output[id.index()] && has_no_value(id) {
                    used_arguments(node, value).for_each(|arg| reaches_output[arg.index()] = true);
                    if !used_arguments(node, value).any(has_no_value) {
                        found.entry(id).or_insert_with(|| points.get(index));
                    }
                }
            }
        }
    });
    found.into_iter().map(|(node, input)| Undefined { node, input }).collect()
}

/// Whether an output has a value that f32 can hold at any of the points.
pub fn has_value(sample: &Sample, output: usize) -> bool {
    sample.exact[output].iter().any(|value| value.abs() <= f64::from(f32::MAX))
}

pub fn no_value_error(reference: &Reference, sample: &Sample, output: usize) -> Diagnostic {
    let formula = reference.formula;
    let name = if formula.outputs.len() == 1 { &formula.name } else { &formula.outputs[output].name };
    let is_too_large = sample.exact[output].iter().any(|value| !value.is_nan());
    if is_too_large {
        return Diagnostic::error(format!("`{name}` is too large for a game's float at every input in range"))
            .at(formula.graph[formula.outputs[output].node].span)
            .help("a float holds up to about 3.4e38: scale the formula down, or change the ranges");
    }
    let culprit = undefined_operations(reference, sample, &[output]).first().map(|undefined| undefined.node);
    let node = &formula.graph[culprit.unwrap_or(formula.outputs[output].node)];
    Diagnostic::error(format!("`{name}` is undefined at every input in range"))
        .at(node.span)
        .help(format!("{}: change the formula or the ranges", requirement(&node.op)))
}

pub fn nothing_admitted_error(reference: &Reference) -> Diagnostic {
    let formula = reference.formula;
    Diagnostic::error("no input in range was found that meets this `where`")
        .at(formula.condition.as_ref().map_or(formula.span, |condition| condition.span))
        .help("loosen the condition, or change the ranges so that they close in on the inputs that meet it")
}

fn requirement(op: &Op) -> &'static str {
    use Builtin::*;
    match op {
        Op::Divide | Op::Remainder | Op::Call(Mod) => "the divisor must not be 0",
        Op::Call(Sqrt) => "a square root needs a number that is 0 or more",
        Op::Call(Ln | Log2 | Log10) => "a logarithm needs a number above 0",
        Op::Call(Log) => "a logarithm needs a number above 0, and a base above 0 that is not 1",
        Op::Call(Asin | Acos | Asind | Acosd) => "this needs a number in -1..1",
        Op::Call(Pow) => "a negative number needs a whole power, and 0 needs a power that is not negative",
        Op::Call(Root) => "a negative number has only odd roots, and no number has a 0th root",
        Op::Call(Tan | Tand) => "a right angle has no tangent",
        Op::Call(Wrap | Smoothstep) => "`lo` and `hi` must differ",
        Op::Integer(_) => "a shift needs a count that is 0 or more",
        Op::Root(_) => "the equation has no single root in its range",
        _ => "this has no value",
    }
}
