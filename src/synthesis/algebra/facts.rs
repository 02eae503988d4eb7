//! What is known of a class for every input: sound bounds, and its value if it is constant.

use egg::{DidMerge, merge_max, merge_min};
use num_traits::{CheckedAdd, CheckedMul, Zero};

use super::term::{Head, Rational};
use crate::base::graph::Comparison;
use crate::base::interval::Interval;
use crate::formula::bounds::enclose;
use crate::formula::{Builtin, Op, Spatial};

/// Bounds on a cycle of classes can close in for ever, so a gain below this part is not passed on.
const LEAST_GAIN: f64 = 0.05;
/// The size of a call, in terms.
const CALL_SIZE: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub struct ClassFacts {
    /// Of a vector, it holds every component.
    pub range: Interval,
    /// It may be true of a range that reaches zero.
    pub is_nonzero: bool,
    pub is_constant: bool,
    pub number: Option<Rational>,
    /// Of its smallest term, written as a tree.
    pub size: u32,
}

impl ClassFacts {
    pub fn within(range: Interval) -> Self {
        Self { range, is_nonzero: !range.contains(0.0), is_constant: false, number: None, size: 1 }
    }

    pub fn of_number(number: Rational) -> Self {
        let [over, under] = [number.numer(), number.denom()].map(|&part| match part as f64 {
            value if value.abs() < 1.0 / f64::EPSILON => Interval::point(value),
            value => Interval::new(value.next_down(), value.next_up()),
        });
        Self { is_constant: true, number: Some(number), ..Self::within(over / under) }
    }

    /// Of an operation on `args`, which has this `range`.
    pub fn of_result(head: Head, range: Interval, args: &[Self]) -> Self {
        let number = folded(head, args).or_else(|| {
            let is_settled = head.op().is_some() && range.width() == 0.0 && args.iter().all(|arg| arg.is_constant);
            (is_settled && range.low == f64::from(range.low as i32)).then(|| (range.low as i64).into())
        });
        if let Some(number) = number {
            return Self::of_number(number);
        }
        let is_nonzero = match (head, args) {
            (Head::Multiply, [a, b]) => a.is_nonzero && b.is_nonzero,
            (Head::Add, [a, b]) => {
                let have_one_sign = a.range.low.min(b.range.low) >= 0.0 || a.range.high.max(b.range.high) <= 0.0;
                have_one_sign && (a.is_nonzero || b.is_nonzero)
            }
            (Head::Call(Builtin::Exp), _) => true,
            (Head::Power | Head::Alias(_) | Head::Call(Builtin::Abs | Builtin::Cbrt), [x, ..]) => x.is_nonzero,
            _ => false,
        };
        Self {
            range,
            is_nonzero: is_nonzero || !range.contains(0.0),
            is_constant: args.iter().all(|arg| arg.is_constant),
            number: None,
            size: args.iter().fold(own_size(head), |size, arg| size.saturating_add(arg.size)),
        }
    }

    /// Adds what is known of another term of the same value.
    pub fn merge(&mut self, other: Self) -> DidMerge {
        let both = self.range.meet(other.range);
        let gains = |range: Interval| {
            let sign = |range: Interval| [range.low >= 0.0, range.high <= 0.0, range.contains(0.0)];
            both.width() < (1.0 - LEAST_GAIN) * range.width() || sign(both) != sign(range)
        };
        let by_ranges = DidMerge(gains(self.range), gains(other.range));
        self.range = both;
        by_ranges
            | merge_max(&mut self.is_nonzero, other.is_nonzero)
            | merge_max(&mut self.is_constant, other.is_constant)
            | merge_max(&mut self.number, other.number)
            | merge_min(&mut self.size, other.size)
    }

    /// Whether it surely compares so with zero.
    pub fn is(self, comparison: Comparison) -> bool {
        match comparison {
            Comparison::NotEqual => self.is_nonzero,
            Comparison::Greater => self.is_nonzero && self.range.low >= 0.0,
            Comparison::Less => self.is_nonzero && self.range.high <= 0.0,
            _ => self.range.compare(comparison, Interval::ZERO) == Some(true),
        }
    }

    /// With what follows if it compares so with a value in `limit`.
    pub fn given(self, comparison: Comparison, limit: Interval) -> Self {
        use Comparison::*;
        let range = self.range.meet(match comparison {
            Less | LessOrEqual => Interval::at_most(limit.high),
            Greater | GreaterOrEqual => Interval::at_least(limit.low),
            Equal => limit,
            NotEqual => Interval::ANY,
        });
        let misses_zero = Interval::ZERO.compare(comparison, limit) == Some(false);
        Self { range, is_nonzero: self.is_nonzero || misses_zero || !range.contains(0.0), ..self }
    }

    pub fn whole(self) -> Option<i64> {
        self.number.filter(Rational::is_integer).map(|number| number.to_integer())
    }
}

pub fn own_size(head: Head) -> u32 {
    if matches!(head, Head::Call(_) | Head::Tail(_)) { CALL_SIZE } else { 1 }
}

fn folded(head: Head, args: &[ClassFacts]) -> Option<Rational> {
    let &[a, b] = args else { return None };
    let number = match head {
        Head::Add => a.number?.checked_add(&b.number?),
        Head::Multiply => a.number?.checked_mul(&b.number?),
        Head::Power => whole_power(a.number?, b.whole()?),
        _ => None,
    };
    // Its negative must fit too.
    number.filter(|number| *number.numer() != i64::MIN)
}

pub fn whole_power(base: Rational, exponent: i64) -> Option<Rational> {
    let power = num_traits::checked_pow(base, usize::from(u8::try_from(exponent.unsigned_abs()).ok()?))?;
    if exponent >= 0 { Some(power) } else { (!power.is_zero()).then(|| power.recip()) }
}

/// Whether an operation surely has a value. A rule makes a tangent or a tail only where that follows from its left side.
pub fn is_defined(head: Head, args: &[ClassFacts]) -> bool {
    use Builtin::*;
    use Comparison::{Greater, GreaterOrEqual};
    match (head, args) {
        (Head::Power, [base, exponent]) => match exponent.whole() {
            Some(whole) => whole >= 0 || base.is_nonzero,
            None => base.is(Greater) || base.is(GreaterOrEqual) && exponent.is(GreaterOrEqual),
        },
        (Head::Call(Ln), [x]) => x.is(Greater),
        (Head::Call(Asin | Acos | Asind | Acosd), [x]) => x.range.magnitude() <= 1.0,
        (Head::Spatial(Spatial::Divide), [_, divisor]) => divisor.is_nonzero,
        _ => true,
    }
}

/// Encloses an operation's values, and what a guard gives where it has none.
pub fn range_of(op: &Op, args: &[ClassFacts]) -> Interval {
    let head = |builtin: Builtin| if builtin == Builtin::Pow { Head::Power } else { Head::Call(builtin) };
    match op {
        // Within the slack of a test, either arm may be taken.
        Op::Compare(_) | Op::Not => Interval::ANY,
        Op::If => args[1].range.hull(args[2].range),
        Op::Call(Builtin::Log2 | Builtin::Log10 | Builtin::Log | Builtin::Root) | Op::Root(_) => Interval::ANY,
        Op::Call(builtin) if !is_defined(head(*builtin), args) => Interval::ANY,
        _ => enclose(op, std::array::from_fn(|index| args.get(index).map_or(Interval::ANY, |arg| arg.range))),
    }
}

/// Encloses each component of a vector operation's result.
pub fn spatial_range(operation: Spatial, args: &[ClassFacts]) -> Interval {
    let (a, b) = (args[0].range, args[args.len() - 1].range);
    // No vector is twice as long as its largest component.
    let length = 2.0 * a.magnitude();
    match operation {
        Spatial::Add => a + b,
        Spatial::Subtract => a - b,
        Spatial::Negate => -a,
        Spatial::Multiply | Spatial::Scale => a * b,
        Spatial::Divide => a / b,
        Spatial::Dot => a * b * Interval::point(3.0),
        Spatial::Cross => a * b + -(a * b),
        Spatial::Length => Interval::new(a.mignitude, length),
        Spatial::Rotate | Spatial::Unrotate => Interval::around_zero(length),
        Spatial::Normalize | Spatial::Direction => Interval::around_zero(1.0),
        Spatial::Rotation | Spatial::Compose | Spatial::Slerp => Interval::ANY,
    }
}
