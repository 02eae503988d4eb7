//! The functions that scripts and formulas both have, in terms of the primitives.

use super::terms::{Jump, Primitive, Terms};
use crate::base::elementary::Elementary;
use crate::base::float::power_of_two;
use crate::base::graph::Comparison::{Equal, Greater, GreaterOrEqual, Less};
use crate::base::graph::NodeId;
use crate::base::integer::{IntegerOp, fields};
use crate::base::interval::Interval;
use crate::base::table::Table;

/// Larger whole exponents go through the size and the sign of the base.
const LARGEST_MULTIPLIED_POWER: f64 = 64.0;

impl Terms {
    pub fn max(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let test = self.compare(GreaterOrEqual, a, b);
        self.make(Primitive::Max, &[test, a, b])
    }

    pub fn min(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let [a, b] = [a, b].map(|side| self.negate(side));
        let larger = self.max(a, b);
        self.negate(larger)
    }

    pub fn abs(&mut self, x: NodeId) -> NodeId {
        let x = self.negated(x).unwrap_or(x);
        let negated = self.negate(x);
        self.max(x, negated)
    }

    pub fn plus(&mut self, x: NodeId, offset: Interval) -> NodeId {
        let offset = self.constant(offset, None);
        self.add(x, offset)
    }

    pub fn floor(&mut self, x: NodeId) -> NodeId {
        if self.is_whole(x) { x } else { self.make(Primitive::Floor(Jump::COMPUTED), &[x]) }
    }

    pub fn ceil(&mut self, x: NodeId) -> NodeId {
        let negated = self.negate(x);
        let floor = self.floor(negated);
        self.negate(floor)
    }

    pub fn acos(&mut self, x: NodeId) -> NodeId {
        let (quarter_turn, arcsine) = (self.half_turns(0.5), self.apply(Elementary::Asin, x));
        self.subtract(quarter_turn, arcsine)
    }

    pub fn dot(&mut self, a: &[NodeId], b: &[NodeId]) -> NodeId {
        let products = Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| self.multiply(a, b)));
        products[1..].iter().fold(products[0], |sum, &product| self.add(sum, product))
    }

    pub fn length(&mut self, sides: &[NodeId]) -> NodeId {
        let squared = self.dot(sides, sides);
        self.apply(Elementary::SQRT, squared)
    }

    /// Where a negative base meets a varying exponent, it is unknown.
    pub fn pow(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        match self.constant_range(exponent) {
            Some(range) if self.is_whole(exponent) => return self.whole_power(base, range.low),
            Some(range) if range.low.ceil() > range.high => return self.apply(Elementary::power(range), base),
            _ => {}
        }
        let logarithm = self.apply(Elementary::Ln, base);
        let product = self.multiply(exponent, logarithm);
        let of_positive = self.apply(Elementary::Exp, product);
        let [is_positive, is_zero] = [Greater, Equal].map(|comparison| self.compare_with(comparison, base, 0.0));
        let (of_zero, of_negative) =
            (self.compare_with(Equal, exponent, 0.0), self.unknown(Interval::ANY, false, &[product]));
        let otherwise = self.select(is_zero, of_zero, of_negative);
        self.select(is_positive, of_positive, otherwise)
    }

    /// A power of the size of `base`, with its sign.
    pub fn odd_power(&mut self, base: NodeId, exponent: Interval) -> NodeId {
        let negated = self.negate(base);
        let [above, below] = [base, negated].map(|side| self.apply(Elementary::power(exponent.abs()), side));
        let power = self.subtract(above, below);
        if exponent.low < 0.0 { self.apply(Elementary::Reciprocal, power) } else { power }
    }

    fn whole_power(&mut self, base: NodeId, exponent: f64) -> NodeId {
        match exponent {
            0.0 => self.number(1.0),
            1.0 => base,
            _ if exponent < 0.0 => {
                let (one, power) = (self.number(1.0), self.whole_power(base, -exponent));
                self.divide(one, power)
            }
            _ if exponent % 2.0 == 1.0 => {
                let rest = self.whole_power(base, exponent - 1.0);
                self.multiply(rest, base)
            }
            _ if exponent > LARGEST_MULTIPLIED_POWER => {
                let size = self.abs(base);
                self.apply(Elementary::power(Interval::point(exponent)), size)
            }
            _ => {
                let half = self.whole_power(base, exponent / 2.0);
                self.multiply(half, half)
            }
        }
    }

    /// With a constant, an operation on bits is plain arithmetic, as a script with no native has it.
    pub fn integer(&mut self, operation: IntegerOp, a: NodeId, b: NodeId) -> NodeId {
        let is_mask = |constant: f64| constant.abs() <= u32::MAX.into();
        match (operation, self.exact_value(a), self.exact_value(b)) {
            (IntegerOp::ShiftLeft, _, Some(count @ 0.0..=62.0)) => {
                self.scale(a, Interval::point(power_of_two(count as i32)))
            }
            (IntegerOp::ShiftRight, _, Some(count @ 0.0..=62.0)) => self.shifted_right(a, count as u32),
            (IntegerOp::ShiftLeft | IntegerOp::ShiftRight, _, None) => {
                // With more, a shift to the left is past f64, and one to the right leaves only the sign.
                let weight = self.lookup(&Table::weights(f64::MAX_EXP - 1).into(), b);
                let shifted =
                    if operation == IntegerOp::ShiftLeft { self.multiply(a, weight) } else { self.divide(a, weight) };
                self.strict_floor(shifted)
            }
            (IntegerOp::And, _, Some(mask)) if is_mask(mask) => self.masked(a, mask as i64),
            (IntegerOp::Or, _, Some(mask)) if is_mask(mask) => {
                let others = self.masked(a, !(mask as i64));
                self.add(others, b)
            }
            (IntegerOp::And | IntegerOp::Or, Some(mask), None) if is_mask(mask) => self.integer(operation, b, a),
            _ => self.make(Primitive::Integer(operation), &[a, b]),
        }
    }

    fn shifted_right(&mut self, x: NodeId, count: u32) -> NodeId {
        let weight = self.number(power_of_two(count as i32));
        let quotient = if count == 0 { x } else { self.divide(x, weight) };
        self.strict_floor(quotient)
    }

    /// It may take a whole number of the script's, but has no slack.
    fn strict_floor(&mut self, x: NodeId) -> NodeId {
        if self.is_whole(x) { x } else { self.make(Primitive::Floor(Jump::STEP), &[x, x]) }
    }

    fn masked(&mut self, x: NodeId, mask: i64) -> NodeId {
        if mask < 0 {
            let cleared = self.masked(x, !mask);
            return self.subtract(x, cleared);
        }
        let zero = self.number(0.0);
        fields(mask as u64).fold(zero, |sum, (lowest, count)| {
            let from = self.shifted_right(x, lowest);
            let above = self.shifted_right(from, count);
            let above = self.scale(above, Interval::point(power_of_two(count as i32)));
            let field = self.subtract(from, above);
            let placed = self.scale(field, Interval::point(power_of_two(lowest as i32)));
            self.add(sum, placed)
        })
    }

    pub fn half_turns(&mut self, count: f64) -> NodeId {
        self.constant(Interval::pi() * Interval::point(count), None)
    }

    /// Picks by whether `x` is above, at or below zero.
    pub fn by_sign(&mut self, x: NodeId, [above, at, below]: [NodeId; 3]) -> NodeId {
        let [is_above, is_below] = [Greater, Less].map(|comparison| self.compare_with(comparison, x, 0.0));
        let otherwise = self.select(is_below, below, at);
        self.select(is_above, above, otherwise)
    }

    /// `atan(y / x)` and `atan(x / y)`, and then the angle of the point in terms of each. On the negative axis the angle
    /// is `behind`, and at the origin it is `origin`.
    pub fn bearings(&mut self, y: NodeId, x: NodeId, [behind, origin]: [NodeId; 2]) -> [NodeId; 4] {
        let [slope, lean] = [(y, x), (x, y)].map(|(over, under)| {
            let ratio = self.divide(over, under);
            self.apply(Elementary::Atan, ratio)
        });
        let [up, down, left, left_below, right] = [0.5, -0.5, 1.0, -1.0, 0.0].map(|count| self.half_turns(count));
        let axis = self.by_sign(y, [left, behind, left_below]);
        let (backward, upright) = (self.add(slope, axis), self.by_sign(y, [up, origin, down]));
        let (above, below) = (self.subtract(up, lean), self.subtract(down, lean));
        let level = self.by_sign(x, [right, origin, behind]);
        [slope, lean, self.by_sign(x, [slope, upright, backward]), self.by_sign(y, [above, level, below])]
    }
}
