//! An input's type, range and clauses.

use std::collections::HashSet;

use super::builtins::declared_type;
use super::expand::Expander;
use super::routine::Definitions;
use super::scope;
use super::value::{Declared, ValueShape};
use crate::base::diagnostic::Diagnostic;
use crate::base::float::to_f32;
use crate::base::graph::Scalar;
use crate::formula::syntax::plain_text;
use crate::formula::syntax::tree::{Clause, ClauseKind, Expression, FnSyntax, Parameter};
use crate::formula::value::values_at;
use crate::formula::{ASSUMED_MAGNITUDE, Component, Formula, Input, OutOfRange, TURN, Triple};

/// Each is a condition on a fit, or a test in the script.
const MOST_EXACT_VALUES: usize = 32;

pub fn of_function(library: &Definitions, function: &FnSyntax) -> Result<Vec<Input>, Diagnostic> {
    let names = function.parameters.iter().map(|parameter| parameter.name.text.as_str()).collect();
    let groups = function.parameters.iter().map(|parameter| inputs(library, parameter, &names));
    Ok(groups.collect::<Result<Vec<_>, _>>()?.concat())
}

/// One, or three for a vector or a rotator. `names` are all the inputs of the function, none of which a range may use.
pub fn inputs(library: &Definitions, parameter: &Parameter, names: &HashSet<&str>) -> Result<Vec<Input>, Diagnostic> {
    let (ty, shape) = match declared_type(parameter.ty.as_ref())?.unwrap_or(Declared::FLOAT) {
        Declared::Single(ty) => (ty, None),
        Declared::Triple(Triple::Vector) => (Scalar::Float, Some(Triple::Vector)),
        Declared::Triple(Triple::Rotator) => (Scalar::Int, Some(Triple::Rotator)),
    };
    let (lows, highs) = match (&parameter.range, ty) {
        (None, Scalar::Bool) => ([0.0; 3], [1.0; 3]),
        (None, _) if shape == Some(Triple::Rotator) => ([-TURN; 3], [TURN; 3]),
        (None, _) => ([-ASSUMED_MAGNITUDE; 3], [ASSUMED_MAGNITUDE; 3]),
        (Some([low, high]), Scalar::Bool) => {
            return Err(Diagnostic::error("a `bool` has no range").at(low.span.to(high.span)).help("remove the range"));
        }
        (Some([first, last]), _) => {
            let end = |end: &Expression| {
                require_constant(end, names)?;
                let [first, second, third] = constant(library, end, shape)?.map(|value| range_end(value, end, ty));
                Ok::<_, Diagnostic>([first?, second?, third?])
            };
            let (lows, highs) = (end(first)?, end(last)?);
            if let Some(axis) = (0..3).find(|&axis| lows[axis] > highs[axis]) {
                let [first_text, last_text] = [first, last].map(|end| plain_text(end.span.of(library.source)));
                let advice = match shape.filter(|_| (0..3).any(|axis| lows[axis] < highs[axis])) {
                    Some(of) => format!("put the lower `{}` first", of.axes()[axis]),
                    None => format!("put the lower end first: `{last_text}..{first_text}`"),
                };
                return Err(Diagnostic::error("this range runs backward").at(first.span.to(last.span)).help(advice));
            }
            (lows, highs)
        }
    };
    let input = |axis: usize| Input {
        name: parameter.name.text.clone(),
        span: parameter.name.span,
        ty,
        low: lows[axis],
        high: highs[axis],
        declared: parameter.range.is_some() || ty == Scalar::Bool,
        component: shape.map(|of| Component { of, axis }),
        exact: Vec::new(),
        out_of_range: OutOfRange::Unspecified,
    };
    let mut inputs = Vec::from_iter((0..if shape.is_some() { 3 } else { 1 }).map(input));
    for input in &mut inputs {
        parameter.clauses.iter().try_for_each(|clause| apply(clause, input, library, names))?;
    }
    Ok(inputs)
}

fn apply(clause: &Clause, input: &mut Input, library: &Definitions, names: &HashSet<&str>) -> Result<(), Diagnostic> {
    let refuse = |message: &str, advice: &str| Err(Diagnostic::error(message).at(clause.span).help(advice));
    match &clause.kind {
        _ if input.ty == Scalar::Bool => return refuse("a `bool` is only true or false", "remove this"),
        ClauseKind::OutOfRange(_) if !input.declared => {
            return refuse("this needs a range", "give the input one first, such as `0..360`");
        }
        ClauseKind::OutOfRange(_) if input.out_of_range != OutOfRange::Unspecified => {
            return refuse("an input is either `clamped` or `wrapped`", "keep one of them");
        }
        ClauseKind::OutOfRange(OutOfRange::Wrapped) if input.low == input.high => {
            return refuse("a range of one value has no period", "write `clamped`");
        }
        ClauseKind::OutOfRange(OutOfRange::Wrapped) if input.ty == Scalar::Int && input.period() > i32::MAX.into() => {
            return refuse("this period does not fit an `int`", "narrow the range, or remove `wrapped`");
        }
        ClauseKind::OutOfRange(treatment) => input.out_of_range = *treatment,
        ClauseKind::Exact(_) if input.component.is_some() => {
            return refuse("`exact` is for a single number", "give the component as an input of its own");
        }
        ClauseKind::Exact(values) if values.is_empty() || input.exact.len() + values.len() > MOST_EXACT_VALUES => {
            return refuse(&format!("`exact` takes from 1 to {MOST_EXACT_VALUES} values"), "write `exact(30, 60)`");
        }
        ClauseKind::Exact(values) => {
            for expression in values {
                require_constant(expression, names)?;
                let value = constant(library, expression, None)?[0] + 0.0;
                let held = if input.ty == Scalar::Int { value.round() } else { to_f32(value) };
                if !input.contains(held) || input.ty == Scalar::Int && held != value {
                    let error = Diagnostic::error(format!("`{}` never has this value", input.name));
                    return Err(error.at(expression.span).help("name a value of its type, within its range"));
                }
                input.exact.push(held);
            }
        }
    }
    Ok(())
}

fn require_constant(end: &Expression, inputs: &HashSet<&str>) -> Result<(), Diagnostic> {
    let Some(name) = end.free_names().find(|name| inputs.contains(name.text.as_str())) else { return Ok(()) };
    Err(Diagnostic::error(format!("a range must be constant, but `{}` is an input", name.text))
        .at(name.span)
        .help("give the widest range in numbers; a `fn` can narrow it with `where`, as in `where a <= b`"))
}

fn range_end(value: f64, end: &Expression, ty: Scalar) -> Result<f64, Diagnostic> {
    // Adding 0 turns -0 into 0.
    let value = value + 0.0;
    let (message, advice) = match ty {
        _ if value.is_nan() => ("this end of the range is undefined", "write a number"),
        Scalar::Int if value.fract() != 0.0 => {
            ("the range of an `int` or a `rot` ends on whole numbers", "round this end")
        }
        Scalar::Int if f64::from(value as i32) != value => {
            ("this end of the range does not fit an `int`", "stay within -2147483648..2147483647, or use a `float`")
        }
        Scalar::Int => return Ok(value),
        _ if (value as f32).is_infinite() => {
            ("this end of the range is too large for a game's float", "stay within -3.4e38..3.4e38")
        }
        _ => return Ok(to_f32(value)),
    };
    Err(Diagnostic::error(message).at(end.span).help(advice))
}

/// A value for each component. A number stands for all three.
fn constant(library: &Definitions, expression: &Expression, shape: ValueShape) -> Result<[f64; 3], Diagnostic> {
    let code = scope::expression(library, &[], expression, None)?;
    let mut expander = Expander::new(library);
    let result = expander.run_expression(&code, &[])?;
    let components = match (shape, result.shape()?) {
        (Some(of), Some(_)) => result.triple(of)?,
        _ => [result.number()?; 3],
    };
    let formula = Formula { graph: expander.nodes.graph.into_inner(), ..Formula::default() };
    let formula = formula.giving(&components.map(|component| component.node)).unfolded()?;
    let values = values_at(&formula, &[]);
    Ok([0, 1, 2].map(|axis| values[formula.outputs[axis].node.index()]))
}
