//! The functions that std lacks, from their definitions in `docs/language.md`. NaN means undefined.

pub fn divide(a: f64, b: f64) -> f64 {
    if b == 0.0 { f64::NAN } else { a / b }
}

pub fn sind(degrees: f64) -> f64 {
    if degrees % 180.0 == 0.0 { 0.0 } else { (degrees % 360.0).to_radians().sin() }
}

pub fn cosd(degrees: f64) -> f64 {
    sind(degrees % 360.0 + 90.0)
}

pub fn tand(degrees: f64) -> f64 {
    divide(sind(degrees), cosd(degrees))
}

/// Negative zero counts as zero.
pub fn atan2(y: f64, x: f64) -> f64 {
    (y + 0.0).atan2(x + 0.0)
}

pub fn ln(x: f64) -> f64 {
    if x > 0.0 { x.ln() } else { f64::NAN }
}

pub fn pow(x: f64, y: f64) -> f64 {
    if x == 0.0 && y < 0.0 { f64::NAN } else { x.powf(y) }
}

pub fn root(x: f64, n: f64) -> f64 {
    if x < 0.0 && n.abs() % 2.0 == 1.0 { -pow(-x, 1.0 / n) } else { pow(x, 1.0 / n) }
}

pub fn sign(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

pub fn modulo(a: f64, b: f64) -> f64 {
    if a % b * b < 0.0 { a % b + b } else { a % b }
}

pub fn smoothstep(low: f64, high: f64, x: f64) -> f64 {
    let t = divide(x - low, high - low).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// By its series of positive terms: Abramowitz and Stegun, 7.1.6.
pub fn erf(x: f64) -> f64 {
    let terms = (0..200).scan(x, |term, n| Some(std::mem::replace(term, *term * 2.0 * x * x / f64::from(2 * n + 3))));
    std::f64::consts::FRAC_2_SQRT_PI * (-x * x).exp() * terms.sum::<f64>()
}
