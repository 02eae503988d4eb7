//! A tail as one fit, or as a fit near zero and its quotient further out.

use super::GraphExpander;
use crate::base::elementary::Elementary;
use crate::base::graph::Comparison::LessOrEqual;
use crate::base::graph::{NodeId, Scalar};
use crate::base::tail::Tail;
use crate::formula::Builtin;
use crate::synthesis::functions::Family;
use crate::synthesis::lower::Step;

/// A quotient that subtracts nothing is sound until its argument underflows. This close to zero it is 1, to f32.
const REACH_WITHOUT_CANCELLING: f64 = 0.0005;
/// Dividing by `x` magnifies a native's rounding, which can spare these four bits. A fit's error cannot.
const REACH_OF_NATIVE: f64 = 0.0625;
const USUAL_REACH: f64 = 0.5;

impl GraphExpander {
    pub(super) fn tail(&mut self, tail: Tail, x: NodeId) -> NodeId {
        let near = self.apply(Family::Tail(tail), &[x]);
        if !self.style.series_near_zero {
            return near;
        }
        let builtin = match tail.function() {
            Elementary::Exp => Builtin::Exp,
            Elementary::Ln => Builtin::Ln,
            Elementary::Sin => Builtin::Sin,
            Elementary::Tan => Builtin::Tan,
            Elementary::Asin => Builtin::Asin,
            Elementary::Atan => Builtin::Atan,
            Elementary::Sinh => Builtin::Sinh,
            _ => Builtin::Tanh,
        };
        let argument = self.offset(x, tail.centre());
        let whole = self.call(builtin, &[argument], Scalar::Float);
        let far = tail.coefficients()[..tail.order()].iter().fold(whole, |rest, term| {
            let less = self.offset(rest, -term.middle());
            self.float(Step::Divide, &[less, x])
        });
        let reach = match tail {
            Tail::Exp | Tail::Ln if self.style.native_powers => REACH_OF_NATIVE,
            Tail::Exp | Tail::Ln => USUAL_REACH,
            _ if tail.order() == 1 => REACH_WITHOUT_CANCELLING,
            _ => USUAL_REACH,
        };
        let size = self.float(Step::Abs, &[x]);
        self.pick(size, (LessOrEqual, reach), near, far)
    }
}
