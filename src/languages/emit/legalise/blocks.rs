//! Keeps blocks within a game's limits on nesting and length.
//!
//! An `if` that passes them is taken apart. Its arms get numbers, one variable holds the number of the arm that is
//! running, and each run of an arm's statements is a top-level `if` that tests the variable.

use std::mem;

use super::flags::equals;
use crate::games::Target;
use crate::languages::emit::view::{Keyword, arms};
use crate::program::{Expr, Program, Statement, Type, VarId};

/// The user may paste a snippet inside this many blocks of their own.
const ROOM_FOR_THE_USER: usize = 2;
/// The number of the top level, whose statements need no test.
const TOP: i32 = 0;
/// An `if` that sets the flag for a block that takes no comparison.
const FLAG: Extent = Extent { depth: 1, lines: 5 };

#[derive(Clone, Copy)]
pub struct BlockRules<'a> {
    pub target: &'a Target,
    pub nesting: usize,
    /// In one block, with those of the blocks inside it.
    pub statements: usize,
    pub keyword: Keyword,
    /// Whether a block is to test a flag, which a later pass sets.
    pub needs_flag: fn(&Statement, &Target) -> bool,
}

/// Comes after variables are allocated, since it hides which paths exclude each other.
pub fn flatten(program: &mut Program, rules: BlockRules) {
    let fits = |statement: &Statement| Extent::of(statement, rules).fits(rules);
    if program.body.iter().all(fits) {
        return;
    }
    let running = program.declare(None, Type::Short);
    let mut flattener = Flattener { rules, running, last_number: TOP, flat: Vec::new(), run: Vec::new(), lines: 0 };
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
    fn of(statement: &Statement, rules: BlockRules) -> Self {
        let blocks = arms(statement, (rules.keyword)(statement, rules.target).1);
        let has_flag = !blocks.is_empty() && (rules.needs_flag)(statement, rules.target);
        let own = Self { depth: blocks.len().min(1), lines: blocks.len() + 1 + if has_flag { FLAG.lines } else { 0 } };
        let retest = Some(FLAG).filter(|_| has_flag && matches!(statement, Statement::While(..)));
        let inner = blocks.into_iter().flat_map(|(_, arm)| arm).map(|inner| Self::of(inner, rules)).chain(retest);
        inner.fold(own, |all, one| Self { depth: all.depth.max(one.depth + 1), lines: all.lines + one.lines })
    }

    fn fits(self, rules: BlockRules) -> bool {
        self.depth + ROOM_FOR_THE_USER <= rules.nesting && self.lines <= rules.statements
    }
}

struct Flattener<'a> {
    rules: BlockRules<'a>,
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
            let extent = Extent::of(&statement, self.rules);
            match statement {
                Statement::If(condition, then, otherwise)
                    if !Extent { depth: extent.depth + 1, ..extent }.fits(self.rules) =>
                {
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
        let added = Extent::of(&statement, self.rules).lines;
        if self.lines + added > self.rules.statements {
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
