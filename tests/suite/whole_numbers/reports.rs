//! A script that is wrong at some whole input says so, in every command.

use serde_json::Value;

use crate::command_line::Project;
use crate::job::Job;

const CURVE: &str = "ScriptName Curve\n\nInt Function Cost(Int rank) Global\n\
    \tReturn Math.Floor(0.3 * Math.pow(rank, 1.6) + 3000)\nEndFunction\n";
const AGAINST_CURVE: &str = "-e floor(0.3*rank^1.6+3000) --in rank:int=1..1000 -t papyrus --script Curve.psc";

fn with_curve() -> Project {
    let project = Project::new();
    project.write("Curve.psc", CURVE);
    project
}

#[test]
fn a_script_that_is_wrong_beside_a_jump_misses() {
    let outcome = with_curve().run(&format!("check {AGAINST_CURVE}"));
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("rank = 251"), "{}", outcome.stderr);
    assert!(outcome.stdout.contains("wrong at 3 of 1000 inputs, by up to 1"), "{}", outcome.stdout);
    assert!(!outcome.stdout.contains("certain"), "{}", outcome.stdout);
}

#[test]
fn a_wrong_row_does_not_beat_an_exact_one() {
    let table = with_curve().json(&format!("compare {AGAINST_CURVE} --method native --json"));
    let row = |kind: &str| -> &Value {
        table["tables"][0]["rows"].as_array().unwrap().iter().find(|row| row["kind"] == kind).unwrap()
    };
    assert!(row("script")["max_error"] == 1.0 && row("script")["within_tolerance"] == false);
    assert!(row("auto")["max_error"] == 0.0 && row("auto")["unbeaten"] == true);
}

#[test]
fn every_wrong_result_is_counted() {
    let emitted = Job::new("floor(n^1.5 * pi)", "n:int=1..20000", "papyrus").emit();
    let points = Vec::from_iter((1..=20_000).map(|n| vec![f64::from(n)]));
    let run = emitted.run(&points, emitted.roundings()[0]);
    let error = |(point, got): (&Vec<f64>, &f64)| (got - (point[0].powf(1.5) * std::f64::consts::PI).floor()).abs();
    let errors = Vec::from_iter(points.iter().zip(&run.outputs[0]).map(error).filter(|&error| error > 0.0));
    let (output, largest) = (&emitted.report().outputs[0], errors.iter().copied().fold(0.0, f64::max));
    assert!(errors.len() > 32 && !emitted.text().contains("exact"), "{}", emitted.text());
    assert_eq!(output.inputs_wrong, Some(errors.len() as u64));
    assert_eq!((output.max_error, output.largest_miss), (largest, Some(largest)));
}

#[test]
fn wrong_results_among_too_many_inputs_are_estimated() {
    let emitted = Job::new("floor(n * pi)", "n:int=0..600000000", "papyrus").emit();
    let output = &emitted.report().outputs[0];
    assert!(output.inputs_wrong > Some(400_000_000) && output.largest_miss > Some(64.0), "{output:?}");
    assert!(emitted.text().contains("wrong at about") && !emitted.text().contains("exact"), "{}", emitted.text());
}
