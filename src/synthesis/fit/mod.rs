//! Fits polynomials and ratios of polynomials so that the largest weighted error is as small as it can be.

mod kernel;
mod linear;
mod polynomial;
mod remez;

pub use kernel::Kernel;
pub use linear::least_squares;

use crate::base::float::to_f32;
use crate::games::Costs;
use polynomial::Polynomial;

/// A term that never adds this share of the allowed error is only the rounding of the fit itself.
const DEAD_TERM: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub u: f64,
    pub y: f64,
    /// One over the error that is allowed here.
    pub weight: f64,
    /// It is held closer than f32 coefficients can, which a later search among their neighbours makes up for.
    pub is_pinned: bool,
}

/// The degrees of a numerator and a denominator. The first is never more than one below the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Degrees(pub usize, pub usize);

impl Degrees {
    pub fn coefficients(self) -> usize {
        self.0 + self.1 + 1
    }

    /// The operations in its cheapest form.
    pub fn operations(self, costs: Costs) -> u32 {
        let plain = if self.1 == 0 {
            2 * self.0
        } else if self.0 < self.1 {
            3 * self.1 - 1
        } else {
            self.1 + 2 * self.0
        };
        // Each level of a continued fraction divides, while a quotient takes a few more steps and divides once.
        let (plain, levels) = (plain as u32, self.1 as u32);
        (plain + levels * (costs.division - 1)).min(plain + levels.saturating_sub(1) + costs.division - 1)
    }

    /// How often the cheapest form reads its variable.
    pub fn reads(self) -> usize {
        self.0.max(self.1)
    }
}

/// How hard to try.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Stop when the error is within this fraction of the best possible.
    pub closeness: f64,
    /// Do not refine a fit whose weighted error cannot come below this.
    pub hopeless: f64,
}

/// The forms of the best fit with f32 coefficients, cheapest first. `points` are in order of `u`.
/// A fit with a pole among the points is no fit.
pub fn kernels(points: &[Point], degrees: Degrees, effort: Effort) -> Vec<Kernel> {
    let (Some(first), Some(last)) = (points.first(), points.last()) else { return Vec::new() };
    let scaling = Normalisation::around(first.u, last.u);
    let scaled: Vec<Point> = points.iter().map(|point| Point { u: scaling.scaled(point.u), ..*point }).collect();
    let Some(fit) = remez::fit(&scaled, degrees, effort) else { return Vec::new() };
    let (reach, heaviest) =
        (first.u.abs().max(last.u.abs()), points.iter().map(|point| point.weight).fold(0.0, f64::max));
    let forms = forms_of(&fit, points, degrees, scaling, effort).into_iter();
    forms.map(|kernel| kernel.without_dead_terms(reach, DEAD_TERM / heaviest)).collect()
}

fn forms_of(
    fit: &remez::Fit,
    points: &[Point],
    degrees: Degrees,
    scaling: Normalisation,
    effort: Effort,
) -> Vec<Kernel> {
    if degrees.1 > 0 {
        return Kernel::for_ratio(&fit.numerator, &fit.denominator, scaling, (points[0].u, points[points.len() - 1].u));
    }
    let exact = scaling.unscaled(&fit.numerator);
    let rounded = Kernel::polynomial(&exact.0);
    if fit.error > effort.hopeless || worst_error(points, &rounded) <= fit.error * (1.0 + effort.closeness) {
        return vec![rounded];
    }
    let refitted = round_in_turn(points, exact, effort);
    vec![if worst_error(points, &refitted) < worst_error(points, &rounded) { refitted } else { rounded }]
}

fn worst_error(points: &[Point], kernel: &Kernel) -> f64 {
    points
        .iter()
        .filter(|point| !point.is_pinned)
        .map(|point| (kernel.evaluate(point.u) - point.y).abs() * point.weight)
        .fold(0.0, f64::max)
}

/// Rounds the lowest coefficient to f32, lets the others make up for it, and so on upward.
fn round_in_turn(points: &[Point], mut fitted: Polynomial, effort: Effort) -> Kernel {
    let mut rest = points.to_vec();
    let mut settled = Vec::new();
    while fitted.0.len() > 1 {
        let lowest = to_f32(fitted.0.remove(0));
        settled.push(lowest);
        rest.retain(|point| point.u != 0.0);
        for point in &mut rest {
            *point =
                Point { u: point.u, y: (point.y - lowest) / point.u, weight: point.weight * point.u.abs(), ..*point };
        }
        if let Some(refit) = remez::fit(&rest, Degrees(fitted.0.len() - 1, 0), effort) {
            fitted = refit.numerator;
        }
    }
    settled.extend(fitted.0);
    Kernel::polynomial(&settled)
}

/// Maps `u` to about -1..1, where powers of it are far from parallel.
#[derive(Clone, Copy, Debug)]
struct Normalisation {
    origin: f64,
    unit: f64,
}

impl Normalisation {
    fn around(low: f64, high: f64) -> Self {
        // A range that comes close to zero usually has its detail there, which a shift would blur.
        let nearest_zero = 0.0_f64.max(low).min(high);
        // Close is within two octaves of the far end.
        let origin = if nearest_zero.abs() * 4.0 > high.max(-low) { (low + high) / 2.0 } else { nearest_zero };
        Self { origin, unit: (high - origin).max(origin - low).max(f64::MIN_POSITIVE) }
    }

    fn scaled(self, u: f64) -> f64 {
        (u - self.origin) / self.unit
    }

    fn unscaled(self, polynomial: &Polynomial) -> Polynomial {
        polynomial.of_affine(1.0 / self.unit, -self.origin / self.unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THOROUGH: Effort = Effort { closeness: 1e-4, hopeless: f64::INFINITY };

    fn sampled(low: f64, high: f64, function: fn(f64) -> f64) -> Vec<Point> {
        let us = (0..=2000).map(|step| low + (high - low) * f64::from(step) / 2000.0);
        us.map(|u| Point { u, y: function(u), weight: 1.0, is_pinned: false }).collect()
    }

    #[test]
    fn the_best_quadratic_to_a_cube_leaves_a_quarter_of_a_chebyshev_polynomial() {
        let points = sampled(-1.0, 1.0, |u| u * u * u);
        let error = worst_error(&points, &kernels(&points, Degrees(2, 0), THOROUGH)[0]);
        assert!((error - 0.25).abs() < 1e-4, "{error}");
    }

    #[test]
    fn a_ratio_is_recovered_from_its_values() {
        let points = sampled(0.0, 50.0, |u| (1.0 + u * u) / ((u + 1.0) * (u + 4.0)));
        let forms = kernels(&points, Degrees(2, 2), THOROUGH);
        assert!(!forms.is_empty() && forms.iter().all(|kernel| worst_error(&points, kernel) < 1e-6));
    }

    #[test]
    fn a_fit_with_a_pole_in_range_is_refused() {
        let points = sampled(0.0, 1.0, |u| 1.0 / (u - 0.50025));
        assert!(kernels(&points, Degrees(1, 1), THOROUGH).iter().all(|kernel| worst_error(&points, kernel) > 100.0));
    }
}
