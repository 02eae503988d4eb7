//! Measures the user's own script against the formula.

use mathscribe::diagnostic::Diagnostic;
use mathscribe::driver::audit::{self, Bindings};
use mathscribe::formula::{Formula, elaborate};
use mathscribe::program::Program;
use mathscribe::report::FunctionReport;
use serde::Deserialize;
use serde_json::json;

use crate::job::{Job, Prepared, filled};
use crate::remark::{Field, Remark};
use crate::{figures, reply};

#[derive(Deserialize)]
pub struct OwnScript {
    text: String,
    /// `NAME=VARIABLE`, with commas between.
    bindings: String,
    function: String,
}

#[derive(Default)]
struct Findings {
    remarks: Vec<Remark>,
    formulas: Vec<Formula>,
    programs: Vec<Program>,
    reports: Vec<FunctionReport>,
}

/// Replies with the outcome and the plots.
pub fn measure(job: &Job, own: &OwnScript) {
    let mut findings = Findings::default();
    if let Err(errors) = findings.gather(job, own) {
        findings.remarks.extend(errors);
    }
    let Findings { remarks, formulas, programs, reports } = findings;
    reply("outcome", json!({ "remarks": remarks, "functions": figures::describe(&reports), "script": null }));
    figures::send_plots(&formulas, &programs, &reports, "in your script");
}

impl Findings {
    fn gather(&mut self, job: &Job, own: &OwnScript) -> Result<(), Vec<Remark>> {
        // A text box drops the carriage returns of what is pasted, and MWScript would get a warning for that.
        let text = own.text.replace('\n', "\r\n");
        let in_formula = |error: Diagnostic| vec![job.remark(&error)];
        let in_script = |diagnostics: &[Diagnostic]| {
            Vec::from_iter(diagnostics.iter().map(|diagnostic| Remark::in_text(diagnostic, Field::Own, &text)))
        };
        let Prepared { source, within, options } = job.prepare().map_err(|error| vec![error])?;
        let bindings = own.bindings().map_err(|error| vec![error])?;
        let formulas = elaborate::formulas(&source, within).map_err(in_formula)?;
        for formula in audit::chosen_formulas(formulas, bindings.function.as_deref()).map_err(in_formula)? {
            let audited = audit::measure_script(&formula, &text, options.target, &bindings)
                .map_err(|errors| in_script(&errors))?;
            self.remarks.extend(in_script(&audited.warnings));
            let checked = audit::check_script(&formula, &audited, &text, &options).map_err(in_formula)?;
            self.remarks.extend(in_script(&checked.misses));
            self.formulas.push(formula);
            self.programs.push(audited.program);
            self.reports.push(checked.report);
        }
        Ok(())
    }
}

impl OwnScript {
    fn bindings(&self) -> Result<Bindings, Remark> {
        // Advice puts a binding in quotes, for a shell, and users copy those too.
        let pairs = self.bindings.split(',').filter_map(filled).map(|pair| Bindings::pair(pair.trim_matches('"')));
        let pairs = pairs.collect::<Result<_, _>>().map_err(|advice| {
            Remark::on_field(&Diagnostic::error("this is not a binding").help(advice), Field::Bindings)
        })?;
        Ok(Bindings { function: filled(&self.function).map(str::to_owned), pairs })
    }
}
