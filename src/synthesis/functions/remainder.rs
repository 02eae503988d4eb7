//! `%` and `mod` with a divisor that varies, and of integers. A divisor of zero gives 0.
//!
//! `a - b * trunc(a / b)` is only as exact as the product. The exact methods work on magnitudes: one splits `b` into
//! two halves that multiply exactly, and one is long division in binary.

use super::quotient::divide_magnitudes;
use super::{Call, Rule};
use crate::base::float::{EXACT_INTEGERS, LARGEST, TINIEST, to_f32};
use crate::base::graph::Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
use crate::base::interval::Interval;
use crate::formula::value::modulo;
use crate::program::Native;
use crate::synthesis::Reduction;
use crate::synthesis::approx::{Approximation, CandidateSet, spread};
use crate::synthesis::builder::Value;

/// 2^11. A digit of up to twice this has 12 bits, so its product with half of a divisor is exact.
const DIGIT: f64 = 2048.0;
const MOST_DIGITS: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Remainder {
    /// As `%`, the result has the dividend's sign. Otherwise it has the divisor's.
    pub keeps_sign: bool,
}

impl Rule for Remainder {
    fn value(&self, args: &[f64]) -> f64 {
        if self.keeps_sign { args[0] % args[1] } else { modulo(args[0], args[1]) }
    }

    fn range(&self, args: &[Interval]) -> Interval {
        let (a, b) = (args[0], args[1]);
        if self.keeps_sign {
            Interval::new(a.low.clamp(-b.magnitude(), 0.0), a.high.clamp(0.0, b.magnitude()))
        } else {
            Interval::new(b.low.min(0.0), b.high.max(0.0))
        }
    }

    fn backward_bound(&self, args: &[f64], index: usize, _: f64, allowed: f64) -> f64 {
        if index == 0 { allowed } else { allowed / (args[0] / args[1]).abs().ceil() }
    }

    fn seam(&self, args: &[f64]) -> Option<Interval> {
        Some(Interval::between(0.0, args[1].copysign(args[usize::from(!self.keeps_sign)])))
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        let (dividends, divisors) = (call.domains[0], call.domains[1]);
        let mut pairs = Vec::new();
        for b in spread(divisors, 24).into_iter().chain([1e-7, 1e-20, 1e-40].map(|b| divisors.nearest_to(b))) {
            let b = to_f32(divisors.nearest_to(b * 0.999_123)); // Fills the low bits of a round divisor.
            for a in [dividends.low, dividends.high, dividends.nearest_to(b * 7.0)] {
                let multiple = ((a / b).trunc() * b) as f32;
                let near = [a as f32, multiple, multiple.next_down(), multiple.next_up()].map(f64::from);
                pairs.extend(near.into_iter().filter(|&a| dividends.contains(a)).map(|a| vec![a, b]));
            }
        }
        pairs
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let (this, outer, options) = (*self, call.outer, candidates.options);
        // A remainder is smaller than its divisor, so a tiny divisor needs no work at all.
        let tiny = (candidates.allowance.at_value(outer.offset) * options.goal_ratio.min(0.5) / outer.scale.abs())
            .max(TINIEST);
        let quotient = call.domains[0].magnitude() / call.domains[1].mignitude.max(tiny);
        if options.reduction == Reduction::Auto && options.abilities.has(Native::Remainder) {
            candidates.add(Approximation::of_two("the game's own remainder", move |a, b| {
                outer.apply(this.by_native(a, b, Native::Remainder))
            }));
        }
        if options.reduction != Reduction::Loop {
            candidates.add(Approximation::of_two("subtract the whole part of the quotient", move |a, b| {
                let rest = |b| a - b * if this.keeps_sign { Value::trunc(a / b) } else { Value::floor(a / b) };
                outer.apply(b.split((Equal, 0.0), |b| b.code.float(0.0), rest))
            }));
            let digits = (pxfm::f_log2(quotient.max(2.0)) / pxfm::f_log2(DIGIT)).ceil();
            if digits <= MOST_DIGITS {
                candidates.add(Approximation::of_two("subtract the quotient in exact parts", move |a, b| {
                    outer.apply(this.on_magnitudes(a, b, tiny, &|a, b| in_exact_parts(a, b, digits as u32)))
                }));
            }
        }
        if options.reduction == Reduction::Loop || options.reduction == Reduction::Auto && !candidates.is_satisfied() {
            candidates.add(Approximation::of_two("long division in loops", move |a, b| {
                outer.apply(this.on_magnitudes(a, b, tiny, &by_long_division))
            }));
        }
    }
}

impl Remainder {
    /// Whether [`whole_remainder`] can take these. Only `mod` by a positive divisor never negates its dividend.
    pub fn takes_integers(self, a: Interval, b: Interval) -> bool {
        let lowest = if !self.keeps_sign && b.low >= 0.0 { i32::MIN } else { -i32::MAX };
        Interval::new(lowest.into(), i32::MAX.into()).covers(a.hull(b))
    }

    fn by_native<'b>(self, a: Value<'b>, b: Value<'b>, native: Native) -> Value<'b> {
        let divide = |b: Value<'b>| {
            let rest = a.code.native(native, &[a, b], Self { keeps_sign: true }.range(&[a.range, b.range]));
            if self.keeps_sign {
                return rest;
            }
            let across = |wrong_side| rest.split((wrong_side, 0.0), |rest| rest + b, |rest| rest);
            b.split((Less, 0.0), |_| across(Greater), |_| across(Less))
        };
        b.split((Equal, 0.0), |b| b.like(0.0), divide)
    }

    /// Puts the signs back around a method for positive values. A divisor below `tiny` gives 0.
    fn on_magnitudes<'b>(
        self,
        a: Value<'b>,
        b: Value<'b>,
        tiny: f64,
        of_positives: &dyn Fn(Value<'b>, Value<'b>) -> Value<'b>,
    ) -> Value<'b> {
        let signed = |size: Value<'b>| {
            let rest = of_positives(a.abs(), size).assume(Interval::new(0.0, size.range.high));
            if self.keeps_sign {
                return a.split((Less, 0.0), |_| -rest, |_| rest);
            }
            let back = || rest.split((Greater, 0.0), |rest| size - rest, |rest| rest);
            b.split(
                (Less, 0.0),
                |_| -a.split((Greater, 0.0), |_| back(), |_| rest),
                |_| a.split((Less, 0.0), |_| back(), |_| rest),
            )
        };
        b.abs().split((Less, tiny), |size| size.like(0.0), signed)
    }
}

fn in_exact_parts<'b>(a: Value<'b>, b: Value<'b>, digits: u32) -> Value<'b> {
    let b = b.to_float();
    // Veltkamp's split: each half has at most 12 bits.
    let inflated = b * 4097.0; // 2^12 + 1
    let high = inflated - (inflated - b);
    let low = b - high;
    let mut rest = a;
    for weight in (0..digits).rev().map(|place| pxfm::f_pow(DIGIT, f64::from(place))) {
        let digit = (rest / b / weight).assume(Interval::around_zero(2.0 * DIGIT)).stored_in_int() * weight;
        rest = rest - digit * high - digit * low;
    }
    rest.split((Less, 0.0), |rest| rest + b, |rest| rest)
}

fn by_long_division<'b>(a: Value<'b>, b: Value<'b>) -> Value<'b> {
    let code = a.code;
    // Doubling ends at the dividend, and halving at the divisor, only if both are finite and above zero.
    let a = a.assume(Interval::at_least(0.0)).at_most(LARGEST / 2.0);
    let b = b.assume(Interval::at_least(0.0)).clamped_to(Interval::new(TINIEST, LARGEST));
    let [step] = code.repeat([b], (LessOrEqual, a * 0.5), |[step]| [step * 2.0]);
    let [_, rest] = code.repeat([step, a], (GreaterOrEqual, b), |[step, rest]| {
        let rest = rest.compare(GreaterOrEqual, step).choose(|| rest - step, || rest);
        [step * 0.5, rest]
    });
    rest
}

/// The exact remainder of two integers.
pub fn whole_remainder<'b>(a: Value<'b>, b: Value<'b>, rule: Remainder) -> Value<'b> {
    let (a, b, abilities) = (a.whole(), b.whole(), a.code.abilities);
    // Whole periods added to the dividend change nothing, and spare every test of its sign.
    let lift = b.as_constant().filter(|&b| b > 0.0 && !rule.keeps_sign).map(|b| (-a.range.low / b).ceil().max(0.0) * b);
    let a = lift.filter(|lift| a.range.high + lift <= EXACT_INTEGERS).map_or(a, |lift| a + a.code.int(lift));
    let fits_float = a.range.magnitude().max(b.range.magnitude()) <= EXACT_INTEGERS;
    if abilities.has(Native::RemainderInt) {
        return rule.by_native(a, b, Native::RemainderInt);
    }
    if abilities.has(Native::Remainder) && fits_float {
        return rule.by_native(a, b, Native::Remainder).whole();
    }
    if a.range.low == f64::from(i32::MIN) {
        // That has no magnitude in 32 bits, so negative dividends are counted down from -1.
        let (minus_one, zero) = (a.code.int(-1.0), |b: Value<'b>| b.like(0.0));
        return b.split((Less, 1.0), zero, |b| {
            let rest = divide_magnitudes(a.split((Less, 0.0), |a| minus_one - a, |a| a), b)[1];
            a.split((Less, 0.0), |_| b + minus_one - rest, |_| rest)
        });
    }
    rule.on_magnitudes(a, b, 1.0, &|a, b| divide_magnitudes(a, b)[1])
}
