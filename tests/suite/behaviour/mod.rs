//! Landmarks, limits, direction and smoothness, and code that a person would keep.

mod clauses;
mod known_faults;
mod tidy_code;

use crate::command_line::Project;
use crate::proofs::judge::case::Case;
use crate::proofs::judge::command::{self, Answer};
use crate::proofs::judge::search::Search;
use crate::proofs::judge::{game_maths, shape};

/// A script that compiled with nothing to own up to.
struct Behaved {
    answer: Answer,
    search: Search,
}

impl Behaved {
    #[track_caller]
    fn new(case: &Case) -> Self {
        let answer = command::emit(case).accepted(case);
        assert_eq!(answer.output()["not_kept"], serde_json::json!([]), "{case}");
        if case.axes().len() == 1 {
            assert_eq!(shape::lapses(case, &answer), [], "{case}\n{}", answer.script());
        }
        Self { search: Search::new(case, &answer), answer }
    }

    fn at(&self, point: &[f64]) -> f64 {
        self.search.run(&[point.to_vec()]).outputs[0][0]
    }

    /// At every float from `low` to `high`, which are positive.
    fn between(&self, low: f32, high: f32) -> Vec<f64> {
        let points = Vec::from_iter((low.to_bits()..=high.to_bits()).map(|bits| vec![f32::from_bits(bits).into()]));
        self.search.run(&points).outputs.remove(0)
    }

    fn across(&self, low: f64, high: f64) -> Vec<f64> {
        let point = |step: u32| vec![f64::from((low + (high - low) * f64::from(step) / 50_000.0) as f32)];
        self.search.run(&Vec::from_iter((0..=50_000).map(point))).outputs.remove(0)
    }
}

#[test]
fn generated_curves_keep_all_four_properties() {
    let mut compiled = 0;
    for case in (500..560).map(game_maths::with_one_input) {
        let emitted = command::emit(&case);
        if emitted.is_accepted {
            assert_eq!(shape::lapses(&case, &emitted), [], "{case}\n{}", emitted.script());
            compiled += usize::from(emitted.output()["not_kept"] == serde_json::json!([]));
        }
    }
    assert!(compiled >= 56, "only {compiled} compile with every property");
}

/// The checks above would pass if they saw nothing.
#[test]
fn loose_scripts_lack_each_property_and_check_says_so() {
    let cases = [
        ("landmarks", Case::new("(1 - cos(pi * t)) / 2", "t=0..1", "mwscript").within("0.001")),
        ("limits", Case::new("1 / (1 + exp(-a))", "a=-20..20", "mwscript").within("0.01")),
        ("direction", Case::new("exp(-(d / 512)^2)", "d=0..2048", "mwscript").within("0.001")),
        ("no steps", Case::new("3 * sind(phase)", "phase=0..360", "mwscript").within("0.05")),
    ];
    for (property, case) in cases {
        let loose = command::emit_with(&case, &["--loose"]).accepted(&case);
        assert_eq!(loose.output()["kept"], serde_json::json!([]));
        assert!(shape::lapses(&case, &loose).iter().any(|lapse| lapse.0 == property), "{case} keeps its {property}");
        let checked = command::check_script(&case, loose.script(), &[]).accepted(&case);
        let lapses = checked.output()["not_kept"].as_array().unwrap();
        assert!(lapses.iter().any(|lapse| lapse["property"] == property), "{case}: {lapses:?}");
    }
}

#[test]
fn the_report_lists_what_was_kept() {
    let sine = Behaved::new(&Case::new("sind(a)", "a=0..360", "mwscript")).answer;
    assert_eq!(sine.output()["kept"], serde_json::json!(["landmarks", "limits", "direction", "no steps"]));
    assert_eq!(sine.output()["limits"], serde_json::json!([-1.0, 1.0]));
    assert_eq!(sine.output()["limits_method"], "proved");
}

#[test]
fn a_clause_may_follow_in_without_quotes_and_a_manifest_may_be_loose() {
    let project = Project::new();
    let emit = |input: &[&str]| {
        project.feed_words(&[&["emit", "-e", "sind(a)", "-t", "udk", "--in"], input].concat(), b"").stdout
    };
    assert!(emit(&["a=0..360 wrapped"]).contains("0..360 wrapped"));
    assert_eq!(emit(&["a=0..360", "wrapped"]), emit(&["a=0..360 wrapped"]));

    project.write("sine.math", "fn Sine(a in 0..360) = sind(a)");
    project.write(
        "mathscribe.toml",
        "[[output]]\nsource = 'sine.math'\ntarget = 'papyrus'\npath = 'Sine.psc'\nloose = true\n",
    );
    assert_eq!(project.run("build").status, 0);
    assert!(project.read("Sine.psc").contains("Sine takes 2 operations"));
}
