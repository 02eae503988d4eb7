//! Finds the regions between `mathscribe:begin NAME` and `mathscribe:end NAME` comments.

use std::ops::Range;

use super::lines::{HostLine, HostToken};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::languages::emit::{BEGIN_MARKER as BEGIN, END_MARKER as END};
use crate::languages::script::error;

pub struct MarkedRegion {
    pub name: String,
    /// The comment that opens it.
    pub marker: Span,
    /// The positions of the lines between the markers.
    pub lines: Range<usize>,
    pub call: Option<MarkedCall>,
}

/// What follows the name in `Snap(posX, 32) -> posX`.
pub struct MarkedCall {
    pub arguments: Vec<String>,
    pub results: Vec<String>,
}

struct Marker {
    opens: bool,
    name: String,
    span: Span,
    /// From the bracket on, if one follows the name with no space.
    call: Option<String>,
}

impl MarkedCall {
    fn parse(text: &str, at: Span) -> Result<Self, Diagnostic> {
        const FORM: &str = "write it as in `Snap(posX, 32) -> posX`, where each argument is one variable or number";
        let parts =
            text[1..].split_once(')').and_then(|(arguments, rest)| Some((arguments, rest.trim().strip_prefix("->")?)));
        let (arguments, results) =
            parts.ok_or_else(|| error(at, "this marker names no variable for its result", FORM))?;
        let list = |text: &str| match text.trim() {
            "" => Vec::new(),
            text => Vec::from_iter(text.split(',').map(|word| word.trim().to_owned())),
        };
        let results =
            results.split(';').next().unwrap_or_default().trim().trim_start_matches('(').trim_end_matches(')');
        let call = Self { arguments: list(arguments), results: list(results) };
        let is_variable = |word: &str| word.split('.').all(is_name) && Self::number(word).is_none();
        let mut words = call.arguments.iter().filter(|word| Self::number(word).is_none()).chain(&call.results);
        if let Some(word) = words.find(|word| !is_variable(word)) {
            return Err(error(at, format!("`{word}` is not the name of a variable"), FORM));
        }
        let is_repeated = |(index, name): &(usize, &String)| {
            call.results[..*index].iter().any(|other| other.eq_ignore_ascii_case(name))
        };
        match call.results.iter().enumerate().find(is_repeated) {
            Some((_, name)) => Err(error(at, format!("two results go to `{name}`"), "give each a variable of its own")),
            None => Ok(call),
        }
    }

    pub fn number(argument: &str) -> Option<f64> {
        let truth = ["false", "true"].iter().position(|truth| truth.eq_ignore_ascii_case(argument));
        let number = argument.parse().ok().filter(|number: &f64| number.is_finite());
        truth.map(|truth| truth as f64).or(number)
    }

    /// `None` for each argument that is a variable.
    pub fn numbers(&self) -> Vec<Option<f64>> {
        self.arguments.iter().map(|argument| Self::number(argument)).collect()
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

impl MarkedRegion {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

pub fn regions(lines: &[HostLine]) -> Result<Vec<MarkedRegion>, Diagnostic> {
    let (mut regions, mut open): (Vec<MarkedRegion>, Option<MarkedRegion>) = (Vec::new(), None);
    for (index, line) in lines.iter().enumerate() {
        let Some(Marker { opens, name, span, call }) = marker_on(line)? else { continue };
        let refuse = |message: String, help: &str| Err(error(span, message, help));
        match open.take() {
            Some(region) if region.is_named(&name) && !opens => {
                regions.push(MarkedRegion { lines: region.lines.start..index, ..region });
            }
            Some(region) if !region.is_named(&name) => {
                let help = format!("put `{END} {}` above this line", region.name);
                return refuse(format!("the markers of `{}` and `{name}` are crossed", region.name), &help);
            }
            None if call.is_some() || regions.iter().all(|region| region.call.is_some() || !region.is_named(&name)) => {
                if !opens {
                    return refuse(format!("this marker has no `{BEGIN} {name}` above it"), "add one");
                }
                let call = call.map(|call| MarkedCall::parse(&call, span)).transpose()?;
                open = Some(MarkedRegion { name, marker: span, lines: index + 1..index + 1, call });
            }
            _ => {
                let help = "only markers with arguments, as in `Snap(posX, 32) -> posX`, may stand more than once";
                return refuse(format!("this marker for `{name}` is doubled"), help);
            }
        }
    }
    let Some(MarkedRegion { name, marker, .. }) = open else { return Ok(regions) };
    Err(error(marker, format!("this marker has no `{END} {name}` below it"), "add one"))
}

fn marker_on(line: &HostLine) -> Result<Option<Marker>, Diagnostic> {
    let Some(marker) = line.comments.iter().find_map(marker) else { return Ok(None) };
    let refuse = |message: &str, help: String| Err(error(marker.span, message, help));
    if !line.code.is_empty() || line.comments.len() > 1 {
        return refuse("a marker needs a line of its own", "move it to the next line".to_owned());
    }
    if marker.name.is_empty() {
        return refuse("this marker names no function", format!("write the name after it, as in `{BEGIN} Falloff`"));
    }
    Ok(Some(marker))
}

/// A comment that starts with a marker's word. What follows the name is the user's own remark.
fn marker(comment: &HostToken) -> Option<Marker> {
    let is_decoration = |character: char| character.is_whitespace() || ";/*{}".contains(character);
    let mut words = comment.text.split(is_decoration).filter(|word| !word.is_empty());
    let first = words.next()?;
    let opens = first.eq_ignore_ascii_case(BEGIN);
    if !(opens || first.eq_ignore_ascii_case(END)) || comment.text.contains(['\r', '\n']) {
        return None;
    }
    let name = match Vec::from_iter(words.take(3))[..] {
        ["locals", "of", function] => locals_of(function),
        [name, ..] => name.to_owned(),
        [] => String::new(),
    };
    let call =
        name.contains('(').then(|| comment.text.find('(').map(|bracket| comment.text[bracket..].to_owned())).flatten();
    let name = name.split('(').next().unwrap_or_default().to_owned();
    Some(Marker { opens, name, span: comment.span, call })
}

/// The name of the region that holds a function's declarations, when they must stand apart.
pub fn locals_of(function: &str) -> String {
    format!("locals of {function}")
}
