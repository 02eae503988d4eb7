//! A script and a formula as one graph of real numbers, in which a script's rounding is an operation of its own.
//! What both compute alike is one node.

use std::ops::Index;
use std::sync::Arc;

use super::lattice::Lattice;
use super::roots::EquationTerms;
use crate::base::diagnostic::Span;
use crate::base::elementary::Elementary;
use crate::base::float::{Width, to_f32};
use crate::base::graph::{Comparison, Graph, Node, NodeId, Real, Scalar};
use crate::base::integer::IntegerOp;
use crate::base::interval::Interval;
use crate::base::table::Table;

/// A flag is followed through this many nested tests.
const DEEPEST_FLAG: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Input(usize),
    /// A number between these two.
    Constant(Real, Real, Option<Lattice>),
    /// Any number between these two, which depends on the arguments in some way. The index tells it from others.
    Unknown(Real, Real, usize),
    Add,
    Subtract,
    Multiply,
    Divide,
    Apply(Elementary),
    /// To the nearest float.
    Round(Width),
    Floor(Jump),
    /// Compares its first argument with zero. Any others are the two sides that it is the difference of, as [`Self::Held`].
    Test(Comparison),
    /// (test, then, otherwise)
    Select,
    /// (test that `a` is at least `b`, a, b)
    Max,
    /// Its argument, which may be off by this absolute and relative amount where it feeds a jump.
    Held(Real, Real),
    /// (y, x, `atan(y / x)`, `atan(x / y)`, and the angle in terms of each of those)
    Atan2,
    Integer(IntegerOp),
    /// An index into the tables.
    Lookup(usize),
    /// An index into the equations.
    Root(usize),
}

/// Which results of a floor are right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Jump {
    /// A formula's may be on either side of a jump, within the slack of its second argument. A script's is what it is.
    pub is_formulas: bool,
    /// It has no result below zero, as each half of `trunc` has none.
    pub from_zero: bool,
    /// It counts the periods in a remainder, whose branches a script may continue.
    pub has_seam: bool,
}

impl Jump {
    pub const COMPUTED: Self = Self { is_formulas: false, from_zero: false, has_seam: false };
    pub const STEP: Self = Self { is_formulas: true, ..Self::COMPUTED };
    pub const FROM_ZERO: Self = Self { from_zero: true, ..Self::STEP };
}

impl Primitive {
    /// Encloses its values where its arguments are in these ranges. A choice is left open.
    pub fn range(self, args: &[Interval]) -> Interval {
        match self {
            Self::Input(_) | Self::Lookup(_) | Self::Root(_) => Interval::ANY,
            Self::Integer(operation) => operation.range(args[0], args[1]),
            Self::Constant(low, high, _) | Self::Unknown(low, high, _) => Interval::new(low.0, high.0),
            Self::Add => args[0] + args[1],
            Self::Subtract => args[0] - args[1],
            Self::Multiply => args[0] * args[1],
            Self::Divide => args[0] / args[1],
            Self::Apply(function) => function.range(args[0]),
            Self::Round(Width::Single) => args[0].rounded(),
            // The ends are f64 values, and rounding keeps order.
            Self::Round(Width::Double) => args[0],
            Self::Floor(Jump { from_zero: true, .. }) => args[0].map(|x| x.floor().max(0.0)),
            Self::Floor(_) => args[0].map(f64::floor),
            Self::Test(_) if args[0].is_empty() => args[0],
            Self::Test(comparison) => args[0]
                .compare(comparison, Interval::ZERO)
                .map_or(Interval::TRUTH, |truth| Interval::point(truth.into())),
            Self::Select if args[0].is_empty() => args[0],
            Self::Select if args[0].width() == 0.0 => args[if args[0].low == 0.0 { 2 } else { 1 }],
            Self::Select => args[1].hull(args[2]),
            Self::Max if args[1].is_empty() || args[2].is_empty() => Interval::EMPTY,
            Self::Max => args[1].max(args[2]),
            Self::Held(..) => args[0],
            Self::Atan2 => args[4].meet(args[5]),
        }
    }

    /// Whether infinite operands in these ranges can give NaN.
    pub fn may_give_nan(self, args: &[Interval]) -> bool {
        let is_huge = |index: usize| args[index].magnitude() == f64::INFINITY;
        let oppose = |a: Interval, b: Interval| (a.high + b.low).is_nan() || (a.low + b.high).is_nan();
        match self {
            Self::Add => oppose(args[0], args[1]),
            Self::Subtract => oppose(args[0], -args[1]),
            Self::Multiply => is_huge(0) && args[1].contains(0.0) || is_huge(1) && args[0].contains(0.0),
            Self::Divide => is_huge(0) && is_huge(1),
            Self::Apply(Elementary::Sin | Elementary::Cos | Elementary::Tan) => is_huge(0),
            _ => false,
        }
    }
}

#[derive(Clone, Default)]
pub struct Terms {
    pub graph: Graph<Primitive>,
    /// For each term, whether its values are f32 values.
    singles: Vec<bool>,
    /// Leaves rounding out, so that only a script's approximations are left.
    is_ideal: bool,
    /// Its inputs are any real numbers, as those of an equation are.
    pub has_real_inputs: bool,
    pub tables: Vec<Arc<Table>>,
    pub equations: Vec<EquationTerms>,
}

impl Index<NodeId> for Terms {
    type Output = Node<Primitive>;

    fn index(&self, term: NodeId) -> &Node<Primitive> {
        &self.graph[term]
    }
}

impl Terms {
    pub fn new(is_ideal: bool) -> Self {
        Self { is_ideal, ..Self::default() }
    }

    pub fn rounds(&self) -> bool {
        !self.is_ideal
    }

    pub fn is_single(&self, term: NodeId) -> bool {
        self.singles[term.index()]
    }

    pub fn is_whole(&self, term: NodeId) -> bool {
        self[term].ty != Scalar::Float
    }

    pub fn constant_range(&self, term: NodeId) -> Option<Interval> {
        matches!(self[term].op, Primitive::Constant(..)).then(|| self[term].op.range(&[]))
    }

    pub fn exact_value(&self, term: NodeId) -> Option<f64> {
        self.constant_range(term).filter(|range| range.low == range.high).map(|range| range.low)
    }

    /// A term's range from those of its arguments, with what is known of squares and of `abs`.
    pub fn range(&self, term: NodeId, of: impl Fn(NodeId) -> Interval) -> Interval {
        let Node { op, args, .. } = &self[term];
        match op {
            Primitive::Multiply if args[0] == args[1] => of(args[0]).square(),
            Primitive::Max if self.negated(args[2]) == Some(args[1]) => of(args[1]).abs(),
            Primitive::Unknown(..) => op.range(&[]),
            Primitive::Lookup(index) => self.tables[*index].range(of(args[0])),
            Primitive::Root(index) => {
                self.equations[*index].equation.roots(&Vec::from_iter(args.iter().map(|&arg| of(arg))))
            }
            _ => {
                let mut ranges = [Interval::ANY; 6];
                ranges.iter_mut().zip(args).for_each(|(range, &arg)| *range = of(arg));
                op.range(&ranges)
            }
        }
    }

    /// Bounds on `a + b` and `b - a`, if what is `known` shows that they have one sign, as in each sector of an `atan2`.
    /// Then `|a| <= |b|`.
    pub fn sector(
        &self,
        [(a, of_a), (b, of_b)]: [(NodeId, Interval); 2],
        known: impl Iterator<Item = (NodeId, Interval)>,
    ) -> Option<[Interval; 2]> {
        let (mut sum, mut gap) = (of_a + of_b, of_b - of_a);
        for (term, range) in known {
            match (self[term].op, &self[term].args[..]) {
                (Primitive::Add, args) if args == [a.min(b), a.max(b)] => sum = sum.meet(range),
                (Primitive::Subtract, args) if args == [b, a] => gap = gap.meet(range),
                (Primitive::Subtract, args) if args == [a, b] => gap = gap.meet(-range),
                _ => {}
            }
        }
        (sum.low >= 0.0 && gap.low >= 0.0 || sum.high <= 0.0 && gap.high <= 0.0).then_some([sum, gap])
    }

    /// Every term's range by plain interval arithmetic.
    pub fn ranges(&self, inputs: &[Interval]) -> Vec<Interval> {
        self.graph.ids().fold(Vec::with_capacity(self.graph.len()), |mut ranges, term| {
            ranges.push(match self[term].op {
                Primitive::Input(index) => inputs[index],
                _ => self.range(term, |arg| ranges[arg.index()]),
            });
            ranges
        })
    }

    fn node(&mut self, op: Primitive, args: &[NodeId], is_whole: bool, is_single: bool) -> NodeId {
        let term = self.graph.add(op, args, if is_whole { Scalar::Int } else { Scalar::Float }, Span::default());
        self.singles.resize(self.graph.len(), is_single);
        term
    }

    pub fn input(&mut self, index: usize, ty: Scalar) -> NodeId {
        self.node(Primitive::Input(index), &[], ty != Scalar::Float, ty != Scalar::Int && !self.has_real_inputs)
    }

    pub fn number(&mut self, value: f64) -> NodeId {
        self.constant(Interval::point(value + 0.0), None)
    }

    pub fn constant(&mut self, range: Interval, lattice: Option<Lattice>) -> NodeId {
        let is_exact = range.low == range.high;
        let lattice = if is_exact { Lattice::of(range.low) } else { lattice };
        let op = Primitive::Constant(Real(range.low + 0.0), Real(range.high + 0.0), lattice);
        self.node(op, &[], is_exact && range.low.fract() == 0.0, is_exact && to_f32(range.low) == range.low)
    }

    pub fn unknown(&mut self, range: Interval, is_whole: bool, sources: &[NodeId]) -> NodeId {
        self.node(Primitive::Unknown(Real(range.low), Real(range.high), self.graph.len()), sources, is_whole, false)
    }

    /// Works out what is constant.
    pub fn make(&mut self, op: Primitive, args: &[NodeId]) -> NodeId {
        use Primitive::*;
        if let Some(ranges) = args.iter().map(|&arg| self.constant_range(arg)).collect::<Option<Vec<_>>>() {
            let range = op.range(&ranges);
            let is_settled = range.width() == 0.0 || !matches!(op, Test(_) | Floor(_) | Held(..) | Round(_));
            if is_settled && !matches!(op, Held(..)) && !range.is_empty() && range.magnitude().is_finite() {
                let lattice =
                    |arg: usize| if let Constant(_, _, lattice) = self[args[arg]].op { lattice } else { None };
                return self.constant(range, op.lattice(lattice, &ranges));
            }
        }
        let all = |args: &[NodeId], test: fn(&Self, NodeId) -> bool| args.iter().all(|&arg| test(self, arg));
        let (is_whole, is_single) = match op {
            Multiply if self.exact_value(args[0]) == Some(-1.0) => (self.is_whole(args[1]), self.is_single(args[1])),
            Add | Subtract | Multiply => (all(args, Self::is_whole), false),
            Round(width) => (self.is_whole(args[0]), width == Width::Single),
            Floor(_) => (true, self.is_single(args[0])),
            Test(_) => (true, true),
            Integer(_) => (true, false),
            Lookup(index) => (self.tables[index].is_whole, false),
            Select | Max => (all(&args[1..], Self::is_whole), all(&args[1..], Self::is_single)),
            _ => (false, false),
        };
        self.node(op, args, is_whole, is_single)
    }

    pub fn add(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.make(Primitive::Add, &[a.min(b), a.max(b)])
    }

    pub fn subtract(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (self.exact_value(a), self.exact_value(b)) {
            (_, Some(0.0)) => a,
            (Some(0.0), _) => self.negate(b),
            _ => self.make(Primitive::Subtract, &[a, b]),
        }
    }

    /// A constant factor comes first.
    pub fn multiply(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let mut factors = [a, b];
        factors.sort_by_key(|&factor| (self.constant_range(factor).is_none(), factor));
        self.make(Primitive::Multiply, &factors)
    }

    pub fn divide(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.make(Primitive::Divide, &[a, b])
    }

    pub fn scale(&mut self, x: NodeId, factor: Interval) -> NodeId {
        let factor = self.constant(factor, None);
        self.multiply(factor, x)
    }

    pub fn negate(&mut self, x: NodeId) -> NodeId {
        self.negated(x).unwrap_or_else(|| self.scale(x, Interval::point(-1.0)))
    }

    /// `x`, if this is `-x`.
    pub fn negated(&self, term: NodeId) -> Option<NodeId> {
        let Node { op, args, .. } = &self[term];
        (*op == Primitive::Multiply && self.exact_value(args[0]) == Some(-1.0)).then(|| args[1])
    }

    pub fn apply(&mut self, function: Elementary, x: NodeId) -> NodeId {
        self.make(Primitive::Apply(function), &[x])
    }

    pub fn round(&mut self, x: NodeId, width: Width) -> NodeId {
        let is_held = self.is_single(x) || self[x].op == Primitive::Round(width);
        if self.is_ideal || is_held { x } else { self.make(Primitive::Round(width), &[x]) }
    }

    /// What a term is rounded from.
    pub fn unrounded(&self, term: NodeId) -> Option<NodeId> {
        matches!(self[term].op, Primitive::Round(_)).then(|| self[term].args[0])
    }

    /// Whether a term is a sum that keeps its sign when it is rounded: its operands are floats of that width.
    pub fn keeps_sign(&self, term: NodeId, width: Width) -> bool {
        matches!(self[term].op, Primitive::Add | Primitive::Subtract)
            && (width == Width::Double || self[term].args.iter().all(|&arg| self.is_single(arg)))
    }

    /// `a - b`, or a term of the same sign.
    pub fn difference(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let difference = self.subtract(a, b);
        match (self[difference].op, &self[difference].args[..]) {
            (Primitive::Round(width), &[inner]) if self.keeps_sign(inner, width) => inner,
            _ => difference,
        }
    }

    pub fn compare(&mut self, comparison: Comparison, a: NodeId, b: NodeId) -> NodeId {
        let difference = self.difference(a, b);
        let sides = [Some((difference, 0.0)), self.exact_value(b).map(|limit| (a, limit))];
        let of_flag = |(flag, limit)| self.compare_flag(comparison, flag, limit, DEEPEST_FLAG);
        let known = sides.into_iter().flatten().find_map(of_flag);
        known.unwrap_or_else(|| self.make(Primitive::Test(comparison), &[difference]))
    }

    /// A flag that tests have set stands for those tests.
    fn compare_flag(&mut self, comparison: Comparison, flag: NodeId, limit: f64, depth: u32) -> Option<NodeId> {
        if let Some(value) = self.exact_value(flag).filter(|_| depth < DEEPEST_FLAG) {
            return Some(self.number(comparison.holds(value, limit).into()));
        }
        let (Primitive::Select, &[test, then, otherwise], 1..) = (self[flag].op, &self[flag].args[..], depth) else {
            return None;
        };
        let then = self.compare_flag(comparison, then, limit, depth - 1)?;
        let otherwise = self.compare_flag(comparison, otherwise, limit, depth - 1)?;
        Some(self.select(test, then, otherwise))
    }

    pub fn compare_with(&mut self, comparison: Comparison, a: NodeId, limit: f64) -> NodeId {
        let limit = self.number(limit);
        self.compare(comparison, a, limit)
    }

    pub fn select(&mut self, test: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        match self.exact_value(test) {
            Some(0.0) => otherwise,
            Some(_) => then,
            None if then == otherwise => then,
            // A box forks only at a test, so a `bool` input becomes one.
            None if matches!(self[test].op, Primitive::Input(_)) => {
                let test = self.compare_with(Comparison::NotEqual, test, 0.0);
                self.select(test, then, otherwise)
            }
            None => self.make(Primitive::Select, &[test, then, otherwise]),
        }
    }

    pub fn not(&mut self, test: NodeId) -> NodeId {
        let [no, yes] = [0.0, 1.0].map(|truth| self.number(truth));
        self.select(test, no, yes)
    }

    pub fn all(&mut self, tests: &[NodeId]) -> NodeId {
        let [no, yes] = [0.0, 1.0].map(|truth| self.number(truth));
        tests.iter().copied().rev().reduce(|rest, test| self.select(test, rest, no)).unwrap_or(yes)
    }

    pub fn any(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let yes = self.number(1.0);
        self.select(a, yes, b)
    }
}

impl Primitive {
    /// What holds the results of exact arithmetic on values of these lattices and ranges.
    pub fn lattice(self, of: impl Fn(usize) -> Option<Lattice>, ranges: &[Interval]) -> Option<Lattice> {
        match self {
            Self::Add | Self::Subtract => of(0)?.sum(of(1)?),
            Self::Multiply => of(0)?.product(of(1)?),
            Self::Divide if ranges[1].width() == 0.0 => of(0)?.divided_by(ranges[1].low),
            _ => None,
        }
    }
}
