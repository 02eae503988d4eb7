//! Numbers and tolerances.

use super::plain::ascii;
use super::{Pair, Rule, optional_part, part, parts, span_of};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::graph::{Real, Scalar};
use crate::formula::{Literal, Tolerance};

pub const TOLERANCE_FORMS: &str = "a tolerance is written `0.001`, `0.1%` or `1% or 0.001`";

/// An unsigned number as the grammar accepts it.
pub fn literal(text: &str, span: Span) -> Result<(Literal, Scalar), Diagnostic> {
    let text = ascii(text).to_ascii_lowercase();
    if let Some(hex) = text.strip_prefix("0x") {
        let too_long = |_| Diagnostic::error("a hex number has at most 32 bits").at(span).help("use up to 8 digits");
        let value = u32::from_str_radix(hex, 16).map_err(too_long)?;
        return Ok((Literal::Decimal { digits: value.to_string().into(), value: Real(value.into()) }, Scalar::Int));
    }
    let digits = canonical_digits(&text);
    let value: f64 = digits.parse().expect("the grammar accepts only decimals");
    if (value as f32).is_infinite() {
        return Err(Diagnostic::error("this number is too large for a game's float")
            .at(span)
            .help("the largest is about 3.4e38: use larger units"));
    }
    if !value.is_normal() && digits != "0" {
        return Err(Diagnostic::error("this number is too small to compute with").at(span).help("write 0"));
    }
    let ty = if text.parse::<i32>().is_ok() { Scalar::Int } else { Scalar::Float };
    Ok((Literal::Decimal { digits: digits.into(), value: Real(value) }, ty))
}

/// Drops needless zeros, dots and signs, so that `.50` and `0.5` are one node.
fn canonical_digits(text: &str) -> String {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, ""));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = match (whole.trim_start_matches('0'), fraction.trim_end_matches('0')) {
        ("", "") => return "0".to_owned(),
        (whole, "") => whole.to_owned(),
        ("", fraction) => format!("0.{fraction}"),
        (whole, fraction) => format!("{whole}.{fraction}"),
    };
    if exponent.is_empty() { mantissa } else { format!("{mantissa}e{}", exponent.trim_start_matches('+')) }
}

pub fn tolerance(pair: Pair) -> Result<Tolerance, Diagnostic> {
    let mut tolerance = Tolerance::EXACT;
    for amount in parts(&pair, Rule::amount) {
        let number = part(&amount, Rule::number);
        let percent = optional_part(&amount, Rule::percent);
        let span = span_of(&amount).to(span_of(percent.as_ref().unwrap_or(&number)));
        let value = literal(number.as_str(), span)?.0.value();
        if value == 0.0 || optional_part(&amount, Rule::minus).is_some() {
            return Err(Diagnostic::error("a tolerance must be above zero").at(span).help(TOLERANCE_FORMS));
        }
        let (slot, value) = match percent {
            Some(_) => (&mut tolerance.relative, value / 100.0),
            None => (&mut tolerance.absolute, value),
        };
        if *slot > 0.0 {
            return Err(Diagnostic::error("`or` joins one percentage and one plain number")
                .at(span)
                .help(TOLERANCE_FORMS));
        }
        *slot = value;
    }
    Ok(tolerance)
}
