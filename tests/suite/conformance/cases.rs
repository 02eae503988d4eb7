//! Every function and operator, over narrow, wide and unstated ranges.

use std::f64::consts::{LN_2, LN_10, PI};

use super::Case;
use super::exact::*;

pub fn case(formula: &'static str, inputs: &'static str, exact: fn(&[f64]) -> f64) -> Case {
    Case { formula, inputs, within: None, exact, ends: None }
}

pub fn all() -> Vec<Case> {
    [radians(), degrees(), growth(), powers(), pieces(), remainders(), operators()].concat()
}

fn radians() -> Vec<Case> {
    vec![
        case("sin(x)", "x=-1..1", |v| v[0].sin()).within("0.001%"),
        case("sin(x)", "x=-1000..1000", |v| v[0].sin()),
        case("sin(x)", "x", |v| v[0].sin()),
        case("cos(x)", "x=0..6.2832", |v| v[0].cos()).within("0.000002"),
        case("cos(x)", "x=-20000..300", |v| v[0].cos()).within("0.01"),
        case("tan(x)", "x=-1.5..1.5", |v| v[0].tan()),
        case("tan(x)", "x=-10..10", |v| v[0].tan()).within("0.1% or 0.001"),
        case("asin(x)", "x=-1..1", |v| v[0].asin()),
        case("asin(x)", "x=0..0.5", |v| v[0].asin()).within("0.01%"),
        case("acos(x)", "x=-1..1", |v| v[0].acos()).within("0.00001"),
        case("acos(x)", "x", |v| v[0].acos()),
        case("atan(x)", "x=0..1", |v| v[0].atan()).within("0.005"),
        case("atan(x)", "x", |v| v[0].atan()),
        case("atan2(y, x)", "y x", |v| atan2(v[0], v[1])).cyclic(|_| [-PI, PI]),
        case("atan2(y, x)", "y=-5..5 x=1..10", |v| atan2(v[0], v[1])).within("0.001"),
    ]
}

fn degrees() -> Vec<Case> {
    vec![
        case("sind(x)", "x=0..360", |v| sind(v[0])),
        case("sind(x)", "x", |v| sind(v[0])),
        case("sind(n)", "n:int=-720..720", |v| sind(v[0])).within("0.001"),
        case("cosd(x)", "x=-180..180", |v| cosd(v[0])).within("0.02"),
        case("cosd(x)", "x=-36000..36000", |v| cosd(v[0])).within("0.00001"),
        case("tand(x)", "x=-89..89", |v| tand(v[0])),
        case("tand(x)", "x=100..260", |v| tand(v[0])).within("0.1% or 0.001"),
        case("asind(x)", "x=-2..2", |v| v[0].asin().to_degrees()).within("0.01"),
        case("acosd(x)", "x=-1..1", |v| v[0].acos().to_degrees()),
        case("atand(x)", "x=-50..3", |v| v[0].atan().to_degrees()).within("0.1"),
        case("atan2d(y, x)", "y=-8192..8192 x=-8192..8192", |v| atan2(v[0], v[1]).to_degrees())
            .within("0.01")
            .cyclic(|_| [-180.0, 180.0]),
        case("atan2d(y, x)", "y=0..1 x=-1..0", |v| atan2(v[0], v[1]).to_degrees()).cyclic(|_| [-180.0, 180.0]),
        case("deg(x)", "x", |v| v[0].to_degrees()),
        case("rad(x)", "x=0..360", |v| v[0].to_radians()),
    ]
}

fn growth() -> Vec<Case> {
    vec![
        case("erf(x)", "x=-2..2", |v| erf(v[0])),
        case("exp(x)", "x=-1..1", |v| v[0].exp()).within("0.000002"),
        case("exp(x)", "x=-60..80", |v| v[0].exp()).within("0.01%"),
        case("exp(x)", "x", |v| v[0].exp()),
        case("exp2(x)", "x=-20..20", |v| v[0].exp2()).within("0.5%"),
        case("exp10(x)", "x=-6..6", |v| 10f64.powf(v[0])),
        case("ln(x)", "x=1..2", |v| ln(v[0])).within("0.01%"),
        case("ln(x)", "x=0.001..100000", |v| ln(v[0])).within("0.0001"),
        case("ln(x)", "x", |v| ln(v[0])),
        case("log2(x)", "x=1e-20..1e20", |v| ln(v[0]) / LN_2).within("0.001"),
        case("log10(x)", "x=0..1000", |v| ln(v[0]) / LN_10),
        case("log(x, 3)", "x=0.5..500", |v| v[0].log(3.0)),
        case("log(x, b)", "x=0.01..1000 b=1.5..16", |v| v[0].log(v[1])),
        case("floor(log10(n))", "n:int=1..20000", |v| v[0].log10().floor()),
        case("sinh(x)", "x=-10..10", |v| v[0].sinh()).within("0.01%"),
        case("sinh(x)", "x", |v| v[0].sinh()),
        case("cosh(x)", "x=-3..40", |v| v[0].cosh()),
        case("cosh(frac(x))", "x=-8..-0.25", |v| modulo(v[0], 1.0).cosh()).cyclic(|_| [1.0, 1f64.cosh()]),
        case("tanh(x)", "x=-2..2", |v| v[0].tanh()).within("0.1%"),
        case("tanh(x)", "x", |v| v[0].tanh()),
    ]
}

fn powers() -> Vec<Case> {
    vec![
        case("sqrt(x)", "x", |v| v[0].sqrt()),
        case("cbrt(x)", "x", |v| v[0].cbrt()),
        case("cbrt(x)", "x=1..8", |v| v[0].cbrt()).within("0.00001"),
        case("root(x, 5)", "x=-1000..1000", |v| root(v[0], 5.0)),
        case("root(x, 4)", "x=0..100", |v| root(v[0], 4.0)),
        case("root(x, n)", "x=-100..100 n:int=1..6", |v| root(v[0], v[1])),
        case("hypot(x, y)", "x y", |v| v[0].hypot(v[1])),
        case("pow(x, y)", "x=0..100 y=-3..3", |v| pow(v[0], v[1])),
        case("x ^ n", "x=-4..4 n:int=-3..8", |v| pow(v[0], v[1])),
        case("x ^ 2.2", "x=0..1", |v| v[0].powf(2.2)),
        case("x ** 7", "x=-30..30", |v| v[0].powi(7)),
        case("x ^ -1.5", "x=0.01..100", |v| v[0].powf(-1.5)),
        case("-x ^ 2", "x", |v| -(v[0] * v[0])),
        case("0.5 ^ -x", "x=-10..10", |v| v[0].exp2()),
        case("25 * n ^ 1.95", "n:int=1..255", |v| 25.0 * v[0].powf(1.95)).within("0.1%"),
    ]
}

fn pieces() -> Vec<Case> {
    vec![
        case("abs(x)", "x", |v| v[0].abs()),
        case("abs(n)", "n:int=-2000000000..2000000000", |v| v[0].abs()),
        case("sign(x)", "x", |v| sign(v[0])),
        case("floor(x)", "x=0..100", |v| v[0].floor()),
        case("floor(x)", "x=-2e9..2e9", |v| v[0].floor()),
        case("ceil(x)", "x", |v| v[0].ceil()),
        case("round(x)", "x=-3..3", |v| v[0].round()),
        case("round(x)", "x=-2e7..2e7", |v| v[0].round()),
        case("trunc(x)", "x", |v| v[0].trunc()),
        case("round(2 ^ n)", "n:int=0..30", |v| v[0].exp2()),
        case("min(x, y, 3)", "x y", |v| v[0].min(v[1]).min(3.0)),
        case("max(n, m)", "n:int=-100000000..100000000 m:int=-9..100000000", |v| v[0].max(v[1])),
        case("max(n, x)", "n:int=-9..9 x=-9..9", |v| v[0].max(v[1])),
        case("clamp(x, 0, 1)", "x", |v| v[0].clamp(0.0, 1.0)),
        case("clamp(x, a, b)", "x=-9..9 a=-5..5 b=-5..5", |v| v[0].max(v[1]).min(v[2])),
        case("clamp(n, -3, 40)", "n:int=-100..100", |v| v[0].clamp(-3.0, 40.0)),
        case("lerp(a, b, t)", "a=-100..100 b=-100..100 t=-1..2", |v| v[0] + (v[1] - v[0]) * v[2]),
        case("smoothstep(2, 10, x)", "x", |v| smoothstep(2.0, 10.0, v[0])),
        case("smoothstep(a, b, x)", "a=0..4 b=5..9 x=-2..12", |v| smoothstep(v[0], v[1], v[2])),
        case("smoothstep(0, 2, atan2(x, x))", "x=0..1", |v| smoothstep(0.0, 2.0, atan2(v[0], v[0])))
            .within("1% or 0.001"),
        case("smoothstep(1, 0, x)", "x=-1..2", |v| smoothstep(1.0, 0.0, v[0])),
    ]
}

fn remainders() -> Vec<Case> {
    vec![
        case("frac(x)", "x=0..1000", |v| modulo(v[0], 1.0)).cyclic(|_| [0.0, 1.0]),
        case("frac(x)", "x", |v| modulo(v[0], 1.0)).cyclic(|_| [0.0, 1.0]),
        case("mod(x, 360)", "x", |v| modulo(v[0], 360.0)).cyclic(|_| [0.0, 360.0]),
        case("mod(x, -2.5)", "x=-100..100", |v| modulo(v[0], -2.5)).cyclic(|_| [0.0, -2.5]),
        case("mod(x, y)", "x=-100..100 y=1..10", |v| modulo(v[0], v[1])).cyclic(|v| [0.0, v[1]]),
        case("mod(n, m)", "n:int=-500..500 m:int=-12..12", |v| modulo(v[0], v[1])),
        case("mod(n, 7)", "n:int=-2000000000..2000000000", |v| modulo(v[0], 7.0)),
        case("x % 3", "x", |v| v[0] % 3.0).cyclic(|v| [0.0, 3f64.copysign(v[0])]),
        case("x % y", "x=-100..100 y=-10..-1", |v| v[0] % v[1]).cyclic(|v| [0.0, v[1].copysign(v[0])]),
        case("n % m", "n:int=-100000..100000 m:int=1..1000", |v| v[0] % v[1]),
        case("wrap(x, -180, 180)", "x=-720..720", |v| modulo(v[0] + 180.0, 360.0) - 180.0).cyclic(|_| [-180.0, 180.0]),
        case("wrap(x, a, b)", "x=-50..50 a=-3..0 b=1..4", |v| v[1] + modulo(v[0] - v[1], v[2] - v[1]))
            .cyclic(|v| [v[1], v[2]]),
    ]
}

fn operators() -> Vec<Case> {
    vec![
        case("x + y", "x y", |v| v[0] + v[1]),
        case("x - (y - 1) * -2", "x=-10..10 y=-10..10", |v| v[0] + (v[1] - 1.0) * 2.0),
        case("n * m - n + 7", "n:int=-40000..40000 m:int=-40000..40000", |v| v[0] * v[1] - v[0] + 7.0),
        case("x / y", "x y", |v| divide(v[0], v[1])),
        case("floor(n / m)", "n:int=-2000000000..2000000000 m:int=-9..9", |v| divide(v[0], v[1]).floor()),
        case("ceil(n / m)", "n:int=-200000000..200000000 m:int=1..1000", |v| (v[0] / v[1]).ceil()),
        case("trunc(n / 60)", "n:int=-200000000..200000000", |v| (v[0] / 60.0).trunc()),
        case("floor(n / 100) % 10 * 1.5", "n:int=0..100000", |v| (v[0] / 100.0).floor() % 10.0 * 1.5),
        case("n / m", "n:int=-50..50 m:int=-50..50", |v| divide(v[0], v[1])),
        case("pi * x + tau / e", "x=0..10", |v| PI * v[0] + 2.0 * PI / 1f64.exp()),
        case("x < y", "x y", |v| f64::from(v[0] < v[1])),
        case("x <= 1 and x > -2", "x=-3..3", |v| f64::from(v[0] <= 1.0 && v[0] > -2.0)),
        case("n == 2 or not n >= m", "n:int=-5..5 m:int=-5..5", |v| f64::from(v[0] == 2.0 || v[0] < v[1])),
        case("x != 0 and on", "x=-1..1 on:bool", |v| f64::from(v[0] != 0.0 && v[1] == 1.0)),
        case("if on then x else -n", "on:bool x n:int=0..9", |v| if v[0] == 1.0 { v[1] } else { -v[2] }),
        case("if x > 1 then ln(x) else if x < 0 then exp(x) else x", "x=-20..20", |v| match v[0] {
            x if x > 1.0 => x.ln(),
            x if x < 0.0 => x.exp(),
            x => x,
        }),
    ]
}
