//! The reductions that a periodic function can choose from.

use super::{Fold, Wrap, is_odd, subtract_in_loops};
use crate::base::float::to_f32;
use crate::base::graph::Comparison::{Greater, Less};
use crate::base::interval::Interval;
use crate::synthesis::builder::Value;

/// Gives `beyond` outside `-cap..cap`.
pub fn within_cap<'b>(
    x: Value<'b>,
    cap: Option<f64>,
    beyond: f64,
    inside: &dyn Fn(Value<'b>) -> Value<'b>,
) -> Value<'b> {
    let Some(cap) = cap.map(to_f32) else { return inside(x) };
    let beyond = |_| x.code.float(beyond);
    x.split((Less, cap), |x| x.split((Greater, -cap), inside, beyond), beyond)
}

#[derive(Clone)]
pub enum Reducer {
    Whole(Wrap),
    /// The distance to the nearest zero, negated where the wave falls.
    Halves(Wrap),
    /// The fraction of `rate * x + shift`: cheap, and only as exact as that sum.
    Turns {
        rate: f64,
        shift: f64,
    },
    Loops {
        start: f64,
        length: f64,
    },
    Folded(Box<Reducer>, Fold),
}

impl Reducer {
    pub fn apply<'b>(&self, x: Value<'b>) -> Value<'b> {
        match self {
            Self::Whole(wrap) => wrap.apply(x).0,
            Self::Halves(wrap) => {
                let (distance, count) = wrap.apply(x);
                is_odd(count).choose(|| -distance, || distance)
            }
            Self::Turns { rate, shift } => {
                let turns = x.to_float().scaled(*rate);
                let turns = turns + (shift + (-turns.range.low - shift).ceil().max(0.0));
                let turns = turns.assume(Interval::new(0.0, turns.range.high));
                (turns - turns.floor()).assume(self.window())
            }
            Self::Loops { start, length } => subtract_in_loops(x, *start, *length),
            Self::Folded(first, fold) => fold.mirrored(first.apply(x)),
        }
    }

    pub fn window(&self) -> Interval {
        match self {
            Self::Whole(wrap) | Self::Halves(wrap) => wrap.window(),
            Self::Turns { .. } => Interval::new(0.0, 1.0),
            Self::Loops { start, length } => Interval::new(*start, start + length),
            Self::Folded(_, fold) => fold.window(),
        }
    }

    pub fn wording(&self) -> &'static str {
        match self {
            Self::Whole(wrap) | Self::Halves(wrap) if wrap.looped => "count the whole turns in loops and drop them",
            Self::Whole(_) | Self::Turns { .. } => "drop whole turns through an integer",
            Self::Halves(_) => "drop half turns through an integer, keeping the sign",
            Self::Loops { .. } => "drop whole turns in loops",
            Self::Folded(first, _) if matches!(**first, Self::Loops { .. }) => "drop whole turns in loops and mirror",
            Self::Folded(..) => "drop whole turns through an integer and mirror",
        }
    }
}
