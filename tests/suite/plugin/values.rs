//! A plugin gives what our machine gives on the text: through its bytecode, and when OpenMW loads the file.

use mathscribe::languages::emit::{self, Header, Unit};
use mathscribe::plugin;
use mathscribe::program::{Program, VarId};
use mathscribe::report::Compiled;
use mathscribe::verify::machine::Machine;
use serde_json::{Value, json};

use super::game::Game;
use super::{compile, decode, options};
use crate::conformance::{cases, points};
use crate::job::Job;
use crate::random_programs::{self, Random};
use crate::{openmw, round_trip};

const ROWS: usize = 40;

/// One script, with what our machine makes of its text.
struct Trial {
    compiled: Compiled,
    name: String,
    inputs: Vec<String>,
    outputs: Vec<String>,
    rows: Vec<Vec<f64>>,
    /// A column for each output.
    expected: Vec<Vec<f64>>,
}

impl Trial {
    fn new(compiled: Compiled, name: String, program: &Program, rows: Vec<Vec<f64>>) -> Self {
        let names = |ids: &[VarId]| -> Vec<String> {
            ids.iter().map(|id| program.variables[id.0].name.clone().unwrap()).collect()
        };
        let columns = transposed(&rows);
        let run = Machine::new(program).run(&Vec::from_iter(columns.iter().map(Vec::as_slice)), rows.len());
        assert!(run.traps.iter().all(|(_, trap)| !trap.halts()), "{name}: {:?}", run.traps);
        let (inputs, outputs) = (names(&program.inputs), names(&program.outputs));
        Self { compiled, name, inputs, outputs, rows, expected: run.outputs }
    }

    fn assert_gives(&self, rows: &[Vec<f64>]) {
        assert_eq!(rows.len(), self.rows.len());
        // As text, -0 differs from 0, and NaN equals itself.
        for (index, (actual, expected)) in rows.iter().zip(transposed(&self.expected)).enumerate() {
            let (row, text) = (&self.rows[index], &self.compiled.files[0].text);
            assert_eq!(format!("{actual:?}"), format!("{expected:?}"), "at {row:?} in\n{text}");
        }
    }
}

fn transposed(table: &[Vec<f64>]) -> Vec<Vec<f64>> {
    (0..table[0].len()).map(|index| table.iter().map(|line| line[index]).collect()).collect()
}

/// A share of the conformance cases, and formulas for what those leave out.
fn formulas() -> Vec<Trial> {
    let options = ["", "--reduction=loop", "--method=taylor --clamp"].into_iter().cycle();
    let shared = cases::all().into_iter().step_by(4).zip(options).map(|(case, flags)| case.job("mwscript").with(flags));
    let own = [
        ("if n < 0 then -5 else if n < 10 then n * -3 else if on then 70000 else -1", "n:int=-20..20 on:bool"),
        ("if x < -0.5 then -2.5 else sqrt(x + 1) / -3", "x=-1..9"),
    ];
    let trial = |(index, job): (usize, Job)| {
        let name = format!("Case{index}x");
        let emitted = job.with(&format!("--form=script --name={name}")).emit();
        Trial::new(emitted.compiled, name, &emitted.program, points::points(&emitted.job.inputs, ROWS))
    };
    shared.chain(own.map(|(formula, inputs)| Job::new(formula, inputs, "mwscript"))).enumerate().map(trial).collect()
}

/// These nest branches and loops, and mix the three types, far more than formulas do.
fn programs(count: u64) -> Vec<Trial> {
    let (options, blank) = (options(), compile("fn F(x) = x"));
    let trial = |seed: u64| {
        let program = random_programs::program(seed, options.target, 1 + seed as usize % 3, 2 + seed as usize % 25);
        let rows = transposed(&Random(seed).inputs(&program, ROWS));
        let (name, program) = (format!("Random{seed}x"), emit::legalise(program, options.target).unwrap());
        let unit = Unit { name: name.clone(), program, header: Header::default(), instrument: Default::default() };
        let rendered = emit::render(&[unit], &options).unwrap();
        let program = round_trip::read_back(&rendered, 0, options.target);
        let mut compiled = blank.clone();
        (compiled.files, compiled.globals) = (rendered.files, rendered.globals);
        Trial::new(compiled, name, &program, rows)
    };
    (0..count).map(trial).collect()
}

/// Each of forty values is used before and after their sum is known, so each needs a local of its own.
fn many_locals() -> Trial {
    let all = |term: fn(usize) -> String| (1..=40).map(term).collect::<Vec<_>>();
    let lets = all(|k| format!("let v{k} = abs(x - {k})")).join("\n");
    let (sum, spread) = (all(|k| format!("v{k}")).join(" + "), all(|k| format!("min(v{k}, sum / 40)")).join(" + "));
    let compiled = compile(&format!("fn Many(x in 0..40) {{\n{lets}\nlet sum = {sum}\nout spread = {spread}\n}}"));
    let program = compiled.programs[0].clone();
    Trial::new(compiled, "Many".into(), &program, points::points("x=0..40", ROWS))
}

fn one_plugin(trials: &[Trial]) -> Vec<u8> {
    plugin::assemble(&Vec::from_iter(trials.iter().map(|trial| &trial.compiled))).unwrap()
}

fn assert_bytecode_agrees(trials: &[Trial]) -> decode::Plugin {
    let plugin = decode::plugin(&one_plugin(trials));
    for trial in trials {
        let mut game = Game::new(&plugin, &trial.name);
        let run = |row: &Vec<f64>| {
            trial.inputs.iter().zip(row).for_each(|(name, &value)| game.set_global(name, value));
            assert!(game.frame(), "{} did not stop itself", trial.name);
            trial.outputs.iter().map(|name| game.global(name)).collect()
        };
        trial.assert_gives(&Vec::from_iter(trial.rows.iter().map(run)));
    }
    plugin
}

#[test]
fn the_bytecode_of_formulas_gives_the_same_as_the_text() {
    let plugin = assert_bytecode_agrees(&formulas());
    for wanted in ["elseif", "else\r", "while", "GetSquareRoot", "to -", "* -", "< -", "\nshort", "\nlong"] {
        assert!(plugin.scripts.iter().any(|script| script.text.contains(wanted)), "no script has {wanted:?}");
    }
}

#[test]
fn the_bytecode_of_random_programs_gives_the_same_as_the_text() {
    assert_bytecode_agrees(&programs(400));
}

#[test]
fn the_bytecode_passes_over_the_34th_local() {
    let plugin = assert_bytecode_agrees(&[many_locals()]);
    let locals = &plugin.scripts[0].locals;
    assert!(locals.len() > 40 && locals[33].0 == "Many_unused", "{locals:?}");
}

/// Runs a job with the plugin added, and fails on any warning.
pub fn run_in_openmw(bytes: &[u8], file_name: &str, mut job: Value) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file_name);
    std::fs::write(&path, bytes).unwrap();
    job["plugins"] = json!([path]);
    let result = openmw::send(&job);
    let is_clean = result["scripts"].as_object().unwrap().values().all(|script| script["diagnostics"] == json!([]));
    assert!(result["ok"] == true && is_clean, "{}", result["scripts"]);
    result
}

#[test]
#[ignore = "needs OpenMW"]
fn openmw_loads_the_file_and_gives_the_same_as_the_text() {
    let trials = Vec::from_iter(formulas().into_iter().chain(programs(20)).chain([many_locals()]));
    let run = |trial: &Trial| {
        let Trial { name, inputs, outputs, rows, .. } = trial;
        let until = format!("ScriptRunning {name} == 0");
        json!({"script": name, "inputs": inputs, "outputs": outputs, "rows": rows, "until": until})
    };
    let result =
        run_in_openmw(&one_plugin(&trials), "Maths.esp", json!({"runs": Value::from_iter(trials.iter().map(run))}));
    for (index, trial) in trials.iter().enumerate() {
        let number = |value: &Value| value.as_f64().unwrap_or_else(|| value.as_str().unwrap().parse().unwrap());
        let row = |row: &Value| row.as_array().unwrap().iter().map(number).collect();
        trial.assert_gives(&Vec::from_iter(result["runs"][index]["values"].as_array().unwrap().iter().map(row)));
    }
}
