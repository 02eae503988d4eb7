//! `while`, `for`, `foreach` and `do`, with their `break` and `continue`.

use std::mem;

use super::function::{Items, UnrealReader, take};
use super::{Rule, UnrealPair};
use crate::languages::script::exits::{is_clear, set, skip_after};
use crate::languages::script::{Reading, child, error, optional, span, unknown};
use crate::program::{Expr, Statement, Type, VarId};

/// The flags of an open loop or `switch`.
#[derive(Clone, Copy)]
pub struct Exits {
    ends_pass: VarId,
    ends_loop: VarId,
    has_break: bool,
    is_switch: bool,
}

impl UnrealReader<'_> {
    pub fn repeat(&mut self, head: &UnrealPair, items: &mut Items, depth: usize) -> Reading<()> {
        self.begin_loop(head)?;
        self.arm(items, depth)?;
        self.end_loop(head, items)
    }

    #[inline(never)]
    fn begin_loop(&mut self, head: &UnrealPair) -> Reading<()> {
        if let Some(start) = optional(head, Rule::start) {
            self.simple_statement(&child(&start, Rule::simple));
        }
        let flag = || self.builder.file.declare(None, Type::Bool);
        self.loops.push(Exits { ends_pass: flag(), ends_loop: flag(), has_break: false, is_switch: false });
        let condition = match head.as_rule() {
            Rule::DO => Expr::Bool(true),
            Rule::foreach_head => {
                self.run_calls_in(head)?;
                self.builder.file.or_unknown(Err(unknown(span(head), "what `foreach` finds")), Type::Bool)?
            }
            _ => self.condition_of(head),
        };
        self.builder.begin_while(condition, span(head))
    }

    #[inline(never)]
    fn end_loop(&mut self, head: &UnrealPair, items: &mut Items) -> Reading<()> {
        let Exits { ends_pass, ends_loop, has_break, .. } = self.loops.pop().expect("the loop is open");
        if skip_after(&mut self.builder.body, ends_pass) {
            self.builder.body.insert(0, set(ends_pass, false));
        }
        let pass = mem::take(&mut self.builder.body);
        let is_do = head.as_rule() == Rule::DO;
        if is_do {
            let until =
                take(items, Rule::until).ok_or_else(|| error(span(head), "this `do` has no `until`", "add one"))?;
            let condition = self.condition_of(&until);
            self.builder.push(Statement::Set(ends_loop, condition), span(&until));
        } else if let Some(step) = optional(head, Rule::simple) {
            self.simple_statement(&step);
        }
        let step = mem::replace(&mut self.builder.body, pass);
        if has_break && !step.is_empty() {
            self.builder.body.push(Statement::If(is_clear(ends_loop), step, Vec::new()));
        } else {
            self.builder.body.extend(step);
        }
        self.builder.end_while(span(head))?;
        if let Some(Statement::While(condition, body)) = self.builder.body.pop_if(|_| has_break || is_do) {
            let condition =
                if is_do { is_clear(ends_loop) } else { Expr::And(is_clear(ends_loop).into(), condition.into()) };
            let mark = self.builder.body.pop();
            self.builder.body.push(set(ends_loop, false));
            self.builder.body.extend(mark.into_iter().chain([Statement::While(condition, body)]));
        }
        Ok(())
    }

    /// Returns the flag that a `break` sets.
    pub fn begin_switch(&mut self) -> VarId {
        let flag = self.builder.file.declare(None, Type::Bool);
        self.loops.push(Exits { ends_pass: flag, ends_loop: flag, has_break: false, is_switch: true });
        flag
    }

    pub fn jump(&mut self, jump: &UnrealPair) -> Reading<()> {
        let is_break = optional(jump, Rule::BREAK).is_some();
        let exits = self
            .loops
            .iter_mut()
            .rfind(|exits| is_break || !exits.is_switch)
            .ok_or_else(|| error(span(jump), "this is outside any loop", "check the braces above it"))?;
        if is_break && !exits.is_switch {
            exits.has_break = true;
            self.builder.body.push(set(exits.ends_loop, true));
        }
        self.builder.body.push(set(exits.ends_pass, true));
        Ok(())
    }
}
