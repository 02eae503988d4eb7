//! The conversions that a language does not make by itself in an assignment.

use std::mem;

use crate::program::{Expr, Program, Statement, Type, VarId, visit};

/// Of several outputs, hands back each that has a type in `from` as a `to`.
pub fn convert_outputs(program: &mut Program, from: &[Type], to: Type) {
    for (index, output) in program.outputs.clone().into_iter().enumerate() {
        if program.outputs.len() > 1 && from.contains(&program.variables[output.0].ty) {
            program.outputs[index] = program.declare(program.variables[output.0].name.clone(), to);
            program.body.push(Statement::Set(program.outputs[index], Expr::Var(output)));
        }
    }
}

/// Replaces each statement that stores a `from` in a variable of a type in `to`.
pub fn replace_stores(program: &mut Program, from: Type, to: &[Type], replacement: fn(VarId, Expr) -> Statement) {
    let mut body = mem::take(&mut program.body);
    visit::each_statement_mut(&mut body, &mut |statement| {
        let Statement::Set(id, value) = statement else { return };
        if to.contains(&program.variables[id.0].ty) && program.type_of(value) == from {
            *statement = replacement(*id, visit::take(value));
        }
    });
    program.body = body;
}

/// Stores a bool in a number with an `if`. A cast would cost one more.
pub fn branch_on_bools(program: &mut Program) {
    replace_stores(program, Type::Bool, &[Type::Float, Type::Int, Type::Short], one_or_zero);
}

pub fn one_or_zero(id: VarId, condition: Expr) -> Statement {
    Statement::If(condition, vec![Statement::Set(id, Expr::Int(1))], vec![Statement::Set(id, Expr::Int(0))])
}
