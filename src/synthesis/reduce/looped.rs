//! The classic `while` loops. A huge or infinite value would never get smaller, so it is clamped first.

use crate::base::graph::Comparison::{Greater, GreaterOrEqual, Less};
use crate::base::interval::Interval;
use crate::synthesis::builder::Value;

/// A wider range gets a loop with larger steps in front, so that no loop makes many more passes than this.
const MOST_PASSES: f64 = 64.0;

/// The step sizes for covering `magnitude`, largest first.
fn strides(unit: f64, magnitude: f64) -> Vec<f64> {
    let mut strides = vec![unit];
    while strides[0] * MOST_PASSES < magnitude {
        strides.insert(0, strides[0] * MOST_PASSES);
    }
    strides
}

/// Adds or subtracts whole periods until `x` lies in the period that starts at `start`.
pub fn subtract_in_loops(x: Value<'_>, start: f64, period: f64) -> Value<'_> {
    let (range, code) = (x.range.finite(), x.code);
    let strides = strides(period, range.magnitude());
    let limits = Interval::around_zero(strides[0] * MOST_PASSES);
    // An end that only rounding put outside needs no loop.
    let needs_lowering = range.high > start + period * 1.000_001;
    let needs_raising = range.low < start - period * 0.000_001;
    let mut rest = x.to_float().assume(Interval::ANY).clamped_at([needs_raising, needs_lowering], limits);
    for stride in strides {
        if needs_lowering {
            [rest] = code.repeat([rest], (Greater, code.float(start + stride)), |[rest]| [rest - stride]);
        }
        if needs_raising {
            [rest] = code.repeat([rest], (Less, code.float(start + period - stride)), |[rest]| [rest + stride]);
        }
    }
    rest.assume(Interval::new(start, start + period).widened(|_| period * 2e-6)) // Twice that margin.
}

/// For a value that is not negative.
pub(super) fn floor_in_loops(x: Value<'_>) -> Value<'_> {
    let (range, code) = (x.range, x.code);
    let mut state = [x.assume(Interval::ANY).at_most(range.high.ceil() + 1.0), code.float(0.0)];
    for stride in strides(1.0, range.high) {
        state =
            code.repeat(state, (GreaterOrEqual, code.float(stride)), |[rest, count]| [rest - stride, count + stride]);
    }
    state[1].assume(range.map(f64::floor))
}
