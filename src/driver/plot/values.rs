//! The curve itself: the exact values and the script's against one input, with the rows of any table of that input.

use plotters::prelude::*;

use super::panel::{ALLOWED, CURVE, Drawn, INK, Panel, Symbol};
use super::scale::Scale;
use super::subject::Plotted;
use crate::base::interval::Interval;
use crate::formula::{Formula, Op};
use crate::verify::Profile;

const POINTS: usize = 648;
/// More dots than this would hide the curve, so every second or third is left out.
const MOST_DOTS: usize = 96;

pub fn has_table(formula: &Formula) -> bool {
    (0..formula.inputs.len()).any(|input| !knots(formula, input).is_empty())
}

/// Of the tables that take an input as it is, those in its range.
pub fn knots(formula: &Formula, input: usize) -> Vec<f64> {
    let (graph, range) = (&formula.graph, Interval::new(formula.inputs[input].low, formula.inputs[input].high));
    let tables = graph.ids().filter_map(|id| match &graph[id].op {
        Op::Table(table) if graph[graph[id].args[0]].op == Op::Input(input) => Some(table),
        _ => None,
    });
    tables
        .flat_map(|table| table.knots.iter().copied().step_by(table.knots.len().div_ceil(MOST_DOTS)))
        .filter(|&x| range.contains(x))
        .collect()
}

pub fn draw(panel: &mut Panel, subject: &Plotted, origin: &str) -> Drawn {
    let mut fixed = subject.varying();
    let input = fixed.remove(fixed.iter().position(|&input| !knots(subject.formula, input).is_empty()).unwrap_or(0));
    let ((across, name), sampler, knots) =
        (subject.axis(input), &subject.verifier.sampler, knots(subject.formula, input));
    let evenly = (0..=POINTS).map(|step| across.at(step as f64 / POINTS as f64));
    let mut places = Vec::from_iter(evenly.chain(knots.iter().copied()).map(|x| sampler.space().axes[input].snap(x)));
    places.sort_by(f64::total_cmp);
    places.dedup();
    let profile = |places: &[f64]| Profile::at(sampler, places.iter().map(|&x| subject.point([input], [x])));
    let (along, at_knots) = (profile(&places), profile(&knots));
    let lines = Vec::from_iter(
        subject.group.clone().map(|output| [along.exact(output), along.results(&subject.machine, output)]),
    );
    let finite = lines.iter().flatten().flatten().filter(|value| (**value as f32).is_finite());
    let heights = finite.fold(Interval::EMPTY, |heights, &value| heights.hull(Interval::point(value)));
    let heights = if heights.is_empty() { Interval::ZERO } else { heights };
    // A twentieth keeps the curve off the edges.
    let margin = if heights.width() > 0.0 { heights.width() / 20.0 } else { heights.magnitude().max(1.0) };

    panel.heading(&subject.title(origin), &Vec::from_iter(subject.slice(&fixed)))?;
    let up = Scale::linear(heights.low - margin, heights.high + margin);
    let mut chart = panel.chart((across, &name), (up, &subject.output.name))?;
    for (side, (style, meaning)) in
        [(ALLOWED.mix(0.4).stroke_width(6), "exact"), (CURVE.stroke_width(2), "script")].into_iter().enumerate()
    {
        for line in &lines {
            let points = Vec::from_iter(places.iter().copied().zip(line[side].iter().copied()));
            let stretches = points.split(|point| !point.1.is_finite());
            chart.draw_series(stretches.map(|stretch| PathElement::new(stretch, style)))?;
        }
        panel.explain(Symbol::Patch(style.color), meaning)?;
    }
    for point in subject.group.clone().flat_map(|output| knots.iter().copied().zip(at_knots.exact(output))) {
        chart.draw_series(point.1.is_finite().then(|| Circle::new(point, 4, INK.filled())))?;
    }
    if knots.is_empty() { Ok(()) } else { panel.explain(Symbol::Dot(INK), "a table's row") }
}
