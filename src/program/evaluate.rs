//! What each native of floats computes: the correctly rounded value, after any conversion from degrees in f32.

use std::f64::consts::PI;

use super::Native::{self, *};

const RADIANS_PER_DEGREE: f32 = (PI / 180.0) as f32;
const DEGREES_PER_RADIAN: f32 = (180.0 / PI) as f32;

impl Native {
    /// `None` for a native that jumps, or that takes or gives another type.
    #[inline(always)]
    pub fn of_floats(self, [a, b, c]: [f32; 3]) -> Option<f32> {
        Some(match self {
            Sqrt => a.sqrt(),
            Abs => a.abs(),
            Square => a * a,
            Sin => pxfm::f_sinf(a),
            Cos => pxfm::f_cosf(a),
            Tan => pxfm::f_tanf(a),
            Asin => pxfm::f_asinf(a),
            Acos => pxfm::f_acosf(a),
            Atan => pxfm::f_atanf(a),
            Atan2 => pxfm::f_atan2f(a, b),
            Hypot => pxfm::f_hypotf(a, b),
            SinDegrees => pxfm::f_sinf(a * RADIANS_PER_DEGREE),
            CosDegrees => pxfm::f_cosf(a * RADIANS_PER_DEGREE),
            TanDegrees => pxfm::f_tanf(a * RADIANS_PER_DEGREE),
            AsinDegrees => pxfm::f_asinf(a) * DEGREES_PER_RADIAN,
            AcosDegrees => pxfm::f_acosf(a) * DEGREES_PER_RADIAN,
            AtanDegrees => pxfm::f_atanf(a) * DEGREES_PER_RADIAN,
            ToRadians => a * RADIANS_PER_DEGREE,
            ToDegrees => a * DEGREES_PER_RADIAN,
            Exp => pxfm::f_expf(a),
            Ln => pxfm::f_logf(a),
            Pow => pxfm::f_powf(a, b),
            Min => {
                if a <= b {
                    a
                } else {
                    b
                }
            }
            Max => {
                if a >= b {
                    a
                } else {
                    b
                }
            }
            Clamp => clamp(a, b, c),
            Lerp => a + c * (b - a),
            LerpAlphaFirst => b + a * (c - b),
            _ => return None,
        })
    }

    /// The same in a game whose steps are f64, for the natives that such a game has.
    pub fn of_doubles(self, [a, b, _]: [f64; 3]) -> Option<f64> {
        let (radians, degrees) = (f64::from(RADIANS_PER_DEGREE), f64::from(DEGREES_PER_RADIAN));
        Some(match self {
            Sqrt => a.sqrt(),
            Abs => a.abs(),
            Sin => pxfm::f_sin(a),
            Cos => pxfm::f_cos(a),
            Tan => pxfm::f_tan(a),
            Asin => pxfm::f_asin(a),
            Acos => pxfm::f_acos(a),
            Atan => pxfm::f_atan(a),
            Atan2 => pxfm::f_atan2(a, b),
            SinDegrees => pxfm::f_sin(a * radians),
            CosDegrees => pxfm::f_cos(a * radians),
            TanDegrees => pxfm::f_tan(a * radians),
            AsinDegrees => pxfm::f_asin(a) * degrees,
            AcosDegrees => pxfm::f_acos(a) * degrees,
            AtanDegrees => pxfm::f_atan(a) * degrees,
            ToDegrees => a * degrees,
            Exp => pxfm::f_exp(a),
            Ln => pxfm::f_log(a),
            Pow => pxfm::f_pow(a, b),
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn is_outside_domain(self, [a, b, _]: [f32; 3]) -> bool {
        match self {
            Sqrt => a < 0.0,
            Asin | Acos | AsinDegrees | AcosDegrees => a.abs() > 1.0,
            Ln => a <= 0.0,
            Pow => a < 0.0 && b.fract().abs() > 0.0 || a == 0.0 && b < 0.0,
            _ => false,
        }
    }
}

/// As Unreal does it, which also has an answer when the bounds cross.
pub fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    if value < low {
        low
    } else if value < high {
        value
    } else {
        high
    }
}
