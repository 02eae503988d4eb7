//! Any formula gets a clear error, or a script whose claims hold. `FORMULA_SEEDS=1000..5000` tries other seeds.

use std::f64::consts::PI;
use std::ops::Range;
use std::panic;

use mathscribe::games::Target;

use super::claims::{self, Truth};
use super::exact::*;
use super::points::{fraction, points};
use crate::job::Job;
use crate::random_programs::Random;

const NAMES: [&str; 3] = ["x", "y", "z"];
const RANGES: [&str; 12] = [
    "=0..1",
    "=-1..1",
    "=0.5..4",
    "=-10..10",
    "=0..360",
    "=1..100",
    "=-8..-0.25",
    "=-2048..2048",
    "=0.001..50",
    "",
    ":int=1..50",
    ":int=-20..20",
];
const NUMBERS: [f64; 12] = [0.0, 1.0, 2.0, 3.0, 0.5, 0.1, 1.7, 10.0, 90.0, 360.0, -1.0, -2.5];
const TOLERANCES: [Option<&str>; 6] = [None, None, None, Some("0.01"), Some("1% or 0.001"), Some("0.1% or 0.1")];
const FLAGS: [&str; 12] = [
    "",
    "",
    "",
    "",
    "",
    "--no-native",
    "--clamp",
    "--method=taylor",
    "--method=minimax",
    "--method=rational",
    "--reduction=loop",
    "--reduction=truncate",
];

/// Its text, with `#` for each argument; its value; and where it jumps.
type Operation = (&'static str, fn(&[f64]) -> f64, Option<fn(&[f64]) -> Jump>);
/// A value, and the nearest place at which it makes the result jump.
type Jump = [f64; 2];

const AT_WHOLES: Option<fn(&[f64]) -> Jump> = Some(|v| [v[0], v[0].round()]);
const AT_MULTIPLES: Option<fn(&[f64]) -> Jump> = Some(|v| [v[0], (v[0] / v[1]).round() * v[1]]);

const ARITHMETIC: [Operation; 4] = [
    ("(# + #)", |v| v[0] + v[1], None),
    ("(# - #)", |v| v[0] - v[1], None),
    ("(# * #)", |v| v[0] * v[1], None),
    ("(# / #)", |v| divide(v[0], v[1]), None),
];

const CALLS: &[Operation] = &[
    ("(-#)", |v| -v[0], None),
    ("(# ^ 2)", |v| v[0] * v[0], None),
    ("(# ^ 1.5)", |v| pow(v[0], 1.5), None),
    ("(# ^ #)", |v| pow(v[0], v[1]), None),
    ("sin(#)", |v| v[0].sin(), None),
    ("cos(#)", |v| v[0].cos(), None),
    ("tan(#)", |v| v[0].tan(), None),
    ("sind(#)", |v| sind(v[0]), None),
    ("cosd(#)", |v| cosd(v[0]), None),
    ("tand(#)", |v| tand(v[0]), None),
    ("asin(#)", |v| v[0].asin(), None),
    ("acosd(#)", |v| v[0].acos().to_degrees(), None),
    ("atan(#)", |v| v[0].atan(), None),
    ("atan2(#, #)", |v| atan2(v[0], v[1]), Some(|v| [atan2(v[0], v[1]).abs(), PI])),
    ("exp(#)", |v| v[0].exp(), None),
    ("exp2(#)", |v| v[0].exp2(), None),
    ("ln(#)", |v| ln(v[0]), None),
    ("log(#, #)", |v| divide(ln(v[0]), ln(v[1])), None),
    ("sqrt(#)", |v| v[0].sqrt(), None),
    ("cbrt(#)", |v| v[0].cbrt(), None),
    ("hypot(#, #)", |v| v[0].hypot(v[1]), None),
    ("sinh(#)", |v| v[0].sinh(), None),
    ("cosh(#)", |v| v[0].cosh(), None),
    ("tanh(#)", |v| v[0].tanh(), None),
    ("abs(#)", |v| v[0].abs(), None),
    ("min(#, #)", |v| v[0].min(v[1]), None),
    ("max(#, #)", |v| v[0].max(v[1]), None),
    ("clamp(#, #, #)", |v| v[0].max(v[1]).min(v[2]), None),
    ("lerp(#, #, #)", |v| v[0] + (v[1] - v[0]) * v[2], None),
    ("smoothstep(0, 2, #)", |v| smoothstep(0.0, 2.0, v[0]), None),
    ("sign(#)", |v| sign(v[0]), Some(|v| [v[0], 0.0])),
    ("floor(#)", |v| v[0].floor(), AT_WHOLES),
    ("ceil(#)", |v| v[0].ceil(), AT_WHOLES),
    ("trunc(#)", |v| v[0].trunc(), AT_WHOLES),
    ("round(#)", |v| v[0].round(), Some(|v| [v[0], v[0].floor() + 0.5])),
    ("frac(#)", |v| modulo(v[0], 1.0), AT_WHOLES),
    ("mod(#, #)", |v| modulo(v[0], v[1]), AT_MULTIPLES),
    ("(# % #)", |v| v[0] % v[1], AT_MULTIPLES),
    ("(if # < # then # else #)", |v| if v[0] < v[1] { v[2] } else { v[3] }, Some(|v| [v[0], v[1]])),
];

enum Term {
    Number(f64),
    Input(usize),
    Apply(Operation, Vec<Term>),
}

impl Term {
    /// Inputs are numbered in order of first appearance, and `used` counts them.
    fn random(depth: usize, used: &mut usize, random: &mut Random) -> Self {
        if depth > 0 {
            let operation = if random.below(5) < 2 { random.pick(&ARITHMETIC) } else { random.pick(CALLS) };
            let argument = |_| Self::random(random.below(depth + 1).min(depth - 1), used, random);
            return Self::Apply(operation, operation.0.matches('#').map(argument).collect());
        }
        if *used > 0 && random.below(5) < 2 {
            return Self::Number(random.pick(&NUMBERS));
        }
        let input = random.below(NAMES.len().min(*used + 1));
        *used = (*used).max(input + 1);
        Self::Input(input)
    }

    fn text(&self) -> String {
        match self {
            Self::Number(number) if *number < 0.0 => format!("({number})"),
            Self::Number(number) => number.to_string(),
            Self::Input(input) => NAMES[*input].into(),
            Self::Apply((text, ..), args) => {
                args.iter().fold(text.to_string(), |text, arg| text.replacen('#', &arg.text(), 1))
            }
        }
    }

    /// With each number and result disturbed by up to `noise` of itself. `None` where a part is undefined, overflows
    /// f32, or is within `slack` of a jump.
    fn value(&self, point: &[f64], noise: f64, slack: f64, random: &mut Random) -> Option<f64> {
        let value = match self {
            Self::Input(input) => return Some(point[*input]),
            Self::Number(number) => *number,
            Self::Apply((_, value, jump), args) => {
                let args: Vec<f64> =
                    args.iter().map(|arg| arg.value(point, noise, slack, random)).collect::<Option<_>>()?;
                if jump.map(|jump| jump(&args)).is_some_and(|[x, at]| (x - at).abs() <= slack * x.abs().max(1.0)) {
                    return None;
                }
                value(&args)
            }
        };
        let is_kept = value.fract() == 0.0 && value.abs() < 1e6;
        let disturbed = if is_kept { value } else { value * (1.0 + noise * (2.0 * fraction(random) - 1.0)) };
        (value.abs() <= f64::from(f32::MAX)).then_some(disturbed)
    }

    /// Unknown wherever f64 itself is in doubt, or f32 could bring a value close to a jump.
    fn truth(&self, point: &[f64], slack: f64) -> Truth {
        let mut random = Random(1);
        let mut at = |noise| self.value(point, noise, slack, &mut random);
        let Some(value) = at(0.0) else { return Truth::Unknown };
        let mut holds = |noise, change: f64| {
            (0..3).all(|_| at(noise).is_some_and(|other| (other - value).abs() <= change * value.abs().max(1.0)))
        };
        if holds(1e-15, 1e-12) && holds(3e-7, 0.1) { Truth::Value(value) } else { Truth::Unknown }
    }
}

/// Whether a script came out.
fn check(seed: u64) -> Result<bool, String> {
    let (mut random, mut used) = (Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15)), 0);
    let term = Term::random(1 + random.below(3), &mut used, &mut random);
    let inputs: Vec<String> = NAMES[..used].iter().map(|name| format!("{name}{}", random.pick(&RANGES))).collect();
    let any_target = Target::all()[random.below(Target::all().len())].name;
    let job = Job::new(&term.text(), &inputs.join(" "), random.pick(&["mwscript", any_target]));
    let job = Job { within: random.pick(&TOLERANCES).map(String::from), ..job.with(random.pick(&FLAGS)) };
    // A seam's slack follows the output's tolerance.
    let slack = if job.within.is_some() { 0.1 } else { 0.001 };
    match panic::catch_unwind(|| job.try_emit()).map_err(|_| format!("{job}\n    panics"))? {
        Ok(emitted) => {
            claims::check(&emitted, &points(&job.inputs, 2000), |point| term.truth(point, slack)).map(|()| true)
        }
        Err(error) => {
            let is_our_fault = error.help.iter().any(|help| help.contains("fault in mathscribe"));
            let is_clear = error.span.is_some() && !error.help.is_empty() && !is_our_fault;
            if is_clear { Ok(false) } else { Err(format!("{job}\n    {error:?}")) }
        }
    }
}

fn check_seeds(seeds: Range<u64>) {
    let results: Vec<_> = seeds.map(check).collect();
    let refusals = results.iter().filter(|result| **result == Ok(false)).count();
    assert!(refusals * 3 < results.len(), "{refusals} of {} formulas were refused", results.len());
    claims::assert_all(results.into_iter().map(|result| result.map(drop)));
}

#[test]
fn claims_hold_for_random_formulas() {
    let seeds = std::env::var("FORMULA_SEEDS").unwrap_or("0..120".into());
    let (first, end) = seeds.split_once("..").unwrap();
    check_seeds(first.parse().unwrap()..end.parse().unwrap());
}
