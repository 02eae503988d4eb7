//! Puts a guard back wherever a script is not proved safe without it.
//!
//! Lowering leaves a guard out when its own ranges rule the trap out. Those ranges trust a `where` and each fit's sampled
//! error, so they only propose. Where the operation has no value, a guard gives 0.

use std::collections::HashSet;

use crate::base::float::LARGEST_IN_I32;
use crate::base::graph::Comparison::{self, Greater, GreaterOrEqual, LessOrEqual, NotEqual};
use crate::games::Target;
use crate::program::{Expr, Native, Operator, Program, Statement, Type, VarId};
use crate::verify::Verifier;

/// `lowered` has one operation in each statement. `None` if no guard would help.
pub fn guarded(verifier: &Verifier, lowered: &Program, target: &Target) -> Option<Program> {
    let as_run = Program { is_wide: target.has_doubles, ..lowered.clone() };
    let doubts = HashSet::from_iter(verifier.unproved_statements(&as_run));
    let mut guarded = lowered.clone();
    guarded.body = guard_block(&as_run.body, &doubts, &mut guarded);
    (guarded != *lowered).then_some(guarded)
}

fn guard_block(block: &[Statement], doubts: &HashSet<*const Statement>, program: &mut Program) -> Vec<Statement> {
    let guard = |statement: &Statement| match statement {
        Statement::If(test, then, otherwise) => {
            Statement::If(test.clone(), guard_block(then, doubts, program), guard_block(otherwise, doubts, program))
        }
        Statement::While(test, body) => Statement::While(test.clone(), guard_block(body, doubts, program)),
        Statement::Set(variable, expr) if doubts.contains(&(statement as _)) => {
            guard_assignment(*variable, expr, program)
        }
        _ => statement.clone(),
    };
    block.iter().map(guard).collect()
}

fn guard_assignment(variable: VarId, expr: &Expr, program: &mut Program) -> Statement {
    use Native::*;
    if program.variables[variable.0].ty == Type::Short {
        program.variables[variable.0].ty = Type::Int;
    }
    let ty = program.variables[variable.0].ty;
    let fits = LARGEST_IN_I32 as f32;
    let (operand, tests): (&Expr, &[(Comparison, f32)]) = match expr {
        Expr::Arithmetic(Operator::Divide, _, divisor) => (divisor, &[(NotEqual, 0.0)]),
        Expr::Native(Remainder | RemainderInt, args) => (&args[1], &[(NotEqual, 0.0)]),
        Expr::Native(Sqrt | Ln | Pow, args) => (&args[0], &[(Greater, 0.0)]),
        Expr::Native(native @ (Asin | Acos | AsinDegrees | AcosDegrees), args) => {
            let at = |x: Expr| vec![Statement::Set(variable, Expr::Native(*native, vec![x]))];
            let within = |comparison: Comparison, end: f32, inside: Vec<Statement>| {
                Statement::If(compared(&args[0], comparison, Expr::Float(end)), inside, at(Expr::Float(end)))
            };
            return within(LessOrEqual, 1.0, vec![within(GreaterOrEqual, -1.0, at(args[0].clone()))]);
        }
        Expr::Native(FloorToInt | CeilToInt | RoundToInt, args) => {
            (&args[0], &[(LessOrEqual, fits), (GreaterOrEqual, -fits)])
        }
        _ if ty == Type::Int && program.type_of(expr) == Type::Float => {
            (expr, &[(LessOrEqual, fits), (GreaterOrEqual, -fits)])
        }
        _ => (expr, &[]),
    };
    let number = |value: f32, ty: Type| if ty == Type::Int { Expr::Int(value as i32) } else { Expr::Float(value) };
    let zero =
        if ty.is_struct() { Expr::Pack(ty, vec![number(0.0, ty.scalar()); ty.width()]) } else { number(0.0, ty) };
    tests.iter().fold(Statement::Set(variable, expr.clone()), |inside, &(comparison, limit)| {
        let test = compared(operand, comparison, number(limit, program.type_of(operand)));
        Statement::If(test, vec![inside], vec![Statement::Set(variable, zero.clone())])
    })
}

fn compared(operand: &Expr, comparison: Comparison, limit: Expr) -> Expr {
    Expr::Compare(comparison, Box::new(operand.clone()), Box::new(limit))
}
