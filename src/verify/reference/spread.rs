//! How errors in an operation's arguments reach its result.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LN_10, PI};

use super::Arguments;
use crate::base::integer::IntegerOp;
use crate::base::interval::Interval;
use crate::formula::{Builtin, Op};

const DEGREE: f64 = PI / 180.0;

/// Whether the result is always one of the arguments, give or take its sign, so that nothing is rounded.
#[inline(always)]
pub fn selects(op: &Op) -> bool {
    matches!(op, Op::Negate | Op::If | Op::Call(Builtin::Abs | Builtin::Min | Builtin::Max | Builtin::Clamp))
}

/// How far `result` can move when each argument moves by its error, if no jump is crossed.
#[inline(always)]
pub fn spread(op: &Op, args: Arguments, errors: Arguments, result: f64) -> f64 {
    let ([x, y, _], [dx, dy, dz]) = (args, errors);
    let moved = match op {
        Op::Input(_) | Op::Literal(_) | Op::Compare(_) | Op::Not => 0.0,
        Op::If if x != 0.0 => dy,
        Op::If => dz,
        Op::Negate => dx,
        Op::Add | Op::Subtract => dx + dy,
        Op::Multiply => dx * y.abs() + dy * x.abs() + dx * dy,
        Op::Divide => over(dx + dy * result.abs(), y, dy),
        _ if errors == [0.0; 3] => 0.0,
        Op::Tail(tail) => dx * (tail.slope(x).abs() + dx * result.abs()),
        Op::Integer(IntegerOp::ShiftLeft) if dy == 0.0 => dx * pxfm::f_exp2(y),
        Op::Integer(_) | Op::Bound(_) | Op::Close(_) => f64::INFINITY,
        Op::Table(table) => dx * table.slopes(Interval::new(x - dx, x + dx)).magnitude(),
        Op::Root(equation) => {
            let parts = equation.sensitivities(args, result).into_iter().zip(errors).filter(|part| part.1 > 0.0);
            parts.map(|(sensitivity, error)| sensitivity * error).sum()
        }
        Op::Remainder => through_call(Builtin::Mod, args, errors, result),
        Op::Call(builtin) => through_call(*builtin, args, errors, result),
    };
    match moved.is_nan() {
        false => moved,
        true if (dx + dy + dz).is_infinite() => f64::INFINITY,
        // An overflowed argument had no effect, as in `1 / exp(1000)`.
        true => 0.0,
    }
}

fn through_call(builtin: Builtin, [x, y, z]: Arguments, [dx, dy, dz]: Arguments, result: f64) -> f64 {
    use Builtin::*;
    let size = result.abs();
    let wave = |d: f64| (d * ((1.0 - size * size).max(0.0).sqrt() + d)).min(2.0);
    let tangent = |d: f64| over(d * (1.0 + size * size), 1.0, d * size);
    let arcsine = || (dx / (1.0 - x * x).max(0.0).sqrt()).min(2.0 * dx.sqrt());
    let arctangent = || dx / (1.0 + (x.abs() - dx).max(0.0) * x.abs());
    let bearing = || ((dx * y.abs() + dy * x.abs()) / (x * x + y * y)).min(PI);
    let growth = |d: f64| if d < 1.0 { d * (1.0 + d) } else { pxfm::f_exp(d) };
    match builtin {
        Sin | Cos => wave(dx),
        Sind | Cosd => wave(dx * DEGREE),
        Tan => tangent(dx),
        Tand => tangent(dx * DEGREE),
        Asin | Acos => arcsine(),
        Asind | Acosd => arcsine() / DEGREE,
        Atan => arctangent(),
        Atand => arctangent() / DEGREE,
        Atan2 => bearing(),
        Atan2d => bearing() / DEGREE,
        Deg => dx / DEGREE,
        Rad => dx * DEGREE,
        Exp => size * growth(dx),
        Exp2 => size * growth(dx * LN_2),
        Exp10 => size * growth(dx * LN_10),
        Ln => over(dx, x, dx),
        Log2 => over(dx, x, dx) / LN_2,
        Log10 => over(dx, x, dx) / LN_10,
        Log => over(over(dx, x, dx) + size * over(dy, y, dy), pxfm::f_log(y), over(dy, y, dy)),
        Pow => through_power(x, y, dx, dy, size),
        Sqrt => (dx / (size + (x - dx).max(0.0).sqrt())).min(dx.sqrt()),
        Cbrt => through_power(x, 1.0 / 3.0, dx, 0.0, size),
        Root => through_power(x, 1.0 / y, dx, dy / (y * y), size),
        Hypot => ((dx * (x.abs() + dx) + dy * (y.abs() + dy)) / size).min(dx + dy),
        Sinh => (size + 1.0) * growth(dx),
        Cosh => size * growth(dx) * (x.abs() + dx).min(1.0),
        Tanh => ((1.0 - size * size) * growth(2.0 * dx) / 2.0).min(dx),
        Erf => dx * FRAC_2_SQRT_PI * pxfm::f_exp(-(x.abs() - dx).max(0.0) * x.abs()),
        Abs | Frac => dx,
        Sign | Floor | Ceil | Round | Trunc => 0.0,
        Mod => dx + dy * ((x - result) / y).abs(),
        Wrap => dx + (dy + dz) * ((x - result) / (z - y)).abs(),
        Min | Max | Clamp => {
            // An argument counts only as far as its error reaches past the one that was chosen.
            let reach = |arg: f64, error: f64| error - (arg - result).abs();
            reach(x, dx).max(reach(y, dy)).max(reach(z, dz)).max(0.0)
        }
        Lerp => dx * (1.0 - z).abs() + dy * z.abs() + dz * (y - x).abs(),
        Smoothstep => {
            let t = (z - x) / (y - x);
            let dt = over(dz + dx * (1.0 - t).abs() + dy * t.abs(), y - x, dx + dy);
            (6.0 * dt * (t.min(1.0 - t) + dt).clamp(0.0, 0.25)).min(1.0)
        }
    }
}

/// `amount / |divisor|`, for the smallest divisor that its error allows.
#[inline(always)]
fn over(amount: f64, divisor: f64, error: f64) -> f64 {
    let least = divisor.abs() - error;
    if least > 0.0 { amount / least } else { f64::INFINITY }
}

fn through_power(base: f64, exponent: f64, base_error: f64, exponent_error: f64, size: f64) -> f64 {
    let by_base = if base_error == 0.0 {
        0.0
    } else if base_error * (1.0 + exponent.abs()) < 0.1 * base.abs() {
        1.1 * size * exponent.abs() * base_error / base.abs()
    } else if exponent >= 0.0 {
        (pxfm::f_pow(base.abs() + base_error, exponent) - size).abs()
    } else {
        f64::INFINITY
    };
    let by_exponent =
        if exponent_error == 0.0 || size == 0.0 { 0.0 } else { size * exponent_error * pxfm::f_log(base.abs()).abs() };
    by_base + by_exponent
}
