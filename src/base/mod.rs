//! What every stage uses, and that knows nothing of formulas or scripts.

pub mod decimal;
pub mod diagnostic;
pub mod directed;
pub mod elementary;
pub mod float;
pub mod graph;
pub mod interval;
pub mod tail;
