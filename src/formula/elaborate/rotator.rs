//! The functions of rotators, written out for their components.
//!
//! A rotator rolls about X, then pitches about Y, then yaws about Z. Each of these turns two coordinates in a plane,
//! which takes fewer operations than a matrix does, and drops out altogether when its angle is zero.

use super::symbolic::Symbolic;
use super::vector::{Vector, dot};
use crate::formula::{Builtin, TURN};

const DEGREES_PER_UNIT: f64 = 360.0 / TURN;
/// A shorter vector has no rotation. Without a limit, the squares of its components could underflow.
const LEAST_SQUARED_LENGTH: f64 = 1e-20;
/// Of half the angle between two quaternions. It keeps a divisor from zero, and moves no result by as much as f32 shows.
const LEAST_SQUARED_TANGENT: f64 = 1e-12;
/// The dot product of two close quaternions tells their distance only roughly, which matters from this share on.
const FAR_SHARE: f64 = 2.5;

/// Pitch, yaw and roll, in units.
pub type Rotator<'g> = [Symbolic<'g>; 3];

#[derive(Clone, Copy)]
struct Angle<'g> {
    sin: Symbolic<'g>,
    cos: Symbolic<'g>,
}

impl<'g> Angle<'g> {
    fn of(units: Symbolic<'g>) -> Self {
        Self::of_degrees(units * DEGREES_PER_UNIT)
    }

    fn half_of(units: Symbolic<'g>) -> Self {
        Self::of_degrees(units * (DEGREES_PER_UNIT / 2.0))
    }

    fn of_degrees(degrees: Symbolic<'g>) -> Self {
        Self { sin: degrees.call(Builtin::Sind, &[]), cos: degrees.call(Builtin::Cosd, &[]) }
    }

    /// Turns a point from the axis of `a` toward that of `b`.
    fn turn(self, a: Symbolic<'g>, b: Symbolic<'g>) -> (Symbolic<'g>, Symbolic<'g>) {
        (a * self.cos - b * self.sin, a * self.sin + b * self.cos)
    }
}

/// In units. It is 0 at the origin.
fn angle_of<'g>(y: Symbolic<'g>, x: Symbolic<'g>) -> Symbolic<'g> {
    y.call(Builtin::Atan2d, &[x]) / DEGREES_PER_UNIT
}

pub fn direction([pitch, yaw, _]: Rotator) -> Vector {
    let (pitch, yaw) = (Angle::of(pitch), Angle::of(yaw));
    [pitch.cos * yaw.cos, pitch.cos * yaw.sin, pitch.sin]
}

pub fn rotation([x, y, z]: Vector) -> Rotator {
    let (level, zero) = (x * x + y * y, x.number(0.0));
    let unless_tiny = |angle| (level + z * z).if_below(LEAST_SQUARED_LENGTH, zero, angle);
    [unless_tiny(angle_of(z, level.sqrt())), unless_tiny(angle_of(y, x)), zero]
}

pub fn rotate<'g>([x, y, z]: Vector<'g>, rotator: Rotator<'g>) -> Vector<'g> {
    let [pitch, yaw, roll] = rotator.map(Angle::of);
    let (z, y) = roll.turn(z, y);
    let (x, z) = pitch.turn(x, z);
    let (x, y) = yaw.turn(x, y);
    [x, y, z]
}

pub fn unrotate<'g>([x, y, z]: Vector<'g>, rotator: Rotator<'g>) -> Vector<'g> {
    let [pitch, yaw, roll] = rotator.map(Angle::of);
    let (y, x) = yaw.turn(y, x);
    let (z, x) = pitch.turn(z, x);
    let (y, z) = roll.turn(y, z);
    [x, y, z]
}

/// An orientation as two points in a plane. The first is at the angle (roll - yaw) / 2, and shrinks to nothing looking
/// straight down. The second is at (roll + yaw) / 2, and shrinks to nothing looking straight up. So the angle that
/// rounding ruins at a pole is the one that has no effect there.
type Quaternion<'g> = [Symbolic<'g>; 4];

fn quaternion<'g>(pitch: Symbolic<'g>, difference: Symbolic<'g>, sum: Symbolic<'g>) -> Quaternion<'g> {
    let [tilt, difference, sum] = [pitch + TURN / 4.0, difference, sum].map(Angle::half_of);
    [tilt.sin * difference.cos, tilt.sin * difference.sin, tilt.cos * sum.cos, tilt.cos * sum.sin]
}

/// The quaternion may have any length. Yaw and roll reach up to a whole turn each way.
fn angles([a, b, c, d]: Quaternion) -> Rotator {
    let (up, down) = ((a * a + b * b).sqrt(), (c * c + d * d).sqrt());
    let (half_difference, half_sum) = (angle_of(b, a), angle_of(d, c));
    [angle_of(up, down) * 2.0 - TURN / 4.0, half_sum - half_difference, half_sum + half_difference]
}

fn wrapped([pitch, yaw, roll]: Rotator) -> Rotator {
    let ends = [pitch.number(-TURN / 2.0), pitch.number(TURN / 2.0)];
    [pitch, yaw.call(Builtin::Wrap, &ends), roll.call(Builtin::Wrap, &ends)]
}

/// The outer yaw is the last turn of all and the inner roll is the first, so these two are simply added.
pub fn compose<'g>(outer: Rotator<'g>, inner: Rotator<'g>) -> Rotator<'g> {
    let [a, b, c, d] = quaternion(outer[0], outer[2], outer[2]);
    let (pitch, yaw) = (Angle::half_of(inner[0]), Angle::half_of(inner[1]));
    let ((a, d), (b, c)) = (yaw.turn(a, d), yaw.turn(b, c));
    let ((c, a), (b, d)) = (pitch.turn(c, a), pitch.turn(b, d));
    let [pitch, yaw, roll] = angles([a, b, c, d]);
    wrapped([pitch, outer[1] + yaw, inner[2] + roll])
}

/// Works outward from the orientation halfway between the two, which stays accurate however close they are.
pub fn slerp<'g>(from: Rotator<'g>, to: Rotator<'g>, t: Symbolic<'g>) -> Rotator<'g> {
    let [from, to] = [from, to].map(|[pitch, yaw, roll]| quaternion(pitch, roll - yaw, roll + yaw));
    // A quaternion and its negative are one orientation, and the nearer of them gives the shorter path.
    let alignment = dot(from, to);
    let side = alignment.if_below(0.0, t.number(-1.0), t.number(1.0));
    let gap: Quaternion = std::array::from_fn(|axis| to[axis] * side - from[axis]);
    let (cosine, squared_gap) = (alignment.call(Builtin::Abs, &[]), dot(gap, gap));
    let by_gap = squared_gap / (t.number(4.0) - squared_gap.call(Builtin::Min, &[t.number(3.0)]));
    let squared_tangent = t.call(Builtin::Abs, &[]).if_below(FAR_SHARE, t.number(2.0) / (cosine + 1.0) - 1.0, by_gap);
    let tangent = squared_tangent.call(Builtin::Max, &[t.number(LEAST_SQUARED_TANGENT)]).sqrt();
    let offset = Angle::of_degrees((t * 2.0 - 1.0) * tangent.call(Builtin::Atand, &[]));
    let shift = offset.sin / tangent;
    let weights = [offset.cos - shift, alignment.if_below(0.0, -offset.cos - shift, offset.cos + shift)];
    wrapped(angles(std::array::from_fn(|axis| from[axis] * weights[0] + to[axis] * weights[1])))
}
