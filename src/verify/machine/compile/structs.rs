//! Compiles operations on structs, whose fields lie in neighbouring registers.

use super::{Compiler, Place};
use crate::base::graph::Comparison;
use crate::program::{Native, Operator, Type, VarId};
use crate::verify::machine::code::{Computation, Instruction, Register};

/// A number stands for each field alike.
pub fn field((register, ty): Place, index: usize) -> Place {
    (if ty.is_struct() { register + index } else { register }, ty.scalar())
}

impl Compiler<'_> {
    pub(super) fn pack(&mut self, ty: Type, mut field_at: impl FnMut(&mut Self, usize) -> Place) -> Place {
        let first = self.fresh(ty);
        for index in 0..ty.width() {
            let value = field_at(self, index);
            let from = self.convert(value, ty.scalar());
            self.steps.push(Instruction::Compute(first + index, Computation::Copy(from)));
        }
        (first, ty)
    }

    /// Structs are equal when all of their fields are, and unequal otherwise.
    pub(super) fn compare_structs(&mut self, comparison: Comparison, left: Place, right: Place) -> Place {
        let mut differences = self.constant(0);
        for index in 0..left.1.width() {
            let (differs, _) = self.compare(Comparison::NotEqual, field(left, index), field(right, index));
            differences = self.compute(Computation::Int(Operator::Add, differences, differs));
        }
        let zero = self.constant(0);
        (self.compute(Computation::CompareInts(comparison, differences, zero)), Type::Bool)
    }

    pub(super) fn spatial(&mut self, native: Native, arguments: [Register; 3]) -> Place {
        let result = self.fresh(native.result());
        self.steps.push(Instruction::Spatial { result, native, arguments });
        (result, native.result())
    }

    pub(super) fn set_axes(&mut self, axes: [VarId; 3], native: Native, rotator: Register) {
        for (axis, variable) in axes.into_iter().enumerate() {
            let (unit, _) = self.pack(Type::Vector, |compiler, index| {
                (compiler.constant(f32::from(index == axis).to_bits()), Type::Float)
            });
            let turned = self.spatial(native, [unit, rotator, rotator]);
            self.store(self.variables[variable.0], turned);
        }
        self.uncharged += 1;
    }

    fn fresh(&mut self, ty: Type) -> Register {
        let first = self.initial.len();
        self.initial.resize(first + ty.width(), 0);
        first
    }
}
