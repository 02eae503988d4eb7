//! Searches for the inputs at which one script is worst.
//!
//! Fixed samples and the script's own boundaries give peaks. Each is climbed, which finds the top of a smooth error.
//! Rounding adds noise that no climb can follow, so the zones round the peaks are then sampled at random.

use std::collections::BTreeSet;

use super::bisect::{Bracket, narrow};
use super::peaks::{Peak, distinct, rank, stretch_peaks};
use super::points::{Points, thinned};
use super::random::Random;
use super::sample::Sample;
use super::sampler::Ground;
use super::tally::{Scores, Tally};
use super::{Coverage, Verdict};
use crate::base::float::{binade, power_of_two};
use crate::verify::machine::Run;

const BOUNDARIES: usize = 96;
const PEAKS: usize = 32;
/// Each point works out every output, so with many outputs each gets fewer peaks.
const PEAKS_IN_ALL: usize = 12 * PEAKS;
const POINTS_PER_SWEEP: usize = 4096;
/// With more inputs, each gets so few of a sweep's points that they are best spent on one peak.
const MANY_INPUTS: usize = 21;
const SWEEPS: std::ops::Range<usize> = 8..20;
/// A sweep that gains less than this factor has reached the top.
const GAIN: f64 = 1.001;
const POINTS_PER_ROUND: usize = 8192;
const NEIGHBOURS: usize = 1024;
/// How many of the highest points that the hot zones give become centres of zones themselves.
const NEW_CENTRES: usize = 50;

#[derive(Clone, Copy)]
enum Objective {
    Output(usize),
    Operations,
}

pub struct WorstCaseSearch<'a> {
    ground: &'a Ground<'a>,
    tally: Tally<'a>,
    random: Random,
    /// The share of the usual number of points to spend.
    effort: f64,
    peaks: Vec<Vec<Peak>>,
    costliest: Vec<Peak>,
}

impl<'a> WorstCaseSearch<'a> {
    pub fn new(ground: &'a Ground, tally: Tally<'a>, effort: f64) -> Self {
        let peaks = vec![Vec::new(); tally.verdict.outputs.len()];
        Self { ground, tally, random: Random::new(3), effort, peaks, costliest: Vec::new() }
    }

    /// Tries a fixed sample, and both sides of some of the script's boundaries within it.
    pub fn survey(&mut self, sample: &Sample) {
        if self.tally.is_stuck() {
            return;
        }
        let run = self.gather_peaks(sample);
        let brackets = self.boundaries(&sample.points, &run);
        if !brackets.is_empty() && !self.tally.is_stuck() {
            self.straddle(brackets);
        }
    }

    pub fn finish(mut self, hot_rounds: usize) -> Verdict {
        let outputs = Vec::from_iter((0..self.peaks.len()).filter(|&output| !self.tally.repeats_previous(output)));
        self.effort /= (outputs.len() as f64).sqrt();
        let most_peaks = (PEAKS_IN_ALL / outputs.len().max(1)).clamp(2, PEAKS);
        for output in outputs {
            let candidates = std::mem::take(&mut self.peaks[output]);
            let mut peaks = distinct(&self.ground.space, candidates, most_peaks);
            self.climb(Objective::Output(output), &mut peaks, self.effort);
            self.sample_hot_zones(output, &peaks, hot_rounds);
        }
        self.finish_with_cost()
    }

    /// Seeks only the dearest path.
    pub fn finish_with_cost(mut self) -> Verdict {
        rank(&mut self.costliest);
        if self.costliest.len() > 1 {
            let mut costliest: Vec<Peak> = self.costliest.iter().take(2).cloned().collect();
            self.climb(Objective::Operations, &mut costliest, self.effort / 8.0);
        }
        self.tally.finish(Coverage::Sampled)
    }

    fn gather_peaks(&mut self, sample: &Sample) -> Run {
        let scores = self.tally.score(sample);
        for (peaks, scores) in self.peaks.iter_mut().zip(&scores.outputs) {
            peaks.extend(stretch_peaks(&sample.points, scores));
        }
        let operations = &scores.run.operations;
        let indices = || 0..operations.len();
        let extremes =
            [indices().max_by_key(|&index| operations[index]), indices().min_by_key(|&index| operations[index])];
        let peak = |index: usize| Peak { score: operations[index].into(), point: sample.points.get(index) };
        self.costliest.extend(extremes.into_iter().flatten().map(peak));
        scores.run
    }

    /// Neighbours between which the script takes another path: first one of each sort, then an even choice.
    fn boundaries(&self, points: &Points, run: &Run) -> Vec<Bracket> {
        let quota = scaled(BOUNDARIES, self.effort);
        let mut brackets = Vec::new();
        for (kind, marks) in [&run.branches, &run.conversions].into_iter().enumerate() {
            let changes: Vec<usize> = (1..marks.len()).filter(|&index| marks[index - 1] != marks[index]).collect();
            let mut sorts = BTreeSet::new();
            let mut novel = thinned(&changes, 16 * quota);
            novel.retain(|&index| sorts.insert((marks[index - 1], marks[index])));
            let chosen: BTreeSet<usize> =
                [thinned(&novel, quota), thinned(&changes, quota / 2)].concat().into_iter().collect();
            brackets.extend(
                chosen.into_iter().map(|index| Bracket::after(points, index - 1, marks[index - 1].into(), kind)),
            );
        }
        brackets
    }

    fn straddle(&mut self, mut brackets: Vec<Bracket>) {
        let space = &self.ground.space;
        narrow(space, &mut brackets, |points, kinds| {
            let run = (self.tally.subject)(points);
            kinds
                .iter()
                .enumerate()
                .map(|(index, &kind)| [&run.branches, &run.conversions][kind][index].into())
                .collect()
        });
        let mut points = space.no_points();
        for bracket in &brackets {
            points.push(&bracket.near);
            space.push_beside(&mut points, &bracket.far, &mut self.random);
        }
        self.gather_peaks(&Sample::new(&self.ground.reference, points));
    }

    /// Searches along one input at a time and then along all, spending more and more on the highest peaks.
    fn climb(&mut self, goal: Objective, peaks: &mut [Peak], effort: f64) {
        let inputs = self.ground.space.axes.len();
        let points_per_line = scaled((POINTS_PER_SWEEP / inputs).min(1024), effort);
        let fewest_climbers = if inputs > MANY_INPUTS { 1 } else { 4 };
        let mut climbers = peaks.len().min(points_per_line / 16 + 1);
        for sweep in 0..SWEEPS.end {
            let Some(before) = peaks.first().map(|peak| peak.score).filter(|_| !self.tally.is_stuck()) else { return };
            let lines = (0..inputs).filter(|_| inputs > 1).map(Some).chain([None]);
            for line in lines {
                self.search_line(goal, &mut peaks[..climbers], line, points_per_line / climbers);
            }
            peaks.sort_by(|a, b| b.score.total_cmp(&a.score));
            if sweep >= SWEEPS.start && peaks[0].score <= before * GAIN {
                return;
            }
            if sweep % 2 == 1 && climbers > fewest_climbers {
                climbers /= 2;
            }
        }
    }

    /// Moves each peak to the best of `tries` points that differ in the input `line`, or else in any.
    fn search_line(&mut self, goal: Objective, peaks: &mut [Peak], line: Option<usize>, tries: usize) {
        let Ground { space, scatter, reference, .. } = self.ground;
        let random = &mut self.random;
        let mut points = space.no_points();
        for Peak { point, .. } in peaks.iter() {
            for attempt in 0..tries {
                match line {
                    Some(moved) => points.push_with(|input| match attempt % 2 {
                        _ if input != moved => point[input],
                        0 => scatter.any_value(input, random),
                        _ => space.axes[input].nudge(point[input], 3..22, random),
                    }),
                    // Ridges often run through the origin: an angle's error depends on the ratio of its inputs.
                    None if point.len() > 1 && attempt % 3 == 0 => {
                        let factor = 1.0 + random.signed() * random.scale(0..12);
                        points.push_with(|input| space.axes[input].snap(point[input] * factor));
                    }
                    None if point.len() > 1 && attempt % 3 == 1 => {
                        let moved = random.below(point.len());
                        // A sum rounds worst where it has just passed a power of two.
                        let octave = power_of_two(binade(scatter.any_value(moved, random).abs().max(1.0)));
                        let value = octave * (1.0 + random.signed() * random.scale(0..14));
                        let value = space.axes[moved].snap(value.copysign(random.signed()));
                        space.push_along_ridge(&mut points, point, moved, value);
                    }
                    None => space.push_near(&mut points, point, 5..25, random),
                }
            }
        }
        let sample = Sample::new(reference, points);
        let Scores { outputs, run } = self.tally.score(&sample);
        for (index, origin) in sample.origins.iter().enumerate() {
            let score = match goal {
                Objective::Output(output) => outputs[output][index],
                Objective::Operations => run.operations[index].into(),
            };
            let peak = &mut peaks[origin / tries];
            if score > peak.score {
                *peak = Peak { score, point: sample.points.get(index) };
            }
        }
    }

    fn sample_hot_zones(&mut self, output: usize, peaks: &[Peak], rounds: usize) {
        let Ground { space, reference, .. } = self.ground;
        let mut highest: Vec<Peak> = Vec::new();
        for round in 0..rounds {
            if peaks.is_empty() || self.tally.is_stuck() {
                break;
            }
            let mut points = space.no_points();
            // The peaks keep a part of every round, in case the highest noise so far is a fluke.
            let centres: Vec<&Peak> = peaks.iter().chain(&highest).collect();
            let tries = scaled(POINTS_PER_ROUND, self.effort).div_ceil(centres.len());
            // Along one input, a narrow zone soon runs out of floats that have not been tried.
            let halvings = if space.axes.len() > 1 || round % 4 == 0 { 4..14 } else { 4..9 };
            for centre in centres {
                (0..tries)
                    .for_each(|_| space.push_near(&mut points, &centre.point, halvings.clone(), &mut self.random));
            }
            // At the foot of a root, the error is largest within a few floats of where it is found.
            for peak in highest.first().into_iter().chain(peaks.first()).filter(|_| space.axes.len() > 1) {
                for reach in (0..scaled(NEIGHBOURS, self.effort)).map(|index| 1 << (index % 5)) {
                    let mut steps = || self.random.below(2 * reach + 1) as i64 - reach as i64;
                    points.push_with(|input| space.axes[input].step(peak.point[input], steps()));
                }
            }
            let sample = Sample::new(reference, points);
            let scores = &self.tally.score(&sample).outputs[output];
            highest.extend(stretch_peaks(&sample.points, scores));
            rank(&mut highest);
            highest.truncate(NEW_CENTRES);
        }
    }
}

pub fn scaled(count: usize, effort: f64) -> usize {
    ((count as f64 * effort) as usize).max(16)
}
