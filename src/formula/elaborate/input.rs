//! An input's type and range.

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
use crate::formula::syntax::tree::{Expression, FnSyntax, Parameter, TermKind};
use crate::formula::value::value;
use crate::formula::{ASSUMED_MAGNITUDE, Component, Input, TURN, Triple};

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
    };
    Ok((0..if shape.is_some() { 3 } else { 1 }).map(input).collect())
}

fn require_constant(end: &Expression, inputs: &HashSet<&str>) -> Result<(), Diagnostic> {
    for term in &end.terms {
        if let TermKind::Name(name) = &term.kind
            && inputs.contains(name.text.as_str())
        {
            return Err(Diagnostic::error(format!("a range must be constant, but `{}` is an input", name.text))
                .at(name.span)
                .help("give the widest range in numbers; a `fn` can narrow it with `where`, as in `where a <= b`"));
        }
    }
    Ok(())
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
    let graph = expander.nodes.graph.into_inner();
    let mut values: Vec<f64> = Vec::new();
    for node in graph.ids().map(|id| &graph[id]) {
        let args: Vec<f64> = node.args.iter().map(|arg| values[arg.index()]).collect();
        values.push(value(&node.op, &args));
    }
    Ok(components.map(|component| values[component.node.index()]))
}
