//! Refuses a whole result that can pass 32 bits.

use super::proof::{Oracle, Prover, Semantics};
use super::{Verifier, reference};
use crate::base::decimal::rough;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::formula::{Formula, Output};
use crate::program::Program;

impl Verifier<'_> {
    /// Branch and bound leads to such an input however rare it is. If it can neither find one nor rule one out, the
    /// script's own integers are still to be proved safe.
    pub fn require_ints_fit(&self) -> Result<(), Diagnostic> {
        let formula = self.formula;
        let mut wholes = formula.outputs.iter().enumerate().filter(|(_, output)| output.ty == Scalar::Int).peekable();
        if wholes.peek().is_none() {
            return Ok(());
        }
        let prover = Prover::new(
            self.sampler.reference(),
            &Program::default(),
            Semantics { allows_slack: false, ..self.semantics() },
        );
        for (index, output) in wholes {
            let mut extremes = Extremes { formula, output, seen: Interval::ZERO };
            if !extremes.refutes(&self.sampler.some_probes(usize::MAX)) {
                prover.bound_integer(index, self.safety_budget(), &mut extremes);
            }
            if extremes.refutes(&[]) {
                let Interval { low, high, .. } = extremes.seen;
                let name = output.component.map_or(output.name.clone(), |part| part.of_name(&output.name));
                let extreme = rough(if high >= -low { high } else { low });
                return Err(Diagnostic::error(format!(
                    "`{name}` is an `int` and can reach {extreme}, which does not fit 32 bits"
                ))
                .at(formula.graph[output.node].span)
                .help("narrow the inputs' ranges, `clamp` it, or make it a `float` by multiplying by 1.0"));
            }
        }
        Ok(())
    }
}

struct Extremes<'a> {
    formula: &'a Formula,
    output: &'a Output,
    seen: Interval,
}

impl Oracle for Extremes<'_> {
    fn count(&self, _: &[Interval]) -> u64 {
        u64::MAX
    }

    fn refutes(&mut self, points: &[Vec<f64>]) -> bool {
        for values in points.iter().map(|point| reference::values_at(self.formula, point)) {
            let is_admitted =
                self.formula.condition.as_ref().is_none_or(|condition| values[condition.node.index()] == 1.0);
            if is_admitted && !values[self.output.node.index()].is_nan() {
                self.seen = self.seen.hull(Interval::point(values[self.output.node.index()]));
            }
        }
        !Interval::new(i32::MIN.into(), i32::MAX.into()).covers(self.seen)
    }

    fn try_each(&mut self, _: &[Interval], _: Option<usize>) -> Option<f64> {
        None
    }
}
