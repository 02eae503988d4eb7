//! Writes each built-in in the few operations of a [`LoweredGraph`], and works out whatever is constant.

mod bits;
mod growth;
mod pieces;
mod series;
mod tails;
mod vectors;
mod whole;

pub use vectors::NativeVectors;

use std::f64::consts::{LN_2, LN_10, LOG2_E, LOG10_E, PI, TAU};
use std::ops::Range;

use super::{LoweredGraph, Step};
use crate::base::diagnostic::Span;
use crate::base::graph::Comparison::{self, Less};
use crate::base::graph::{NodeId, Real, Scalar};
use crate::base::interval::Interval;
use crate::formula::value::constant_value;
use crate::formula::{Builtin, Formula, Op, Tolerance};
use crate::synthesis::builder::Abilities;
use crate::synthesis::functions::{Arcsine, Family, Hyperbolic, Sine, Tangent};
use crate::verify;

/// The forms in which a formula can be written. The search starts with the cheapest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Constants may be moved and merged, which changes how a formula rounds.
    pub rearranges: bool,
    /// Takes the longer forms of `hypot`, `lerp` and `wrap`, which stay accurate at extreme sizes.
    pub careful: bool,
    /// The hyperbolic functions and the tails are a fit near zero, and further out the forms that would cancel there.
    pub series_near_zero: bool,
    /// Powers may go to the game's own function.
    pub native_powers: bool,
    pub native_vectors: NativeVectors,
    /// Jumps of fractions of integers are taken in integers. Floats can be cheaper, and need every input tried.
    pub keeps_integers: bool,
    /// A `clamp`, `min`, `max` or `abs` in the formula stays, even where the ranges say that it does nothing.
    pub keeps_bounds: bool,
    pub nudge: Option<Nudge>,
}

/// With whole inputs even a root or a logarithm can be exactly on a jump, where rounding would leave its side to chance.
/// So it is moved this much toward the side that the jump itself belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nudge {
    pub relative: f64,
    pub absolute: f64,
}

pub fn expand(formula: &Formula, style: Style, abilities: Abilities) -> LoweredGraph {
    let formula = &*bits::in_arithmetic(formula, abilities);
    let first_components =
        formula.input_groups().into_iter().filter(|group| group.len() > 1).map(|group| group.start).collect();
    let starts = formula.output_groups().into_iter().map(|group| group.start);
    let rotator_outputs = starts.filter(|&first| formula.outputs[first].is_rotator()).collect();
    let lowered = LoweredGraph { first_components, rotator_outputs, ..LoweredGraph::default() };
    let mut calls = vectors::Calls::new(formula);
    let inputs = formula.inputs.iter().map(|input| Interval::new(input.low, input.high)).collect();
    let mut expander = GraphExpander { lowered, bounds: Vec::new(), inputs, span: formula.span, style, abilities };
    let mut moved: Vec<NodeId> = Vec::new();
    let mut fractions = whole::Fractions::new(formula);
    for id in formula.graph.ids() {
        expander.span = formula.graph[id].span;
        moved.push(expander.expand_next(id, &mut fractions, &moved));
        expander.use_native_vectors(id, &mut calls, &mut moved);
    }
    let nodes_of = |group: Range<usize>| Vec::from_iter(formula.outputs[group].iter().map(|part| part.node));
    let outputs = formula.output_groups().into_iter().flat_map(|group| calls.find(&nodes_of(group), &moved)).collect();
    let held = |(id, tolerance): (NodeId, Tolerance)| {
        // A little under the limit, to leave room for the rounding of the jump itself.
        let within_nudge = |nudge: Nudge| Tolerance { absolute: nudge.absolute * 0.8, relative: nudge.relative * 0.8 };
        (moved[id.index()], style.nudge.map_or(tolerance.scaled(0.9), within_nudge))
    };
    LoweredGraph {
        outputs,
        condition: formula.condition.as_ref().map(|condition| moved[condition.node.index()]),
        held: verify::jump_feeds(formula).into_iter().map(held).collect(),
        guesses: formula.bindings.iter().filter(|own| own.is_guess).map(|own| moved[own.node.index()]).collect(),
        names: formula.bindings.iter().map(|binding| (moved[binding.node.index()], binding.name.clone())).collect(),
        ..expander.lowered
    }
}

struct GraphExpander {
    lowered: LoweredGraph,
    /// Loose bounds on the first nodes of the graph, extended when they are asked for.
    bounds: Vec<Interval>,
    inputs: Vec<Interval>,
    span: Span,
    style: Style,
    abilities: Abilities,
}

impl GraphExpander {
    fn type_of(&self, id: NodeId) -> Scalar {
        self.lowered.graph[id].ty
    }

    fn bounds_of(&mut self, wanted: NodeId) -> Interval {
        for id in self.lowered.graph.ids().skip(self.bounds.len()) {
            let node = &self.lowered.graph[id];
            let args: Vec<Interval> = node.args.iter().map(|arg| self.bounds[arg.index()]).collect();
            self.bounds.push(if let Step::Input(index) = node.op { self.inputs[index] } else { node.op.range(&args) });
        }
        self.bounds[wanted.index()]
    }

    fn typed(&mut self, step: Step, args: &[NodeId], ty: Scalar) -> NodeId {
        self.lowered.graph.add(step, args, ty, self.span)
    }

    fn float(&mut self, step: Step, args: &[NodeId]) -> NodeId {
        self.typed(step, args, Scalar::Float)
    }

    fn number(&mut self, value: f64) -> NodeId {
        self.float(Step::Constant(Real(value)), &[])
    }

    fn scale(&mut self, x: NodeId, scale: f64) -> NodeId {
        if scale == 1.0 { x } else { self.float(Step::Scale(Real(scale)), &[x]) }
    }

    fn offset(&mut self, x: NodeId, offset: f64) -> NodeId {
        self.float(Step::Offset(Real(offset)), &[x])
    }

    fn over(&mut self, numerator: f64, x: NodeId) -> NodeId {
        let numerator = self.number(numerator);
        self.float(Step::Divide, &[numerator, x])
    }

    fn apply(&mut self, function: Family, args: &[NodeId]) -> NodeId {
        self.float(Step::Call(function), args)
    }

    /// `if x <comparison> limit then a else b`.
    fn pick(&mut self, x: NodeId, (comparison, limit): (Comparison, f64), a: NodeId, b: NodeId) -> NodeId {
        let limit = self.number(limit);
        let test = self.typed(Step::Compare(comparison), &[x, limit], Scalar::Bool);
        self.float(Step::If, &[test, a, b])
    }

    fn bound(&mut self, step: Step, args: &[NodeId], ty: Scalar) -> NodeId {
        let id = self.typed(step, args, ty);
        self.lowered.firm_bounds.extend(self.style.keeps_bounds.then_some(id));
        id
    }

    fn with_sign_of(&mut self, x: NodeId, magnitude: NodeId) -> NodeId {
        let negated = self.scale(magnitude, -1.0);
        self.pick(x, (Less, 0.0), negated, magnitude)
    }

    fn node(&mut self, op: &Op, args: &[NodeId], ty: Scalar) -> NodeId {
        let constants: Option<Vec<f64>> = args.iter().map(|&arg| self.lowered.constant(arg)).collect();
        match (op, constants) {
            (&Op::Input(index), _) => self.typed(Step::Input(index), &[], ty),
            (&Op::Bound(number), _) => self.typed(Step::Counter(number), args, ty),
            (_, Some(values)) => {
                // An undefined one is 0, as a guard would have it.
                let value = Some(constant_value(op, values)).filter(|value| !value.is_nan());
                self.typed(Step::Constant(Real(value.unwrap_or(0.0))), &[], ty)
            }
            (Op::Negate, _) => self.typed(Step::Scale(Real(-1.0)), args, ty),
            (Op::Add, _) => self.typed(Step::Add, args, ty),
            (Op::Subtract, _) => self.typed(Step::Subtract, args, ty),
            (Op::Multiply, _) if args[0] == args[1] => self.typed(Step::WholePower(2), &args[..1], ty),
            (Op::Multiply, _) => self.typed(Step::Multiply, args, ty),
            (Op::Divide, _) => self.float(Step::Divide, args),
            (Op::Remainder, _) => self.remainder(args[0], args[1], true, ty),
            (&Op::Compare(comparison), _) => self.compare(comparison, args[0], args[1]),
            (Op::Not, _) => self.typed(Step::Not, args, ty),
            (Op::If | Op::Literal(_), _) => self.typed(Step::If, args, ty),
            (&Op::Call(builtin), _) => self.call(builtin, args, ty),
            (&Op::Tail(tail), _) => self.tail(tail, args[0]),
            (&Op::Integer(operation), _) => self.typed(Step::Integer(operation), args, ty),
            (Op::Table(table), _) => self.lookup(table, args[0]),
            (Op::Root(equation), _) => self.apply(Family::Root(equation.clone()), args),
            (&Op::Close(binder), _) => self.series(binder, args, ty),
        }
    }

    fn call(&mut self, builtin: Builtin, args: &[NodeId], ty: Scalar) -> NodeId {
        use Builtin::*;
        let x = args[0];
        let in_degrees = matches!(builtin, Sind | Cosd | Tand | Asind | Acosd | Atand | Atan2d);
        let turn = Real(if in_degrees { 360.0 } else { TAU });
        let angle = |this: &mut Self, function: Family| {
            let radians = this.apply(function, args);
            this.scale(radians, turn.0 / TAU)
        };
        let exponential = |this: &mut Self, scale: f64| {
            let exponent = this.scale(x, scale);
            this.apply(Family::Exponential, &[exponent])
        };
        let logarithm = |this: &mut Self, x: NodeId, scale: f64| {
            let natural = this.apply(Family::Logarithm, &[x]);
            this.scale(natural, scale)
        };
        match builtin {
            Sin | Sind | Cos | Cosd => {
                self.apply(Family::Sine(Sine { turn, is_cosine: matches!(builtin, Cos | Cosd) }), args)
            }
            Tan | Tand => self.apply(Family::Tangent(Tangent { turn }), args),
            Asin | Asind | Acos | Acosd => {
                angle(self, Family::Arcsine(Arcsine { is_cosine: matches!(builtin, Acos | Acosd) }))
            }
            Atan | Atand => angle(self, Family::Arctangent),
            Atan2 | Atan2d => angle(self, Family::Atan2),
            Deg => self.scale(x, 180.0 / PI),
            Rad => self.scale(x, PI / 180.0),
            Exp => exponential(self, 1.0),
            Exp2 => exponential(self, LN_2),
            Exp10 => exponential(self, LN_10),
            Ln => logarithm(self, x, 1.0),
            Log2 => logarithm(self, x, LOG2_E),
            Log10 => logarithm(self, x, LOG10_E),
            Log => {
                let parts = [logarithm(self, x, 1.0), logarithm(self, args[1], 1.0)];
                let (quotient, zero) = (self.float(Step::Divide, &parts), self.number(0.0));
                // An approximated logarithm of 1 is not quite zero, so the division's own guard would miss it.
                self.pick(args[1], (Comparison::Equal, 1.0), zero, quotient)
            }
            Pow => self.power(x, args[1]),
            Sqrt => self.square_root(x),
            Cbrt => self.odd_power(x, 1.0 / 3.0),
            Root => self.root(x, args[1]),
            Hypot => self.hypot(x, args[1]),
            Sinh => self.hyperbolic(Hyperbolic::Sine, x),
            Cosh => self.hyperbolic(Hyperbolic::Cosine, x),
            Tanh => self.hyperbolic(Hyperbolic::Tangent, x),
            Erf => self.apply(Family::Erf, args),
            Abs => self.bound(Step::Abs, args, ty),
            Min => self.bound(Step::Min, args, ty),
            Max => self.bound(Step::Max, args, ty),
            Clamp => self.bound(Step::Clamp, args, ty),
            Sign => self.sign(x),
            Floor => self.rounding(Step::Floor, x),
            Ceil => self.rounding(Step::Ceil, x),
            Round => self.rounding(Step::Round, x),
            Trunc => self.rounding(Step::Trunc, x),
            Frac => self.apply(Family::modulo(0.0, 1.0, false), args),
            Mod => self.remainder(x, args[1], false, ty),
            Wrap => self.wrap(x, args[1], args[2]),
            Lerp => self.lerp(x, args[1], args[2]),
            Smoothstep => self.smoothstep(x, args[1], args[2]),
        }
    }
}
