//! Kinds of emitted code that nobody would keep.

use crate::proofs::judge::case::Case;
use crate::proofs::judge::{command, game_maths};

fn script(case: &Case) -> String {
    command::emit(case).accepted(case).script().to_owned()
}

fn is_comment(line: &str) -> bool {
    [";", "//"].iter().any(|leader| line.trim_start().starts_with(leader))
}

fn assert_is_tidy(case: &Case, script: &str) {
    let lines = Vec::from_iter(script.lines().filter(|line| !is_comment(line)).map(str::trim));
    let is_number = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_digit() || "-.".contains(c));
    for line in &lines {
        assert!(!line.contains(" 0.0 * ") && !line.ends_with("* 0.0"), "{case} multiplies by zero: {line}");
        assert!(
            !line.contains("0.00000000000000") || line.contains(['*', '/', '<', '>']),
            "{case} adds nothing: {line}"
        );
        for call in line.split("Math.").skip(1) {
            let arguments = call.split(['(', ')']).nth(1).unwrap_or_default();
            assert!(!arguments.split(", ").all(is_number), "{case} calls a function of constants: {line}");
        }
    }
    // The start of each arm of an `if` and its `else`.
    let mut starts = Vec::new();
    for pair in lines.windows(2) {
        match pair[0].split(' ').next() {
            Some("if") if pair[0].ends_with(" )") => {
                starts.push(Some(pair[1]).filter(|first| first.starts_with("set")))
            }
            Some("elseif") => *starts.last_mut().unwrap() = None,
            Some("else") if case.target == "mwscript" => assert_ne!(*starts.last().unwrap(), Some(pair[1]), "{case}"),
            Some("endif") => _ = starts.pop(),
            _ => {}
        }
    }
}

#[test]
fn constants_are_folded_and_dead_terms_go() {
    let known = [
        Case::new("max(0, x)^0.513 * 0.19", "x=-5..100", "papyrus"),
        Case::new("(if armed then 0 else k) * cosd(v * 360)", "armed:bool k=0..5 v=0..1", "papyrus"),
        Case::new("t^3 * (t * (6 * t - 15) + 10)", "t=0..1", "papyrus"),
        Case::new("sin(t) + t * t", "t=0..1", "mwscript").within("0.01"),
    ];
    for case in known.into_iter().chain((600..630).map(|seed| game_maths::with_inputs(seed, 1 + seed as usize % 2))) {
        let emitted = command::emit(&case);
        if emitted.is_accepted {
            assert_is_tidy(&case, emitted.script());
        }
    }
}

#[test]
fn an_integer_is_compared_with_an_integer() {
    let script = script(&Case::new("ln(n)", "n:int=0..100000", "mwscript").within("0.01"));
    let tests = Vec::from_iter(script.lines().filter(|line| line.contains("if ( F_n ")));
    assert!(!tests.is_empty() && tests.iter().all(|test| !test.contains('.')), "{script}");
}

#[test]
fn a_long_script_says_what_each_block_computes() {
    let script =
        script(&Case::new("sind(a) * ln(1 + d) + exp(-t)", "a=-720..720 d=0..500 t=0..9", "mwscript").within("0.01"));
    let body = script.split_once("float F_result").unwrap().1;
    let comments = Vec::from_iter(body.lines().filter(|line| is_comment(line)));
    assert_eq!(comments, ["; sind(a)", "; ln(1 + d)", "; exp(-t)"], "{script}");
    let sine = body.split("; ").nth(1).unwrap();
    assert!(sine.contains("F_a") && !sine.contains("F_t "), "{script}");
}

#[test]
fn no_line_of_a_header_is_a_stray_word_or_two() {
    for terms in 14..22 {
        let formula = Vec::from_iter((0..terms).map(|term| format!("x * {term}"))).join(" + ");
        let script = script(&Case::new(&formula, "x=0..1", "papyrus"));
        assert!(script.lines().filter(|line| line.starts_with(";      ")).all(|line| line.len() > 24), "{script}");
    }
}
