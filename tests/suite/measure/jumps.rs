//! Which side of a jump a script may take.

use mathscribe::formula::Tolerance;
use mathscribe::verify::jump_feeds;

use super::{formula, verify};

#[track_caller]
fn assert_passes(header: &str, exact: &str, script: &str) {
    let verdict = verify(header, exact, script);
    assert!(verdict.passes(), "{verdict:?}");
}

#[track_caller]
fn assert_fails(header: &str, exact: &str, script: &str) {
    let verdict = verify(header, exact, script);
    assert!(verdict.outputs[0].error_ratio > 1.0, "{verdict:?}");
}

#[test]
fn an_input_has_no_slack() {
    assert_passes("(v)", "= floor(v)", "= floor(v)");
    assert_fails("(v in -100..100)", "= floor(v)", "= trunc(v + 128) - 128");
    assert_fails("(v in 0..100)", "= round(v)", "= floor(v + 0.5)");
    assert_fails("(v in 0..100)", "= abs(v) < 45", "= v <= 45");
}

#[test]
fn a_literal_has_the_slack_of_its_rounding() {
    assert_passes("(v in 0..1)", "= v <= 0.1", "= v <= 0.1");
    assert_fails("(v in 0..1)", "= v <= 0.1", "= v <= 0.10000001");
    assert_fails("(v in 0..1)", "= v < 0.1", "= v < 0.099999994");
}

#[test]
fn a_computed_value_has_the_default_slack() {
    assert_passes("(v in 0..1)", "= sin(v) < 0.5", "= sin(v) < 0.50008");
    assert_fails("(v in 0..1)", "= sin(v) < 0.5", "= sin(v) < 0.50011");
    assert_passes("(v)", "= floor(v * 0.7)", "= floor(v * 0.70005)");
    assert_fails("(v)", "= floor(v * 0.7)", "= floor(v * 0.70008)");
}

#[test]
fn a_lets_within_is_carried_to_the_jump() {
    let header = "(x in -99..99, y in -99..99)";
    let exact = |test: &str| format!("{{\nlet yaw = atan2d(y, x) within 0.1\nout ahead = {test}\n}}");
    for test in ["abs(yaw) < 45", "abs(yaw / 45) < 1"] {
        assert_passes(header, &exact(test), "= abs(atan2(y, x)) * 57.29578 < 45.08");
        assert_fails(header, &exact(test), "= abs(atan2(y, x)) * 57.29578 < 45.11");
    }
}

#[test]
fn a_displacement_on_part_of_a_boundary_is_found() {
    let script = "= x + y + 0.00012 * exp(-(x - 0.3) * (x - 0.3) * 400) < 1";
    assert_fails("(x in 0..1, y in 0..1)", "= x + y < 1", script);
}

#[test]
fn either_side_of_a_seam_is_right_within_the_outputs_tolerance() {
    let (header, exact) = ("(v in -99..99) within 0.01", "= frac(v) * 24");
    assert_passes(header, exact, "= (v - floor(v + 0.0002)) * 24");
    assert_fails(header, exact, "= (v - floor(v + 0.0006)) * 24");
    assert_passes("(v in -999..999)", "= mod(v, 10)", "= v - 10 * floor(v / 10)");
    assert_fails("(v in -1..1)", "= v % 1", "= v - floor(v)");
    assert_passes("(x, y) within 0.01", "= atan2(y, x)", "= if x < 0 and y == 0 then -pi else atan2(y, x)");
}

#[test]
fn many_jumps_can_be_in_reach_at_once() {
    let floors = |offset: &dyn Fn(usize) -> f64| {
        let terms: Vec<String> = (1..=40).map(|k| format!("floor(v * {k}.1 + {})", offset(k))).collect();
        format!("= {}", terms.join(" + "))
    };
    let exact = floors(&|_| 0.0);
    assert_passes("(v in -20..20)", &exact, &floors(&|k| if k % 3 == 0 { 2e-5 } else { -2e-5 }));
    assert_fails("(v in -20..20)", &exact, &floors(&|k| if k == 1 { 0.01 } else { 0.0 }));
}

#[test]
fn whole_inputs_must_be_exact_on_a_jump() {
    let header = "(n: int in 1..999999)";
    assert_passes("(n: int in 0..1000)", "= floor(n * 0.7)", "= trunc(n * 7 / 10)");
    assert_fails(header, "= floor(ln(n) / ln(10))", "= floor(ln(n) * 0.434294)");
    assert_fails(header, "= floor(log10(n))", "= floor(ln(n) * 0.43429448 + 0.0001)");
    let verdict = verify(header, "= floor(log10(n))", "= floor(ln(n) * 0.43429448 + 0.000002)");
    assert!(verdict.passes(), "{verdict:?}");
    assert!(verdict.wrong[0].all().unwrap().iter().any(|miss| miss.input == [999_999.0]), "{verdict:?}");
}

#[test]
fn jump_feeds_are_the_inexact_values_that_a_script_must_get_right() {
    let text = "fn F(v in 0..9) {\nlet a = exp(v) within 0.5\nout y = floor(v) + round(a / 3) + sign(abs(sin(v)) - 0.5) + frac(cos(v))\n}";
    let formula = formula(text);
    let source = |node| &text[formula.graph[node].span.start..formula.graph[node].span.end];
    let feeds: Vec<_> = jump_feeds(&formula).into_iter().map(|(node, within)| (source(node), within)).collect();
    assert_eq!(
        feeds,
        [("exp(v)", Tolerance { absolute: 0.5, relative: 0.0 }), ("abs(sin(v)) - 0.5", Tolerance::DEFAULT)]
    );
}
