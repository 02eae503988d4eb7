//! What callers rely on besides a function's results, which a user's template must therefore keep.

use std::collections::BTreeSet;

use crate::languages::emit::Rendered;

use crate::games::Language;
use crate::games::limits::mwscript::LOCAL_TYPES;
use crate::languages::splice::lines::{Line, Token, lines};
use crate::program::flow::Flow;
use crate::program::{Program, VarId};

/// The first way in which the user's text cannot stand in for the built-in text.
pub fn breach(custom: &Rendered, built_in: &Rendered, language: Language) -> Option<String> {
    for (custom_file, built_in_file) in custom.files.iter().zip(&built_in.files) {
        let [ours, theirs] = [built_in_file, custom_file].map(|file| lines(&file.text, language));
        let kept = promises(&theirs);
        if let Some(lost) = promises(&ours).into_iter().find(|promise| !kept.contains(promise)) {
            return Some(format!("`{lost}` is missing"));
        }
        if language != Language::MwScript {
            continue;
        }
        if theirs.iter().any(|line| line.starts_with(&["return"])) {
            return Some("a `return` would skip the code after it".to_owned());
        }
        let globals = Vec::from_iter(custom.globals.iter().map(|global| global.name.as_str()));
        let mut declared = theirs.iter().filter(|line| line.starts_with(&LOCAL_TYPES));
        if let Some(name) = declared.find_map(|line| line.code.iter().find(|token| token.is_any(&globals))) {
            return Some(format!("a local hides the global `{}`", name.text));
        }
    }
    None
}

/// The script's name, that it stops itself, and that its functions can be called with no object.
fn promises(lines: &[Line]) -> BTreeSet<String> {
    let promise = |line: &Line| {
        let find = |words: &[&str]| line.code.iter().find(|token| token.is_any(words)).copied();
        let words: [Token; 2] = if line.starts_with(&["begin", "stopscript", "scriptname", "class"]) {
            *line.code.first_chunk()?
        } else {
            find(&["function"])?;
            let name = line.code.windows(2).find(|pair| pair[1].text == "(")?[0];
            [find(&["global", "static"])?, name]
        };
        Some(words.map(|word| word.text.to_ascii_lowercase()).join(" "))
    };
    lines.iter().filter_map(promise).collect()
}

/// A variable that carries something from one run to the next, or an MWScript input that the caller would lose.
pub fn misused_variable(program: &Program, language: Language) -> Option<String> {
    let flow = Flow::of(program);
    program.variables.iter().enumerate().find_map(|(index, variable)| {
        let (name, is_input) = (variable.name.as_deref()?, program.inputs.contains(&VarId(index)));
        if is_input && flow.ever_set[index] && language == Language::MwScript {
            Some(format!("the input `{name}` is changed"))
        } else {
            (!is_input && flow.read_before_set[index]).then(|| format!("`{name}` is read before it is set"))
        }
    })
}
