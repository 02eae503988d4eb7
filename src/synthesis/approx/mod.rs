//! Finds the approximations of one call, and measures what each costs and how accurate it is.

mod allowance;
mod approximation;
mod basis;
mod candidate_set;
mod constraints;
mod grid;
mod piece;
mod piecewise;
mod polish;
mod shape;
mod spline;

pub use allowance::{Allowance, AllowedAt, FINEST};
pub use approximation::Approximation;
pub use basis::Basis;
pub use candidate_set::{Candidate, CandidateSet, Probes};
pub use constraints::{Pin, whole_at};
pub use grid::{Problem, spread};
pub use shape::Shape;

use crate::games::Costs;
use crate::program::Native;
use crate::synthesis::builder::Abilities;
use crate::synthesis::{Method, Reduction};

/// What a search may use, and when it may stop.
#[derive(Clone, Copy, Debug)]
pub struct FitOptions {
    pub abilities: Abilities,
    pub method: Method,
    pub terms: Option<usize>,
    pub reduction: Reduction,
    /// There is a number of terms and no tolerance, so each function takes its textbook form.
    pub textbook: bool,
    /// The error ratio, which is the error over the allowed error, that is small enough.
    pub goal_ratio: f64,
    pub most_pieces: usize,
    /// Another call has the same argument, so a dearer candidate may win by sharing its work.
    pub has_sibling: bool,
    /// Fits keep their landmarks, limits and direction, and meet without a step.
    pub behaves: bool,
    /// Intervals must show that a fit has no pole. One that they cannot rule out hides the bounds of all that follows.
    pub divides_plainly: bool,
    /// The function means nothing between whole numbers, as the partial results of a sum do not.
    pub has_whole_argument: bool,
}

impl FitOptions {
    /// Whether the game's own function may stand in for a series or a fit.
    pub fn allows(&self, native: Native) -> bool {
        self.method == Method::Auto && self.abilities.has(native)
    }

    fn costs(&self) -> Costs {
        self.abilities.target.costs
    }

    /// How many operations past the cheapest sufficient candidate are still worth a look.
    fn slack(&self) -> u32 {
        if self.has_sibling { 3 } else { 0 }
    }

    /// Whether only the bases that a function names itself may be used.
    pub fn is_classic(&self) -> bool {
        self.textbook || self.method == Method::Taylor
    }
}
