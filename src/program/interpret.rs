//! The abstract interpreter: follows every path of a program at once, in any [`Domain`].
//!
//! Where paths meet, their states are joined. A loop is unrolled for as long as the domain likes, and then its state
//! is widened until a pass adds nothing to it.

use std::collections::HashMap;

use super::{Expr, Statement};

pub trait Domain {
    /// What is known at one place. A place that no path reaches has none.
    type State: Clone;

    /// Sees each statement, and a loop before each pass. It does all that a simple statement does, and returns
    /// whether the interpreter is to follow the statement's control flow.
    fn step(&mut self, state: &mut Self::State, statement: &Statement) -> bool;

    /// The states in which `test` holds and fails.
    fn branch(&mut self, state: Self::State, test: &Expr) -> [Option<Self::State>; 2];

    /// Covers both paths that parted at `test`.
    fn join(&mut self, test: &Expr, held: Self::State, failed: Self::State) -> Self::State;

    /// Whether to follow one more pass of a loop by itself, after so many.
    fn unrolls(&mut self, _passes: usize) -> bool {
        false
    }

    /// Makes `invariant` cover `other`, and returns whether it changed. It can change only so many times.
    fn widen(&mut self, invariant: &mut Self::State, other: Self::State) -> bool;
}

/// The state at the end of `body`, unless every path returns before that.
pub fn interpret<D: Domain>(domain: &mut D, body: &[Statement], start: D::State) -> Option<D::State> {
    Interpreter { domain, invariants: HashMap::new(), loop_depth: 0 }.block(body, start)
}

struct Interpreter<'d, D: Domain> {
    domain: &'d mut D,
    /// Inner loops keep theirs from one pass of an outer loop to the next, or time would double with each level.
    invariants: HashMap<*const Statement, D::State>,
    loop_depth: usize,
}

impl<D: Domain> Interpreter<'_, D> {
    fn block(&mut self, block: &[Statement], state: D::State) -> Option<D::State> {
        block.iter().try_fold(state, |mut state, statement| match statement {
            _ if !self.domain.step(&mut state, statement) => Some(state),
            Statement::If(test, then, otherwise) => {
                let [held, failed] = self.domain.branch(state, test);
                let held = held.and_then(|state| self.block(then, state));
                match (held, failed.and_then(|state| self.block(otherwise, state))) {
                    (Some(held), Some(failed)) => Some(self.domain.join(test, held, failed)),
                    (held, failed) => held.or(failed),
                }
            }
            Statement::While(test, body) => self.repeat(statement, test, body, state),
            Statement::Return(_) => None,
            _ => Some(state),
        })
    }

    fn repeat(&mut self, whole: &Statement, test: &Expr, body: &[Statement], entry: D::State) -> Option<D::State> {
        let (mut running, mut exits) = (Some(entry), Vec::new());
        while let Some(state) = running.take_if(|_| self.domain.unrolls(exits.len())) {
            let [inside, exit] = self.domain.branch(state, test);
            exits.push(exit);
            running = inside.and_then(|state| self.block(body, state));
        }
        exits.push(running.and_then(|state| self.fixed_point(whole, test, body, state)));
        exits.into_iter().flatten().rev().reduce(|later, exit| self.domain.join(test, later, exit))
    }

    fn fixed_point(&mut self, whole: &Statement, test: &Expr, body: &[Statement], entry: D::State) -> Option<D::State> {
        let (mut has_changed, mut invariant) = match self.invariants.remove(&(whole as _)) {
            Some(mut known) => (self.domain.widen(&mut known, entry), known),
            None => (true, entry),
        };
        self.loop_depth += 1;
        let exit = loop {
            if !self.domain.step(&mut invariant, whole) {
                break Some(invariant.clone());
            }
            let [inside, exit] = self.domain.branch(invariant.clone(), test);
            let after_pass = inside.filter(|_| has_changed).and_then(|state| self.block(body, state));
            has_changed = after_pass.is_some_and(|state| self.domain.widen(&mut invariant, state));
            if !has_changed {
                break exit;
            }
        };
        self.loop_depth -= 1;
        if self.loop_depth == 0 {
            self.invariants.clear();
        } else {
            self.invariants.insert(whole, invariant);
        }
        exit
    }
}
