//! Comparisons, branches and loops.

use std::mem;

use super::{Atom, Builder, Fingerprint, Value, fingerprint};
use crate::base::float::EXACT_INTEGERS;
use crate::base::graph::Comparison;
use crate::base::interval::Interval;
use crate::program::{Expr, Statement, Type};

/// In a game with no loops. More passes than this fit in no script.
const MOST_UNROLLED: f64 = 512.0;

impl Builder {
    /// Writes `body` into a block of its own, whose values the code after it cannot reuse.
    fn block<T>(&self, body: impl FnOnce() -> T) -> (Vec<Statement>, T) {
        let outer = mem::take(&mut self.state.borrow_mut().program.body);
        let known = self.state.borrow().defined.len();
        let result = body();
        let mut state = self.state.borrow_mut();
        for fingerprint in state.defined.split_off(known) {
            state.visible.remove(&fingerprint);
        }
        (mem::replace(&mut state.program.body, outer), result)
    }

    /// Runs `step` on `state` for as long as its first value compares so with `limit`. The caller sees to it that this ends.
    /// The values that come back are unbounded floats.
    pub fn repeat<'b, const N: usize>(
        &'b self,
        state: [Value<'b>; N],
        test: (Comparison, Value<'b>),
        step: impl FnOnce([Value<'b>; N]) -> [Value<'b>; N],
    ) -> [Value<'b>; N] {
        let each = |values: &[Value<'b>]| std::array::from_fn(|index| values[index]);
        let state = state.map(|value| (value, Type::Float, Interval::ANY));
        each(&self.looped(&state, test, |values| step(each(values)).to_vec()))
    }

    /// Runs `step` with each integer from the first to the last. Each value of `state` keeps its type, and comes with a
    /// range that holds it on every pass and at the end. What a step gives must not be an earlier value of the state.
    pub fn count<'b>(
        &'b self,
        [first, last]: [Value<'b>; 2],
        state: &[(Value<'b>, Interval)],
        step: impl Fn(Value<'b>, &[Value<'b>]) -> Vec<Value<'b>>,
    ) -> Vec<Value<'b>> {
        let counts = Interval::new(first.range.low, last.range.high);
        let start = Vec::from_iter(state.iter().map(|&(value, _)| value));
        if counts.is_empty() {
            return start;
        }
        if !self.abilities.target.has_loops && counts.width() < MOST_UNROLLED {
            return (counts.low as i32..=counts.high as i32).fold(start, |values, counter| {
                let (counter, kept) = (self.int(counter.into()), || values.clone());
                let stepped = || {
                    let next = step(counter, &values).into_iter().zip(state);
                    next.map(|(value, &(_, range))| value.assume(value.range.meet(range))).collect()
                };
                let up_to_last = || last.compare(Comparison::GreaterOrEqual, counter).choose_many(stepped, kept);
                first.compare(Comparison::LessOrEqual, counter).choose_many(up_to_last, kept)
            });
        }
        let counter = (first, Type::Int, Interval::new(counts.low, first.range.high.max(counts.high + 1.0)));
        let state =
            Vec::from_iter([counter].into_iter().chain(state.iter().map(|&(value, range)| (value, value.ty, range))));
        let counted = |values: &[Value<'b>]| {
            let counter = values[0].assume(counts);
            let next = step(counter, &values[1..]);
            [vec![counter + self.int(1.0)], next].concat()
        };
        self.looped(&state, (Comparison::LessOrEqual, last), counted).split_off(1)
    }

    fn looped<'b>(
        &'b self,
        state: &[(Value<'b>, Type, Interval)],
        (comparison, limit): (Comparison, Value<'b>),
        step: impl FnOnce(&[Value<'b>]) -> Vec<Value<'b>>,
    ) -> Vec<Value<'b>> {
        let sources = Vec::from_iter(state.iter().map(|(value, ..)| value.fingerprint));
        let start = fingerprint((sources, comparison, limit.fingerprint, self.state.borrow().depth));
        let variables = Vec::from_iter(state.iter().map(|&(value, ty, _)| {
            let program = &mut self.state.borrow_mut().program;
            let variable = program.declare(None, ty);
            program.body.push(Statement::Set(variable, value.operand_of(ty)));
            variable
        }));
        let carried = |recipe: Fingerprint| {
            Vec::from_iter(state.iter().zip(&variables).enumerate().map(|(index, (&(_, ty, range), &variable))| {
                Value {
                    code: self,
                    range,
                    ty,
                    atom: Atom::Variable(variable),
                    fingerprint: fingerprint((recipe, index)),
                }
            }))
        };
        self.state.borrow_mut().depth += 1;
        let (mut body, next) = self.block(|| step(&carried(start)));
        self.state.borrow_mut().depth -= 1;
        for ((&variable, value), &(_, ty, _)) in variables.iter().zip(&next).zip(state) {
            body.push(Statement::Set(variable, value.operand_of(ty)));
        }
        let test = Expr::Compare(comparison, Box::new(Expr::Var(variables[0])), Box::new(limit.operand_of(state[0].1)));
        self.state.borrow_mut().program.body.push(Statement::While(test, body));
        let results = carried(fingerprint((start, Vec::from_iter(next.iter().map(|value| value.fingerprint)))));
        results.into_iter().map(Value::shared).collect()
    }
}

impl<'b> Value<'b> {
    pub fn compare(self, comparison: Comparison, other: Self) -> Self {
        // An integer is compared with an integer.
        if let Some(limit) =
            other.as_constant().filter(|limit| self.is_int() && !other.is_int() && limit.abs() < EXACT_INTEGERS)
        {
            match comparison {
                Comparison::Less | Comparison::GreaterOrEqual => {
                    return self.compare(comparison, self.code.int(limit.ceil()));
                }
                Comparison::Greater | Comparison::LessOrEqual => {
                    return self.compare(comparison, self.code.int(limit.floor()));
                }
                _ if limit.fract() == 0.0 => return self.compare(comparison, self.code.int(limit)),
                _ => return self.code.truth(comparison == Comparison::NotEqual),
            }
        }
        let ty = if self.ty == other.ty { self.ty } else { Type::Float };
        let seen = |value: Self| if ty == Type::Float { value.range.rounded() } else { value.range };
        if let Some(outcome) = seen(self).compare(comparison, seen(other)) {
            return self.code.truth(outcome);
        }
        let expr = Expr::Compare(comparison, Box::new(self.operand_of(ty)), Box::new(other.operand_of(ty)));
        let recipe = fingerprint((comparison, self.fingerprint, other.fingerprint));
        self.code.compute(recipe, Type::Bool, Interval::TRUTH, expr)
    }

    /// Branches on this truth value. Both arms give the same number of values.
    pub fn choose_many(self, then: impl FnOnce() -> Vec<Self>, otherwise: impl FnOnce() -> Vec<Self>) -> Vec<Self> {
        match self.as_constant() {
            Some(0.0) => return otherwise(),
            Some(_) => return then(),
            None => {}
        }
        let code = self.code;
        let (mut then_block, then_values) = code.block(then);
        let (mut else_block, else_values) = code.block(otherwise);
        let join = |(a, b): (Self, Self)| {
            let ty = if a.ty == b.ty { a.ty } else { Type::Float };
            let range = a.range.hull(b.range);
            if a.atom == b.atom && a.ty == b.ty {
                return Self { range, ..a };
            }
            let variable = code.state.borrow_mut().program.declare(None, code.storage(ty, range));
            then_block.push(Statement::Set(variable, a.operand_of(ty)));
            else_block.push(Statement::Set(variable, b.operand_of(ty)));
            let fingerprint = fingerprint((self.fingerprint, a.fingerprint, b.fingerprint));
            Self { code, range, ty, atom: Atom::Variable(variable), fingerprint }.shared()
        };
        let joined = then_values.into_iter().zip(else_values).map(join).collect();
        code.state.borrow_mut().program.body.push(Statement::If(self.operand_of(Type::Bool), then_block, else_block));
        joined
    }

    pub fn choose(self, then: impl FnOnce() -> Self, otherwise: impl FnOnce() -> Self) -> Self {
        self.choose_many(|| vec![then()], || vec![otherwise()])[0]
    }

    /// Branches on how this value compares with `limit`, and hands each arm the value with the bounds that hold there.
    pub fn split_many(
        self,
        (comparison, limit): (Comparison, f64),
        then: impl FnOnce(Self) -> Vec<Self>,
        otherwise: impl FnOnce(Self) -> Vec<Self>,
    ) -> Vec<Self> {
        let limit = self.like(limit);
        let given = |comparison: Comparison| self.assume(self.range.given(comparison, limit.range, self.is_int()));
        self.compare(comparison, limit)
            .choose_many(|| then(given(comparison)), || otherwise(given(comparison.negated())))
    }

    pub fn split(
        self,
        test: (Comparison, f64),
        then: impl FnOnce(Self) -> Self,
        otherwise: impl FnOnce(Self) -> Self,
    ) -> Self {
        self.split_many(test, |x| vec![then(x)], |x| vec![otherwise(x)])[0]
    }

    /// Calls `arm` with the index of the stretch between the ascending `breakpoints` that holds this value, in as few
    /// comparisons as can be.
    pub fn select(self, breakpoints: &[f64], arm: &dyn Fn(usize, Self) -> Vec<Self>) -> Vec<Self> {
        let middle = breakpoints.len() / 2;
        let Some(&breakpoint) = breakpoints.get(middle) else { return arm(0, self) };
        self.split_many(
            (Comparison::Less, breakpoint),
            |x| x.select(&breakpoints[..middle], arm),
            |x| x.select(&breakpoints[middle + 1..], &|index, x| arm(middle + 1 + index, x)),
        )
    }

    /// A constant that keeps integer work in integers.
    pub fn like(self, value: f64) -> Self {
        if self.is_int() && value.fract() == 0.0 { self.code.int(value) } else { self.code.float(value) }
    }

    /// The earlier twin of a branch's or loop's result, if there is one. The repeat is then dead code.
    fn shared(self) -> Self {
        let Atom::Variable(variable) = self.atom else { return self };
        let mut state = self.code.state.borrow_mut();
        if let Some(&earlier) = state.visible.get(&self.fingerprint) {
            return Self { atom: Atom::Variable(earlier), ..self };
        }
        state.remember(self.fingerprint, variable);
        self
    }
}
