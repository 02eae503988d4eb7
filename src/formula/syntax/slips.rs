//! What is a legal formula, but probably not the one that was meant.

use super::Rule;
use super::retyping::bracketed;
use super::token::{self, Token};
use crate::base::diagnostic::{Diagnostic, Severity, Span};

/// A call, as it is written.
pub struct WrittenCall<'a> {
    pub span: Span,
    pub arguments: Vec<&'a str>,
}

/// `15` gives `0.15`.
pub(super) fn as_fraction(percentage: &str) -> Option<String> {
    format!("{percentage}e-2").parse::<f64>().ok().map(|fraction| fraction.to_string())
}

fn warning(span: Span, message: String) -> Diagnostic {
    Diagnostic::new(Severity::Warning, message).at(span)
}

pub fn in_text(text: &str) -> Vec<Diagnostic> {
    let tokens = token::split(text).unwrap_or_default();
    let percentages = tokens.windows(3).filter_map(percentage);
    let mut warnings = Vec::from_iter(percentages.chain(calls(&tokens).iter().filter_map(|call| comma(&tokens, call))));
    warnings.sort_by_key(|warning| warning.span.map(|span| span.start));
    warnings
}

/// `15% + 3` is 15 over +3, and so is `15% 3`.
fn percentage(tokens: &[Token]) -> Option<Diagnostic> {
    let [number, sign, next] = tokens else { return None };
    let is_attached = (number.rule, sign.rule, number.span.end) == (Rule::number, Rule::percent, sign.span.start);
    let is_apart =
        matches!(next.rule, Rule::plus | Rule::minus) || next.starts_value() && next.span.start > sign.span.end;
    let fraction = as_fraction(number.text).filter(|_| is_attached && is_apart)?;
    let message = "the percent sign `%` gives a remainder here, and not a percentage".to_owned();
    let help = format!("write `{fraction}` for {}%; for a remainder, put a space before the `%`", number.text);
    Some(warning(number.span.to(sign.span), message).help(help))
}

/// For each call, the places of its name and bracket, its commas, and its last bracket.
fn calls(tokens: &[Token]) -> Vec<Vec<usize>> {
    let (mut open, mut closed) = (Vec::<Vec<usize>>::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.rule {
            Rule::open => open.push(vec![at]),
            Rule::comma => open.last_mut().into_iter().for_each(|call| call.push(at)),
            Rule::close => closed.extend(open.pop().map(|call| [call, vec![at]].concat())),
            _ => {}
        }
    }
    closed.retain(|call| call[0] > 0 && tokens[call[0] - 1].rule == Rule::name);
    closed
}

/// Only where the call would still make sense with the two numbers as one: `max(0,1 - x)` is no slip.
fn comma(tokens: &[Token], call: &[usize]) -> Option<Diagnostic> {
    let (name, commas) = (tokens[call[0] - 1].text.to_ascii_lowercase(), &call[1..call.len() - 1]);
    commas.iter().find_map(|&at| {
        let (whole, part) = (&tokens[at - 1], &tokens[at + 1]);
        let is_digits =
            |token: &Token| token.rule == Rule::number && token.text.bytes().all(|byte| byte.is_ascii_digit());
        let is_joined = is_digits(whole) && part.rule == Rule::number && whole.span.end + 1 == part.span.start;
        let is_alone = matches!(tokens[at + 2].rule, Rule::comma | Rule::close);
        let is_odd = part.text.starts_with('0') && is_digits(part) && part.text.len() > 1
            || whole.text == "0"
                && matches!(tokens[at - 2].rule, Rule::times | Rule::divide | Rule::plus | Rule::power);
        let could_be_one = match name.as_str() {
            "min" | "max" => commas.len() > 1,
            "log" => !is_alone || !["2", "10"].contains(&part.text),
            "round" => !is_alone,
            _ => false,
        };
        (is_joined && (is_odd || could_be_one)).then(|| {
            let (first, second) = (whole.text, part.text);
            let thousands =
                if second.len() == 3 && first != "0" { format!("`{first}{second}`, or ") } else { String::new() };
            let message = format!("this comma starts another argument, so `{first},{second}` is two numbers");
            let help =
                format!("for one number write {thousands}`{first}.{second}`; for two, put a space after the comma");
            warning(whole.span.to(part.span), message).help(help)
        })
    })
}

/// The calls of one function, unless the text defines it.
pub fn calls_of<'a>(text: &'a str, function: &str) -> Vec<WrittenCall<'a>> {
    let tokens = token::split(text).unwrap_or_default();
    let defines = |pair: &[Token]| pair[1].text == function && matches!(pair[0].text, "fn" | "let" | "table");
    let is_defined = tokens.windows(2).any(defines);
    let written = |call: Vec<usize>| {
        let between = |cuts: &[usize]| text[tokens[cuts[0]].span.end..tokens[cuts[1]].span.start].trim();
        let name = &tokens[call[0] - 1];
        WrittenCall {
            span: name.span.to(tokens[call[call.len() - 1]].span),
            arguments: call.windows(2).map(between).collect(),
        }
    };
    calls(&tokens).into_iter().filter(|call| !is_defined && tokens[call[0] - 1].text == function).map(written).collect()
}

impl WrittenCall<'_> {
    pub fn as_power(&self) -> String {
        Vec::from_iter(self.arguments.iter().map(|argument| bracketed(argument))).join("^")
    }
}
