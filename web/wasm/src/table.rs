//! Turns two columns from a spreadsheet into source: a table, and a function that looks it up.

use mathscribe::base::decimal::{number, rounded_down};
use mathscribe::diagnostic::Diagnostic;
use mathscribe::formula::{elaborate, syntax};

use crate::remark::{Field, Remark};
use crate::reply;

/// The tolerance that it starts with, as a part of the span of its values: about a pixel of the curve.
const FIRST_TOLERANCE: f64 = 0.005;

/// Replies with the source or a refusal.
pub fn from_file(text: &str, name: &str) {
    send(source(text, name, ""));
}

/// The same, if `text` is meant as a new table. `rest` is the formula that it was pasted into.
pub fn from_paste(text: &str, rest: &str) {
    let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
    let starts_with_number = |line: &&&str| {
        line.trim_start_matches(['"', '-', '−', '+', '.']).starts_with(|first: char| first.is_ascii_digit())
    };
    let is_mostly_rows = lines.iter().filter(starts_with_number).count() >= lines.len().div_ceil(2).max(2);
    let has_table = |text: &str| text.lines().any(|line| line.split_whitespace().next() == Some("table"));
    let is_source = has_table(text) || syntax::has_definitions(text) || syntax::bare_expression(text).is_ok();
    // Rows that are pasted into a table's own braces are read there.
    if is_mostly_rows && !is_source && !has_table(rest) {
        send(source(text, "what you pasted", if syntax::has_definitions(rest) { rest } else { "" }));
    }
}

fn send(source: Result<String, Diagnostic>) {
    match source {
        Ok(source) => reply("table", source),
        Err(mut error) => {
            error.message = error.message.replace("`what you pasted`", "what you pasted");
            reply("refusal", Remark::on_field(&error, Field::Formula));
        }
    }
}

/// It follows the source that is `kept`.
fn source(text: &str, origin: &str, kept: &str) -> Result<String, Diagnostic> {
    let rows = elaborate::spreadsheet_rows(text, origin)?;
    let [(first, _), .., (last, _)] = rows[..] else {
        return Err(Diagnostic::error(format!("`{origin}` has only one row")).help("a curve needs two rows or more"));
    };
    let [low, high] = [f64::min, f64::max].map(|extreme| rows.iter().map(|row| row.1).fold(rows[0].1, extreme));
    let within = if high > low {
        format!(" within {}", number(rounded_down(FIRST_TOLERANCE * (high - low))))
    } else {
        String::new()
    };
    let [table, function] = ["Curve", "Lookup"].map(|name| {
        let numbered = (2..).map(|count| format!("{name}{count}"));
        [name.to_owned()].into_iter().chain(numbered).find(|name| !kept.contains(name)).unwrap_or_default()
    });
    let lines = String::from_iter(rows.iter().map(|&(x, y)| format!("    {} {}\n", number(x), number(y))));
    let source = format!(
        "{}\n\n# Between rows it can be linear, smooth or step.\ntable {table} linear {{\n{lines}}}\n\n\
         fn {function}(x in {}..{}){within} = {table}(x)\n",
        kept.trim_end(),
        number(first),
        number(last),
    );
    if source.len() > syntax::MAX_SOURCE_BYTES {
        let error = Diagnostic::error(format!("`{origin}` has {} rows, which are too many for this page", rows.len()));
        return Err(error.help("keep every second or tenth row, or give the file to the command line"));
    }
    Ok(source.trim_start().to_owned())
}
