//! Trying every input, on scripts that are wrong at a single one.

use mathscribe::report::Coverage;
use mathscribe::verify::machine::Trap;
use mathscribe::verify::{Requirement, Verdict, Verifier, Workers, count_inputs};

use super::{formula, program, verify};

#[derive(Debug)]
enum Order {
    Forwards,
    Backwards,
}

impl Workers for Order {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        match self {
            Self::Forwards => (0..count).for_each(task),
            Self::Backwards => (0..count).rev().for_each(task),
        }
    }
}

fn exhaust_in(order: Order, header: &str, exact: &str, script: &str) -> Verdict {
    let exact = formula(&format!("fn F{header} {exact}"));
    let verifier = Verifier::new(&exact, Some(&order)).unwrap();
    verifier.verify(&program(header, script), &Requirement::new(&verifier, false, false))
}

fn exhaust(header: &str, exact: &str, script: &str) -> Verdict {
    let verdict = exhaust_in(Order::Forwards, header, exact, script);
    assert_eq!(verdict.coverage, Coverage::Exhaustive);
    verdict
}

#[test]
fn finds_the_one_bad_float_as_the_prover_does() {
    let (header, script) = ("(x in 1..2) within 0.001", "= if x == 1.2345677614212036 then 0.0 else x");
    assert_eq!(verify(header, "= x", script).outputs[0].input, [1.2345677614212036]);
    let verdict = exhaust(header, "= x", script);
    assert!(!verdict.passes());
    assert_eq!(verdict.outputs[0].input, [1.2345677614212036]);
    assert_eq!((verdict.tried, verdict.in_doubt), ((1 << 23) + 1, 0));
}

#[test]
fn finds_a_stop_among_the_negative_denormals() {
    let script = "= x + 0 / (x * 1e30 + 1.401298464324817e-15 * 54321)";
    let verdict = exhaust("(x in -1e-39..1e-39) within 0.001", "= x", script);
    assert_eq!(verdict.trap, Some((vec![-f64::from(f32::from_bits(54321))], Trap::DivisionByZero)));
}

#[test]
fn tries_every_mix_of_whole_numbers_and_floats() {
    let header = "(n: int in -500..499, armed: bool, x in 1..1.0001220703125) within 0.001";
    let script = "= if armed and n == 377 and x == 1.0000457763671875 then 0.0 else x";
    let verdict = exhaust(header, "= x", script);
    assert_eq!(verdict.outputs[0].input, [377.0, 1.0, 1.0000457763671875]);
    assert_eq!(verdict.tried, 1000 * 2 * 1025);
}

#[test]
fn agrees_with_a_plain_loop_in_any_order() {
    let (header, exact, script) = ("(x in 1.5..1.75) within 0.001%", "= x * x * x - x", "= x * x * x - x");
    let error = |x: f32| (f64::from(x * x * x - x) / (f64::from(x).powi(3) - f64::from(x)) - 1.0).abs();
    let largest = (1.5f32.to_bits()..=1.75f32.to_bits()).map(f32::from_bits).map(error).fold(0.0, f64::max);
    let verdict = exhaust(header, exact, script);
    assert!((verdict.outputs[0].error / largest - 1.0).abs() < 1e-6);
    assert_eq!(verdict, exhaust_in(Order::Backwards, header, exact, script));
}

#[test]
fn keeps_to_the_where_and_allows_a_jump_its_slack() {
    let verdict = exhaust("(x in 1..2) where x < 1.25 within 0.001", "= x", "= if x < 1.25 then x else 0.0");
    assert!(verdict.passes());
    assert_eq!(verdict.tried, 1 << 21);
    let header = "(x in 1.25..1.5) within 0.001";
    assert!(exhaust(header, "= floor(x * 3) + 0.0", "= floor(x * 3.00001) + 0.0").passes());
    assert!(!exhaust(header, "= floor(x * 3) + 0.0", "= floor(x * 3.001) + 0.0").passes());
}

#[test]
fn counts_the_inputs_at_which_f64_is_too_coarse() {
    let verdict = exhaust("(v in 1e-20..1.05e-20) within 0.001", "= (exp(v) - 1) / v", "= 1.0");
    assert!(verdict.passes());
    assert!(verdict.in_doubt > verdict.tried / 2);
}

#[test]
fn refuses_a_space_that_is_too_large() {
    let refusal = count_inputs(&formula("fn F(x in 1..2, y in 1..2) = x * y")).unwrap_err();
    assert!(refusal.message.contains("7.0e13 combinations"), "{}", refusal.message);
}
