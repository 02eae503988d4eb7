//! Puts emitted functions between marker comments in a script of the user's own, and leaves every other byte alone.

pub(super) mod functions;
mod host;
pub(super) mod lines;
pub(super) mod locals;
pub(super) mod markers;

pub use host::Host;

use std::ops::Range;

use super::LanguageFacts;
use super::emit::{BEGIN_MARKER as BEGIN, END_MARKER as END, Rendered};
use super::script::{Reading, error, warning};
use crate::base::diagnostic::{Diagnostic, Span, closest};
use crate::games::Target;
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
}

/// Fills the region of each part. `targets` are those that the parts were compiled for.
pub fn splice(
    host: &Host,
    targets: &[&Target],
    mut parts: impl Iterator<Item = Reading<Rendered>>,
) -> Reading<Spliced> {
    let first = targets.first().ok_or_else(|| Diagnostic::error("there is nothing to put in the script"))?;
    let (splicer, facts, text) = (super::of(first).splicer()?, super::of(first).facts(), host.text());
    if let Some(other) = targets.iter().find(|other| other.language != first.language) {
        let message = format!("one script cannot hold both {} and {}", first.name, other.name);
        return Err(Diagnostic::error(message).help("give its outputs the same `target`"));
    }
    let lines = &lines::lines(text, facts);
    require_language(lines, facts)?;
    let regions = &markers::regions(lines)?;
    let mut splice = Splice { facts, text, lines, regions, fills: Vec::new(), notes: Vec::new() };
    parts.try_for_each(|part| splice.add(&part?))?;
    splice.fills.sort_by_key(|fill| fill.replaces.start);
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
    fn add(&mut self, part: &Rendered) -> Result<(), Diagnostic> {
        let ([function], [file]) = (&part.functions[..], &part.files[..]) else {
            return Err(Diagnostic::error("a region takes one function").help("compile each with `Options::function`"));
        };
        let snippet = lines::lines(&file.text, self.facts);
        let is_whole_script = snippet.iter().any(is_head);
        if is_whole_script || !file.text.is_ascii() || !markers::regions(&snippet).is_ok_and(|found| found.is_empty()) {
            let message = "only a snippet in ASCII, with no markers of its own, can go between markers";
            return Err(Diagnostic::error(message));
        }
        let region = self.regions.iter().find(|region| region.is_named(&function.name));
        let region = region.ok_or_else(|| missing(&function.name, self.regions, self.facts.comment))?;
        if self.fills.iter().any(|fill| fill.marker == region.marker) {
            return Err(error(region.marker, "two outputs fill this region", "delete one of them"));
        }
        self.fills.push(Fill {
            function: function.name.clone(),
            symbol: function.symbol.clone(),
            marker: region.marker,
            replaces: region.lines.clone(),
            new_lines: file.text.lines().map(str::to_owned).collect(),
        });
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
