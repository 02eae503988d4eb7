//! The notes and errors about accuracy.

use std::ops::Range;

use super::advice::Adviser;
use crate::base::decimal::rough;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::Scalar;
use crate::driver::figures;
use crate::driver::options::{Method, Options, Reduction};
use crate::driver::report::ErrorKind;
use crate::formula::{Formula, Input, OutOfRange, Output, Tolerance, syntax};
use crate::verify::machine::Machine;
use crate::verify::{
    Criterion, IntOverflow, OutputRequirement, Requirement, Undefined, Verdict, Verifier, Worst, worst_of,
};

/// What the script gives at an input where part of the formula is undefined. It is run to find out, because an
/// approximation may step over a pole, and a curve may bridge a gap such as that of `sin(x) / x`.
fn guarded_outcome(formula: &Formula, place: &Undefined, machine: &Machine) -> String {
    let columns: Vec<&[f64]> = place.input.iter().map(std::slice::from_ref).collect();
    let run = machine.run(&columns, 1);
    let needs = |output: &Output| formula.graph.needed_by([output.node])[place.node.index()];
    let affected = formula.output_groups().into_iter().filter(|group| formula.outputs[group.clone()].iter().any(needs));
    let values = affected.take(3).map(|group| {
        let Output { name, ty, component, .. } = &formula.outputs[group.start];
        let values: Vec<f64> = run.outputs[group].iter().map(|column| column[0]).collect();
        format!("{name} = {}", figures::whole_value(&values, *ty, *component))
    });
    format!("the script gives {}{}", Vec::from_iter(values).join(", "), figures::place(formula, &place.input))
}

pub fn guard_note(formula: &Formula, place: &Undefined, machine: &Machine) -> Diagnostic {
    Diagnostic::note(format!(
        "this is undefined for some inputs in range, so it is guarded: {}",
        guarded_outcome(formula, place, machine)
    ))
    .at(formula.graph[place.node].span)
    .help("such inputs are left out of the tolerance; a narrower range or a `where` makes the guard unnecessary")
}

pub fn guard_remark(formula: &Formula, place: &Undefined, machine: &Machine, source: &str) -> String {
    let text = syntax::plain_text(formula.graph[place.node].span.of(source));
    format!("{text} can be undefined, and is guarded: {}.", guarded_outcome(formula, place, machine))
}

pub fn loosened_notes(formula: &Formula, requirement: &Requirement, adviser: Option<&Adviser>) -> Vec<Diagnostic> {
    let note = |group: Range<usize>| {
        let (output, required) = (&formula.outputs[group.start], &requirement.outputs[group.start]);
        let OutputRequirement::Default { default, limit, .. } = required else { return None };
        let outcome = match required.even_loosening() {
            Some(factor) => format!("it is held to twice that, {}", figures::tolerance(default.scaled(factor), output)),
            None if required.is_loosened_in_places() => "it is held to the default only where f32 allows".to_owned(),
            None => return None,
        };
        let effect = if limit.error_ratio.is_finite() {
            format!("makes it wrong by {}", size_of(limit, output))
        } else {
            "makes a part of it too large or too small".to_owned()
        };
        let place = figures::place(formula, &limit.input);
        let message = format!(
            "the default tolerance is too tight for `{}`: rounding to f32 {effect}{place}, so {outcome}",
            output.name
        );
        let mut criteria = vec![OutputRequirement::None.criterion(); formula.outputs.len()];
        criteria[group].fill(Criterion::new(*default));
        let adviser = adviser.filter(|_| required.is_loosened_in_places());
        let restriction = adviser.and_then(|adviser| adviser.restriction_that_rounds_well(&limit.input, &criteria));
        let advice =
            restriction.unwrap_or("narrow the ranges, add a `where`, or state a tolerance with `within`".to_owned());
        Some(Diagnostic::note(message).at(output.span).help(advice))
    };
    formula.output_groups().into_iter().filter_map(note).collect()
}

pub fn int_overflow(verifier: &Verifier, overflow: IntOverflow, adviser: Option<&Adviser>) -> Diagnostic {
    let IntOverflow { error, input } = overflow;
    let criteria = vec![OutputRequirement::None.criterion(); verifier.formula.outputs.len()];
    let restriction = adviser.and_then(|adviser| adviser.restriction_that_compiles(&input, &criteria));
    let place = (!input.is_empty()).then(|| format!("it does so{}", figures::place(verifier.formula, &input)));
    let usual = "narrow the inputs' ranges, `clamp` it, or make it a `float` by multiplying by 1.0";
    place.into_iter().chain([restriction.unwrap_or(usual.to_owned())]).fold(error, Diagnostic::help)
}

/// An error in a default's own terms, which are relative above 1.
fn size_of(worst: &Worst, output: &Output) -> String {
    if output.is_rotator() {
        return format!("{} units", rough(worst.error));
    }
    figures::error(worst.error, if worst.exact.abs() > 1.0 { ErrorKind::Relative } else { ErrorKind::Absolute })
}

/// For the header, where "exact away from its jumps" would otherwise promise too much.
pub fn skip_remark(formula: &Formula, verdict: &Verdict) -> Option<String> {
    let (error, input) = verdict.widest_skip.as_ref()?;
    let (error, place) = (rough(*error), figures::place(formula, input));
    Some(format!("Rounding a large value can be several steps out: the result is wrong by {error}{place}."))
}

pub fn skip_note(formula: &Formula, verdict: &Verdict) -> Option<Diagnostic> {
    let (error, input) = verdict.widest_skip.as_ref()?;
    let (error, place) = (rough(*error), figures::place(formula, input));
    let message =
        format!("this rounds so large a value that it can be several steps out: it is wrong by {error}{place}");
    let help = "narrow the ranges, or put the value in a `let` with a tighter `within`; a float holds about 7 digits";
    Some(Diagnostic::note(message).at(formula.span).help(help))
}

/// Where a script traps, or else where it misses by most.
pub fn failing_input(verdict: &Verdict) -> Option<&[f64]> {
    let worst = &verdict.outputs[worst_of(&verdict.outputs, 0..verdict.outputs.len())];
    (!verdict.passes()).then(|| verdict.trap.as_ref().map_or(&worst.input, |(input, _)| input).as_slice())
}

pub fn misses(
    requirement: &Requirement,
    verdict: &Verdict,
    verifier: &Verifier,
    options: &Options,
    adviser: Option<&Adviser>,
) -> Vec<Diagnostic> {
    let formula = verifier.formula;
    let mut missed = formula.output_groups();
    missed.retain(|group| !requirement.is_met(group.clone(), verdict));
    let Some(point) = failing_input(verdict).filter(|_| !missed.is_empty()) else { return Vec::new() };
    // A default gives way to rounding, so it is no reason to leave an input out.
    let stated = |required: &OutputRequirement| match required {
        OutputRequirement::Default { .. } => OutputRequirement::None.criterion(),
        _ => required.criterion(),
    };
    let stated = Vec::from_iter(requirement.outputs.iter().map(stated));
    let restriction = adviser.and_then(|adviser| adviser.restriction_that_compiles(point, &stated));
    let restriction =
        restriction.unwrap_or("narrow the ranges, or add a `where` that leaves such inputs out".to_owned());
    if let Some((point, trap)) = &verdict.trap {
        let message = format!("no safe script was found: the best one {trap}{}", figures::place(formula, point));
        return vec![Diagnostic::error(message).at(formula.span).help(restriction)];
    }
    let criteria = requirement.reported();
    let limits = verifier.rounding_limits(&criteria, true);
    let tolerances = adviser.and_then(|adviser| adviser.tolerances(requirement, verdict)).unwrap_or_default();
    let advised = |index: usize| {
        let error = miss(formula, index, criteria[index], [&verdict.outputs[index], &limits[index]], options);
        tolerances.get(index).into_iter().flatten().chain([&restriction]).fold(error, Diagnostic::help)
    };
    missed.into_iter().map(|group| advised(worst_of(&verdict.outputs, group))).collect()
}

fn miss(
    formula: &Formula,
    index: usize,
    criterion: Criterion,
    [worst, limit]: [&Worst; 2],
    options: &Options,
) -> Diagnostic {
    let (output, tolerance) = (&formula.outputs[index], criterion.tolerance);
    let size = |worst: &Worst| match criterion.error_kind() {
        ErrorKind::Mixed if tolerance.relative * worst.exact.abs() > tolerance.absolute => {
            figures::error(worst.error_ratio * tolerance.relative, ErrorKind::Relative)
        }
        _ if output.is_rotator() => size_of(worst, output),
        kind => figures::error(worst.error, kind),
    };
    let [at_worst, at_limit] = [worst, limit].map(|worst| figures::place(formula, &worst.input));
    let required = if output.is_exact() {
        "exact".to_owned()
    } else {
        format!("within {}", figures::tolerance(tolerance, output))
    };
    let exact = figures::value(worst.exact, if output.ty == Scalar::Int { output.ty } else { Scalar::Float });
    let mut lines = vec![if worst.exact.is_nan() {
        format!("no script was found that gives a finite value{at_worst}, where the formula is undefined")
    } else if output.is_rotator() {
        format!("the best script found is wrong by {}{at_worst}", size(worst))
    } else {
        let part = output.component.map_or("value", |component| component.of.axes()[component.axis]);
        format!("the best script found is wrong by {}{at_worst}, where the exact {part} is {exact}", size(worst))
    }];
    lines.push(if limit.error_ratio.is_finite() {
        format!("the rounding limit is {}{at_limit}: that is the error of the formula itself in f32", size(limit))
    } else {
        format!("there is no rounding limit: in f32 a part of the formula overflows or divides by zero{at_limit}")
    });
    if output.is_rotator() && tolerance.absolute < Tolerance::ROTATOR.absolute {
        lines.push(
            "a `rot` holds whole units, and rounding to them can cost about 1: give it its own `within 2`".to_owned(),
        );
    }
    let is_restricted = options.method != Method::Auto || options.reduction != Reduction::Auto;
    if limit.error_ratio < 0.5 && options.terms.is_some() {
        lines.push("use more `--terms`, or leave it out to get as many as are needed".to_owned());
    } else if limit.error_ratio < 0.5 && is_restricted {
        lines.push("leave out `--method` and `--reduction` to try every way".to_owned());
    }
    lines.into_iter().fold(
        Diagnostic::error(format!("`{}` cannot be made {required}", output.name)).at(output.span),
        Diagnostic::help,
    )
}

/// An `int` in `0..359` is more likely meant to wrap by 360 than by 359.
pub fn period_notes(formula: &Formula) -> impl Iterator<Item = Diagnostic> {
    let inputs = formula.input_groups().into_iter().map(|group| &formula.inputs[group.start]);
    let is_odd = |input: &&Input| {
        input.out_of_range == OutOfRange::Wrapped && input.ty == Scalar::Int && input.period() % 2.0 == 1.0
    };
    inputs.filter(is_odd).map(|Input { name, low, high, span, .. }| {
        Diagnostic::note(format!("`{name}` wraps by {}, since {low} and {high} count as the same place", high - low))
            .at(*span)
            .help(format!("to wrap by {}, write `{low}..{}`", high - low + 1.0, high + 1.0))
    })
}
