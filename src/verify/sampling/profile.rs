//! The error at chosen inputs, judged as in the hunt, for averages and plots.

use std::ops::Range;

use super::points::Points;
use super::random::Random;
use super::sample::Sample;
use super::sampler::run;
use super::space::Space;
use super::{Criterion, Sampler, Worst};
use crate::verify::machine::Machine;

const EVEN_POINTS: usize = 1 << 13;
const PRECISE_CALLS: usize = 1024;

/// Some inputs and the exact values there, against which any number of scripts can be measured.
pub struct Profile<'a> {
    sampler: &'a Sampler<'a>,
    sample: Sample,
    /// How many points there were before the `where` had its say.
    offered: usize,
}

impl<'a> Profile<'a> {
    /// Each point is moved to the nearest that a script can be given.
    pub fn at(sampler: &'a Sampler, points: impl IntoIterator<Item = Vec<f64>>) -> Self {
        let space = &sampler.ground.space;
        let mut snapped = space.no_points();
        for point in points {
            snapped.push_with(|input| space.axes[input].snap(point[input]));
        }
        Self::new(sampler, snapped)
    }

    /// Every input if there are few, and otherwise an even spread.
    pub fn even(sampler: &'a Sampler) -> Self {
        Self::new(sampler, evenly_spread(&sampler.ground.space))
    }

    fn new(sampler: &'a Sampler, points: Points) -> Self {
        Self { sampler, offered: points.len(), sample: Sample::new(&sampler.ground.reference, points) }
    }

    /// With more bits for the points at which f64 is not enough.
    pub fn sharpened(self) -> Self {
        Self { sample: self.sample.sharpened(&self.sampler.ground.reference, PRECISE_CALLS), ..self }
    }

    /// One output's exact value at each point, or NaN where it has none.
    pub fn exact(&self, output: usize) -> Vec<f64> {
        self.as_offered(&self.sample.exact[output])
    }

    /// The same for a script's results.
    pub fn results(&self, machine: &Machine, output: usize) -> Vec<f64> {
        self.as_offered(&run(machine, &self.sample.points).outputs[output])
    }

    fn as_offered(&self, admitted: &[f64]) -> Vec<f64> {
        let mut values = vec![f64::NAN; self.offered];
        self.sample.origins.iter().zip(admitted).for_each(|(&at, &value)| values[at] = value);
        values
    }

    /// The error of the output whose components are `group`, at each point: negative where the script's result is too
    /// low, infinite where it has none, and `None` where the tolerance does not apply.
    pub fn errors(&self, machine: &Machine, criteria: &[Criterion], group: Range<usize>) -> Vec<Option<f64>> {
        let subject = |points: &Points| run(machine, points);
        let mut tally = self.sampler.tally(criteria, &subject);
        let results = subject(&self.sample.points);
        let is_angle = self.sampler.ground.reference.formula.outputs[group.start].is_rotator();
        let signed = |point: Worst| if point.got < point.exact && !is_angle { -point.error } else { point.error };
        let mut errors: Vec<Option<f64>> = vec![None; self.offered];
        for output in group.take(if is_angle { 1 } else { usize::MAX }) {
            for (index, point) in tally.judge_each(&self.sample, &results, output) {
                let largest = &mut errors[self.sample.origins[index]];
                if largest.is_none_or(|largest| point.error > largest.abs()) {
                    *largest = Some(signed(point));
                }
            }
        }
        for &(index, _) in results.traps.iter().filter(|(_, trap)| trap.halts()) {
            errors[self.sample.origins[index]] = Some(f64::INFINITY);
        }
        errors
    }

    /// The root of the mean square of [`Self::errors`], unless the tolerance applies at none of the points.
    pub fn rms(&self, machine: &Machine, criteria: &[Criterion], group: Range<usize>) -> Option<f64> {
        let squares = Vec::from_iter(self.errors(machine, criteria, group).iter().flatten().map(|error| error * error));
        (!squares.is_empty()).then(|| (squares.iter().sum::<f64>() / squares.len() as f64).sqrt())
    }
}

/// The first input has a point in each of many equal parts. Chance within a part keeps a period from lining up.
fn evenly_spread(space: &Space) -> Points {
    if let Some(size) = space.small_size().filter(|&size| size <= EVEN_POINTS as u64) {
        return space.enumerate(0..size);
    }
    let (mut points, mut random) = (space.no_points(), Random::new(4));
    for part in 0..EVEN_POINTS {
        points.push_with(|input| {
            let share = if input == 0 { (part as f64 + random.unit()) / EVEN_POINTS as f64 } else { random.unit() };
            space.axes[input].evenly(share)
        });
    }
    points
}
