//! What the scripts of real mods contain, beyond what we emit.

mod mutations;
mod papyrus;
mod unreal;

use std::path::Path;

use mathscribe::games::Target;
use serde_json::{Value, json};

use crate::build::{assert_refused, output, project};
use crate::command_line::{Project, files_in};

/// The outputs of a function, or the first error's message.
fn ran(target: &str, text: &str, function: &str, values: &[(&str, f64)]) -> Result<Value, String> {
    let values = Vec::from_iter(values.iter().map(|&(name, value)| (name.to_owned(), vec![value])));
    let report = mathscribe::driver::run::run(text, Target::named(target).unwrap(), Some(function), &values);
    report.map(|report| report.outputs.into()).map_err(|errors| format!("{errors:?}"))
}

#[track_caller]
fn assert_gives(result: Result<Value, String>, expected: f64, text: &str) {
    assert_eq!(result.map(|outputs| outputs["return"].as_f64()), Ok(Some(expected)), "{text}");
}

#[track_caller]
fn assert_names(result: Result<Value, String>, cause: &str, text: &str) {
    assert!(result.as_ref().is_err_and(|message| message.contains(cause)), "{text}\n{result:?}");
}

fn with_cases() -> Project {
    let project = Project::new();
    files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"))
        .iter()
        .for_each(|(name, text)| project.write(name, text));
    project
}

#[test]
fn each_case_runs() {
    let cases = [
        ("Nested.uc -t ut99 V=3", 1.5),
        ("NestedSilent.uc -t ut99 V=3", 1.5),
        ("ArrayParam.uc -t udk --function Half V=3", 1.5),
        ("Macro.uc -t udk --function Half V=3", 1.5),
        ("Hex.uc -t ut2004 Yaw=16384", 0.25),
        ("Mask.uc -t ut2004 Yaw=-1", 65535.0),
        ("ByteParam.uc -t ut2004 Rank=6", 1.5),
        ("OptionalArg.uc -t ut2004 V=3", 3.0),
        ("OptionalArg.uc -t ut2004 V=3 By=2", 5.0),
        ("ClassDefault.uc -t ut2004 V=3", 6.0),
        ("InState.uc -t ut2004 --function Reach V=3", 6.0),
        ("RemoteEvent.psc -t fo4 --function Half v=3", 1.5),
        ("NamespaceCall.psc -t fo4 --function Half v=3", 1.5),
        ("BareAnd.psc -t fo4 --function Half v=3 loud=false", 1.5),
        ("Curve.psc -t papyrus rank=10", 3011.0),
        ("nul.mwscript -t mwscript v=3", 6.0),
        ("mwse-or.mwscript -t mwse v=3", 6.0),
    ];
    let project = with_cases();
    for (arguments, expected) in cases {
        let outputs = &project.json(&format!("run {arguments} --json"))["outputs"];
        assert_eq!(
            outputs.get("return").or(outputs.get("twice")).and_then(Value::as_f64),
            Some(expected),
            "{arguments}"
        );
    }
    project.run("check -e dy^2 --in dy=-100..100 -t mwscript --script gap.mwscript --bind result=size").success();
}

#[test]
fn markers_are_found_among_nested_comments_and_macros() {
    let cases = with_cases();
    let hosting = |text: &[u8]| {
        let project = project(&[output("udk", "into = \"own\"")]);
        project.write("maths.math", "fn Third(x in 0..9) = x / 3");
        project.write("own", text);
        project
    };
    assert_refused(&hosting(&cases.files()["Buried.uc"]), "build", "no markers for `Third`");
    let markers = "\n// mathscribe:begin Third\n// mathscribe:end Third\n";
    let heads: [&[u8]; 4] = [
        b"class A extends Object;\n`define OPEN if (true) {\nfunction F() { `OPEN } }",
        b"class A extends Object;\n`define CLOSE }\nfunction F() { `CLOSE",
        b"class A extends Object;\n`if(`isdefined(X))\nfunction F(int N) {\n`else\nfunction F() {\n`endif\n}",
        // In Shift-JIS, the second byte of this character is a backslash.
        b"class A extends Object;\nfunction F() { Log(\"\x95\x5c\"); }",
    ];
    for text in
        heads.map(|head| [head, markers.as_bytes()].concat()).into_iter().chain([cases.files()["Legal.uc"].clone()])
    {
        let project = hosting(&text);
        project.run("build").success();
        let (new, kept) = (&project.files()["own"], text.len() - "// mathscribe:end Third\n".len());
        assert!(new.starts_with(&text[..kept]) && new.ends_with(&text[kept..]) && new.len() > text.len());
    }
}

#[test]
fn mwse_has_operators_on_whole_numbers() {
    let cases = [
        ("xAnd a b", 1),
        ("xOr 0 0", 0),
        ("xXor a b", 0),
        ("xNot a", 0),
        ("xBitAnd a b", 8),
        ("xBitOr a b", 14),
        ("xBitXor a b", 6),
        ("xBitNot a", -13),
        ("xShift a 2", 48),
        ("xShift a c", 3),
    ];
    for (call, expected) in cases {
        let text = format!("long a\nlong b\nlong c\nlong n\nset a to 12\nset b to 10\nset c to -2\nsetx n to {call}");
        assert_eq!(ran("mwse", &text, "snippet", &[]).unwrap()["n"], json!(expected), "{call}");
    }
}

#[test]
fn what_a_function_assigns_to_its_own_parameter_counts() {
    let texts = [
        ("ut99", "function float F(float V) { V = 1; return V * 2; }"),
        ("papyrus", "Float Function F(Float V)\nV = 1.0\nReturn V * 2.0\nEndFunction"),
        (
            "obse",
            "scn F\nfloat V\nfloat got\nbegin Function { V }\nset V to 1\nset got to V * 2\nSetFunctionValue got\nend",
        ),
    ];
    for (target, text) in texts {
        assert_gives(ran(target, text, "F", &[("V", 3.0)]), 2.0, text);
    }
}

#[test]
fn a_long_name_with_a_namespace_gets_no_warning() {
    let faults = |name: &str| {
        mathscribe::languages::script::read(&format!("ScriptName {name}"), Target::named("fo4").unwrap(), &[]).faults
    };
    assert_eq!(faults("Ranch:Fragments:Terminals:TERM_RanchGates_0400100F"), []);
    assert_eq!(faults(&"Long".repeat(10)).len(), 1);
}

/// Each gives 6 for `got` when `v` is 3.
pub const TOLERATED: [&str; 6] = [
    "begin S\nfloat v\nfloat got\nif ( v > 0 )\nset got to 1\nendif\nelseif ( v > 2 )\nset got to 6\nendif\nend",
    "begin \"S\"\nfloat v\nfloat \"got\"\nset \"got\" to v * 2\nend S\nnotes below",
    "begin S\nfloat v = 9\nfloat got\nfloat got\nset got to v * 2\nend",
    "begin S\nfloat v\nfloat got\nif [ v > = 3 ]\nset got to +6\nelse ( v )\nset got to 1\nendif\nend",
    "begin S\nfloat v\nfloat got\nfloat it's\nset it's to v\nset got to it's * 2\nend",
    "begin S\nfloat v\nfloat got\nplayer->set got to v * 2\nend",
];

#[test]
fn what_openmw_tolerates_is_read() {
    for text in TOLERATED {
        assert_eq!(
            ran("mwscript", text, "S", &[("v", 3.0)]).map(|outputs| outputs["got"].as_f64()),
            Ok(Some(6.0)),
            "{text}"
        );
    }
}

#[test]
#[ignore = "needs OpenMW"]
fn openmw_tolerates_it() {
    let name = |index: usize| format!("Lax{index}");
    let scripts =
        TOLERATED.iter().enumerate().map(|(index, text)| (name(index), json!(text.replace('S', &name(index)))));
    let run = |index| json!({"script": name(index), "inputs": ["v"], "outputs": ["got"], "rows": [[3.0]]});
    let job = json!({"scripts": Value::from_iter(scripts), "runs": Value::from_iter((0..TOLERATED.len()).map(run))});
    let result = crate::openmw::send(&job);
    for (index, text) in TOLERATED.iter().enumerate() {
        assert_eq!(result["runs"][index]["values"], json!([[6.0]]), "{text}\n{}", result["scripts"][name(index)]);
    }
}
