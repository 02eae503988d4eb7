//! Inputs on which modders' hand-written scripts, and other approximation tools, have gone wrong.

use std::f64::consts::{LN_10, PI};

use mathscribe::formula::Tolerance;

use super::cases::case;
use super::claims;
use super::exact::*;
use crate::job::Job;

/// A formula, its inputs, and points with their right values.
type Mistake = (&'static str, &'static str, &'static [(&'static [f64], f64)]);

const MISTAKES: &[Mistake] = &[
    ("cosd(a)", "a=-360..360", &[(&[-180.0], -1.0)]),
    ("sind(a)", "a=0..360", &[(&[200.0], -0.342_020)]),
    ("ln(v)", "v", &[(&[100.0], 2.0 * LN_10), (&[0.01], -2.0 * LN_10)]),
    ("acos(v)", "v=-1..1", &[(&[-1.0], PI), (&[1.000_000_1], 0.0), (&[-1.000_000_1], PI)]),
    ("atan2d(y, x)", "y x", &[(&[1.0, 4096.0], 0.013_988), (&[5.0, 0.0], 90.0), (&[0.0, 0.0], 0.0)]),
    ("atand(v)", "v", &[(&[3.0], 71.565_051)]),
    ("a % b", "a=0..200000 b=1..100", &[(&[100_000.0, 3.0], 1.0)]),
    ("a % b", "a:int b:int", &[(&[100_000.0, 3.0], 1.0)]),
    ("a % b", "a b", &[(&[100_000.0, 3.0], 1.0)]),
    ("mod(a, 10)", "a", &[(&[-8.0], 2.0)]),
    ("floor(v)", "v", &[(&[-2.0], -2.0)]),
    ("0.25 * (bracket / 6)", "bracket:int=0..6", &[(&[3.0], 0.125)]),
    ("trunc((a - b) * 1000)", "a=0..10 b=0..10", &[(&[1.5, 1.25], 250.0)]),
    ("frac(days) * 24", "days=0..10000", &[(&[812.75], 18.0)]),
];

/// The poorest and the richest game of each language.
fn targets() -> impl Iterator<Item = &'static str> {
    ["mwscript", "mwse", "papyrus", "ut99", "udk", "skse-cpp"].into_iter()
}

#[test]
fn what_hand_written_scripts_got_wrong() {
    for target in targets() {
        for (formula, inputs, points) in MISTAKES {
            let emitted = Job::new(formula, inputs, target).emit();
            for &(point, right) in *points {
                emitted.assert_gives(point, right, Tolerance::DEFAULT.allowed(right));
            }
        }
    }
}

#[test]
fn what_approximation_tools_got_wrong() {
    let traps = [
        case("sinh(sinus) + exp2(input)", "sinus=0..1 input=0..1", |v| v[0].sinh() + v[1].exp2()),
        case("sind(iffy) + order * e1", "iffy=0..90 order=0..1 e1=0..1", |v| sind(v[0]) + v[1] * v[2]),
        case("ln(v)", "v=1..2", |v| v[0].ln()).within("0.01%"),
        case("(exp(v) - 1) / v", "v=-0.002..0.002", |v| divide(v[0].exp_m1(), v[0])),
        case("cos(2 * pi * t)", "t=-1..1", |v| (2.0 * PI * v[0]).cos()),
        case("0 * v", "v", |_| 0.0),
        case("v - v", "v", |_| 0.0),
        case("sin(v)", "v=3..3", |v| v[0].sin()),
        case("abs(v - 0.5)", "v=0..1", |v| (v[0] - 0.5).abs()),
        case("1 / (1 + 25 * v^2)", "v=-1..1", |v| 1.0 / (1.0 + 25.0 * v[0] * v[0])),
        case("ln(20 * v * (1 - v)^3)", "v=0..1", |v| ln(20.0 * v[0] * (1.0 - v[0]).powi(3))),
        case("if b > 0.5 then a / b else 0", "b=-1..1 a=-9..9", |v| if v[0] > 0.5 { v[1] / v[0] } else { 0.0 }),
    ];
    claims::assert_all(targets().flat_map(|target| traps.iter().map(move |trap| trap.check(target, ""))));
}

#[test]
fn the_header_shows_the_range_that_was_fitted() {
    for target in targets() {
        let emitted = Job::new("exp(v)", "v=-1..1", target).emit();
        assert!(emitted.text().contains("-1..1"), "{}", emitted.text());
    }
}
