//! The tails of series, such as `sin(x) / x`. Far from zero they may be written as their quotients.

use super::{Call, Rule};
use crate::base::elementary::Elementary;
use crate::base::interval::Interval;
use crate::base::tail::Tail;
use crate::synthesis::approx::CandidateSet;
use crate::synthesis::builder::Affine;

impl Rule for Tail {
    fn value(&self, args: &[f64]) -> f64 {
        Tail::value(*self, args[0])
    }

    fn range(&self, args: &[Interval]) -> Interval {
        Elementary::Tail(*self).range(args[0])
    }

    fn backward_bound(&self, args: &[f64], _: usize, _: f64, allowed: f64) -> f64 {
        // Where it is flat, its curvature is below 1.
        (allowed / self.slope(args[0]).abs()).min(allowed.sqrt().max(args[0].abs() / 2.0))
    }

    fn absorbs(&self, inner: Affine) -> bool {
        inner.offset == 0.0
    }

    fn landmarks(&self, _: &Call) -> Vec<f64> {
        vec![0.0]
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        candidates.extend(call.direct_fits(self, (call.domains[0], None), &|_| Vec::new(), candidates));
    }
}
