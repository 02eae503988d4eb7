//! Refuses an equation that has no root, or several, at some input.

use super::points::Points;
use crate::base::decimal::number;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::{NodeId, Scalar};
use crate::formula::{Formula, Op, scalar_name};
use crate::verify::reference::{Reference, gather, used_arguments};

/// Where an equation is proved to go one way, only a flat stretch has several roots, and this many points look for one.
const SCANNED_WHEN_MONOTONE: usize = 64;

const STEPS_ADVICE: &str = "it moves in steps, so count the steps that are reached, as in \
                            `sum(n in 1..100, if total(n) <= xp then 1 else 0)`";

pub fn has_any(reference: &Reference) -> bool {
    reference.nodes().any(|(_, node)| matches!(node.op, Op::Root(_)))
}

/// The error names the plainest of the points that fail. Without `scans`, only ends of one sign show a failure.
pub fn require_one(reference: &Reference, points: &Points, scans: bool) -> Result<(), Diagnostic> {
    if !has_any(reference) {
        return Ok(());
    }
    let mut order = Vec::from_iter(0..points.len());
    order.sort_by_cached_key(|&index| points.get(index).iter().map(|&x| (x as f32).to_string().len()).sum::<usize>());
    let (formula, points, mut failure) = (reference.formula, points.select(&order), None);
    reference.evaluate(&points.columns, points.len(), |batch| {
        for (lane, index) in batch.points.clone().enumerate() {
            let (value, mut is_used) = (|id: NodeId| batch.values(id)[lane], vec![false; formula.graph.len()]);
            formula.outputs.iter().for_each(|output| is_used[output.node.index()] = failure.is_none());
            for (id, node) in reference.nodes().rev() {
                if !is_used[id.index()] {
                    continue;
                }
                used_arguments(node, value).for_each(|arg| is_used[arg.index()] = true);
                let (Op::Root(equation), parameters) = (&node.op, gather(node, value)) else { continue };
                let has_none = value(id).is_nan() && parameters.iter().all(|parameter| parameter.is_finite());
                let is_scanned = scans && (equation.direction.is_none() || index < SCANNED_WHEN_MONOTONE);
                let roots = if has_none || is_scanned { equation.scanned_roots(&parameters) } else { Vec::new() };
                if has_none || roots.len() > 1 {
                    let mut error = error(formula, &points.get(index), &roots).at(node.span);
                    if has_steps(&equation.formula) {
                        error.help = vec![STEPS_ADVICE.to_owned()];
                    }
                    failure = Some(error);
                }
            }
        }
    });
    failure.map_or(Ok(()), Err)
}

fn has_steps(equation: &Formula) -> bool {
    let is_whole = |id: NodeId| equation.graph[id].ty == Scalar::Int;
    let unknown = equation.graph.ids().next().expect("the unknown is an input");
    equation.graph.ids().any(|id| is_whole(id) && equation.graph.needed_by([id])[unknown.index()])
}

fn error(formula: &Formula, input: &[f64], roots: &[f64]) -> Diagnostic {
    let values = formula.inputs.iter().zip(input).map(|(input, &value)| {
        let value =
            if value.fract() == 0.0 && value.abs() <= i32::MAX.into() { number(value) } else { number(value as f32) };
        format!("{} = {value}", scalar_name(&input.name, input.component))
    });
    let place = if input.is_empty() { String::new() } else { format!(" at {}", Vec::from_iter(values).join(", ")) };
    match &Vec::from_iter(roots.iter().map(|&root| number(root as f32)))[..] {
        [only] => Diagnostic::error(format!("this equation has a double root in its range{place}"))
            .help(format!("its sides touch at {only}, where two roots meet: make the range start or end there")),
        [first, second] => Diagnostic::error(format!("this equation has several roots in its range{place}"))
            .help(format!("{first} and {second} both solve it: narrow the range of the unknown to hold only one")),
        _ => Diagnostic::error(format!("this equation has no root in its range{place}"))
            .help("widen the range of the unknown, or leave such inputs out with narrower ranges or a `where`"),
    }
}
