//! f64 arithmetic that says on which side of the exact result it is. Each function gives a lower and an upper bound,
//! which are equal where the result is seen to be exact.

/// Bounds on a result that is within one step of `value`. An overflow keeps the largest f64 as its inner bound.
#[inline]
pub fn around(value: f64) -> (f64, f64) {
    (value.next_down(), value.next_up())
}

#[inline]
pub fn sum(a: f64, b: f64) -> (f64, f64) {
    let rounded = a + b;
    // Knuth's two-sum gives the exact error.
    let from_b = rounded - a;
    let error = (a - (rounded - from_b)) + (b - from_b);
    match error {
        0.0 => (rounded, rounded),
        _ if error > 0.0 => (rounded, rounded.next_up()),
        _ if error < 0.0 => (rounded.next_down(), rounded),
        _ if a.is_infinite() || b.is_infinite() => (rounded, rounded),
        _ => around(rounded),
    }
}

/// Zero times infinity is zero, since an infinite end stands for numbers without bound.
#[inline]
pub fn product(a: f64, b: f64) -> (f64, f64) {
    let rounded = a * b;
    match rounded {
        _ if a == 0.0 || b == 0.0 => (0.0, 0.0),
        _ if multiplies_exactly(a, b) || a.is_infinite() || b.is_infinite() => (rounded, rounded),
        _ => keeping_sign(rounded),
    }
}

#[inline]
pub fn quotient(a: f64, b: f64) -> (f64, f64) {
    let rounded = a / b;
    let is_exact = a == 0.0 || a.is_infinite() || b.is_infinite() || multiplies_exactly(rounded, b) && rounded * b == a;
    if is_exact { (rounded, rounded) } else { keeping_sign(rounded) }
}

/// Of a number that is not negative.
pub fn square_root(x: f64) -> (f64, f64) {
    let root = x.sqrt();
    if x == 0.0 || multiplies_exactly(root, root) && root * root == x { (root, root) } else { around(root) }
}

/// As [`around`], but a result that underflowed is still known to be on its own side of zero.
#[inline]
pub fn keeping_sign(rounded: f64) -> (f64, f64) {
    let (low, high) = around(rounded);
    if rounded.is_sign_negative() { (low, high.min(0.0)) } else { (low.max(0.0), high) }
}

/// True only if the product needs no rounding: the factors' significant bits fit one f64, or one is a power of two.
#[inline]
pub fn multiplies_exactly(a: f64, b: f64) -> bool {
    let fraction_bits = f64::MANTISSA_DIGITS - 1;
    let spare = |x: f64| (x.to_bits() | 1 << fraction_bits).trailing_zeros();
    let (spare_a, spare_b) = (spare(a), spare(b));
    (spare_a + spare_b > fraction_bits || spare_a.max(spare_b) == fraction_bits) && (a * b).is_normal()
}

/// An upper bound on the product of two bounds.
#[inline]
pub fn times_up(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { (a * b).next_up() }
}

/// An upper bound on the sum of two bounds.
#[inline]
pub fn plus_up(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { a + b } else { (a + b).next_up() }
}
