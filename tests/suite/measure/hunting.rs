//! Faults that an even spread of points would miss.

use mathscribe::report::Coverage;
use mathscribe::verify::Verifier;

use super::{formula, verify};

fn sum(count: usize, term: impl Fn(usize) -> String) -> String {
    format!("= {}", (0..count).map(term).collect::<Vec<_>>().join(" + "))
}

fn inputs(count: usize, range: &str) -> String {
    format!("({})", (0..count).map(|index| format!("x{index} in {range}")).collect::<Vec<_>>().join(", "))
}

#[test]
fn a_verdict_is_repeatable_and_rests_on_many_points() {
    let verdict = verify("(v in -1..1)", "= sin(v)", "= v - v*v*v / 6");
    assert_eq!(verdict, verify("(v in -1..1)", "= sin(v)", "= v - v*v*v / 6"));
    assert!(verdict.tried >= 100_000, "{}", verdict.tried);
    assert!((verdict.outputs[0].error - (1f64.sin() - 5.0 / 6.0)).abs() < 1e-6);
}

#[test]
fn one_wrong_float_at_the_scripts_own_branch_is_found() {
    let verdict = verify("(v in 0..1000)", "= v", "= if v < 617.283 then v else if v > 617.283 then v else 0");
    assert_eq!(verdict.outputs[0].input, [f64::from(617.283f32)]);
}

#[test]
fn relative_error_is_found_beside_a_zero() {
    let verdict = verify("(v in 0..1000) within 1%", "= v - 617.283", "= v - 617.283");
    assert_eq!(verdict.outputs[0].error_ratio, 100.0);
}

#[test]
fn underflow_at_tiny_inputs_is_found() {
    assert!(!verify("(a, b) within 1%", "= hypot(a, b)", "= sqrt(a*a + b*b)").passes());
    assert!(verify("(a, b) within 1% or 1e-9", "= hypot(a, b)", "= sqrt(a*a + b*b)").passes());
}

#[test]
fn the_errors_of_independent_inputs_are_lined_up() {
    let script = sum(10, |index| format!("(sin(x{index}) + 0.001 * sin(7 * x{index}) * cos(x{index} - 1))"));
    let verdict =
        verify(&format!("{} within 1", inputs(10, "-3..3")), &sum(10, |index| format!("sin(x{index})")), &script);
    let one = (-30_000..=30_000).map(|step| f64::from(step) / 1e4).map(|x| ((7.0 * x).sin() * (x - 1.0).cos()).abs());
    let most = 0.01 * one.fold(0.0, f64::max);
    assert!((verdict.outputs[0].error / most - 1.0).abs() < 0.002, "{verdict:?}");
}

#[test]
fn the_most_expensive_path_is_found() {
    let with = |condition: &str| {
        sum(12, |index| {
            format!("(if abs(x{index} - 0.{}3) < {condition} then x{index} * 2 / 2 else x{index})", index * 7 % 9)
        })
    };
    let operations =
        |script: String| verify(&inputs(12, "0..1"), &sum(12, |index| format!("x{index}")), &script).operations;
    assert_eq!(operations(with("0.05")), operations(with("5.0")));
}

#[test]
fn points_outside_the_where_are_ignored_and_its_edge_is_tried() {
    let verdict =
        verify("(a in -9..9, b in -9..9) where abs(a - b) > 0.25 within 1", "= 1 / (a - b)", "= 1.01 / (a - b)");
    assert!(verdict.trap.is_none());
    assert!((verdict.outputs[0].error - 0.04).abs() < 1e-5, "{verdict:?}");
}

#[test]
fn a_narrow_where_is_found_and_filled() {
    let formula = formula("fn F(a, b, c) where abs(a - 77.3) < 0.01 and hypot(b - 1234, c + 55) < 1 = a * b * c");
    let verifier = Verifier::new(&formula, None).unwrap();
    assert!(verifier.sampler.probe_count() > 1000, "{}", verifier.sampler.probe_count());
    assert!(verifier.sampler.probes()[0].iter().all(|a| (a - 77.3).abs() < 0.01));
}

#[test]
fn a_small_space_is_tried_in_full() {
    for (header, size) in [
        ("()", 1),
        ("(v in 3..3)", 1),
        ("(v in 1..1.015625)", 131_073),
        ("(n: int in 1..999, m: int in -5..4, b: bool)", 19_980),
    ] {
        let verdict = verify(header, "= 0.1", "= 0.1");
        assert_eq!((verdict.coverage, verdict.tried), (Coverage::Exhaustive, size), "{header}");
    }
}
