//! Morrowind can miscompile a minus sign on a variable, a bracket or a left operand, and in ObScript each is an operation.
//!
//! Signs are carried up through an expression until a subtraction or a right-hand literal takes them in for nothing.
//! One that reaches the top is written `0 - v`.

use std::mem;

use crate::games::Target;
use crate::program::Operator::{Add, Divide, Multiply, Subtract};
use crate::program::visit::{self, is_literal, take};
use crate::program::{Expr, Operator, Program, Type};

pub fn rewrite(program: &mut Program, target: &Target) {
    let mut body = mem::take(&mut program.body);
    visit::each_statement_mut(&mut body, &mut |statement| {
        let Some(expr) = visit::head_mut(statement) else { return };
        settle(expr);
        widen_operands(expr, program, target);
    });
    program.body = body;
}

fn settle(expr: &mut Expr) {
    if extract_sign(expr) && !negate(expr) {
        *expr = arithmetic(Subtract, Expr::Int(0), take(expr));
    }
}

/// Says whether the expression that is left has to be negated.
fn extract_sign(expr: &mut Expr) -> bool {
    match expr {
        Expr::Float(value) => return mem::replace(value, value.abs()) < 0.0,
        Expr::Int(value) if *value != i32::MIN => return mem::replace(value, value.abs()) < 0,
        Expr::Negate(operand) => {
            *expr = take(operand);
            return !extract_sign(expr);
        }
        Expr::Arithmetic(Multiply | Divide, left, right) => return extract_sign(left) != extract_sign(right),
        Expr::Arithmetic(operator, left, right) => {
            let (is_left_negative, is_right_negative) =
                (extract_sign(left), extract_sign(right) != (*operator == Subtract));
            *operator = if is_left_negative == is_right_negative { Add } else { Subtract };
            if is_left_negative && !is_right_negative {
                mem::swap(left, right);
            }
            return is_left_negative && is_right_negative;
        }
        Expr::Compare(comparison, left, right) => {
            if extract_sign(left) {
                *comparison = comparison.mirrored();
                **right = Expr::Negate(take(right).into());
            }
            settle(right);
            if matches!(**right, Expr::Var(_)) && !matches!(**left, Expr::Var(_)) {
                *comparison = comparison.mirrored();
                mem::swap(left, right);
            }
        }
        _ => visit::operands_mut(expr).for_each(settle),
    }
    false
}

/// Changes an expression's sign if that adds no operation, and says whether it did. A literal must not be a left operand.
fn negate(expr: &mut Expr) -> bool {
    let negate_inner = |operand: &mut Expr| !is_literal(operand) && negate(operand);
    match expr {
        Expr::Float(value) => *value = 0.0 - *value,
        Expr::Int(value) if *value != i32::MIN => *value = -*value,
        Expr::Arithmetic(Subtract, left, right) => mem::swap(left, right),
        Expr::Arithmetic(Multiply, left, right) if is_literal(left) => {
            mem::swap(left, right);
            return negate(right);
        }
        Expr::Arithmetic(Multiply | Divide, left, right) => return negate(right) || negate_inner(left),
        Expr::Arithmetic(Add, left, right) => {
            if negate_inner(left) {
                *expr = arithmetic(Subtract, take(left), take(right));
            } else if negate_inner(right) {
                *expr = arithmetic(Subtract, take(right), take(left));
            } else {
                return false;
            }
        }
        _ => return false,
    }
    true
}

fn arithmetic(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::Arithmetic(operator, left.into(), right.into())
}

/// OpenMW would convert a whole literal beside a float on every run, and MWSE converts no integer at all.
fn widen_operands(expr: &mut Expr, program: &Program, target: &Target) {
    visit::operands_mut(expr).for_each(|operand| widen_operands(operand, program, target));
    let is_call = matches!(expr, Expr::Native(native, _) if target.is_extension(*native));
    let has_float = matches!(expr, Expr::Arithmetic(..) | Expr::Compare(..))
        && visit::operands(expr).any(|operand| program.type_of(operand) == Type::Float);
    for operand in visit::operands_mut(expr) {
        match *operand {
            Expr::Int(value) if is_call || has_float => *operand = Expr::Float(value as f32),
            _ if is_call && program.type_of(operand) != Type::Float => {
                *operand = Expr::Cast(Type::Float, take(operand).into());
            }
            _ => {}
        }
    }
}
