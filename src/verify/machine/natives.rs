//! What each native computes: the correctly rounded value, after any conversion from degrees in f32.

use std::f64::consts::PI;

use super::Trap;
use super::lanes::Word;
use crate::program::Native::{self, *};

const RADIANS_PER_DEGREE: f32 = (PI / 180.0) as f32;
const DEGREES_PER_RADIAN: f32 = (180.0 / PI) as f32;

/// A native's result, as the bits of its type.
pub struct Outcome {
    pub bits: u32,
    /// For a native that jumps, which piece the arguments fell on.
    pub piece: Option<u32>,
    pub trap: Option<Trap>,
}

pub fn fits_int(value: f32) -> bool {
    (i32::MIN as f32..-(i32::MIN as f32)).contains(&value)
}

/// As x86 converts, and so OpenMW.
pub fn truncate(value: f32) -> i32 {
    if fits_int(value) { value as i32 } else { i32::MIN }
}

pub fn divide(dividend: i32, divisor: i32, operation: fn(i32, i32) -> Option<i32>) -> Outcome {
    let result = operation(dividend, divisor);
    let cause = if divisor == 0 { Trap::DivisionByZero } else { Trap::DivisionOverflow };
    Outcome { trap: result.is_none().then_some(cause), ..plain(result.unwrap_or(0)) }
}

#[inline(always)]
pub fn call(native: Native, arguments: [u32; 3]) -> Outcome {
    let [a, b, c] = arguments.map(f32::unpack);
    let [i, j, k] = arguments.map(i32::unpack);
    let unless =
        |outside: bool, value: f32| Outcome { trap: outside.then_some(Trap::OutsideDomain(native)), ..plain(value) };
    match native {
        Sqrt => unless(a < 0.0, a.sqrt()),
        Abs => plain(a.abs()),
        Square => plain(a * a),
        Sin => plain(pxfm::f_sinf(a)),
        Cos => plain(pxfm::f_cosf(a)),
        Tan => plain(pxfm::f_tanf(a)),
        Asin => unless(a.abs() > 1.0, pxfm::f_asinf(a)),
        Acos => unless(a.abs() > 1.0, pxfm::f_acosf(a)),
        Atan => plain(pxfm::f_atanf(a)),
        Atan2 => plain(pxfm::f_atan2f(a, b)),
        Hypot => plain(pxfm::f_hypotf(a, b)),
        SinDegrees => plain(pxfm::f_sinf(a * RADIANS_PER_DEGREE)),
        CosDegrees => plain(pxfm::f_cosf(a * RADIANS_PER_DEGREE)),
        TanDegrees => plain(pxfm::f_tanf(a * RADIANS_PER_DEGREE)),
        AsinDegrees => unless(a.abs() > 1.0, pxfm::f_asinf(a) * DEGREES_PER_RADIAN),
        AcosDegrees => unless(a.abs() > 1.0, pxfm::f_acosf(a) * DEGREES_PER_RADIAN),
        AtanDegrees => plain(pxfm::f_atanf(a) * DEGREES_PER_RADIAN),
        ToRadians => plain(a * RADIANS_PER_DEGREE),
        ToDegrees => plain(a * DEGREES_PER_RADIAN),
        Exp => plain(pxfm::f_expf(a)),
        Ln => unless(a <= 0.0, pxfm::f_logf(a)),
        Pow => unless(a < 0.0 && b.fract().abs() > 0.0 || a == 0.0 && b < 0.0, pxfm::f_powf(a, b)),
        Remainder => Outcome {
            bits: (a % b).pack(),
            piece: Some((f64::from(a) / f64::from(b)) as i64 as u32),
            trap: (b == 0.0).then_some(Trap::DivisionByZero),
        },
        RemainderInt => divide(i, j, i32::checked_rem),
        Min => plain(if a <= b { a } else { b }),
        Max => plain(if a >= b { a } else { b }),
        Clamp => plain(clamp(a, b, c)),
        MinInt => plain(i.min(j)),
        MaxInt => plain(i.max(j)),
        ClampInt => plain(clamp(i, j, k)),
        Lerp => plain(a + c * (b - a)),
        LerpAlphaFirst => plain(b + a * (c - b)),
        FloorToInt => whole_int(a.floor()),
        CeilToInt => whole_int(a.ceil()),
        RoundToInt => whole_int(a.round_ties_even()),
        Ceil => whole_float(a.ceil()),
        Round => whole_float((f64::from(a) + 0.5).floor() as f32),
        _ => unreachable!("{native:?} takes a struct"),
    }
}

/// As Unreal does it, which also has an answer when the bounds cross.
fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    if value < low {
        low
    } else if value < high {
        value
    } else {
        high
    }
}

fn plain(value: impl Word) -> Outcome {
    Outcome { bits: value.pack(), piece: None, trap: None }
}

fn whole_float(value: f32) -> Outcome {
    Outcome { piece: Some(truncate(value).pack()), ..plain(value) }
}

fn whole_int(value: f32) -> Outcome {
    let bits = truncate(value).pack();
    Outcome { bits, piece: Some(bits), trap: (!fits_int(value)).then_some(Trap::ConversionOverflow) }
}
