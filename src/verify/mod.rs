//! Holds a script to a formula.

pub mod machine;
pub mod reference;
pub(crate) mod requirement;
mod sampling;
pub(crate) mod self_test;
mod verdict;

pub use requirement::{Requirement, worst_of};
pub use sampling::{MOST_NEAR_JUMP_MISSES, Profile, Verifier, Workers, count_inputs, jump_feeds};
pub use verdict::{Coverage, Criterion, ErrorKind, Undefined, Verdict, Worst};
