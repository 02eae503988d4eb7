//! `abs`, `sign`, `min`, `max` and `clamp`, and the guard on division.

use super::Value;
use crate::base::graph::Comparison::{self, Equal, Greater, Less};
use crate::base::interval::Interval;
use crate::program::Native;

impl<'b> Value<'b> {
    pub fn abs(self) -> Self {
        if self.range.high <= 0.0 {
            -self
        } else if self.range.low < 0.0 && !self.is_int() && self.code.abilities.has(Native::Abs) {
            self.code.native(Native::Abs, &[self], self.range.abs())
        } else {
            self.split((Less, 0.0), |x| -x, |x| x)
        }
    }

    pub fn sign(self) -> Self {
        let int = |value: f64| self.code.int(value);
        self.split((Greater, 0.0), |_| int(1.0), |x| x.split((Less, 0.0), |_| int(-1.0), |_| int(0.0)))
    }

    pub fn min(self, other: Self) -> Self {
        self.unless(Greater, other, [Native::Min, Native::MinInt], self.range.min(other.range))
    }

    pub fn max(self, other: Self) -> Self {
        self.unless(Less, other, [Native::Max, Native::MaxInt], self.range.max(other.range))
    }

    /// This value, or `other` where this one compares so with it.
    fn unless(self, comparison: Comparison, other: Self, natives: [Native; 2], range: Interval) -> Self {
        match self.range.compare(comparison.negated(), other.range) {
            Some(true) => self,
            Some(false) => other,
            None => Self::native_for(&[self, other], natives, range)
                .unwrap_or_else(|| self.compare(comparison, other).choose(|| other, || self).assume(range)),
        }
    }

    pub fn at_least(self, low: f64) -> Self {
        self.max(self.like(low))
    }

    pub fn at_most(self, high: f64) -> Self {
        self.min(self.like(high))
    }

    /// `high` wins if the ends are crossed.
    pub fn clamp(self, low: Self, high: Self) -> Self {
        let needs_both = self.range.low < low.range.high && self.range.high > high.range.low;
        if !needs_both || low.range.high > high.range.low {
            return self.max(low).min(high);
        }
        let range = self.range.max(low.range).min(high.range);
        Self::native_for(&[self, low, high], [Native::Clamp, Native::ClampInt], range).unwrap_or_else(|| {
            let capped = || self.compare(Greater, high).choose(|| high, || self);
            self.compare(Less, low).choose(|| low, capped).assume(range)
        })
    }

    pub fn clamped_to(self, bounds: Interval) -> Self {
        match (self.range.low < bounds.low, self.range.high > bounds.high) {
            (true, true) => self.clamp(self.like(bounds.low), self.like(bounds.high)),
            (true, false) => self.at_least(bounds.low),
            (false, true) => self.at_most(bounds.high),
            (false, false) => self,
        }
    }

    /// Clamps at the lower and the upper end of `bounds`, each only if it is asked for.
    pub fn clamped_at(self, [below, above]: [bool; 2], bounds: Interval) -> Self {
        let low = if below { bounds.low } else { f64::NEG_INFINITY };
        self.clamped_to(Interval::new(low, if above { bounds.high } else { f64::INFINITY }))
    }

    pub fn divided_or_zero(self, divisor: Self) -> Self {
        divisor.split((Equal, 0.0), |_| self.code.float(0.0), |divisor| self / divisor)
    }

    fn native_for(args: &[Self], [for_floats, for_ints]: [Native; 2], range: Interval) -> Option<Self> {
        let native = if args.iter().all(|arg| arg.is_int()) { for_ints } else { for_floats };
        let code = args[0].code;
        code.abilities.prefers(native).then(|| code.native(native, args, range))
    }
}
