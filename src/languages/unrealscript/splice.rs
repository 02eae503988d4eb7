//! Where a function may stand in an UnrealScript class, and which names it has.

use super::preprocess::preprocess;
use crate::base::diagnostic::Diagnostic;
use crate::languages::splice::Splice;
use crate::languages::splice::functions::{self, Outline, too_late};
use crate::languages::splice::lines::{HostLine, lines};

/// The places of braces and names are found in the text as the compiler sees it, where a macro may stand for a brace.
pub fn check(splice: &mut Splice) -> Result<(), Diagnostic> {
    let seen = preprocess(splice.text).text;
    let tokens = Vec::from_iter(lines(&seen, splice.facts).into_iter().flat_map(|line| line.code));
    let as_seen = |line: &HostLine| {
        let [first, end] =
            [line.span.start, line.span.end].map(|at| tokens.partition_point(|token| token.span.start < at));
        HostLine { span: line.span, code: tokens[first..end].to_vec(), comments: Vec::new() }
    };
    let (lines, fills) = (&Vec::from_iter(splice.lines.iter().map(as_seen)), splice.fills.clone());
    functions::check(&Splice { lines, fills, notes: Vec::new(), ..*splice }, follow)
}

fn follow<'t>(outline: &mut Outline<'t>, line: &HostLine<'t>) -> Result<(), Diagnostic> {
    let is_class = line.starts_with(&["class"]) && line.code.get(1).is_none_or(|next| next.text != "<");
    if outline.depth == 0 && !outline.has_ended && !outline.is_in_head {
        if outline.has_region && (is_class || line.starts_with(&["var", "enum", "struct"])) {
            return Err(too_late(&line.code[0], &format!("`{}`", line.code[0].text)));
        }
        outline.is_in_head = is_class;
    }
    let mut is_in_metadata = false;
    for (index, token) in line.code.iter().enumerate() {
        let next = line.code.get(index + 1).map_or("", |next| next.text);
        match token.text {
            _ if outline.has_ended => break,
            // A variable's tooltip is free text.
            "<" if line.starts_with(&["var"]) => is_in_metadata = true,
            _ if is_in_metadata => is_in_metadata = token.text != ">",
            "(" => outline.depth += 1,
            "{" => (outline.depth, outline.is_in_head) = (outline.depth + 1, false),
            "}" | ")" => outline.depth = outline.depth.saturating_sub(1),
            _ if outline.depth > 0 => {}
            ";" => outline.is_in_head = false,
            _ if token.is_any(&["defaultproperties"]) => outline.has_ended = true,
            _ if token.is_any(&["function", "event", "state"]) => outline.is_in_head = true,
            _ if !is_class && ["(", ",", ";", "[", "=", "<"].contains(&next) => outline.names.push(*token),
            _ => {}
        }
    }
    Ok(())
}
