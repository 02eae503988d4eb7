//! What every plot has: a heading, axes, and a key on the right.
//!
//! Text is placed by hand. plotters' captions and legends measure it, and a browser would measure it differently.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::scale::Scale;
use crate::base::diagnostic::Diagnostic;

const SIZE: (u32, u32) = (960, 520);
const KEY_LEFT: i32 = 782;
const KEY_TOP: i32 = 104;
const KEY_SPACING: i32 = 24;

pub const INK: RGBColor = RGBColor(34, 34, 34);
pub const FAINT: RGBColor = RGBColor(226, 226, 226);
pub const CURVE: RGBColor = RGBColor(0, 98, 168);
pub const ALLOWED: RGBColor = RGBColor(0, 150, 100);
pub const ALARM: RGBColor = RGBColor(204, 32, 32);

pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Scale, Scale>>;
pub type Pixel = (i32, i32);

#[derive(Clone, Copy)]
pub enum Symbol {
    Patch(RGBAColor),
    Dot(RGBColor),
    Ring(RGBColor),
}

pub struct Panel<'b> {
    area: DrawingArea<SVGBackend<'b>, Shift>,
    key_entries: i32,
}

/// An SVG with a panel for each item, one below another.
pub fn stack<T>(items: &[T], draw: impl Fn(&mut Panel, &T) -> Drawn) -> Result<String, Diagnostic> {
    let mut svg = String::new();
    let draw_all = |svg: &mut String| {
        let root = SVGBackend::with_string(svg, (SIZE.0, SIZE.1 * items.len() as u32)).into_drawing_area();
        root.fill(&WHITE)?;
        for (area, item) in root.split_evenly((items.len(), 1)).into_iter().zip(items) {
            draw(&mut Panel { area, key_entries: 0 }, item)?;
        }
        root.present()
    };
    draw_all(&mut svg).map_err(|error| Diagnostic::error(format!("cannot draw the plot: {error}")))?;
    Ok(svg)
}

/// At most `most` characters, with none that XML forbids.
pub fn shortened(text: &str, most: usize) -> String {
    let is_legal = |character: &char| !character.is_control() && !matches!(character, '\u{fffe}' | '\u{ffff}');
    let kept = text.chars().filter(is_legal);
    if kept.clone().count() > most { kept.take(most - 1).chain(['…']).collect() } else { kept.collect() }
}

fn font(size: u32, colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&colour)
}

impl<'b> Panel<'b> {
    /// A title and up to two lines below it.
    pub fn heading(&self, title: &str, lines: &[String]) -> Drawn {
        self.text(&shortened(title, 84), (20, 24), font(23, INK), HPos::Left)?;
        for (line, top) in lines.iter().zip([52, 72]) {
            self.text(&shortened(line, 125), (20, top), font(16, INK), HPos::Left)?;
        }
        Ok(())
    }

    pub fn chart<'a>(&self, (x, x_name): (Scale, &str), (y, y_name): (Scale, &str)) -> Drawn<Chart<'a, 'b>> {
        let mut chart = ChartBuilder::on(&self.area)
            .margin_top(92)
            .margin_left(12)
            .margin_bottom(10)
            .margin_right(198)
            .x_label_area_size(48)
            .y_label_area_size(102)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(FAINT)
            .label_style(font(15, INK))
            .axis_desc_style(font(17, INK))
            .x_desc(x.title(&shortened(x_name, 60)))
            .y_desc(y.title(&shortened(y_name, 40)))
            .draw()?;
        Ok(chart)
    }

    /// Where a point of the chart is within this panel.
    pub fn pixel(&self, chart: &Chart, point: (f64, f64)) -> Pixel {
        let (pixel, corner) = (chart.backend_coord(&point), self.area.get_base_pixel());
        (pixel.0 - corner.0, pixel.1 - corner.1)
    }

    pub fn symbol(&self, symbol: Symbol, (x, y): Pixel) -> Drawn {
        match symbol {
            Symbol::Patch(colour) => self.area.draw(&Rectangle::new([(x - 8, y - 8), (x + 8, y + 8)], colour.filled())),
            Symbol::Dot(colour) => self.area.draw(&Circle::new((x, y), 4, colour.filled())),
            Symbol::Ring(colour) => {
                self.area.draw(&Circle::new((x, y), 8, WHITE.stroke_width(4)))?;
                self.area.draw(&Circle::new((x, y), 8, colour.stroke_width(2)))
            }
        }
    }

    pub fn label(&self, text: &str, at: Pixel, colour: RGBColor) -> Drawn {
        self.text(text, at, font(14, colour), HPos::Center)
    }

    /// Adds a line to the key.
    pub fn explain(&mut self, symbol: Symbol, meaning: &str) -> Drawn {
        let top = KEY_TOP + KEY_SPACING * self.key_entries;
        self.key_entries += 1;
        self.symbol(symbol, (KEY_LEFT + 8, top))?;
        self.text(&shortened(meaning, 22), (KEY_LEFT + 24, top), font(15, INK), HPos::Left)
    }

    fn text(&self, text: &str, at: Pixel, style: TextStyle, anchor: HPos) -> Drawn {
        self.area.draw_text(text, &style.pos(Pos::new(anchor, VPos::Center)), at)
    }
}
