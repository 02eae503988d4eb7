//! The identities, in the formula language. One test tries every rule on numbers.
//!
//! | Name | Stands for |
//! |---|---|
//! | `a`, `b`, `k`, `t`, `x`, `y`, `z` | Any number |
//! | `c`, `d` | A constant |
//! | `m`, `n` | A whole constant |
//! | `u`, `v`, `w`, and `r` | A vector, and a rotator |
//! | `half`, `unit` | Half a turn, and the unit of angles in radians |
//!
//! A rule fires only if bounds prove its `if`, and that its right side has a value. Sums and products match in either
//! order. A rule for `<` serves the other three comparisons too.

use super::term::Head;
use crate::formula::Builtin::*;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Purpose {
    /// Leads straight to a cheaper term.
    Simplifying,
    /// Serves a game that has vectors, and no other.
    VectorNatives,
    /// Leads to a term that cancels less.
    Accuracy,
    /// Only brings other rules' left sides about, so it stops first when the e-graph is full.
    Regrouping,
}

pub struct RuleGroup {
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for the reader, and for the test's messages"))]
    pub name: &'static str,
    pub purpose: Purpose,
    /// The group is not even parsed until the e-graph has such a term.
    pub concerns: fn(Head) -> bool,
    /// Whether each rule holds in degrees as well.
    pub has_angles: bool,
    pub rules: &'static [&'static str],
}

const PLAIN: RuleGroup =
    RuleGroup { name: "", purpose: Purpose::Simplifying, concerns: |_| true, has_angles: false, rules: &[] };

fn is_growth(head: Head) -> bool {
    matches!(head, Head::Call(Exp | Ln | Sinh | Cosh | Tanh))
}

fn is_wave(head: Head) -> bool {
    matches!(head, Head::Call(Sin | Cos | Tan | Sind | Cosd | Tand))
}

fn is_inverse(head: Head) -> bool {
    matches!(head, Head::Call(Asin | Acos | Atan | Atan2 | Asind | Acosd | Atand | Atan2d))
}

pub const GROUPS: &[RuleGroup] = &[
    RuleGroup {
        name: "ring identities and factoring",
        rules: &[
            "a + 0 => a",
            "a * 1 => a",
            "a * 0 => 0",
            "a * a => a^2",
            "c * a => -(-c * a) if c < 0 and c != -1",
            "k * a + k * b => k * (a + b)",
            "k * a - k * b => k * (a - b)",
            "k * a + k => k * (a + 1)",
            "k * a - k => k * (a - 1)",
            "k - k * a => k * (1 - a)",
            "-(a - b) => b - a",
            "a^2 - b^2 => (a + b) * (a - b)",
            "a^2 + 2 * (a * b) + b^2 => (a + b)^2",
            "a^2 - 2 * (a * b) + b^2 => (a - b)^2",
            "a + t * (b - a) => lerp(a, b, t)",
            "(1 - t) * a + t * b => lerp(a, b, t)",
            "lerp(a, b, t) => a + t * (b - a)",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "powers and roots",
        concerns: |head| matches!(head, Head::Power | Head::Call(Cbrt | Abs)),
        rules: &[
            "a^1 => a",
            "a^0 => 1",
            "a^c => 1 / a^-c if c < 0 and c != -1",
            "a^x * a => a^(x + 1)",
            "a^x * a^y => a^(x + y)",
            "(a^x)^n => a^(x * n)",
            "(a^x)^y => a^(x * y) if a >= 0",
            "a^x * b^x => (a * b)^x",
            "a^x / b^x => (a / b)^x",
            "(c * a)^d => c^d * a^d",
            "(a - b)^2 => (b - a)^2",
            "sqrt(a^2) => abs(a)",
            "a^1.5 => a * sqrt(a)",
            "a^2.5 => a^2 * sqrt(a)",
            "abs(a)^2 => a^2",
            "abs(-a) => abs(a)",
            "abs(a) * abs(b) => abs(a * b)",
            "cbrt(a) * a^c => a^(c + 1 / 3)",
            "cbrt(a)^3 => a",
            "cbrt(a^3) => a",
            "cbrt(a) * cbrt(b) => cbrt(a * b)",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "exponentials and logarithms",
        concerns: is_growth,
        rules: &[
            "exp(a) * exp(b) => exp(a + b)",
            "exp(a)^x => exp(a * x)",
            "exp(a) * c^b => exp(a + b * ln(c))",
            "exp(ln(a)) => a",
            "exp(x * ln(a)) => a^x",
            "exp(a + ln(b)) => exp(a) * b",
            "exp(a) / (exp(a) + b) => 1 / (1 + b * exp(-a))",
            "ln(exp(a)) => a",
            "ln(a) + ln(b) => ln(a * b)",
            "ln(a) - ln(b) => ln(a / b)",
            "ln(a^x) => x * ln(a)",
            "ln(a * exp(b)) => ln(a) + b",
            "n * ln(a) => ln(a^n) if abs(n) <= 4",
            "ln(a) / 2 => ln(sqrt(a))",
            "exp(a) - exp(-a) => 2 * sinh(a)",
            "exp(a) + exp(-a) => 2 * cosh(a)",
            "(exp(a) - 1) / (exp(a) + 1) => tanh(a / 2)",
            "sinh(a) / cosh(a) => tanh(a)",
            "sinh(a) * cosh(a) => sinh(2 * a) / 2",
            "cosh(a) + sinh(a) => exp(a)",
            "cosh(a) - sinh(a) => exp(-a)",
            "cosh(a)^2 - sinh(a)^2 => 1",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "powers of constants",
        concerns: |head| head == Head::Power,
        rules: &["c^a * d^b => c^(a + b * (ln(d) / ln(c)))"],
        ..PLAIN
    },
    RuleGroup {
        name: "sums and doubles of angles",
        concerns: is_wave,
        has_angles: true,
        rules: &[
            "sin(-a) => -sin(a)",
            "cos(-a) => cos(a)",
            "tan(-a) => -tan(a)",
            "sin(half / 2 - a) => cos(a)",
            "cos(half / 2 - a) => sin(a)",
            "sin(a + half / 2) => cos(a)",
            "cos(a + half / 2) => -sin(a)",
            "sin(a + half) => -sin(a)",
            "cos(a + half) => -cos(a)",
            "sin(a)^2 + cos(a)^2 => 1",
            "sin(a)^2 => (1 - cos(2 * a)) / 2",
            "cos(a)^2 => (1 + cos(2 * a)) / 2",
            "1 - sin(a)^2 => cos(a)^2",
            "1 - cos(a)^2 => sin(a)^2",
            "cos(a)^2 - sin(a)^2 => cos(2 * a)",
            "sin(a) * cos(a) => sin(2 * a) / 2",
            "sin(a) * cos(b) + cos(a) * sin(b) => sin(a + b)",
            "sin(a) * cos(b) - cos(a) * sin(b) => sin(a - b)",
            "cos(a) * cos(b) + sin(a) * sin(b) => cos(a - b)",
            "cos(a) * cos(b) - sin(a) * sin(b) => cos(a + b)",
            "sin(a) * sin(b) - cos(a) * cos(b) => -cos(a + b)",
            "sin(a + b) + sin(a - b) => 2 * sin(a) * cos(b)",
            "cos(a + b) + cos(a - b) => 2 * cos(a) * cos(b)",
            "sin(a) + cos(a) => sqrt(2) * sin(a + half / 4)",
            "sin(a) - cos(a) => sqrt(2) * sin(a - half / 4)",
            "c * sin(a) + d * cos(a) => sqrt(c^2 + d^2) * sin(a + atan2(d, c))",
            "sin(a) / cos(a) => tan(a)",
            "cos(a) / sin(a) => 1 / tan(a) if cos(a) != 0",
            "tan(a) => sin(a) / cos(a)",
            "1 + tan(a)^2 => 1 / cos(a)^2",
            "1 / cos(a)^2 => 1 + tan(a)^2",
            "(1 - cos(a)) / sin(a) => tan(a / 2)",
            "sin(a) / (1 + cos(a)) => tan(a / 2)",
            "(tan(a) + tan(b)) / (1 - tan(a) * tan(b)) => tan(a + b)",
            "(tan(a) - tan(b)) / (1 + tan(a) * tan(b)) => tan(a - b)",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "a function of an inverse function",
        concerns: is_inverse,
        has_angles: true,
        rules: &[
            "sin(asin(a)) => a",
            "cos(acos(a)) => a",
            "tan(atan(a)) => a",
            "cos(asin(a)) => sqrt(1 - a^2)",
            "sin(acos(a)) => sqrt(1 - a^2)",
            "tan(asin(a)) => a / sqrt(1 - a^2)",
            "tan(acos(a)) => sqrt(1 - a^2) / a",
            "sin(atan(a)) => a / sqrt(1 + a^2)",
            "cos(atan(a)) => 1 / sqrt(1 + a^2)",
            "sin(2 * atan(a)) => 2 * a / (1 + a^2)",
            "cos(2 * atan(a)) => (1 - a^2) / (1 + a^2)",
            "cos(2 * acos(a)) => 2 * a^2 - 1",
            "cos(2 * asin(a)) => 1 - 2 * a^2",
            "cos(acos(a) / 2) => sqrt((1 + a) / 2)",
            "sin(acos(a) / 2) => sqrt((1 - a) / 2)",
            "sin(atan2(y, x)) => y / sqrt(x^2 + y^2)",
            "cos(atan2(y, x)) => x / sqrt(x^2 + y^2)",
            "tan(atan2(y, x)) => y / x",
            "sqrt(x^2 + y^2) * sin(atan2(y, x)) => y",
            "sqrt(x^2 + y^2) * cos(atan2(y, x)) => x",
            "sin(atan2(y, x) + t) => sin(atan2(y, x)) * cos(t) + cos(atan2(y, x)) * sin(t)",
            "cos(atan2(y, x) + t) => cos(atan2(y, x)) * cos(t) - sin(atan2(y, x)) * sin(t)",
            "sqrt(x^2 + y^2) * sin(atan2(y, x) + t) => y * cos(t) + x * sin(t)",
            "sqrt(x^2 + y^2) * cos(atan2(y, x) + t) => x * cos(t) - y * sin(t)",
            "asin(sin(a)) => a if abs(a) <= half / 2",
            "acos(cos(a)) => a if a >= 0 and a <= half",
            "atan(tan(a)) => a if abs(a) < half / 2",
            "atan2(sin(a), cos(a)) => a if abs(a) < half",
            "asin(a) + acos(a) => half / 2",
            "atan(-a) => -atan(a)",
            "atan(y / x) => atan2(y, x) if x > 0",
            "atan2(y, x) => atan(y / x) if x > 0",
            "atan2(k * y, k * x) => atan2(y, x) if k > 0",
            "asin(y / sqrt(x^2 + y^2)) => atan2(y, x) if x >= 0",
            "acos(x / sqrt(x^2 + y^2)) => atan2(y, x) if y >= 0",
            "atan(a) + atan(b) => atan((a + b) / (1 - a * b)) if a * b < 1",
            "atan(a) - atan(b) => atan((a - b) / (1 + a * b)) if a * b > -1",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "degrees and radians",
        concerns: is_inverse,
        rules: &[
            "asind(a) * (pi / 180) => asin(a)",
            "acosd(a) * (pi / 180) => acos(a)",
            "atand(a) * (pi / 180) => atan(a)",
            "atan2d(y, x) * (pi / 180) => atan2(y, x)",
            "asin(a) * (180 / pi) => asind(a)",
            "acos(a) * (180 / pi) => acosd(a)",
            "atan(a) * (180 / pi) => atand(a)",
            "atan2(y, x) * (180 / pi) => atan2d(y, x)",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "comparisons through a monotone function",
        concerns: |head| head == Head::Compare,
        has_angles: true,
        rules: &[
            "c * a < b => a < b / c if c > 0",
            "a^c < b => a < b^(1 / c) if c > 0 and a >= 0 and b >= 0",
            "a^c < b => a > b^(1 / c) if c < 0 and a > 0 and b > 0",
            "exp(a) < b => a < ln(b)",
            "ln(a) < b => a < exp(b)",
            "atan(a) < b => a < tan(b) if abs(b) < half / 2",
            "asin(a) < b => a < sin(b) if abs(b) <= half / 2",
            "acos(a) < b => a > cos(b) if b >= 0 and b <= half",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "the least and the greatest, through a monotone function",
        concerns: |head| matches!(head, Head::Call(Min | Max)),
        rules: &[
            "min(a^c, b^c) => min(a, b)^c if c > 0 and a >= 0 and b >= 0",
            "max(a^c, b^c) => max(a, b)^c if c > 0 and a >= 0 and b >= 0",
            "min(exp(a), exp(b)) => exp(min(a, b))",
            "max(exp(a), exp(b)) => exp(max(a, b))",
            "min(ln(a), ln(b)) => ln(min(a, b))",
            "max(ln(a), ln(b)) => ln(max(a, b))",
            "min(k * a, k * b) => k * min(a, b) if k >= 0",
            "max(k * a, k * b) => k * max(a, b) if k >= 0",
            "min(k + a, k + b) => k + min(a, b)",
            "max(k + a, k + b) => k + max(a, b)",
            "min(a, b) + max(a, b) => a + b",
            "max(a, -a) => abs(a)",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "vectors",
        concerns: |head| matches!(head, Head::Spatial(_)),
        rules: &[
            "u / k => u * (1 / k)",
            "(u * k) * t => u * (k * t)",
            "u * k + v * k => (u + v) * k",
            "u * k - v * k => (u - v) * k",
            "u * k + u * t => u * (k + t)",
            "u * (1 - t) + v * t => u + (v - u) * t",
            "dot(u * k, v) => k * dot(u, v)",
            "dot(u, v) + dot(u, w) => dot(u, v + w)",
            "dot(u, v) - dot(u, w) => dot(u, v - w)",
            "dot(u, u) => length(u)^2",
            "length(u)^2 => dot(u, u)",
            "dot(u, cross(u, v)) => 0",
            "dot(v, cross(u, v)) => 0",
            "length(u * k) => length(u) * abs(k)",
            "length(u * k) => length(u) * k if k >= 0",
            "length(u - v) => length(v - u)",
            "cross(u * k, v) => cross(u, v) * k",
            "cross(u, v * k) => cross(u, v) * k",
            "cross(u, cross(v, w)) => v * dot(u, w) - w * dot(u, v)",
            "normalize(u) => u * unit_scale(u)",
            "normalize(normalize(u)) => normalize(u)",
            "normalize(direction(r)) => direction(r)",
            "length(direction(r)) => 1",
            "rotate(vec(k, 0, 0), r) => direction(r) * k",
            "rotate(u, r) + rotate(v, r) => rotate(u + v, r)",
            "rotate(u, r) - rotate(v, r) => rotate(u - v, r)",
            "unrotate(u, r) + unrotate(v, r) => unrotate(u + v, r)",
            "unrotate(u, r) - unrotate(v, r) => unrotate(u - v, r)",
            "rotate(unrotate(u, r), r) => u",
            "unrotate(rotate(u, r), r) => u",
            "unrotate(u, r).x => dot(u, direction(r))",
            "length(rotate(u, r)) => length(u)",
            "length(unrotate(u, r)) => length(u)",
            "dot(rotate(u, r), rotate(v, r)) => dot(u, v)",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "arithmetic as vectors",
        purpose: Purpose::VectorNatives,
        rules: &[
            "sqrt(x^2 + y^2) => length(vec(x, y, 0))",
            "x^2 + y^2 + z^2 => dot(vec(x, y, z), vec(x, y, z))",
            "sqrt(dot(u, u)) => length(u)",
            "u.x * v.x + u.y * v.y + u.z * v.z => dot(u, v)",
            "vec(u.x + v.x, u.y + v.y, u.z + v.z) => u + v",
            "vec(u.x - v.x, u.y - v.y, u.z - v.z) => u - v",
            "vec(u.x - v.x, u.y - v.y, k) => vec((u - v).x, (u - v).y, k)",
            "vec(u.x * k, u.y * k, u.z * k) => u * k",
            "vec(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x) => cross(u, v)",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "conjugates and common factors",
        purpose: Purpose::Accuracy,
        rules: &[
            "1 - a => -(a - 1)",
            "a^2 - 1 => (a + 1) * (a - 1)",
            "c * a + d => c * (a + d / c) if abs(c) != 1",
            "sqrt(a) + b => (a - b^2) / (sqrt(a) - b) if b <= 0",
            "b - sqrt(a) => (b^2 - a) / (b + sqrt(a)) if b >= 0",
            "1 / sqrt(a) - 1 / sqrt(b) => (b - a) / (a * sqrt(b) + b * sqrt(a))",
            "cbrt(a) - cbrt(b) => (a - b) / (cbrt(a) * (cbrt(a) + cbrt(b)) + cbrt(b)^2)",
            "a^x - b^x => b^x * (exp(x * ln(a / b)) - 1)",
            "a^x - 1 => exp(x * ln(a)) - 1",
            "lerp(a, b, t) => (1 - t) * a + t * b",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "exponentials and logarithms near their zeros",
        purpose: Purpose::Accuracy,
        concerns: is_growth,
        rules: &[
            "exp(a) - 1 => a * exp_tail(a)",
            "exp(a) - exp(b) => exp(b) * (exp(a - b) - 1)",
            "exp_tail(a) - 1 => a * exp_tail2(a)",
            "ln(a) => (a - 1) * ln_tail(a - 1)",
            "ln(a * b) => ln(a) + ln(b)",
            "ln_tail(a) - 1 => a * ln_tail2(a)",
            "sinh(a) => a * sinh_tail(a)",
            "tanh(a) => a * tanh_tail(a)",
            "cosh(a) - 1 => 2 * sinh(a / 2)^2",
        ],
        ..PLAIN
    },
    RuleGroup {
        name: "angles near their zeros, and their differences",
        purpose: Purpose::Accuracy,
        concerns: |head| is_wave(head) || is_inverse(head),
        has_angles: true,
        rules: &[
            "sin(a) => a * unit * sin_tail(a * unit)",
            "tan(a) => a * unit * tan_tail(a * unit)",
            "asin(a) => a * asin_tail(a) / unit",
            "atan(a) => a * atan_tail(a) / unit",
            "sin_tail(a) - 1 => a^2 * sin_tail3(a)",
            "tan_tail(a) - 1 => a^2 * tan_tail3(a)",
            "cos(a) - 1 => -2 * sin(a / 2)^2",
            "cos(a) + 1 => 2 * cos(a / 2)^2",
            "1 / cos(a) - 1 => 2 * sin(a / 2)^2 / cos(a)",
            "sin(a) - sin(b) => 2 * cos((a + b) / 2) * sin((a - b) / 2)",
            "cos(a) - cos(b) => -2 * sin((a + b) / 2) * sin((a - b) / 2)",
            "tan(a) - tan(b) => sin(a - b) / (cos(a) * cos(b))",
            "atan(a) - atan(b) => atan2(a - b, 1 + a * b)",
            "acos(1 - a) => 2 * asin(sqrt(a / 2))",
            "acos(dot(u, v) / (length(u) * length(v))) => atan2(length(cross(u, v)), dot(u, v))",
            // The spherical law of cosines, by haversines.
            "acos(sin(a) * sin(b) + cos(a) * cos(b) * cos(t)) => 2 * atan2(\
                sqrt(sin((a - b) / 2)^2 + cos(a) * cos(b) * sin(t / 2)^2), \
                sqrt(sin((a + b) / 2)^2 + cos(a) * cos(b) * cos(t / 2)^2))",
        ],
    },
    RuleGroup {
        name: "regrouping",
        purpose: Purpose::Regrouping,
        rules: &[
            "(a * b) * k => a * (b * k)",
            "(a + b) + k => a + (b + k)",
            "1 / (a * b) => (1 / a) * (1 / b)",
            "a^n => a * a^(n - 1) if n >= 2 and n <= 8",
            "(a * b)^c => a^c * b^c",
            "c * (a + b) => c * a + c * b",
            "1 / b + k => (1 + k * b) / b",
            "a / b + k => (a + k * b) / b",
            "exp(n * a) => exp(a)^n if abs(n) <= 3",
            "k * (a + b) => k * a + k * b",
        ],
        ..PLAIN
    },
];
