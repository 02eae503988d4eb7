//! Markers with arguments, and a whole mod in one `.omwaddon`.

use serde_json::{Value, json};

use super::{assert_refused, output, project};
use crate::command_line::Project;

const MATHS: &str = "
fn Snap(x in -8192..8192, step in 1..512) within 0.01 = round(x / step) * step
fn Wave(a in 0..360) within 0.001 = sind(a) + a / 1000
fn Swap(a: int in 0..99, b: int in 0..99) {
    out p = b + 1
    out q = a * 1000
}
fn Dot(v: vec in -9..9, w: vec in -9..9) within 0.001 = dot(v, w)";

const LOCALS: &str = "float x\nfloat y\nlong m\nlong n\nshort small\nfloat ms_float1\n";

fn region(call: &str) -> String {
    format!("; mathscribe:begin {call}\n; mathscribe:end {}\n", call.split('(').next().unwrap())
}

fn calling(target: &str, calls: &[&str]) -> Project {
    let mut functions = Vec::from_iter(calls.iter().map(|call| call.split('(').next().unwrap().trim()));
    functions.sort_unstable();
    functions.dedup();
    let project = project(&Vec::from_iter(
        functions.iter().map(|name| output(target, &format!("into = \"own\"\nfunction = \"{name}\""))),
    ));
    let [head, block] = if target == "mwscript" { ["begin Own\n", ""] } else { ["scn Own\n", "begin GameMode\n"] };
    let body = String::from_iter(calls.iter().map(|call| region(call)));
    let start = "set x to 100\nset y to 210\nset m to 3\nset n to 5\nset small to 7\n";
    project.write("own", format!("{head}{LOCALS}{block}{start}{body}end\n").replace('\n', "\r\n"));
    project.write("maths.math", MATHS);
    project
}

#[test]
fn calls_work_on_the_users_own_variables() {
    let cases: [(&[&str], &str, f64); 8] = [
        (&["Snap(x, 32) -> x"], "x", 96.0),
        (&["Snap(x, 32) -> x", "Snap(y, x) -> y", "Snap(y, 50) -> x"], "x", 200.0),
        (&["Snap(x, small) -> small"], "small", 98.0),
        (&["Wave(y) -> y"], "y", -0.29),
        (&["Wave(30) -> x", "Snap(x, 1) -> x"], "x", 1.0),
        (&["Swap(m, n) -> m, n"], "m", 6.0),
        (&["Swap(m, n) -> m, n"], "n", 3000.0),
        (&["Dot(m, n, -1.5, 2, small, 2) -> ms_float1"], "ms_float1", 38.0),
    ];
    for (target, (calls, variable, expected)) in
        ["mwscript", "oblivion"].into_iter().flat_map(|target| cases.map(|case| (target, case)))
    {
        let project = calling(target, calls);
        project.run("build").success();
        project.run("build --check").success();
        let text = project.read("own");
        // With no headers to name the outputs, `run` shows every variable.
        let code = String::from_iter(text.split_inclusive('\n').filter(|line| !line.starts_with(';')));
        project.write("probe", code.replace("\r\nend\r\n", &format!("\r\nset Probe to {variable}\r\nend\r\n")));
        let outputs = &project.json(&format!("run probe -t {target} --json"))["outputs"];
        assert!((outputs["Probe"].as_f64().unwrap() - expected).abs() < 0.002, "{outputs}\n{text}");
    }
}

#[test]
fn calls_share_temporaries_and_a_constant_is_cheaper() {
    let built = |calls: &[&str]| {
        let project = calling("mwscript", calls);
        project.run("build").success();
        project.read("own")
    };
    let declared =
        |text: &str| text.lines().filter(|line| line.starts_with("float ") || line.starts_with("short ")).count();
    assert_eq!(declared(&built(&["Snap(x, y) -> x"; 5])), declared(&built(&["Snap(x, y) -> x"])));
    assert!(built(&["Wave(30) -> x"]).contains("takes 1 operation."));
}

#[test]
fn a_wrong_call_is_refused_at_its_marker() {
    let cases = [
        ("Snap(x) -> x", "takes 2 arguments"),
        ("Snap(x, 0) -> x", "outside the range of `step`"),
        ("Snap(x, 32)", "no variable for its result"),
        ("Snap(x + 1, 32) -> x", "not the name of a variable"),
        ("Swap(m, 1.5) -> m, n", "whole numbers"),
        ("Swap(m, n) -> m", "has 2 results"),
        ("Swap(m, n) -> m, M", "two results go to"),
    ];
    cases.iter().for_each(|(call, cause)| assert_refused(&calling("mwscript", &[call]), "build", cause));
    for (call, warning) in [
        ("Snap(x, 32) -> m", "loses its fraction"),
        ("Swap(m, n) -> m, small", "past 32767"),
        ("Wave(z) -> x", "taken for a global"),
    ] {
        let outcome = calling("mwscript", &[call]).run("build");
        assert!(outcome.status == 0 && outcome.stderr.contains(warning), "{}", outcome.stderr);
    }
}

fn whole_mod() -> Project {
    let project = calling("mwscript", &["Snap(x, 32) -> x", "Wave(y) -> Height"]);
    let script = "[[script]]\nsource = \"own\"\npath = \"Mod.omwaddon\"\nstart = true\nglobals = [\"float Height\"]\n";
    project.write(
        "mathscribe.toml",
        project.read("mathscribe.toml") + &output("mwscript", "path = \"Mod.omwaddon\"\nfunction = \"Swap\"") + script,
    );
    project
}

#[test]
fn a_plugin_holds_the_users_script_however_it_is_saved() {
    let project = whole_mod();
    project.write("own", project.read("own") + "; Café\r\n");
    project.run("build").success();
    project.run("build --check").success();
    let (text, plugin) = (project.read("own"), project.files()["Mod.omwaddon"].clone());
    let in_code_page = Vec::from_iter(text.chars().map(|letter| letter as u8));
    let holds = |part: &[u8]| plugin.windows(part.len()).any(|window| window == part);
    assert!(holds(&[&in_code_page[..], b"\0"].concat()) && !holds(b"Create these globals"));
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [in_code_page, utf16, format!("\u{feff}{text}").into_bytes()] {
        project.write("own", saved);
        project.run("build").success();
        assert_eq!(project.files()["Mod.omwaddon"], plugin);
    }
    project.write("mathscribe.toml", project.read("mathscribe.toml").replace(".omwaddon", ".esp"));
    assert_refused(&project, "build", "only in an `.omwaddon`");
}

#[test]
#[ignore = "needs OpenMW"]
fn a_whole_mod_starts_by_itself_in_openmw() {
    let project = whole_mod();
    project.run("build").success();
    let run = json!({"outputs": ["Own.x", "Height"], "frames": 3});
    let result = crate::openmw::send(&json!({"plugins": [project.path("Mod.omwaddon")], "runs": [run]}));
    let values =
        Vec::from_iter(result["runs"][0]["values"][0].as_array().into_iter().flatten().filter_map(Value::as_f64));
    assert!(result["ok"] == true && values[0] == 96.0 && (values[1] + 0.29).abs() < 0.001, "{result}");
}
