//! What a script's natives compute, as terms. It must agree with the machine: each gives the correctly rounded value.

use std::f64::consts::PI;

use super::lift::{Lifted, Lifter, PathState};
use super::terms::{Primitive, Terms};
use crate::base::elementary::Elementary;
use crate::base::float::{Width, to_f32};
use crate::base::graph::Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
use crate::base::graph::NodeId;
use crate::base::integer::IntegerOp;
use crate::base::interval::Interval;
use crate::formula::TURN;
use crate::program::Native::{self, *};
use crate::program::{Expr, Operator, Type};
use crate::verify::machine::{LEAST_SQUARED_LENGTH, Trap, UNITS_PER_ENTRY};

/// The machine works a native on vectors out in f64, which is off by less than this part of its operands' size.
const F64_ERROR: f64 = 64.0 * f64::EPSILON;

impl Lifter<'_> {
    pub(super) fn native(&mut self, state: &PathState, native: Native, args: &[Expr]) -> Vec<Lifted> {
        let mut args =
            Vec::from_iter(args.iter().zip(native.parameters()).flat_map(|(arg, &ty)| self.value_as(state, arg, ty)));
        if self.program.is_wide && native.parameters()[0] == Type::Float {
            args.iter_mut().for_each(|arg| *arg = self.rounded_to(state, *arg, Width::Single));
        }
        let is_exact = matches!(
            native,
            Abs | Square
                | Min
                | Max
                | Clamp
                | MinInt
                | MaxInt
                | ClampInt
                | FloorToInt
                | CeilToInt
                | Ceil
                | Remainder
                | RemainderInt
        );
        if !is_exact && native.on_bits().is_none() && !self.script.assumed.contains(&native) {
            self.script.assumed.push(native);
        }
        if native.parameters()[0].is_struct() {
            self.spatial(state, native, &args)
        } else {
            vec![self.scalar(state, native, &args)]
        }
    }

    fn scalar(&mut self, state: &PathState, native: Native, args: &[Lifted]) -> Lifted {
        let (x, y, outside) = (args[0], args[args.len().min(2) - 1], Trap::OutsideDomain(native));
        if let Some(operation) = native.on_bits() {
            return self.on_bits(state, native, operation, [x, y]);
        }
        let exact = match native {
            Abs => return self.built(state, args, |terms| terms.abs(x.term)),
            Square => return self.operate(state, Operator::Multiply, [x, x], Type::Float),
            Min | MinInt => return self.extreme(state, LessOrEqual, x, y),
            Max | MaxInt => return self.extreme(state, GreaterOrEqual, x, y),
            Clamp | ClampInt => {
                let is_below = self.compare(state, Less, x, y);
                let above = Lifted {
                    range: if y.may_be_nan { x.range } else { x.range.meet(Interval::at_least(y.range.low)) },
                    ..x
                };
                let capped = self.extreme(state, LessOrEqual, above, args[2]);
                let term = self.terms.select(is_below.term, y.term, capped.term);
                let range = if is_below.range == Interval::ZERO { capped.range } else { capped.range.hull(y.range) };
                return self.noted(state, Lifted { term, range, ..capped });
            }
            Lerp | LerpAlphaFirst => {
                let [a, b, t] = if native == Lerp { [x, y, args[2]] } else { [y, args[2], x] };
                let span = self.operate(state, Operator::Subtract, [b, a], Type::Float);
                let part = self.operate(state, Operator::Multiply, [t, span], Type::Float);
                return self.operate(state, Operator::Add, [a, part], Type::Float);
            }
            ToRadians | ToDegrees => {
                let factor = self.number(to_f32(if native == ToRadians { PI / 180.0 } else { 180.0 / PI }));
                return self.operate(state, Operator::Multiply, [x, factor], Type::Float);
            }
            SinDegrees | CosDegrees | TanDegrees => {
                let radians = self.scalar(state, ToRadians, args);
                return self.scalar(state, in_radians(native), &[radians]);
            }
            AsinDegrees | AcosDegrees | AtanDegrees => {
                let radians = self.scalar(state, in_radians(native), args);
                return self.scalar(state, ToDegrees, &[radians]);
            }
            FloorToInt | CeilToInt | RoundToInt | Ceil | Round => {
                let whole = self.built(state, args, |terms| whole_number(terms, native, x.term));
                if native.result() == Type::Int {
                    return self.fitted(state, whole, Type::Int);
                }
                whole
            }
            Remainder | RemainderInt => {
                self.forbid(state, Trap::DivisionByZero, y, (Equal, 0.0));
                let quotient = self.built(state, args, |terms| terms.divide(x.term, y.term));
                let count = if native == Remainder {
                    self.truncated(state, quotient)
                } else {
                    self.operate(state, Operator::Divide, [x, y], Type::Int)
                };
                let whole_periods = self.terms.multiply(count.term, y.term);
                let most = y.range.magnitude() - f64::from(native == RemainderInt);
                let range = x.range.hull(Interval::ZERO).meet(Interval::around_zero(most));
                let may_be_nan = quotient.may_be_nan || x.range.magnitude().is_infinite();
                let term = self.terms.subtract(x.term, whole_periods);
                let rest = self.noted(state, Lifted { term, range, may_be_nan });
                if native == RemainderInt {
                    return rest;
                }
                rest
            }
            Sqrt => {
                let x = self.forbid(state, outside, x, (Less, 0.0));
                self.built(state, &[x], |terms| terms.apply(Elementary::SQRT, x.term))
            }
            Ln => {
                let x = self.forbid(state, outside, x, (LessOrEqual, 0.0));
                self.built(state, &[x], |terms| terms.apply(Elementary::Ln, x.term))
            }
            Asin | Acos => {
                self.forbid(state, outside, x, (Less, -1.0));
                self.forbid(state, outside, x, (Greater, 1.0));
                self.built(state, args, |terms| {
                    if native == Asin { terms.apply(Elementary::Asin, x.term) } else { terms.acos(x.term) }
                })
            }
            Pow => self.power(state, x, y),
            Atan2 => self.atan2(x, y),
            Hypot => self.built(state, args, |terms| terms.length(&[x.term, y.term])),
            Sin => self.built(state, args, |terms| terms.apply(Elementary::Sin, x.term)),
            Cos => self.built(state, args, |terms| terms.apply(Elementary::Cos, x.term)),
            Tan => self.built(state, args, |terms| terms.apply(Elementary::Tan, x.term)),
            Atan => self.built(state, args, |terms| terms.apply(Elementary::Atan, x.term)),
            Exp => self.built(state, args, |terms| terms.apply(Elementary::Exp, x.term)),
            _ => unreachable!("{native:?} takes a struct"),
        };
        self.rounded(state, exact)
    }

    fn on_bits(
        &mut self,
        state: &PathState,
        native: Native,
        operation: IntegerOp,
        [mut x, mut y]: [Lifted; 2],
    ) -> Lifted {
        let outside = Trap::OutsideDomain(native);
        if matches!(native, ShiftLeft | ShiftRight) {
            y = self.forbid(state, outside, y, (Less, 0.0));
            y = self.forbid(state, outside, y, (Greater, 31.0));
        }
        if native == ShiftRight {
            x = self.forbid(state, outside, x, (Less, 0.0));
        }
        let (term, range) = (self.terms.integer(operation, x.term, y.term), operation.range(x.range, y.range));
        let result = self.noted(state, Lifted { term, range, may_be_nan: false });
        self.fitted(state, result, Type::Int)
    }

    fn power(&mut self, state: &PathState, base: Lifted, exponent: Lifted) -> Lifted {
        let outside = Trap::OutsideDomain(Pow);
        let base =
            if self.terms.is_whole(exponent.term) { base } else { self.forbid(state, outside, base, (Less, 0.0)) };
        let zero = self.number(0.0);
        let tests = [self.compare(state, Equal, base, zero), self.compare(state, Less, exponent, zero)];
        let violation = self.built(state, &tests, |terms| terms.all(&tests.map(|test| test.term)));
        self.require(state, outside, violation);
        let power = self.built(state, &[base, exponent], |terms| terms.pow(base.term, exponent.term));
        // 1 to the power of NaN is 1, and so is NaN to the power of 0.
        let range = if power.may_be_nan { power.range.hull(Interval::point(1.0)) } else { power.range };
        Lifted { range: if base.range.low >= 0.0 { range.meet(Interval::at_least(0.0)) } else { range }, ..power }
    }

    /// By sectors, as a script would write it, so that the formula's `atan2` can follow.
    fn atan2(&mut self, y: Lifted, x: Lifted) -> Lifted {
        let (terms, angles) = (&mut *self.terms, Interval::around_zero(Interval::pi().high));
        // C's `atan2` tells -0 from 0.
        let [ahead, behind, below] = [0.0, 1.0, -1.0].map(|count| terms.half_turns(count));
        let [chance, any_angle] = [Interval::TRUTH, angles].map(|range| terms.unknown(range, false, &[y.term, x.term]));
        let is_negative = terms.compare_with(Greater, chance, 0.0);
        let behind =
            if may_be_negative_zero(terms, y.term, 0) { terms.select(is_negative, below, behind) } else { behind };
        let origin = if may_be_negative_zero(terms, x.term, 0) { any_angle } else { ahead };
        let [_, _, by_slope, by_lean] = terms.bearings(y.term, x.term, [behind, origin]);
        let sum = terms.add(x.term, y.term);
        let (is_ahead, is_above) = (terms.compare_with(Greater, sum, 0.0), terms.compare(Greater, y.term, x.term));
        let arms = [terms.select(is_above, by_lean, by_slope), terms.select(is_above, by_slope, by_lean)];
        Lifted {
            term: terms.select(is_ahead, arms[0], arms[1]),
            range: angles,
            may_be_nan: x.may_be_nan || y.may_be_nan,
        }
    }

    fn spatial(&mut self, state: &PathState, native: Native, args: &[Lifted]) -> Vec<Lifted> {
        let fields = Vec::from_iter(args.iter().map(|arg| arg.term));
        let (terms, has_table) = (&mut *self.terms, self.options.has_sine_table);
        let (a, b) = fields.split_at(3);
        let exact = match native {
            Length => vec![terms.length(a)],
            LengthSquared => vec![terms.dot(a, a)],
            Dot => vec![terms.dot(a, b)],
            Normal => {
                let (squared, length, zero) = (terms.dot(a, a), terms.length(a), terms.number(0.0));
                let is_short = terms.compare_with(Less, squared, LEAST_SQUARED_LENGTH);
                let unit = |&field: &NodeId| {
                    let part = terms.divide(field, length);
                    terms.select(is_short, zero, part)
                };
                a.iter().map(unit).collect()
            }
            Cross => {
                let part = |(i, j): (usize, usize)| {
                    let products = [terms.multiply(a[i], b[j]), terms.multiply(a[j], b[i])];
                    terms.subtract(products[0], products[1])
                };
                [(1, 2), (2, 0), (0, 1)].map(part).to_vec()
            }
            Direction => rotator_axes(terms, a, has_table)[0].to_vec(),
            Rotate | Unrotate => {
                let axes = rotator_axes(terms, b, has_table);
                let line = |index: usize| if native == Rotate { axes.map(|axis| axis[index]) } else { axes[index] };
                (0..3).map(|index| terms.dot(a, &line(index))).collect()
            }
            _ => return self.unmodelled(native, args),
        };
        let size = args.iter().fold(1.0, |size: f64, arg| size.max(arg.range.magnitude()));
        let field = |term: NodeId| {
            let mut value = self.built(state, args, |_| term);
            if native == Normal {
                value.range = Interval::around_zero(1.0 + F64_ERROR);
            } else if matches!(native, Dot | Cross | Rotate | Unrotate) && a != b {
                // These can cancel, which leaves the error of f64 in view.
                let error =
                    Interval::around_zero(F64_ERROR * if matches!(native, Dot | Cross) { size * size } else { size });
                value = self.built(state, &[value], |terms| {
                    let error = terms.unknown(error, false, &[]);
                    terms.add(term, error)
                });
            }
            self.rounded(state, value)
        };
        exact.into_iter().map(field).collect()
    }

    /// Only bounded, which is enough to show a script safe.
    fn unmodelled(&mut self, native: Native, args: &[Lifted]) -> Vec<Lifted> {
        let (ty, sources) = (native.result(), Vec::from_iter(args.iter().map(|arg| arg.term)));
        let may_be_nan =
            ty != Type::Rotator && args.iter().any(|arg| arg.may_be_nan || arg.range.magnitude().is_infinite());
        let range = match native {
            _ if ty == Type::Rotator => Interval::around_zero(TURN / 2.0),
            QuatFromRotator => Interval::around_zero(1.0),
            _ => Interval::ANY,
        };
        (0..ty.width())
            .map(|_| Lifted { term: self.terms.unknown(range, ty == Type::Rotator, &sources), range, may_be_nan })
            .collect()
    }

    /// The three unit vectors, each turned by a rotator.
    pub(super) fn axes(&mut self, state: &PathState, native: Native, rotator: &Expr) -> Vec<Lifted> {
        let angles = self.value_as(state, rotator, Type::Rotator);
        let turned = |axis: usize| {
            let unit = [0, 1, 2].map(|field| self.number(f64::from(field == axis)));
            self.spatial(state, native, &[&unit[..], &angles].concat())
        };
        (0..3).flat_map(turned).collect()
    }
}

fn in_radians(native: Native) -> Native {
    match native {
        SinDegrees => Sin,
        CosDegrees => Cos,
        TanDegrees => Tan,
        AsinDegrees => Asin,
        AcosDegrees => Acos,
        _ => Atan,
    }
}

fn whole_number(terms: &mut Terms, native: Native, x: NodeId) -> NodeId {
    let raised = terms.plus(x, Interval::point(0.5));
    match native {
        FloorToInt => terms.floor(x),
        CeilToInt | Ceil => terms.ceil(x),
        Round => terms.floor(raised),
        _ => {
            // A tie may go either way, as far as a proof knows.
            let (lowered, chance) = (terms.plus(x, Interval::point(-0.5)), terms.unknown(Interval::TRUTH, false, &[x]));
            let (goes_up, up, down) =
                (terms.compare_with(Greater, chance, 0.0), terms.floor(raised), terms.ceil(lowered));
            terms.select(goes_up, up, down)
        }
    }
}

/// An input is taken to be +0, and a sum is -0 only if its first operand is.
fn may_be_negative_zero(terms: &Terms, term: NodeId, depth: usize) -> bool {
    const DEEPEST: usize = 8;
    let (node, may_be) = (&terms[term], |&arg: &NodeId| may_be_negative_zero(terms, arg, depth + 1));
    match node.op {
        Primitive::Input(_) => false,
        Primitive::Constant(..) => depth == 0 && terms.exact_value(term) == Some(0.0),
        _ if depth > DEEPEST => true,
        Primitive::Round(_) | Primitive::Subtract => may_be(&node.args[0]),
        Primitive::Add => node.args.iter().all(may_be),
        _ => true,
    }
}

/// Forward, right and up.
fn rotator_axes(terms: &mut Terms, angles: &[NodeId], has_table: bool) -> [[NodeId; 3]; 3] {
    let [(sp, cp), (sy, cy), (sr, cr)] = [0, 1, 2].map(|field| {
        let units = if has_table { UNITS_PER_ENTRY } else { 1.0 };
        let entries = terms.scale(angles[field], Interval::point(1.0 / units));
        let entry = terms.floor(entries);
        let radians = terms.scale(entry, Interval::pi() * Interval::point(2.0 * units / TURN));
        (terms.apply(Elementary::Sin, radians), terms.apply(Elementary::Cos, radians))
    });
    let [minus_sr, minus_cr] = [sr, cr].map(|factor| terms.negate(factor));
    let (sp_cy, sp_sy) = (terms.multiply(sp, cy), terms.multiply(sp, sy));
    [
        [terms.multiply(cp, cy), terms.multiply(cp, sy), sp],
        [terms.dot(&[sr, minus_cr], &[sp_cy, sy]), terms.dot(&[sr, cr], &[sp_sy, cy]), terms.multiply(minus_sr, cp)],
        [
            terms.dot(&[minus_cr, minus_sr], &[sp_cy, sy]),
            terms.dot(&[sr, minus_cr], &[cy, sp_sy]),
            terms.multiply(cr, cp),
        ],
    ]
}
