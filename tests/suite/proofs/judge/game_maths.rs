//! Plausible game maths, composed at random.
//!
//! A quantity is an input, a curve of a quantity, or two quantities combined. As a designer would, the grammar scales
//! each constant to the size of the quantity that it meets. It never asks whether a formula is easy, or compiles.

use super::case::{Case, Input, Kind, TARGETS};
use super::random::Random;

/// The inputs that games have, each with its usual ranges.
const SCALARS: [(&str, &[&str]); 20] = [
    ("dist", &["0..512", "0..2048", "0..8192", "1..4096"]),
    ("radius", &["16..512", "64..2048"]),
    ("t", &["0..1"]),
    ("charge", &["0..1", "0..3", "0.1..2"]),
    ("time", &["0..10", "0..60", "0..600"]),
    ("dt", &["0..0.1", "0.001..0.25"]),
    ("hour", &["0..24"]),
    ("angle", &["0..360", "-180..180", "0..90", "-720..720"]),
    ("pitch", &["-89..89", "-45..45", "5..85"]),
    ("hp", &["0..100", "0..1000", "1..500"]),
    ("damage", &["1..100", "0..500", "5..2000"]),
    ("armour", &["0..100", "0..667", "0..1000"]),
    ("speed", &["0..600", "100..3000", "-400..400"]),
    ("mass", &["0.1..50", "1..500"]),
    ("dx", &["-1024..1024", "-8192..8192"]),
    ("dy", &["-1024..1024", "-8192..8192"]),
    ("price", &["1..1000", "1..50000"]),
    ("level:int", &["1..50", "1..81", "1..255"]),
    ("skill:int", &["0..100", "5..100"]),
    ("gold:int", &["0..10000", "0..1000000"]),
];
const VECTORS: [(&str, &[&str]); 3] = [
    ("pos:vec", &["-4096..4096", "-8192..8192", "-100000..100000"]),
    ("goal:vec", &["-2048..2048", "-8192..8192"]),
    ("vel:vec", &["-600..600", "-3000..3000"]),
];

/// Productions with their weights. In them:
///
/// - `U` and `V` are the operands, `T` and `S` the same scaled to at most 1, and `M` the largest size of `U`;
/// - `H` is a size that `U` passes through, and `J` one that `V` does;
/// - `A` is an amount, `K` a small factor, `P` an exponent, and `F` a fraction.
type Productions = &'static [(usize, &'static str)];

const ANY_CURVES: Productions = &[
    (6, "A + K * U"),
    (2, "U * F"),
    (3, "abs(U)"),
    (2, "U^2 / M"),
    (3, "exp(-(U / H)^2)"),
    (3, "1 / (1 + exp(-K * U / H))"),
    (2, "tanh(U / H)"),
    (2, "atan(U / H)"),
    (1, "atand(U / H)"),
    (3, "clamp(U, -H, H)"),
    (2, "max(U, 0)"),
    (3, "A * sin(tau * U / H)"),
    (2, "1 + F * cos(K * T)"),
    (2, "hypot(U, H)"),
    (1, "sign(U) * abs(T)^P"),
    (1, "asind(clamp(U / H, -1, 1))"),
    (1, "acos(T)"),
    (1, "A * cosh(K * T)"),
    (1, "sinh(T)"),
    (1, "cbrt(U)"),
    (1, "tan(F * T)"),
    (1, "mod(U, H)"),
];
const POSITIVE_CURVES: Productions = &[
    (4, "A * (1 + F * T)"),
    (5, "A * exp(-U / H)"),
    (3, "1 - exp(-K * T)"),
    (2, "exp2(-U / H)"),
    (2, "A * 1.07^(A * T)"),
    (1, "exp10(K * T - 2)"),
    (5, "U / (U + H)"),
    (3, "1 / (1 + (U / H)^2)"),
    (4, "max(0, 1 - U / H)"),
    (2, "clamp(1 - U / H, 0, 1)^P"),
    (6, "A * U^P"),
    (2, "pow(T, P)"),
    (5, "K * sqrt(U)"),
    (1, "sqrt(2 * U / 950)"),
    (1, "root(U, 4)"),
    (4, "A * ln(1 + U)"),
    (1, "log2(1 + U / H)"),
    (1, "20 * log10(T + 0.001)"),
    (1, "log(U + 2, 1.5)"),
    (3, "smoothstep(H, M, U)"),
    (4, "lerp(A, A, T)"),
    (2, "T^2 * (3 - 2 * T)"),
    (1, "T^3 * (T * (6 * T - 15) + 10)"),
    (2, "1 - (1 - T)^3"),
    (2, "(1 - cos(pi * T)) / 2"),
    (2, "sin(pi * T)"),
    (1, "sqrt(1 - T^2)"),
    (1, "asin(T)"),
    (1, "exp(-K * T) * cos(A * T)"),
    (1, "if T < 0.5 then 2 * T^2 else 1 - 2 * (1 - T)^2"),
    (2, "A * U - 4.9 * U^2 / M"),
    (4, "min(U, H)"),
    (2, "if U < H then U else H + F * (U - H)"),
    (2, "if U > H then A else A * T"),
    (2, "floor(U / H * K)"),
    (1, "frac(U / H)"),
    (1, "U % H"),
];
const ANGLE_CURVES: Productions = &[
    (6, "A * sind(U)"),
    (6, "cosd(U)"),
    (2, "sind(2 * U)"),
    (2, "sin(rad(U + A))"),
    (2, "max(0, cosd(U))^P"),
    (1, "tand(U / M * 60)"),
    (2, "wrap(U + A, -180, 180)"),
    (1, "mod(U + A, 360)"),
];
const ANY_PAIRS: Productions = &[
    (10, "U * V"),
    (5, "U + K * V"),
    (3, "U - H * S"),
    (5, "U * (1 + F * S)"),
    (3, "hypot(U, H * S)"),
    (1, "sqrt(U^2 + V^2)"),
    (2, "atan2d(U, V)"),
    (1, "deg(atan2(U, V))"),
    (2, "min(U, H * S)"),
    (2, "max(U, H * S)"),
    (2, "max(0, U - F * V)"),
    (3, "if V > J then U else F * U"),
    (1, "if U > H and V < J then U else 0"),
];
/// For a `V` that is never negative.
const POSITIVE_PAIRS: Productions = &[
    (5, "U * J / (J + V)"),
    (4, "U / (1 + V)"),
    (4, "U * exp(-V / J)"),
    (3, "U * (1 - F * S)"),
    (4, "lerp(U, H, S)"),
    (2, "U * S^P"),
    (2, "U * sqrt(V)"),
    (1, "U * F^S"),
    (1, "abs(T)^(1 + S)"),
    (1, "U * S - 4.9 * S^2"),
];
/// For a `V` that is always above zero.
const RATIOS: Productions =
    &[(6, "U / V"), (2, "clamp(U / V, 0, 1)"), (1, "U / V^2"), (1, "U / sqrt(V)"), (1, "U * ln(1 + V)")];
const ANGLE_PAIRS: Productions =
    &[(4, "U * cosd(V)"), (4, "U * sind(V)"), (1, "U^2 * sind(2 * V) / 950"), (1, "wrap(V - A * T, -180, 180)")];
/// `C` is a place in range, and `D` a direction.
const OF_A_VECTOR: Productions = &[
    (4, "length(U)"),
    (4, "distance(U, C)"),
    (2, "dot(U, D)"),
    (2, "dot(normalize(U), D)"),
    (1, "length(cross(U, D))"),
    (1, "hypot(U.x, U.y) + K * abs(U.z)"),
    (1, "atan2d(U.z, hypot(U.x, U.y))"),
    (1, "dot(U, direction(rot(0, 100 * A, 0)))"),
];
const OF_TWO_VECTORS: Productions = &[
    (6, "distance(U, V)"),
    (1, "dot(U, V) / M"),
    (2, "dot(normalize(U), normalize(V))"),
    (1, "acosd(clamp(dot(normalize(U), normalize(V)), -1, 1))"),
    (1, "length(U + V * F)"),
    (1, "length(lerp(U, V, F))"),
    (1, "length(cross(U, V)) / M"),
];
const ROUNDINGS: Productions = &[(3, "floor(U)"), (3, "round(U)"), (1, "ceil(U)"), (1, "trunc(U)")];

pub fn with_one_input(seed: u64) -> Case {
    with_inputs(seed, 1)
}

/// Two to six.
pub fn with_several_inputs(seed: u64) -> Case {
    with_inputs(seed, 2 + (seed % 5) as usize)
}

/// A `vec` counts as three.
pub fn with_inputs(seed: u64, count: usize) -> Case {
    let mut random = Random::new(8 * seed + count as u64);
    loop {
        let inputs = inputs(&mut random, count);
        let mut writer = Writer { random: &mut random, inputs: inputs.clone() };
        let Some(whole) = writer.formula(&inputs) else { continue };
        let within = tolerance(&mut random, &whole);
        return Case { formula: whole.text, inputs, condition: None, within, target: random.pick(&TARGETS) };
    }
}

fn inputs(random: &mut Random, count: usize) -> Vec<Input> {
    let vectors = (0..count / 3).filter(|_| random.chance(0.4)).count();
    let mut inputs: Vec<Input> = Vec::new();
    while inputs.len() < count - 2 * vectors {
        let (name, ranges) = random.pick(if inputs.len() < vectors { &VECTORS[..] } else { &SCALARS });
        let input = Input::parse(&format!("{name}={}", random.pick(ranges)));
        if inputs.iter().all(|other| other.name != input.name) {
            inputs.push(input);
        }
    }
    inputs
}

fn tolerance(random: &mut Random, whole: &Quantity) -> Option<String> {
    let absolute = rounded(whole.size() * random.pick(&[1e-2, 3e-3, 1e-3, 1e-3, 3e-4, 1e-4, 1e-4, 1e-5]), 1);
    let percent = random.pick(&[1.0, 0.5, 0.1, 0.1, 0.01]);
    match random.below(10) {
        0..4 => Some(absolute.to_string()),
        // A percentage alone means nothing where the value nears zero.
        4..7 if whole.low > 1e-5 * whole.high => Some(format!("{percent}%")),
        4..8 => Some(format!("{percent}% or {}", rounded(absolute / 10.0, 1))),
        _ => None,
    }
}

/// To so many significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap()
}

struct Quantity {
    text: String,
    low: f64,
    high: f64,
}

impl Quantity {
    fn size(&self) -> f64 {
        self.high.max(-self.low)
    }

    /// A round number that is no smaller than the size.
    fn limit(&self) -> f64 {
        let size = self.size();
        [rounded(size, 4), rounded(size * 1.05, 2)][usize::from(rounded(size, 4) != size)]
    }

    fn is_angle(&self) -> bool {
        ["angle", "pitch"].contains(&self.text.as_str())
    }

    /// Safe as the operand of anything.
    fn bracketed(&self) -> String {
        let mut depth = 0;
        let is_bare = self.text.chars().all(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth > 0 || c == ')' || c.is_alphanumeric()
        });
        if is_bare { self.text.clone() } else { format!("({})", self.text) }
    }

    fn scaled(&self) -> String {
        if self.limit() == 1.0 { self.bracketed() } else { format!("({} / {})", self.bracketed(), self.limit()) }
    }
}

/// Its methods give `None` for what nobody would write: a constant, a vast or tiny value, or a screenful of text.
struct Writer<'r> {
    random: &'r mut Random,
    inputs: Vec<Input>,
}

impl Writer<'_> {
    fn formula(&mut self, inputs: &[Input]) -> Option<Quantity> {
        let mut whole = self.quantity(inputs)?;
        if let [only] = inputs {
            whole = self.curve(&whole)?;
            if self.random.chance(0.35) {
                let other = self.quantity(std::slice::from_ref(only))?;
                whole = self.pair(&whole, &other)?;
            }
        } else if self.random.chance(0.2) {
            // An input that is used twice is what plain intervals handle worst.
            let index = self.random.below(inputs.len());
            let again = self.quantity(&inputs[index..=index])?;
            whole = self.pair(&whole, &again)?;
        }
        if whole.size() > 10.0 && self.random.chance(0.1) {
            whole = self.produce(&[ROUNDINGS], &whole, &whole)?;
        }
        Some(whole)
    }

    fn quantity(&mut self, inputs: &[Input]) -> Option<Quantity> {
        let named = |input: &Input| {
            let (low, high) = input.range.unwrap();
            Quantity { text: input.name.clone(), low, high }
        };
        let plain = match inputs {
            [v] if v.kind == Kind::Vec => self.produce(&[OF_A_VECTOR], &named(v), &named(v))?,
            [u, v] if v.kind == Kind::Vec => self.produce(&[OF_TWO_VECTORS], &named(u), &named(v))?,
            [x] => named(x),
            _ => {
                let (left, right) = inputs.split_at(1 + self.random.below(inputs.len() - 1));
                let (left, right) = (self.quantity(left)?, self.quantity(right)?);
                if self.random.chance(0.5) { self.pair(&left, &right)? } else { self.pair(&right, &left)? }
            }
        };
        if self.random.chance(if self.inputs.len() > 3 { 0.3 } else { 0.45 }) {
            self.curve(&plain)
        } else {
            Some(plain)
        }
    }

    fn curve(&mut self, u: &Quantity) -> Option<Quantity> {
        match (u.is_angle(), u.low >= 0.0) {
            (true, _) => self.produce(&[ANGLE_CURVES], u, u),
            (_, true) => self.produce(&[POSITIVE_CURVES, POSITIVE_CURVES, ANY_CURVES], u, u),
            _ => self.produce(&[ANY_CURVES], u, u),
        }
    }

    fn pair(&mut self, u: &Quantity, v: &Quantity) -> Option<Quantity> {
        if v.is_angle() {
            return self.produce(&[ANGLE_PAIRS], u, v);
        }
        let usable = 1 + usize::from(v.low >= 0.0) + usize::from(v.low > 1e-4 * v.high);
        self.produce(&[ANY_PAIRS, POSITIVE_PAIRS, RATIOS][..usable], u, v)
    }

    fn produce(&mut self, groups: &[Productions], u: &Quantity, v: &Quantity) -> Option<Quantity> {
        let random = &mut *self.random;
        let weighted = Vec::from_iter(groups.concat().into_iter().flat_map(|(weight, text)| vec![text; weight]));
        let production = random.pick(&weighted);
        let [h, j] = [u, v].map(|operand| rounded(operand.size() * random.between(0.1, 0.8), 2));
        let mut fill = |letter: char| match letter {
            'U' => u.bracketed(),
            'V' => v.bracketed(),
            'T' => u.scaled(),
            'S' => v.scaled(),
            'M' => u.limit().to_string(),
            'H' => h.to_string(),
            'J' => j.to_string(),
            'A' => random.pick(&[2, 3, 5, 8, 10, 12, 15, 20, 25, 40, 50, 75, 100]).to_string(),
            'K' => random.pick(&[0.5, 0.75, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0]).to_string(),
            'P' => random.pick(&[0.4, 0.65, 0.8, 1.1, 1.25, 1.5, 1.95, 2.0, 2.2, 3.0]).to_string(),
            'F' => random.pick(&[0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5, 0.6, 0.75, 0.9]).to_string(),
            'C' => {
                let [x, y, z] = [(); 3].map(|()| random.between(u.low, u.high).round());
                format!("vec({x}, {y}, {z})")
            }
            'D' => random.pick(&["vec(0.6, 0.48, 0.64)", "vec(0.36, -0.8, 0.48)", "vec(-0.58, 0.58, 0.58)"]).into(),
            other => other.to_string(),
        };
        let text = String::from_iter(production.chars().map(&mut fill));
        let case = Case { inputs: self.inputs.clone(), ..Case::new(&text, "", "") };
        let values = case.values(400);
        let quantity = Quantity { text, low: *values.first()?, high: *values.last()? };
        let varies = quantity.high - quantity.low > 0.01 * quantity.size();
        (varies && values.len() > 360 && (0.01..1e7).contains(&quantity.size()) && quantity.text.len() < 240)
            .then_some(quantity)
    }
}
