//! The script languages: how each is legalised, printed, read and spliced.

pub mod emit;
#[path = "mwscript/plugin/mod.rs"]
pub mod plugin;
pub mod script;
pub mod splice;
