//! Follows every path of a script with bounds, and blames the inputs behind each operation that may stop it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::facts::{Fact, join, narrow};
use crate::base::interval::{Interval, TINIEST};
use crate::program::{Expr, Native, Operator, Program, Statement, Type, VarId, visit};

/// Every input is unbounded, but for the one that is `narrowed`.
pub fn blamed(program: &Program, narrowed: Option<(usize, Interval)>) -> BTreeSet<usize> {
    let mut has_loop = false;
    visit::each_statement(&program.body, &mut |statement| has_loop |= matches!(statement, Statement::While(..)));
    let mut facts = vec![Fact { range: Interval::ANY, inputs: Rc::default() }; program.variables.len()];
    for (index, input) in program.inputs.iter().enumerate() {
        let range =
            narrowed.filter(|(place, _)| *place == index && !has_loop).map_or(Interval::ANY, |(_, range)| range);
        facts[input.0] = Fact { range, inputs: Rc::new(BTreeSet::from([index])) };
    }
    let mut walk = Walk { program, blamed: BTreeSet::new(), has_loop, is_by_signs: false };
    walk.block(&program.body, &mut facts);
    walk.blamed
}

struct Walk<'a> {
    program: &'a Program,
    blamed: BTreeSet<usize>,
    /// A loop is followed only once, so its bounds are too rough to rule a path out.
    has_loop: bool,
    is_by_signs: bool,
}

impl Walk<'_> {
    /// Returns whether its end can be reached.
    fn block(&mut self, statements: &[Statement], facts: &mut Vec<Fact>) -> bool {
        for (index, statement) in statements.iter().enumerate() {
            if let Some(pair) = self.related_pair(statement, facts) {
                // After a `return`, the rest of the block is the other arm.
                let returns =
                    matches!(statement, Statement::If(_, then, _) if matches!(then.last(), Some(Statement::Return(_))));
                let reaches_end =
                    self.by_signs(pair, if returns { &statements[index..] } else { &statements[index..=index] }, facts);
                if returns || !reaches_end {
                    return reaches_end;
                }
                continue;
            }
            match statement {
                Statement::Set(variable, expr) => facts[variable.0] = self.stored(*variable, expr, facts),
                Statement::SetField(variable, _, expr) => {
                    facts[variable.0] = self.expr(expr, facts).with(&facts[variable.0], Interval::ANY);
                }
                Statement::SetAxes(axes, _, rotator) => {
                    let fact = Fact { range: Interval::ANY, ..self.expr(rotator, facts) };
                    axes.iter().for_each(|axis| facts[axis.0] = fact.clone());
                }
                Statement::Return(result) => {
                    if let Some((_, expr)) = result {
                        self.expr(expr, facts);
                    }
                    return false;
                }
                Statement::If(test, then, otherwise) => {
                    let outcomes = self.expr(test, facts).range;
                    let mut other = facts.clone();
                    narrow(test, true, facts);
                    narrow(test, false, &mut other);
                    let [may_fail, may_hold] =
                        [0.0, 1.0].map(|truth| self.has_loop || outcomes != Interval::point(1.0 - truth));
                    match (may_hold && self.block(then, facts), may_fail && self.block(otherwise, &mut other)) {
                        (true, true) => join(facts, &other),
                        (false, true) => *facts = other,
                        (true, false) => {}
                        (false, false) => return false,
                    }
                }
                Statement::While(test, body) => {
                    let before = facts.clone();
                    self.block(body, facts);
                    for (fact, before) in
                        facts.iter_mut().zip(before).filter(|(fact, before)| fact.range != before.range)
                    {
                        // Our loops only ever scale a positive value, or shift one.
                        let stays_positive = fact.range.low > 0.0 && before.range.low > 0.0;
                        *fact =
                            fact.with(&before, if stays_positive { Interval::at_least(0.0) } else { Interval::ANY });
                    }
                    narrow(test, false, facts);
                }
            }
        }
        true
    }

    /// The two variables of a test such as `x + y > 0`, which says nothing about either alone, if one may be zero.
    fn related_pair(&self, statement: &Statement, facts: &[Fact]) -> Option<[VarId; 2]> {
        let Statement::If(test, ..) = statement else { return None };
        let mut read = BTreeSet::new();
        visit::each_read(test, &mut |id| _ = read.insert(id));
        let pair = <[VarId; 2]>::try_from(Vec::from_iter(read)).ok()?;
        let is_open = |id: &VarId| facts[id.0].range.contains(0.0);
        let are_numbers = pair.iter().all(|id| !self.program.variables[id.0].ty.is_struct());
        (!self.has_loop && !self.is_by_signs && are_numbers && pair.iter().any(is_open)).then_some(pair)
    }

    /// Follows the statements once for each sign of each variable.
    fn by_signs(&mut self, pair: [VarId; 2], statements: &[Statement], facts: &mut Vec<Fact>) -> bool {
        let signs = [Interval::at_most(-TINIEST), Interval::point(0.0), Interval::at_least(TINIEST)];
        let mut ends: Option<Vec<Fact>> = None;
        self.is_by_signs = true;
        for case in signs.into_iter().flat_map(|first| signs.map(|second| [first, second])) {
            let mut own = facts.clone();
            pair.iter().zip(case).for_each(|(id, sign)| own[id.0].range = own[id.0].range.meet(sign));
            if pair.iter().all(|id| !own[id.0].range.is_empty()) && self.block(statements, &mut own) {
                ends.iter().for_each(|earlier| join(&mut own, earlier));
                ends = Some(own);
            }
        }
        self.is_by_signs = false;
        ends.map(|ends| *facts = ends).is_some()
    }

    fn stored(&mut self, variable: VarId, expr: &Expr, facts: &[Fact]) -> Fact {
        let fact = self.expr(expr, facts);
        if self.program.variables[variable.0].ty == Type::Float { fact } else { Fact { range: Interval::ANY, ..fact } }
    }

    fn expr(&mut self, expr: &Expr, facts: &[Fact]) -> Fact {
        let constant = |value: f64| Fact { range: Interval::point(value), inputs: Rc::default() };
        match expr {
            Expr::Float(value) => constant(f64::from(*value)),
            Expr::Int(value) => constant(f64::from(*value)),
            Expr::Bool(value) => constant(f64::from(*value)),
            Expr::Var(variable) => facts[variable.0].clone(),
            Expr::Cast(Type::Float, operand) => self.expr(operand, facts),
            Expr::Not(operand) | Expr::Cast(_, operand) | Expr::Field(operand, _) => {
                Fact { range: Interval::ANY, ..self.expr(operand, facts) }
            }
            Expr::Negate(operand) => {
                let fact = self.expr(operand, facts);
                Fact { range: -fact.range, ..fact }
            }
            Expr::Compare(comparison, left, right) => {
                let (a, b) = (self.expr(left, facts), self.expr(right, facts));
                let outcome =
                    a.range.compare(*comparison, b.range).filter(|_| !a.range.is_empty() && !b.range.is_empty());
                a.with(&b, outcome.map_or(Interval::TRUTH, |truth| Interval::point(f64::from(truth))))
            }
            Expr::And(left, right) | Expr::Or(left, right) => {
                self.expr(left, facts).with(&self.expr(right, facts), Interval::TRUTH)
            }
            Expr::Arithmetic(operator, left, right) => {
                let (a, b) = (self.expr(left, facts), self.expr(right, facts));
                self.blame(&b, *operator == Operator::Divide && b.range.contains(0.0));
                let range = match operator {
                    Operator::Add => a.range + b.range,
                    Operator::Subtract => a.range - b.range,
                    Operator::Multiply if left == right => a.range.square(),

                    Operator::Multiply => (a.range * b.range)
                        .meet(least_of_parabola(left, right).map_or(Interval::ANY, Interval::at_least)),
                    Operator::Divide => a.range / b.range,
                };
                // Integers wrap, and their quotient loses its fraction.
                let is_whole = self.program.type_of(expr) == Type::Int;
                let is_modelled =
                    !is_whole || *operator != Operator::Divide && range.magnitude() <= f64::from(i32::MAX);
                a.with(&b, if is_modelled { range.rounded() } else { Interval::ANY })
            }
            Expr::Pack(_, fields) => {
                fields.iter().fold(constant(0.0), |all, field| all.with(&self.expr(field, facts), Interval::ANY))
            }
            Expr::Native(native, args) => {
                let is_square = *native == Native::Dot && args[0] == args[1];
                let args: Vec<Fact> = args.iter().map(|arg| self.expr(arg, facts)).collect();
                let range = if is_square { Interval::at_least(0.0) } else { self.native(*native, &args) };
                args.iter().fold(constant(0.0), |all, arg| all.with(arg, range))
            }
        }
    }

    fn native(&mut self, native: Native, args: &[Fact]) -> Interval {
        use Native::*;
        let (first, last) = (args[0].range, &args[args.len() - 1]);
        match native {
            Sqrt | Pow => {
                self.blame(&args[0], first.low < 0.0 || native == Pow && first.low == 0.0 && last.range.low < 0.0)
            }
            Ln => self.blame(last, first.low <= 0.0),
            Asin | Acos | AsinDegrees | AcosDegrees => self.blame(last, first.magnitude() > 1.0),
            Remainder | RemainderInt => self.blame(last, last.range.contains(0.0)),
            _ => {}
        }
        match native {
            Sqrt => first.sqrt(),
            Abs => first.abs(),
            Hypot => Interval::at_least(first.mignitude.max(last.range.mignitude)),
            Square => first.square().rounded(),
            Exp | Pow | Length | LengthSquared => Interval::at_least(0.0),
            Sin | Cos | SinDegrees | CosDegrees => Interval::around_zero(1.0),
            Min | MinInt => first.min(last.range),
            Max | MaxInt => first.max(last.range),
            Clamp | ClampInt => first.max(args[1].range).min(last.range),
            _ => Interval::ANY,
        }
    }

    fn blame(&mut self, fact: &Fact, can_stop: bool) {
        if can_stop {
            self.blamed.extend(fact.inputs.iter());
        }
    }
}

/// For `x * (x + c)`, which interval arithmetic takes to be unbounded below.
fn least_of_parabola(x: &Expr, other: &Expr) -> Option<f64> {
    let Expr::Arithmetic(Operator::Add | Operator::Subtract, same, constant) = other else { return None };
    let constant = match **constant {
        Expr::Float(value) => f64::from(value),
        Expr::Int(value) => f64::from(value),
        _ => return None,
    };
    (**same == *x).then_some(-constant * constant / 3.999)
}
