//! What a script is held to, and what was found out about it.

use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::formula::Tolerance;
use crate::program::Native;
use crate::verify::WrongResults;
use crate::verify::behaviour::Conduct;
use crate::verify::machine::Trap;

/// How a figure was obtained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Coverage {
    Sampled,
    Exhaustive,
    /// A bound holds for every input.
    Proved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ErrorKind {
    Absolute,
    /// A fraction of the exact value: 0.01 for 1%.
    Relative,
    /// For `R% or A`: the largest share of the allowed error that is used, times A.
    Mixed,
}

/// What one output is held to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Criterion {
    /// [`Tolerance::EXACT`] for an `int` or a `bool`.
    pub tolerance: Tolerance,
    /// Normally 1. Where rounding to f32 alone comes near the tolerance, up to this many times as much is allowed.
    /// Infinity also leaves out the inputs at which a part of the formula overflows.
    pub loosened: f64,
    /// Whether it is loosened by the square of what rounding calls for. That is a first-order bound, and fails at a
    /// singular point.
    pub is_steep: bool,
}

impl Criterion {
    pub fn new(tolerance: Tolerance) -> Self {
        Self { tolerance, loosened: 1.0, is_steep: false }
    }

    /// The error, in the terms of [`Self::error_kind`], that has an error ratio of 1.
    pub fn unit(&self) -> f64 {
        match self.error_kind() {
            ErrorKind::Relative => self.tolerance.relative,
            _ => self.tolerance.absolute.max(Tolerance::NEGLIGIBLE),
        }
    }

    /// The terms of [`Worst::error`].
    pub fn error_kind(&self) -> ErrorKind {
        match (self.tolerance.absolute > 0.0, self.tolerance.relative > 0.0) {
            (true, true) => ErrorKind::Mixed,
            (false, true) => ErrorKind::Relative,
            (_, false) => ErrorKind::Absolute,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// By the criteria that must be met.
    pub outputs: Vec<Worst>,
    /// In the terms that are reported, which no loosening near a pole distorts. Empty until the verdict is concluded.
    pub figures: Vec<Worst>,
    pub proof: Proof,
    /// Only of a script that is within its tolerance, and is asked to behave.
    pub conduct: Option<Conduct>,
    /// The most that any input took.
    pub operations: u32,
    /// The first input found at which the script goes wrong at run time.
    pub trap: Option<(Vec<f64>, Trap)>,
    pub coverage: Coverage,
    pub tried: u64,
    /// When every input is tried: those at which the exact value is not known to a thousandth of the tolerance.
    pub in_doubt: u64,
    /// Either side of a jump was accepted within its slack, and such inputs were not noted.
    pub allows_slack: bool,
    /// For each output. Empty if an input is a float.
    pub wrong: Vec<WrongResults>,
    /// With too many whole inputs to try: whether a result is wrong right on a jump, at inputs of everyday size.
    pub misses_plain_jump: bool,
    /// The largest error that a rounding more than one step out explains, with its input.
    pub widest_skip: Option<(f64, Vec<f64>)>,
}

/// What holds for every input, where they were not all tried.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Proof {
    pub is_safe: bool,
    /// For each output, a bound on its error ratio that is at most 1. Empty if none was sought.
    pub bounds: Vec<Option<f64>>,
    /// Whether each approximation in it has a bound of its own, which only the search that chose them can say.
    pub bounds_approximations: bool,
    /// The natives whose results are taken on trust.
    pub assumes: Vec<Native>,
    /// The first thing that was neither proved nor refuted.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub claim: Claim,
    /// The range of each input where the proof stuck.
    pub ranges: Vec<Interval>,
    /// The error ratio that could not be ruled out there.
    pub bound: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    Avoids(Trap),
    /// That the output at this position is within its tolerance.
    Within(usize),
}

impl Proof {
    /// What holds whichever of two ways a game runs a script.
    fn and(self, other: Self) -> Self {
        let both = |(output, own): (usize, &Option<f64>)| Some((*own)?.max((*other.bounds.get(output)?)?));
        Self {
            is_safe: self.is_safe && other.is_safe,
            bounds: self.bounds.iter().enumerate().map(both).collect(),
            doubt: self.doubt.or(other.doubt),
            ..self
        }
    }
}

impl Verdict {
    /// From the verdicts on the same inputs, for each way in which a game may round. There is at least one.
    pub(super) fn worst_of_all(verdicts: Vec<Self>) -> Self {
        let both = |mut own: Self, mut other: Self| {
            own.wrong.iter_mut().zip(other.wrong.drain(..)).for_each(|(own, other)| own.unite(other));
            own.proof = std::mem::take(&mut own.proof).and(std::mem::take(&mut other.proof));
            own.coverage = if own.coverage == other.coverage { own.coverage } else { Coverage::Sampled };
            own.allows_slack |= other.allows_slack;
            own.misses_plain_jump |= other.misses_plain_jump;
            own.merge(Self { tried: 0, in_doubt: 0, ..other });
            own
        };
        verdicts.into_iter().reduce(both).expect("a game rounds in some way")
    }

    /// How the figure of the outputs in `group` is known, with any proved bound on their error ratio.
    pub fn coverage_of(&self, mut group: std::ops::Range<usize>) -> (Coverage, Option<f64>) {
        let bound = group.try_fold(0.0, |most: f64, output| Some(most.max((*self.proof.bounds.get(output)?)?)));
        let bound = bound.filter(|_| self.passes());
        (if bound.is_some() && self.coverage == Coverage::Sampled { Coverage::Proved } else { self.coverage }, bound)
    }

    /// Whether every claim holds for every input, by a proof or by trying them all.
    pub fn is_certain(&self) -> bool {
        let is_proved = self.coverage_of(0..self.outputs.len()).1.is_some();
        self.passes() && (is_proved || self.coverage == Coverage::Exhaustive && self.in_doubt == 0)
    }

    pub fn is_safe(&self) -> bool {
        self.trap.is_none() && (self.proof.is_safe || self.coverage == Coverage::Exhaustive)
    }

    pub fn passes(&self) -> bool {
        self.trap.is_none() && self.outputs.iter().all(|worst| worst.error_ratio <= 1.0)
    }

    /// The largest error ratio of any output, which a trap makes infinite.
    pub fn worst_ratio(&self) -> f64 {
        let ratios = self.outputs.iter().map(|worst| worst.error_ratio);
        if self.trap.is_some() { f64::INFINITY } else { ratios.fold(0.0, f64::max) }
    }

    /// The inputs at which an output is outside its tolerance.
    pub fn counterexamples(&self) -> impl Iterator<Item = &[f64]> {
        self.outputs.iter().filter(|worst| worst.error_ratio > 1.0).map(|worst| worst.input.as_slice())
    }

    /// Whether a script that passes has wrong results that another might avoid.
    pub fn could_be_bettered(&self) -> bool {
        if self.allows_slack { self.misses_plain_jump } else { self.wrong_count() > 0 }
    }

    pub(super) fn note_skip(&mut self, error: f64, input: &[f64]) {
        if error > self.widest_skip.as_ref().map_or(0.0, |(widest, _)| *widest) {
            self.widest_skip = Some((error, input.to_vec()));
        }
    }

    pub(super) fn is_stuck(&self) -> bool {
        matches!(self.trap, Some((_, Trap::EndlessLoop)))
    }
}

/// The input at which one output uses the most of its allowed error.
///
/// The three components of a `rot` have the same one, in which `got` is 0 and `exact` is the angle from there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Worst {
    /// The error over what is allowed, so that 1 or less passes. Infinite for a result that is not a finite number.
    pub error_ratio: f64,
    /// The error at this input, in the terms of [`Criterion::error_kind`].
    pub error: f64,
    pub input: Vec<f64>,
    /// NaN if the formula is undefined here, and the script should have given a finite value.
    pub exact: f64,
    pub got: f64,
}

/// An operation that has no value at some input in range.
#[derive(Clone, Debug, PartialEq)]
pub struct Undefined {
    pub node: NodeId,
    pub input: Vec<f64>,
}
