//! Scripts that were within their tolerance, and visibly wrong.

use super::Behaved;
use crate::openmw;
use crate::proofs::judge::case::Case;
use crate::proofs::judge::command;
use crate::proofs::judge::search::Search;

const TARGETS: [&str; 4] = ["mwscript", "papyrus", "ut99", "udk"];

#[test]
fn a_sine_is_exact_at_each_quarter_turn_and_never_passes_1() {
    for (target, end) in TARGETS.into_iter().flat_map(|target| [(target, 360), (target, 3600)]) {
        let sine = Behaved::new(&Case::new("sind(a)", &format!("a=0..{end}"), target));
        for quarter in 0..=end / 90 {
            assert_eq!(sine.at(&[f64::from(quarter * 90)]), [0.0, 1.0, 0.0, -1.0][quarter as usize % 4], "{target}");
        }
        assert!(sine.between(89.0, 91.0).iter().chain(&sine.between(269.0, 271.0)).all(|value| value.abs() <= 1.0));
    }
}

#[test]
fn other_functions_are_exact_at_their_landmarks() {
    let rows = [
        ("ln(x)", "x=0.01..100", 1.0, 0.0),
        ("log10(x)", "x=1..1000", 1000.0, 3.0),
        ("atand(x)", "x=0..10", 1.0, 45.0),
        ("acosd(x)", "x=-1..1", -1.0, 180.0),
        ("2^x", "x=0..10", 10.0, 1024.0),
        ("x^2.5", "x=0..100", 100.0, 100_000.0),
        ("tand(a)", "a=-80..45", 45.0, 1.0),
        ("(1 - cos(pi * t)) / 2", "t=0..1", 1.0, 1.0),
    ];
    for ((formula, input, x, exact), target) in rows.into_iter().flat_map(|row| TARGETS.map(|target| (row, target))) {
        let case = Case::new(formula, input, target).within("0.1% or 0.001");
        assert_eq!(Behaved::new(&case).at(&[x]), exact, "{case}");
    }
}

#[test]
fn a_turn_by_zero_moves_nothing() {
    let turned = Behaved::new(
        &Case::new("x * cosd(a) - y * sind(a)", "x=-100..100 y=-100..100 a=-180..180", "mwscript").within("0.05"),
    );
    for x in [0.1_f32, -37.3, 99.999].map(f64::from) {
        assert_eq!([0.0, 180.0, 90.0].map(|a| turned.at(&[x, 12.5, a])), [x, -x, -12.5]);
    }
}

#[test]
fn a_bound_that_the_user_wrote_holds_in_range_and_out() {
    let rows = [
        ("clamp(sind(a), -1, 1)", -1.0..=1.0),
        ("max(1 - a / 360, 0)", 0.0..=f64::MAX),
        ("min(a, 400)", f64::MIN..=400.0),
        ("abs(a)", 0.0..=f64::MAX),
    ];
    for (formula, bounds) in rows {
        let bounded = Behaved::new(&Case::new(formula, "a=0..360", "mwscript").within("0.01"));
        assert!(bounded.across(-500.0, 900.0).iter().all(|value| bounds.contains(value)), "{formula}");
    }
}

#[test]
fn a_blast_never_heals() {
    for formula in ["max(exp(-(d / 512)^2), 0)", "exp(-(d / 512)^2)"] {
        let damage = Behaved::new(&Case::new(formula, "d=0..2048", "mwscript").within("0.001")).across(0.0, 2048.0);
        let mut least = 1.0_f64;
        for value in damage {
            assert!(value >= 0.0 && value <= least + 1e-5, "{formula} gives {value} after {least}");
            least = least.min(value);
        }
    }
}

#[test]
fn a_chance_stays_between_0_and_1() {
    let chance = Behaved::new(&Case::new("1 / (1 + exp(-a))", "a=-20..20", "mwscript").within("0.01"));
    assert!(chance.across(-20.0, 20.0).iter().all(|value| (0.0..=1.0).contains(value)));
}

#[test]
fn a_wave_has_no_step_even_where_it_wraps() {
    for formula in ["3 * sind(phase)", "3 * sind(phase + 17)"] {
        let mut wave = Behaved::new(&Case::new(formula, "phase=0..360", "mwscript").within("0.05")).across(0.0, 360.0);
        wave.push(wave[0]);
        // The wave itself moves by up to 0.00038 from one point to the next, and noise is 0.0005.
        assert!(wave.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.0009), "{formula}");
    }
}

const STEPS_A_SECOND: [u32; 3] = [15, 60, 300];

fn drag() -> Behaved {
    Behaved::new(&Case::new("v * exp(-0.5 * dt)", "v=0..600 dt=0..0.2", "mwscript").within("0.5"))
}

fn assert_is_left_after_ten_seconds(speed: f64) {
    let exact = 300.0 * (-5.0_f64).exp();
    assert!((speed / exact - 1.0).abs() < 0.05, "{speed} is left, and not {exact}");
}

#[test]
fn drag_does_not_depend_on_the_frame_rate() {
    let drag = drag();
    assert_eq!(drag.at(&[300.0, 0.0]), 300.0);
    for rate in STEPS_A_SECOND {
        assert_is_left_after_ten_seconds((0..10 * rate).fold(300.0, |v, _| drag.at(&[v, (1.0 / rate as f32).into()])));
    }
}

#[test]
#[ignore = "needs OpenMW"]
fn drag_does_not_depend_on_the_frame_rate_in_openmw() {
    let script = drag().answer.script().to_owned();
    let (declarations, statements): (Vec<&str>, Vec<&str>) =
        script.lines().partition(|line| line.starts_with("float "));
    let text = format!(
        "{}\r\nlong steps\r\nwhile ( steps > 0 )\r\n{}\r\nset F_v to F_result\r\nset steps to steps - 1\r\nendwhile\r\n",
        declarations.join("\r\n"),
        statements.join("\r\n")
    );
    let rows = STEPS_A_SECOND.map(|rate| vec![300.0, (1.0 / rate as f32).into(), (10 * rate).into()]).to_vec();
    let (inputs, outputs) = (["F_v", "F_dt", "steps"].map(String::from).to_vec(), vec!["F_result".to_owned()]);
    for row in openmw::run(&[openmw::Case { text, inputs, outputs, rows, ..Default::default() }]).remove(0) {
        assert_is_left_after_ten_seconds(f32::from_bits(row.unwrap()[0]).into());
    }
}

/// No sample finds the zone, so the corner of the ranges looks like the formula's greatest value.
#[test]
fn no_clamp_at_a_sampled_limit_cuts_off_a_hidden_zone() {
    let zone = "3 * max(0, 1 - distance(p, vec(3000, -5000, 2000)) / 64)";
    for power in ["b^e", "exp(b * e / 9)", "(b * e)^1.7"] {
        let case = Case::new(&format!("{power} * (1 + {zone})"), "b=1..9 e=0.5..2.5 p:vec=-8192..8192", "mwscript")
            .within("1%");
        let (emitted, centre) = (command::emit(&case).accepted(&case), vec![9.0, 2.5, 3000.0, -5000.0, 2000.0]);
        let got = Search::new(&case, &emitted).run(std::slice::from_ref(&centre)).outputs[0][0];
        assert!((got / case.exact().value(&centre) - 1.0).abs() <= 0.01, "{case} gives {got}");
    }
}
