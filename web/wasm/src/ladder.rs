//! Other tolerances for one output, and what each costs.

use mathscribe::Tolerance;
use mathscribe::driver::{wording, workbench};
use mathscribe::formula::syntax;
use serde_json::json;

use crate::job::Job;
use crate::{assurance, reply};

/// Replies with the rungs, each with the field that it changes. The job has just compiled.
pub fn rungs(job: &Job, function: usize, output: usize) {
    let formula = job.prepare().ok().and_then(|prepared| prepared.formulas().ok());
    let formula = formula.expect("it has just compiled").swap_remove(function);
    let output = &formula.outputs[formula.output_groups()[output].start];
    if output.is_exact() {
        let about = format!("`{}` is a whole number or a truth value, so it has no tolerance.", output.name);
        return reply("ladder", json!({ "about": about, "rungs": [] }));
    }
    let rung = |tolerance: &Tolerance| {
        let label = tolerance.to_string();
        let change = match syntax::with_tolerance(&job.formula, &formula.name, &output.name, &label) {
            Some(formula) => json!({ "formula": formula }),
            None => json!({ "within": label }),
        };
        let is_chosen = output.within.is_some_and(|stated| stated.to_string() == label);
        json!({ "label": label, "isChosen": is_chosen, "change": change })
    };
    let about = match output.within {
        Some(stated) => format!("`{}` is held to {stated}.", output.name),
        None => format!("`{}` is held to the default, {}.", output.name, output.default_tolerance()),
    };
    let rungs = Vec::from_iter(workbench::ladder(&formula, output).iter().map(rung));
    reply("ladder", json!({ "about": about + " Choose another to get its script.", "rungs": rungs }));
}

/// Replies with the cost of one function, or with null if it gets no script.
pub fn cost(job: &Job, function: String) {
    let compiled = job.prepare().ok().and_then(|mut prepared| {
        prepared.options.function = Some(function);
        prepared.compile().ok().filter(|compiled| compiled.misses.is_empty())
    });
    let describe = |compiled: mathscribe::report::Compiled| {
        [wording::cost(&compiled.functions[0]), assurance::word(&compiled.functions[0]).to_owned()]
    };
    reply("cost", compiled.map(describe));
}
