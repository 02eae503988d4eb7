//! Range reductions: they bring an argument into the short range where a kernel is cheap.

mod fold;
mod ladder;
mod looped;
mod periodic;
mod wrap;

pub use fold::Fold;
pub use ladder::Ladder;
pub use ladder::Progression::{Linear, Octaves};
pub use looped::subtract_in_loops;
pub use periodic::{Reducer, within_cap};
pub use wrap::{Period, Wrap, is_odd};
