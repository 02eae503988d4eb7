//! Real numbers whose arithmetic adds nodes to a graph, so that an expansion reads as its formula.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::base::diagnostic::Span;
use crate::base::graph::{Comparison, Graph, NodeId, Real, Scalar};
use crate::formula::{Builtin, Literal, Op};

#[derive(Clone, Copy)]
pub struct Symbolic<'g> {
    pub graph: &'g RefCell<Graph<Op>>,
    pub node: NodeId,
    /// Given to every node that is made from this one.
    pub span: Span,
}

impl Symbolic<'_> {
    pub fn make(self, op: Op, args: &[Self], ty: Scalar) -> Self {
        let args: Vec<NodeId> = args.iter().map(|arg| arg.node).collect();
        Self { node: self.graph.borrow_mut().add(op, &args, ty, self.span), ..self }
    }

    /// A literal in the same graph. It stands for the shortest decimal that gives `value`.
    pub fn number(self, value: f64) -> Self {
        let literal = Literal::Decimal { digits: value.abs().to_string().into(), value: Real(value.abs()) };
        let size = self.make(Op::Literal(literal), &[], Scalar::Float);
        if value < 0.0 { -size } else { size }
    }

    /// Calls `builtin` on this term and `more`.
    pub fn call(self, builtin: Builtin, more: &[Self]) -> Self {
        self.make(Op::Call(builtin), &[&[self], more].concat(), Scalar::Float)
    }

    pub fn sqrt(self) -> Self {
        self.call(Builtin::Sqrt, &[])
    }

    pub fn if_below(self, limit: f64, then: Self, otherwise: Self) -> Self {
        let is_below = self.make(Op::Compare(Comparison::Less), &[self, self.number(limit)], Scalar::Bool);
        self.make(Op::If, &[is_below, then, otherwise], Scalar::Float)
    }
}

impl Neg for Symbolic<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.make(Op::Negate, &[self], Scalar::Float)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident $op:ident;)+) => {$(
        impl $operator for Symbolic<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.make(Op::$op, &[self, other], Scalar::Float)
            }
        }

        impl $operator<f64> for Symbolic<'_> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                self.$method(self.number(other))
            }
        }
    )+};
}

arithmetic! {
    Add add Add;
    Sub sub Subtract;
    Mul mul Multiply;
    Div div Divide;
}
