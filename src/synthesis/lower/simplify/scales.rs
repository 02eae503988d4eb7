//! Arithmetic that gathers scales and offsets.

use super::{Line, Simplifier};
use crate::base::graph::{NodeId, Real, Scalar};
use crate::program::Native;
use crate::synthesis::approx::short_decimal;
use crate::synthesis::functions::Function;
use crate::synthesis::lower::{NativeVectors, Step};

/// How deep a scale is carried in search of a constant to join.
const REACH: u32 = 6;

impl Simplifier {
    /// The arguments of `id` that can take in a scale for nothing, or none of them if `id` itself can.
    fn takers(&self, id: NodeId, depth: u32) -> Option<Vec<usize>> {
        let node = &self.net.graph[id];
        let takes = |index: usize| self.takers(node.args[index], depth + 1).is_some();
        match node.op {
            Step::Constant(_) => Some(Vec::new()),
            _ if depth > REACH || self.shared.contains(&id) || !self.style.rearranges => None,
            Step::Scale(_) => Some(Vec::new()),
            Step::Function(Function::Modulo(_) | Function::Remainder(_) | Function::NativePower(_)) => None,
            // A native has no coefficients.
            Step::Function(_) => (!self.abilities.has(Native::Pow)).then(Vec::new),
            Step::Multiply => (0..2).find(|&index| takes(index)).map(|index| vec![index]),
            Step::Divide => takes(0).then(|| vec![0]),
            Step::Offset(_) => takes(0).then(|| vec![0]),
            Step::Add | Step::Subtract => (takes(0) && takes(1)).then(|| vec![0, 1]),
            Step::If => (takes(1) && takes(2)).then(|| vec![1, 2]),
            _ => None,
        }
    }

    pub(super) fn scaled(&mut self, id: NodeId, scale: f64) -> NodeId {
        if scale == 1.0 {
            return id;
        }
        let node = self.net.graph[id].clone();
        match (node.op, self.takers(id, 0)) {
            (Step::Constant(value), _) => self.operand(Line::constant(value.0 * scale)),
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
                    Step::If => self.add(
                        step,
                        &args,
                        if self.is_whole(args[1]) && self.is_whole(args[2]) { Scalar::Int } else { Scalar::Float },
                    ),
                    _ => self.combine(step, &args),
                }
            }
            _ => self.combine(Step::Scale(Real(scale)), &[id]),
        }
    }

    /// The same value with no offset left outside its node.
    pub(super) fn factored(&mut self, line: Line) -> Line {
        if line.offset == 0.0 { line } else { Line::of(self.operand(line)) }
    }

    pub(super) fn times(&mut self, line: Line, factor: f64) -> Line {
        // `(x - 1000) * 3` is exact near 1000 and `3 * x - 3000` is not, and they cost the same.
        let line = if line.scale.abs() == 1.0 && factor.abs() != 1.0 { self.factored(line) } else { line };
        let scale = line.scale * factor;
        let scale = short_decimal(scale, scale.abs() * 4e-16);
        if scale == 0.0 {
            Line::constant(line.offset * factor)
        } else {
            Line { scale, offset: line.offset * factor, ..line }
        }
    }

    pub(super) fn sum(&mut self, a: Line, b: Line) -> Line {
        let (Some(left), Some(right)) = (a.node, b.node) else {
            let (line, offset) = if a.node.is_none() { (b, a.offset) } else { (a, b.offset) };
            return self.shifted(line, offset);
        };
        let offset = a.offset + b.offset;
        if left == right {
            let merged = self.times(Line::of(left), a.scale + b.scale);
            return Line { offset, ..merged };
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
            (both_negative, _) => {
                (if both_negative { -common } else { common }, self.combine(Step::Add, &[left, right]))
            }
        };
        Line { scale, node: Some(node), offset }
    }

    /// Two offsets around a scale become one, unless the inner is so large that the two would cancel.
    fn shifted(&mut self, line: Line, offset: f64) -> Line {
        let offset = line.offset + offset;
        if let Some(id) = line.node.filter(|id| self.style.rearranges && !self.shared.contains(id))
            && let Step::Offset(inner) = self.net.graph[id].op
            && (inner.0 * line.scale).abs() <= 8.0 * offset.abs()
        {
            let node = self.net.graph[id].args[0];
            return Line { scale: line.scale, node: Some(node), offset: offset + inner.0 * line.scale };
        }
        Line { offset, ..line }
    }

    pub(super) fn product(&mut self, step: Step, args: &[Line]) -> Line {
        let mut scales = Vec::new();
        let mut nodes = Vec::new();
        for &line in args {
            let line = if line.node.is_none() { Line::of(self.operand(line)) } else { self.factored(line) };
            scales.push(line.scale);
            nodes.extend(line.node);
        }
        let step = if step == Step::Multiply && nodes[0] == nodes[1] { Step::WholePower(2) } else { step };
        let scale = if let &[a, b] = scales.as_slice() {
            if step == Step::Divide { a / b } else { a * b }
        } else {
            step.value(&scales)
        };
        nodes.truncate(if matches!(step, Step::WholePower(_)) { 1 } else { 2 });
        // A square does not care which way a difference goes, and the later less the earlier is the usual way.
        if let (Step::WholePower(2), Step::Subtract, &[a, b]) =
            (step, self.net.graph[nodes[0]].op, self.net.graph[nodes[0]].args.as_slice())
            && a < b
            && self.style.native_vectors == NativeVectors::None
            && !self.shared.contains(&nodes[0])
        {
            nodes[0] = self.combine(Step::Subtract, &[b, a]);
        }
        let node = self.combine(step, &nodes);
        self.times(Line::of(node), scale)
    }
}
