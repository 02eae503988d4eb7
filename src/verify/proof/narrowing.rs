//! What follows on one cell from the tests that it assumes: narrower ranges, back toward the inputs.

use super::enclosure::Enclosure;
use super::evaluate::{Evaluator, Halt};
use super::forms::Forms;
use super::lattice::Lattice;
use super::terms::{Jump, Primitive, Terms};
use crate::base::elementary::Elementary;
use crate::base::float::{UNIT_ROUNDOFF, Width};
use crate::base::graph::{Comparison, NodeId};
use crate::base::interval::Interval;

/// How far an assumption is followed back toward the inputs.
const NARROWING_DEPTH: u32 = 12;
/// Only this many of the latest facts and whole numbers are consulted, so that a long script takes linear time.
pub const MOST_CONSULTED: usize = 20;
/// A length of up to this many sides, and above this size, where no square that matters underflows, is at least each
/// side less this part, which covers a rounding for each.
const MOST_SIDES: usize = 4;
const SHORTEST: f64 = 1e-15;
const LENGTH_ROUNDING: f64 = 8.0 * UNIT_ROUNDOFF;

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

    pub(super) fn assume(&mut self, test: NodeId, comparison: Comparison) -> Result<(), Halt> {
        let terms = self.terms;
        let difference = terms[test].args[0];
        self.tighten(difference)?;
        // A difference from a constant may be too fine for f64 to keep `<` apart from `<=`.
        if let (Primitive::Subtract, &[a, b]) = (terms[difference].op, &terms[difference].args[..]) {
            for (side, comparison, other) in [(a, comparison, b), (b, comparison.mirrored(), a)] {
                let (own, limit) = (self.range(side), self.range(other));
                let strictly = match comparison {
                    _ if !terms.is_single(side) && !terms.is_whole(side) && terms.unrounded(side).is_none() => continue,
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
                (Primitive::Round(Width::Single), _) => before_rounding(range),
                (Primitive::Round(Width::Double), _) => {
                    Interval::new(range.low.next_down(), range.high.next_up()).beyond(range.mignitude.next_down())
                }
                _ => continue,
            };
            self.narrow(arg, limits, depth)?;
        }
        Ok(())
    }
}

/// Whether `length` is the root of a sum of squares, of which one is that of `side`. Any step may be rounded.
fn is_length_of(terms: &Terms, length: NodeId, side: NodeId) -> bool {
    let unrounded = |term: NodeId| {
        let steps = std::iter::successors(Some(term), |&term| terms.unrounded(term));
        &terms[steps.last().unwrap_or(term)]
    };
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
pub fn side_of(comparison: Comparison, lattice: Option<Lattice>) -> Interval {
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
