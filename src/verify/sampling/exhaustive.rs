//! Tries a script on every input.
//!
//! The inputs are cut into chunks, which the caller's [`Workers`] try a wave at a time. Every chunk of a wave starts
//! from the same record, and their verdicts are merged in order, so the result does not depend on the threads.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::OnceLock;

use super::points::Points;
use super::sample::{HARMLESS_ERROR, Sample};
use super::sampler::run;
use super::space::Space;
use super::tally::{LARGEST, Tally};
use super::{Coverage, Criterion, Sampler, Verdict};
use crate::base::diagnostic::Diagnostic;
use crate::formula::{Formula, Tolerance};
use crate::verify::machine::Machine;

/// Every f32, twice over.
const MOST_INPUTS: u64 = 1 << 33;
/// This many points stay in the processor's cache.
const BATCH: u64 = 1 << 11;
const CHUNK: u64 = 1 << 18;
const WAVE: u64 = 1 << 26;
/// How many batches of a chunk may turn to high precision, and for how many calls each.
const SHARPENED_BATCHES: usize = 4;
const PRECISE_CALLS: usize = 8;

/// Lends threads to the library, which starts none itself.
pub trait Workers: Debug + Send + Sync {
    /// Calls `task` once with each number below `count`, in any order, and returns when all are done.
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync));

    /// `done` of a function's `total` inputs have been tried. A pass starts with 0 and ends with `total`.
    fn progress(&self, _function: &str, _done: u64, _total: u64) {}
}

/// How many inputs a formula has, or a refusal if they are too many to try.
pub fn count_inputs(formula: &Formula) -> Result<u64, Diagnostic> {
    let count: f64 = Space::new(formula).axes.iter().map(|axis| axis.count() as f64).product();
    if count <= MOST_INPUTS as f64 {
        return Ok(count as u64);
    }
    let count = if count.is_finite() { format!("{count:.1e}") } else { "over 1e308".to_owned() };
    let message = format!(
        "`{}` has {count} combinations of inputs, and `--exhaustive` can try {:.1e}",
        formula.name, MOST_INPUTS as f64
    );
    Err(Diagnostic::error(message)
        .at(formula.span)
        .help("leave `--exhaustive` out to get a sampled figure, or narrow the ranges")
        .help("a float range that reaches 0 holds about 1e9 values, so make an input an `int` if it is always whole"))
}

impl Sampler<'_> {
    /// Judges every input by the rules of [`Self::sample`]. `sampled` sets a record that few batches beat, and only
    /// those need a close look.
    pub fn exhaust(
        &self,
        machine: &Machine,
        criteria: &[Criterion],
        sampled: Verdict,
        workers: &dyn Workers,
    ) -> Verdict {
        let formula = self.ground.reference.formula;
        let total = self.ground.space.axes.iter().map(|axis| axis.count()).product();
        let mut verdict = sampled.recounted();
        for wave in pieces(0..total, WAVE) {
            workers.progress(&formula.name, wave.start, total);
            let chunks: Vec<_> = pieces(wave, CHUNK).map(|numbers| (numbers, OnceLock::new())).collect();
            workers.run(chunks.len(), &|index| {
                let (numbers, outcome) = &chunks[index];
                outcome.get_or_init(|| self.try_chunk(machine, criteria, &verdict, numbers.clone()));
            });
            for (_, outcome) in chunks {
                verdict.merge(outcome.into_inner().expect("the workers run every task"));
            }
            if verdict.is_stuck() {
                break;
            }
        }
        workers.progress(&formula.name, total, total);
        verdict.coverage = if verdict.is_stuck() { Coverage::Sampled } else { Coverage::Exhaustive };
        verdict
    }

    fn try_chunk(&self, machine: &Machine, criteria: &[Criterion], record: &Verdict, numbers: Range<u64>) -> Verdict {
        let reference = &self.ground.reference;
        let subject = |points: &Points| run(machine, points);
        let mut tally = self.tally(criteria, &subject);
        tally.verdict = record.clone().recounted();
        let mut sharpened = 0;
        for numbers in pieces(numbers, BATCH) {
            let points = self.ground.space.enumerate(numbers);
            if self.passes_over(&mut tally, criteria, &points) {
                continue;
            }
            let mut sample = Sample::new(reference, points);
            if sharpened < SHARPENED_BATCHES && sample.count_in_doubt(reference) > 0 {
                sample = sample.sharpened(reference, PRECISE_CALLS);
                sharpened += 1;
            }
            tally.verdict.in_doubt += sample.count_in_doubt(reference);
            tally.score(&sample);
            if tally.is_stuck() {
                break;
            }
        }
        tally.verdict
    }

    /// Counts the points as tried, if it is plain that scoring them one by one would change nothing else.
    fn passes_over(&self, tally: &mut Tally, criteria: &[Criterion], points: &Points) -> bool {
        let reference = &self.ground.reference;
        let outputs = &reference.formula.outputs;
        // A script may take for ever where the `where` is false, and a `rot` is not compared field by field.
        if reference.formula.condition.is_some() || outputs.iter().any(|output| output.is_rotator()) {
            return false;
        }
        let (run, verdict) = ((tally.subject)(points), &mut tally.verdict);
        let mut is_plain = run.traps.is_empty();
        reference.evaluate(&points.columns, points.len(), |batch| {
            for (index, output) in outputs.iter().enumerate() {
                let bar = Bar {
                    // Every wrong result of whole inputs is counted, and not only the worst.
                    record: verdict.outputs[index].error_ratio.min(if verdict.wrong.is_empty() {
                        f64::INFINITY
                    } else {
                        1.0
                    }),
                    tolerance: criteria[index].tolerance,
                    sharpness: output.within.unwrap_or(output.default_tolerance()),
                };
                let got = &run.outputs[index][batch.points.clone()];
                is_plain &= bar.is_above(got, batch.values(output.node), batch.reference_errors(output.node));
            }
        });
        if is_plain {
            verdict.tried += points.len() as u64;
            verdict.operations = run.operations.iter().copied().fold(verdict.operations, u32::max);
        }
        is_plain
    }
}

/// What one output's results must stay under to be of no interest.
struct Bar {
    /// The largest share of the tolerance so far.
    record: f64,
    tolerance: Tolerance,
    /// The tolerance by which a doubt is harmless or not.
    sharpness: Tolerance,
}

impl Bar {
    /// Has no branch and no division, so that it is vectorised. A NaN fails every comparison.
    fn is_above(&self, got: &[f64], exact: &[f64], reference_errors: &[f64]) -> bool {
        let is_within = |amount: f64, tolerance: Tolerance, error_ratio: f64, size: f64| {
            (amount <= error_ratio * tolerance.allowed(0.0)) | (amount <= error_ratio * tolerance.relative * size)
        };
        got.iter().zip(exact).zip(reference_errors).fold(true, |all, ((got, exact), &reference_error)| {
            let size = exact.abs();
            all & (size <= LARGEST)
                & is_within((got - exact).abs(), self.tolerance, self.record, size)
                & is_within(reference_error, self.sharpness, HARMLESS_ERROR, size)
        })
    }
}

impl Verdict {
    /// Adds the verdict on later inputs. Of two equal errors, the earlier stays.
    pub(in crate::verify) fn merge(&mut self, later: Self) {
        if self.trap.is_none() || (later.is_stuck() && !self.is_stuck()) {
            self.trap = later.trap;
        }
        later.widest_skip.iter().for_each(|(error, input)| self.note_skip(*error, input));
        for (worst, other) in self.outputs.iter_mut().zip(later.outputs) {
            if other.error_ratio > worst.error_ratio {
                *worst = other;
            }
        }
        self.wrong.iter_mut().zip(later.wrong).for_each(|(wrong, later)| wrong.merge(later));
        self.operations = self.operations.max(later.operations);
        self.tried += later.tried;
        self.in_doubt += later.in_doubt;
    }
}

fn pieces(numbers: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    let end = numbers.end;
    numbers.step_by(size as usize).map(move |start| start..end.min(start + size))
}
