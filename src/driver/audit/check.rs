//! Holds a bound script to the formula's tolerances, and reports as a compile does.

use super::{Audited, Bindings, measure_script};
use crate::base::decimal::rough;
use crate::base::diagnostic::Diagnostic;
use crate::driver::options::Options;
use crate::driver::report::FunctionReport;
use crate::driver::{entries, figures, proofs};
use crate::formula::Formula;
use crate::program::Program;
use crate::verify::{Requirement, Verdict, Verifier, worst_of};

/// What `check --script` finds, with one entry in the first three for each formula.
#[derive(Default)]
pub struct Findings {
    pub formulas: Vec<Formula>,
    pub programs: Vec<Program>,
    /// Each `file` is left for the caller to fill.
    pub reports: Vec<FunctionReport>,
    /// These and the misses point into the script's text.
    pub warnings: Vec<Diagnostic>,
    /// An error for a fault at run time, and for each tolerance that was missed.
    pub misses: Vec<Diagnostic>,
}

/// Why a script could not be measured, by the text that it points into.
pub enum Obstacle {
    InFormula(Diagnostic),
    InScript(Vec<Diagnostic>),
}

impl Findings {
    /// Holds the script `text` to each of the formulas. Of the options, only the target and what is tried count.
    pub fn gather(
        &mut self,
        formulas: Vec<Formula>,
        text: &str,
        bindings: &Bindings,
        options: &Options,
    ) -> Result<(), Obstacle> {
        for formula in chosen_formulas(formulas, bindings.function.as_deref()).map_err(Obstacle::InFormula)? {
            let audited = measure_script(&formula, text, options.target, bindings).map_err(Obstacle::InScript)?;
            self.warnings.extend_from_slice(&audited.warnings);
            let verifier = options.verifier(&formula).map_err(Obstacle::InFormula)?;
            let (report, misses) = check(&verifier, &audited, text, options);
            self.reports.push(report);
            self.misses.extend(misses);
            self.programs.push(audited.program);
            self.formulas.push(formula);
        }
        Ok(())
    }
}

/// Of several formulas, `--function` picks the one of the same name.
fn chosen_formulas(mut formulas: Vec<Formula>, function: Option<&str>) -> Result<Vec<Formula>, Diagnostic> {
    let Some(function) = function.filter(|_| formulas.len() > 1) else { return Ok(formulas) };
    formulas.retain(|formula| formula.name.eq_ignore_ascii_case(function));
    if formulas.is_empty() {
        return Err(Diagnostic::error(format!("there are several formulas, and none is named `{function}`"))
            .help("give the `fn` the name of the script's function"));
    }
    Ok(formulas)
}

fn check(verifier: &Verifier, audited: &Audited, text: &str, options: &Options) -> (FunctionReport, Vec<Diagnostic>) {
    let mut requirement = options.requirement(verifier);
    let (formula, verdict) = (verifier.formula, verifier.verify_loosening(&audited.program, &mut requirement));
    let mut report = FunctionReport {
        name: formula.name.clone(),
        symbol: audited.symbol.clone(),
        file: String::new(),
        operations: verdict.operations,
        instructions: verifier.instructions(&audited.program, options.target, &verdict),
        inputs: entries::inputs(formula, &audited.inputs),
        outputs: entries::outputs(formula, &audited.outputs, &requirement, &verdict),
        form: None,
        choices: Vec::new(),
        assumes: proofs::assumptions(&verdict, options.target),
        proved_safe: verdict.is_safe(),
    };
    report.inputs.iter_mut().for_each(|input| input.variables.dedup());
    report.outputs.iter_mut().for_each(|output| output.variables.dedup());
    let trap = verdict.trap.as_ref().map(|(input, trap)| {
        let error = Diagnostic::error(format!("the script {trap}{}", figures::place(formula, input)));
        Diagnostic { span: audited.line_of_trap(text, input), ..error }
            .help("mend the script, or narrow the ranges if the game never gives such an input")
    });
    let doubt = proofs::doubt(formula, &verdict, true).filter(|_| options.proved);
    (report, trap.into_iter().chain(misses(formula, &requirement, &verdict)).chain(doubt).collect())
}

fn misses(formula: &Formula, requirement: &Requirement, verdict: &Verdict) -> Vec<Diagnostic> {
    let miss = |group: std::ops::Range<usize>| {
        if verdict.outputs[group.clone()].iter().all(|worst| worst.error_ratio <= 1.0) {
            return None;
        }
        let index = worst_of(&verdict.outputs, group);
        let (output, worst) = (&formula.outputs[index], &verdict.outputs[index]);
        let (name, tolerance) = (&output.name, figures::requirement(&requirement.outputs[index], output)?);
        let place = figures::place(formula, &worst.input);
        let detail = if output.is_rotator() {
            format!("it is {} units out{place}", rough(worst.error))
        } else if worst.exact.is_nan() {
            format!("it gives no finite number{place}, where the formula has no value")
        } else {
            format!("it gives {}{place}, where the formula gives {}", worst.got as f32 + 0.0, worst.exact as f32 + 0.0)
        };
        let error = Diagnostic::error(format!("`{name}` misses its tolerance ({tolerance}): {detail}"));
        Some(
            error
                .help("`mathscribe emit` writes a script that meets it; or state the error you accept with `--within`"),
        )
    };
    formula.output_groups().into_iter().filter_map(miss).collect()
}
