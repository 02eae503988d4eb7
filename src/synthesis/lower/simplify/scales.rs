//! Arithmetic that gathers scales and offsets.

use super::{AffineForm, Simplifier};
use crate::base::decimal::short_decimal;
use crate::base::graph::{NodeId, Real, Scalar};
use crate::program::Native;
use crate::synthesis::functions::Family;
use crate::synthesis::lower::Step;

/// How deep a scale is carried in search of a constant to join.
const DEEPEST: u32 = 6;

impl Simplifier {
    /// The arguments of `id` that can take in a scale for nothing, or none of them if `id` itself can.
    fn takers(&self, id: NodeId, depth: u32) -> Option<Vec<usize>> {
        let node = &self.lowered.graph[id];
        let takes = |index: usize| self.takers(node.args[index], depth + 1).is_some();
        match node.op {
            Step::Constant(_) => Some(Vec::new()),
            _ if depth > DEEPEST || self.shared.contains(&id) || !self.style.rearranges => None,
            Step::Scale(_) => Some(Vec::new()),
            Step::Call(Family::Modulo(_) | Family::Remainder(_) | Family::NativePower) => None,
            // A native has no coefficients.
            Step::Call(_) => (!self.abilities.has(Native::Pow)).then(Vec::new),
            Step::Multiply => (0..2).find(|&index| takes(index)).map(|index| vec![index]),
            Step::Divide | Step::Offset(_) => takes(0).then(|| vec![0]),
            Step::Add | Step::Subtract => (takes(0) && takes(1)).then(|| vec![0, 1]),
            Step::If => (takes(1) && takes(2)).then(|| vec![1, 2]),
            _ => None,
        }
    }

    pub(super) fn scaled(&mut self, id: NodeId, scale: f64) -> NodeId {
        if scale == 1.0 {
            return id;
        }
        let node = self.lowered.graph[id].clone();
        match (node.op, self.takers(id, 0)) {
            (Step::Constant(value), _) => self.operand(AffineForm::constant(value.0 * scale)),
            (Step::Scale(inner), Some(_)) => self.scaled(node.args[0], inner.0 * scale),
            (Step::Subtract, None) if scale == -1.0 && !self.shared.contains(&id) => {
                self.combine(Step::Subtract, &[node.args[1], node.args[0]])
            }
            (step, Some(takers)) if !takers.is_empty() => {
                let mut args = node.args;
                for index in takers {
                    args[index] = self.scaled(args[index], scale);
                }
                match step {
                    Step::Offset(offset) => self.combine(Step::Offset(Real(offset.0 * scale)), &args),
                    Step::If if self.is_whole(args[1]) && self.is_whole(args[2]) => self.add(step, &args, Scalar::Int),
                    Step::If => self.add(step, &args, Scalar::Float),
                    _ => self.combine(step, &args),
                }
            }
            _ => self.combine(Step::Scale(Real(scale)), &[id]),
        }
    }

    /// The same value with no offset left outside its node.
    pub(super) fn factored(&mut self, form: AffineForm) -> AffineForm {
        if form.offset == 0.0 { form } else { AffineForm::of(self.operand(form)) }
    }

    pub(super) fn times(&mut self, form: AffineForm, factor: f64) -> AffineForm {
        // `(x - 1000) * 3` is exact near 1000 and `3 * x - 3000` is not, and they cost the same.
        let form = if form.scale.abs() == 1.0 && factor.abs() != 1.0 { self.factored(form) } else { form };
        let scale = form.scale * factor;
        let scale = short_decimal(scale, scale.abs() * 4e-16); // Two ulps of f64.
        if scale == 0.0 {
            AffineForm::constant(form.offset * factor)
        } else {
            AffineForm { scale, offset: form.offset * factor, ..form }
        }
    }

    pub(super) fn sum(&mut self, a: AffineForm, b: AffineForm) -> AffineForm {
        let (Some(left), Some(right)) = (a.node, b.node) else {
            let (form, offset) = if a.node.is_none() { (b, a.offset) } else { (a, b.offset) };
            return self.shifted(form, offset);
        };
        let offset = a.offset + b.offset;
        if left == right {
            let merged = self.times(AffineForm::of(left), a.scale + b.scale);
            return AffineForm { offset, ..merged };
        }
        if (a.offset == 0.0) != (b.offset == 0.0) {
            let (a, b) = (self.factored(a), self.factored(b));
            return self.sum(a, b);
        }
        let common = if a.scale.abs() == b.scale.abs() { a.scale.abs() } else { 1.0 };
        let [left, right] =
            [(left, a.scale), (right, b.scale)].map(|(node, scale)| self.scaled(node, scale.abs() / common));
        let (scale, node) = match (a.scale < 0.0, b.scale < 0.0) {
            (false, true) => (common, self.combine(Step::Subtract, &[left, right])),
            (true, false) => (common, self.combine(Step::Subtract, &[right, left])),
            (false, false) => (common, self.combine(Step::Add, &[left, right])),
            (true, true) => (-common, self.combine(Step::Add, &[left, right])),
        };
        AffineForm { scale, node: Some(node), offset }
    }

    /// Two offsets around a scale become one, unless the inner is so large that the two would cancel.
    fn shifted(&mut self, form: AffineForm, offset: f64) -> AffineForm {
        let offset = form.offset + offset;
        if let Some(id) = form.node.filter(|id| self.style.rearranges && !self.shared.contains(id))
            && let Step::Offset(inner) = self.lowered.graph[id].op
            && (inner.0 * form.scale).abs() <= 8.0 * offset.abs()
        {
            let node = self.lowered.graph[id].args[0];
            return AffineForm { scale: form.scale, node: Some(node), offset: offset + inner.0 * form.scale };
        }
        AffineForm { offset, ..form }
    }

    pub(super) fn product(&mut self, step: Step, args: &[AffineForm]) -> AffineForm {
        let mut scales = Vec::new();
        let mut nodes = Vec::new();
        for &form in args {
            let form = if form.node.is_none() { AffineForm::of(self.operand(form)) } else { self.factored(form) };
            scales.push(form.scale);
            nodes.extend(form.node);
        }
        let step = if step == Step::Multiply && nodes[0] == nodes[1] { Step::WholePower(2) } else { step };
        let scale = if let &[a, b] = scales.as_slice() {
            if step == Step::Divide { a / b } else { a * b }
        } else {
            step.value(&scales)
        };
        nodes.truncate(if matches!(step, Step::WholePower(_)) { 1 } else { 2 });
        let node = self.combine(step, &nodes);
        self.times(AffineForm::of(node), scale)
    }
}
