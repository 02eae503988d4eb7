//! What to do with a script once it is written. Code stands between backticks.

use mathscribe::games::Language;
use mathscribe::options::{Form, Options};
use mathscribe::report::{Compiled, FunctionReport};

pub fn steps(compiled: &Compiled, options: &Options) -> Vec<String> {
    let file = &compiled.files[0].name;
    let stem = file.split('.').next().unwrap_or_default();
    let calls = |owner: &str| {
        let call = |function: &FunctionReport| {
            let parameters = Vec::from_iter(function.inputs.iter().map(|input| input.variables.join(", ")));
            format!("{owner}{}({})", function.symbol, parameters.join(", "))
        };
        format!("Call {}.", listed(compiled.functions.iter().map(call)))
    };
    let editor = if options.target.extension.is_empty() {
        "the Construction Set (Gameplay > Edit Scripts) or OpenMW-CS"
    } else {
        "MWEdit, which can compile MWSE's functions"
    };
    match (options.target.language, options.form == Some(Form::Script)) {
        (Language::MwScript, false) => snippet_steps(compiled, editor),
        (Language::MwScript, true) => global_script_steps(compiled, editor),
        (Language::Papyrus, true) => vec![
            format!("Save it as `{file}` among your scripts' sources, and compile it in the Creation Kit."),
            calls(&format!("{stem}.")),
        ],
        (Language::UnrealScript, true) => vec![
            format!("Save it as `{file}` in your package's `Classes` folder, and rebuild the package."),
            calls(&format!("class'{stem}'.static.")),
        ],
        (Language::Papyrus | Language::UnrealScript, false) => {
            vec!["Paste it into your own script, outside any function or state.".to_owned(), calls("")]
        }
        (Language::Cpp, true) => vec![
            format!("Add `{stem}.hpp` and `{stem}.cpp` to your SKSE plugin, and compile `{stem}.psc` as a script."),
            format!("Call `{stem}::RegisterNatives()` when the plugin loads."),
        ],
        (Language::Cpp, false) => vec![format!("Include `{file}`, which needs C++17."), calls(&format!("{stem}::"))],
    }
}

fn snippet_steps(compiled: &Compiled, editor: &str) -> Vec<String> {
    let usage = |function: &FunctionReport| {
        let (inputs, outputs) = (inputs(function), outputs(function));
        let first = inputs.map(|inputs| format!("set {inputs}, then ")).unwrap_or_default();
        format!("Where you need {}, {first}paste its other lines. They leave the answer in {outputs}.", function.name)
    };
    let mut steps = vec![
        format!("Open your script in {editor}."),
        "Paste the declarations below its `begin` line. They are all locals, so there are no globals to create."
            .to_owned(),
    ];
    steps.extend(compiled.functions.iter().map(usage));
    steps
}

fn global_script_steps(compiled: &Compiled, editor: &str) -> Vec<String> {
    let mut steps = vec![
        "Create the globals that are listed below (Gameplay > Globals in the Construction Set).".to_owned(),
        format!("Paste each script, from `begin` to `end`, into a new script in {editor}."),
    ];
    steps.extend(compiled.functions.iter().map(start));
    steps
}

pub fn plugin_steps(compiled: &Compiled) -> Vec<String> {
    let enable = "Put the plugin in `Data Files` and tick it in the launcher. It holds the scripts and their globals.";
    std::iter::once(enable.to_owned()).chain(compiled.functions.iter().map(start)).collect()
}

fn start(function: &FunctionReport) -> String {
    let first = inputs(function).map_or("Run".to_owned(), |inputs| format!("Set {inputs}, then run"));
    format!("{first} `StartScript {}`. Read {} in the next frame.", function.symbol, outputs(function))
}

fn inputs(function: &FunctionReport) -> Option<String> {
    let variables = function.inputs.iter().flat_map(|input| input.variables.clone());
    (!function.inputs.is_empty()).then(|| listed(variables))
}

fn outputs(function: &FunctionReport) -> String {
    listed(function.outputs.iter().flat_map(|output| output.variables.clone()))
}

fn listed(codes: impl Iterator<Item = String>) -> String {
    Vec::from_iter(codes.map(|code| format!("`{code}`"))).join(", ")
}
