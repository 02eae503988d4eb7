//! What every stage uses, and that knows nothing of formulas or scripts.

pub mod cubic;
pub mod decimal;
pub mod diagnostic;
pub mod directed;
pub mod elementary;
pub mod float;
pub mod graph;
pub mod integer;
pub mod interval;
pub mod table;
pub mod tail;
