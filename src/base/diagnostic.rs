//! Errors and notes that point at a place in a source text.

use std::fmt;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

/// In characters.
const LONGEST_MARK: usize = 1000;

/// A range of bytes in a source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The text that the span covers, which is empty if the span belongs to another source.
    pub fn of(self, source: &str) -> &str {
        source.get(self.start..self.end).unwrap_or_default()
    }

    /// The whole line on which the span starts.
    pub fn first_line(self, source: &str) -> &str {
        let start = source.get(..self.start).and_then(|before| before.rfind('\n')).map_or(0, |index| index + 1);
        source[start..].lines().next().unwrap_or("")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// What is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub span: Option<Span>,
    pub help: Vec<String>,
    /// The `--in` argument that `span` points into, when it does not point into the source.
    pub argument: Option<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), span: None, help: Vec::new(), argument: None }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn note(message: impl Into<String>) -> Self {
        Self::new(Severity::Note, message)
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = Some(span);
        self
    }

    /// Marks `span` unless a place is marked already.
    pub(crate) fn or_at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span);
        self
    }

    pub fn help(mut self, advice: impl Into<String>) -> Self {
        self.help.push(advice.into());
        self
    }

    pub fn in_argument(mut self, argument: &str) -> Self {
        self.argument = Some(argument.to_owned());
        self
    }

    /// Plain text that shows the line of `source` with the place marked. `origin` names the source.
    pub fn render(&self, origin: &str, source: &str) -> String {
        let (origin, source) = self.argument.as_deref().map_or((origin, source), |argument| ("--in", argument));
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let report = Group::with_title(level.primary_title(&self.message))
            .elements(self.span.and_then(|span| marked_line(source, span)).map(|line| line.path(origin)))
            .elements(self.help.iter().map(|advice| Level::HELP.message(advice)));
        Renderer::plain().render(&[report])
    }
}

/// The message and its advice. [`Diagnostic::render`] also shows the place.
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.help.iter().try_for_each(|advice| write!(formatter, "\nhelp: {advice}"))
    }
}

impl std::error::Error for Diagnostic {}

/// The line on which `span` starts. It is cut out here because the renderer does not take a lone CR for a line end.
fn marked_line(source: &str, span: Span) -> Option<Snippet<'_, Annotation<'_>>> {
    let (before, after) = source.split_at_checked(span.start)?;
    let number = 1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count();
    let lead = before.rsplit(['\r', '\n']).next()?.trim_start_matches('\u{feff}');
    let rest = after.split(['\r', '\n']).next()?;
    // The renderer trims a long line to fit, but takes its time over the part that it drops.
    let rest = rest.char_indices().nth(LONGEST_MARK).map_or(rest, |(end, _)| &rest[..end]);
    let marked = rest.get(..span.end.saturating_sub(span.start)).unwrap_or(rest);
    let line = &source[span.start - lead.len()..span.start + rest.len()];
    let mark = AnnotationKind::Primary.span(lead.len()..lead.len() + marked.len());
    Some(Snippet::source(line).line_start(number).annotation(mark))
}

pub(crate) fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(name, known).map(|known| format!("did you mean `{known}`?"))
}

/// The known name that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_ascii_lowercase();
    let slips_allowed = ((name.len() + 1) / 3).min(3);
    known
        .into_iter()
        .filter(|known| known.len().abs_diff(name.len()) <= slips_allowed)
        .map(|known| (strsim::osa_distance(&name, &known.to_ascii_lowercase()), known))
        .filter(|(slips, _)| *slips <= slips_allowed)
        .min()
        .map(|(_, known)| known)
}
