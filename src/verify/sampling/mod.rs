//! Compares a script with the exact formula, hunting for the worst input.

mod bisect;
mod census;
mod columns;
mod crossings;
mod degenerate;
mod domain;
mod exhaustive;
mod forks;
mod orientation;
mod peaks;
mod points;
mod profile;
mod random;
mod roots;
mod sample;
mod sampler;
mod scatter;
mod sides;
mod space;
mod spot_checks;
mod tally;
mod turns;
mod worst_case;

pub(super) use bisect::{Bracket, narrow};
pub(super) use points::{Points, thinned};
pub(super) use random::Random;
pub(super) use sample::Sample;
pub(super) use sampler::run;
pub(super) use space::Space;
pub(super) use turns::quarter_turn;

pub use census::WrongResults;
pub use exhaustive::{Workers, count_inputs};
pub use profile::Profile;
pub use sampler::{CLOSE_TO_TOLERANCE, Sampler};
pub use spot_checks::SpotChecks;

use super::{Coverage, Criterion, Undefined, Verdict, Worst};
