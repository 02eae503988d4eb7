//! A snippet in the user's script: its declarations at the top, its statements in a block, and all within the limits.

use super::limits::NESTING;
use super::read;
use crate::base::diagnostic::Diagnostic;
use crate::languages::script::error;
use crate::languages::splice::lines::{HostLine, lines};
use crate::languages::splice::{Splice, locals};

const AS_STAGE: &str = "or emit it with `form = \"stage\"` and a `path`";

pub fn fit(splice: &mut Splice) -> Result<(), Diagnostic> {
    require_blocks_fit(splice)?;
    locals::declare(splice, true)?;
    let kept = String::from_iter(splice.kept().map(|(_, line)| line.span.of(splice.text)));
    let added = String::from_iter(splice.edits().into_iter().map(|edit| edit.text));
    // A script that is too large already needs an editor with a higher limit, which we cannot know.
    if !read::is_too_large(&kept) && read::is_too_large(&format!("{kept}\n{added}")) {
        let message = "the script would compile to more bytes than the game takes";
        return Err(error(splice.fills[0].marker, message, format!("split the script, {AS_STAGE}")));
    }
    Ok(())
}

/// How a line changes the count of open blocks, with `begin` as the first.
fn opens(line: &HostLine) -> isize {
    isize::from(line.starts_with(&["begin", "if"])) - isize::from(line.starts_with(&["end", "endif"]))
}

fn require_blocks_fit(splice: &Splice) -> Result<(), Diagnostic> {
    for fill in &splice.fills {
        let above = splice.kept().take_while(|(position, _)| *position < fill.replaces.start);
        let mut depth: isize = above.map(|(_, line)| opens(line)).sum();
        let is_in_script = splice.kept().any(|(_, line)| line.starts_with(splice.facts.heads));
        if depth <= 0 || !is_in_script {
            let help = "move them between a `begin` and its `end`, in a script that starts with `scn`: a result script has no variables";
            return Err(error(fill.marker, "these markers are outside the blocks of a script", help));
        }
        for line in lines(&fill.new_lines.join("\n"), splice.facts) {
            depth += opens(&line);
            if depth > 1 + NESTING as isize {
                let message = format!("`if` would nest more than {NESTING} deep, which the game refuses");
                let help = format!("move these markers out of some of the blocks around them, {AS_STAGE}");
                return Err(error(fill.marker, message, help));
            }
        }
    }
    Ok(())
}
