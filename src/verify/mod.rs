//! Holds a script to a formula.

pub mod machine;
pub mod measure;
pub mod reference;
