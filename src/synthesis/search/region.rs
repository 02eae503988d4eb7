//! A stretch of the formula as a function of its one variable.

use std::cell::RefCell;

use crate::base::graph::NodeId;
use crate::synthesis::lower::{LoweredGraph, Step};

pub struct Region {
    /// Each with the slots of its arguments. Slot 0 is the variable, and the steps fill the others in order.
    steps: Vec<(Step, Vec<usize>)>,
    /// Whether it adds or subtracts, and so may cancel.
    may_cancel: bool,
    /// An error this small does not matter.
    negligible: f64,
    slots: RefCell<Vec<f64>>,
}

impl Region {
    pub fn new(lowered: &LoweredGraph, variable: NodeId, nodes: &[NodeId], negligible: f64) -> Self {
        let slot = |id: &NodeId| if *id == variable { 0 } else { 1 + nodes.partition_point(|node| node < id) };
        let steps: Vec<(Step, Vec<usize>)> = nodes
            .iter()
            .map(|&id| (lowered.graph[id].op.clone(), lowered.graph[id].args.iter().map(slot).collect()))
            .collect();
        let may_cancel = steps.iter().any(|(step, _)| matches!(step, Step::Add | Step::Subtract | Step::Offset(_)));
        Self { steps, may_cancel, negligible, slots: RefCell::default() }
    }

    /// NaN where it is undefined, and where f64 itself cancels too badly to say, as `(exp(v) - 1) / v` does at 1e-20.
    pub fn value(&self, x: f64) -> f64 {
        let value = self.evaluate(x, 0.0);
        let reference_error = if self.may_cancel { (self.evaluate(x, f64::EPSILON) - value).abs() } else { 0.0 };
        if reference_error <= (value.abs() * 1e-8).max(self.negligible).max(if value == 0.0 { 1e-14 } else { 0.0 }) {
            value
        } else {
            f64::NAN
        }
    }

    /// Every step is disturbed by a different few times `noise`.
    fn evaluate(&self, x: f64, noise: f64) -> f64 {
        let slots = &mut *self.slots.borrow_mut();
        slots.clear();
        slots.push(x);
        for (index, (step, args)) in self.steps.iter().enumerate() {
            let values: [f64; 3] = std::array::from_fn(|place| args.get(place).map_or(0.0, |&slot| slots[slot]));
            slots.push(step.value(&values[..args.len()]) * (1.0 + noise * (1 + index % 3) as f64));
        }
        slots[self.steps.len()]
    }
}
