//! A formula as terms, with the slack of each jump.

use super::lattice::Lattice;
use super::terms::{Jump, Primitive, Terms};
use crate::base::directed::around;
use crate::base::elementary::Elementary;
use crate::base::float::to_f32;
use crate::base::graph::Comparison::{Greater, GreaterOrEqual, Less};
use crate::base::graph::{Comparison, Node, NodeId, Real, Scalar};
use crate::base::interval::Interval;
use crate::formula::{Builtin, Literal, Op, Tolerance};
use crate::verify::reference::{self, Reference, gather, has_seam, is_step};
use crate::verify::slack::{Hold, holds};

/// The slack of a constant is its rounding to f32, with this much more for the rounding of the difference.
const CONSTANT_SLACK: f64 = 1.0 + 1e-6;
/// `trunc` and `round` are each two floors, which agree within this of zero.
const HALVES_OVERLAP: f64 = 0.25;

#[derive(Default)]
pub struct ExactTerms {
    pub outputs: Vec<NodeId>,
    pub condition: Option<NodeId>,
}

/// Without `allows_slack`, every jump is where the exact values put it.
pub fn translate(terms: &mut Terms, reference: &Reference, allows_slack: bool) -> ExactTerms {
    let formula = reference.formula;
    let mut translate = |holds: Option<Vec<Hold>>| {
        let count = formula.graph.len();
        let mut translator = Translator { terms, reference, holds, nodes: vec![None; count], fed: vec![None; count] };
        translator.run();
        translator.nodes
    };
    let nodes = translate(allows_slack.then(|| holds(reference)));
    let condition = formula.condition.as_ref().and_then(|condition| translate(None)[condition.node.index()]);
    let outputs = formula.outputs.iter().filter_map(|output| nodes[output.node.index()]).collect();
    ExactTerms { outputs, condition }
}

struct Translator<'a> {
    terms: &'a mut Terms,
    reference: &'a Reference<'a>,
    holds: Option<Vec<Hold>>,
    nodes: Vec<Option<NodeId>>,
    /// Each node as it feeds a jump.
    fed: Vec<Option<NodeId>>,
}

impl Translator<'_> {
    fn run(&mut self) {
        let graph = &self.reference.formula.graph;
        let mut feeds_jump = vec![false; graph.len()];
        for (id, node) in self.reference.nodes().rev() {
            if is_step(&node.op) || has_seam(&node.op) || feeds_jump[id.index()] && reference::selects(&node.op) {
                node.args.iter().for_each(|arg| feeds_jump[arg.index()] = true);
            }
        }
        let mut constants = vec![(0.0, 0.0); graph.len()];
        for (id, node) in self.reference.nodes() {
            if self.reference.is_constant(id) {
                let (args, errors) =
                    (gather(node, |arg| constants[arg.index()].0), gather(node, |arg| constants[arg.index()].1));
                constants[id.index()] = reference::bounded(node, args, errors);
            }
            let (value, error) = constants[id.index()];
            let term = if self.reference.is_constant(id)
                && (is_step(&node.op) || has_seam(&node.op))
                && error == 0.0
                && value.is_finite()
            {
                // A constant within its error of a jump is on the jump, which intervals cannot say.
                self.terms.number(value)
            } else {
                self.node(id, node, &self.args(node, &self.nodes))
            };
            self.nodes[id.index()] = Some(term);
            self.fed[id.index()] = Some(if feeds_jump[id.index()] { self.feeding(id, node, term) } else { term });
        }
    }

    fn args(&self, node: &Node<Op>, known: &[Option<NodeId>]) -> Vec<NodeId> {
        node.args.iter().filter_map(|arg| known[arg.index()]).collect()
    }

    fn feeding(&mut self, id: NodeId, node: &Node<Op>, term: NodeId) -> NodeId {
        let Some(holds) = &self.holds else { return term };
        let slack = match holds[id.index()] {
            Hold::Inherited => return self.node(id, node, &self.args(node, &self.fed)),
            Hold::Exact => match self.terms.constant_range(term).map(Interval::middle) {
                Some(value) if node.ty == Scalar::Float && to_f32(value) != value => {
                    Tolerance { absolute: (to_f32(value) - value).abs() * CONSTANT_SLACK, relative: 0.0 }
                }
                _ => return term,
            },
            Hold::Within(within) => within,
            Hold::Carried => {
                Tolerance { absolute: self.carried(id).max(Tolerance::DEFAULT.absolute), ..Tolerance::DEFAULT }
            }
            Hold::Default => Tolerance::DEFAULT,
        };
        self.terms.make(Primitive::Held(Real(slack.absolute), Real(slack.relative)), &[term])
    }

    /// The least error that a `let` with a `within` passes on to this node. Only constant factors are followed.
    fn carried(&self, mut id: NodeId) -> f64 {
        let (Some(holds), graph, mut factor) = (&self.holds, &self.reference.formula.graph, 1.0) else { return 0.0 };
        let constant = |id: NodeId| self.terms.constant_range(self.nodes[id.index()]?).map(Interval::abs);
        loop {
            let (node, hold) = (&graph[id], holds[id.index()]);
            let carries =
                |arg: &&NodeId| matches!(holds[arg.index()], Hold::Within(_) | Hold::Carried | Hold::Inherited);
            factor *= match (hold, &node.op) {
                (Hold::Within(within), _) => return factor * within.absolute / CONSTANT_SLACK,
                (_, Op::Add | Op::Subtract | Op::Negate | Op::Call(Builtin::Abs)) => 1.0,
                (_, Op::Multiply) => node.args.iter().find_map(|&arg| constant(arg)).map_or(0.0, |size| size.low),
                (_, Op::Divide) => constant(node.args[1]).map_or(0.0, |size| 1.0 / size.high),
                _ => return 0.0,
            };
            let Some(&next) = node.args.iter().find(carries) else { return 0.0 };
            id = next;
        }
    }

    fn node(&mut self, id: NodeId, node: &Node<Op>, args: &[NodeId]) -> NodeId {
        let fed = self.args(node, &self.fed);
        let terms = &mut *self.terms;
        match &node.op {
            Op::Input(index) => terms.input(*index, node.ty),
            Op::Literal(literal) => literal_term(terms, literal),
            Op::Negate => terms.negate(args[0]),
            Op::Add => terms.add(args[0], args[1]),
            Op::Subtract => terms.subtract(args[0], args[1]),
            Op::Multiply => terms.multiply(args[0], args[1]),
            Op::Divide => terms.divide(args[0], args[1]),
            Op::Remainder => self.remainder(id, args[0], args[1], true),
            Op::Compare(comparison) => lenient_test(terms, *comparison, [args[0], args[1]], [fed[0], fed[1]]),
            Op::Not => terms.not(args[0]),
            Op::If => terms.select(args[0], args[1], args[2]),
            Op::Call(builtin) => self.call(id, *builtin, args, fed[0]),
            Op::Tail(tail) => terms.apply(Elementary::Tail(*tail), args[0]),
            Op::Integer(operation) => terms.integer(*operation, args[0], args[1]),
            Op::Table(table) => terms.lookup(table, args[0]),
            Op::Root(equation) => terms.root(equation, args),
            Op::Bound(_) | Op::Close(_) => unreachable!("a loop is never evaluated"),
        }
    }

    fn call(&mut self, id: NodeId, builtin: Builtin, args: &[NodeId], fed: NodeId) -> NodeId {
        use Builtin::*;
        let (x, y, terms) = (args[0], args[args.len().min(2) - 1], &mut *self.terms);
        let degree = Interval::pi() / Interval::point(180.0);
        let ln = |base: f64| Elementary::Ln.range(Interval::point(base));
        let one = Interval::point(1.0);
        let of_scaled = |terms: &mut Terms, function: Elementary, factor: Interval| {
            let scaled = terms.scale(x, factor);
            terms.apply(function, scaled)
        };
        match builtin {
            Sin => terms.apply(Elementary::Sin, x),
            Cos => terms.apply(Elementary::Cos, x),
            Tan => terms.apply(Elementary::Tan, x),
            Asin => terms.apply(Elementary::Asin, x),
            Acos => terms.acos(x),
            Atan => terms.apply(Elementary::Atan, x),
            Atan2 => {
                let axes = [terms.half_turns(1.0), terms.number(0.0)];
                let [slope, lean, by_slope, by_lean] = terms.bearings(x, y, axes);
                terms.make(Primitive::Atan2, &[x, y, slope, lean, by_slope, by_lean])
            }
            Sind => of_scaled(terms, Elementary::Sin, degree),
            Cosd => of_scaled(terms, Elementary::Cos, degree),
            Tand => of_scaled(terms, Elementary::Tan, degree),
            Asind | Acosd | Atand | Atan2d | Log2 | Log10 => {
                let (natural, unit) = match builtin {
                    Asind => (Asin, degree),
                    Acosd => (Acos, degree),
                    Atand => (Atan, degree),
                    Atan2d => (Atan2, degree),
                    Log2 => (Ln, ln(2.0)),
                    _ => (Ln, ln(10.0)),
                };
                let natural = self.call(id, natural, args, fed);
                self.terms.scale(natural, one / unit)
            }
            Deg => terms.scale(x, one / degree),
            Rad => terms.scale(x, degree),
            Exp => terms.apply(Elementary::Exp, x),
            Exp2 => of_scaled(terms, Elementary::Exp, ln(2.0)),
            Exp10 => of_scaled(terms, Elementary::Exp, ln(10.0)),
            Ln => terms.apply(Elementary::Ln, x),
            Log => {
                let [over, under] = [x, y].map(|side| terms.apply(Elementary::Ln, side));
                terms.divide(over, under)
            }
            Pow => terms.pow(x, y),
            Sqrt => terms.apply(Elementary::SQRT, x),
            Cbrt => terms.odd_power(x, one / Interval::point(3.0)),
            Root => match terms.exact_value(y).filter(|degree| degree.abs() % 2.0 == 1.0) {
                Some(degree) => terms.odd_power(x, one / Interval::point(degree)),
                None => {
                    let one = terms.number(1.0);
                    let exponent = terms.divide(one, y);
                    terms.pow(x, exponent)
                }
            },
            Hypot => terms.length(args),
            Sinh => terms.apply(Elementary::Sinh, x),
            Cosh => terms.apply(Elementary::Cosh, x),
            Tanh => terms.apply(Elementary::Tanh, x),
            Erf => terms.apply(Elementary::Erf, x),
            Abs => terms.abs(x),
            Sign => {
                let [above, zero, below] = [1.0, 0.0, -1.0].map(|sign| terms.number(sign));
                let [is_above, is_below] =
                    [Greater, Less].map(|side| lenient_test(terms, side, [x, zero], [fed, zero]));
                let otherwise = terms.select(is_below, below, zero);
                terms.select(is_above, above, otherwise)
            }
            Floor | Ceil | Round | Trunc if terms.is_whole(x) => x,
            Floor => terms.make(Primitive::Floor(Jump::STEP), &[x, fed]),
            Ceil => mirrored_floor(terms, Jump::STEP, x, fed, 0.0),
            Round => toward_zero(terms, Jump::FROM_ZERO, x, fed, 0.5),
            Trunc => toward_zero(terms, Jump::FROM_ZERO, x, fed, 0.0),
            Frac => {
                let one = terms.number(1.0);
                self.remainder(id, x, one, false)
            }
            Mod => self.remainder(id, x, y, false),
            Min => terms.min(x, y),
            Max => terms.max(x, y),
            Clamp => {
                let raised = terms.max(x, y);
                terms.min(raised, args[2])
            }
            Wrap => {
                let (distance, period) = (terms.subtract(x, y), terms.subtract(args[2], y));
                let rest = self.remainder(id, distance, period, false);
                self.terms.add(y, rest)
            }
            Lerp => {
                let span = terms.subtract(y, x);
                let part = terms.multiply(span, args[2]);
                terms.add(x, part)
            }
            Smoothstep => {
                let (distance, span) = (terms.subtract(args[2], x), terms.subtract(y, x));
                let bounded = [terms.divide(distance, span), terms.number(0.0), terms.number(1.0)];
                let t = self.call(id, Clamp, &bounded, fed);
                let (square, falling) = (self.terms.multiply(t, t), self.terms.scale(t, Interval::point(-2.0)));
                let rest = self.terms.plus(falling, Interval::point(3.0));
                self.terms.multiply(square, rest)
            }
        }
    }

    fn remainder(&mut self, id: NodeId, a: NodeId, b: NodeId, keeps_sign: bool) -> NodeId {
        let has_seam = self.holds.as_ref().is_some_and(|holds| holds[id.index()] != Hold::Exact);
        let (jump, terms) = (Jump { has_seam, from_zero: keeps_sign, ..Jump::STEP }, &mut *self.terms);
        let periods = terms.divide(a, b);
        let count = if keeps_sign {
            toward_zero(terms, jump, periods, periods, 0.0)
        } else {
            terms.make(Primitive::Floor(jump), &[periods, periods])
        };
        let whole_periods = terms.multiply(count, b);
        terms.subtract(a, whole_periods)
    }
}

fn literal_term(terms: &mut Terms, literal: &Literal) -> NodeId {
    let (value, error) = (literal.value(), reference::literal_error(literal));
    if error == 0.0 {
        return terms.number(value);
    }
    let places = |digits: &str| {
        let (mantissa, exponent) = digits.split_once('e').unwrap_or((digits, "0"));
        let fraction = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        u32::try_from((fraction as i64).checked_sub(exponent.parse().ok()?)?.max(0)).ok()
    };
    let lattice = if let Literal::Decimal { digits, .. } = literal {
        places(digits).and_then(Lattice::of_decimals)
    } else {
        None
    };
    let (low, high) = around(value);
    terms.constant(Interval::new(low, high), lattice)
}

fn lenient_test(terms: &mut Terms, comparison: Comparison, [a, b]: [NodeId; 2], fed: [NodeId; 2]) -> NodeId {
    let difference = terms.difference(a, b);
    let args = [difference, fed[0], fed[1]];
    terms.make(Primitive::Test(comparison), if fed == [a, b] { &args[..1] } else { &args })
}

/// Whether `x` is at least zero, where either answer will do close to zero.
fn overlapping_sign(terms: &mut Terms, x: NodeId) -> NodeId {
    let (zero, held) = (terms.number(0.0), terms.make(Primitive::Held(Real(HALVES_OVERLAP), Real(0.0)), &[x]));
    lenient_test(terms, GreaterOrEqual, [x, zero], [held, zero])
}

/// `-floor(offset - x)`.
fn mirrored_floor(terms: &mut Terms, jump: Jump, x: NodeId, fed: NodeId, offset: f64) -> NodeId {
    let offset = terms.number(offset);
    let mirrored = terms.subtract(offset, x);
    let floor = terms.make(Primitive::Floor(jump), &[mirrored, fed]);
    terms.negate(floor)
}

/// The floor of the size of `x` and `offset` together, with the sign of `x`.
fn toward_zero(terms: &mut Terms, jump: Jump, x: NodeId, fed: NodeId, offset: f64) -> NodeId {
    let raised = if offset == 0.0 { x } else { terms.plus(x, Interval::point(offset)) };
    let forward = terms.make(Primitive::Floor(jump), &[raised, fed]);
    let (is_forward, backward) = (overlapping_sign(terms, x), mirrored_floor(terms, jump, x, fed, offset));
    terms.select(is_forward, forward, backward)
}
