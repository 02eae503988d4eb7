//! What the web page shows of one compiled function: its values at the user's inputs, its curve, and other tolerances.

mod attempt;
mod controls;
mod ladder;
mod sketch;

pub use attempt::Attempt;
pub use controls::{Control, controls, field_text};
pub use ladder::ladder;
pub use sketch::Sketch;

use super::plot::Measured;
use super::run::sweep::as_given;
use crate::base::diagnostic::Diagnostic;
use crate::driver::figures::component_name;
use crate::formula::Input;
use crate::verify::Verifier;
use crate::verify::machine::{Machine, Run};

/// It takes a while to set up, and then answers at once.
pub struct Workbench<'a> {
    measured: Measured<'a>,
    verifier: Verifier<'a>,
    /// Runs the emitted text, as `mathscribe run` does.
    machine: Machine,
}

impl<'a> Workbench<'a> {
    pub fn new(measured: Measured<'a>) -> Result<Self, Diagnostic> {
        Ok(Self { verifier: Verifier::new(measured.formula, None)?, machine: Machine::new(measured.program), measured })
    }

    /// What the script is given for a number typed into each of the [`controls`].
    pub fn point(&self, typed: &[Option<f64>]) -> Result<Vec<f64>, Diagnostic> {
        let given = |(input, typed): (&Input, &Option<f64>)| {
            let name = component_name(&input.name, input.component);
            let value =
                typed.ok_or_else(|| Diagnostic::error(format!("`{name}` has no value")).help("type a number"))?;
            as_given(&name, value, input.ty)
        };
        self.measured.formula.inputs.iter().zip(typed).map(given).collect()
    }

    /// The point with its `clamped` and `wrapped` inputs brought in, if it is then in range.
    fn in_range(&self, point: &[f64]) -> Option<Vec<f64>> {
        let brought_in =
            |(input, &value): (&Input, &f64)| Some(input.brought_in(value)).filter(|&value| input.contains(value));
        self.measured.formula.inputs.iter().zip(point).map(brought_in).collect()
    }

    fn run(&self, point: &[f64]) -> Run {
        self.machine.run(&Vec::from_iter(point.iter().map(std::slice::from_ref)), 1)
    }
}
