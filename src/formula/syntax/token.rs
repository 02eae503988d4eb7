//! The source as a flat list of tokens, which can be checked before the parser recurses into it.

use pest::Parser;

use super::{Grammar, Rule, span_of};
use crate::base::diagnostic::{Diagnostic, Span};

/// The most characters in a name or a number.
const MAX_LENGTH: usize = 200;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub rule: Rule,
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    pub fn starts_value(&self) -> bool {
        matches!(self.rule, Rule::name | Rule::number | Rule::pi | Rule::open)
    }

    pub fn ends_value(&self) -> bool {
        use Rule::*;
        matches!(self.rule, name | number | pi | close | superscript | kw_true | kw_false)
    }

    pub fn is_infix(&self) -> bool {
        use Rule::*;
        matches!(self.rule, plus | minus | power | times | divide | percent | comparison | kw_and | kw_or)
            || matches!(self.rule, shift | bit_and | bit_or)
    }

    pub fn is_keyword(&self) -> bool {
        self.rule != Rule::name && self.text.starts_with(|first: char| first.is_ascii_alphabetic())
    }
}

/// The last token is always `EOI`.
pub fn split(text: &str) -> Result<Vec<Token<'_>>, Diagnostic> {
    let pairs = Grammar::parse(Rule::tokens, text).map_err(|error| Diagnostic::error(error.variant.message()))?;
    let tokens: Vec<Token> =
        pairs.map(|pair| Token { rule: pair.as_rule(), text: pair.as_str(), span: span_of(&pair) }).collect();
    match tokens.iter().find(|token| token.text.len() > MAX_LENGTH && token.rule != Rule::path) {
        Some(token) => Err(Diagnostic::error(format!("a name or a number may have at most {MAX_LENGTH} characters"))
            .at(token.span)
            .help("shorten it")),
        None => Ok(tokens),
    }
}
