//! `mod`, `%`, `wrap` and `frac` with a constant period.

use super::sine::around_multiples;
use super::{Call, Rule};
use crate::base::float::EIGHT_ULPS;
use crate::base::graph::Comparison::Less;
use crate::base::graph::Real;
use crate::base::interval::Interval;
use crate::games::Conversion;
use crate::program::Native;
use crate::synthesis::Reduction;
use crate::synthesis::approx::{Approximation, CandidateSet, FitOptions};
use crate::synthesis::builder::Value;
use crate::synthesis::reduce::{Period, Wrap, subtract_in_loops, within_cap};

/// With more periods in range, going through an integer is as cheap as comparing.
const MOST_WINDOWS: f64 = 4.0;
const THROUGH_AN_INTEGER: &str = "drop whole periods through an integer";

/// Brings a value into `low..low + period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Modulo {
    pub low: Real,
    /// Above zero.
    pub period: Real,
    /// As `%`: `low` is zero, and a negative value is brought into `-period..0` instead.
    pub keeps_sign: bool,
}

impl Rule for Modulo {
    fn value(&self, args: &[f64]) -> f64 {
        let (x, low, period) = (args[0], self.low.0, self.period.0);
        let rest = x % period;
        if self.keeps_sign { rest } else { rest - ((rest - low) / period).floor() * period }
    }

    fn range(&self, args: &[Interval]) -> Interval {
        let (x, low, period) = (args[0], self.low.0, self.period.0);
        if self.keeps_sign {
            return Interval::new(x.low.clamp(-period, 0.0), x.high.clamp(0.0, period));
        }
        // Close to the seam either side is right, so only a range that is clear of it maps end to end.
        let turns = x.widened(|size| size * EIGHT_ULPS + period * 1e-3).map(|end| ((end - low) / period).floor());
        if turns.width() == 0.0 { x - Interval::point(turns.low * period) } else { Interval::new(low, low + period) }
    }

    fn backward_bound(&self, _: &[f64], _: usize, _: f64, allowed: f64) -> f64 {
        allowed
    }

    fn seam(&self, args: &[f64]) -> Option<Interval> {
        let low = if self.keeps_sign && args[0] < 0.0 { -self.period.0 } else { self.low.0 };
        Some(Interval::new(low, low + self.period.0))
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        let domain = call.domains[0];
        // A wide spread would skip the first seams.
        let near_zero = domain.meet(Interval::around_zero(self.period.0 * 24.0));
        [domain, near_zero].map(|part| around_multiples(part, self.low.0, self.period.0)).concat()
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let (this, outer, options, domain) = (*self, call.outer, candidates.options, call.domains[0]);
        let (low, period) = (self.low.0, self.period.0);
        let mut approximations = Vec::new();
        let turns = if self.keeps_sign { domain.abs() } else { domain }.map(|end| ((end - low) / period).floor());
        if turns.width() < MOST_WINDOWS && (options.reduction == Reduction::Auto || turns.width() == 0.0) {
            approximations.push(Approximation::general("compare and subtract", move |x| this.by_comparing(x)));
        }
        if options.reduction == Reduction::Loop {
            approximations.push(Approximation::general("subtract in loops", move |x| {
                this.by_comparing(subtract_in_loops(x, low, period))
            }));
        } else {
            approximations.extend(self.through_an_integer());
        }
        let backward_bound = candidates.allowance.at_value(outer.offset) * options.goal_ratio / outer.scale.abs();
        for wrap in Wrap::variants(Period::new(period, 1.0), (0.0, -0.5), domain.magnitude(), backward_bound, options) {
            approximations.push(Approximation::fitted("drop whole periods in exact parts", move |x| {
                this.by_comparing(wrap.apply(x).0)
            }));
        }
        let signed = approximations.into_iter().map(|core| self.on_magnitude(core));
        for core in self.for_either_sign(&options).into_iter().chain(signed) {
            candidates.add(core.wrapped(move |x, core| outer.apply(core.at(x.to_float()))));
        }
    }
}

impl Modulo {
    fn through_an_integer(self) -> [Approximation; 2] {
        let (low, period) = (self.low.0, self.period.0);
        let plain =
            Approximation::general(THROUGH_AN_INTEGER, move |x| x - (x - low).scaled(1.0 / period).floor() * period);
        // With a period such as 0.1, the quotient can land on the wrong side of a whole number.
        let corrected = Approximation::general(THROUGH_AN_INTEGER, move |x| {
            // Up to 1e6 periods, about 2^20, the rounded quotient is at most one off.
            within_cap(x, Some(period * 1e6), low, &|x| {
                let rest = x - (x - low).scaled(1.0 / period).stored_in_int() * period;
                let rest = rest.assume(Interval::new(low - period, low + period));
                rest.split((Less, low), |rest| rest + period, |rest| rest)
            })
        });
        [plain, corrected]
    }

    /// The approximations that the game's own handling of negative values makes possible.
    fn for_either_sign(self, options: &FitOptions) -> Vec<Approximation> {
        let period = self.period.0;
        let mut approximations = Vec::new();
        if options.reduction == Reduction::Auto && options.abilities.has(Native::Remainder) {
            approximations.push(Approximation::general("the game's own remainder", move |x| {
                let range = Self { keeps_sign: true, ..self }.range(&[x.range]);
                let rest = x.code.native(Native::Remainder, &[x, x.code.float(period)], range);
                if self.keeps_sign { rest } else { self.by_comparing(rest) }
            }));
        }
        let truncates = options.abilities.target.conversion == Conversion::Truncates;
        if options.reduction != Reduction::Loop && self.keeps_sign && truncates {
            approximations
                .push(Approximation::general(THROUGH_AN_INTEGER, move |x| x - x.scaled(1.0 / period).trunc() * period));
        }
        approximations
    }

    /// For `%`, makes an approximation for positive values serve the negative ones too.
    fn on_magnitude(self, core: Approximation) -> Approximation {
        if !self.keeps_sign {
            return core;
        }
        core.wrapped(|x, core| {
            let rest = core.at(x.abs());
            x.split((Less, 0.0), |_| -rest, |_| rest)
        })
    }

    /// For a value within a few periods of the window.
    fn by_comparing(self, x: Value<'_>) -> Value<'_> {
        let (low, period) = (self.low.0, self.period.0);
        let turns = x.range.finite().map(|end| ((end - low) / period).floor());
        let first = turns.low.max(turns.high - 2.0 * MOST_WINDOWS);
        let breakpoints: Vec<f64> =
            (1..=(turns.high - first) as usize).map(|index| low + (first + index as f64) * period).collect();
        x.select(&breakpoints, &|index, x| vec![x - (first + index as f64) * period])[0]
    }
}
