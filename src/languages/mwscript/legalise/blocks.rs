//! Keeps MWScript's blocks within Morrowind's limits on nesting and length.
//!
//! An `if` that passes them is taken apart. Its arms get numbers, one variable holds the number of the arm that is
//! running, and each run of an arm's statements is a top-level `if` that tests the variable.

use std::mem;

use super::flags::equals;
use super::mwse;
use crate::games::Target;
use crate::languages::emit::view::arms;
use crate::languages::mwscript::limits::{NESTING, STATEMENTS_IN_BLOCK};
use crate::program::{Expr, Program, Statement, Type, VarId};

/// Leaves room for the user to paste a snippet inside two blocks of their own.
const DEEPEST: usize = NESTING - 2;
/// The number of the top level, whose statements need no test.
const TOP: i32 = 0;
/// An `if` that sets the flag for an `ifx` or a `whilex`.
const FLAG: Extent = Extent { depth: 1, lines: 5 };

/// Comes after variables are allocated, since it hides which paths exclude each other.
pub fn flatten(program: &mut Program, target: &Target) {
    let fits = |statement: &Statement| Extent::of(statement, target).fits(DEEPEST);
    if program.body.iter().all(fits) {
        return;
    }
    let running = program.declare(None, Type::Short);
    let mut flattener = Flattener { target, running, last_number: TOP, flat: Vec::new(), run: Vec::new(), lines: 0 };
    for statement in mem::take(&mut program.body) {
        if fits(&statement) {
            flattener.flat.push(statement);
        } else {
            flattener.block(vec![statement], TOP, None);
        }
    }
    program.body = flattener.flat;
}

#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    lines: usize,
}

impl Extent {
    fn of(statement: &Statement, target: &Target) -> Self {
        let blocks = arms(statement, mwse::keyword(statement, target).1);
        let is_extended = !blocks.is_empty() && mwse::needs_extender(statement, target);
        let own =
            Self { depth: blocks.len().min(1), lines: blocks.len() + 1 + if is_extended { FLAG.lines } else { 0 } };
        let retest = Some(FLAG).filter(|_| is_extended && matches!(statement, Statement::While(..)));
        let inner = blocks.into_iter().flat_map(|(_, arm)| arm).map(|inner| Self::of(inner, target)).chain(retest);
        inner.fold(own, |all, one| Self { depth: all.depth.max(one.depth + 1), lines: all.lines + one.lines })
    }

    fn fits(self, deepest: usize) -> bool {
        self.depth <= deepest && self.lines <= STATEMENTS_IN_BLOCK
    }
}

struct Flattener<'a> {
    target: &'a Target,
    running: VarId,
    last_number: i32,
    flat: Vec<Statement>,
    /// The statements that the next test will cover, and the lines that they take.
    run: Vec<Statement>,
    lines: usize,
}

impl Flattener<'_> {
    /// `next` is the arm that has more to run after this block, if there is one.
    fn block(&mut self, block: Vec<Statement>, number: i32, next: Option<i32>) {
        let mut statements = block.into_iter().peekable();
        while let Some(statement) = statements.next() {
            let extent = Extent::of(&statement, self.target);
            match statement {
                Statement::If(condition, then, otherwise) if !extent.fits(DEEPEST - 1) => {
                    let resumed = if statements.peek().is_some() { Some(number) } else { next };
                    let [first, second] = [self.last_number + 1, self.last_number + 2];
                    self.last_number = second;
                    let choice = Statement::If(condition, vec![self.enter(first)], vec![self.enter(second)]);
                    self.add(choice, number);
                    self.finish(number);
                    self.block(then, first, resumed);
                    self.block(otherwise, second, resumed);
                    if statements.peek().is_none() {
                        return;
                    }
                }
                statement => self.add(statement, number),
            }
        }
        if let Some(next) = next {
            self.add(self.enter(next), number);
        }
        self.finish(number);
    }

    fn enter(&self, number: i32) -> Statement {
        Statement::Set(self.running, Expr::Int(number))
    }

    fn add(&mut self, statement: Statement, number: i32) {
        let added = Extent::of(&statement, self.target).lines;
        if self.lines + added > STATEMENTS_IN_BLOCK {
            self.finish(number);
        }
        self.run.push(statement);
        self.lines += added;
    }

    fn finish(&mut self, number: i32) {
        self.lines = 0;
        if number == TOP {
            self.flat.append(&mut self.run);
        } else if !self.run.is_empty() {
            let is_running = equals(Expr::Var(self.running), number);
            self.flat.push(Statement::If(is_running, mem::take(&mut self.run), Vec::new()));
        }
    }
}
