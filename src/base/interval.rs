//! Intervals of real numbers. Arithmetic rounds outward, so a result holds every exact value, and is exact where f64 is.
//! An operation with no value anywhere gives the empty interval.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::base::directed;
use crate::base::float::{LARGEST, to_f32};
use crate::base::graph::Comparison;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    /// A lower bound on the magnitude, which lets `x != 0` and `abs(x) > 1` leave a gap around zero.
    pub mignitude: f64,
}

impl Interval {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, mignitude: f64::INFINITY };
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, mignitude: 0.0 };
    pub const ZERO: Self = Self { low: 0.0, high: 0.0, mignitude: 0.0 };
    pub const TRUTH: Self = Self { low: 0.0, high: 1.0, mignitude: 0.0 };

    /// A NaN end is taken as unbounded. No end is -0, since processors differ on which zero is the smaller.
    #[inline]
    pub fn new(low: f64, high: f64) -> Self {
        let (low, high) = (low.max(f64::NEG_INFINITY) + 0.0, high.min(f64::INFINITY) + 0.0);
        if low > high { Self::EMPTY } else { Self { low, high, mignitude: low.max(0.0 - high).max(0.0) } }
    }

    #[inline]
    pub fn point(value: f64) -> Self {
        Self::new(value, value)
    }

    pub fn between(a: f64, b: f64) -> Self {
        if a > b { Self::new(b, a) } else { Self::new(a, b) }
    }

    #[inline]
    pub fn around_zero(magnitude: f64) -> Self {
        Self::new(-magnitude, magnitude)
    }

    pub fn at_least(low: f64) -> Self {
        Self::new(low, f64::INFINITY)
    }

    pub fn at_most(high: f64) -> Self {
        Self::new(f64::NEG_INFINITY, high)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    #[inline]
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    #[inline]
    pub fn middle(self) -> f64 {
        self.low / 2.0 + self.high / 2.0
    }

    /// The largest magnitude.
    #[inline]
    pub fn magnitude(self) -> f64 {
        self.high.max(-self.low)
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high && value.abs() >= self.mignitude
    }

    pub fn covers(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn nearest_to(self, value: f64) -> f64 {
        value.max(self.low).min(self.high)
    }

    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            mignitude: self.mignitude.min(other.mignitude),
        }
    }

    #[inline]
    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high)).beyond(self.mignitude.max(other.mignitude))
    }

    /// The part whose magnitude is at least `mignitude`.
    #[inline]
    pub fn beyond(self, mignitude: f64) -> Self {
        if mignitude <= self.mignitude {
            return self;
        }
        let low = if self.low > -mignitude { self.low.max(mignitude) } else { self.low };
        let high = if self.high < mignitude { self.high.min(-mignitude) } else { self.high };
        if low > high { Self::EMPTY } else { Self { low, high, mignitude } }
    }

    /// The image under a function that only rises or only falls.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        if self.is_empty() { self } else { Self::between(function(self.low), function(self.high)) }
    }

    /// The image under a rising function that keeps signs, so that a gap around zero survives.
    pub fn map_odd(self, function: impl Fn(f64) -> f64) -> Self {
        self.map(&function).beyond(function(self.mignitude))
    }

    /// Moves each end outward by `error` of its magnitude.
    pub fn widened(self, error: impl Fn(f64) -> f64) -> Self {
        if self.is_empty() {
            return self;
        }
        let gap = self.mignitude - error(self.mignitude);
        Self::new(self.low - error(self.low.abs()), self.high + error(self.high.abs())).beyond(gap.max(0.0))
    }

    /// What f32 arithmetic makes of these exact results.
    pub fn rounded(self) -> Self {
        self.map_odd(to_f32)
    }

    /// The part that f32 can hold.
    pub fn finite(self) -> Self {
        self.map_odd(|end| end.clamp(-LARGEST, LARGEST))
    }

    pub fn abs(self) -> Self {
        Self::new(self.mignitude, self.magnitude())
    }

    pub fn square(self) -> Self {
        self.abs() * self.abs()
    }

    /// A negative argument gives 0, as its guard does.
    pub fn sqrt(self) -> Self {
        let root = |x: f64| directed::square_root(x.max(0.0));
        if self.is_empty() { self } else { Self::new(root(self.low).0, root(self.high).1) }
    }

    /// With the 0 that a guard gives where the divisor is zero.
    pub fn divided_or_zero(self, divisor: Self) -> Self {
        if divisor.contains(0.0) && !self.is_empty() { (self / divisor).hull(Self::ZERO) } else { self / divisor }
    }

    pub fn min(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.min(other.high))
    }

    pub fn max(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.max(other.high))
    }

    /// The outcome, if it is the same for all values.
    pub fn compare(self, comparison: Comparison, other: Self) -> Option<bool> {
        let always = |comparison: Comparison| match comparison {
            Comparison::Less | Comparison::LessOrEqual => comparison.holds(self.high, other.low),
            Comparison::Greater | Comparison::GreaterOrEqual => comparison.holds(self.low, other.high),
            Comparison::Equal => self.low == other.high && self.high == other.low,
            Comparison::NotEqual => self.meet(other).is_empty(),
        };
        if always(comparison) { Some(true) } else { always(comparison.negated()).then_some(false) }
    }

    /// The f32 values, or the integers, for which the comparison can hold.
    pub fn given(self, comparison: Comparison, other: Self, integer: bool) -> Self {
        if integer {
            let narrowed = self.given_among(comparison, other, |x| x.floor() + 1.0);
            return Self::new(narrowed.low.ceil(), narrowed.high.floor()).beyond(narrowed.mignitude);
        }
        self.given_among(comparison, other, |x| if to_f32(x) > x { to_f32(x) } else { (x as f32).next_up().into() })
    }

    /// The same for any values that are symmetric about zero. `above` gives the next of them after a number.
    pub fn given_among(self, comparison: Comparison, other: Self, above: fn(f64) -> f64) -> Self {
        match comparison {
            Comparison::Less => self.meet(Self::at_most(-above(-other.high))),
            Comparison::LessOrEqual => self.meet(Self::at_most(other.high)),
            Comparison::Greater => self.meet(Self::at_least(above(other.low))),
            Comparison::GreaterOrEqual => self.meet(Self::at_least(other.low)),
            Comparison::Equal => self.meet(other),
            Comparison::NotEqual if other.width() != 0.0 => self,
            Comparison::NotEqual => {
                let side = |comparison: Comparison| self.given_among(comparison, other, above);
                side(Comparison::Less).hull(side(Comparison::Greater))
            }
        }
    }
}

impl Neg for Interval {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { low: 0.0 - self.high, high: 0.0 - self.low, mignitude: self.mignitude }
    }
}

impl Add for Interval {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        Self::new(directed::sum(self.low, other.low).0, directed::sum(self.high, other.high).1)
    }
}

impl Sub for Interval {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(other.neg())
    }
}

impl Mul for Interval {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        // With one factor of one sign, each end of the product needs just one multiplication.
        let (signed, any) = if self.low >= 0.0 || self.high <= 0.0 { (self, other) } else { (other, self) };
        let (size, any) = if signed.low >= 0.0 { (signed, any) } else { (-signed, -any) };
        let hull = if size.low >= 0.0 {
            let low = directed::product(if any.low < 0.0 { size.high } else { size.low }, any.low).0;
            Self::new(low, directed::product(if any.high > 0.0 { size.high } else { size.low }, any.high).1)
        } else {
            over_corners(self, other, directed::product)
        };
        let has_gap = hull.mignitude == 0.0 && self.mignitude > 0.0 && other.mignitude > 0.0;
        if has_gap { hull.beyond(directed::product(self.mignitude, other.mignitude).0) } else { hull }
    }
}

impl Div for Interval {
    type Output = Self;

    /// Over the divisors that are not zero.
    fn div(self, divisor: Self) -> Self {
        let by_positive = |dividend: Self, divisor: Self| {
            if dividend.is_empty() || divisor.high <= 0.0 {
                return Self::EMPTY;
            }
            let divisor = Self::new(divisor.low.max(divisor.mignitude) + 0.0, divisor.high);
            let hull = over_corners(dividend, divisor, directed::quotient);
            hull.beyond(directed::quotient(dividend.mignitude, divisor.high).0.max(0.0).min(hull.magnitude()))
        };
        if divisor.low > 0.0 && !self.is_empty() && !divisor.is_empty() && self.low >= 0.0 {
            return Self::new(
                directed::quotient(self.low, divisor.high).0,
                directed::quotient(self.high, divisor.low).1,
            );
        }
        by_positive(self, divisor).hull(by_positive(-self, -divisor))
    }
}

/// A corner with no value, such as `0 / 0`, lies between the others, or else leaves the result unbounded.
#[inline]
fn over_corners(a: Interval, b: Interval, bounds: impl Fn(f64, f64) -> (f64, f64)) -> Interval {
    let (mut low, mut high) = (f64::NAN, f64::NAN);
    for x in [a.low, a.high].into_iter().take(1 + usize::from(a.low != a.high)) {
        for y in [b.low, b.high].into_iter().take(1 + usize::from(b.low != b.high)) {
            let corner = bounds(x, y);
            (low, high) = (low.min(corner.0), high.max(corner.1));
        }
    }
    Interval::new(low, high)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::float::TINIEST;

    #[test]
    fn arithmetic_encloses_every_result() {
        let ends = [-1e30, -3.0, -0.5, 0.0, 1e-20, 0.25, 7.0];
        let intervals: Vec<_> = ends.iter().flat_map(|&a| ends.map(|b| Interval::between(a, b))).collect();
        let members = |interval: Interval| ends.into_iter().filter(move |&x| interval.contains(x));
        for (a, b) in intervals.iter().flat_map(|&a| intervals.iter().map(move |&b| (a, b.beyond(0.25)))) {
            for (x, y) in members(a).flat_map(|x| members(b).map(move |y| (x, y))) {
                assert!((a + b).contains(x + y) && (a - b).contains(x - y), "{a:?} {b:?}");
                assert!((a * b).contains(x * y) && (a / b).contains(x / y), "{a:?} {b:?}");
            }
        }
    }

    #[test]
    fn not_equal_to_zero_leaves_a_gap() {
        let narrowed = Interval::new(-1.0, 1.0).given(Comparison::NotEqual, Interval::point(0.0), false);
        assert!(!narrowed.contains(0.0) && narrowed.contains(TINIEST) && narrowed.contains(-TINIEST));
    }
}
