//! The script languages: how each is legalised, printed, read and spliced.

pub mod emit;
pub mod plugin;
pub mod script;
pub mod splice;
