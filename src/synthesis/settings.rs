//! What the user can choose about how functions are approximated.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    Auto,
    /// The game's own function wherever it has one, even if a fit would be cheaper.
    Native,
    Taylor,
    Minimax,
    Rational,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    Auto,
    Loop,
    Truncate,
}
