//! Reduction by comparisons, for a range of only a few periods.

use crate::base::interval::Interval;
use crate::synthesis::approx::Shape;
use crate::synthesis::builder::Value;

/// Each window is a branch with its own code, so beyond this a reduction through an integer wins.
const MOST_WINDOWS: f64 = 5.0;

/// Windows of one length that cover a range, each centred on `origin + number * length`.
#[derive(Clone, Debug)]
pub struct Fold {
    first: f64,
    origin: f64,
    length: f64,
    breakpoints: Vec<f64>,
    /// Subtracts a centre that f32 cannot hold in two parts.
    precise: bool,
}

impl Fold {
    pub fn covering(range: Interval, origin: f64, length: f64, precise: bool) -> Option<Self> {
        // An end that only touches the next window stays in its own.
        let first = ((range.low - origin) / length + 0.5 + 1e-4).floor();
        let last = ((range.high - origin) / length + 0.5 - 1e-4).floor().max(first);
        let breakpoint = |index: usize| origin + (first + index as f64 + 0.5) * length;
        let breakpoints = (0..(last - first) as usize).map(breakpoint);
        (last - first < MOST_WINDOWS).then(|| Self {
            first,
            origin,
            length,
            breakpoints: breakpoints.collect(),
            precise,
        })
    }

    pub fn is_single(&self) -> bool {
        self.breakpoints.is_empty()
    }

    /// The bounds of the distance from a centre.
    pub fn window(&self) -> Interval {
        Interval::around_zero(self.length * 0.5002) // Half a window, and twice the 1e-4 of `covering`.
    }

    pub fn mirrored<'b>(&self, x: Value<'b>) -> Value<'b> {
        self.apply(x, true, &|distance, _| vec![distance])[0]
    }

    /// Calls `arm` with the distance from the window's centre, negated in odd windows if `mirror` is set,
    /// and with whether the window is odd.
    pub fn apply<'b>(
        &self,
        x: Value<'b>,
        mirror: bool,
        arm: &dyn Fn(Value<'b>, bool) -> Vec<Value<'b>>,
    ) -> Vec<Value<'b>> {
        x.to_float().select(&self.breakpoints, &|index, x| {
            let number = self.first + index as f64;
            let (centre, is_odd) = (self.origin + number * self.length, number % 2.0 != 0.0);
            let centre = if centre.abs() < self.length * 1e-12 { 0.0 } else { centre }; // The rounding of f64.
            let distance = match Shape::from_origin(centre, self.precise) {
                Shape::Binary(_, inner, _) if mirror && is_odd && *inner == Shape::X => centre - x,
                shape if mirror && is_odd => -shape.evaluate(x),
                shape => shape.evaluate(x),
            };
            arm(distance, is_odd)
        })
    }
}
