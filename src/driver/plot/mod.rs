//! Draws errors and comparisons as SVG.

mod curve;
mod heat_map;
mod panel;
pub(super) mod scale;
pub(super) mod subject;
mod trade_off;
pub(super) mod values;

use crate::base::diagnostic::Diagnostic;
use crate::driver::compare::Ranking;
use crate::driver::report::{ErrorKind, FunctionReport};
use crate::formula::{Formula, Tolerance};
use crate::games::Costs;
use crate::program::Program;
use crate::verify::{Criterion, Verifier};

use subject::Plotted;

/// A script for a formula, and what was reported of it.
pub struct Measured<'a> {
    pub formula: &'a Formula,
    pub program: &'a Program,
    pub report: &'a FunctionReport,
}

impl Measured<'_> {
    /// For each of the formula's outputs, the one in whose terms its error was reported.
    pub(super) fn criteria(&self) -> Vec<Criterion> {
        let outputs = self.formula.output_groups().into_iter().zip(&self.report.outputs);
        outputs.flat_map(|(group, output)| group.map(|_| Criterion::new(output.held_to))).collect()
    }
}

/// Error against input, with a panel for each output. `origin` says in the titles where the scripts are from.
///
/// With `draws_curves`, or for a formula with a table, each has a panel of its values above it.
pub fn errors(functions: &[Measured], origin: &str, draws_curves: bool) -> Result<String, Diagnostic> {
    let verifiers: Vec<Verifier> =
        functions.iter().map(|function| Verifier::new(function.formula, None)).collect::<Result<_, _>>()?;
    let mut subjects = Vec::new();
    for (measured @ Measured { formula, program, report }, verifier) in functions.iter().zip(&verifiers) {
        let criteria = measured.criteria();
        subjects.extend(formula.output_groups().into_iter().zip(&report.outputs).map(|(group, output)| Plotted {
            formula,
            verifier,
            machine: verifier.machine(program, Costs::UNIFORM),
            criteria: criteria.clone(),
            operations: report.operations,
            group,
            output,
        }));
    }
    let mut panels = Vec::new();
    for subject in &subjects {
        let has_values = (draws_curves || values::has_table(subject.formula)) && !subject.varying().is_empty();
        panels.extend(has_values.then_some((subject, true)).into_iter().chain([(subject, false)]));
    }
    panel::stack(&panels, |panel, &(subject, shows_values)| {
        if shows_values {
            return values::draw(panel, subject, origin);
        }
        let varying = subject.varying();
        let (shown, fixed) = varying.split_at(varying.len().min(2));
        panel.heading(&format!("Error of {}", subject.title(origin)), &subject.summary(fixed))?;
        match *shown {
            [across] => curve::draw(panel, subject, across),
            [across, up] => heat_map::draw(panel, subject, [across, up]),
            _ => Ok(()),
        }
    })
}

/// Cost against error, with a panel for each table.
pub fn comparison(tables: &[Ranking], target: &str) -> Result<String, Diagnostic> {
    panel::stack(tables, |panel, table| trade_off::draw(panel, table, target))
}

/// The largest error that a tolerance allows, in its own terms.
pub(super) fn limit(tolerance: Tolerance) -> f64 {
    if tolerance.absolute > 0.0 { tolerance.absolute } else { tolerance.relative }
}

pub(super) fn error_name(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Absolute => "error",
        ErrorKind::Relative => "relative error",
        ErrorKind::Mixed => "scaled error",
    }
}
