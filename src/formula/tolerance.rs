//! How far a value may be from the exact one.

use std::fmt;

/// Allows the larger of an absolute and a relative error. A part that was not given is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// A fraction: 0.01 for 1%.
    pub relative: f64,
}

impl Tolerance {
    pub const DEFAULT: Self = Self { absolute: 1e-4, relative: 1e-4 };
    /// The default for a `rot`, in units.
    pub const ROTATOR: Self = Self { absolute: 2.0, relative: 0.0 };
    pub const EXACT: Self = Self { absolute: 0.0, relative: 0.0 };
    /// An error below this counts as none.
    pub const NEGLIGIBLE: f64 = 1e-30;

    /// The error allowed where the exact value is `exact`.
    pub fn allowed(self, exact: f64) -> f64 {
        self.absolute.max(self.relative * exact.abs()).max(Self::NEGLIGIBLE)
    }

    /// Allows no more than either does.
    pub fn meet(self, other: Self) -> Self {
        Self { absolute: self.absolute.min(other.absolute), relative: self.relative.min(other.relative) }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { absolute: self.absolute * factor, relative: self.relative * factor }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Printing through f32 drops the noise that multiplying by 100 leaves in the last digits.
        let (absolute, percent) = (self.absolute as f32, (self.relative * 100.0) as f32);
        match (self.absolute > 0.0, self.relative > 0.0) {
            (true, true) => write!(f, "{percent}% or {absolute}"),
            (false, true) => write!(f, "{percent}%"),
            _ => write!(f, "{absolute}"),
        }
    }
}
