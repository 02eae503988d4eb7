//! Facts about f32, in which the games compute. They are given as f64, in which bounds are worked out.

pub const SIGNIFICAND_BITS: i32 = f32::MANTISSA_DIGITS as i32;
/// 2^-24: the largest relative error of one rounding.
pub const UNIT_ROUNDOFF: f64 = f32::EPSILON as f64 / 2.0;
/// 2^-23, rounded up: no unit in the last place (ulp) is a larger part of its value, subnormals aside.
pub const ULP: f64 = 1.2e-7;
/// A relative margin that covers the rounding of a short calculation. It is chosen, not derived.
pub const EIGHT_ULPS: f64 = 1e-6;
/// 2^23: from here on every f32 is a whole number.
pub const ALL_WHOLE: f64 = 8_388_608.0;
/// 2^24: up to here every whole number is an f32.
pub const EXACT_INTEGERS: f64 = 16_777_216.0;
/// 2^31 - 2^7: the largest f32 that fits an i32.
pub const LARGEST_IN_I32: f64 = 2_147_483_520.0;
/// 2^-149: the smallest f32 above zero.
pub const TINIEST: f64 = f32::from_bits(1) as f64;
pub const LARGEST: f64 = f32::MAX as f64;
/// Magnitudes that are some eight decades clear of both overflow and the subnormals.
pub const MODERATE: std::ops::Range<f64> = 1e-30..1e30;

/// What a result is rounded to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Width {
    #[default]
    Single,
    Double,
}

pub fn to_f32(value: f64) -> f64 {
    f64::from(value as f32)
}

/// For the exponent of a normal f64.
pub fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// The exponent of the power of two at or below a number that is not negative.
pub fn binade(size: f64) -> i32 {
    (size.to_bits() >> (f64::MANTISSA_DIGITS - 1)) as i32 + f64::MIN_EXP - 2
}
