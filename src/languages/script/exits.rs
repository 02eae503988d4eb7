//! Writes `break`, `continue` and the `return` of an inlined function with a flag, since a program has no jumps.

use std::mem;

use crate::program::{Expr, Statement, VarId, visit};

pub fn set(flag: VarId, value: bool) -> Statement {
    Statement::Set(flag, Expr::Bool(value))
}

pub fn is_clear(flag: VarId) -> Expr {
    Expr::Not(Expr::Var(flag).into())
}

/// Skips whatever follows a statement that sets the flag. Returns whether there is one.
pub fn skip_after(block: &mut Vec<Statement>, flag: VarId) -> bool {
    let (mut run, mut may_be_set) = (Vec::new(), false);
    let mut statements = mem::take(block).into_iter().peekable();
    while let Some(mut statement) = statements.next() {
        let mut sets = statement == set(flag, true);
        visit::blocks_mut(&mut statement).for_each(|inner| sets |= skip_after(inner, flag));
        if let (true, Statement::While(condition, _)) = (sets, &mut statement) {
            *condition = Expr::And(is_clear(flag).into(), visit::take(condition).into());
        }
        run.push(statement);
        if may_be_set && (sets || statements.peek().is_none()) {
            block.push(Statement::If(is_clear(flag), mem::take(&mut run), Vec::new()));
        } else if !may_be_set {
            block.append(&mut run);
        }
        may_be_set |= sets;
    }
    may_be_set
}

/// Makes each `return` store its value in `result` and go on after the block. Returns whether that takes the flag.
pub fn replace_returns(block: &mut Vec<Statement>, result: VarId, flag: VarId, is_last: bool) -> bool {
    let mut takes_flag = false;
    let count = block.len();
    for (index, mut statement) in mem::take(block).into_iter().enumerate() {
        let is_last = is_last && index + 1 == count && !matches!(statement, Statement::While(..));
        visit::blocks_mut(&mut statement).for_each(|inner| takes_flag |= replace_returns(inner, result, flag, is_last));
        if let Statement::Return(value) = statement {
            block.extend(value.map(|(_, value)| Statement::Set(result, value)));
            block.extend((!is_last).then(|| set(flag, true)));
            takes_flag |= !is_last;
        } else {
            block.push(statement);
        }
    }
    takes_flag
}
