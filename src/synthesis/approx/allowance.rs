//! The error that one call may have if nothing else in the formula has any.

use crate::base::interval::Interval;
use crate::formula::Tolerance;

/// About half an ulp, which is 3e-8 to 6e-8 of a value. Asking for less would only distort a fit.
pub const FINEST: f64 = 4e-8;
/// More make it likelier that a stretch has seen its tightest point, and fewer follow the allowance closer.
const STRETCH_SAMPLES: usize = 24;

/// Three lower bounds on the allowed error, of which the largest counts.
#[derive(Clone, Debug)]
pub struct Allowance {
    floor: Tolerance,
    /// The upper end of each stretch of the argument, and the least that is allowed in and next to it.
    stretches: Vec<(f64, f64)>,
}

/// What the outputs allow at one input.
#[derive(Clone, Copy, Debug)]
pub struct AllowedAt {
    pub argument: f64,
    pub value: f64,
    pub allowed: f64,
}

impl Allowance {
    pub fn uniform(floor: Tolerance) -> Self {
        Self { floor, stretches: Vec::new() }
    }

    /// `by_argument` is safe only if the argument alone decides what is allowed.
    pub fn under(mut samples: Vec<AllowedAt>, by_argument: bool) -> Self {
        samples.retain(|sample| sample.value.is_finite() && sample.argument.is_finite() && sample.allowed >= 0.0);
        let least = |samples: &[AllowedAt], measure: fn(&AllowedAt) -> f64| {
            samples.iter().map(measure).fold(f64::MAX, f64::min)
        };
        let absolute = least(&samples, |sample| sample.allowed);
        if absolute == f64::MAX {
            // No sample reaches this call, so nothing is known about what depends on it.
            return Self::uniform(Tolerance::DEFAULT.scaled(0.01)); // So err on the safe side.
        }
        let relative = least(&samples, |sample| sample.allowed / sample.value.abs()).clamp(FINEST, 1.0);
        samples.sort_by(|a, b| a.argument.total_cmp(&b.argument));
        let stretch = |index: usize| {
            let (start, end) = (index * STRETCH_SAMPLES, (index + 1) * STRETCH_SAMPLES);
            let with_neighbours = &samples[start.saturating_sub(4)..(end + 4).min(samples.len())];
            (samples[end.min(samples.len()) - 1].argument, least(with_neighbours, |sample| sample.allowed))
        };
        let count = if by_argument { samples.len().div_ceil(STRETCH_SAMPLES) } else { 0 };
        let stretches = (0..count).map(stretch).filter(|&(_, allowed)| allowed < f64::MAX).collect();
        Self { floor: Tolerance { absolute, relative }, stretches }
    }

    /// What is allowed wherever the call has this value.
    pub fn at_value(&self, value: f64) -> f64 {
        self.floor.allowed(value).max(FINEST * value.abs())
    }

    /// The relative error that a term with these `values` may have, when `offset` is added to it.
    pub fn relative_for(&self, values: Interval, offset: f64) -> f64 {
        let tightest = [values.low, values.high, values.nearest_to(-offset)];
        tightest.iter().map(|value| self.at_value(value + offset) / value.abs()).fold(1.0, f64::min).max(FINEST)
    }

    pub fn at(&self, argument: f64, value: f64) -> f64 {
        let stretch = self.stretches.get(self.stretches.partition_point(|&(end, _)| end < argument));
        self.at_value(value).max(stretch.map_or(0.0, |&(_, allowed)| allowed))
    }

    /// What is allowed whatever the argument.
    pub fn least(&self) -> Tolerance {
        Tolerance { relative: self.floor.relative.max(FINEST), ..self.floor }
    }
}
