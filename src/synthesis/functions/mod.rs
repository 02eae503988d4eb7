//! The functions that need approximating, a file for each family: its exact value, its bounds, how errors pass
//! through it, and its approximations. The other built-ins are written in terms of these.

mod arcsine;
mod arctangent;
mod atan2;
mod error_function;
mod exponential;
mod hyperbolic;
mod integers;
mod logarithm;
mod modulo;
mod power;
mod quotient;
mod remainder;
mod series;
mod sine;
mod square_root;
mod tabulated;
mod tail;
mod tangent;

pub use arcsine::Arcsine;
pub use hyperbolic::Hyperbolic;
pub use integers::integer_operation;
pub use power::Power;
pub use quotient::Quotient;
pub use remainder::{Remainder, whole_remainder};
pub use sine::{EXACT_ZEROS, Sine};
pub use tangent::Tangent;

use std::sync::Arc;

use crate::base::graph::Real;
use crate::base::interval::Interval;
use crate::base::table::Table;
use crate::base::tail::Tail;
use crate::formula::Equation;
use crate::program::Native;
use crate::synthesis::approx::{Approximation, Basis, CandidateSet, Problem};
use crate::synthesis::builder::Affine;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Sine(Sine),
    Tangent(Tangent),
    Arcsine(Arcsine),
    Arctangent,
    Atan2,
    Exponential,
    Logarithm,
    Power(Power),
    NativePower,
    /// Only where the game has none.
    SquareRoot,
    Hyperbolic(Hyperbolic),
    Erf,
    Tail(Tail),
    Table(Arc<Table>),
    Root(Arc<Equation>),
    Modulo(modulo::Modulo),
    Remainder(Remainder),
}

impl Family {
    pub fn modulo(low: f64, period: f64, keeps_sign: bool) -> Self {
        Self::Modulo(modulo::Modulo { low: Real(low), period: Real(period), keeps_sign })
    }

    pub fn rule(&self) -> &dyn Rule {
        match self {
            Self::Sine(rule) => rule,
            Self::Tangent(rule) => rule,
            Self::Arcsine(rule) => rule,
            Self::Arctangent => &arctangent::Arctangent,
            Self::Atan2 => &atan2::Atan2,
            Self::Exponential => &exponential::Exponential,
            Self::Logarithm => &logarithm::Logarithm,
            Self::Power(rule) => rule,
            Self::NativePower => &power::NativePower,
            Self::SquareRoot => &square_root::SquareRoot,
            Self::Hyperbolic(rule) => rule,
            Self::Erf => &error_function::Erf,
            Self::Tail(rule) => rule,
            Self::Table(rule) => &**rule,
            Self::Root(rule) => &**rule,
            Self::Modulo(rule) => rule,
            Self::Remainder(rule) => rule,
        }
    }
}

pub trait Rule {
    /// NaN where it is undefined.
    fn value(&self, args: &[f64]) -> f64;

    /// Encloses its values, and what its guard gives where it is undefined.
    fn range(&self, args: &[Interval]) -> Interval;

    /// A backward error bound: how far argument `index` may move before the value moves by `allowed`.
    fn backward_bound(&self, args: &[f64], index: usize, value: f64, allowed: f64) -> f64;

    fn propose(&self, call: &Call, candidates: &mut CandidateSet);

    /// Whether its approximations can take this change of the argument into their own constants.
    fn absorbs(&self, _inner: Affine) -> bool {
        false
    }

    /// The argument at which it has `value`, and whether it rises, if it only rises or only falls.
    fn inverse(&self, _value: f64) -> Option<(f64, bool)> {
        None
    }

    /// Whether it has an inverse, and no guard's value in `range` that the inverse would not know of.
    fn is_invertible_on(&self, range: Interval) -> bool {
        self.inverse(0.5).is_some()
            && [range.low, range.high].iter().all(|&end| !self.value(&[self.edges().nearest_to(end)]).is_nan())
    }

    /// The closed ends of its domain, at which a guard stays even if the ranges only touch them.
    fn edges(&self) -> Interval {
        Interval::ANY
    }

    /// The two values that stand for the same point, if it wraps around.
    fn seam(&self, _args: &[f64]) -> Option<Interval> {
        None
    }

    /// Arguments, before `inner`, at which its value may be a round one.
    fn landmarks(&self, call: &Call) -> Vec<f64> {
        [0.0, 1.0, -1.0].map(|argument| call.inner.inverse_at(argument)).to_vec()
    }

    /// Arguments at which its approximations are most likely to be wrong, which an even spread would miss.
    fn hard_cases(&self, _call: &Call) -> Vec<Vec<f64>> {
        Vec::new()
    }
}

/// `outer(function(inner(x)))`: a call with the scales and offsets that fold into it.
#[derive(Clone, Debug)]
pub struct Call {
    pub inner: Affine,
    pub outer: Affine,
    /// The exact bounds of each argument, before `inner`.
    pub domains: Vec<Interval>,
}

impl Call {
    /// NaN where it is undefined, and where the offset cancels so much that f64 cannot say, as in `1 - cos(1e-9)`.
    pub fn value(&self, rule: &dyn Rule, args: &[f64]) -> f64 {
        let own = if let &[x] = args { rule.value(&[self.inner.at(x)]) } else { rule.value(args) };
        // What is left is good to 1e-5 of itself, at f64's 1e-16.
        Some(self.outer.at(own)).filter(|value| value.abs() >= self.outer.offset.abs() * 1e-11).unwrap_or(f64::NAN)
    }

    /// The fits of the whole call on `domain`, with no reduction. Without `breakpoints` the search finds its own pieces.
    fn direct_fits(
        &self,
        rule: &dyn Rule,
        (domain, breakpoints): (Interval, Option<&[f64]>),
        bases: &dyn Fn(Interval) -> Vec<Basis>,
        candidates: &CandidateSet,
    ) -> Vec<Approximation> {
        self.direct_fits_meeting(rule, (domain, breakpoints), bases, candidates, &[])
    }

    /// The same, with `joins` at which other code takes over.
    fn direct_fits_meeting(
        &self,
        rule: &dyn Rule,
        (domain, breakpoints): (Interval, Option<&[f64]>),
        bases: &dyn Fn(Interval) -> Vec<Basis>,
        candidates: &CandidateSet,
        joins: &[f64],
    ) -> Vec<Approximation> {
        let value = &|x: f64| self.value(rule, &[x]);
        let problem = Problem { domain, value, allowed: &|x, value| candidates.allowance.at(x, value), bases };
        candidates.direct_fits(&problem, breakpoints, joins)
    }
}

const GAME_FUNCTION: &str = "the game's own function";

/// `outer(native(inner(x)))`, where the native's result lies in `range`.
fn game_function(native: Native, inner: Affine, outer: Affine, range: Interval) -> Approximation {
    Approximation::general(GAME_FUNCTION, move |x| outer.apply(x.code.native(native, &[inner.apply(x)], range)))
        .identity()
}
