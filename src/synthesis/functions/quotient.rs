//! `floor`, `ceil`, `trunc` and `round` of one integer over another, exact even where a float cannot hold the integers.
//! A divisor of zero gives 0.

use crate::base::float::{ALL_WHOLE, EXACT_INTEGERS};
use crate::base::graph::Comparison::{Equal, Greater, GreaterOrEqual, Less};
use crate::base::interval::Interval;
use crate::synthesis::builder::Value;

/// Makes a quotient in floats too small, whatever its five roundings do: they come to at most 3e-7.
const SHORTFALL: f64 = 0.999_999;
/// So the estimate is short by less than this share, before its fraction is dropped.
const MOST_SHORTFALL: f64 = 1.4e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quotient {
    Floor,
    Ceil,
    Trunc,
    Round,
}

impl Quotient {
    pub fn rounded(self, ratio: f64) -> f64 {
        match self {
            Self::Floor => ratio.floor(),
            Self::Ceil => ratio.ceil(),
            Self::Trunc => ratio.trunc(),
            Self::Round => ratio.round(),
        }
    }

    pub fn range(self, a: Interval, b: Interval) -> Interval {
        let defined = (a / b.beyond(1.0)).meet(Interval::around_zero(a.magnitude())).map(|ratio| self.rounded(ratio));
        if b.contains(0.0) { defined.hull(Interval::point(0.0)) } else { defined }
    }

    pub fn write<'b>(self, a: Value<'b>, b: Value<'b>) -> Value<'b> {
        let (a, b) = (a.whole(), b.whole());
        if self.is_best_in_floats(a, b) {
            let ratio = a.divided_or_zero(b);
            return match self {
                Self::Floor => ratio.floor(),
                Self::Ceil => ratio.ceil(),
                Self::Trunc => ratio.trunc(),
                Self::Round if ratio.range.low >= 0.0 => (ratio + 0.5).floor(),
                Self::Round => ratio.round(),
            };
        }
        let signed = |b: Value<'b>| {
            if self == Self::Trunc && a.code.abilities.target.divides_integers {
                return a.integer_division(b);
            }
            b.split((Less, 0.0), |b| self.by_positive(-a, -b), |b| self.by_positive(a, b))
        };
        b.split((Equal, 0.0), |b| b.like(0.0), signed)
    }

    /// A quotient that is not on a jump is at least `1 / b` from it, which rounding cannot bridge while `a` is at most
    /// 2^24. Rounding to the nearest has half that distance, and rounds twice.
    fn is_best_in_floats(self, a: Value, b: Value) -> bool {
        let (dividend, divisor) = (a.range.magnitude(), b.range.magnitude());
        let size = if self == Self::Round { 4.0 * dividend + 2.0 * divisor } else { dividend.max(divisor) };
        let is_one_division = match self {
            Self::Trunc => true,
            Self::Floor => a.range.low.min(b.range.low) >= 0.0,
            Self::Round => a.range.low >= 0.0 && b.as_constant().is_some_and(|b| b > 0.0),
            Self::Ceil => false,
        };
        size <= EXACT_INTEGERS && !(is_one_division && a.code.abilities.target.divides_integers)
    }

    fn by_positive<'b>(self, a: Value<'b>, b: Value<'b>) -> Value<'b> {
        let (one, divided) = (a.code.int(1.0), |a: Value<'b>| divide_magnitudes(a, b)[0]);
        match self {
            Self::Floor => {
                let quotient = divided(a.split((Less, 0.0), |a| -one - a, |a| a));
                a.split((Less, 0.0), |_| -one - quotient, |_| quotient)
            }
            Self::Ceil => {
                let quotient = divided(a.split((Greater, 0.0), |a| a - one, |a| -a));
                a.split((Greater, 0.0), |_| quotient + one, |_| -quotient)
            }
            Self::Trunc | Self::Round => {
                let quotient = if self == Self::Round { nearest(a.abs(), b) } else { divided(a.abs()) };
                a.split((Less, 0.0), |_| -quotient, |_| quotient)
            }
        }
    }
}

/// The quotient of positive integers, with a half rounded up.
fn nearest<'b>(a: Value<'b>, b: Value<'b>) -> Value<'b> {
    let half = b.as_constant().map(|b| (b / 2.0).floor());
    if let Some(half) = half.filter(|half| a.range.high + half <= f64::from(i32::MAX)) {
        return divide_magnitudes(a + a.code.int(half), b)[0];
    }
    let [quotient, rest] = divide_magnitudes(a, b);
    // Only a divisor above 1 leaves anything to round up, so the result is no larger than the dividend.
    let raised = || quotient.plus_within(a.code.int(1.0), Interval::at_most(a.range.high));
    rest.compare(GreaterOrEqual, b - rest).choose(raised, || quotient)
}

/// The quotient and the remainder of positive integers. Morrowind's engines disagree on integer division.
pub(super) fn divide_magnitudes<'b>(a: Value<'b>, b: Value<'b>) -> [Value<'b>; 2] {
    let bounds = Interval::new(0.0, a.range.high);
    let less = |rest: Value<'b>, quotient: Value<'b>| (rest - quotient.times_within(b, bounds)).assume(bounds);
    if a.code.abilities.target.divides_integers {
        let quotient = a.integer_division(b);
        return [quotient, less(a, quotient)];
    }
    if a.range.high.max(b.range.high) <= EXACT_INTEGERS {
        let quotient = (a / b).floor();
        return [quotient, less(a, quotient)];
    }
    // A quotient that is a little too small cannot overflow its product, and leaves a remainder that floats can finish.
    let quotients = Interval::new(0.0, (a.range.high / b.range.low.max(1.0)).floor());
    let estimate =
        |rest: Value<'b>| b.as_constant().map_or_else(|| rest / b * SHORTFALL, |b| rest * (SHORTFALL / b)).floor();
    let mut quotient = estimate(a);
    let left = Interval::new(0.0, (a.range.high * MOST_SHORTFALL + b.range.high).ceil().min(a.range.high));
    let mut rest = less(a, quotient).assume(left);
    if quotients.high * MOST_SHORTFALL >= 1.0 {
        let is_last = b.range.high <= ALL_WHOLE;
        let second = if is_last { (rest / b).floor() } else { estimate(rest) };
        (quotient, rest) = (quotient.plus_within(second, quotients), less(rest, second));
        if is_last {
            return [quotient, rest];
        }
    }
    let raised = || vec![quotient.plus_within(a.code.int(1.0), quotients), (rest - b).assume(bounds)];
    let parts = rest.compare(GreaterOrEqual, b).choose_many(raised, || vec![quotient, rest]);
    [parts[0], parts[1]]
}
