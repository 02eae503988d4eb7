//! What is left of a function when its first Taylor terms are taken off and its zero is divided out, as in
//! `(exp(x) - 1) / x`. Unlike that quotient, a tail has a value at zero, and does not cancel beside it.

use std::f64::consts::FRAC_PI_2;
use std::sync::OnceLock;

use super::elementary::{Elementary, MOST_COEFFICIENTS};
use super::interval::Interval;

/// Up to here a tail is summed from its series. Further out the quotient loses at most nine bits of f64.
const SERIES_REACH: f64 = 0.125;
/// The next term is below 2^-72 within that reach.
const SERIES_TERMS: usize = 24;
const HIGHEST_ORDER: usize = 3;
/// `sin(x) / x` falls until `tan(x) = x`, at 4.493.
const SINE_FALLS_UNTIL: f64 = 4.4;

/// A number in a name is the power of `x` that is divided out, where that is more than 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tail {
    Exp,
    Exp2,
    /// Of `ln(1 + x)`.
    Ln,
    Ln2,
    Sin,
    Sin3,
    Tan,
    Tan3,
    Asin,
    Atan,
    Sinh,
    Tanh,
}

impl Tail {
    pub const ALL: [Self; 12] = {
        use Tail::*;
        [Exp, Exp2, Ln, Ln2, Sin, Sin3, Tan, Tan3, Asin, Atan, Sinh, Tanh]
    };

    /// Its name, and the quotient that it stands for, in the formula language.
    pub fn definition(self) -> (&'static str, &'static str) {
        match self {
            Self::Exp => ("exp_tail", "(exp(x) - 1) / x"),
            Self::Exp2 => ("exp_tail2", "(exp(x) - 1 - x) / x^2"),
            Self::Ln => ("ln_tail", "ln(1 + x) / x"),
            Self::Ln2 => ("ln_tail2", "(ln(1 + x) - x) / x^2"),
            Self::Sin => ("sin_tail", "sin(x) / x"),
            Self::Sin3 => ("sin_tail3", "(sin(x) - x) / x^3"),
            Self::Tan => ("tan_tail", "tan(x) / x"),
            Self::Tan3 => ("tan_tail3", "(tan(x) - x) / x^3"),
            Self::Asin => ("asin_tail", "asin(x) / x"),
            Self::Atan => ("atan_tail", "atan(x) / x"),
            Self::Sinh => ("sinh_tail", "sinh(x) / x"),
            Self::Tanh => ("tanh_tail", "tanh(x) / x"),
        }
    }

    pub fn function(self) -> Elementary {
        match self {
            Self::Exp | Self::Exp2 => Elementary::Exp,
            Self::Ln | Self::Ln2 => Elementary::Ln,
            Self::Sin | Self::Sin3 => Elementary::Sin,
            Self::Tan | Self::Tan3 => Elementary::Tan,
            Self::Asin => Elementary::Asin,
            Self::Atan => Elementary::Atan,
            Self::Sinh => Elementary::Sinh,
            Self::Tanh => Elementary::Tanh,
        }
    }

    pub fn order(self) -> usize {
        match self {
            Self::Exp2 | Self::Ln2 => 2,
            Self::Sin3 | Self::Tan3 => 3,
            _ => 1,
        }
    }

    /// The argument of its function where its own is zero.
    pub fn centre(self) -> f64 {
        f64::from(self.function() == Elementary::Ln)
    }

    /// Its function's Taylor coefficients at the centre. None is larger than 1.
    pub fn coefficients(self) -> &'static [Interval; SERIES_TERMS + HIGHEST_ORDER] {
        static TABLES: [OnceLock<[Interval; SERIES_TERMS + HIGHEST_ORDER]>; Tail::ALL.len()] =
            [const { OnceLock::new() }; Tail::ALL.len()];
        TABLES[self as usize]
            .get_or_init(|| self.function().long_series(Interval::point(self.centre()), SERIES_TERMS + HIGHEST_ORDER))
    }

    /// NaN where it is undefined.
    pub fn value(self, x: f64) -> f64 {
        let (dropped, kept) = self.coefficients().split_at(self.order());
        if x.abs() <= SERIES_REACH {
            return kept.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient.middle());
        }
        let own = self.function().range(Interval::point(x + self.centre()));
        let is_defined = !own.is_empty() && (self != Self::Asin || x.abs() <= 1.0);
        dropped.iter().fold(if is_defined { own.middle() } else { f64::NAN }, |rest, term| (rest - term.middle()) / x)
    }

    /// By central differences, for estimates only.
    pub fn slope(self, x: f64) -> f64 {
        let step = 1e-5 * if self.function() == Elementary::Ln { (1.0 + x).abs() } else { 1.0 };
        (self.value(x + step) - self.value(x - step)) / (2.0 * step)
    }

    /// Each only rises or only falls on either side of zero, but for those of the waves, further out.
    pub(super) fn range(self, x: Interval) -> Interval {
        let (domain, steady) = match self {
            Self::Ln | Self::Ln2 => (Interval::at_least(-1.0), f64::MAX),
            Self::Asin => (Interval::around_zero(1.0), 1.0),
            Self::Sin => (Interval::ANY, SINE_FALLS_UNTIL),
            Self::Tan | Self::Tan3 => (Interval::ANY, FRAC_PI_2.next_down()),
            _ => (Interval::ANY, f64::MAX),
        };
        let x = x.meet(domain);
        let (near, far) = (x.meet(Interval::around_zero(steady)), x.beyond(steady));
        let at = |x: f64| match self.series(Interval::point(x), 1)[0] {
            value if value.is_empty() => {
                Interval::point(if self == Self::Ln { f64::INFINITY } else { f64::NEG_INFINITY })
            }
            value => value,
        };
        let mut range = Interval::EMPTY;
        if !near.is_empty() {
            let mut places = vec![near.low, near.nearest_to(0.0), near.high];
            places.dedup();
            range = places.into_iter().map(at).fold(range, Interval::hull);
        }
        if !far.is_empty() {
            range = range.hull(self.by_quotients(far, 1)[0]);
        }
        if range.is_empty() { range } else { Interval::new(range.low, range.high) }
    }

    pub(super) fn series(self, x: Interval, count: usize) -> [Interval; MOST_COEFFICIENTS] {
        if x.magnitude() <= SERIES_REACH {
            return self.by_summing(x, count);
        }
        let mut terms = if x.contains(0.0) { [Interval::ANY; MOST_COEFFICIENTS] } else { self.by_quotients(x, count) };
        if x.width() > 0.0 {
            // Each is a divided difference, and so a coefficient of its function somewhere between there and zero.
            let between = x.hull(Interval::ZERO) + Interval::point(self.centre());
            let own: [Interval; MOST_COEFFICIENTS + HIGHEST_ORDER] =
                self.function().long_series(between, count + self.order());
            terms.iter_mut().zip(&own[self.order()..]).take(count).for_each(|(term, &bound)| *term = term.meet(bound));
        }
        terms
    }

    /// Moves the series to `x` by repeated synthetic division.
    fn by_summing(self, x: Interval, count: usize) -> [Interval; MOST_COEFFICIENTS] {
        let (mut terms, mut shifted) = ([Interval::ANY; MOST_COEFFICIENTS], [Interval::ZERO; SERIES_TERMS]);
        shifted.copy_from_slice(&self.coefficients()[self.order()..][..SERIES_TERMS]);
        let mut choices = 1.0;
        for (degree, term) in terms.iter_mut().enumerate().take(count) {
            (degree..SERIES_TERMS - 1).rev().for_each(|place| shifted[place] = shifted[place] + x * shifted[place + 1]);
            // The terms left out come to at most the first of them over (1 - 1/8)^8, which is under 3 times it.
            let first_omitted = (degree..SERIES_TERMS).fold(choices, |size, _| size * x.magnitude());
            *term = shifted[degree] + Interval::around_zero(3.0 * first_omitted + f64::MIN_POSITIVE);
            choices *= (SERIES_TERMS - degree) as f64 / (degree + 1) as f64;
        }
        terms
    }

    /// Takes off a term and divides by `x`, once for each order.
    fn by_quotients(self, x: Interval, count: usize) -> [Interval; MOST_COEFFICIENTS] {
        let mut terms = self.function().series(x + Interval::point(self.centre()), count);
        for &dropped in &self.coefficients()[..self.order()] {
            terms.iter_mut().take(count).fold(dropped, |before, term| {
                *term = (*term - before) / x;
                *term
            });
        }
        terms
    }
}
