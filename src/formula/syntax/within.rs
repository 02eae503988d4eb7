//! Changes a tolerance in a source's text, and nothing else.

use std::ops::Range;

use super::{Pair, Rule, has_definitions, optional_part, parse, part, parts, span_of};

/// The text with `tolerance` in the `within` that covers an output. A `fn` that has none gains one, and a bare
/// expression that has none gives `None`.
pub fn with_tolerance(text: &str, function: &str, output: &str, tolerance: &str) -> Option<String> {
    let replaced = |place: Range<usize>, new: &str| [&text[..place.start], new, &text[place.end..]].concat();
    if !has_definitions(text) {
        return Some(replaced(tolerance_of(&parse(Rule::bare_expression, text).ok()?)?, tolerance));
    }
    let is_named = |pair: &Pair, name: &str| part(pair, Rule::name).as_str() == name;
    let function = parts(&parse(Rule::file, text).ok()?, Rule::function).find(|pair| is_named(pair, function))?;
    let mut statements = parts(&function, Rule::block).flat_map(|block| parts(&block, Rule::binding));
    let own = statements.find(|pair| optional_part(pair, Rule::kw_out).is_some() && is_named(pair, output));
    Some(match own.as_ref().and_then(tolerance_of).or_else(|| tolerance_of(&function)) {
        Some(place) => replaced(place, tolerance),
        None => {
            let end =
                code_end(&optional_part(&function, Rule::annotation).unwrap_or(part(&function, Rule::parameters)));
            replaced(end..end, &format!(" within {tolerance}"))
        }
    })
}

fn tolerance_of(pair: &Pair) -> Option<Range<usize>> {
    let tolerance = part(&optional_part(pair, Rule::within)?, Rule::tolerance);
    Some(span_of(&tolerance).start..code_end(&tolerance))
}

/// Where its last line's code ends. A rule that ends in something optional takes in the spaces and comment after it.
fn code_end(pair: &Pair) -> usize {
    let last_line = pair.as_str().rsplit(['\r', '\n']).next().unwrap_or_default();
    span_of(pair).end - last_line.len() + last_line.split('#').next().unwrap_or_default().trim_end().len()
}
