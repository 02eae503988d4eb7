//! Finds where the work of each call starts, so that a long script can say so.

use std::slice;

use super::visit;
use crate::program::{CallSet, Expr, Statement, Variable};

/// Each statement that works on other calls than the one before it, by its value or its test.
pub fn captions(block: &[Statement], variables: &[Variable]) -> Vec<(Expr, CallSet)> {
    let calls_in = |block: &[Statement]| {
        let mut calls = 0;
        visit::each_write_in(block, &mut |id| calls |= variables[id.0].calls);
        calls
    };
    let mut owners = Vec::from_iter(block.iter().map(|statement| calls_in(slice::from_ref(statement))));
    // A nameless step toward a call's argument belongs with the call.
    for index in (1..block.len()).rev() {
        if let (Statement::Set(id, _), 0) = (&block[index - 1], owners[index - 1]) {
            let mut is_read = false;
            visit::each_read_in(&block[index..=index], &mut |read| is_read |= read == *id);
            owners[index - 1] = if is_read && variables[id.0].name.is_none() { owners[index] } else { 0 };
        }
    }
    let (mut found, mut current) = (Vec::new(), 0);
    for (statement, calls) in block.iter().zip(owners).filter(|&(_, calls)| calls != 0) {
        match statement {
            _ if calls == current => {}
            Statement::If(_, then, otherwise) if calls.count_ones() > 1 && calls_in(then) != calls_in(otherwise) => {
                found.extend([then, otherwise].into_iter().flat_map(|arm| captions(arm, variables)));
            }
            _ => found.extend(visit::head(statement).map(|head| (head.clone(), calls))),
        }
        current = calls;
    }
    found
}
