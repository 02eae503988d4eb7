//! One `fn` as the user wrote it: typed, with helpers inlined and sums written out, and with nothing else rewritten.

pub(crate) mod bounds;
mod derivative;
mod editing;
pub mod elaborate;
mod equation;
mod fixing;
pub(crate) mod jumps;
mod op;
mod print;
pub mod recipes;
mod spatial;
pub mod syntax;
mod tolerance;
mod unfold;
pub(crate) mod value;

pub use equation::{Equation, OVERSHOOT};
pub use op::{Binder, Builtin, Literal, Op};
pub use spatial::{Component, Spatial, SpatialCall, TURN, Triple, scalar_name};
pub use tolerance::Tolerance;

use std::ops::Range;

use crate::base::diagnostic::Span;
use crate::base::graph::{Graph, NodeId, Scalar};
use crate::base::interval::Interval;

/// An input without a range is taken to have at most this magnitude.
pub const ASSUMED_MAGNITUDE: f64 = 1e6;

#[derive(Clone, Debug, Default)]
pub struct Formula {
    pub name: String,
    /// The name, or the whole of a bare expression.
    pub span: Span,
    /// The comment lines directly above the `fn`, without their `#`.
    pub docs: Vec<String>,
    /// The lines of the formula for a script's header: the expression, or the `let` and `out` statements.
    pub text: Vec<String>,
    pub graph: Graph<Op>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub condition: Option<Condition>,
    pub bindings: Vec<Binding>,
    pub spatial_calls: Vec<SpatialCall>,
    /// Where algebra has changed what a comparison compares: how far each side may be off, so that the comparison as
    /// it was written stays within its slack.
    pub slacks: Vec<(NodeId, Tolerance)>,
    /// The same with its sums and products as loops. It can be lowered, but not evaluated.
    pub rolled: Option<Box<Formula>>,
}

impl Formula {
    /// Gives a tolerance to the outputs that have none.
    pub fn default_to(&mut self, within: Option<Tolerance>) {
        for output in &mut self.outputs {
            output.within = output.within.or(within);
            // An orientation has no size to take a percentage of, so the default stands in for that part.
            if output.is_rotator() {
                let percentage = output.within.take_if(|within| within.relative > 0.0);
                if let Some(within) = percentage.filter(|within| within.absolute > Tolerance::ROTATOR.absolute) {
                    output.within = Some(Tolerance { relative: 0.0, ..within });
                }
            }
        }
        self.rolled.iter_mut().for_each(|rolled| rolled.default_to(within));
    }

    /// For each input as it was written, its positions in `inputs`.
    pub fn input_groups(&self) -> Vec<Range<usize>> {
        spatial::groups(self.inputs.iter().map(|input| input.component))
    }

    /// For each output as it was written, its positions in `outputs`.
    pub fn output_groups(&self) -> Vec<Range<usize>> {
        spatial::groups(self.outputs.iter().map(|output| output.component))
    }

    /// The first component of the vector or rotator input that three nodes are.
    pub fn whole_input(&self, parts: &[NodeId]) -> Option<&Input> {
        let Op::Input(first) = self.graph[parts[0]].op else { return None };
        let is_in_order = parts.iter().zip(first..).all(|(&part, index)| self.graph[part].op == Op::Input(index));
        Some(&self.inputs[first]).filter(|input| is_in_order && input.component.is_some_and(|part| part.axis == 0))
    }

    /// For each node, the first `wanted` call that gives it, with its place among that call's results.
    /// A result that is older than an argument is left out, since that argument may need it.
    pub fn spatial_results(&self, wanted: impl Fn(Spatial) -> bool) -> Vec<Option<(usize, usize)>> {
        let mut results = vec![None; self.graph.len()];
        for (index, call) in self.spatial_calls.iter().enumerate().filter(|(_, call)| wanted(call.operation)) {
            for (axis, &result) in call.results.iter().enumerate() {
                if !self.graph[result].args.is_empty() && call.args.iter().all(|&arg| arg < result) {
                    results[result.index()].get_or_insert((index, axis));
                }
            }
        }
        results
    }
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub span: Span,
    pub ty: Scalar,
    /// For a `float`, each end is the f32 nearest to what was written, which is what a script would be given.
    pub low: f64,
    pub high: f64,
    /// False when the range is only assumed.
    pub declared: bool,
    pub component: Option<Component>,
    /// The values of `exact(..)`.
    pub exact: Vec<f64>,
    pub out_of_range: OutOfRange,
}

/// What a script does with an input that has left its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutOfRange {
    Unspecified,
    Clamped,
    Wrapped,
}

impl Input {
    /// For a formula that is made of a part of another.
    pub fn unnamed(ty: Scalar, range: Interval, span: Span) -> Self {
        let (name, exact, out_of_range) = (String::new(), Vec::new(), OutOfRange::Unspecified);
        Self { name, span, ty, low: range.low, high: range.high, declared: true, component: None, exact, out_of_range }
    }

    /// What `wrapped` adds or subtracts: the length of the range, as for `wrap`. Whole units of a turn are written
    /// `0..65535`, one short of it.
    pub fn period(&self) -> f64 {
        let length = self.high - self.low;
        if self.ty == Scalar::Int && length == TURN - 1.0 { TURN } else { length }
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// What a value counts as, under `clamped` or `wrapped`.
    pub fn brought_in(&self, value: f64) -> f64 {
        match self.out_of_range {
            OutOfRange::Clamped => value.clamp(self.low, self.high),
            OutOfRange::Wrapped if !self.contains(value) => self.low + (value - self.low).rem_euclid(self.period()),
            _ => value,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    pub span: Span,
    /// `Float` when declared so, even if the node is an `Int`. A rotator's is `Int`, even if the node needs rounding.
    pub ty: Scalar,
    pub node: NodeId,
    /// The output's own tolerance, or else the function's.
    pub within: Option<Tolerance>,
    pub component: Option<Component>,
}

impl Output {
    pub fn is_rotator(&self) -> bool {
        self.component.is_some_and(|component| component.of == Triple::Rotator)
    }

    /// An `int` or a `bool`, which has no tolerance.
    pub fn is_exact(&self) -> bool {
        self.ty != Scalar::Float && !self.is_rotator()
    }

    pub fn default_tolerance(&self) -> Tolerance {
        if self.is_rotator() { Tolerance::ROTATOR } else { Tolerance::DEFAULT }
    }
}

/// A `where` clause.
#[derive(Clone, Debug)]
pub struct Condition {
    pub node: NodeId,
    pub span: Span,
    pub text: String,
}

/// A `let` in the function's own body. A vector or a rotator is three, with names such as `gap_x`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: String,
    pub node: NodeId,
    pub within: Option<Tolerance>,
    /// What follows corrects it, so its error goes no further.
    pub is_guess: bool,
}
