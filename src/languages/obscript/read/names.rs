//! What each name in a line stands for: a local, a global, another script's variable, or a value from the game.

use super::{ObPair, ObReader, Rule};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::languages::obscript::reserved::{is_reserved, looks_like_function};
use crate::languages::script::{child, error, span, unknown};
use crate::program::{Type, VarId};

impl ObReader<'_> {
    pub(super) fn declare_all(&mut self, lines: &[ObPair], globals: &[(String, Type)]) {
        for line in lines.iter().filter(|line| line.as_rule() == Rule::declaration) {
            let (name, at) = (child(line, Rule::word).as_str(), span(line));
            let ty = match child(line, Rule::type_name).as_str().to_ascii_lowercase().as_str() {
                "float" => Some(Type::Float),
                // Neither wraps at 16 bits.
                "short" | "long" | "int" => Some(Type::Int),
                _ => None,
            };
            if is_reserved(name, self.target) {
                self.faults.warn(at, format!("`{name}` already means something to the game"), "give it a prefix");
            }
            let name = self.quest.map_or(name.to_owned(), |quest| format!("{quest}.{name}"));
            match self.builder.declare(&name, ty, at) {
                Ok(meaning) => self.locals.extend(meaning),
                Err(repeat) => self.faults.warn(at, repeat.message, "delete one of the declarations"),
            }
        }
        // A global is a float, whatever type it is given.
        globals.iter().for_each(|(name, _)| _ = self.builder.declare(name, Some(Type::Float), Span::default()));
    }

    /// `None` if it holds no number. An undeclared one is reported once, and is then taken for a float.
    pub(super) fn variable(&mut self, name: &ObPair) -> Option<VarId> {
        let (text, at) = (name.as_str(), span(name));
        self.builder.meaning(text, at).unwrap_or_else(|_| {
            let help = format!("add `float {text}` above, or create a global of that name");
            self.faults.add(error(at, format!("`{text}` is not declared"), help));
            self.undeclared.push(text.to_owned());
            self.builder.declare(text, Some(Type::Float), at).ok().flatten()
        })
    }

    /// Whether a name with no arguments is meant as a variable.
    pub(super) fn is_variable(&self, name: &str) -> bool {
        let is_known = |id: VarId| self.unknowns.iter().all(|(other, _)| *other != id);
        self.builder.find(name).map_or(!looks_like_function(name), is_known)
    }

    /// A value from the game is a variable named by its text, so that the user can bind it.
    pub(super) fn game_value(&mut self, text: &str, at: Span) -> VarId {
        let name = Vec::from_iter(text.split([' ', '\t', ',']).filter(|word| !word.is_empty())).join(" ");
        self.unknown_value(&name, unknown(at, &format!("`{name}`")))
    }

    pub(super) fn unknown_value(&mut self, name: &str, reason: Diagnostic) -> VarId {
        self.builder.find(name).unwrap_or_else(|| {
            let declared = self.builder.declare(name, Some(Type::Float), Span::default()).ok().flatten();
            let id = declared.unwrap_or_else(|| self.builder.file.declare(None, Type::Float));
            self.unknowns.push((id, reason));
            id
        })
    }
}
