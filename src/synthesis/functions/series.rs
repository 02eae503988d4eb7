//! Taylor coefficients.

pub fn inverse_factorial(n: usize) -> f64 {
    (1..=n).fold(1.0, |product, factor| product / factor as f64)
}

/// 1, -1, 1, ...
pub fn alternating(index: usize) -> f64 {
    if index.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// Of `t^index` in `(1 + t)^exponent`.
pub fn binomial(exponent: f64, index: usize) -> f64 {
    (0..index).fold(1.0, |product, step| product * (exponent - step as f64) / (step + 1) as f64)
}

/// Of `t^(2 index + 1)` in `tan(t)`, from `tan' = 1 + tan^2`.
pub fn tangent(index: usize) -> f64 {
    let mut terms = vec![1.0];
    for next in 1..=index {
        let square: f64 = terms.iter().zip(terms.iter().rev()).map(|(a, b)| a * b).sum();
        terms.push(square / (2 * next + 1) as f64);
    }
    terms[index]
}
