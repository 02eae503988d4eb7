//! Loops, and tables of whole numbers.

use std::sync::Arc;

use super::GraphExpander;
use crate::base::graph::Comparison::Less;
use crate::base::graph::{NodeId, Real, Scalar};
use crate::base::table::Table;
use crate::formula::Binder;
use crate::synthesis::functions::Family;
use crate::synthesis::lower::Step;

/// More rows than this are over 2,000 lines of tests, where a loop takes a dozen.
const MOST_WHOLE_ROWS: usize = 512;

impl GraphExpander {
    pub(super) fn series(&mut self, binder: Binder, args: &[NodeId], ty: Scalar) -> NodeId {
        let ends = self.lowered.graph[args[1]].args.clone();
        let steps = self.typed(Step::Subtract, &[ends[1], ends[0]], Scalar::Int);
        let passes = self.typed(Step::Offset(Real(1.0)), &[steps], Scalar::Int);
        self.typed(Step::Loop(binder), &[args[0], args[1], passes], ty)
    }

    /// Whole numbers are exact, so they are looked up and never fitted.
    pub(super) fn lookup(&mut self, table: &Arc<Table>, x: NodeId) -> NodeId {
        let domain = self.bounds_of(x);
        let mut starts = [&[domain.low], table.knots_in(domain)].concat();
        starts.dedup_by_key(|start| table.value(*start));
        if table.is_whole && starts.len() <= MOST_WHOLE_ROWS {
            self.by_halving(table, &starts, x)
        } else {
            self.apply(Family::Table(table.clone()), &[x])
        }
    }

    fn by_halving(&mut self, table: &Table, starts: &[f64], x: NodeId) -> NodeId {
        let (below, above) = starts.split_at(starts.len() / 2);
        let mut whole = |value: f64| self.typed(Step::Constant(Real(value)), &[], Scalar::Int);
        if below.is_empty() {
            return whole(table.value(above[0]));
        }
        let sides = [x, whole(above[0])];
        let test = self.typed(Step::Compare(Less), &sides, Scalar::Bool);
        let arms = [below, above].map(|starts| self.by_halving(table, starts, x));
        self.typed(Step::If, &[test, arms[0], arms[1]], Scalar::Int)
    }
}
