//! Joins neighbouring `if`s that test the same condition.

use std::collections::BTreeSet;
use std::{mem, slice};

use super::visit;
use crate::program::{Expr, Statement};

/// How many statements back to look.
const WINDOW: usize = 8;
/// Past this, one comparison is a small saving, and the block nears the size that a language allows.
const LARGEST: usize = 200;

/// Says whether any were joined.
pub fn merge(block: &mut Vec<Statement>) -> bool {
    let mut merged = false;
    for mut statement in mem::take(block) {
        if let Statement::If(condition, then, otherwise) = &mut statement
            && let Some(index) = partner(block, condition)
            && let Statement::If(earlier, mut first, mut second) = block.remove(index)
        {
            if earlier != *condition {
                mem::swap(&mut first, &mut second);
            }
            then.splice(..0, first);
            otherwise.splice(..0, second);
            merged = true;
        }
        block.push(statement);
    }
    block.iter_mut().flat_map(visit::blocks_mut).fold(merged, |merged, inner| merge(inner) | merged)
}

/// An earlier `if` on this condition or its opposite, which can move down to the end of the block.
fn partner(block: &[Statement], condition: &Expr) -> Option<usize> {
    let is_alike = |index: &usize| matches!(&block[*index], Statement::If(other, ..) if other == condition || are_opposite(other, condition));
    let index = (block.len().saturating_sub(WINDOW)..block.len()).rev().find(is_alike)?;
    let (earlier, between) = (slice::from_ref(&block[index]), &block[index + 1..]);
    if visit::bulk(earlier) > LARGEST {
        return None;
    }
    let (mut reads, mut writes) = (BTreeSet::new(), BTreeSet::new());
    visit::each_read_in(earlier, &mut |id| _ = reads.insert(id));
    visit::each_write_in(earlier, &mut |id| _ = writes.insert(id));
    let mut clashes = false;
    visit::each_read(condition, &mut |id| clashes |= writes.contains(&id));
    visit::each_read_in(between, &mut |id| clashes |= writes.contains(&id));
    visit::each_write_in(between, &mut |id| clashes |= writes.contains(&id) || reads.contains(&id));
    (!clashes).then_some(index)
}

fn are_opposite(one: &Expr, other: &Expr) -> bool {
    matches!((one, other), (Expr::Compare(p, a, b), Expr::Compare(q, c, d)) if p.negated() == *q && a == c && b == d)
}
