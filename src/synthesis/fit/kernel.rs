//! A fit as a script computes it: a polynomial plus a fraction, with f32 coefficients.

use super::{Normalisation, Polynomial};
use crate::base::float::to_f32;
use crate::base::interval::Interval;
use crate::games::Costs;
use crate::synthesis::builder::Number;

#[derive(Clone, Debug)]
pub struct Kernel {
    /// From the constant upward. Empty when there is only a fraction.
    polynomial: Vec<f64>,
    fraction: Option<Fraction>,
    /// Where no divisor comes near zero.
    pub safe: Interval,
}

#[derive(Clone, Debug)]
enum Fraction {
    /// `b0 / (u + c0 + b1 / (u + c1 + ...))`, which adds two coefficients for every three operations.
    Continued(Vec<(f64, f64)>),
    /// For when an inner divisor of the continued form is zero in range. The denominator's leading coefficient is 1.
    Quotient { numerator: Vec<f64>, denominator: Vec<f64> },
}

fn rounded(coefficients: &[f64]) -> Vec<f64> {
    coefficients.iter().copied().map(to_f32).collect()
}

fn horner<T: Number>(coefficients: &[f64], u: T) -> Option<T> {
    coefficients.iter().rev().map(|&coefficient| u.constant(coefficient)).reduce(|sum, term| term + u * sum)
}

impl Kernel {
    pub fn polynomial(coefficients: &[f64]) -> Self {
        Self { polynomial: rounded(coefficients), fraction: None, safe: Interval::ANY }
    }

    /// The forms of a ratio, given in `scaling`, that have no pole between `ends`.
    pub(super) fn for_ratio(
        numerator: &Polynomial,
        denominator: &Polynomial,
        scaling: Normalisation,
        ends: (f64, f64),
    ) -> Vec<Self> {
        let (whole, remainder) = numerator.long_division(denominator);
        let polynomial = rounded(&scaling.unscaled(&whole).0);
        let (mut top, mut bottom) = (remainder.clone(), denominator.clone());
        let (mut levels, mut poles, mut safe_for_levels) = (Vec::new(), Vec::new(), Vec::new());
        while bottom.0.len() > 1 {
            poles.extend(bottom.roots().iter().map(|root| scaling.origin + scaling.unit * root));
            safe_for_levels.push(clear_of(&poles, ends));
            let factor = top.leading() / bottom.leading();
            let divisor = top.divided_by(top.leading());
            let (linear, rest) = bottom.divided_by(bottom.leading()).long_division(&divisor);
            let unit = if levels.is_empty() { scaling.unit } else { scaling.unit * scaling.unit };
            levels.push((to_f32(factor * unit), to_f32(linear.0[0] * scaling.unit - scaling.origin)));
            (top, bottom) = (rest, divisor);
        }
        let mut forms = Vec::new();
        if let Some(&Some(safe)) = safe_for_levels.last() {
            forms.push(Self { polynomial: polynomial.clone(), fraction: Some(Fraction::Continued(levels)), safe });
        }
        if let [Some(safe), _, ..] = *safe_for_levels.as_slice() {
            let (top, bottom) = (scaling.unscaled(&remainder), scaling.unscaled(denominator));
            let [numerator, denominator] = [&top, &bottom].map(|part| rounded(&part.divided_by(bottom.leading()).0));
            forms.push(Self { polynomial, fraction: Some(Fraction::Quotient { numerator, denominator }), safe });
        }
        forms
    }

    pub fn evaluate<T: Number>(&self, u: T) -> T {
        let fraction = match &self.fraction {
            None => None,
            Some(Fraction::Continued(levels)) => levels.iter().rev().fold(None, |inner: Option<T>, &(top, shift)| {
                let linear = u + u.constant(shift);
                Some(u.constant(top) / inner.map_or(linear, |inner| linear + inner))
            }),
            Some(Fraction::Quotient { numerator, denominator }) => {
                horner(numerator, u).zip(horner(denominator, u)).map(|(top, bottom)| top / bottom)
            }
        };
        horner(&self.polynomial, u).into_iter().chain(fraction).reduce(|a, b| a + b).unwrap_or_else(|| u.constant(0.0))
    }

    /// The same with each coefficient moved by up to `reach` floats, in a way that `seed` decides.
    pub fn neighbour(&self, seed: u32, reach: u32) -> Self {
        let mut state = u64::from(seed);
        let mut neighbour = self.clone();
        for coefficient in neighbour.coefficients_mut().filter(|coefficient| **coefficient != 0.0) {
            // Knuth's linear congruential generator for MMIX.
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let floats = ((state >> 33) % u64::from(2 * reach + 1)) as i32 - reach as i32;
            *coefficient = f32::from_bits((*coefficient as f32).to_bits().saturating_add_signed(floats)).into();
        }
        neighbour
    }

    /// Sets to zero each term of the polynomial that adds less than `negligible` at any `u` up to `reach`.
    pub(super) fn without_dead_terms(mut self, reach: f64, negligible: f64) -> Self {
        let mut power = 1.0;
        for coefficient in &mut self.polynomial {
            *coefficient = if (*coefficient * power).abs() < negligible { 0.0 } else { *coefficient };
            power *= reach;
        }
        self
    }

    fn coefficients_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        let fraction: Vec<&mut f64> = match &mut self.fraction {
            None => Vec::new(),
            Some(Fraction::Continued(levels)) => levels.iter_mut().flat_map(|(top, shift)| [top, shift]).collect(),
            Some(Fraction::Quotient { numerator, denominator }) => {
                numerator.iter_mut().chain(denominator.iter_mut().rev().skip(1)).collect()
            }
        };
        self.polynomial.iter_mut().chain(fraction)
    }

    pub fn operations(&self, costs: Costs) -> u32 {
        let division = costs.division as usize;
        let fraction = match &self.fraction {
            None => 0,
            Some(Fraction::Continued(levels)) => (2 + division) * levels.len(),
            Some(Fraction::Quotient { numerator, .. }) => 4 * numerator.len() - 2 + division,
        };
        let joined = if self.polynomial.is_empty() { fraction.saturating_sub(1) } else { fraction };
        (2 * self.polynomial.len().saturating_sub(1) + joined) as u32
    }

    pub fn coefficients(&self) -> usize {
        self.polynomial.len()
            + match &self.fraction {
                None => 0,
                Some(Fraction::Continued(levels)) => 2 * levels.len(),
                Some(Fraction::Quotient { numerator, .. }) => 2 * numerator.len(),
            }
    }

    pub fn is_fraction(&self) -> bool {
        self.fraction.is_some()
    }
}

/// The stretch around `ends` that reaches most of the way to the nearest poles, unless one is too close.
fn clear_of(poles: &[f64], (low, high): (f64, f64)) -> Option<Interval> {
    let mut safe = Interval::ANY;
    for &pole in poles {
        // Rounding the coefficients moves a pole by a few units in the last place.
        let margin = pole.abs() * 1e-5;
        safe = if pole + margin < low {
            safe.meet(Interval::at_least(pole + (low - pole) * 0.25)) // Keeps a quarter of the gap.
        } else if pole - margin > high {
            safe.meet(Interval::at_most(pole - (pole - high) * 0.25))
        } else {
            return None;
        };
    }
    Some(safe)
}
