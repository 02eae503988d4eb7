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
}

struct Marker {
    opens: bool,
    name: String,
    span: Span,
}

impl MarkedRegion {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

pub fn regions(lines: &[HostLine]) -> Result<Vec<MarkedRegion>, Diagnostic> {
    let (mut regions, mut open): (Vec<MarkedRegion>, Option<MarkedRegion>) = (Vec::new(), None);
    for (index, line) in lines.iter().enumerate() {
        let Some(Marker { opens, name, span }) = marker_on(line)? else { continue };
        let refuse = |message: String, help: &str| Err(error(span, message, help));
        match open.take() {
            Some(region) if region.is_named(&name) && !opens => {
                regions.push(MarkedRegion { lines: region.lines.start..index, ..region });
            }
            Some(region) if !region.is_named(&name) => {
                let help = format!("put `{END} {}` above this line", region.name);
                return refuse(format!("the markers of `{}` and `{name}` are crossed", region.name), &help);
            }
            None if regions.iter().all(|region| !region.is_named(&name)) => {
                if !opens {
                    return refuse(format!("this marker has no `{BEGIN} {name}` above it"), "add one");
                }
                open = Some(MarkedRegion { name, marker: span, lines: index + 1..index + 1 });
            }
            _ => {
                let help = "a function has one pair of markers in a script: delete the others";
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
    Some(Marker { opens, name, span: comment.span })
}

/// The name of the region that holds a function's declarations, when they must stand apart.
pub fn locals_of(function: &str) -> String {
    format!("locals of {function}")
}
