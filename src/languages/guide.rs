//! The steps of use that languages share.

use super::emit::{Placed, Rendered};

/// The first file's name, and that name with no extension.
pub fn file(rendered: &Rendered) -> (&str, &str) {
    let name = &rendered.files[0].name;
    (name, name.split('.').next().unwrap_or_default())
}

pub fn paste_functions(rendered: &Rendered) -> Vec<String> {
    vec!["Paste it into your own script, outside any function or state.".to_owned(), calls(rendered, "")]
}

pub fn calls(rendered: &Rendered, owner: &str) -> String {
    let call = |function: &Placed| format!("{owner}{}({})", function.symbol, function.inputs.join(", "));
    format!("Call {}.", listed(&Vec::from_iter(rendered.functions.iter().map(call))))
}

pub fn listed(codes: &[String]) -> String {
    format!("`{}`", codes.join("`, `"))
}
