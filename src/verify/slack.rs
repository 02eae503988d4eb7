//! How far each value that feeds a jump may be from the exact one.

use crate::base::graph::{NodeId, Scalar};
use crate::formula::{Builtin, Formula, Op, Tolerance};
use crate::verify::reference::{Reference, is_step, selects};

/// The other side of a seam is not considered from further than this share of its period.
pub const SEAM_REACH: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    /// An input, a whole number or a constant, or a choice among them: nothing but a constant's rounding is allowed.
    Exact,
    /// A `let` with a `within`, or a side of a comparison that algebra has changed.
    Within(Tolerance),
    /// A choice among other values, as in `abs(yaw)`, which is as good as they are.
    Inherited,
    /// Computed from a `let` with a `within`: the error that this carries, or the default if that is more.
    Carried,
    Default,
}

/// A hold for each node.
pub fn holds(reference: &Reference) -> Vec<Hold> {
    let formula = reference.formula;
    let mut stated = vec![None; formula.graph.len()];
    for binding in &formula.bindings {
        let slot = &mut stated[binding.node.index()];
        *slot = slot.or(binding.within);
    }
    let mut holds = vec![Hold::Exact; formula.graph.len()];
    let mut follows_within = vec![false; formula.graph.len()];
    for (id, node) in reference.nodes() {
        let is_carried = node.args.iter().any(|arg| follows_within[arg.index()]);
        let hold = match stated[id.index()] {
            _ if node.ty != Scalar::Float || node.args.is_empty() || reference.is_constant(id) => Hold::Exact,
            _ if selects(&node.op) && node.args.iter().all(|arg| holds[arg.index()] == Hold::Exact) => Hold::Exact,
            Some(within) => Hold::Within(within),
            None if selects(&node.op) => Hold::Inherited,
            None if is_carried => Hold::Carried,
            None => Hold::Default,
        };
        follows_within[id.index()] = hold != Hold::Exact && (is_carried || stated[id.index()].is_some());
        holds[id.index()] = hold;
    }
    for &(id, slack) in &formula.slacks {
        holds[id.index()] = match holds[id.index()] {
            Hold::Exact => Hold::Exact,
            Hold::Within(within) => Hold::Within(slack.meet(within)),
            _ => Hold::Within(slack.meet(Tolerance::DEFAULT)),
        };
    }
    holds
}

/// Each inexact value that feeds a jump, and each `let` with a `within`, with what it is held to.
pub fn jump_feeds(formula: &Formula) -> Vec<(NodeId, Tolerance)> {
    let reference = Reference::new(formula);
    let holds = holds(&reference);
    let mut is_used = formula.graph.needed_by(formula.outputs.iter().map(|output| output.node)).into_iter();
    let used: Vec<NodeId> = formula.graph.ids().filter(|_| is_used.next() == Some(true)).collect();
    let mut feeds_jump = vec![false; formula.graph.len()];
    let mut feeds = Vec::new();
    for &id in used.iter().rev() {
        let node = &formula.graph[id];
        let is_arithmetic = matches!(
            node.op,
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Call(Builtin::Deg | Builtin::Rad)
        );
        let mut passes_on = is_step(&node.op);
        match holds[id.index()] {
            Hold::Within(within) => feeds.push((id, within)),
            _ if !feeds_jump[id.index()] => {}
            Hold::Exact => {}
            // Holding `yaw / 45` to the default would overrule the `within` on `yaw`.
            Hold::Carried if is_arithmetic => passes_on = true,
            Hold::Inherited => passes_on = true,
            Hold::Carried | Hold::Default => feeds.push((id, Tolerance::DEFAULT)),
        }
        if passes_on {
            node.args.iter().for_each(|arg| feeds_jump[arg.index()] = true);
        }
    }
    feeds.reverse();
    feeds
}
