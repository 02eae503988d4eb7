//! `x - n * period` in constant time, through an integer variable.
//!
//! The product `n * period` rounds, so the period is subtracted in parts that are each short enough to multiply
//! exactly (Cody and Waite's method). A large `n` is found ten bits at a time, and each of those digits meets each
//! part in order of size, so that the running difference stays exact.

use super::looped::floor_in_loops;
use crate::base::decimal::short_decimal;
use crate::base::float::{SIGNIFICAND_BITS, ULP, to_f32};
use crate::base::graph::Comparison;
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::Reduction;
use crate::synthesis::approx::FitOptions;
use crate::synthesis::builder::Value;

const DIGIT_BITS: i32 = 10;
const MOST_PARTS: usize = 12;
/// 2^19. With more periods than this, one f32 quotient no longer says which period a value lies in.
const MOST_PERIODS_AT_ONCE: f64 = 524_288.0;

fn two_to(exponent: i32) -> f64 {
    pxfm::f_exp2(f64::from(exponent))
}

/// A length to twice the precision of f64, since a remainder near zero needs that many bits of pi.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub length: f64,
    residue: f64,
}

impl Period {
    /// The period in x of a function that repeats when `rate * x` grows by `turn`.
    pub fn new(turn: f64, rate: f64) -> Self {
        /// 2 pi less its nearest f64.
        const TAU_RESIDUE: f64 = 2.449_293_598_294_706_4e-16;
        let (rate, length) = (rate.abs(), (turn / rate).abs());
        let short = short_decimal(length, length * 1e-15);
        if to_f32(short) == short {
            return Self { length: short, residue: 0.0 };
        }
        let turn_residue = if turn == std::f64::consts::TAU { TAU_RESIDUE } else { 0.0 };
        Self { length, residue: ((-length).mul_add(rate, turn) + turn_residue) / rate }
    }

    /// `fraction` is a power of two.
    pub fn part(self, fraction: f64) -> Self {
        Self { length: self.length * fraction, residue: self.residue * fraction }
    }

    /// For each place, its part of `bits` bits and everything from that place on.
    fn parts(self, bits: i32, count: usize) -> Vec<(f64, f64)> {
        let mut unit = two_to(pxfm::f_log2(self.length).floor() as i32 + 1);
        let (mut rest, mut residue) = (self.length, self.residue);
        let mut next = || {
            unit /= two_to(bits);
            let (whole, part) = (rest + residue, ((rest + residue) / unit).round() * unit);
            let left = rest - part;
            (rest, residue) = (left + residue, residue - ((left + residue) - left));
            (part, whole)
        };
        (0..count).map(|_| next()).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Wrap {
    pub period: Period,
    /// The argument that gives 0, in periods.
    centre: f64,
    /// Where the result's window starts, in periods.
    start: f64,
    /// How many periods the argument spans on its farther side.
    periods: f64,
    digits: usize,
    /// How many parts of the period the last digit meets.
    parts: usize,
    /// Counts the periods with loops instead of an integer variable.
    pub looped: bool,
    /// Of one part.
    most_bits: i32,
}

impl Wrap {
    /// The wraps of rising precision that are worth trying when the result may be `allowed` off. `window` is
    /// their `centre` and `start`.
    pub fn variants(
        period: Period,
        window: (f64, f64),
        magnitude: f64,
        allowed: f64,
        options: FitOptions,
    ) -> Vec<Self> {
        let ((centre, start), looped) = (window, options.reduction == Reduction::Loop);
        // A literal that is not rounded to f32 is exact only with all its digits, and a short part has few.
        let most_bits = if options.abilities.target.has_doubles { DIGIT_BITS } else { SIGNIFICAND_BITS };
        let periods = magnitude / period.length + 2.0;
        let digits = (pxfm::f_log2(periods) / f64::from(DIGIT_BITS)).ceil() as usize;
        // A count of over 14 bits leaves under 10 for each part, so digits may then be cheaper.
        let counts = [(periods <= MOST_PERIODS_AT_ONCE).then_some(1), (periods > 16_384.0).then_some(digits)];
        let mut variants = Vec::new();
        // 14 digits of 10 bits count past 2^128.
        for digits in counts.into_iter().flatten().filter(|&digits| digits <= 14) {
            for parts in 1..=MOST_PARTS {
                let wrap = Self { period, centre, start, periods, digits, parts, looped, most_bits };
                let error = wrap.error();
                // The bound is pessimistic, so those from 8 times over to 4 times under it are kept, to be measured.
                if error <= allowed * 8.0 || parts == MOST_PARTS || error < period.length * 1e-15 {
                    variants.push(wrap);
                }
                if error <= allowed / 4.0 || error < period.length * 1e-15 {
                    break;
                }
            }
        }
        variants
    }

    /// Quarters of a period can join the count at the price of two bits.
    fn centre_joins_count(&self) -> bool {
        (self.centre * 4.0).fract() == 0.0
    }

    fn split_period(&self) -> Vec<(f64, f64)> {
        let fraction_bits = if self.centre_joins_count() && self.centre.fract() != 0.0 { 2 } else { 0 };
        let count_bits = pxfm::f_log2(self.periods).ceil() as i32 + fraction_bits;
        let bits = if self.digits == 1 { self.most_bits.min(SIGNIFICAND_BITS - count_bits) } else { DIGIT_BITS };
        self.period.parts(bits, self.digits + self.parts)
    }

    /// A bound on the rounding of the last products, which are the only inexact ones.
    fn error(&self) -> f64 {
        let (part, whole) = self.split_period()[self.digits + self.parts - 2];
        let is_exact = part == whole && (self.digits == 1 || whole == 0.0 || self.digits + self.parts == 2);
        if is_exact { 0.0 } else { self.periods * whole.abs() * ULP * self.digits as f64 }
    }

    /// The bounds of the result.
    pub fn window(&self) -> Interval {
        let quotient = if self.digits == 1 { self.periods } else { 2048.0 * self.digits as f64 };
        // Some five roundings of the quotient, which for a digit is below 2^11.
        let margin = 3.2e-7 * quotient + self.error() / self.period.length;
        Interval::new(self.start - margin, self.start + 1.0 + margin).map(|end| end * self.period.length)
    }

    /// The reduced argument, and a count that is odd when an odd number of periods went.
    pub fn apply<'b>(&self, x: Value<'b>) -> (Value<'b>, Value<'b>) {
        let parts = self.split_period();
        let steps = self.digits + self.parts - 1;
        let weight = |digit: usize| two_to(DIGIT_BITS * (self.digits - 1 - digit) as i32);
        let (mut rest, mut count) = (x.to_float(), x);
        let mut digits: Vec<Value> = Vec::new();
        for step in 0..steps {
            let is_last = step + 1 == steps;
            let factor =
                |digit: usize| weight(digit) * if is_last { parts[step - digit].1 } else { parts[step - digit].0 };
            for (digit, &value) in digits.iter().enumerate() {
                rest = rest - value * factor(digit);
            }
            if step >= self.digits {
                continue;
            }
            // The smaller parts of the earlier digits are still to be subtracted, and can tip this one.
            let pending = digits.iter().enumerate().filter(|_| !is_last);
            let ahead = pending
                .fold(rest, |ahead, (digit, &value)| ahead - value * (weight(digit) * parts[step + 1 - digit].1));
            let ahead = if step == 0 {
                ahead
            } else {
                // Half a digit, with room to spare.
                ahead.assume(Interval::around_zero(self.period.length * weight(step - 1) * 0.6))
            };
            let is_units = step + 1 == self.digits;
            let (centre, start) = if is_units { (self.centre, self.start) } else { (0.0, -0.5) };
            let quotient = ahead.scaled(1.0 / (self.period.length * weight(step)));
            // An even offset keeps the quotient positive, where every engine converts it alike, and keeps the parity.
            let lowest = quotient.range.low - centre - start;
            let offset = 2.0 * (-lowest / 2.0).ceil().max(0.0);
            let positive = quotient + (offset - centre - start);
            let positive = positive.assume(Interval::new(0.0, positive.range.high));
            count = if self.looped { floor_in_loops(positive) } else { positive.floor() };
            let digit = count - (offset - if self.centre_joins_count() { centre } else { 0.0 });
            rest = rest - digit * factor(step);
            digits.push(digit);
        }
        let left_over = if self.centre_joins_count() { 0.0 } else { self.centre * self.period.length };
        ((rest - left_over).assume(self.window()), count)
    }
}

/// For a count that is not negative.
pub fn is_odd(count: Value<'_>) -> Value<'_> {
    let code = count.code;
    if count.is_int() && code.abilities.has(Native::RemainderInt) {
        let remainder = code.native(Native::RemainderInt, &[count, code.int(2.0)], Interval::TRUTH);
        return remainder.compare(Comparison::Equal, code.int(1.0));
    }
    let half = count * 0.5;
    half.compare(Comparison::NotEqual, half.stored_in_int())
}
