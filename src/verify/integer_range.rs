//! Refuses a whole result that can pass 32 bits.

use super::proof::{Oracle, Prover, Semantics};
use super::{Verifier, reference};
use crate::base::decimal::rough;
use crate::base::diagnostic::Diagnostic;
use crate::base::float::Width;
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::formula::{Formula, Output};
use crate::program::Program;

pub struct IntOverflow {
    pub error: Diagnostic,
    pub input: Vec<f64>,
}

impl Verifier<'_> {
    /// Branch and bound leads to such an input however rare it is. If it can neither find one nor rule one out, the
    /// script's own integers are still to be proved safe.
    pub fn int_overflow(&self) -> Option<IntOverflow> {
        let formula = self.formula;
        let mut wholes = formula.outputs.iter().enumerate().filter(|(_, output)| output.ty == Scalar::Int).peekable();
        wholes.peek()?;
        let prover = Prover::new(
            self.sampler.reference(),
            &Program::default(),
            Semantics { allows_slack: false, ..self.semantics(Width::Single) },
        );
        for (index, output) in wholes {
            let mut extremes = Extremes { formula, output, furthest: 0.0, input: Vec::new() };
            if !extremes.refutes(&self.sampler.some_probes(usize::MAX)) {
                prover.bound_integer(index, self.safety_budget(), &mut extremes);
            }
            if extremes.refutes(&[]) {
                let name = output.component.map_or(output.name.clone(), |part| part.of_name(&output.name));
                let extreme = rough(extremes.furthest);
                let message = format!("`{name}` is an `int` and can reach {extreme}, which does not fit 32 bits");
                let error = Diagnostic::error(message).at(formula.graph[output.node].span);
                return Some(IntOverflow { error, input: extremes.input });
            }
        }
        None
    }
}

struct Extremes<'a> {
    formula: &'a Formula,
    output: &'a Output,
    /// The value that is furthest from the middle of the integers, and where it is.
    furthest: f64,
    input: Vec<f64>,
}

impl Oracle for Extremes<'_> {
    fn count(&self, _: &[Interval]) -> u64 {
        u64::MAX
    }

    fn refutes(&mut self, points: &[Vec<f64>]) -> bool {
        for point in points {
            let values = reference::values_at(self.formula, point);
            let is_admitted =
                self.formula.condition.as_ref().is_none_or(|condition| values[condition.node.index()] == 1.0);
            let value = values[self.output.node.index()];
            if is_admitted && (value + 0.5).abs() > (self.furthest + 0.5).abs() {
                (self.furthest, self.input) = (value, point.clone());
            }
        }
        !Interval::new(i32::MIN.into(), i32::MAX.into()).contains(self.furthest)
    }

    fn try_each(&mut self, _: &[Interval], _: Option<usize>) -> Option<f64> {
        None
    }
}
