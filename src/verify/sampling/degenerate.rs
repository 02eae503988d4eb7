//! The vectors and rotators at which geometry breaks down, and which chance alone would never give.

use super::random::Random;
use super::space::Axis;
use crate::formula::{TURN, Triple};

const QUARTER_TURN: f64 = TURN / 4.0;

/// The position of a vector's or a rotator's first component among the inputs.
#[derive(Clone, Copy)]
pub struct TripleInput {
    pub start: usize,
    pub of: Triple,
}

/// Makes some of the vectors and rotators in `point` special, or nearly so.
pub fn degenerate(triples: &[TripleInput], axes: &[Axis], point: &mut [f64], random: &mut Random) {
    let blur = if random.one_in(2) { 0.0 } else { random.scale(6..28) };
    for (index, &TripleInput { start, of }) in triples.iter().enumerate() {
        let at = |start: usize| [0, 1, 2].map(|axis| point[start + axis]);
        let earlier: Vec<[f64; 3]> =
            triples[..index].iter().filter(|other| other.of == of).map(|other| at(other.start)).collect();
        let special = match of {
            Triple::Vector => vector(at(start), &earlier, random),
            Triple::Rotator => rotator(at(start), &earlier, random),
        };
        for (input, value) in (start..).zip(special) {
            point[input] = axes[input].snap(value + blur * axes[input].width() * random.signed());
        }
    }
}

fn vector(own: [f64; 3], earlier: &[[f64; 3]], random: &mut Random) -> [f64; 3] {
    let mut any_earlier = || if earlier.is_empty() { own } else { earlier[random.below(earlier.len())] };
    let (first, second) = (any_earlier(), any_earlier());
    let (axis, factor) = (random.below(3), random.signed());
    let per_axis = |value: &dyn Fn(usize) -> f64| [0, 1, 2].map(value);
    match random.below(10) {
        0 => [0.0; 3],
        1 => per_axis(&|index| if index == axis { own[index] } else { 0.0 }),
        // Straight up or down: by itself, or as seen from another point.
        2 => [0.0, 0.0, own[2]],
        3 => [first[0], first[1], own[2]],
        4 => first,
        5 => first.map(|component| -component),
        // Parallel or opposite to another, or in line with two others.
        6 => first.map(|component| component * factor),
        7 => per_axis(&|index| first[index] + (second[index] - first[index]) * factor),
        _ => own,
    }
}

fn rotator(own: [f64; 3], earlier: &[[f64; 3]], random: &mut Random) -> [f64; 3] {
    let other = if earlier.is_empty() { own } else { earlier[random.below(earlier.len())] };
    let pole = QUARTER_TURN.copysign(own[0]);
    match random.below(9) {
        0 => [0.0; 3],
        1 => own.map(|angle| (angle / QUARTER_TURN).round() * QUARTER_TURN),
        2 => [pole, own[1], own[2]],
        3 => other,
        // Half a turn from another.
        4 => [other[0], other[1] - (TURN / 2.0).copysign(other[1]), other[2]],
        // After the other, this one ends up looking straight up or down.
        5 => [QUARTER_TURN.copysign(other[0]) - other[0], 0.0, own[2]],
        6 => [own[0], own[1], 0.0],
        _ => own,
    }
}
