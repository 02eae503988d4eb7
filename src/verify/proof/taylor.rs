//! Taylor models: a polynomial in a few variables that each run over -1..1. They serve any pair of functions, but need
//! boxes on which both are nearly polynomials, and so are too slow for many inputs.

use std::sync::OnceLock;

use super::deviation::Deviation;
use super::forms::Forms;
use crate::base::directed::{plus_up, times_up};
use crate::base::elementary::{Elementary, MOST_COEFFICIENTS};
use crate::base::interval::Interval;

/// Enough for degree 2 in six variables.
const MOST_MONOMIALS: usize = 28;
/// The next coefficient bounds the remainder.
const HIGHEST_DEGREE: usize = MOST_COEFFICIENTS - 2;
/// A coefficient is a sum of at most `MOST_MONOMIALS` products, so f64 is off by fewer than 32 half-steps of the sum of
/// their sizes.
const ROUNDOFF: f64 = 16.0 * f64::EPSILON;

/// The monomials up to some degree, lowest first.
struct Monomials {
    degree: usize,
    degrees: Vec<usize>,
    /// Whether every power in it is even.
    is_square: Vec<bool>,
    /// For each monomial, the places of its products with the first few.
    products: Vec<Vec<usize>>,
}

impl Monomials {
    fn new(variables: usize) -> Self {
        let (mut powers, mut degree) = (vec![vec![0; variables]], 0);
        while degree < HIGHEST_DEGREE {
            let mut grown = powers.clone();
            for (lower, variable) in
                powers.iter().flat_map(|lower| (0..variables).map(move |variable| (lower, variable)))
            {
                let mut higher = lower.clone();
                higher[variable] += 1;
                if !grown.contains(&higher) {
                    grown.push(higher);
                }
            }
            if grown.len() > MOST_MONOMIALS {
                break;
            }
            (powers, degree) = (grown, degree + 1);
        }
        let place =
            |a: &[usize], b: &[usize]| powers.iter().position(|c| (0..variables).all(|at| c[at] == a[at] + b[at]));
        Self {
            degree,
            degrees: powers.iter().map(|powers| powers.iter().sum()).collect(),
            is_square: powers.iter().map(|powers| powers.iter().all(|power| power % 2 == 0)).collect(),
            products: powers.iter().map(|a| powers.iter().map_while(|b| place(a, b)).collect()).collect(),
        }
    }
}

pub type Coefficients = [f64; MOST_MONOMIALS];

pub struct TaylorModels {
    monomials: &'static Monomials,
    room: usize,
    used: usize,
}

impl TaylorModels {
    fn count(&self) -> usize {
        self.monomials.degrees.len()
    }

    fn norm(&self, form: &Coefficients) -> f64 {
        form[..self.count()].iter().map(|coefficient| coefficient.abs()).sum()
    }

    /// With a bound on the terms that are dropped, and on the rounding.
    fn truncated_product(&self, a: &Coefficients, b: &Coefficients) -> (Coefficients, f64) {
        let Monomials { degree, degrees, products, .. } = self.monomials;
        let mut product = [0.0; MOST_MONOMIALS];
        let mut norms = [[0.0; HIGHEST_DEGREE + 1]; 2];
        for (index, places) in products.iter().enumerate() {
            norms[0][degrees[index]] += a[index].abs();
            norms[1][degrees[index]] += b[index].abs();
            if a[index] != 0.0 {
                places.iter().zip(b).for_each(|(&place, factor)| product[place] += a[index] * factor);
            }
        }
        let (mut dropped, mut tail) = (0.0, 0.0);
        for own in 1..=*degree {
            tail += norms[1][degree + 1 - own];
            dropped += norms[0][own] * tail;
        }
        let [size_a, size_b] = norms.map(|norms| norms.iter().sum::<f64>());
        (product, plus_up(dropped * (1.0 + 2.0 * ROUNDOFF), roundoff(times_up(size_a, size_b))))
    }
}

/// For results of this size in all, which may have underflowed.
fn roundoff(size: f64) -> f64 {
    if size == 0.0 { 0.0 } else { size * ROUNDOFF + f64::MIN_POSITIVE }
}

impl Forms for TaylorModels {
    type Form = Coefficients;

    fn extra_work(&self) -> usize {
        0
    }

    fn with_room(variables: usize) -> Option<Self> {
        static TABLES: [OnceLock<Monomials>; MOST_MONOMIALS] = [const { OnceLock::new() }; MOST_MONOMIALS];
        let monomials = TABLES.get(variables)?.get_or_init(|| Monomials::new(variables));
        Some(Self { monomials, room: variables, used: 0 })
    }

    fn constant(&self, value: f64) -> Coefficients {
        let mut form = [0.0; MOST_MONOMIALS];
        form[0] = value;
        form
    }

    fn variable(&mut self, range: Interval, _: bool) -> Option<Coefficients> {
        if self.used == self.room {
            return None;
        }
        self.used += 1;
        let mut form = self.constant(range.middle());
        form[self.used] = (range - Interval::point(range.middle())).magnitude();
        Some(form)
    }

    fn combine(&self, a: &Coefficients, of_a: f64, b: &Coefficients, of_b: f64) -> (Coefficients, Deviation) {
        let mut sum = [0.0; MOST_MONOMIALS];
        (0..self.count()).for_each(|index| sum[index] = a[index] * of_a + b[index] * of_b);
        // A sum with no factor is rounded once, however much it cancels.
        let size = |form: &Coefficients, factor: f64| {
            if factor.abs() == 1.0 { 0.0 } else { times_up(self.norm(form), factor.abs()) }
        };
        (sum, Deviation::absolute(roundoff(size(a, of_a) + size(b, of_b) + self.norm(&sum))))
    }

    fn multiply(
        &mut self,
        (a, _): (&Coefficients, Interval),
        (b, _): (&Coefficients, Interval),
        _: Interval,
    ) -> (Coefficients, Deviation) {
        let (product, error) = self.truncated_product(a, b);
        (product, Deviation::absolute(error))
    }

    fn apply(
        &mut self,
        function: Elementary,
        (x, span): (&Coefficients, Interval),
    ) -> Option<(Coefficients, Deviation)> {
        let (degree, centre) = (self.monomials.degree, span.nearest_to(x[0]));
        let reach = (span - Interval::point(centre)).magnitude();
        let remainder = function.series(span, degree + 2)[degree + 1].magnitude();
        if !remainder.is_finite() {
            return None;
        }
        let (offset, shift) = self.combine(x, 1.0, &self.constant(centre), -1.0);
        let shift = if centre == x[0] { 0.0 } else { shift.absolute };
        // Horner's rule, with the remainder in place of the next coefficient.
        let (mut sum, mut error) = (self.constant(0.0), remainder);
        for coefficient in function.series(Interval::point(centre), degree + 1)[..=degree].iter().rev() {
            let (product, dropped) = self.truncated_product(&sum, &offset);
            error = plus_up(plus_up(times_up(error, reach), times_up(self.norm(&sum), 2.0 * shift)), dropped);
            sum = product;
            sum[0] += coefficient.middle();
            error = plus_up(error, coefficient.width() + roundoff(sum[0].abs() + coefficient.magnitude()));
        }
        error.is_finite().then_some((sum, Deviation::absolute(error)))
    }

    fn range(&self, form: &Coefficients) -> Interval {
        let (mut below, mut above) = (0.0, 0.0);
        for (&coefficient, &is_square) in form.iter().zip(&self.monomials.is_square).skip(1) {
            below += if is_square && coefficient > 0.0 { 0.0 } else { coefficient.abs() };
            above += if is_square && coefficient < 0.0 { 0.0 } else { coefficient.abs() };
        }
        if !(form[0] + below + above).is_finite() {
            return Interval::ANY;
        }
        Interval::point(form[0]) + Interval::new(-(below + roundoff(below)), above + roundoff(above))
    }

    fn ratio(&self, a: &Coefficients, b: &Coefficients) -> f64 {
        let dot = |a: &Coefficients| (1..self.count()).map(|index| a[index] * b[index]).sum::<f64>();
        Some(dot(a) / dot(b)).filter(|ratio| ratio.is_finite()).unwrap_or(0.0)
    }

    fn relative_gap(&self, _: &Coefficients, _: &Coefficients) -> Option<f64> {
        None
    }
}
