//! Pairs the brackets, and refuses nesting that would overflow the parser's stack.

use super::Rule;
use super::token::Token;
use crate::base::diagnostic::{Diagnostic, Span};

/// A level can take over 5 KB of stack, and Windows and wasm give 1 MB.
const MAX_DEPTH: usize = 100;

/// Something that the parser recurses into, from the tightest to the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    /// The operand of a sign, or an exponent.
    Tight,
    Not,
    Else,
    If,
    Bracket,
}

pub fn check(tokens: &[Token]) -> Result<(), Diagnostic> {
    let mut open: Vec<(Level, Span)> = Vec::new();
    let mut previous: Option<&Token> = None;
    for token in tokens.iter().filter(|token| token.rule != Rule::line_break) {
        let (ends, starts) = effect(token, previous);
        while open.pop_if(|(level, _)| Some(*level) <= ends).is_some() {}
        match token.rule {
            Rule::kw_else => drop(open.pop_if(|(level, _)| *level == Level::If)),
            // An `else if` chain is parsed as a flat list.
            Rule::kw_if if previous.is_some_and(|token| token.rule == Rule::kw_else) => drop(open.pop()),
            Rule::close if open.pop().is_none() => {
                return Err(Diagnostic::error("this `)` closes nothing")
                    .at(token.span)
                    .help("remove it, or add the `(` that is missing"));
            }
            _ => {}
        }
        open.extend(starts.map(|level| (level, token.span)));
        if open.len() > MAX_DEPTH {
            return Err(Diagnostic::error(format!("the formula is nested more than {MAX_DEPTH} deep"))
                .at(token.span)
                .help("give the inner parts names with `let`"));
        }
        previous = Some(token);
    }
    match open.last() {
        Some((_, span)) => Err(Diagnostic::error("this `(` is never closed").at(*span).help("add the missing `)`")),
        None => Ok(()),
    }
}

/// The loosest level that `token` ends, and the level that it starts.
fn effect(token: &Token, previous: Option<&Token>) -> (Option<Level>, Option<Level>) {
    use Rule::*;
    match token.rule {
        open => (None, Some(Level::Bracket)),
        plus | minus if !previous.is_some_and(Token::ends_value) => (None, Some(Level::Tight)),
        power => (None, Some(Level::Tight)),
        kw_not => (None, Some(Level::Not)),
        kw_if => (None, Some(Level::If)),
        kw_then => (Some(Level::Else), None),
        kw_else => (Some(Level::Else), Some(Level::Else)),
        kw_and | kw_or => (Some(Level::Not), None),
        close | comma | dots | equals | kw_let | kw_out | kw_fn | EOI => (Some(Level::If), None),
        _ if token.is_infix() => (Some(Level::Tight), None),
        _ => (None, None),
    }
}
