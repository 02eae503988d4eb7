//! Splits a function among the result scripts of a quest's stages, each of which must be short. `SetStage` runs another
//! stage at once and then goes on, so any run of statements can move to a stage of its own.

use serde::Serialize;

use crate::base::diagnostic::Diagnostic;
use crate::languages::emit::view::{FunctionView, StatementView};
use crate::languages::emit::{File, PrintOptions};
use crate::languages::obscript::limits::{LAST_STAGE, RESULT_SCRIPT_CHARACTERS};

/// The one that callers set.
pub const FIRST_STAGE: usize = 10;
/// In the comment that starts a result script, this comes before the quest's name and `, stage 10`.
pub const STAGE_LEAD: &str = "the result script of ";
/// That comment, with its checksum and the longest name.
const HEAD_CHARACTERS: usize = 110;
const ROOM: usize = RESULT_SCRIPT_CHARACTERS - HEAD_CHARACTERS;
/// More result scripts than this are too many to paste.
const MOST_STAGES: usize = 100;
const _: () = assert!(FIRST_STAGE + MOST_STAGES < LAST_STAGE);

#[derive(Serialize)]
struct StageView<'a> {
    function: &'a FunctionView,
    stage: usize,
    statements: &'a [StatementView],
    print: &'a str,
    /// Whether it is the stage that only shows the messages of `--debug`.
    is_debug: bool,
}

/// Statements with their blocks, whose depths start from 0.
type Lines = Vec<StatementView>;

struct StageSplitter<'a> {
    quest: &'a str,
    /// Those after the first.
    stages: Vec<Lines>,
}

pub fn files(function: &FunctionView, options: &PrintOptions) -> Result<Vec<File>, Diagnostic> {
    let mut splitter = StageSplitter { quest: &function.name, stages: Vec::new() };
    let mut lines = function.statements.clone();
    let has_debug = function.debug.is_some() && !options.target.log.is_empty();
    if has_debug {
        lines.push(splitter.moved(Vec::new()));
    }
    let first = splitter.fitted(lines);
    if splitter.stages.len() >= MOST_STAGES {
        let message = format!("the script for `{}` needs more than {MOST_STAGES} result scripts", function.name);
        let help = "split the formula into several functions, loosen its tolerance, or narrow its ranges";
        return Err(Diagnostic::error(message).help(help));
    }
    let file = |(stage, statements): (usize, &Lines)| {
        let (print, is_debug) = (options.target.log, has_debug && stage == FIRST_STAGE + 1);
        let text =
            options.templates.fill("obscript/stage.j2", StageView { function, stage, statements, print, is_debug })?;
        Ok(File { name: format!("{}.stage{stage}.obscript", function.name), text })
    };
    (FIRST_STAGE..).zip([&first].into_iter().chain(&splitter.stages)).map(file).collect()
}

/// With its indent, its punctuation and its line end. A caption is left out, since it would take the room of code.
fn characters(lines: &[StatementView]) -> usize {
    let length = |text: &Option<String>| text.as_ref().map_or(0, |text| text.len() + " to ".len());
    lines.iter().map(|line| line.depth + line.kind.len() + length(&line.variable) + length(&line.expression) + 2).sum()
}

fn indented(lines: &[StatementView], by: isize) -> Lines {
    lines.iter().map(|line| StatementView { depth: line.depth.saturating_add_signed(by), ..line.clone() }).collect()
}

impl StageSplitter<'_> {
    /// The statement that runs `lines` in a new stage.
    fn moved(&mut self, lines: Lines) -> StatementView {
        let index = self.stages.len();
        self.stages.push(Vec::new());
        // Past the limit the function is refused, and more work would be wasted.
        if index < MOST_STAGES {
            self.stages[index] = self.fitted(lines);
        }
        let expression = Some(format!("{} {}", self.quest, FIRST_STAGE + 1 + index));
        StatementView { kind: "SetStage", depth: 0, variable: None, declares: None, expression, comment: None }
    }

    /// As many statements as fit, and then the one that runs the rest.
    fn fitted(&mut self, lines: Lines) -> Lines {
        if characters(&lines) <= ROOM {
            return lines;
        }
        let room = ROOM - "SetStage  255 to \r\n".len() - self.quest.len();
        let starts_statement =
            |line: &StatementView| line.depth == 0 && ["set", "if", "while", "SetStage"].contains(&line.kind);
        let (mut kept, mut taken) = (Vec::new(), 0);
        for statement in lines.chunk_by(|_, next| !starts_statement(next)) {
            if characters(&kept) + characters(statement) > room && !kept.is_empty() {
                kept.push(self.moved(lines[taken..].to_vec()));
                break;
            }
            kept.extend(self.shortened(statement, room));
            taken += statement.len();
        }
        kept
    }

    /// One statement, with its longest arms moved until it fits.
    fn shortened(&mut self, statement: &[StatementView], room: usize) -> Lines {
        let mut parts = Vec::from_iter(statement.chunk_by(|a, b| (a.depth == 0) == (b.depth == 0)).map(<[_]>::to_vec));
        while characters(&parts.concat()) > room {
            let is_arm = |part: &&mut Lines| part[0].depth > 0 && part[0].kind != "SetStage";
            let Some(longest) = parts.iter_mut().filter(is_arm).max_by_key(|part| characters(part)) else { break };
            *longest = indented(&[self.moved(indented(longest, -1))], 1);
        }
        parts.concat()
    }
}
