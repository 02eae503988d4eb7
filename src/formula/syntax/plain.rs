//! Formula text in its ASCII spelling, so that a pasted formula gives the same bytes as a typed one.

const SUPERSCRIPTS: [char; 11] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹', '⁻'];
const ON_THE_LINE: &[u8; 11] = b"0123456789-";

/// The lines of `text` that hold code, without comments or indentation.
pub fn plain_lines(text: &str) -> Vec<String> {
    text.split(['\r', '\n'])
        .map(|line| ascii(line.split_once('#').map_or(line, |(code, _)| code)))
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|line| !line.is_empty())
        .collect()
}

/// The code in `text`, on one line.
pub fn plain_text(text: &str) -> String {
    plain_lines(text).join(" ")
}

pub(super) fn ascii(code: &str) -> String {
    let mut plain = String::new();
    let mut raised = false;
    for character in code.chars() {
        let lowered = SUPERSCRIPTS.iter().position(|&known| known == character).map(|index| ON_THE_LINE[index]);
        if lowered.is_some() && !raised {
            plain.push('^');
        }
        raised = lowered.is_some();
        match lowered.map_or(character, char::from) {
            '−' | '–' => plain.push('-'),
            '×' | '·' | '⋅' => plain.push('*'),
            '÷' => plain.push('/'),
            '≠' => plain.push_str("!="),
            '≤' => plain.push_str("<="),
            '≥' => plain.push_str(">="),
            'π' => plain.push_str("pi"),
            '\u{feff}' | '\u{200b}' => plain.push(' '),
            other => plain.push(other),
        }
    }
    plain
}
