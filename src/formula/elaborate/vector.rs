//! The functions of vectors, written out for their components.

use super::symbolic::Symbolic;

/// A shorter vector has no direction, as in Unreal's own `Normal`.
pub const SHORTEST: f64 = 1e-4;

pub type Vector<'g> = [Symbolic<'g>; 3];

pub fn dot<'g, const COUNT: usize>(a: [Symbolic<'g>; COUNT], b: [Symbolic<'g>; COUNT]) -> Symbolic<'g> {
    (1..COUNT).fold(a[0] * b[0], |sum, axis| sum + a[axis] * b[axis])
}

pub fn cross<'g>([ax, ay, az]: Vector<'g>, [bx, by, bz]: Vector<'g>) -> Vector<'g> {
    [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]
}

pub fn length(v: Vector) -> Symbolic {
    dot(v, v).sqrt()
}

pub fn normalize(v: Vector) -> Vector {
    let length = length(v);
    v.map(|component| length.if_below(SHORTEST, length.number(0.0), component / length))
}
