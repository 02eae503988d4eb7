//! Formulas of whole inputs: exact in integers, exact where the inputs are few, and otherwise owning up.

mod few_inputs;
mod random_fractions;
#[cfg(feature = "cli")]
mod reports;

use crate::job::{self, Emitted, Job, LANGUAGES};
use crate::openmw;
use crate::random_programs::Random;

/// A formula, its inputs, and its value.
type Case = (&'static str, &'static str, fn(&[i128]) -> i128);

const CASES: &[Case] = &[
    ("mod(floor(flags / 2^k), 2)", "flags:int=0..2147483647 k:int=0..30", |x| x[0] >> x[1] & 1),
    ("mod(floor(flags / 2^k), 2)", "flags:int=-2147483648..2147483647 k:int=0..31", |x| x[0] >> x[1] & 1),
    ("mod(floor(n / 10^k), 10)", "n:int=0..2147483647 k:int=0..9", |x| x[0] / 10_i128.pow(x[1] as u32) % 10),
    ("round(gold * 0.35)", "gold:int=0..2000000000", |x| (x[0] * 35 + 50) / 100),
    ("round(n * 0.35)", "n:int=-2000000000..2000000000", |x| (x[0] * 35 + 50 * x[0].signum()) / 100),
    ("floor(a * b / 100)", "a:int=0..2000000000 b:int=0..100", |x| x[0] * x[1] / 100),
    ("ceil(a * b / c)", "a:int=0..1000000 b:int=0..1000000 c:int=1000..1000000", |x| (x[0] * x[1] + x[2] - 1) / x[2]),
    ("round(n * a / (a + b))", "n:int=0..2000000000 a:int=1..1000 b:int=0..1000", |x| {
        (2 * x[0] * x[1] + x[1] + x[2]) / (2 * (x[1] + x[2]))
    }),
    ("floor((n + 3) / 7.5)", "n:int=0..2147483647", |x| (x[0] + 3) * 2 / 15),
    ("a / b > 0.3", "a:int=0..2000000000 b:int=1..2000000000", |x| (x[0] * 10 > x[1] * 3).into()),
    ("a / b > 0.3", "a:int=0..100000 b:int=1..100000", |x| (x[0] * 10 > x[1] * 3).into()),
    ("mod(seed * 16807, 2147483647)", "seed:int=1..2147483646", |x| x[0] * 16807 % 2_147_483_647),
    ("floor(min(gold * 0.35, 500000000))", "gold:int=0..2000000000", |x| (x[0] * 35 / 100).min(500_000_000)),
    ("round(min(gold * 2.5, 1000000.5) / 3)", "gold:int=0..2000000000", |x| ((x[0] * 5).min(2_000_001) + 3) / 6),
    ("floor(max(n, 2.25) / 12)", "n:int=0..2000000000", |x| x[0] / 12),
    ("floor(b / c - a)", "b:int=0..10 c:int=1..1000000 a:int=0..2000000000", |x| x[0] / x[1] - x[2]),
    ("floor(100 * frac(n / 7))", "n:int=0..2147483647", |x| x[0] % 7 * 100 / 7),
    ("floor(a / b)", "a:int=0..2147483647 b:int=1..2147483647", |x| x[0] / x[1]),
    ("floor(log2(n))", "n:int=1..2147483647", |x| x[0].ilog2().into()),
];

fn ranges(inputs: &str) -> Vec<[i128; 2]> {
    let range = |input: &str| input.split_once('=').unwrap().1.split_once("..").map(|(a, b)| [a, b].map(str::to_owned));
    inputs.split(' ').map(|input| range(input).unwrap().map(|end| end.parse().unwrap())).collect()
}

/// Values at and near the ends, of every size, and beside round numbers.
fn points(ranges: &[[i128; 2]], count: usize) -> Vec<Vec<i128>> {
    let mut random = Random(7);
    let mut draw = |&[low, high]: &[i128; 2]| {
        let any = low + ((random.below(1 << 30) << 30 | random.below(1 << 30)) as i128) % (high - low + 1);
        let (near, unit) = (random.below(3) as i128, random.pick(&[10, 300, 65_536, 1_000_000]));
        let smaller = any >> random.below(31);
        random.pick(&[low + near, high - near, any, any, smaller, any / unit * unit + near - 1]).clamp(low, high)
    };
    (0..count).map(|_| ranges.iter().map(&mut draw).collect()).collect()
}

fn as_floats(points: &[Vec<i128>]) -> Vec<Vec<f64>> {
    points.iter().map(|point| point.iter().map(|&x| x as f64).collect()).collect()
}

/// `exact` gives `None` where the formula is undefined.
#[track_caller]
fn assert_exact(emitted: &Emitted, points: &[Vec<i128>], exact: impl Fn(&[i128]) -> Option<i128>) {
    let (job, text) = (&emitted.job, emitted.text());
    for &rounding in emitted.roundings() {
        let run = emitted.run(&as_floats(points), rounding);
        assert_eq!(run.traps, [], "{job}\n{text}");
        for (point, &got) in points.iter().zip(&run.outputs[0]) {
            assert!(exact(point).is_none_or(|exact| exact as f64 == got), "{job}\ngives {got} at {point:?}\n{text}");
        }
    }
    assert_eq!(emitted.report().outputs[0].inputs_wrong, Some(0), "{job}");
}

#[test]
fn integer_formulas_are_exact_up_to_32_bits() {
    for (&(formula, inputs, exact), target) in CASES.iter().flat_map(|case| LANGUAGES.map(|target| (case, target))) {
        let emitted = Job::new(formula, inputs, target).emit();
        assert_exact(&emitted, &points(&ranges(inputs), 4000), |point| Some(exact(point)));
        assert!(emitted.text().contains(" exact ("), "{}", emitted.text());
    }
}

#[test]
#[ignore = "needs OpenMW"]
fn openmw_gives_the_exact_integers() {
    let cases = Vec::from_iter(CASES.iter().chain(few_inputs::CURVES));
    let engine_case = |(index, &&(formula, inputs, _)): (usize, &&Case)| {
        let emitted = Job::new(formula, inputs, "mwscript").with(&format!("--name=Whole{index}x")).emit();
        let rows = as_floats(&points(&ranges(inputs), 200));
        let (inputs, outputs) = job::variables(emitted.report());
        openmw::Case { text: emitted.text().into(), globals: emitted.globals, inputs, outputs, rows }
    };
    let results = openmw::run(&Vec::from_iter(cases.iter().enumerate().map(engine_case)));
    for (&(formula, inputs, exact), rows) in cases.into_iter().zip(results) {
        for (point, row) in points(&ranges(inputs), 200).iter().zip(rows) {
            assert_eq!(row, Ok(vec![exact(point) as u32]), "{formula} at {point:?}");
        }
    }
}
