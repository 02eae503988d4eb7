//! What the natives on vectors, rotators and quats compute. They work in f64, and each field is rounded once.

use std::array;
use std::f64::consts::PI;

use crate::program::Native::{self, *};

/// A number or a struct, with zeros after its last field.
pub type Fields = [f64; 4];

const RADIANS_PER_UNIT: f64 = PI / 32768.0;
/// The engine's table has 16,384 entries for a turn.
pub const UNITS_PER_ENTRY: f64 = 4.0;
pub const LEAST_SQUARED_LENGTH: f64 = 1e-8;

/// How a native finds the sines of a rotator's angles.
#[derive(Clone, Copy, Debug, Default)]
pub enum Sines {
    #[default]
    Exact,
    Table,
}

pub fn call(native: Native, [a, b, c]: [Fields; 3], sines: Sines) -> Fields {
    let number = |value| [value, 0.0, 0.0, 0.0];
    match native {
        Length => number(dot(a, a).sqrt()),
        LengthSquared => number(dot(a, a)),
        Dot => number(dot(a, b)),
        Normal => normal(a),
        Cross => vector(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]),
        Mirror => blend(a, 1.0, normal(b), -2.0 * dot(a, normal(b))),
        Rotate => {
            let [x, y, z] = axes(b, sines);
            array::from_fn(|field| a[0] * x[field] + a[1] * y[field] + a[2] * z[field])
        }
        Unrotate => {
            let [x, y, z] = axes(b, sines);
            vector(dot(a, x), dot(a, y), dot(a, z))
        }
        Direction => axes(a, sines)[0],
        Rotation => facing(a).map(units),
        OrthoRotation => with_axes([a, b, c]),
        NormalizeRotator => a.map(|angle| f64::from(angle as i32 as i16)),
        QuatFromRotator => quat(a, sines),
        QuatToRotator => with_axes(quat_axes(a)),
        QuatSlerpShortest if dot(a, b) < 0.0 => slerp(a, b.map(|field| -field), c[0]),
        QuatSlerp | QuatSlerpShortest => slerp(a, b, c[0]),
        _ => unreachable!("{native:?} takes only numbers"),
    }
}

fn vector(x: f64, y: f64, z: f64) -> Fields {
    [x, y, z, 0.0]
}

fn dot(a: Fields, b: Fields) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

fn blend(a: Fields, of_a: f64, b: Fields, of_b: f64) -> Fields {
    array::from_fn(|field| a[field] * of_a + b[field] * of_b)
}

fn normal(a: Fields) -> Fields {
    let squared = dot(a, a);
    if squared < LEAST_SQUARED_LENGTH { [0.0; 4] } else { a.map(|field| field / squared.sqrt()) }
}

fn units(radians: f64) -> f64 {
    (radians / RADIANS_PER_UNIT).round()
}

/// The sine and cosine of a share of the pitch, yaw and roll. They are exact at each quarter turn.
fn sines_of(rotator: Fields, share: f64, sines: Sines) -> [(f64, f64); 3] {
    array::from_fn(|field| {
        let angle = match sines {
            Sines::Exact => rotator[field],
            Sines::Table => (rotator[field] / UNITS_PER_ENTRY).floor() * UNITS_PER_ENTRY,
        };
        pxfm::f_sincospi(angle * share / 32768.0)
    })
}

/// Forward, right and up.
fn axes(rotator: Fields, sines: Sines) -> [Fields; 3] {
    let [(sp, cp), (sy, cy), (sr, cr)] = sines_of(rotator, 1.0, sines);
    [
        vector(cp * cy, cp * sy, sp),
        vector(sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, -sr * cp),
        vector(-(cr * sp * cy + sr * sy), sr * cy - cr * sp * sy, cr * cp),
    ]
}

/// The pitch and yaw, in radians.
fn facing(forward @ [x, y, z, _]: Fields) -> Fields {
    if forward == [0.0; 4] {
        return [0.0; 4];
    }
    [pxfm::f_atan2(z, (x * x + y * y).sqrt()), pxfm::f_atan2(y, x), 0.0, 0.0]
}

fn with_axes([forward, right, up]: [Fields; 3]) -> Fields {
    let [pitch, yaw, ..] = facing(forward);
    let (sine, cosine) = pxfm::f_sincos(yaw);
    let level_right = vector(-sine, cosine, 0.0);
    [pitch, yaw, pxfm::f_atan2(dot(up, level_right), dot(right, level_right)), 0.0].map(units)
}

/// Of the two quats for an orientation, the one whose W is not negative.
fn quat(rotator: Fields, sines: Sines) -> Fields {
    let [(sp, cp), (sy, cy), (sr, cr)] = sines_of(rotator, 0.5, sines);
    let w = cr * cp * cy + sr * sp * sy;
    let quat = [cr * sp * sy - sr * cp * cy, -cr * sp * cy - sr * cp * sy, cr * cp * sy - sr * sp * cy, w];
    if w < 0.0 { quat.map(|field| -field) } else { quat }
}

/// Each has the quat's squared length as its length.
fn quat_axes([x, y, z, w]: Fields) -> [Fields; 3] {
    [
        vector(w * w + x * x - y * y - z * z, 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
        vector(2.0 * (x * y - w * z), w * w - x * x + y * y - z * z, 2.0 * (y * z + w * x)),
        vector(2.0 * (x * z + w * y), 2.0 * (y * z - w * x), w * w - x * x - y * y + z * z),
    ]
}

fn slerp(a: Fields, b: Fields, t: f64) -> Fields {
    let [apart, together] = [-1.0, 1.0].map(|sign| blend(a, 1.0, b, sign)).map(|sum| dot(sum, sum).sqrt());
    if apart == 0.0 || together == 0.0 {
        return blend(a, 1.0 - t, b, t);
    }
    let angle = 2.0 * pxfm::f_atan2(apart, together);
    let weight = |share: f64| pxfm::f_sin(share * angle) / pxfm::f_sin(angle);
    blend(a, weight(1.0 - t), b, weight(t))
}
