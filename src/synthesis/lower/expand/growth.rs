//! Powers, roots, `hypot` and the hyperbolic functions.

use std::f64::consts::LN_2;

use super::GraphExpander;
use crate::base::graph::Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
use crate::base::graph::{NodeId, Real, Scalar};
use crate::program::Native;
use crate::synthesis::functions::{Family, Hyperbolic, Power};
use crate::synthesis::lower::Step;

/// Larger whole exponents are not multiplied out.
const LARGEST_WHOLE_EXPONENT: f64 = 64.0;
/// A steeper power changes too much within one octave, and goes through its logarithm.
const STEEPEST_FITTED_POWER: f64 = 8.0;

impl GraphExpander {
    fn exp(&mut self, x: NodeId) -> NodeId {
        self.apply(Family::Exponential, &[x])
    }

    pub(super) fn square_root(&mut self, x: NodeId) -> NodeId {
        self.float(if self.abilities.has(Native::Sqrt) { Step::Sqrt } else { Step::Call(Family::SquareRoot) }, &[x])
    }

    pub(super) fn power(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        let is_small_and_whole =
            self.type_of(exponent) == Scalar::Int && self.bounds_of(exponent).magnitude() <= LARGEST_WHOLE_EXPONENT;
        // A logarithm is cheaper, unless the base needs its sign dealt with or the result has to be very accurate.
        let is_awkward = self.bounds_of(base).low <= 0.0 || self.style.careful;
        match (self.lowered.constant(base), self.lowered.constant(exponent)) {
            (_, Some(exponent)) => self.constant_power(base, exponent),
            _ if is_small_and_whole && is_awkward && !self.style.native_powers => self.by_squaring(base, exponent),
            (Some(base), _) if base > 0.0 => {
                let scaled = self.scale(exponent, pxfm::f_log(base));
                self.exp(scaled)
            }
            _ => {
                let magnitude = self.power_of_magnitude(base, exponent);
                let (negated, zero) = (self.scale(magnitude, -1.0), self.number(0.0));
                let parity = self.parity(exponent);
                let unless_even = self.pick(parity, (Equal, 1.0), negated, zero);
                let of_negative = self.pick(parity, (Equal, 0.0), magnitude, unless_even);
                self.pick(base, (Less, 0.0), of_negative, magnitude)
            }
        }
    }

    /// Multiplies the repeated squares that the exponent's binary digits pick.
    fn by_squaring(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        let digits = (self.bounds_of(exponent).magnitude() as u32).max(1).ilog2() + 1;
        let mut squares = vec![base];
        for digit in 1..digits as usize {
            squares.push(self.float(Step::WholePower(2), &[squares[digit - 1]]));
        }
        let (mut rest, mut product) = (self.typed(Step::Abs, &[exponent], Scalar::Int), self.number(1.0));
        for (digit, square) in squares.into_iter().enumerate().rev() {
            let weight = f64::from(1 << digit);
            let limit = self.number(weight);
            let is_set = self.typed(Step::Compare(GreaterOrEqual), &[rest, limit], Scalar::Bool);
            let less = self.typed(Step::Offset(Real(-weight)), &[rest], Scalar::Int);
            let more = self.float(Step::Multiply, &[product, square]);
            rest = self.typed(Step::If, &[is_set, less, rest], Scalar::Int);
            product = self.float(Step::If, &[is_set, more, product]);
        }
        let inverse = self.over(1.0, product);
        self.pick(exponent, (Less, 0.0), inverse, product)
    }

    fn parity(&mut self, x: NodeId) -> NodeId {
        let ty = self.type_of(x);
        let (size, two) = (self.typed(Step::Abs, &[x], ty), self.typed(Step::Constant(Real(2.0)), &[], ty));
        self.remainder(size, two, true, ty)
    }

    fn power_of_magnitude(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        let size = self.float(Step::Abs, &[base]);
        let power = if self.style.native_powers {
            self.apply(Family::NativePower, &[size, exponent])
        } else {
            let logarithm = self.apply(Family::Logarithm, &[size]);
            let product = self.float(Step::Multiply, &[exponent, logarithm]);
            self.exp(product)
        };
        let (one, zero) = (self.number(1.0), self.number(0.0));
        let of_zero = self.pick(exponent, (Equal, 0.0), one, zero);
        self.pick(size, (Greater, 0.0), power, of_zero)
    }

    fn constant_power(&mut self, base: NodeId, exponent: f64) -> NodeId {
        let is_whole = exponent.fract() == 0.0;
        match exponent {
            0.0 => self.number(1.0),
            1.0 => base,
            0.5 => self.square_root(base),
            _ if exponent == -0.5 || is_whole && (-LARGEST_WHOLE_EXPONENT..0.0).contains(&exponent) => {
                let power = self.constant_power(base, -exponent);
                self.over(1.0, power)
            }
            _ if !is_whole => self.fractional_power(base, exponent),
            _ if exponent.abs() <= LARGEST_WHOLE_EXPONENT => self.float(Step::WholePower(exponent as u32), &[base]),
            _ if exponent % 2.0 != 0.0 => self.odd_power(base, exponent),
            _ => {
                let size = self.float(Step::Abs, &[base]);
                self.fractional_power(size, exponent)
            }
        }
    }

    fn fractional_power(&mut self, base: NodeId, exponent: f64) -> NodeId {
        if self.style.native_powers || exponent.abs() < STEEPEST_FITTED_POWER {
            return self.apply(Family::Power(Power(Real(exponent))), &[base]);
        }
        let logarithm = self.apply(Family::Logarithm, &[base]);
        let product = self.scale(logarithm, exponent);
        let (power, zero) = (self.exp(product), self.number(0.0));
        self.pick(base, (Greater, 0.0), power, zero)
    }

    pub(super) fn odd_power(&mut self, base: NodeId, exponent: f64) -> NodeId {
        let size = self.float(Step::Abs, &[base]);
        let magnitude = self.fractional_power(size, exponent);
        self.with_sign_of(base, magnitude)
    }

    pub(super) fn root(&mut self, x: NodeId, degree: NodeId) -> NodeId {
        match self.lowered.constant(degree) {
            Some(0.0) => self.number(0.0),
            Some(degree) if degree.abs() > 1.0 && degree.abs() % 2.0 == 1.0 => self.odd_power(x, 1.0 / degree),
            Some(degree) => self.constant_power(x, 1.0 / degree),
            None => {
                let exponent = self.over(1.0, degree);
                let magnitude = self.power_of_magnitude(x, exponent);
                let (negated, zero, parity) = (self.scale(magnitude, -1.0), self.number(0.0), self.parity(degree));
                let of_negative = self.pick(parity, (Equal, 1.0), negated, zero);
                self.pick(x, (Less, 0.0), of_negative, magnitude)
            }
        }
    }

    pub(super) fn hypot(&mut self, x: NodeId, y: NodeId) -> NodeId {
        if !self.style.careful {
            let squares = [x, y].map(|side| self.float(Step::WholePower(2), &[side]));
            let sum = self.float(Step::Add, &squares);
            return self.square_root(sum);
        }
        // The squares of very large or very small sides leave f32, and the square of their ratio does not.
        let sizes = [x, y].map(|side| self.float(Step::Abs, &[side]));
        let (longer, shorter) = (self.float(Step::Max, &sizes), self.float(Step::Min, &sizes));
        let ratio = self.float(Step::Divide, &[shorter, longer]);
        let square = self.float(Step::WholePower(2), &[ratio]);
        let sum = self.offset(square, 1.0);
        let stretch = self.square_root(sum);
        self.float(Step::Multiply, &[longer, stretch])
    }

    pub(super) fn hyperbolic(&mut self, kind: Hyperbolic, x: NodeId) -> NodeId {
        let size = self.float(Step::Abs, &[x]);
        let far = if kind == Hyperbolic::Tangent {
            let doubled = self.scale(x, 2.0);
            let growth = self.exp(doubled);
            let divisor = self.offset(growth, 1.0);
            let gap = self.over(-2.0, divisor);
            self.offset(gap, 1.0)
        } else {
            // Halving inside the exponential keeps the last values that fit f32.
            let exponent = self.offset(if self.style.series_near_zero { size } else { x }, -LN_2);
            let half = self.exp(exponent);
            let mirror = self.over(0.25, half);
            let sum = self.float(if kind == Hyperbolic::Sine { Step::Subtract } else { Step::Add }, &[half, mirror]);
            if self.style.series_near_zero && kind == Hyperbolic::Sine { self.with_sign_of(x, sum) } else { sum }
        };
        if !self.style.series_near_zero {
            return far;
        }
        let near = self.apply(Family::Hyperbolic(kind), &[x]);
        // Beyond these, the forms in `exp` lose under a bit to cancellation.
        self.pick(size, (LessOrEqual, if kind == Hyperbolic::Tangent { 1.0 } else { 2.0 }), near, far)
    }
}
