//! The call that the steps of use show must fit the emitted function, for every recipe, target and form.

use std::fs;
use std::process::Stdio;

use mathscribe::base::graph::Scalar;
use mathscribe::driver::run::run;
use mathscribe::formula::{Component, Formula, elaborate, recipes};
use mathscribe::games::LanguageId;
use mathscribe::languages::{self, script};
use mathscribe::options::{Form, Options};
use mathscribe::program::{Program, VarId};
use mathscribe::report::Compiled;
use mathscribe::{Source, Target};

use crate::cpp_compiled::build_and_run;
use crate::job;

/// A `fn` with a recipe's names and types, which takes no search: the call does not depend on the body.
fn stand_in(recipe: &Formula) -> Source {
    let kind = |ty: Scalar, component: Option<Component>| match (component, ty) {
        (Some(component), _) => component.of.name(),
        (_, Scalar::Float) => "float",
        (_, Scalar::Int) => "int",
        (_, Scalar::Bool) => "bool",
    };
    let inputs = recipe.input_groups().into_iter().map(|group| &recipe.inputs[group.start]).map(|input| {
        let range = if input.ty == Scalar::Bool { "" } else { " in 1..1" };
        format!("{}: {}{range}", input.name, kind(input.ty, input.component))
    });
    let outputs = recipe.output_groups().into_iter().map(|group| &recipe.outputs[group.start]).map(|output| {
        let value = match kind(output.ty, output.component) {
            "float" => "1.5".to_owned(),
            "int" => "2".to_owned(),
            "bool" => "true".to_owned(),
            triple => format!("{triple}(1, 2, 3)"),
        };
        format!("out {} = {value}\n", output.name)
    });
    Source::file(format!(
        "fn {}({}) {{\n{}}}",
        recipe.name,
        Vec::from_iter(inputs).join(", "),
        String::from_iter(outputs)
    ))
}

/// Each recipe as it is compiled, with the pieces of code in its last step.
fn guided(target: &'static Target, form: Form) -> impl Iterator<Item = (Compiled, Vec<String>)> {
    let formulas = |group: recipes::Group| elaborate::formulas(&Source::file(group.source), None).unwrap();
    static STAND_INS: std::sync::OnceLock<Vec<Source>> = std::sync::OnceLock::new();
    let sources =
        STAND_INS.get_or_init(|| recipes::groups().into_iter().flat_map(formulas).map(|own| stand_in(&own)).collect());
    sources.iter().map(move |source| {
        let mut options = Options::new(target);
        (options.form, options.loose) = (Some(form), true);
        let compiled = mathscribe::compile(source, None, &options).unwrap();
        let step = languages::of(target).steps(&compiled.rendered(), target, Some(form)).pop().unwrap();
        (compiled, step.split('`').skip(1).step_by(2).map(str::to_owned).collect())
    })
}

fn arguments(call: &str) -> Vec<&str> {
    call.split_once('(').unwrap().1.trim_end_matches(')').split(", ").collect()
}

fn name_of(program: &Program, id: VarId) -> &str {
    program.variables[id.0].name.as_deref().unwrap()
}

/// Adds a function that makes the call, and runs that. Every output must reach one of its variables.
fn assert_call_runs(compiled: &Compiled, call: &str, target: &Target) {
    let callee = &script::read(&compiled.text(), target, &[]).functions[0].program;
    let type_of = |name: &str| callee.variables.iter().find(|own| own.name.as_deref() == Some(name)).map(|own| own.ty);
    let result = match (type_of("return"), type_of("return[0]")) {
        (Some(ty), _) => Some(format!("{ty:?} got")),
        (_, element) => element.map(|ty| format!("{ty:?}[] got")),
    };
    let locals = arguments(call).into_iter().map(|name| format!("{:?} {name}", type_of(name).unwrap()));
    let caller = if target.language == LanguageId::Papyrus {
        let locals = String::from_iter(locals.map(|local| local + "\n"));
        // A run lists no array.
        let elements = (0..callee.outputs.len()).filter(|_| type_of("return").is_none());
        let elements = String::from_iter(elements.map(|index| format!("Float got{index} = got[{index}]\n")));
        format!("Function Caller()\n{locals}{} = {call}\n{elements}EndFunction", result.unwrap())
    } else {
        let locals = String::from_iter(locals.chain(result.clone()).map(|local| format!("local {local};\n")));
        format!("function Caller() {{\n{locals}{}{call};\n}}", result.map_or("", |_| "got = "))
    };
    let text = format!("{}\n{caller}\n", compiled.text());
    let report = run(&text, target, Some("Caller"), &[]).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"));
    for &output in &callee.outputs {
        let value = report
            .outputs
            .get(&name_of(callee, output).replace("return", "got").replace(['[', ']'], ""))
            .unwrap_or_else(|| panic!("{report:?}\n{text}"));
        assert!(!["0", "0.0", "false", "[0,0,0]", "[0.0,0.0,0.0]"].contains(&value.to_string().as_str()), "{text}");
    }
}

/// The reader follows no call into another script, so the arguments are compared with the parameters that it finds.
fn assert_user_function_fits(compiled: &Compiled, call: &str, target: &Target) {
    let script = script::read(&compiled.text(), target, &[]);
    let program = &script.functions[0].program;
    let parameters = Vec::from_iter(program.inputs.iter().map(|&id| name_of(program, id))).join(", ");
    let result = if program.outputs.len() == 1 { "result" } else { "results" };
    assert_eq!(call, format!("let {result} := Call {} {parameters}", script.name.unwrap()));
}

/// There is no call, so the step must name the script, and each variable that goes in or comes out.
fn assert_variables_fit(compiled: &Compiled, codes: &[String], target: &Target) {
    let script = script::read(&compiled.text(), target, &job::globals(compiled));
    let (starts, variables): (Vec<_>, Vec<_>) = codes.iter().cloned().partition(|code| code.contains(' '));
    let (inputs, outputs) = job::variables(&compiled.functions[0]);
    assert_eq!(variables, [inputs.clone(), outputs.clone()].concat());
    script.functions[0].bound(&inputs, &outputs).unwrap_or_else(|error| panic!("{error:?}\n{}", compiled.text()));
    for start in starts {
        let name = start.split(' ').nth(1).unwrap();
        assert!(script.name.as_ref().is_some_and(|own| own.starts_with(name)), "{start}\n{}", compiled.text());
    }
}

fn assert_native_fits(compiled: &Compiled, call: &str) {
    let file = compiled.files.iter().find(|file| file.name.ends_with(".psc")).unwrap();
    let symbol = call.strip_prefix(&file.name.replace("psc", "")).unwrap().split('(').next().unwrap();
    let head = file.text.lines().find(|line| line.contains(&format!("Function {symbol}("))).unwrap();
    assert_eq!(arguments(head).len(), arguments(call).len(), "{call}\n{head}");
}

#[test]
fn every_call_that_is_shown_fits_its_function() {
    for target in Target::all() {
        for &(form, _) in languages::of(target).forms(target) {
            for (compiled, codes) in guided(target, form) {
                match (target.language, form) {
                    (LanguageId::Papyrus | LanguageId::UnrealScript, _) => {
                        assert_call_runs(&compiled, &codes[0], target)
                    }
                    (LanguageId::ObScript, Form::Function) => {
                        assert_user_function_fits(&compiled, codes.last().unwrap(), target);
                    }
                    (LanguageId::MwScript | LanguageId::ObScript, _) => assert_variables_fit(&compiled, &codes, target),
                    (LanguageId::Cpp, Form::Script) => assert_native_fits(&compiled, &codes[0]),
                    // The next test has these.
                    (LanguageId::Cpp, _) => break,
                }
            }
        }
    }
}

#[test]
#[ignore = "needs g++"]
fn every_call_of_a_header_compiles() {
    let directory = tempfile::tempdir().unwrap();
    let (mut includes, mut calls) = (String::new(), String::new());
    for (compiled, codes) in guided(Target::named("skse-cpp").unwrap(), Form::Snippet) {
        fs::write(directory.path().join(&compiled.files[0].name), &compiled.files[0].text).unwrap();
        includes += &format!("#include \"{}\"\n", compiled.files[0].name);
        calls += &format!("{{ bool {}{{}}; {}; }}\n", arguments(&codes[0]).join("{}, "), codes[0]);
    }
    fs::write(directory.path().join("main.cpp"), format!("{includes}int main() {{\n{calls}}}\n")).unwrap();
    build_and_run(directory.path(), &["main.cpp"], "-std=c++17", Stdio::null());
}
