//! Numbers with few decimal digits, and numbers as text.

fn to_two_digits(value: f64, round: fn(f64) -> f64) -> f64 {
    if value == 0.0 || !value.is_finite() {
        return value;
    }
    let exponent = pxfm::f_log10(value.abs()).floor() - 1.0;
    format!("{}e{exponent}", round(value / pxfm::f_exp10(exponent))).parse().unwrap_or(value)
}

pub fn rounded_down(value: f64) -> f64 {
    to_two_digits(value, f64::floor)
}

/// Never smaller than the value, so that it can follow "at most".
pub fn rounded_up(value: f64) -> f64 {
    to_two_digits(value, |digits| (digits - 1e-9).ceil())
}

/// Plain decimals, unless they would be hard to count.
pub fn number<T: std::fmt::Display + std::fmt::LowerExp + Into<f64> + Copy>(value: T) -> String {
    let size = value.into().abs();
    if size == 0.0 || (1e-8..1e10).contains(&size) { format!("{value}") } else { format!("{value:e}") }
}

pub fn rough(value: f64) -> String {
    if value.is_finite() { number(rounded_up(value.abs()).copysign(value)) } else { "infinity".to_owned() }
}

/// The decimal with the fewest digits within `slack` of `value`.
pub fn short_decimal(value: f64, slack: f64) -> f64 {
    if value.abs() <= slack {
        return 0.0;
    }
    let magnitude = pxfm::f_log10(value.abs()).floor();
    let rounded_to = |digits: i32| {
        let places = f64::from(digits) - magnitude;
        let unit = pxfm::f_exp10(places.abs());
        if places < 0.0 { (value / unit).round() * unit } else { (value * unit).round() / unit }
    };
    (0..15).map(rounded_to).find(|rounded| (rounded - value).abs() <= slack).unwrap_or(value)
}

/// The decimal of at most four digits that a value is, to the precision of f32.
pub fn as_short(value: f64) -> Option<f64> {
    format!("{value:.3e}").parse().ok().filter(|short: &f64| (short - value).abs() <= 1e-7 * value.abs())
}
