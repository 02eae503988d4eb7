//! Generates formulas and tries to break their scripts, for the tests and the benchmarks.
//!
//! Of the library it uses only the script reader and the f32 machine, so that it shares no mistake with the prover.

pub mod case;
pub mod command;
pub mod exact;
pub mod game_maths;
pub mod hidden;
pub mod ladders;
mod parser;
pub mod pitfalls;
pub mod random;
pub mod respelling;
pub mod search;
pub mod shape;
pub mod textbook;
