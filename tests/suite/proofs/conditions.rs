//! A `where` only takes inputs away, so it can only make a formula easier.

use super::assert_holds;
use super::judge::case::Case;
use super::judge::{command, game_maths};

#[test]
fn a_where_never_gets_a_formula_refused() {
    let mut compiled = 0;
    for seed in 0..12 {
        let plain = game_maths::with_inputs(900 + seed, 1 + seed as usize % 3);
        let values = plain.values(200);
        let (inner, level) = (format!("({})", plain.formula), game_maths::rounded(values[values.len() / 2], 3));
        let side = if values.iter().filter(|&&value| value > level).count() > 20 { ">" } else { "<" };
        let margin = if side == ">" { format!("({inner} - {level})") } else { format!("({level} - {inner})") };
        // Three in four lean on the `where` to stay in a domain, whose edge the script's own rounding can cross.
        let case = match seed % 4 {
            0 => plain,
            1 => Case { formula: format!("sqrt{margin}"), within: None, ..plain },
            2 => Case { formula: format!("1 / {margin}"), within: None, ..plain },
            _ => Case { formula: format!("ln{margin}"), within: None, ..plain },
        };
        if command::emit(&case).is_accepted {
            let case = case.only_where(&format!("{inner} {side} {level}"));
            assert_holds(&case, &command::emit(&case).accepted(&case), &[]);
            compiled += 1;
        }
    }
    assert!(compiled >= 6, "only {compiled} compile without a `where`");
}
