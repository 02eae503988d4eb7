//! What a script's operators and conversions compute, as terms. It must agree with the machine.

use super::lift::{Lifted, Lifter, PathState};
use super::terms::{Primitive, Terms};
use crate::base::float::Width;
use crate::base::graph::Comparison::{self, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::program::{Expr, Operator, Type};
use crate::verify::machine::Trap;

impl Lifter<'_> {
    /// One value for each field.
    pub(super) fn value(&mut self, state: &PathState, expr: &Expr) -> Vec<Lifted> {
        let ty = self.program.type_of(expr);
        match expr {
            Expr::Float(value) => vec![self.number((*value).into())],
            Expr::Double(value) => vec![self.number(*value)],
            Expr::Int(value) => vec![self.number((*value).into())],
            Expr::Bool(value) => vec![self.number((*value).into())],
            Expr::Var(variable) => self.read(state, *variable),
            Expr::Field(whole, index) => vec![self.value(state, whole)[*index]],
            Expr::Cast(to, operand) => self.value_as(state, operand, *to),
            Expr::Pack(_, fields) => fields.iter().flat_map(|field| self.value_as(state, field, ty.scalar())).collect(),
            Expr::Native(native, args) => self.native(state, *native, args),
            Expr::Negate(operand) => {
                let negated = |this: &mut Self, x: Lifted| {
                    let negated = this.built(state, &[x], |terms| terms.negate(x.term));
                    if ty.scalar() == Type::Float { negated } else { this.fitted(state, negated, Type::Int) }
                };
                self.value(state, operand).into_iter().map(|x| negated(self, x)).collect()
            }
            Expr::Arithmetic(operator, left, right) => {
                let ([left, right], ty) = self.operands(state, left, right);
                let field = |index: usize| {
                    self.operate(state, *operator, [&left, &right].map(|side| side[index % side.len()]), ty)
                };
                (0..left.len().max(right.len())).map(field).collect()
            }
            Expr::Compare(comparison, left, right) => {
                let ([left, right], _) = self.operands(state, left, right);
                if let ([a], [b]) = (&left[..], &right[..]) {
                    return vec![self.compare(state, *comparison, *a, *b)];
                }
                let equal = Vec::from_iter(
                    left.iter().zip(right.iter().cycle()).map(|(&a, &b)| self.compare(state, Equal, a, b)),
                );
                let all =
                    self.built(state, &equal, |terms| terms.all(&Vec::from_iter(equal.iter().map(|test| test.term))));
                vec![if *comparison == Equal { all } else { self.built(state, &[all], |terms| terms.not(all.term)) }]
            }
            Expr::Not(operand) => {
                let truth = self.truth(state, operand);
                vec![self.built(state, &[truth], |terms| terms.not(truth.term))]
            }
            Expr::And(left, right) | Expr::Or(left, right) => {
                let (first, goes_on) = (self.truth(state, left), matches!(expr, Expr::And(..)));
                let further =
                    self.given(state.clone(), first.term, goes_on).filter(|_| first.range.contains(goes_on.into()));
                let second = further.map_or(first, |state| self.truth(&state, right));
                let join = |terms: &mut Terms| {
                    if goes_on { terms.all(&[first.term, second.term]) } else { terms.any(first.term, second.term) }
                };
                vec![self.built(state, &[first, second], join)]
            }
        }
    }

    pub(super) fn value_as(&mut self, state: &PathState, expr: &Expr, to: Type) -> Vec<Lifted> {
        let (from, fields) = (self.program.type_of(expr).scalar(), self.value(state, expr));
        fields.into_iter().map(|field| self.convert(state, field, from, to.scalar())).collect()
    }

    pub(super) fn truth(&mut self, state: &PathState, expr: &Expr) -> Lifted {
        self.value_as(state, expr, Type::Bool)[0]
    }

    /// Both sides, with the type of number that they are worked in.
    fn operands(&mut self, state: &PathState, left: &Expr, right: &Expr) -> ([Vec<Lifted>; 2], Type) {
        let ty = self.program.type_of(left).scalar().with(self.program.type_of(right).scalar());
        ([left, right].map(|side| self.value_as(state, side, ty)), ty)
    }

    pub(super) fn number(&mut self, value: f64) -> Lifted {
        Lifted { term: self.terms.number(value), range: Interval::point(value), may_be_nan: value.is_nan() }
    }

    /// The term that `build` makes of `operands`, with its bounds by plain interval arithmetic.
    pub(super) fn built(
        &mut self,
        state: &PathState,
        operands: &[Lifted],
        build: impl FnOnce(&mut Terms) -> NodeId,
    ) -> Lifted {
        let term = build(self.terms);
        self.bounded(state, term, &mut operands.to_vec())
    }

    fn bounded(&mut self, state: &PathState, term: NodeId, known: &mut Vec<Lifted>) -> Lifted {
        let negation = |operand: &Lifted| self.terms.negated(operand.term) == Some(term);
        if let Some(&value) = known.iter().find(|value| value.term == term) {
            return value;
        } else if let Some(&negated) = known.iter().find(|operand| negation(operand)) {
            return Lifted { term, range: -negated.range, ..negated };
        }
        let node = self.terms[term].clone();
        let args = if matches!(node.op, Primitive::Unknown(..)) { &[] } else { &node.args[..] };
        let args = Vec::from_iter(args.iter().map(|&arg| self.bounded(state, arg, known)));
        let range = self
            .terms
            .range(term, |arg| args.iter().find(|value| value.term == arg).map_or(Interval::ANY, |value| value.range));
        let has_nan = args.iter().any(|arg| arg.may_be_nan)
            || node.op.may_give_nan(&Vec::from_iter(args.iter().map(|arg| arg.range)));
        let value = match node.op {
            Primitive::Test(_) if has_nan => Lifted { term, range: Interval::TRUTH, may_be_nan: false },
            _ => Lifted { term, range, may_be_nan: has_nan },
        };
        known.push(self.noted(state, value));
        known[known.len() - 1]
    }

    pub(super) fn compare(&mut self, state: &PathState, comparison: Comparison, a: Lifted, b: Lifted) -> Lifted {
        let term = self.terms.compare(comparison, a.term, b.term);
        let of_numbers = match a.range.compare(comparison, b.range) {
            _ if a.range.is_empty() || b.range.is_empty() => Interval::EMPTY,
            Some(truth) => Interval::point(truth.into()),
            None => Interval::TRUTH,
        };
        let of_nan = if a.may_be_nan || b.may_be_nan || of_numbers.is_empty() {
            Interval::point((comparison == NotEqual).into())
        } else {
            of_numbers
        };
        self.noted(state, Lifted { term, range: of_numbers.hull(of_nan), may_be_nan: false })
    }

    /// Obliges the script never to have `x` compare so with `limit`, and gives `x` as it is if it does not.
    pub(super) fn forbid(
        &mut self,
        state: &PathState,
        trap: Trap,
        x: Lifted,
        (comparison, limit): (Comparison, f64),
    ) -> Lifted {
        let limit = self.number(limit);
        let mut violation = self.compare(state, comparison, x, limit);
        if x.may_be_nan && !trap.halts() {
            violation.range = Interval::TRUTH;
        }
        self.require(state, trap, violation);
        let range = if comparison == Equal {
            x.range
        } else {
            self.values_given(x.term, x.range, comparison.negated(), limit.range)
        };
        Lifted { range, ..x }
    }

    pub(super) fn operate(&mut self, state: &PathState, operator: Operator, [a, b]: [Lifted; 2], ty: Type) -> Lifted {
        let sector = self.sector(state, [a, b]).filter(|_| operator == Operator::Divide);
        // The sum and the difference are both zero wherever the larger side is.
        let has_divisor = sector.is_some_and(|sides| sides.iter().any(|side| !side.contains(0.0)));
        if operator == Operator::Divide && !has_divisor {
            self.forbid(state, Trap::DivisionByZero, b, (Equal, 0.0));
        }
        let mut exact = self.built(state, &[a, b], |terms| match operator {
            Operator::Add => terms.add(a.term, b.term),
            Operator::Subtract => terms.subtract(a.term, b.term),
            Operator::Multiply => terms.multiply(a.term, b.term),
            Operator::Divide => terms.divide(a.term, b.term),
        });
        if sector.is_some() {
            exact.range = exact.range.meet(Interval::around_zero(1.0));
        }
        match (ty, operator) {
            (Type::Float, _) => self.rounded(state, exact),
            (_, Operator::Divide) => {
                exact.range = exact.range.meet(Interval::around_zero(a.range.magnitude()));
                let whole = self.truncated(state, exact);
                self.fitted(state, whole, Type::Int)
            }
            _ => self.fitted(state, exact, Type::Int),
        }
    }

    /// As a step leaves it.
    pub(super) fn rounded(&mut self, state: &PathState, exact: Lifted) -> Lifted {
        self.rounded_to(state, exact, self.options.width)
    }

    pub(super) fn rounded_to(&mut self, state: &PathState, exact: Lifted, width: Width) -> Lifted {
        let term = self.terms.round(exact.term, width);
        let range = if self.terms.rounds() { Primitive::Round(width).range(&[exact.range]) } else { exact.range };
        self.noted(state, Lifted { term, range, ..exact })
    }

    pub(super) fn truncated(&mut self, state: &PathState, x: Lifted) -> Lifted {
        let term = match x.range {
            _ if self.terms.is_whole(x.term) => x.term,
            range if range.low >= 0.0 => self.terms.floor(x.term),
            range if range.high <= 0.0 => self.terms.ceil(x.term),
            _ => {
                let (down, up) = (self.terms.floor(x.term), self.terms.ceil(x.term));
                let is_positive = self.terms.compare_with(GreaterOrEqual, x.term, 0.0);
                self.terms.select(is_positive, down, up)
            }
        };
        self.noted(state, Lifted { term, range: x.range.map(f64::trunc), ..x })
    }

    /// A whole number as an `Int` or a `Short` holds it.
    pub(super) fn fitted(&mut self, state: &PathState, whole: Lifted, ty: Type) -> Lifted {
        let limits =
            if ty == Type::Short { [i16::MIN.into(), i16::MAX.into()] } else { [i32::MIN, i32::MAX] }.map(f64::from);
        let all = Interval::new(limits[0], limits[1]);
        if all.covers(whole.range) && !whole.may_be_nan {
            return whole;
        }
        if self.options.allows_overflow {
            return Lifted { term: self.terms.unknown(all, true, &[whole.term]), range: all, may_be_nan: false };
        }
        self.forbid(state, Trap::ConversionOverflow, whole, (Less, limits[0]));
        self.forbid(state, Trap::ConversionOverflow, whole, (Greater, limits[1]));
        Lifted { range: whole.range.meet(all), may_be_nan: false, ..whole }
    }

    pub(super) fn convert(&mut self, state: &PathState, x: Lifted, from: Type, to: Type) -> Lifted {
        match (from, to) {
            _ if from == to => x,
            (_, Type::Float) if self.program.is_wide => x,
            (_, Type::Float) => self.rounded(state, x),
            (_, Type::Bool) => {
                let zero = self.number(0.0);
                self.compare(state, NotEqual, x, zero)
            }
            _ => {
                let whole = self.truncated(state, x);
                self.fitted(state, whole, to)
            }
        }
    }

    /// The larger or the smaller. With a NaN, it is `b`.
    pub(super) fn extreme(&mut self, state: &PathState, comparison: Comparison, a: Lifted, b: Lifted) -> Lifted {
        let (term, range) = match comparison {
            LessOrEqual => (self.terms.min(a.term, b.term), a.range.min(b.range)),
            _ => (self.terms.max(a.term, b.term), a.range.max(b.range)),
        };
        self.noted(
            state,
            Lifted { term, range: if a.may_be_nan { range.hull(b.range) } else { range }, may_be_nan: b.may_be_nan },
        )
    }
}
