//! Follows every path of a script with bounds, and blames the inputs behind each operation that may stop it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::facts::{Fact, join, narrow};
use crate::base::float::TINIEST;
use crate::base::interval::Interval;
use crate::program::interpret::{Domain, interpret};
use crate::program::{Expr, Native, Operator, Program, Statement, Type, VarId, marks, visit};

/// Every input is unbounded, but for the one that is `narrowed`.
pub fn blamed(program: &Program, narrowed: Option<(usize, Interval)>) -> BTreeSet<usize> {
    let mut facts = vec![Fact { range: Interval::ANY, inputs: Rc::default() }; program.variables.len()];
    for (index, input) in program.inputs.iter().enumerate() {
        let range = narrowed.filter(|(place, _)| *place == index).map_or(Interval::ANY, |(_, range)| range);
        facts[input.0] = Fact { range, inputs: Rc::new(BTreeSet::from([index])) };
    }
    let mut blame = Blame { program, blamed: BTreeSet::new() };
    interpret(&mut blame, &program.body, Cases { cases: BTreeMap::from([(0, facts)]), split_at: None });
    blame.blamed
}

struct Blame<'a> {
    program: &'a Program,
    blamed: BTreeSet<usize>,
}

/// One case, or from a test of two variables until its arms meet, one for each pair of their signs.
#[derive(Clone)]
struct Cases {
    cases: BTreeMap<usize, Vec<Fact>>,
    split_at: Option<*const Expr>,
}

impl Domain for Blame<'_> {
    type State = Cases;

    fn step(&mut self, state: &mut Cases, statement: &Statement) -> bool {
        let Some(expr) = visit::head(statement) else { return true };
        for facts in state.cases.values_mut() {
            for &variable in marks::written(statement) {
                let fact = self.stored(variable, expr, facts);
                let is_part = matches!(statement, Statement::SetField(..));
                facts[variable.0] = if is_part { fact.with(&facts[variable.0], Interval::ANY) } else { fact };
            }
        }
        true
    }

    fn branch(&mut self, state: Cases, test: &Expr) -> [Option<Cases>; 2] {
        let Cases { cases, split_at } = self.by_signs(&state, test).unwrap_or(state);
        [true, false].map(|truth| {
            let mut cases = cases.clone();
            cases.retain(|_, facts| self.expr(test, facts).range != Interval::point(f64::from(!truth)));
            cases.values_mut().for_each(|facts| narrow(test, truth, facts));
            (!cases.is_empty()).then_some(Cases { cases, split_at })
        })
    }

    fn join(&mut self, test: &Expr, held: Cases, failed: Cases) -> Cases {
        let split_at = held.split_at.filter(|&at| failed.split_at == Some(at) && !std::ptr::eq(at, test));
        let mut cases = BTreeMap::new();
        for (case, facts) in held.cases.into_iter().chain(failed.cases) {
            let case = if split_at.is_some() { case } else { 0 };
            cases.entry(case).and_modify(|known: &mut Vec<Fact>| join(known, &facts)).or_insert(facts);
        }
        Cases { cases, split_at }
    }

    /// An end that moves goes to zero if it keeps its sign, and otherwise to infinity.
    fn widen(&mut self, invariant: &mut Cases, other: Cases) -> bool {
        let mut has_changed = false;
        for facts in invariant.cases.values_mut() {
            for (fact, other) in other.cases.values().flat_map(|others| others.iter().enumerate()) {
                let (known, low) = (&facts[fact], if other.range.low >= 0.0 { 0.0 } else { f64::NEG_INFINITY });
                let range =
                    if known.range.hull(other.range) == known.range { known.range } else { Interval::at_least(low) };
                let widened = known.with(other, known.range.hull(range));
                has_changed |= widened.range != known.range || widened.inputs != known.inputs;
                facts[fact] = widened;
            }
        }
        has_changed
    }
}

impl Blame<'_> {
    /// A test such as `x + y > 0` says nothing about either variable alone, but it does once their signs are known.
    fn by_signs(&self, state: &Cases, test: &Expr) -> Option<Cases> {
        let facts = state.cases.values().next().filter(|_| state.split_at.is_none())?;
        let mut read = BTreeSet::new();
        visit::each_read(test, &mut |id| _ = read.insert(id));
        let pair = <[VarId; 2]>::try_from(Vec::from_iter(read)).ok()?;
        let are_numbers = pair.iter().all(|id| !self.program.variables[id.0].ty.is_struct());
        let signs = [Interval::at_most(-TINIEST), Interval::point(0.0), Interval::at_least(TINIEST)];
        let case = |number: usize| {
            let mut own = facts.clone();
            pair.iter()
                .zip([number / 3, number % 3])
                .for_each(|(id, sign)| own[id.0].range = own[id.0].range.meet(signs[sign]));
            pair.iter().all(|id| !own[id.0].range.is_empty()).then_some((number, own))
        };
        (are_numbers && pair.iter().any(|id| facts[id.0].range.contains(0.0)))
            .then(|| Cases { cases: (0..9).filter_map(case).collect(), split_at: Some(test) })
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

/// For `x * (x + c)`, which interval arithmetic takes to be unbounded below. Its least is `-c * c / 4`, and
/// dividing by a little less allows for rounding.
fn least_of_parabola(x: &Expr, other: &Expr) -> Option<f64> {
    let Expr::Arithmetic(Operator::Add | Operator::Subtract, same, constant) = other else { return None };
    let constant = match **constant {
        Expr::Float(value) => f64::from(value),
        Expr::Int(value) => f64::from(value),
        _ => return None,
    };
    (**same == *x).then_some(-constant * constant / 3.999)
}
