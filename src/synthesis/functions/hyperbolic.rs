//! `sinh`, `cosh` and `tanh` near zero, where their forms in `exp` cancel. Farther out they are written with `exp`.

use super::{Call, Rule, series};
use crate::base::interval::Interval;
use crate::synthesis::approx::{Basis, CandidateSet, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hyperbolic {
    Sine,
    Cosine,
    Tangent,
}

impl Rule for Hyperbolic {
    fn value(&self, args: &[f64]) -> f64 {
        match self {
            Self::Sine => pxfm::f_sinh(args[0]),
            Self::Cosine => pxfm::f_cosh(args[0]),
            Self::Tangent => pxfm::f_tanh(args[0]),
        }
    }

    fn range(&self, args: &[Interval]) -> Interval {
        if *self == Self::Cosine { args[0].abs().map(pxfm::f_cosh) } else { args[0].map_odd(|x| self.value(&[x])) }
    }

    fn backward_bound(&self, _: &[f64], _: usize, value: f64, allowed: f64) -> f64 {
        allowed / (1.0 + value * value).sqrt()
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let (kind, outer) = (*self, call.outer);
        let odd = Basis::odd(Shape::X, 0.0, outer.offset);
        let basis = match kind {
            Self::Sine => odd.with_series(move |index| outer.scale * series::inverse_factorial(2 * index + 1)),
            Self::Tangent => {
                odd.with_series(move |index| outer.scale * series::alternating(index) * series::tangent(index))
            }
            Self::Cosine => Basis::even(Shape::X, 0.0).with_series(move |index| {
                if index == 0 { outer.at(1.0) } else { outer.scale * series::inverse_factorial(2 * index) }
            }),
        };
        candidates.extend(call.direct_fits(self, (call.domains[0], None), &|_| vec![basis.clone()], candidates));
    }
}
