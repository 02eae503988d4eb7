//! Repeats a short statement in each arm of the `if` before it, so that the value between them need not be stored.
//!
//! `if c { j = a } else { j = b }; r = j * k` is on its way to `if c { r = a * k } else { r = b * k }`. When the
//! statement is an `if` on a flag, an arm that sets the flag to a constant goes straight to the code that it chooses.

use std::{mem, slice};

use super::inline::{must_be_stored, needing_variables};
use super::{Rules, Usage, visit};
use crate::program::{Expr, Program, Statement, VarId};

/// How many statements and operations may be written out again, to save an assignment.
const MOST_REPEATED: usize = 16;
/// These two stop one `if` from taking in everything after it.
const LARGEST: usize = 100;
const DEEPEST: usize = 6;

/// Says whether any statement moved.
pub fn duplicate_tails(program: &mut Program, rules: Rules) -> bool {
    let (usage, kept) = (Usage::of(program), needing_variables(program, rules));
    let mut body = mem::take(&mut program.body);
    let moved = TailDuplicator { program, rules, usage, kept }.block(&mut body, 0);
    program.body = body;
    moved
}

struct TailDuplicator<'a> {
    program: &'a Program,
    rules: Rules,
    usage: Usage,
    kept: Vec<bool>,
}

impl TailDuplicator<'_> {
    fn block(&self, block: &mut Vec<Statement>, depth: usize) -> bool {
        let mut moved = false;
        for mut statement in mem::take(block) {
            visit::blocks_mut(&mut statement).for_each(|inner| moved |= self.block(inner, depth + 1));
            if let Some(branch @ Statement::If(..)) = block.last_mut()
                && let Some(join) = self.saved_join(branch, &statement, depth)
            {
                visit::blocks_mut(branch).for_each(|arm| append(arm, join, &statement));
                moved = true;
            } else {
                block.push(statement);
            }
        }
        moved
    }

    /// A variable that `branch` sets for `next` alone, and that moving `next` would do away with.
    fn saved_join(&self, branch: &Statement, next: &Statement, depth: usize) -> Option<VarId> {
        let (branch, alone) = (slice::from_ref(branch), slice::from_ref(next));
        let is_small = visit::bulk(branch) + visit::bulk(alone) <= LARGEST
            && depth + visit::nesting(branch) + visit::nesting(alone) <= DEEPEST;
        if !is_small || matches!(next, Statement::While(..)) {
            return None;
        }
        let mut reads = Vec::new();
        visit::each_read_in(alone, &mut |id| reads.push(id));
        reads.iter().copied().find(|&join| {
            let (uses, ty) = (&self.usage[join], self.program.variables[join.0].ty);
            let is_private = !uses.is_interface && !uses.read_in_loop && !self.kept[join.0];
            let mut values = Vec::new();
            if !is_private
                || reads.iter().filter(|&&id| id == join).count() != uses.reads
                || !final_values(branch, join, &mut values)
            {
                return false;
            }
            let vanishes = |value: &&Expr| {
                (uses.reads_on_a_path == 1 || visit::is_leaf(value))
                    && !must_be_stored(value, ty, self.program, self.rules)
            };
            let written: usize = values.iter().map(|value| visit::bulk(continuation(next, join, value))).sum();
            values.iter().all(vanishes) && written <= visit::bulk(alone) + MOST_REPEATED
        })
    }
}

fn value_in(block: &[Statement], join: VarId) -> Option<&Expr> {
    let writes = |statement: &&Statement| {
        let mut writes = false;
        visit::each_write_in(slice::from_ref(statement), &mut |id| writes |= id == join);
        writes
    };
    match block.iter().rfind(writes) {
        Some(Statement::Set(_, value)) => Some(value),
        _ => None,
    }
}

/// Collects the value that each path through the block leaves in `join`, and says whether all were found.
fn final_values<'a>(block: &'a [Statement], join: VarId, values: &mut Vec<&'a Expr>) -> bool {
    match (value_in(block, join), block.last()) {
        (Some(value), _) => {
            values.push(value);
            true
        }
        (None, Some(Statement::If(_, then, otherwise))) => {
            final_values(then, join, values) && final_values(otherwise, join, values)
        }
        _ => false,
    }
}

/// What is left of `next` once the value of `join` is known.
fn continuation<'a>(next: &'a Statement, join: VarId, value: &Expr) -> &'a [Statement] {
    match (next, value) {
        (Statement::If(Expr::Var(flag), then, _), Expr::Bool(true)) if *flag == join => then,
        (Statement::If(Expr::Var(flag), _, otherwise), Expr::Bool(false)) if *flag == join => otherwise,
        _ => slice::from_ref(next),
    }
}

fn append(block: &mut Vec<Statement>, join: VarId, next: &Statement) {
    match value_in(block, join).map(|value| continuation(next, join, value)) {
        Some(rest) => block.extend_from_slice(rest),
        None => block.last_mut().into_iter().flat_map(visit::blocks_mut).for_each(|arm| append(arm, join, next)),
    }
}
