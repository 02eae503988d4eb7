//! Rewrites of one operation that give the same value. Only a product with 0 differs: it is never -0 or NaN. Inlining brings such operands together.

use super::Rules;
use super::fields::nearest_variable;
use super::visit::{is_literal, take};
use crate::base::float::EXACT_INTEGERS;
use crate::base::graph::Comparison;
use crate::program::Operator::{self, Add, Divide, Multiply, Subtract};
use crate::program::{Expr, Native, Program, Type};

/// Simplifies an operation whose operands are simplified already.
pub fn simplify(expr: &mut Expr, program: &Program, rules: Rules) {
    each_widened_operand(expr, program, rules, &mut drop_widening);
    let simpler = match expr {
        Expr::Negate(operand) => negate(operand, program).then(|| take(operand)),
        Expr::Not(operand) => Some(negation(take(operand))),
        Expr::Arithmetic(operator, left, right) => arithmetic(operator, left, right, program),
        Expr::Compare(comparison, left, right) => match (&**left, &**right) {
            (Expr::Float(a), Expr::Float(b)) => Some(Expr::Bool(comparison.holds(a, b))),
            (Expr::Int(a), Expr::Int(b)) => Some(Expr::Bool(comparison.holds(a, b))),
            (Expr::Bool(a), Expr::Bool(b)) => Some(Expr::Bool(comparison.holds(a, b))),
            (a, &Expr::Float(limit)) if program.type_of(a) == Type::Int => whole_limit(*comparison, limit)
                .map(|limit| Expr::Compare(*comparison, take(left).into(), Expr::Int(limit).into())),
            (Expr::Negate(a), &Expr::Float(limit)) => {
                Some(Expr::Compare(comparison.mirrored(), a.clone(), Expr::Float(0.0 - limit).into()))
            }
            (a, _) if is_literal(a) => {
                Some(Expr::Compare(comparison.mirrored(), take(right).into(), take(left).into()))
            }
            _ => None,
        },
        Expr::Cast(ty, operand) => converted_literal(operand, *ty),
        Expr::Field(whole, index) => match &mut **whole {
            Expr::Pack(_, fields) if is_literal(&fields[*index]) => Some(take(&mut fields[*index])),
            _ => None,
        },
        Expr::Pack(ty, fields) => {
            fields.iter_mut().for_each(|field| simplify_stored(field, ty.scalar()));
            nearest_variable(*ty, fields, program)
                .filter(|&(_, count)| count == ty.width())
                .map(|(id, _)| Expr::Var(id))
        }
        Expr::Native(native, args) => match (native, &args[..]) {
            (Native::RemainderInt, [Expr::Int(a), Expr::Int(b)]) => a.checked_rem(*b).map(Expr::Int),
            (native, args) => fold_call(*native, args),
        },
        _ => None,
    };
    if let Some(simpler) = simpler {
        *expr = simpler;
    }
}

/// The integer that tells the same integers apart as `limit` does. It spares the other side a conversion.
fn whole_limit(comparison: Comparison, limit: f32) -> Option<i32> {
    let whole = match comparison {
        Comparison::Less | Comparison::GreaterOrEqual => limit.ceil(),
        Comparison::Greater | Comparison::LessOrEqual => limit.floor(),
        Comparison::Equal | Comparison::NotEqual => Some(limit).filter(|limit| limit.fract() == 0.0)?,
    };
    (f64::from(whole).abs() < EXACT_INTEGERS).then_some(whole as i32)
}

/// Simplifies a value that is about to be stored.
pub fn simplify_stored(value: &mut Expr, ty: Type) {
    if let Some(literal) = converted_literal(value, ty) {
        *value = literal;
    } else if ty == Type::Float {
        drop_widening(value);
    }
}

/// Visits each operand that would become a float by itself if it were an integer.
pub fn each_widened_operand(expr: &mut Expr, program: &Program, rules: Rules, visit: &mut impl FnMut(&mut Expr)) {
    let (left, right) = match expr {
        Expr::Arithmetic(_, left, right) | Expr::Compare(_, left, right) => (&mut **left, &mut **right),
        Expr::Native(_, _) if rules.natives_stand_alone => return,
        // Between two integers, `%` is another operator.
        Expr::Native(Native::Remainder, args) => match &mut args[..] {
            [left, right] => (left, right),
            _ => return,
        },
        Expr::Native(native, args) => {
            let floats = args.iter_mut().zip(native.parameters()).filter(|(_, ty)| **ty == Type::Float);
            return floats.for_each(|(arg, _)| visit(arg));
        }
        Expr::Pack(ty, fields) if ty.scalar() == Type::Float => return fields.iter_mut().for_each(visit),
        _ => return,
    };
    if program.type_of(right).scalar() == Type::Float {
        visit(left);
    }
    if program.type_of(left).scalar() == Type::Float {
        visit(right);
    }
}

/// The condition that holds when this one does not, NaN aside.
pub fn negation(condition: Expr) -> Expr {
    match condition {
        Expr::Bool(value) => Expr::Bool(!value),
        Expr::Not(operand) => *operand,
        Expr::Compare(comparison, left, right) => Expr::Compare(comparison.negated(), left, right),
        other => Expr::Not(other.into()),
    }
}

fn drop_widening(expr: &mut Expr) {
    match expr {
        Expr::Cast(Type::Float, operand) => *expr = take(operand),
        Expr::Int(value) => *expr = Expr::Float(*value as f32),
        _ => {}
    }
}

fn converted_literal(expr: &Expr, ty: Type) -> Option<Expr> {
    match (expr, ty) {
        (&Expr::Int(value), Type::Float) => Some(Expr::Float(value as f32)),
        (&Expr::Float(value), Type::Int | Type::Short) if value.abs() < i32::MAX as f32 => {
            Some(Expr::Int(value as i32))
        }
        _ => None,
    }
}

fn arithmetic(operator: &mut Operator, left: &mut Expr, right: &mut Expr, program: &Program) -> Option<Expr> {
    let is_float = |expr: &Expr| program.type_of(expr).scalar() == Type::Float;
    match (*operator, &*left, &*right) {
        (_, &Expr::Float(a), &Expr::Float(b)) => return fold_floats(*operator, a, b),
        (_, &Expr::Int(a), &Expr::Int(b)) => return fold_ints(*operator, a, b),
        (Multiply, Expr::Float(0.0), other) | (Multiply, other, Expr::Float(0.0))
            if program.type_of(other) == Type::Float =>
        {
            return Some(Expr::Float(0.0));
        }
        (Multiply | Divide, _, Expr::Float(1.0)) if is_float(left) => return Some(take(left)),
        (Subtract, _, Expr::Float(0.0)) if is_float(left) => return Some(take(left)),
        (Multiply, Expr::Float(1.0), _) if is_float(right) => return Some(take(right)),
        (Multiply, _, Expr::Int(1)) | (Add | Subtract, _, Expr::Int(0)) => return Some(take(left)),
        (Multiply, Expr::Int(1), _) | (Add, Expr::Int(0), _) => return Some(take(right)),
        _ => {}
    }
    // An integer has no -0, so its sign cannot be moved into float arithmetic.
    let is_negated = |expr: &Expr, other: &Expr| matches!(expr, Expr::Negate(_)) && is_float(expr) == is_float(other);
    match *operator {
        Add | Subtract if is_negated(right, left) || is_negative_literal(right) => {
            negate(right, program);
            *operator = if *operator == Add { Subtract } else { Add };
        }
        Add if is_negated(left, right) => {
            negate(left, program);
            return Some(Expr::Arithmetic(Subtract, take(right).into(), take(left).into()));
        }
        Multiply | Divide if is_negated(left, right) && negate(right, program) => _ = negate(left, program),
        Multiply | Divide if is_negated(right, left) && negate(left, program) => _ = negate(right, program),
        _ => {}
    }
    None
}

fn is_negative_literal(expr: &Expr) -> bool {
    matches!(*expr, Expr::Float(value) if value < 0.0)
        || matches!(*expr, Expr::Int(value) if value < 0 && value != i32::MIN)
}

/// Changes an expression's sign if that adds no operation, and says whether it did.
fn negate(expr: &mut Expr, program: &Program) -> bool {
    match expr {
        Expr::Float(value) => *value = -*value,
        Expr::Int(value) if *value != i32::MIN => *value = -*value,
        Expr::Negate(operand) => *expr = take(operand),
        Expr::Arithmetic(Multiply | Divide, left, right) => {
            let mut factors = [left, right].into_iter();
            return factors.any(|factor| program.type_of(factor).scalar() == Type::Float && negate(factor, program));
        }
        _ => return false,
    }
    true
}

fn fold_call(native: Native, args: &[Expr]) -> Option<Expr> {
    let mut values = [0.0; 3];
    for (value, arg) in values.iter_mut().zip(args) {
        let &Expr::Float(literal) = arg else { return None };
        *value = literal;
    }
    native.of_floats(values).filter(|value| value.is_finite() && !native.is_outside_domain(values)).map(Expr::Float)
}

fn fold_floats(operator: Operator, a: f32, b: f32) -> Option<Expr> {
    let value = match operator {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide => a / b,
    };
    value.is_finite().then_some(Expr::Float(value))
}

fn fold_ints(operator: Operator, a: i32, b: i32) -> Option<Expr> {
    let value = match operator {
        Add => Some(a.wrapping_add(b)),
        Subtract => Some(a.wrapping_sub(b)),
        Multiply => Some(a.wrapping_mul(b)),
        Divide => a.checked_div(b),
    };
    value.map(Expr::Int)
}
