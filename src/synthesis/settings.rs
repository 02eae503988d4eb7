//! What the user can choose about how a script is found.

use super::builder::Abilities;
use crate::games::Target;
use crate::languages::emit::Form;

/// Each field is the library's option of the same name.
#[derive(Clone, Copy)]
pub struct Settings {
    pub target: &'static Target,
    pub form: Option<Form>,
    pub method: Method,
    pub terms: Option<usize>,
    pub reduction: Reduction,
    pub natives: bool,
    pub clamp: bool,
}

impl Settings {
    pub(super) fn abilities(&self) -> Abilities {
        Abilities { target: self.target, natives: self.natives }
    }

    /// Whoever asks for a series or a number of terms wants to see it for the calls that they wrote.
    pub(super) fn rewrites(&self) -> bool {
        self.terms.is_none() && self.method != Method::Taylor
    }

    /// How functions are approximated. A number of terms asks for a polynomial, whatever the game has.
    pub(super) fn fit_method(&self) -> Method {
        match self.method {
            Method::Auto | Method::Native if self.terms.is_some() => Method::Minimax,
            // It only changes which candidates are gathered.
            Method::Native => Method::Auto,
            method => method,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    Auto,
    /// The game's own function wherever it has one, even if a fit would be cheaper.
    Native,
    Taylor,
    Minimax,
    Rational,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    Auto,
    Loop,
    Truncate,
}
