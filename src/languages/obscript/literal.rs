//! The f64 that stands in the text for an f32 constant. The games never round a literal to f32, and each digit takes a
//! byte of the 73 in a `set`.

use crate::base::graph::Comparison::{self, *};

/// The parts of a constant that is split for an exact product have no more digits than this.
const MOST_EXACT_DIGITS: usize = 10;
/// A constant with so few digits is the user's own, or a breakpoint.
const MOST_SHORT_DIGITS: usize = 6;
/// These come within a tenth of an ulp, so that a step seldom rounds otherwise than it would with the f32.
const USUAL_DIGITS: usize = 9;

fn digits(scientific: &str) -> usize {
    scientific.chars().take_while(|&character| character != 'e').filter(char::is_ascii_digit).count()
}

fn short(value: f32) -> Option<f64> {
    let text = format!("{value:e}");
    text.parse().ok().filter(|_| value.is_normal() && digits(&text) <= MOST_SHORT_DIGITS)
}

fn with_usual_digits(value: f64) -> f64 {
    format!("{value:.*e}", USUAL_DIGITS - 1).parse().unwrap_or(value)
}

pub fn decimal(value: f32) -> f64 {
    let exact = f64::from(value);
    if digits(&format!("{exact:e}")) <= MOST_EXACT_DIGITS {
        exact
    } else {
        short(value).unwrap_or_else(|| with_usual_digits(exact))
    }
}

/// What an input is compared with. The outcome is the same whether the game hands in the f32 or the decimal.
pub fn threshold(comparison: Comparison, value: f32) -> f64 {
    let (exact, usual) = (f64::from(value), decimal(value));
    // Half of the last digit, at most.
    let nudge = exact.abs() * 5e-9;
    match comparison {
        Equal | NotEqual => short(value).unwrap_or(exact),
        Less | GreaterOrEqual if usual > exact => with_usual_digits(exact - nudge),
        LessOrEqual | Greater if usual < exact => with_usual_digits(exact + nudge),
        _ => usual,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_takes_the_f32_and_the_decimal_alike() {
        for text in ["0.1", "0.7", "-0.7", "99.9", "0.000333", "3.1415927", "180", "1e-40"] {
            let (single, double): (f32, f64) = (text.parse().unwrap(), decimal(text.parse().unwrap()));
            assert_eq!(double as f32, single);
            for comparison in [Less, LessOrEqual, Greater, GreaterOrEqual] {
                let holds = |x: f64| comparison.holds(x, threshold(comparison, single));
                assert_eq!(holds(double), comparison.holds(0, 0), "{text} {comparison:?}");
                for x in [single.next_down(), single, single.next_up()] {
                    assert_eq!(holds(x.into()), comparison.holds(x, single), "{x} {comparison:?} {text}");
                }
            }
        }
    }
}
