//! Runs a native on the bits of its arguments.

use super::Trap;
use super::lanes::Word;
use crate::program::Native::{self, *};
use crate::program::evaluate::clamp;

/// A native's result, as the bits of its type.
pub struct Outcome {
    pub bits: u32,
    /// For a native that jumps, which piece the arguments fell on.
    pub piece: Option<u32>,
    pub trap: Option<Trap>,
}

pub fn fits_int(value: f32) -> bool {
    (i32::MIN as f32..-(i32::MIN as f32)).contains(&value)
}

/// As x86 converts, and so OpenMW.
pub fn truncate(value: f32) -> i32 {
    if fits_int(value) { value as i32 } else { i32::MIN }
}

pub fn divide(dividend: i32, divisor: i32, operation: fn(i32, i32) -> Option<i32>) -> Outcome {
    let result = operation(dividend, divisor);
    let cause = if divisor == 0 { Trap::DivisionByZero } else { Trap::DivisionOverflow };
    Outcome { trap: result.is_none().then_some(cause), ..plain(result.unwrap_or(0)) }
}

#[inline(always)]
pub fn call(native: Native, arguments: [u32; 3]) -> Outcome {
    let [a, b, c] = arguments.map(f32::unpack);
    let [i, j, k] = arguments.map(i32::unpack);
    if let Some(value) = native.of_floats([a, b, c]) {
        return Outcome {
            trap: native.is_outside_domain([a, b, c]).then_some(Trap::OutsideDomain(native)),
            ..plain(value)
        };
    }
    match native {
        Remainder => Outcome {
            bits: (a % b).pack(),
            piece: Some((f64::from(a) / f64::from(b)) as i64 as u32),
            trap: (b == 0.0).then_some(Trap::DivisionByZero),
        },
        RemainderInt => divide(i, j, i32::checked_rem),
        BitAnd => plain(i & j),
        BitOr => plain(i | j),
        ShiftLeft | ShiftRight => {
            let is_known = (0..32).contains(&j) && (native == ShiftLeft || i >= 0);
            let shifted = if native == ShiftLeft { i.wrapping_shl(j as u32) } else { i.wrapping_shr(j as u32) };
            Outcome { trap: (!is_known).then_some(Trap::OutsideDomain(native)), ..plain(shifted) }
        }
        MinInt => plain(i.min(j)),
        MaxInt => plain(i.max(j)),
        ClampInt => plain(clamp(i, j, k)),
        FloorToInt => whole_int(a.floor()),
        CeilToInt => whole_int(a.ceil()),
        RoundToInt => whole_int(a.round_ties_even()),
        Ceil => whole_float(a.ceil()),
        Round => whole_float((f64::from(a) + 0.5).floor() as f32),
        _ => unreachable!("{native:?} takes a struct"),
    }
}

fn plain(value: impl Word) -> Outcome {
    Outcome { bits: value.pack(), piece: None, trap: None }
}

fn whole_float(value: f32) -> Outcome {
    Outcome { piece: Some(truncate(value).pack()), ..plain(value) }
}

fn whole_int(value: f32) -> Outcome {
    let bits = truncate(value).pack();
    Outcome { bits, piece: Some(bits), trap: (!fits_int(value)).then_some(Trap::ConversionOverflow) }
}
