//! The header's line about the inputs that may stop a script when they are out of range.

use mathscribe::verify::machine::Rounding;

use super::cases;
use crate::job::{Emitted, Job, LANGUAGES};

fn warning(emitted: &Emitted) -> Option<&str> {
    emitted.text().lines().find(|line| line.contains("may also stop the script"))
}

#[test]
fn a_script_that_cannot_stop_has_no_warning() {
    let jobs = [
        ("atan2d(y, x)", "y=-900..900 x=-900..900", "0.01"),
        ("atan2(a - b, c - d)", "a=0..9 b=0..9 c=0..9 d=0..9", "0.001"),
        ("atand(x)", "x=-50..3", "0.1"),
    ];
    for (formula, inputs, within) in jobs {
        for target in LANGUAGES {
            let emitted = Job::new(formula, inputs, target).within(within).emit();
            assert_eq!(warning(&emitted), None, "{}", emitted.text());
        }
    }
}

#[test]
fn only_the_inputs_that_can_stop_it_are_named() {
    let emitted = Job::new("atan2(y, x) / (k - 3)", "y=-9..9 x=-9..9 k=4..9", "mwscript").emit();
    assert!(warning(&emitted).unwrap().contains("out-of-range k may"), "{}", emitted.text());
}

/// A divisor is most likely to be zero at one of the script's own numbers.
#[test]
fn a_script_with_no_warning_runs_on_any_input() {
    let mut tried = 0;
    for (case, target) in cases::all().iter().zip(LANGUAGES.iter().cycle()) {
        let emitted = case.job(target).emit();
        if warning(&emitted).is_some() || emitted.program.inputs.len() > 2 {
            continue;
        }
        let numbers =
            emitted.text().split([' ', '(', ')', ';', '\r', '\n']).filter_map(|word| word.parse::<f32>().ok());
        let sizes = numbers.flat_map(|number| [number, number.abs().sqrt()]).chain([0.0, 1.0, 1e-45, 1e9, 3e38]);
        let values: Vec<f64> = sizes.flat_map(|size| [size, -size]).map(f64::from).collect();
        let seconds = if emitted.program.inputs.len() == 2 { &values[..] } else { &[0.0] };
        let points: Vec<_> = values.iter().flat_map(|&a| seconds.iter().map(move |&b| vec![a, b])).collect();
        let run = emitted.run(&points, Rounding::Truncate);
        let trap = run.traps.iter().find(|(_, trap)| trap.halts()).map(|(index, trap)| (&points[*index], trap));
        assert_eq!(trap, None, "{}", emitted.text());
        tried += 1;
    }
    assert!(tried > 50, "{tried}");
}
