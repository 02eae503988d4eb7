//! How much Morrowind's Construction Set and engine accept. OpenMW has none of these limits.

pub const NAME_LENGTH: usize = 31;
/// Repeats count.
pub const VARIABLES_IN_EXPRESSION: usize = 6;
/// The length of a compiled expression is stored in one byte.
pub const EXPRESSION_BYTES: usize = 255;
/// The longest compiled expression that published plugins are known to hold.
pub const PROVEN_EXPRESSION_BYTES: usize = 89;
pub const LOCAL_BYTES: usize = 4;
pub const OPERATOR_BYTES: usize = 2;
/// A global takes this and the length of its name.
pub const GLOBAL_BYTES: usize = 3;
/// A shorter name is padded to this.
pub const SHORTEST_GLOBAL: usize = 4;
pub const LOCAL_TYPES: [&str; 3] = ["float", "short", "long"];
pub const LOCALS_OF_A_TYPE: usize = 255;
/// The local of each type at this place, counted from 1, misbehaves.
pub const FAULTY_LOCAL: usize = 34;
pub const NESTING: usize = 10;
/// Nested statements count, with their `else` and `endif`.
pub const STATEMENTS_IN_BLOCK: usize = 255;
/// The most `elseif`s that one `if` may have.
pub const ELSEIF_CHAIN: usize = 19;
pub const SCRIPT_CHARACTERS: usize = 30_000;
pub const SCRIPT_LINES: usize = 900;
/// MWSE reads the place of the local that `setx` sets as a signed byte.
pub const LOCALS_FOR_RESULTS: usize = 128;

/// A literal is compiled to a space and its text, and `-5` to ` -1 5 *`.
pub fn literal_bytes(text: &str) -> usize {
    text.strip_prefix('-').map_or(text.len(), |digits| "-1  *".len() + digits.len()) + 1
}

/// Describes the first of a script's sizes that passes its limit. Each of `others` is a size, its limit and its unit.
pub fn excess(characters: usize, lines: usize, others: impl Iterator<Item = (usize, usize, String)>) -> Option<String> {
    let sizes = [(characters, SCRIPT_CHARACTERS, "characters".to_owned()), (lines, SCRIPT_LINES, "lines".to_owned())];
    let (size, limit, what) = sizes.into_iter().chain(others).find(|(size, limit, _)| size > limit)?;
    Some(format!("{size} {what}, and Morrowind allows {limit}"))
}
