//! Finds the cheapest program for a formula.

pub mod algebra;
pub mod approx;
mod builder;
mod fit;
mod functions;
mod lower;
mod reduce;
pub mod search;
mod settings;

pub use functions::EXACT_ZEROS;
pub use settings::{Method, Reduction, Settings};
