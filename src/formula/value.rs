//! What each operation means, in f64. NaN stands for "undefined".

use std::f64::consts::PI;

use crate::formula::{Builtin, Formula, Op};

/// Every node's value at one input, with no bound on its error.
pub fn values_at(formula: &Formula, input: &[f64]) -> Vec<f64> {
    let mut values: Vec<f64> = Vec::new();
    for node in formula.graph.ids().map(|id| &formula.graph[id]) {
        let args: Vec<f64> = node.args.iter().map(|arg| values[arg.index()]).collect();
        values.push(if let Op::Input(index) = node.op { input[index] } else { value(&node.op, &args) });
    }
    values
}

/// The value of `op` on `args`. An input has no value of its own, and gives NaN.
#[inline(always)]
pub fn value(op: &Op, args: &[f64]) -> f64 {
    match (op, args) {
        (Op::Literal(literal), _) => literal.value(),
        (Op::If, &[condition, then, otherwise]) => choose(condition, then, otherwise),
        _ if args.iter().any(|arg| arg.is_nan()) => f64::NAN,
        (Op::Negate, &[x]) => -x,
        (Op::Add, &[a, b]) => a + b,
        (Op::Subtract, &[a, b]) => a - b,
        (Op::Multiply, &[a, b]) => a * b,
        (Op::Divide, &[a, b]) => divide(a, b),
        (Op::Remainder, &[a, b]) => a % b,
        (Op::Compare(comparison), &[a, b]) => f64::from(comparison.holds(a, b)),
        (Op::Not, &[x]) => 1.0 - x,
        (Op::Call(builtin), _) => call(*builtin, args),
        (Op::Tail(tail), &[x]) => tail.value(x),
        (Op::Integer(operation), &[a, b]) => operation.value(a, b),
        (Op::Table(table), &[x]) => table.value(x),
        (Op::Root(equation), _) => equation.root(args),
        _ => f64::NAN,
    }
}

/// Rounding in f64 must not carry a constant across a jump: `floor(ln(1000) / ln(10))` is 3.
pub fn constant_value(op: &Op, mut args: Vec<f64>) -> f64 {
    let is_close = |a: f64, b: f64| (a - b).abs() <= 1e-14 * a.abs(); // Some dozens of ulps of f64.
    match (op, args.as_mut_slice()) {
        (Op::Call(Builtin::Floor | Builtin::Ceil | Builtin::Round | Builtin::Trunc | Builtin::Frac), [x])
            if is_close(*x, (*x * 2.0).round() / 2.0) =>
        {
            *x = (*x * 2.0).round() / 2.0;
        }
        (Op::Remainder | Op::Call(Builtin::Mod), [a, b]) if is_close(*a / *b, (*a / *b).round()) => *a = 0.0,
        (Op::Call(Builtin::Sin | Builtin::Tan), [x]) if is_close(*x / PI, (*x / PI).round()) => *x = 0.0,
        (Op::Compare(_), [a, b]) if is_close(*a, *b) => *a = *b,
        (Op::Add | Op::Subtract, [a, b]) if is_close(a.abs(), b.abs()) => *a = b.copysign(*a),
        _ => {}
    }
    value(op, &args) + 0.0
}

/// A function of one argument, on many. The commonest get a loop each, with no choice to make inside it.
pub fn call_each(builtin: Builtin, arguments: &[f64], results: &mut [f64]) {
    #[inline(always)]
    fn each(arguments: &[f64], results: &mut [f64], function: impl Fn(f64) -> f64) {
        let value = |x: f64| if x.is_nan() { x } else { function(x) };
        let neighbours = arguments.iter().zip(arguments.iter().skip(1));
        if !neighbours.fold(false, |any, (a, b)| any | (a == b)) {
            return results.iter_mut().zip(arguments).for_each(|(result, &x)| *result = value(x));
        }
        // A search along one input repeats the others.
        let mut last = (f64::NAN, f64::NAN);
        for (result, &x) in results.iter_mut().zip(arguments) {
            if x.to_bits() != last.0.to_bits() {
                last = (x, value(x));
            }
            *result = last.1;
        }
    }
    match builtin {
        Builtin::Sin => each(arguments, results, pxfm::f_sin),
        Builtin::Cos => each(arguments, results, pxfm::f_cos),
        Builtin::Asin => each(arguments, results, pxfm::f_asin),
        Builtin::Atan => each(arguments, results, pxfm::f_atan),
        Builtin::Exp => each(arguments, results, pxfm::f_exp),
        Builtin::Sind => each(arguments, results, |x| sine_of_degrees(x, 0)),
        Builtin::Cosd => each(arguments, results, |x| sine_of_degrees(x, 1)),
        Builtin::Ln => each(arguments, results, logarithm),
        Builtin::Sqrt => each(arguments, results, f64::sqrt),
        Builtin::Abs => each(arguments, results, f64::abs),
        _ => each(arguments, results, |x| call(builtin, &[x])),
    }
}

fn call(builtin: Builtin, args: &[f64]) -> f64 {
    use Builtin::*;
    let arg = |index: usize| args.get(index).copied().unwrap_or(f64::NAN);
    let (x, y, z) = (arg(0), arg(1), arg(2));
    match builtin {
        Sin => pxfm::f_sin(x),
        Cos => pxfm::f_cos(x),
        Tan => pxfm::f_tan(x),
        Asin => pxfm::f_asin(x),
        Acos => pxfm::f_acos(x),
        Atan => pxfm::f_atan(x),
        // Adding 0 turns -0 into 0: the origin gives 0, and the negative axis gives +pi.
        Atan2 => pxfm::f_atan2(x + 0.0, y + 0.0),
        Sind => sine_of_degrees(x, 0),
        Cosd => sine_of_degrees(x, 1),
        Tand => divide(sine_of_degrees(x, 0), sine_of_degrees(x, 1)),
        Asind => call(Asin, args).to_degrees(),
        Acosd => call(Acos, args).to_degrees(),
        Atand => call(Atan, args).to_degrees(),
        Atan2d => call(Atan2, args).to_degrees(),
        Deg => x.to_degrees(),
        Rad => x.to_radians(),
        Exp => pxfm::f_exp(x),
        Exp2 => pxfm::f_exp2(x),
        Exp10 => pxfm::f_exp10(x),
        Ln => logarithm(x),
        Log2 | Log10 if x <= 0.0 => f64::NAN,
        Log2 => pxfm::f_log2(x),
        Log10 => pxfm::f_log10(x),
        Log => divide(call(Log2, &[x]), call(Log2, &[y])),
        Pow if x == 0.0 && y < 0.0 => f64::NAN,
        Pow => pxfm::f_pow(x, y),
        Sqrt => x.sqrt(),
        Cbrt => pxfm::f_cbrt(x),
        Root if y == 0.0 => f64::NAN,
        Root if x < 0.0 && (y % 2.0).abs() == 1.0 => -call(Pow, &[-x, 1.0 / y]),
        Root if x < 0.0 => f64::NAN,
        Root => call(Pow, &[x, 1.0 / y]),
        Hypot => pxfm::f_hypot(x, y),
        Sinh => pxfm::f_sinh(x),
        Cosh => pxfm::f_cosh(x),
        Tanh => pxfm::f_tanh(x),
        Erf => pxfm::f_erf(x),
        Abs => x.abs(),
        Sign => sign(x),
        Floor => x.floor(),
        Ceil => x.ceil(),
        Round => x.round(),
        Trunc => x.trunc(),
        Frac => x - x.floor(),
        Mod => modulo(x, y),
        Min => x.min(y),
        Max => x.max(y),
        Clamp => x.max(y).min(z),
        // Subtracting `y` straight away would lose a tiny `x`, or be lost in a huge one.
        Wrap if y <= x && x < z => x,
        Wrap => y + modulo(x % (z - y) - y, z - y),
        Lerp => x + (y - x) * z,
        Smoothstep => {
            let t = divide(z - x, y - x).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
    }
}

#[inline(always)]
pub fn choose(condition: f64, then: f64, otherwise: f64) -> f64 {
    let chosen = if condition != 0.0 { then } else { otherwise };
    if condition.is_nan() { f64::NAN } else { chosen }
}

pub fn sign(x: f64) -> f64 {
    f64::from(x > 0.0) - f64::from(x < 0.0)
}

pub fn logarithm(x: f64) -> f64 {
    if x <= 0.0 { f64::NAN } else { pxfm::f_log(x) }
}

pub fn divide(a: f64, b: f64) -> f64 {
    if b == 0.0 { f64::NAN } else { a / b }
}

pub fn modulo(a: f64, b: f64) -> f64 {
    let remainder = a % b;
    if remainder != 0.0 && (remainder < 0.0) != (b < 0.0) { remainder + b } else { remainder }
}

/// Reduces in degrees, where it is exact, so that `sind(180)` is 0 and not 1e-16.
fn sine_of_degrees(degrees: f64, quarter_turns_ahead: i64) -> f64 {
    // Most floats are small, and `%` and `round` cost more than the sine does.
    let within_turn = if degrees.abs() < 360.0 { degrees } else { degrees % 360.0 };
    let quarters = if within_turn.abs() < 44.0 { 0.0f64.copysign(within_turn) } else { (within_turn / 90.0).round() };
    let radians = (within_turn - 90.0 * quarters).to_radians();
    match (quarters as i64 + quarter_turns_ahead).rem_euclid(4) {
        0 => pxfm::f_sin(radians),
        1 => pxfm::f_cos(radians),
        2 => -pxfm::f_sin(radians),
        _ => -pxfm::f_cos(radians),
    }
}
