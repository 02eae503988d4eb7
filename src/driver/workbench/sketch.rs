//! One output and its error against one input, for a page to draw at any size.
//!
//! A place is a fraction of its axis, from the left or from the bottom. One that has no value is NaN, and null in JSON.

use std::ops::Range;

use plotters::coord::ranged1d::ValueFormatter;
use serde::Serialize;

use super::Workbench;
use super::controls::window;
use crate::base::graph::Scalar;
use crate::driver::figures::component_name;
use crate::driver::plot::scale::Scale;
use crate::driver::plot::subject::jitter;
use crate::driver::plot::{error_name, limit, values};
use crate::driver::report::ErrorKind;
use crate::verify::Profile;

/// About one for every other pixel, and two for each.
const FEWEST_POINTS: usize = 240;
const MOST_POINTS: usize = 960;
/// Between those, the points share this many steps of the formula and the script, so that a slider is answered at once.
const STEPS: usize = 60_000;
/// Up to this many whole inputs get a dot each.
const MOST_DOTS: usize = 64;
/// So few that their labels fit on a phone.
const MOST_TICKS: f64 = 5.0;
/// The heights are cut to those of all but the highest and lowest fiftieth, widened by their own span, if the whole
/// span is this many times theirs. A pole would otherwise flatten the rest.
const POLE_RATIO: f64 = 20.0;
/// The room above and below the curve, as a part of its height.
const MARGIN: f64 = 0.06;

#[derive(Debug, Serialize)]
pub struct Sketch {
    across: SketchAxis,
    up: SketchAxis,
    error: SketchAxis,
    /// Along `across`, for each entry of the lists of heights.
    places: Vec<f32>,
    /// One for each number of the output.
    lines: Vec<SketchLine>,
    errors: Vec<f32>,
    /// The bottom and top of the errors that are allowed.
    allowed: [f32; 2],
    /// The entries to mark with a dot: a table's rows, or every value of a whole input that has few.
    dots: Vec<usize>,
    #[serde(skip)]
    subject: (usize, Range<usize>),
}

#[derive(Debug, Serialize)]
struct SketchAxis {
    title: String,
    ticks: Vec<(f32, String)>,
    #[serde(skip)]
    scale: Scale,
}

#[derive(Debug, Serialize)]
struct SketchLine {
    name: String,
    exact: Vec<f32>,
    script: Vec<f32>,
}

impl Workbench<'_> {
    /// `output` counts those of the report. The inputs but `along` are as at `point`, or as near as their ranges allow.
    pub fn sketch(&self, output: usize, along: usize, point: &[f64]) -> Sketch {
        let (formula, report) = (self.measured.formula, &self.measured.report.outputs[output]);
        let (input, group) = (&formula.inputs[along], formula.output_groups().swap_remove(output));
        let window = window(input);
        let across = Scale { is_whole: input.ty != Scalar::Float, ..spanning(window.low, window.high, 0.0) };
        let is_whole_range = (window.low, window.high) == (input.low, input.high);
        let title = component_name(&input.name, input.component)
            + if is_whole_range { "" } else { " (give it a range to see more)" };
        let knots = values::knots(formula, along);
        let places = self.places(along, &knots);
        let held = Vec::from_iter(formula.inputs.iter().zip(point).map(|(input, &value)| input.brought_in(value)));
        let points = places.iter().map(|&x| [&held[..along], &[x], &held[along + 1..]].concat());
        let profile = Profile::at(&self.verifier.sampler, points);

        let heights =
            Vec::from_iter(group.clone().map(|own| [profile.exact(own), profile.results(&self.machine, own)]));
        let first = &formula.outputs[group.start];
        let up =
            if first.ty == Scalar::Bool { spanning(0.0, 1.0, MARGIN) } else { height_scale(heights.concat().concat()) };
        let up = Scale { is_whole: first.is_exact(), ..up };
        let errors = profile.errors(&self.machine, &self.measured.criteria(), group.clone());
        let errors = Vec::from_iter(errors.into_iter().map(|error| error.unwrap_or(f64::NAN)));
        let allowed = limit(report.held_to);
        let extent = errors.iter().filter(|error| error.is_finite()).fold(allowed, |most, error| error.abs().max(most));
        let error = Scale {
            is_percentage: report.error_kind == ErrorKind::Relative,
            ..spanning(-extent, extent, 2.0 * MARGIN)
        };

        let has_few = across.few_values(MOST_DOTS).is_some();
        let axis = &self.verifier.sampler.space().axes[along];
        let is_dot = |&entry: &usize| has_few || knots.iter().any(|&knot| axis.snap(knot) == places[entry]);
        let line = |(own, [exact, script]): (usize, &[Vec<f64>; 2])| SketchLine {
            name: component_name(&formula.outputs[own].name, formula.outputs[own].component),
            exact: fractions(up, exact),
            script: fractions(up, script),
        };
        let error_ticks = if allowed > 0.0 { vec![-allowed, 0.0, allowed] } else { vec![0.0] };
        Sketch {
            across: SketchAxis::new(title, across, across.round_steps(MOST_TICKS)),
            up: SketchAxis::new(report.name.clone(), up, up.round_steps(MOST_TICKS + 1.0)),
            error: SketchAxis::new(error_name(report.error_kind).to_owned(), error, error_ticks),
            lines: group.clone().zip(&heights).map(line).collect(),
            errors: fractions(error, &errors),
            allowed: [-allowed, allowed].map(|end| fraction(error, end)),
            dots: (0..places.len()).filter(is_dot).collect(),
            places: fractions(across, &places),
            subject: (along, group),
        }
    }

    /// Where the script's results at `point` are on a sketch: across, and then the height on each line.
    /// Out of range, or beside the sketch, there is no such place.
    pub fn marker(&self, sketch: &Sketch, point: &[f64]) -> Option<(f32, Vec<f32>)> {
        let ((along, group), inside, run) = (sketch.subject.clone(), self.in_range(point)?, self.run(point));
        let heights = Vec::from_iter(group.map(|output| run.outputs[output][0]));
        let across = fraction(sketch.across.scale, inside[along]);
        (0.0..=1.0).contains(&across).then(|| (across, fractions(sketch.up.scale, &heights)))
    }

    /// In order. They are uneven, so that a quick wave shows as a band, and not as a slower wave.
    fn places(&self, along: usize, knots: &[f64]) -> Vec<f64> {
        let windows = Vec::from_iter(self.measured.formula.inputs.iter().map(window));
        let axis = self.verifier.sampler.space().within(&windows).axes.swap_remove(along);
        let steps = self.measured.formula.graph.len() + self.measured.report.operations as usize;
        let count = (STEPS / steps).clamp(FEWEST_POINTS, MOST_POINTS);
        let spread = (0..count).map(|index| axis.evenly((index as f64 + jitter(index * index)) / count as f64));
        let mut places = Vec::from_iter(spread.chain([axis.low, axis.high]).chain(knots.iter().map(|&x| axis.snap(x))));
        places.sort_by(f64::total_cmp);
        places.dedup();
        places
    }
}

impl SketchAxis {
    fn new(title: String, scale: Scale, ticks: Vec<f64>) -> Self {
        let ticks = ticks.iter().map(|tick| (fraction(scale, *tick), scale.format_ext(tick))).collect();
        Self { title, ticks, scale }
    }
}

/// With a `margin` at each end, as a part of its length. A single value gets some room.
fn spanning(low: f64, high: f64, margin: f64) -> Scale {
    let room = if high > low { margin * (high - low) } else { low.abs().max(1.0) };
    Scale::linear(low - room, high + room)
}

fn height_scale(mut heights: Vec<f64>) -> Scale {
    heights.retain(|&height| (height as f32).is_finite());
    heights.sort_by(f64::total_cmp);
    let Some(last) = heights.len().checked_sub(1) else { return spanning(0.0, 0.0, MARGIN) };
    let [lowest, low, high, highest] = [0, last / 50, last - last / 50, last].map(|index| heights[index]);
    let span = high - low;
    if span > 0.0 && highest - lowest > POLE_RATIO * span {
        return spanning(lowest.max(low - span), highest.min(high + span), MARGIN);
    }
    spanning(lowest, highest, MARGIN)
}

/// What is off the axis is put a whole length beyond it at most, where it is not seen.
fn fraction(scale: Scale, value: f64) -> f32 {
    let fraction = ((value - scale.low) / (scale.high - scale.low)).clamp(-1.0, 2.0);
    ((fraction * 1e4).round() / 1e4) as f32
}

fn fractions(scale: Scale, values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| fraction(scale, value)).collect()
}
