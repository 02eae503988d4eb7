//! Puts emitted functions between marker comments in a script of the user's own, and leaves every other byte alone.

mod calls;
pub(super) mod functions;
mod host;
pub(super) mod lines;
pub(super) mod locals;
pub(super) mod markers;

pub use host::Host;

use std::ops::Range;

use super::LanguageFacts;
use super::emit::{BEGIN_MARKER as BEGIN, END_MARKER as END, Placed, Rendered};
use super::script::{Reading, error, warning};
use crate::base::diagnostic::{Diagnostic, Span, closest};
use crate::games::Target;
use crate::program::Program;
use host::Edit;
use lines::HostLine;
use markers::MarkedRegion;

/// Checks the fills against the script around them, and may change them to suit it.
pub type Splicer = fn(&mut Splice) -> Result<(), Diagnostic>;

/// The script with its regions filled.
#[non_exhaustive]
pub struct Spliced {
    pub bytes: Vec<u8>,
    /// These point into [`Host::text`], as errors do.
    pub notes: Vec<Diagnostic>,
}

/// The user's script, and what is to go in it.
pub struct Splice<'t> {
    pub facts: &'t LanguageFacts,
    pub text: &'t str,
    pub lines: &'t [HostLine<'t>],
    pub regions: &'t [MarkedRegion],
    /// In the order of the text.
    pub fills: Vec<Fill>,
    pub notes: Vec<Diagnostic>,
}

/// New lines in the place of some of the script's.
#[derive(Clone)]
pub struct Fill {
    pub function: String,
    /// What other scripts call it.
    pub symbol: String,
    pub marker: Span,
    pub replaces: Range<usize>,
    pub new_lines: Vec<String>,
    /// Whether its markers have arguments.
    pub is_call: bool,
}

/// One function, compiled as a snippet.
pub struct Part<'a> {
    pub rendered: Rendered,
    pub program: &'a Program,
    /// For each output, whether it may pass what the game's `short` holds.
    pub passes_short: Vec<bool>,
    /// The numbers in the markers that it is for, if those have arguments.
    pub arguments: Option<&'a [Option<f64>]>,
}

/// What a script's markers ask for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    pub function: String,
    /// For [`Options::arguments`](crate::options::Options::arguments): the number that each argument is, or `None` for a variable.
    pub arguments: Option<Vec<Option<f64>>>,
    /// In [`Host::text`].
    pub marker: Span,
}

impl Fill {
    fn of(function: &Placed, region: &MarkedRegion) -> Self {
        let (symbol, marker, replaces) = (function.symbol.clone(), region.marker, region.lines.clone());
        Self { function: function.name.clone(), symbol, marker, replaces, new_lines: Vec::new(), is_call: false }
    }
}

/// One for each pair of markers in the script.
pub fn requests(host: &Host, target: &Target) -> Reading<Vec<Request>> {
    let facts = super::of(target).facts();
    let request = |MarkedRegion { name, marker, call, .. }| match call {
        Some(_) if facts.has_functions => {
            let help = format!("write `{BEGIN} {name}` once, between your functions, and call it as often as you like");
            Err(error(marker, "in this language, markers take no arguments", help))
        }
        call => Ok(Request { function: name, arguments: call.map(|call| call.numbers()), marker }),
    };
    markers::regions(&lines::lines(host.text(), facts))?.into_iter().map(request).collect()
}

/// `None` for a snippet.
pub fn script_name<'t>(text: &'t str, target: &Target) -> Option<&'t str> {
    let facts = super::of(target).facts();
    let head = lines::lines(text, facts).into_iter().find(|line| !line.code.is_empty() && !line.starts_with(&["#"]))?;
    head.code
        .iter()
        .skip(1)
        .find(|token| token.text != ",")
        .filter(|_| head.starts_with(facts.heads))
        .map(|name| name.text)
}

/// Fills the region of each part. `targets` are those that the parts were compiled for.
pub fn splice(host: &Host, targets: &[&Target], parts: &[Part]) -> Reading<Spliced> {
    let first = targets.first().ok_or_else(|| Diagnostic::error("there is nothing to put in the script"))?;
    let (splicer, facts, text) = (super::of(first).splicer()?, super::of(first).facts(), host.text());
    if let Some(other) = targets.iter().find(|other| other.language != first.language) {
        let message = format!("one script cannot hold both {} and {}", first.name, other.name);
        return Err(Diagnostic::error(message).help("give its outputs the same `target`"));
    }
    let lines = &lines::lines(text, facts);
    require_language(lines, facts)?;
    requests(host, first)?;
    let regions = &markers::regions(lines)?;
    let mut splice = Splice { facts, text, lines, regions, fills: Vec::new(), notes: Vec::new() };
    let mut shared = calls::Temporaries::default();
    parts.iter().try_for_each(|part| splice.add(part, &mut shared))?;
    splice.fills.sort_by_key(|fill| fill.replaces.start);
    if let Some(first) = splice.fills.iter_mut().find(|fill| fill.is_call) {
        first.new_lines.splice(0..0, shared.0.iter().map(|(ty, name)| format!("{ty} {name}")));
        first.function = calls::SHARED.to_owned();
    }
    splicer(&mut splice)?;
    for region in regions.iter().filter(|region| splice.fills.iter().all(|fill| fill.marker != region.marker)) {
        let help = "delete it if its function is gone, or else add an `[[output]]` for that";
        splice.notes.push(warning(region.marker, "nothing fills this region, so it is left as it is", help));
    }
    Ok(Spliced { bytes: host.edited(splice.edits()), notes: splice.notes })
}

/// Whether the line starts a whole script, in any language.
fn is_head(line: &HostLine) -> bool {
    super::all_facts().any(|facts| line.starts_with(facts.heads))
}

/// Languages can share their markers, so a slip in a manifest could put one into another.
fn require_language(lines: &[HostLine], facts: &LanguageFacts) -> Result<(), Diagnostic> {
    let first = lines.iter().find(|line| !line.code.is_empty());
    let Some(head) = first.filter(|line| is_head(line) && !line.starts_with(facts.heads)) else { return Ok(()) };
    let message = "this script is not in the language of the output's target";
    Err(error(head.code[0].span, message, "mend the output's `target`, or its `into`"))
}

impl<'t> Splice<'t> {
    fn add(&mut self, part: &Part, shared: &mut calls::Temporaries) -> Result<(), Diagnostic> {
        let ([function], [file]) = (&part.rendered.functions[..], &part.rendered.files[..]) else {
            return Err(Diagnostic::error("a region takes one function").help("compile each with `Options::function`"));
        };
        let snippet = lines::lines(&file.text, self.facts);
        let is_whole_script = snippet.iter().any(is_head);
        if is_whole_script || !file.text.is_ascii() || !markers::regions(&snippet).is_ok_and(|found| found.is_empty()) {
            let message = "only a snippet in ASCII, with no markers of its own, can go between markers";
            return Err(Diagnostic::error(message));
        }
        let is_wanted = |region: &&MarkedRegion| {
            region.is_named(&function.name)
                && region.call.as_ref().map(|call| call.numbers()).as_deref() == part.arguments
        };
        let regions = Vec::from_iter(self.regions.iter().filter(is_wanted));
        if regions.is_empty() {
            return Err(missing(&function.name, self.regions, self.facts.comment));
        }
        for region in regions {
            if self.fills.iter().any(|fill| fill.marker == region.marker) {
                return Err(error(region.marker, "two outputs fill this region", "delete one of them"));
            }
            match &region.call {
                Some(call) => self.add_call(region, call, part, shared)?,
                None => {
                    if region.marker.of(self.text).contains(") ->") {
                        let help = "to make it arguments, write its `(` straight after the function's name";
                        self.notes.push(warning(region.marker, "what follows the name is taken for a remark", help));
                    }
                    let new_lines = file.text.lines().map(str::to_owned).collect();
                    self.fills.push(Fill { new_lines, ..Fill::of(function, region) });
                }
            }
        }
        Ok(())
    }

    /// The lines that stay, each with its position.
    pub fn kept(&self) -> impl Iterator<Item = (usize, &'t HostLine<'t>)> {
        self.lines.iter().enumerate().filter(|(index, _)| !self.fills.iter().any(|fill| fill.replaces.contains(index)))
    }

    /// New lines take the indent and the line end of the line above them, which is usually the marker's.
    pub fn edits(&self) -> Vec<Edit> {
        let start_of = |index: usize| self.lines.get(index).map_or(self.text.len(), |line| line.span.start);
        let edit = |fill: &Fill| {
            let above = self.lines[fill.replaces.start.saturating_sub(1)].span.of(self.text);
            let indent = &above[..above.len() - above.trim_start_matches([' ', '\t']).len()];
            let line_end = &above[above.trim_end_matches(['\r', '\n']).len()..];
            let line = |line: &String| format!("{}{line}{line_end}", if line.is_empty() { "" } else { indent });
            let span = Span { start: start_of(fill.replaces.start), end: start_of(fill.replaces.end) };
            Edit { span, text: fill.new_lines.iter().map(line).collect() }
        };
        self.fills.iter().map(edit).collect()
    }
}

fn missing(function: &str, regions: &[MarkedRegion], leader: &str) -> Diagnostic {
    let error = Diagnostic::error(format!("the script has no markers for `{function}`")).help(format!(
        "put these two lines where its code belongs:\n{leader} {BEGIN} {function}\n{leader} {END} {function}"
    ));
    let slip = closest(function, regions.iter().map(|region| region.name.as_str()));
    match regions.iter().find(|region| Some(region.name.as_str()) == slip) {
        Some(region) => error.at(region.marker).help("or mend the name in this pair"),
        None => error,
    }
}
