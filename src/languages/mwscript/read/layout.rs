//! What the original game demands of the text itself: its characters, line ends, length and spacing.

use super::{MwPair, Rule};
use crate::base::diagnostic::Span;
use crate::languages::mwscript::limits::{SCRIPT_CHARACTERS, SCRIPT_LINES};
use crate::languages::script::{Faults, span};

pub fn check_text(text: &str, faults: &Faults) {
    faults.check_ascii(text);
    let point = |start| Span { start, end: start };
    if let Some((start, _)) = text.match_indices('\n').find(|&(start, _)| !text[..start].ends_with('\r')) {
        let message = "without CRLF line ends, a comment can swallow the next line in the original game";
        faults.warn(point(start), message, "save the file with Windows line ends");
    }
    let help = "split it into several scripts";
    if let Some((start, _)) = text.char_indices().nth(SCRIPT_CHARACTERS) {
        let message = format!("the original game takes at most {SCRIPT_CHARACTERS} characters in a script");
        faults.warn(point(start), message, help);
    }
    if text.lines().count() > SCRIPT_LINES {
        let start = text.split_inclusive('\n').take(SCRIPT_LINES).map(str::len).sum();
        faults.warn(point(start), format!("the original game can fail on more than {SCRIPT_LINES} lines"), help);
    }
}

/// Reports the first operator or bracket in the line that lacks exactly one space on each side, and says if there is one.
pub fn check_spacing(line: &MwPair, faults: &Faults) -> bool {
    use Rule::{add, close, comparison, divide, multiply, open, subtract};
    let is_symbol =
        |token: &MwPair| matches!(token.as_rule(), add | subtract | multiply | divide | comparison | open | close);
    let tokens: Vec<_> =
        line.clone().into_inner().flatten().filter(|pair| pair.clone().into_inner().is_empty()).collect();
    for (before, after) in tokens.iter().zip(tokens.iter().skip(1)) {
        let gap = &line.get_input()[before.as_span().end()..after.as_span().start()];
        let symbol = [before, after].into_iter().find(|token| is_symbol(token));
        let is_exponent =
            before.as_rule() == Rule::name && before.as_str().starts_with(|first: char| first.is_ascii_digit());
        if is_exponent {
            break;
        }
        if let Some(symbol) = symbol.filter(|_| gap != " ") {
            let message = "the original game needs one space on each side of an operator or a bracket";
            faults.warn(span(symbol), message, "put exactly one space before it and after it, here and below");
            return true;
        }
        if gap.contains(',') {
            faults.warn(span(after), "the original game can misread a comma", "leave it out, here and below");
            return true;
        }
    }
    false
}
