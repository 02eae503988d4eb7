//! How much the editors and the games accept. `docs/obscript.md` says how each limit is known.

/// Of a whole `set`. More is reported to crash the editor.
pub const SET_BYTES: usize = 73;
/// What a `set` takes besides its expression and what its variable would take in one.
pub const SET_HEAD_BYTES: usize = STATEMENT_BYTES - LOCAL_BYTES;
pub const EXPRESSION_BYTES: usize = 512;
pub const LINE_CHARACTERS: usize = 511;
pub const NESTING: usize = 10;
/// A script compiles to less.
pub const SCRIPT_BYTES: usize = 16_384;
/// The longest result script that a published mod is known to hold.
pub const RESULT_SCRIPT_CHARACTERS: usize = 1012;
pub const LAST_STAGE: usize = 255;
/// Of one `ar_List`.
pub const LIST_LENGTH: usize = 20;
/// New Vegas reads a token into about 70 bytes.
pub const NAME_LENGTH: usize = 60;

pub const LOCAL_BYTES: usize = 4;
pub const QUEST_VARIABLE_BYTES: usize = 7;
pub const OPERATOR_BYTES: usize = 2;
/// A space, `X`, the opcode, the length of the arguments and their count.
pub const CALL_BYTES: usize = 8;
/// The opcode, its length, the variable or the jump, and the length of the expression.
pub const STATEMENT_BYTES: usize = 9;
/// An `endif`, or an `else` with its jump.
pub const KEYWORD_BYTES: usize = 6;

/// A literal is kept as text, after a space.
pub fn literal_bytes(text: &str) -> usize {
    1 + text.len()
}
