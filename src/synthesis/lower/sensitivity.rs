//! Works back from each tolerance to an error that a value may have whatever the inputs are, by the ranges alone.
//!
//! Samples give far more generous allowances, but know nothing of a small place that they miss.

use super::{Lowering, Step};
use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::formula::Tolerance;
use crate::synthesis::approx::spread;

/// Points across the range of a function's one argument. Arithmetic is at its worst at the ends.
const POINTS_ACROSS: usize = 32;

/// For each node, unless no tolerance depends on it.
pub fn safe_allowances(lowering: &Lowering, tolerances: &[Tolerance]) -> Vec<Option<Tolerance>> {
    let lowered = &lowering.lowered;
    let mut allowances: Vec<Option<Tolerance>> = vec![None; lowered.graph.len()];
    let limit = |allowances: &mut [Option<Tolerance>], id: NodeId, new: Tolerance| {
        allowances[id.index()] = Some(allowances[id.index()].map_or(new, |old| old.meet(new)));
    };
    for (id, tolerance) in
        lowered.outputs.iter().copied().zip(tolerances.iter().copied()).chain(lowered.held.iter().copied())
    {
        limit(&mut allowances, id, tolerance);
    }
    for id in lowered.graph.ids().rev() {
        let Some(own) = allowances[id.index()] else { continue };
        for (index, &arg) in lowered.graph[id].args.iter().enumerate().take(3) {
            if let Some(allowed) = of_argument(lowering, id, index, own) {
                limit(&mut allowances, arg, allowed);
            }
        }
    }
    allowances
}

fn of_argument(lowering: &Lowering, id: NodeId, index: usize, own: Tolerance) -> Option<Tolerance> {
    let node = &lowering.lowered.graph[id];
    let ranges = Vec::from_iter(node.args.iter().take(3).map(|&arg| lowering.exact.seen_from(id, arg).finite()));
    let (result, argument) = (lowering.exact.of(id), ranges[index]);
    match node.op {
        Step::If if index == 0 => return None,
        Step::If | Step::Min | Step::Max | Step::Clamp | Step::Abs => return Some(own),
        Step::Add | Step::Subtract | Step::Offset(_) => {
            let least_part = (result.mignitude / argument.magnitude()).min(1.0);
            return Some(Tolerance { absolute: own.allowed(result.mignitude), relative: own.relative * least_part });
        }
        _ => {}
    }
    let values = |range: &Interval| match range {
        _ if ranges.len() == 1 && !range.is_empty() => spread(*range, POINTS_ACROSS),
        _ => vec![range.low, range.high, range.nearest_to(range.mignitude), range.nearest_to(-range.mignitude)],
    };
    let corners = ranges.iter().fold(vec![Vec::new()], |corners: Vec<Vec<f64>>, range| {
        corners.iter().flat_map(|start| values(range).into_iter().map(move |x| [&start[..], &[x]].concat())).collect()
    });
    let (mut absolute, mut relative) = (f64::INFINITY, 1.0_f64);
    for args in corners {
        let value = node.op.value(&args);
        let allowed =
            if value.is_finite() { node.op.backward_bound(&args, index, value, own.allowed(value)) } else { f64::NAN };
        (absolute, relative) = (absolute.min(allowed), relative.min(allowed / args[index].abs()));
    }
    absolute.is_finite().then_some(Tolerance { absolute: absolute.max(0.0), relative: relative.max(0.0) })
}
