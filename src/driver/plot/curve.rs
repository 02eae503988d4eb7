//! Error against one input.

use plotters::prelude::*;

use super::error_name;
use super::panel::{ALARM, ALLOWED, CURVE, Chart, Drawn, Panel, Symbol};
use super::scale::Scale;
use super::subject::{Plotted, jitter};
use crate::driver::report::ErrorKind;

const COLUMNS: usize = 324;
const POINTS_PER_COLUMN: usize = 48;
/// Up to this many whole inputs get a dot each.
const MOST_DOTS: usize = 128;
/// An error this many times the tolerance would flatten the band, so its size is drawn on a logarithmic axis.
const LOGARITHMIC_EXCESS: f64 = 30.0;
/// A tolerance this many times the error would flatten the curve, so the band runs off the plot.
const DISTANT_LIMIT: f64 = 20.0;

/// The errors in a narrow stretch of the input. Drawing their extremes shows an oscillation as a band.
struct Column {
    input: f64,
    errors: Vec<f64>,
    has_failure: bool,
}

pub fn draw(panel: &mut Panel, subject: &Plotted, input: usize) -> Drawn {
    let (across, name) = subject.axis(input);
    let worst_input = subject.output.worst_point[input];
    let too_low = subject.errors([input], [[worst_input]].into_iter())[0].is_some_and(|error| error < 0.0);
    let worst = if too_low { -subject.largest_error() } else { subject.largest_error() };
    let mut columns = columns(subject, input, across);
    // The worst-case search finds spikes that an even spread misses.
    let position = (across.fraction(worst_input) * columns.len() as f64) as usize;
    let last = columns.len() - 1;
    columns[position.min(last)].add(worst);

    let largest = columns.iter().flat_map(|column| &column.errors).fold(0.0, |most, error| error.abs().max(most));
    let kind = subject.output.error_kind;
    let up = Scale { is_percentage: kind == ErrorKind::Relative, ..error_scale(largest, subject.limit()) };
    let height = |error: f64| if up.is_logarithmic { error.abs() } else { error };
    let title = format!("{}{}", if up.is_logarithmic { "size of " } else { "" }, error_name(kind));
    let mut chart = panel.chart((across, &name), (up, &title))?;

    panel.explain(Symbol::Patch(CURVE.into()), error_name(kind))?;
    if let Some(limit) = subject.limit().filter(|&limit| limit > 0.0) {
        let shade = ALLOWED.mix(0.18);
        let corners = [(across.low, (-limit).max(up.low)), (across.high, limit.min(up.high))];
        chart.draw_series([Rectangle::new(corners, shade.filled())])?;
        panel.explain(Symbol::Patch(shade), "within tolerance")?;
    }
    if across.few_values(MOST_DOTS).is_some() {
        let dots = columns.iter().filter_map(|column| Some((column.input, height(*column.errors.first()?))));
        chart.draw_series(dots.map(|dot| Circle::new(dot, 3, CURVE.filled())))?;
    } else {
        draw_envelope(&mut chart, &columns, height)?;
    }
    if columns.iter().any(|column| column.has_failure) {
        for column in columns.iter().filter(|column| column.has_failure) {
            panel.symbol(Symbol::Dot(ALARM), panel.pixel(&chart, (column.input, up.high)))?;
        }
        panel.explain(Symbol::Dot(ALARM), "no finite result")?;
    }
    if worst != 0.0 {
        let top = if worst.is_finite() { height(worst) } else { up.high };
        panel.symbol(Symbol::Ring(ALARM), panel.pixel(&chart, (worst_input, top)))?;
        panel.explain(Symbol::Ring(ALARM), "worst point")?;
    }
    Ok(())
}

impl Column {
    fn add(&mut self, error: f64) {
        if error.is_finite() { self.errors.push(error) } else { self.has_failure = true }
    }
}

fn columns(subject: &Plotted, input: usize, scale: Scale) -> Vec<Column> {
    let (count, depth) =
        scale.few_values(COLUMNS).map_or((COLUMNS, subject.depth(POINTS_PER_COLUMN)), |count| (count, 1));
    let at = |column: usize, offset: f64| scale.at((column as f64 + offset) / count as f64);
    let places = (0..count * depth).map(|index| [at(index / depth, if depth == 1 { 0.5 } else { jitter(index) })]);
    let errors = subject.errors([input], places);
    let column = |(index, errors): (usize, &[Option<f64>])| {
        let mut column = Column { input: at(index, 0.5), errors: Vec::new(), has_failure: false };
        errors.iter().flatten().for_each(|&error| column.add(error));
        column
    };
    errors.chunks(depth).enumerate().map(column).collect()
}

fn error_scale(largest: f64, limit: Option<f64>) -> Scale {
    let extent = match limit.filter(|&limit| limit > 0.0) {
        Some(limit) if largest > LOGARITHMIC_EXCESS * limit => return Scale::decades(limit / 10.0, largest),
        Some(limit) if largest == 0.0 || limit < DISTANT_LIMIT * largest => largest.max(limit),
        _ if largest == 0.0 => 1.0,
        _ => largest,
    };
    Scale::linear(-1.15 * extent, 1.15 * extent) // Leaves room for the ring.
}

/// The shape between each column's extremes, with gaps where there is no error to show.
fn draw_envelope(chart: &mut Chart, columns: &[Column], height: impl Fn(f64) -> f64) -> Drawn {
    for stretch in columns.split(|column| column.errors.is_empty()) {
        let edge = |column: &Column, extreme: fn(f64, f64) -> f64| {
            Some((column.input, column.errors.iter().map(|&error| height(error)).reduce(extreme)?))
        };
        let top = stretch.iter().filter_map(|column| edge(column, f64::max));
        let outline = Vec::from_iter(top.chain(stretch.iter().rev().filter_map(|column| edge(column, f64::min))));
        match outline[..] {
            [] => continue,
            [point, _] => chart.draw_series([Circle::new(point, 2, CURVE.filled())])?,
            _ => chart.draw_series([Polygon::new(outline.clone(), CURVE.mix(0.6).filled())])?,
        };
        chart.draw_series([PathElement::new(outline, CURVE.stroke_width(1))])?;
    }
    Ok(())
}
