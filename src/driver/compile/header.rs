//! What the comment above an emitted function says.

use std::ops::Range;

use super::{Synthesised, messages};
use crate::base::decimal::rough;
use crate::base::graph::Scalar;
use crate::driver::entries::held_by_variables;
use crate::driver::report::{Coverage, ErrorKind};
use crate::driver::wording::MANY_TIMES;
use crate::driver::wrong_results::{self, may_miss_jumps};
use crate::driver::{figures, proofs};
use crate::formula::{Formula, Input, OutOfRange};
use crate::languages;
use crate::languages::emit::{Header, InputNote, OutputNote};
use crate::synthesis::EXACT_ZEROS;
use crate::verify::{self, OutputRequirement, worst_of};

/// In characters: two lines of a comment.
const LONGEST_FORM: usize = 200;

pub(super) fn header(function: &Synthesised) -> Header {
    let formula = function.formula;
    let inputs = held_by_variables(formula.input_groups(), function.found.program.inputs.len());
    let outputs = held_by_variables(formula.output_groups(), function.found.program.outputs.len());
    let mut remarks = Vec::from_iter(function.found.form.as_ref().and_then(form_remark));
    remarks.extend_from_slice(&function.guards);
    if function.found.choices.iter().any(|(_, how)| how.ends_with(EXACT_ZEROS)) {
        remarks.push("A number is added to a sine and taken off again, which makes its zeros exact.".to_owned());
    }
    if function.found.verdict.wrong.is_empty() && may_miss_jumps(formula, &function.found.verdict) {
        remarks.push("Very close to a jump (a comparison or a rounding), either side's result can appear.".to_owned());
    }
    remarks.extend(messages::skip_remark(formula, &function.found.verdict));
    remarks.extend(proofs::assumption_remark(&proofs::assumptions(&function.found.verdict, function.options.target)));
    remarks.extend(proofs::safety_remark(&function.found.verdict));
    if function.options.clamp {
        remarks.push("Every input is first clamped to its range.".to_owned());
    } else if languages::of(function.options.target).facts().is_script {
        let mut names: Vec<&str> = verify::hazardous_inputs(&function.found.as_read)
            .into_iter()
            .map(|index| formula.inputs[index].name.as_str())
            .collect();
        names.dedup();
        if !names.is_empty() {
            remarks.push(format!("An out-of-range {} may also stop the script.", names.join(" or ")));
        }
    }
    let is_tamed = |input: &Input| {
        function.options.clamp || input.out_of_range != OutOfRange::Unspecified || input.ty == Scalar::Bool
    };
    Header {
        is_in_place: function.options.arguments.is_some(),
        docs: formula.docs.clone(),
        formula: formula.text.clone(),
        inputs: inputs
            .into_iter()
            .map(|held| &formula.inputs[held])
            .map(|inputs| InputNote {
                range: [vec![figures::range(inputs)], figures::clauses(&inputs[0])].concat().join(" "),
                assumed: !inputs[0].declared,
            })
            .collect(),
        condition: formula.condition.as_ref().map(|condition| condition.text.clone()),
        outputs: outputs.into_iter().map(|held| OutputNote { accuracy: accuracy(function, held) }).collect(),
        operations: function.found.verdict.operations,
        remarks,
        calls: function.calls.clone(),
        takes_any_input: !formula.inputs.is_empty()
            && formula.condition.is_none()
            && formula.inputs.iter().all(is_tamed),
    }
}

/// Helps a reader to match the code with the formula, unless it would be as long as the code.
fn form_remark(form: &Formula) -> Option<String> {
    let (notes, statements): (Vec<&String>, Vec<&String>) = form.text.iter().partition(|line| line.starts_with('#'));
    let statements = Vec::from_iter(statements.iter().map(|line| line.trim_start_matches("out result = "))).join("; ");
    let notes = String::from_iter(notes.iter().map(|note| format!(", where {}", note.trim_start_matches("# "))));
    (statements.len() <= LONGEST_FORM).then(|| format!("It is computed as {statements}{notes}."))
}

fn accuracy(function: &Synthesised, held: Range<usize>) -> String {
    let (formula, verdict) = (function.formula, &function.found.verdict);
    let wrong = wrong_results::summary(formula, verdict, wrong_results::worst_component(verdict, held.clone()));
    let index = worst_of(&verdict.figures, held.clone());
    let (required, worst) = (&function.requirement.outputs[index], &verdict.figures[index]);
    let (coverage, bound) = verdict.coverage_of(held);
    let how = match (coverage, verdict.in_doubt) {
        (Coverage::Proved, _) => "proved".to_owned(),
        (Coverage::Sampled, _) if verdict.proof.bounds_approximations => "not proved: rounding is sampled".to_owned(),
        (Coverage::Sampled, _) => "not proved: all sampled".to_owned(),
        (_, 0) if function.options.exhaustive.is_some() => "certain: every input tried".to_owned(),
        (_, 0) => "every input tried".to_owned(),
        (_, count) => format!("every input tried, but the exact value is in doubt at {count}"),
    };
    let criterion = function.requirement.reported()[index];
    let (label, ratio) =
        bound.map_or(("worst error", worst.error_ratio), |bound| ("error at most", bound.max(worst.error_ratio)));
    let error = match criterion.error_kind() {
        _ if ratio.is_infinite() => "unbounded".to_owned(),
        ErrorKind::Mixed if ratio >= MANY_TIMES => format!("{} times that", rough(ratio)),
        // It is absolute for small results and relative for large ones, so only a share of it is one number.
        ErrorKind::Mixed if ratio > 0.0 => format!("{}% of that", rough(100.0 * ratio)),
        kind => figures::error(if bound.is_some() { ratio * criterion.unit() } else { worst.error }, kind),
    };
    let is_exact = matches!(required, OutputRequirement::Exact);
    match (figures::requirement(required, &formula.outputs[index]), wrong) {
        (Some(tolerance), Some(wrong)) if !is_exact => format!("within {tolerance} away from its jumps; {wrong}"),
        (Some(_), Some(wrong)) => wrong,
        _ if is_exact && worst.error == 0.0 => {
            format!("exact{} ({how})", if may_miss_jumps(formula, verdict) { " away from its jumps" } else { "" })
        }
        (Some(tolerance), None) => format!("within {tolerance}; {label} {error} ({how})"),
        (None, _) => format!("{label} {error} ({how})"),
    }
}
