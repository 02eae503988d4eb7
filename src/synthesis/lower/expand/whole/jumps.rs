//! Rounds, compares and takes the remainder of fractions, in integers.

use super::fraction::WholeRatio;
use super::sum::{Monomial, WholeSum, fits};
use crate::base::float::ALL_WHOLE;
use crate::base::graph::Comparison::{self, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::base::graph::{NodeId, Scalar};
use crate::synthesis::functions::{Quotient, Remainder};
use crate::synthesis::lower::Step;
use crate::synthesis::lower::expand::GraphExpander;

/// A sum that is scaled down to this size leaves room for the slack in the bounds of its parts.
const COMFORTABLE: f64 = (1 << 30) as f64;

impl GraphExpander {
    /// `must_fit` says that the formula is refused if the result can pass 32 bits.
    pub(super) fn rounded_fraction(&mut self, rule: Quotient, x: &WholeRatio, must_fit: bool) -> Option<NodeId> {
        if x.bottom == Monomial::constant(1) {
            return self.sum_node(&x.top);
        }
        if let (Some(top), Some(bottom)) = (self.sum_node(&x.top), self.term_node(&x.bottom)) {
            return Some(self.int(Step::WholeQuotient(rule), &[top, bottom]));
        }
        // Whole terms pass straight through `floor` and `ceil`.
        let is_whole =
            |term: &Monomial| matches!(rule, Quotient::Floor | Quotient::Ceil) && term.is_multiple_of(&x.bottom);
        let (whole, parts) = x.top.0.iter().cloned().partition(is_whole);
        let WholeRatio { top, bottom, .. } = self.upright(&WholeRatio { top: WholeSum(parts), ..x.clone() })?;
        // Dividing by one factor after another rounds as dividing by all does, except to the nearest.
        let divisors = self.grouped(&bottom).filter(|divisors| divisors.len() == 1 || rule != Quotient::Round)?;
        let quotient = divisors.into_iter().try_fold(top, |top, divisor| self.rounded_quotient(rule, top, divisor))?;
        let quotient = quotient.plus(WholeSum(whole).without(&x.bottom).0);
        self.final_node(&quotient).or_else(|| must_fit.then(|| self.fitting_node(&quotient))?)
    }

    fn rounded_quotient(&mut self, rule: Quotient, top: WholeSum, divisor: NodeId) -> Option<WholeSum> {
        let is_positive = self.sum_bounds(&top).low >= 0.0;
        let head_start = match (rule, is_positive, self.lowered.constant(divisor)) {
            (Quotient::Floor, ..) | (Quotient::Trunc, true, _) => Some(0),
            (Quotient::Ceil, _, Some(divisor)) => Some(divisor as i128 - 1),
            (Quotient::Round, true, Some(divisor)) => Some(divisor as i128 / 2),
            _ => None,
        };
        let (floor, rest) = self.divided(&top.plus(head_start.map(Monomial::constant)), divisor)?;
        if head_start.is_some() {
            return Some(floor);
        }
        let (zero, one) = (self.whole_number(0), self.whole_number(1));
        let lack = self.int(Step::Subtract, &[divisor, rest]);
        let mut one_if = |comparison: Comparison, other: NodeId| {
            let test = self.test(comparison, rest, other);
            self.int(Step::If, &[test, one, zero])
        };
        let [below, above] = match rule {
            Quotient::Round => [one_if(Greater, lack), one_if(GreaterOrEqual, lack)],
            Quotient::Ceil => [one_if(Greater, zero); 2],
            _ => [one_if(Greater, zero), zero],
        };
        let rise = if is_positive || below == above {
            above
        } else {
            let is_negative = self.side_by_side(Less, &floor)?;
            self.int(Step::If, &[is_negative, below, above])
        };
        Some(floor.plus([self.monomial(rise)]))
    }

    pub(super) fn fraction_remainder(
        &mut self,
        a: &WholeRatio,
        b: &WholeRatio,
        keeps_sign: bool,
    ) -> Option<WholeRatio> {
        let ([dividend, divisor], bottom) = self.upright(a)?.aligned(&self.upright(b)?);
        let divisor = self.sum_node(&divisor)?;
        let rest = match self.sum_node(&dividend) {
            Some(dividend) => self.int(Step::WholeRemainder(Remainder { keeps_sign }), &[dividend, divisor]),
            None => self.wide_remainder(&dividend, divisor, keeps_sign)?,
        };
        WholeRatio::new(self.monomial(rest).into(), bottom)
    }

    fn wide_remainder(&mut self, dividend: &WholeSum, divisor: NodeId, keeps_sign: bool) -> Option<NodeId> {
        (self.bounds_of(divisor).low >= 0.0).then_some(())?;
        let rest = self.divided(dividend, divisor)?.1;
        if !keeps_sign || self.sum_bounds(dividend).low >= 0.0 {
            return Some(rest);
        }
        let (is_negative, zero) = (self.compared_with_zero(Less, dividend)?, self.whole_number(0));
        let (is_left, lower) = (self.test(Greater, rest, zero), self.int(Step::Subtract, &[rest, divisor]));
        let of_negative = self.int(Step::If, &[is_left, lower, zero]);
        Some(self.int(Step::If, &[is_negative, of_negative, rest]))
    }

    /// How a fraction compares with zero.
    pub(super) fn compared_fraction(&mut self, comparison: Comparison, x: &WholeRatio) -> Option<NodeId> {
        let top = if matches!(comparison, Equal | NotEqual) { x.top.clone() } else { self.upright(x)?.top };
        self.compared_with_zero(comparison, &top.without(&top.content()))
    }

    fn compared_with_zero(&mut self, comparison: Comparison, sum: &WholeSum) -> Option<NodeId> {
        if let Some(test) = self.as_ratio(comparison, sum).or_else(|| self.side_by_side(comparison, sum)) {
            return Some(test);
        }
        // Dividing keeps the sign. A coefficient is the cheapest divisor, since it leaves its own term whole.
        let varying = sum.0.iter().filter(|term| !term.factors.is_empty());
        let coefficient = varying.map(|term| term.coefficient.abs()).max()?;
        let enough = (self.sum_bounds(sum).magnitude() / COMFORTABLE).ceil().max(2.0) as i128;
        [coefficient, enough].into_iter().find_map(|divisor| self.scaled_down(comparison, sum, divisor))
    }

    fn side_by_side(&mut self, comparison: Comparison, sum: &WholeSum) -> Option<NodeId> {
        let (positive, negative) = sum.0.iter().cloned().partition(|term| term.coefficient > 0);
        let (left, right) = (self.sum_node(&WholeSum(positive))?, self.sum_node(&WholeSum(negative).negated())?);
        Some(self.test(comparison, left, right))
    }

    /// `q * a - p * b` as `a / b` against `p / q`, which saves an operation. Equal ratios round to the same float.
    /// Unequal ones are `1 / (q * b)` apart, which is over an ulp of `p / q` while `p * b` is below 2^23.
    fn as_ratio(&mut self, comparison: Comparison, sum: &WholeSum) -> Option<NodeId> {
        let [first, second] = sum.0.as_slice() else { return None };
        [(first, second), (second, first)].into_iter().find_map(|(top, bottom)| {
            let (&[a], &[b]) = (top.factors.as_slice(), bottom.factors.as_slice()) else { return None };
            let (p, q) = (-bottom.coefficient as f64, top.coefficient as f64);
            let are_inputs = [a, b].iter().all(|&id| self.lowered.graph[id].args.is_empty());
            let is_small = [top, bottom].iter().all(|term| self.term_bounds(term).magnitude() < ALL_WHOLE / 2.0);
            (are_inputs && is_small && p.abs().min(q.abs()) > 1.0 && self.bounds_of(b).low > 0.0).then(|| {
                let (ratio, limit) = (self.float(Step::Divide, &[a, b]), self.number(p / q));
                self.test(if q < 0.0 { comparison.mirrored() } else { comparison }, ratio, limit)
            })
        })
    }

    fn scaled_down(&mut self, comparison: Comparison, sum: &WholeSum, divisor: i128) -> Option<NodeId> {
        let divisor = self.term_node(&Monomial::constant(divisor))?;
        // A floor keeps `x >= 0` and `x < 0`, and for integers `x > 0` is `x - 1 >= 0`.
        let (comparison, shift) = match comparison {
            Greater => (GreaterOrEqual, -1),
            LessOrEqual => (Less, -1),
            other => (other, 0),
        };
        let (floor, rest) = self.divided(&sum.clone().plus([Monomial::constant(shift)]), divisor)?;
        let test = self.side_by_side(comparison, &floor)?;
        let zero = self.whole_number(0);
        let of_rest = self.test(comparison, rest, zero);
        Some(match comparison {
            Equal => self.typed(Step::If, &[test, of_rest, test], Scalar::Bool),
            NotEqual => self.typed(Step::If, &[test, test, of_rest], Scalar::Bool),
            _ => test,
        })
    }

    fn test(&mut self, comparison: Comparison, a: NodeId, b: NodeId) -> NodeId {
        self.typed(Step::Compare(comparison), &[a, b], Scalar::Bool)
    }

    /// The value of a fraction whose top fits 32 bits.
    pub(super) fn fraction_node(&mut self, x: &WholeRatio) -> Option<NodeId> {
        let top = self.sum_node(&x.top)?;
        if x.bottom == Monomial::constant(1) {
            return Some(top);
        }
        let bottom = self.term_node(&x.bottom)?;
        Some(self.float(Step::Divide, &[top, bottom]))
    }

    pub(super) fn is_small_int(&mut self, id: NodeId) -> bool {
        self.type_of(id) != Scalar::Float && fits(self.bounds_of(id))
    }
}
