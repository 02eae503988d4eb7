//! The language of the e-graph.
//!
//! A difference is a sum with a factor of -1, and a quotient is a product with a power of -1, so that one rule serves for
//! all four operations. Every term has a value at every input that reaches it.

use egg::{Id, Language};
use num_rational::Ratio;

use crate::base::tail::Tail;
use crate::formula::{Builtin, Op, Spatial, Triple};

/// Constants are exact. One that this cannot hold stays an expression.
pub type Rational = Ratio<i64>;

pub const MINUS_ONE: Rational = Ratio::new_raw(-1, 1);
pub const HALF: Rational = Ratio::new_raw(1, 2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Head {
    Number(Rational),
    Pi,
    Input(usize),
    Add,
    Multiply,
    Power,
    Call(Builtin),
    Tail(Tail),
    /// (relation, left, right)
    Compare,
    /// An index into the table of relations.
    Relation(usize),
    /// A vector or a rotator, from its components.
    Pack(Triple),
    Axis(Triple, usize),
    Spatial(Spatial),
    /// What `normalize` multiplies a vector by.
    UnitScale,
    /// An operation that no rule looks into, by its index in the table of those.
    Opaque(usize),
    /// Its argument, in a class of its own: as a branch sees it, or as a `let` with a `within` holds it.
    Alias(usize),
}

impl Head {
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Multiply | Self::Spatial(Spatial::Add | Spatial::Dot))
            || matches!(self, Self::Call(Builtin::Min | Builtin::Max))
    }

    /// For a function of numbers.
    pub fn op(self) -> Option<Op> {
        Some(match self {
            Self::Add => Op::Add,
            Self::Multiply => Op::Multiply,
            Self::Power => Op::Call(Builtin::Pow),
            Self::Call(builtin) => Op::Call(builtin),
            Self::Tail(tail) => Op::Tail(tail),
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ENode {
    pub head: Head,
    count: u8,
    args: [Id; 3],
}

impl ENode {
    pub fn new(head: Head, children: &[Id]) -> Self {
        let mut args = [Id::default(); 3];
        args[..children.len()].copy_from_slice(children);
        Self { head, count: children.len() as u8, args }
    }

    pub fn swapped(self) -> Self {
        Self::new(self.head, &[self.args[1], self.args[0]])
    }
}

impl Language for ENode {
    type Discriminant = Head;

    fn discriminant(&self) -> Head {
        self.head
    }

    fn matches(&self, other: &Self) -> bool {
        self.head == other.head
    }

    fn children(&self) -> &[Id] {
        &self.args[..self.count.into()]
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.args[..self.count.into()]
    }
}

/// The number that a literal's digits stand for, if it fits.
pub fn rational(digits: &str) -> Option<Rational> {
    let (mantissa, exponent) = digits.split_once('e').unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let numerator: i64 = format!("{whole}{fraction}").parse().ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(fraction.len() as i32)?;
    let scale = 10_i64.checked_pow(exponent.unsigned_abs())?;
    Some(if exponent < 0 { Ratio::new(numerator, scale) } else { numerator.checked_mul(scale)?.into() })
}

pub fn approximately(number: Rational) -> f64 {
    *number.numer() as f64 / *number.denom() as f64
}
