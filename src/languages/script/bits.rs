//! The operations on bits that we never emit, written with those that we do. Each may read an operand more than once.

use crate::base::graph::Comparison;
use crate::program::{Expr, Native, Operator};

fn on(native: Native, a: &Expr, b: &Expr) -> Expr {
    Expr::Native(native, vec![a.clone(), b.clone()])
}

fn difference(a: Expr, b: Expr) -> Expr {
    Expr::Arithmetic(Operator::Subtract, a.into(), b.into())
}

pub fn complement(a: Expr) -> Expr {
    difference(Expr::Int(-1), a)
}

pub fn exclusive_or(a: &Expr, b: &Expr) -> Expr {
    difference(on(Native::BitOr, a, b), on(Native::BitAnd, a, b))
}

/// Zeros come in from the left.
pub fn unsigned_shift(a: &Expr, count: &Expr) -> Expr {
    let is_negative = Expr::Compare(Comparison::Less, a.clone().into(), Expr::Int(0).into());
    let sign_bit = Expr::Cast(crate::program::Type::Int, is_negative.into());
    let rest = on(Native::ShiftRight, &on(Native::BitAnd, a, &Expr::Int(i32::MAX)), count);
    on(Native::BitOr, &rest, &on(Native::ShiftLeft, &sign_bit, &difference(Expr::Int(31), count.clone())))
}
