//! The parts of a formula that are rational in integers, each as one exact fraction.

use super::sum::{Monomial, WholeSum, fits};
use crate::base::float::ALL_WHOLE;
use crate::base::graph::NodeId;
use crate::formula::{Builtin, Literal, Op};
use crate::synthesis::lower::Step;
use crate::synthesis::lower::expand::GraphExpander;

/// Dividing takes at most 31 bits off, so a larger coefficient could never leave an integer.
pub const LARGEST_COEFFICIENT: i128 = 1 << 62;
/// These stop a long formula from multiplying out without bound. So many could not be divided in a script anyway.
const MOST_TERMS: usize = 32;
const MOST_FACTORS: usize = 31;

#[derive(Clone, Debug)]
pub struct WholeRatio {
    pub top: WholeSum,
    /// Its coefficient is positive. It is zero only where the formula is undefined.
    pub bottom: Monomial,
    /// Whether f32 holds the value, and every value on the way to it, with no rounding.
    pub is_exact_float: bool,
}

impl From<Monomial> for WholeRatio {
    fn from(term: Monomial) -> Self {
        Self { top: term.into(), bottom: Monomial::constant(1), is_exact_float: false }
    }
}

impl WholeRatio {
    /// In lowest terms, unless it has grown too large to be of use.
    pub fn new(top: WholeSum, bottom: Monomial) -> Option<Self> {
        let is_modest = |term: &Monomial| term.coefficient.abs() < i128::MAX && term.factors.len() <= MOST_FACTORS;
        if bottom.coefficient == 0 || top.0.len() > MOST_TERMS || !top.0.iter().chain([&bottom]).all(is_modest) {
            return None;
        }
        let mut shared = top.0.iter().fold(bottom.clone(), |all, term| all.shared_with(term));
        shared.coefficient = shared.coefficient.abs() * bottom.coefficient.signum();
        let (top, bottom) = (top.without(&shared), bottom.without(&shared));
        let is_usable = top.0.iter().chain([&bottom]).all(|term| term.coefficient.abs() <= LARGEST_COEFFICIENT);
        is_usable.then_some(Self { top, bottom, is_exact_float: false })
    }

    /// From digits such as `0.35` or `15e-1`.
    fn decimal(digits: &str) -> Option<Self> {
        let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(decimals.len()).ok()?)?;
        let power = |exponent: i32| 10_i128.checked_pow(exponent.max(0).unsigned_abs()).map(Monomial::constant);
        let top = Monomial::constant(format!("{whole}{decimals}").parse().ok()?).times(&power(exponent)?);
        Self::new(top.into(), power(exponent.checked_neg()?)?)
    }

    /// Both tops over the least common bottom.
    pub fn aligned(&self, other: &Self) -> ([WholeSum; 2], Monomial) {
        let bottom = self.bottom.times(&other.bottom.without(&self.bottom.shared_with(&other.bottom)));
        ([self, other].map(|side| side.top.times(&bottom.without(&side.bottom))), bottom)
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        let ([a, b], bottom) = self.aligned(other);
        Self::new(a.plus(b.0), bottom)
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&Self { top: other.top.negated(), ..other.clone() })
    }

    pub fn as_constant(&self) -> Option<[i128; 2]> {
        Some([self.top.as_constant().filter(|_| self.bottom.factors.is_empty())?, self.bottom.coefficient])
    }
}

impl GraphExpander {
    /// The fraction for an operation, from those of its arguments. `nodes` are the same arguments, lowered.
    pub(super) fn fraction(&mut self, op: &Op, args: &[Option<WholeRatio>], nodes: &[NodeId]) -> Option<WholeRatio> {
        use Builtin::*;
        let arg = |index: usize| args[index].as_ref();
        let whole = |value: i128| WholeRatio::from(Monomial::constant(value));
        match op {
            Op::Literal(Literal::Decimal { digits, .. }) => WholeRatio::decimal(digits),
            Op::Negate => whole(0).minus(arg(0)?),
            Op::Add => arg(0)?.plus(arg(1)?),
            Op::Subtract => arg(0)?.minus(arg(1)?),
            Op::Multiply => self.product(arg(0)?, arg(1)?),
            Op::Divide => self.inverse(arg(1)?).and_then(|inverse| self.product(arg(0)?, &inverse)),
            Op::If => self.either(nodes[0], arg(1)?, arg(2)?),
            Op::Call(Pow) => self.raised(arg(0)?, arg(1)?),
            Op::Call(Exp2) => self.raised(&whole(2), arg(0)?),
            Op::Call(Exp10) => self.raised(&whole(10), arg(0)?),
            Op::Call(Abs) => self.absolute(arg(0)?),
            Op::Call(Min) => self.extreme(Step::Min, arg(0)?, arg(1)?),
            Op::Call(Max) => self.extreme(Step::Max, arg(0)?, arg(1)?),
            Op::Call(Clamp) => {
                self.extreme(Step::Max, arg(0)?, arg(1)?).and_then(|x| self.extreme(Step::Min, &x, arg(2)?))
            }
            Op::Call(Lerp) => arg(0)?.plus(&self.product(&arg(1)?.minus(arg(0)?)?, arg(2)?)?),
            _ => None,
        }
    }

    /// Whether an operation on exact floats gives one. Two bits are spared for rearranging, and for adding a half.
    pub(super) fn stays_exact(&mut self, op: &Op, args: &[Option<WholeRatio>], result: &WholeRatio) -> bool {
        let is_binary = |value: i128| value.unsigned_abs().is_power_of_two();
        let is_plain = match op {
            Op::Divide => args[1].as_ref().and_then(WholeRatio::as_constant).is_some_and(|[top, _]| is_binary(top)),
            Op::Call(Builtin::Pow | Builtin::Exp2 | Builtin::Exp10 | Builtin::Lerp) => false,
            _ => true,
        };
        let size: f64 = result.top.0.iter().map(|term| self.term_bounds(term).magnitude()).sum();
        let is_small = size.max(result.bottom.coefficient as f64) <= ALL_WHOLE / 2.0;
        let has_binary_bottom = result.bottom.factors.is_empty() && is_binary(result.bottom.coefficient);
        is_plain && is_small && has_binary_bottom && args.iter().flatten().all(|arg| arg.is_exact_float)
    }

    /// The same value with a bottom that is never negative.
    pub(super) fn upright(&mut self, x: &WholeRatio) -> Option<WholeRatio> {
        let (mut signs, mut bottom) = (Monomial::constant(1), Monomial::constant(x.bottom.coefficient));
        for &factor in &x.bottom.factors {
            let (bounds, mut size) = (self.bounds_of(factor), factor);
            if bounds.low < 0.0 {
                size = fits(bounds).then(|| self.int(Step::Abs, &[factor]))?;
                let sign = if bounds.high <= 0.0 { self.whole_number(-1) } else { self.int(Step::Sign, &[factor]) };
                signs = signs.times(&self.monomial(sign));
            }
            bottom = bottom.times(&self.monomial(size));
        }
        Some(WholeRatio { top: x.top.times(&signs), bottom, ..*x })
    }

    pub(super) fn product(&mut self, a: &WholeRatio, b: &WholeRatio) -> Option<WholeRatio> {
        let [left, right] = [a, b].map(|side| self.collapsed(&side.top).map_or(side.top.clone(), WholeSum::from));
        let top = right.0.iter().fold(WholeSum::default(), |all, term| all.plus(left.times(term).0));
        WholeRatio::new(top, a.bottom.times(&b.bottom))
    }

    pub(super) fn inverse(&mut self, x: &WholeRatio) -> Option<WholeRatio> {
        WholeRatio::new(x.bottom.clone().into(), self.collapsed(&x.top)?)
    }
}
