//! The operations of the formula language.

use std::sync::Arc;

use super::Equation;
use crate::base::graph::{Comparison, Real, Scalar};
use crate::base::integer::IntegerOp;
use crate::base::table::Table;
use crate::base::tail::Tail;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// An index into the formula's inputs.
    Input(usize),
    Literal(Literal),
    Negate,
    Add,
    Subtract,
    Multiply,
    /// Always real division.
    Divide,
    /// `%`, which takes the dividend's sign.
    Remainder,
    Compare(Comparison),
    Not,
    /// Condition, then, else. Only the chosen arm is evaluated. `a and b` is `if a then b else false`,
    /// and `a or b` is `if a then true else b`.
    If,
    Call(Builtin),
    /// Only algebra makes one. It has no name in the language.
    Tail(Tail),
    Integer(IntegerOp),
    Table(Arc<Table>),
    /// Its arguments are the equation's parameters.
    Root(Arc<Equation>),
    /// The variable of a `sum`, a `product` or a `solve`, between its two arguments. The number tells it from others.
    /// Unfolding leaves these last two only in a formula's `rolled` form, where they are a loop.
    Bound(usize),
    /// (body, variable)
    Close(Binder),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binder {
    Sum,
    Product,
    Solve,
}

impl Binder {
    pub const ALL: [Self; 3] = [Self::Sum, Self::Product, Self::Solve];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Product => "product",
            Self::Solve => "solve",
        }
    }

    /// The operation that joins the terms of a sum or a product, and the result of none.
    pub fn fold(self) -> (Op, f64) {
        if self == Self::Product { (Op::Multiply, 1.0) } else { (Op::Add, 0.0) }
    }
}

impl Op {
    /// The type of its result, for arguments of types that suit it.
    pub fn result(&self, args: &[Scalar]) -> Scalar {
        use Builtin::*;
        let widest = if args.contains(&Scalar::Float) { Scalar::Float } else { Scalar::Int };
        match self {
            Self::Compare(_) | Self::Not => Scalar::Bool,
            Self::If if args[1] == Scalar::Bool => Scalar::Bool,
            Self::Call(Floor | Ceil | Round | Trunc | Sign) | Self::Integer(_) => Scalar::Int,
            Self::Table(table) if table.is_whole => Scalar::Int,
            Self::Close(_) => widest,
            Self::If | Self::Negate | Self::Add | Self::Subtract | Self::Multiply | Self::Remainder => widest,
            Self::Call(Mod | Abs | Min | Max | Clamp) => widest,
            _ => Scalar::Float,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    /// `digits` is the exact, unsigned decimal, as in `15e-1` or `0.1`; `value` is its nearest f64.
    Decimal {
        digits: Arc<str>,
        value: Real,
    },
    Pi,
    Tau,
    E,
    Bool(bool),
}

impl Literal {
    pub fn text(&self) -> String {
        match self {
            Self::Decimal { digits, .. } => digits.to_string(),
            Self::Pi => "pi".to_owned(),
            Self::Tau => "tau".to_owned(),
            Self::E => "e".to_owned(),
            Self::Bool(truth) => truth.to_string(),
        }
    }

    pub fn value(&self) -> f64 {
        match self {
            Self::Decimal { value, .. } => value.0,
            Self::Pi => std::f64::consts::PI,
            Self::Tau => std::f64::consts::TAU,
            Self::E => std::f64::consts::E,
            Self::Bool(truth) => f64::from(*truth),
        }
    }
}

macro_rules! builtins {
    ($($variant:ident $name:literal($($parameter:ident),+);)+) => {
        /// A built-in function of numbers. `^` is [`Builtin::Pow`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Builtin {
            $($variant,)+
        }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            pub fn parameters(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$(stringify!($parameter)),+],)+
                }
            }
        }
    };
}

builtins! {
    Sin "sin"(x); Cos "cos"(x); Tan "tan"(x);
    Asin "asin"(x); Acos "acos"(x); Atan "atan"(x); Atan2 "atan2"(y, x);
    Sind "sind"(x); Cosd "cosd"(x); Tand "tand"(x);
    Asind "asind"(x); Acosd "acosd"(x); Atand "atand"(x); Atan2d "atan2d"(y, x);
    Deg "deg"(radians); Rad "rad"(degrees);
    Exp "exp"(x); Exp2 "exp2"(x); Exp10 "exp10"(x);
    Ln "ln"(x); Log2 "log2"(x); Log10 "log10"(x); Log "log"(x, base);
    Pow "pow"(x, y); Sqrt "sqrt"(x); Cbrt "cbrt"(x); Root "root"(x, n); Hypot "hypot"(x, y);
    Sinh "sinh"(x); Cosh "cosh"(x); Tanh "tanh"(x); Erf "erf"(x);
    Abs "abs"(x); Sign "sign"(x);
    Floor "floor"(x); Ceil "ceil"(x); Round "round"(x); Trunc "trunc"(x);
    Frac "frac"(x); Mod "mod"(a, b); Min "min"(a, b); Max "max"(a, b);
    Clamp "clamp"(x, lo, hi); Wrap "wrap"(x, lo, hi);
    Lerp "lerp"(a, b, t); Smoothstep "smoothstep"(lo, hi, x);
}
