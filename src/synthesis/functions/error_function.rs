//! `erf`. It is odd, and so soon flat that it needs no other reduction.

use std::f64::consts::FRAC_2_SQRT_PI;

use super::{Call, Rule, series};
use crate::base::graph::Comparison::Less;
use crate::base::interval::Interval;
use crate::synthesis::approx::{Basis, CandidateSet, Pin, Problem, Shape};

/// From here on it is 1 to f32: `erfc(4)` is 1.5e-8.
const FLAT: f64 = 4.0;

pub struct Erf;

impl Rule for Erf {
    fn value(&self, args: &[f64]) -> f64 {
        pxfm::f_erf(args[0])
    }

    fn range(&self, args: &[Interval]) -> Interval {
        args[0].map_odd(pxfm::f_erf)
    }

    fn backward_bound(&self, args: &[f64], _: usize, _: f64, allowed: f64) -> f64 {
        let slope = |x: f64| FRAC_2_SQRT_PI * pxfm::f_exp(-x * x);
        (allowed / slope(args[0])).min((allowed / slope(args[0] * 0.9)).max(args[0].abs() / 10.0))
    }

    fn inverse(&self, value: f64) -> Option<(f64, bool)> {
        (value.abs() < 1.0).then(|| (pxfm::f_erfinv(value), true))
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let (domain, outer) = (call.domains[0], call.outer);
        let coefficient = move |index: usize| {
            FRAC_2_SQRT_PI * series::alternating(index) * series::inverse_factorial(index) / (2 * index + 1) as f64
        };
        let odd =
            |scale: f64, offset: f64| Basis::odd(Shape::X, 0.0, offset).with_series(move |at| scale * coefficient(at));
        let bounds = Interval::around_zero(FLAT);
        let inner = Interval::new(bounds.nearest_to(domain.low), bounds.nearest_to(domain.high));
        if domain.magnitude() < 4.0 * FLAT {
            candidates.extend(call.direct_fits(
                self,
                (domain, None),
                &|_| vec![odd(outer.scale, outer.offset)],
                candidates,
            ));
        }
        if domain.magnitude() <= 1.0 || candidates.options.textbook {
            return;
        }
        let half = Interval::new(0.0, inner.magnitude());
        let allowed = |x: f64, value: f64| {
            let [above, below] = [1.0, -1.0].map(|sign| candidates.allowance.at(sign * x, outer.at(sign * value)));
            above.min(below) / outer.scale.abs()
        };
        let problem = Problem { domain: half, value: &pxfm::f_erf, allowed: &allowed, bases: &|_| vec![odd(1.0, 0.0)] };
        let pins = [Pin::exact(0.0, 0.0), Pin::exact(FLAT, 1.0)];
        let of_sizes = candidates.fits(3, &problem, &pins).into_iter().map(|kernel| {
            kernel.inside("take off the sign", move |x, kernel| {
                let size = kernel.at(x.abs().at_most(FLAT));
                outer.apply(x.split((Less, 0.0), |_| -size, |_| size))
            })
        });
        candidates.extend(Vec::from_iter(of_sizes));
    }
}
