//! Numbers as users read them.

use std::ops::Range;

use serde_json::{Map, Value};

use crate::base::decimal::{number, rough};
use crate::base::graph::Scalar;
use crate::driver::report::ErrorKind;
use crate::formula::{Component, Formula, Input, OutOfRange, Output, Tolerance};
use crate::verify::OutputRequirement;

pub fn value(value: f64, ty: Scalar) -> String {
    match ty {
        Scalar::Float => number(value as f32 + 0.0),
        Scalar::Int => format!("{}", value + 0.0),
        Scalar::Bool => (value != 0.0).to_string(),
    }
}

pub fn error(error: f64, kind: ErrorKind) -> String {
    if kind == ErrorKind::Relative && error.is_finite() { format!("{}%", rough(error * 100.0)) } else { rough(error) }
}

/// A `rot`'s is an angle.
pub fn tolerance(tolerance: Tolerance, output: &Output) -> String {
    format!("{tolerance}{}", if output.is_rotator() { " units" } else { "" })
}

/// `here.x`, or a single value's name.
pub fn component_name(name: &str, component: Option<Component>) -> String {
    component.map_or(name.to_owned(), |component| component.of_name(name))
}

/// Names an output: by its function's name alone, if that has no other.
pub fn title(formula: &Formula, output: &str) -> String {
    if formula.output_groups().len() == 1 { formula.name.clone() } else { format!("{}.{output}", formula.name) }
}

/// One number, or `vec(1, 2, 3)` for the components of a vector.
pub fn whole_value(values: &[f64], ty: Scalar, component: Option<Component>) -> String {
    let values = Vec::from_iter(values.iter().map(|&x| value(x, ty))).join(", ");
    component.map_or(values.clone(), |component| format!("{}({values})", component.of.name()))
}

/// Of one input, or of the three components of one.
pub fn range(inputs: &[Input]) -> String {
    let Input { ty, low, high, component, .. } = inputs[0];
    if ty == Scalar::Bool {
        return "0..1".to_owned();
    }
    if inputs.iter().all(|input| (input.low, input.high) == (low, high)) {
        return format!("{}..{}", value(low, ty), value(high, ty));
    }
    let (lows, highs): (Vec<f64>, Vec<f64>) = inputs.iter().map(|input| (input.low, input.high)).unzip();
    format!("{}..{}", whole_value(&lows, ty, component), whole_value(&highs, ty, component))
}

/// As in the brackets of a `fn`.
pub fn declaration(inputs: &[Input]) -> String {
    let ty = match (inputs[0].component, inputs[0].ty) {
        (Some(component), _) => format!(": {}", component.of.name()),
        (_, Scalar::Bool) => return format!("{}: bool", inputs[0].name),
        (_, Scalar::Int) => ": int".to_owned(),
        (_, Scalar::Float) => String::new(),
    };
    [vec![format!("{}{ty} in {}", inputs[0].name, range(inputs))], clauses(&inputs[0])].concat().join(" ")
}

pub fn clauses(input: &Input) -> Vec<String> {
    let values = Vec::from_iter(input.exact.iter().map(|&x| value(x, input.ty))).join(", ");
    let treatment = match input.out_of_range {
        OutOfRange::Unspecified => None,
        OutOfRange::Clamped => Some("clamped".to_owned()),
        OutOfRange::Wrapped => Some("wrapped".to_owned()),
    };
    (!values.is_empty()).then(|| format!("exact({values})")).into_iter().chain(treatment).collect()
}

/// Each input as it was written, with its one or three values at `point`.
fn inputs_at<'a>(formula: &'a Formula, point: &'a [f64]) -> impl Iterator<Item = (&'a Input, &'a [f64])> {
    let input_at = |group: Range<usize>| Some((&formula.inputs[group.start], point.get(group)?));
    formula.input_groups().into_iter().filter_map(input_at)
}

/// `a = 1, b = 2`.
pub fn assignments(formula: &Formula, point: &[f64]) -> String {
    let parts = inputs_at(formula, point)
        .map(|(input, values)| format!("{} = {}", input.name, whole_value(values, input.ty, input.component)));
    Vec::from_iter(parts).join(", ")
}

/// ` at a = 1, b = 2`, or nothing for a formula with no inputs.
pub fn place(formula: &Formula, point: &[f64]) -> String {
    if point.is_empty() { String::new() } else { format!(" at {}", assignments(formula, point)) }
}

pub fn input_object(formula: &Formula, point: &[f64]) -> Map<String, Value> {
    let entry = |(input, values): (&Input, &[f64])| {
        let number = |&x: &f64| value(x, input.ty).parse().unwrap_or(Value::Null);
        (input.name.clone(), if let [x] = values { number(x) } else { values.iter().map(number).collect() })
    };
    inputs_at(formula, point).map(entry).collect()
}

/// What an output is held to, unless its error is only reported.
pub fn requirement(requirement: &OutputRequirement, output: &Output) -> Option<String> {
    let tolerance = tolerance(requirement.criterion().tolerance, output);
    match requirement {
        OutputRequirement::None => None,
        OutputRequirement::Exact => Some("exact".to_owned()),
        _ if requirement.is_loosened_in_places() => Some(format!("{tolerance} where f32 allows")),
        _ => Some(tolerance),
    }
}
