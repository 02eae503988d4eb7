//! The functions that engines provide, named by what they compute. A target gives their spellings.

use super::Type;
use crate::base::integer::IntegerOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Native {
    Sqrt,
    Abs,
    Square,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    /// (y, x)
    Atan2,
    Hypot,
    SinDegrees,
    CosDegrees,
    TanDegrees,
    AsinDegrees,
    AcosDegrees,
    AtanDegrees,
    ToRadians,
    ToDegrees,
    Exp,
    Ln,
    Pow,
    /// Takes the dividend's sign.
    Remainder,
    RemainderInt,
    BitAnd,
    BitOr,
    /// These two are known only for a count from 0 to 31.
    ShiftLeft,
    /// And this only for a number that is not negative, since engines differ on what they shift in.
    ShiftRight,
    Min,
    Max,
    /// (value, low, high)
    Clamp,
    MinInt,
    MaxInt,
    ClampInt,
    /// (a, b, t): a + t * (b - a), with each step rounded.
    Lerp,
    /// (t, a, b)
    LerpAlphaFirst,
    FloorToInt,
    CeilToInt,
    /// Ties go to the even integer.
    RoundToInt,
    Ceil,
    /// Ties go up.
    Round,
    Length,
    LengthSquared,
    /// Zero when the squared length is under 1e-8.
    Normal,
    Dot,
    Cross,
    /// (vector, normal): the reflection in a surface. The normal may have any length.
    Mirror,
    /// (vector, rotator): from the rotator's frame to the world's.
    Rotate,
    Unrotate,
    /// A rotator's forward axis.
    Direction,
    /// The rotator that faces along a vector, with no roll.
    Rotation,
    /// The rotator with these forward, right and up axes.
    OrthoRotation,
    /// Brings each of a rotator's fields into -32768..32767.
    NormalizeRotator,
    QuatFromRotator,
    QuatToRotator,
    /// (a, b, t). It goes the long way round when the dot product of `a` and `b` is negative.
    QuatSlerp,
    QuatSlerpShortest,
}

impl Native {
    const OF_BITS: [(Self, IntegerOp); 4] = [
        (Self::BitAnd, IntegerOp::And),
        (Self::BitOr, IntegerOp::Or),
        (Self::ShiftLeft, IntegerOp::ShiftLeft),
        (Self::ShiftRight, IntegerOp::ShiftRight),
    ];

    pub fn of_bits(operation: IntegerOp) -> Option<Self> {
        Self::OF_BITS.into_iter().find(|pair| pair.1 == operation).map(|pair| pair.0)
    }

    pub fn on_bits(self) -> Option<IntegerOp> {
        Self::OF_BITS.into_iter().find(|pair| pair.0 == self).map(|pair| pair.1)
    }

    pub fn parameters(self) -> &'static [Type] {
        use Native::*;
        match self {
            Atan2 | Hypot | Pow | Remainder | Min | Max => &[Type::Float; 2],
            Clamp | Lerp | LerpAlphaFirst => &[Type::Float; 3],
            RemainderInt | MinInt | MaxInt | BitAnd | BitOr | ShiftLeft | ShiftRight => &[Type::Int; 2],
            ClampInt => &[Type::Int; 3],
            Length | LengthSquared | Normal | Rotation => &[Type::Vector],
            Dot | Cross | Mirror => &[Type::Vector; 2],
            OrthoRotation => &[Type::Vector; 3],
            Rotate | Unrotate => &[Type::Vector, Type::Rotator],
            Direction | NormalizeRotator | QuatFromRotator => &[Type::Rotator],
            QuatToRotator => &[Type::Quat],
            QuatSlerp | QuatSlerpShortest => &[Type::Quat, Type::Quat, Type::Float],
            _ => &[Type::Float],
        }
    }

    pub fn result(self) -> Type {
        use Native::*;
        match self {
            RemainderInt | MinInt | MaxInt | ClampInt | FloorToInt | CeilToInt | RoundToInt => Type::Int,
            BitAnd | BitOr | ShiftLeft | ShiftRight => Type::Int,
            Normal | Cross | Mirror | Rotate | Unrotate | Direction => Type::Vector,
            Rotation | OrthoRotation | NormalizeRotator | QuatToRotator => Type::Rotator,
            QuatFromRotator | QuatSlerp | QuatSlerpShortest => Type::Quat,
            _ => Type::Float,
        }
    }
}
