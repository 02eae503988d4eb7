//! Numbers as text. No language here reads an exponent safely, so every literal is a plain decimal.

/// The shortest digits, a dot and digits that give the value, whether a compiler rounds them once or through f64.
pub fn float(value: f32) -> String {
    let is_rounded_twice = value.to_string().parse::<f64>().is_ok_and(|wide| wide as f32 != value);
    if is_rounded_twice { plain(f64::from(value)) } else { plain(value) }
}

/// Its shortest digits, a dot and digits.
pub fn plain(value: impl ToString) -> String {
    let text = value.to_string();
    if text.contains('.') { text } else { text + ".0" }
}

#[cfg(test)]
mod tests {
    use super::float;

    #[test]
    fn literals_are_plain_decimals() {
        assert_eq!(float(2.0), "2.0");
        assert_eq!(float(-0.1), "-0.1");
        assert_eq!(float(1e-7), "0.0000001");
        assert_eq!(float(1e12), "1000000000000.0");
    }

    #[test]
    fn literals_survive_rounding_through_f64() {
        // The shortest digits of the first value, 7.038531e-26, give its neighbour when they are rounded twice.
        for value in [f32::from_bits(0x15ae_43fd), f32::MAX, f32::MIN_POSITIVE, f32::from_bits(1)] {
            let text = float(value);
            assert_eq!(text.parse::<f32>(), Ok(value));
            assert_eq!(text.parse::<f64>().map(|wide| wide as f32), Ok(value));
        }
    }
}
