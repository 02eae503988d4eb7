//! Tables, sums, equations and bits, against plain loops, exact integers and bisection.

use mathscribe::games::Target;

use super::cases::case;
use super::{Case, claims};

pub fn all() -> Vec<Case> {
    [tables(), series(), equations(), bits(), functions(), vec![one_of_each()]].concat()
}

fn linear(rows: &[(f64, f64)], x: f64) -> f64 {
    let x = x.clamp(rows[0].0, rows[rows.len() - 1].0);
    let [(x0, y0), (x1, y1)] = rows.windows(2).find(|pair| x <= pair[1].0).unwrap() else { unreachable!() };
    y0 + (y1 - y0) * (x - x0) / (x1 - x0)
}

/// Where a rising function is 0.
fn bisected(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..90 {
        let middle = low.midpoint(high);
        (low, high) = if function(middle) < 0.0 { (middle, high) } else { (low, middle) };
    }
    high
}

fn sum(first: f64, last: f64, term: impl Fn(f64) -> f64) -> f64 {
    (first as i32..=last as i32).map(f64::from).map(term).sum()
}

pub fn choose(n: f64, k: f64) -> f64 {
    if k < 0.0 || k > n { 0.0 } else { (1..=k as u128).fold(1, |all, i| all * (n as u128 + 1 - i) / i) as f64 }
}

fn bitwise(v: &[f64], operation: fn(i64, i64) -> i64) -> f64 {
    operation(v[0] as i64, v.get(1).map_or(0, |&other| other as i64)) as f64
}

fn tables() -> Vec<Case> {
    vec![
        case("table T {\n0 5\n10 -3\n12.5 40\n100 41\n}\nfn Zigzag(x in -50..200) = T(x)", "x=-50..200", |v| {
            linear(&[(0.0, 5.0), (10.0, -3.0), (12.5, 40.0), (100.0, 41.0)], v[0])
        }),
        case("table T {\n2 1\n0 0\n9 8\n}\nfn Scaled(x in 0..5, y in 0..3) = y * T(x * y)", "x=0..5 y=0..3", |v| {
            v[1] * linear(&[(0.0, 0.0), (2.0, 1.0), (9.0, 8.0)], v[0] * v[1])
        }),
        case("table T step {\n0 1\n0.7 2\n5 -4\n}\nfn Rank(x in -1..9) = T(x)", "x=-1..9", |v| {
            [1.0, 2.0, -4.0][usize::from(v[0] as f32 >= 0.7) + usize::from(v[0] >= 5.0)]
        }),
        // With level ends, two cubics meet at the top with no slope, and start with twice that of their chords.
        case("table T smooth {\n-1 0\n0 1\n1 0\n}\nfn Arch(x in -2..2) = T(x)", "x=-2..2", |v| {
            (1.0 - v[0] * v[0]).max(0.0)
        }),
    ]
}

fn series() -> Vec<Case> {
    vec![
        case("sum(i in 1..n, 30 * i^1.4)", "n:int=0..100", |v| sum(1.0, v[0], |i| 30.0 * i.powf(1.4))),
        case("sum(i in a..b, 3 * i * i - i + 7)", "a:int=-200..200 b:int=-200..200", |v| {
            sum(v[0], v[1], |i| 3.0 * i * i - i + 7.0)
        }),
        case("product(i in 1..n, 1 - i / 100)", "n:int=0..60", |v| {
            (1..=v[0] as i128).map(|i| (100 - i) as f64 / 100.0).product()
        }),
        case("sum(i in 0..n, r^i)", "n:int=0..30 r=0.5..1.5", |v| sum(0.0, v[0], |i| v[1].powf(i))),
        case("sum(i in 1..n, 1 / (i + x))", "n:int=0..300 x=0..10", |v| sum(1.0, v[0], |i| 1.0 / (i + v[1]))),
        case("sum(i in 1..n, sum(j in 1..i, j))", "n:int=0..500", |v| choose(v[0] + 2.0, 3.0)),
        case("sum(i in 1..200, if 7 * i^2.2 <= xp then 1 else 0)", "xp:int=0..900000", |v| {
            sum(1.0, 200.0, |i| f64::from(7.0 * i.powf(2.2) <= v[0]))
        }),
        case("sum(i in 1..9, if n < 100 - i * i then i else -2)", "n:int=0..120", |v| {
            sum(1.0, 9.0, |i| if v[0] < 100.0 - i * i { i } else { -2.0 })
        }),
    ]
}

fn equations() -> Vec<Case> {
    vec![
        case("solve(n in 0..100, 12 * n^2.3 + 80 * n == xp)", "xp=0..400000", |v| {
            bisected(0.0, 100.0, |n| 12.0 * n.powf(2.3) + 80.0 * n - v[0])
        })
        .within("0.01"),
        case("floor(solve(n in 0..100, 12 * n^2 + 80 * n == xp))", "xp:int=0..128000", |v| {
            (0..=100).rfind(|n| 12 * n * n + 80 * n <= v[0] as i32).unwrap().into()
        }),
        case("solve(a in 0..4, a - k * sin(a) == m)", "k=0..0.3 m=0..3", |v| {
            bisected(0.0, 4.0, |a| a - v[0] * a.sin() - v[1])
        })
        .within("0.001"),
    ]
}

fn bits() -> Vec<Case> {
    vec![
        case("a & b", "a:int=-128..127 b:int=-128..127", |v| bitwise(v, |a, b| a & b)),
        case("a | 0x1F0", "a:int=-2000000000..2147483647", |v| bitwise(v, |a, _| a | 0x1F0)),
        case("a >> 4 & 0xF", "a:int=-2147483648..2147483647", |v| bitwise(v, |a, _| a >> 4 & 0xF)),
        case("a >> k", "a:int=-100000..100000 k:int=0..31", |v| bitwise(v, |a, k| a >> k)),
        case("a << k + 1 | 1", "a:int=-1000..1000 k:int=0..15", |v| bitwise(v, |a, k| a << (k + 1) | 1)),
    ]
}

fn functions() -> Vec<Case> {
    vec![
        case("erf(x)", "x=-6..6", |v| super::exact::erf(v[0])),
        case("factorial(n)", "n:int=0..12", |v| (1..=v[0] as u64).product::<u64>() as f64),
        case("choose(n, k)", "n:int=0..30 k:int=-1..31", |v| choose(v[0], v[1])),
        case("gcd(a, b)", "a:int=-300..300 b:int=-300..300", |v| {
            let divides = |d: &i32| v[0] as i32 % d == 0 && v[1] as i32 % d == 0;
            (1..=v[0].abs().max(v[1].abs()) as i32).rfind(divides).map_or(0.0, f64::from)
        }),
        case("remap(x, 10, 20, 1, -1)", "x=0..40", |v| 3.0 - v[0] / 5.0),
        case("snap(x, 32)", "x=-8192..8192", |v| (v[0] / 32.0).round() * 32.0),
        case("round(n / 7, 2)", "n:int=-999..999", |v| (v[0] * 100.0 / 7.0).round() / 100.0),
    ]
}

fn one_of_each() -> Case {
    let source = "table T {\n0 9\n3 1\n8 2\n}\nfn Mixed(x in 0..9, n: int in 0..255) within 0.01 =\n\
                  T(x) + sum(i in 1..n >> 4, 1 / i) + solve(y in 0..3, y^3 + y == x) + (n & 0x5)";
    let exact = |v: &[f64]| {
        let (x, n) = (v[0], v[1] as i32);
        let (table, root) =
            (linear(&[(0.0, 9.0), (3.0, 1.0), (8.0, 2.0)], x), bisected(0.0, 3.0, |y| y * y * y + y - x));
        table + sum(1.0, f64::from(n >> 4), f64::recip) + root + f64::from(n & 5)
    };
    case(source, "x=0..9 n:int=0..255", exact).within("0.01")
}

#[test]
fn on_morrowind() {
    claims::assert_all(all().iter().map(|case| case.check("mwscript", "")));
}

#[test]
fn on_the_other_targets_in_turn() {
    let targets = Target::all()[1..].iter().cycle();
    claims::assert_all(all().iter().zip(targets).map(|(case, target)| case.check(target.name, "")));
}

#[test]
fn one_of_each_on_every_target() {
    claims::assert_all(Target::all().iter().map(|target| one_of_each().check(target.name, "--form=script")));
}

#[test]
fn bits_with_and_without_natives() {
    let on = |target| bits().into_iter().map(move |case| case.check(target, ""));
    claims::assert_all(["papyrus", "skse", "ut99"].into_iter().flat_map(on));
    let cost = |target| bits()[0].job(target).emit().report().operations;
    assert!(cost("skse") <= 2 && cost("ut99") <= 2 && cost("papyrus") > 10);
}

#[test]
fn a_closed_form_or_a_search_beats_a_loop() {
    for (case, most) in [(1, 40), (5, 30), (6, 20)] {
        let script = series()[case].job("mwscript").emit();
        assert!(script.report().operations <= most && !script.text().contains("while"), "{}", script.text());
    }
}
