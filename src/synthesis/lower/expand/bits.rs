//! Writes operations on bits as products, quotients and remainders, where a game has no native that will do.

use std::borrow::Cow;

use crate::base::float::power_of_two;
use crate::base::graph::{Comparison, NodeId};
use crate::base::integer::{IntegerOp, bit_length, fields};
use crate::base::interval::Interval;
use crate::base::table::{Table, WEIGHTS};
use crate::formula::{Builtin, Formula, Op, bounds};
use crate::program::Native;
use crate::synthesis::builder::Abilities;

/// A larger shift of anything but 0 is past the largest float.
const LONGEST_SHIFT: f64 = 127.0;
/// `choose` of a constant is a table up to this many rows, and of a constant `k` a product up to this many factors.
const MOST_ROWS: f64 = 64.0;
const MOST_FACTORS: f64 = 4.0;

pub fn in_arithmetic(formula: &Formula, abilities: Abilities) -> Cow<'_, Formula> {
    if !formula.graph.ids().any(|id| matches!(formula.graph[id].op, Op::Integer(_))) {
        return Cow::Borrowed(formula);
    }
    let (mut plain, mut ranges) = (formula.emptied(), Vec::new());
    let outputs = plain.absorb_changing(formula, |plain, _, id| {
        let node = plain.graph[id].clone();
        let Op::Integer(operation) = node.op else { return id };
        plain.span = node.span;
        BitWriter { formula: plain, ranges: &mut ranges, abilities }.write(operation, node.args[0], node.args[1])
    });
    Cow::Owned(Formula { span: formula.span, ..plain.with_outputs(formula, &outputs) })
}

struct BitWriter<'a> {
    formula: &'a mut Formula,
    ranges: &'a mut Vec<Interval>,
    abilities: Abilities,
}

impl BitWriter<'_> {
    fn range(&mut self, id: NodeId) -> Interval {
        bounds::extend_over_inputs(self.ranges, self.formula);
        self.ranges[id.index()]
    }

    fn with(&mut self, op: Op, x: NodeId, whole: f64) -> NodeId {
        let whole = self.formula.whole_number(whole);
        self.formula.apply(op, &[x, whole])
    }

    fn write(&mut self, operation: IntegerOp, a: NodeId, b: NodeId) -> NodeId {
        use IntegerOp::*;
        let ([of_a, of_b], ints) =
            ([a, b].map(|side| self.range(side)), Interval::new(i32::MIN.into(), i32::MAX.into()));
        let [fixed_a, fixed_b] = [of_a, of_b].map(|range| (range.width() == 0.0).then_some(range.low));
        let result = operation.range(of_a, of_b);
        let has_native = Native::of_bits(operation).is_some_and(|native| self.abilities.has(native))
            && ints.covers(of_a.hull(of_b).hull(result));
        let is_plain_count = Interval::new(0.0, 31.0).covers(of_b);
        match (operation, fixed_a, fixed_b) {
            _ if result.width() == 0.0 && result.low.is_finite() => self.formula.whole_number(result.low),
            (And | Or, ..) if a == b => a,
            (And | Or, ..) if has_native => self.formula.apply(Op::Integer(operation), &[a, b]),
            (ShiftLeft, _, None) if has_native && is_plain_count => self.formula.apply(Op::Integer(operation), &[a, b]),
            (ShiftRight, ..) if has_native && is_plain_count && of_a.low >= 0.0 => {
                self.formula.apply(Op::Integer(operation), &[a, b])
            }
            (ShiftLeft | ShiftRight, ..) => self.shifted(operation, a, b),
            (And | Or, Some(_), None) => self.write(operation, b, a),
            (And, _, Some(mask)) if mask.abs() <= u32::MAX.into() => self.masked(a, mask as i64),
            (Or, _, Some(mask)) if mask.abs() <= u32::MAX.into() => {
                let others = self.masked(a, !(mask as i64));
                self.formula.apply(Op::Integer(Join), &[others, b])
            }
            (And | Or, ..) => self.apart(operation, [a, b]),
            (Choose, Some(n), _) if n <= MOST_ROWS => {
                let rows = (-1..=n as i32 + 1).map(|k| (k.into(), Choose.value(n, k.into())));
                self.formula.apply(Op::Table(Table::whole(Choose.spelling(), &Vec::from_iter(rows)).into()), &[b])
            }
            (Choose, _, Some(k)) if k <= MOST_FACTORS && of_a.low >= 0.0 => {
                let factors = Vec::from_iter((0..k as u32).map(|less| self.with(Op::Subtract, a, less.into())));
                let top = factors.into_iter().reduce(|top, factor| self.formula.apply(Op::Multiply, &[top, factor]));
                self.floored(top.expect("with no factor it is constant"), (1..=k as u32).map(f64::from).product())
            }
            (Join | Gcd | Choose, ..) => self.formula.apply(Op::Integer(operation), &[a, b]),
        }
    }

    fn floored(&mut self, x: NodeId, divisor: f64) -> NodeId {
        let quotient = self.with(Op::Divide, x, divisor);
        if divisor == 1.0 { x } else { self.formula.apply(Op::Call(Builtin::Floor), &[quotient]) }
    }

    /// A count below 0 has the weight 0, and so gives the 0 of a guard.
    fn shifted(&mut self, operation: IntegerOp, x: NodeId, count: NodeId) -> NodeId {
        let (counts, bits) = (self.range(count), bit_length(self.range(x)));
        let weight = |this: &mut Self, most: f64| match counts.low {
            only if counts.width() == 0.0 => {
                this.formula.whole_number(if only < 0.0 { 0.0 } else { power_of_two(only.min(most) as i32) })
            }
            _ => this.formula.apply(Op::Table(Table::weights(most as i32).into()), &[count]),
        };
        if operation == IntegerOp::ShiftLeft {
            let weight = weight(self, LONGEST_SHIFT);
            return self.formula.apply(Op::Multiply, &[x, weight]);
        }
        // The weight that leaves only the sign may not fit an integer.
        let sides = [x, weight(self, (bits - 1.0).clamp(0.0, LONGEST_SHIFT))];
        let quotient = self.formula.apply(Op::Divide, &sides);
        let some = self.formula.apply(Op::Call(Builtin::Floor), &[quotient]);
        let signs =
            [self.with(Op::Compare(Comparison::Less), x, 0.0), self.formula.number(-1.0), self.formula.number(0.0)];
        let arms = [self.with(Op::Compare(Comparison::Less), count, bits), some, self.formula.apply(Op::If, &signs)];
        if counts.high < bits { some } else { self.formula.apply(Op::If, &arms) }
    }

    fn masked(&mut self, x: NodeId, mask: i64) -> NodeId {
        let (range, zero) = (self.range(x), self.formula.whole_number(0.0));
        let possible = if range.low >= 0.0 { (1 << bit_length(range).min(62.0) as u32) - 1 } else { -1_i64 };
        let (mask, cleared) = (mask & possible, !mask & possible);
        if self.abilities.has(Native::BitAnd) && range.magnitude() <= i32::MAX.into() && i32::try_from(mask).is_ok() {
            return self.with(Op::Integer(IntegerOp::And), x, mask as f64);
        }
        if mask < 0 || cleared >= 0 && fields(cleared as u64).count() < fields(mask as u64).count() {
            let cleared = self.masked(x, cleared);
            return self.formula.apply(Op::Subtract, &[x, cleared]);
        }
        fields(mask as u64).fold(zero, |sum, (lowest, count)| {
            let (weight, from) = (power_of_two(lowest as i32), self.floored(x, power_of_two(lowest as i32)));
            let is_top = possible >> (lowest + count) == 0;
            let field = if is_top { from } else { self.with(Op::Call(Builtin::Mod), from, power_of_two(count as i32)) };
            let placed = self.with(Op::Multiply, field, weight);
            self.formula.apply(Op::Add, &[sum, placed])
        })
    }

    /// Of two values that both vary. Most are a flag that has been shifted, or fields that do not overlap.
    fn apart(&mut self, operation: IntegerOp, sides: [NodeId; 2]) -> NodeId {
        for [a, b] in [sides, [sides[1], sides[0]]] {
            let other = self.range(a);
            if other.low >= 0.0 && bit_length(other) <= self.low_zeros(b, 0) {
                return if operation == IntegerOp::Or {
                    self.formula.apply(Op::Add, &sides)
                } else {
                    self.formula.number(0.0)
                };
            }
            if let Some((flag, weight)) = self.as_shifted(b) {
                let quotient = self.formula.apply(Op::Divide, &[a, weight]);
                let from = self.formula.apply(Op::Call(Builtin::Floor), &[quotient]);
                let shared = self.write(IntegerOp::And, from, flag);
                let unset = self.formula.apply(Op::Subtract, &[flag, shared]);
                let shared = self.formula.apply(Op::Multiply, &[shared, weight]);
                let new = self.formula.apply(Op::Multiply, &[unset, weight]);
                return if operation == IntegerOp::And {
                    shared
                } else {
                    self.formula.apply(Op::Integer(IntegerOp::Join), &[a, new])
                };
            }
        }
        self.formula.apply(Op::Integer(operation), &sides)
    }

    /// A constant and a varying power of two, if it is their product.
    fn as_shifted(&mut self, id: NodeId) -> Option<(NodeId, NodeId)> {
        let node = self.formula.graph[id].clone();
        let (Op::Multiply, &[flag, weight]) = (&node.op, &node.args[..]) else { return None };
        let is_weight = matches!(&self.formula.graph[weight].op, Op::Table(table) if table.name == WEIGHTS);
        (is_weight && self.range(flag).width() == 0.0 && self.range(weight).high <= i32::MAX.into())
            .then_some((flag, weight))
    }

    /// How many of its lowest bits are surely 0.
    fn low_zeros(&mut self, id: NodeId, depth: u32) -> f64 {
        const DEEPEST: u32 = 12;
        let (node, range) = (self.formula.graph[id].clone(), self.range(id));
        let mut of = |arg: usize| self.low_zeros(node.args[arg], depth + 1);
        match node.op {
            _ if range.width() == 0.0 => (range.low as i64).trailing_zeros().into(),
            _ if depth == DEEPEST => 0.0,
            Op::Multiply => of(0) + of(1),
            Op::Add | Op::Subtract => of(0).min(of(1)),
            Op::If => of(1).min(of(2)),
            _ => 0.0,
        }
    }
}
