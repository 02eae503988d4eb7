//! Evaluates a formula at one input with chosen sides of its jumps, and finds which jumps are within their slack.

use super::orientation::angle_between;
use crate::base::graph::{Node, NodeId, Scalar};
use crate::formula::{Builtin, Op, Tolerance};
use crate::verify::reference::{self, Reference, Seam, gather, has_seam, is_step, spread, used_arguments};
use crate::verify::slack::{Hold, SEAM_REACH, holds};

/// With only whole inputs, the slack of every value: 0.001%.
const WHOLE_SLACK: f64 = 1e-5;
/// Whole inputs up to this size are looked at more closely, even where there are too many to try.
const EVERYDAY_WHOLE: f64 = 10_000.0;
/// A value that uses less of its slack than this is on the jump, as far as f64 can tell.
pub const ON_A_JUMP: f64 = 1e-6;

/// What is known about a formula's jumps before any input is.
pub struct Jumps {
    holds: Vec<Hold>,
    feeds_step: Vec<bool>,
    /// Every input is whole and is tried, so the slack is far smaller.
    pub is_strict: bool,
    is_whole: bool,
}

impl Jumps {
    pub fn new(reference: &Reference, is_strict: bool) -> Option<Self> {
        let graph = &reference.formula.graph;
        let steps = reference.nodes().filter(|(_, node)| is_step(&node.op));
        let feeds_step = graph.needed_by(steps.map(|(id, _)| id));
        let has_jumps = reference.nodes().any(|(_, node)| is_step(&node.op) || has_seam(&node.op));
        let is_whole = reference.formula.inputs.iter().all(|input| input.ty != Scalar::Float);
        has_jumps.then(|| Self { holds: holds(reference), feeds_step, is_strict, is_whole })
    }

    /// Whether the search should try to avoid a result that only this side explains.
    /// However wide its range, nobody expects `floor(log2(n))` to be 2 at 8.
    pub fn is_plain_miss(&self, side: &Side, input: &[f64]) -> bool {
        let is_everyday = self.is_whole && input.iter().all(|value| value.abs() <= EVERYDAY_WHOLE);
        side.moves_step && is_everyday && side.strain < ON_A_JUMP
    }
}

/// The formula's result with some choice of sides.
#[derive(Clone)]
pub struct Side {
    pub value: f64,
    /// The error, as a share of what is allowed.
    pub error_ratio: f64,
    /// The largest share of a slack that this choice uses.
    pub strain: f64,
    /// Whether a step, and not only a seam, is on its other side.
    pub moves_step: bool,
    /// Whether a rounded value is so large that its slack took it past more than one jump.
    pub skips_steps: bool,
    pub choices: Vec<(NodeId, f64)>,
    pub forks: Vec<Fork>,
}

/// A jump that is in reach.
#[derive(Clone, Copy)]
pub struct Fork {
    pub node: NodeId,
    /// Choices are whole numbers: a step's result, or 1 for the other side of a seam.
    natural: f64,
    pub taken: f64,
    pub least: f64,
    pub most: f64,
    /// The share of its slack that a step uses.
    pub strain: f64,
    /// How far a seam's branch is continued, as a share of the period.
    overshoot: f64,
}

impl Fork {
    /// Whether there are more choices than a step to each side.
    pub fn is_wide(self) -> bool {
        self.most - self.least > 2.0
    }

    pub fn alternatives(self) -> impl Iterator<Item = f64> {
        let nearby = [1.0, -1.0, 2.0, -2.0, 3.0, -3.0].into_iter().map(move |offset| self.taken + offset);
        nearby.filter(move |choice| (self.least..=self.most).contains(choice))
    }
}

#[derive(Clone, Copy, Default)]
struct NodeValue {
    value: f64,
    reference_error: f64,
    rounding_bound: f64,
    /// The error that comes from `let`s with a `within`.
    carried: f64,
    /// The error that the value's hold allows.
    held: f64,
}

/// One output of a script at one input.
pub struct Inquiry<'a> {
    pub reference: &'a Reference<'a>,
    pub jumps: &'a Jumps,
    pub input: &'a [f64],
    pub output: NodeId,
    /// For a `rot`: each component, and what the script gave for it. The value is then the angle from there.
    pub rotator: Option<[(NodeId, f64); 3]>,
    pub got: f64,
    /// The error that is allowed at an exact value.
    pub allowed: &'a dyn Fn(f64) -> f64,
}

impl Inquiry<'_> {
    /// A choice that is out of reach gives way to the nearest that is not.
    pub fn evaluate(&self, choices: Vec<(NodeId, f64)>, natural: Option<f64>) -> Side {
        let mut cells = vec![NodeValue::default(); self.reference.formula.graph.len()];
        let mut forks = Vec::new();
        for (id, node) in self.reference.nodes() {
            let mut cell = self.cell(id, node, &cells);
            let choice = choices.binary_search_by_key(&id, |&(chosen, _)| chosen).ok().map(|index| choices[index].1);
            if is_step(&node.op) && !cell.value.is_nan() {
                forks.extend(self.step_fork(id, node, &cells, &mut cell, choice));
            } else if has_seam(&node.op) {
                forks.extend(self.seam_fork(id, node, &cells, &mut cell, choice));
            }
            cells[id.index()] = cell;
        }

        let mut is_used = vec![false; cells.len()];
        is_used[self.output.index()] = true;
        self.rotator.iter().flatten().for_each(|(node, _)| is_used[node.index()] = true);
        for (id, node) in self.reference.nodes().rev() {
            if is_used[id.index()] {
                used_arguments(node, |arg| cells[arg.index()].value).for_each(|arg| is_used[arg.index()] = true);
            }
        }
        forks.retain(|fork| is_used[fork.node.index()]);

        let moved = || forks.iter().filter(|fork| fork.taken != fork.natural);
        let value = self.rotator.map_or(cells[self.output.index()].value, |components| {
            angle_between(components.map(|(node, _)| cells[node.index()].value), components.map(|(_, got)| got))
        });
        let overshoot =
            moved().map(|fork| fork.overshoot).fold(0.0, f64::max) * (value - natural.unwrap_or(value)).abs();
        let error = (self.got - value).abs().max(overshoot);
        let error_ratio = if value.is_finite() { error / (self.allowed)(value) } else { f64::INFINITY };
        let strain = moved().map(|fork| fork.strain).fold(0.0, f64::max);
        let moves_step = moved().any(|fork| self.jumps.feeds_step[fork.node.index()]);
        let skips_steps = moved().any(|fork| fork.is_wide() && (fork.taken - fork.natural).abs() > 1.0);
        Side { value, error_ratio, strain, moves_step, skips_steps, choices, forks }
    }

    fn cell(&self, id: NodeId, node: &Node<Op>, cells: &[NodeValue]) -> NodeValue {
        if let Op::Input(index) = node.op {
            return NodeValue { value: self.input[index], ..NodeValue::default() };
        }
        let of_args = |part: fn(&NodeValue) -> f64| gather(node, |arg| part(&cells[arg.index()]));
        let args = of_args(|cell| cell.value);
        let (value, reference_error) = reference::bounded(node, args, of_args(|cell| cell.reference_error));
        let rounding_bound = reference::rounding_bound(node, args, of_args(|cell| cell.rounding_bound), value);
        let passed_on = |part: fn(&NodeValue) -> f64| spread(&node.op, args, of_args(part), value);
        let (carried, held) = match self.jumps.holds[id.index()] {
            Hold::Exact => (0.0, 0.0),
            Hold::Within(within) => (within.allowed(value), within.allowed(value)),
            Hold::Inherited => (passed_on(|cell| cell.carried), passed_on(|cell| cell.held)),
            Hold::Carried => {
                let carried = passed_on(|cell| cell.carried);
                (carried, carried.max(Tolerance::DEFAULT.allowed(value)))
            }
            Hold::Default => (0.0, Tolerance::DEFAULT.allowed(value)),
        };
        NodeValue { value, reference_error, rounding_bound, carried, held }
    }

    fn step_fork(
        &self,
        id: NodeId,
        node: &Node<Op>,
        cells: &[NodeValue],
        cell: &mut NodeValue,
        choice: Option<f64>,
    ) -> Option<Fork> {
        let of_args = |part: fn(&NodeValue) -> f64| gather(node, |arg| part(&cells[arg.index()]));
        let ([x, y, _], reference_errors) = (of_args(|cell| cell.value), of_args(|cell| cell.reference_error));
        let (held, rounding_bound) = (of_args(|cell| cell.held), of_args(|cell| cell.rounding_bound));
        let is_exact = held == [0.0; 3];
        let distance = (x - reference::nearest_step(&node.op, [x, y, 0.0])).abs();
        let slack = if is_exact {
            // A constant, or a large whole number that meets a float, is rounded, and that is all that may happen.
            let has_float = node.args.iter().any(|&arg| self.reference.formula.graph[arg].ty == Scalar::Float);
            let rounding = |x: f64| if has_float { (f64::from(x as f32) - x).abs() } else { 0.0 };
            (rounding_bound[0].max(rounding(x)) + rounding_bound[1].max(rounding(y))) * (1.0 + 1e-6)
        } else if self.jumps.is_strict {
            WHOLE_SLACK * x.abs().max(y.abs())
        } else {
            held[0].max(held[1]).max(2.0 * (rounding_bound[0] + rounding_bound[1]))
        };
        let is_on_jump = distance <= reference_errors[0] + reference_errors[1];
        if slack == 0.0 || distance > slack || (self.jumps.is_strict && is_on_jump) {
            return None;
        }
        let at = |x: f64| reference::value(&node.op, &[x]);
        let (least, most) = if matches!(node.op, Op::Compare(_)) { (0.0, 1.0) } else { (at(x - slack), at(x + slack)) };
        let natural = cell.value;
        cell.value = choice.filter(|choice| !choice.is_nan()).map_or(natural, |choice| choice.max(least).min(most));
        let further_steps = if matches!(node.op, Op::Call(Builtin::Sign)) {
            0.0
        } else {
            ((cell.value - natural).abs() - 1.0).max(0.0)
        };
        let strain = if is_exact { 0.0 } else { (distance + further_steps) / slack };
        Some(Fork { node: id, natural, taken: cell.value, least, most, strain, overshoot: 0.0 })
    }

    fn seam_fork(
        &self,
        id: NodeId,
        node: &Node<Op>,
        cells: &[NodeValue],
        cell: &mut NodeValue,
        choice: Option<f64>,
    ) -> Option<Fork> {
        let args = gather(node, |arg| cells[arg.index()].value);
        let seam = Seam::nearest(&node.op, args, cell.value).filter(|_| self.jumps.holds[id.index()] != Hold::Exact)?;
        let slack = match (self.jumps.feeds_step[id.index()], self.jumps.is_strict) {
            (false, _) => 0.0,
            (true, false) => cell.held.max(2.0 * cell.rounding_bound),
            (true, true) if seam.distance == 0.0 => return None,
            (true, true) => WHOLE_SLACK * args[0].abs(),
        };
        let overshoot = if seam.distance <= slack { 0.0 } else { seam.distance / seam.period };
        let taken = choice.unwrap_or(0.0);
        (overshoot <= SEAM_REACH).then(|| {
            if taken == 1.0 {
                cell.value = seam.other;
            }
            Fork { node: id, natural: 0.0, taken, least: 0.0, most: 1.0, strain: 0.0, overshoot }
        })
    }
}
