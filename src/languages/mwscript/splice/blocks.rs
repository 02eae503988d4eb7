//! Morrowind's limits on blocks and on size, for the user's script with the snippets in it.

use super::lines::{self, Line};
use super::{Fill, Plan};
use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::games::Language;
use crate::games::limits::mwscript::{LOCAL_TYPES, NESTING, SCRIPT_CHARACTERS, SCRIPT_LINES, STATEMENTS_IN_BLOCK};

const AS_GLOBAL_SCRIPT: &str = "or emit the function as a global script, with `form = \"script\"` and a `path`";

struct Block {
    /// The count of statements when its current arm began.
    start: usize,
    /// An `if` or a `while`, and not one of MWSE's.
    is_plain: bool,
    /// The marker of a region in its current arm.
    region: Option<Span>,
}

#[derive(Default)]
struct Walk {
    open: Vec<Block>,
    statements: usize,
}

pub fn check(plan: &mut Plan) -> Result<(), Diagnostic> {
    require_inside_script(plan)?;
    let mut walk = Walk::default();
    let mut kept = plan.kept().peekable();
    for fill in &plan.fills {
        while let Some((_, line)) = kept.next_if(|(position, _)| *position < fill.replaces.start) {
            walk.follow(line)?;
        }
        walk.follow_region(fill)?;
    }
    kept.try_for_each(|(_, line)| walk.follow(line))?;
    drop(kept);
    require_size(plan)?;
    if let Some(line) = plan.lines.iter().find(|line| !line.span.of(plan.text).ends_with("\r\n"))
        && line.span.end < plan.text.len()
    {
        let message = "without CRLF line ends, a comment can swallow the next line in the original game";
        let warning = Diagnostic::new(Severity::Warning, message).at(line.span);
        plan.notes.push(warning.help("save the script with Windows line ends, unless it is for OpenMW alone"));
    }
    Ok(())
}

fn require_inside_script(plan: &Plan) -> Result<(), Diagnostic> {
    let position_of =
        |word: &str| plan.kept().find(|(_, line)| line.starts_with(&[word])).map(|(position, _)| position);
    let inside = position_of("begin").map_or(0, |begin| begin + 1)..=position_of("end").unwrap_or(usize::MAX);
    match plan.fills.iter().find(|fill| !inside.contains(&fill.replaces.start)) {
        None => Ok(()),
        Some(fill) => Err(Diagnostic::error("these markers are outside the script")
            .at(fill.marker)
            .help("move them between its `begin` and its `end`")),
    }
}

fn require_size(plan: &Plan) -> Result<(), Diagnostic> {
    let lines = plan.kept().count() + plan.fills.iter().map(|fill| fill.new_lines.len()).sum::<usize>();
    let kept_characters: usize = plan.kept().map(|(_, line)| line.span.of(plan.text).len()).sum();
    let characters = kept_characters + plan.edits().iter().map(|edit| edit.text.len()).sum::<usize>();
    let sizes = [(characters, SCRIPT_CHARACTERS, "characters"), (lines, SCRIPT_LINES, "lines")];
    match sizes.into_iter().find(|(size, limit, _)| size > limit) {
        None => Ok(()),
        Some((size, limit, what)) => {
            Err(Diagnostic::error(format!("the script would have {size} {what}, and Morrowind allows {limit}"))
                .at(plan.fills[0].marker)
                .help(format!("split the script, {AS_GLOBAL_SCRIPT}")))
        }
    }
}

impl Walk {
    fn follow_region(&mut self, fill: &Fill) -> Result<(), Diagnostic> {
        let text = fill.new_lines.join("\n");
        let is_in_plain_block = self.open.iter().any(|block| block.is_plain);
        self.open.iter_mut().for_each(|block| block.region = Some(fill.marker));
        for line in lines::lines(&text, Language::MwScript) {
            if is_in_plain_block && line.starts_with(&["setx", "ifx", "whilex"]) {
                return Err(Diagnostic::error("MWSE's functions do not work inside a plain `if` or `while`")
                    .at(fill.marker)
                    .help("use `ifx` or `whilex` around these markers, or add `no_native = true` to the output"));
            }
            self.follow(&line)?;
            if self.open.len() > NESTING && !line.code.is_empty() {
                return Err(Diagnostic::error(format!(
                    "blocks would nest more than {NESTING} deep, which Morrowind refuses"
                ))
                .at(fill.marker)
                .help(format!("move these markers out of some of the blocks around them, {AS_GLOBAL_SCRIPT}")));
            }
        }
        Ok(())
    }

    fn follow(&mut self, line: &Line) -> Result<(), Diagnostic> {
        if line.code.is_empty() || line.starts_with(&LOCAL_TYPES) {
            return Ok(());
        }
        let ended = self.open.pop_if(|_| line.starts_with(&["elseif", "else", "endif", "endwhile"]));
        if let Some(Block { start, region: Some(marker), .. }) = ended
            && self.statements - start > STATEMENTS_IN_BLOCK
        {
            let count = self.statements - start;
            return Err(Diagnostic::error(format!(
                "a block around these markers would hold {count} statements, and Morrowind allows {STATEMENTS_IN_BLOCK}"
            ))
            .at(marker)
            .help(format!("split the block, {AS_GLOBAL_SCRIPT}")));
        }
        self.statements += 1;
        if line.starts_with(&["if", "while", "ifx", "whilex", "elseif", "else"]) {
            let is_plain = ended.map_or(line.starts_with(&["if", "while"]), |block| block.is_plain);
            self.open.push(Block { start: self.statements, is_plain, region: None });
        }
        Ok(())
    }
}
