//! How much each language's compiler accepts.

/// Morrowind's Construction Set and engine. OpenMW has none of these limits.
pub mod mwscript {
    pub const NAME_LENGTH: usize = 31;
    /// Repeats count.
    pub const VARIABLES_IN_EXPRESSION: usize = 6;
    /// The length of a compiled expression is stored in one byte.
    pub const EXPRESSION_BYTES: usize = 255;
    /// The longest compiled expression that published plugins are known to hold.
    pub const PROVEN_EXPRESSION_BYTES: usize = 89;
    pub const LOCAL_BYTES: usize = 4;
    pub const OPERATOR_BYTES: usize = 2;
    /// A literal takes this and its length.
    pub const LITERAL_BYTES: usize = 1;
    /// A global takes this and the length of its name.
    pub const GLOBAL_BYTES: usize = 3;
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
}

pub mod mwse {
    /// MWSE reads the place of the local that `setx` sets as a signed byte.
    pub const LOCALS_FOR_RESULTS: usize = 128;
}

pub mod papyrus {
    pub const SCRIPT_NAME_LENGTH: usize = 38;
    /// Brackets and calls. The compiler's time doubles with each level.
    pub const BRACKET_NESTING: usize = 10;
    pub const ARRAY_LENGTH: usize = 128;
}

pub mod skse {
    /// The most that SKSE's own headers can bind to a native function.
    pub const ARGUMENTS: usize = 10;
}

pub mod unrealscript {
    pub const NAME_LENGTH: usize = 63;
    /// `out` parameters count.
    pub const PARAMETERS: usize = 16;
}
