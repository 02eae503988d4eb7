//! A square root for a game that has none: a chord of the curve as a guess, and then Newton's steps.

use super::Value;
use crate::base::float::{EIGHT_ULPS, TINIEST, to_f32};
use crate::base::graph::Comparison::Less;
use crate::base::interval::Interval;

/// What [`NewtonRoot::precise`] takes: four tests, a guess and three steps.
pub const OPERATIONS_OF_A_ROOT: u32 = 18;
/// It follows the curve for this many octaves below the top. Any root further down is under a millionth of that one.
const PRECISE_OCTAVES: f64 = 40.0;

#[derive(Clone, Debug)]
pub struct NewtonRoot {
    /// The ends of the chords, ascending. Below the first, the result is the chord from zero, with no steps.
    ends: Vec<f64>,
    pub steps: u32,
    /// What each chord is multiplied by. At 1 the result is exact at their ends.
    lift: f64,
}

impl NewtonRoot {
    /// With at most this many chords on a `domain` above zero. They meet at powers of 4, whose roots are exact.
    pub fn new(domain: Interval, chords: u32, steps: u32) -> Self {
        let [first, last] = [(pxfm::f_log2(domain.low) / 2.0).floor(), pxfm::f_log2(domain.high) / 2.0];
        let stride = ((last - first) / f64::from(chords)).ceil().max(1.0);
        let powers = (0..chords).map(|chord| pxfm::f_exp2(2.0 * (first + stride * f64::from(chord))).max(TINIEST));
        let ends = powers.filter(|&end| end < domain.high).chain([domain.high]).collect();
        Self { ends, steps, lift: 1.0 }
    }

    /// As good as f32 is, for a root that is a part of some other function's approximation.
    pub fn precise(range: Interval) -> Self {
        let top = range.finite().high.max(4.0 * TINIEST);
        let domain = Interval::new(range.low.max(top / pxfm::f_exp2(PRECISE_OCTAVES)).clamp(TINIEST, top / 2.0), top);
        let with_steps = |steps: u32| Self::new(domain, 8, steps);
        (1..4).map(with_steps).find(|root| root.error() < f64::from(f32::EPSILON)).unwrap_or(with_steps(4))
    }

    /// With guesses that are as far above the curve at their ends as below it between, which quarters the first error.
    pub fn centred(self) -> Self {
        Self { lift: 1.0 / self.sag().sqrt(), ..self }
    }

    pub fn chords(&self) -> usize {
        self.ends.len() - 1
    }

    /// The least ratio of a chord to the curve.
    fn sag(&self) -> f64 {
        let widest = self.ends.windows(2).map(|ends| (ends[1] / ends[0]).sqrt()).fold(1.0, f64::max);
        2.0 * widest.sqrt() / (1.0 + widest)
    }

    /// Relative, and but for rounding. A step turns a ratio `r` to the root into `(r + 1 / r) / 2`.
    pub fn error(&self) -> f64 {
        ((0..self.steps).fold(self.sag() * self.lift, |ratio, _| (ratio + 1.0 / ratio) / 2.0) - 1.0).abs()
    }

    /// 0 at and below zero.
    pub fn write<'b>(&self, x: Value<'b>) -> Value<'b> {
        let (x, lowest) = (x.to_float(), self.ends[0]);
        let at_lowest = (0..self.steps).fold(self.lift, |ratio, _| (ratio + 1.0 / ratio) / 2.0) * lowest.sqrt();
        let from_zero = |x: Value<'b>| if lowest > TINIEST { x.at_least(0.0) * (at_lowest / lowest) } else { x * 0.0 };
        x.split((Less, lowest), from_zero, |x| self.by_steps(x))
    }

    /// `g + x / g` gives twice the root, and `g / 4 + x / g` takes twice the root. In turn, they save a halving.
    fn by_steps<'b>(&self, x: Value<'b>) -> Value<'b> {
        let scale = self.lift * f64::from(1 + self.steps % 2);
        let chord = |index: usize, x: Value<'b>| {
            let [low, high] = [self.ends[index], self.ends[index + 1]].map(f64::sqrt);
            vec![x * (scale / (low + high)) + scale * low * high / (low + high)]
        };
        let breakpoints = Vec::from_iter(self.ends[1..self.chords()].iter().copied().map(to_f32));
        let step = |guess: Value<'b>, left: u32| x / guess + if left % 2 == 1 { guess * 0.25 } else { guess };
        let root = (1..=self.steps).rev().fold(x.select(&breakpoints, &chord)[0], step);
        let is_covered = x.range.high <= self.ends[self.chords()] * 1.02;
        let bounds = x.range.sqrt().widened(|size| size * (1.1 * self.error() + EIGHT_ULPS));
        if is_covered { root.assume(root.range.meet(bounds)) } else { root }
    }
}
