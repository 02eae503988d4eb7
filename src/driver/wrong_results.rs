//! Says how often a script of whole inputs is wrong, and by how much.

use super::figures;
use crate::base::decimal::rough;
use crate::base::diagnostic::Diagnostic;
use crate::formula::Formula;
use crate::verify::{self, Coverage, Verdict, reference, worst_of};

/// Whether something that is rounded or approximated decides a jump, at inputs that have not all been counted.
pub fn may_miss_jumps(formula: &Formula, verdict: &Verdict) -> bool {
    let is_counted = verdict.coverage == Coverage::Exhaustive && !verdict.wrong.is_empty();
    let has_jump = formula.graph.ids().any(|id| reference::is_step(&formula.graph[id].op));
    !is_counted && verdict.allows_slack && has_jump && !verify::jump_feeds(formula).is_empty()
}

/// For one output, unless an input is a float or there is nothing to own up to.
pub fn summary(formula: &Formula, verdict: &Verdict, output: usize) -> Option<String> {
    let wrong = verdict.wrong.get(output)?;
    if wrong.count == 0 {
        let risk = "can be one step out beside a jump, though no such input was found (sampled)";
        return may_miss_jumps(formula, verdict).then(|| risk.to_owned());
    }
    let size =
        if formula.outputs[output].is_exact() { wrong.worst.error.to_string() } else { rough(wrong.worst.error) };
    let (extent, how) = match verdict.coverage {
        Coverage::Exhaustive => (format!("{} of {} inputs", wrong.count, verdict.tried), "every input tried"),
        _ if wrong.share > 0.0 => (format!("about {}% of inputs", rough(wrong.share * 100.0)), "sampled"),
        _ => ("under 0.02% of inputs".to_owned(), "sampled"), // None of 2^14, with 95% confidence.
    };
    Some(format!("wrong at {extent}, by up to {size} ({how})"))
}

/// The component of an output that is furthest out.
pub fn worst_component(verdict: &Verdict, group: std::ops::Range<usize>) -> usize {
    let worst = Vec::from_iter(verdict.wrong.iter().map(|wrong| wrong.worst.clone()));
    if worst.is_empty() { group.start } else { worst_of(&worst, group) }
}

pub fn notes(formula: &Formula, verdict: &Verdict) -> Vec<Diagnostic> {
    let note = |index: usize| {
        let (output, wrong) = (&formula.outputs[index], verdict.wrong.get(index).filter(|wrong| wrong.count > 0)?);
        let message = format!("beside its jumps, `{}` is {}", output.name, summary(formula, verdict, index)?);
        let [got, exact] = [wrong.worst.got, wrong.worst.exact].map(|value| figures::value(value, output.ty));
        let example =
            format!("it gives {got}{}, where the formula gives {exact}", figures::place(formula, &wrong.worst.input));
        let advice = "narrow the ranges: a float holds about 7 digits, and few enough inputs are set right one by one";
        Some(Diagnostic::note(message).at(output.span).help(example).help(advice))
    };
    formula.output_groups().into_iter().filter_map(|group| note(worst_component(verdict, group))).collect()
}
