//! A script of the user's own in a plugin. It has no bytecode, so only OpenMW, which compiles the text, can run it.

use super::records;
use super::variables::{LETTERS, letter};
use crate::base::diagnostic::Diagnostic;
use crate::languages::mwscript::MwScript;
use crate::languages::splice::Host;
use crate::languages::splice::lines::lines;
use crate::languages::splice::locals::declared_by;
use crate::languages::{Language, OwnScript};

/// With the script's name.
pub fn record(script: &OwnScript) -> Result<(String, Vec<u8>), Diagnostic> {
    let host = Host::new(&script.text)?;
    let mut lines = lines(host.text(), MwScript.facts());
    lines.retain(|line| !line.code.is_empty());
    let begin = lines
        .first()
        .filter(|line| line.starts_with(&["begin"]) && lines.iter().any(|line| line.starts_with(&["end"])));
    let name = begin.and_then(|line| {
        line.span
            .of(host.text())
            .split(';')
            .next()?
            .split([' ', '\t', ',', '"', '\r', '\n'])
            .filter(|word| !word.is_empty())
            .nth(1)
    });
    let name = name.filter(|name| !name.contains('?')).ok_or_else(|| {
        Diagnostic::error("a script in a plugin starts with `begin` and a name in ASCII, and finishes with `end`")
    })?;
    let of_type = |wanted: u8| {
        lines.iter().filter_map(declared_by).filter(|(ty, _)| letter(ty) == wanted).map(|(_, name)| name).collect()
    };
    let text = &script.text[..script.text.iter().position(|&byte| byte == 0).unwrap_or(script.text.len())];
    Ok((name.to_owned(), records::script(name, &LETTERS.map(of_type), &[], text)))
}
