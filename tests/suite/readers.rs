//! What the readers make of sound scripts, and that no text can overflow the stack.

use mathscribe::diagnostic::Severity;
use mathscribe::games::Target;
use mathscribe::languages::script::{Script, read};
use mathscribe::program::{Program, VarId};
use mathscribe::verify::machine::Machine;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn script(target: &str, text: &str) -> Script {
    read(text, Target::named(target).unwrap(), &[])
}

/// A function of `a` with this body.
fn function(target: &str, body: &str) -> Script {
    let text = match target {
        "mwscript" => format!("float a\n{body}"),
        "papyrus" => format!("Float Function F(Float a)\n{body}\nEndFunction"),
        _ => format!("function float F(float a) {{ {body} }}"),
    };
    script(target, &text)
}

fn names<'a>(program: &'a Program, ids: &[VarId]) -> Vec<&'a str> {
    ids.iter().map(|id| program.variables[id.0].name.as_deref().unwrap()).collect()
}

#[test]
fn each_language_has_its_own_precedence_and_literals() {
    for (target, body, expected) in [
        ("udk", "return -a ** 2;", 49.0),
        ("udk", "return 2.0 ** 3.0 ** 2.0;", 64.0),
        ("udk", "return a % 2.0 * 2.0;", 3.0),
        ("udk", "return 1.0 + a % 4.0;", 4.0),
        ("udk", "return float(true != a < 8.0);", 0.0),
        ("udk", "return float(a > 0.0 || a > 8.0 && a > 9.0);", 1.0),
        ("udk", "return 7 / 2 * a;", 21.0),
        ("udk", "return 16777217 % 2;", 1.0),
        ("ut99", "return 16777217 % 2;", 0.0),
        ("udk", "if (a > 0.0) if (a > 9.0) return 1; else return 2; return 3;", 2.0),
        ("udk", "local float sum; if (a > 9.0) sum = 1.0; return sum + a;", 7.0),
        ("papyrus", "Return a as Int % 2 * 2", 2.0),
        ("papyrus", "Return a / 2.0 as Int", 3.5),
        ("papyrus", "Return -a as Int / 2", -3.0),
        ("papyrus", "Return (a > 0.0 || a > 8.0 && a > 9.0) as Float", 1.0),
        ("papyrus", "Float sum\nWhile sum < 10.0\nsum += a\nEndWhile\nReturn sum", 14.0),
        // Just past halfway between two floats: rounding twice loses the excess.
        ("papyrus", "Return 1.00000005960464477539062500001", 1.0),
        ("mwscript", "set a to a / a * 1.00000005960464477539062500001", 1.0 + f64::from(f32::EPSILON)),
    ] {
        let script = function(target, body);
        assert_eq!(script.faults.iter().find(|fault| fault.severity == Severity::Error), None, "{body}");
        assert_eq!(Machine::new(&script.functions[0].program).run(&[&[7.0]], 1).outputs, [[expected]], "{body}");
    }
}

#[test]
fn inputs_and_outputs_are_found_and_can_be_rebound() {
    let branches =
        "float b\nfloat c\nfloat d\nif ( a > 0 )\nset b to 1\nset c to 1\nelse\nset b to 2\nendif\nset d to b + c";
    let array = "Float[] Function F(Float a)\nFloat[] r = new Float[2]\nReturn r\nEndFunction";
    for (script, inputs, outputs) in [
        (function("mwscript", branches), &["a", "c"][..], &["b", "c", "d"][..]),
        (script("papyrus", array), &["a"], &["return[0]", "return[1]"]),
        (script("udk", "function int F(out int r, float a) { return 1; }"), &["a"], &["return", "r"]),
    ] {
        let function = &script.functions[0];
        assert_eq!(names(&function.program, &function.program.inputs), inputs);
        assert_eq!(names(&function.program, &function.program.outputs), outputs);
        let bound = function.bound(&["A".into()], &[outputs[1].to_uppercase()]).unwrap();
        assert_eq!((names(&bound, &bound.inputs), names(&bound, &bound.outputs)), (vec!["a"], vec![outputs[1]]));
        assert!(function.bound(&["absent".into()], &[]).unwrap_err().message.contains("`absent`"));
    }
}

/// Each way of making a deep tree: the text before, what repeats, the middle, what repeats after it, and the end.
const DEEP: &[(&str, [&str; 5])] = &[
    ("mwscript", ["set a to ", "( ", "a", " )", ""]),
    ("mwscript", ["set a to ", "a + ", "a", "", ""]),
    ("mwscript", ["", "if ( a )\n", "", "endif\n", ""]),
    ("mwscript", ["if ( a )\n", "elseif ( a )\n", "endif", "", ""]),
    ("papyrus", ["Return ", "Math.abs(", "a", ")", ""]),
    ("papyrus", ["Return ", "( ;/ ) /; ", "a", ")", ""]),
    ("papyrus", ["If ", "a && ", "a", "", "\nEndIf"]),
    ("papyrus", ["", "While a\n", "a = 0.0\n", "EndWhile\n", ""]),
    ("udk", ["return ", "float( /* ) */", "a", ")", ";"]),
    ("udk", ["return ", "- -(", "a", ")", ";"]),
    ("udk", ["return ", "a < 0 ? 1 : ", "a", "", ";"]),
    ("udk", ["return ", "true ? a : true ? a : (", "a", ")", ";"]),
    ("udk", ["", "switch (a) { case 1: a = 2; case 2: ", "a = 3;", "}", ""]),
    ("udk", ["switch (a) {", "case 1: a = 2; ", "}", "", ""]),
    ("udk", ["", "{", "", "}", ""]),
    ("udk", ["", "if (a < 0) a = 1; else ", "a = 2;", "", ""]),
];

#[test]
fn deep_text_runs_or_is_refused_within_a_small_stack() {
    let try_all = || {
        for (target, [before, opening, middle, closing, after]) in DEEP {
            for depth in [60, 249, 490, 990, 20_000] {
                let body = format!("{before}{}{middle}{}{after}", opening.repeat(depth), closing.repeat(depth));
                let script = function(target, &body);
                let is_refused = script.faults.iter().any(|fault| fault.severity == Severity::Error);
                assert!(if is_refused { depth > 60 } else { depth < 20_000 }, "{opening:?} at {depth}");
                if !is_refused {
                    let program = script.functions[0].bound(&["a".into()], &[]).unwrap();
                    assert_eq!(Machine::new(&program).run(&[&[1.0]], 1).traps, []);
                }
            }
        }
    };
    // Half of what Windows gives a program.
    std::thread::Builder::new().stack_size(512 << 10).spawn(try_all).unwrap().join().unwrap();
}

/// Reading the long one took minutes when each member looked down the rest of the chain for a call.
#[test]
fn a_chain_of_members_of_any_length_is_a_value_from_the_game() {
    for length in (1..8).chain([100_000]) {
        for last in ["", "(a)"] {
            let chain = format!("Self{}{last}", ".b".repeat(length));
            let script = function("papyrus", &format!("{chain}.c = 1\nReturn a"));
            assert_eq!(script.faults, []);
            let script = function("papyrus", &format!("Return {chain}"));
            let is_refused = !script.faults.is_empty() || script.functions[0].bound(&["a".into()], &[]).is_err();
            assert!(is_refused, "{length}{last}");
        }
    }
}

const WORDS: &str = "a a a n 1 -1 0.5 1e3 ( ) ( ) [ ] { } + - * / % ** = == < && ! , ; \n \n \n \" ° set to if else elseif \
    endif while endwhile return begin end float int bool local new as function endfunction Math.abs Sqrt GetSquareRoot";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_runs_or_has_a_fault_inside_it(
        words in prop::collection::vec(prop::sample::select(WORDS.split(' ').collect::<Vec<_>>()), 0..8),
        start in prop::sample::select(&["", "set a to ", "return ", "a = ", "if ( "][..]),
    ) {
        for (target, head, tail) in
            [("mwscript", "float a\n", ""), ("papyrus", "Int Function F(Int a)\n", "\nEndFunction"), ("udk", "function int F(int a) {", ";}")]
        {
            let text = format!("{head}{start}{}{tail}", words.join(" "));
            let script = script(target, &text);
            for fault in &script.faults {
                prop_assert!(fault.span.is_some_and(|span| text.get(span.start..span.end).is_some()), "{fault:?}");
            }
            if script.faults.iter().all(|fault| fault.severity != Severity::Error) {
                // A result that only the game knows is refused when it is asked for.
                match script.functions[0].bound(&["a".into()], &[]) {
                    Ok(program) => prop_assert_eq!(Machine::new(&program).run(&[&[1.0]], 1).operations.len(), 1),
                    Err(error) => prop_assert!(error.span.is_some_and(|span| span.end <= text.len()), "{error:?}"),
                }
            }
        }
    }
}
