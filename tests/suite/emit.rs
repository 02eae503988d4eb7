//! What emitted code costs, what things are called in it, and how it looks.

use std::collections::BTreeSet;

use mathscribe::games::Target;
use mathscribe::languages::emit::{self, Header, InputNote, OutputNote, Rendered, Unit};
use mathscribe::languages::script;
use mathscribe::options::{Form, Options};
use mathscribe::program::{Expr, Operator, Program, Statement, Type};

use crate::random_programs::arithmetic;
use crate::round_trip::{read_back, round_trip, targets};

/// Reads an UnrealScript body over the floats `a` and `b`. It sets `r`, and may use `t1` to `t6` and the bools `c1` to `c3`.
fn lowered(body: &str) -> Program {
    let text = format!(
        "static final function F(float a, float b, out float r) {{
            local float t1, t2, t3, t4, t5, t6; local bool c1, c2, c3; {body} }}"
    );
    let script = script::read(&text, Target::named("udk").unwrap(), &[]);
    assert_eq!(script.faults, []);
    let mut program = script.functions[0].program.clone();
    for variable in &mut program.variables {
        variable.name.take_if(|name| name.len() > 1);
    }
    program
}

/// A body, and its operations in MWScript, Papyrus and UnrealScript, counted from the best code for it.
const CASES: [(&str, [u32; 3]); 10] = [
    ("t1 = a * a; t2 = 1.6 + t1; t3 = 0.9 / t2; t4 = 0.4 + t3; t5 = a * t4; t6 = b * b; r = t5;", [6, 6, 6]),
    ("t1 = -2.0 * a; t2 = -b; t3 = t2 + t1; t4 = -3.0 * t3; r = t4;", [4, 5, 5]),
    ("t1 = a * a; t2 = t1 + 1.0; t3 = Sqrt(t2); t4 = t3 * b; r = t4;", [7, 5, 5]),
    ("c1 = a < 0.0; t1 = a * b; t2 = t1 * t1; if (c1) { t3 = 0.0; } else { t3 = t2; } r = t3;", [5, 5, 5]),
    (
        "c1 = a < 0.0; if (c1) { t1 = a + 9.0; t2 = t1; } else { t3 = a - 9.0; t2 = t3; } t4 = t2 * b; r = t4;",
        [4, 4, 4],
    ),
    (
        "c1 = a > 0.0; if (c1) { c2 = b > 0.0; c3 = c2; } else { c3 = false; }
         if (c3) { t1 = a / b; t2 = t1; } else { t2 = 0.0; } r = t2;",
        [4, 4, 4],
    ),
    (
        "c1 = a > b; if (c1) { t1 = a; } else { t1 = b; } if (c1) { t2 = b; } else { t2 = a; }
         t3 = t1 * t1; t4 = t3 - t2; r = t4;",
        [4, 4, 4],
    ),
    (
        "t1 = a * b; c1 = t1 > 1.0; if (c1) { t2 = 2.0 - t1; t3 = t2; } else { t3 = t1; }
         t4 = t3 * t3; t5 = t4 * t3; r = t5;",
        [8, 8, 8],
    ),
    ("t1 = a; while (t1 > 2.0) { t2 = t1 * 0.5; t1 = t2; } r = t1;", [8, 8, 8]),
    ("c1 = a < 0.0; if (c1) { t1 = -1.0; } else { t1 = 1.0; } t2 = b * b; t3 = t2 * t1; r = t3;", [4, 4, 4]),
];

#[test]
fn tidy_code_costs_no_more_than_a_persons() {
    let mut report = String::new();
    for (body, limits) in CASES {
        report += &format!("{}\n\n", body.split_whitespace().collect::<Vec<_>>().join(" "));
        for (target, limit) in targets().zip(limits) {
            let (text, _, operations) = round_trip(&lowered(body), target, Form::Snippet);
            assert!(operations <= limit, "{operations} operations\n{text}");
            let code = text.lines().filter(|line| !(line.is_empty() || line.starts_with([';', '/'])));
            report += &format!("{}\n", code.map(|line| format!("    {line}\n")).collect::<String>());
        }
    }
    snapshot("tidying", &report);
}

#[test]
fn shorts_cost_no_assignments_of_their_own() {
    let mut program = Program::default();
    let [a, whole, doubled, result] =
        [Type::Float, Type::Short, Type::Short, Type::Int].map(|ty| program.declare(None, ty));
    (program.inputs, program.outputs) = (vec![a], vec![result]);
    let twice = |id| arithmetic(Operator::Multiply, Expr::Var(id), Expr::Int(2));
    let truncation = Statement::Set(whole, Expr::Var(a));
    let bodies = [
        (vec![truncation.clone(), Statement::Set(result, Expr::Var(whole))], 1),
        (vec![truncation, Statement::Set(doubled, twice(whole)), Statement::Set(result, twice(doubled))], 4),
    ];
    for (body, expected) in bodies {
        let (text, _, operations) =
            round_trip(&Program { body, ..program.clone() }, Target::named("mwscript").unwrap(), Form::Snippet);
        assert_eq!(operations, expected, "{text}");
    }
}

fn snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../snapshots/emit");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// Each output is a copy of the first input.
fn signature(inputs: &[&str], outputs: &[&str]) -> Program {
    let mut program = Program::default();
    program.inputs = inputs.iter().map(|name| program.declare(Some(name.to_string()), Type::Float)).collect();
    program.outputs = outputs.iter().map(|name| program.declare(Some(name.to_string()), Type::Float)).collect();
    program.body = program.outputs.iter().map(|&id| Statement::Set(id, Expr::Var(program.inputs[0]))).collect();
    program
}

fn unit(name: &str, program: Program, target: &Target) -> Unit {
    Unit {
        name: name.into(),
        program: emit::legalise(program, target).unwrap(),
        header: Header::default(),
        instrument: Default::default(),
    }
}

/// Renders, and checks that the games would take every function.
fn render(units: &[Unit], options: &Options) -> Rendered {
    let rendered = emit::render(units, options).unwrap();
    (0..units.len()).for_each(|index| _ = read_back(&rendered, index, options.target));
    rendered
}

fn in_each_form() -> impl Iterator<Item = Options> {
    targets().flat_map(|target| {
        [Form::Snippet, Form::Script].map(|form| {
            let mut options = Options::new(target);
            options.form = Some(form);
            options
        })
    })
}

#[test]
fn each_form_has_a_header() {
    let formula =
        ["fn Spread(dist in 0..2048, scale) where dist > scale {", "    out near = dist", "    out far = dist", "}"];
    let header = Header {
        docs: vec!["Both ends of a blast.".into()],
        formula: formula.map(String::from).into(),
        inputs: vec![
            InputNote { range: "0..2048".into(), assumed: false },
            InputNote { range: "-1000000..1000000".into(), assumed: true },
        ],
        condition: Some("dist > scale".into()),
        outputs: vec![OutputNote { accuracy: "error at most 0 (sampled), within 0.001".into() }; 2],
        operations: 2,
        remarks: vec!["No input can stop the script.".into()],
        ..Header::default()
    };
    let mut report = formula.join("\n");
    for mut options in in_each_form() {
        options.name = Some("Blast".into());
        let unit = unit("Spread", signature(&["dist", "scale"], &["near", "far"]), options.target);
        let file = render(&[Unit { header: header.clone(), ..unit }], &options).files.remove(0);
        report += &format!("\n---- {}\n{}", file.name, file.text.replace('\r', ""));
    }
    snapshot("forms", &report);
}

#[test]
fn awkward_names_are_kept_apart() {
    let long = "AnExceedinglyLongNameThatNoGameWouldEverAcceptInAnyOfItsScriptsAtAll";
    let longer = format!("{long}2");
    let variables = ["x", "X", "x2", "name", "Length", "_a", "a_", "größe", "dX", "m", long, &longer];
    for mut options in in_each_form() {
        for library in ["my mod-2", "Math", "2nd", "Lerp", long] {
            options.name = Some(library.into());
            let names = ["Lerp", "lerp", "Random", "GetState", "_", "é", long, &longer];
            let units = names.map(|name| unit(name, signature(&variables, &["x", "NAME"]), options.target));
            let rendered = render(&units, &options);
            let symbols: BTreeSet<_> = rendered.functions.iter().map(|placed| placed.symbol.to_lowercase()).collect();
            assert_eq!(symbols.len(), names.len());
            for placed in rendered.functions {
                let distinct: BTreeSet<_> =
                    placed.inputs.iter().chain(&placed.outputs).map(|name| name.to_lowercase()).collect();
                assert_eq!(distinct.len(), variables.len() + 2);
            }
        }
    }
}

#[test]
fn snippets_that_are_emitted_apart_share_no_variable() {
    let options = Options::new(Target::named("mwscript").unwrap());
    let input = |function, name| {
        render(&[unit(function, signature(&[name], &["result"]), options.target)], &options)
            .functions
            .remove(0)
            .inputs
            .remove(0)
    };
    assert_eq!(input("Falloff", "dist"), "Falloff_dist");
    assert_eq!(input("A", "b_c"), "A_b_c");
    assert_eq!(input("A_b", "c"), "A_b__c");
    assert_eq!(input("A", "b__c"), "A_b_c");
    assert_ne!(input("TheDamageOfAFireballAtLongRange1", "a"), input("TheDamageOfAFireballAtLongRange2", "a"));
}

#[test]
fn the_prefix_goes_on_what_other_scripts_see() {
    for (target, expected) in
        targets().zip([["MyF.mwscript", "MyF", "MyF_a"], ["MyAim.psc", "MyF", "afA"], ["MyAim.uc", "MyF", "a"]])
    {
        let mut options = Options::new(target);
        (options.name, options.prefix) = (Some("Aim".into()), Some("My".into()));
        let placed = render(&[unit("F", signature(&["a"], &["result"]), target)], &options).functions.remove(0);
        assert_eq!([&placed.file, &placed.symbol, &placed.inputs[0]], expected);
    }
}

#[test]
fn morrowinds_34th_local_is_left_unused() {
    let names: Vec<String> = (0..40).map(|index| format!("v{index}")).collect();
    let options = Options::new(Target::named("mwscript").unwrap());
    let program = signature(&names.iter().map(String::as_str).collect::<Vec<_>>(), &["result"]);
    let text = render(&[unit("F", program.clone(), options.target)], &options).files.remove(0).text;
    assert_eq!(text.lines().filter(|line| line.starts_with("float ")).nth(33), Some("float F_unused"));
    assert!(text.contains("Locals: 42 float."));

    let error = emit::legalise(program, Target::named("ut99").unwrap()).unwrap_err();
    assert_eq!(error.message, "this function needs 40 parameters, and UnrealScript allows 16");
}

#[test]
fn comments_stay_comments() {
    let breaks =
        ["\n", "\r", "\r\n", "\u{b}", "\u{c}", "\u{85}", "\u{2028}", "\u{2029}"].map(|end| format!("a{end}Return 1"));
    let others = ["} */ ;/ /; /* {", "/ opens", "ends \\", "ends \\ ", "{{ 1 }} π é \0 😀"].map(String::from);
    for text in breaks.into_iter().chain(others).chain(["word ".repeat(500), "\\".repeat(500), "x\n".repeat(5000)]) {
        let header = Header {
            docs: vec![text.clone()],
            formula: vec![text.clone()],
            inputs: vec![InputNote { range: text.clone(), assumed: false }],
            condition: Some(text.clone()),
            outputs: vec![OutputNote { accuracy: text.clone() }],
            operations: 1,
            calls: vec![text.clone()],
            remarks: vec![text],
            takes_any_input: false,
            is_in_place: false,
        };
        for options in in_each_form() {
            let plain = unit("F", signature(&["a"], &["result"]), options.target);
            let texts = [Unit { header: header.clone(), ..plain.clone() }, plain]
                .map(|unit| render(&[unit], &options).files.remove(0).text);
            let code = |text: &str| text.lines().filter(|line| !line.starts_with([';', '/'])).collect::<String>();
            assert_eq!(code(&texts[0]), code(&texts[1]));
            assert!(texts[0].lines().all(|line| line.len() < 120 && !line.ends_with('\\') && !line.contains(";/")));
        }
    }
}
