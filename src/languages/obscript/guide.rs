//! What to do with an ObScript once it is written.

use super::emit::FIRST_STAGE;
use crate::games::Target;
use crate::languages::emit::{Form, Placed, Rendered};
use crate::languages::guide::listed;

pub fn steps(rendered: &Rendered, target: &Target, form: Form) -> Vec<String> {
    let editor = if target.games.starts_with("Oblivion") { "the Construction Set" } else { "the GECK" };
    let editor =
        target.extender.map_or(editor.to_owned(), |extender| format!("{editor}, started through {}", extender.name));
    let (first, call): (Vec<String>, fn(&Placed) -> String) = match form {
        Form::Snippet => {
            let declare = "Paste the declarations above its first `begin` line.";
            (vec![format!("Open your script in {editor}."), declare.to_owned()], paste)
        }
        Form::Stage => {
            let save = format!("In {editor}, save each script that starts with `scn` as a script of the type Quest.");
            let quests = listed(&Vec::from_iter(rendered.functions.iter().map(|function| function.symbol.clone())));
            let make = format!(
                "Make a quest for each of {quests}. Give it its script, tick \"Allow repeated stages\", and press OK."
            );
            let fill = "Open the quest again. Add each stage that a result script names, with one log entry that has no text, \
                and paste that result script in.";
            (vec![save, make, fill.to_owned()], set_stage)
        }
        _ => (vec![format!("In {editor}, save each script with the type Object, and attach it to nothing.")], call),
    };
    first.into_iter().chain(rendered.functions.iter().map(call)).collect()
}

fn set_first(inputs: &[String]) -> String {
    if inputs.is_empty() { String::new() } else { format!("set {}, then ", listed(inputs)) }
}

fn paste(Placed { name, inputs, outputs, .. }: &Placed) -> String {
    let (first, outputs) = (set_first(inputs), listed(outputs));
    format!("Where you need {name}, inside a block, {first}paste its other lines. They leave the answer in {outputs}.")
}

fn set_stage(Placed { name, symbol, inputs, outputs, .. }: &Placed) -> String {
    let (first, outputs) = (set_first(inputs), listed(outputs));
    format!("Where you need {name}, {first}write `SetStage {symbol} {FIRST_STAGE}`. Read {outputs} on the next line.")
}

fn call(Placed { symbol, inputs, outputs, .. }: &Placed) -> String {
    let call = format!("Call {symbol} {}", inputs.join(", "));
    match outputs.len() {
        1 => format!("Call it with `let result := {}`.", call.trim_end()),
        _ => format!("Declare `array_var results`, and call it with `let results := {}`.", call.trim_end()),
    }
}
