//! Writes once what both arms of an `if` start or end with.

use std::mem;

use super::visit;
use crate::program::{CallSet, Expr, Statement};

/// The caption of an `if` moves up to what is taken out before it.
pub fn share_common_statements(block: &mut Vec<Statement>, captions: &mut [(Expr, CallSet)]) {
    for mut statement in mem::take(block) {
        visit::blocks_mut(&mut statement).for_each(|inner| share_common_statements(inner, captions));
        let mut after = Vec::new();
        if let Statement::If(condition, then, otherwise) = &mut statement {
            while let Some(Statement::Set(id, value)) = then.first().filter(|&first| Some(first) == otherwise.first()) {
                let mut is_tested = false;
                visit::each_read(condition, &mut |read| is_tested |= read == *id);
                if is_tested {
                    break;
                }
                if let Some((head, _)) = captions.iter_mut().find(|(head, _)| head == condition) {
                    *head = value.clone();
                }
                otherwise.remove(0);
                block.push(then.remove(0));
            }
            while matches!(then.last(), Some(last @ Statement::Set(..)) if Some(last) == otherwise.last()) {
                otherwise.pop();
                after.extend(then.pop());
            }
        }
        block.push(statement);
        block.extend(after.into_iter().rev());
    }
}
