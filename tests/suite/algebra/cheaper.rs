//! Forms that cost less.

use super::emitted;
use crate::proofs::judge::case::Case;
use crate::proofs::judge::random::Random;
use crate::proofs::judge::{command, ladders, respelling, textbook};

/// For the first textbook rows, what the rewritten form took in the first release, on MWScript and on Papyrus.
const BY_HAND: [[u64; 2]; 8] = [[4, 4], [18, 16], [10, 3], [11, 6], [8, 3], [8, 4], [10, 6], [6, 6]];

#[test]
fn textbook_formulas_cost_no_more_than_algebra_by_hand() {
    for (row, counts) in textbook::REWRITTEN.into_iter().zip(BY_HAND) {
        for (target, most) in ["mwscript", "papyrus"].into_iter().zip(counts) {
            let [case, _] = textbook::spellings(row, target);
            let answer = emitted(&case, &["--loose"]);
            assert!(answer.operations() <= most && answer.is_proved(), "{case}\n{}", answer.script());
        }
    }
}

#[test]
fn a_native_changes_the_form() {
    let form =
        |target| emitted(&Case::new("cosd(atan2d(dx, dy))", "dx=-4096..4096 dy=1..4096", target).within("0.001"), &[]);
    assert!(!form("mwscript").function()["form"].to_string().contains("atan"));
    assert!(form("papyrus").script().contains("Math.atan"));
    let level = Case::new("hypot(v.x, v.y)", "v:vec=-4096..4096", "ut99");
    assert!(emitted(&level, &[]).operations() <= 3);
}

#[test]
fn a_comparison_of_two_computed_values_is_proved() {
    for formula in ["a * b < c", "a * a + b * b < c * c", "sqrt(a * a + b * b) < c"] {
        let case = Case::new(formula, "a=-100..100 b=-100..100 c=0..100", "mwscript");
        assert!(emitted(&case, &[]).is_proved(), "{case}");
    }
}

#[test]
fn respelling_keeps_the_cost_close() {
    let mut logarithms = Vec::new();
    for seed in 0..24 {
        let cases = respelling::spellings(seed, if seed % 2 == 0 { "mwscript" } else { "papyrus" });
        let costs = cases.each_ref().map(|case| emitted(case, &["--loose"]).operations() as f64);
        for (case, cost) in cases.iter().zip(costs).skip(1) {
            assert!(cost <= 1.5 * costs[0], "{cost} for {}, as {}\n{case}", costs[0], cases[0].formula);
            logarithms.push((cost / costs[0]).ln());
        }
    }
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    assert!(mean <= 1.05, "{mean} times the operations");
}

#[test]
fn the_form_that_is_shown_is_a_formula_with_the_same_values() {
    let (mut shown, random) = (0, &mut Random::new(1));
    for row in textbook::REWRITTEN.into_iter().step_by(2) {
        let [case, _] = textbook::spellings(row, "papyrus");
        let answer = command::check(&case, &["--loose"]).accepted(&case);
        let Some([line]) = answer.function()["form"].as_array().map(Vec::as_slice) else { continue };
        let form = Case { formula: line.as_str().unwrap().to_owned(), ..case.clone() };
        for _ in 0..50 {
            let point = Vec::from_iter(case.axes().iter().map(|axis| axis.any(random)));
            let [written, rewritten] = [&case, &form].map(|case| case.exact().value(&point));
            assert!((written - rewritten).abs() <= 1e-9 * written.abs().max(1.0), "{case}\n{form}\n{point:?}");
        }
        shown += 1;
    }
    assert!(shown >= 10, "only {shown} forms are one line");
}

#[test]
fn a_looser_tolerance_or_a_narrower_range_costs_no_more() {
    let power = Case::new("a^1.95", "a=1..100", "mwscript");
    let mut all = vec![Vec::from_iter(["1", "0.3", "0.1", "0.03", "0.01"].map(|within| power.clone().within(within)))];
    for (formula, input) in [("exp(-a)", "a=0..10"), ("sind(a)", "a=-180..180"), ("ln(a)", "a=1..1000")] {
        let case = Case::new(formula, input, "mwscript").within("0.001");
        all.extend([ladders::tightening(&case), ladders::widening(&case)]);
    }
    for ladder in all {
        let (compiled, dearer) = ladders::inversions(&ladder);
        assert!(compiled == ladder.len() && dearer.is_empty(), "{dearer:?}");
    }
}
