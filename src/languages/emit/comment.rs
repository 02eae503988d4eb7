//! Makes any text into line comments that stay comments.

/// The words that open and close a region in a script of the user's.
pub const BEGIN_MARKER: &str = "mathscribe:begin";
pub const END_MARKER: &str = "mathscribe:end";

const WIDTH: usize = 110;
/// What is put before the rest of a line that had to be wrapped.
const HANGING_INDENT: &str = "     ";
const SHORTEST_LAST_LINE: usize = 24;
const MOST_LINES: usize = 20;
const MOST_CHARACTERS: usize = 400;

/// The user's lines, made safe, and cut where they would crowd out the code.
pub fn excerpt(lines: &[String]) -> Vec<String> {
    let is_break = |c| matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut all = lines.iter().flat_map(|line| line.split("\r\n")).flat_map(|line| line.split(is_break));
    let cut = |line: &str| match ascii(line) {
        line if line.len() > MOST_CHARACTERS => format!("{} ...", &line[..MOST_CHARACTERS]),
        line => line,
    };
    let mut kept: Vec<String> = all.by_ref().take(MOST_LINES).map(cut).collect();
    kept.extend(all.next().map(|_| "...".to_owned()));
    kept
}

/// Text for a comment of one line.
pub fn caption(text: &str) -> String {
    const LONGEST: usize = 80;
    let text =
        if text.len() > LONGEST { format!("{} ...", &text[..break_point(text, LONGEST)]) } else { text.to_owned() };
    comment(&text, "").trim().to_owned()
}

/// Puts the marker before each line, and wraps long ones.
pub fn comment(text: &str, marker: &str) -> String {
    let mut comment = String::new();
    for line in text.lines().map(ascii) {
        let line =
            without_markers(line).replace("*/", "* /").replace("/*", "/ *").replace(";/", "; /").replace("/;", "/ ;");
        let (mut rest, mut indent) = (line.trim_end(), "");
        loop {
            let (part, after) = rest.split_at(break_point(rest, WIDTH - indent.len()));
            comment.push_str(format!("{marker} {indent}{part}").trim_end());
            // A backslash at the end would join the next line on.
            comment.push_str(if comment.ends_with('\\') { ".\n" } else { "\n" });
            (rest, indent) = (after.trim_start(), HANGING_INDENT);
            if rest.is_empty() {
                break;
            }
        }
    }
    comment
}

/// A marker in a generated comment would cut its region short at the next build.
fn without_markers(mut line: String) -> String {
    while let Some(start) = [BEGIN_MARKER, END_MARKER].iter().find_map(|marker| line.to_ascii_lowercase().find(marker))
    {
        line.insert(start + "mathscribe".len(), ' ');
    }
    line
}

fn break_point(line: &str, width: usize) -> usize {
    if line.len() <= width {
        line.len()
    } else {
        // The last line gets enough to be worth a line.
        let width = width.min(line.len().saturating_sub(SHORTEST_LAST_LINE).max(width * 3 / 4));
        line[..=width].rfind(' ').filter(|&space| space > width / 2).unwrap_or(width)
    }
}

/// Of the characters from U+00C0 to U+00FF.
pub fn without_accent(character: char) -> Option<char> {
    const LATIN: &[u8; 64] = b"AAAAAAACEEEEIIIIDNOOOOO*OUUUUYTsaaaaaaaceeeeiiiidnooooo/ouuuuyty";
    LATIN.get((character as usize).checked_sub(0xc0)?).copied().map(char::from)
}

fn ascii(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            ' '..='~' => plain.push(character),
            '\u{c0}'..='\u{ff}' => plain.extend(without_accent(character)),
            _ => plain.push_str(match character {
                'π' => "pi",
                '°' => " deg",
                '±' => "+/-",
                '²' => "^2",
                '³' => "^3",
                '·' => "*",
                '−' | '–' | '—' => "-",
                '≤' => "<=",
                '≥' => ">=",
                '‘' | '’' => "'",
                '“' | '”' => "\"",
                '…' => "...",
                _ if character.is_whitespace() => " ",
                _ => "?",
            }),
        }
    }
    plain
}
