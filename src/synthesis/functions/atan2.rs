//! `atan2(y, x)`. The two diagonals cut the plane into four sectors. In each, the smaller coordinate over the larger
//! lies in -1..1 and can neither overflow nor divide by zero, except at the origin, which gives 0.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::arctangent::WIDEST_FIT;
use super::{Call, GAME_FUNCTION, Rule, arctangent};
use crate::base::graph::Comparison::{Equal, Greater, Less};
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::approx::{Approximation, CandidateSet, Pin, Problem};
use crate::synthesis::builder::{Affine, Value};

/// Roughly what it costs to find the sector, divide and add its axis.
const SECTOR_OPERATIONS: u32 = 5;

pub struct Atan2;

impl Rule for Atan2 {
    fn value(&self, args: &[f64]) -> f64 {
        pxfm::f_atan2(args[0] + 0.0, args[1] + 0.0)
    }

    fn range(&self, args: &[Interval]) -> Interval {
        let (y, x) = (args[0], args[1]);
        if x.low > 0.0 {
            (y / x).map(pxfm::f_atan)
        } else if y.low > 0.0 || y.high < 0.0 {
            (x / y).map(|ratio| FRAC_PI_2.copysign(y.low) - pxfm::f_atan(ratio))
        } else {
            let magnitude = if x.low >= 0.0 { FRAC_PI_2 } else { PI };
            Interval::new(if y.low >= 0.0 { 0.0 } else { -magnitude }, magnitude)
        }
    }

    fn backward_bound(&self, args: &[f64], index: usize, _: f64, allowed: f64) -> f64 {
        let radius = pxfm::f_hypot(args[0], args[1]);
        if allowed >= TAU {
            return f64::INFINITY;
        }
        (allowed * radius * radius / args[1 - index].abs()).min(radius / 2.0)
    }

    fn seam(&self, _: &[f64]) -> Option<Interval> {
        Some(Interval::around_zero(PI))
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        let (ys, xs) = (call.domains[0], call.domains[1]);
        let radius = ys.magnitude().min(xs.magnitude()).min(1e30); // Keeps x + y finite.
        let around = |step: u32| {
            let angle = f64::from(step) / 192.0;
            vec![ys.nearest_to(radius * pxfm::f_sinpi(angle)), xs.nearest_to(radius * pxfm::f_cospi(angle))]
        };
        (0..384).map(around).collect() // A whole turn, with every axis and diagonal.
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let (outer, options) = (call.outer, candidates.options);
        if options.allows(Native::Atan2) {
            candidates.add(Approximation::of_two(GAME_FUNCTION, move |y, x| outer.apply(by_native(y, x))).identity());
        }
        for kernel in arctangent::natives(Affine::scaling(outer.scale), &options) {
            for (write, kernel) in [(by_halves as Turning, kernel.clone()), (from_the_vertical, kernel)] {
                let how = "the game's arctangent, turned to the right side";
                candidates.add(Approximation::of_two(how, move |y, x| write(y, x, &kernel, outer)).identity());
            }
        }
        let results = self.range(&call.domains);
        let bases = |piece: Interval| arctangent::bases(piece, Affine::scaling(outer.scale), &options);
        let value = |t: f64| outer.scale * pxfm::f_atan(t);
        // The diagonals, where the sectors meet.
        let pins = [-1.0, 0.0, 1.0].map(|t| Pin::exact_if_whole(t, &value));
        let ratios = call.domains[0] / call.domains[1];
        let can_fit = ratios.magnitude() <= 1.0 || !options.is_classic() && ratios.magnitude() < WIDEST_FIT;
        if call.domains[1].low > 0.0 && can_fit {
            let allowed = |_, value: f64| candidates.allowance.at_value(value + outer.offset);
            let problem = Problem { domain: ratios, value: &value, allowed: &allowed, bases: &bases };
            for kernel in candidates.fits(1, &problem, &pins) {
                let how = format!("divide, then {}", kernel.how);
                candidates.add(Approximation::of_two(how, move |y, x| kernel.at(y.divided_or_zero(x)) + outer.offset));
            }
        }
        let allowed = |t: f64, _| {
            let angles = [0.0, FRAC_PI_2, -FRAC_PI_2, PI, -PI].map(|axis| results.nearest_to(axis + pxfm::f_atan(t)));
            angles.map(|angle| candidates.allowance.at_value(outer.at(angle))).into_iter().fold(f64::INFINITY, f64::min)
        };
        let problem = Problem { domain: Interval::around_zero(1.0), value: &value, allowed: &allowed, bases: &bases };
        for kernel in candidates.unbroken_fits(SECTOR_OPERATIONS, &problem, &pins) {
            let how = format!("find the sector, then {}", kernel.how);
            // A copy of the kernel in each sector is the cheapest, where there are lines to spare.
            if options.most_pieces >= 4 {
                candidates.add(in_each_sector(&how, kernel.clone(), outer));
            }
            candidates.add(after_sectors(&how, kernel, outer));
        }
    }
}

fn in_each_sector(how: &str, kernel: Approximation, outer: Affine) -> Approximation {
    Approximation::of_two(how, move |y, x| {
        by_sectors(y, x, &|t, is_reversed, axis| {
            vec![if is_reversed { outer.at(axis) - kernel.at(t) } else { kernel.at(t) + outer.at(axis) }]
        })[0]
    })
}

fn after_sectors(how: &str, kernel: Approximation, outer: Affine) -> Approximation {
    Approximation::of_two(how, move |y, x| {
        let parts = by_sectors(y, x, &|t, is_reversed, axis| {
            vec![if is_reversed { -t } else { t }, t.code.float(outer.at(axis))]
        });
        parts[1] + kernel.at(parts[0])
    })
}

fn by_native<'b>(y: Value<'b>, x: Value<'b>) -> Value<'b> {
    // The native tells 0 from -0, and would give half a turn at the origin for the second.
    let x = if x.range.contains(0.0) && y.range.contains(0.0) { x.without_negative_zero() } else { x };
    y.code.native(Native::Atan2, &[y, x], Interval::around_zero(4.0))
}

/// Takes y, x, and a kernel for any ratio.
type Turning = for<'b> fn(Value<'b>, Value<'b>, &Approximation, Affine) -> Value<'b>;

/// Has the fewest tests, but no relative accuracy near an angle of zero.
fn from_the_vertical<'b>(y: Value<'b>, x: Value<'b>, kernel: &Approximation, outer: Affine) -> Value<'b> {
    let angle = |radians: f64| y.code.float(outer.at(radians));
    let level = |_| x.split((Less, 0.0), |_| angle(PI), |_| angle(0.0));
    let below = |y: Value<'b>| y.split((Equal, 0.0), level, |y| angle(-FRAC_PI_2) - kernel.at(x / y));
    y.split((Greater, 0.0), |y| angle(FRAC_PI_2) - kernel.at(x / y), below)
}

fn by_halves<'b>(y: Value<'b>, x: Value<'b>, kernel: &Approximation, outer: Affine) -> Value<'b> {
    let angle = |radians: f64| y.code.float(outer.at(radians));
    let upright = |_| {
        y.split((Greater, 0.0), |_| angle(FRAC_PI_2), |y| y.split((Less, 0.0), |_| angle(-FRAC_PI_2), |_| angle(0.0)))
    };
    let behind =
        |x: Value<'b>| y.split((Less, 0.0), |y| kernel.at(y / x) + angle(-PI), |y| kernel.at(y / x) + angle(PI));
    x.split((Less, 0.0), behind, |x| x.split((Greater, 0.0), |x| kernel.at(y / x) + angle(0.0), upright))
}

/// Calls `finish` with a ratio, whether its arctangent counts backward, and the angle that it counts from.
fn by_sectors<'b>(
    y: Value<'b>,
    x: Value<'b>,
    finish: &dyn Fn(Value<'b>, bool, f64) -> Vec<Value<'b>>,
) -> Vec<Value<'b>> {
    let ratio = |small: Value<'b>, large: Value<'b>| (small / large).assume(Interval::around_zero(1.0));
    let up = || finish(ratio(x, y), true, FRAC_PI_2);
    let right = || finish(ratio(y, x), false, 0.0);
    let left = || {
        let t = ratio(y, x);
        y.split_many((Less, 0.0), |_| finish(t, false, -PI), |_| finish(t, false, PI))
    };
    let down = || {
        y.split_many((Equal, 0.0), |_| finish(y.code.float(0.0), false, 0.0), |y| finish(ratio(x, y), true, -FRAC_PI_2))
    };
    let above = || y.compare(Greater, x);
    let in_first_quadrant = y.range.low >= 0.0 && x.range.low >= 0.0;
    if in_first_quadrant {
        let level = || x.split_many((Equal, 0.0), |_| finish(y.code.float(0.0), false, 0.0), |_| right());
        return above().choose_many(up, level);
    }
    if x.range.low >= 0.0 {
        return above().choose_many(up, || (x + y).split_many((Greater, 0.0), |_| right(), |_| down()));
    }
    (x + y).split_many((Greater, 0.0), |_| above().choose_many(up, right), |_| above().choose_many(left, down))
}
