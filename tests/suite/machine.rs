//! The machine's values, counts and stops, on programs that the readers build.

use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::program::{Native, Program};
use mathscribe::verify::machine::{Machine, Rounding, Run, Trap};

fn program(target: &str, text: &str) -> Program {
    let mut script = script::read(&text.replace('\n', "\r\n"), Target::named(target).unwrap(), &[]);
    assert_eq!(script.faults, [], "{text}");
    script.functions.remove(0).program
}

fn udk(body: &str) -> Program {
    program("udk", &format!("function float F(float a) {{ local float f; local int n; {body} }}"))
}

fn run(program: &Program, values: &[f64]) -> Run {
    Machine::new(program).run(&[values], values.len())
}

#[test]
fn operations_are_counted_as_documented() {
    let mwscript = program("mwscript", "float a\nfloat r\nset r to a * ( 0.4 + 0.9 / ( 1.6 + a * a ) )");
    assert_eq!(run(&mwscript, &[1.0]).operations, [6]);
    for (body, counts) in [
        ("return a * -2;", [2, 2]),
        ("return -a;", [2, 2]),
        ("n = a; return n;", [2, 2]),
        ("return float(int(Abs(a)));", [4, 4]),
        ("if (a > 0.0 && !(a > 5.0)) return a + 1.0; return a;", [3, 6]),
        ("if (a > 0.0 || a < -5.0) a *= 2.0; return a;", [4, 5]),
        ("while (a > 0.0) a -= 1.0; return a;", [2, 11]),
    ] {
        assert_eq!(run(&udk(body), &[-1.0, 3.0]).operations, counts, "{body}");
    }
    let array = "Float[] Function F(Float a)\nFloat[] r = new Float[2]\nr[0] = a\nr[1] = a * a\nReturn r\nEndFunction";
    let array = run(&program("papyrus", array), &[3.0]);
    assert_eq!((array.outputs, array.operations), (vec![vec![3.0], vec![9.0]], vec![6]));
}

#[test]
fn each_input_takes_its_own_path() {
    let collatz = udk("n = a; f = 0.0;
        while (n != 1) { if (n > 500) return -f; if (n % 2 == 0) n = n / 2; else n = 3 * n + 1; f += 1.0; }
        return f;");
    let expected = |mut n: i32| {
        let mut steps = 0.0;
        while n != 1 && n <= 500 {
            n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
            steps += 1.0;
        }
        if n == 1 { steps } else { -steps }
    };
    let inputs: Vec<_> = (1..=333).map(f64::from).collect();
    let together = run(&collatz, &inputs);
    assert_eq!(together.outputs[0], (1..=333).map(expected).collect::<Vec<_>>());
    for (index, input) in inputs.iter().enumerate() {
        let alone = run(&collatz, &[*input]);
        assert_eq!((alone.operations[0], alone.branches[0]), (together.operations[index], together.branches[index]));
    }
    assert_eq!(run(&collatz, &[]).outputs, [[0.0; 0]]);
}

#[test]
fn hashes_change_where_the_path_or_a_conversion_does() {
    let result = run(&udk("n = a; if (a > 1.5) return 1.0; return n;"), &[0.2, 0.9, 1.2, 1.7]);
    let changes = |hashes: &[u32]| hashes.windows(2).map(|pair| pair[0] != pair[1]).collect::<Vec<_>>();
    assert_eq!(changes(&result.branches), [false, false, true]);
    assert_eq!(changes(&result.conversions), [false, true, false]);
}

#[test]
fn only_the_inputs_at_fault_stop() {
    for (body, bad, trap) in [
        ("return 1.0 / a;", 0.0, Trap::DivisionByZero),
        ("return 1.0 % a;", 0.0, Trap::DivisionByZero),
        ("return 5 / int(a);", 0.5, Trap::DivisionByZero),
        ("return 5 % int(a);", 0.5, Trap::DivisionByZero),
        ("return -2147483648 / int(a);", -1.0, Trap::DivisionOverflow),
        ("return Sqrt(a);", -1e-30, Trap::OutsideDomain(Native::Sqrt)),
        ("return Loge(a);", 0.0, Trap::OutsideDomain(Native::Ln)),
        ("return Asin(a);", 1.0000001, Trap::OutsideDomain(Native::Asin)),
        ("return Acos(a);", -1.0000001, Trap::OutsideDomain(Native::Acos)),
        ("return a ** 0.5;", -4.0, Trap::OutsideDomain(Native::Pow)),
        ("return a ** -2;", 0.0, Trap::OutsideDomain(Native::Pow)),
        ("return int(a);", 2147483648.0, Trap::ConversionOverflow),
        ("return FFloor(a);", -3e9, Trap::ConversionOverflow),
        ("while (a > 2.0) a -= 1.0; return a;", 1e30, Trap::EndlessLoop),
        ("while (a < 0.0) n += 1; return a;", -1.0, Trap::EndlessLoop),
    ] {
        let mut inputs = [1.0; 100];
        (inputs[3], inputs[70]) = (bad, bad);
        assert_eq!(run(&udk(body), &inputs).traps, [(3, trap), (70, trap)], "{body}");
    }
    assert_eq!(run(&udk("if (a != 0.0 && 1.0 / a > 0.0) return Sqrt(a); return 0.0;"), &[0.0, -1.0, 1.0]).traps, []);
}

#[test]
fn a_loop_that_changes_nothing_is_endless_at_once() {
    assert!(run(&udk("while (a > 2.0) a -= 1.0; return a;"), &[1e30]).operations[0] < 10);
}

#[test]
fn conversion_follows_the_chosen_rounding() {
    let convert = |rounding| Machine::new(&udk("return int(a);")).with_rounding(rounding).run(&[&[-1.7, -0.2, 2.6]], 3);
    assert_eq!(convert(Rounding::Truncate).outputs, [[-1.0, 0.0, 2.0]]);
    assert_eq!(convert(Rounding::Floor).outputs, [[-2.0, -1.0, 2.0]]);
    assert_eq!(convert(Rounding::Nearest).outputs, [[-2.0, 0.0, 3.0]]);
}

#[test]
fn an_output_that_is_not_set_is_poison() {
    let result = run(&program("mwscript", "float a\nfloat r\nif ( a > 0 )\nset r to 1\nendif"), &[1.0, -1.0]);
    assert!(result.outputs[0][0] == 1.0 && result.outputs[0][1].is_nan());
    let result = run(&program("udk", "function F(float a, out float r) { if (a > 0.0) r = 1.0; }"), &[-1.0]);
    assert!(result.outputs[0][0].is_nan());
}

#[test]
fn natives_have_their_known_values() {
    use std::f64::consts::{E, FRAC_PI_2, FRAC_PI_3, FRAC_PI_4, FRAC_PI_6, LN_2, PI};
    let unreal = [
        ("udk", "Sin(Pi / 6) + Cos(Pi / 3) + Tan(Pi / 4)", 2.0),
        ("udk", "Asin(0.5)", FRAC_PI_6),
        ("udk", "Acos(0.5)", FRAC_PI_3),
        ("udk", "Atan(1.0)", FRAC_PI_4),
        ("udk", "Atan2(1.0, 0.0)", FRAC_PI_2),
        ("ut2004", "Atan(0.0, -1.0)", PI),
        ("udk", "Exp(1.0)", E),
        ("udk", "Loge(2.0)", LN_2),
        ("udk", "Square(3.0) + -2.0 ** 3", 1.0),
        ("udk", "-7.5 % 2.0", -1.5),
        ("udk", "FMin(1.0, 2.0) + 10 * FMax(1.0, 2.0) + 100 * FClamp(9.0, 3.0, 4.0)", 421.0),
        ("udk", "Min(1, 2) + 10 * Max(1, 2) + 100 * Clamp(0, 3, 4)", 321.0),
        ("udk", "Lerp(10.0, 20.0, 0.25)", 12.5),
        ("ut99", "Lerp(0.25, 10.0, 20.0)", 12.5),
        ("udk", "Round(2.5) + 10 * FFloor(-0.5) + 100 * FCeil(0.5)", 92.0),
        ("ut2004", "Round(2.5) + 10 * Round(-2.5) + 100 * Ceil(0.5)", 83.0),
    ];
    let papyrus = [
        ("Math.sin(30.0) + Math.cos(60.0) + Math.tan(45.0)", 2.0),
        ("Math.asin(0.5) + 10.0 * Math.acos(0.5) + 100.0 * Math.atan(1.0)", 5130.0),
        ("Math.DegreesToRadians(180.0)", PI),
        ("Math.RadiansToDegrees(1.0)", 180.0 / PI),
    ];
    let unreal =
        unreal.map(|(target, call, value)| (target, format!("function float F() {{ return {call}; }}"), value));
    let papyrus =
        papyrus.map(|(call, value)| ("papyrus", format!("Float Function F()\nReturn {call}\nEndFunction"), value));
    for (target, text, expected) in unreal.into_iter().chain(papyrus) {
        let value = Machine::new(&program(target, &text)).run(&[], 1).outputs[0][0];
        assert!((value / expected - 1.0).abs() < 3e-7, "{text} gave {value}");
    }
}
