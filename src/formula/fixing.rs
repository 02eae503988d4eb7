//! A formula with some of its inputs fixed at numbers.

use super::{Condition, Formula, Input, Literal, Op, OutOfRange};
use crate::base::diagnostic::Diagnostic;
use crate::base::float::to_f32;
use crate::base::graph::{Graph, NodeId, Scalar};

impl Formula {
    /// `numbers` has an entry for each input, and for each component of a vector or a rotator.
    pub fn with_fixed(&self, numbers: &[Option<f64>]) -> Result<Self, Diagnostic> {
        if numbers.len() != self.inputs.len() {
            let names =
                Vec::from_iter(self.inputs.iter().map(|input| super::scalar_name(&input.name, input.component)));
            let message = format!("`{}` takes {} arguments, but is given {}", self.name, names.len(), numbers.len());
            return Err(Diagnostic::error(message).help(format!("write `{}({})`", self.name, names.join(", "))));
        }
        let values = self
            .inputs
            .iter()
            .zip(numbers)
            .map(|(input, number)| number.map(|number| input.fixed_at(number)).transpose());
        let values = values.collect::<Result<Vec<_>, _>>()?;
        Ok(if values.iter().any(Option::is_some) { self.substituted(&values) } else { self.clone() })
    }

    fn substituted(&self, values: &[Option<f64>]) -> Self {
        let mut inputs = Vec::new();
        for group in self.input_groups() {
            let is_whole = values[group.clone()].iter().all(Option::is_none);
            inputs.extend(group.filter(|&index| values[index].is_none()).map(
                |index| match self.inputs[index].clone() {
                    input if is_whole => input,
                    input => Input { name: super::scalar_name(&input.name, input.component), component: None, ..input },
                },
            ));
        }
        let (graph, outputs, bindings, spatial_calls, slacks, condition, rolled) = Default::default();
        let mut fixed =
            Self { inputs, graph, outputs, bindings, spatial_calls, slacks, condition, rolled, ..self.clone() }
                .emptied();
        let mut free = Vec::from_iter(fixed.graph.ids()).into_iter();
        let leaf = |(input, value): (&Input, &Option<f64>)| match *value {
            None => free.next().expect("each input that is left has a node"),
            Some(value) if input.ty == Scalar::Bool => literal(&mut fixed.graph, Literal::Bool(value != 0.0), input),
            Some(value) => fixed.number(value),
        };
        let leaves = Vec::from_iter(self.inputs.iter().zip(values).map(leaf));
        let mut copies = Vec::new();
        let outputs = fixed.absorb_changing(self, |_, id, copy| {
            copies.push(if let Op::Input(index) = self.graph[id].op { leaves[index] } else { copy });
            copies[id.index()]
        });
        fixed.condition =
            self.condition.as_ref().map(|own| Condition { node: copies[own.node.index()], ..own.clone() });
        fixed.rolled = self.rolled.as_ref().map(|rolled| rolled.substituted(values).into());
        fixed.with_outputs(self, &outputs)
    }
}

fn literal(graph: &mut Graph<Op>, literal: Literal, input: &Input) -> NodeId {
    graph.add(Op::Literal(literal), &[], input.ty, input.span)
}

impl Input {
    fn fixed_at(&self, number: f64) -> Result<f64, Diagnostic> {
        let is_in_range = self.contains(if self.ty == Scalar::Float { to_f32(number) } else { number });
        if self.ty != Scalar::Float && number.fract() != 0.0 {
            return Err(Diagnostic::error(format!("`{}` takes whole numbers, but is given {number}", self.name)));
        }
        match self.out_of_range {
            _ if is_in_range || !self.declared && to_f32(number).is_finite() && self.ty == Scalar::Float => Ok(number),
            OutOfRange::Unspecified => Err(Diagnostic::error(format!(
                "{number} is outside the range of `{}`",
                self.name
            ))
            .help(format!("give it a number in {}..{}, or widen that range", self.low as f32, self.high as f32))),
            _ => Ok(self.brought_in(number)),
        }
    }
}
