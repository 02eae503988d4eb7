//! `switch`, as a chain of `if`s. Cases that fall into each other share one arm of it.

use std::mem;

use super::function::{Items, UnrealReader, take};
use super::{Rule, UnrealPair};
use crate::languages::script::exits::{set, skip_after};
use crate::languages::script::{
    MOST_NESTED_BLOCKS, Reading, Typed, UNREADABLE, child, error, optional, span, too_deep,
};
use crate::program::{Expr, Statement, Type, VarId, visit};

struct SwitchCase {
    /// `None` for `default`.
    test: Option<Expr>,
    body: Vec<Statement>,
    falls_through: bool,
}

impl UnrealReader<'_> {
    pub fn switch(&mut self, head: &UnrealPair, items: &mut Items, depth: usize) -> Reading<()> {
        let subject = self.subject(head)?;
        let (before, has_left) = (mem::take(&mut self.builder.body), self.begin_switch());
        let mut cases: Vec<SwitchCase> = Vec::new();
        take(items, Rule::open_block).ok_or_else(|| error(span(head), "this `switch` has no `{`", "add one"))?;
        while take(items, Rule::close_block).is_none() {
            let test = self.label(head, items, &subject, &cases)?;
            let ends_case = |item: &&UnrealPair| matches!(item.as_rule(), Rule::case_label | Rule::close_block);
            while !items.peek().is_some_and(ends_case) {
                self.statement(items, depth + 1)?;
            }
            cases.push(self.end_case(test, has_left));
        }
        self.loops.pop();
        self.builder.body = before;
        self.add_chain(cases, has_left, head, depth)
    }

    /// The variable that holds the value, or the reason why it cannot be known.
    #[inline(never)]
    fn subject(&mut self, head: &UnrealPair) -> Reading<Reading<VarId>> {
        let expression = child(head, Rule::expression);
        self.statement = span(&expression);
        let value = self.whole(expression.clone());
        let ty = value.as_ref().map_or(Type::Int, |value| value.ty);
        let (reason, id) = (value.as_ref().err().cloned(), self.builder.file.declare(None, ty));
        let value = self.or_unknown(value.map(|value| value.expr), ty, &expression)?;
        self.builder.push(Statement::Set(id, value), span(head));
        Ok(reason.map_or(Ok(id), Err))
    }

    #[inline(never)]
    fn label(
        &self,
        head: &UnrealPair,
        items: &mut Items,
        subject: &Reading<VarId>,
        earlier: &[SwitchCase],
    ) -> Reading<Option<Expr>> {
        let label = take(items, Rule::case_label)
            .ok_or_else(|| error(span(head), "a `case` or a `}` is missing after this", "check the braces"))?;
        if earlier.len() == MOST_NESTED_BLOCKS {
            return Err(too_deep(span(&label)));
        }
        if earlier.last().is_some_and(|case| case.test.is_none()) {
            return Err(error(span(&label), "this follows `default`", "make `default` the last case"));
        }
        let equals = |constant: UnrealPair| {
            let subject: Typed = self.builder.value_of(subject.clone()?, span(head));
            Ok(subject.combined("==", self.whole(constant)?)?.expr)
        };
        let test = |constant| self.faults.recover(self.builder.file.or_unknown(equals(constant), Type::Bool));
        Ok(optional(&label, Rule::case_value).map(|constant| test(constant).unwrap_or(UNREADABLE)))
    }

    #[inline(never)]
    fn end_case(&mut self, test: Option<Expr>, has_left: VarId) -> SwitchCase {
        let mut body = mem::take(&mut self.builder.body);
        let breaks = body.pop_if(|last| *last == set(has_left, true)).is_some();
        let falls_through = !breaks && !matches!(body.last(), Some(Statement::Return(_)));
        SwitchCase { test, body, falls_through }
    }

    #[inline(never)]
    fn add_chain(&mut self, cases: Vec<SwitchCase>, has_left: VarId, head: &UnrealPair, depth: usize) -> Reading<()> {
        let mut arms: Vec<SwitchCase> = Vec::new();
        for mut case in cases {
            if let Some(earlier) = arms.pop_if(|earlier| earlier.falls_through) {
                let reaches_earlier = earlier.test.expect("`default` comes last");
                if !earlier.body.is_empty() {
                    let starts_later = case.test.clone().map(|test| Expr::Not(test.into()));
                    let test = starts_later.unwrap_or_else(|| reaches_earlier.clone());
                    case.body.insert(0, Statement::If(test, earlier.body, Vec::new()));
                }
                case.test = case.test.map(|test| Expr::Or(reaches_earlier.into(), test.into()));
            }
            arms.push(case);
        }
        let link = |rest: Vec<Statement>, arm: SwitchCase| match arm.test {
            Some(test) => vec![Statement::If(test, arm.body, rest)],
            None => arm.body,
        };
        let mut chain = arms.into_iter().rev().fold(Vec::new(), link);
        if depth + visit::nesting(&chain) > MOST_NESTED_BLOCKS {
            return Err(too_deep(span(head)));
        }
        if skip_after(&mut chain, has_left) {
            self.builder.body.push(set(has_left, false));
        }
        self.builder.body.append(&mut chain);
        Ok(())
    }
}
