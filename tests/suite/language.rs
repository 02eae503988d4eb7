//! What formula text means.

use mathscribe::base::graph::Scalar::{Bool, Float, Int};
use mathscribe::formula::elaborate::{Source, SourceKind, formulas};
use mathscribe::formula::{Formula, Op, Tolerance};
use mathscribe::verify::reference;

pub fn file(text: &str) -> Vec<Formula> {
    let source = Source { text: text.to_owned(), kind: SourceKind::File };
    formulas(&source, None).unwrap_or_else(|error| panic!("{}", error.render("test", text)))
}

pub fn expression(text: &str, inputs: &[&str]) -> Formula {
    let kind = SourceKind::Expression { inputs: inputs.iter().map(ToString::to_string).collect(), name: None };
    let result = formulas(&Source { text: text.to_owned(), kind }, None);
    result.unwrap_or_else(|error| panic!("{}", error.render("test", text))).remove(0)
}

pub fn outputs(formula: &Formula, inputs: &[f64]) -> Vec<f64> {
    let mut values: Vec<f64> = Vec::new();
    for node in formula.graph.ids().map(|id| &formula.graph[id]) {
        let args: Vec<f64> = node.args.iter().map(|arg| values[arg.index()]).collect();
        values.push(if let Op::Input(index) = node.op { inputs[index] } else { reference::value(&node.op, &args) });
    }
    formula.outputs.iter().map(|output| values[output.node.index()]).collect()
}

fn input_names(formula: &Formula) -> Vec<&str> {
    formula.inputs.iter().map(|input| input.name.as_str()).collect()
}

#[test]
fn operators_group_as_documented() {
    for (text, value) in [
        ("1 + 2 * 3", 7.0),
        ("8 - 4 - 2", 2.0),
        ("8 / 4 / 2", 1.0),
        ("7 / 2", 3.5),
        ("7 % 4 * 2", 6.0),
        ("-8 % 3", -2.0),
        ("2^3^2", 512.0),
        ("2 ** 3 * 2", 16.0),
        ("-3^2", -9.0),
        ("2^-1 * 4", 2.0),
        ("2^-1^2", 0.5),
        ("1 - -+1", 2.0),
        ("not 1 > 2 and 1 > 2", 0.0),
        ("true or true and false", 1.0),
        ("(1 < 2) == (3 < 4)", 1.0),
        ("if true then 1 else 2 + 3", 1.0),
        ("1 + if false then 1 else if true then 2 else 3", 3.0),
        ("if true then if false then 1 else 2 else 3", 2.0),
        ("max(1,5, 3)", 5.0),
        ("2. + .5 + 25e-2 + 1.5E3 + 007", 1509.75),
        ("−3² × 2·2⁻¹ ÷ 3", -3.0),
        ("SQRT(16) + (PI - π) + (tau - 2 * pi) + ln(e)", 5.0),
    ] {
        assert_eq!(outputs(&expression(text, &[]), &[]), [value], "{text}");
    }
}

#[test]
fn types_are_inferred() {
    for (text, ty) in [
        ("-n * 2 + n % 3 - mod(n, 2)", Int),
        ("clamp(abs(n), min(n, 1), max(n, 2))", Int),
        ("floor(n / 2) + sign(0.5)", Int),
        ("if n > 0 then n else 0", Int),
        ("n + 2147483647", Int),
        ("n + 2147483648", Float),
        ("n * 2.0", Float),
        ("n / 1", Float),
        ("n^2", Float),
        ("wrap(n, 0, 4)", Float),
        ("if n > 0 then n else 0.5", Float),
        ("n == 1 or not n < 0", Bool),
    ] {
        assert_eq!(expression(text, &["n:int"]).outputs[0].ty, ty, "{text}");
    }
}

#[test]
fn a_float_parameter_makes_an_int_argument_a_float() {
    let formulas = file("let sq(v) = v * v\nfn Sq(v) = v * v\nfn F(n: int) {\nout a = sq(n)\nout b = Sq(n)\n}");
    let types: Vec<_> = formulas[1].outputs.iter().map(|output| formulas[1].graph[output.node].ty).collect();
    assert_eq!(types, [Int, Float]);
}

#[test]
fn free_names_are_inputs_in_order() {
    let formula = expression("iffy * sinh(sinus) + input + order / e1 + iffy + e + E + exp(exp)", &[]);
    assert_eq!(input_names(&formula), ["iffy", "sinus", "input", "order", "e1", "E", "exp"]);
    assert_eq!(outputs(&expression("e * 2", &["e=0..1"]), &[0.25]), [0.5]);
}

#[test]
fn ranges_are_constant_expressions() {
    let formula = &file("let g = 3\nfn F(a in -pi..g^2, b in 0...5, n: int in -2..1e3, c, d: bool) = a")[0];
    let ranges: Vec<_> = formula.inputs.iter().map(|input| (input.low, input.high, input.declared)).collect();
    let minus_pi = f64::from(-std::f32::consts::PI);
    assert_eq!(
        ranges,
        [(minus_pi, 9.0, true), (0.0, 0.5, true), (-2.0, 1e3, true), (-1e6, 1e6, false), (0.0, 1.0, true)]
    );
}

#[test]
fn a_call_inlines_the_formula_alone() {
    let formulas = file(
        "fn Split(x in 0..1) where x > 0.5 within 0.1 {
            let whole = floor(x) within 0.2
            out low = x - whole
            out high = whole
        }
        fn Twice(x) = 2 * x
        fn F(x) {
            let parts = Split(x)
            let unused = sin(x)
            out x = parts.high + Twice(x)
            out y = x + Twice(parts.low).result
            out z = y + 1
        }",
    );
    let formula = &formulas[2];
    assert_eq!(outputs(formula, &[3.25]), [9.5, 3.75, 4.75]);
    assert!(formula.condition.is_none() && formula.bindings.is_empty());
    assert!(formula.outputs.iter().all(|output| output.within.is_none()));
    assert_eq!(formula.graph.len(), 10);
}

#[test]
fn the_nearest_tolerance_applies() {
    let text = "fn F(x) within 1% {\nout a = x within 0.5%\nout b = x\n}\nfn G(x) = x".to_owned();
    let formulas = formulas(&Source { text, kind: SourceKind::File }, "2% or .25".parse().ok()).unwrap();
    let outputs = formulas.iter().flat_map(|formula| &formula.outputs);
    let tolerances: Vec<_> = outputs.map(|output| output.within.unwrap().to_string()).collect();
    assert_eq!(tolerances, ["0.5%", "1%", "2% or 0.25"]);
    for bad in ["", "0", "-1", "0%", "1% or 2%", "1e99", "tight", "0,1"] {
        assert!(bad.parse::<Tolerance>().is_err(), "{bad}");
    }
}

#[test]
fn a_statement_goes_on_where_documented() {
    let text = "fn F(x,\n y) =\n (x # one\n + y) *\n\n # two\n if x > 0\n then 2\n else 3\nfn G(x) = x";
    let formulas = file(text);
    assert_eq!(outputs(&formulas[0], &[1.0, 2.0]), [6.0]);
    assert_eq!(formulas[0].text, ["(x", "+ y) *", "if x > 0", "then 2", "else 3"]);
}

#[test]
fn a_file_as_people_save_it_means_the_same() {
    let clean = "# Area\n# of a disc.\nfn F(r in -1..1) {\n    out a = pi * r^2 - r^3 # note\n}\n";
    let meaning = |text: &str| {
        let formula = file(text).remove(0);
        (outputs(&formula, &[0.5]), formula.inputs[0].low, formula.docs, formula.text)
    };
    assert_eq!(meaning(clean).2, ["Area", "of a disc."]);
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{}", clean.trim_end()),
        format!("# Not directly above.\n\n{clean}").replace("    ", "\t"),
        clean
            .replace(" * ", "\u{a0}×\u{202f}")
            .replace('-', "−")
            .replace("pi", "π")
            .replace("^2", "²")
            .replace("^3", "³"),
    ] {
        assert_eq!(meaning(&saved), meaning(clean), "{saved:?}");
    }
}

#[test]
fn an_expression_is_named_after_itself() {
    for (text, name) in [
        ("sind(angle)", "SindAngle"),
        ("atan2d(dx, dy)", "Atan2dDxDy"),
        ("exp(-elapsed_time / half_life)", "ExpElapsedTimeHa"),
        ("v * size", "CalcVSize"),
        ("sqrt(2)", "CalcSqrt"),
        ("log(e, 2)", "CalcLogE"),
        ("1 + _1", "Calc1"),
    ] {
        assert_eq!(expression(text, &[]).name, name);
    }
}
