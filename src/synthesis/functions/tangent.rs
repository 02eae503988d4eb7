//! `tan` and `tand`. Near a pole the distance to it is what counts, so the reduction takes quarter turns and uses
//! `tan(t + 90 degrees) = -1 / tan(t)`.

use std::f64::consts::TAU;

use super::sine::{MEANINGFUL_PERIODS, around_multiples, quarter_turns, short_of_overflow, sine_of};
use super::{Call, Rule, game_function, series};
use crate::base::graph::Real;
use crate::base::interval::Interval;
use crate::formula::Tolerance;
use crate::program::Native;
use crate::synthesis::approx::{Approximation, Basis, CandidateSet, FINEST, Pin, Problem, Shape};
use crate::synthesis::builder::{Affine, Value};
use crate::synthesis::reduce::{Fold, Period, Wrap, is_odd, within_cap};
use crate::synthesis::{Method, Reduction};

/// The least that each reduction costs.
const FOLD_OPERATIONS: u32 = 3;
const WRAP_OPERATIONS: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tangent {
    /// 2 pi or 360.
    pub turn: Real,
}

impl Rule for Tangent {
    fn value(&self, args: &[f64]) -> f64 {
        let cosine = sine_of(args[0], self.turn.0, 1);
        if cosine == 0.0 { f64::NAN } else { sine_of(args[0], self.turn.0, 0) / cosine }
    }

    fn range(&self, args: &[Interval]) -> Interval {
        if self.has_pole(args[0]) { Interval::ANY } else { args[0].map(|angle| self.value(&[angle])) }
    }

    fn backward_bound(&self, _: &[f64], _: usize, value: f64, allowed: f64) -> f64 {
        allowed / (1.0 + value.abs() * (value.abs() + allowed)) * self.turn.0 / TAU
    }

    fn absorbs(&self, inner: Affine) -> bool {
        inner.offset.abs() <= 2.0 * self.turn.0
    }

    fn landmarks(&self, call: &Call) -> Vec<f64> {
        quarter_turns(call, self.turn.0 / 2.0)
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        around_multiples(call.domains[0], call.inner.inverse_at(0.0), self.turn.0 / 4.0 / call.inner.scale.abs())
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let (domain, options) = (call.domains[0], candidates.options);
        let angles = domain.map(|x| call.inner.at(x));
        let is_classic_range = angles.magnitude() <= self.turn.0 * 0.12501; // 45 degrees, rounded to f32.
        // Tangent is odd, so a negative rate moves outside.
        let outer = call.outer.after(Affine::scaling(call.inner.scale.signum()));
        let quarter = Period::new(self.turn.0, call.inner.scale).part(0.25);
        let zero = call.inner.inverse_at(0.0);
        let direct = natives(Affine { scale: 1.0, offset: -zero }, quarter.length, outer, candidates);
        candidates.extend(direct.into_iter().map(|core| short_of_overflow(core, domain, outer.offset)));
        if !self.has_pole(angles) && (is_classic_range || !options.textbook) {
            let bases = |piece: Interval| {
                let halves = ((piece.middle() - zero) / (2.0 * quarter.length)).round();
                vec![odd_basis(zero + halves * 2.0 * quarter.length, quarter.length, outer, options.method)]
            };
            candidates.extend(call.direct_fits(self, (domain, None), &bases, candidates));
            if is_classic_range {
                return;
            }
        }
        let reduced = Reduced { outer, quarter: quarter.length, largest: self.range(&[angles]).magnitude() };
        let may_fold = options.reduction == Reduction::Auto || angles.magnitude() <= self.turn.0 / 4.0;
        if let Some(fold) = Fold::covering(domain, zero, quarter.length, true).filter(|_| may_fold) {
            return candidates.extend(reduced.after_fold(fold, candidates));
        }
        // How near a float comes to a pole is luck, so the precision for a zero and for a pole are both measured.
        let backward_bounds = [0.0, reduced.largest.min(1e9)].map(|value| {
            let allowed = candidates.allowance.at_value(outer.at(value)) / outer.scale.abs();
            self.backward_bound(&[], 0, value, allowed * options.goal_ratio) / call.inner.scale.abs()
        });
        let window = ((zero / quarter.length).rem_euclid(2.0), -0.5);
        let cap = Some(MEANINGFUL_PERIODS * 2.0 * quarter.length).filter(|&cap| domain.magnitude() > cap);
        for cap in cap.map(Some).into_iter().chain([None]) {
            let magnitude = cap.unwrap_or(domain.magnitude());
            let wraps = backward_bounds.map(|bound| Wrap::variants(quarter, window, magnitude, bound, options));
            candidates.extend(reduced.after_wraps(&wraps.concat(), cap, candidates));
        }
    }
}

impl Tangent {
    fn has_pole(&self, angles: Interval) -> bool {
        let halves = angles.map(|angle| angle / self.turn.0 * 2.0 - 0.5);
        halves.magnitude() > 1e9 || halves.low.ceil() <= halves.high // So far out, f64 is not trusted.
    }
}

fn natives(shift: Affine, quarter: f64, outer: Affine, candidates: &CandidateSet) -> Vec<Approximation> {
    let call = |(native, turn): (Native, f64)| {
        game_function(native, Affine::scaling(turn / 4.0 / quarter).after(shift), outer, Interval::ANY)
    };
    let all = [(Native::Tan, TAU), (Native::TanDegrees, 360.0)];
    all.into_iter().filter(|&(native, _)| candidates.options.allows(native)).map(call).collect()
}

fn odd_basis(zero: f64, quarter: f64, outer: Affine, method: Method) -> Basis {
    let unit =
        // High powers of an angle in degrees leave f32, and a Taylor series is known in radians.
        if method == Method::Taylor || quarter > 16.0 && method == Method::Minimax { TAU / 4.0 / quarter } else { 1.0 };
    Basis::odd(Shape::from_origin(zero, true) * unit, zero, outer.offset)
        .with_series(move |index| outer.scale * series::tangent(index))
}

/// What follows a reduction to within 45 degrees of a zero or a pole.
#[derive(Clone, Copy)]
struct Reduced {
    outer: Affine,
    quarter: f64,
    /// The largest tangent in range.
    largest: f64,
}

impl Reduced {
    fn after_fold(self, fold: Fold, candidates: &CandidateSet) -> Vec<Approximation> {
        let folded = |kernel: Approximation| {
            let fold = fold.clone();
            kernel.inside("measure from the nearest quarter turn", move |x, kernel| {
                let parts = fold.apply(x, false, &|distance, is_odd| vec![distance, x.code.truth(is_odd)]);
                self.finish(kernel.at(parts[0]), parts[1])
            })
        };
        self.kernels(fold.window(), FOLD_OPERATIONS, candidates).into_iter().map(folded).collect()
    }

    fn after_wraps(self, wraps: &[Wrap], cap: Option<f64>, candidates: &CandidateSet) -> Vec<Approximation> {
        let wrapped = |kernel: &Approximation, &wrap: &Wrap| {
            kernel.clone().inside("drop quarter turns", move |x, kernel| {
                within_cap(x, cap, self.outer.offset, &|x| {
                    let (distance, count) = wrap.apply(x);
                    self.finish(kernel.at(distance), is_odd(count))
                })
            })
        };
        let window = wraps.iter().map(Wrap::window).fold(Interval::EMPTY, Interval::hull);
        let kernels = self.kernels(window, WRAP_OPERATIONS, candidates);
        kernels.iter().flat_map(|kernel| wraps.iter().map(|wrap| wrapped(kernel, wrap))).collect()
    }

    fn kernels(&self, window: Interval, overhead: u32, candidates: &CandidateSet) -> Vec<Approximation> {
        let approximations = natives(Affine::IDENTITY, self.quarter, Affine::IDENTITY, candidates);
        if !approximations.is_empty() {
            return approximations;
        }
        let allowed_at = |value: f64| {
            let least = [value, -value].map(|value| candidates.allowance.at_value(self.outer.at(value)));
            least[0].min(least[1]) / self.outer.scale.abs()
        };
        let problem = Problem {
            domain: window,
            value: &|t| sine_of(t, 4.0 * self.quarter, 0) / sine_of(t, 4.0 * self.quarter, 1),
            allowed: &|_, value| {
                let beside_pole = (1.0 / value.abs()).min(self.largest).min(1e12); // Keeps its square finite.
                let allowed = allowed_at(value).min(allowed_at(beside_pole) / (beside_pole * beside_pole));
                allowed.max(value.abs() * FINEST).max(Tolerance::NEGLIGIBLE)
            },
            bases: &|_| vec![odd_basis(0.0, self.quarter, Affine::IDENTITY, candidates.options.method)],
        };
        let pins = [-0.5, 0.0, 0.5].map(|part| Pin::exact_if_whole(part * self.quarter, problem.value));
        candidates.fits(overhead, &problem, &pins)
    }

    fn finish<'b>(&self, tangent: Value<'b>, is_odd: Value<'b>) -> Value<'b> {
        let scale = self.outer.scale;
        is_odd.choose(|| tangent.code.float(-scale).divided_or_zero(tangent), || tangent.scaled(scale))
            + self.outer.offset
    }
}
