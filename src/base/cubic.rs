//! Polynomials of at most the third degree, in the distance from an origin.

use super::interval::Interval;

/// Moving an origin or bounding a cubic takes under 20 roundings, of terms that add up to its size.
const ROUNDOFF: f64 = 32.0 * f64::EPSILON;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cubic {
    pub origin: f64,
    /// The constant first.
    pub coefficients: [f64; 4],
}

impl Cubic {
    pub fn constant(origin: f64, value: f64) -> Self {
        Self { origin, coefficients: [value, 0.0, 0.0, 0.0] }
    }

    /// Through up to four points with distinct `x`, by Newton's divided differences. The first is the origin.
    pub fn through(points: &[(f64, f64)]) -> Self {
        let (origin, mut coefficients) = (points[0].0, [0.0; 4]);
        coefficients.iter_mut().zip(points).for_each(|(coefficient, point)| *coefficient = point.1);
        for order in 1..points.len() {
            for at in (order..points.len()).rev() {
                coefficients[at] = (coefficients[at] - coefficients[at - 1]) / (points[at].0 - points[at - order].0);
            }
        }
        for node in (1..points.len() - 1).rev() {
            (node..3).for_each(|at| coefficients[at] -= (points[node].0 - origin) * coefficients[at + 1]);
        }
        Self { origin, coefficients }
    }

    /// Hermite's cubic: through two points, with a slope at each.
    pub fn with_slopes([(x0, y0), (x1, y1)]: [(f64, f64); 2], [first, last]: [f64; 2]) -> Self {
        let (width, chord) = (x1 - x0, (y1 - y0) / (x1 - x0));
        let bend = (first + last - 2.0 * chord) / width;
        Self { origin: x0, coefficients: [y0, first, (chord - first) / width - bend, bend / width] }
    }

    pub fn at(&self, x: f64) -> f64 {
        let [c0, c1, c2, c3] = self.coefficients;
        let t = x - self.origin;
        if self.degree() == 0 { c0 } else { c0 + t * (c1 + t * (c2 + t * c3)) }
    }

    pub fn degree(&self) -> usize {
        self.coefficients.iter().rposition(|&coefficient| coefficient != 0.0).unwrap_or(0)
    }

    pub fn derivative(&self) -> Self {
        let [_, c1, c2, c3] = self.coefficients;
        Self { coefficients: [c1, 2.0 * c2, 3.0 * c3, 0.0], ..*self }
    }

    /// The same polynomial, by repeated synthetic division.
    pub fn about(&self, origin: f64) -> Self {
        let mut coefficients = self.coefficients;
        for lowest in 0..self.degree() {
            (lowest..3).rev().for_each(|at| coefficients[at] += (origin - self.origin) * coefficients[at + 1]);
        }
        Self { origin, coefficients }
    }

    /// Bounds the error of f64 in any of these methods, up to `x`. It allows for an `x` or an origin that was a decimal.
    pub fn roundoff(&self, x: Interval) -> f64 {
        let sizes = Self { origin: 0.0, coefficients: self.coefficients.map(f64::abs) };
        let reach = (x - Interval::point(self.origin)).magnitude();
        let by_origin = if self.degree() == 0 { 0.0 } else { sizes.derivative().at(reach) * self.origin.abs() };
        ROUNDOFF * (sizes.at(reach) + by_origin)
    }

    /// Encloses this less `other` on a finite range, by the Bernstein coefficients of the difference.
    pub fn gap_to(&self, other: &Self, x: Interval) -> Interval {
        let [own, theirs] = [self, other].map(|side| side.about(x.low).coefficients);
        let powers = [1.0, x.width(), x.width() * x.width(), x.width() * x.width() * x.width()];
        let [c0, c1, c2, c3] = std::array::from_fn(|at| (own[at] - theirs[at]) * powers[at]);
        let controls = [c0, c0 + c1 / 3.0, c0 + (2.0 * c1 + c2) / 3.0, c0 + c1 + c2 + c3];
        let hull = controls.into_iter().map(Interval::point).fold(Interval::EMPTY, Interval::hull);
        // Moving an origin to one end and reaching to the other can treble a distance, and so its cube 27 times.
        let reach = Interval::new(x.low - x.width(), x.high + x.width());
        Interval::new(hull.low, hull.high) + Interval::around_zero(self.roundoff(reach) + other.roundoff(reach))
    }

    pub fn range(&self, x: Interval) -> Interval {
        if self.degree() == 0 {
            Interval::point(self.coefficients[0])
        } else {
            self.gap_to(&Self::constant(0.0, 0.0), x)
        }
    }
}
