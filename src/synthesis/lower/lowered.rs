//! The formula in the few operations that lowering knows.

use crate::base::float::{EIGHT_ULPS, ULP};
use crate::base::graph::{Comparison, Graph, Node, NodeId, Real};
use crate::base::integer::IntegerOp;
use crate::base::interval::Interval;
use crate::formula::value::{choose, divide, sign};
use crate::formula::{Binder, Spatial, Tolerance, Triple};
use crate::synthesis::builder::Abilities;
use crate::synthesis::functions::{Family, Quotient, Remainder, Rule};

#[derive(Clone, Debug, Default)]
pub struct LoweredGraph {
    pub graph: Graph<Step>,
    pub outputs: Vec<NodeId>,
    /// The `where` clause, which is never computed by a script.
    pub condition: Option<NodeId>,
    /// Values inside the formula that have a tolerance of their own.
    pub held: Vec<(NodeId, Tolerance)>,
    /// The `clamp`, `min`, `max` and `abs` nodes that hold whatever the inputs are, in range or not.
    pub firm_bounds: Vec<NodeId>,
    /// Values that what follows corrects, so that their errors go no further.
    pub guesses: Vec<NodeId>,
    /// The user's names for values.
    pub names: Vec<(NodeId, String)>,
    /// The inputs that start a vector or a rotator.
    pub first_components: Vec<usize>,
    /// The outputs that start a rotator.
    pub rotator_outputs: Vec<usize>,
    /// Whether a value that may be rounded decides some jump.
    pub has_inexact_jump: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Input(usize),
    Constant(Real),
    Scale(Real),
    Offset(Real),
    Add,
    Subtract,
    Multiply,
    Divide,
    WholePower(u32),
    Sqrt,
    Abs,
    Min,
    Max,
    Clamp,
    /// (a, b, t), for a game that has it.
    Lerp,
    Sign,
    Floor,
    Ceil,
    Round,
    Trunc,
    WholeRemainder(Remainder),
    /// Of two integers that fit 32 bits.
    WholeQuotient(Quotient),
    /// These two are of integers that are not negative, and are known to fit 32 bits whatever their bounds say.
    FittingSum,
    FittingProduct,
    Integer(IntegerOp),
    /// Takes each integer from its first argument to its second. The number tells it from others.
    Counter(usize),
    /// (term, counter, how many passes): a sum or a product, as a loop.
    Loop(Binder),
    Compare(Comparison),
    Not,
    If,
    Call(Family),
    /// One component of a native vector operation. Its first [`SHADOWS`] arguments are the components as plain
    /// arithmetic, which every analysis follows and no script computes. The operands come after them.
    Spatial(Spatial, usize),
}

pub const SHADOWS: usize = 3;
/// A rotator's native works in whole units, and may take its sines from a table.
const ROTATOR_ERROR: f64 = 2e-3;

impl LoweredGraph {
    /// How often each node is read, an output counting as a reader.
    pub fn readers(&self) -> Vec<u32> {
        let needed = self.graph.needed_by(self.outputs.iter().copied());
        let mut readers = vec![0; self.graph.len()];
        let arguments = self.graph.ids().filter(|id| needed[id.index()]).flat_map(|id| &self.graph[id].args);
        for id in arguments.chain(&self.outputs) {
            readers[id.index()] += 1;
        }
        readers
    }

    /// For each node, the counters of the loops that it must stand in.
    pub fn counters(&self) -> Vec<Vec<NodeId>> {
        self.graph.ids().fold(Vec::new(), |mut all: Vec<Vec<NodeId>>, id| {
            let node = &self.graph[id];
            let mut own = Vec::from_iter(node.args.iter().flat_map(|arg| all[arg.index()].iter().copied()));
            own.extend(matches!(node.op, Step::Counter(_)).then_some(id));
            own.retain(|counter| !matches!(node.op, Step::Loop(_)) || *counter != node.args[1]);
            own.sort_unstable();
            own.dedup();
            all.push(own);
            all
        })
    }

    pub fn constant(&self, id: NodeId) -> Option<f64> {
        match self.graph[id].op {
            Step::Constant(value) => Some(value.0),
            _ => None,
        }
    }

    /// Whether three nodes are the components of one value that needs no putting together.
    pub fn is_whole(&self, parts: &[NodeId], depth: usize) -> bool {
        let first = &self.graph[parts[0]];
        let all = |is_in_place: &dyn Fn(usize, &Node<Step>) -> bool| {
            parts.iter().enumerate().all(|(axis, &id)| is_in_place(axis, &self.graph[id]))
        };
        match first.op {
            Step::Constant(_) => all(&|_, node| matches!(node.op, Step::Constant(_))),
            Step::Input(index) => {
                self.first_components.contains(&index) && all(&|axis, node| node.op == Step::Input(index + axis))
            }
            Step::Spatial(operation, _) => {
                all(&|axis, node| node.op == Step::Spatial(operation, axis) && node.args == first.args)
            }
            // The limit on depth bounds the time, which doubles with each level.
            Step::If if depth < 8 && all(&|_, node| node.op == Step::If && node.args[0] == first.args[0]) => {
                let arms = [1, 2].map(|side| Vec::from_iter(parts.iter().map(|&id| self.graph[id].args[side])));
                arms.iter().all(|arm| self.is_whole(arm, depth + 1))
                    && arms.iter().any(|arm| self.constant(arm[0]).is_none())
            }
            _ => false,
        }
    }

    /// The same roots in another graph.
    pub fn carried_to(&self, graph: Graph<Step>, moved: impl Fn(NodeId) -> NodeId) -> Self {
        Self {
            graph,
            outputs: self.outputs.iter().map(|&id| moved(id)).collect(),
            condition: self.condition.map(&moved),
            held: self.held.iter().map(|&(id, tolerance)| (moved(id), tolerance)).collect(),
            firm_bounds: self.firm_bounds.iter().map(|&id| moved(id)).collect(),
            guesses: self.guesses.iter().map(|&id| moved(id)).collect(),
            names: self.names.iter().map(|(id, name)| (moved(*id), name.clone())).collect(),
            first_components: self.first_components.clone(),
            rotator_outputs: self.rotator_outputs.clone(),
            has_inexact_jump: self.has_inexact_jump,
        }
    }
}

/// Encloses a sum or a product of up to `count` terms, each step of which is rounded.
fn partial_results(binder: Binder, terms: Interval, count: f64) -> Interval {
    let (neutral, count) = (Interval::point(binder.fold().1), count.max(0.0));
    let all = match binder {
        _ if terms.is_empty() => return neutral,
        Binder::Sum => terms * Interval::point(count),
        _ if terms.low >= 0.0 => terms.map(|term| pxfm::f_pow(term, count)),
        _ => Interval::around_zero(pxfm::f_pow(terms.magnitude().max(1.0), count)),
    };
    Interval::new(all.low.min(neutral.low), all.high.max(neutral.high)).widened(|size| size * count * ULP)
}

fn whole_power(x: f64, exponent: u32) -> f64 {
    (0..exponent).fold(1.0, |product, _| product * x)
}

impl Step {
    /// Whether a curve can be fitted across it.
    pub fn is_smooth(&self) -> bool {
        match *self {
            Self::Call(Family::Modulo(_) | Family::Remainder(_) | Family::Atan2) => false,
            Self::Scale(_) | Self::Offset(_) | Self::Add | Self::Subtract | Self::Multiply | Self::Divide => true,
            Self::WholePower(_) | Self::Sqrt | Self::Lerp | Self::Call(_) => true,
            _ => false,
        }
    }

    /// Roughly what it costs when it is not part of a site.
    pub fn operations(&self, abilities: Abilities) -> u32 {
        match *self {
            Self::Sqrt if abilities.target.calls_stand_alone => 3,
            Self::Sqrt => abilities.target.costs.square_root,
            Self::Divide => abilities.target.costs.division,
            Self::WholePower(exponent) => 2 * exponent.ilog2() + exponent.count_ones() - 2,
            _ => 1,
        }
    }

    /// NaN where it is undefined.
    pub fn value(&self, args: &[f64]) -> f64 {
        let arg = |index: usize| args.get(index).copied().unwrap_or(f64::NAN);
        let (x, y, z) = (arg(0), arg(1), arg(2));
        match *self {
            Self::Input(_) | Self::Counter(_) | Self::Loop(_) => f64::NAN,
            Self::Constant(value) => value.0,
            Self::Spatial(_, axis) => args[axis],
            Self::If => choose(x, y, z),
            _ if args.iter().any(|arg| arg.is_nan()) => f64::NAN,
            Self::Scale(scale) => scale.0 * x,
            Self::Offset(offset) => x + offset.0,
            Self::Add | Self::FittingSum => x + y,
            Self::Subtract => x - y,
            Self::Multiply | Self::FittingProduct => x * y,
            Self::Divide => divide(x, y),
            Self::WholePower(exponent) => whole_power(x, exponent),
            Self::Sqrt => x.sqrt(),
            Self::Abs => x.abs(),
            Self::Min => x.min(y),
            Self::Max => x.max(y),
            Self::Clamp => x.max(y).min(z),
            Self::Lerp => x + (y - x) * z,
            Self::Sign => sign(x),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Round => x.round(),
            Self::Trunc => x.trunc(),
            Self::WholeRemainder(rule) => rule.value(args),
            Self::WholeQuotient(rule) => rule.rounded(divide(x, y)),
            Self::Integer(operation) => operation.value(x, y),
            Self::Compare(comparison) => f64::from(comparison.holds(x, y)),
            Self::Not => 1.0 - x,
            Self::Call(ref function) => function.rule().value(args),
        }
    }

    /// Encloses its values, and what a guard gives where it is undefined.
    pub fn range(&self, args: &[Interval]) -> Interval {
        let arg = |index: usize| args.get(index).copied().unwrap_or(Interval::ANY);
        let (x, y, z) = (arg(0), arg(1), arg(2));
        match *self {
            Self::Input(_) => Interval::ANY,
            Self::Constant(value) => Interval::point(value.0),
            Self::Spatial(Spatial::Length, _) => x.widened(|size| size * EIGHT_ULPS),
            Self::Spatial(operation, axis) => {
                // A few whole units, for rounding each angle.
                let units = if operation.result() == Some(Triple::Rotator) { 8.0 } else { 0.0 };
                args[axis].widened(|_| x.hull(y).hull(z).magnitude() * ROTATOR_ERROR + units)
            }
            Self::If => [(1.0, y), (0.0, z)]
                .iter()
                .filter(|arm| x.contains(arm.0))
                .fold(Interval::EMPTY, |hull, arm| hull.hull(arm.1)),
            Self::Loop(binder) => partial_results(binder, x, z.high),
            _ if args.iter().any(|arg| arg.is_empty()) => Interval::EMPTY,
            Self::Counter(_) => Interval::new(x.low, y.high),
            Self::Integer(operation) => operation.range(x, y),
            Self::Scale(scale) => x * Interval::point(scale.0),
            Self::Offset(offset) => x + Interval::point(offset.0),
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x.divided_or_zero(y),
            Self::WholePower(exponent) => {
                if exponent % 2 == 0 { x.abs() } else { x }.map_odd(|x| whole_power(x, exponent))
            }
            Self::Sqrt => x.sqrt(),
            Self::Abs => x.abs(),
            Self::Min => x.min(y),
            Self::Max => x.max(y),
            Self::Clamp => x.max(y).min(z),
            Self::Lerp => {
                let at = |t: f64| x * Interval::point(1.0 - t) + y * Interval::point(t);
                let ends = at(z.low).hull(at(z.high));
                Interval::new(ends.low, ends.high)
            }
            Self::Sign | Self::Floor | Self::Ceil | Self::Round | Self::Trunc => x.map(|x| self.value(&[x])),
            Self::FittingSum => (x + y).min(Interval::point(i32::MAX.into())),
            Self::FittingProduct => (x * y).min(Interval::point(i32::MAX.into())),
            Self::WholeQuotient(rule) => rule.range(x, y),
            Self::WholeRemainder(rule) => {
                let most = (y.magnitude() - 1.0).max(0.0);
                rule.range(args).meet(Interval::around_zero(most))
            }
            Self::Compare(comparison) => {
                x.compare(comparison, y).map_or(Interval::TRUTH, |truth| Interval::point(f64::from(truth)))
            }
            Self::Not => Interval::point(1.0) - x,
            Self::Call(ref function) => function.rule().range(args),
        }
    }

    /// How far argument `index` may move before the value moves by `allowed`. A jump passes no error on:
    /// what feeds it is held to a tolerance of its own.
    pub fn backward_bound(&self, args: &[f64], index: usize, value: f64, allowed: f64) -> f64 {
        let (own, other) = (args[index], args[(index + 1) % args.len()]);
        match *self {
            Self::Spatial(_, axis) if index == axis => allowed,
            Self::Scale(scale) => allowed / scale.0.abs(),
            Self::Offset(_) | Self::Add | Self::Subtract | Self::Abs => allowed,
            Self::Multiply => allowed / other.abs(),
            Self::Loop(Binder::Sum) if index == 0 => allowed / args[2],
            Self::Loop(_) if index == 0 => allowed / (value.abs() + allowed) * own.abs() / args[2],
            Self::Divide if index == 0 => allowed * other.abs(),
            Self::Divide => own.abs() * (allowed / (value.abs() + allowed)).min(0.5),
            // The first-order bound holds while the error is small beside the value.
            Self::WholePower(exponent) if value.abs() > allowed * 8.0 => {
                allowed * (own / value).abs() / f64::from(exponent)
            }
            Self::WholePower(exponent) => pxfm::f_pow(value.abs() + allowed, 1.0 / f64::from(exponent)) - own.abs(),
            Self::Sqrt => allowed * (2.0 * value - allowed).max(allowed),
            Self::Min | Self::Max | Self::Clamp => allowed + (own - value).abs(),
            Self::Lerp => allowed / [1.0 - args[2], args[2], args[1] - args[0]][index].abs(),
            Self::If if index > 0 && (index == 1) == (args[0] != 0.0) => allowed,
            Self::Call(ref function) => function.rule().backward_bound(args, index, value, allowed),
            _ => f64::INFINITY,
        }
    }
}
