//! A program's inputs and outputs. A vector or a rotator is one variable where the game has such types,
//! and three elsewhere.

use super::vectors::storage_of;
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::formula::{Component, Formula, Triple, scalar_name};
use crate::program::Type;
use crate::synthesis::builder::{Builder, Value};

fn storage(ty: Scalar) -> Type {
    match ty {
        Scalar::Float => Type::Float,
        Scalar::Int => Type::Int,
        Scalar::Bool => Type::Bool,
    }
}

/// One value for each of the formula's inputs.
pub fn inputs<'b>(code: &'b Builder, formula: &Formula, clamp: bool) -> Vec<Value<'b>> {
    let mut whole = None;
    let mut values = Vec::new();
    for (index, input) in formula.inputs.iter().enumerate() {
        let range = Interval::new(input.low, input.high);
        let value = match input.component.filter(|_| code.abilities.target.has_vectors) {
            Some(Component { of, axis }) => {
                let declared = whole
                    .filter(|_| axis > 0)
                    .unwrap_or_else(|| code.input(&input.name, index, storage_of(of), Interval::ANY));
                whole = Some(declared);
                declared.field(axis).assume(range)
            }
            None => code.input(&scalar_name(&input.name, input.component), index, storage(input.ty), range),
        };
        values.push(if clamp && input.ty != Scalar::Bool {
            value.assume(Interval::ANY).clamped_to(range)
        } else {
            value
        });
    }
    values
}

pub fn outputs<'b>(code: &'b Builder, formula: &Formula, mut values: Vec<Value<'b>>, careful: bool) {
    for (index, output) in formula.outputs.iter().enumerate() {
        if output.component == Some(Component { of: Triple::Rotator, axis: 0 }) {
            let units = whole_units(&values[index..index + 3], careful);
            values[index..index + 3].copy_from_slice(&units);
        }
        match output.component.filter(|_| code.abilities.target.has_vectors) {
            Some(Component { of, axis: 0 }) => {
                code.output(&output.name, storage_of(of), code.pack(storage_of(of), &values[index..index + 3]))
            }
            Some(_) => {}
            None => code.output(&scalar_name(&output.name, output.component), storage(output.ty), values[index]),
        }
    }
}

/// A rotator's angles as integers. Two of them may each be a unit off and stay within two units together,
/// which saves rounding them to the nearest.
pub fn whole_units<'b>(angles: &[Value<'b>], careful: bool) -> Vec<Value<'b>> {
    let is_fractional = |angle: &&Value| !angle.is_int() && angle.as_constant().is_none();
    let may_cut = !careful && angles.iter().filter(is_fractional).count() < 3;
    // Keeps the conversion inside an i32.
    let whole = |&angle: &Value<'b>| match angle.clamped_to(Interval::around_zero(2e9)) {
        angle if angle.is_int() => angle,
        angle if may_cut && angle.as_constant().is_none() => angle.stored_in_int(),
        angle => (angle + 0.5).floor(),
    };
    angles.iter().map(whole).collect()
}
