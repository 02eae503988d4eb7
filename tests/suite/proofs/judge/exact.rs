//! A formula in plain f64, and the points where `docs/accuracy.md` lets a script take either side of a jump.

use std::f64::consts::TAU;

/// The default tolerance, as a share and as an amount.
const SLACK: f64 = 1e-4;
/// Twice f32's rounding, as the rules allow, and twice again because the estimate here is rough.
const F32_ERROR: f64 = 2.0 * f32::EPSILON as f64;
const F64_ERROR: f64 = 4.0 * f64::EPSILON;

type Function = fn([f64; 3]) -> f64;

pub enum Step {
    Constant(f64),
    Input(usize),
    Apply(Function, Role, Vec<usize>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Smooth,
    /// Whole if its operands are.
    Arithmetic,
    /// Hands on an operand, or its negation, with no rounding.
    Selection,
    /// May ignore an undefined operand.
    Choice,
    Comparison,
    Sign,
    /// Jumps at this much past each whole number.
    Rounding(f64),
    Remainder,
    /// With the size of a turn.
    Angle(f64),
}

#[derive(Default)]
pub struct Exact {
    /// Each with whether it is an `int` or a `bool`.
    steps: Vec<(Step, bool)>,
    pub result: usize,
}

impl Exact {
    pub fn push(&mut self, step: Step, is_whole: bool) -> usize {
        self.steps.push((step, is_whole));
        self.steps.len() - 1
    }

    pub fn apply(&mut self, name: &str, operands: &[usize]) -> usize {
        let (function, role) = operation(name);
        let is_whole = match role {
            Role::Smooth | Role::Angle(_) => false,
            Role::Comparison | Role::Sign | Role::Rounding(_) => true,
            _ => operands.iter().all(|&operand| self.steps[operand].1),
        };
        self.push(Step::Apply(function, role, operands.to_vec()), is_whole)
    }

    /// NaN where the formula is undefined.
    pub fn value(&self, point: &[f64]) -> f64 {
        self.values(point)[self.result]
    }

    /// How far [`Self::value`] may itself be out.
    pub fn noise(&self, point: &[f64]) -> f64 {
        self.errors(&self.values(point), F64_ERROR)[self.result]
    }

    /// For a condition: whether it holds, with no comparison so close that f64 might have it wrong.
    pub fn is_surely_true(&self, point: &[f64]) -> bool {
        let values = self.values(point);
        let errors = self.errors(&values, F64_ERROR);
        let is_close = |(step, _): &(Step, bool)| match step {
            Step::Apply(_, Role::Comparison, sides) => {
                (values[sides[0]] - values[sides[1]]).abs() < errors[sides[0]] + errors[sides[1]]
            }
            _ => false,
        };
        values[self.result] == 1.0 && !self.steps.iter().any(is_close)
    }

    /// `allowed` is the output's tolerance there, by which a script may overshoot a seam.
    pub fn is_near_a_jump(&self, point: &[f64], allowed: f64) -> bool {
        let values = self.values(point);
        let errors = self.errors(&values, F32_ERROR);
        let mut slacks: Vec<f64> = Vec::with_capacity(values.len());
        for (index, (step, is_whole)) in self.steps.iter().enumerate() {
            slacks.push(match step {
                Step::Apply(_, Role::Selection, operands) => operands.iter().map(|&k| slacks[k]).fold(0.0, f64::max),
                Step::Apply(..) if !is_whole => errors[index].max(SLACK).max(SLACK * values[index].abs()),
                _ => errors[index],
            });
            let Step::Apply(_, role, operands) = step else { continue };
            let ([a, b, _], [slack_a, slack_b, _]) = (gather(&values, operands), gather(&slacks, operands));
            let overshoot = |period: f64| allowed.clamp(0.001 * period, 0.02 * period);
            let (distance, slack) = match *role {
                Role::Comparison => ((a - b).abs(), slack_a + slack_b),
                Role::Sign => (a.abs(), slack_a),
                Role::Rounding(offset) => ((a - offset - (a - offset).round()).abs(), slack_a),
                Role::Remainder if !is_whole && b.is_finite() => {
                    let turns = (a / b).round();
                    ((a - turns * b).abs(), slack_a + slack_b * turns.abs() + overshoot(b.abs()))
                }
                Role::Angle(_) if a.abs() < slack_a && b <= slack_b => return true,
                Role::Angle(turn) => (turn / 2.0 - values[index].abs(), overshoot(turn)),
                _ => continue,
            };
            if slack > 0.0 && distance <= slack {
                return true;
            }
        }
        false
    }

    fn values(&self, point: &[f64]) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.steps.len());
        for (step, _) in &self.steps {
            let value = match step {
                Step::Constant(value) => *value,
                Step::Input(axis) => point[*axis],
                Step::Apply(function, role, operands) => {
                    let operands = gather(&values, operands);
                    let needed = if *role == Role::Choice { &operands[..1] } else { &operands };
                    if needed.iter().any(|value| value.is_nan()) { f64::NAN } else { function(operands) }
                }
            };
            values.push(if value.is_finite() { value } else { f64::NAN });
        }
        values
    }

    /// What rounding every step by the share `unit` can do to each, found by nudging one operand at a time.
    fn errors(&self, values: &[f64], unit: f64) -> Vec<f64> {
        let mut errors: Vec<f64> = Vec::with_capacity(values.len());
        for ((step, is_whole), &value) in self.steps.iter().zip(values) {
            let rounding = unit * value.abs();
            errors.push(match step {
                _ if *is_whole || value.is_nan() => 0.0,
                Step::Constant(_) if f64::from(value as f32) != value => rounding,
                Step::Constant(_) | Step::Input(_) => 0.0,
                Step::Apply(function, role, operands) => {
                    let change = |k: usize, side: f64| {
                        let mut nudged = gather(values, operands);
                        nudged[k] += side * errors[operands[k]];
                        (function(nudged) - value).abs()
                    };
                    let inexact = (0..operands.len()).filter(|&k| errors[operands[k]] > 0.0);
                    let carried: f64 = inexact.map(|k| change(k, 1.0).max(change(k, -1.0))).sum();
                    carried + if *role == Role::Selection { 0.0 } else { rounding }
                }
            });
        }
        errors
    }
}

fn gather(values: &[f64], operands: &[usize]) -> [f64; 3] {
    std::array::from_fn(|k| operands.get(k).map_or(0.0, |&operand| values[operand]))
}

/// The angle is reduced first, so that the sine of a half turn is exactly 0.
fn sind(degrees: f64) -> f64 {
    let half_turns = (degrees / 180.0).round();
    (degrees - 180.0 * half_turns).to_radians().sin() * if half_turns % 2.0 == 0.0 { 1.0 } else { -1.0 }
}

fn smoothstep([low, high, x]: [f64; 3]) -> f64 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn operation(name: &str) -> (Function, Role) {
    match name {
        "+" => (|[a, b, _]| a + b, Role::Arithmetic),
        "-" => (|[a, b, _]| a - b, Role::Arithmetic),
        "*" => (|[a, b, _]| a * b, Role::Arithmetic),
        "neg" => (|[a, ..]| -a, Role::Selection),
        "abs" => (|[a, ..]| a.abs(), Role::Selection),
        "min" => (|[a, b, _]| a.min(b), Role::Selection),
        "max" => (|[a, b, _]| a.max(b), Role::Selection),
        "clamp" => (|[x, low, high]| x.max(low).min(high), Role::Selection),
        "if" => (|[c, a, b]| if c != 0.0 { a } else { b }, Role::Choice),
        "and" => (|[a, b, _]| if a != 0.0 { b } else { 0.0 }, Role::Choice),
        "or" => (|[a, b, _]| if a != 0.0 { 1.0 } else { b }, Role::Choice),
        "<" => (|[a, b, _]| f64::from(a < b), Role::Comparison),
        "<=" => (|[a, b, _]| f64::from(a <= b), Role::Comparison),
        ">" => (|[a, b, _]| f64::from(a > b), Role::Comparison),
        ">=" => (|[a, b, _]| f64::from(a >= b), Role::Comparison),
        "==" => (|[a, b, _]| f64::from(a == b), Role::Comparison),
        "!=" => (|[a, b, _]| f64::from(a != b), Role::Comparison),
        "sign" => (|[a, ..]| f64::from(a > 0.0) - f64::from(a < 0.0), Role::Sign),
        "floor" => (|[a, ..]| a.floor(), Role::Rounding(0.0)),
        "ceil" => (|[a, ..]| a.ceil(), Role::Rounding(0.0)),
        "trunc" => (|[a, ..]| a.trunc(), Role::Rounding(0.0)),
        "round" => (|[a, ..]| a.round(), Role::Rounding(0.5)),
        "%" => (|[a, b, _]| a % b, Role::Remainder),
        "mod" => (|[a, b, _]| a - b * (a / b).floor(), Role::Remainder),
        // Adding zero turns -0 into +0, since the angle is 0 at the origin.
        "atan2" => (|[y, x, _]| (y + 0.0).atan2(x + 0.0), Role::Angle(TAU)),
        "atan2d" => (|[y, x, _]| (y + 0.0).atan2(x + 0.0).to_degrees(), Role::Angle(360.0)),
        _ => (smooth(name), Role::Smooth),
    }
}

fn smooth(name: &str) -> Function {
    match name {
        "/" => |[a, b, _]| a / b,
        "pow" => |[a, b, _]| a.powf(b),
        "root" => |[a, n, _]| if n % 2.0 == 1.0 { a.abs().powf(1.0 / n).copysign(a) } else { a.powf(1.0 / n) },
        "sqrt" => |[a, ..]| a.sqrt(),
        "cbrt" => |[a, ..]| a.cbrt(),
        "hypot" => |[a, b, _]| a.hypot(b),
        "exp" => |[a, ..]| a.exp(),
        "exp2" => |[a, ..]| a.exp2(),
        "exp10" => |[a, ..]| 10_f64.powf(a),
        "ln" => |[a, ..]| a.ln(),
        "log2" => |[a, ..]| a.log2(),
        "log10" => |[a, ..]| a.log10(),
        "log" => |[a, base, _]| a.ln() / base.ln(),
        "sin" => |[a, ..]| a.sin(),
        "cos" => |[a, ..]| a.cos(),
        "tan" => |[a, ..]| a.tan(),
        "sind" => |[a, ..]| sind(a),
        "cosd" => |[a, ..]| sind(90.0 - a),
        "tand" => |[a, ..]| sind(a) / sind(90.0 - a),
        "asin" => |[a, ..]| a.asin(),
        "acos" => |[a, ..]| a.acos(),
        "atan" => |[a, ..]| a.atan(),
        "asind" => |[a, ..]| a.asin().to_degrees(),
        "acosd" => |[a, ..]| a.acos().to_degrees(),
        "atand" => |[a, ..]| a.atan().to_degrees(),
        "sinh" => |[a, ..]| a.sinh(),
        "cosh" => |[a, ..]| a.cosh(),
        "tanh" => |[a, ..]| a.tanh(),
        "deg" => |[a, ..]| a.to_degrees(),
        "rad" => |[a, ..]| a.to_radians(),
        "smoothstep" => smoothstep,
        _ => panic!("unknown function `{name}`"),
    }
}
