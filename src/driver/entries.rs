//! The report on one function. A vector or a rotator is one entry, however many variables it takes.

use std::ops::Range;

use super::compile::Synthesised;
use super::{conduct, figures, proofs, wrong_results};
use crate::base::diagnostic::Span;
use crate::driver::report::{Choice, Coverage, FunctionReport, InputReport, OutputReport};
use crate::formula::Formula;
use crate::languages::emit::Placed;
use crate::verify::{Requirement, Verdict, worst_of};

/// For each of a program's `count` inputs or outputs, the positions of the formula's that it holds. That is all of a
/// group where the game has vectors.
pub fn held_by_variables(groups: Vec<Range<usize>>, count: usize) -> Vec<Range<usize>> {
    if groups.len() == count { groups } else { (0..count).map(|index| index..index + 1).collect() }
}

/// Each group with the names of its variables.
fn with_variables(groups: Vec<Range<usize>>, names: &[String]) -> impl Iterator<Item = (Range<usize>, Vec<String>)> {
    let is_one_each = groups.len() == names.len();
    groups.into_iter().enumerate().map(move |(index, group)| {
        let variables = if is_one_each { &names[index..=index] } else { &names[group.clone()] };
        (group, variables.to_vec())
    })
}

pub(super) fn report(function: &Synthesised, placed: &Placed) -> FunctionReport {
    let Synthesised { formula, requirement, found, .. } = function;
    let choice = |((_, how), call): (&(Span, String), &String)| Choice { call: call.clone(), how: how.clone() };
    FunctionReport {
        name: formula.name.clone(),
        symbol: placed.symbol.clone(),
        file: placed.file.clone(),
        operations: found.verdict.operations,
        instructions: function.instructions,
        inputs: inputs(formula, &placed.inputs),
        outputs: outputs(formula, &placed.outputs, requirement, &found.verdict),
        assumes: proofs::assumptions(&found.verdict, function.options.target),
        proved_safe: found.verdict.is_safe(),
        form: found.form.as_ref().map(|form| form.text.clone()),
        choices: found.choices.iter().zip(&function.calls).map(choice).collect(),
    }
}

pub fn inputs(formula: &Formula, names: &[String]) -> Vec<InputReport> {
    let input = |(group, variables): (Range<usize>, Vec<String>)| InputReport {
        name: formula.inputs[group.start].name.clone(),
        variables,
        range_assumed: !formula.inputs[group.start].declared,
        clauses: figures::clauses(&formula.inputs[group.start]),
        range: figures::range(&formula.inputs[group]),
    };
    with_variables(formula.input_groups(), names).map(input).collect()
}

pub fn outputs(formula: &Formula, names: &[String], requirement: &Requirement, verdict: &Verdict) -> Vec<OutputReport> {
    let mut ranges = Vec::new();
    crate::formula::bounds::extend_over_inputs(&mut ranges, formula);
    let output = |(group, variables): (Range<usize>, Vec<String>)| {
        let index = worst_of(&verdict.figures, group.clone());
        let furthest = wrong_results::worst_component(verdict, group.clone());
        let (method, error_bound) = method(requirement, verdict, group.clone());
        OutputReport {
            error_bound,
            magnitudes: formula.outputs[group.clone()].iter().map(|own| ranges[own.node.index()].magnitude()).collect(),
            behaviour: conduct::report(formula, verdict, group.clone()),
            name: formula.outputs[index].name.clone(),
            variables,
            max_error: verdict.figures[index].error.min(f64::MAX),
            worst_input: figures::input_object(formula, &verdict.figures[index].input),
            worst_input_text: figures::assignments(formula, &verdict.figures[index].input),
            worst_point: verdict.figures[index].input.clone(),
            held_to: requirement.reported()[index].tolerance,
            method,
            error_kind: requirement.reported()[index].error_kind(),
            tolerance: figures::requirement(&requirement.outputs[index], &formula.outputs[index]),
            within_tolerance: requirement.is_met(group, verdict),
            approximations_bounded: method != Coverage::Sampled || verdict.proof.bounds_approximations,
            inputs_tried: verdict.tried,
            inputs_in_doubt: verdict.in_doubt,
            inputs_wrong: verdict.wrong.get(furthest).map(|wrong| wrong.count),
            largest_miss: verdict.wrong.get(furthest).map(|wrong| wrong.worst.error.min(f64::MAX)),
            wrong_text: wrong_results::summary(formula, verdict, furthest),
        }
    };
    with_variables(formula.output_groups(), names).map(output).collect()
}

/// How the figure of the outputs in `group` is known, with any proved bound in its terms.
pub fn method(requirement: &Requirement, verdict: &Verdict, group: Range<usize>) -> (Coverage, Option<f64>) {
    // A proof allows either side of a jump, so it bounds nothing once a wrong side counts as an error.
    let is_wrong = group.clone().any(|output| verdict.wrong.get(output).is_some_and(|wrong| wrong.count > 0));
    let index = worst_of(&verdict.figures, group.clone());
    let (method, ratio) = if is_wrong { (verdict.coverage, None) } else { verdict.coverage_of(group) };
    (method, ratio.map(|ratio| (ratio * requirement.reported()[index].unit()).max(verdict.figures[index].error)))
}
