//! Error against two inputs.

use plotters::prelude::*;

use super::panel::{ALARM, Drawn, FAINT, INK, Panel, Symbol};
use super::subject::{Plotted, jitter};
use crate::base::decimal::rounded_up;
use crate::driver::figures;

const CELLS: [usize; 2] = [81, 46];
const POINTS_PER_CELL: usize = 9;
/// Each colour, with its largest error as a fraction of the tolerance or of the worst error, whichever is less.
const WITHIN: [(f64, RGBColor); 5] = [
    (0.05, RGBColor(240, 247, 255)),
    (0.25, RGBColor(200, 222, 242)),
    (0.5, RGBColor(140, 188, 224)),
    (0.75, RGBColor(74, 144, 200)),
    (1.0, RGBColor(20, 90, 160)),
];
const BEYOND: [RGBColor; 4] =
    [RGBColor(254, 214, 120), RGBColor(250, 150, 60), RGBColor(224, 70, 40), RGBColor(150, 10, 40)];

/// The errors up to `most` that no earlier class takes.
struct ErrorBand {
    most: f64,
    colour: RGBColor,
    meaning: String,
}

pub fn draw(panel: &mut Panel, subject: &Plotted, inputs: [usize; 2]) -> Drawn {
    let [(across, across_name), (up, up_name)] = inputs.map(|input| subject.axis(input));
    let (columns, rows) =
        (across.few_values(CELLS[0]).unwrap_or(CELLS[0]), up.few_values(CELLS[1]).unwrap_or(CELLS[1]));
    let place = |column: f64, row: f64| (across.at(column / columns as f64), up.at(row / rows as f64));
    let depth = subject.depth(POINTS_PER_CELL);
    let places = (0..columns * rows * depth).map(|index| {
        let (cell, step) = (index / depth, ((index % depth) as f64 + 0.5) / depth as f64);
        place((cell % columns) as f64 + step, (cell / columns) as f64 + jitter(index + 1)).into()
    });
    let largest = |errors: &[Option<f64>]| errors.iter().flatten().map(|error| error.abs()).reduce(f64::max);
    let cells = Vec::from_iter(subject.errors(inputs, places).chunks(depth).map(largest));
    let classes = classes(subject, &cells);
    let colour = |cell: &Option<f64>| {
        cell.and_then(|error| classes.iter().find(|class| error <= class.most)).map_or(FAINT, |class| class.colour)
    };

    let mut chart = panel.chart((across, &across_name), (up, &up_name))?;
    for (row, cells) in cells.chunks(columns).enumerate() {
        let mut start = 0;
        // One rectangle for each run of a colour keeps the file small.
        for run in cells.chunk_by(|a, b| colour(a) == colour(b)) {
            let end = start + run.len();
            let corners = [place(start as f64, row as f64), place(end as f64, row as f64 + 1.0)];
            chart.draw_series([Rectangle::new(corners, colour(&run[0]).filled())])?;
            start = end;
        }
    }
    for class in classes.iter().rev() {
        panel.explain(Symbol::Patch(class.colour.into()), &class.meaning)?;
    }
    if cells.contains(&None) {
        panel.explain(Symbol::Patch(FAINT.into()), "excluded or undefined")?;
    }
    if subject.largest_error() > 0.0 {
        let worst = inputs.map(|input| subject.output.worst_point[input]);
        panel.symbol(Symbol::Ring(ALARM), panel.pixel(&chart, worst.into()))?;
        panel.explain(Symbol::Ring(ALARM), "worst point")?;
    }
    Ok(())
}

/// In rising order: blues within the tolerance, and warm colours beyond it.
fn classes(subject: &Plotted, cells: &[Option<f64>]) -> Vec<ErrorBand> {
    let errors = cells.iter().flatten().copied().chain([subject.largest_error()]);
    let largest = errors.clone().filter(|error| error.is_finite()).fold(0.0, f64::max);
    let limit = subject.limit().unwrap_or(f64::INFINITY);
    let class = |most: f64, colour: RGBColor| {
        let figure = figures::error(most, subject.output.error_kind);
        ErrorBand { most, colour, meaning: if most == 0.0 { "no error".to_owned() } else { format!("up to {figure}") } }
    };
    let top = rounded_up(largest).max(largest).min(limit);
    let round = |most: f64, is_last: bool| if is_last { most } else { rounded_up(most) };
    let mut classes = Vec::from(WITHIN.map(|(fraction, colour)| class(round(top * fraction, fraction == 1.0), colour)));
    if largest > limit {
        // An exact output has no tolerance to start from, and its least error is 1.
        let least = if limit > 0.0 { limit } else { largest.min(1.0) };
        for (step, colour) in (1..).zip(BEYOND) {
            let most = least * pxfm::f_pow(largest / least, f64::from(step) / BEYOND.len() as f64);
            classes
                .push(class(round(most, false).max(if step == BEYOND.len() as u32 { largest } else { 0.0 }), colour));
        }
    }
    classes.dedup_by(|later, earlier| later.most <= earlier.most);
    if errors.clone().any(f64::is_infinite) {
        classes.push(ErrorBand { most: f64::INFINITY, colour: INK, meaning: "no finite result".to_owned() });
    }
    classes
}
