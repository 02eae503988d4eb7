//! Sums of products of integers, which may be far too large for 32 bits until they are divided.

use crate::base::graph::{NodeId, Real, Scalar};
use crate::base::interval::Interval;
use crate::synthesis::lower::Step;
use crate::synthesis::lower::expand::GraphExpander;

/// A coefficient times some nodes, each of which fits 32 bits.
#[derive(Clone, Debug, PartialEq)]
pub struct Monomial {
    pub coefficient: i128,
    /// In order, so that like terms are equal.
    pub factors: Vec<NodeId>,
}

/// No two terms have the same factors, and none is zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WholeSum(pub Vec<Monomial>);

pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// Leaves out -2^31, so that whatever fits can be negated.
pub fn fits(bounds: Interval) -> bool {
    bounds.magnitude() <= f64::from(i32::MAX)
}

impl Monomial {
    pub fn constant(coefficient: i128) -> Self {
        Self { coefficient, factors: Vec::new() }
    }

    /// A coefficient that saturates fits nothing, so it is never written.
    pub fn times(&self, other: &Self) -> Self {
        let mut factors = [self.factors.as_slice(), &other.factors].concat();
        factors.sort_unstable();
        Self { coefficient: self.coefficient.saturating_mul(other.coefficient).max(-i128::MAX), factors }
    }

    /// The greatest common divisor.
    pub fn shared_with(&self, other: &Self) -> Self {
        let unshared = self.without(&Self { coefficient: 1, ..other.clone() });
        Self { coefficient: gcd(self.coefficient, other.coefficient), factors: self.without_factors(&unshared.factors) }
    }

    pub fn is_multiple_of(&self, divisor: &Self) -> bool {
        self.shared_with(divisor) == *divisor
    }

    /// The quotient by a divisor of it.
    pub fn without(&self, divisor: &Self) -> Self {
        Self { coefficient: self.coefficient / divisor.coefficient, factors: self.without_factors(&divisor.factors) }
    }

    fn without_factors(&self, unwanted: &[NodeId]) -> Vec<NodeId> {
        let mut factors = self.factors.clone();
        for id in unwanted {
            if let Some(place) = factors.iter().position(|factor| factor == id) {
                factors.remove(place);
            }
        }
        factors
    }
}

impl From<Monomial> for WholeSum {
    fn from(term: Monomial) -> Self {
        Self::default().plus([term])
    }
}

impl WholeSum {
    pub fn plus(mut self, terms: impl IntoIterator<Item = Monomial>) -> Self {
        for term in terms {
            match self.0.iter_mut().find(|like| like.factors == term.factors) {
                Some(like) => like.coefficient = like.coefficient.saturating_add(term.coefficient).max(-i128::MAX),
                None => self.0.push(term),
            }
        }
        self.0.retain(|term| term.coefficient != 0);
        self
    }

    pub fn times(&self, factor: &Monomial) -> Self {
        Self::default().plus(self.0.iter().map(|term| term.times(factor)))
    }

    pub fn negated(&self) -> Self {
        self.times(&Monomial::constant(-1))
    }

    pub fn without(&self, divisor: &Monomial) -> Self {
        Self(self.0.iter().map(|term| term.without(divisor)).collect())
    }

    /// The largest number that divides every coefficient. That of zero is 1.
    pub fn content(&self) -> Monomial {
        Monomial::constant(self.0.iter().fold(0, |all, term| gcd(all, term.coefficient)).max(1))
    }

    pub fn as_constant(&self) -> Option<i128> {
        match self.0.as_slice() {
            [] => Some(0),
            [only] if only.factors.is_empty() => Some(only.coefficient),
            _ => None,
        }
    }
}

impl GraphExpander {
    pub(super) fn int(&mut self, step: Step, args: &[NodeId]) -> NodeId {
        self.typed(step, args, Scalar::Int)
    }

    pub(super) fn whole_number(&mut self, value: i128) -> NodeId {
        self.int(Step::Constant(Real(value as f64)), &[])
    }

    pub(super) fn monomial(&self, id: NodeId) -> Monomial {
        let variable = || Monomial { coefficient: 1, factors: vec![id] };
        self.lowered.constant(id).map_or_else(variable, |value| Monomial::constant(value as i128))
    }

    pub(super) fn term_bounds(&mut self, term: &Monomial) -> Interval {
        term.factors.iter().fold(Interval::point(term.coefficient as f64), |all, &id| all * self.bounds_of(id))
    }

    pub(super) fn sum_bounds(&mut self, sum: &WholeSum) -> Interval {
        sum.0.iter().fold(Interval::point(0.0), |all, term| all + self.term_bounds(term))
    }

    /// The node for a term, if it fits 32 bits.
    pub(super) fn term_node(&mut self, term: &Monomial) -> Option<NodeId> {
        if !fits(self.term_bounds(term)) || !fits(Interval::point(term.coefficient as f64)) {
            return None;
        }
        Some(match term.factors.iter().copied().reduce(|all, id| self.int(Step::Multiply, &[all, id])) {
            None => self.whole_number(term.coefficient),
            Some(product) if term.coefficient == 1 => product,
            Some(product) => self.int(Step::Scale(Real(term.coefficient as f64)), &[product]),
        })
    }

    /// The node for a sum, if it fits 32 bits at every step.
    pub(super) fn sum_node(&mut self, sum: &WholeSum) -> Option<NodeId> {
        let mut total = None;
        for term in &sum.0 {
            let term = self.term_node(term)?;
            let next = total.map_or(term, |total| self.int(Step::Add, &[total, term]));
            total = Some(fits(self.bounds_of(next)).then_some(next)?);
        }
        Some(total.unwrap_or_else(|| self.whole_number(0)))
    }

    /// The same for a sum that nothing will negate, so that a lone node may reach -2^31.
    pub(super) fn final_node(&mut self, sum: &WholeSum) -> Option<NodeId> {
        match sum.0.as_slice() {
            [Monomial { coefficient: 1, factors }] if factors.len() == 1 => Some(factors[0]),
            _ => self.sum_node(sum),
        }
    }

    /// The node for a sum that is known to fit 32 bits, whatever its bounds. If nothing is negative, so does each part.
    pub(super) fn fitting_node(&mut self, sum: &WholeSum) -> Option<NodeId> {
        let mut total = None;
        for term in &sum.0 {
            (term.coefficient > 0 && term.factors.iter().all(|&id| self.bounds_of(id).low >= 0.0)).then_some(())?;
            let term = match self.grouped(term)?[..] {
                // A longer product could overflow on the way to a factor of zero.
                [a, b] => self.int(Step::FittingProduct, &[a, b]),
                _ => self.term_node(term)?,
            };
            total = Some(total.map_or(term, |total| self.int(Step::FittingSum, &[total, term])));
        }
        total
    }

    /// A sum as a single term, if it is one or fits 32 bits.
    pub(super) fn collapsed(&mut self, sum: &WholeSum) -> Option<Monomial> {
        if let [only] = sum.0.as_slice() {
            return Some(only.clone());
        }
        let content = sum.content();
        let node = self.sum_node(&sum.without(&content))?;
        Some(self.monomial(node).times(&content))
    }

    /// The same product in few nodes that each fit 32 bits.
    pub(super) fn grouped(&mut self, term: &Monomial) -> Option<Vec<NodeId>> {
        let (mut groups, mut group) = (Vec::new(), Monomial::constant(term.coefficient));
        for &id in &term.factors {
            let longer = group.times(&self.monomial(id));
            if fits(self.term_bounds(&longer)) {
                group = longer;
                continue;
            }
            if group != Monomial::constant(1) {
                groups.push(self.term_node(&group)?);
            }
            groups.push(id);
            group = Monomial::constant(1);
        }
        if group != Monomial::constant(1) {
            groups.push(self.term_node(&group)?);
        }
        Some(groups)
    }
}
