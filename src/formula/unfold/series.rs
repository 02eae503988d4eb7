//! A sum or a product as a closed form, a table of its partial results, a loop, or all of its terms.

use std::sync::Arc;

use super::Unfolder;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::{Comparison, NodeId, Scalar};
use crate::base::interval::Interval;
use crate::base::table::{Interpolation, MOST_ROWS, Table};
use crate::formula::elaborate::MAX_NODES;
use crate::formula::value::constant_value;
use crate::formula::{Binder, Builtin, Op};

/// A game would stall on a longer loop, and trying it on every sample takes long.
const MOST_PASSES: f64 = 2000.0;

/// A sum or a product, with its term in the formula that is being made.
pub(super) struct Series {
    pub binder: Binder,
    pub counter: NodeId,
    pub first: NodeId,
    pub last: NodeId,
    pub ty: Scalar,
    /// For each node up to the term, whether it depends on the counter.
    pub counts: Vec<bool>,
    /// And whether on anything else that varies.
    pub varies: Vec<bool>,
}

impl Unfolder<'_> {
    pub(super) fn series(&mut self, close: NodeId, binder: Binder) -> Result<NodeId, Diagnostic> {
        let [first, last] = self.ends(close);
        let counter = self.new_variable([first, last], Scalar::Int);
        let (indices, ty) = (self.range(counter), self.source.graph[close].ty);
        if indices.is_empty() {
            return Ok(self.constant(binder.fold().1, ty));
        }
        let term = self.instance(close, counter)?;
        let counts = self.dependents(|id, _| id == counter);
        let mut varies = Vec::new();
        for id in self.out.graph.ids() {
            let node = &self.out.graph[id];
            let is_free = matches!(node.op, Op::Input(_) | Op::Bound(_));
            varies.push(id != counter && (is_free || node.args.iter().any(|arg| varies[arg.index()])));
        }
        let is_constant = [first, last, term].iter().all(|id| !varies[id.index()]);
        let series = Series { binder, counter, first, last, ty, counts, varies };
        if self.keeps_loops && !is_constant && indices.width() < MOST_PASSES {
            return Ok(self.out.graph.add(Op::Close(binder), &[term, counter], ty, self.out.span));
        }
        match self.closed_form(&series, term) {
            Some(result) => Ok(self.typed(result, ty)),
            None => self.unrolled(&series, close, indices),
        }
    }

    /// What is declared `float` must not be held to be exact.
    fn typed(&mut self, id: NodeId, ty: Scalar) -> NodeId {
        if self.out.graph[id].ty == ty { id } else { self.out.with_number(Op::Divide, id, 1.0) }
    }

    fn constant(&mut self, value: f64, ty: Scalar) -> NodeId {
        let id = if ty == Scalar::Int { self.out.whole_number(value) } else { self.out.number(value) };
        self.typed(id, ty)
    }

    /// Each term stands under the tests that it needs to be one of the series.
    fn unrolled(&mut self, series: &Series, close: NodeId, indices: Interval) -> Result<NodeId, Diagnostic> {
        if indices.width() > MAX_NODES as f64 {
            return Err(self.too_long());
        }
        let ((join, neutral), mut terms) = (series.binder.fold(), Vec::new());
        let (neutral, [firsts, lasts]) =
            (self.out.number(neutral), [series.first, series.last].map(|end| self.range(end)));
        for index in (0..=indices.width() as u32).map(|step| indices.low + f64::from(step)) {
            let counter = self.out.whole_number(index);
            let mut term = self.instance(close, counter)?;
            for (is_needed, comparison, end) in [
                (index < firsts.high, Comparison::LessOrEqual, series.first),
                (index > lasts.low, Comparison::GreaterOrEqual, series.last),
            ] {
                if is_needed {
                    let test = self.out.apply(Op::Compare(comparison), &[end, counter]);
                    term = self.out.apply(Op::If, &[test, term, neutral]);
                }
            }
            terms.push(term);
            self.spend(1)?;
        }
        let searched = if series.binder == Binder::Sum { self.searched(&terms) } else { None };
        let result =
            searched.or_else(|| terms.into_iter().reduce(|so_far, term| self.out.apply(join.clone(), &[so_far, term])));
        self.spend(0)?;
        Ok(self.typed(result.unwrap_or(neutral), series.ty))
    }

    /// For a term that depends on the counter alone: the partial result at the last end, less that before the first.
    pub(super) fn tabulated(&mut self, series: &Series, term: NodeId) -> Option<NodeId> {
        let (indices, is_whole) = (self.range(series.counter), self.out.graph[term].ty == Scalar::Int);
        let partials = self.partial_results(series, term, indices)?;
        let starts_anywhere = self.range(series.first).width() > 0.0;
        if !starts_anywhere && self.range(series.last).width() == 0.0 {
            return Some(self.constant(partials[partials.len() - 1].1, self.out.graph[term].ty));
        }
        let has_zero = partials.iter().any(|row| !row.1.is_normal());
        (!starts_anywhere || series.binder == Binder::Sum || !has_zero && !is_whole).then_some(())?;
        let name = format!("partial_{}", series.binder.name());
        let table =
            if is_whole { Table::whole(&name, &partials) } else { Table::new(&name, &partials, Interpolation::Smooth) };
        let table = Op::Table(Arc::new(table));
        if !starts_anywhere {
            return Some(self.out.apply(table, &[series.last]));
        }
        let [upper, lower] = self.partial_ends(series).map(|end| self.out.apply(table.clone(), &[end]));
        Some(self.out.apply(if series.binder == Binder::Sum { Op::Subtract } else { Op::Divide }, &[upper, lower]))
    }

    /// The last index and the one before the first, which are equal for a series with no terms.
    pub(super) fn partial_ends(&mut self, series: &Series) -> [NodeId; 2] {
        let firsts = self.range(series.first);
        let before = match firsts.width() {
            0.0 => self.out.whole_number(firsts.low - 1.0),
            _ => self.out.with_number(Op::Subtract, series.first, 1.0),
        };
        let is_in_order = self.range(series.last).low >= firsts.high - 1.0;
        [if is_in_order { series.last } else { self.out.apply(Op::Call(Builtin::Max), &[series.last, before]) }, before]
    }

    /// From the one with no terms on. `None` if there are too many, or if one has no value.
    fn partial_results(&mut self, series: &Series, term: NodeId, indices: Interval) -> Option<Vec<(f64, f64)>> {
        let count = (indices.width() < MOST_ROWS as f64).then(|| indices.width() as usize + 1)?;
        let is_needed = self.out.graph.needed_by([term]);
        let steps = Vec::from_iter(self.out.graph.ids().filter(|id| is_needed[id.index()] && *id != series.counter));
        self.spend(count * steps.len()).ok()?;
        let (graph, mut values) = (&self.out.graph, vec![0.0; is_needed.len()]);
        let (mut total, mut lost) = (series.binder.fold().1, 0.0);
        let mut rows = vec![(indices.low - 1.0, total)];
        for index in (0..count).map(|step| indices.low + step as f64) {
            values[series.counter.index()] = index;
            for &id in &steps {
                let args = graph[id].args.iter().map(|arg| values[arg.index()]).collect();
                values[id.index()] = constant_value(&graph[id].op, args);
            }
            if series.binder == Binder::Sum {
                // Kahan's summation.
                let (before, next) = (total, values[term.index()] - lost);
                total += next;
                lost = (total - before) - next;
            } else {
                total *= values[term.index()];
            }
            rows.push((index, Some(total).filter(|total| total.is_finite())?));
        }
        Some(rows)
    }
}
