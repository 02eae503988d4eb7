//! Reduction for exponentials, logarithms and powers, which turn a step in the argument into a known step in the value.
//!
//! Each rung takes one exact step toward the centre from whichever side needs it, and leaves a third of the range.
//! Values near the centre are never touched, so they keep their relative accuracy.

use crate::base::float::{LARGEST, TINIEST};
use crate::base::graph::Comparison::{Greater, Less};
use crate::base::interval::Interval;
use crate::synthesis::approx::{CandidateSet, Pin};
use crate::synthesis::builder::Value;

/// Whether steps add or multiply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progression {
    Linear,
    /// A step of `n` multiplies by `2^n`.
    Octaves,
}

impl Progression {
    fn place(self, steps: f64) -> f64 {
        if self == Self::Linear { steps } else { pxfm::f_exp2(steps) }
    }

    fn moved(self, x: Value<'_>, steps: f64) -> Value<'_> {
        match self {
            Self::Linear if steps < 0.0 => x - -steps,
            Self::Linear => x + steps,
            Self::Octaves if steps < 0.0 => x / self.place(-steps),
            Self::Octaves => x * self.place(steps),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ladder {
    pub argument: Progression,
    pub value: Progression,
    /// How many steps the value takes for one step of the argument.
    pub rate: f64,
    /// The smallest step, a power of two. The reduced argument lies within half of it from the centre.
    pub unit: f64,
    pub looped: bool,
}

impl Ladder {
    /// The reduced argument, and `start` moved by what the reduction took out.
    pub fn apply<'b>(&self, x: Value<'b>, start: f64) -> (Value<'b>, Value<'b>) {
        let lowest = if self.argument == Progression::Octaves { TINIEST } else { -LARGEST };
        let x = x.to_float().assume(x.range.map(|end| end.clamp(lowest, LARGEST)));
        let mut state = [x, x.code.float(start)];
        if self.looped {
            state = self.climb_in_loops(state);
        }
        // Up to 2% over half a unit is not worth another rung.
        while let Some(steps) = Some(self.steps_from_centre(state[0].range)).filter(|&steps| steps > self.unit * 0.51) {
            state = self.rung(state, (steps / 1.5 / self.unit).round().max(1.0) * self.unit);
        }
        (state[0], state[1])
    }

    /// For a kernel of this `value`: the centre, the two ends where rungs meet, and where the call's own pins land.
    pub fn pins(&self, domain: Interval, value: &dyn Fn(f64) -> f64, candidates: &CandidateSet) -> Vec<Pin> {
        let own = [-0.5, 0.5].map(|side| Pin::join(self.argument.place(side * self.unit), value));
        let mut pins = candidates.pins_after(|x| self.apply(x.clamped_to(domain), 1.0).0, value);
        pins.extend(own.into_iter().chain([Pin::exact_if_whole(self.argument.place(0.0), value)]));
        pins
    }

    fn steps_from_centre(&self, range: Interval) -> f64 {
        if self.argument == Progression::Linear { range.magnitude() } else { range.map(pxfm::f_log2).magnitude() }
    }

    fn step<'b>(&self, [x, value]: [Value<'b>; 2], steps: f64) -> [Value<'b>; 2] {
        [self.argument.moved(x, -steps), self.value.moved(value, steps * self.rate)]
    }

    fn rung<'b>(&self, [x, value]: [Value<'b>; 2], size: f64) -> [Value<'b>; 2] {
        let margin = if size == self.unit { 0.51 } else { 0.5 };
        let inside = Interval::new(self.argument.place(-size * margin), self.argument.place(size * margin));
        // A side that barely passes its threshold is left to the next rung.
        let side = |is_needed: bool, steps: f64| {
            if is_needed { self.argument.place(steps / 2.0) } else { f64::INFINITY * steps }
        };
        let (top, bottom) = (side(x.range.high > inside.high, size), side(x.range.low < inside.low, -size));
        let moved = |x: Value<'b>, steps: f64| self.step([x, value], steps).to_vec();
        let next = x.split_many(
            (Greater, top),
            |x| moved(x, size),
            |x| x.split_many((Less, bottom), |x| moved(x, -size), |x| vec![x, value]),
        );
        [next[0], next[1]]
    }

    fn climb_in_loops<'b>(&self, [x, value]: [Value<'b>; 2]) -> [Value<'b>; 2] {
        let (range, code) = (x.range.finite(), x.code);
        let window = Interval::new(self.argument.place(-self.unit / 2.0), self.argument.place(self.unit / 2.0));
        let (needs_lowering, needs_raising) = (range.high > window.high, range.low < window.low);
        // Infinity, and zero when doubling, would never reach the window.
        let mut state = [x.assume(Interval::ANY).clamped_at([needs_raising, needs_lowering], range), value];
        if needs_lowering {
            state = code.repeat(state, (Greater, code.float(window.high)), |state| self.step(state, self.unit));
        }
        if needs_raising {
            state = code.repeat(state, (Less, code.float(window.low)), |state| self.step(state, -self.unit));
        }
        [state[0].assume(window), state[1]]
    }
}
