//! The operations that only whole numbers have. Bits are those of two's complement, with as many as a number needs.

use super::interval::Interval;

/// 2^53: up to here f64 holds every whole number.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntegerOp {
    And,
    Or,
    /// `|` of two values with no bit in common, which is their sum. Only lowering makes one.
    Join,
    ShiftLeft,
    ShiftRight,
    Gcd,
    Choose,
}

impl IntegerOp {
    /// Its operator or its name, in the formula language.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::And => "&",
            Self::Or | Self::Join => "|",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Gcd => "gcd",
            Self::Choose => "choose",
        }
    }

    /// NaN where it is undefined, or needs digits that f64 has lost.
    pub fn value(self, a: f64, b: f64) -> f64 {
        match self {
            Self::ShiftLeft | Self::ShiftRight if b < 0.0 => f64::NAN,
            Self::ShiftLeft if a == 0.0 => 0.0,
            Self::ShiftLeft => a * pxfm::f_exp2(b),
            Self::ShiftRight => (a / pxfm::f_exp2(b.min(f64::from(f64::MAX_EXP - 1)))).floor(),
            Self::Choose => choose(a, b),
            _ if a.abs().max(b.abs()) > LARGEST_EXACT => f64::NAN,
            Self::And => (a as i64 & b as i64) as f64,
            Self::Or | Self::Join => (a as i64 | b as i64) as f64,
            Self::Gcd => gcd(a.abs(), b.abs()),
        }
    }

    /// Encloses its values, and the 0 that a guard gives.
    pub fn range(self, a: Interval, b: Interval) -> Interval {
        let bound = pxfm::f_exp2(bit_length(a.hull(b)));
        let exact = (a.width() == 0.0 && b.width() == 0.0).then(|| self.value(a.low, b.low));
        let at_corners = || {
            let shifted = |count: f64| a.map(|a| self.value(a, count.max(0.0)));
            let hull = shifted(b.low).hull(shifted(b.high));
            Interval::new(hull.low, hull.high).hull(if b.low < 0.0 { Interval::ZERO } else { Interval::EMPTY })
        };
        match self {
            _ if a.is_empty() || b.is_empty() => Interval::EMPTY,
            _ if exact.is_some_and(|exact| exact.abs() < LARGEST_EXACT) => Interval::point(self.value(a.low, b.low)),
            Self::ShiftLeft | Self::ShiftRight => at_corners(),
            Self::And => {
                let cap = |side: Interval| if side.low >= 0.0 { side.high } else { a.high.max(b.high) };
                Interval::new(if a.low.max(b.low) >= 0.0 { 0.0 } else { -bound }, cap(a).min(cap(b)))
            }
            Self::Or | Self::Join if a.low.min(b.low) >= 0.0 => {
                Interval::new(a.low.max(b.low), (bound - 1.0).min(a.high + b.high))
            }
            Self::Or | Self::Join => Interval::new(a.low.min(b.low), bound - 1.0),
            Self::Gcd => {
                let cap = |side: Interval| if side.contains(0.0) { a.hull(b) } else { side }.magnitude();
                Interval::new(f64::from(!a.contains(0.0) || !b.contains(0.0)), cap(a).min(cap(b)))
            }
            Self::Choose => {
                let most = choose(a.high, b.nearest_to((a.high / 2.0).floor()));
                let rounding = if most < LARGEST_EXACT { 1.0 } else { 1.0 + 1e-12 }; // 1,000 roundings of f64.
                Interval::new(f64::from(b.low >= 0.0 && b.high <= a.low), most * rounding)
            }
        }
    }
}

/// How many bits hold every number in a range, without the sign.
pub fn bit_length(range: Interval) -> f64 {
    let size = range.high.max(-1.0 - range.low);
    if size < LARGEST_EXACT {
        f64::from(u64::BITS - (size as u64).leading_zeros())
    } else {
        pxfm::f_log2(size).ceil() + 1.0
    }
}

/// The runs of ones in a mask that is not negative: the lowest bit of each, and how many it has.
pub fn fields(mut mask: u64) -> impl Iterator<Item = (u32, u32)> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros())?;
        let count = (mask >> lowest).trailing_ones();
        mask &= mask.wrapping_add(1 << lowest);
        Some((lowest, count))
    })
}

fn gcd(a: f64, b: f64) -> f64 {
    if b == 0.0 { a } else { gcd(b, a % b) }
}

/// 0 unless `0 <= k <= n`.
fn choose(n: f64, k: f64) -> f64 {
    let (fewer, mut ways, mut taken) = (k.min(n - k), 1.0, 0.0);
    while taken < fewer && ways < f64::INFINITY {
        // Dividing first keeps every step exact while the result is.
        let shared = if ways < LARGEST_EXACT { gcd(ways, taken + 1.0) } else { taken + 1.0 };
        ways = ways / shared * ((n - taken) / ((taken + 1.0) / shared));
        taken += 1.0;
    }
    if fewer < 0.0 { 0.0 } else { ways }
}
