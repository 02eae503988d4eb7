//! Measures the user's own script against the formula.

use mathscribe::diagnostic::Diagnostic;
use mathscribe::driver::audit::{Bindings, Findings, Obstacle};
use mathscribe::driver::plot::Measured;
use serde::Deserialize;
use serde_json::json;

use crate::job::{Job, filled};
use crate::remark::{Field, Remark};
use crate::{figures, reply};

#[derive(Deserialize)]
pub struct OwnScript {
    text: String,
    /// `NAME=VARIABLE`, with commas between.
    bindings: String,
    function: String,
}

/// Replies with the outcome and the plots.
pub fn measure(job: &Job, own: &OwnScript) {
    // A text box drops the carriage returns of what is pasted, and MWScript would get a warning for that.
    let text = own.text.replace('\n', "\r\n");
    let in_script = |diagnostic: &Diagnostic| Remark::in_text(diagnostic, Field::Own, &text);
    let mut findings = Findings::default();
    let mut gather = || {
        let prepared = job.prepare().map_err(|error| vec![error])?;
        let bindings = own.bindings().map_err(|error| vec![error])?;
        let formulas = prepared.formulas().map_err(|error| vec![job.remark(&error)])?;
        findings.gather(formulas, &text, &bindings, &prepared.options).map_err(|obstacle| match obstacle {
            Obstacle::InFormula(error) => vec![job.remark(&error)],
            Obstacle::InScript(errors) => errors.iter().map(in_script).collect(),
        })
    };
    let errors = gather().err().unwrap_or_default();
    let Findings { formulas, programs, reports, warnings, misses } = findings;
    let remarks = Vec::from_iter(warnings.iter().chain(&misses).map(in_script).chain(errors));
    reply(
        "outcome",
        json!({ "remarks": remarks, "functions": figures::describe(&formulas, &reports), "script": null }),
    );
    for ((formula, program), report) in formulas.iter().zip(&programs).zip(&reports) {
        figures::send_plot(Measured { formula, program, report }, "in your script");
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
