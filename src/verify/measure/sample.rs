//! Points that meet the `where`, with the formula's exact values at them.

use std::sync::OnceLock;

use super::points::{Points, pick, thinned};
use super::tally::LARGEST;
use crate::formula::Op;
use crate::verify::reference::Reference;

/// A doubt below this share of the allowed error is ignored.
pub const HARMLESS_DOUBT: f64 = 1e-3;
/// With more calls than this, even one point would take too long in high precision.
const MOST_PRECISE_COST: usize = 500;

pub struct Sample {
    pub points: Points,
    /// For each point, its index among the points that were offered.
    pub origins: Vec<usize>,
    /// A column for each output.
    pub exact: Vec<Vec<f64>>,
    pub doubts: Vec<Vec<f64>>,
    noise: OnceLock<Vec<Vec<f64>>>,
}

impl Sample {
    pub fn new(reference: &Reference, mut points: Points) -> Self {
        let outputs = &reference.formula.outputs;
        let columns = || outputs.iter().map(|_| Vec::with_capacity(points.len())).collect::<Vec<_>>();
        let (mut exact, mut doubts, mut origins) = (columns(), columns(), Vec::with_capacity(points.len()));
        reference.evaluate(&points.columns, points.len(), |sheet| {
            origins.extend(sheet.points.clone().filter(|index| sheet.admits(index - sheet.points.start)));
            for (index, output) in outputs.iter().enumerate() {
                exact[index].extend_from_slice(sheet.values(output.node));
                doubts[index].extend_from_slice(sheet.doubts(output.node));
            }
        });
        if origins.len() < points.len() {
            points = points.select(&origins);
            for column in exact.iter_mut().chain(&mut doubts) {
                *column = pick(column, &origins);
            }
        }
        Self { points, origins, exact, doubts, noise: OnceLock::new() }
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
                    (self.exact[output][index], self.doubts[output][index]) = (value, 0.0);
                }
            }
        }
        self
    }

    /// The points at which f64 is not good enough for some output.
    fn doubtful(&self, reference: &Reference) -> Vec<usize> {
        let outputs = &reference.formula.outputs;
        let mut doubtful = Vec::new();
        for ((output, exact), doubts) in outputs.iter().zip(&self.exact).zip(&self.doubts) {
            let tolerance = output.within.unwrap_or(output.default_tolerance());
            let matters = |index: usize| doubts[index] > HARMLESS_DOUBT * tolerance.allowed(exact[index]);
            doubtful.extend((0..exact.len()).filter(|&index| doubts[index] == f64::INFINITY || matters(index)));
        }
        doubtful.sort_unstable();
        doubtful.dedup();
        doubtful
    }

    /// How many of those the tolerance may cover: a result that surely overflows is not compared.
    pub fn count_in_doubt(&self, reference: &Reference) -> u64 {
        let overflows = |&index: &usize| {
            self.exact.iter().zip(&self.doubts).all(|(exact, doubts)| exact[index].abs() - doubts[index] > LARGEST)
        };
        self.doubtful(reference).into_iter().filter(|index| !overflows(index)).count() as u64
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// A bound on what rounding to f32 does to an output, at each point.
    pub fn noise(&self, reference: &Reference, output: usize) -> &[f64] {
        let columns = self.noise.get_or_init(|| {
            let outputs = &reference.formula.outputs;
            let mut columns = vec![Vec::new(); outputs.len()];
            reference.evaluate(&self.points.columns, self.len(), |sheet| {
                let noise = sheet.noise();
                for (column, output) in columns.iter_mut().zip(outputs) {
                    column.extend_from_slice(&noise[sheet.row(output.node)]);
                }
            });
            columns
        });
        &columns[output]
    }
}
