//! Running a script from its text alone.

use mathscribe::diagnostic::Diagnostic;
use mathscribe::driver::run::{RunReport, run};
use mathscribe::games::Target;
use serde_json::json;

const SNIPPET: &str = "float Half_size\nshort Half_unused\nfloat Half_t1\nfloat Half_result\n\
    set Half_t1 to 1 / Half_size\nset Half_result to 0.5 / Half_t1\n";

const PAPYRUS: &str = "ScriptName Two Hidden\n\
    Float Function Root(Float afValue) Global\nReturn Math.sqrt(afValue)\nEndFunction\n\
    Bool Function IsOdd(Int aiCount, Bool abFlip) Global\nReturn (aiCount % 2 == 1) != abFlip\nEndFunction\n";

type Outcome = Result<RunReport, Vec<Diagnostic>>;

fn attempt(target: &str, text: &str, function: Option<&str>, values: &[(&str, f64)]) -> Outcome {
    let values: Vec<_> = values.iter().map(|&(name, value)| (name.to_owned(), vec![value])).collect();
    run(&text.replace('\n', "\r\n"), Target::named(target).unwrap(), function, &values)
}

#[test]
fn an_input_goes_by_its_variable_or_by_the_formulas_name() {
    for values in [&[("half_SIZE", 0.5)][..], &[("size", 0.5)], &[("unused", 3.0), ("size", 0.5)]] {
        let report = attempt("mwscript", SNIPPET, Some("Half"), values).unwrap();
        assert_eq!(json!(report), json!({"outputs": {"Half_result": 0.25}, "operations": 4}));
        assert_eq!(report.warnings, []);
    }
    let report = attempt("papyrus", PAPYRUS, Some("isodd"), &[("flip", 0.0), ("count", 3.0)]).unwrap();
    assert_eq!(json!(report.outputs), json!({"return": true}));
}

#[test]
fn floats_are_as_short_as_f32_allows() {
    let root =
        |value| attempt("papyrus", PAPYRUS, Some("Root"), &[("value", value)]).unwrap().outputs["return"].to_string();
    assert_eq!(
        [root(2.0), root(0.01), root(f64::INFINITY), root(f64::NAN)],
        ["1.4142135", "0.1", "\"inf\"", "\"NaN\""]
    );
}

#[test]
fn globals_take_their_types_from_the_header_or_are_floats() {
    let text = "begin Cut\n; Create these globals:\n;   float Cut_in\n;   long Cut_out\n\
        set Cut_out to Cut_in\nset other to Cut_in\nStopScript Cut\nend\n";
    let report = attempt("mwscript", text, None, &[("in", 2.5)]).unwrap();
    assert_eq!(json!(report), json!({"outputs": {"Cut_out": 2, "other": 2.5}, "operations": 2}));
    assert_eq!(report.warnings, [Diagnostic::note("taken for float globals: other")]);
}

#[test]
fn a_short_that_wraps_gives_the_engines_value_and_a_warning() {
    let report = attempt("mwscript", "float a\nshort s\nset s to a", None, &[("a", 40_000.0)]).unwrap();
    assert_eq!(report.outputs["s"], -25_536);
    assert!(report.warnings[0].message.contains("too small"));
}

#[test]
fn each_mistake_says_what_to_do() {
    let half = |values| attempt("mwscript", SNIPPET, None, values);
    let two_sizes = "float A_size\nfloat B_size\nfloat r\nset r to A_size + B_size";
    for (outcome, message, help) in [
        (half(&[]), "`Half_size` has no value", "inputs: Half_size"),
        (half(&[("sise", 1.0)]), "no input named `sise`", "inputs: Half_size"),
        (half(&[("size", 1.0), ("Half_size", 2.0)]), "given twice", "NAME=VALUE"),
        (half(&[("size", 1e39)]), "cannot hold 1e39", "3.4e38"),
        (half(&[("unused", 1.5)]), "cannot hold 1.5", "whole number"),
        (half(&[("size", 0.0)]), "divides by zero", "range"),
        (attempt("mwscript", two_sizes, None, &[("size", 1.0)]), "A_size, B_size", "NAME=VALUE"),
        (attempt("papyrus", PAPYRUS, None, &[]), "several functions", "Root, IsOdd"),
        (attempt("papyrus", PAPYRUS, Some("Cube"), &[]), "no function named `Cube`", "Root, IsOdd"),
        (attempt("papyrus", "", None, &[]), "no function", "--target"),
        (attempt("udk", PAPYRUS, None, &[]), "cannot read this as UnrealScript", "typing mistake"),
    ] {
        let error = &outcome.unwrap_err()[0];
        assert!(error.message.contains(message) && error.help[0].contains(help), "{error:?}");
    }
}

#[test]
fn the_header_tells_outputs_from_working_variables() {
    let text = "; out of range, results are unspecified\n; out  Roots_t1  exact\nfloat Roots_half\nfloat Roots_t1\n\
        set Roots_half to 0.5\nset Roots_t1 to Roots_half * 3";
    assert_eq!(json!(attempt("mwscript", text, None, &[]).unwrap().outputs), json!({"Roots_t1": 1.5}));
}

#[test]
fn a_name_that_the_game_reserves_still_finds_its_parameter() {
    let report = attempt("udk", "function int F(int leftValue) { return leftValue; }", None, &[("left", 4.0)]);
    assert_eq!(report.unwrap().outputs["return"], 4);
}

#[test]
fn a_vector_is_given_whole_or_by_field_on_every_target() {
    let scripts = [
        (
            "mwscript",
            "float F_x\r\nfloat F_at_x\r\nfloat F_at_y\r\nfloat F_at_z\r\nlong F_aim_pitch\r\nlong F_aim_yaw\r\n\
            long F_aim_roll\r\nfloat r\r\nset r to F_x + F_at_x - F_at_z * F_aim_yaw",
        ),
        (
            "papyrus",
            "Float Function F(Float afX, Float afAtX, Float afAtY, Float afAtZ, Int aiAimPitch, Int aiAimYaw, \
            Int aiAimRoll) Global\nReturn afX + afAtX - afAtZ * aiAimYaw\nEndFunction",
        ),
        ("ut99", "function float F(float x, vector at, rotator aim) { return x + at.X - at.Z * aim.Yaw; }"),
    ];
    for (target, text) in scripts {
        let given = |at: &[(&str, &[f64])]| {
            let values = [("aim", &[4.0, 5.0, 6.0][..]), ("x", &[100.0])].into_iter().chain(at.iter().copied());
            let values: Vec<_> = values.map(|(name, numbers)| (name.to_owned(), numbers.to_vec())).collect();
            run(text, Target::named(target).unwrap(), None, &values)
        };
        for at in [&[("at", &[1.0, 2.0, 3.0][..])][..], &[("at.z", &[3.0]), ("AT.X", &[1.0]), ("at.y", &[2.0])]] {
            assert_eq!(given(at).unwrap().outputs.values().collect::<Vec<_>>(), [86.0], "{target}");
        }
        for (at, message) in [
            (&[("at", &[1.0][..])][..], "takes 3 numbers"),
            (&[("at", &[1.0, 2.0])], "takes 3 numbers"),
            (&[("at.x", &[1.0, 5.0])], "takes one number"),
            (&[("at.x", &[1.0])], "has no value"),
            (&[("at", &[1.0, 2.0, 3.0]), ("at.y", &[1.0])], "given twice"),
            (&[("to", &[1.0, 2.0, 3.0])], "no vector or rotator named `to`"),
        ] {
            let error = &given(at).unwrap_err()[0];
            assert!(error.message.contains(message), "{target}: {error:?}");
        }
    }
}

#[test]
fn a_struct_result_is_an_array() {
    let text = "function vector F(float a, out rotator r) { r = rot(1, 2, 3); return a * vect(1, 0.5, 0); }";
    let report = attempt("udk", text, None, &[("a", 3.0)]).unwrap();
    assert_eq!(json!(report), json!({"outputs": {"return": [3.0, 1.5, 0.0], "r": [1, 2, 3]}, "operations": 3}));
}
