//! Compares a script with the exact formula, hunting for the worst input.

mod bisect;
mod columns;
mod degenerate;
mod domain;
mod exhaustive;
mod forks;
mod landmarks;
mod noise;
mod orientation;
mod peaks;
mod points;
mod profile;
mod random;
mod sample;
mod sampler;
mod scatter;
mod sides;
mod slack;
mod space;
mod tally;
mod turns;
mod worst_case;

pub use exhaustive::{Workers, count_inputs};
pub use profile::Profile;
pub use sampler::Sampler;
pub use slack::jump_feeds;
pub use tally::MOST_NEAR_JUMP_MISSES;

use super::{Coverage, Criterion, ErrorKind, Undefined, Verdict, Worst};
