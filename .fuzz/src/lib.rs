//! What the fuzz targets share. A panic, a hang or a great use of memory is a finding.

use mathscribe::diagnostic::Diagnostic;
use mathscribe::games::{LanguageId, Target};
use mathscribe::languages::script::{self, Script, ScriptFunction};

/// Running reads the text again for each function, so only the first few are run.
const MOST_FUNCTIONS_RUN: usize = 2;

/// A message must mark whole characters of its text, and must print.
pub fn check_message(message: &Diagnostic, text: &str) {
    let text = message.argument.as_deref().unwrap_or(text);
    assert!(message.span.is_none_or(|span| text.get(span.start..span.end).is_some()), "{message:?}");
    assert!(!message.render("input", text).is_empty());
}

/// Reads the text and runs what it can. The text's length picks one of the language's targets.
pub fn read_and_run(text: &str, language: LanguageId) -> Script {
    let targets = Vec::from_iter(Target::all().iter().filter(|target| target.language == language));
    let target = targets[text.len() % targets.len()];
    let script = script::read(text, target, &[]);
    script.faults.iter().for_each(|fault| check_message(fault, text));
    for function in script.functions.iter().rev().take(MOST_FUNCTIONS_RUN) {
        let outcome = mathscribe::driver::run::run(text, target, Some(&function.name), &ones(function));
        let messages = outcome.map_or_else(|errors| errors, |report| report.warnings);
        messages.iter().for_each(|message| check_message(message, text));
    }
    script
}

/// A value for each input. Every type can hold 1.
fn ones(function: &ScriptFunction) -> Vec<(String, Vec<f64>)> {
    let inputs = function.program.inputs.iter().map(|id| &function.program.variables[id.0]);
    inputs.filter_map(|input| Some((input.name.clone()?, vec![1.0; input.ty.width()]))).collect()
}
