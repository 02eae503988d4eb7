//! A sine wave of any period, phase and amplitude, and the forms in which it can be computed without a reduction.

use std::f64::consts::TAU;

use super::sine_of;
use crate::base::float::{ULP, binade, power_of_two, to_f32};
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::Method;
use crate::synthesis::approx::{Approximation, Basis, CandidateSet, Pin, Problem, Shape, whole_at};
use crate::synthesis::builder::{Affine, Value};
use crate::synthesis::functions::game_function;
use crate::synthesis::functions::series::{alternating, inverse_factorial};
use crate::synthesis::reduce::Period;
use crate::verify::behaviour::NOISE_SHARE;

/// Ends the description of a native whose result has a number added and taken off again.
pub const EXACT_ZEROS: &str = ", rounded to be exact at its zeros";

/// `outer(sin(2 pi (x / period + phase)))`.
#[derive(Clone, Copy)]
pub(super) struct Wave {
    pub period: Period,
    /// In -0.5..0.5.
    pub phase: f64,
    pub outer: Affine,
    /// Which of the two Taylor series the user asked for.
    pub is_cosine: bool,
}

impl Wave {
    /// The same wave in the distance from `centre`, which is in periods.
    pub(super) fn about(self, centre: f64) -> Self {
        let phase = self.phase + centre;
        let quarter = (phase * 4.0).round() / 4.0;
        let phase = if (phase - quarter).abs() < 1e-14 { quarter } else { phase }; // The rounding of f64.
        Self { phase: phase - phase.round(), ..self }
    }

    pub(super) fn at(&self, x: f64) -> f64 {
        let quarters = (self.phase * 4.0).round();
        self.outer.at(sine_of(x / self.period.length + (self.phase - quarters / 4.0), 1.0, quarters as i64))
    }

    /// The x at which the wave has come `part` of a period from a rising zero.
    pub(super) fn place(&self, part: f64) -> f64 {
        (part - self.phase) * self.period.length
    }

    pub(super) fn natives(self, candidates: &CandidateSet) -> Vec<Approximation> {
        self.natives_then(candidates, |value| value)
    }

    /// A native misses each zero by the rounding of its argument in radians, which is at most `turns` turns. Adding a
    /// number and taking it off again rounds that away, for less than a reduction costs.
    pub(super) fn natives_with_exact_zeros(self, turns: f64, candidates: &CandidateSet) -> Vec<Approximation> {
        // Floats are as far apart round the bias as round the argument, and a sine cannot leave its binade.
        let bias = 1.5 * power_of_two(binade((turns * TAU).max(2.0)));
        // Its steps must pass for noise.
        if bias / 1.5 * ULP * self.outer.scale.abs() > NOISE_SHARE * candidates.allowance.at_value(self.outer.offset) {
            return Vec::new();
        }
        let natives = self.natives_then(candidates, move |value| (value + bias - bias).assume(value.range));
        natives.into_iter().map(|core| core.described(|how| format!("{how}{EXACT_ZEROS}"))).collect()
    }

    fn natives_then(
        self,
        candidates: &CandidateSet,
        finish: impl for<'b> Fn(Value<'b>) -> Value<'b> + Copy + 'static,
    ) -> Vec<Approximation> {
        let mut approximations = Vec::new();
        for (sine, cosine, turn) in [(Native::Sin, Native::Cos, TAU), (Native::SinDegrees, Native::CosDegrees, 360.0)] {
            // Halfway between two natives, the one that was written wins.
            let written = if self.is_cosine { 1.0 } else { 0.0 };
            let quarters = (self.phase * 4.0 - written).round_ties_even() + written;
            let inner = Affine { scale: turn / self.period.length, offset: (self.phase - quarters / 4.0) * turn };
            let native = if quarters % 2.0 == 0.0 { sine } else { cosine };
            let outer = self.outer.after(Affine::scaling(if quarters.rem_euclid(4.0) < 2.0 { 1.0 } else { -1.0 }));
            if candidates.options.allows(native) {
                let bare = game_function(native, inner, Affine::IDENTITY, Interval::around_zero(1.0));
                approximations.push(bare.wrapped(move |x, bare| outer.apply(finish(bare.at(x)))));
            }
        }
        approximations
    }

    /// Odd about the nearest zero, and even about the nearest peak.
    pub(super) fn bases(&self, piece: Interval, candidates: &CandidateSet) -> Vec<Basis> {
        let (length, options) = (self.period.length, &candidates.options);
        let nearest = |part: f64| {
            // A tie, as on 0..180, goes to the centre nearer zero, which is the one that needs no subtraction.
            let halves = ((piece.middle() * 0.9999 - self.place(part)) / length * 2.0).round();
            let place = self.place(part + halves / 2.0);
            let place = if place.abs() < length * 1e-12 { 0.0 } else { place };
            (place, self.outer.scale * alternating(halves.abs() as usize))
        };
        let ((zero, slope), (peak, amplitude)) = (nearest(0.0), nearest(0.25));
        let offset = self.outer.offset;
        // Rounding the zero to f32 moves the value by 2 pi 2^-24 of this ratio, which here passes 4% of the allowance.
        let is_strict = candidates.allowance.at_value(offset) < (slope * zero / length).abs() * 1e-5;
        // High powers of an angle in degrees leave f32, and a Taylor series is known by its coefficients in radians.
        let in_radians = options.method == Method::Taylor || options.terms.is_some_and(|terms| terms > 6);
        let unit = if in_radians { TAU / length } else { 1.0 };
        let odd = Basis::odd(Shape::from_origin(zero, is_strict) * unit, zero, offset)
            .with_series(move |index| slope * alternating(index) * inverse_factorial(2 * index + 1));
        let even = Basis::even((Shape::X - peak) * unit, peak).with_series(move |index| {
            amplitude * alternating(index) * inverse_factorial(2 * index) + if index == 0 { offset } else { 0.0 }
        });
        if options.is_classic() {
            return vec![if self.is_cosine { even } else { odd }];
        }
        let mut bases = vec![odd, even];
        // Farther out, x (x - 2 peak) cancels too much.
        if peak != 0.0 && peak.abs() < 2.0 * length {
            bases.push(Basis::quickly_even(peak));
        }
        let is_tight_at_zero = candidates.allowance.at_value(0.0) < candidates.allowance.at_value(amplitude) / 4.0;
        if options.behaves || offset == 0.0 && is_tight_at_zero {
            let [left, right] = [-0.25, 0.25].map(|side| Shape::from_origin(peak + side * length, is_strict));
            let arch = left * right;
            bases.push(
                Basis { pivot: peak, ..Basis::plain(arch.clone(), "that is exact at both zeros") }
                    .times(arch)
                    .plus(offset),
            );
        }
        bases
    }

    /// The approximations of this wave on `window`, after `reduce`, which takes `overhead` operations.
    pub(super) fn kernels(
        self,
        reduce: impl for<'b> Fn(Value<'b>) -> Value<'b>,
        window: Interval,
        overhead: u32,
        candidates: &CandidateSet,
    ) -> Vec<Approximation> {
        let natives = self.natives(candidates);
        if !natives.is_empty() {
            return natives;
        }
        let problem = Problem {
            domain: window,
            value: &|t| self.at(t),
            allowed: &|_, value| candidates.allowance.at_value(value),
            bases: &|piece| self.bases(piece, candidates),
        };
        let quarters = (-8..=8).map(|quarter| to_f32(self.place(f64::from(quarter) / 4.0)));
        let at_quarter = |x: f64| {
            let bare = whole_at(x, &|t| Self { outer: Affine::IDENTITY, ..self }.at(t));
            bare.map_or(Pin::join(x, problem.value), |bare| Pin::exact(x, self.outer.at(bare)))
        };
        // The ends of a whole period meet.
        let is_period = window.width() >= self.period.length;
        let ends = [-0.5, 0.5].map(|side| Pin::join(window.middle() + side * self.period.length, problem.value));
        let mut pins = Vec::from_iter(quarters.map(at_quarter).chain(ends.into_iter().filter(|_| is_period)));
        let is_new = |pin: &Pin| pins.iter().all(|known| (known.x - pin.x).abs() > 1e-4 * self.period.length);
        let others = Vec::from_iter(candidates.pins_after(reduce, problem.value).into_iter().filter(is_new));
        pins.extend(others);
        candidates.fits(overhead, &problem, &pins)
    }
}
