//! Where a language has no bools, a flag is a `short` that is 0 or 1, set by an `if` and tested with `==`.

use super::conversions::one_or_zero;
use crate::base::graph::Comparison;
use crate::program::optimise::negation;
use crate::program::{Expr, Program, Statement, Type, visit};

pub fn replace_bools(program: &mut Program) {
    visit::each_statement_mut(&mut program.body, &mut |statement| {
        if let Statement::Set(id, value @ (Expr::Compare(..) | Expr::Not(_))) = statement {
            *statement = one_or_zero(*id, visit::take(value));
        }
        match statement {
            Statement::If(condition, ..) | Statement::While(condition, _) => {
                *condition = comparison(visit::take(condition))
            }
            Statement::Set(_, value) => number(value),
            _ => {}
        }
    });
    for variable in program.variables.iter_mut().filter(|variable| variable.ty == Type::Bool) {
        variable.ty = Type::Short;
    }
}

pub fn equals(value: Expr, number: i32) -> Expr {
    Expr::Compare(Comparison::Equal, value.into(), Expr::Int(number).into())
}

fn comparison(mut condition: Expr) -> Expr {
    match condition {
        Expr::Not(operand) => negation(comparison(*operand)),
        Expr::Compare(..) => {
            visit::operands_mut(&mut condition).for_each(number);
            condition
        }
        _ => {
            number(&mut condition);
            equals(condition, 1)
        }
    }
}

fn number(value: &mut Expr) {
    if let Expr::Bool(holds) = *value {
        *value = Expr::Int(holds.into());
    }
}
