//! Tests and `max` on one cell: which side a value is on, and when the formula may take the script's side.

use super::deviation::Deviation;
use super::enclosure::{Enclosure, EnclosureArithmetic};
use super::evaluate::{Evaluated, Evaluator, Halt};
use super::forms::Forms;
use super::narrowing::{MOST_CONSULTED, side_of};
use super::terms::Primitive;
use crate::base::directed::plus_up;
use crate::base::graph::{Comparison, NodeId};
use crate::base::interval::Interval;
use crate::formula::Tolerance;

/// A range that has less than this part on one side of a jump has it there by rounding.
const SLIVER: f64 = 1e-3;
/// `max` takes one side, and counts the other as an error, where that is within this many of its operands' errors, or
/// this part of their size. Otherwise the cell is split.
const ERRORS_FOLLOWED: f64 = 4.0;
pub const SIZE_FOLLOWED: f64 = 1e-6;

impl<F: Forms> Evaluator<'_, F> {
    pub(super) fn decide(&mut self, test: NodeId) -> Result<bool, Halt> {
        let terms = self.terms;
        let (Primitive::Test(comparison), args) = (terms[test].op, &terms[test].args) else {
            unreachable!("it is a test")
        };
        let holding = |truth: bool| if truth { comparison } else { comparison.negated() };
        let taken =
            (args.len() > 1).then(|| self.side_taken(args[0])).flatten().map(|side| comparison.holds(side, 0.0));
        if let Some(truth) = self.cell.assumption(test).map(|truth| truth.low != 0.0) {
            self.assume(test, holding(truth))?;
            // A box that was too large for the slack may have become small enough.
            let strain = if taken == Some(!truth) { self.strain_of(test, holding(!truth)) } else { f64::INFINITY };
            let is_excused = strain <= self.most_strain;
            self.strain = self.strain.max(if is_excused { strain } else { 0.0 });
            return Ok(truth != is_excused);
        }
        let range = self.tighten(args[0])?;
        let strain = |truth: bool| self.strain_of(test, holding(truth));
        let (truth, strain) =
            match taken.map(|truth| (truth, strain(truth))).filter(|taken| taken.1 <= self.most_strain) {
                Some(taken) => taken,
                None => {
                    let likelier = comparison.holds(range.middle(), 0.0);
                    let sides = [likelier, !likelier].into_iter().map(|truth| (truth, strain(truth)));
                    // The script may have tested a square in place of its root, and so left only a sliver on one side.
                    let is_sliver = range.high.min(-range.low) < SLIVER * range.width() && !self.constraints.is_empty();
                    let most = |truth: bool| if is_sliver && truth == likelier { self.most_strain } else { 1.0 };
                    sides.into_iter().find(|side| side.1 <= most(side.0)).ok_or(Halt::Fork(test))?
                }
            };
        self.strain = self.strain.max(strain);
        if self.is_in_script {
            self.facts.push(test);
        }
        Ok(truth)
    }

    /// The largest part of a test's slack that it takes to say that `comparison` holds.
    fn strain_of(&self, test: NodeId, comparison: Comparison) -> f64 {
        let (args, difference) = (&self.terms[test].args, self.evaluated(self.terms[test].args[0]));
        let wrong = difference.value.range.meet(side_of(comparison.negated(), difference.lattice));
        if wrong.is_empty() || difference.value.range.compare(comparison, Interval::ZERO) == Some(true) {
            return 0.0;
        }
        let &[_, a, b] = &args[..] else { return f64::INFINITY };
        // Only the inputs on the wrong side matter, and there the two values are nearly equal.
        let sides = [(a, self.range(a).meet(self.range(b) + wrong)), (b, self.range(b).meet(self.range(a) - wrong))];
        let (between, rounding) = self.forms.combine(&self.value(a).form, 1.0, &self.value(b).form, -1.0);
        let by_forms = rounding.source_of(self.form_range(&between));
        let excess = if wrong.high <= 0.0 {
            -by_forms.low
        } else if wrong.low >= 0.0 {
            by_forms.high
        } else {
            by_forms.magnitude()
        };
        let errors = Deviation::absolute(excess.max(0.0)).plus(self.value(a).error).plus(self.value(b).error);
        let strain = |(side, range): (NodeId, Interval)| {
            let slack = self.evaluated(side).slack?;
            let plainly = Deviation::absolute(wrong.magnitude()).ratio_to(slack, range.abs(), 0.0);
            Some(if range.is_empty() {
                0.0
            } else {
                plainly.min(errors.ratio_to(slack, range.abs(), wrong.magnitude()))
            })
        };
        sides.into_iter().filter_map(strain).fold(f64::INFINITY, f64::min)
    }

    /// A number on the side of zero where the script's most similar test put this difference.
    fn side_taken(&self, difference: NodeId) -> Option<f64> {
        let form = &self.value(difference).form;
        let likeness = |&test: &NodeId| {
            let fact = self.value(self.terms[test].args[0]);
            let ratio = Some(self.forms.ratio(form, &fact.form)).filter(|ratio| *ratio != 0.0)?;
            Some((
                self.forms.range(&self.forms.combine(form, 1.0, &fact.form, -ratio).0).magnitude(),
                ratio * fact.range.middle(),
            ))
        };
        self.facts
            .iter()
            .rev()
            .take(MOST_CONSULTED)
            .filter_map(likeness)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, side)| side)
    }

    pub(super) fn larger(&mut self, term: NodeId) -> Result<Evaluated<F::Form>, Halt> {
        let terms = self.terms;
        let &[test, a, b] = &terms[term].args[..] else { unreachable!("`max` has a test and two operands") };
        let difference = terms[test].args[0];
        let gap = match self.cell.assumption(test) {
            Some(_) => self.decide(test).map(|_| self.range(difference))?,
            None => self.tighten(difference)?,
        };
        let (chosen, other, excess) = if gap.high >= -gap.low { (a, b, -gap.low) } else { (b, a, gap.high) };
        let mut result = self.copy_of(chosen);
        if let Some(value) = (excess > 0.0 && !self.is_in_script).then(|| self.larger_as_taken([a, b])).flatten() {
            result = Evaluated { value, lattice: None, slack: None };
        } else if excess > 0.0 {
            let [own, theirs] = [chosen, other].map(|side| self.value(side));
            let errors = [own, theirs].map(|side| side.error.over(side.range));
            let size = own.range.hull(theirs.range).magnitude();
            if self.is_in_script
                || !size.is_finite()
                || excess > ERRORS_FOLLOWED * (errors[0] + errors[1]) + SIZE_FOLLOWED * size
            {
                return Err(Halt::Fork(test));
            }
            // Where the other operand is the larger, its own error counts in place of the chosen one's.
            let (between, rounding) = self.forms.combine(&theirs.form, 1.0, &own.form, -1.0);
            let by_forms =
                plus_up(rounding.source_of(self.form_range(&between)).high.max(0.0), errors[1]).max(errors[0]);
            result.value.error = Deviation::absolute(by_forms.min(plus_up(errors[0], excess)));
            result.lattice =
                result.lattice.zip(self.evaluated(other).lattice).and_then(|(own, theirs)| own.sum(theirs));
            // Where the other operand is the larger, this one's slack counts only as far as it reaches past that.
            let scaled =
                |slack: Tolerance| slack.scaled((1.0 - 2.0 * excess / slack.allowed(own.range.mignitude)).max(0.0));
            result.slack = result.slack.map(scaled);
            result.value.range = own.range + Interval::new(0.0, excess);
        }
        result.value.range = result.value.range.meet(terms.range(term, |arg| self.range(arg)));
        Ok(result)
    }

    /// The larger of two values, from a test that the script made of the same two. This keeps a relative error so.
    fn larger_as_taken(&self, operands: [NodeId; 2]) -> Option<Enclosure<F::Form>> {
        let terms = self.terms;
        let is_plain = |&side: &NodeId| {
            self.evaluated(side).slack.is_none() && !terms.is_whole(side) && terms.constant_range(side).is_none()
        };
        if !operands.iter().all(is_plain) {
            return None;
        }
        let [a, b] = operands.map(|side| self.value(side));
        let as_ordered_by = |&test: &NodeId| {
            let difference = terms[test].args[0];
            let (Primitive::Subtract, &[p, q]) = (terms[difference].op, &terms[difference].args[..]) else {
                return None;
            };
            let (p, q, gap) = (&self.get(p)?.value, &self.get(q)?.value, self.range(difference));
            [(a, b), (b, a)].into_iter().find_map(|(a, b)| {
                let scale = self.forms.ratio(&a.form, &p.form);
                let ordered = gap * Interval::point(scale);
                let [p, q] = [p, q].map(|side| self.forms.sum(&self.forms.opaque(Interval::ZERO), scale, side));
                let [of_a, of_b] = [(a, &p), (b, &q)].map(|(own, theirs)| self.apart(own, theirs));
                let is_close = |own: &Enclosure<F::Form>, apart: Deviation| {
                    apart.over(own.range) <= SIZE_FOLLOWED * own.range.magnitude()
                };
                let taken = if ordered.low >= 0.0 { p } else { Some(q).filter(|_| ordered.high <= 0.0)? };
                (scale != 0.0 && is_close(a, of_a) && is_close(b, of_b)).then(|| {
                    let error = Deviation::of_larger((a.range, of_a), (b.range, of_b)).then(taken.error);
                    Enclosure { range: a.range.hull(b.range), form: taken.form, error }
                })
            })
        };
        self.facts.iter().rev().take(MOST_CONSULTED).find_map(as_ordered_by)
    }
}
