//! Collects what is wrong with a script, so that one reading reports it all.

use std::cell::RefCell;

use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::languages::Language;

pub type Reading<T> = Result<T, Diagnostic>;

#[derive(Default)]
pub struct Faults(RefCell<Vec<Diagnostic>>);

pub fn error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(span).help(help)
}

pub fn warning(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Severity::Warning, message).at(span).help(help)
}

/// For what the game accepts, but we cannot run. The fault is deferred.
pub fn unsupported(span: Span, what: &str) -> Diagnostic {
    let help = "it reads numbers, variables, arithmetic, `if`, loops and the game's maths functions";
    Diagnostic::note(format!("mathscribe does not support {what}")).at(span).help(help)
}

/// For a value that comes from the game. The fault is deferred.
pub fn unknown(span: Span, what: &str) -> Diagnostic {
    Diagnostic::note(format!("only the game knows {what}")).at(span)
}

/// For a declaration that cannot be read. What uses it then has no value.
pub fn passed_over(fault: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, message: format!("{}, so it is passed over", fault.message), ..fault }
}

pub fn wrong_return(span: Span) -> Diagnostic {
    error(span, "this does not match the function's type", "return a value if it has a type, and only then")
}

/// A deferred fault in a value matters only if a result depends on that value. Anywhere else it is an error.
pub fn is_deferred(fault: &Diagnostic) -> bool {
    fault.severity == Severity::Note
}

impl Faults {
    pub fn add(&self, fault: Diagnostic) {
        let severity = if is_deferred(&fault) { Severity::Error } else { fault.severity };
        self.0.borrow_mut().push(Diagnostic { severity, ..fault });
    }

    pub fn warn(&self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.add(warning(span, message, help));
    }

    /// Records a failure, so that reading can go on.
    pub fn recover<T>(&self, reading: Reading<T>) -> Option<T> {
        reading.map_err(|fault| self.add(fault)).ok()
    }

    pub fn check_ascii(&self, text: &str) {
        if let Some((start, character)) = text.char_indices().find(|(_, character)| !character.is_ascii()) {
            let span = Span { start, end: start + character.len_utf8() };
            self.warn(span, "the game reads only ASCII text", "remove or replace this character");
        }
    }

    pub fn check_length(&self, name: &str, span: Span, limit: usize) {
        if name.len() > limit {
            self.warn(span, format!("this name has more than {limit} characters"), "shorten it");
        }
    }

    pub fn check_unreserved(&self, name: &str, span: Span, language: &dyn Language) {
        if language.is_reserved(name) {
            self.warn(span, format!("`{name}` already means something to the game"), "rename it, or give it a prefix");
        }
    }

    pub fn into_sorted(self) -> Vec<Diagnostic> {
        let mut faults = self.0.into_inner();
        faults.sort_by_key(|fault| fault.span.map(|span| span.start));
        faults.dedup();
        faults
    }
}
