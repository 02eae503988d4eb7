//! Results go to standard output, and everything else to standard error.

use std::io::{self, Write};

use mathscribe::diagnostic::Diagnostic;
use serde::Serialize;

/// Why a command failed, ready to print.
pub struct Failure(pub String);

impl Failure {
    pub fn report(&self) {
        to_stderr(&self.0);
    }
}

/// For an error that points into no text.
impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self(error.render("", ""))
    }
}

/// Prints a note or a warning that points into no text.
pub fn remark(diagnostic: &Diagnostic) {
    to_stderr(&diagnostic.render("", ""));
}

pub fn to_stderr(message: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        // A reader such as `head` may stop early, which is no fault.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write to standard output: {error}")).into())
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(&format!("{:#}\n", serde_json::json!(value)))
}

/// The lines of a table, with its numbers set to the right.
pub fn aligned(rows: &[Vec<String>], is_number: impl Fn(usize) -> bool) -> Vec<String> {
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width));
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
        if is_number(column) { format!("{text:>width$}") } else { format!("{text:<width$}") }
    };
    let line = |row: &Vec<String>| Vec::from_iter(row.iter().zip(&widths).enumerate().map(cell)).join("  ");
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}
