//! Runs a grammar safely, and helps to take its output apart.

use pest::error::{Error, InputLocation};
use pest::iterators::{Pair, Pairs};
use pest::{Parser, RuleType};

use super::faults::{Reading, error};
use crate::base::diagnostic::{Diagnostic, Span};

/// These bound the depth of recursion, and lie far past what the games' compilers take.
const MOST_NESTED_BRACKETS: usize = 64;
const MOST_PARTS_IN_EXPRESSION: usize = 1000;

pub struct ScriptGrammar<R> {
    pub language: &'static str,
    pub script: R,
    /// The rule that finds every `open` and `close` outside comments, with no recursion.
    pub brackets: R,
    pub open: R,
    pub close: R,
    /// Advice for a syntax error, by the text that it starts with. The first match counts.
    pub hints: &'static [(&'static str, &'static str)],
}

impl<R: RuleType> ScriptGrammar<R> {
    /// The parts of the script, ending with `EOI`.
    pub fn parse<'t, P: Parser<R>>(&self, text: &'t str) -> Reading<Pairs<'t, R>> {
        let parts = |rule| match P::parse(rule, text) {
            Ok(mut pairs) => Ok(pairs.next().expect("a rule that matches gives a pair").into_inner()),
            Err(failure) => Err(self.syntax_error(text, 0, &failure)),
        };
        let mut depth = 0usize;
        for bracket in parts(self.brackets)? {
            if bracket.as_rule() == self.open {
                depth += 1;
            } else if bracket.as_rule() == self.close {
                depth = depth.saturating_sub(1);
            }
            if depth > MOST_NESTED_BRACKETS {
                let message = format!("brackets are nested more than {MOST_NESTED_BRACKETS} deep");
                return Err(error(span(&bracket), message, "compute the inner part into a variable first"));
            }
        }
        parts(self.script)
    }

    /// The syntax error in a part that the grammar passed over, found by reading it as `expected`.
    pub fn explain<P: Parser<R>>(&self, part: &Pair<R>, expected: R) -> Diagnostic {
        let (text, at) = (part.get_input(), span(part));
        match P::parse(expected, part.as_str()) {
            Err(failure) => {
                let fault = self.syntax_error(text, at.start, &failure);
                let is_inside = fault.span.is_some_and(|span| span.start < at.end);
                if is_inside { fault } else { fault.at(at) }
            }
            Ok(_) => error(at, format!("cannot read this as {}", self.language), "look for a typing mistake"),
        }
    }

    fn syntax_error(&self, text: &str, offset: usize, failure: &Error<R>) -> Diagnostic {
        let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = failure.location;
        let start = offset + start;
        let rest = &text[start..];
        let starts_with = |prefix: &str| rest.get(..prefix.len()).is_some_and(|head| head.eq_ignore_ascii_case(prefix));
        let help = self.hints.iter().find(|(prefix, _)| starts_with(prefix)).map_or(
            "look for a typing mistake here or just before; only the language's maths is supported",
            |(_, hint)| hint,
        );
        let end = start + rest.chars().next().map_or(0, char::len_utf8);
        error(Span { start, end }, format!("cannot read this as {}", self.language), help)
    }
}

/// Where a pair lies, without the blanks that a grammar skips while it looks for more.
pub fn span<R: RuleType>(pair: &Pair<R>) -> Span {
    let start = pair.as_span().start();
    Span { start, end: start + pair.as_str().trim_end().len() }
}

pub fn children<'t, R: RuleType>(pair: &Pair<'t, R>, rule: R) -> impl Iterator<Item = Pair<'t, R>> + use<'t, R> {
    pair.clone().into_inner().filter(move |child| child.as_rule() == rule)
}

pub fn optional<'t, R: RuleType>(pair: &Pair<'t, R>, rule: R) -> Option<Pair<'t, R>> {
    children(pair, rule).next()
}

pub fn child<'t, R: RuleType>(pair: &Pair<'t, R>, rule: R) -> Pair<'t, R> {
    optional(pair, rule).expect("the grammar requires this part")
}

/// With its name, a function whose head cannot be read spoils only itself.
pub fn name_in_unreadable_head<R: RuleType>(text: &Pair<R>) -> Option<Span> {
    let head = text.as_str().split_once('(')?.0.trim_end();
    let mut words = head.split_whitespace();
    let (end, name) = (span(text).start + head.len(), words.next_back()?);
    let is_keyword = |word: &str| ["function", "event"].iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
    words.any(is_keyword).then(|| Span { start: end - name.len(), end })
}

/// A long chain of operators makes a deep tree, even with no brackets.
pub fn check_size<R: RuleType>(expression: &Pair<R>) -> Reading<()> {
    match expression.clone().into_inner().flatten().nth(MOST_PARTS_IN_EXPRESSION) {
        Some(part) => Err(error(span(&part), "this expression is too long", "split it into several statements")),
        None => Ok(()),
    }
}

/// The outermost parts of a statement that call one of the file's own functions, each with whether no test can skip it.
pub fn own_calls<'t, R: RuleType>(
    line: &Pair<'t, R>,
    is_own: impl Fn(&Pair<'t, R>) -> bool,
) -> Reading<Vec<(Pair<'t, R>, bool)>> {
    let mut calls: Vec<(Pair<R>, bool)> = Vec::new();
    let first_test = ["&&", "||", "?"].iter().filter_map(|sign| line.as_str().find(sign)).min();
    for part in line.clone().into_inner().flatten() {
        let is_nested = calls.last().is_some_and(|(call, _)| part.as_span().start() < call.as_span().end());
        let is_of_another = line.get_input()[..part.as_span().start()].ends_with('.');
        if !is_nested && !is_of_another && is_own(&part) {
            check_size(&part)?;
            let is_certain = first_test.is_none_or(|test| part.as_span().start() < line.as_span().start() + test);
            calls.push((part, is_certain));
        }
    }
    Ok(calls)
}
