//! Random formulas of integers, against exact fractions.

use super::{assert_exact, points};
use crate::job::{Job, LANGUAGES};
use crate::random_programs::Random;

/// A top and a positive bottom.
type Exact = (i128, i128);
type Evaluate<T> = Box<dyn Fn(&[i128]) -> T>;
/// Of a value and `b`.
type Jump = fn(Exact, i128) -> i128;

const DECIMALS: [(&str, Exact); 8] = [
    ("0.35", (35, 100)),
    ("0.1", (1, 10)),
    ("0.07", (7, 100)),
    ("0.125", (1, 8)),
    ("0.999", (999, 1000)),
    ("(1 / 3)", (1, 3)),
    ("(1 / 7.5)", (2, 15)),
    ("(-0.6)", (-3, 5)),
];

/// A value that is about as large as `a` at most, for `b` in 1..100.
fn share(random: &mut Random) -> (String, Evaluate<Exact>) {
    let (text, (p, q)) = random.pick(&DECIMALS);
    let n = random.below(50) as i128;
    match random.below(7) {
        0 => (format!("a * {text}"), Box::new(move |x| (x[0] * p, q))),
        1 => (format!("(a + {n}) * {text}"), Box::new(move |x| ((x[0] + n) * p, q))),
        2 => (format!("a * b / 100 * {text}"), Box::new(move |x| (x[0] * x[1] * p, 100 * q))),
        3 => (format!("a / b * {text}"), Box::new(move |x| (x[0] * p, x[1] * q))),
        4 => (format!("a * b / (b + {n} + 100)"), Box::new(move |x| (x[0] * x[1], x[1] + n + 100))),
        5 => (format!("abs(a * {text}) - b / 3"), Box::new(move |x| (3 * (x[0] * p).abs() - x[1] * q, 3 * q))),
        _ => (
            format!("(if a > {n} * b then a * {text} else a / 6)"),
            Box::new(move |x| if x[0] > n * x[1] { (x[0] * p, q) } else { (x[0], 6) }),
        ),
    }
}

fn formula(random: &mut Random) -> (String, Evaluate<i128>) {
    let (text, value) = share(random);
    let jumps: [(String, Jump); 8] = [
        (format!("floor({text})"), |(p, q), _| p.div_euclid(q)),
        (format!("ceil({text})"), |(p, q), _| -(-p).div_euclid(q)),
        (format!("trunc({text})"), |(p, q), _| p / q),
        (format!("round({text})"), |(p, q), _| (2 * p + q * p.signum()) / (2 * q)),
        (format!("floor({text}) % 10"), |(p, q), _| p.div_euclid(q) % 10),
        (format!("floor(mod({text}, 2.5) * 4)"), |(p, q), _| (2 * p).rem_euclid(5 * q) * 2 / q),
        (format!("{text} > b * 1000.5"), |(p, q), b| (2 * p > b * 2001 * q).into()),
        (format!("frac({text}) == 0"), |(p, q), _| (p % q == 0).into()),
    ];
    let (text, jump) = jumps[random.below(jumps.len())].clone();
    (text, Box::new(move |x| jump(value(x), x[1])))
}

#[test]
fn random_integer_formulas_are_exact() {
    for seed in 0..90 {
        let mut random = Random(seed * 7919 + 1);
        let (text, exact) = formula(&mut random);
        let high = random.pick(&[300, 1_000_000, 100_000_000, 2_000_000_000]);
        let low = random.pick(&[0, 0, -high]);
        let inputs =
            format!("a:int={low}..{high}{}", if text.replace("abs", "").contains('b') { " b:int=1..100" } else { "" });
        let job = Job::new(&text, &inputs, LANGUAGES[seed as usize % 3]);
        assert_exact(&job.emit(), &points(&[[low, high], [1, 100]], 3000), |point| Some(exact(point)));
    }
}
