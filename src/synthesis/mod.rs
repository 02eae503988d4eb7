//! Finds the cheapest program for a formula.

pub mod approx;
mod builder;
mod fit;
mod functions;
mod lower;
mod method;
mod reduce;
pub mod search;

pub use method::{Method, Reduction};
