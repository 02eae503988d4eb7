//! Sound bounds on the elementary functions and on their Taylor coefficients.
//!
//! pxfm's f64 functions are within one step of the exact value, so one step outward gives an end.

use std::f64::consts::{FRAC_2_SQRT_PI, FRAC_PI_2, PI};

use super::directed::{around, keeping_sign};
use super::graph::Real;
use super::interval::Interval;
use super::tail::Tail;

/// The most Taylor coefficients that are asked for.
pub const MOST_COEFFICIENTS: usize = 8;

/// Past a closed end of its domain, each keeps its value at that end, as a script's guard does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Elementary {
    Exp,
    Ln,
    Sin,
    Cos,
    Tan,
    Asin,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Erf,
    Reciprocal,
    /// Of a number that is not negative, with an exponent between these two, which have one sign.
    Power(Real, Real),
    Tail(Tail),
}

impl Interval {
    pub fn pi() -> Self {
        // `PI` is below the true value.
        Self::new(PI, PI.next_up())
    }

    fn holds_a_whole_number(self) -> bool {
        self.low.ceil() <= self.high
    }
}

impl Elementary {
    pub const SQRT: Self = Self::Power(Real(0.5), Real(0.5));

    pub fn power(exponent: Interval) -> Self {
        Self::Power(Real(exponent.low), Real(exponent.high))
    }

    /// Encloses its values, wherever in `x` it has one.
    pub fn range(self, x: Interval) -> Interval {
        let unit = Interval::around_zero(1.0);
        let quarter_turn = Interval::around_zero(FRAC_PI_2.next_up());
        match self {
            _ if x.is_empty() => x,
            Self::Exp => rising(x, |x| if x == 0.0 { (1.0, 1.0) } else { keeping_sign(pxfm::f_exp(x)) }),
            Self::Ln if x.high <= 0.0 => Interval::EMPTY,
            Self::Ln => rising(x, |x| if x == 1.0 { (0.0, 0.0) } else { around(pxfm::f_log(x.max(0.0))) }),
            Self::Sin => wave(x, 0.25, |x| odd(x, pxfm::f_sin)),
            Self::Cos => wave(x, 0.0, |x| if x == 0.0 { (1.0, 1.0) } else { around(pxfm::f_cos(x)) }),
            Self::Tan if (x / Interval::pi() - Interval::point(0.5)).holds_a_whole_number() => Interval::ANY,
            Self::Tan => rising(x, |x| odd(x, pxfm::f_tan)),
            Self::Asin => rising(x, |x| odd(x.clamp(-1.0, 1.0), pxfm::f_asin)).meet(quarter_turn),
            Self::Atan => rising(x, |x| odd(x, pxfm::f_atan)).meet(quarter_turn),
            Self::Sinh => rising(x, |x| odd(x, pxfm::f_sinh)),
            Self::Cosh => rising(x.abs(), |x| if x == 0.0 { (1.0, 1.0) } else { around(pxfm::f_cosh(x)) })
                .meet(Interval::at_least(1.0)),
            Self::Tanh => rising(x, |x| odd(x, pxfm::f_tanh)).meet(unit),
            Self::Erf => rising(x, |x| odd(x, pxfm::f_erf)).meet(unit),
            Self::Reciprocal => Interval::point(1.0) / x,
            Self::Tail(tail) => tail.range(x),
            _ if self == Self::SQRT => x.sqrt(),
            Self::Power(_, high) if high.0 < 0.0 && x.high <= 0.0 => Interval::EMPTY,
            Self::Power(low, high) if low == high => power(x, low.0),
            Self::Power(low, high) => power(x, low.0).hull(power(x, high.0)),
        }
    }

    /// Encloses the first `count` Taylor coefficients at every point of `x`. They are unbounded where it is not smooth.
    pub fn series(self, x: Interval, count: usize) -> [Interval; MOST_COEFFICIENTS] {
        if let Self::Tail(tail) = self { tail.series(x, count) } else { self.long_series(x, count) }
    }

    /// For any function but a tail.
    pub(super) fn long_series<const ROOM: usize>(self, x: Interval, count: usize) -> [Interval; ROOM] {
        let (one, whole) = (Interval::point(1.0), |k: usize| Interval::point(k as f64));
        let mut terms = [Interval::ANY; ROOM];
        terms[0] = self.range(x);
        let is_smooth = match self {
            Self::Ln | Self::Power(..) => x.low > 0.0,
            Self::Reciprocal => x.low > 0.0 || x.high < 0.0,
            Self::Asin => x.magnitude() < 1.0,
            _ => terms[0].magnitude().is_finite(),
        };
        if !is_smooth || x.is_empty() {
            return terms;
        }
        // Each coefficient of a power only rises or only falls, which the recurrence would lose.
        if matches!(self, Self::Power(..)) && x.width() > 0.0 && x.high.is_finite() {
            let [at_low, at_high] = [x.low, x.high].map(|end| self.long_series::<ROOM>(Interval::point(end), count));
            return std::array::from_fn(|k| at_low[k].hull(at_high[k])).map(|hull| Interval::new(hull.low, hull.high));
        }
        // Each recurrence comes from the function's differential equation, and this is the factor that it repeats.
        let factor = match self {
            Self::Ln | Self::Power(..) | Self::Reciprocal => one / x,
            Self::Asin => one / ((one - x) * (one + x)),
            Self::Atan => one / (one + x.square()),
            _ => one,
        };
        for k in 1..count {
            let (last, before) = (terms[k - 1], terms[k.saturating_sub(2)]);
            terms[k] = match (self, k) {
                (Self::Tail(_), _) => Interval::ANY,
                (Self::Exp, _) => last / whole(k),
                (Self::Reciprocal, _) => -last * factor,
                (Self::Power(low, high), _) => {
                    last * factor * ((Interval::new(low.0, high.0) - whole(k - 1)) / whole(k))
                }
                (Self::Ln | Self::Atan, 1) => factor,
                (Self::Ln, _) => -last * factor * (whole(k - 1) / whole(k)),
                (Self::Sin, 1) => Self::Cos.range(x),
                (Self::Cos, 1) => -Self::Sin.range(x),
                (Self::Sinh, 1) => Self::Cosh.range(x),
                (Self::Cosh, 1) => Self::Sinh.range(x),
                (Self::Sin | Self::Cos, _) => -before / whole(k * (k - 1)),
                (Self::Sinh | Self::Cosh, _) => before / whole(k * (k - 1)),
                (Self::Tan, 1) => one + last.square(),
                (Self::Tanh, 1) => one - last.square(),
                (Self::Tan | Self::Tanh, _) => {
                    let square = (0..k).fold(whole(0), |sum, j| sum + terms[j] * terms[k - 1 - j]);
                    (if self == Self::Tan { square } else { -square }) / whole(k)
                }
                (Self::Erf, 1) => {
                    Self::Exp.range(-x.square()) * Interval::new(FRAC_2_SQRT_PI.next_down(), FRAC_2_SQRT_PI.next_up())
                }
                (Self::Erf, _) => -(whole(2 * (k - 1)) * x * last + whole(2 * (k - 2)) * before) / whole(k * (k - 1)),
                (Self::Asin, 1) => factor.sqrt(),
                (Self::Asin, _) => {
                    let sum = whole((2 * k - 3) * (k - 1)) * x * last + whole((k - 2) * (k - 2)) * before;
                    sum * factor / whole(k * (k - 1))
                }
                (Self::Atan, _) => {
                    let sum = whole(2 * (k - 1)) * x * last + whole(k - 2) * before;
                    // The poles at ±i bound it too, and more tightly on a wide range.
                    let by_poles = (0..k).fold(one, |power, _| power * factor).sqrt();
                    (-sum * factor).meet(Interval::around_zero(by_poles.high)) / whole(k)
                }
            };
        }
        terms
    }
}

fn rising(x: Interval, bounds: impl Fn(f64) -> (f64, f64)) -> Interval {
    let at_low = bounds(x.low);
    Interval::new(at_low.0, if x.high == x.low { at_low.1 } else { bounds(x.high).1 })
}

fn odd(x: f64, function: fn(f64) -> f64) -> (f64, f64) {
    if x == 0.0 { (0.0, 0.0) } else { keeping_sign(function(x)) }
}

/// A sine or a cosine, which peaks `peak` turns after zero.
fn wave(x: Interval, peak: f64, bounds: impl Fn(f64) -> (f64, f64)) -> Interval {
    let turns = x / (Interval::pi() + Interval::pi()) - Interval::point(peak);
    let [peaks, dips] =
        [turns, turns - Interval::point(0.5)].map(|turns| x.width() > 0.0 && turns.holds_a_whole_number());
    if peaks && dips || x.magnitude().is_infinite() {
        return Interval::around_zero(1.0);
    }
    let at_low = bounds(x.low);
    let at_high = if x.high == x.low { at_low } else { bounds(x.high) };
    let low = if dips { -1.0 } else { at_low.0.min(at_high.0).max(-1.0) };
    Interval::new(low, if peaks { 1.0 } else { at_low.1.max(at_high.1).min(1.0) })
}

fn power(x: Interval, exponent: f64) -> Interval {
    let bounds = |x: f64| match x.max(0.0) + 0.0 {
        base @ (0.0 | 1.0) => (pxfm::f_pow(base, exponent), pxfm::f_pow(base, exponent)),
        base => keeping_sign(pxfm::f_pow(base, exponent)),
    };
    if exponent > 0.0 { rising(x, bounds) } else { rising(-x, |x| bounds(-x)) }
}
