//! `--debug` and `--self-test`.

use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::options::Options;
use mathscribe::report::Compiled;
use mathscribe::verify::machine::Machine;
use serde_json::json;

use crate::openmw::{self, Case};

const SOURCE: &str = "
fn Wave(angle in 0..360) within 0.001 = sind(angle)

fn Aim(to: vec in -900..900, level: int in 1..50, armed: bool) where length(to) > 1 {
    out facing = rotation(to)
    out cost: int = if armed then level * 3 else level
    out near = length(to) < 500
}";

fn emit(target: &str, set: fn(&mut Options)) -> Compiled {
    let mut options = Options::new(Target::named(target).unwrap());
    options.name = Some("Demo".into());
    set(&mut options);
    let compiled =
        mathscribe::compile(&Source { text: SOURCE.into(), kind: SourceKind::File }, None, &options).unwrap();
    assert_eq!(compiled.misses, []);
    compiled
}

fn debug(options: &mut Options) {
    options.debug = true;
}

fn self_test(options: &mut Options) {
    options.self_test = true;
}

/// Makes `Wave` wrong by half of its argument.
fn sabotaged(text: &str) -> String {
    let (right, wrong) = [
        ("Math.sin(afAngle)", "Math.sin(afAngle * 0.5)"),
        ("Sin(angle * ", "Sin(0.5 * angle * "),
        ("( Wave_angle - 180.0 )", "( Wave_angle - 170.0 )"),
    ]
    .into_iter()
    .find(|(right, _)| text.contains(right))
    .unwrap();
    text.replace(right, wrong)
}

#[test]
fn debug_text() {
    for target in ["mwscript", "papyrus", "ut99", "udk"] {
        let text: String = emit(target, debug).files.iter().map(|file| file.text.replace('\r', "")).collect();
        insta::with_settings!({snapshot_path => "../../snapshots/debug", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(target, format!("{}\n\n{text}", SOURCE.trim()));
        });
    }
}

#[test]
fn a_self_test_passes_a_right_function_and_fails_a_wrong_one() {
    for name in ["papyrus", "ut99", "ut2004", "udk"] {
        let text = emit(name, self_test).files.remove(0).text;
        let failures = |text: &str, function: &str| {
            let script = script::read(text, Target::named(name).unwrap(), &[]);
            assert_eq!(script.faults, [], "{text}");
            let test = script.functions.iter().find(|test| test.name == function).unwrap();
            Machine::new(&test.program).run(&[], 1).outputs[0][0]
        };
        assert_eq!((failures(&text, "WaveSelfTest"), failures(&text, "AimSelfTest")), (0.0, 0.0), "{text}");
        assert!(failures(&sabotaged(&text), "WaveSelfTest") > 20.0, "{text}");
    }
}

#[test]
fn a_whole_result_in_an_array_of_floats_is_allowed_no_error() {
    let text = emit("papyrus", self_test).text();
    assert!(!text.contains(&"0".repeat(20)), "{text}");
}

#[test]
fn cpp_has_neither() {
    let mut options = Options::new(Target::named("skse-cpp").unwrap());
    options.self_test = true;
    let error =
        mathscribe::compile(&Source { text: SOURCE.into(), kind: SourceKind::File }, None, &options).unwrap_err();
    assert!(error.message.contains("not for C++"), "{error:?}");
}

#[test]
#[ignore = "needs OpenMW"]
fn debug_messages_compile_in_openmw() {
    let compiled = emit("mwscript", debug);
    let case = |(file, function): (&mathscribe::report::File, &mathscribe::report::FunctionReport)| {
        let inputs: Vec<String> = function.inputs.iter().flat_map(|input| input.variables.clone()).collect();
        let outputs = function.outputs.iter().flat_map(|output| output.variables.clone()).collect();
        Case { text: file.text.clone(), rows: vec![vec![1.0; inputs.len()]], inputs, outputs, ..Case::default() }
    };
    openmw::assert_machine_agrees(&Vec::from_iter(compiled.files.iter().zip(&compiled.functions).map(case)));
}

#[test]
#[ignore = "needs OpenMW"]
fn a_self_test_passes_and_fails_in_openmw() {
    let files = emit("mwscript", self_test).files;
    let broken = sabotaged(&files[0].text).replace("WaveTest", "BrokenTest");
    let run = |script: &str, prefix: &str| {
        let outputs = [format!("{prefix}_failures"), format!("{prefix}_worst")];
        json!({"script": script, "outputs": outputs, "until": format!("ScriptRunning {script} == 0")})
    };
    let result = openmw::send(&json!({
        "scripts": {"WaveTest": files[0].text, "AimTest": files[1].text, "BrokenTest": broken},
        "runs": [run("WaveTest", "Wave"), run("AimTest", "Aim"), run("BrokenTest", "Wave")],
    }));
    assert_eq!(result["ok"], true, "{result}");
    assert!(
        result["scripts"].as_object().unwrap().values().all(|script| script["diagnostics"] == json!([])),
        "{result}"
    );
    let [wave, aim, broken] =
        [0, 1, 2].map(|run| [0, 1].map(|output| result["runs"][run]["values"][0][output].as_f64().unwrap()));
    assert!(wave[0] == 0.0 && wave[1] > 0.0 && wave[1] <= 0.001, "{wave:?}");
    assert!(aim[0] == 0.0 && aim[1] <= 2.0, "{aim:?}");
    assert!(broken[0] > 5.0 && broken[1] > 0.01, "{broken:?}");
}
