//! Runs MWScript in the real engine, through `tools/openmw-run`. Tests that use it are `#[ignore]`d, and CI runs them.

use std::io::Write;
use std::process::{Command, Stdio};

use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::program::Type;
use mathscribe::verify::machine::Machine;
use serde_json::{Map, Value, json};

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// A snippet, or a whole script whose name no other case in the job has.
    pub text: String,
    pub globals: Vec<(String, Type)>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// Each has a value for each input.
    pub rows: Vec<Vec<f64>>,
}

/// The f32 or i32 bits of each output, or the engine's run-time error.
pub type Row = Result<Vec<u32>, String>;

/// Gives the rows of each case, and fails on any compiler error or warning. Starting the engine is slow: send many cases.
pub fn run(cases: &[Case]) -> Vec<Vec<Row>> {
    run_with(cases, false)
}

fn run_with(cases: &[Case], may_warn: bool) -> Vec<Vec<Row>> {
    let result = send(&job(cases));
    let runs = result["runs"].as_array().unwrap();
    assert_eq!(runs.len(), cases.len());
    let rows_of = |(case, run): (&Case, &Value)| {
        let compiled = &result["scripts"][run["script"].as_str().unwrap()];
        let is_clean = compiled["compiled"] == true
            && (may_warn || compiled["diagnostics"] == json!([]))
            && run["error"].is_null();
        assert!(is_clean, "OpenMW objects: {compiled} {}\n{}", run["error"], case.text);
        (0..case.rows.len()).map(|index| row(run, index)).collect()
    };
    cases.iter().zip(runs).map(rows_of).collect()
}

/// Checks that our reader and machine give the engine's bits, and stop on the same rows. All NaNs count as one value.
pub fn assert_machine_agrees(cases: &[Case]) {
    compare(cases, run(cases));
}

/// The same, for scripts about which the engine's compiler may warn.
pub fn assert_machine_agrees_despite_warnings(cases: &[Case]) {
    compare(cases, run_with(cases, true));
}

fn compare(cases: &[Case], results: Vec<Vec<Row>>) {
    for (case, rows) in cases.iter().zip(results) {
        let program = read(case).functions[0].bound(&case.inputs, &case.outputs).unwrap();
        let columns: Vec<Vec<f64>> =
            (0..case.inputs.len()).map(|input| case.rows.iter().map(|row| row[input]).collect()).collect();
        let ours = Machine::new(&program).run(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>(), rows.len());
        for (index, row) in rows.into_iter().enumerate() {
            let place = || format!("at {:?} = {:?} in\n{}", case.inputs, case.rows[index], case.text);
            let halt = ours.traps.iter().find(|(row, trap)| *row == index && trap.halts());
            assert_eq!(halt.is_some(), row.is_err(), "we have {halt:?} and OpenMW has {row:?} {}", place());
            for ((output, column), bits) in program.outputs.iter().zip(&ours.outputs).zip(row.unwrap_or_default()) {
                let variable = &program.variables[output.0];
                let theirs =
                    if variable.ty == Type::Float { f32::from_bits(bits).into() } else { f64::from(bits as i32) };
                let ours = column[index];
                let is_same = ours.to_bits() == theirs.to_bits() || ours.is_nan() && theirs.is_nan();
                assert!(is_same, "{:?} is {ours} for us and {theirs} in OpenMW {}", variable.name, place());
            }
        }
    }
}

fn read(case: &Case) -> script::Script {
    let script = script::read(&case.text, Target::named("mwscript").unwrap(), &case.globals);
    assert!(!script.functions.is_empty(), "{:?}\n{}", script.faults, case.text);
    script
}

fn job(cases: &[Case]) -> Value {
    let (mut scripts, mut globals, mut runs) = (Map::new(), Map::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        let (name, text) = match read(case).name {
            Some(name) => (name, case.text.clone()),
            None => (format!("case{index}"), format!("begin case{index}\r\n{}\r\nend\r\n", case.text)),
        };
        assert!(scripts.insert(name.clone(), text.into()).is_none(), "two scripts are named {name}");
        for (global, ty) in &case.globals {
            let ty = match ty {
                Type::Float => "float",
                Type::Int => "long",
                _ => "short",
            };
            let earlier = globals.insert(global.to_lowercase(), ty.into());
            assert!(earlier.is_none_or(|earlier| earlier == ty), "{global} has two types");
        }
        let number =
            |value: &f64| if value.is_finite() { json!(value) } else { json!(value.to_string().to_lowercase()) };
        let rows: Vec<Vec<Value>> = case.rows.iter().map(|row| row.iter().map(number).collect()).collect();
        runs.push(json!({"script": name, "inputs": case.inputs, "outputs": case.outputs, "rows": rows}));
    }
    json!({"scripts": scripts, "globals": globals, "runs": runs})
}

pub fn send(job: &Value) -> Value {
    let mut runner = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tools/openmw-run"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("tools/openmw-run needs Python 3");
    runner.stdin.take().unwrap().write_all(job.to_string().as_bytes()).unwrap();
    let output = runner.wait_with_output().unwrap();
    assert!(output.status.success(), "tools/openmw-run failed: {}", output.status);
    serde_json::from_slice(&output.stdout).unwrap()
}

fn row(run: &Value, index: usize) -> Row {
    if let Some(error) = run["row_errors"].as_array().unwrap().iter().find(|error| error["row"] == index) {
        return Err(error["message"].to_string());
    }
    let parse = |bits: &Value| u32::from_str_radix(bits.as_str().unwrap().trim_start_matches("0x"), 16).unwrap();
    Ok(run["bits"][index].as_array().unwrap().iter().map(parse).collect())
}
