//! Holds a bound script to the formula's tolerances, and reports as a compile does.

use super::Audited;
use crate::base::diagnostic::Diagnostic;
use crate::driver::options::Options;
use crate::driver::report::FunctionReport;
use crate::driver::{entries, figures};
use crate::formula::Formula;
use crate::verify::machine::Machine;
use crate::verify::requirement::{Requirement, worst_of};
use crate::verify::{Verdict, Verifier, count_inputs};

#[derive(Clone, Debug)]
pub struct Checked {
    /// Its `file` is left for the caller to fill.
    pub report: FunctionReport,
    /// An error for a fault at run time, and for each tolerance that was missed. They point into the script's text.
    pub misses: Vec<Diagnostic>,
}

/// Of the options, only `exhaustive` counts. An `Err` points into the formula's source.
pub fn check_script(
    formula: &Formula,
    audited: &Audited,
    text: &str,
    options: &Options,
) -> Result<Checked, Diagnostic> {
    let workers = options.exhaustive.as_deref();
    if workers.is_some() {
        count_inputs(formula)?;
    }
    let (verifier, machine) = (Verifier::new(formula)?, Machine::new(&audited.program));
    let mut requirement = Requirement::new(formula, &verifier, options);
    let mut verdict = verifier.verify(&machine, &requirement.criteria());
    while verdict.trap.is_none() && !verdict.passes() && requirement.loosen(formula, &verdict, &verifier) {
        verdict = verifier.verify(&machine, &requirement.criteria());
    }
    if let Some(workers) = workers {
        verdict = verifier.exhaust(&machine, &requirement.criteria(), workers)?;
    }
    let reported = requirement.reported();
    let measured = if reported == requirement.criteria() {
        verdict.clone()
    } else {
        verifier.judge(&machine, &reported, workers)?
    };
    let mut report = FunctionReport {
        name: formula.name.clone(),
        symbol: audited.symbol.clone(),
        file: String::new(),
        operations: measured.operations,
        inputs: entries::inputs(formula, &audited.inputs),
        outputs: entries::outputs(formula, &audited.outputs, &requirement, &verdict, &measured),
        choices: Vec::new(),
    };
    report.inputs.iter_mut().for_each(|input| input.variables.dedup());
    report.outputs.iter_mut().for_each(|output| output.variables.dedup());
    let trap = verdict.trap.as_ref().map(|(input, trap)| {
        let error = Diagnostic::error(format!("the script {trap}{}", figures::place(formula, input)));
        Diagnostic { span: audited.line_of_trap(text, input), ..error }
            .help("mend the script, or narrow the ranges if the game never gives such an input")
    });
    Ok(Checked { report, misses: trap.into_iter().chain(misses(formula, &requirement, &verdict)).collect() })
}

fn misses(formula: &Formula, requirement: &Requirement, verdict: &Verdict) -> Vec<Diagnostic> {
    let miss = |group: std::ops::Range<usize>| {
        if verdict.outputs[group.clone()].iter().all(|worst| worst.estimated_max <= 1.0) {
            return None;
        }
        let index = worst_of(&verdict.outputs, group);
        let (output, worst) = (&formula.outputs[index], &verdict.outputs[index]);
        let (name, tolerance) = (&output.name, requirement.outputs[index].describe(output)?);
        let outcome = if worst.error_ratio > 1.0 { "misses" } else { "comes too close to be sure of" };
        let place = figures::place(formula, &worst.input);
        let detail = if output.is_rotator() {
            format!("it is {} units out{place}", figures::rough(worst.error))
        } else if worst.exact.is_nan() {
            format!("it gives no finite number{place}, where the formula has no value")
        } else {
            format!("it gives {}{place}, where the formula gives {}", worst.got as f32 + 0.0, worst.exact as f32 + 0.0)
        };
        let error = Diagnostic::error(format!("`{name}` {outcome} its tolerance ({tolerance}): {detail}"));
        Some(
            error
                .help("`mathscribe emit` writes a script that meets it; or state the error you accept with `--within`"),
        )
    };
    formula.output_groups().into_iter().filter_map(miss).collect()
}
