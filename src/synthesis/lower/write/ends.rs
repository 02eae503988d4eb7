//! A program's inputs and outputs. A vector or a rotator is one variable where the game has such types,
//! and three elsewhere.

use super::vectors::storage_of;
use crate::base::float::LARGEST_IN_I32;
use crate::base::graph::Comparison::{Greater, Less};
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::formula::{Component, Formula, OutOfRange, Triple, scalar_name};
use crate::program::Type;
use crate::synthesis::builder::{Builder, Value};
use crate::synthesis::functions::{Remainder, whole_remainder};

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
        let anything = value.assume(Interval::ANY);
        values.push(match input.out_of_range {
            OutOfRange::Wrapped => wrapped(anything, range, input.period()),
            OutOfRange::Clamped => anything.clamped_to(range),
            OutOfRange::Unspecified if clamp && input.ty != Scalar::Bool => anything.clamped_to(range),
            OutOfRange::Unspecified => value,
        });
    }
    values
}

/// A value in range is left as it is.
fn wrapped<'b>(x: Value<'b>, range: Interval, period: f64) -> Value<'b> {
    // Each side is measured from the far end, so that it is positive, where every engine divides and converts alike.
    let sides = |above: &dyn Fn(Value<'b>) -> Value<'b>, below: &dyn Fn(Value<'b>) -> Value<'b>| {
        x.split((Greater, range.high), above, |x| x.split((Less, range.low), below, |x| x))
    };
    if x.is_int() {
        let [low, high, period] = [range.low, range.high, period].map(|value| x.code.int(value));
        let (ints, distances) = (Interval::around_zero(i32::MAX.into()), Interval::new(0.0, i32::MAX.into()));
        let rest = |to: Value<'b>, from: Value<'b>| {
            let distance = to.assume(ints).minus_within(from.assume(ints), distances).assume(distances);
            whole_remainder(distance, period, Remainder { keeps_sign: true })
        };
        return sides(&|x| low + rest(x, low), &|x| high - rest(high, x)).assume(range);
    }
    let whole_periods =
        |distance: Value<'b>| (distance / period).assume(Interval::new(0.0, LARGEST_IN_I32)).floor() * period;
    let moved = sides(&|x| x - whole_periods(x - range.low), &|x| x + whole_periods(range.high - x));
    // Rounding may leave it a float outside, and a count past 32 bits anywhere.
    moved.assume(Interval::ANY).clamped_to(range)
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
