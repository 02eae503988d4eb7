//! Morrowind's limits on blocks and on size, for the user's script with the snippets in it.

mod faulty_local;

use super::limits::{LOCAL_TYPES, NESTING, STATEMENTS_IN_BLOCK, excess};
use super::nesting::Nesting;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::languages::script::{error, warning};
use crate::languages::splice::lines::{HostLine, lines};
use crate::languages::splice::{Fill, Splice, locals};

const AS_GLOBAL_SCRIPT: &str = "or emit the function as a global script, with `form = \"script\"` and a `path`";

pub fn fit(splice: &mut Splice) -> Result<(), Diagnostic> {
    locals::declare(splice, false)?;
    LOCAL_TYPES.into_iter().try_for_each(|ty| faulty_local::skip(splice, ty))?;
    require_inside_script(splice)?;
    require_blocks_fit(splice)?;
    require_size(splice)?;
    if let Some(line) = splice.lines.iter().find(|line| !line.span.of(splice.text).ends_with("\r\n"))
        && line.span.end < splice.text.len()
    {
        let message = "without CRLF line ends, a comment can swallow the next line in the original game";
        let help = "save the script with Windows line ends, unless it is for OpenMW alone";
        splice.notes.push(warning(line.span, message, help));
    }
    Ok(())
}

fn require_inside_script(splice: &Splice) -> Result<(), Diagnostic> {
    let position_of =
        |word: &str| splice.kept().find(|(_, line)| line.starts_with(&[word])).map(|(position, _)| position);
    let inside = position_of("begin").map_or(0, |begin| begin + 1)..=position_of("end").unwrap_or(usize::MAX);
    let Some(fill) = splice.fills.iter().find(|fill| !inside.contains(&fill.replaces.start)) else { return Ok(()) };
    Err(error(fill.marker, "these markers are outside the script", "move them between its `begin` and its `end`"))
}

fn require_size(splice: &Splice) -> Result<(), Diagnostic> {
    let lines = splice.kept().count() + splice.fills.iter().map(|fill| fill.new_lines.len()).sum::<usize>();
    let kept_characters: usize = splice.kept().map(|(_, line)| line.span.of(splice.text).len()).sum();
    let characters = kept_characters + splice.edits().iter().map(|edit| edit.text.len()).sum::<usize>();
    let Some(excess) = excess(characters, lines, std::iter::empty()) else { return Ok(()) };
    let help = format!("split the script, {AS_GLOBAL_SCRIPT}");
    Err(error(splice.fills[0].marker, format!("the script would have {excess}"), help))
}

fn require_blocks_fit(splice: &Splice) -> Result<(), Diagnostic> {
    let (mut nesting, mut kept, mut last_region) = (Nesting::default(), splice.kept().peekable(), None);
    for Fill { marker, replaces, new_lines, .. } in &splice.fills {
        while let Some((_, line)) = kept.next_if(|(position, _)| *position < replaces.start) {
            follow(&mut nesting, line, last_region)?;
        }
        last_region = Some((nesting.statements, *marker));
        let is_in_plain_block = nesting.is_in_plain_block();
        for line in lines(&new_lines.join("\n"), splice.facts) {
            if is_in_plain_block && line.starts_with(&["setx", "ifx", "whilex"]) {
                let help = "use `ifx` or `whilex` around these markers, or add `no_native = true` to the output";
                return Err(error(*marker, "MWSE's functions do not work inside a plain `if` or `while`", help));
            }
            follow(&mut nesting, &line, last_region)?;
            if nesting.open.len() > NESTING && !line.code.is_empty() {
                let message = format!("blocks would nest more than {NESTING} deep, which Morrowind refuses");
                let help = format!("move these markers out of some of the blocks around them, {AS_GLOBAL_SCRIPT}");
                return Err(error(*marker, message, help));
            }
        }
    }
    kept.try_for_each(|(_, line)| follow(&mut nesting, line, last_region))
}

/// `last_region` has the count of statements before it, and its marker. A long block with no region is not our doing.
fn follow(nesting: &mut Nesting, line: &HostLine, last_region: Option<(usize, Span)>) -> Result<(), Diagnostic> {
    let Some(first) = line.code.first().filter(|first| !first.is_any(&LOCAL_TYPES)) else { return Ok(()) };
    let too_long = nesting.follow(&first.text.to_ascii_lowercase()).zip(last_region);
    let Some((held, (_, marker))) = too_long.filter(|(held, (start, _))| held.start <= *start) else { return Ok(()) };
    let limit = format!("Morrowind allows {STATEMENTS_IN_BLOCK}");
    let message = format!("a block around these markers would hold {} statements, and {limit}", held.len());
    Err(error(marker, message, format!("split the block, {AS_GLOBAL_SCRIPT}")))
}
