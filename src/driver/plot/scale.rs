//! An axis. plotters' own use the platform's logarithm, which would make a plot differ from machine to machine.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use pxfm::{f_exp10, f_log10};

use crate::base::graph::Scalar;
use crate::formula::Input;

/// An input whose ends are this many times apart gets a logarithmic axis.
const DECADES_RATIO: f64 = 1000.0;
const MOST_TICKS: f64 = 9.0;

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub is_logarithmic: bool,
    pub is_whole: bool,
    pub is_percentage: bool,
}

impl Scale {
    pub fn linear(low: f64, high: f64) -> Self {
        Self { low, high, is_logarithmic: false, is_whole: false, is_percentage: false }
    }

    /// From a power of ten below `least` to one above `most`.
    pub fn decades(least: f64, most: f64) -> Self {
        let low = f_exp10(f_log10(least / 1.2).floor()); // The 1.2 keeps points off the edges.
        let high = f_exp10(f_log10(most * 1.2).ceil());
        Self { is_logarithmic: true, ..Self::linear(low, high) }
    }

    pub fn of_input(input: &Input) -> Self {
        let Input { low, high, .. } = *input;
        let is_whole = input.ty != Scalar::Float;
        let is_logarithmic = low * high > 0.0 && (high / low).max(low / high) >= DECADES_RATIO;
        let margin = if is_whole && !is_logarithmic { 0.5 } else { 0.0 };
        Self { is_logarithmic, is_whole, ..Self::linear(low - margin, high + margin) }
    }

    /// How far along the axis `value` is, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        let value = value.max(self.low).min(self.high);
        if self.is_logarithmic {
            f_log10(value / self.low) / f_log10(self.high / self.low)
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }

    /// The inverse of [`Self::fraction`].
    pub fn at(&self, fraction: f64) -> f64 {
        if self.is_logarithmic {
            self.low * f_exp10(fraction * f_log10(self.high / self.low))
        } else {
            self.low + fraction * (self.high - self.low)
        }
    }

    /// How many values there are, if that is no more than `most`.
    pub fn few_values(&self, most: usize) -> Option<usize> {
        let count = self.high - self.low;
        (self.is_whole && !self.is_logarithmic && count <= most as f64).then_some(count as usize)
    }

    pub fn title(&self, name: &str) -> String {
        format!("{name}{}", if self.is_logarithmic { " (log scale)" } else { "" })
    }

    fn powers_of_ten(&self) -> Vec<f64> {
        let [first, last] = [self.low, self.high].map(|end| f_log10(end.abs()));
        // Rounding must not drop a tick that is on an end.
        let (first, last) = ((first.min(last) - 1e-6).ceil(), (first.max(last) + 1e-6).floor());
        let stride = ((last - first + 1.0) / (MOST_TICKS + 2.0)).ceil().max(1.0) as usize;
        (first as i32..=last as i32).step_by(stride).map(|power| f_exp10(power.into()).copysign(self.low)).collect()
    }

    /// Round numbers that cut a linear axis into no more than `most` parts.
    pub fn round_steps(&self, most: f64) -> Vec<f64> {
        let least = ((self.high - self.low) / most).max(if self.is_whole { 1.0 } else { 0.0 });
        let exponent = f_log10(least).floor();
        let digit = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * f_exp10(exponent) >= least).unwrap_or(10.0);
        let step = digit * f_exp10(exponent);
        let counts = (self.low / step - 1e-6).ceil() as i64..=(self.high / step + 1e-6).floor() as i64;
        counts.map(|count| count as f64 * step).collect()
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.fraction(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        if self.is_logarithmic { self.powers_of_ten() } else { self.round_steps(MOST_TICKS) }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let (value, sign) = if self.is_percentage { (value * 100.0, "%") } else { (*value, "") };
        // Ten digits tell any two ticks apart, and drop what multiplying by the step left behind.
        let value: f64 = format!("{value:.9e}").parse().unwrap_or(value);
        let is_short = value == 0.0 || (1e-6..1e8).contains(&value.abs());
        if is_short { format!("{value}{sign}") } else { format!("{value:e}{sign}") }
    }
}
