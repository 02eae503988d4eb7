//! Points that meet the `where`, with the formula's exact values at them.

use std::sync::OnceLock;

use super::points::{Points, pick, thinned};
use super::tally::LARGEST;
use crate::formula::Op;
use crate::verify::reference::Reference;

/// A doubt below this share of the allowed error is ignored.
pub const HARMLESS_ERROR: f64 = 1e-3;
/// With more calls than this, even one point would take too long in high precision.
const MOST_PRECISE_COST: usize = 500;

pub struct Sample {
    pub points: Points,
    /// For each point, its index among the points that were offered.
    pub origins: Vec<usize>,
    /// A column for each output.
    pub exact: Vec<Vec<f64>>,
    pub reference_errors: Vec<Vec<f64>>,
    rounding_bound: OnceLock<Vec<Vec<f64>>>,
}

impl Sample {
    pub fn new(reference: &Reference, mut points: Points) -> Self {
        let outputs = &reference.formula.outputs;
        let columns = || outputs.iter().map(|_| Vec::with_capacity(points.len())).collect::<Vec<_>>();
        let (mut exact, mut reference_errors, mut origins) = (columns(), columns(), Vec::with_capacity(points.len()));
        reference.evaluate(&points.columns, points.len(), |batch| {
            origins.extend(batch.points.clone().filter(|index| batch.admits(index - batch.points.start)));
            for (index, output) in outputs.iter().enumerate() {
                exact[index].extend_from_slice(batch.values(output.node));
                reference_errors[index].extend_from_slice(batch.reference_errors(output.node));
            }
        });
        if origins.len() < points.len() {
            points = points.select(&origins);
            for column in exact.iter_mut().chain(&mut reference_errors) {
                *column = pick(column, &origins);
            }
        }
        Self { points, origins, exact, reference_errors, rounding_bound: OnceLock::new() }
    }

    /// Redoes some of the points at which f64 is not good enough. `budget` counts calls of slow functions.
    pub fn sharpened(mut self, reference: &Reference, budget: usize) -> Self {
        let doubtful = self.doubtful(reference);
        let calls = reference.nodes().filter(|(_, node)| matches!(node.op, Op::Call(_))).count();
        let cost = (calls + reference.order.len() / 32).max(1);
        let count = if cost > MOST_PRECISE_COST { 0 } else { (budget / cost).max(2) };
        for index in thinned(&doubtful, count) {
            for (output, value) in reference.precisely(&self.points.get(index)).into_iter().enumerate() {
                if let Some(value) = value {
                    (self.exact[output][index], self.reference_errors[output][index]) = (value, 0.0);
                }
            }
        }
        self
    }

    /// The points at which f64 is not good enough for some output.
    fn doubtful(&self, reference: &Reference) -> Vec<usize> {
        let outputs = &reference.formula.outputs;
        let mut doubtful = Vec::new();
        for ((output, exact), reference_errors) in outputs.iter().zip(&self.exact).zip(&self.reference_errors) {
            let tolerance = output.within.unwrap_or(output.default_tolerance());
            let matters = |index: usize| reference_errors[index] > HARMLESS_ERROR * tolerance.allowed(exact[index]);
            doubtful
                .extend((0..exact.len()).filter(|&index| reference_errors[index] == f64::INFINITY || matters(index)));
        }
        doubtful.sort_unstable();
        doubtful.dedup();
        doubtful
    }

    /// How many of those the tolerance may cover: a result that surely overflows is not compared.
    pub fn count_in_doubt(&self, reference: &Reference) -> u64 {
        let overflows = |&index: &usize| {
            self.exact
                .iter()
                .zip(&self.reference_errors)
                .all(|(exact, reference_errors)| exact[index].abs() - reference_errors[index] > LARGEST)
        };
        self.doubtful(reference).into_iter().filter(|index| !overflows(index)).count() as u64
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// A bound on what rounding to f32 does to an output, at each point.
    pub fn rounding_bound(&self, reference: &Reference, output: usize) -> &[f64] {
        let columns = self.rounding_bound.get_or_init(|| {
            let outputs = &reference.formula.outputs;
            let mut columns = vec![Vec::new(); outputs.len()];
            reference.evaluate(&self.points.columns, self.len(), |batch| {
                let rounding_bound = batch.rounding_bound();
                for (column, output) in columns.iter_mut().zip(outputs) {
                    column.extend_from_slice(&rounding_bound[batch.row(output.node)]);
                }
            });
            columns
        });
        &columns[output]
    }
}
