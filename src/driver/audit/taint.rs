//! Follows values that cannot be known through a script, and drops the statements that they reach.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::program::interpret::{Domain, interpret};
use crate::program::{Expr, Statement, VarId, marks, visit};

/// After this many passes over a loop, all that it sets counts as unknown, which bounds the time that a long loop takes.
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
    pub skipped_exits: BTreeSet<usize>,
}

/// `sources` are unknown at the start. A test of one of `assumable` may be skipped, if all that it does is leave.
pub fn prune(body: &[Statement], sources: &[VarId], assumable: &[VarId]) -> Pruned {
    let mut taint = Taint { assumable, ..Taint::default() };
    let unknown = sources.iter().map(|&source| (source, Cause { source, holder: None })).collect();
    let end = interpret(&mut taint, body, Unknowns { values: unknown, may_have_left: None });
    taint.at_exits.extend(end.into_iter().flat_map(|end| end.values));
    Pruned { body: taint.kept(body), unknown: taint.at_exits, skipped_exits: taint.skipped_exits }
}

#[derive(Default)]
struct Taint<'a> {
    assumable: &'a [VarId],
    at_exits: Causes,
    dropped: BTreeSet<*const Statement>,
    passes: HashMap<*const Statement, usize>,
    offset: usize,
    skipped_exits: BTreeSet<usize>,
}

#[derive(Clone)]
struct Unknowns {
    values: Causes,
    /// Set once it is unknown whether the script is still running.
    may_have_left: Option<Cause>,
}

impl Domain for Taint<'_> {
    type State = Unknowns;

    fn step(&mut self, state: &mut Unknowns, statement: &Statement) -> bool {
        if let Some(offset) = marks::offset(statement) {
            self.offset = offset;
            return true;
        }
        let mut cause = state.may_have_left;
        if let Some(expr) = visit::head(statement) {
            visit::each_read(expr, &mut |id| cause = cause.or(state.values.get(&id).copied()));
        }
        if matches!(statement, Statement::While(..)) {
            let passes = self.passes.entry(statement).and_modify(|passes| *passes += 1).or_default();
            cause = cause.or(state.values.values().next().copied().filter(|_| *passes > MOST_PASSES));
        }
        match cause {
            Some(cause) => self.drop_statement(state, statement, cause),
            None if matches!(statement, Statement::SetField(..)) => {}
            None => marks::written(statement).iter().for_each(|id| _ = state.values.remove(id)),
        }
        let leaves = matches!(statement, Statement::Return(_));
        if leaves {
            self.at_exits.extend(&state.values);
        }
        leaves || cause.is_none()
    }

    fn branch(&mut self, state: Unknowns, _: &Expr) -> [Option<Unknowns>; 2] {
        [Some(state.clone()), Some(state)]
    }

    fn join(&mut self, _: &Expr, mut held: Unknowns, failed: Unknowns) -> Unknowns {
        self.widen(&mut held, failed);
        held
    }

    fn widen(&mut self, state: &mut Unknowns, other: Unknowns) -> bool {
        let before = (state.values.len(), state.may_have_left.is_some());
        other.values.into_iter().for_each(|(id, cause)| _ = state.values.entry(id).or_insert(cause));
        state.may_have_left = state.may_have_left.or(other.may_have_left);
        before != (state.values.len(), state.may_have_left.is_some())
    }
}

impl Taint<'_> {
    fn drop_statement(&mut self, state: &mut Unknowns, statement: &Statement, cause: Cause) {
        self.dropped.insert(statement);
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
        if is_guard && leaves && !computes && state.may_have_left.is_none() && self.assumable.contains(&cause.source) {
            self.skipped_exits.insert(self.offset);
            return;
        }
        let holder = cause.holder.or(if let Statement::Set(id, _) = statement { Some(*id) } else { None });
        state.values.extend(written.into_iter().map(|id| (id, Cause { holder, ..cause })));
        state.may_have_left = state.may_have_left.or(leaves.then_some(cause));
    }

    fn kept(&self, block: &[Statement]) -> Vec<Statement> {
        let keep = |statement: &Statement| match statement {
            _ if self.dropped.contains(&(statement as _)) => {
                matches!(statement, Statement::Return(_)).then_some(Statement::Return(None))
            }
            Statement::If(test, then, otherwise) => {
                Some(Statement::If(test.clone(), self.kept(then), self.kept(otherwise)))
            }
            Statement::While(test, body) => Some(Statement::While(test.clone(), self.kept(body))),
            _ => Some(statement.clone()),
        };
        block.iter().filter_map(keep).collect()
    }
}
