//! Where no one form serves the whole range, proposes tests that set the troubled inputs apart.

use super::appraisal::Appraisal;
use super::scopes::{OUTERMOST, Scopes};
use crate::base::decimal::short_decimal;
use crate::base::graph::{Comparison, NodeId, Scalar};
use crate::formula::{Builtin, Formula, Op, Tolerance};
use crate::verify::reference::Reference;
use crate::verify::{Hold, Verifier, holds};

/// A test must set apart this share of the troubles. The rest may be beyond any form.
const SHARE_SET_APART: f64 = 0.85;
/// The written form is used only this many times as far from zero as it was seen to be in trouble.
const CLEARANCE: f64 = 16.0;
/// A computed value has slack at a test, so the test keeps clear of zero by this many times that.
const CLEAR_OF_SLACK: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct Regime {
    node: NodeId,
    /// Of its size, or else of its value.
    is_of_size: bool,
    comparison: Comparison,
    limit: f64,
    /// How far past the limit its form may be used, by the slack of the test.
    overlap: f64,
}

impl Regime {
    fn holds(self, value: f64) -> bool {
        self.comparison.holds(if self.is_of_size { value.abs() } else { value }, self.limit)
    }

    fn test(self, form: &mut Formula, node: NodeId, overlap: f64) -> NodeId {
        let limit = form.number(self.limit + if self.comparison == Comparison::Less { overlap } else { -overlap });
        let side = if self.is_of_size { form.apply(Op::Call(Builtin::Abs), &[node]) } else { node };
        form.apply(Op::Compare(self.comparison), &[side, limit])
    }

    /// The formula for these inputs alone.
    pub fn narrowed(self, formula: &Formula) -> Formula {
        let mut narrowed = formula.clone();
        let test = self.test(&mut narrowed, self.node, self.overlap);
        narrowed.require(test, "");
        narrowed
    }

    /// `inside` for these inputs, and `formula` for the others.
    pub fn joined(self, formula: &Formula, inside: &Formula) -> Formula {
        let mut joined = formula.clone();
        let (test, insides) = (self.test(&mut joined, self.node, 0.0), joined.absorb(inside));
        let choose = |(output, inside): (&crate::formula::Output, NodeId)| {
            if inside == output.node { inside } else { joined.apply(Op::If, &[test, inside, output.node]) }
        };
        let outputs = Vec::from_iter(formula.outputs.iter().zip(insides).map(choose));
        joined.with_outputs(formula, &outputs)
    }
}

/// The likeliest first: inputs before computed values, and then those that set the fewest probes apart.
pub fn regimes(verifier: &Verifier, appraisal: &Appraisal) -> Vec<Regime> {
    let (formula, troubles) = (verifier.formula, appraisal.troubles());
    let (reference, scopes) = (Reference::new(formula), Scopes::new(formula, |_| None));
    let holds = holds(&reference);
    let can_be_tested = |id: &NodeId| {
        let node = &formula.graph[*id];
        let is_given = node.args.is_empty() && scopes.homes[id.index()].is_some();
        let is_computed =
            node.ty == Scalar::Float && holds[id.index()] == Hold::Default && scopes.depends_on(OUTERMOST, *id);
        node.ty != Scalar::Bool && !reference.is_constant(*id) && (is_given || is_computed)
    };
    let nodes = Vec::from_iter(formula.graph.ids().filter(can_be_tested));
    let mut columns = vec![Vec::new(); nodes.len()];
    reference.evaluate(verifier.sampler.probes(), verifier.sampler.probe_count(), |batch| {
        columns.iter_mut().zip(&nodes).for_each(|(column, &id)| column.extend_from_slice(batch.values(id)));
    });
    let mut found = Vec::new();
    for (node, column) in nodes.into_iter().zip(columns) {
        let is_computed = holds[node.index()] != Hold::Exact;
        let slack = |limit: f64| if is_computed { Tolerance::DEFAULT.allowed(limit) } else { 0.0 };
        let mut sizes = Vec::from_iter(troubles.iter().map(|&probe| column[probe].abs()));
        sizes.sort_by(f64::total_cmp);
        let largest = column.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
        let near = (CLEARANCE * sizes[(sizes.len() as f64 * SHARE_SET_APART) as usize]).max(largest.min(4.0) / 8.0);
        let (near, zero) = (short_decimal(near, near / 2.0), CLEAR_OF_SLACK * slack(0.0));
        let has_negatives = column.iter().any(|&value| value < 0.0);
        let tests = [
            (false, Comparison::Greater, zero),
            (false, Comparison::Less, -zero + 0.0),
            (has_negatives, Comparison::Less, near),
        ];
        for (is_of_size, comparison, limit) in tests.into_iter().filter(|test| test.2.is_finite()) {
            let regime = Regime { node, is_of_size, comparison, limit, overlap: 4.0 * slack(limit) };
            let caught = troubles.iter().filter(|&&probe| regime.holds(column[probe])).count();
            let (inside, is_divided) =
                (column.iter().filter(|&&value| regime.holds(value)).count(), limit != 0.0 || has_negatives);
            if is_divided
                && limit < largest
                && inside < column.len()
                && caught as f64 >= SHARE_SET_APART * troubles.len() as f64
            {
                found.push(((is_computed, inside), regime));
            }
        }
    }
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().map(|(_, regime)| regime).collect()
}
