//! How much of a statement's room an expression takes.

use crate::games::Target;
use crate::languages::emit::syntax;
use crate::program::{Expr, Program, visit};

/// The characters that an expression may take, where only the reader's patience limits them.
const WIDTH: usize = 100;
/// Brackets and calls. Past this, the slowest of the compilers doubles its time with each level.
pub const BRACKET_NESTING: usize = 10;
/// Names are given later. These are a temporary's, what a language adds to the user's, and the most that is counted.
const TEMPORARY_WIDTH: usize = 3;
const PREFIX_WIDTH: usize = 2;
const NAME_WIDTH: usize = 16;

/// Two measures that the language chooses, each with its limit.
#[derive(Clone, Copy)]
pub struct Size {
    pub used: [usize; 2],
    pub limits: [usize; 2],
}

impl Size {
    /// The first measure that passes its limit.
    pub fn excess(self) -> Option<usize> {
        self.used.iter().zip(&self.limits).position(|(used, limit)| used > limit)
    }
}

/// Measures the nesting of brackets, and the length of the text.
pub fn in_characters(expr: &Expr, operands: &[Size], program: &Program, target: &Target) -> Size {
    let width = |name: &String| NAME_WIDTH.min(name.len() + PREFIX_WIDTH);
    let mut length = match expr {
        Expr::Var(id) => program.variables[id.0].name.as_ref().map_or(TEMPORARY_WIDTH, width),
        _ => syntax::symbol(expr, target).len() + 2 * operands.len().min(1),
    };
    let mut brackets = 0;
    for (index, (operand, Size { used: [inner, characters], .. })) in visit::operands(expr).zip(operands).enumerate() {
        let pairs = usize::from(syntax::is_call(expr, target) || syntax::needs_brackets(expr, index, operand, target));
        (brackets, length) = (brackets.max(inner + pairs), length + characters + 2 * pairs);
    }
    Size { used: [brackets, length], limits: [BRACKET_NESTING, WIDTH] }
}
