//! Keeps formulas of integers in integers. A jump turns the least rounding error into a whole step, so whatever is
//! rational in integers and feeds one is carried as an exact fraction, and the jump is taken in 32-bit arithmetic.

mod choices;
mod division;
mod fraction;
mod jumps;
mod powers;
mod sum;

use super::GraphExpander;
use crate::base::graph::Comparison::{Greater, Less};
use crate::base::graph::{NodeId, Scalar};
use crate::base::interval::Interval;
use crate::formula::jumps::{has_seam, is_step};
use crate::formula::{Builtin, Formula, Op};
use crate::synthesis::functions::Quotient;
use crate::synthesis::lower::Step;
use fraction::WholeRatio;
use sum::Monomial;

/// How many `min`s, `max`es and `if`s a rounding is carried into. Each level can double the work.
const DEEPEST: u32 = 6;

/// The fraction for each node of a formula, as far as it has been expanded.
pub struct Fractions<'a> {
    formula: &'a Formula,
    feeds_jump: Vec<bool>,
    known: Vec<Option<WholeRatio>>,
}

fn is_jump(op: &Op) -> bool {
    is_step(op) || has_seam(op)
}

impl<'a> Fractions<'a> {
    pub fn new(formula: &'a Formula) -> Self {
        let jumps = formula.graph.ids().filter(|&id| is_jump(&formula.graph[id].op));
        Self { formula, feeds_jump: formula.graph.needed_by(jumps), known: Vec::new() }
    }

    fn of(&self, id: NodeId) -> Option<&WholeRatio> {
        self.known[id.index()].as_ref()
    }
}

impl GraphExpander {
    /// Expands the formula's next node, in integers if it is a jump that can be. `moved` holds those before it.
    pub(super) fn expand_next(&mut self, id: NodeId, fractions: &mut Fractions, moved: &[NodeId]) -> NodeId {
        let node = &fractions.formula.graph[id];
        let args: Vec<NodeId> = node.args.iter().map(|arg| moved[arg.index()]).collect();
        let varies = args.iter().any(|&arg| self.lowered.constant(arg).is_none());
        let is_plain = node.op != Op::Call(Builtin::Frac) && args.iter().all(|&arg| self.is_small_int(arg));
        let is_at_risk = is_jump(&node.op) && varies && !is_plain;
        let exact = is_at_risk.then(|| self.exact_jump(id, fractions, moved)).flatten();
        self.lowered.has_inexact_jump |= is_at_risk && exact.is_none();
        let (lowered, fraction) = exact.unwrap_or_else(|| (self.node(&node.op, &args, node.ty), None));
        let is_wanted = fractions.feeds_jump[id.index()] && node.ty != Scalar::Bool;
        let fraction = fraction.or_else(|| is_wanted.then(|| self.fraction_at(id, fractions, &args, lowered))?);
        fractions.known.push(fraction);
        lowered
    }

    fn fraction_at(
        &mut self,
        id: NodeId,
        fractions: &Fractions,
        args: &[NodeId],
        lowered: NodeId,
    ) -> Option<WholeRatio> {
        let node = &fractions.formula.graph[id];
        let parts: Vec<Option<WholeRatio>> = node.args.iter().map(|&arg| fractions.of(arg).cloned()).collect();
        let is_int = self.type_of(lowered) == Scalar::Int
            && Interval::new(i32::MIN.into(), i32::MAX.into()).covers(self.bounds_of(lowered));
        // Arithmetic is opened up, so that its constants can cancel and its products be split.
        let is_atom = is_int && matches!(node.op, Op::If | Op::Call(_));
        let opened = (!is_atom).then(|| self.fraction(&node.op, &parts, args)).flatten();
        let inherited = if opened.is_some() { parts.as_slice() } else { &[] };
        let fraction = opened.or_else(|| is_int.then(|| self.monomial(lowered).into()))?;
        Some(WholeRatio { is_exact_float: self.stays_exact(&node.op, inherited, &fraction), ..fraction })
    }

    /// The node for a jump, and its fraction if that says more than the node.
    fn exact_jump(
        &mut self,
        id: NodeId,
        fractions: &Fractions,
        moved: &[NodeId],
    ) -> Option<(NodeId, Option<WholeRatio>)> {
        let node = &fractions.formula.graph[id];
        let arg = |index: usize| fractions.of(node.args[index]);
        if rounding(&node.op).is_some() {
            // What was whole already stays open, so that its constants can still cancel.
            let whole = arg(0).filter(|x| x.bottom == Monomial::constant(1));
            return Some((self.exact_rounding(id, fractions, moved)?, whole.cloned()));
        }
        let rest = match node.op {
            Op::Compare(comparison) if arg(0)?.is_exact_float && arg(1)?.is_exact_float => {
                let sides = [0, 1].map(|side| moved[node.args[side].index()]);
                return Some((self.typed(Step::Compare(comparison), &sides, Scalar::Bool), None));
            }
            _ if !self.style.keeps_integers => return None,
            Op::Compare(comparison) => {
                return Some((self.compared_fraction(comparison, &arg(0)?.minus(arg(1)?)?)?, None));
            }
            Op::Call(Builtin::Sign) => return Some((self.sign_of_fraction(arg(0)?)?, None)),
            Op::Remainder => self.fraction_remainder(arg(0)?, arg(1)?, true)?,
            Op::Call(Builtin::Mod) => self.fraction_remainder(arg(0)?, arg(1)?, false)?,
            Op::Call(Builtin::Frac) => self.fraction_remainder(arg(0)?, &Monomial::constant(1).into(), false)?,
            _ => return None,
        };
        Some((self.fraction_node(&rest)?, Some(rest)))
    }

    fn exact_rounding(&mut self, id: NodeId, fractions: &Fractions, moved: &[NodeId]) -> Option<NodeId> {
        let Formula { graph, outputs, .. } = fractions.formula;
        let ((rule, step), arg) = (rounding(&graph[id].op)?, graph[id].args[0]);
        let is_division =
            graph[arg].op == Op::Divide && graph[arg].args.iter().all(|&side| graph[side].ty == Scalar::Int);
        // Floats that are exact already can scale in one operation, where integers take two.
        let is_scaled = |x: &WholeRatio| x.top.0.iter().any(|term| term.coefficient.abs() > 1);
        if !is_division && fractions.of(arg).is_some_and(|x| x.is_exact_float && is_scaled(x)) {
            return Some(self.int(step, &[moved[arg.index()]]));
        }
        (self.style.keeps_integers || is_division).then_some(())?;
        let is_output = outputs.iter().any(|output| output.node == id && output.is_exact());
        self.rounded(rule, arg, fractions, moved, 0)
            .or_else(|| self.rounded_fraction(rule, fractions.of(arg).filter(|_| is_output)?, true))
    }

    fn rounded(
        &mut self,
        rule: Quotient,
        id: NodeId,
        fractions: &Fractions,
        moved: &[NodeId],
        depth: u32,
    ) -> Option<NodeId> {
        let Some(x) = fractions.of(id) else { return self.rounded_inside(rule, id, fractions, moved, depth) };
        if x.top.0.len() == 1 {
            return self
                .rounded_fraction(rule, x, false)
                .or_else(|| self.rounded_inside(rule, id, fractions, moved, depth));
        }
        // A choice that was made in two parts has worked out a remainder that no rounding needs.
        self.rounded_inside(rule, id, fractions, moved, depth).or_else(|| self.rounded_fraction(rule, x, false))
    }

    /// A rounding keeps order, so it can go inside a choice whose arms are too large to share a bottom.
    fn rounded_inside(
        &mut self,
        rule: Quotient,
        id: NodeId,
        fractions: &Fractions,
        moved: &[NodeId],
        depth: u32,
    ) -> Option<NodeId> {
        let node = &fractions.formula.graph[id];
        let (step, mut args) = match node.op {
            _ if depth == DEEPEST => return None,
            Op::If => (Step::If, vec![moved[node.args[0].index()]]),
            Op::Call(Builtin::Min) => (Step::Min, Vec::new()),
            Op::Call(Builtin::Max) => (Step::Max, Vec::new()),
            Op::Call(Builtin::Clamp) => (Step::Clamp, Vec::new()),
            _ => return None,
        };
        for &arg in &node.args[args.len()..] {
            args.push(self.rounded(rule, arg, fractions, moved, depth + 1)?);
        }
        Some(self.int(step, &args))
    }

    fn sign_of_fraction(&mut self, x: &WholeRatio) -> Option<NodeId> {
        let (is_above, is_below) = (self.compared_fraction(Greater, x)?, self.compared_fraction(Less, x)?);
        let [below, on, above] = [-1, 0, 1].map(|sign| self.whole_number(sign));
        let otherwise = self.int(Step::If, &[is_below, below, on]);
        Some(self.int(Step::If, &[is_above, above, otherwise]))
    }
}

fn rounding(op: &Op) -> Option<(Quotient, Step)> {
    match op {
        Op::Call(Builtin::Floor) => Some((Quotient::Floor, Step::Floor)),
        Op::Call(Builtin::Ceil) => Some((Quotient::Ceil, Step::Ceil)),
        Op::Call(Builtin::Trunc) => Some((Quotient::Trunc, Step::Trunc)),
        Op::Call(Builtin::Round) => Some((Quotient::Round, Step::Round)),
        _ => None,
    }
}
