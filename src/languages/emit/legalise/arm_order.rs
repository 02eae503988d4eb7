//! Puts the dearer arm of each `if` last, for a game that runs a jump at the end of the first.

use std::mem;

use crate::base::graph::Comparison;
use crate::program::optimise::negation;
use crate::program::{Expr, Statement, visit};

/// Returns the instructions on the block's dearest path, but for casts.
pub fn order_arms(block: &mut [Statement]) -> usize {
    block.iter_mut().map(order_in).sum()
}

fn order_in(statement: &mut Statement) -> usize {
    let own = 1 + visit::head(statement).map_or(0, visit::operations);
    let Statement::If(test, then, otherwise) = statement else {
        return own + visit::blocks_mut(statement).map(|body| order_arms(body)).sum::<usize>();
    };
    let (first, last) = (order_arms(then), order_arms(otherwise));
    let with_jump = |cost: usize, arm: &[Statement]| cost + usize::from(!returns(arm));
    let [kept, swapped] = [with_jump(first, then).max(last), with_jump(last, otherwise).max(first)];
    // The opposite of any other test takes one instruction more.
    let can_turn = matches!(test, Expr::Compare(comparison, ..) if *comparison != Comparison::Equal);
    if !can_turn || otherwise.is_empty() || swapped >= kept {
        return own + kept;
    }
    *test = negation(visit::take(test));
    mem::swap(then, otherwise);
    own + swapped
}

fn returns(arm: &[Statement]) -> bool {
    match arm.last() {
        Some(Statement::If(_, then, otherwise)) => returns(then) && returns(otherwise),
        last => matches!(last, Some(Statement::Return(_))),
    }
}
