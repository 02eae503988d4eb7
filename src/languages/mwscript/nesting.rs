//! Counts blocks and their statements as Morrowind does. It needs only each line's first word, so no line has to parse.

use super::limits::STATEMENTS_IN_BLOCK;

#[derive(Default)]
pub struct Nesting {
    /// Outermost first.
    pub open: Vec<OpenArm>,
    pub statements: usize,
}

#[derive(Default)]
pub struct OpenArm {
    /// The count of statements when it began.
    start: usize,
    pub elseifs: usize,
    /// Of an `ifx` or a `whilex`.
    pub is_extended: bool,
    /// It follows an `else`, so it cannot run. Only the reader sets this.
    pub is_dead: bool,
}

impl Nesting {
    /// Takes the keyword, in lower case, of each line that is neither empty nor a declaration.
    /// If the line ends an arm that is too long, returns the range of that arm's statements.
    pub fn follow(&mut self, keyword: &str) -> Option<std::ops::Range<usize>> {
        let ended = self.open.pop_if(|_| matches!(keyword, "elseif" | "else" | "endif" | "endwhile"));
        let held = ended.as_ref().map(|arm| arm.start..self.statements);
        self.statements += 1;
        if matches!(keyword, "if" | "while" | "ifx" | "whilex" | "elseif" | "else") {
            let arm =
                ended.unwrap_or(OpenArm { is_extended: matches!(keyword, "ifx" | "whilex"), ..OpenArm::default() });
            let elseifs = arm.elseifs + usize::from(keyword == "elseif");
            self.open.push(OpenArm { start: self.statements, elseifs, ..arm });
        }
        held.filter(|held| held.len() > STATEMENTS_IN_BLOCK)
    }

    /// A plain block skips its body by a count of statements, which MWSE's code upsets.
    pub fn is_in_plain_block(&self) -> bool {
        self.open.iter().any(|arm| !arm.is_extended)
    }
}
