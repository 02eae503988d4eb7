//! Holds a script to a formula. Every figure that any command reports comes from the [`Verifier`].

pub mod behaviour;
mod integer_range;
pub mod machine;
mod proof;
mod proving;
pub mod reference;
mod requirement;
mod sampling;
mod self_test;
mod slack;
mod verdict;
mod verifier;

pub use integer_range::IntOverflow;
pub use proving::{divides_plainly, hazardous_inputs};
pub use requirement::{OutputRequirement, Requirement, worst_of};
pub use sampling::{CLOSE_TO_TOLERANCE, Profile, Workers, WrongResults, count_inputs};
pub use slack::{Hold, holds, jump_feeds};
pub use verdict::{Claim, Coverage, Criterion, Doubt, ErrorKind, Proof, Undefined, Verdict, Worst};
pub use verifier::{Merit, OtherForm, Verifier};
