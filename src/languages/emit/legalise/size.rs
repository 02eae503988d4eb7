//! How much of a statement's room an expression takes.

use super::super::syntax;
use crate::games::limits::{mwscript, papyrus};
use crate::games::{Language, Target};
use crate::program::{Expr, Program, visit};

/// The characters that an expression may take in Papyrus and UnrealScript, which limit only the reader's patience.
const WIDTH: usize = 100;
/// Names are given later. These are a temporary's, what a language adds to the user's, and the most that is counted.
const TEMPORARY_WIDTH: usize = 3;
const PREFIX_WIDTH: usize = 2;
const NAME_WIDTH: usize = 16;

#[derive(Clone, Copy)]
pub struct Size {
    language: Language,
    /// Compiled bytes in MWScript, and characters elsewhere.
    length: usize,
    variables: usize,
    brackets: usize,
}

impl Size {
    pub fn of(expr: &Expr, program: &Program, target: &Target) -> Self {
        let operands: Vec<_> = visit::operands(expr).map(|operand| Self::of(operand, program, target)).collect();
        Self::with_operands(expr, &operands, program, target)
    }

    pub fn with_operands(expr: &Expr, operands: &[Size], program: &Program, target: &Target) -> Self {
        let is_mwscript = target.language == Language::MwScript;
        let length = match expr {
            Expr::Var(_) if is_mwscript => mwscript::LOCAL_BYTES,
            Expr::Var(id) => {
                let name = program.variables[id.0].name.as_ref();
                name.map_or(TEMPORARY_WIDTH, |name| NAME_WIDTH.min(name.len() + PREFIX_WIDTH))
            }
            // A negative literal is compiled as ` -1 5 *`.
            _ if is_mwscript && visit::is_literal(expr) => match syntax::symbol(expr, target) {
                text if text.starts_with('-') => text.len() + " -1 *".len(),
                text => text.len() + mwscript::LITERAL_BYTES,
            },
            _ if is_mwscript => mwscript::OPERATOR_BYTES,
            _ => syntax::symbol(expr, target).len() + 2 * operands.len().min(1),
        };
        let mut size =
            Self { language: target.language, length, variables: matches!(expr, Expr::Var(_)).into(), brackets: 0 };
        for (index, (operand, inner)) in visit::operands(expr).zip(operands).enumerate() {
            let is_enclosed =
                !is_mwscript && (syntax::is_call(expr, target) || syntax::needs_brackets(expr, index, operand, target));
            size.length += inner.length + 2 * usize::from(is_enclosed);
            size.variables += inner.variables;
            size.brackets = size.brackets.max(inner.brackets + usize::from(is_enclosed));
        }
        size
    }

    pub fn fits(self) -> bool {
        self.loads().iter().all(|&(used, limit)| used <= limit)
    }

    /// How much this operand adds toward the first limit that `whole` passes.
    pub fn share_of(self, whole: Size) -> usize {
        let mut loads = whole.loads().into_iter().zip(self.loads());
        loads.find(|((used, limit), _)| used > limit).map_or(0, |(_, (share, _))| share)
    }

    fn loads(self) -> [(usize, usize); 2] {
        match self.language {
            Language::MwScript => {
                [(self.variables, mwscript::VARIABLES_IN_EXPRESSION), (self.length, mwscript::PROVEN_EXPRESSION_BYTES)]
            }
            Language::Papyrus | Language::UnrealScript | Language::Cpp => {
                [(self.brackets, papyrus::BRACKET_NESTING), (self.length, WIDTH)]
            }
        }
    }
}
