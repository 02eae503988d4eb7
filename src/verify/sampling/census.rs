//! Counts the whole inputs at which a script is wrong, with no slack beside a jump.

use std::collections::BTreeSet;

use super::columns::Columns;
use super::random::Random;
use super::sample::Sample;
use super::sampler::run;
use super::{Coverage, Criterion, Sampler, Verdict, Worst};
use crate::verify::machine::Machine;
use crate::verify::reference::Reference;

/// With at most this many combinations of whole inputs, a script must be right at every one.
const FEW_INPUTS: u64 = 4096;
/// Only among few inputs can so many be corrected.
const MOST_LISTED: usize = FEW_INPUTS as usize;
/// Enough to give a share of 0.1% to within a quarter.
const POINTS_FOR_AN_ESTIMATE: usize = 1 << 14;
/// A longer formula takes too long in high precision.
const MOST_CONFIRMED_NODES: usize = 200;

/// The results of one output that are outside its tolerance of the exact value, even if a jump excuses them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrongResults {
    /// Of the inputs tried. Once a sampled verdict is concluded, an estimate for all inputs.
    pub count: u64,
    /// In a sampled verdict that is concluded, the share of an even spread of inputs.
    pub share: f64,
    /// The furthest out. Its `error` is absolute.
    pub worst: Worst,
    /// The first that were met.
    listed: Vec<Worst>,
}

impl WrongResults {
    /// Every one, unless they are too many.
    pub fn all(&self) -> Option<&[Worst]> {
        (self.listed.len() as u64 == self.count).then_some(&self.listed)
    }

    /// `ratios` are the shares of the allowed error that the results of `output` use.
    pub(super) fn add(&mut self, reference: &Reference, sample: &Sample, output: usize, of: &Columns, ratios: &[f64]) {
        let is_confirmable =
            reference.order.len() <= MOST_CONFIRMED_NODES && reference.formula.outputs[output].is_exact();
        for index in (0..ratios.len()).filter(|&index| ratios[index] > 1.0 && of.exact[index].is_finite()) {
            let (exact, got, input) = (of.exact[index], of.got[index], || sample.points.get(index));
            // f64 takes a large quotient that is a hair from a jump to be on it. That must not condemn a right script.
            if self.count == 0 && is_confirmable && reference.precisely(&input())[output] == Some(got) {
                continue;
            }
            self.count += 1;
            let (error, error_ratio) = (if got.is_nan() { f64::INFINITY } else { (got - exact).abs() }, ratios[index]);
            let miss = || Worst { error_ratio, error, input: input(), exact, got };
            if self.listed.len() < MOST_LISTED {
                self.listed.push(miss());
            }
            if error > self.worst.error {
                self.worst = miss();
            }
        }
    }

    /// Adds those of another run on the same inputs. If either has too many to list, the larger count stands for both.
    pub(in crate::verify) fn unite(&mut self, mut other: Self) {
        if self.all().is_some() && other.all().is_some() {
            let key = |miss: &Worst| Vec::from_iter(miss.input.iter().map(|x| x.to_bits()));
            let known = BTreeSet::from_iter(self.listed.iter().map(key));
            other.listed.retain(|miss| !known.contains(&key(miss)));
            other.count = other.listed.len() as u64;
        } else {
            (other.count, other.listed) = (other.count.saturating_sub(self.count), Vec::new());
        }
        self.merge(other);
    }

    pub(super) fn merge(&mut self, later: Self) {
        self.count += later.count;
        self.listed.extend(later.listed.into_iter().take(MOST_LISTED - self.listed.len()));
        if later.worst.error > self.worst.error {
            self.worst = later.worst;
        }
    }
}

impl Verdict {
    /// Over all outputs.
    pub fn wrong_count(&self) -> u64 {
        self.wrong.iter().fold(0, |all, wrong| all.saturating_add(wrong.count))
    }

    /// Starts the counts again, before a pass that meets the same inputs.
    pub(super) fn recounted(self) -> Self {
        Self { tried: 0, in_doubt: 0, wrong: vec![WrongResults::default(); self.wrong.len()], ..self }
    }
}

impl Sampler<'_> {
    /// Whether every input is whole, and every combination is tried.
    pub fn tries_every_whole_input(&self) -> bool {
        self.ground.space.is_whole() && self.ground.space.small_size().is_some()
    }

    pub fn has_few_inputs(&self) -> bool {
        self.ground.space.is_whole() && self.ground.space.small_size().is_some_and(|size| size <= FEW_INPUTS)
    }

    /// Each of few inputs that meets the `where`, with the exact value of every output.
    pub fn exact_values(&self) -> Vec<(Vec<f64>, Vec<f64>)> {
        let (reference, space) = (&self.ground.reference, &self.ground.space);
        let sample = Sample::new(reference, space.enumerate(0..space.small_size().unwrap_or(0)));
        let row = |index: usize| (sample.points.get(index), sample.exact.iter().map(|column| column[index]).collect());
        (0..sample.len()).map(row).collect()
    }

    /// Makes the figures own up to the wrong results. A hunt seeks them out, so an even spread says how many they are.
    pub fn with_census(&self, machine: &Machine, criteria: &[Criterion], mut verdict: Verdict) -> Verdict {
        if verdict.coverage == Coverage::Sampled && verdict.wrong_count() > 0 && !verdict.is_stuck() {
            self.estimate(machine, criteria, &mut verdict.wrong);
        }
        let outputs = self.ground.reference.formula.outputs.iter().zip(&mut verdict.figures);
        for ((output, figure), wrong) in outputs.zip(&verdict.wrong) {
            if output.is_exact() && wrong.count > 0 && figure.error_ratio.is_finite() {
                figure.clone_from(&wrong.worst);
            }
        }
        verdict
    }

    fn estimate(&self, machine: &Machine, criteria: &[Criterion], hunted: &mut [WrongResults]) {
        let (space, random) = (&self.ground.space, &mut Random::new(5));
        let mut points = space.no_points();
        (0..POINTS_FOR_AN_ESTIMATE).for_each(|_| points.push_with(|input| space.axes[input].evenly(random.unit())));
        let subject = |points: &_| run(machine, points);
        let mut tally = self.tally(criteria, &subject);
        tally.score(&Sample::new(&self.ground.reference, points));
        let total: f64 = space.axes.iter().map(|axis| axis.count() as f64).product();
        for (wrong, even) in hunted.iter_mut().zip(tally.verdict.wrong) {
            let share = even.count as f64 / POINTS_FOR_AN_ESTIMATE as f64;
            wrong.merge(even);
            (wrong.count, wrong.share) = (((share * total) as u64).max(wrong.count.min(1)), share);
        }
    }

    /// Withdraws every excuse where the inputs are few.
    pub fn strictly(&self, mut verdict: Verdict) -> Verdict {
        for (output, wrong) in verdict.wrong.iter().enumerate().filter(|_| self.has_few_inputs()) {
            if wrong.count > 0 && verdict.outputs[output].error_ratio <= 1.0 {
                verdict.outputs[output] = wrong.worst.clone();
                verdict.figures[output] = wrong.worst.clone();
            }
        }
        verdict
    }
}
