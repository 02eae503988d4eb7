//! The jobs that a front end asks for, and what they report.

pub mod audit;
pub mod compare;
pub(crate) mod compile;
mod conduct;
mod entries;
pub(crate) mod figures;
pub mod options;
pub mod plot;
pub mod plugin;
mod proofs;
pub mod report;
pub mod run;
pub mod splice;
pub mod typing;
pub mod wording;
pub mod workbench;
mod wrong_results;

pub use compile::compile_formulas;
