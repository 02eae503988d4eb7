//! A feature that no sample falls in is still in the script.

use super::judge::search::Search;
use super::judge::{command, hidden};
use super::{SAMPLES, assert_holds};

#[test]
fn each_is_right_at_its_place() {
    for seed in 0..21 {
        let hidden::Hidden { case, at, exact } = hidden::feature(seed);
        let emitted = command::emit(&case).accepted(&case);
        assert!((case.exact().value(&at) - exact).abs() < 1e-9, "{case} is not {exact} at {at:?}");
        assert!(Search::new(&case, &emitted).is_judged(&at), "{case} is excused at {at:?}");
        assert_holds(&case, &emitted, &[at]);
        let limits = &emitted.output()["limits"];
        let is_beyond = limits[0].as_f64().is_some_and(|low| exact < low - 1e-6)
            || limits[1].as_f64().is_some_and(|high| exact > high + 1e-6);
        assert!(!is_beyond, "{case} claims the limits {limits}, and reaches {exact}");
    }
}

#[test]
fn a_script_that_leaves_one_out_is_never_proved() {
    for seed in 21..35 {
        let hidden::Hidden { case, at, .. } = hidden::feature(seed);
        // With no height the feature is gone, and the inputs stay.
        let mut flat = case.clone();
        flat.formula = format!("0 * {}", case.formula);
        let emitted = command::emit(&flat).accepted(&flat);
        let worst = Search::new(&case, &emitted).worst(&[at], SAMPLES / 8);
        assert!(worst.error > 0.5, "{case}\n{worst}");
        let answer = command::check_script(&case, emitted.script(), &[]);
        assert!(answer.output()["method"].is_string(), "{case}\n{}", answer.stderr);
        assert!(!(answer.is_proved() || answer.is_accepted && answer.is_certain()), "{case}\n{worst}\n{}", answer.json);
    }
}
