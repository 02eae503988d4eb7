//! Tests and floors on one cell: which side a value is on, what follows from an assumed side, and when the formula may
//! take the script's side of a jump.

use super::deviation::Deviation;
use super::enclosure::{Enclosure, EnclosureArithmetic};
use super::evaluate::{Evaluated, Evaluator, Halt};
use super::forms::Forms;
use super::lattice::Lattice;
use super::terms::{Jump, Primitive, Terms};
use crate::base::directed::plus_up;
use crate::base::elementary::Elementary;
use crate::base::float::UNIT_ROUNDOFF;
use crate::base::graph::{Comparison, NodeId};
use crate::base::interval::Interval;
use crate::formula::Tolerance;

/// How far an assumption is followed back toward the inputs.
const NARROWING_DEPTH: u32 = 12;
/// Only this many of the latest facts and whole numbers are consulted, so that a long script takes linear time.
const MOST_CONSULTED: usize = 20;
/// A range that has less than this part on one side of a jump has it there by rounding.
const SLIVER: f64 = 1e-3;
/// `max` takes one side, and counts the other as an error, where that is within this many of its operands' errors, or
/// this part of their size. Otherwise the cell is split.
const ERRORS_FOLLOWED: f64 = 4.0;
const SIZE_FOLLOWED: f64 = 1e-6;
/// A length of up to this many sides, and above this size, where no square that matters underflows, is at least each
/// side less this part, which covers a rounding for each.
const MOST_SIDES: usize = 4;
const SHORTEST: f64 = 1e-15;
const LENGTH_ROUNDING: f64 = 8.0 * UNIT_ROUNDOFF;
/// The other side of a seam is not considered from further than this part of its period.
pub const SEAM_REACH: f64 = 0.05;

impl<F: Forms> Evaluator<'_, F> {
    /// Where a form lies, given the tests that are assumed.
    pub fn form_range(&self, form: &F::Form) -> Interval {
        self.constraints.iter().rev().take(MOST_CONSULTED).fold(self.forms.range(form), |range, &test| {
            let fact = self.value(self.subject_of(test));
            let ratio = self.forms.ratio(form, &fact.form);
            if ratio == 0.0 {
                return range;
            }
            let (rest, rounding) = self.forms.combine(form, 1.0, &fact.form, -ratio);
            range.meet(
                rounding.source_of(self.forms.range(&rest)) + fact.error.widen(fact.range) * Interval::point(ratio),
            )
        })
    }

    /// What a test bounds. Against a constant that is the value itself, whose error may be a part of its size.
    fn subject_of(&self, test: NodeId) -> NodeId {
        let difference = self.terms[test].args[0];
        match (self.terms[difference].op, &self.terms[difference].args[..]) {
            (Primitive::Subtract, &[value, limit])
                if self.terms.constant_range(limit).is_some() && self.has_arguments(difference) =>
            {
                value
            }
            _ => difference,
        }
    }

    pub fn tightened(&self, value: &Enclosure<F::Form>) -> Interval {
        if self.constraints.is_empty() {
            value.range
        } else {
            value.range.meet(value.error.source_of(self.form_range(&value.form)))
        }
    }

    pub(super) fn tighten(&mut self, term: NodeId) -> Result<Interval, Halt> {
        self.narrow(term, self.tightened(self.value(term)), NARROWING_DEPTH)?;
        Ok(self.range(term))
    }

    pub(super) fn snapped(&self, term: NodeId, lattice: Option<Lattice>, range: Interval) -> Interval {
        let range = lattice.map_or(range, |lattice| lattice.snap(range));
        if !self.terms.is_single(term) || range.is_empty() {
            return range;
        }
        let at_or_above = |x: f64| f64::from(if f64::from(x as f32) < x { (x as f32).next_up() } else { x as f32 });
        Interval::new(at_or_above(range.low), -at_or_above(-range.high)).beyond(at_or_above(range.mignitude))
    }

    /// What the facts say of a term that its arguments' ranges do not.
    pub(super) fn known_of(&self, term: NodeId) -> Interval {
        let terms = self.terms;
        match (terms[term].op, &terms[term].args[..]) {
            (Primitive::Subtract, &[x, floor])
                if terms[floor].op == Primitive::Floor(Jump::COMPUTED) && terms[floor].args[0] == x =>
            {
                self.cell.assumption(floor).unwrap_or(Interval::TRUTH)
            }
            (Primitive::Divide, &[side, length])
                if self.range(length).mignitude > SHORTEST && is_length_of(terms, length, side) =>
            {
                Interval::around_zero(1.0 + LENGTH_ROUNDING)
            }
            (Primitive::Divide, &[a, b]) => {
                let with_range = |term: NodeId| (term, self.range(term));
                let known = self.facts.iter().map(|&test| with_range(terms[test].args[0]));
                terms.sector([a, b].map(with_range), known).map_or(Interval::ANY, |_| Interval::around_zero(1.0))
            }
            _ => Interval::ANY,
        }
    }

    pub(super) fn decide(&mut self, test: NodeId) -> Result<bool, Halt> {
        let terms = self.terms;
        let (Primitive::Test(comparison), args) = (terms[test].op, &terms[test].args) else {
            unreachable!("it is a test")
        };
        if let Some(truth) = self.cell.assumption(test).map(|truth| truth.low != 0.0) {
            self.assume(test, if truth { comparison } else { comparison.negated() })?;
            return Ok(truth);
        }
        let range = self.tighten(args[0])?;
        let strain = |truth: bool| self.strain_of(test, if truth { comparison } else { comparison.negated() });
        let taken =
            (args.len() > 1).then(|| self.side_taken(args[0])).flatten().map(|side| comparison.holds(side, 0.0));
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

    fn assume(&mut self, test: NodeId, comparison: Comparison) -> Result<(), Halt> {
        let terms = self.terms;
        let difference = terms[test].args[0];
        self.tighten(difference)?;
        // A difference from a constant may be too fine for f64 to keep `<` apart from `<=`.
        if let (Primitive::Subtract, &[a, b]) = (terms[difference].op, &terms[difference].args[..]) {
            for (side, comparison, other) in [(a, comparison, b), (b, comparison.mirrored(), a)] {
                let (own, limit) = (self.range(side), self.range(other));
                let strictly = match comparison {
                    _ if !terms.is_single(side) && !terms.is_whole(side) => continue,
                    Comparison::Less => Interval::at_most(limit.high.next_down()),
                    Comparison::Greater => Interval::at_least(limit.low.next_up()),
                    Comparison::NotEqual if limit.width() == 0.0 && own.low == limit.low => {
                        Interval::at_least(limit.low.next_up())
                    }
                    Comparison::NotEqual if limit.width() == 0.0 && own.high == limit.low => {
                        Interval::at_most(limit.low.next_down())
                    }
                    _ => continue,
                };
                self.narrow(side, strictly, 0)?;
            }
        }
        self.narrow(difference, side_of(comparison, self.evaluated(difference).lattice), 0)?;
        if self.range(difference).compare(comparison, Interval::ZERO) == Some(false) {
            return Err(Halt::Infeasible);
        }
        if !self.constraints.contains(&test) {
            self.facts.push(test);
            self.constraints.push(test);
        }
        // What this test narrowed may contradict the earlier ones, or narrow more through them.
        for index in (self.constraints.len().saturating_sub(MOST_CONSULTED)..self.constraints.len()).rev() {
            let difference = terms[self.constraints[index]].args[0];
            if matches!(terms[difference].op, Primitive::Add | Primitive::Subtract) && self.has_arguments(difference) {
                self.narrow(difference, terms.range(difference, |arg| self.range(arg)), NARROWING_DEPTH)?;
                self.narrow_arguments(difference, 0)?;
            }
        }
        Ok(())
    }

    /// False for a term that was given its value as a whole.
    fn has_arguments(&self, term: NodeId) -> bool {
        let is_cut = self.cell.cuts.iter().any(|(cut, _)| *cut == term);
        !is_cut && self.terms[term].args.iter().all(|&arg| self.get(arg).is_some())
    }

    pub(super) fn narrow(&mut self, term: NodeId, limits: Interval, depth: u32) -> Result<(), Halt> {
        let before = self.range(term);
        if self.get(term).is_none() || before.meet(limits) == before {
            return Ok(());
        }
        let range = self.snapped(term, self.evaluated(term).lattice, before.meet(limits));
        if range.is_empty() {
            return Err(Halt::Infeasible);
        }
        self.set_range(term, range);
        if depth < NARROWING_DEPTH && self.has_arguments(term) {
            self.narrow_arguments(term, depth + 1)
        } else {
            Ok(())
        }
    }

    fn narrow_arguments(&mut self, term: NodeId, depth: u32) -> Result<(), Halt> {
        let terms = self.terms;
        let (range, args) = (self.range(term), &terms[term].args);
        for (index, &arg) in args.iter().enumerate().filter(|(_, arg)| terms.constant_range(**arg).is_none()) {
            let other = self.range(args[(index + 1) % args.len()]);
            let is_finite = other.magnitude().is_finite();
            let limits = match (terms[term].op, index) {
                (Primitive::Add, _) if is_finite => range - other,
                (Primitive::Subtract, 0) if is_finite => range + other,
                (Primitive::Subtract, _) if is_finite => other - range,
                (Primitive::Multiply, _) if args[0] == args[1] => {
                    Interval::around_zero(range.sqrt().high).beyond(range.sqrt().low)
                }
                (Primitive::Multiply, _) if is_finite && !other.contains(0.0) => range / other,
                (Primitive::Divide, 0) if is_finite => range * other,
                (Primitive::Apply(function), _) if function == Elementary::SQRT => {
                    if range.low > 0.0 {
                        range.square()
                    } else {
                        Interval::at_most(range.square().high)
                    }
                }
                (Primitive::Max, 1 | 2) => Interval::at_most(range.high),
                (Primitive::Round, _) => before_rounding(range),
                _ => continue,
            };
            self.narrow(arg, limits, depth)?;
        }
        Ok(())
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

    pub(super) fn floor(&mut self, term: NodeId, jump: Jump) -> Result<Enclosure<F::Form>, Halt> {
        let x = self.terms[term].args[0];
        let range = self.tighten(x)?;
        if !range.magnitude().is_finite() {
            return Err(Halt::Unbounded);
        }
        let assumed = self.cell.assumption(term);
        if let Some(taken) = (jump.is_formulas && assumed.is_none()).then(|| self.floor_taken(term, jump)).flatten() {
            return Ok(taken);
        }
        // A script may wrap by a test, which keeps the value on one branch but for its rounding.
        let branch = range.middle().floor();
        let overshoot = (Interval::new(branch, branch + 1.0).hull(range).width().next_up() - 1.0).next_up();
        let is_wrapped = jump.is_formulas
            && jump.has_seam
            && assumed.is_none()
            && !self.facts.is_empty()
            && !(jump.from_zero && branch < 0.0);
        let is_on_lattice = self.evaluated(x).lattice.is_some_and(|lattice| lattice.spacing().low > overshoot);
        let is_rounding = overshoot < (SIZE_FOLLOWED * (1.0 + range.magnitude())).min(range.width() / 4.0);
        if is_wrapped && is_rounding && !is_on_lattice && range.map(f64::floor).width() > 0.0 {
            self.overshoot = self.overshoot.max(overshoot);
            return Ok(self.forms.opaque(Interval::point(branch)));
        }
        if jump.from_zero && range.low < 0.0 {
            return Ok(self.forms.opaque(self.terms.range(term, |_| range)));
        }
        let mut fraction = assumed.unwrap_or(Interval::TRUTH);
        if let Some(lattice) = self.evaluated(x).lattice.and_then(|lattice| lattice.sum(Lattice::WHOLE)) {
            fraction = lattice.snap(fraction.meet(Interval::point(1.0) - Interval::new(lattice.spacing().low, 1.0)));
        }
        let results = Lattice::WHOLE.snap(range - fraction).meet(range.map(f64::floor));
        self.narrow(x, results + fraction, 0)?;
        if results.width() == 0.0 && assumed.is_none() {
            return Ok(self.forms.opaque(results));
        }
        self.fractions.push((term, fraction));
        if results.width() == 0.0 {
            return Ok(self.forms.opaque(results));
        }
        // The variable is what the form drops, which takes in the argument's error, so that the floor has none.
        let value = self.value(x).clone();
        let dropped = self.variable(fraction + Interval::around_zero(value.error.over(range)), true)?;
        let (form, rounding) = self.forms.combine(&value.form, 1.0, &dropped.form, -1.0);
        Ok(Enclosure { range: results, form, error: dropped.error.then(rounding) })
    }

    /// A whole number of the script's, give or take a sign and a constant, that is right for the formula's floor.
    fn floor_taken(&mut self, term: NodeId, jump: Jump) -> Option<Enclosure<F::Form>> {
        let &[x, fed] = &self.terms[term].args[..] else { return None };
        let (slack, sizes, value) = (self.evaluated(fed).slack, self.range(fed).abs(), self.value(x));
        let lattice = self.evaluated(x).lattice.and_then(|lattice| lattice.sum(Lattice::WHOLE));
        let beyond = |rest: Interval| (-rest.low).max((rest.high - 1.0).next_up()).max(0.0);
        let mut best: Option<([f64; 2], f64, NodeId, [f64; 2])> = None;
        for (&whole, sign) in
            self.wholes.iter().rev().take(MOST_CONSULTED).flat_map(|whole| [(whole, 1.0), (whole, -1.0)])
        {
            let (taken, range) = (self.value(whole), self.range(whole) * Interval::point(sign));
            // A value of another spread is no multiple of this one, and the forms need not be asked.
            if (range.width() - value.range.width()).abs() > 2.0 + value.range.width().max(range.width()) * 0.9 {
                continue;
            }
            let (between, rounding) = self.forms.combine(&value.form, 1.0, &taken.form, -sign);
            let by_forms =
                rounding.source_of(self.form_range(&between)) + Interval::around_zero(taken.error.over(range));
            let gap = (by_forms + Interval::around_zero(value.error.over(value.range))).meet(value.range - range);
            let gap = lattice.map_or(gap, |lattice| lattice.snap(gap));
            for offset in [0.0, gap.middle().floor()].into_iter().filter(|offset| offset.is_finite()) {
                let rest = gap - Interval::point(offset);
                let is_exact = rest.high < 1.0
                    && (rest.low >= 0.0 || lattice.is_some_and(|lattice| rest.low > -lattice.spacing().low));
                let errors = Deviation::absolute(beyond(by_forms - Interval::point(offset))).plus(value.error);
                let strain = match slack {
                    _ if is_exact => 0.0,
                    _ if jump.has_seam && beyond(rest) < SEAM_REACH => 0.0,
                    // `round` adds a half to the value that has the slack.
                    Some(slack) => errors
                        .ratio_to(slack, sizes, 0.5)
                        .min(Deviation::absolute(beyond(rest)).ratio_to(slack, sizes, 0.0))
                        .next_up(),
                    None => continue,
                };
                let is_in_reach =
                    strain <= 1.0 || strain <= self.most_strain && beyond(by_forms - Interval::point(offset)) < 0.5;
                let rank = [strain.max(1.0), offset.abs()];
                if is_in_reach
                    && (!jump.from_zero || range.low + offset >= 0.0)
                    && best.is_none_or(|best| rank < best.0)
                {
                    best = Some((rank, if is_exact { 0.0 } else { beyond(rest) }, whole, [sign, offset]));
                }
            }
        }
        let ([strain, _], excess, whole, [sign, offset]) = best?;
        self.strain = self.strain.max(strain);
        self.overshoot = self.overshoot.max(if jump.has_seam { excess } else { 0.0 });
        Some(self.forms.sum(&self.forms.opaque(Interval::point(offset)), sign, self.value(whole)))
    }
}

/// Whether `length` is the root of a sum of squares, of which one is that of `side`. Any step may be rounded.
fn is_length_of(terms: &Terms, length: NodeId, side: NodeId) -> bool {
    let unrounded = |term: NodeId| &terms[if terms[term].op == Primitive::Round { terms[term].args[0] } else { term }];
    let root = unrounded(length);
    let (mut pending, mut has_side) = (root.args.clone(), false);
    for _ in 0..MOST_SIDES * 2 {
        let Some(node) = pending.pop().map(unrounded) else {
            return has_side && root.op == Primitive::Apply(Elementary::SQRT);
        };
        match (node.op, &node.args[..]) {
            (Primitive::Add, parts) => pending.extend(parts),
            (Primitive::Multiply, &[a, b]) if a == b => has_side |= a == side,
            _ => return false,
        }
    }
    false
}

/// The values that compare so with zero, among those of a lattice.
fn side_of(comparison: Comparison, lattice: Option<Lattice>) -> Interval {
    let least = lattice.map_or(0.0, |lattice| lattice.spacing().low);
    match comparison {
        Comparison::Less => Interval::at_most(-least),
        Comparison::LessOrEqual => Interval::at_most(0.0),
        Comparison::Greater => Interval::at_least(least),
        Comparison::GreaterOrEqual => Interval::at_least(0.0),
        Comparison::Equal => Interval::ZERO,
        Comparison::NotEqual => Interval::ANY.beyond(least),
    }
}

/// The numbers that may round to an f32 value in `range`: those up to halfway to the next.
fn before_rounding(range: Interval) -> Interval {
    let above = |x: f64| if x < f32::MIN.into() { f32::MIN.into() } else { x.midpoint((x as f32).next_up().into()) };
    Interval::new(-above(-range.low), above(range.high)).beyond((-above(-range.mignitude)).max(0.0))
}
