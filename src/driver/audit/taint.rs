//! Follows values that cannot be known through a script, and drops the statements that they reach.

use std::collections::BTreeMap;

use crate::program::{Expr, Statement, VarId, marks, visit};

/// After this many passes over a loop, all that it sets counts as unknown.
const MOST_PASSES: usize = 32;

/// Why a value is unknown.
#[derive(Clone, Copy)]
pub struct Cause {
    pub source: VarId,
    /// The variable that it was first stored in.
    pub holder: Option<VarId>,
}

pub type Causes = BTreeMap<VarId, Cause>;

pub struct Pruned {
    pub body: Vec<Statement>,
    /// The variables that may be unknown when the script ends.
    pub unknown: Causes,
    /// The offsets of the tests, such as `if ( MenuMode == 1 )`, that only leave early and are taken not to.
    pub skipped_exits: Vec<usize>,
}

/// `sources` are unknown at the start. A test of one of `assumable` may be skipped, if all that it does is leave.
pub fn prune(body: &[Statement], sources: &[VarId], assumable: &[VarId]) -> Pruned {
    let mut walk = Walk {
        assumable,
        now: sources.iter().map(|&source| (source, Cause { source, holder: None })).collect(),
        at_exits: Causes::new(),
        after_exit: None,
        is_in_loop: false,
        offset: 0,
        skipped_exits: Vec::new(),
    };
    let body = walk.block(body);
    walk.leave();
    walk.skipped_exits.sort_unstable();
    walk.skipped_exits.dedup();
    Pruned { body, unknown: walk.at_exits, skipped_exits: walk.skipped_exits }
}

struct Walk<'a> {
    assumable: &'a [VarId],
    now: Causes,
    at_exits: Causes,
    /// Set once it is unknown whether the script is still running.
    after_exit: Option<Cause>,
    /// In a loop nothing becomes known again, so that its passes settle.
    is_in_loop: bool,
    offset: usize,
    skipped_exits: Vec<usize>,
}

impl Walk<'_> {
    fn block(&mut self, block: &[Statement]) -> Vec<Statement> {
        block.iter().filter_map(|statement| self.statement(statement)).collect()
    }

    fn statement(&mut self, statement: &Statement) -> Option<Statement> {
        if let Some(offset) = marks::offset(statement) {
            self.offset = offset;
            return Some(statement.clone());
        }
        if let Some(cause) = self.after_exit.or_else(|| self.cause_of(visit::head(statement)?)) {
            return self.drop_statement(statement, cause);
        }
        match statement {
            Statement::If(condition, then, otherwise) => {
                let before = self.now.clone();
                let then = self.block(then);
                let after_then = std::mem::replace(&mut self.now, before);
                let otherwise = self.block(otherwise);
                self.now.extend(after_then);
                return Some(Statement::If(condition.clone(), then, otherwise));
            }
            Statement::While(condition, body) => return self.repeat(statement, condition, body),
            Statement::SetField(..) => {}
            _ if self.is_in_loop => {}
            _ => marks::written(statement).iter().for_each(|id| _ = self.now.remove(id)),
        }
        if matches!(statement, Statement::Return(_)) {
            self.leave();
        }
        Some(statement.clone())
    }

    fn repeat(&mut self, whole: &Statement, condition: &Expr, body: &[Statement]) -> Option<Statement> {
        if self.is_in_loop {
            return Some(Statement::While(condition.clone(), self.block(body)));
        }
        for _ in 0..MOST_PASSES {
            let before = self.now.len();
            self.is_in_loop = true;
            let kept = self.block(body);
            self.is_in_loop = false;
            if let Some(cause) = self.after_exit.or_else(|| self.cause_of(condition)) {
                return self.drop_statement(whole, cause);
            }
            if self.now.len() == before {
                return Some(Statement::While(condition.clone(), kept));
            }
        }
        self.drop_statement(whole, *self.now.values().next()?)
    }

    fn drop_statement(&mut self, statement: &Statement, cause: Cause) -> Option<Statement> {
        let (mut leaves, mut written, mut computes) = (false, Vec::new(), false);
        visit::each_statement(std::slice::from_ref(statement), &mut |inner| {
            leaves |= matches!(inner, Statement::Return(_));
            written.extend(marks::written(inner));
            computes |= match inner {
                Statement::Return(Some((_, value))) => !visit::is_literal(value),
                _ => !marks::written(inner).is_empty(),
            };
        });
        let is_guard = matches!(statement, Statement::If(_, _, otherwise) if otherwise.is_empty());
        if is_guard && leaves && !computes && self.after_exit.is_none() && self.assumable.contains(&cause.source) {
            self.skipped_exits.push(self.offset);
            return None;
        }
        let holder = cause.holder.or(if let Statement::Set(id, _) = statement { Some(*id) } else { None });
        self.now.extend(written.into_iter().map(|id| (id, Cause { holder, ..cause })));
        if matches!(statement, Statement::Return(_)) {
            self.leave();
            return Some(Statement::Return(None));
        }
        if leaves {
            self.after_exit.get_or_insert(cause);
        }
        None
    }

    fn leave(&mut self) {
        self.at_exits.extend(&self.now);
    }

    fn cause_of(&self, expr: &Expr) -> Option<Cause> {
        let mut cause = None;
        visit::each_read(expr, &mut |id| cause = cause.or(self.now.get(&id).copied()));
        cause
    }
}
