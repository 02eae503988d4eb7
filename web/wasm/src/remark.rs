//! A diagnostic as the page shows it: tied to a field, and with a place that JavaScript can index.

use mathscribe::diagnostic::{Diagnostic, Severity, Span};
use serde::Serialize;

/// Advice names the command line's options, for which the page has fields.
const IN_THE_PAGES_TERMS: [(&str, &str); 11] = [
    ("`--form stage`", "Stage function under Form"),
    ("with `--form script`", "(choose that under Form)"),
    ("`--bind ", "the binding `"),
    ("with `--bind`", "with a binding"),
    ("with --function", "in the Function field"),
    ("--target", "Target"),
    ("`mathscribe emit` writes a script that meets it", "take the script that this page writes"),
    ("with `--within`", "as the tolerance"),
    ("give `-e` a formula", "write a formula"),
    ("`fn`, `let` and `where` go in a file", "`out` and `where` go in a `fn`"),
    ("`--in angle=0..360`, `--in level:int=1..50` or `--in armed:bool`", "one number in each field, as in `-pi`"),
];

#[derive(Clone, Serialize)]
#[serde(tag = "id", content = "input", rename_all = "lowercase")]
pub enum Field {
    Formula,
    /// Of the input with this name.
    Range(String),
    Within,
    Name,
    Own,
    Bindings,
}

#[derive(Serialize)]
pub struct Remark {
    severity: &'static str,
    message: String,
    help: Vec<String>,
    field: Field,
    place: Option<Box<Place>>,
}

/// `start` and `end` count UTF-16 units from 0. `line` and `column` count from 1, and the column is in characters.
#[derive(Serialize)]
struct Place {
    start: usize,
    end: usize,
    line: usize,
    column: usize,
}

impl Remark {
    pub fn on_field(diagnostic: &Diagnostic, field: Field) -> Self {
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let help = diagnostic.help.iter().map(|advice| in_the_pages_terms(advice)).collect();
        Self { severity, message: diagnostic.message.clone(), help, field, place: None }
    }

    /// `text` is what the field holds.
    pub fn in_text(diagnostic: &Diagnostic, field: Field, text: &str) -> Self {
        Self {
            place: diagnostic.span.and_then(|span| place(span, text)).map(Box::new),
            ..Self::on_field(diagnostic, field)
        }
    }
}

pub fn in_the_pages_terms(advice: &str) -> String {
    let advice = advice.split("; `run` takes").next().unwrap_or_default().to_owned();
    IN_THE_PAGES_TERMS.iter().fold(advice, |advice, (option, field)| advice.replace(option, field))
}

/// A text box holds no carriage returns, so those of `text` do not count.
fn place(span: Span, text: &str) -> Option<Place> {
    let before = text.get(..span.start)?;
    let length = |text: &str| text.replace('\r', "").encode_utf16().count();
    let start = length(before);
    Some(Place {
        start,
        end: start + length(span.of(text)),
        line: 1 + before.matches('\n').count(),
        column: 1 + before.rsplit('\n').next()?.chars().count(),
    })
}
