//! The records of a plugin file. Every number is little-endian.

use super::variables::Locals;

/// A tag and a size, and for a record two more words.
pub const RECORD_HEAD: usize = 16;
pub const FIELD_HEAD: usize = 8;
const SCRIPT_NAME_WIDTH: usize = 32;

pub type Field = (&'static [u8; 4], Vec<u8>);

pub fn record(tag: &[u8; 4], fields: &[Field]) -> Vec<u8> {
    let body = Vec::from_iter(fields.iter().flat_map(|(tag, data)| [&tag[..], &word(data.len()), data].concat()));
    let (unused, flags) = (word(0), word(0));
    [&tag[..], &word(body.len()), &unused, &flags, &body].concat()
}

/// It starts at 0, which is stored as a float whatever its type.
pub fn global(name: &str, letter: u8) -> Vec<u8> {
    record(b"GLOB", &[(b"NAME", terminated(name)), (b"FNAM", vec![letter]), (b"FLTV", 0f32.to_le_bytes().into())])
}

/// The original game runs the bytecode, and OpenMW compiles the text.
pub fn script(name: &str, locals: &Locals, code: &[u8], text: &[u8]) -> Vec<u8> {
    let names = Vec::from_iter(locals.iter().flatten().flat_map(|name| terminated(name)));
    let mut head = padded(name, SCRIPT_NAME_WIDTH);
    head.extend(locals.iter().map(Vec::len).chain([code.len(), names.len()]).flat_map(word));
    let mut fields = vec![(b"SCHD", head), (b"SCVR", names), (b"SCDT", code.into()), (b"SCTX", [text, b"\0"].concat())];
    fields.retain(|(_, data)| !data.is_empty());
    record(b"SCPT", &fields)
}

/// Makes the game start a script with every new or loaded game. `id` only has to differ from the others'.
pub fn start_script(name: &str, id: u32) -> Vec<u8> {
    record(b"SSCR", &[(b"DATA", id.to_string().into()), (b"NAME", name.into())])
}

pub fn word(number: usize) -> [u8; 4] {
    u32::try_from(number).expect("scripts are short, and far fewer than 2^32").to_le_bytes()
}

pub fn terminated(text: &str) -> Vec<u8> {
    padded(text, text.len() + 1)
}

/// With NULs after it, if it is shorter than `width`.
pub fn padded(text: &str, width: usize) -> Vec<u8> {
    format!("{text:\0<width$}").into_bytes()
}
