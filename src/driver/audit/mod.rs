//! Measures anyone's script against a formula.

mod binding;
mod check;
pub(crate) mod load;
pub(crate) mod names;
mod overridden;
mod taint;
mod trace;
pub(crate) mod wiring;

pub use check::{Findings, Obstacle};

use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::formula::Formula;
use crate::games::Target;
use crate::program::Program;
use wiring::Wired;

/// What the user says about how a script matches a formula. The rest is found by name.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// The script's function, when it has several.
    pub function: Option<String>,
    /// An input or output of the formula with its variable, or a variable with a number to hold it at.
    pub pairs: Vec<(String, String)>,
}

impl Bindings {
    /// Parses one of `pairs`.
    pub fn pair(text: &str) -> Result<(String, String), &'static str> {
        let pair = text.split_once('=').map(|(name, variable)| (name.trim().to_owned(), variable.trim().to_owned()));
        pair.filter(|(name, variable)| !name.is_empty() && !variable.is_empty())
            .ok_or("write the formula's name, `=` and the script's variable, as in angle=fAngle")
    }
}

/// A script that is ready to be measured.
#[derive(Clone, Debug)]
pub struct Audited {
    /// Its inputs and outputs are the formula's, in order.
    pub program: Program,
    /// They point into the script's text.
    pub warnings: Vec<Diagnostic>,
    /// The function's or script's name.
    pub symbol: String,
    /// The script's variable for each of the formula's inputs, components included.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    marked: Program,
}

/// Reads a script and binds it to a formula. Errors point into the script's text.
pub fn measure_script(
    formula: &Formula,
    text: &str,
    target: &Target,
    bindings: &Bindings,
) -> Result<Audited, Vec<Diagnostic>> {
    let (function, mut warnings) = load::load(text, target, bindings.function.as_deref(), Some(&formula.name))?;
    let wired = binding::bind(formula, &function, &bindings.pairs, &mut warnings)
        .and_then(|ports| wiring::wire(&function, text, &ports));
    let Wired { program, marked, notes } = match wired {
        Ok(wired) => wired,
        Err(error) => return Err(warnings.into_iter().chain([error]).collect()),
    };
    warnings.extend(notes);
    let names = |ids: &[_]| {
        let each = |&id| vec![names::name_of(&program, id).to_owned(); names::type_of(&program, id).width()];
        ids.iter().flat_map(each).collect()
    };
    let (inputs, outputs) = (names(&program.inputs), names(&program.outputs));
    Ok(Audited { program, warnings, symbol: function.name, inputs, outputs, marked })
}

/// What would keep a script from being measured, whatever is bound.
pub fn errors_in(text: &str, target: &Target) -> Vec<Diagnostic> {
    let mut faults = load::load(text, target, None, None).err().unwrap_or_default();
    faults.retain(|fault| fault.severity == Severity::Error);
    faults
}

impl Audited {
    /// The line of `text` at which the script goes wrong for this input.
    pub fn line_of_trap(&self, text: &str, input: &[f64]) -> Option<Span> {
        trace::line_of_trap(&self.marked, text, input)
    }
}

pub(crate) use trace::line_of_trap;
