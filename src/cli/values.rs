//! Parses the values of options. A failure here is wrong usage.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command};
use mathscribe::base::decimal::short_decimal;
use mathscribe::diagnostic::{Diagnostic, closest};
use mathscribe::driver::run::sweep::MOST_ROWS;
use mathscribe::formula::Tolerance;
use mathscribe::games::Target;
use mathscribe::options::{Form, Method, Reduction};

/// Offers the names to shell completions, but keeps our own message for an unknown one.
#[derive(Clone)]
pub struct TargetParser;

impl TypedValueParser for TargetParser {
    type Value = &'static Target;

    fn parse_ref(&self, command: &Command, argument: Option<&Arg>, value: &OsStr) -> Result<Self::Value, clap::Error> {
        target.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Target::all().iter().map(|target| PossibleValue::new(target.name))))
    }
}

pub fn target(name: &str) -> Result<&'static Target, String> {
    Target::named(name).ok_or_else(|| {
        let names = Target::all().iter().flat_map(|target| target.aliases.iter().copied().chain([target.name]));
        let guess = closest(name, names).map(|known| format!("; did you mean `{known}`?")).unwrap_or_default();
        format!("unknown target{guess}\n\nThe targets are:{}", target_list())
    })
}

pub fn target_help() -> String {
    format!("The game to write for:{}", target_list())
}

fn target_list() -> String {
    let line = |target: &Target| {
        let aliases =
            if target.aliases.is_empty() { String::new() } else { format!(" (or {})", target.aliases.join(", ")) };
        format!("\n  {:<16} {}{aliases}", target.name, target.games)
    };
    Target::all().iter().map(line).collect()
}

pub fn tolerance(text: &str) -> Result<Tolerance, String> {
    text.parse().map_err(|error: Diagnostic| format!("{}\n\n  tip: {}", error.message, error.help.join("; ")))
}

pub fn identifier(text: &str) -> Result<String, &'static str> {
    let is_valid = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    is_valid.then(|| text.to_owned()).ok_or("use the letters A to Z, digits and `_`, and start with a letter")
}

/// Insisting on the extension also keeps a slip from overwriting a script.
pub fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_svg = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    is_svg.then_some(path).ok_or("a plot is an SVG picture, so give a name that ends in .svg")
}

/// A name, with one value or with those of a sweep.
pub type NamedValues = (String, Vec<Vec<f64>>);

pub fn assignment(text: &str) -> Result<NamedValues, &'static str> {
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or("write a name, `=` and a value with no spaces, as in angle=30")?;
    if value.contains("..") {
        return Ok((name.trim().to_owned(), sweep(value)?.into_iter().map(|number| vec![number]).collect()));
    }
    let number = |text: &str| match text.trim().to_ascii_lowercase().as_str() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        number => number.parse().ok().filter(|number: &f64| !number.is_nan()),
    };
    let numbers = value.split(',').map(number).collect::<Option<Vec<_>>>();
    // Two numbers are most likely one with a decimal comma.
    let numbers = numbers.filter(|numbers| numbers.len() != 2);
    let advice = "a value is a number such as -1.5, or true, false or inf; a vector is written 1,2,3 with no spaces";
    Ok((name.trim().to_owned(), vec![numbers.ok_or(advice)?]))
}

/// `LO..HI:STEP`, or `LO..HI` for steps of 1. It has one value too many if it has more than the limit.
fn sweep(text: &str) -> Result<Vec<f64>, &'static str> {
    let (range, step) = text.split_once(':').unwrap_or((text, "1"));
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let numbers = range.split_once("..").and_then(|(first, last)| Some([number(first)?, number(last)?, number(step)?]));
    let [first, last, step] = numbers.filter(|[.., step]| *step != 0.0).ok_or("a sweep is written d=0..2000:250")?;
    let step = step.copysign(last - first);
    // Steps such as 0.1 are not exact, and must still reach the end, and pass through round numbers.
    let steps = (((last - first) / step + 1e-9) as usize).min(MOST_ROWS);
    Ok((0..=steps).map(|count| short_decimal(first + count as f64 * step, step.abs() * 1e-9)).collect())
}

/// Each word that an option takes, with its meaning.
pub type Words<T> = &'static [(&'static str, T)];

pub const FORMS: Words<Form> = Form::WORDS;

pub const METHODS: Words<Method> = &[
    ("auto", Method::Auto),
    ("native", Method::Native),
    ("taylor", Method::Taylor),
    ("minimax", Method::Minimax),
    ("chebyshev", Method::Minimax),
    ("rational", Method::Rational),
];

pub const REDUCTIONS: Words<Reduction> =
    &[("auto", Reduction::Auto), ("loop", Reduction::Loop), ("truncate", Reduction::Truncate)];

pub fn meaning<T: Copy>(words: Words<T>, given: &str) -> Option<T> {
    words.iter().find(|(word, _)| word.eq_ignore_ascii_case(given)).map(|(_, meaning)| *meaning)
}

/// The library's enums know nothing of clap, so they cannot derive their parsers.
pub fn one_of<T: Copy + Send + Sync + 'static>(words: Words<T>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words.iter().map(|(word, _)| *word))
        .map(move |given| meaning(words, &given).expect("clap accepts only the listed words"))
}

/// `--in a=0..360 wrapped` reaches a program as three words when it is typed without quotes.
pub fn with_clauses_joined(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        let is_clause = word == "clamped" || word == "wrapped" || word.to_string_lossy().starts_with("exact(");
        match joined.as_mut_slice() {
            [.., flag, input] if is_clause && flag == "--in" => input.extend([" ".into(), word]),
            _ => joined.push(word),
        }
    }
    joined
}
