//! A `rot` output is judged as one thing: by the angle between the orientation that it has and the right one.

use std::f64::consts::TAU;

use crate::formula::TURN;

const RADIANS_PER_UNIT: f64 = TAU / TURN;

/// In units. Both are a pitch, a yaw and a roll.
pub fn angle_between(a: [f64; 3], b: [f64; 3]) -> f64 {
    let (a, b) = (quaternion(a), quaternion(b));
    let squared_gap = |sign: f64| a.iter().zip(b).map(|(a, b)| (a + sign * b) * (a + sign * b)).sum::<f64>();
    4.0 * pxfm::f_asin(squared_gap(1.0).min(squared_gap(-1.0)).sqrt() / 2.0) / RADIANS_PER_UNIT
}

/// How far the orientation moves when its components have these errors. Yaw and roll turn about one axis at a pole,
/// and what they have in common is taken to cancel there, as it does in `compose` and `slerp`.
pub fn spread(pitch: f64, [of_pitch, of_yaw, of_roll]: [f64; 3]) -> f64 {
    let shared = of_yaw.min(of_roll) * pxfm::f_cos(pitch * RADIANS_PER_UNIT).abs();
    let moved = of_pitch + (of_yaw - of_roll).abs() + 2.0 * shared;
    if moved.is_nan() { of_pitch + of_yaw + of_roll } else { moved }
}

fn quaternion(rotator: [f64; 3]) -> [f64; 4] {
    let [(sp, cp), (sy, cy), (sr, cr)] = rotator.map(|units| pxfm::f_sincos(units % TURN * (RADIANS_PER_UNIT / 2.0)));
    [
        cr * cp * cy + sr * sp * sy,
        cr * sp * sy - sr * cp * cy,
        -cr * sp * cy - sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
    ]
}
