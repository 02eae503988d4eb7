//! Sound bounds on each operation's values, wherever it has one.

use super::value::sign;
use super::{Builtin, Formula, Op};
use crate::base::elementary::Elementary;
use crate::base::float::to_f32;
use crate::base::interval::Interval;

/// A larger whole power is bounded through its logarithm.
const HIGHEST_MULTIPLIED: f64 = 64.0;

pub fn degree() -> Interval {
    Interval::pi() / Interval::point(180.0)
}

/// Adds a range for each node that has none yet.
pub fn extend(ranges: &mut Vec<Interval>, formula: &Formula, input: impl Fn(usize) -> Interval) {
    for node in formula.graph.ids().skip(ranges.len()).map(|id| &formula.graph[id]) {
        let args = std::array::from_fn(|place| node.args.get(place).map_or(Interval::ANY, |arg| ranges[arg.index()]));
        ranges.push(if let Op::Input(index) = node.op { input(index) } else { enclose(&node.op, args) });
    }
}

/// The same, for the ranges of the formula's own inputs.
pub fn extend_over_inputs(ranges: &mut Vec<Interval>, formula: &Formula) {
    extend(ranges, formula, |index| Interval::new(formula.inputs[index].low, formula.inputs[index].high));
}

/// It holds the 0 of a division's guard too.
pub fn enclose(op: &Op, [x, y, z]: [Interval; 3]) -> Interval {
    match op {
        Op::Literal(literal) => match literal.value() {
            value if value.fract() == 0.0 && value < 1.0 / f64::EPSILON || to_f32(value) == value => {
                Interval::point(value)
            }
            value => Interval::new(value.next_down(), value.next_up()),
        },
        Op::Negate => -x,
        Op::Add => x + y,
        Op::Subtract => x - y,
        Op::Multiply => x * y,
        Op::Divide => x.divided_or_zero(y),
        Op::Remainder => Interval::around_zero(y.magnitude()).meet(x.hull(Interval::ZERO)),
        Op::Compare(comparison) => {
            x.compare(*comparison, y).map_or(Interval::TRUTH, |truth| Interval::point(truth.into()))
        }
        Op::Not => Interval::point(1.0) - x,
        Op::If if x == Interval::ZERO => z,
        Op::If if x.low == 1.0 => y,
        Op::If => y.hull(z),
        Op::Call(builtin) => of_call(*builtin, [x, y, z]),
        Op::Tail(tail) => Elementary::Tail(*tail).range(x),
        Op::Integer(operation) => operation.range(x, y),
        Op::Table(table) => table.range(x),
        Op::Root(equation) => equation.roots(&[x, y, z]),
        Op::Bound(_) => Interval::new(x.low, y.high),
        Op::Input(_) | Op::Close(_) => Interval::ANY,
    }
}

fn of_call(builtin: Builtin, [x, y, z]: [Interval; 3]) -> Interval {
    use Builtin::*;
    let arccosine = || Interval::pi() * Interval::point(0.5) - Elementary::Asin.range(x);
    let bearing = || Interval::new(if x.low >= 0.0 { 0.0 } else { -Interval::pi().high }, Interval::pi().high);
    let ln = |x: Interval| Elementary::Ln.range(x);
    match builtin {
        Sin => Elementary::Sin.range(x),
        Cos => Elementary::Cos.range(x),
        Tan => Elementary::Tan.range(x),
        Sind => Elementary::Sin.range(x * degree()).meet(sign_of_wave(x, Interval::new(0.0, 180.0))),
        Cosd => Elementary::Cos.range(x * degree()).meet(sign_of_wave(x, Interval::around_zero(90.0))),
        Tand => Elementary::Tan.range(x * degree()),
        Asin => Elementary::Asin.range(x),
        Acos => arccosine().max(Interval::ZERO),
        Atan => Elementary::Atan.range(x),
        Atan2 => bearing(),
        Asind => (Elementary::Asin.range(x) / degree()).meet(Interval::around_zero(90.0)),
        Acosd => (arccosine() / degree()).meet(Interval::new(0.0, 180.0)),
        Atand => (Elementary::Atan.range(x) / degree()).meet(Interval::around_zero(90.0)),
        Atan2d => (bearing() / degree()).meet(Interval::around_zero(180.0)),
        Exp => Elementary::Exp.range(x),
        Ln => ln(x),
        Sinh => Elementary::Sinh.range(x),
        Cosh => Elementary::Cosh.range(x),
        Tanh => Elementary::Tanh.range(x),
        Erf => Elementary::Erf.range(x),
        Pow => power_range(x, y),
        Sqrt => x.sqrt(),
        Cbrt => {
            let third = Elementary::power(Interval::point(1.0) / Interval::point(3.0));
            third.range(x) - third.range(-x)
        }
        Abs => x.abs(),
        Sign => x.map(sign),
        Floor => x.map(f64::floor),
        Ceil => x.map(f64::ceil),
        Round => x.map(f64::round),
        Trunc => x.map(f64::trunc),
        Frac | Smoothstep => Interval::TRUTH,
        Mod => y.hull(Interval::ZERO),
        Wrap => y.hull(z),
        Min => x.min(y),
        Max => x.max(y),
        Clamp => x.max(y).min(z),
        Lerp if Interval::TRUTH.covers(z) => Interval::new(x.low.min(y.low), x.high.max(y.high)),
        Lerp => x + (y - x) * z,
        Deg => x / degree(),
        Rad => x * degree(),
        Exp2 => Elementary::Exp.range(x * ln(Interval::point(2.0))),
        Exp10 => Elementary::Exp.range(x * ln(Interval::point(10.0))),
        Log2 => ln(x) / ln(Interval::point(2.0)),
        Log10 => ln(x) / ln(Interval::point(10.0)),
        Log => ln(x) / ln(y),
        Root if x.low >= 0.0 => power_range(x, Interval::point(1.0) / y),
        Root => Interval::ANY,
        Hypot => (x.square() + y.square()).sqrt(),
    }
}

/// The rounding of pi would carry a wave of degrees across zero at the ends of its `hump`.
fn sign_of_wave(x: Interval, hump: Interval) -> Interval {
    if hump.covers(x) { Interval::at_least(0.0) } else { Interval::ANY }
}

fn power_range(base: Interval, exponent: Interval) -> Interval {
    let whole = Some(exponent.low).filter(|low| exponent.width() == 0.0 && low.fract() == 0.0);
    match whole.filter(|whole| whole.abs() <= HIGHEST_MULTIPLIED) {
        _ if base.is_empty() || exponent.is_empty() => Interval::EMPTY,
        Some(whole) => {
            let raised = |x: Interval| (0..whole.abs() as u32).fold(Interval::point(1.0), |power, _| power * x);
            let [low, high] = [base.low, base.high].map(|end| raised(Interval::point(end)));
            let power = if whole % 2.0 == 0.0 { raised(base.abs()) } else { Interval::new(low.low, high.high) };
            if whole < 0.0 { Interval::point(1.0) / power } else { power }
        }
        None if base.low < 0.0 && exponent.low.ceil() <= exponent.high => Interval::ANY,
        None if base.high <= 0.0 => Interval::TRUTH,
        None if exponent.low > 0.0 || exponent.high < 0.0 => Elementary::power(exponent).range(base),
        None if base.low <= 0.0 => Interval::at_least(0.0),
        None => Elementary::Exp.range(exponent * Elementary::Ln.range(base)),
    }
}
