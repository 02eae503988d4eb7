//! Writes `&&` or `||` for a flag that is left after optimising, where that costs the same as setting it.

use std::mem;

use super::Legaliser;
use crate::program::optimise::Usage;
use crate::program::{Expr, Program, Statement, VarId, visit};

pub fn join_conditions(program: &mut Program, legaliser: &Legaliser) {
    let usage = Usage::of(program);
    let mut body = mem::take(&mut program.body);
    join_in(&mut body, &usage, &|condition| legaliser.size(condition, program).excess().is_none());
    program.body = body;
}

fn join_in(block: &mut Vec<Statement>, usage: &Usage, fits: &impl Fn(&Expr) -> bool) {
    for mut statement in mem::take(block) {
        visit::blocks_mut(&mut statement).for_each(|inner| join_in(inner, usage, fits));
        if let Statement::If(condition, ..) = &mut statement
            && let Expr::Var(flag) = *condition
            && usage[flag].reads == 1
            && !usage[flag].is_interface
            && let Some(joined) = block.last().and_then(|setter| as_condition(setter, flag)).filter(fits)
        {
            *condition = joined;
            block.pop();
        }
        block.push(statement);
    }
}

fn as_condition(setter: &Statement, flag: VarId) -> Option<Expr> {
    let Statement::If(first, then, otherwise) = setter else { return None };
    let value = |arm: &[Statement]| match arm {
        [Statement::Set(id, value)] if *id == flag => Some(value.clone()),
        _ => None,
    };
    match (value(then)?, value(otherwise)?) {
        (second, Expr::Bool(false)) if !visit::is_literal(&second) => {
            Some(Expr::And(first.clone().into(), second.into()))
        }
        (Expr::Bool(true), second) if !visit::is_literal(&second) => {
            Some(Expr::Or(first.clone().into(), second.into()))
        }
        _ => None,
    }
}
