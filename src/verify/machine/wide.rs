//! The floats of a wide program, which are f64 however its steps are rounded. Integers and control flow are as in any
//! other program.

use std::array::from_fn;

use super::Trap;
use super::code::{Computation, Register};
use super::execute::{Chunk, mix};
use super::lanes::{LANES, Lanes, Word, indices, update};
use crate::base::float::{Width, to_f32};
use crate::program::{Native, Operator, Type};

pub type Doubles = [f64; LANES];

impl Chunk<'_> {
    pub(super) fn is_wide(&self) -> bool {
        !self.doubles.is_empty()
    }

    /// As a step leaves them.
    pub(super) fn stepped(&self, values: Doubles) -> Doubles {
        if self.width == Width::Single { values.map(to_f32) } else { values }
    }

    pub(super) fn widen(&mut self, register: Register) {
        self.doubles[register] = self.registers[register].map(|bits| f32::unpack(bits).into());
    }

    #[inline(never)]
    pub(super) fn store_wide(&mut self, to: Register, from: Register) {
        let (old, new) = (&self.doubles[to], &self.doubles[from]);
        self.doubles[to] = from_fn(|lane| if self.active[lane] == 0 { old[lane] } else { new[lane] });
    }

    #[inline(never)]
    pub(super) fn compute_wide(&mut self, to: Register, operation: Computation) {
        match operation {
            Computation::Float(operator, a, b) => self.wide_arithmetic(to, operator, [a, b]),
            Computation::CompareFloats(comparison, a, b) => {
                let (a, b) = (&self.doubles[a], &self.doubles[b]);
                self.registers[to] = from_fn(|lane| comparison.holds(a[lane], b[lane]).into());
            }
            Computation::NegateFloat(a) => self.doubles[to] = self.doubles[a].map(|a| -a),
            Computation::IntToFloat(a) => self.doubles[to] = self.registers[a].map(|bits| i32::unpack(bits).into()),
            Computation::FloatToInt(a) => {
                self.registers[to] = self.doubles[a].map(|a| (a as i32).pack());
                update(&mut self.conversions, &self.active, &self.registers[to], mix);
                self.trap(self.lanes_where(a, |a| f64::from(a as i32) != a.trunc()), Trap::ConversionOverflow);
            }
            Computation::Native(native, arguments) => self.wide_call(to, native, arguments),
            _ => self.compute(to, operation),
        }
    }

    fn lanes_where(&self, register: Register, test: impl Fn(f64) -> bool) -> Lanes {
        from_fn(|lane| if test(self.doubles[register][lane]) { self.active[lane] } else { 0 })
    }

    fn wide_arithmetic(&mut self, to: Register, operator: Operator, [a, b]: [Register; 2]) {
        if operator == Operator::Divide {
            self.trap(self.lanes_where(b, |divisor| divisor == 0.0), Trap::DivisionByZero);
        }
        let (a, b) = (&self.doubles[a], &self.doubles[b]);
        self.doubles[to] = self.stepped(match operator {
            Operator::Add => from_fn(|lane| a[lane] + b[lane]),
            Operator::Subtract => from_fn(|lane| a[lane] - b[lane]),
            Operator::Multiply => from_fn(|lane| a[lane] * b[lane]),
            Operator::Divide => from_fn(|lane| a[lane] / b[lane]),
        });
    }

    /// The call in f32 finds any trap. With f64 steps, its result is then worked out again.
    fn wide_call(&mut self, to: Register, native: Native, arguments: [Register; 3]) {
        for (&register, _) in arguments.iter().zip(native.parameters()).filter(|(_, ty)| **ty == Type::Float) {
            self.registers[register] = self.doubles[register].map(|value| (value as f32).pack());
        }
        let given = arguments.map(|register| self.registers[register]);
        self.compute(to, Computation::Native(native, arguments));
        self.widen(to);
        for lane in indices(self.active).filter(|_| self.width == Width::Double) {
            let precise = native.of_doubles(given.each_ref().map(|lanes| f32::unpack(lanes[lane]).into()));
            self.doubles[to][lane] = precise.unwrap_or(self.doubles[to][lane]);
        }
    }
}
