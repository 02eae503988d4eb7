//! A script as lines of words and symbols, with its comments set apart.

use pest::Parser as _;

use crate::base::diagnostic::Span;
use crate::languages::LanguageFacts;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/host.pest"]
struct HostParser;

#[derive(Clone, Copy)]
pub struct HostToken<'t> {
    pub text: &'t str,
    pub span: Span,
}

#[derive(Default)]
pub struct HostLine<'t> {
    /// With its line end. A block comment can carry it over several lines of the text.
    pub span: Span,
    pub code: Vec<HostToken<'t>>,
    pub comments: Vec<HostToken<'t>>,
}

impl HostToken<'_> {
    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| word.eq_ignore_ascii_case(self.text))
    }
}

impl HostLine<'_> {
    pub fn starts_with(&self, words: &[&str]) -> bool {
        self.code.first().is_some_and(|first| first.is_any(words))
    }
}

pub fn lines<'t>(text: &'t str, facts: &LanguageFacts) -> Vec<HostLine<'t>> {
    let pairs = HostParser::parse(facts.lexer, text).expect("the grammar takes every text");
    let (mut lines, mut line) = (Vec::new(), HostLine::default());
    for pair in pairs.flat_map(|all| all.into_inner()) {
        let span = Span { start: pair.as_span().start(), end: pair.as_span().end() };
        let token = HostToken { text: pair.as_str(), span };
        match pair.as_rule() {
            Rule::line_end => {
                line.span.end = span.end;
                let next = HostLine { span: Span { start: span.end, end: span.end }, ..HostLine::default() };
                lines.push(std::mem::replace(&mut line, next));
            }
            Rule::semicolon_comment | Rule::papyrus_comment | Rule::unreal_comment => line.comments.push(token),
            _ => line.code.push(token),
        }
    }
    line.span.end = text.len();
    lines.extend((line.span.start < text.len()).then_some(line));
    lines
}
