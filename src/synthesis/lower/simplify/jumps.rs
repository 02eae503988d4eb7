//! Comparisons and branches. Comparing a call with a constant needs no call: `exp(x) > 2` is `x > ln(2)`.

use super::{AffineForm, Simplifier};
use crate::base::decimal::short_decimal;
use crate::base::float::MODERATE;
use crate::base::graph::Comparison::{self, Equal, Greater, GreaterOrEqual, Less, NotEqual};
use crate::base::graph::{NodeId, Scalar};
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::functions::Family;
use crate::synthesis::lower::Step;

/// Four comparisons tell this many values apart, which is less than any fit costs.
const MOST_THRESHOLDS: f64 = 16.0;
/// A fit that must be right on every jump costs far more. This many cover the bits of an integer.
const MOST_EXACT_THRESHOLDS: f64 = 32.0;
/// A root has no identities to make it right on every jump. This many fit Morrowind's 900 lines.
const MOST_ROOT_THRESHOLDS: f64 = 256.0;

impl Simplifier {
    pub(super) fn compare(&mut self, comparison: Comparison, a: AffineForm, b: AffineForm) -> AffineForm {
        match (a.node, b.node) {
            (None, _) => return self.compare(comparison.mirrored(), b, a),
            (Some(node), None) if self.style.rearranges && !matches!(comparison, Equal | NotEqual) => {
                let comparison = if a.scale < 0.0 { comparison.mirrored() } else { comparison };
                return self.against_constant(comparison, node, (b.offset - a.offset) / a.scale);
            }
            _ => {}
        }
        let sides = [self.operand(a), self.operand(b)];
        AffineForm::of(self.add(Step::Compare(comparison), &sides, Scalar::Bool))
    }

    fn against_constant(&mut self, mut comparison: Comparison, mut id: NodeId, mut limit: f64) -> AffineForm {
        while let Some((inverse, is_rising)) = self.undone(id, limit) {
            (id, limit) = (self.lowered.graph[id].args[0], inverse);
            comparison = if is_rising { comparison } else { comparison.mirrored() };
        }
        // A threshold that is a whole number must be exactly that, for an integer to meet it.
        // Drops the rounding of f64.
        let limit = match short_decimal(limit, limit.abs() * 1e-13) {
            // An integer that meets a float is rounded, so its threshold is made an integer too.
            limit if !self.is_whole(id) || matches!(comparison, Equal | NotEqual) => limit,
            limit if matches!(comparison, Less | GreaterOrEqual) => limit.ceil(),
            limit => limit.floor(),
        };
        let limit = self.operand(AffineForm::constant(limit));
        AffineForm::of(self.add(Step::Compare(comparison), &[id, limit], Scalar::Bool))
    }

    /// The argument at which a node has the value `limit`, and whether it rises there.
    fn undone(&self, id: NodeId, limit: f64) -> Option<(f64, bool)> {
        let is_cheaper = !self.shared.contains(&id);
        let undone = match self.lowered.graph[id].op {
            Step::Scale(scale) if is_cheaper => Some((limit / scale.0, scale.0 > 0.0)),
            // Moving a large offset across would round the threshold too coarsely.
            Step::Offset(offset) if is_cheaper && offset.0.abs() <= 64.0 * limit.abs() => {
                Some((limit - offset.0, true))
            }
            Step::Sqrt if is_cheaper && limit > 0.0 => Some((limit * limit, true)),
            Step::Call(ref function) if self.invertible.contains(&id) => function.rule().inverse(limit),
            _ => None,
        };
        undone.filter(|&(inverse, _)| inverse == 0.0 || MODERATE.contains(&inverse.abs()))
    }

    /// A rounding function of a call, as a few comparisons of the call's argument.
    pub(super) fn by_thresholds(&mut self, step: &Step, x: AffineForm, results: Interval) -> Option<AffineForm> {
        let node = x.node.filter(|node| self.invertible.contains(node) && !self.shared.contains(node))?;
        let is_of_integer = self.lowered.graph[node].args.first().is_some_and(|&arg| self.is_whole(arg));
        let most = match self.style.nudge {
            _ if matches!(self.lowered.graph[node].op, Step::Call(Family::Root(_))) => MOST_ROOT_THRESHOLDS,
            _ if is_of_integer && self.style.keeps_integers => MOST_EXACT_THRESHOLDS,
            _ if self.abilities.has(Native::Exp) => 8.0, // A native call is cheap, so only three comparisons beat it.
            Some(_) => MOST_EXACT_THRESHOLDS,
            None => MOST_THRESHOLDS,
        };
        let is_usable = |value: f64| self.undone(node, (threshold(step, value).1 - x.offset) / x.scale).is_some();
        let all_usable = || (1..=results.width() as u32).all(|place| is_usable(results.low + f64::from(place)));
        (self.style.rearranges && results.width() < most && all_usable()).then(|| self.decide(step, x, results))
    }

    fn decide(&mut self, step: &Step, x: AffineForm, results: Interval) -> AffineForm {
        if results.width() == 0.0 {
            return AffineForm::constant(results.low);
        }
        let upper = (results.middle() + 0.25).ceil();
        let (comparison, limit) = threshold(step, upper);
        let test = self.compare(comparison, x, AffineForm::constant(limit));
        let arms = [Interval::new(upper, results.high), Interval::new(results.low, upper - 1.0)]
            .map(|part| self.decide(step, x, part));
        self.logic(Step::If, &[test, arms[0], arms[1]], Scalar::Int)
    }

    pub(super) fn logic(&mut self, step: Step, args: &[AffineForm], ty: Scalar) -> AffineForm {
        let Some(test) = args[0].node else { return args[if args[0].offset == 0.0 { 2 } else { 1 }] };
        let inner = self.lowered.graph[test].clone();
        match (&step, &inner.op) {
            (Step::Not, Step::Not) => AffineForm::of(inner.args[0]),
            (Step::Not, Step::Compare(comparison)) => {
                AffineForm::of(self.add(Step::Compare(comparison.negated()), &inner.args, ty))
            }
            (Step::Not, _) => AffineForm::of(self.add(step, &[test], ty)),
            (_, Step::Not) => self.logic(step, &[AffineForm::of(inner.args[0]), args[2], args[1]], ty),
            _ => {
                let arms = [args[1], args[2]].map(|arm| self.write(arm, ty));
                AffineForm::of(self.add(step, &[test, arms[0], arms[1]], ty))
            }
        }
    }
}

/// The test for a rounding function to give at least `value`.
fn threshold(step: &Step, value: f64) -> (Comparison, f64) {
    match (step, value > 0.0) {
        (Step::Round, true) => (GreaterOrEqual, value - 0.5),
        (Step::Round, false) => (Greater, value - 0.5),
        (Step::Floor, _) | (Step::Trunc, true) => (GreaterOrEqual, value),
        _ => (Greater, value - 1.0),
    }
}
