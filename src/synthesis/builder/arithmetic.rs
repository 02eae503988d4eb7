//! The four operations, on values and on plain numbers alike.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Atom, NewtonRoot, Value, fingerprint};
use crate::base::float::to_f32;
use crate::base::graph::Comparison;
use crate::base::interval::Interval;
use crate::program::{Expr, Native, Operator, Type};

/// Lets one piece of code give an exact value (f64), the game's value (f32) and the script for it ([`Value`]).
pub trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
    /// A constant of the same kind.
    fn constant(self, value: f64) -> Self;
    /// 0 below zero.
    fn square_root(self) -> Self;
    /// A division that cannot stop a script.
    fn over(self, divisor: Self) -> Self {
        self / divisor
    }
    /// A positive power, which is 0 below zero.
    fn raised_to(self, exponent: f64) -> Self;
}

macro_rules! plain_number {
    ($float:ty, $pow:path) => {
        impl Number for $float {
            fn constant(self, value: f64) -> Self {
                value as Self
            }

            fn square_root(self) -> Self {
                self.max(0.0).sqrt()
            }

            fn raised_to(self, exponent: f64) -> Self {
                $pow(self.max(0.0), exponent as Self)
            }
        }
    };
}

plain_number!(f64, pxfm::f_pow);
plain_number!(f32, pxfm::f_powf);

impl Number for Value<'_> {
    fn constant(self, value: f64) -> Self {
        self.code.float(value)
    }

    fn square_root(self) -> Self {
        let root = |x: Self| self.code.native(Native::Sqrt, &[x], x.range.sqrt().rounded());
        match self.as_constant() {
            Some(value) => self.constant(value.square_root()),
            None if !self.code.abilities.has(Native::Sqrt) => NewtonRoot::precise(self.range).write(self),
            None if self.code.abilities.prefers(Native::Max) => root(self.at_least(0.0)),
            None => self.split((Comparison::Less, 0.0), |_| self.constant(0.0), root),
        }
    }

    fn over(self, divisor: Self) -> Self {
        self.divided_or_zero(divisor)
    }

    fn raised_to(self, exponent: f64) -> Self {
        let range = self.range.map(|x| x.raised_to(to_f32(exponent))).rounded();
        self.code.native(Native::Pow, &[self.at_least(0.0), self.constant(exponent)], range)
    }
}

/// `scale * x + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub scale: f64,
    pub offset: f64,
}

impl Affine {
    pub const IDENTITY: Self = Self { scale: 1.0, offset: 0.0 };

    pub fn scaling(scale: f64) -> Self {
        Self { scale, offset: 0.0 }
    }

    pub fn at(self, x: f64) -> f64 {
        self.scale * x + self.offset
    }

    pub fn inverse_at(self, y: f64) -> f64 {
        (y - self.offset) / self.scale
    }

    /// `self` applied to the result of `inner`.
    pub fn after(self, inner: Self) -> Self {
        Self { scale: self.scale * inner.scale, offset: self.at(inner.offset) }
    }

    pub fn apply(self, x: Value<'_>) -> Value<'_> {
        x.scaled(self.scale) + self.offset
    }

    /// The whole number or short decimal to divide by, where that is clearer or more exact than to multiply.
    pub fn divisor_for(scale: f64) -> Option<f64> {
        let divisor = to_f32(1.0 / scale);
        let is_exact = (divisor * scale - 1.0).abs() < 1e-15; // A few ulps of f64.
        // `x / 8` reads better than `x * 0.125`.
        (is_exact && (to_f32(scale) != scale || scale.abs() < 0.25)).then_some(divisor)
    }
}

impl<'b> Value<'b> {
    pub fn scaled(self, scale: f64) -> Self {
        // Folded conversions such as degrees to radians and back land a rounding away from 1.
        if (scale.abs() - 1.0).abs() < 1e-14 {
            return self * scale.signum();
        }
        Affine::divisor_for(scale).map_or_else(|| self * scale, |divisor| self / divisor)
    }

    pub fn to_float(self) -> Self {
        match self.atom {
            _ if self.ty == Type::Float => self,
            Atom::Constant(value) => self.code.float(value),
            Atom::Variable(variable) => {
                let copy = fingerprint(("float", self.fingerprint));
                self.code.compute(copy, Type::Float, self.range.rounded(), Expr::Var(variable))
            }
        }
    }

    /// `x + 0.0`, which is otherwise never written.
    pub fn without_negative_zero(self) -> Self {
        if self.ty != Type::Float || self.as_constant().is_some() {
            return self;
        }
        let expr = Expr::Arithmetic(Operator::Add, Box::new(self.operand_of(self.ty)), Box::new(Expr::Float(0.0)));
        self.code.compute(fingerprint(("plus zero", self.fingerprint)), self.ty, self.range, expr)
    }

    /// A product that the caller knows to lie in `range`, so that integers stay integers whatever their own bounds.
    pub fn times_within(self, other: Self, range: Interval) -> Self {
        self.arithmetic(Operator::Multiply, other, range)
    }

    /// The same for a sum.
    pub fn plus_within(self, other: Self, range: Interval) -> Self {
        self.arithmetic(Operator::Add, other, range)
    }

    /// The same for a difference.
    pub fn minus_within(self, other: Self, range: Interval) -> Self {
        self.arithmetic(Operator::Subtract, other, range)
    }

    /// The quotient of two integers without its fraction, for a target that divides them so.
    pub fn integer_division(self, divisor: Self) -> Self {
        let range = (self.range / divisor.range).meet(Interval::around_zero(self.range.magnitude())).map(f64::trunc);
        if range.width() == 0.0 {
            return self.code.int(range.low);
        }
        self.shortcut(Operator::Divide, divisor).unwrap_or_else(|| {
            let [left, right] = [self, divisor].map(|side| Box::new(side.operand_of(Type::Int)));
            let recipe = fingerprint(("whole quotient", self.fingerprint, divisor.fingerprint));
            self.code.compute(recipe, Type::Int, range, Expr::Arithmetic(Operator::Divide, left, right))
        })
    }

    /// By repeated squaring.
    pub fn to_whole_power(self, exponent: u32) -> Self {
        match exponent {
            0 => self.constant(1.0),
            1 => self,
            _ if exponent % 2 == 1 => self.to_whole_power(exponent - 1) * self,
            _ => {
                let half = self.to_whole_power(exponent / 2);
                half * half
            }
        }
    }

    /// `x`, if this is `-x`.
    fn without_minus(self) -> Option<Self> {
        let Atom::Variable(variable) = self.atom else { return None };
        let (atom, fingerprint) = *self.code.state.borrow().negated.get(&variable)?;
        Some(Self { atom, fingerprint, range: -self.range, ..self })
    }

    fn shortcut(self, operator: Operator, other: Self) -> Option<Self> {
        use Operator::*;
        match (operator, self.as_constant(), other.as_constant()) {
            (Add | Subtract, _, Some(0.0)) | (Multiply | Divide, _, Some(1.0)) => Some(self),
            (Add, Some(0.0), _) | (Multiply, Some(1.0), _) => Some(other),
            (Multiply | Divide, _, Some(-1.0)) => Some(-self),
            (Subtract, Some(0.0), _) | (Multiply, Some(-1.0), _) => Some(-other),
            (Multiply | Divide, Some(0.0), _) => Some(self),
            (Multiply, _, Some(0.0)) => Some(other),
            (Add, ..) => {
                let right = other.without_minus().map(|positive| self - positive);
                right.or_else(|| self.without_minus().map(|positive| other - positive))
            }
            (Subtract, ..) => other.without_minus().map(|positive| self + positive),
            _ => None,
        }
    }

    fn arithmetic(self, operator: Operator, other: Self, known: Interval) -> Self {
        if let Some(result) = self.shortcut(operator, other) {
            return result;
        }
        let exact = |a: Interval, b: Interval| match operator {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply if self.fingerprint == other.fingerprint => a.square(),
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
        };
        let whole = exact(self.range, other.range).meet(known);
        let both_int = self.is_int() && other.is_int();
        let stays_int =
            both_int && operator != Operator::Divide && Interval::new(i32::MIN.into(), i32::MAX.into()).covers(whole);
        let (ty, range) = if stays_int {
            (Type::Int, whole)
        } else {
            (Type::Float, exact(self.range.rounded(), other.range.rounded()).rounded())
        };
        let (left, right) = match (self.as_constant(), other.as_constant()) {
            (Some(_), Some(_)) if stays_int => return self.code.int(range.low),
            (Some(_), Some(_)) => return self.code.float(range.low),
            (None, None) if both_int && !stays_int => (self.to_float(), other),
            _ => (self, other),
        };
        let mut sources = [left.fingerprint, right.fingerprint];
        if matches!(operator, Operator::Add | Operator::Multiply) {
            sources.sort_unstable();
        }
        let expr = Expr::Arithmetic(operator, Box::new(left.operand_of(ty)), Box::new(right.operand_of(ty)));
        self.code.compute(fingerprint((operator, sources, ty)), ty, range, expr)
    }
}

impl Neg for Value<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        if let Some(value) = self.as_constant() {
            return self.code.constant(0.0 - value, self.ty);
        }
        if self.is_int() && self.range.low == f64::from(i32::MIN) {
            return -self.to_float();
        }
        self.without_minus().unwrap_or_else(|| {
            let expr = Expr::Negate(Box::new(self.operand_of(self.ty)));
            let negation = self.code.compute(fingerprint(("negate", self.fingerprint)), self.ty, -self.range, expr);
            if let Atom::Variable(variable) = negation.atom {
                self.code.state.borrow_mut().negated.insert(variable, (self.atom, self.fingerprint));
            }
            negation
        })
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operator:ident;)+) => {$(
        impl $name for Value<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.arithmetic(Operator::$operator, other, Interval::ANY)
            }
        }

        impl $name<f64> for Value<'_> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                self.arithmetic(Operator::$operator, self.code.float(other), Interval::ANY)
            }
        }

        impl<'b> $name<Value<'b>> for f64 {
            type Output = Value<'b>;

            fn $method(self, other: Value<'b>) -> Value<'b> {
                other.code.float(self).arithmetic(Operator::$operator, other, Interval::ANY)
            }
        }
    )+};
}

// `/` has no guard: see `divided_or_zero`.
operators! { Add add Add; Sub sub Subtract; Mul mul Multiply; Div div Divide; }
