//! Makes a struct in its variable, since `vect()` and `rot()` take only literals: `V = A; V.Z = 0.0;`.

use std::mem;

use super::visit;
use crate::program::{Expr, Program, Statement, Type, VarId};

/// Comes last, because the other passes know only assignments to a whole variable.
pub fn assemble_structs(program: &mut Program) {
    let mut body = mem::take(&mut program.body);
    assemble_in(&mut body, program);
    program.body = body;
}

fn assemble_in(block: &mut Vec<Statement>, program: &mut Program) {
    for mut statement in mem::take(block) {
        visit::blocks_mut(&mut statement).for_each(|inner| assemble_in(inner, program));
        match &statement {
            Statement::Set(target, value @ Expr::Pack(ty, fields)) if visit::is_assembled(value) => {
                if can_overwrite(*target, *ty, fields, program) {
                    block.extend(assignments(*target, *ty, fields, program));
                } else {
                    let spare = program.declare(None, *ty);
                    block.extend(assignments(spare, *ty, fields, program));
                    block.push(Statement::Set(*target, Expr::Var(spare)));
                }
            }
            _ => block.push(statement),
        }
    }
}

/// The variable of the same type that already has the most of these fields, and how many it has.
pub fn nearest_variable(ty: Type, fields: &[Expr], program: &Program) -> Option<(VarId, usize)> {
    let holders = || fields.iter().enumerate().filter_map(|(index, field)| holder(field, index));
    let alike = holders().filter(|id| program.variables[id.0].ty == ty);
    alike.map(|id| (id, holders().filter(|&other| other == id).count())).max_by_key(|&(_, count)| count)
}

/// Whether the struct can be made in this variable without changing a field that is still to be read.
pub fn can_overwrite(target: VarId, ty: Type, fields: &[Expr], program: &Program) -> bool {
    let mut changed = vec![false; fields.len()];
    assignments(target, ty, fields, program).iter().all(|assignment| {
        let is_sound = visit::head(assignment).is_none_or(|value| !reads_changed(value, target, &changed));
        match assignment {
            Statement::SetField(_, index, _) => changed[*index] = true,
            _ => changed.fill(true),
        }
        is_sound
    })
}

fn reads_changed(expr: &Expr, target: VarId, changed: &[bool]) -> bool {
    match expr {
        Expr::Field(whole, index) if **whole == Expr::Var(target) => changed[*index],
        Expr::Var(id) => *id == target && changed.contains(&true),
        _ => visit::operands(expr).any(|operand| reads_changed(operand, target, changed)),
    }
}

/// The variable whose field at this index the expression reads.
fn holder(field: &Expr, index: usize) -> Option<VarId> {
    let Expr::Field(whole, read) = field else { return None };
    if let Expr::Var(id) = **whole { (*read == index).then_some(id) } else { None }
}

/// Starts from a copy or a literal where that gets two fields right at once.
fn assignments(target: VarId, ty: Type, fields: &[Expr], program: &Program) -> Vec<Statement> {
    let has_literal_start = ty != Type::Quat && fields.iter().filter(|field| visit::is_literal(field)).count() > 1;
    let start = match nearest_variable(ty, fields, program) {
        Some((id, 2..)) => Expr::Var(id),
        _ if has_literal_start => {
            let zero = if ty.scalar() == Type::Float { Expr::Float(0.0) } else { Expr::Int(0) };
            Expr::Pack(
                ty,
                fields.iter().map(|field| if visit::is_literal(field) { field } else { &zero }).cloned().collect(),
            )
        }
        _ => Expr::Var(target),
    };
    let is_missing = |&(index, field): &(usize, &Expr)| match start {
        Expr::Var(id) => holder(field, index) != Some(id),
        _ => !visit::is_literal(field),
    };
    let missing = fields.iter().enumerate().filter(is_missing);
    let whole = (start != Expr::Var(target)).then(|| Statement::Set(target, start.clone()));
    whole.into_iter().chain(missing.map(|(index, field)| Statement::SetField(target, index, field.clone()))).collect()
}
