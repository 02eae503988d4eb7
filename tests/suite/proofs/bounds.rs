//! `error_bound` against other ways of finding the error.

use super::assert_holds;
use super::judge::case::{Case, Kind};
use super::judge::{command, game_maths};

/// Each has a few million floats at most, round a place where the script changes its ways.
const NARROW: [(&str, &str, &str); 8] = [
    ("sind(x)", "x=170..190", "0.00001"),
    ("ln(x)", "x=0.9..1.1", "0.0000002"),
    ("asin(x)", "x=0.9..1", "0.0001"),
    ("exp(x)", "x=9..10", "0.0001%"),
    ("sin(x)", "x=1000..1100", "0.001"),
    ("tand(x)", "x=80..89.9", "0.1%"),
    ("x * x - 200 * x + 10000", "x=95..105", "0.1% or 0.01"),
    ("if x < 50 then x^1.5 else 3 * x", "x=48..52", "0.001"),
];

#[test]
fn generated_formulas_keep_their_word_and_most_are_proved() {
    for generate in [game_maths::with_one_input, game_maths::with_several_inputs] {
        let mut certain = 0;
        for case in (500..512).map(generate) {
            let emitted = command::emit(&case);
            if emitted.is_accepted {
                assert_holds(&case, &emitted, &[]);
                certain += usize::from(emitted.is_certain());
            }
        }
        // The benchmark holds the true shares, over enough seeds to mean something.
        assert!(certain > 6, "only {certain} of 12 are proved or exhaustive");
    }
}

#[test]
fn a_script_has_the_same_figures_whoever_wrote_it() {
    let mut compared = 0;
    for case in (0..10).map(|seed| game_maths::with_inputs(600 + seed, [1, 2, 1, 3, 4][seed as usize % 5])) {
        let emitted = command::emit(&case);
        // `check --script` does not loosen the default.
        let is_loosened = case.within.is_none() && emitted.output()["tolerance"] != "0.01% or 0.0001";
        if emitted.is_accepted && !is_loosened {
            let [own, copied] = [command::check(&case, &[]), command::check_script(&case, emitted.script(), &[])];
            let [own, copied] = [own, copied].map(|answer| answer.accepted(&case));
            for key in ["method", "max_error", "error_bound", "error_kind", "tolerance"] {
                assert_eq!(own.output()[key], copied.output()[key], "`{key}` of {case}");
            }
            compared += 1;
        }
    }
    assert!(compared >= 7, "only {compared} compared");
}

#[test]
fn a_bound_is_at_least_the_largest_error_of_all() {
    let chosen = NARROW.map(|(formula, input, within)| Case::new(formula, input, "mwscript").within(within));
    let generated = (700..).map(game_maths::with_one_input).filter(|case| case.inputs[0].kind == Kind::Float);
    let narrowed = generated.take(8).map(|mut case| {
        case.inputs[0].range = case.inputs[0].range.map(|(_, high)| (game_maths::rounded(0.93 * high, 3), high));
        case
    });
    let mut unproved = Vec::new();
    for case in chosen.into_iter().chain(narrowed) {
        let emitted = command::emit(&case);
        let Some(bound) = emitted.error_bound() else {
            unproved.push(case.to_string());
            continue;
        };
        let every = command::check_script(&case, emitted.script(), &["--exhaustive"]);
        assert_eq!(every.output()["method"], "exhaustive", "{case}");
        assert!(bound >= every.max_error(), "{case}\nthe bound is {bound:e}, but {}", every.output());
    }
    assert!(unproved.len() <= 3, "{unproved:#?}");
}

#[test]
fn asking_for_a_proof_gives_one_or_fails() {
    let mut proved = 0;
    for case in (0..4).map(|seed| game_maths::with_inputs(800 + seed, 1 + seed as usize % 2)) {
        let answer = command::check(&case, &["--proved"]);
        assert!(answer.is_certain() || !answer.is_accepted, "{case}\n{}", answer.output());
        proved += usize::from(answer.is_accepted);
    }
    assert!(proved >= 3, "only {proved} of 4 are proved");
}
