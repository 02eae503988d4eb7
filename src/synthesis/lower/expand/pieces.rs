//! Jumps, remainders and blends.

use super::GraphExpander;
use crate::base::graph::Comparison::{self, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::base::graph::{NodeId, Real, Scalar};
use crate::program::Native;
use crate::synthesis::functions::{Family, Remainder};
use crate::synthesis::lower::Step;

impl GraphExpander {
    /// The distance by which `x` is nudged, if it is.
    fn margin(&mut self, x: NodeId) -> Option<NodeId> {
        let nudge = self.style.nudge.filter(|nudge| nudge.relative > 0.0)?;
        let size = self.float(Step::Abs, &[x]);
        let relative = self.scale(size, nudge.relative);
        Some(self.offset(relative, nudge.absolute))
    }

    fn is_exact(&self, x: NodeId) -> bool {
        self.type_of(x) != Scalar::Float || self.lowered.constant(x).is_some()
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: NodeId, b: NodeId) -> NodeId {
        if self.type_of(a) == Scalar::Bool {
            let other = self.typed(Step::Not, &[b], Scalar::Bool);
            let args = if comparison == Equal { [a, b, other] } else { [a, other, b] };
            return self.typed(Step::If, &args, Scalar::Bool);
        }
        let margin = if self.is_exact(a) && self.is_exact(b) { None } else { self.margin(b) };
        let (comparison, sides) = match (comparison, margin) {
            (_, None) => (comparison, [a, b]),
            (Less | GreaterOrEqual, Some(margin)) => (comparison, [a, self.float(Step::Subtract, &[b, margin])]),
            (Greater | LessOrEqual, Some(margin)) => (comparison, [a, self.float(Step::Add, &[b, margin])]),
            (Equal | NotEqual, Some(margin)) => {
                let difference = self.float(Step::Subtract, &[a, b]);
                let distance = self.float(Step::Abs, &[difference]);
                (if comparison == Equal { LessOrEqual } else { Greater }, [distance, margin])
            }
        };
        self.typed(Step::Compare(comparison), &sides, Scalar::Bool)
    }

    pub(super) fn sign(&mut self, x: NodeId) -> NodeId {
        let sign = self.typed(Step::Sign, &[x], Scalar::Int);
        let Some(nudge) = self.style.nudge.filter(|nudge| nudge.absolute > 0.0 && !self.is_exact(x)) else {
            return sign;
        };
        let (size, margin) = (self.float(Step::Abs, &[x]), self.number(nudge.absolute));
        let is_clear = self.typed(Step::Compare(Greater), &[size, margin], Scalar::Bool);
        let zero = self.typed(Step::Constant(Real(0.0)), &[], Scalar::Int);
        self.typed(Step::If, &[is_clear, sign, zero], Scalar::Int)
    }

    pub(super) fn rounding(&mut self, step: Step, x: NodeId) -> NodeId {
        let nudged = match (&step, if self.is_exact(x) { None } else { self.margin(x) }) {
            (_, None) => x,
            (Step::Floor, Some(margin)) => self.float(Step::Add, &[x, margin]),
            (Step::Ceil, Some(margin)) => self.float(Step::Subtract, &[x, margin]),
            (_, Some(margin)) => {
                let outward = self.with_sign_of(x, margin);
                self.float(Step::Add, &[x, outward])
            }
        };
        self.typed(step, &[nudged], Scalar::Int)
    }

    pub(super) fn remainder(&mut self, a: NodeId, b: NodeId, keeps_sign: bool, ty: Scalar) -> NodeId {
        let is_whole = |this: &Self, x: NodeId| this.type_of(x) == Scalar::Int;
        if is_whole(self, a) && is_whole(self, b) {
            return self.typed(Step::WholeRemainder(Remainder { keeps_sign }), &[a, b], ty);
        }
        let modulo = |period: f64| Family::modulo(0.0, period.abs(), keeps_sign);
        match self.lowered.constant(b) {
            None => self.apply(Family::Remainder(Remainder { keeps_sign }), &[a, b]),
            Some(0.0) => self.number(0.0),
            Some(period) if period > 0.0 || keeps_sign => self.apply(modulo(period), &[a]),
            Some(period) => {
                let mirrored = self.scale(a, -1.0);
                let rest = self.apply(modulo(period), &[mirrored]);
                self.scale(rest, -1.0)
            }
        }
    }

    pub(super) fn wrap(&mut self, x: NodeId, low: NodeId, high: NodeId) -> NodeId {
        let all_whole = [x, low, high].iter().all(|&id| self.type_of(id) == Scalar::Int);
        if let (Some(low), Some(high)) = (self.lowered.constant(low), self.lowered.constant(high))
            && low < high
            && !all_whole
        {
            return self.apply(Family::modulo(low, high - low, false), &[x]);
        }
        let ty = if all_whole { Scalar::Int } else { Scalar::Float };
        let period = self.typed(Step::Subtract, &[high, low], ty);
        // Subtracting from a large value rounds, and from its remainder it does not.
        let x = if self.style.careful { self.remainder(x, period, true, ty) } else { x };
        let distance = self.typed(Step::Subtract, &[x, low], ty);
        let rest = self.remainder(distance, period, false, ty);
        self.typed(Step::Add, &[low, rest], ty)
    }

    pub(super) fn lerp(&mut self, a: NodeId, b: NodeId, t: NodeId) -> NodeId {
        if self.style.careful {
            // This form is exact at both ends, however unlike they are in size.
            let against = self.scale(t, -1.0);
            let rest = self.offset(against, 1.0);
            let parts = [self.float(Step::Multiply, &[a, rest]), self.float(Step::Multiply, &[b, t])];
            return self.float(Step::Add, &parts);
        }
        let has_native = self.abilities.prefers(Native::Lerp) || self.abilities.prefers(Native::LerpAlphaFirst);
        if has_native && (self.lowered.constant(a).is_none() || self.lowered.constant(b).is_none()) {
            return self.float(Step::Lerp, &[a, b, t]);
        }
        let span = self.float(Step::Subtract, &[b, a]);
        let part = self.float(Step::Multiply, &[span, t]);
        self.float(Step::Add, &[a, part])
    }

    pub(super) fn smoothstep(&mut self, low: NodeId, high: NodeId, x: NodeId) -> NodeId {
        let distances = [self.float(Step::Subtract, &[x, low]), self.float(Step::Subtract, &[high, low])];
        let bounded = [self.float(Step::Divide, &distances), self.number(0.0), self.number(1.0)];
        let t = self.float(Step::Clamp, &bounded);
        let falling = self.scale(t, -2.0);
        let factors = [self.float(Step::WholePower(2), &[t]), self.offset(falling, 3.0)];
        self.float(Step::Multiply, &factors)
    }
}
