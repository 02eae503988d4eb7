//! Removes what the ranges settle, and gathers scales and offsets so that each costs at most one operation,
//! and none where a coefficient can take it in.

mod jumps;
mod scales;

use std::collections::HashSet;

use super::{LoweredGraph, NativeVectors, Ranges, Step, Style};
use crate::base::diagnostic::Span;
use crate::base::graph::Comparison::{self, GreaterOrEqual, LessOrEqual};
use crate::base::graph::{NodeId, Real, Scalar};
use crate::base::interval::Interval;
use crate::synthesis::builder::Abilities;
use crate::synthesis::functions::Family;

/// `scale * node + offset`, not yet written. A constant has no node.
#[derive(Clone, Copy, Debug, PartialEq)]
struct AffineForm {
    scale: f64,
    node: Option<NodeId>,
    offset: f64,
}

impl AffineForm {
    fn of(node: NodeId) -> Self {
        Self { scale: 1.0, node: Some(node), offset: 0.0 }
    }

    fn constant(offset: f64) -> Self {
        Self { scale: 0.0, node: None, offset }
    }
}

pub fn simplify(old: &LoweredGraph, ranges: &Ranges, style: Style, abilities: Abilities) -> LoweredGraph {
    let mut new = Simplifier {
        lowered: LoweredGraph::default(),
        shared: HashSet::new(),
        invertible: HashSet::new(),
        span: Span::default(),
        style,
        abilities,
    };
    let readers = old.readers();
    let mut forms: Vec<AffineForm> = Vec::new();
    let mut written: Vec<NodeId> = Vec::new();
    for id in old.graph.ids() {
        let node = &old.graph[id];
        let args: Vec<AffineForm> = node.args.iter().map(|arg| forms[arg.index()]).collect();
        let arg_ranges: Vec<Interval> = node.args.iter().map(|&arg| ranges.seen_from(id, arg)).collect();
        new.span = node.span;
        let is_reached = arg_ranges.iter().take(if node.op == Step::If { 1 } else { 3 }).all(|range| !range.is_empty());
        let may_settle = is_reached && (!old.firm_bounds.contains(&id) || ranges.of(id).width() == 0.0);
        let form = may_settle.then(|| new.settled(&node.op, &args, &arg_ranges, ranges.of(id), node.ty)).flatten();
        let form = form.unwrap_or_else(|| new.rewritten(node.op.clone(), &args, node.ty));
        let result = new.write(form, node.ty);
        if let (Step::Call(function), &[range]) = (&node.op, arg_ranges.as_slice())
            && function.rule().is_invertible_on(range)
        {
            new.invertible.extend(form.node);
        }
        if readers[id.index()] > 1 || matches!(node.op, Step::Input(_)) {
            new.shared.insert(result);
        }
        let stays_open =
            style.rearranges && (readers[id.index()] <= 1 || new.is_cheap_to_repeat(form, readers[id.index()]));
        forms.push(if stays_open || form.node.is_none() { form } else { AffineForm::of(result) });
        written.push(result);
    }
    old.carried_to(new.lowered.graph, |id| written[id.index()])
}

struct Simplifier {
    lowered: LoweredGraph,
    /// Nodes with several readers, which a scale must not be carried into.
    shared: HashSet<NodeId>,
    /// Calls whose inverse says the same as they do, for every argument in range.
    invertible: HashSet<NodeId>,
    span: Span,
    style: Style,
    abilities: Abilities,
}

impl Simplifier {
    fn add(&mut self, step: Step, args: &[NodeId], ty: Scalar) -> NodeId {
        self.lowered.graph.add(step, args, ty, self.span)
    }

    fn is_whole(&self, id: NodeId) -> bool {
        self.lowered.graph[id].ty == Scalar::Int
    }

    /// An integer only if all that it is made of are.
    fn combine(&mut self, step: Step, args: &[NodeId]) -> NodeId {
        let constant = match step {
            Step::Scale(value) | Step::Offset(value) => value.0,
            _ => 0.0,
        };
        let is_whole = step != Step::Divide && constant.fract() == 0.0 && args.iter().all(|&arg| self.is_whole(arg));
        self.add(step, args, if is_whole { Scalar::Int } else { Scalar::Float })
    }

    /// Doing one operation twice costs no more than assigning it, and leaves it free to merge with each reader.
    fn is_cheap_to_repeat(&mut self, form: AffineForm, readers: u32) -> bool {
        let is_cheap = readers == 2
            && form.offset == 0.0
            && form.node.is_some_and(|node| self.lowered.graph[node].args.is_empty());
        if is_cheap {
            self.shared.extend(form.node);
        }
        is_cheap
    }

    fn write(&mut self, form: AffineForm, ty: Scalar) -> NodeId {
        let Some(node) = form.node else { return self.add(Step::Constant(Real(form.offset + 0.0)), &[], ty) };
        let scaled = self.scaled(node, form.scale);
        if form.offset == 0.0 { scaled } else { self.combine(Step::Offset(Real(form.offset)), &[scaled]) }
    }

    fn operand(&mut self, form: AffineForm) -> NodeId {
        self.write(form, if form.offset.fract() == 0.0 { Scalar::Int } else { Scalar::Float })
    }

    /// What a step comes to when the ranges leave it no choice.
    fn settled(
        &mut self,
        step: &Step,
        args: &[AffineForm],
        ranges: &[Interval],
        own: Interval,
        ty: Scalar,
    ) -> Option<AffineForm> {
        let always =
            |a: usize, comparison: Comparison, b: usize| ranges[a].compare(comparison, ranges[b]) == Some(true);
        let is_whole = |form: AffineForm| {
            form.node.is_some_and(|node| self.is_whole(node)) && form.scale.fract() == 0.0 && form.offset.fract() == 0.0
        };
        match *step {
            Step::Spatial(..) | Step::Counter(_) | Step::Loop(_) => None,
            Step::Input(_) if own.width() != 0.0 || self.style.native_vectors != NativeVectors::None => None,
            _ if own.width() == 0.0 && own.low.is_finite() => Some(AffineForm::constant(own.low)),
            Step::If if ranges[0].width() == 0.0 => Some(args[if ranges[0].low == 0.0 { 2 } else { 1 }]),
            Step::If if args[1] == args[2] => Some(args[1]),
            Step::Abs if ranges[0].low >= 0.0 => Some(args[0]),
            Step::Abs if ranges[0].high <= 0.0 => Some(self.times(args[0], -1.0)),
            Step::Min if always(0, LessOrEqual, 1) => Some(args[0]),
            Step::Min if always(1, LessOrEqual, 0) => Some(args[1]),
            Step::Max if always(0, GreaterOrEqual, 1) => Some(args[0]),
            Step::Max if always(1, GreaterOrEqual, 0) => Some(args[1]),
            Step::Clamp => match (always(0, GreaterOrEqual, 1), always(0, LessOrEqual, 2) && always(1, LessOrEqual, 2))
            {
                (true, true) => Some(args[0]),
                (true, false) => Some(self.rewritten(Step::Min, &[args[0], args[2]], ty)),
                (false, true) => Some(self.rewritten(Step::Max, &args[..2], ty)),
                (false, false) => None,
            },
            Step::Floor | Step::Ceil | Step::Round | Step::Trunc if is_whole(args[0]) => Some(args[0]),
            Step::Floor | Step::Ceil | Step::Round | Step::Trunc => self.by_thresholds(step, args[0], own),
            Step::WholeRemainder(rule) if !rule.takes_integers(ranges[0], ranges[1]) => {
                let (function, count) = match args[1].node {
                    None if args[1].offset > 0.0 => (Family::modulo(0.0, args[1].offset, rule.keeps_sign), 1),
                    _ => (Family::Remainder(rule), 2),
                };
                Some(self.rewritten(Step::Call(function), &args[..count], Scalar::Float))
            }
            _ => None,
        }
    }

    fn rewritten(&mut self, step: Step, args: &[AffineForm], ty: Scalar) -> AffineForm {
        if !matches!(step, Step::Input(_) | Step::Counter(_)) && args.iter().all(|form| form.node.is_none()) {
            let value = step.value(&args.iter().map(|form| form.offset).collect::<Vec<f64>>());
            return AffineForm::constant(if value.is_nan() { 0.0 } else { value });
        }
        match step {
            Step::Scale(scale) => self.times(args[0], scale.0),
            Step::Offset(offset) => self.sum(args[0], AffineForm::constant(offset.0)),
            Step::Add => self.sum(args[0], args[1]),
            Step::Subtract => {
                let negated = if args[1].node.is_none() || args[0].offset != 0.0 && args[0].node.is_some() {
                    args[1]
                } else {
                    self.factored(args[1])
                };
                self.sum(args[0], AffineForm { scale: -negated.scale, offset: -negated.offset, ..negated })
            }
            Step::Multiply if args[0].node.is_none() => self.times(args[1], args[0].offset),
            Step::Multiply if args[1].node.is_none() => self.times(args[0], args[1].offset),
            Step::Divide if args[1].node.is_none() => {
                self.times(args[0], if args[1].offset == 0.0 { 0.0 } else { 1.0 / args[1].offset })
            }
            Step::Multiply | Step::Divide | Step::WholePower(_) => self.product(step, args),
            Step::Compare(comparison) => self.compare(comparison, args[0], args[1]),
            Step::Not | Step::If => self.logic(step, args, ty),
            _ => {
                let args: Vec<NodeId> = args.iter().map(|&form| self.operand(form)).collect();
                let keeps_type = matches!(step, Step::Abs | Step::Min | Step::Max | Step::Clamp);
                AffineForm::of(if keeps_type { self.combine(step, &args) } else { self.add(step, &args, ty) })
            }
        }
    }
}
