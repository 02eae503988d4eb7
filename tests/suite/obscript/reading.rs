//! The reader follows the games' rules, traps included. The values are worked out from those rules.

use mathscribe::base::float::Width;
use mathscribe::games::Target;
use mathscribe::languages::script::{self, Script};
use mathscribe::verify::machine::{Machine, Run, Trap};

fn read(target: &str, body: &str) -> Script {
    let text = format!("scn Test\nfloat a\nfloat f\nshort n\nref who\nbegin GameMode\n{body}\nend");
    script::read(&text, Target::named(target).unwrap(), &[])
}

/// With `a` at 7.
fn run(target: &str, body: &str, width: Width) -> Run {
    let program = read(target, body).functions[0].bound(&["a".into()], &["f".into()]).unwrap();
    Machine::new(&program).with_steps(width).run(&[&[7.0]], 1)
}

fn faults(target: &str, body: &str) -> String {
    String::from_iter(read(target, body).faults.iter().map(|fault| fault.message.clone() + "\n"))
}

#[test]
fn set_and_let_each_have_their_own_rules() {
    let cases = [
        ("set f to 9 / 5", 1.0),
        ("let f := 9 / 5", 1.8),
        ("set n to 9\nset f to n / 5", 1.8),
        ("set f to (a > 1) / 2", 0.0),
        ("set f to 1 || 0 && 0", 0.0),
        ("let f := 1 || 0 && 0", 1.0),
        ("set n to -1.5\nset f to n", -1.0),
        ("let n := -1.5\nset f to n", -2.0),
        ("set n to 40000\nset f to n", 40000.0),
        ("set f to a == 7.00005", 0.0),
        ("let f := a == 7.00005", 1.0),
        ("set f to 1\nif eval a != 7.00005\nset f to 2\nendif", 1.0),
        ("let f := -a ^ 2", 49.0),
        ("let f := 2 ^ 3 ^ 2", 64.0),
        ("set f to -7.9 % 4", -3.0),
        ("set f to a - -2", 9.0),
        ("set f to Sqrt 9 + a", 10.0),
        ("set f to 1\nlet f += a\nlet f /= 2", 4.0),
        ("let f := 1 + 2 << 1 & 7", 6.0),
        (
            "set f to 0\nset n to 0\nWhile n < 9\nlet n += 1\nif n == 2\nContinue\nelseif n == 5\nBreak\nendif\nlet f += n\nLoop",
            8.0,
        ),
        ("SET F TO 2, * A ; a comment\nwho.SetPos x, f\nreturn\nset f to 0", 14.0),
    ];
    for (body, expected) in cases {
        assert_eq!(run("obse", body, Width::Double).outputs, [[expected]], "{body}");
    }
}

#[test]
fn angles_have_each_extenders_units() {
    let eighth = std::f64::consts::FRAC_PI_4;
    let cases = [
        ("obse", "ATan2 a a", 45.0),
        ("nvse", "ATan2 a a", eighth),
        ("obse", "rATan2 a a", eighth),
        ("nvse", "dATan2 a, a", 45.0),
        ("obse", "Sin 30", 0.5),
        ("nvse", "dSin 30", 0.5),
    ];
    for (target, call, expected) in cases {
        let value = run(target, &format!("set f to {call}"), Width::Double).outputs[0][0];
        assert!((value - expected).abs() < 1e-5, "{call} is {value} on {target}");
    }
    let unknown = read("fallout3", "set f to Sin a").functions[0].bound(&[], &[]).unwrap_err();
    assert_eq!(unknown.message, "only the game knows `Sin a`");
}

#[test]
fn a_literal_is_not_rounded_but_a_step_may_be() {
    let gap = |body, width| run("oblivion", body, width).outputs[0][0];
    assert_eq!(gap("set f to a - 7.0000001", Width::Single), f64::from((7.0 - 7.000_000_1_f64) as f32));
    assert_eq!(gap("set f to (a + 100000000) - 100000000", Width::Single), 8.0);
    assert_eq!(gap("set f to (a + 100000000) - 100000000", Width::Double), 7.0);
    assert_eq!(run("oblivion", "set f to a * -5", Width::Single).operations, [3]);
}

#[test]
fn only_xnvse_skips_the_right_side_of_a_test() {
    let traps =
        |target, test| run(target, &format!("set f to 0\nif {test} f != 0 && 1 / f > 2\nendif"), Width::Single).traps;
    assert_eq!(traps("nvse", ""), [(0, Trap::DivisionByZero)]);
    assert_eq!(traps("obse", "eval"), [(0, Trap::DivisionByZero)]);
    assert_eq!(traps("nvse", "eval"), []);
}

#[test]
fn traps_and_limits_are_named() {
    let nested = "if a\n".repeat(11) + &"endif\n".repeat(11);
    let cases = [
        ("oblivion", "set f to a-1", "part of a name"),
        ("oblivion", "set f to 1e-3", "no exponents"),
        ("oblivion", "set f to 1e3", "no exponents"),
        ("oblivion", "set f to a ^ 2", "have no `^`"),
        ("oblivion", "set f to Sqrt a", "has no `Sqrt`"),
        ("oblivion", "let f := a", "needs an extender"),
        ("oblivion", "f = a", "not a statement"),
        ("oblivion", "set f to 9 / 5", "drops the fraction"),
        ("oblivion", "if a || f && n\nendif", "binds tighter"),
        ("oblivion", "set g to a", "not declared"),
        ("oblivion", "if a", "out of place"),
        ("oblivion", "SetStage Other 10", "may change variables"),
        ("oblivion", &format!("set f to a{}", " + a".repeat(11)), "79 bytes"),
        ("oblivion", &format!("set Q.f to Q.a{}", " + Q.a".repeat(7)), "82 bytes"),
        ("oblivion", &format!("; {}", "x".repeat(510)), "511 characters"),
        ("oblivion", &nested, "at most 10 deep"),
        ("oblivion", &"set f to a * a + a * a\n".repeat(600), "16384 compiled bytes"),
        ("obse", "set f to ACos (a + f)", "cannot read"),
        ("obse", "float r", "already means something"),
        ("obse", "Goto 1", "does not support"),
        ("fallout3", "float sin", "already means something"),
    ];
    for (target, body, expected) in cases {
        assert!(faults(target, body).contains(expected), "{body}: {}", faults(target, body));
    }
    assert_eq!(faults("oblivion", &format!("float sin\nset f to a{}", " + a".repeat(10))), "");
    let root = script::read("float a\r\nset a to GetSquareRoot 2\r\n", Target::named("morrowind-plain").unwrap(), &[]);
    assert!(root.faults[0].message.contains("has no `GetSquareRoot`"));
}
