//! A script as lines of words and symbols, with its comments set apart.

use pest::Parser as _;

use crate::base::diagnostic::Span;
use crate::games::Language;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/host.pest"]
struct Parser;

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t str,
    pub span: Span,
}

#[derive(Default)]
pub struct Line<'t> {
    /// With its line end. A block comment can carry it over several lines of the text.
    pub span: Span,
    pub code: Vec<Token<'t>>,
    pub comments: Vec<Token<'t>>,
}

impl Token<'_> {
    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| word.eq_ignore_ascii_case(self.text))
    }
}

impl Line<'_> {
    pub fn starts_with(&self, words: &[&str]) -> bool {
        self.code.first().is_some_and(|first| first.is_any(words))
    }
}

pub fn lines(text: &str, language: Language) -> Vec<Line<'_>> {
    let rule = match language {
        Language::MwScript => Rule::mwscript,
        Language::Papyrus => Rule::papyrus,
        Language::UnrealScript | Language::Cpp => Rule::unrealscript,
    };
    let pairs = Parser::parse(rule, text).expect("the grammar takes every text").flat_map(|all| all.into_inner());
    let (mut lines, mut line) = (Vec::new(), Line::default());
    for pair in pairs {
        let span = Span { start: pair.as_span().start(), end: pair.as_span().end() };
        let token = Token { text: pair.as_str(), span };
        match pair.as_rule() {
            Rule::line_end => {
                line.span.end = span.end;
                let next = Line { span: Span { start: span.end, end: span.end }, ..Line::default() };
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
