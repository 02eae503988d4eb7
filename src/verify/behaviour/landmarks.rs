//! The results that must be right bit for bit.

use super::{Lapse, Property};
use crate::base::float::to_f32;
use crate::base::graph::{Node, NodeId, Scalar};
use crate::formula::{Builtin, Op, Output};
use crate::verify::machine::Machine;
use crate::verify::reference::{Reference, has_seam, is_step, values_at};
use crate::verify::sampling::{Sample, Space, run};

/// An exponential's slope at 0 is right within this share.
pub const SLOPE_TOLERANCE: f64 = 0.005;
/// The exponents at which that is looked at: a step of 0.5 a second, taken 250 and 17 times a second.
const SMALL_EXPONENTS: [f64; 2] = [0.002, 0.03];
const MOST_SLOPES: usize = 16;

#[derive(Clone, Debug)]
pub struct Landmark {
    pub property: Property,
    pub input: Vec<f64>,
    pub output: usize,
    pub value: f64,
    /// 0, except at the points that stand for a slope.
    pub slack: f64,
}

/// The whole number that a value is, as far as its `error` lets anyone tell. The sine of the float nearest to a quarter
/// turn counts as 1.
pub fn as_whole(value: f64, error: f64) -> Option<f64> {
    let whole = value.round() + 0.0;
    let reach = (1e-9 * whole.abs()).min(1e-6).max(error);
    ((value - whole).abs() <= reach && reach < 1e-3 && to_f32(whole) == whole).then_some(whole)
}

pub(super) fn find(reference: &Reference, space: &Space, special: &Sample) -> Vec<Landmark> {
    let formula = reference.formula;
    let has_jumps =
        reference.nodes().any(|(id, node)| !reference.is_constant(id) && (is_step(&node.op) || has_seam(&node.op)));
    // One input can always be tested for. Otherwise no more is asked than f32 makes of the formula as written.
    let is_always_possible = formula.inputs.len() == 1 && !has_jumps;
    let functions_of = |output: &Output| {
        let is_needed = formula.graph.needed_by([output.node]);
        let functions = reference
            .nodes()
            .filter(|(id, node)| is_needed[id.index()] && !reference.is_constant(*id) && is_transcendental(node));
        Vec::from_iter(functions.map(|(id, _)| id.index()))
    };
    let functions = Vec::from_iter(formula.outputs.iter().map(functions_of));
    let (mut landmarks, mut rounded) = (Vec::new(), vec![0.0; formula.graph.len()]);
    for index in 0..special.len() {
        let input = special.points.get(index);
        let is_requested = formula.inputs.iter().zip(&input).any(|(input, value)| input.exact.contains(value));
        reference.round_each_step(&input, &mut rounded);
        for (output, declared) in formula.outputs.iter().enumerate().filter(|(_, output)| !output.is_rotator()) {
            let (exact, error) = (special.exact[output][index], special.reference_errors[output][index]);
            // Otherwise a whole result is a coincidence, as in `32 * cosd(1200)`.
            let are_functions_whole = functions[output].iter().all(|&node| rounded[node].fract() == 0.0);
            let is_neutral = are_functions_whole && !functions[output].is_empty();
            let passed_through = input.iter().map(|x| x.copysign(exact)).find(|x| (x - exact).abs() <= 2.0 * error);
            let value = as_whole(exact, 2.0 * error)
                .or(passed_through.filter(|_| is_neutral && error < exact.abs() * 1e-9))
                .or((is_requested && formula.inputs.len() == 1).then(|| to_f32(exact)));
            let is_possible = |&value: &f64| {
                value.is_finite()
                    && (is_always_possible
                        || is_requested && formula.inputs.len() == 1
                        || rounded[declared.node.index()] == value
                            && (are_functions_whole || is_requested || formula.inputs.len() == 1))
            };
            let property = if is_requested { Property::Requested } else { Property::Landmarks };
            landmarks.extend(value.filter(is_possible).map(|value| Landmark {
                property,
                input: input.clone(),
                output,
                value,
                slack: 0.0,
            }));
        }
    }
    let slopes = landmarks.iter().flat_map(|landmark| slopes_at(reference, space, landmark));
    let slopes = Vec::from_iter(slopes.take(MOST_SLOPES));
    [landmarks, slopes].concat()
}

fn is_transcendental(node: &Node<Op>) -> bool {
    use Builtin::*;
    let is_plain = |builtin| {
        matches!(builtin, Abs | Sign | Floor | Ceil | Round | Trunc | Min | Max | Clamp | Lerp | Smoothstep | Sqrt)
            || matches!(builtin, Hypot | Frac | Mod | Wrap | Deg | Rad)
    };
    matches!(node.op, Op::Table(_) | Op::Root(_)) || matches!(node.op, Op::Call(builtin) if !is_plain(builtin))
}

/// Points just beside a landmark at which an exponential starts from 1.
fn slopes_at(reference: &Reference, space: &Space, landmark: &Landmark) -> Vec<Landmark> {
    let is_exponential = |(id, node): &(NodeId, &Node<Op>)| match node.op {
        _ if reference.is_constant(*id) => false,
        Op::Call(Builtin::Pow) => reference.is_constant(node.args[0]),
        _ => matches!(node.op, Op::Call(Builtin::Exp | Builtin::Exp2 | Builtin::Exp10)),
    };
    let exponentials = Vec::from_iter(reference.nodes().filter(is_exponential).map(|(id, _)| id.index()));
    if exponentials.is_empty() || reference.formula.outputs[landmark.output].ty != Scalar::Float {
        return Vec::new();
    }
    let start = values_at(reference.formula, &landmark.input);
    let mut slopes = Vec::new();
    for (moved, axis) in space.axes.iter().enumerate().filter(|(_, axis)| !axis.is_whole) {
        let beside = |distance: f64| {
            let mut point = landmark.input.clone();
            point[moved] = axis.snap(point[moved] + distance);
            point
        };
        let trial = axis.width() * if landmark.input[moved] < axis.high { 1e-5 } else { -1e-5 };
        let next = values_at(reference.formula, &beside(trial));
        let exponents =
            exponentials.iter().filter(|&&node| start[node] == 1.0).map(|&node| pxfm::f_log(next[node]).abs());
        let unit = trial / exponents.fold(0.0, f64::max);
        for distance in
            SMALL_EXPONENTS.map(|exponent| exponent * unit).into_iter().filter(|distance| distance.is_finite())
        {
            let sample = Sample::new(reference, space.points(&[distance, distance / 2.0].map(beside)));
            let &[value, halfway] = sample.exact[landmark.output].as_slice() else { continue };
            let rise = value - landmark.value;
            // Anything but a straight start, such as a Gaussian's, has no slope to keep.
            if (rise / (halfway - landmark.value) - 2.0).abs() < 0.05 {
                let slack = SLOPE_TOLERANCE * rise.abs() + 2.0 * sample.rounding_bound(reference, landmark.output)[0];
                let (property, output) = (Property::Landmarks, landmark.output);
                slopes.push(Landmark { property, input: beside(distance), output, value, slack });
            }
        }
    }
    slopes
}

pub(super) fn missed(landmarks: &[Landmark], space: &Space, machine: &Machine) -> Vec<Lapse> {
    let points = space.points(landmarks.iter().map(|landmark| &landmark.input));
    let results = run(machine, &points).outputs;
    let lapse = |(index, landmark): (usize, &Landmark)| {
        let Landmark { property, output, value, slack, .. } = *landmark;
        let got = results[output][index];
        ((got - value).abs() > slack).then(|| Lapse {
            property,
            output,
            input: landmark.input.clone(),
            expected: value,
            got,
        })
    };
    landmarks.iter().enumerate().filter_map(lapse).collect()
}
