//! What to do with an MWScript once it is written.

use crate::games::Target;
use crate::languages::emit::{Placed, Rendered};
use crate::languages::guide::listed;

pub fn steps(rendered: &Rendered, target: &Target, is_whole_script: bool) -> Vec<String> {
    let editor = match target.extension {
        [] => "the Construction Set (Gameplay > Edit Scripts) or OpenMW-CS",
        _ => "MWEdit, which can compile MWSE's functions",
    };
    let functions = rendered.functions.iter();
    if is_whole_script {
        let create = "Create the globals that are listed below (Gameplay > Globals in the Construction Set).";
        let copy = format!("Paste each script, from `begin` to `end`, into a new script in {editor}.");
        return [create.to_owned(), copy].into_iter().chain(functions.map(start)).collect();
    }
    let declare =
        "Paste the declarations below its `begin` line. They are all locals, so there are no globals to create.";
    [format!("Open your script in {editor}."), declare.to_owned()].into_iter().chain(functions.map(paste)).collect()
}

fn paste(Placed { name, inputs, outputs, .. }: &Placed) -> String {
    let first = if inputs.is_empty() { String::new() } else { format!("set {}, then ", listed(inputs)) };
    format!("Where you need {name}, {first}paste its other lines. They leave the answer in {}.", listed(outputs))
}

pub fn start(Placed { symbol, inputs, outputs, .. }: &Placed) -> String {
    let first = if inputs.is_empty() { "Run".to_owned() } else { format!("Set {}, then run", listed(inputs)) };
    format!("{first} `StartScript {symbol}`. Read {} in the next frame.", listed(outputs))
}
