//! `sin`, `cos`, `sind` and `cosd`: one wave, with its period and phase measured in the user's own variable.
//!
//! A range of a period or two is fitted as it is. A wider one loses its whole periods first. Relative accuracy near
//! every zero needs the distance to the nearest zero, so that reduction takes half periods and keeps the sign.

mod reduced;
mod wave;

use std::f64::consts::TAU;

use super::{Call, Rule};
use crate::base::float::LARGEST;
use crate::base::graph::Real;
use crate::base::interval::Interval;
use crate::synthesis::approx::{Approximation, CandidateSet, spread};
use crate::synthesis::builder::Affine;
use crate::synthesis::reduce::{Period, within_cap};
use crate::synthesis::{Method, Reduction};

pub use wave::EXACT_ZEROS;
use wave::Wave;

/// About 2^22. Beyond this many periods, floats are a quarter of a period or more apart, so the phase is lost.
pub(super) const MEANINGFUL_PERIODS: f64 = 4_000_000.0;
/// The textbook ranges. The excess lets in a range whose ends were rounded to f32.
const QUARTER_TURN: f64 = 0.2501;
const HALF_TURN: f64 = 0.5001;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sine {
    /// 2 pi or 360.
    pub turn: Real,
    pub is_cosine: bool,
}

/// `sin(angle + quarters * 90 degrees)`, reduced so that it is exactly zero where it should be.
pub(super) fn sine_of(angle: f64, turn: f64, quarters: i64) -> f64 {
    let (radians, quarters) = if turn == TAU {
        (angle, quarters)
    } else {
        let within = angle % turn;
        let whole = (within / turn * 4.0).round();
        ((within - whole * turn / 4.0) * (TAU / turn), quarters + whole as i64)
    };
    let value = if quarters % 2 == 0 { pxfm::f_sin(radians) } else { pxfm::f_cos(radians) };
    if quarters.rem_euclid(4) < 2 { value } else { -value }
}

/// The floats on either side of some of the places `origin + k * step` in `domain`.
pub(super) fn around_multiples(domain: Interval, origin: f64, step: f64) -> Vec<Vec<f64>> {
    let mut places: Vec<f64> =
        spread(domain, 48).iter().map(|x| origin + ((x - origin) / step).round() * step).collect();
    places.dedup();
    let neighbours = places.iter().flat_map(|&x| [(x as f32).next_down(), x as f32, (x as f32).next_up()]);
    neighbours.map(f64::from).filter(|&x| domain.contains(x)).map(|x| vec![x]).collect()
}

/// Those of two turns, as near to zero as the domain comes.
pub(super) fn quarter_turns(call: &Call, turn: f64) -> Vec<f64> {
    let nearest = (call.inner.at(call.domains[0].nearest_to(call.inner.inverse_at(0.0))) / turn * 4.0).round();
    (-8..=8).map(|quarter| call.inner.inverse_at((nearest + f64::from(quarter)) * turn / 4.0)).collect()
}

/// An argument that has overflowed has no sine, so it gives `mean`.
pub(super) fn short_of_overflow(core: Approximation, domain: Interval, mean: f64) -> Approximation {
    let cap = (domain.magnitude() >= LARGEST).then_some(1e36); // Leaves room to scale it.
    core.wrapped(move |x, core| within_cap(x, cap, mean, &|x| core.at(x)))
}

impl Rule for Sine {
    fn value(&self, args: &[f64]) -> f64 {
        sine_of(args[0], self.turn.0, i64::from(self.is_cosine))
    }

    fn range(&self, args: &[Interval]) -> Interval {
        let turns = args[0].map(|angle| angle / self.turn.0 + if self.is_cosine { 0.25 } else { 0.0 });
        // So far out, not even f64 is trusted with the phase.
        if turns.width() >= 1.0 || turns.magnitude() > 1e9 {
            return Interval::around_zero(1.0);
        }
        let passes = |place: f64| (turns.low - place).ceil() <= turns.high - place;
        let ends = args[0].map(|angle| self.value(&[angle]));
        Interval::new(if passes(0.75) { -1.0 } else { ends.low }, if passes(0.25) { 1.0 } else { ends.high })
    }

    fn backward_bound(&self, _: &[f64], _: usize, value: f64, allowed: f64) -> f64 {
        let slope = (1.0 - value * value).max(0.0).sqrt();
        (allowed / slope).min((2.0 * allowed).sqrt()) * self.turn.0 / TAU
    }

    fn absorbs(&self, inner: Affine) -> bool {
        inner.offset.abs() <= 2.0 * self.turn.0
    }

    fn landmarks(&self, call: &Call) -> Vec<f64> {
        quarter_turns(call, self.turn.0)
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        let wave = self.wave(call);
        around_multiples(call.domains[0], wave.place(0.0), wave.period.length / 2.0)
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let (wave, domain, options) = (self.wave(call), call.domains[0], candidates.options);
        let length = wave.period.length;
        let turns = domain.map(|x| call.inner.at(x) / self.turn.0).magnitude();
        let classic_turns = if options.method == Method::Taylor { QUARTER_TURN } else { HALF_TURN };
        let cap = MEANINGFUL_PERIODS * length;
        let mut natives = wave.natives(candidates);
        if options.behaves && turns < MEANINGFUL_PERIODS {
            natives.extend(wave.natives_with_exact_zeros(turns, candidates));
        }
        candidates.extend(natives.into_iter().map(|core| short_of_overflow(core, domain, call.outer.offset)));
        let may_skip_reduction = match options.reduction {
            _ if options.textbook => turns <= classic_turns,
            // Two periods in pieces, or one in a single fit, with 1% to spare.
            Reduction::Auto => domain.width() <= length * if options.method == Method::Auto { 2.01 } else { 1.01 },
            _ => turns <= HALF_TURN,
        };
        if may_skip_reduction {
            let bases = |piece: Interval| wave.bases(piece, candidates);
            candidates.extend(call.direct_fits(self, (domain, None), &bases, candidates));
            if options.textbook || options.method != Method::Auto && turns <= classic_turns && candidates.is_satisfied()
            {
                return;
            }
        }
        let folds_suffice = options.reduction == Reduction::Auto || turns <= HALF_TURN;
        if folds_suffice
            && wave.propose_folds(domain, candidates)
            && (options.textbook || may_skip_reduction && candidates.is_satisfied())
        {
            return;
        }
        if domain.magnitude() > cap {
            wave.propose_reductions(Some(cap), cap, candidates);
        }
        wave.propose_reductions(None, domain.magnitude(), candidates);
    }
}

impl Sine {
    fn wave(&self, call: &Call) -> Wave {
        let phase = call.inner.offset / self.turn.0 + if self.is_cosine { 0.25 } else { 0.0 };
        let period = Period::new(self.turn.0, call.inner.scale);
        let wave = Wave { period, phase: 0.0, outer: call.outer, is_cosine: self.is_cosine };
        wave.about(if call.inner.scale < 0.0 { 0.5 - phase } else { phase })
    }
}
