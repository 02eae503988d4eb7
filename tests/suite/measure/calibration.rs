//! The sampled maximum and its ceiling, against every f32 in range and the standard library's functions.

use mathscribe::verify::machine::{Machine, Rounding};

use super::{criteria, formula, program, verify};
use crate::job::Job;

/// Run with `--nocapture` to see the figures.
fn calibrate(low: f32, high: f32, within: &str, exact: (&str, fn(f64) -> f64), script: &str) {
    let header = format!("(x in {low}..{high}) within {within}");
    let tolerance = criteria(&formula(&format!("fn F{header} = x")))[0].tolerance;
    let machine = Machine::new(&program(&header, script));
    let mut most: f64 = 0.0;
    for start in (low.to_bits()..=high.to_bits()).step_by(1 << 14) {
        let bits = start..=high.to_bits().min(start + (1 << 14) - 1);
        let inputs: Vec<f64> = bits.map(|bits| f32::from_bits(bits).into()).collect();
        for (&input, got) in inputs.iter().zip(&machine.run(&[&inputs], inputs.len()).outputs[0]) {
            let exact = exact.1(input);
            most = most.max((got - exact).abs() / tolerance.allowed(exact));
        }
    }
    let worst = verify(&header, exact.0, script).outputs.remove(0);
    let (found, estimated_max) = (worst.error_ratio / most, worst.estimated_max / most);
    println!("{header} {}: share {most:.3}, found {found:.4} of it, ceiling {estimated_max:.4}", exact.0);
    assert!((0.95..1.000001).contains(&found), "found {found} of the true maximum");
    assert!((1.0..1.26).contains(&estimated_max), "the ceiling is {estimated_max} of the true maximum");
}

const SINE: &str =
    "r * (1 + r*r * (-0.16666657 + r*r * (0.008333017 + r*r * (-0.00019806615 + r*r * 0.000002600055))))";

#[test]
fn polynomial_at_the_noise_floor() {
    calibrate(0.25, 1.57, "2e-7", ("= sin(x)", f64::sin), &format!("= {}", SINE.replace('r', "x")));
}

#[test]
fn polynomial_with_as_much_noise_as_fitting_error() {
    let script = "= x * (0.9999966 + x*x * (-0.16664828 + x*x * (0.008306325 + x*x * -0.00018363654)))";
    calibrate(0.25, 1.57, "1e-6", ("= sin(x)", f64::sin), script);
}

#[test]
fn polynomial_that_cancels() {
    let script = "= -2.449349 + x * (6 + x * (-7.5 + x * (6.6666667 + x * (-3.75 + x * (1.2 - x * 0.16666667)))))";
    let exact =
        |x: f64| -2.449349 + x * (6.0 + x * (-7.5 + x * (6.6666667 + x * (-3.75 + x * (1.2 - x * 0.16666667)))));
    calibrate(1.0, 2.0, "1e-5", (script, exact), script);
}

#[test]
fn continued_fraction_at_the_noise_floor() {
    let script =
        "{\nlet t = (x - 1) / (x + 1)\nout y = 2 * t / (1 - t*t / (3 - 4*t*t / (5 - 9*t*t / (7 - 16*t*t / 9))))\n}";
    calibrate(0.5, 2.0, "2e-7", ("= ln(x)", f64::ln), script);
    calibrate(0.5, 2.0, "0.0001%", ("= ln(x)", f64::ln), script);
}

#[test]
fn rational_that_cancels() {
    let script = "= -1 + 2 / (1 - x / (2 + x*x / (6 + x*x / (10 + x*x / 14))))";
    calibrate(0.5, 1.0, "0.0001%", ("= exp(x)", f64::exp), script);
}

#[test]
fn wide_range_reduction() {
    let reduced = |reduction: &str| {
        format!(
            "{{\nlet k = trunc(x * 0.31830987 + 0.5)\nlet r = {reduction}\nout y = (1 - 2 * (k - 2 * trunc(k / 2))) * {SINE}\n}}"
        )
    };
    calibrate(1000.0, 10000.0, "0.001", ("= sin(x)", f64::sin), &reduced("x - k * pi"));
    let in_two_parts = reduced("x - k * 3.140625 - k * 0.0009676536");
    calibrate(1000.0, 10000.0, "1e-6", ("= sin(x)", f64::sin), &in_two_parts);
    calibrate(1000.0, 10000.0, "1%", ("= sin(x)", f64::sin), &in_two_parts);
}

/// The script's loudest stretch is narrow, and a single float in it is 7% worse than any other that a hunt meets.
#[test]
fn one_rare_peak_of_noise_in_a_wide_range_is_found() {
    let emitted = Job::new("exp10(x)", "x=-12..12", "mwscript").within("0.001%").emit();
    let floats = (4.5_f32.to_bits()..4.8_f32.to_bits()).map(|bits| vec![-f64::from(f32::from_bits(bits))]);
    let points = Vec::from_iter(floats);
    let results = emitted.run(&points, Rounding::Truncate).outputs.remove(0);
    let errors = points.iter().zip(results).map(|(point, got)| (got / 10_f64.powf(point[0]) - 1.0).abs());
    let (most, reported) = (errors.fold(0.0, f64::max), emitted.report().outputs[0].max_error);
    assert!(reported >= 0.95 * most, "{reported} was reported, and the error reaches {most}");
}
