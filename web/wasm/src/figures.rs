//! The report on a script, in the words of `mathscribe check`, and its plot.

use mathscribe::driver::plot::{self, Measured};
use mathscribe::driver::{wording, workbench};
use mathscribe::formula::Formula;
use mathscribe::report::{FunctionReport, InputReport, OutputReport};
use serde_json::{Value, json};

use crate::{assurance, reply};

pub fn describe(formulas: &[Formula], functions: &[FunctionReport]) -> Vec<Value> {
    let input = |input: &InputReport| (input.name.clone(), wording::range(input));
    let function = |(formula, function): (&Formula, &FunctionReport)| {
        let output = |output: &OutputReport| {
            let caveats = wording::caveats(function).into_iter().map(|caveat| ("note", caveat));
            let rows = Vec::from_iter(wording::output_rows(output).into_iter().chain(caveats));
            let worst =
                output.worst_point.iter().zip(&formula.inputs).map(|(&x, input)| workbench::field_text(x, input));
            json!({
                "name": output.name,
                "isMet": output.within_tolerance,
                "assurances": assurance::sentences(output),
                "rows": rows,
                "worst": Vec::from_iter(worst),
            })
        };
        let form = function.form.iter().flatten().map(|line| ["rewritten as", line]);
        let choices = function.choices.iter().map(|choice| [choice.call.as_str(), &choice.how]);
        json!({
            "name": function.name,
            "cost": wording::cost(function),
            "assurance": assurance::word(function),
            "controls": workbench::controls(formula),
            "inputs": Vec::from_iter(function.inputs.iter().map(input)),
            "outputs": Vec::from_iter(function.outputs.iter().map(output)),
            "choices": Vec::from_iter(form.chain(choices)),
        })
    };
    formulas.iter().zip(functions).map(function).collect()
}

pub fn send_plot(measured: Measured, origin: &str) {
    let name = &measured.report.name;
    let svg = plot::errors(&[measured], origin, false).expect("what was measured can be drawn");
    reply("plot", json!({ "name": name, "svg": svg }));
}
