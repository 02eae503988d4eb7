//! The ways in which a script goes wrong at run time.

use std::fmt;

use crate::program::Native;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trap {
    DivisionByZero,
    /// The most negative integer, divided by -1.
    DivisionOverflow,
    OutsideDomain(Native),
    EndlessLoop,
    /// A number did not fit the integer that received it. The run goes on, with the value that OpenMW gives.
    ConversionOverflow,
}

impl Trap {
    /// Whether the run ended there, which leaves its outputs meaningless.
    pub fn halts(self) -> bool {
        self != Self::ConversionOverflow
    }
}

/// Completes the sentence "The script ...".
impl fmt::Display for Trap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        use Native::*;
        formatter.write_str(match self {
            Self::DivisionByZero => "divides by zero",
            Self::DivisionOverflow => "divides -2147483648 by -1, which crashes the game",
            Self::OutsideDomain(Sqrt) => "takes the square root of a negative number",
            Self::OutsideDomain(Ln) => "takes the logarithm of zero or a negative number",
            Self::OutsideDomain(Asin | AsinDegrees) => "takes the arcsine of a number outside -1..1",
            Self::OutsideDomain(Acos | AcosDegrees) => "takes the arccosine of a number outside -1..1",
            Self::OutsideDomain(Pow) => "raises a negative number to a fractional power, or zero to a negative one",
            Self::OutsideDomain(_) => "calls a function with a number for which it has no value",
            Self::EndlessLoop => "loops for ever, or for long enough to freeze the game",
            Self::ConversionOverflow => "stores a number in an integer that is too small for it",
        })
    }
}
