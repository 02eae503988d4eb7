//! Forward error analysis: how far a value is from what stands for it, and how that passes through an operation.

use std::f64::consts::FRAC_PI_2;

use super::lattice::Lattice;
use crate::base::directed::{plus_up, times_up};
use crate::base::elementary::Elementary;
use crate::base::float::{SIGNIFICAND_BITS, TINIEST, UNIT_ROUNDOFF, binade, power_of_two};
use crate::base::graph::Comparison;
use crate::base::interval::Interval;
use crate::formula::Tolerance;

/// `asin` moves by at most `pi / sqrt(2)` times the root of what its argument does.
const ARCSINE_HOLDER: f64 = 2.23;

/// A value `v` is within `absolute + relative * |v| + root * sqrt(|v|)` of its stand-in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Deviation {
    pub absolute: f64,
    pub relative: f64,
    /// The error of a square has this form, and keeping it lets the root of a sum of squares undo it.
    root: f64,
}

/// A value's range, and its deviation.
pub type Perturbed = (Interval, Deviation);

impl Deviation {
    pub const NONE: Self = Self::absolute(0.0);

    const fn new(absolute: f64, relative: f64) -> Self {
        Self { absolute, relative, root: 0.0 }
    }

    pub const fn absolute(absolute: f64) -> Self {
        Self::new(absolute, 0.0)
    }

    pub fn relative(relative: f64) -> Self {
        Self::new(0.0, relative)
    }

    pub fn is_finite(self) -> bool {
        (self.absolute + self.relative + self.root).is_finite()
    }

    pub fn at(self, size: f64) -> f64 {
        let linear = plus_up(self.absolute, times_up(self.relative, size));
        if self.root == 0.0 { linear } else { plus_up(linear, times_up(self.root, root_up(size))) }
    }

    pub fn over(self, range: Interval) -> f64 {
        self.at(range.magnitude())
    }

    /// With the root term replaced by its tangent at `size`, which lies above it everywhere.
    pub fn linear(self, size: f64) -> Self {
        if self.root == 0.0 {
            return self;
        }
        let at = plus_up(root_up(size), self.root);
        Self::new(
            plus_up(self.absolute, times_up(self.root, at / 2.0)),
            plus_up(self.relative, (self.root / (2.0 * at)).next_up()),
        )
    }

    /// The largest part of what `tolerance` allows that it takes, for a value of one of these sizes, or `shift` more.
    pub fn ratio_to(self, tolerance: Tolerance, sizes: Interval, shift: f64) -> f64 {
        // The ratio is monotonic on each side of the size at which the percentage takes over.
        let knee = sizes.nearest_to(tolerance.allowed(0.0) / tolerance.relative);
        let ratio =
            |size: f64| times_up(self.at(plus_up(size, shift)), (1.0 / tolerance.allowed(size).next_down()).next_up());
        [sizes.low, knee, sizes.high]
            .map(ratio)
            .into_iter()
            .fold(0.0, |most, ratio| if ratio.is_nan() { f64::INFINITY } else { most.max(ratio) })
    }

    /// Where the stand-in of a value in `range` lies.
    pub fn widen(self, range: Interval) -> Interval {
        let Self { absolute, relative, .. } = self.linear(range.magnitude());
        let scaled = if relative == 0.0 { range } else { range * around_one(relative) };
        if absolute == 0.0 { scaled } else { scaled + Interval::around_zero(absolute) }
    }

    /// Where a value lies whose stand-in is in `range`.
    pub fn source_of(self, range: Interval) -> Interval {
        let Self { absolute, relative, .. } = self.linear(range.magnitude());
        let shifted = if absolute == 0.0 { range } else { range + Interval::around_zero(absolute) };
        match relative {
            0.0 => shifted,
            _ if relative < 0.5 => shifted * around_one(growth(relative)),
            _ => Interval::ANY,
        }
    }

    /// When the stand-in is itself `next` from another.
    pub fn then(self, next: Self) -> Self {
        if self == Self::NONE || next == Self::NONE {
            return if next == Self::NONE { self } else { next };
        }
        let carried = |own: f64, added: f64| plus_up(plus_up(own, added), times_up(own, next.relative));
        let mut all = Self::new(carried(self.absolute, next.absolute), carried(self.relative, next.relative));
        all.root = carried(self.root, times_up(next.root, plus_up(1.0, self.relative)));
        if next.root > 0.0 {
            all.absolute = plus_up(all.absolute, times_up(next.root, plus_up(self.root, root_up(self.absolute))));
        }
        all
    }

    /// Both at once, on values of one size.
    pub fn plus(self, other: Self) -> Self {
        Self {
            root: plus_up(self.root, other.root),
            ..Self::new(plus_up(self.absolute, other.absolute), plus_up(self.relative, other.relative))
        }
    }

    /// All of it as a part of the value.
    fn as_relative(self, range: Interval) -> f64 {
        let linear = self.linear(range.mignitude);
        plus_up(linear.relative, times_up(linear.absolute, (1.0 / range.mignitude).next_up()))
    }

    /// The same gap as a deviation of the stand-in from the value.
    pub fn reversed(self, range: Interval) -> Self {
        let Self { absolute, relative, .. } = self.linear(range.magnitude());
        Self::new(plus_up(absolute, times_up(absolute, growth(relative))), growth(relative))
    }

    /// Of a result in `range` from the exact value that it was rounded from, which was on `lattice`.
    pub fn of_rounding(range: Interval, lattice: Option<Lattice>, has_24_bits: bool) -> Self {
        let is_clear = range.mignitude > f32::MIN_POSITIVE.into() || lattice.is_some_and(Lattice::survives_underflow);
        let underflow = if is_clear { 0.0 } else { TINIEST / 2.0 };
        if has_24_bits && range.magnitude().is_finite()
            || lattice.is_some_and(|lattice| lattice.fits_f32(range.magnitude()))
        {
            return Self::absolute(underflow);
        }
        // Half a unit in the last place is the tighter bound where the range spans at most an octave.
        if range.magnitude() <= 2.0 * range.mignitude
            && range.magnitude() > f32::MIN_POSITIVE.into()
            && range.magnitude().is_finite()
        {
            return Self::absolute(power_of_two(binade(range.magnitude()) - SIGNIFICAND_BITS));
        }
        Self::new(if range.magnitude().is_finite() { underflow } else { f64::INFINITY }, UNIT_ROUNDOFF)
    }

    /// The same for f64. The lattice is binary.
    pub fn of_rounding_to_f64(range: Interval, lattice: Option<Lattice>) -> Self {
        let steps = |lattice: Lattice| range.magnitude() / lattice.spacing().low;
        match lattice.map(steps) {
            _ if range.magnitude() >= f64::MAX => Self::absolute(f64::INFINITY),
            Some(steps) if steps <= power_of_two(f64::MANTISSA_DIGITS as i32) => Self::NONE,
            None if range.mignitude <= f64::MIN_POSITIVE => Self::new(f64::MIN_POSITIVE, f64::EPSILON / 2.0),
            _ => Self::relative(f64::EPSILON / 2.0),
        }
    }

    pub fn of_sum((a, of_a): Perturbed, (b, of_b): Perturbed) -> Self {
        let apart = plus_up(of_a.over(a), of_b.over(b));
        if apart == 0.0 || !(a.low >= 0.0 && b.low >= 0.0 || a.high <= 0.0 && b.high <= 0.0) {
            return Self::absolute(apart);
        }
        let mut together = Self::new(plus_up(of_a.absolute, of_b.absolute), of_a.relative.max(of_b.relative));
        // By Cauchy and Schwarz.
        together.root = root_up(plus_up(times_up(of_a.root, of_a.root), times_up(of_b.root, of_b.root)));
        // That serves a wide range better, and one absolute bound a narrow range.
        if together.at(a.mignitude + b.mignitude) < apart / 1.5 { together } else { Self::absolute(apart) }
    }

    pub fn of_product((a, of_a): Perturbed, (b, of_b): Perturbed) -> Self {
        // `ab - a'b'` is `b (a - a') + a' (b - b')`: the second factor's error meets the first one's stand-in.
        let scaled = |error: Self, by: f64| Self {
            root: times_up(error.root, root_up(by)),
            ..Self::new(times_up(error.absolute, by), error.relative)
        };
        scaled(of_a, b.magnitude()).then(scaled(of_b, plus_up(a.magnitude(), of_a.over(a))))
    }

    pub fn of_square((x, of_x): Perturbed) -> Self {
        if x.magnitude() <= 2.0 * x.mignitude {
            return Self::of_product((x, of_x), (x, of_x));
        }
        let Self { absolute, relative, .. } = of_x.linear(x.magnitude());
        let root = times_up(2.0 * absolute, plus_up(1.0, relative));
        Self { absolute: times_up(absolute, absolute), relative: times_up(relative, plus_up(2.0, relative)), root }
    }

    pub fn of_larger((a, of_a): Perturbed, (b, of_b): Perturbed) -> Self {
        match of_a.widen(a).hull(a).compare(Comparison::GreaterOrEqual, of_b.widen(b).hull(b)) {
            Some(true) => of_a,
            Some(false) => of_b,
            // `x - r|x|` and `x + r|x|` both rise with `x`, so they commute with `max`.
            None if of_a.root + of_b.root == 0.0 && of_a.relative.max(of_b.relative) < 1.0 => {
                let apart = Self::new(of_a.absolute.max(of_b.absolute), of_a.relative.max(of_b.relative));
                let at_most = of_a.over(a).max(of_b.over(b));
                if apart.at(a.hull(b).mignitude) < at_most { apart } else { Self::absolute(at_most) }
            }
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
        let undone = if function == Elementary::SQRT { of_x.root } else { 0.0 };
        let of_x = if undone > 0.0 { Self { root: 0.0, ..of_x } } else { of_x.linear(x.magnitude()) };
        let by_slope =
            |error: f64| if error == 0.0 { 0.0 } else { times_up(error, function.series(span, 2)[1].magnitude()) };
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
                let relative = if undone > 0.0 { of_x.relative } else { raised(of_x.relative, high.0) };
                Self::new(plus_up(undone, at_zero.min(by_slope(of_x.absolute))), relative)
            }
            // These bend toward the axis, so they never magnify a relative error.
            Atan | Tanh => Self::new(by_slope(of_x.absolute), of_x.relative),
            Sin if span.magnitude() <= FRAC_PI_2 && x.magnitude() > 2.0 * x.mignitude => of_x,
            Asin => Self::absolute(by_slope(of_x.over(x)).min(times_up(ARCSINE_HOLDER, of_x.over(x).sqrt().next_up()))),
            _ => Self::absolute(by_slope(of_x.over(x))),
        }
    }
}

fn root_up(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.sqrt().next_up() }
}

fn around_one(part: f64) -> Interval {
    Interval::new((1.0 - part).next_down(), (1.0 + part).next_up())
}

/// `r / (1 - r)`, which bounds `exp(r) - 1`, `-ln(1 - r)` and `1 / (1 - r) - 1`.
fn growth(part: f64) -> f64 {
    if part < 1.0 { times_up(part, (1.0 / (1.0 - part).next_down()).next_up()) } else { f64::INFINITY }
}
