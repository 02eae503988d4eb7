//! Puts blanks in the place of comments and of Unreal Engine 3's preprocessor, so that every byte keeps its place.

use std::collections::HashMap;

use super::UnrealScript;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::languages::Language;
use crate::languages::script::{unsupported, warning};
use crate::languages::splice::lines::{HostToken, lines};

#[derive(Default)]
pub struct Preprocessed {
    /// A macro that is used is left as its name, or as the braces that it opens or closes.
    pub text: String,
    /// By lower-case name with its backtick. `None` for one that has several bodies.
    pub macros: HashMap<String, Option<String>>,
    pub faults: Vec<Diagnostic>,
}

#[derive(Default)]
struct Preprocessor<'t> {
    source: &'t str,
    bytes: Vec<u8>,
    done: Preprocessed,
    /// The latest body of each macro.
    bodies: HashMap<String, &'t [HostToken<'t>]>,
    /// Whether the current arm of each open `` `if`` is compiled.
    arms: Vec<bool>,
}

pub fn preprocess(source: &str) -> Preprocessed {
    let lines = lines(source, UnrealScript.facts());
    let code = Vec::from_iter(lines.iter().flat_map(|line| &line.code).copied());
    let mut preprocessor = Preprocessor { source, bytes: source.into(), ..Preprocessor::default() };
    // One that never ends is left for the grammar to report.
    let has_ended = |comment: &&HostToken| comment.text.starts_with("//") || comment.text.ends_with("*/");
    lines.iter().flat_map(|line| &line.comments).filter(has_ended).for_each(|comment| preprocessor.blank(comment.span));
    let mut rest = &code[..];
    while let Some(first) = rest.first() {
        let (was_compiled, length) =
            (preprocessor.is_compiled(), if first.text == "`" { preprocessor.directive(rest) } else { 1 });
        if !was_compiled {
            preprocessor.blank(first.span.to(rest[length - 1].span));
        }
        rest = &rest[length..];
    }
    let text = String::from_utf8(preprocessor.bytes).expect("only whole characters are replaced");
    Preprocessed { text, ..preprocessor.done }
}

/// How many tokens a list of arguments takes, if they start with one.
fn bracketed(tokens: &[HostToken]) -> usize {
    let mut depth = 0;
    let closes = |token: &HostToken| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth <= 0
    };
    let is_list = tokens.first().is_some_and(|first| first.text == "(");
    if is_list { tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1) } else { 0 }
}

fn may_change_flow_or_variables(body: &[HostToken]) -> bool {
    let symbols = String::from_iter(body.iter().filter(|token| token.text.len() == 1).map(|token| token.text));
    let without_tests = ["==", "!=", "<=", ">=", "~="].iter().fold(symbols, |symbols, test| symbols.replace(test, ""));
    ["=", "++", "--"].iter().any(|sign| without_tests.contains(sign))
        || body.iter().any(|token| token.is_any(&["return", "break", "continue", "goto"]))
}

impl<'t> Preprocessor<'t> {
    fn is_compiled(&self) -> bool {
        !self.arms.contains(&false)
    }

    fn blank(&mut self, span: Span) {
        self.bytes[span.start..span.end]
            .iter_mut()
            .filter(|byte| !b"\r\n".contains(byte))
            .for_each(|byte| *byte = b' ');
    }

    /// Takes the tokens from a backtick on, and says how many are its own.
    fn directive(&mut self, tokens: &'t [HostToken<'t>]) -> usize {
        let (name, mut length) = match tokens {
            [_, open, name, close, ..] if (open.text, close.text) == ("{", "}") => (name, 4),
            [_, name, ..] if name.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') => {
                (name, 2)
            }
            _ => return 1,
        };
        let (word, rest) = (name.text.to_ascii_lowercase(), &tokens[length..]);
        let arguments = match word.as_str() {
            "define" => self.rest_of_line(name, rest),
            "else" | "endif" => &[],
            _ => &rest[..bracketed(rest)],
        };
        length += arguments.len();
        let (at, mut replacement) = (tokens[0].span.to(tokens[length - 1].span), String::new());
        match word.as_str() {
            "if" => {
                let holds = self.is_compiled() && self.holds(arguments, at);
                self.arms.push(holds);
            }
            "else" => self.arms.last_mut().into_iter().for_each(|arm| *arm = !*arm),
            "endif" => _ = self.arms.pop(),
            _ if !self.is_compiled() => {}
            "define" => self.define(arguments),
            "undefine" => arguments.iter().for_each(|name| _ = self.bodies.remove(&name.text.to_ascii_lowercase())),
            "include" => {}
            _ => replacement = self.used(name.text, at),
        }
        self.blank(at);
        self.bytes[at.start..at.end].iter_mut().zip(replacement.bytes()).for_each(|(old, new)| *old = new);
        length
    }

    /// A backslash at the end of a line carries it on.
    fn rest_of_line(&self, mut last: &'t HostToken<'t>, tokens: &'t [HostToken<'t>]) -> &'t [HostToken<'t>] {
        let starts_line = |token: &'t HostToken<'t>| {
            let before = std::mem::replace(&mut last, token);
            before.text != "\\" && self.source[before.span.end..token.span.start].contains('\n')
        };
        &tokens[..tokens.iter().position(starts_line).unwrap_or(tokens.len())]
    }

    fn define(&mut self, line: &'t [HostToken<'t>]) {
        let Some((name, rest)) = line.split_first() else { return };
        let has_parameters = rest.first().is_some_and(|next| next.span.start == name.span.end);
        let body = &rest[if has_parameters { bracketed(rest) } else { 0 }..];
        let (key, text) = (name.text.to_ascii_lowercase(), String::from_iter(body.iter().map(|token| token.text)));
        self.done.macros.entry(format!("`{key}")).and_modify(|body| *body = None).or_insert(Some(text));
        self.bodies.insert(key, body);
    }

    /// A test holds if it gives any text.
    fn holds(&mut self, test: &[HostToken], at: Span) -> bool {
        let is_word =
            |token: &&HostToken| token.text.starts_with(|first: char| first.is_alphanumeric() || first == '_');
        let words = Vec::from_iter(test.iter().filter(is_word).map(|token| token.text.to_ascii_lowercase()));
        let Some(name) = words.last() else { return false };
        let body = self.bodies.get(name);
        if body.is_none() {
            let message = format!("this file does not define the macro `{name}`, so it is taken to be undefined");
            self.done.faults.push(warning(
                at,
                message,
                "if your game defines it, define it at the top of this file too",
            ));
        }
        match words[0].as_str() {
            "isdefined" => body.is_some(),
            "notdefined" => body.is_none(),
            _ => body.is_some_and(|body| !body.is_empty()),
        }
    }

    fn used(&mut self, name: &str, at: Span) -> String {
        let body = self.bodies.get(&name.to_ascii_lowercase()).copied().unwrap_or_default();
        let count = |brace: &str| body.iter().filter(|token| token.text == brace).count();
        let (opens, closes) = (count("{"), count("}"));
        if opens != closes || may_change_flow_or_variables(body) {
            self.done
                .faults
                .push(unsupported(at, &format!("the macro `{name}`, which is more than a value or a call")));
        }
        if opens == closes {
            return format!("`{name}");
        }
        "{".repeat(opens.saturating_sub(closes)) + &"}".repeat(closes.saturating_sub(opens))
    }
}
