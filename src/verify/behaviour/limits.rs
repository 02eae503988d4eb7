//! The bounds of the exact formula, which no result may pass.

use super::sweeps::Sweep;
use super::{CheckedProperties, Conduct, Lapse, Property, noise};
use crate::base::decimal::as_short;
use crate::base::float::{EXACT_INTEGERS, MODERATE, UNIT_ROUNDOFF, Width, to_f32};
use crate::base::interval::Interval;
use crate::formula::Tolerance;
use crate::verify::machine::{Machine, Run};
use crate::verify::proof::Oracle;
use crate::verify::sampling::{Points, Sample, Sampler, run};

/// Each round of the search for a peak looks at this many points, in a stretch an eighth as long as the last.
const ZOOM_POINTS: usize = 17;
const ZOOM_ROUNDS: usize = 6;
/// With several inputs, this many points climb for this many rounds, unless there are more inputs or outputs than this.
const CLIMBERS: usize = 8;
const CLIMB_ROUNDS: u32 = 12;
const MOST_CLIMBED: usize = 16;
/// This many points stay in the processor's cache.
const BATCH: u64 = 1 << 11;

/// The round number that a curve with this `extreme` reaches or tends to: a whole number up to `noise` beyond it, or
/// the extreme itself if it has four digits or fewer. `outward` is 1 for a maximum and -1 for a minimum.
pub fn round_limit(extreme: f64, outward: f64, noise: f64) -> Option<f64> {
    // The rounding of f32 must not carry a whole extreme on to the next whole number.
    let whole = (extreme * outward - (1e-7 * extreme.abs()).min(1e-3)).ceil() * outward + 0.0;
    let is_near = (whole - extreme).abs() <= noise.min(0.01);
    as_short(extreme).filter(|short| short.abs() > noise).or(is_near.then_some(whole)).map(to_f32)
}

/// The least and the greatest exact value of one output.
pub(super) struct ExactBounds([Extreme; 2]);

struct Extreme {
    value: f64,
    /// It is at a corner or on a smooth peak, and not merely the best of the samples.
    is_settled: bool,
    rounding_bound: f64,
}

impl ExactBounds {
    pub fn new(sampler: &Sampler, special: &Sample, sweeps: &[Sweep], output: usize) -> Self {
        let samples = [special, sampler.probe_sample()].into_iter().chain(sweeps.iter().map(|sweep| &sweep.sample));
        Self([-1.0, 1.0].map(|outward| {
            let (mut best, mut place) = (f64::NEG_INFINITY, None);
            for sample in samples.clone() {
                for (index, value) in sample.exact[output].iter().map(|value| value * outward).enumerate() {
                    // A tie, to the rounding of f64, goes to the special point.
                    if value - 1e-12 * value.abs() > best
                        && sample.reference_errors[output][index] <= 1e-9 * value.abs().max(1.0)
                    {
                        (best, place) = (value, Some((sample, index)));
                    }
                }
            }
            let Some((sample, index)) = place else {
                return Extreme { value: f64::NAN, is_settled: false, rounding_bound: 0.0 };
            };
            let rounding_bound = sample.rounding_bound(sampler.reference(), output)[index];
            let climbed = climbed(sampler, output, outward);
            let (value, is_settled) = match sample.points.get(index)[..] {
                _ if climbed > best + 1e-6 * best.abs() => (climbed, false),
                _ if std::ptr::eq(sample, special) => (best, true),
                [x] => peak_near(sampler, output, outward, (x, best)),
                _ => (best, false),
            };
            // Beside a pole there is no greatest value, and a guard's 0 need not lie between the two.
            Extreme { value: value * outward, is_settled: is_settled && sampler.undefined().is_empty(), rounding_bound }
        }))
    }

    /// A round limit holds strictly, and any other to within noise.
    pub fn limits(&self, tolerance: Tolerance) -> Interval {
        let limit = |Extreme { value, is_settled, rounding_bound }: &Extreme, outward: f64| {
            let noise = noise(tolerance.allowed(*value), *value);
            // Samples that come near a round number say little about a formula that goes far.
            let round = round_limit(*value, outward, if *is_settled { noise } else { noise.min(1e-4) });
            let near = is_settled.then(|| to_f32(value + outward * (noise + 2.0 * rounding_bound)));
            round.or(near).filter(|limit| limit.abs() < MODERATE.end).unwrap_or(outward * f64::INFINITY)
        };
        Interval::new(limit(&self.0[0], -1.0), limit(&self.0[1], 1.0))
    }
}

/// The highest value that is reached from the highest probes, by moving one input at a time. With several inputs, the
/// best of the samples is often a round number that the formula passes elsewhere.
fn climbed(sampler: &Sampler, output: usize, outward: f64) -> f64 {
    let (reference, space, probes) = (sampler.reference(), sampler.space(), sampler.probe_sample());
    let highest = |sample: &Sample| {
        let height = |index: usize| sample.exact[output][index] * outward;
        let is_known = |&index: &usize| sample.reference_errors[output][index] <= 1e-9 * height(index).abs().max(1.0);
        let mut known = Vec::from_iter((0..sample.len()).filter(is_known).filter(|&index| height(index).is_finite()));
        known.sort_by(|&a, &b| height(b).total_cmp(&height(a)));
        Vec::from_iter(known.into_iter().take(CLIMBERS).map(|index| (height(index), sample.points.get(index))))
    };
    if !(2..=MOST_CLIMBED).contains(&space.axes.len()) || reference.formula.outputs.len() > MOST_CLIMBED {
        return f64::NEG_INFINITY;
    }
    let mut climbers = highest(probes);
    for round in 0..CLIMB_ROUNDS {
        let (reach, mut points) = (0.5 / f64::from(1 + round % 4).powi(2), space.no_points());
        for ((_, point), moved) in climbers.iter().flat_map(|own| (0..space.axes.len()).map(move |moved| (own, moved)))
        {
            let axis = &space.axes[moved];
            for share in [-reach, 0.0, reach] {
                let place = axis.snap(point[moved] + share * axis.width());
                points.push_with(|input| if input == moved { place } else { point[input] });
            }
        }
        points.sort();
        climbers = highest(&Sample::new(reference, points));
    }
    climbers.first().map_or(f64::NEG_INFINITY, |(height, _)| *height)
}

/// The height of the peak of a formula of one input, and whether its top is flat.
fn peak_near(sampler: &Sampler, output: usize, outward: f64, (mut place, mut best): (f64, f64)) -> (f64, bool) {
    let axis = &sampler.space().axes[0];
    let (mut reach, mut lowest) = (axis.width() / 256.0, best);
    for _ in 0..ZOOM_ROUNDS {
        let xs = (0..ZOOM_POINTS)
            .map(|step| axis.snap(place + reach * (2.0 * step as f64 / (ZOOM_POINTS - 1) as f64 - 1.0)));
        let sample = Sample::new(sampler.reference(), Points::from_columns(vec![xs.collect()], ZOOM_POINTS));
        lowest = best;
        for (&x, value) in sample.points.columns[0].iter().zip(sample.exact[output].iter().map(|value| value * outward))
        {
            lowest = lowest.min(value);
            if value > best {
                (place, best) = (x, value);
            }
        }
        reach /= 8.0;
    }
    (best, best - lowest <= 1e-6 * best.abs())
}

impl CheckedProperties {
    /// With f64 steps, a limit may be passed by what rounds to it in f32. The decimal for a limit such as 0.7 does that,
    /// and so does a side over its vector's length, whose root is that of an f32.
    pub fn limits_in(&self, width: Width) -> Interval {
        let is_whole = |size: f64| size.fract() == 0.0 && size <= EXACT_INTEGERS;
        let is_strict = |size: f64| width == Width::Single || self.has_one_input && is_whole(size);
        let slack = |size: f64| if is_strict(size) || size.is_infinite() { 0.0 } else { size * UNIT_ROUNDOFF };
        Interval::new(self.limits.low - slack(self.limits.low.abs()), self.limits.high + slack(self.limits.high.abs()))
    }
}

impl Conduct {
    /// An exact value that is beyond a limit by more than its `error` shows that it is no limit at all.
    pub fn allow_for(&mut self, output: usize, exact: f64, error: f64) {
        let Some(checked) = self.checked.get_mut(output) else { return };
        let limit = match &mut checked.limits {
            Interval { low, .. } if to_f32(exact + error) < *low => std::mem::replace(low, f64::NEG_INFINITY),
            Interval { high, .. } if to_f32(exact - error) > *high => std::mem::replace(high, f64::INFINITY),
            _ => return,
        };
        if checked.limits == Interval::ANY {
            checked.properties.retain(|&property| property != Property::Limits);
        }
        self.lapses.retain(|lapse| (lapse.property, lapse.output, lapse.expected) != (Property::Limits, output, limit));
    }
}

/// Notes the first result beyond each limit.
pub(super) fn check(conduct: &mut Conduct, sample: &Sample, run: &Run, width: Width) {
    for output in 0..conduct.checked.len() {
        for (&exact, &error) in sample.exact[output].iter().zip(&sample.reference_errors[output]) {
            conduct.allow_for(output, exact, error);
        }
    }
    for (output, checked) in conduct.checked.iter().enumerate().filter(|(_, checked)| checked.limits != Interval::ANY) {
        let limits = checked.limits_in(width);
        for (index, (&got, &exact)) in run.outputs[output].iter().zip(&sample.exact[output]).enumerate() {
            let expected = checked.limits.nearest_to(got);
            let is_noted =
                |lapse: &Lapse| (lapse.property, lapse.output, lapse.expected) == (Property::Limits, output, expected);
            if !limits.contains(got)
                && !got.is_nan()
                && checked.limits.contains(to_f32(exact))
                && !conduct.lapses.iter().any(is_noted)
            {
                conduct.lapses.push(Lapse {
                    property: Property::Limits,
                    output,
                    input: sample.points.get(index),
                    expected,
                    got,
                });
            }
        }
    }
}

/// Runs a script where a proof of one output's limits asks.
pub struct LimitChecks<'a> {
    pub sampler: &'a Sampler<'a>,
    pub machine: &'a Machine,
    /// Runs only what the output needs, and has it in the column beside it.
    pub slice: (Machine, usize),
    pub output: usize,
    pub conduct: &'a mut Conduct,
}

impl LimitChecks<'_> {
    fn is_beyond(&mut self, points: &Points) -> bool {
        let limits = self.conduct.checked[self.output].limits_in(self.machine.width());
        let results = &run(&self.slice.0, points).outputs[self.slice.1];
        let beyond = Vec::from_iter((0..points.len()).filter(|&index| !limits.contains(results[index])));
        if beyond.is_empty() {
            return false;
        }
        let sample = Sample::new(self.sampler.reference(), points.select(&beyond));
        check(self.conduct, &sample, &run(self.machine, &sample.points), self.machine.width());
        sample.len() > 0
    }
}

impl Oracle for LimitChecks<'_> {
    fn count(&self, ranges: &[Interval]) -> u64 {
        self.sampler.space().within(ranges).size()
    }

    fn refutes(&mut self, points: &[Vec<f64>]) -> bool {
        self.is_beyond(&self.sampler.space().points(points))
    }

    fn try_each(&mut self, ranges: &[Interval], _: Option<usize>) -> Option<f64> {
        let space = self.sampler.space().within(ranges);
        let is_beyond = space.batches(BATCH).any(|points| self.is_beyond(&points));
        Some(if is_beyond { f64::INFINITY } else { 0.0 })
    }
}
