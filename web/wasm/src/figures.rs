//! The report on a script, in the words of `mathscribe check`, and its plot.

use mathscribe::driver::plot::{self, Measured};
use mathscribe::driver::wording;
use mathscribe::formula::Formula;
use mathscribe::program::Program;
use mathscribe::report::{FunctionReport, InputReport, OutputReport};
use serde_json::{Value, json};

use crate::reply;

pub fn describe(functions: &[FunctionReport]) -> Vec<Value> {
    let input = |input: &InputReport| (input.name.clone(), wording::range(input));
    let function = |function: &FunctionReport| {
        let output = |output: &OutputReport| {
            let caveats = wording::caveats(function).into_iter().map(|caveat| ("note", caveat));
            let rows = Vec::from_iter(wording::output_rows(output).into_iter().chain(caveats));
            json!({ "name": output.name, "isMet": output.within_tolerance, "rows": rows })
        };
        let form = function.form.iter().flatten().map(|line| ["rewritten as", line]);
        let choices = function.choices.iter().map(|choice| [choice.call.as_str(), &choice.how]);
        json!({
            "name": function.name,
            "cost": wording::cost(function),
            "inputs": Vec::from_iter(function.inputs.iter().map(input)),
            "outputs": Vec::from_iter(function.outputs.iter().map(output)),
            "choices": Vec::from_iter(form.chain(choices)),
        })
    };
    functions.iter().map(function).collect()
}

/// A reply for each function, so that the first plot need not wait for the rest.
pub fn send_plots(formulas: &[Formula], programs: &[Program], reports: &[FunctionReport], origin: &str) {
    for ((formula, program), report) in formulas.iter().zip(programs).zip(reports) {
        let svg = plot::errors(&[Measured { formula, program, report }], origin, false);
        reply("plot", json!({ "name": report.name, "svg": svg.expect("what was measured can be drawn") }));
    }
}
