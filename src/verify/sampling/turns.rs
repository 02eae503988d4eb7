//! Finds the floats closest to the zeros and poles of `sin`, `cos` and `tan` over a wide range.
//!
//! Relative error peaks there, and among a million zeros only a few have a float that is really close.

use super::points::Points;
use super::space::{Axis, Space};
use crate::formula::{Builtin, Op};
use crate::verify::reference::Reference;

const MOST_ANGLES: usize = 4;
/// With fewer quarter turns than this, bisection finds them all.
const FEWEST_QUARTERS: f64 = 32.0;
const STRETCHES: i64 = 64;

pub fn quarter_turn(op: &Op) -> Option<f64> {
    match op {
        Op::Call(Builtin::Sin | Builtin::Cos | Builtin::Tan) => Some(std::f64::consts::FRAC_PI_2),
        Op::Call(Builtin::Sind | Builtin::Cosd | Builtin::Tand) => Some(90.0),
        _ => None,
    }
}

/// Looks along each input through `base`, at the angles that grow in step with it.
pub fn closest_to_quarter_turns(reference: &Reference, space: &Space, base: &[f64]) -> Points {
    let mut found = space.no_points();
    let mut angles: Vec<_> =
        reference.nodes().filter_map(|(_, node)| Some((quarter_turn(&node.op)?, node.args[0]))).collect();
    angles.dedup();
    if angles.is_empty() {
        return found;
    }
    let most_quarters = if has_sharp_peaks(reference) { 1 << 21 } else { 1 << 12 };
    let mut scans = 0;
    for (moved, axis) in space.axes.iter().enumerate() {
        let stops = [axis.low, axis.evenly(0.37), axis.high];
        let mut line = space.no_points();
        for stop in stops {
            line.push_with(|input| if input == moved { stop } else { base[input] });
        }
        reference.evaluate(&line.columns, line.len(), |batch| {
            for &(quarter, angle) in &angles {
                let [first, inner, last] = [0, 1, 2].map(|lane| batch.values(angle)[lane] / quarter);
                let slope = (last - first) / axis.width();
                let is_straight = (first + slope * (stops[1] - axis.low) - inner).abs() < 1e-6;
                if is_straight && (last - first).abs() > FEWEST_QUARTERS && scans < MOST_ANGLES {
                    scans += 1;
                    for value in scan(axis, first, last, most_quarters) {
                        found.push_with(|input| if input == moved { value } else { base[input] });
                    }
                }
            }
        });
    }
    found
}

/// Whether the error that is allowed can vanish at a zero, or a zero can become a pole.
fn has_sharp_peaks(reference: &Reference) -> bool {
    let mut tolerances = reference.formula.outputs.iter().filter_map(|output| output.within);
    tolerances.any(|within| within.absolute < within.relative / 100.0)
        || reference.nodes().any(|(_, node)| match node.op {
            Op::Divide | Op::Call(Builtin::Pow) => !reference.is_constant(node.args[1]),
            Op::Call(builtin) => {
                matches!(builtin, Builtin::Tan | Builtin::Tand | Builtin::Ln | Builtin::Log2 | Builtin::Log10)
            }
            _ => false,
        })
}

/// In each stretch, the closest values to an even and to an odd quarter. `first` and `last` are the quarters at the ends.
fn scan(axis: &Axis, first: f64, last: f64, most_quarters: i64) -> Vec<f64> {
    let spacing = axis.width() / (last - first);
    let origin = axis.low - first * spacing;
    let (least, most) = (first.min(last).ceil() as i64, first.max(last).floor() as i64);
    let start = least.max(most.min(most_quarters / 2).saturating_sub(most_quarters));
    let end = most.min(start.saturating_add(most_quarters));
    let length = (end - start) / STRETCHES + 1;
    let mut closest = Vec::new();
    for from in (start..=end).step_by(length as usize) {
        for from in [from, from.saturating_add(1)] {
            let (mut nearest, mut least_miss) = (axis.low, f64::INFINITY);
            for quarter in (from..=end.min(from.saturating_add(length))).step_by(2) {
                let target = origin + quarter as f64 * spacing;
                let miss = (if axis.is_whole { target.round() } else { f64::from(target as f32) } - target).abs();
                if miss < least_miss && quarter != 0 {
                    (nearest, least_miss) = (target, miss);
                }
            }
            closest.push(axis.snap(nearest));
        }
    }
    closest
}
