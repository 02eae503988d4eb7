//! What is known of each variable at one place in a script.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::base::graph::Comparison;
use crate::base::interval::Interval;
use crate::program::Expr;

#[derive(Clone)]
pub struct Fact {
    pub range: Interval,
    /// The inputs that it depends on.
    pub inputs: Rc<BTreeSet<usize>>,
}

impl Fact {
    pub fn with(&self, other: &Self, range: Interval) -> Self {
        Self {
            range,
            inputs: if other.inputs.is_subset(&self.inputs) {
                self.inputs.clone()
            } else {
                Rc::new(&*self.inputs | &other.inputs)
            },
        }
    }
}

pub fn join(facts: &mut [Fact], others: &[Fact]) {
    for (fact, other) in facts
        .iter_mut()
        .zip(others)
        .filter(|(fact, other)| fact.range != other.range || !Rc::ptr_eq(&fact.inputs, &other.inputs))
    {
        *fact = fact.with(other, fact.range.hull(other.range));
    }
}

pub fn narrow(test: &Expr, truth: bool, facts: &mut [Fact]) {
    let Expr::Compare(comparison, left, right) = test else { return };
    let comparison: Comparison = if truth { *comparison } else { comparison.negated() };
    let limit = match **right {
        Expr::Float(value) => f64::from(value),
        Expr::Int(value) => f64::from(value),
        _ => return,
    };
    if let Expr::Var(variable) = **left {
        facts[variable.0].range = facts[variable.0].range.given(comparison, Interval::point(limit), false);
    }
}
