//! The user's file, edited without being decoded, so that bytes in an unknown encoding survive.

use crate::base::diagnostic::{Diagnostic, Span};

/// A script of the user's own, as it is on disk.
pub struct Host<'a> {
    bytes: &'a [u8],
    unit: CodeUnit,
    /// The length of the byte order mark.
    start: usize,
    text: String,
}

/// How an ASCII character is stored.
#[derive(Clone, Copy)]
enum CodeUnit {
    Byte,
    LittleEndian,
    BigEndian,
}

/// New ASCII text for a part of [`Host::text`].
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl<'a> Host<'a> {
    /// Takes UTF-16 with a byte order mark, and every encoding that stores ASCII as it is.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        let (unit, start) = match bytes {
            [0xff, 0xfe, ..] => (CodeUnit::LittleEndian, 2),
            [0xfe, 0xff, ..] => (CodeUnit::BigEndian, 2),
            [0xef, 0xbb, 0xbf, ..] => (CodeUnit::Byte, 3),
            _ => (CodeUnit::Byte, 0),
        };
        let character = |stored: &[u8]| match (unit, stored) {
            (CodeUnit::Byte, &[code]) | (CodeUnit::LittleEndian, &[code, 0]) | (CodeUnit::BigEndian, &[0, code])
                if code.is_ascii() =>
            {
                char::from(code)
            }
            _ => '?',
        };
        let mut text: String = bytes[start..].chunks_exact(unit.size()).map(character).collect();
        for second in second_bytes_of_shift_jis(bytes).into_iter().flatten() {
            text.replace_range(second..=second, "?");
        }
        // A script that was copied out of a plugin ends with one.
        if text.trim_end().trim_end_matches('\0').contains('\0') {
            let message = "the script has zero bytes: it is not text, or is UTF-16 with no byte order mark";
            let help = "save it as ANSI, as UTF-8, or as UTF-16 with a byte order mark";
            return Err(Diagnostic::error(message).help(help));
        }
        Ok(Self { bytes, unit, start, text })
    }

    /// What diagnostics point into. Whatever is not ASCII appears as `?`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The edits must not overlap.
    pub(super) fn edited(&self, mut edits: Vec<Edit>) -> Vec<u8> {
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let offset = |position: usize| self.start + position * self.unit.size();
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for edit in edits {
            bytes.extend(&self.bytes[copied..offset(edit.span.start)]);
            for code in edit.text.bytes() {
                match self.unit {
                    CodeUnit::Byte => bytes.push(code),
                    CodeUnit::LittleEndian => bytes.extend([code, 0]),
                    CodeUnit::BigEndian => bytes.extend([0, code]),
                }
            }
            copied = offset(edit.span.end);
        }
        bytes.extend(&self.bytes[copied..]);
        bytes
    }
}

/// In Japanese text, a character's second byte can look like `\`, `{` or `}`. `None` for any other text.
fn second_bytes_of_shift_jis(bytes: &[u8]) -> Option<Vec<usize>> {
    let (mut seconds, mut is_japanese) = (Vec::new(), false);
    let mut rest = bytes.iter().copied().enumerate();
    while let Some((_, first)) = rest.next() {
        if matches!(first, 0x81..=0x9f | 0xe0..=0xfc) {
            let (place, second) = rest.next().filter(|(_, second)| matches!(second, 0x40..=0x7e | 0x80..=0xfc))?;
            // Western text has these only as quotes and dashes, which come before a letter or a bracket.
            let may_be_western = matches!(first, 0x85 | 0x91..=0x97 | 0x99) && second.is_ascii() && second != b'\\';
            is_japanese |= first < 0xa0 && !may_be_western;
            seconds.push(place);
        } else if first > 0xfc {
            return None;
        }
    }
    (is_japanese && str::from_utf8(bytes).is_err() && !bytes.starts_with(b"\xef\xbb\xbf")).then_some(seconds)
}

impl CodeUnit {
    fn size(self) -> usize {
        if matches!(self, Self::Byte) { 1 } else { 2 }
    }
}
