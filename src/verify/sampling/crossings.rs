//! Finds where any part of a formula crosses zero, jumps, turns a corner or leaves its domain.

use super::bisect::{Bracket, narrow};
use super::points::{Points, thinned};
use super::space::Space;
use super::turns::quarter_turn;
use crate::base::graph::NodeId;
use crate::formula::{Builtin, Op};
use crate::verify::reference::{Batch, Reference, Seam, gather, has_seam, is_step};

/// No one node needs more crossings than this to show how a script behaves at them.
const MOST_PER_NODE: usize = 96;

/// The points on both sides of about `budget` crossings between neighbours in `survey`.
pub fn crossings(reference: &Reference, space: &Space, survey: &Points, budget: usize) -> Points {
    let varying = reference.nodes().filter(|(id, node)| !reference.is_constant(*id) && !node.args.is_empty());
    let (jumps, smooth): (Vec<_>, Vec<_>) = varying.partition(|(_, node)| is_step(&node.op) || has_seam(&node.op));
    let mut watched: Vec<NodeId> =
        [thinned(&jumps, budget), thinned(&smooth, budget)].concat().into_iter().map(|(id, _)| id).collect();

    let mut found = cross(reference, space, survey, &mut watched, budget);
    // A narrow window, as in `abs(v - 5) < 0.001`, shows only once the crossing inside it is known.
    if found.len() > 0 && !watched.is_empty() {
        let mut closer = survey.select(&thinned(&Vec::from_iter(0..survey.len()), 64));
        closer.append(&found);
        closer.sort();
        found.append(&cross(reference, space, &closer, &mut watched, budget / 2));
    }
    found
}

/// Leaves in `watched` the nodes that were not seen to cross anything.
fn cross(reference: &Reference, space: &Space, survey: &Points, watched: &mut Vec<NodeId>, budget: usize) -> Points {
    let mut changes: Vec<Vec<(usize, u64)>> = vec![Vec::new(); watched.len()];
    let mut previous = vec![None; watched.len()];
    reference.evaluate(&survey.columns, survey.len(), |batch| {
        for ((&id, changes), previous) in watched.iter().zip(&mut changes).zip(&mut previous) {
            for (lane, index) in batch.points.clone().enumerate() {
                let now = region(reference, batch, id, lane);
                changes.extend(previous.replace(now).filter(|&before| before != now).map(|before| (index - 1, before)));
            }
        }
    });

    let crossing_nodes = changes.iter().filter(|changes| !changes.is_empty()).count();
    let quota = (budget / crossing_nodes.max(1)).clamp(1, MOST_PER_NODE);
    let size = |index: usize| survey.columns.iter().map(|column| column[index].abs()).sum::<f64>();
    let mut brackets = Vec::new();
    for (kind, changes) in changes.iter_mut().enumerate() {
        // Floats are densest near zero, so the crossings there are unlike the rest.
        changes.sort_by_cached_key(|&(index, _)| size(index).to_bits());
        let (smallest, rest) = changes.split_at(changes.len().min(quota / 4));
        let chosen = [smallest.to_vec(), thinned(rest, quota - smallest.len())].concat();
        brackets.extend(chosen.into_iter().map(|(index, mark)| Bracket::after(survey, index, mark, kind)));
    }
    narrow(space, &mut brackets, |points, kinds| {
        let mut marks = Vec::with_capacity(points.len());
        reference.evaluate(&points.columns, points.len(), |batch| {
            let kinds = kinds[batch.points.clone()].iter().enumerate();
            marks.extend(kinds.map(|(lane, &kind)| region(reference, batch, watched[kind], lane)));
        });
        marks
    });

    let mut crossed = changes.iter().map(|changes| !changes.is_empty());
    watched.retain(|_| crossed.next() == Some(false));
    let mut found = space.no_points();
    for bracket in &brackets {
        found.push(&bracket.near);
        found.push(&bracket.far);
    }
    found
}

/// Names the stretch between crossings that a node is in.
fn region(reference: &Reference, batch: &Batch, id: NodeId, lane: usize) -> u64 {
    use Builtin::*;
    let node = &reference.formula.graph[id];
    let value = batch.values(id)[lane];
    if value.is_nan() {
        return u64::MAX;
    }
    let args = gather(node, |arg| batch.values(arg)[lane]);
    let sign = |x: f64| f64::from(x > 0.0) - f64::from(x < 0.0);
    let stretch = match &node.op {
        Op::Compare(_) => sign(args[0] - args[1]),
        op if is_step(op) => value,
        Op::Call(Min | Max | Clamp) => f64::from(value == args[0]),
        Op::Table(table) => table.place(args[0]) as f64,
        Op::Call(Smoothstep) => sign(value) + value.floor(),
        Op::Remainder | Op::Call(Frac | Mod | Wrap) => {
            Seam::nearest(&node.op, args, value).map_or(0.0, |seam| ((args[0] - value) / seam.period).round())
        }
        op => {
            quarter_turn(op).map_or(f64::from(value.abs() > f64::from(f32::MAX)), |quarter| (args[0] / quarter).floor())
        }
    };
    (stretch + 0.0).to_bits() ^ (sign(value) + 1.0) as u64
}
