//! The places where an operation's result jumps.

use std::f64::consts::TAU;

use super::{Builtin, Op};

/// One number for each argument of a node, padded with zeros.
pub type Arguments = [f64; 3];

/// Whether the result is a whole number that changes in steps: a comparison, `sign` or a rounding function.
#[inline(always)]
pub fn is_step(op: &Op) -> bool {
    use Builtin::*;
    matches!(op, Op::Compare(_) | Op::Call(Sign | Floor | Ceil | Round | Trunc))
}

/// Whether the result wraps round, from one end of its range to the other.
#[inline(always)]
pub fn has_seam(op: &Op) -> bool {
    use Builtin::*;
    matches!(op, Op::Remainder | Op::Call(Frac | Mod | Wrap | Atan2 | Atan2d))
}

/// The value of a step's first argument at the nearest jump.
pub fn nearest_step(op: &Op, [x, y, _]: Arguments) -> f64 {
    match op {
        Op::Compare(_) => y,
        Op::Call(Builtin::Sign) => 0.0,
        Op::Call(Builtin::Round) => x.floor() + 0.5,
        _ => x.round(),
    }
}

/// The seam that is nearest to a result.
pub struct Seam {
    pub distance: f64,
    pub period: f64,
    /// The result on the branch beyond the seam, continued to here.
    pub other: f64,
    /// The result exactly on the seam.
    pub on: f64,
}

impl Seam {
    pub fn nearest(op: &Op, [x, y, z]: Arguments, result: f64) -> Option<Self> {
        let (start, span) = match op {
            // `%` passes through zero without a jump.
            Op::Remainder if 2.0 * x.abs() < y.abs() => return None,
            Op::Remainder => (0.0, y.copysign(x)),
            Op::Call(Builtin::Frac) => (0.0, 1.0),
            Op::Call(Builtin::Mod) => (0.0, y),
            Op::Call(Builtin::Wrap) => (y, z - y),
            Op::Call(Builtin::Atan2) => (TAU / 2.0, -TAU),
            Op::Call(Builtin::Atan2d) => (180.0, -360.0),
            _ => return None,
        };
        let (from_start, from_end) = ((result - start).abs(), (start + span - result).abs());
        let other = if from_start < from_end { result + span } else { result - span };
        Some(Self { distance: from_start.min(from_end), period: span.abs(), other, on: start })
    }
}
