//! Computes a value straight into the variable that it would be copied to.

use super::facts::Groups;
use super::{Usage, visit};
use crate::program::{Expr, Program, Statement, Type, VarId};

struct Copy {
    target: VarId,
    source: VarId,
    position: usize,
    block_start: usize,
}

pub fn write_through(program: &mut Program) {
    let mut copies = Vec::new();
    find_copies(&program.body, &mut 0, &mut copies);
    if copies.is_empty() {
        return;
    }
    let usage = Usage::of(program);
    let mut groups = Groups::new(program.variables.len());
    // Backward, so that it is known whether a target has itself become another variable.
    for Copy { target, source, position, block_start } in copies.into_iter().rev() {
        let (leader, uses) = (groups.leader(target), &usage[source]);
        let is_private = !uses.is_interface && uses.first_write >= block_start && uses.last_write < position;
        let is_free = usage[target].first_read.is_none_or(|read| read > position)
            && !usage.changes_between(target, position, uses.needed_until)
            && (leader == target || uses.needed_until <= usage[target].needed_until);
        let (from, to) = (program.variables[source.0].ty, program.variables[target.0].ty);
        let has_room = from == to || (from, to) == (Type::Short, Type::Int);
        if is_private && is_free && has_room && groups.leader(source) == source {
            groups.unite(leader, source);
            program.variables[leader.0].calls |= program.variables[source.0].calls;
            let name = program.variables[source.0].name.take();
            let kept = &mut program.variables[leader.0].name;
            *kept = kept.take().or(name);
        }
    }
    visit::rename(&mut program.body, &mut |id| groups.leader(id));
    drop_idle_copies(&mut program.body);
}

/// Removes each copy of a variable to itself.
pub fn drop_idle_copies(block: &mut Vec<Statement>) {
    block.retain(|statement| !matches!(statement, Statement::Set(id, Expr::Var(source)) if id == source));
    block.iter_mut().flat_map(visit::blocks_mut).for_each(drop_idle_copies);
}

/// Leaves out loops, where a read that comes first in the text may come later in time.
fn find_copies(block: &[Statement], position: &mut usize, copies: &mut Vec<Copy>) {
    let block_start = *position + 1;
    for statement in block {
        *position += 1;
        match statement {
            &Statement::Set(target, Expr::Var(source)) => {
                copies.push(Copy { target, source, position: *position, block_start })
            }
            Statement::While(_, body) => *position += visit::count_statements(body),
            _ => visit::blocks(statement).for_each(|arm| find_copies(arm, position, copies)),
        }
    }
}
