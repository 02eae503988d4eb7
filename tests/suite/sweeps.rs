//! `run` on a formula, and on a sweep of values.

use serde_json::json;

use crate::command_line::Project;

#[test]
fn a_sweep_shows_the_script_beside_the_exact_value() {
    let table = Project::new().run("run -e x/4 --in x=0..1 -t mwscript x=0..1.5:0.5").success();
    let cells = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
    assert_eq!(cells, ["x result exact error", "0 0 0 0", "0.5 0.125 0.125 0", "1 0.25 0.25 0", "1.5 0.375 - -"]);
}

#[test]
fn the_value_is_that_of_the_emitted_script() {
    let (project, formula) = (Project::new(), "-e sin(x) --in x=0..3 --within 0.01 --no-native --name F -t papyrus");
    project.run(&format!("emit {formula} -o F.psc")).success();
    let [ours, read] =
        [formula, "F.psc -t papyrus"].map(|source| project.json(&format!("run {source} x=3..0:0.1 --json")));
    assert_eq!(ours["rows"].as_array().unwrap().len(), 31);
    for (ours, read) in ours["rows"].as_array().unwrap().iter().zip(read["rows"].as_array().unwrap()) {
        assert_eq!(ours["outputs"]["result"], read["outputs"]["return"]);
        let x = f64::from(ours["inputs"]["x"].as_f64().unwrap() as f32);
        assert!((ours["exact"]["result"].as_f64().unwrap() - x.sin()).abs() < 1e-12, "{ours}");
    }
}

#[test]
fn two_sweeps_give_every_pair() {
    let run = Project::new().json("run -e a*b --in a:int=0..9 --in b:int=0..9 -t ut99 a=1..2 b=3..4 --json");
    let results = Vec::from_iter(run["rows"].as_array().unwrap().iter().map(|row| &row["outputs"]["result"]));
    assert_eq!(json!(results), json!([3, 4, 6, 8]));
}

#[test]
fn what_is_wrong_with_the_values_is_named() {
    for (arguments, status, cause) in [
        ("maths.math x=1", 1, "choose one with `--function`: Twice, Half"),
        ("maths.math --function Half", 1, "`x` has no value"),
        ("maths.math --function Half y=1", 1, "no input named `y`"),
        ("maths.math --function Half x=1 x=2", 1, "given twice"),
        ("maths.math --function Half x=0..9:1e-30", 1, "limit of 10000 rows"),
        ("maths.math --function Half x=0..9:0", 2, "a sweep is written"),
    ] {
        Project::new().run(&format!("run {arguments} -t papyrus")).assert_refused(status, cause);
    }
}

#[test]
fn an_input_that_is_brought_into_range_has_an_exact_value() {
    let project = Project::new();
    project.write("a.math", "fn F(a in 0..10 wrapped, b in 0..1 clamped, c in 0..1) = a + b + c");
    let row = &project.json("run a.math -t papyrus --clamp a=23 b=5 c=-2 --json")["rows"][0];
    assert_eq!([&row["outputs"]["result"], &row["exact"]["result"]], [4.0; 2]);
}
