//! `floor`, `ceil`, `trunc` and `round`, written so that they hold however the game turns a float into an integer.

use super::{Value, fingerprint};
use crate::base::float::{ALL_WHOLE, LARGEST_IN_I32};
use crate::base::graph::Comparison::{Greater, GreaterOrEqual, Less};
use crate::base::interval::Interval;
use crate::games::Conversion;
use crate::program::{Native, Type};

impl<'b> Value<'b> {
    pub fn floor(self) -> Self {
        self.round_by(f64::floor, |x| {
            if x.range.low >= 0.0 && x.conversion() != Conversion::MayRound {
                x.stored_in_int()
            } else if x.code.abilities.has(Native::FloorToInt) {
                x.code.native(Native::FloorToInt, &[x], x.range.map(f64::floor))
            } else {
                let near = x.stored_in_int();
                near.compare(Greater, x).choose(|| near - x.code.int(1.0), || near)
            }
        })
    }

    pub fn ceil(self) -> Self {
        self.round_by(f64::ceil, |x| {
            if x.code.abilities.has(Native::CeilToInt) {
                return x.code.native(Native::CeilToInt, &[x], x.range.map(f64::ceil));
            }
            let near = x.stored_in_int();
            near.compare(Less, x).choose(|| near + x.code.int(1.0), || near)
        })
    }

    pub fn trunc(self) -> Self {
        self.round_by(f64::trunc, |x| match x.conversion() {
            Conversion::Truncates => x.stored_in_int(),
            Conversion::TruncatesWhenPositive => x.split((Less, 0.0), |x| -(-x).floor(), Self::floor),
            Conversion::MayRound => x.split((Less, 0.0), Self::ceil, Self::floor),
        })
    }

    /// Ties go away from zero.
    pub fn round(self) -> Self {
        // Adding a half rounds up both 0.49999997 and every odd number from 2^23 on, so those take other paths.
        let away = |x: Self| x.split((GreaterOrEqual, ALL_WHOLE), Self::stored_in_int, |x| (x + 0.5).floor());
        let towards_minus = |x: Self| match x.conversion() {
            Conversion::Truncates if x.range.magnitude() < ALL_WHOLE => (x - 0.5).stored_in_int(),
            _ => -away(-x),
        };
        self.round_by(f64::round, |x| {
            x.split((GreaterOrEqual, 0.5), away, |x| x.split((Greater, -0.5), |_| x.code.int(0.0), towards_minus))
        })
    }

    /// The integer form of a value that is known to be whole.
    pub fn whole(self) -> Self {
        match self.as_constant() {
            Some(value) => self.code.int(value),
            None if self.is_int() => self,
            None => self.stored_in_int(),
        }
    }

    /// The integer on one side or the other: exact only for what [`Conversion`] promises.
    pub fn stored_in_int(self) -> Self {
        if self.is_int() || self.as_constant().is_some() {
            return self.trunc();
        }
        let range = Interval::new(self.range.low.floor(), self.range.high.ceil());
        self.code.compute(fingerprint(("int", self.fingerprint)), Type::Int, range, self.operand_of(Type::Float))
    }

    fn conversion(self) -> Conversion {
        self.code.abilities.target.conversion
    }

    /// Deals with what all four share: a result that is already known, and values too large for an integer.
    fn round_by(self, exact: fn(f64) -> f64, write: impl Fn(Self) -> Self) -> Self {
        let range = self.range.map(exact);
        if self.is_int() {
            self
        } else if range.width() == 0.0 {
            self.code.int(range.low)
        } else if self.range.magnitude() <= LARGEST_IN_I32 {
            write(self).assume(range)
        } else {
            // Asking whether it is inside, not outside, also keeps NaN away from the conversion.
            let below_top = |x: Self| x.split((Greater, -ALL_WHOLE), &write, |x| x);
            self.split((Less, ALL_WHOLE), below_top, |x| x).assume(range)
        }
    }
}
