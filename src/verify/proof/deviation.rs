//! Forward error analysis: how far a value is from what stands for it, and how that passes through an operation.

use std::f64::consts::FRAC_PI_2;

use super::lattice::{Lattice, binade};
use crate::base::directed::{plus_up, times_up};
use crate::base::elementary::Elementary;
use crate::base::float::{SIGNIFICAND_BITS, TINIEST, UNIT_ROUNDOFF, power_of_two};
use crate::base::graph::Comparison;
use crate::base::interval::Interval;

/// `asin` moves by at most `pi / sqrt(2)` times the root of what its argument does.
const ARCSINE_HOLDER: f64 = 2.23;

/// A value `v` is within `absolute + relative * |v|` of its stand-in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Deviation {
    pub absolute: f64,
    pub relative: f64,
}

/// A value's range, and its deviation.
pub type Perturbed = (Interval, Deviation);

impl Deviation {
    pub const NONE: Self = Self::absolute(0.0);

    pub const fn absolute(absolute: f64) -> Self {
        Self { absolute, relative: 0.0 }
    }

    pub fn relative(relative: f64) -> Self {
        Self { absolute: 0.0, relative }
    }

    pub fn at(self, size: f64) -> f64 {
        plus_up(self.absolute, times_up(self.relative, size))
    }

    pub fn over(self, range: Interval) -> f64 {
        self.at(range.magnitude())
    }

    /// Where the stand-in of a value in `range` lies.
    pub fn widen(self, range: Interval) -> Interval {
        if self == Self::NONE {
            return range;
        }
        let factor = Interval::point(1.0) + Interval::around_zero(self.relative);
        range * factor + Interval::around_zero(self.absolute)
    }

    /// Where a value lies whose stand-in is in `range`.
    pub fn source_of(self, range: Interval) -> Interval {
        match self {
            Self::NONE => range,
            _ if self.relative >= 1.0 => Interval::ANY,
            _ => (range + Interval::around_zero(self.absolute)) / (Interval::point(1.0) + Interval::around_zero(self.relative)),
        }
    }

    /// When the stand-in is itself `next` from another.
    pub fn then(self, next: Self) -> Self {
        let carried = |own: f64, added: f64| plus_up(plus_up(own, added), times_up(own, next.relative));
        Self { absolute: carried(self.absolute, next.absolute), relative: carried(self.relative, next.relative) }
    }

    /// All of it as a part of the value.
    fn as_relative(self, range: Interval) -> f64 {
        plus_up(self.relative, times_up(self.absolute, (1.0 / range.mignitude).next_up()))
    }

    /// The same gap as a deviation of the stand-in from the value.
    pub fn reversed(self) -> Self {
        let grown = growth(self.relative);
        Self { absolute: plus_up(self.absolute, times_up(self.absolute, grown)), relative: grown }
    }

    /// Of a result in `range` from the exact value that it was rounded from, which was on `lattice`.
    pub fn of_rounding(range: Interval, lattice: Option<Lattice>, has_24_bits: bool) -> Self {
        let is_clear = range.mignitude > f32::MIN_POSITIVE.into() || lattice.is_some_and(Lattice::survives_underflow);
        let underflow = if is_clear { 0.0 } else { TINIEST / 2.0 };
        if has_24_bits && range.magnitude().is_finite() || lattice.is_some_and(|lattice| lattice.fits_f32(range.magnitude())) {
            return Self::absolute(underflow);
        }
        // Half a unit in the last place is the tighter bound where the range spans at most an octave.
        if range.magnitude() <= 2.0 * range.mignitude && range.magnitude() > f32::MIN_POSITIVE.into() && range.magnitude().is_finite() {
            return Self::absolute(power_of_two(binade(range.magnitude()) - SIGNIFICAND_BITS));
        }
        Self { absolute: if range.magnitude().is_finite() { underflow } else { f64::INFINITY }, relative: UNIT_ROUNDOFF }
    }

    pub fn of_sum((a, of_a): Perturbed, (b, of_b): Perturbed) -> Self {
        let has_one_sign = a.low >= 0.0 && b.low >= 0.0 || a.high <= 0.0 && b.high <= 0.0;
        let apart = plus_up(of_a.over(a), of_b.over(b));
        let together = Self { absolute: plus_up(of_a.absolute, of_b.absolute), relative: of_a.relative.max(of_b.relative) };
        // The relative form serves a wide range better, and the absolute one a narrow range.
        let sum = a + b;
        if has_one_sign && together.at(sum.mignitude) < apart / 2.0 { together } else { Self::absolute(apart) }
    }

    pub fn of_product((a, of_a): Perturbed, (b, of_b): Perturbed) -> Self {
        let relative = Self::relative(of_a.relative).then(Self::relative(of_b.relative)).relative;
        let carried = |error: f64, other: Interval, of_other: Self| times_up(error, plus_up(other.magnitude(), of_other.over(other)));
        Self { absolute: plus_up(carried(of_a.absolute, b, of_b), carried(of_b.absolute, a, of_a)), relative }
    }

    pub fn of_larger((a, of_a): Perturbed, (b, of_b): Perturbed) -> Self {
        match of_a.widen(a).hull(a).compare(Comparison::GreaterOrEqual, of_b.widen(b).hull(b)) {
            Some(true) => of_a,
            Some(false) => of_b,
            None => Self::absolute(of_a.over(a).max(of_b.over(b))),
        }
    }

    pub fn of_quotient(a: Perturbed, b: Perturbed) -> Self {
        Self::of_product(a, (Elementary::Reciprocal.range(b.0), Self::through(Elementary::Reciprocal, b)))
    }

    pub fn through(function: Elementary, (x, of_x): Perturbed) -> Self {
        use Elementary::*;
        if of_x == Self::NONE {
            return of_x;
        }
        let span = of_x.widen(x);
        let by_slope = |error: f64| if error == 0.0 { 0.0 } else { times_up(error, function.series(span, 2)[1].magnitude()) };
        // |(1 + r)^p - 1| is at most that for `exp(|p| * r / (1 - r))`.
        let raised = |part: f64, exponent: f64| growth(times_up(exponent, growth(part)));
        match function {
            Reciprocal => Self::relative(growth(of_x.as_relative(x))),
            Ln => Self::absolute(growth(of_x.as_relative(x))),
            Exp => Self::relative(growth(of_x.over(x))),
            Power(low, _) if low.0 < 0.0 => Self::relative(raised(of_x.as_relative(x), -low.0)),
            Power(_, high) => {
                // At zero a root has no slope, but is still Hölder continuous, and a higher power is flattest there.
                let at_zero = match of_x.absolute {
                    0.0 => 0.0,
                    _ if high.0 <= 1.0 => function.range(Interval::point(of_x.absolute)).high,
                    _ => {
                        let far = Interval::point(span.high.max(of_x.absolute));
                        times_up(of_x.absolute, function.series(far, 2)[1].magnitude())
                    }
                };
                Self { absolute: at_zero.min(by_slope(of_x.absolute)), relative: raised(of_x.relative, high.0) }
            }
            // These bend toward the axis, so they never magnify a relative error.
            Atan | Tanh => Self { absolute: by_slope(of_x.absolute), relative: of_x.relative },
            Sin if span.magnitude() <= FRAC_PI_2 && x.magnitude() > 2.0 * x.mignitude => of_x,
            Asin => Self::absolute(by_slope(of_x.over(x)).min(times_up(ARCSINE_HOLDER, of_x.over(x).sqrt().next_up()))),
            _ => Self::absolute(by_slope(of_x.over(x))),
        }
    }
}

/// `r / (1 - r)`, which bounds `exp(r) - 1`, `-ln(1 - r)` and `1 / (1 - r) - 1`.
fn growth(part: f64) -> f64 {
    if part < 1.0 { times_up(part, (1.0 / (1.0 - part).next_down()).next_up()) } else { f64::INFINITY }
}
