//! Moves one input at a time, and looks for a script that goes the wrong way or steps.

use super::special::ordinary_point;
use super::{Conduct, Lapse, Property, limits, noise};
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::verify::Criterion;
use crate::verify::machine::{Machine, Run};
use crate::verify::reference::Reference;
use crate::verify::sampling::{Bracket, Points, Sample, Sampler, Space, narrow, run, thinned};

const POINTS_FOR_ONE_INPUT: usize = 1536;
const POINTS_FOR_SEVERAL: usize = 192;
const MOST_INPUTS: usize = 8;
/// How many changes of branch are looked at in each sweep.
const MOST_BRACKETS: usize = 48;
/// A fall counts only if the formula rises at each of this many points under it, since a sweep may skip whole periods.
const CONFIRMING_POINTS: usize = 40;

pub(super) struct Sweep {
    moved: usize,
    pub is_whole: bool,
    /// In order along the input that moves.
    pub sample: Sample,
    /// For each output, whether the formula goes on past the last point as it does from the first.
    wraps: Vec<bool>,
}

pub(super) fn along_each_input(reference: &Reference, space: &Space, special: &Sample) -> Vec<Sweep> {
    let inputs = &reference.formula.inputs;
    let can_move = |&index: &usize| {
        inputs[index].ty != Scalar::Bool
            && space.axes[index].width() > 0.0
            && (inputs[index].ty == Scalar::Float || inputs[index].component.is_none())
    };
    let (count, variants) = if inputs.len() == 1 { (POINTS_FOR_ONE_INPUT, 1) } else { (POINTS_FOR_SEVERAL, 2) };
    let mut sweeps = Vec::new();
    for moved in thinned(&Vec::from_iter((0..inputs.len()).filter(can_move)), MOST_INPUTS) {
        let axis = &space.axes[moved];
        // Off the round numbers, where a formula's own jumps are.
        let shares = |count: usize| (0..count).map(move |step| (step as f64 + 0.382) / count as f64);
        let by_size = shares(count / 3).map(|share| axis.by_size(share, 1e-6 * axis.magnitude().min(1.0)));
        let mut values = Vec::from_iter(shares(count).map(|share| axis.evenly(share)).chain(by_size));
        // Rounding shows only between floats that are close together.
        let cluster = |share: f64| [0, 1, 3, 4, 7, 12, 19, 31].map(|floats| axis.step(axis.evenly(share), floats));
        values.extend(shares(count / 16).flat_map(cluster));
        values.extend([axis.low, axis.high].iter().chain(if inputs.len() == 1 {
            &special.points.columns[0][..]
        } else {
            &[]
        }));
        values.sort_by(f64::total_cmp);
        values.dedup();
        for base in (0..variants).map(|variant| ordinary_point(space, variant)) {
            let sample_at = |values: &[f64]| Sample::new(reference, line(space, &base, moved, values));
            let ends = sample_at(&wrap_points(axis.low, axis.high));
            let wraps = ends.exact.iter().map(|exact| exact[..].try_into().is_ok_and(is_repeated)).collect();
            sweeps.push(Sweep { moved, is_whole: axis.is_whole, sample: sample_at(&values), wraps });
        }
    }
    sweeps
}

/// Whether a function goes on past the end of a range as it does from the start.
pub fn wraps_round(range: Interval, function: &dyn Fn(f64) -> f64) -> bool {
    is_repeated(wrap_points(range.low, range.high).map(function))
}

fn wrap_points(low: f64, high: f64) -> [f64; 4] {
    let step = 0.13 * (high - low); // Irregular, so that no symmetry fakes a period.
    [low, high, low + step, high + step]
}

/// The ends were rounded to f32, so the values need only agree to five digits of their change.
fn is_repeated([start, end, after_start, after_end]: [f64; 4]) -> bool {
    (start - end).abs().max((after_start - after_end).abs()) < 1e-5 * (start - after_start).abs()
}

fn line(space: &Space, base: &[f64], moved: usize, values: &[f64]) -> Points {
    let mut points = space.no_points();
    values.iter().for_each(|&value| points.push_with(|input| if input == moved { value } else { base[input] }));
    points
}

pub(super) fn check(
    conduct: &mut Conduct,
    sweeps: &[Sweep],
    sampler: &Sampler,
    machine: &Machine,
    criteria: &[Criterion],
) {
    let (reference, space) = (sampler.reference(), sampler.space());
    let runs = Vec::from_iter(sweeps.iter().map(|sweep| run(machine, &sweep.sample.points)));
    let seams = Sample::new(reference, seams(sweeps, &runs, space, machine));
    let at_seams = run(machine, &seams.points);
    for (sample, run) in sweeps.iter().map(|sweep| &sweep.sample).zip(&runs).chain([(&seams, &at_seams)]) {
        limits::check(conduct, sample, run, machine.width());
    }
    for (output, checked) in conduct.checked.iter().enumerate() {
        if !checked.properties.contains(&Property::Direction) {
            continue;
        }
        let trace = |sample, run| Trace { reference, sample, run, output, criterion: criteria[output] };
        let traces = || sweeps.iter().zip(&runs).map(|(sweep, run)| (sweep, trace(&sweep.sample, run)));
        conduct.lapses.extend(traces().find_map(|(sweep, trace)| trace.fall(space, sweep.moved)));
        let pairs = (1..seams.len())
            .filter(|&far| seams.origins[far] % 2 == 1 && seams.origins[far - 1] + 1 == seams.origins[far]);
        let between_pieces = pairs.filter_map(|far| trace(&seams, &at_seams).step(far - 1, far));
        let wrapping = traces().filter(|(sweep, _)| sweep.wraps[output] && !sweep.is_whole && sweep.sample.len() > 1);
        conduct.lapses.extend(
            between_pieces.chain(wrapping.filter_map(|(sweep, trace)| trace.step(sweep.sample.len() - 1, 0))).next(),
        );
    }
}

/// Pairs of adjacent floats between which the script takes another path.
fn seams(sweeps: &[Sweep], runs: &[Run], space: &Space, machine: &Machine) -> Points {
    let paths = |run: &Run| {
        Vec::from_iter(run.branches.iter().zip(&run.conversions).map(|(&a, &b)| u64::from(a) << 32 | u64::from(b)))
    };
    let mut brackets = Vec::new();
    for (sweep, run) in sweeps.iter().zip(runs).filter(|(sweep, _)| !sweep.is_whole) {
        let paths = paths(run);
        let changes = Vec::from_iter((1..paths.len()).filter(|&index| paths[index - 1] != paths[index]));
        let bracket = |index: usize| Bracket::after(&sweep.sample.points, index - 1, paths[index - 1], 0);
        brackets.extend(thinned(&changes, MOST_BRACKETS).into_iter().map(bracket));
    }
    narrow(space, &mut brackets, |points, _| paths(&run(machine, points)));
    space.points(brackets.iter().flat_map(|bracket| [&bracket.near, &bracket.far]))
}

/// One output of a script beside its exact values.
struct Trace<'a> {
    reference: &'a Reference<'a>,
    sample: &'a Sample,
    run: &'a Run,
    output: usize,
    criterion: Criterion,
}

impl Trace<'_> {
    fn got(&self, index: usize) -> f64 {
        self.run.outputs[self.output][index]
    }

    fn exact(&self, index: usize) -> f64 {
        self.sample.exact[self.output][index]
    }

    /// A point that is further out than this is beside one of the formula's own jumps, or has no value.
    fn is_comparable(&self, index: usize) -> bool {
        (self.got(index) - self.exact(index)).abs() <= self.criterion.tolerance.allowed(self.exact(index))
    }

    /// Between two points. What f32 does to the formula as written is noise too.
    fn exceeds_noise(&self, amount: f64, points: [usize; 2]) -> bool {
        let noise = |index: usize| noise(self.criterion.tolerance.allowed(self.exact(index)), self.exact(index));
        let rounding = |index: usize| self.sample.rounding_bound(self.reference, self.output)[index];
        let excess = amount - noise(points[0]).max(noise(points[1]));
        excess > 0.0 && excess > rounding(points[0]) + rounding(points[1])
    }

    fn lapse(&self, property: Property, before: usize, at: usize) -> Lapse {
        Lapse {
            property,
            output: self.output,
            input: self.sample.points.get(at),
            expected: self.got(before),
            got: self.got(at),
        }
    }

    fn step(&self, near: usize, far: usize) -> Option<Lapse> {
        let rise = self.exact(far) - self.exact(near);
        let is_smooth =
            self.is_comparable(near) && self.is_comparable(far) && !self.exceeds_noise(rise.abs(), [near, far]);
        let is_unlike = |rise: f64| self.exceeds_noise((self.got(far) - self.got(near) - rise).abs(), [near, far]);
        // Rounding may move a small jump of the formula's own by a float.
        (is_smooth && is_unlike(rise) && is_unlike(self.rounded(far) - self.rounded(near)))
            .then(|| self.lapse(Property::NoSteps, near, far))
    }

    /// What f32 makes of the formula as written.
    fn rounded(&self, index: usize) -> f64 {
        let formula = self.reference.formula;
        let mut values = vec![0.0; formula.graph.len()];
        self.reference.round_each_step(&self.sample.points.get(index), &mut values);
        Some(values[formula.outputs[self.output].node.index()])
            .filter(|value| value.is_finite())
            .unwrap_or(self.exact(index))
    }

    /// The first place where the script has gone back from its furthest point while the formula has gone on.
    fn fall(&self, space: &Space, moved: usize) -> Option<Lapse> {
        let (mut heading, mut furthest) = (0.0, 0);
        for index in 1..self.sample.len() {
            let rise = self.exact(index) - self.exact(index - 1);
            if !self.is_comparable(index - 1) || !self.is_comparable(index) {
                (heading, furthest) = (0.0, index);
                continue;
            }
            // Where f64 sees no change, as far out on a logistic curve, the formula keeps its heading.
            if rise != 0.0 && rise.signum() != heading {
                (heading, furthest) = (rise.signum(), index - 1);
            }
            let lost = (self.got(furthest) - self.got(index)) * heading;
            if self.exceeds_noise(lost, [furthest, index])
                && self.keeps_heading(space, moved, [furthest, index], heading)
            {
                return Some(self.lapse(Property::Direction, furthest, index));
            }
            if lost <= 0.0 {
                furthest = index;
            }
        }
        None
    }

    fn keeps_heading(&self, space: &Space, moved: usize, ends: [usize; 2], heading: f64) -> bool {
        let [from, to] = ends.map(|index| self.sample.points.get(index));
        // Squares, so that no period falls in with the spacing.
        let share = |step: usize| (step * step) as f64 / (CONFIRMING_POINTS * CONFIRMING_POINTS) as f64;
        let values = (0..=CONFIRMING_POINTS)
            .map(|step| space.axes[moved].snap(from[moved] + (to[moved] - from[moved]) * share(step)));
        let sample = Sample::new(self.reference, line(space, &from, moved, &Vec::from_iter(values)));
        sample.len() > CONFIRMING_POINTS
            && sample.exact[self.output].windows(2).all(|pair| (pair[1] - pair[0]) * heading >= 0.0)
    }
}
