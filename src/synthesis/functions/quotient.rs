//! `floor`, `ceil` and `trunc` of one integer over another, exact even where a float cannot hold the integers.
//! A divisor of zero gives 0.

use crate::base::float::EXACT_INTEGERS;
use crate::base::graph::Comparison::{Equal, Greater, GreaterOrEqual, Less};
use crate::base::interval::Interval;
use crate::synthesis::builder::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quotient {
    Floor,
    Ceil,
    Trunc,
}

impl Quotient {
    pub fn rounded(self, ratio: f64) -> f64 {
        match self {
            Self::Floor => ratio.floor(),
            Self::Ceil => ratio.ceil(),
            Self::Trunc => ratio.trunc(),
        }
    }

    pub fn range(self, a: Interval, b: Interval) -> Interval {
        let defined = (a / b.beyond(1.0)).meet(Interval::around_zero(a.magnitude())).map(|ratio| self.rounded(ratio));
        if b.contains(0.0) { defined.hull(Interval::point(0.0)) } else { defined }
    }

    pub fn write<'b>(self, a: Value<'b>, b: Value<'b>) -> Value<'b> {
        let (a, b) = (a.whole(), b.whole());
        let signed = |b: Value<'b>| {
            if self == Self::Trunc && a.code.abilities.target.divides_integers {
                return a.integer_division(b);
            }
            b.split((Less, 0.0), |b| self.by_positive(-a, -b), |b| self.by_positive(a, b))
        };
        b.split((Equal, 0.0), |b| b.like(0.0), signed)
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
            Self::Trunc => {
                let quotient = divided(a.abs());
                a.split((Less, 0.0), |_| -quotient, |_| quotient)
            }
        }
    }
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
    // Quotients that are a little too small leave a remainder that floats can finish.
    let first = (a / b * 0.999_999).floor(); // The factor outweighs four roundings, 2.4e-7.
    let rest = less(a, first);
    let second = (rest / b * 0.999_999).floor().assume(Interval::new(0.0, 4096.0)); // 2^31 * (1e-6 + 2.4e-7) is 2663.
    // The true quotient fits an i32, and this bound lets the sum stay one.
    let (quotient, rest) = (first.assume(first.range.meet(Interval::at_most(2.147e9))) + second, less(rest, second));
    let is_short = rest.compare(GreaterOrEqual, b);
    let parts = is_short.choose_many(|| vec![quotient + a.code.int(1.0), rest - b], || vec![quotient, rest]);
    [parts[0], parts[1]]
}
