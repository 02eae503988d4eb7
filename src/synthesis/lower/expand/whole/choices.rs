//! `abs`, `min`, `max` and `if` of fractions. Tops that pass 32 bits are chosen in two parts: quotient and remainder.

use super::fraction::WholeRatio;
use super::sum::{Monomial, WholeSum, fits};
use crate::base::graph::Comparison::{Greater, Less};
use crate::base::graph::NodeId;
use crate::synthesis::lower::Step;
use crate::synthesis::lower::expand::GraphExpander;

impl GraphExpander {
    pub(super) fn absolute(&mut self, x: &WholeRatio) -> Option<WholeRatio> {
        let x = self.upright(x)?;
        let Some(term) = self.collapsed(&x.top) else {
            return self.extreme(Step::Max, &x, &WholeRatio { top: x.top.negated(), ..x.clone() });
        };
        let mut top = Monomial::constant(term.coefficient.abs());
        for factor in term.factors {
            let size = fits(self.bounds_of(factor)).then(|| self.int(Step::Abs, &[factor]))?;
            top = top.times(&self.monomial(size));
        }
        WholeRatio::new(top.into(), x.bottom)
    }

    /// `step` is `Min` or `Max`.
    pub(super) fn extreme(&mut self, step: Step, a: &WholeRatio, b: &WholeRatio) -> Option<WholeRatio> {
        let (tops, bottom) = self.upright(a)?.aligned(&self.upright(b)?);
        if let [Some(a), Some(b)] = tops.each_ref().map(|top| self.sum_node(top)) {
            let top = self.int(step, &[a, b]);
            return WholeRatio::new(self.monomial(top).into(), bottom);
        }
        let test = self.compared_fraction(if step == Step::Min { Less } else { Greater }, &a.minus(b)?)?;
        let ([first, second], rest) = self.in_parts(test, &tops, &bottom)?;
        let floor = match [&first, &second].map(|floor| self.sum_node(floor)) {
            [Some(a), Some(b)] => self.int(step, &[a, b]),
            [None, Some(cap)] if step == Step::Min => self.capped(&first, cap, test, true)?,
            [Some(cap), None] if step == Step::Min => self.capped(&second, cap, test, false)?,
            _ => return None,
        };
        self.mixed(floor, rest, bottom)
    }

    pub(super) fn either(&mut self, test: NodeId, a: &WholeRatio, b: &WholeRatio) -> Option<WholeRatio> {
        if !a.bottom.factors.is_empty() || !b.bottom.factors.is_empty() {
            // One arm's bottom may be zero where the other arm is taken, so they cannot share one.
            let top = self.chosen(test, &[a.top.clone(), b.top.clone()])?;
            let bottom = self.chosen(test, &[a, b].map(|arm| arm.bottom.clone().into()))?;
            return WholeRatio::new(self.monomial(top).into(), self.monomial(bottom));
        }
        let (tops, bottom) = a.aligned(b);
        if let Some(top) = self.chosen(test, &tops) {
            return WholeRatio::new(self.monomial(top).into(), bottom);
        }
        let (floors, rest) = self.in_parts(test, &tops, &bottom)?;
        let floor = self.chosen(test, &floors)?;
        self.mixed(floor, rest, bottom)
    }

    fn chosen(&mut self, test: NodeId, [a, b]: &[WholeSum; 2]) -> Option<NodeId> {
        let args = [test, self.sum_node(a)?, self.sum_node(b)?];
        Some(self.int(Step::If, &args))
    }

    /// The floor of each arm, and the remainder of the one that is chosen.
    fn in_parts(&mut self, test: NodeId, tops: &[WholeSum; 2], bottom: &Monomial) -> Option<([WholeSum; 2], NodeId)> {
        let divisor = self.term_node(bottom)?;
        let (a, b) = (self.divided(&tops[0], divisor)?, self.divided(&tops[1], divisor)?);
        Some(([a.0, b.0], self.int(Step::If, &[test, a.1, b.1])))
    }

    /// The lesser of `cap` and a sum that can pass 32 bits, which `test` equals `is_lesser` for. Elsewhere each term gets
    /// a factor of zero, so that it cannot overflow wherever the layout puts it.
    fn capped(&mut self, sum: &WholeSum, cap: NodeId, test: NodeId, is_lesser: bool) -> Option<NodeId> {
        let zero = self.whole_number(0);
        let pick = |this: &mut Self, own: NodeId, other: NodeId| {
            this.int(Step::If, &if is_lesser { [test, own, other] } else { [test, other, own] })
        };
        let mut masked = sum.clone();
        for factor in masked.0.iter_mut().filter_map(|term| term.factors.first_mut()) {
            *factor = pick(self, *factor, zero);
        }
        let own = self.fitting_node(&masked)?;
        let lesser = pick(self, own, cap);
        // This changes only the bounds.
        Some(self.int(Step::Min, &[lesser, cap]))
    }

    fn mixed(&mut self, floor: NodeId, rest: NodeId, bottom: Monomial) -> Option<WholeRatio> {
        WholeRatio::new(WholeSum::from(self.monomial(floor).times(&bottom)).plus([self.monomial(rest)]), bottom)
    }
}
