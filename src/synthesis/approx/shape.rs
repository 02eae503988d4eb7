//! Small expressions in one variable: the changes of variable that a fit is made in.

use std::ops::{Add, Div, Mul, Sub};
use std::rc::Rc;

use crate::base::float::to_f32;
use crate::program::{Native, Operator};
use crate::synthesis::builder::{Abilities, Number};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    X,
    Constant(f64),
    Binary(Operator, Rc<Shape>, Rc<Shape>),
    Root(Rc<Shape>),
    Power(Rc<Shape>, f64),
}

impl Shape {
    /// `x - origin`. With `precise`, an origin that f32 cannot hold is subtracted in two parts.
    pub fn from_origin(origin: f64, precise: bool) -> Self {
        let rest = if precise { origin - to_f32(origin) } else { 0.0 };
        Self::X - origin - if rest.abs() > origin.abs() * 1e-13 { rest } else { 0.0 } // Less is f64's own rounding.
    }

    pub fn squared(self) -> Self {
        self.clone() * self
    }

    pub fn root(self) -> Self {
        Self::Root(Rc::new(self))
    }

    /// The square root taken `count` times, in one call where the game has powers.
    pub fn roots(self, count: u32, abilities: Abilities) -> Self {
        if count > 1 && abilities.has(Native::Pow) {
            return Self::Power(Rc::new(self), 1.0 / f64::from(1 << count));
        }
        (0..count).fold(self, |shape, _| shape.root())
    }

    pub fn evaluate<T: Number>(&self, x: T) -> T {
        match self {
            Self::X => x,
            Self::Constant(value) => x.constant(*value),
            Self::Root(inner) => inner.evaluate(x).square_root(),
            Self::Power(inner, exponent) => inner.evaluate(x).raised_to(*exponent),
            Self::Binary(operator, left, right) => {
                let a = left.evaluate(x);
                let b = if left == right { a } else { right.evaluate(x) };
                match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    Operator::Divide => a.over(b),
                }
            }
        }
    }

    /// The operations that reading each of `shapes` once takes, with shared parts assigned to a variable.
    pub fn operations<'s>(shapes: impl Iterator<Item = &'s Shape>, abilities: Abilities) -> u32 {
        let alone = abilities.target.calls_stand_alone;
        let mut assigned: Vec<(&Shape, bool)> = Vec::new();
        let mut pending: Vec<(&Shape, bool)> = shapes.map(|shape| (shape, false)).collect();
        while let Some((shape, is_argument)) = pending.pop() {
            if let Some(seen) = assigned.iter_mut().find(|(seen, _)| *seen == shape) {
                seen.1 = true;
                continue;
            }
            match shape {
                Self::X | Self::Constant(_) => continue,
                Self::Binary(_, left, right) => pending.extend([(&**left, false), (&**right, false)]),
                Self::Root(inner) | Self::Power(inner, _) => pending.push((inner, true)),
            }
            assigned.push((shape, alone && (is_argument || matches!(shape, Self::Root(_) | Self::Power(..)))));
        }
        let costs = abilities.target.costs;
        let cost = |shape: &Shape| match shape {
            Self::Binary(Operator::Divide, ..) => costs.division,
            Self::Root(_) => abilities.square_root_cost(),
            Self::Power(..) => costs.call,
            _ => 1,
        };
        assigned.iter().map(|&(shape, is_assigned)| cost(shape) + u32::from(is_assigned)).sum()
    }

    fn combine(self, operator: Operator, other: Self) -> Self {
        match (operator, &self, &other) {
            (Operator::Add | Operator::Subtract, _, Self::Constant(0.0)) => self,
            (Operator::Multiply | Operator::Divide, _, Self::Constant(1.0)) => self,
            (Operator::Multiply, Self::Constant(1.0), _) => other,
            _ => Self::Binary(operator, Rc::new(self), Rc::new(other)),
        }
    }
}

impl From<f64> for Shape {
    fn from(value: f64) -> Self {
        Self::Constant(to_f32(value))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operator:ident;)+) => {$(
        impl<T: Into<Shape>> $name<T> for Shape {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.combine(Operator::$operator, other.into())
            }
        }
    )+};
}

operators! { Add add Add; Sub sub Subtract; Mul mul Multiply; Div div Divide; }
