//! The steps of use that languages share.

use super::emit::{Placed, Rendered};
use super::script::names_result;

/// The first file's name, and that name with no extension.
pub fn file(rendered: &Rendered) -> (&str, &str) {
    let name = &rendered.files[0].name;
    (name, name.split('.').next().unwrap_or_default())
}

pub fn paste_functions(rendered: &Rendered) -> Vec<String> {
    calls("Paste it into your own script, outside any function or state.".to_owned(), rendered, "")
}

/// The `first` step, and then one for each function. `owner` goes before its name.
pub fn calls(first: String, rendered: &Rendered, owner: &str) -> Vec<String> {
    [first].into_iter().chain(rendered.functions.iter().map(|function| call(function, owner))).collect()
}

fn call(Placed { symbol, inputs, outputs, .. }: &Placed, owner: &str) -> String {
    let (returned, filled): (Vec<_>, Vec<_>) = outputs.iter().cloned().partition(|output| names_result(output));
    let answer = match (returned.len(), listed(&filled)) {
        (0, filled) => {
            format!(" It fills in {filled}: pass variables of the types that the function's first line gives.")
        }
        (1, _) => String::new(),
        _ => " It returns an array, whose elements are listed in the comment above the function.".to_owned(),
    };
    format!("Call `{owner}{symbol}({})`.{answer}", [&inputs[..], &filled].concat().join(", "))
}

pub fn listed(codes: &[String]) -> String {
    format!("`{}`", codes.join("`, `"))
}
