//! Vector operations as the game's own.

use super::ends::whole_units;
use crate::base::graph::Comparison::{Equal, Less};
use crate::base::interval::Interval;
use crate::formula::{Spatial, Triple};
use crate::program::{Native, Operator, Type};
use crate::synthesis::builder::{Builder, Value};

pub fn storage_of(triple: Triple) -> Type {
    if triple == Triple::Vector { Type::Vector } else { Type::Rotator }
}

/// The whole result of `operation` on the components `args`.
pub fn native<'b>(code: &'b Builder, operation: Spatial, args: &[Value<'b>]) -> Value<'b> {
    let vector = |place: usize| code.pack(Type::Vector, &args[3 * place..3 * place + 3]);
    let rotator = |place: usize| code.pack(Type::Rotator, &whole_units(&args[3 * place..3 * place + 3], true));
    let call = |native: Native, args: &[Value<'b>]| code.native(native, args, Interval::ANY);
    let axis = |index: usize| code.pack(Type::Vector, &[0, 1, 2].map(|place| code.float(f64::from(place == index))));
    match operation {
        Spatial::Add => vector(0).spatial(Operator::Add, vector(1)),
        Spatial::Subtract => vector(0).spatial(Operator::Subtract, vector(1)),
        Spatial::Multiply => vector(0).spatial(Operator::Multiply, vector(1)),
        Spatial::Negate => -vector(0),
        Spatial::Scale => vector(0).spatial(Operator::Multiply, args[3]),
        Spatial::Divide => {
            let zero = |_| code.pack(Type::Vector, &[code.float(0.0); 3]);
            args[3].split((Equal, 0.0), zero, |divisor| vector(0).spatial(Operator::Divide, divisor))
        }
        Spatial::Dot if vector(0).is_same(vector(1)) && code.abilities.has(Native::LengthSquared) => {
            call(Native::LengthSquared, &[vector(0)])
        }
        Spatial::Dot => call(Native::Dot, &[vector(0), vector(1)]),
        Spatial::Cross => call(Native::Cross, &[vector(0), vector(1)]),
        Spatial::Length => call(Native::Length, &[vector(0)]),
        Spatial::Normalize => call(Native::Normal, &[vector(0)]),
        Spatial::Rotation => call(Native::Rotation, &[vector(0)]),
        Spatial::Direction => call(Native::Direction, &[rotator(0)]),
        Spatial::Rotate => call(Native::Rotate, &[vector(0), rotator(1)]),
        Spatial::Unrotate => call(Native::Unrotate, &[vector(0), rotator(1)]),
        Spatial::Compose => {
            let turned = |index: usize| call(Native::Rotate, &[axis(index), rotator(1)]);
            let axes = [call(Native::Direction, &[rotator(1)]), turned(1), turned(2)];
            call(Native::OrthoRotation, &axes.map(|axis| call(Native::Rotate, &[axis, rotator(0)])))
        }
        Spatial::Slerp => {
            let [from, to] = [0, 1].map(|place| call(Native::QuatFromRotator, &[rotator(place)]));
            let blend = if code.abilities.has(Native::QuatSlerpShortest) {
                call(Native::QuatSlerpShortest, &[from, to, args[6]])
            } else {
                call(Native::QuatSlerp, &[from, on_near_side(to, from), args[6]])
            };
            call(Native::QuatToRotator, &[blend])
        }
    }
}

/// A quaternion and its negation are one orientation, and only the nearer gives the shortest path.
fn on_near_side<'b>(quaternion: Value<'b>, other: Value<'b>) -> Value<'b> {
    let [x, y, z, w] = [0, 1, 2, 3].map(|axis| quaternion.field(axis) * other.field(axis));
    let negated = |_| quaternion.code.pack(Type::Quat, &[0, 1, 2, 3].map(|axis| -quaternion.field(axis)));
    (x + y + z + w).split((Less, 0.0), negated, |_| quaternion)
}
