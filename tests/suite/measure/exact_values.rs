//! The reference: exact values, domains and rounding limits.

use mathscribe::formula::{Builtin, Op};
use mathscribe::verify::reference::{Reference, value};
use mathscribe::verify::{Criterion, Verifier};

use super::{criteria, formula, program, verify};

fn precisely(body: &str, input: f64) -> Option<f64> {
    Reference::new(&formula(&format!("fn F(v) = {body}"))).precisely(&[input])[0]
}

fn call(builtin: Builtin) -> String {
    format!("{}({})", builtin.name(), ["a", "b", "c"][..builtin.parameters().len()].join(", "))
}

#[test]
fn both_precisions_agree_on_every_function() {
    let points =
        [[0.3, 1.7, 2.5], [-0.6, 3.0, 4.0], [7.5, -2.0, 0.25], [-8.0, -0.5, 9.0], [0.0, 0.0, 0.0], [1.0, 1.0, 1.0]];
    for &builtin in Builtin::ALL {
        let formula = formula(&format!("fn F(a, b, c) = {}", call(builtin)));
        for point in points {
            let double = value(&Op::Call(builtin), &point[..builtin.parameters().len()]);
            let precise = Reference::new(&formula).precisely(&point)[0].unwrap();
            let agrees = (double - precise).abs() <= 1e-14 * precise.abs() || (double.is_nan() && precise.is_nan());
            assert!(agrees, "{builtin:?} of {point:?}: {double} and {precise}");
        }
    }
}

#[test]
fn noise_bounds_what_rounding_to_f32_does() {
    for &builtin in Builtin::ALL {
        let arguments = "let a = p * 0.7\nlet b = q * 1.1\nlet c = r * 1.3";
        let formula = formula(&format!("fn F(p, q, r) {{\n{arguments}\nout y = {}\n}}", call(builtin)));
        let (reference, output) = (Reference::new(&formula), formula.outputs[0].node);
        for point in [[0.375, 1.75, 2.5], [1.25, 3.0, 4.0], [57.5, 2.0, 9.25], [2.25, 5.5, 3.0]] {
            let mut rounded = vec![0.0; formula.graph.len()];
            reference.round_each_step(&point, &mut rounded);
            reference.evaluate(&point.map(|value| vec![value]), 1, |batch| {
                let (exact, noise) = (batch.values(output)[0], batch.rounding_bound()[batch.row(output)][0]);
                let error = (rounded[output.index()] - exact).abs();
                assert!(
                    exact.abs() > 1e38 || exact.is_nan() || error <= noise,
                    "{builtin:?} of {point:?}: {error} > {noise}"
                );
            });
        }
    }
}

#[test]
fn high_precision_survives_cancellation_and_overflow() {
    assert_eq!(precisely("(exp(v) - 1) / v", 1e-30), Some(1.0));
    assert_eq!(precisely("(v - sin(v)) / v^3", 1e-44), Some(1.0 / 6.0));
    assert_eq!(precisely("ln(1 + exp(v))", 5000.0), Some(5000.0));
    assert_eq!(precisely("sin(pi * v)", 7.0), Some(0.0));
    assert_eq!(precisely("floor(ln(v) / ln(10))", 1000.0), Some(3.0));
    assert!(precisely("1 / (v * .1 - 1.)", 10.0).unwrap().is_nan());
    assert_eq!(precisely("exp(exp(v))", 1e3), None);
}

#[test]
fn a_cancelling_formula_is_measured_against_its_true_value() {
    let (header, exact) = ("(v in -0.002..0.002) within 1e-6", "= (exp(v) - 1) / v");
    assert!(verify(header, exact, "= 1 + v * (0.5 + v / 6)").passes());
    let wrong_only_where_f64_cancels = verify(header, exact, "= if abs(v) < 1e-20 then 0 else 1 + v * (0.5 + v / 6)");
    assert_eq!(wrong_only_where_f64_cancels.outputs[0].exact, 1.0);
    assert!(!wrong_only_where_f64_cancels.passes());
}

#[test]
fn overflow_inside_a_formula_does_not_excuse_a_script() {
    let (header, exact) = ("(v in 20..5000)", "= ln(1 + exp(v))");
    assert!(verify(header, exact, "= v").passes());
    assert!(!verify(header, exact, "= if v < 800 then v else 0").passes());
    assert!(verify("(v in 0..1000)", "= exp(v)", "= exp(v)").passes());
}

#[test]
fn an_undefined_point_needs_a_finite_result_and_no_stop() {
    let (header, exact) = ("(v in 0..1)", "= 1 / (v - 0.375)");
    assert_eq!(verify(header, exact, exact).trap.unwrap().0, [0.375]);
    assert!(verify(header, exact, "= if v == 0.375 then 0 else 1 / (v - 0.375)").passes());
    assert!(!verify(header, exact, "= if v == 0.375 then exp(v + 100) else 1 / (v - 0.375)").passes());
}

#[test]
fn undefined_operations_are_found_only_in_chosen_arms() {
    let text = "fn F(a in -5..5, b in -5..5) = sqrt(a + 4) + (if b > 0.5 then a / b else 0)";
    let formula = formula(text);
    let verifier = Verifier::new(&formula, None).unwrap();
    let [undefined] = verifier.sampler.undefined() else { panic!("{:?}", verifier.sampler.undefined()) };
    assert_eq!(formula.graph[undefined.node].op, Op::Call(Builtin::Sqrt));
    assert_eq!(undefined.input[0], -5.0);
}

#[test]
fn a_pole_that_f64_steps_over_is_found() {
    let formula = formula("fn F(v in 0..1) = tan(pi * v)");
    assert_eq!(Verifier::new(&formula, None).unwrap().sampler.undefined()[0].input, [0.5]);
}

#[test]
fn a_formula_with_no_value_is_an_error_that_marks_the_cause() {
    for (text, marked) in [
        ("fn F(v in -5..-1) = 2 + ln(v)", "ln(v)"),
        ("fn F(v) = 1 / (v - v) + 2", "1 / (v - v)"),
        ("fn F(v in 100..200) = exp(v)", "exp(v)"),
        ("fn F(v in 0..1) where v > 2 = v", "v > 2"),
    ] {
        let span = Verifier::new(&formula(text), None).err().expect(text).span.unwrap();
        assert!(text[span.start..span.end].ends_with(marked), "{text}: {}", &text[span.start..span.end]);
    }
    assert!(Verifier::new(&formula("fn F(v) = sqrt(0.001 - abs(v - 77.3))"), None).is_ok());
}

#[test]
fn the_rounding_limit_is_half_a_unit_for_one_operation() {
    let formula = formula("fn F(v in 1..3.9) within 1e-7 = sqrt(v)");
    let limit = Verifier::new(&formula, None).unwrap().rounding_limits(&criteria(&formula), false).remove(0);
    let half_unit = f64::from(f32::EPSILON) / 2.0;
    assert!((0.99 * half_unit..=half_unit).contains(&limit.error), "{limit:?}");
}

#[test]
fn a_loosened_standard_gives_way_only_near_a_pole() {
    let (header, exact) = ("(v in 0..1)", formula("fn F(v in 0..1) = 1 / (v - 0.3)"));
    let verifier = Verifier::new(&exact, None).unwrap();
    let [strict] = criteria(&exact)[..] else { panic!() };
    let limit = verifier.rounding_limits(&[strict], true)[0].error_ratio;
    let passes = |script: &str, loosened: f64| {
        verifier.judge(&program(header, script), &[Criterion { loosened, ..strict }]).passes()
    };
    let as_written = "= 1 / (v - 0.3 - 1e-8)";
    assert!(!passes(as_written, 1.0));
    assert!(passes(as_written, 2.0 * limit));
    assert!(!passes("= 1.001 / (v - 0.3 - 1e-8)", 2.0 * limit));
}

#[test]
fn one_correctly_rounded_call_is_within_the_default_on_any_range() {
    for range in
        [" in -3e38..3e38", " in 0..1e-42", " in 1e30..1e31", ": int in -2000000000..2000000000", ": int in 2..9"]
    {
        // `lerp` and `wrap` are shorthand for several operations, and are rounded step by step.
        for &builtin in Builtin::ALL.iter().filter(|builtin| !matches!(builtin, Builtin::Lerp | Builtin::Wrap)) {
            let formula =
                formula(&format!("fn F(a{range}, b in 1.5..3, c in 4..5) {{\nout y: float = {}\n}}", call(builtin)));
            let Ok(verifier) = Verifier::new(&formula, None) else {
                let plain = value(&Op::Call(builtin), &[formula.inputs[0].low, 1.5, 4.0][..builtin.parameters().len()]);
                assert!(!(plain as f32).is_finite(), "{builtin:?} of a{range} has a value");
                continue;
            };
            let limit = verifier.rounding_limits(&criteria(&formula), true).remove(0);
            // A large whole number is itself rounded on its way into a function of floats.
            assert!(limit.error_ratio < 0.01 || range.contains("2000000000"), "{builtin:?} of a{range}: {limit:?}");
        }
    }
}
