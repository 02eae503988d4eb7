//! Where a function may stand in a Papyrus script, and which names it has.

use crate::base::diagnostic::Diagnostic;
use crate::languages::splice::functions::{Outline, too_late};
use crate::languages::splice::lines::HostLine;

pub fn follow<'t>(outline: &mut Outline<'t>, line: &HostLine<'t>) -> Result<(), Diagnostic> {
    if outline.has_region && line.starts_with(&["scriptname"]) {
        return Err(too_late(&line.code[0], "`ScriptName`"));
    }
    outline.follows_region &= line.code.is_empty();
    if let Some(comment) = line.comments.iter().find(|comment| outline.follows_region && comment.text.starts_with('{'))
    {
        return Err(too_late(comment, "`{ comment }`"));
    }
    let has = |words: &[&str]| line.code.iter().any(|token| token.is_any(words));
    let keyword = line.code.iter().position(|token| token.is_any(&["function", "event", "property", "state"]));
    // In Skyrim these two are ordinary names.
    let opens_section = outline.depth == 0 && line.starts_with(&["group", "struct"]) && keyword.is_none();
    if line.starts_with(&["endfunction", "endevent", "endproperty", "endstate", "endgroup", "endstruct"]) {
        outline.depth = outline.depth.saturating_sub(1);
    } else if opens_section || keyword.is_some_and(|keyword| line.code[keyword].is_any(&["state"])) {
        outline.depth += 1;
    } else if let Some(keyword) = keyword {
        outline.names.extend(line.code.get(keyword + 1));
        outline.depth += usize::from(!has(&["native", "auto", "autoreadonly"]));
    }
    Ok(())
}
