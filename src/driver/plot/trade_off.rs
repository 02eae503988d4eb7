//! Cost against error, for the rows of a comparison.

use plotters::prelude::*;

use super::panel::{ALARM, ALLOWED, CURVE, Drawn, INK, Panel, Symbol};
use super::scale::Scale;
use super::{error_name, limit};
use crate::driver::compare::{Kind, Ranking, Row};
use crate::driver::report::ErrorKind;

pub fn draw(panel: &mut Panel, table: &Ranking, target: &str) -> Drawn {
    let (across, up) = scales(table);
    let mut lines = vec!["Lower and further left is better. The number by a point is its terms.".to_owned()];
    let edges = [
        table.rows.iter().any(|row| row.max_error == 0.0).then_some("A point on the bottom edge has no error."),
        table.rows.iter().any(|row| !row.is_usable()).then_some("A point on the top edge has no finite result."),
    ];
    lines.push(Vec::from_iter(edges.into_iter().flatten()).join(" "));
    panel.heading(&format!("Cost and error of {} on {target}", table.title), &lines)?;
    let mut chart = panel.chart((across, "operations"), (up, &format!("largest {}", error_name(table.error_kind))))?;
    let place = |row: &Row| (f64::from(row.operations), row.max_error.clamp(up.low, up.high));

    if limit(table.held_to) > 0.0 {
        let (corners, shade) = ([(across.low, up.low), (across.high, limit(table.held_to))], ALLOWED.mix(0.18));
        chart.draw_series([Rectangle::new(corners, shade.filled())])?;
        panel.explain(Symbol::Patch(shade), "within tolerance")?;
    }
    for row in table.rows.iter().filter(|row| row.unbeaten) {
        panel.symbol(Symbol::Ring(INK), panel.pixel(&chart, place(row)))?;
    }
    panel.explain(Symbol::Ring(INK), "unbeaten")?;
    let mut scripts = 0;
    // The first rows are those that `auto` picks, and they go on top.
    let series = Vec::from_iter(table.rows.chunk_by(|a, b| a.kind == b.kind && a.terms.is_some()));
    let (sized, single): (Vec<&[Row]>, Vec<&[Row]>) = series.into_iter().partition(|rows| rows[0].terms.is_some());
    for rows in sized.into_iter().chain(single) {
        let (kind, colour) = (rows[0].kind, colour(rows[0].kind));
        chart.draw_series([PathElement::new(Vec::from_iter(rows.iter().map(place)), colour.mix(0.6))])?;
        let letter = char::from(b'A' + scripts % 26);
        for row in rows {
            let (x, y) = panel.pixel(&chart, place(row));
            panel.symbol(Symbol::Dot(colour), (x, y))?;
            // Series often cross, so each has its own side for labels.
            let (text, at) = match (row.terms, kind) {
                (Some(terms), Kind::Taylor) => (terms.to_string(), (x + 13, y - 12)),
                (Some(terms), Kind::Minimax) => (terms.to_string(), (x + 16, y)),
                (Some(terms), _) => (terms.to_string(), (x - 16, y)),
                (None, Kind::Script) => (letter.to_string(), (x, y - 16)),
                (None, Kind::Native) => (row.name.clone(), (x, y - 16)),
                (None, _) if row.max_error == 0.0 => (row.name.clone(), (x + 40, y - 12)),
                (None, _) => (row.name.clone(), (x - 8, y + 17)),
            };
            panel.label(&text, at, colour)?;
        }
        if kind == Kind::Script {
            let file = rows[0].name.rsplit(['/', '\\']).next().unwrap_or_default();
            panel.explain(Symbol::Dot(colour), &format!("{letter}: {file}"))?;
            scripts = scripts % 26 + 1;
        } else {
            panel.explain(Symbol::Dot(colour), kind.name())?;
        }
    }
    Ok(())
}

fn scales(table: &Ranking) -> (Scale, Scale) {
    let costliest = table.rows.iter().map(|row| row.operations).max().unwrap_or(0);
    let across = Scale { is_whole: true, ..Scale::linear(0.0, f64::from(costliest) * 1.05 + 1.0) };
    let errors = table.rows.iter().filter(|row| row.is_usable()).map(|row| row.max_error);
    let errors = errors.chain([limit(table.held_to)]).filter(|&error| error > 0.0);
    let (least, most) = (errors.clone().reduce(f64::min), errors.reduce(f64::max));
    let up = Scale::decades(least.unwrap_or(1.0), most.unwrap_or(1.0));
    (across, Scale { is_percentage: table.error_kind == ErrorKind::Relative, ..up })
}

fn colour(kind: Kind) -> RGBColor {
    match kind {
        Kind::Native => RGBColor(0, 120, 80),
        Kind::Auto => INK,
        Kind::NoNative => RGBColor(120, 120, 120),
        Kind::Taylor => RGBColor(214, 120, 0),
        Kind::Minimax => CURVE,
        Kind::Rational => RGBColor(160, 70, 170),
        Kind::Script => ALARM,
    }
}
