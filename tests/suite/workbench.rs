//! What the page is given for "Try it", the curve and "Other tolerances".

use mathscribe::driver::plot::Measured;
use mathscribe::driver::workbench::{Attempt, Workbench, controls, ladder};
use mathscribe::formula::{elaborate, syntax};
use mathscribe::options::Options;
use mathscribe::{Source, Target};
use serde_json::{Value, json};

fn with_workbench<T>(text: &str, work: impl FnOnce(&Workbench) -> T) -> T {
    let source = Source::file(text);
    let compiled = mathscribe::compile(&source, None, &Options::new(Target::named("mwscript").unwrap())).unwrap();
    let formula = &elaborate::formulas(&source, None).unwrap()[0];
    work(&Workbench::new(Measured { formula, program: &compiled.programs[0], report: &compiled.functions[0] }).unwrap())
}

fn attempt(text: &str, point: &[f64]) -> Attempt {
    with_workbench(text, |bench| bench.attempt(point))
}

fn sketch(text: &str, along: usize, point: &[f64]) -> Value {
    with_workbench(text, |bench| json!(bench.sketch(0, along, point)))
}

/// The value at a fraction of an axis, by its first and last ticks.
fn on_axis(axis: &Value, fraction: &Value) -> f64 {
    let ticks = axis["ticks"].as_array().unwrap();
    let tick = |tick: &Value| (tick[0].as_f64().unwrap(), tick[1].as_str().unwrap().parse::<f64>().unwrap());
    let [(from, low), (to, high)] = [&ticks[0], &ticks[ticks.len() - 1]].map(tick);
    low + (high - low) * (fraction.as_f64().unwrap() - from) / (to - from)
}

#[test]
fn an_attempt_gives_both_values_to_six_digits_or_more() {
    let Attempt { rows, notes, .. } = attempt("fn F(a in 0..360) within 0.01 = sind(a)", &[41.0]);
    let [script, exact, difference] = [1, 2, 3].map(|column| rows[0][column].parse::<f64>().unwrap());
    assert!((exact - 41_f64.to_radians().sin()).abs() < 1e-9 && (1e-6..0.01).contains(&(script - exact).abs()));
    assert!((difference / (script - exact) - 1.0).abs() < 0.01 && notes.is_empty());
    let several = "fn F(x in 0..9) {\nout half = x / 2\nout n = floor(x)\nout big = x > 2\n}";
    let rows = [["half", "0.500000", "0.500000", "0"], ["n", "1", "1", "0"], ["big", "false", "false", ""]];
    assert_eq!(attempt(several, &[1.0]).rows, rows);
}

#[test]
fn an_attempt_says_what_becomes_of_a_value_that_nothing_is_promised_for() {
    let cases = [
        ("fn F(x in 1..9) = 6 / x", 12.0, "0.500000", "none", "outside its range, 1..9"),
        ("fn F(x in 1..9) = 6 / x", 0.0, "none", "none", "divides by zero"),
        ("fn F(x in 1..2 clamped) = 6 / x", 12.0, "3.00000", "3.00000", "It counts as 2"),
        ("fn F(x in 0..8 wrapped) = x / 2", 10.0, "1.00000", "1.00000", "It counts as 2"),
        ("fn F(x in 0..9) where x > 4 = x * x", 2.0, "4.00000", "none", "`where x > 4`"),
        ("fn F(x in 0..9) = 6 / x", 0.0, "0.00000", "none", "no value here"),
    ];
    for (text, x, script, exact, note) in cases {
        let Attempt { rows, notes, .. } = attempt(text, &[x]);
        assert_eq!(rows[0][1..3], [script, exact], "{text}");
        assert!(notes.concat().contains(note), "{text}: {notes:?}");
    }
}

#[test]
fn a_sketch_runs_along_the_chosen_input_and_holds_the_others() {
    let sketch = sketch("fn F(a in 0..9, b in 0..90) within 0.01 = a * sind(b)", 1, &[2.0, 45.0]);
    for (entry, place) in sketch["places"].as_array().unwrap().iter().enumerate() {
        let exact = 2.0 * on_axis(&sketch["across"], place).to_radians().sin();
        for (line, allowed) in [("exact", 0.002), ("script", 0.012)] {
            assert!((on_axis(&sketch["up"], &sketch["lines"][0][line][entry]) - exact).abs() < allowed);
        }
        assert!(on_axis(&sketch["error"], &sketch["errors"][entry]).abs() <= 0.01);
    }
}

#[test]
fn a_pole_does_not_flatten_a_sketch() {
    let sketch = sketch("fn F(x in 0.0001..10) within 1% = 1 / x", 0, &[1.0]);
    assert!((5.0..50.0).contains(&on_axis(&sketch["up"], &json!(1.0))), "{}", sketch["up"]);
}

#[test]
fn a_slider_covers_its_range_in_round_steps() {
    let text = "fn F(a in 0..360, b in -pi..pi, c in 0.1..0.7, n: int in 1..50, on: bool, any) = a";
    let controls = controls(&elaborate::formulas(&Source::file(text), None).unwrap()[0]);
    let sliders = Vec::from_iter(controls.iter().map(|control| control.slider.join(" ")));
    assert_eq!(sliders, ["0 360 1", "-3.15 3.15 0.01", "0.1 0.7 0.001", "1 50 1", "0 1 1", "-10 10 0.1"]);
}

#[test]
fn the_inputs_start_where_the_condition_holds() {
    let text = "fn F(a in 0..9, b in 0..9) where a + 5 < b = b - a";
    let controls = controls(&elaborate::formulas(&Source::file(text), None).unwrap()[0]);
    let [a, b] = [0, 1].map(|input| controls[input].start.parse::<f64>().unwrap());
    assert!(a + 5.0 < b, "{a} {b}");
}

#[test]
fn a_ladder_is_of_the_stated_kind_and_reaches_past_it() {
    let cases = [
        ("", "0.1, 0.01, 0.001, 0.0001, 1% or 0.01, 0.1% or 0.001"),
        ("0.001", "0.1, 0.01, 0.001, 0.0001"),
        ("0.1", "1, 0.1, 0.01, 0.001, 0.0001"),
        ("500", "1000, 100, 10, 1, 0.1, 0.01, 0.001"),
        ("1e-7", "0.01, 0.001, 0.0001, 0.00001, 0.000001, 0.0000001, 0.00000001"),
        ("0.05%", "1%, 0.1%, 0.01%, 0.001%"),
        ("200%", "10%, 1%, 0.1%, 0.01%, 0.001%"),
        ("0.1% or 0.5", "1% or 5, 0.1% or 0.5, 0.01% or 0.05, 0.001% or 0.005"),
    ];
    let labels = |body: &str, stated: &str| {
        let formulas =
            elaborate::formulas(&Source::file(format!("fn F(v: vec) = {body}")), stated.parse().ok()).unwrap();
        Vec::from_iter(ladder(&formulas[0], &formulas[0].outputs[0]).iter().map(ToString::to_string)).join(", ")
    };
    for (stated, expected) in cases {
        assert_eq!(labels("v.x", stated), expected);
    }
    assert_eq!(labels("sin(v.x)", ""), "0.1, 0.01, 0.001, 0.0001");
    assert_eq!([labels("rotation(v)", ""), labels("floor(v.x)", "0.1")], ["256, 64, 16, 4, 2", ""]);
}

#[test]
fn a_rung_changes_only_the_clause_that_covers_its_output() {
    // Each has the text that gives way between brackets.
    let cases = [
        "sin(x) within [1% or 2] # near",
        "fn F(x in 0..1) within [0.5]  # within 3\n    = x",
        "fn G(x) within 3 = x\nfn F(x) = x within [1%]\r\n",
        "fn F(x) within 3 {\nlet a = x within 2\nout result = a within [1]\nout other = x within 2\n}",
        "fn F(x) within [3] {\nout result = x\nout other = x within 2\n}",
    ];
    for case in cases {
        let (before, after) = (case.split('[').next().unwrap(), case.split(']').nth(1).unwrap());
        let changed = syntax::with_tolerance(&case.replace(['[', ']'], ""), "F", "result", "7");
        assert_eq!(changed, Some(format!("{before}7{after}")));
    }
    let changed = |text| syntax::with_tolerance(text, "F", "result", "7");
    assert_eq!(changed("fn F(x): float where x > 0 = x").unwrap(), "fn F(x): float within 7 where x > 0 = x");
    assert_eq!(
        changed("fn F(\n    x, # far\n) { out result = x }").unwrap(),
        "fn F(\n    x, # far\n) within 7 { out result = x }"
    );
    assert_eq!(changed("sin(x)"), None);
}
