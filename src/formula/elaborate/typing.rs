//! The type that each operation needs and gives.

use super::value::{Operand, Single, ValueShape};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::graph::{Comparison, Scalar};
use crate::base::integer::IntegerOp;
use crate::formula::{Builtin, Op, Triple};

pub fn result(op: &Op, operands: &[Operand]) -> Result<Scalar, Diagnostic> {
    match (op, operands) {
        (Op::Not, [operand]) => Ok(operand.truth()?.ty),
        (Op::If, [condition, arms @ ..]) => condition.truth().and_then(|_| alike(arms)),
        (Op::Compare(Comparison::Equal | Comparison::NotEqual), _) => alike(operands).map(|_| Scalar::Bool),
        (Op::Integer(operation), _) => operands.iter().try_fold(Scalar::Int, |ty, operand| {
            let (found, advice) = match (operand.single()?.ty, operation) {
                (Scalar::Int, _) => return Ok(ty),
                (Scalar::Bool, IntegerOp::And | IntegerOp::Or) => {
                    ("true or false", "write `and` or `or` between conditions")
                }
                (Scalar::Bool, _) => return operand.number().map(|_| ty),
                (Scalar::Float, _) => {
                    ("a `float`", "declare the input as `name: int`, or make this whole with `floor(...)`")
                }
            };
            let message = format!("`{}` needs an `int`, but this is {found}", operation.spelling());
            Err(Diagnostic::error(message).at(operand.span).help(advice))
        }),
        _ => Ok(op.result(&[widest_number(operands)?])),
    }
}

/// The error for operands, at least one of them a vector or a rotator, that `op` does not take.
pub fn misused_triple(op: &Op, operands: &[Operand], shapes: &[ValueShape], span: Span) -> Diagnostic {
    use Triple::{Rotator, Vector};
    if let (Op::If | Op::Not, Err(error)) = (op, operands[0].truth()) {
        return error;
    }
    let noun = |index: usize| shapes[index].map_or("a single value".to_owned(), |of| format!("a `{}`", of.name()));
    let (index, of) = (0..).zip(shapes).find_map(|(index, shape)| Some((index, (*shape)?))).expect("one is a triple");
    let make = format!("write the single value as `{}({})`", of.name(), of.axes().join(", "));
    let unlike = if shapes.ends_with(&[None]) || shapes[shapes.len().saturating_sub(2)].is_none() {
        &make
    } else {
        "`direction(r)` turns a `rot` into a `vec`, and `rotation(v)` turns it back"
    };
    let (message, advice) = match (op, shapes) {
        (Op::Add, _) => (format!("cannot add {} to {}", noun(1), noun(0)), unlike),
        (Op::Subtract, _) => (format!("cannot subtract {} from {}", noun(1), noun(0)), unlike),
        (Op::Multiply, _) => (
            format!("cannot multiply {} by {}", noun(0), noun(1)),
            "`rotate(v, r)` turns a vector, and `compose(a, b)` turns a rotator",
        ),
        (Op::Divide, _) => (
            format!("cannot divide {} by {}", noun(0), noun(1)),
            "a divisor is a number: for each component, write `vec(a.x / b.x, a.y / b.y, a.z / b.z)`",
        ),
        (Op::Compare(Comparison::Equal | Comparison::NotEqual), _) => {
            (format!("cannot compare {} with {}", noun(0), noun(1)), unlike)
        }
        (Op::If, _) => (format!("one arm of this `if` is {}, and the other is {}", noun(1), noun(2)), unlike),
        (Op::Call(Builtin::Lerp), [Some(Rotator), Some(Rotator), _]) => {
            ("`lerp` does not blend rotators".to_owned(), "write `slerp(a, b, t)`, which takes the shortest path")
        }
        (Op::Call(Builtin::Lerp), [Some(Vector), _, _] | [_, Some(Vector), _]) => {
            ("`lerp` blends two vectors by a number".to_owned(), "write `lerp(a, b, t)`, in which only `t` is a number")
        }
        _ => return operands[index].not_a_number(of),
    };
    Diagnostic::error(message).at(span).help(advice)
}

/// The common type of operands that must all be numbers, or all be conditions.
fn alike(operands: &[Operand]) -> Result<Scalar, Diagnostic> {
    if operands[0].single()?.ty != Scalar::Bool {
        return widest_number(operands);
    }
    operands.iter().try_fold(Scalar::Bool, |_, operand| Ok(operand.truth()?.ty))
}

fn widest_number(operands: &[Operand]) -> Result<Scalar, Diagnostic> {
    operands.iter().try_fold(Scalar::Int, |widest, operand| {
        let Single { ty, .. } = operand.number()?;
        Ok(if ty == Scalar::Float { ty } else { widest })
    })
}
