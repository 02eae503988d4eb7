//! Puts emitted functions between marker comments in a script of the user's own, and leaves every other byte alone.

mod functions;
mod host;
pub(crate) mod lines;
mod markers;
#[path = "../mwscript/splice/blocks.rs"]
mod mwscript_blocks;
#[path = "../mwscript/splice/locals.rs"]
mod mwscript_locals;

pub use host::Host;

use std::ops::Range;

use crate::base::diagnostic::{Diagnostic, Severity, Span, closest};
use crate::driver::report::Compiled;
use crate::games::{Language, Target};
use host::Edit;
use lines::Line;
use markers::{BEGIN, END, Region};

/// The script with its regions filled.
#[non_exhaustive]
pub struct Spliced {
    pub bytes: Vec<u8>,
    /// These point into [`Host::text`], as errors do.
    pub notes: Vec<Diagnostic>,
}

/// The user's script, and what is to go in it.
struct Plan<'t> {
    text: &'t str,
    lines: &'t [Line<'t>],
    /// In the order of the text.
    fills: Vec<Fill>,
    notes: Vec<Diagnostic>,
}

/// New lines in the place of some of the script's.
struct Fill {
    function: String,
    /// What other scripts call it.
    symbol: String,
    marker: Span,
    replaces: Range<usize>,
    new_lines: Vec<String>,
}

/// Fills the region of each part, which is one function compiled as a snippet. All are for one language.
pub fn splice(host: &Host, parts: &[&Compiled]) -> Result<Spliced, Diagnostic> {
    let language = language_of(parts)?;
    let lines = lines::lines(host.text(), language);
    require_language(&lines, language)?;
    let regions = markers::regions(&lines)?;
    let mut plan = Plan { text: host.text(), lines: &lines, fills: Vec::new(), notes: Vec::new() };
    for part in parts {
        plan.add(part, &regions, language)?;
    }
    plan.fills.sort_by_key(|fill| fill.replaces.start);
    if language == Language::MwScript {
        mwscript_locals::declare(&mut plan, &regions)?;
        mwscript_blocks::check(&mut plan)?;
    } else {
        functions::check(&plan, language)?;
    }
    for region in regions.iter().filter(|region| plan.fills.iter().all(|fill| fill.marker != region.marker)) {
        let warning = Diagnostic::new(Severity::Warning, "nothing fills this region, so it is left as it is");
        plan.notes.push(
            warning.at(region.marker).help("delete it if its function is gone, or else add an `[[output]]` for that"),
        );
    }
    Ok(Spliced { bytes: host.edited(plan.edits()), notes: plan.notes })
}

/// Refuses a target whose output cannot go between markers.
pub fn supports(target: &Target) -> Result<(), Diagnostic> {
    if target.language == Language::Cpp {
        return Err(
            Diagnostic::error("C++ cannot go between markers").help("write the header to a file, and include it")
        );
    }
    Ok(())
}

/// MWScript and Papyrus share their markers, so a slip in a manifest could put one into the other.
fn require_language(lines: &[Line], language: Language) -> Result<(), Diagnostic> {
    let Some(head) = lines.iter().find(|line| !line.code.is_empty()) else { return Ok(()) };
    let heads = [("begin", Language::MwScript), ("scriptname", Language::Papyrus), ("class", Language::UnrealScript)];
    if heads.iter().any(|(word, of)| *of != language && head.starts_with(&[word])) {
        return Err(Diagnostic::error("this script is not in the language of the output's target")
            .at(head.code[0].span)
            .help("mend the output's `target`, or its `into`"));
    }
    Ok(())
}

fn language_of(parts: &[&Compiled]) -> Result<Language, Diagnostic> {
    let targets = Vec::from_iter(parts.iter().filter_map(|part| Target::named(&part.target)));
    let first = targets.first().ok_or_else(|| Diagnostic::error("there is nothing to put in the script"))?;
    supports(first)?;
    match targets.iter().find(|other| other.language != first.language) {
        None => Ok(first.language),
        Some(other) => Err(Diagnostic::error(format!("one script cannot hold both {} and {}", first.name, other.name))
            .help("give its outputs the same `target`")),
    }
}

impl Fill {
    /// Another fill for the same function.
    fn beside(&self, replaces: Range<usize>, new_lines: Vec<String>) -> Self {
        Self { function: self.function.clone(), symbol: self.symbol.clone(), marker: self.marker, replaces, new_lines }
    }
}

impl<'t> Plan<'t> {
    fn add(&mut self, part: &Compiled, regions: &[Region], language: Language) -> Result<(), Diagnostic> {
        part.require_tolerances()?;
        let ([function], [file]) = (&part.functions[..], &part.files[..]) else {
            return Err(Diagnostic::error("a region takes one function").help("compile each with `Options::function`"));
        };
        let snippet = lines::lines(&file.text, language);
        let is_whole_script = snippet.iter().any(|line| line.starts_with(&["begin", "scriptname", "class"]));
        if is_whole_script || !file.text.is_ascii() || !markers::regions(&snippet).is_ok_and(|found| found.is_empty()) {
            return Err(Diagnostic::error(
                "only a snippet in ASCII, with no markers of its own, can go between markers",
            ));
        }
        let region = regions.iter().find(|region| region.is_named(&function.name));
        let region = region.ok_or_else(|| missing(&function.name, regions, language))?;
        if self.fills.iter().any(|fill| fill.marker == region.marker) {
            return Err(Diagnostic::error("two outputs fill this region").at(region.marker).help("delete one of them"));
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
    fn kept(&self) -> impl Iterator<Item = (usize, &'t Line<'t>)> {
        self.lines.iter().enumerate().filter(|(index, _)| !self.fills.iter().any(|fill| fill.replaces.contains(index)))
    }

    /// New lines take the indent and the line end of the line above them, which is usually the marker's.
    fn edits(&self) -> Vec<Edit> {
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

fn missing(function: &str, regions: &[Region], language: Language) -> Diagnostic {
    let leader = language.comment_leader();
    let error = Diagnostic::error(format!("the script has no markers for `{function}`")).help(format!(
        "put these two lines where its code belongs:\n{leader} {BEGIN} {function}\n{leader} {END} {function}"
    ));
    let slip = closest(function, regions.iter().map(|region| region.name.as_str()));
    match regions.iter().find(|region| Some(region.name.as_str()) == slip) {
        Some(region) => error.at(region.marker).help("or mend the name in this pair"),
        None => error,
    }
}
