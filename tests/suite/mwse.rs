//! The `mwse` target. Its reader finds no fault in any script that a [`Job`] emits.

mod reader;

use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::options::{Form, Options};

use crate::conformance::claims::{self, Truth};
use crate::conformance::points::points;
use crate::errors::settings;
use crate::job::Job;
use crate::random_programs;
use crate::round_trip::round_trip;

fn mwse() -> &'static Target {
    Target::named("mwse").unwrap()
}

/// A name, a formula, its inputs, options, its value, and the operations that its text takes.
type Example = (&'static str, &'static str, &'static str, &'static str, fn(&[f64]) -> f64, u32);

const EXAMPLES: &[Example] = &[
    ("sine", "sin(a)", "a=-9..9", "", |v| v[0].sin(), 2),
    ("degrees", "sind(a)", "a=0..360", "", |v| v[0].to_radians().sin(), 7),
    ("integer_argument", "cos(n)", "n:int=0..900", "", |v| v[0].cos(), 3),
    ("power", "a^b", "a=0.5..9 b=-3..3", "", |v| v[0].powf(v[1]), 2),
    ("negative_exponent", "a^-1.7", "a=0.01..900", "", |v| v[0].powf(-1.7), 3),
    ("bearing", "atan2(y, x)", "y=1..9 x=-9..9", "", |v| v[0].atan2(v[1]), 2),
    ("length", "sqrt(x^2 + y^2 + z^2)", "x=-9..9 y=-9..9 z=-9..9", "", |v| v[0].hypot(v[1]).hypot(v[2]), 4),
    ("globals", "sin(a) + cos(a) * a", "a=-9..9", "--form=script", |v| v[0].sin() + v[0].cos() * v[0], 8),
    ("global_result", "sin(a)", "a=-9..9", "--form=script", |v| v[0].sin(), 4),
    ("bool_input", "if on then sin(a) else 0", "on:bool a=-9..9", "", |v| v[0] * v[1].sin(), 2),
    (
        "branches",
        "if a < -3 then sin(a) else if a < 3 then cos(a) else if a < 6 then 1 else if a < 7 then 2 else 3",
        "a=-9..9",
        "",
        |v| match v[0] {
            ..-3.0 => v[0].sin(),
            ..3.0 => v[0].cos(),
            ..6.0 => 1.0,
            ..7.0 => 2.0,
            _ => 3.0,
        },
        7,
    ),
];

#[test]
fn examples() {
    for &(name, formula, inputs, flags, exact, operations) in EXAMPLES {
        let emitted = Job::new(formula, inputs, "mwse").with(flags).with("--name=F").emit();
        claims::assert_all([claims::check(&emitted, &points(inputs, 2000), |point| Truth::Value(exact(point)))]);
        assert_eq!(emitted.report().operations, operations, "{}", emitted.text());
        settings("mwse").bind(|| insta::assert_snapshot!(name, format!("{}\n\n{}", emitted.job, emitted.text())));
    }
}

#[test]
fn the_header_says_only_what_applies() {
    let says = |formula: &str, flags: &str| {
        let emitted = Job::new(formula, "a=1..90 b=1..3", "mwse").with(flags).emit();
        ["MWEdit", "customfunctions.dat", "plain if or while"].map(|words| emitted.text().contains(words))
    };
    assert_eq!(says("sin(a) * b", ""), [true, false, true]);
    assert_eq!(says("a^b", ""), [true, true, true]);
    assert_eq!(says("atan2(a, b)", "--form=script"), [true, true, false]);
    assert_eq!(says("sqrt(a) * b", ""), [false; 3]);
}

#[test]
fn without_natives_it_is_plain_mwscript() {
    let text = |target| Job::new("sin(a) * hypot(a, b)^b", "a=0..3 b=1..2", target).with("--no-native").emit();
    assert_eq!(text("mwse").text(), text("mwscript").text());
}

#[test]
fn it_makes_no_plugin() {
    let compiled = Job::new("sin(a)", "a=0..9", "mwse").with("--form=script").emit().compiled;
    let error = mathscribe::plugin::assemble(&[&compiled]).unwrap_err();
    assert!(error.message.contains("`mwse` is text only") && error.help[0].contains("MWEdit"), "{error:?}");
}

#[test]
fn random_programs_keep_their_values() {
    let mut texts = String::new();
    for seed in 0..600 {
        let program = random_programs::program(seed, mwse(), 1 + seed as usize % 3, 2 + seed as usize % 25);
        texts += &round_trip(&program, mwse(), if seed % 2 == 0 { Form::Script } else { Form::Snippet }).0;
    }
    assert!(["\tsetx", "\tifx", "\twhilex"].iter().all(|nested| texts.contains(nested)));
}

#[test]
fn a_long_chain_of_calls_keeps_within_the_limits() {
    let arms: String = (1..=25).map(|k| format!("if x < {k} then sin({k} * y) else ")).collect();
    let exact = |v: &[f64]| Truth::Value(if v[0] < 25.0 { ((v[0].floor() + 1.0) * v[1]).sin() } else { 0.0 });
    for form in ["--form=snippet", "--form=script"] {
        let emitted = Job::new(&format!("{arms}0"), "x=0..26 y=-1..1", "mwse").with(form).emit();
        claims::assert_all([claims::check(&emitted, &points(&emitted.job.inputs, 2000), exact)]);
    }
}

fn compile(text: String, set: impl Fn(&mut Options)) -> Result<String, String> {
    let mut options = Options::new(mwse());
    set(&mut options);
    let compiled = mathscribe::compile(&Source { text, kind: SourceKind::File }, None, &options);
    compiled.map(|mut compiled| compiled.files.remove(0).text).map_err(|error| error.message)
}

#[test]
fn results_are_declared_where_setx_reaches_them() {
    let outputs: String = (2..=130).map(|k| format!("out o{k} = a * {k}\n")).collect();
    let text = compile(format!("fn F(a in -9..9) {{\n{outputs}out wave = sin(a)\n}}"), |_| {}).unwrap();
    assert_eq!(text.lines().find(|line| line.starts_with("float")), Some("float F_wave"));
}

#[test]
fn debug_messages_and_self_tests_leave_the_calls_outside_plain_blocks() {
    for form in [Form::Snippet, Form::Script] {
        for is_test in [false, true] {
            let text = compile("fn F(a in -9..9) = if a < 0 then sin(a) else atan(a)".into(), |options| {
                (options.form, options.self_test, options.debug) = (Some(form), is_test, !is_test);
            });
            let text = text.unwrap();
            assert!(text.contains("\nifx") && text.contains("MessageBox"), "{text}");
        }
    }
}
