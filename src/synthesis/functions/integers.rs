//! `&`, `|`, the shifts, `gcd` and `choose`, where no constant makes them plain arithmetic.

use super::quotient::divide_magnitudes;
use super::{Remainder, whole_remainder};
use crate::base::float::{EXACT_INTEGERS, power_of_two};
use crate::base::graph::Comparison::{Greater, GreaterOrEqual, Less};
use crate::base::integer::{IntegerOp, bit_length};
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::builder::Value;

/// A bit takes a dozen lines of MWScript, so more than a byte of them is a loop.
const MOST_BITS_UNROLLED: f64 = 8.0;
const MOST_BITS: f64 = 31.0;
/// Lamé's theorem: each step of Euclid's algorithm needs a number larger by the golden ratio.
const GOLDEN_RATIO: f64 = 1.618_033_988_7;
/// `choose(132, 66)` is past the largest float.
const MOST_FACTORS: f64 = 66.0;

/// A shift comes here only for its native.
pub fn integer_operation<'b>(operation: IntegerOp, a: Value<'b>, b: Value<'b>) -> Value<'b> {
    let (a, b, code) = (a.whole(), b.whole(), a.code);
    let range = operation.range(a.range, b.range);
    match (Native::of_bits(operation).filter(|&native| code.abilities.has(native)), operation) {
        (Some(native), _) => code.native(native, &[a, b], range),
        (None, IntegerOp::Gcd) => gcd(a.abs(), b.abs()).assume(range),
        (None, IntegerOp::Choose) => choose(a, b, range),
        (None, IntegerOp::Join) => a.plus_within(b, range),
        (None, IntegerOp::Or) => {
            let own = a.minus_within(and(a, b), IntegerOp::And.range(a.range, -b.range - Interval::point(1.0)));
            own.plus_within(b, range)
        }
        (None, _) => and(a, b).assume(range),
    }
}

fn and<'b>(a: Value<'b>, b: Value<'b>) -> Value<'b> {
    let bits = bit_length(a.range.hull(b.range)).clamp(1.0, MOST_BITS);
    let (top, all) = (power_of_two(bits as i32 - 1), Interval::new(0.0, power_of_two(bits as i32) - 1.0));
    // The sign is worth two of the top bit, which no single integer may hold.
    let plus_sign = |x: Value<'b>, sign: f64| x + x.like(sign * top) + x.like(sign * top);
    let [low_a, low_b] = [a, b].map(|side| side.split((Less, 0.0), |x| plus_sign(x, 1.0), |x| x));
    let low = if bits <= MOST_BITS_UNROLLED { bit_by_bit(low_a, low_b, bits) } else { by_doubling(low_a, low_b, bits) };
    let low = low.assume(all);
    a.split((Less, 0.0), |_| b.split((Less, 0.0), |_| plus_sign(low, -1.0), |_| low), |_| low)
}

/// Takes the bit of this weight off each side, and adds `gain` to the result if both had it.
fn without_bit<'b>([a, b, result]: [Value<'b>; 3], weight: f64, gain: f64) -> [Value<'b>; 3] {
    let less = |x: Value<'b>| x - x.like(weight);
    let of_b = |a: Value<'b>, gain: f64| {
        b.split_many((GreaterOrEqual, weight), |b| vec![a, less(b), result + result.like(gain)], |b| vec![a, b, result])
    };
    let next = a.split_many((GreaterOrEqual, weight), |a| of_b(less(a), gain), |a| of_b(a, 0.0));
    [next[0], next[1], next[2]]
}

fn bit_by_bit<'b>(a: Value<'b>, b: Value<'b>, bits: f64) -> Value<'b> {
    let weights = (0..bits as i32).rev().map(power_of_two);
    weights.fold([a, b, a.code.int(0.0)], |state, weight| without_bit(state, weight, weight))[2]
}

/// Every bit comes to the top in turn, since not every game can halve an integer.
fn by_doubling<'b>(a: Value<'b>, b: Value<'b>, bits: f64) -> Value<'b> {
    let (code, top) = (a.code, power_of_two(bits as i32 - 1));
    let all = Interval::new(0.0, 2.0 * top - 1.0);
    let state = [(a, all), (b, all), (code.int(0.0), all)];
    let next = code.count([code.int(1.0), code.int(bits)], &state, |_, state| {
        let so_far = state[2].assume(Interval::new(0.0, top - 1.0));
        let [a, b, result] = without_bit([state[0], state[1], so_far + so_far], top, 1.0);
        vec![a + a, b + b, result]
    });
    next[2]
}

/// Euclid's algorithm, in no more steps than the largest numbers need.
fn gcd<'b>(a: Value<'b>, b: Value<'b>) -> Value<'b> {
    let (code, all) = (a.code, Interval::new(0.0, a.range.high.max(b.range.high)));
    let steps = (pxfm::f_log2(b.range.high.max(1.0)) / pxfm::f_log2(GOLDEN_RATIO)).floor() + 1.0;
    let next = code.count([code.int(1.0), code.int(steps)], &[(b, all), (a, all)], |_, state| {
        let step = |b: Value<'b>| vec![whole_remainder(state[1], b, Remainder { keeps_sign: true }), b];
        state[0].split_many((Greater, 0.0), step, |_| state.to_vec())
    });
    next[1]
}

/// After `i` steps it is `choose(n, i)`, and so whole.
fn choose<'b>(n: Value<'b>, k: Value<'b>, results: Interval) -> Value<'b> {
    let (code, ways) = (n.code, Interval::new(1.0, results.high.max(1.0)));
    let most = (n.range.high / 2.0).floor().min(k.range.high).clamp(0.0, MOST_FACTORS);
    let in_floats = ways.high * most <= EXACT_INTEGERS || ways.high > i32::MAX.into();
    let product = |fewer: Value<'b>| {
        let (n, one) = (n.assume(n.range.meet(Interval::at_least(0.0))), code.int(1.0));
        let (past, start) = (n + one, if in_floats { code.float(1.0) } else { one });
        let next = code.count([one, fewer.at_most(most)], &[(start, ways)], |i, state| {
            let factor = (past - i).assume(Interval::new(1.0, n.range.high.max(1.0)));
            if in_floats {
                return vec![state[0] * factor / i];
            }
            // The product may pass 32 bits, where those of the quotient and the remainder do not.
            let [quotient, rest] = divide_magnitudes(state[0], i);
            let carried = divide_magnitudes(rest.assume(Interval::new(0.0, most)) * factor, i)[0];
            vec![quotient.times_within(factor, ways.hull(Interval::ZERO)).plus_within(carried, ways)]
        });
        if ways.high <= i32::MAX.into() { next[0].whole() } else { next[0] }
    };
    // With `k` far out of range too, the loop must be short.
    k.min(n - k).assume(Interval::new((n.range.low - k.range.high).min(k.range.low), i32::MAX.into())).split(
        (Less, 0.0),
        |_| code.int(0.0),
        product,
    )
}
