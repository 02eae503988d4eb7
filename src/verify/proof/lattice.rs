//! Evenly spaced values. Knowing that a value is on a lattice shows that a rounding is exact, and makes `>` a `>=`.

use crate::base::float::{binade, power_of_two};
use crate::base::interval::Interval;

/// The whole multiples of `2^exponent / divisor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lattice {
    exponent: i32,
    /// Odd.
    divisor: u32,
}

/// Exponents stay within this, so that a spacing and its reciprocal are normal f64 values.
const LARGEST_EXPONENT: i32 = 900;
/// The spacing of the smallest f32 values is 2 to this power.
const F32_FINEST: i32 = f32::MIN_EXP - F32_BITS;
const F32_BITS: i32 = f32::MANTISSA_DIGITS as i32;

impl Lattice {
    pub const WHOLE: Self = Self { exponent: 0, divisor: 1 };

    fn new(exponent: i32, divisor: u64) -> Option<Self> {
        let divisor = u32::try_from(divisor).ok().filter(|_| exponent >= -LARGEST_EXPONENT)?;
        Some(Self { exponent: exponent.min(LARGEST_EXPONENT), divisor })
    }

    /// The coarsest that holds a number.
    pub fn of(value: f64) -> Option<Self> {
        if value == 0.0 { Self::new(LARGEST_EXPONENT, 1) } else { Self::new(odd_part(value)?.1, 1) }
    }

    /// That of the decimals with so many places.
    pub fn of_decimals(places: u32) -> Option<Self> {
        Self::new(-(places as i32), 5_u64.checked_pow(places)?)
    }

    /// That of the f32 values in `range`.
    pub fn of_floats(range: Interval) -> Self {
        Self { exponent: (binade(range.mignitude) + 1 - F32_BITS).clamp(F32_FINEST, LARGEST_EXPONENT), divisor: 1 }
    }

    pub fn sum(self, other: Self) -> Option<Self> {
        let (mut a, mut b) = (self.divisor, other.divisor);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        Self::new(self.exponent.min(other.exponent), u64::from(self.divisor / a) * u64::from(other.divisor))
    }

    pub fn product(self, other: Self) -> Option<Self> {
        Self::new(self.exponent + other.exponent, u64::from(self.divisor) * u64::from(other.divisor))
    }

    pub fn divided_by(self, constant: f64) -> Option<Self> {
        let (odd, exponent) = odd_part(constant)?;
        Self::new(self.exponent - exponent, odd.checked_mul(self.divisor.into())?)
    }

    /// What holds these values once they are rounded to f32 values in `range`.
    pub fn rounded(self, range: Interval) -> Self {
        let floats = Self::of_floats(range);
        if self.divisor == 1 && self.exponent > floats.exponent { self } else { floats }
    }

    /// Whether its spacing is a power of two, so that its values stay on it when they are rounded.
    pub fn is_binary(self) -> bool {
        self.divisor == 1
    }

    pub fn is_whole(self) -> bool {
        self.divisor == 1 && self.exponent >= 0
    }

    /// Whether those of its values that are too small for a normal f32 are still f32 values.
    pub fn survives_underflow(self) -> bool {
        self.divisor == 1 && self.exponent >= F32_FINEST
    }

    /// Whether its values up to this size are f32 values.
    pub fn fits_f32(self, magnitude: f64) -> bool {
        self.survives_underflow() && magnitude <= power_of_two(self.exponent + F32_BITS).min(f32::MAX.into())
    }

    pub fn spacing(self) -> Interval {
        let power = Interval::point(power_of_two(self.exponent));
        if self.divisor == 1 { power } else { power / Interval::point(self.divisor.into()) }
    }

    /// Moves each end inward to the nearest of its values.
    pub fn snap(self, range: Interval) -> Interval {
        let spacing = power_of_two(self.exponent);
        // Beyond this many steps, f64 has no ends between them.
        if range.is_empty() || range.mignitude > spacing * power_of_two(f64::MANTISSA_DIGITS as i32) {
            return range;
        }
        if self.divisor == 1 {
            // Scaling by a power of two is exact, or else errs outward.
            let (up, down) = (|x: f64| (x / spacing).ceil() * spacing, |x: f64| (x / spacing).floor() * spacing);
            return range.meet(Interval::new(up(range.low), down(range.high)).beyond(up(range.mignitude)));
        }
        let steps = range * Interval::point(f64::from(self.divisor) / spacing);
        range.meet(Interval::new(steps.low.ceil(), steps.high.floor()).beyond(steps.mignitude.ceil()) * self.spacing())
    }
}

/// A normal number's size as an odd number and a power of two.
fn odd_part(value: f64) -> Option<(u64, i32)> {
    let fraction_bits = f64::MANTISSA_DIGITS - 1;
    let significand = value.to_bits() & ((1 << fraction_bits) - 1) | 1 << fraction_bits;
    let zeros = significand.trailing_zeros();
    value.is_normal().then(|| (significand >> zeros, binade(value.abs()) - (fraction_bits - zeros) as i32))
}
