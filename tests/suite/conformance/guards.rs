//! Where a formula is undefined, a guard gives the documented value. Where the ranges rule that out, there is no guard.

use std::f64::consts::{FRAC_PI_2, PI};

use mathscribe::games::Target;
use mathscribe::verify::machine::{Rounding, Trap};

use crate::job::{self, Job, LANGUAGES};

#[test]
fn guards_give_their_documented_values_with_a_note() {
    let guards: &[(&str, &str, &[f64], f64)] = &[
        ("x / y", "x=-9..9 y=-9..9", &[5.0, 0.0], 0.0),
        ("x % y", "x=-9..9 y=0..9", &[5.0, 0.0], 0.0),
        ("n % m", "n:int=-9..9 m:int=-9..9", &[5.0, 0.0], 0.0),
        ("mod(n, m)", "n:int=-9..9 m:int=-9..9", &[-5.0, 0.0], 0.0),
        ("sqrt(x)", "x=-9..9", &[-4.0], 0.0),
        ("ln(x)", "x=0..9", &[0.0], 0.0),
        ("7 + log10(x)", "x=-9..9", &[-3.0], 7.0),
        ("x ^ 0.3", "x=-9..9", &[-2.0], 0.0),
        ("x ^ -2", "x=0..9", &[0.0], 0.0),
        ("x ^ y", "x=-2..2 y=1..2", &[-2.0, 1.5], 0.0),
        ("root(x, 4)", "x=-9..9", &[-2.0], 0.0),
        ("asin(x)", "x=-9..9", &[-3.0], -FRAC_PI_2),
        ("acos(x)", "x=-9..9", &[-3.0], PI),
        ("acosd(x)", "x=-9..9", &[3.0], 0.0),
        ("wrap(n, 2, m)", "n:int=0..9 m:int=2..9", &[5.0, 2.0], 2.0),
        ("smoothstep(0, m, x)", "m:int=0..9 x=0..9", &[0.0, 5.0], 0.0),
        ("log(x, b)", "x=2..9 b:int=1..9", &[5.0, 1.0], 0.0),
    ];
    for (index, &(formula, inputs, point, value)) in guards.iter().enumerate() {
        for target in Target::all().iter().skip((index + job::turn()) % 3).step_by(3) {
            let emitted = Job::new(formula, inputs, target.name).emit();
            emitted.assert_gives(point, value, 1e-3);
            assert!(emitted.compiled.notes.iter().any(|note| note.message.contains("guard")), "{}", emitted.job);
        }
    }
}

#[test]
fn ranges_remove_guards() {
    for target in LANGUAGES {
        for (formula, inputs) in [("x / y", "x=-9..9 y=1..9"), ("sqrt(x + 1)", "x=0..9"), ("1 / (1 + x * x)", "x")] {
            let emitted = Job::new(formula, inputs, target).emit();
            assert_eq!(emitted.compiled.notes, [], "{}", emitted.job);
            assert_eq!(tests_in(emitted.text()), 0, "{}", emitted.text());
        }
    }
}

#[test]
fn conditions_remove_guards() {
    let formulas = [
        "if x > 0.5 then 3 / x else 0",
        "if x < 0 then 7 else sqrt(x)",
        "if x != 0 then 3 / x else 1",
        "if abs(x) > 1 then 3 / x else 1",
    ];
    for target in LANGUAGES {
        for formula in formulas {
            let emitted = Job::new(formula, "x=-9..9", target).emit();
            let plain = Job::new(&formula.replace("3 / x", "3 * x").replace("sqrt", ""), "x=-9..9", target).emit();
            assert_eq!(emitted.compiled.notes, [], "{}", emitted.job);
            assert!(tests_in(emitted.text()) <= tests_in(plain.text()).max(1), "{}", emitted.text());
        }
    }
}

#[test]
fn clamping_makes_any_input_safe() {
    for target in LANGUAGES {
        let unclamped = Job::new("1 / x", "x=1..4", target);
        assert_eq!(unclamped.emit().run(&[vec![0.0]], Rounding::Truncate).traps, [(0, Trap::DivisionByZero)]);
        let clamped = unclamped.with("--clamp").emit();
        for (x, expected) in [(0.0, 1.0), (f64::NEG_INFINITY, 1.0), (2.0, 0.5), (1e30, 0.25)] {
            clamped.assert_gives(&[x], expected, 1e-4);
        }
    }
}

/// How many lines of code start with `if` or `elseif`.
fn tests_in(text: &str) -> usize {
    let code = text.lines().map(|line| line.trim().to_lowercase().replace("} ", "").replace("else ", "else"));
    code.filter(|line| line.starts_with("if ") || line.starts_with("elseif ")).count()
}
