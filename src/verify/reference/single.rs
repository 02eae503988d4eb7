//! The formula as written, with every literal and operation correctly rounded to f32.

use super::{Reference, gather, value};
use crate::base::graph::Scalar;
use crate::formula::{Builtin, Op};

impl Reference<'_> {
    /// Sets each node's entry in `values`.
    pub fn round_each_step(&self, input: &[f64], values: &mut [f64]) {
        let graph = &self.formula.graph;
        for (id, node) in self.nodes() {
            let has_floats = node.ty == Scalar::Float || node.args.iter().any(|&arg| graph[arg].ty == Scalar::Float);
            let round = |value: f64| if has_floats { f64::from(value as f32) } else { value };
            let mut args = gather(node, |arg| round(values[arg.index()]));
            // Rounding can push an argument just out of its domain, where any script would have a guard.
            match node.op {
                Op::Call(Builtin::Sqrt) if args[0] < 0.0 => args[0] = 0.0,
                Op::Call(Builtin::Asin | Builtin::Acos | Builtin::Asind | Builtin::Acosd) => {
                    args[0] = args[0].clamp(-1.0, 1.0);
                }
                _ => {}
            }
            values[id.index()] = match node.op {
                Op::Input(index) => input[index],
                // These two are shorthand for arithmetic that can cancel, and round as that does.
                Op::Call(Builtin::Lerp) => round(args[0] + round(round(args[1] - args[0]) * args[2])),
                Op::Call(Builtin::Wrap) => {
                    round(value(&node.op, &[args[0], args[1], args[1] + round(args[2] - args[1])]))
                }
                _ => round(value(&node.op, &args[..node.args.len()])),
            };
        }
    }
}
