//! Arithmetic on polynomials.

/// Coefficients from the constant upward.
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial(pub Vec<f64>);

impl Polynomial {
    pub fn at(&self, x: f64) -> f64 {
        self.0.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
    }

    pub fn leading(&self) -> f64 {
        self.0.last().copied().unwrap_or(0.0)
    }

    pub fn divided_by(&self, divisor: f64) -> Self {
        Self(self.0.iter().map(|coefficient| coefficient / divisor).collect())
    }

    /// The polynomial in x that this one is in `slope * x + intercept`.
    pub fn of_affine(&self, slope: f64, intercept: f64) -> Self {
        let mut result: Vec<f64> = Vec::new();
        for &coefficient in self.0.iter().rev() {
            let mut carried = coefficient;
            for term in &mut result {
                (*term, carried) = (*term * intercept + carried, *term * slope);
            }
            result.push(carried);
        }
        Self(result)
    }

    /// The quotient, and a remainder with one coefficient fewer than `divisor`.
    pub fn long_division(&self, divisor: &Self) -> (Self, Self) {
        let mut remainder = self.0.clone();
        let mut quotient = Vec::new();
        while remainder.len() >= divisor.0.len() {
            let factor = remainder[remainder.len() - 1] / divisor.leading();
            for (term, part) in remainder.iter_mut().rev().zip(divisor.0.iter().rev()) {
                *term -= factor * part;
            }
            remainder.pop();
            quotient.insert(0, factor);
        }
        (Self(quotient), Self(remainder))
    }

    /// Where the sign changes, in ascending order. Each such root lies between two turning points.
    pub fn roots(&self) -> Vec<f64> {
        match *self.0.as_slice() {
            [] | [_] => return Vec::new(),
            [constant, slope] => return vec![-constant / slope],
            _ => {}
        }
        let bound = 1.0 + self.0.iter().map(|coefficient| (coefficient / self.leading()).abs()).fold(0.0, f64::max);
        let slope = Self(self.0.iter().enumerate().skip(1).map(|(power, term)| power as f64 * term).collect());
        let ends: Vec<f64> = [-bound].into_iter().chain(slope.roots()).chain([bound]).collect();
        let crossings = ends.windows(2).filter(|pair| (self.at(pair[0]) < 0.0) != (self.at(pair[1]) < 0.0));
        crossings.map(|pair| self.bisect(pair[0], pair[1])).collect()
    }

    fn bisect(&self, mut low: f64, mut high: f64) -> f64 {
        let starts_negative = self.at(low) < 0.0;
        // Poles are kept at a margin of 1e-5, so 1e-6 is close enough. The count stops a root at zero.
        for _ in 0..200 {
            let middle = (low + high) / 2.0;
            if high - low <= middle.abs() * 1e-6 {
                break;
            }
            if (self.at(middle) < 0.0) == starts_negative { low = middle } else { high = middle }
        }
        (low + high) / 2.0
    }
}
