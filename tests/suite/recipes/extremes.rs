//! Every recipe on the most awkward inputs in its ranges, whatever its `where` says, on our machine and in OpenMW.

use mathscribe::base::graph::Scalar;
use mathscribe::formula::{Input, elaborate};

use super::{TARGETS, emitted, examples, names, single, source};
use crate::conformance::points::fraction;
use crate::random_programs::Random;
use crate::{job, openmw};

/// Denormals, numbers whose squares underflow, the recipes' thresholds, and right angles in both units.
const AWKWARD: [f64; 13] = [0.0, 1e-45, 1e-38, 1e-22, 1e-10, 1e-4, 1e-3, 1.0, 90.0, 180.0, 500.0, 16384.0, 32768.0];

/// A row draws on so few numbers that equal points, and parallel and opposite vectors, are common.
fn awkward_row(inputs: &[Input], random: &mut Random) -> Vec<f64> {
    let (first, second, is_wild) = (random.pick(&AWKWARD), random.pick(&AWKWARD), random.below(2) == 0);
    let value = |input: &Input| {
        let any = input.low + (input.high - input.low) * fraction(random);
        let choices = [0.0, first, -first, second, input.low, input.high, any, any];
        let value = random.pick(&choices[..if is_wild { 8 } else { 4 }]).clamp(input.low, input.high);
        // Adding zero drops the sign of a negative zero, which a whole number does not have.
        if input.ty == Scalar::Float { single(value) } else { value.round() + 0.0 }
    };
    inputs.iter().map(value).collect()
}

fn rows(name: &str, count: usize) -> Vec<Vec<f64>> {
    let (formulas, mut random) = (elaborate::formulas(&source(name), None).unwrap(), Random(2011));
    (0..count).map(|_| awkward_row(&formulas[0].inputs, &mut random)).chain(examples::inputs(name)).collect()
}

#[test]
fn awkward_inputs_give_finite_results_and_no_error() {
    for name in names() {
        for row in rows(name, 1000) {
            for target in TARGETS {
                assert!(!emitted(name, target).call(&row).is_empty());
            }
        }
    }
}

#[test]
#[ignore = "needs OpenMW"]
fn openmw_gives_our_finite_bits_with_no_warning() {
    let case = |name| {
        let (script, rows) = (emitted(name, "mwscript"), rows(name, 100));
        // A call fails on an error or an infinity, so the engine has neither if it agrees.
        rows.iter().for_each(|row| drop(script.call(row)));
        let (inputs, outputs) = job::variables(&script.compiled.functions[0]);
        let text = script.compiled.files[0].text.clone();
        openmw::Case { text, globals: script.globals.clone(), inputs, outputs, rows }
    };
    openmw::assert_machine_agrees(&names().into_iter().map(case).collect::<Vec<_>>());
}
