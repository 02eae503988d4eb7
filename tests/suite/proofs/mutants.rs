//! `check --script` never proves a script that has been spoilt.

use super::SAMPLES;
use super::judge::case::Case;
use super::judge::random::Random;
use super::judge::search::Search;
use super::judge::{command, game_maths};
use super::mutation::{self, Mutation};

#[derive(Debug, Default)]
struct Tally {
    broken: usize,
    /// The harmless ones that were proved.
    proved: usize,
}

fn cases(rows: &[(&str, &str, &str, &'static str)]) -> Vec<Case> {
    rows.iter().map(|&(formula, inputs, within, target)| Case::new(formula, inputs, target).within(within)).collect()
}

fn try_mutants(cases: &[Case], mutate: Mutation) -> Tally {
    let (mut tally, mut random) = (Tally::default(), Random::new(1));
    for case in cases {
        let emitted = command::emit(case).accepted(case);
        let mutants = mutate(case, &emitted, &mut random);
        assert!(!mutants.is_empty(), "{case} has nothing to change:\n{}", emitted.script());
        for mutant in mutants {
            let search = Search::of_script(case, &emitted, &mutant.text);
            let worst = search.worst(&mutant.known, SAMPLES);
            let answer = command::check_script(case, &mutant.text, &[]);
            let story = format!("{case} --script\n{}\n{worst}\n{}\n{}", mutant.text, answer.output(), answer.stderr);
            assert!(answer.output()["method"].is_string(), "it was not measured: {story}");
            assert!(answer.error_bound().is_none_or(|bound| bound >= worst.error), "the bound is too low: {story}");
            if worst.error > search.limit() {
                assert!(!(answer.is_proved() || answer.is_accepted && answer.is_certain()), "a false proof: {story}");
                tally.broken += 1;
            } else {
                tally.proved += usize::from(answer.is_proved());
            }
        }
    }
    tally
}

#[test]
fn a_nudged_coefficient_is_proved_only_if_it_is_harmless() {
    let cases = cases(&[
        ("sind(a)", "a=0..360", "0.00017", "mwscript"),
        ("ln(x)", "x=0.01..100", "0.0001", "mwscript"),
        ("40 * exp(-d / 300)", "d=0..2048", "0.1%", "papyrus"),
        ("asin(t)", "t=-1..1", "0.001", "ut99"),
        ("atan2d(y, x)", "y=-8192..8192 x=1..8192", "0.01", "mwscript"),
        ("v^2 * sind(2 * a) / 950", "v=100..3000 a=0..90", "0.1% or 1", "papyrus"),
        (
            "hit * (1 + 0.015 * skill) * 120 / (120 + armour)",
            "hit=1..500 skill:int=0..100 armour=0..667",
            "0.01%",
            "udk",
        ),
    ]);
    let tally = try_mutants(&cases, mutation::nudged_coefficients);
    assert!(tally.broken >= 6 && tally.proved >= 6, "{tally:?}");
}

#[test]
fn a_comparison_that_is_flipped_or_moved_is_caught() {
    let cases = cases(&[
        ("if d < 300 then 50 else d / 20", "d=0..2048", "0.001", "papyrus"),
        ("clamp(x * 0.75, 10, 90)", "x=0..200", "0.001", "mwscript"),
        ("atan(x)", "x=-100..100", "0.00002", "mwscript"),
        ("if hp < 25 then 2 * hit else hit", "hp=0..100 hit=0..100", "0.01", "ut2004"),
        ("max(0, 1 - hypot(x, y) / 256)", "x=-1024..1024 y=-1024..1024", "0.0001", "mwscript"),
    ]);
    let tally = try_mutants(&cases, mutation::changed_comparisons);
    assert!(tally.broken >= 8, "{tally:?}");
}

#[test]
fn a_missing_guard_is_caught() {
    let cases = cases(&[
        ("sqrt(x - 0.001)", "x=0..1000", "0.001", "mwscript"),
        ("clamp(100 / (x - 37.25), -5, 5)", "x=0..100", "0.001", "mwscript"),
        ("sqrt(1 - x^2 - y^2)", "x=-0.7072..0.7072 y=-0.7072..0.7072", "0.001", "mwscript"),
        ("atan2d(y, x)", "y=-8192..8192 x=-8192..8192", "0.01", "mwscript"),
        ("normalize(p).x", "p:vec=-100..100", "0.001", "mwscript"),
    ]);
    let tally = try_mutants(&cases, mutation::removed_guards);
    assert!(tally.broken >= 8, "{tally:?}");
}

#[test]
fn a_branch_that_is_wrong_in_a_sliver_is_never_proved() {
    let generated = [1, 1, 1, 2, 3, 4].into_iter().zip(400..).map(|(count, seed)| {
        let case = game_maths::with_inputs(seed, count);
        // Loose and absolute, so that the script would be easy to prove but for the sliver.
        let size = case.values(200).into_iter().map(f64::abs).fold(0.0, f64::max);
        Case { target: "mwscript", formula: format!("0.5 * ({})", case.formula), ..case }
            .within(&game_maths::rounded(size / 200.0, 1).to_string())
    });
    let cases = Vec::from_iter(generated);
    assert_eq!(try_mutants(&cases, mutation::slivers).broken, 3 * cases.len());
}

#[test]
fn a_sliver_behind_either_value_of_a_flag_is_never_proved() {
    let case = Case::new("if armed then hit + bonus else hit", "armed:bool hit=0..100 bonus=0..100", "papyrus");
    let case = case.within("0.001");
    let sliver =
        "If afHit * afBonus > 1234.5 && afHit * afBonus < 1234.6 && afHit > 40.0 && afHit < 40.01\nReturn 0.0\nEndIf";
    for (armed, unarmed, is_right) in [("", "", true), (sliver, "", false), ("", sliver, false)] {
        let script = format!(
            "ScriptName F Hidden\nFloat Function F(Bool abArmed, Float afHit, Float afBonus) Global\n\
             If abArmed\n{armed}\nReturn afHit + afBonus\nEndIf\n{unarmed}\nReturn afHit\nEndFunction\n"
        );
        let answer = command::check_script(&case, &script, &[]);
        assert!(answer.output()["method"].is_string(), "it was not measured: {}", answer.stderr);
        assert_eq!(answer.is_proved(), is_right, "{script}");
        assert!(!is_right || answer.error_bound() > Some(0.0), "a sum is rounded");
    }
}
