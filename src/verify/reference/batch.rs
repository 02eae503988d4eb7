//! Evaluates every node of a formula on many points at a time.

use std::ops::Range;

use super::bounds::{bounded_as, rounding};
use super::{Arguments, Reference, bounded, gather, is_step, rounding_bound, spread};
use crate::base::graph::{Node, NodeId, Scalar};
use crate::formula::value::call_each;
use crate::formula::{Builtin, Op};

/// How many numbers a sheet may hold, so that a huge formula takes fewer points at a time and not more memory.
const CELLS: usize = 1 << 18;
const MOST_LANES: usize = 256;

/// A row for each node, and a lane for each point.
pub struct Batch<'a> {
    reference: &'a Reference<'a>,
    width: usize,
    /// The points that the lanes now hold.
    pub points: Range<usize>,
    values: Vec<f64>,
    reference_errors: Vec<f64>,
}

impl<'a> Reference<'a> {
    /// Shows `visit` one sheet after another, until `count` points are done. `inputs` has a column for each input.
    pub fn evaluate(&self, inputs: &[Vec<f64>], count: usize, mut visit: impl FnMut(&Batch)) {
        let rows = self.formula.graph.len();
        let width = self.lanes(count);
        let cells = vec![0.0; rows * width];
        let mut batch = Batch { reference: self, width, points: 0..0, values: cells.clone(), reference_errors: cells };
        for start in (0..count).step_by(width) {
            batch.points = start..count.min(start + width);
            batch.fill(inputs);
            visit(&batch);
        }
    }

    fn lanes(&self, count: usize) -> usize {
        (CELLS / self.formula.graph.len().max(1)).clamp(4, MOST_LANES).min(count.max(1))
    }
}

impl Batch<'_> {
    pub fn values(&self, id: NodeId) -> &[f64] {
        &self.values[self.row(id)]
    }

    pub fn reference_errors(&self, id: NodeId) -> &[f64] {
        &self.reference_errors[self.row(id)]
    }

    /// Where a node's lanes are, in this sheet and in the result of [`Self::rounding_bound`].
    pub fn row(&self, id: NodeId) -> Range<usize> {
        let start = id.index() * self.width;
        start..start + self.points.len()
    }

    /// Whether the point in `lane` meets the `where`.
    pub fn admits(&self, lane: usize) -> bool {
        self.reference.formula.condition.as_ref().is_none_or(|condition| self.values(condition.node)[lane] == 1.0)
    }

    pub fn rounding_bound(&self) -> Vec<f64> {
        let mut rounding_bounds = vec![0.0; self.values.len()];
        for (id, node) in self.reference.nodes() {
            for lane in 0..self.points.len() {
                let cell = |id: NodeId| id.index() * self.width + lane;
                let (args, errors) =
                    (gather(node, |arg| self.values[cell(arg)]), gather(node, |arg| rounding_bounds[cell(arg)]));
                rounding_bounds[cell(id)] = rounding_bound(node, args, errors, self.values[cell(id)]);
            }
        }
        rounding_bounds
    }

    fn fill(&mut self, inputs: &[Vec<f64>]) {
        let reference = self.reference;
        for (id, node) in reference.nodes() {
            let (row, lanes) = (self.row(id), self.points.len());
            match &node.op {
                Op::Input(index) => self.values[row].copy_from_slice(&inputs[*index][self.points.clone()]),
                _ if reference.is_constant(id) && self.points.start > 0 => {}
                op if reference.is_constant(id) => {
                    self.fill_row(id, node, op, node.args.len(), 1);
                    let (value, reference_error) = (self.values[row.start], self.reference_errors[row.start]);
                    self.values[row.clone()].fill(value);
                    self.reference_errors[row].fill(reference_error);
                }
                Op::Negate => self.fill_row(id, node, &Op::Negate, 1, lanes),
                Op::Add => self.fill_arithmetic(id, node, &Op::Add, |a, b| a + b),
                Op::Subtract => self.fill_arithmetic(id, node, &Op::Subtract, |a, b| a - b),
                Op::Multiply => self.fill_arithmetic(id, node, &Op::Multiply, |a, b| a * b),
                Op::Divide => self.fill_arithmetic(id, node, &Op::Divide, |a, b| a / b),
                Op::Call(builtin) if node.args.len() == 1 => {
                    if !self.fill_plain_call(id, node, *builtin) {
                        self.fill_row(id, node, &Op::Call(*builtin), 1, lanes);
                    }
                }
                op => self.fill_row(id, node, op, node.args.len(), lanes),
            }
        }
    }

    /// The first loop takes every result to be finite, so it has no branch and is vectorised. The second mends the rest.
    #[inline(always)]
    fn fill_arithmetic(&mut self, id: NodeId, node: &Node<Op>, op: &Op, apply: impl Fn(f64, f64) -> f64) {
        let (row, left, right) = (self.row(id), self.row(node.args[0]), self.row(node.args[1]));
        let (earlier_values, values) = self.values[..row.end].split_at_mut(row.start);
        let (earlier_errors, reference_errors) = self.reference_errors[..row.end].split_at_mut(row.start);
        let pairs = |cells| pairs(cells, left.clone(), right.clone());
        let arguments = || pairs(earlier_values).zip(pairs(earlier_errors));
        let mut all_finite = true;
        for ((value, reference_error), (args, errors)) in
            values.iter_mut().zip(reference_errors.iter_mut()).zip(arguments())
        {
            let result = apply(args[0], args[1]);
            (*value, *reference_error) =
                (result, spread(op, args, errors, result) + rounding(op, node.ty, args, result));
            all_finite &= result.is_finite();
        }
        if !all_finite {
            for ((value, reference_error), (args, errors)) in values.iter_mut().zip(reference_errors).zip(arguments()) {
                if !value.is_finite() {
                    (*value, *reference_error) = bounded(node, args, errors);
                }
            }
        }
    }

    /// A float function of an exact argument has no doubt but its own rounding. Fails if that is not the whole story.
    fn fill_plain_call(&mut self, id: NodeId, node: &Node<Op>, builtin: Builtin) -> bool {
        let (op, row, argument) = (&Op::Call(builtin), self.row(id), self.row(node.args[0]));
        let is_exact = self.reference_errors[argument.clone()]
            .iter()
            .fold(true, |all, &reference_error| all & (reference_error == 0.0));
        if !is_exact || is_step(op) || node.ty != Scalar::Float {
            return false;
        }
        let (earlier, values) = self.values[..row.end].split_at_mut(row.start);
        let arguments = &earlier[argument];
        call_each(builtin, arguments, values);
        let cells = self.reference_errors[row].iter_mut().zip(arguments.iter().zip(&*values));
        // Naming one function of each kind that `rounding` tells apart takes the choice out of the loop.
        let own = |like: Builtin, x: f64, result: f64| rounding(&Op::Call(like), Scalar::Float, [x, 0.0, 0.0], result);
        match builtin {
            Builtin::Abs => cells.for_each(|(reference_error, _)| *reference_error = 0.0),
            Builtin::Exp | Builtin::Exp2 | Builtin::Exp10 => {
                cells.for_each(|(reference_error, (&x, &result))| *reference_error = own(Builtin::Exp, x, result));
            }
            _ => cells.for_each(|(reference_error, (&x, &result))| *reference_error = own(Builtin::Sin, x, result)),
        }
        values.iter().fold(true, |all, value| all & value.is_finite())
    }

    /// A search along one input leaves most calls' arguments as in the lane before, and their results are reused.
    #[inline(always)]
    fn fill_row(&mut self, id: NodeId, node: &Node<Op>, op: &Op, arity: usize, lanes: usize) {
        let start = id.index() * self.width;
        let rows: [usize; 3] =
            std::array::from_fn(|index| node.args.get(index).map_or(0, |arg| arg.index() * self.width));
        let (earlier_values, values) = self.values.split_at_mut(start);
        let (earlier_errors, reference_errors) = self.reference_errors.split_at_mut(start);
        let mut last_result = (0.0, 0.0);
        for (lane, (value, reference_error)) in values[..lanes].iter_mut().zip(reference_errors).enumerate() {
            let read = |cells: &[f64], index: usize| if index < arity { cells[rows[index] + lane] } else { 0.0 };
            let args = [read(earlier_values, 0), read(earlier_values, 1), read(earlier_values, 2)];
            let errors = [read(earlier_errors, 0), read(earlier_errors, 1), read(earlier_errors, 2)];
            let repeats = |cells: &[f64]| {
                rows[..arity].iter().all(|row| cells[row + lane].to_bits() == cells[row + lane - 1].to_bits())
            };
            if lane == 0 || !(repeats(earlier_values) && repeats(earlier_errors)) {
                last_result = bounded_as(op, arity, node.ty, args, errors);
            }
            (*value, *reference_error) = last_result;
        }
    }
}

#[inline(always)]
fn pairs(cells: &[f64], left: Range<usize>, right: Range<usize>) -> impl Iterator<Item = Arguments> {
    cells[left].iter().zip(&cells[right]).map(|(&a, &b)| [a, b, 0.0])
}
