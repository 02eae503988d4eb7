//! Finds the inputs that may stop a script when they are out of range. It errs on the side of naming an input.
//!
//! Bounds followed over all numbers at once see a zero in many a divisor that has none, such as a continued fraction.
//! So an input that is blamed is tried again on smaller and smaller stretches, and cleared if all of them are safe.

mod bounds;
mod facts;

use std::collections::BTreeSet;

use crate::base::interval::Interval;
use crate::program::visit::bulk;
use crate::program::{Program, Type};

/// How many statements and operations may be followed, in all, to clear the inputs.
const MOST_WORK: usize = 60_000;
/// A stretch of this few f32 values that is still blamed most likely holds a real hazard.
const NARROWEST: i64 = 1 << 14;

/// By their place among the program's inputs.
pub fn inputs(program: &Program) -> BTreeSet<usize> {
    let mut blamed = bounds::blamed(program, None);
    let walks = MOST_WORK / (bulk(&program.body) * blamed.len()).max(1);
    blamed.retain(|&input| !is_cleared(program, input, walks));
    blamed
}

/// Stretches are counted in f32 values from zero, so that halving one gives each size of number its share.
fn is_cleared(program: &Program, input: usize, walks: usize) -> bool {
    if program.variables[program.inputs[input].0].ty != Type::Float {
        return false;
    }
    let value = |place: i64| f64::from(f32::from_bits(place.unsigned_abs() as u32)).copysign(place as f64);
    let infinity = i64::from(f32::INFINITY.to_bits());
    let mut stretches = vec![(-infinity, infinity)];
    for _ in 0..walks {
        let Some((low, high)) = stretches.pop() else { return true };
        if bounds::blamed(program, Some((input, Interval::new(value(low), value(high))))).contains(&input) {
            if high - low <= NARROWEST {
                return false;
            }
            stretches.extend([(low, low.midpoint(high)), (low.midpoint(high), high)]);
        }
    }
    false
}
