//! A number field and a slider for each input.

use pxfm::{f_exp10, f_log10};
use serde::Serialize;

use crate::base::decimal::short_decimal;
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::driver::figures;
use crate::driver::plot::subject::jitter;
use crate::formula::{Formula, Input, TURN, Triple};
use crate::verify::reference::values_at;

/// A slider's step is the largest power of ten that gives at least this many.
const FEWEST_STEPS: f64 = 100.0;
/// How far from 0 an input with no range is shown, as in a graphing calculator.
const ASSUMED_WINDOW: f64 = 10.0;
/// In search of one that meets the `where`.
const STARTS_TRIED: usize = 64;

/// Its numbers are text, as a field holds them.
#[derive(Debug, Serialize)]
pub struct Control {
    /// A vector or a rotator has three, such as `here.x`.
    pub name: String,
    pub low: String,
    pub high: String,
    pub start: String,
    /// The slider's least and greatest value and its step. The ends are round, so they may be just outside the range.
    pub slider: [String; 3],
}

pub fn controls(formula: &Formula) -> Vec<Control> {
    // Inputs that all started in the middle would often cancel out.
    let point = |attempt: usize| {
        // Without the square, the attempts would all lie on one line.
        let share = |index: usize| jitter((index + 1) * (1 + attempt * (attempt + index)));
        Vec::from_iter(formula.inputs.iter().enumerate().map(|(index, input)| round_value(input, share(index))))
    };
    let is_admitted = |point: &Vec<f64>| {
        formula.condition.as_ref().is_none_or(|own| values_at(formula, point)[own.node.index()] == 1.0)
    };
    let start = (0..STARTS_TRIED).map(point).find(is_admitted).unwrap_or_else(|| point(0));
    formula.inputs.iter().zip(start).map(|(input, start)| control(input, start)).collect()
}

/// What the slider and the curve cover. All of a range that is only assumed would show nothing of a curve's shape.
pub(super) fn window(input: &Input) -> Interval {
    let is_angle = input.component.is_some_and(|component| component.of == Triple::Rotator);
    let reach = if input.declared {
        f64::INFINITY
    } else if is_angle {
        TURN / 2.0
    } else {
        ASSUMED_WINDOW
    };
    Interval::new(input.low.max(-reach), input.high.min(reach))
}

/// About `share` of the way along the window.
fn round_value(input: &Input, share: f64) -> f64 {
    let Interval { low, high, .. } = window(input);
    let value = short_decimal(low + share * (high - low), (high - low) / 50.0).clamp(low, high);
    if input.ty == Scalar::Float { value } else { value.round() }
}

fn control(input: &Input, start: f64) -> Control {
    let Interval { low, high, .. } = window(input);
    let step = if high > low { f_exp10(f_log10((high - low) / FEWEST_STEPS).floor()) } else { 1.0 };
    let step = if input.ty == Scalar::Float { step } else { step.max(1.0) };
    // The f32 for an end such as 0.1 is a little beyond it, which must not add a step.
    let ends = [(low / step + 1e-3).floor() * step, (high / step - 1e-3).ceil() * step];
    let text = |value: f64| field_text(value, input);
    Control {
        name: figures::component_name(&input.name, input.component),
        low: text(input.low),
        high: text(input.high),
        start: text(start),
        slider: [ends[0], ends[1], step].map(text),
    }
}

/// A truth value is 0 or 1.
pub fn field_text(value: f64, input: &Input) -> String {
    if input.ty == Scalar::Float { figures::value(value, input.ty) } else { figures::value(value.round(), Scalar::Int) }
}
