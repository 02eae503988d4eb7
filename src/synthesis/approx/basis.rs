//! The forms `offset + multiplier(x) * kernel(variable(x))` that a function can be fitted in.

use std::rc::Rc;

use super::grid::{Grid, Problem};
use super::{FitOptions, Shape};
use crate::base::decimal::short_decimal;
use crate::base::float::{EIGHT_ULPS, to_f32};
use crate::base::interval::Interval;
use crate::synthesis::builder::{Abilities, Number, Value};
use crate::synthesis::fit::Kernel;

#[derive(Clone)]
pub struct Basis {
    pub offset: f64,
    pub multiplier: Option<Shape>,
    pub variable: Shape,
    /// The one place where the variable may turn back.
    pub pivot: f64,
    /// The kernel's Taylor coefficients, by power.
    pub series: Option<Rc<dyn Fn(usize) -> f64>>,
    /// Completes "a polynomial ..." for a modder.
    pub wording: &'static str,
}

impl Basis {
    pub fn plain(variable: Shape, wording: &'static str) -> Self {
        Self { offset: 0.0, multiplier: None, variable, pivot: 0.0, series: None, wording }
    }

    /// In even powers of `t`, which is zero at `pivot`.
    pub fn even(t: Shape, pivot: f64) -> Self {
        Self { pivot, ..Self::plain(t.squared(), "in even powers") }
    }

    /// In odd powers of `t`, which is zero at `pivot`, where the function is `offset`.
    pub fn odd(t: Shape, pivot: f64, offset: f64) -> Self {
        Self { wording: "in odd powers", ..Self::even(t.clone(), pivot) }.times(t).plus(offset)
    }

    /// Even about `centre` in `x (x - 2 centre)`, which saves assigning `x - centre` and is less exact.
    pub fn quickly_even(centre: f64) -> Self {
        Self { pivot: centre, ..Self::plain(Shape::X * (Shape::X - 2.0 * centre), "in even powers") }
    }

    pub fn times(self, multiplier: Shape) -> Self {
        Self { multiplier: Some(multiplier).filter(|shape| *shape != Shape::Constant(1.0)), ..self }
    }

    pub fn plus(self, offset: f64) -> Self {
        Self { offset: to_f32(offset), ..self }
    }

    pub fn worded(self, wording: &'static str) -> Self {
        Self { wording, ..self }
    }

    pub fn with_series(self, coefficient: impl Fn(usize) -> f64 + 'static) -> Self {
        Self { series: Some(Rc::new(coefficient)), ..self }
    }

    pub(super) fn same_as(&self, other: &Self) -> bool {
        (self.offset, &self.multiplier, &self.variable) == (other.offset, &other.multiplier, &other.variable)
    }

    /// The operations around a kernel that reads its variable `reads` times.
    pub(super) fn overhead(&self, reads: usize, abilities: Abilities) -> u32 {
        let shapes = std::iter::repeat_n(&self.variable, reads.min(2)).chain(&self.multiplier);
        Shape::operations(shapes, abilities) + u32::from(self.multiplier.is_some()) + u32::from(self.offset != 0.0)
    }

    fn around<T: Number>(&self, x: T, kernel: T) -> T {
        let product = match &self.multiplier {
            Some(Shape::Binary(crate::program::Operator::Divide, one, divisor)) if **one == Shape::Constant(1.0) => {
                kernel.over(divisor.evaluate(x))
            }
            Some(multiplier) => multiplier.evaluate(x) * kernel,
            None => kernel,
        };
        x.constant(self.offset) + product
    }

    /// What a script gives at `x`.
    pub(super) fn result(&self, kernel: &Kernel, x: f64) -> f64 {
        self.around(x as f32, kernel.evaluate(self.variable.evaluate(x as f32))).into()
    }

    pub(super) fn write<'b>(&self, kernel: &Kernel, x: Value<'b>) -> Value<'b> {
        let x = x.to_float();
        let mut u = self.variable.evaluate(x);
        if kernel.is_fraction() {
            // Interval arithmetic overstates a variable that reads x twice, which would call for a needless guard.
            let ends = x.range.finite();
            let values = [ends.low, ends.nearest_to(self.pivot), ends.high].map(|x| self.variable.evaluate(x));
            let range = values.into_iter().map(Interval::point).fold(Interval::EMPTY, Interval::hull);
            u = u.assume(u.range.meet(range.widened(|size| size * EIGHT_ULPS))).clamped_to(kernel.safe);
        }
        self.around(x, kernel.evaluate(u))
    }
}

/// The bases that suit any function with the features that `grid` shows.
pub(super) fn general(problem: &Problem, grid: &Grid, options: &FitOptions) -> Vec<Basis> {
    let domain = grid.domain;
    let mut bases = vec![Basis::plain(Shape::X, "")];
    let centre = short_decimal(domain.middle(), domain.width() / 16.0); // Near the middle, and short to print.
    let is_far_from_zero = domain.mignitude > domain.width() / 2.0;
    let centred = if (1e-3..1e3).contains(&domain.width()) {
        Shape::X - centre
    } else {
        // High powers of a very large or small variable leave f32.
        (Shape::X - centre) / short_decimal(domain.width(), domain.width() / 2.0)
    };
    if is_far_from_zero || grid.is_demanding() {
        bases.push(Basis::plain(centred, ""));
    }
    if !grid.zeros.is_empty() {
        let factors = grid.zeros.iter().map(|zero| Shape::from_origin(zero.at, zero.is_strict));
        let pinned = factors.fold(Shape::Constant(1.0), |product, factor| product * factor);
        let variable = if is_far_from_zero { Shape::X - grid.zeros[0].at } else { Shape::X };
        bases.push(Basis::plain(variable, "that is exact where the value is zero").times(pinned));
    }
    bases.extend(symmetric(problem, grid, 0.0));
    if centre != 0.0 {
        bases.extend(symmetric(problem, grid, domain.middle()));
    }
    bases.extend(through_roots(problem, grid, options.abilities));
    bases
}

/// Odd or even forms, if the function has that symmetry about `centre`, in range or beyond it.
fn symmetric(problem: &Problem, grid: &Grid, centre: f64) -> Vec<Basis> {
    let magnitude = (grid.domain - Interval::point(centre)).magnitude();
    let parts = [0.0013, 0.23, 0.61, 0.97]; // Irregular, so that no period of the function fakes a symmetry.
    let pairs = parts.map(|part| [1.0, -1.0].map(|side| (problem.value)(centre + side * part * magnitude)));
    let rounding = pairs.as_flattened().iter().fold(0.0, |largest: f64, value| largest.max(value.abs())) * EIGHT_ULPS;
    let t = Shape::X - centre;
    let middle = (pairs[0][0] + pairs[0][1]) / 2.0;
    if !rounding.is_finite() || pairs.as_flattened().iter().any(|value| value.is_nan()) {
        Vec::new()
    } else if pairs.iter().all(|[right, left]| (right - left).abs() <= rounding) {
        let mut bases = vec![Basis::even(t.clone(), centre)];
        if centre != 0.0 {
            bases.push(Basis::quickly_even(centre));
        }
        // `middle` was taken just off the centre, where a double zero is not quite zero.
        if grid.domain.contains(centre) && middle.abs() <= rounding * 100.0 {
            bases.push(Basis::even(t.clone(), centre).times(t.squared()));
        }
        bases
    } else if pairs.iter().all(|[right, left]| (right + left - 2.0 * middle).abs() <= rounding) {
        vec![Basis::odd(t, centre, if middle.abs() <= rounding { 0.0 } else { middle })]
    } else {
        Vec::new()
    }
}

/// Roots straighten a range of many octaves, and an end where the slope is infinite.
fn through_roots(problem: &Problem, grid: &Grid, abilities: Abilities) -> Vec<Basis> {
    const WORDING: &str = "in a square root";
    let Interval { low, high, .. } = grid.domain;
    let is_steep = |end: f64, inward: f64| {
        let [at_end, near, far] = [0.0, 1e-6, 1e-4].map(|part| (problem.value)(end + inward * part * (high - low)));
        // A step 100 times as long rises 100 times as far on a slope, and 10 times on a square root.
        (far - at_end).abs() < 40.0 * (near - at_end).abs()
    };
    let mut bases = Vec::new();
    // Under three octaves a root seldom repays its cost, and a third root under three decades.
    if low > 0.0 && high > 8.0 * low || low == 0.0 && is_steep(low, 1.0) {
        let most = if high > 1e3 * low { 3 } else { 2 };
        bases.extend((1..=most).map(|count| Basis::plain(Shape::X.roots(count, abilities), WORDING)));
    } else if is_steep(low, 1.0) {
        bases.push(Basis::plain((Shape::X - low).root(), WORDING));
    }
    if is_steep(high, -1.0) {
        bases.push(Basis::plain((Shape::from(high) - Shape::X).root(), WORDING));
    }
    bases
}
