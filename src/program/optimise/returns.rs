//! Returns a function's one result from where it is computed.

use std::mem;

use super::visit;
use crate::program::{Expr, Program, Statement, VarId};

/// Ends every path with a `Return`, and leaves no other mention of the output.
pub fn return_early(program: &mut Program, output: VarId) {
    let local = program.declare(None, program.variables[output.0].ty);
    visit::rename(&mut program.body, &mut |id| if id == output { local } else { id });
    end_with_return(&mut program.body, local, output);
}

fn end_with_return(block: &mut Vec<Statement>, local: VarId, output: VarId) {
    match block.pop() {
        Some(Statement::Set(id, value)) if id == local && !visit::is_assembled(&value) => {
            block.push(Statement::Return(Some((output, value))))
        }
        Some(mut branch @ Statement::If(..)) => {
            visit::blocks_mut(&mut branch).for_each(|arm| end_with_return(arm, local, output));
            block.push(branch);
        }
        other => block.extend(other.into_iter().chain([Statement::Return(Some((output, Expr::Var(local))))])),
    }
}

/// Turns the last `if`'s `else` into plain code, so that the function visibly ends with a `Return`.
pub fn drop_else_after_return(block: &mut Vec<Statement>) {
    while let Some(Statement::If(_, then, otherwise)) = block.last_mut() {
        drop_else_after_return(then);
        if otherwise.is_empty() {
            return;
        }
        let rest = mem::take(otherwise);
        block.extend(rest);
    }
}
