//! Everything about measuring one formula that does not depend on the script.

use std::sync::OnceLock;

use super::crossings::crossings;
use super::forks::Jumps;
use super::points::Points;
use super::random::Random;
use super::sample::Sample;
use super::scatter::Scatter;
use super::space::Space;
use super::tally::{Subject, Tally};
use super::turns::closest_to_quarter_turns;
use super::worst_case::{WorstCaseSearch, scaled};
use super::{Coverage, Criterion, Undefined, Verdict, Worst, domain, roots};
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::Scalar;
use crate::formula::Formula;
use crate::verify::machine::{Machine, Run};
use crate::verify::reference::Reference;

const CORNERS: usize = 256;
const PROBE_SPREAD: usize = 1280;
const CROSSINGS: usize = 256;
const POINTS_ROUND_A_CROSSING: usize = 12;
const BULK_SPREAD: usize = 1 << 16;
/// When every point is tried, this many are held at a time.
const BATCH: u64 = 1 << 13;
/// How many high-precision calls the probes may take. Each other sample gets a part of this.
const PRECISE_CALLS: usize = 48;
/// Formulas with more nodes than this get fewer points, down to the least effort.
const FULL_EFFORT_NODES: f64 = 2000.0;
const LEAST_EFFORT: f64 = 0.1;
/// Each point works out every output, so past this many they share the points of the search that comes before a proof.
const FULL_EFFORT_OUTPUTS: f64 = 12.0;
/// Rounds of random points near the peaks: a few where a proof follows, and more where none was found and the
/// error has passed this part of the tolerance.
const HOT_ROUNDS: usize = 3;
const HOT_ROUNDS_UNPROVED: usize = 24;
pub const CLOSE_TO_TOLERANCE: f64 = 0.7;
const ROUNDING_LIMIT_EFFORT: f64 = 1.0 / 12.0;

/// The formula and its inputs, as a hunt needs them.
pub(super) struct Ground<'a> {
    pub reference: Reference<'a>,
    pub space: Space,
    pub scatter: Scatter,
    effort: f64,
}

/// Measures scripts against one formula.
pub struct Sampler<'a> {
    pub(super) ground: Ground<'a>,
    jumps: Option<Jumps>,
    crossings: Points,
    probes: Sample,
    bulk: OnceLock<Sample>,
    undefined: Vec<Undefined>,
}

impl<'a> Sampler<'a> {
    /// Fails if nothing meets the `where`, if an output has no value anywhere in range, or if an equation lacks one root.
    pub fn new(formula: &'a Formula) -> Result<Self, Diagnostic> {
        let (reference, space) = (Reference::new(formula), Space::new(formula));
        let effort = (FULL_EFFORT_NODES / reference.order.len() as f64).clamp(LEAST_EFFORT, 1.0);
        let ground = Ground { scatter: Scatter::new(&space, &reference), reference, space, effort };
        let (probes, crossings) = ground.probes();
        let reference = &ground.reference;
        if probes.len() == 0 {
            return Err(domain::nothing_admitted_error(reference));
        }
        roots::require_one(reference, &probes.points, true)?;
        let outputs = Vec::from_iter(0..formula.outputs.len());
        if let Some(&output) = outputs.iter().find(|&&output| !domain::has_value(&probes, output)) {
            return Err(domain::no_value_error(reference, &probes, output));
        }
        let undefined = domain::undefined_operations(reference, &probes, &outputs);
        let jumps = Jumps::new(reference, ground.space.is_whole() && ground.space.small_size().is_some());
        let sampler = Self { ground, jumps, crossings, probes, bulk: OnceLock::new(), undefined };
        if roots::has_any(sampler.reference()) {
            roots::require_one(sampler.reference(), &sampler.bulk().points, false)?;
        }
        Ok(sampler)
    }

    /// About 2,000 telling points that meet the `where`, as a column for each input.
    pub fn probes(&self) -> &[Vec<f64>] {
        &self.probes.points.columns
    }

    /// How many probes there are. A formula with no inputs has one, and no columns.
    pub fn probe_count(&self) -> usize {
        self.probes.len()
    }

    pub fn undefined(&self) -> &[Undefined] {
        &self.undefined
    }

    /// The errors of a form of the formula, with every literal and operation correctly rounded to f32. If it
    /// `is_thorough`, they are hunted as hard as a script's error is, and a `rot` is rounded to whole units too.
    pub fn rounding_limits(&self, form: &Formula, criteria: &[Criterion], is_thorough: bool) -> Vec<Worst> {
        let form = Reference::new(form);
        let subject = |points: &Points| round_each_step(&form, points, is_thorough);
        let mut tally = self.tally(criteria, &subject);
        tally.needs_guards = false;
        let effort = if is_thorough { 1.0 } else { ROUNDING_LIMIT_EFFORT };
        self.measure(tally, effort, || is_thorough.then(|| self.bulk())).outputs
    }

    /// The largest error ratio at the probes of what stands in for the formula, rounded in the same way.
    pub fn screen_stand_in(&self, stand_in: &Formula, criteria: &[Criterion]) -> f64 {
        let stand_in = Reference::new(stand_in);
        let subject = |points: &Points| round_each_step(&stand_in, points, false);
        let mut tally = self.tally(criteria, &subject);
        tally.needs_guards = false;
        tally.score(&self.probes);
        tally.finish(Coverage::Sampled).worst_ratio()
    }

    fn bulk(&self) -> &Sample {
        self.bulk.get_or_init(|| self.ground.bulk(&self.probes.points, &self.crossings))
    }

    /// Tries the probes only.
    pub fn screen(&self, machine: &Machine, criteria: &[Criterion]) -> Verdict {
        let subject = |points: &Points| run(machine, points);
        let mut tally = self.tally(criteria, &subject);
        tally.score(&self.probes);
        tally.finish(Coverage::Sampled)
    }

    /// The full hunt, or every input if there are few.
    pub fn sample(&self, machine: &Machine, criteria: &[Criterion]) -> Verdict {
        let subject = |points: &Points| run(machine, points);

        let mut tally = self.tally(criteria, &subject);
        let singled_out = self.ground.scatter.at_values(machine.singled_out(), &mut Random::new(4));
        if singled_out.len() > 0 && self.ground.space.small_size().is_none() {
            tally.score(&Sample::new(&self.ground.reference, singled_out));
        }
        self.measure(tally, 1.0, || Some(self.bulk()))
    }

    /// The cost of the dearest path that is found, at the machine's prices.
    pub fn highest_cost(&self, machine: &Machine, criteria: &[Criterion]) -> u32 {
        if self.ground.space.small_size().is_some() {
            return self.sample(machine, criteria).operations;
        }
        let subject = |points: &Points| run(machine, points);
        let mut search = WorstCaseSearch::new(&self.ground, self.tally(criteria, &subject), self.ground.effort);
        search.survey(&self.probes);
        subject(&self.bulk().points).operations.into_iter().fold(search.finish_with_cost().operations, u32::max)
    }

    /// Searches on from a verdict, and from the inputs that a failed proof pointed at.
    pub fn pursue(
        &self,
        machine: &Machine,
        criteria: &[Criterion],
        verdict: Verdict,
        suspects: &[Vec<f64>],
    ) -> Verdict {
        let subject = |points: &Points| run(machine, points);
        let points = self.space().points(suspects.iter().chain(verdict.outputs.iter().map(|worst| &worst.input)));
        let is_close = verdict.passes() && verdict.worst_ratio() > CLOSE_TO_TOLERANCE;
        let (rounds, effort) = if is_close { (HOT_ROUNDS_UNPROVED, 1.0) } else { (HOT_ROUNDS, 0.5) };
        let mut tally = self.tally(criteria, &subject);
        tally.verdict = verdict;
        let mut search = WorstCaseSearch::new(&self.ground, tally, effort * self.ground.effort);
        search.survey(&self.probes);
        search.survey(&Sample::new(&self.ground.reference, points));
        search.finish(rounds)
    }

    pub fn reference(&self) -> &Reference<'a> {
        &self.ground.reference
    }

    pub(crate) fn space(&self) -> &Space {
        &self.ground.space
    }

    pub(in crate::verify) fn probe_sample(&self) -> &Sample {
        &self.probes
    }

    /// About `count` of the probes.
    pub fn some_probes(&self, count: usize) -> Vec<Vec<f64>> {
        (0..self.probes.len())
            .step_by(self.probes.len().div_ceil(count))
            .map(|index| self.probes.points.get(index))
            .collect()
    }

    pub(super) fn tally<'t>(&'t self, criteria: &'t [Criterion], subject: Subject<'t>) -> Tally<'t> {
        assert_eq!(criteria.len(), self.probes.exact.len(), "each output needs a standard");
        Tally::new(&self.ground.reference, self.jumps.as_ref(), criteria, subject)
    }

    fn measure<'s>(&self, mut tally: Tally, effort: f64, bulk: impl Fn() -> Option<&'s Sample>) -> Verdict {
        let Some(size) = self.ground.space.small_size() else {
            let share = (FULL_EFFORT_OUTPUTS / self.probes.exact.len() as f64).min(1.0).sqrt();
            let mut search = WorstCaseSearch::new(&self.ground, tally, effort * share * self.ground.effort);
            search.survey(&self.probes);
            bulk().inspect(|bulk| search.survey(bulk));
            return search.finish(HOT_ROUNDS);
        };
        // The probes have had the most care where f64 is not enough. They are not counted twice.
        tally.score(&self.probes);
        let reference = &self.ground.reference;
        if self.probes.len() as u64 == size {
            tally.verdict.in_doubt = self.probes.count_in_doubt(reference);
        } else {
            tally.verdict = tally.verdict.recounted();
            for points in self.ground.space.batches(BATCH) {
                if tally.is_stuck() {
                    return tally.finish(Coverage::Sampled);
                }
                let sample = Sample::new(reference, points).sharpened(reference, PRECISE_CALLS / 16);
                tally.verdict.in_doubt += sample.count_in_doubt(reference);
                tally.score(&sample);
            }
        }
        tally.finish(Coverage::Exhaustive)
    }
}

impl Ground<'_> {
    /// The probes, and those of them that are crossings.
    fn probes(&self) -> (Sample, Points) {
        let Self { reference, space, scatter, .. } = self;
        let finished = |points: Points| Sample::new(reference, points).sharpened(reference, PRECISE_CALLS);
        if let Some(size) = space.small_size().filter(|&size| size <= 2 * PROBE_SPREAD as u64) {
            return (finished(space.enumerate(0..size)), space.no_points());
        }
        let random = &mut Random::new(1);
        let spread = scaled(PROBE_SPREAD, self.effort.sqrt());
        let mut points = scatter.corners(CORNERS, random);
        points.append(&scatter.spread(spread, random));
        if reference.formula.condition.is_some() {
            let mut admitted = Sample::new(reference, points.clone()).points;
            if admitted.len() == 0 {
                admitted = self.first_admitted(random);
                points.append(&admitted);
            }
            let known = admitted.len();
            domain::grow_admitted(reference, space, &mut admitted, spread, random);
            points.append(&admitted.select(&Vec::from_iter(known..admitted.len())));
        }
        points.sort();
        let mut crossings = crossings(reference, space, &points, scaled(CROSSINGS, self.effort));
        let base: Vec<f64> = space.axes.iter().map(|axis| axis.evenly(0.7)).collect();
        crossings.append(&closest_to_quarter_turns(reference, space, &base));
        crossings.sort();
        points.append(&crossings);
        points.sort();
        (finished(points), crossings)
    }

    fn first_admitted(&self, random: &mut Random) -> Points {
        let admitted =
            |points: Points| Some(Sample::new(&self.reference, points).points).filter(|points| points.len() > 0);
        let found = match self.space.small_size() {
            Some(_) => self.space.batches(BATCH).find_map(admitted),
            None => (0..4).find_map(|_| {
                admitted(domain::seek_admitted(&self.reference, &self.space, &self.scatter, random))
                    .or_else(|| admitted(self.scatter.spread(scaled(BULK_SPREAD / 4, self.effort), random)))
            }),
        };
        found.unwrap_or_else(|| self.space.no_points())
    }

    /// The points that a search has not seen.
    fn bulk(&self, probes: &Points, crossings: &Points) -> Sample {
        let Self { reference, space, scatter, .. } = self;
        let random = &mut Random::new(2);
        let spread = scaled(BULK_SPREAD, self.effort);
        let mut points = scatter.spread(spread, random);
        if reference.formula.condition.is_some() {
            points = Sample::new(reference, points).points;
            points.append(probes);
            domain::grow_admitted(reference, space, &mut points, spread * 3 / 4, random);
        }
        points.append(&scatter.round_numbers(random));
        for crossing in (0..crossings.len()).map(|index| crossings.get(index)) {
            space.push_beside(&mut points, &crossing, random);
            (0..POINTS_ROUND_A_CROSSING).for_each(|_| space.push_near(&mut points, &crossing, 6..26, random));
        }
        Sample::new(reference, points).sharpened(reference, PRECISE_CALLS / 3)
    }
}

fn round_each_step(form: &Reference, points: &Points, to_whole_units: bool) -> Run {
    let formula = form.formula;
    let mut outputs = vec![Vec::with_capacity(points.len()); formula.outputs.len()];
    let mut values = vec![0.0; formula.graph.len()];
    for index in 0..points.len() {
        form.round_each_step(&points.get(index), &mut values);
        for (column, output) in outputs.iter_mut().zip(&formula.outputs) {
            let value = values[output.node.index()];
            column.push(match output.ty {
                Scalar::Float => f64::from(value as f32),
                _ if to_whole_units => value.round(),
                _ => value,
            });
        }
    }
    Run { outputs, ..Run::default() }
}

pub fn run(machine: &Machine, points: &Points) -> Run {
    machine.run(&points.columns.iter().map(Vec::as_slice).collect::<Vec<_>>(), points.len())
}
