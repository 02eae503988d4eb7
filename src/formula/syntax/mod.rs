//! Formula text in, syntax tree out.

mod definition;
mod expression;
mod mistakes;
mod nesting;
mod number;
mod plain;
pub(crate) mod retyping;
pub(crate) mod slips;
mod token;
pub mod tree;
mod within;

use pest::Parser;

pub use plain::{plain_lines, plain_text};
pub use within::with_tolerance;

use crate::base::diagnostic::{Diagnostic, Span};
use crate::formula::Tolerance;
use grammar::{Grammar, Rule};
use tree::{BindingSyntax, Definition, FileSyntax, Parameter};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/formula.pest"]
    pub struct Grammar;
}

pub const MAX_SOURCE_BYTES: usize = 500_000;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub fn file(text: &str) -> Result<FileSyntax, Diagnostic> {
    let mut file = FileSyntax::default();
    for pair in parse(Rule::file, text)?.into_inner() {
        match pair.as_rule() {
            Rule::function => file.definitions.push(Definition::Function(definition::function(pair, text)?)),
            Rule::binding => file.definitions.push(Definition::Binding(definition::binding(pair)?)),
            Rule::table => file.definitions.push(Definition::Table(definition::table(&pair)?)),
            Rule::import => file.imports.push(definition::path(&part(&pair, Rule::path))),
            _ => {}
        }
    }
    Ok(file)
}

/// The text of `-e`, as the output `result`.
pub fn bare_expression(text: &str) -> Result<BindingSyntax, Diagnostic> {
    definition::short_form(&parse(Rule::bare_expression, text)?)
}

/// One `--in` argument.
pub fn bare_input(text: &str) -> Result<Parameter, Diagnostic> {
    definition::parameter(parse(Rule::bare_input, text)?)
}

/// Whether `text` is meant as a file, and not as a bare expression. It may have mistakes either way.
pub fn has_definitions(text: &str) -> bool {
    let Ok(mut tokens) = Grammar::parse(Rule::tokens, text) else { return false };
    tokens.any(|token| matches!(token.as_rule(), Rule::kw_fn | Rule::kw_let))
        || file(text).is_ok_and(|file| !file.definitions.is_empty())
}

/// Whether `text` is one name, as the language spells them.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|pairs| pairs.as_str() == text)
}

impl std::str::FromStr for Tolerance {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        number::tolerance(part(&parse(Rule::bare_tolerance, text)?, Rule::tolerance))
    }
}

fn parse(rule: Rule, text: &str) -> Result<Pair<'_>, Diagnostic> {
    if text.len() > MAX_SOURCE_BYTES {
        return Err(Diagnostic::error(format!("the source is larger than the limit of {MAX_SOURCE_BYTES} bytes"))
            .help("split it into several files"));
    }
    let tokens = token::split(text)?;
    nesting::check(&tokens)?;
    mistakes::check_library_prefix(&tokens)?;
    let mut pairs = Grammar::parse(rule, text).map_err(|error| mistakes::explain(rule, &tokens, &error))?;
    Ok(pairs.next().expect("a rule that matches gives a pair"))
}

fn span_of(pair: &Pair) -> Span {
    Span { start: pair.as_span().start(), end: pair.as_span().end() }
}

fn parts<'a>(pair: &Pair<'a>, rule: Rule) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    pair.clone().into_inner().filter(move |part| part.as_rule() == rule)
}

fn optional_part<'a>(pair: &Pair<'a>, rule: Rule) -> Option<Pair<'a>> {
    parts(pair, rule).next()
}

fn part<'a>(pair: &Pair<'a>, rule: Rule) -> Pair<'a> {
    optional_part(pair, rule).expect("the grammar requires this part")
}
