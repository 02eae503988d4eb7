//! One operation's value, with bounds on its error in f64 and in f32.

use super::{Arguments, Seam, has_seam, is_step, selects, spread, value};
use crate::base::float::UNIT_ROUNDOFF;
use crate::base::graph::{Node, Scalar};
use crate::formula::jumps::nearest_step;
use crate::formula::{Builtin, Literal, Op};

/// A value whose doubt is below this share of its size is taken to be on any jump that the doubt reaches.
const SHARP: f64 = 1e-9;
/// The doubt of a result that underflowed to zero.
const UNDERFLOW: f64 = 1e-290;
const LARGEST_EXACT_WHOLE: f64 = (1u64 << 53) as f64;
const F32_SMALLEST: f64 = f32::from_bits(1) as f64;

/// A node's value and doubt. NaN with no doubt is undefined, and an infinity with no doubt has overflowed.
pub fn bounded(node: &Node<Op>, args: Arguments, reference_errors: Arguments) -> (f64, f64) {
    bounded_as(&node.op, node.args.len(), node.ty, args, reference_errors)
}

/// Inlined, so that a loop over one known operation is compiled for that operation alone.
#[inline(always)]
pub(super) fn bounded_as(
    op: &Op,
    arity: usize,
    ty: Scalar,
    args: Arguments,
    reference_errors: Arguments,
) -> (f64, f64) {
    let result = value(op, &args[..arity]);
    match op {
        Op::Literal(literal) => return (result, literal_error(literal)),
        Op::If | Op::Not if reference_errors[0] > 0.0 => return (result, f64::INFINITY),
        Op::If if args[0].is_nan() => return (result, 0.0),
        Op::If => return (result, spread(op, args, reference_errors, result)),
        _ if !result.is_finite() => return (result, error_of_non_number(op, &args[..arity], reference_errors, result)),
        _ if is_step(op) => return snap_to_step(op, arity, args, reference_errors, result),
        _ => {}
    }
    let carried = spread(op, args, reference_errors, result);
    if has_seam(op)
        && carried > 0.0
        && let Some(seam) = Seam::nearest(op, args, result).filter(|seam| seam.distance <= carried)
    {
        let is_sharp = carried <= SHARP * args[0].abs().max(seam.period) && carried < seam.period / 4.0;
        return if is_sharp { (seam.on, 0.0) } else { (result, seam.period) };
    }
    (result, carried + rounding(op, ty, args, result))
}

/// The doubt that computing a finite `result` adds to that of the arguments.
#[inline(always)]
pub(super) fn rounding(op: &Op, ty: Scalar, args: Arguments, result: f64) -> f64 {
    match op {
        _ if selects(op) || (ty != Scalar::Float && result.abs() < LARGEST_EXACT_WHOLE) => 0.0,
        Op::Call(Builtin::Exp | Builtin::Exp2 | Builtin::Exp10 | Builtin::Pow) if args[0] != 0.0 => {
            (result.abs() * f64::EPSILON).max(UNDERFLOW)
        }
        // These take several roundings, and the first two can cancel.
        Op::Call(Builtin::Lerp) => (result.abs() + 2.0 * (result - args[0]).abs()) * f64::EPSILON,
        Op::Call(Builtin::Wrap) if result != args[0] => (args[0].abs() + args[1].abs() + args[2].abs()) * f64::EPSILON,
        Op::Table(table) => table.roundoff(args[0]),
        // Finding a root loses some digits, and so does each of the many steps of a huge `choose`.
        Op::Root(_) | Op::Integer(_) => result.abs() * 1e-12,
        Op::Call(_) => result.abs() * 4.0 * f64::EPSILON,
        _ => result.abs() * f64::EPSILON,
    }
}

/// A bound on the error of `result` when everything that leads to it is rounded to f32.
pub fn rounding_bound(node: &Node<Op>, args: Arguments, rounding_bounds: Arguments, result: f64) -> f64 {
    let rounding = match node.op {
        _ if node.ty != Scalar::Float || selects(&node.op) => 0.0,
        Op::Input(_) => 0.0,
        Op::Literal(_) => (f64::from(result as f32) - result).abs(),
        Op::Call(Builtin::Lerp) => (result.abs() + 2.0 * (result - args[0]).abs()) * UNIT_ROUNDOFF,
        Op::Call(Builtin::Wrap) => (args[0].abs() + args[1].abs() + args[2].abs()) * UNIT_ROUNDOFF,
        _ => (result.abs() * UNIT_ROUNDOFF).max(F32_SMALLEST),
    };
    spread(&node.op, args, rounding_bounds, result) + rounding
}

pub fn literal_error(literal: &Literal) -> f64 {
    let value = literal.value();
    let is_exact = f64::from(value as f32) == value || (value.fract() == 0.0 && value < LARGEST_EXACT_WHOLE);
    if is_exact { 0.0 } else { value * f64::EPSILON }
}

fn snap_to_step(op: &Op, arity: usize, args: Arguments, reference_errors: Arguments, result: f64) -> (f64, f64) {
    let reference_error = reference_errors[0] + reference_errors[1];
    if reference_error == 0.0 {
        return (result, 0.0);
    }
    let jump = nearest_step(op, args);
    if (args[0] - jump).abs() > reference_error {
        (result, 0.0)
    } else if reference_error <= (SHARP * jump.abs().max(1.0)).min(0.25) {
        (value(op, &[jump, args[1]][..arity]), 0.0)
    } else {
        (result, reference_error + 1.0)
    }
}

/// Zero if the result is certainly undefined or too large, and infinite if more precision might give a number.
#[cold]
fn error_of_non_number(op: &Op, args: &[f64], reference_errors: Arguments, result: f64) -> f64 {
    let is_doubtful = if args.iter().any(|arg| arg.is_nan()) {
        !args.iter().zip(reference_errors).any(|(arg, reference_error)| arg.is_nan() && reference_error == 0.0)
    } else if reference_errors.contains(&f64::INFINITY) {
        true
    } else if args.iter().any(|arg| arg.is_infinite()) {
        result.is_nan() || matches!(op, Op::Call(Builtin::Ln | Builtin::Log2 | Builtin::Log10 | Builtin::Log))
    } else {
        let is_number_when_moved = |index: usize, by: f64| {
            let moved: Arguments =
                std::array::from_fn(|at| args.get(at).map_or(0.0, |&arg| arg + f64::from(at == index) * by));
            !value(op, &moved[..args.len()]).is_nan()
        };
        result.is_nan()
            && (0..args.len()).any(|index| {
                let reference_error = reference_errors[index];
                reference_error > 0.0
                    && (is_number_when_moved(index, 2.0 * reference_error)
                        || is_number_when_moved(index, -2.0 * reference_error))
            })
    };
    if is_doubtful { f64::INFINITY } else { 0.0 }
}
