//! `exp`, which also serves `exp2`, `exp10` and any power of a constant.
//!
//! A wide range is either shrunk and the result squared, `exp(x) = exp(x / 2)^2`, which doubles the error each time,
//! or climbed in exact steps, `exp(x) = exp(s) exp(x - s)`. What is too small to matter is not computed.

use std::f64::consts::{LN_2, LOG2_E};

use super::series::inverse_factorial;
use super::{Call, Rule, game_function};
use crate::base::decimal::short_decimal;
use crate::base::float::{LARGEST, MODERATE, to_f32};
use crate::base::graph::Comparison::{Greater, Less};
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::approx::{Approximation, Basis, CandidateSet, Pin, Problem, Shape};
use crate::synthesis::builder::{Affine, Value};
use crate::synthesis::reduce::{Ladder, Linear, Octaves};
use crate::synthesis::{Method, Reduction};
use crate::verify::behaviour::NOISE_SHARE;

/// A plain series serves for exponents up to 2. The excess lets in a range whose ends were rounded to f32.
const TEXTBOOK_MAGNITUDE: f64 = 2.0001;

pub struct Exponential;

impl Rule for Exponential {
    fn value(&self, args: &[f64]) -> f64 {
        pxfm::f_exp(args[0])
    }

    fn range(&self, args: &[Interval]) -> Interval {
        args[0].map(pxfm::f_exp)
    }

    fn backward_bound(&self, args: &[f64], _: usize, value: f64, allowed: f64) -> f64 {
        if value < allowed { pxfm::f_log(allowed * 2.0) - args[0] } else { allowed / value / (1.0 + allowed / value) }
    }

    fn absorbs(&self, inner: Affine) -> bool {
        // It becomes a factor of up to e^16, about 2^23, which leaves coefficients well inside f32.
        inner.offset.abs() <= 16.0
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        // From ln(1e-30) to ln(LARGEST), in a step that does not line up with the powers of two in a reduction.
        let xs = (-350..=443).map(|step| call.inner.inverse_at(f64::from(step) * 0.2003));
        xs.filter(|&x| call.domains[0].contains(x)).map(|x| vec![x]).collect()
    }

    fn inverse(&self, value: f64) -> Option<(f64, bool)> {
        (value > 0.0).then(|| (pxfm::f_log(value), true))
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let growth = Growth { size: call.outer.scale * pxfm::f_exp(call.inner.offset), rate: call.inner.scale };
        let (domain, offset, options) = (call.domains[0], call.outer.offset, candidates.options);
        candidates.extend(natives(call, candidates));
        let is_classic_range = (domain.magnitude() * growth.rate).abs() <= TEXTBOOK_MAGNITUDE;
        let may_skip_reduction = is_classic_range || !options.textbook && options.reduction != Reduction::Loop;
        // Over more e-folds than this a direct fit is not worth the time to try.
        if may_skip_reduction && (domain.width() * growth.rate).abs() <= 40.0 {
            let bases = |piece: Interval| growth.bases(piece, offset, candidates);
            candidates.extend(call.direct_fits(self, (domain, None), &bases, candidates));
            if is_classic_range && (options.textbook || options.method != Method::Auto && candidates.is_satisfied()) {
                return;
            }
        }
        let invisible = candidates.invisible_beside(offset);
        // A result that is allowed to be a little too large must still fit f32.
        let headroom =
            (candidates.allowance.at_value(LARGEST) / LARGEST * (2.0 * options.goal_ratio).min(1.0)).min(0.1);
        let tails = Tails::new(growth, domain, Interval::new(invisible, LARGEST * (1.0 - headroom)), offset);
        if tails.between.is_empty() || tails.between.width() == 0.0 {
            let constant = Approximation::general("a constant", move |x| x.code.float(growth.at(tails.between.low)));
            return candidates.add(tails.around(constant));
        }
        if may_skip_reduction {
            // 2^8 * 12 e-folds is far more than f32 spans.
            for squarings in 0..=8 {
                candidates.extend(growth.by_squaring(squarings, &tails, candidates));
            }
        }
        for octaves in if options.textbook { vec![1.0] } else { vec![4.0, 1.0] } {
            candidates.extend(growth.by_ladder(octaves, &tails, candidates));
        }
    }
}

fn natives(call: &Call, candidates: &CandidateSet) -> Vec<Approximation> {
    let Call { inner, outer, .. } = *call;
    // An offset inside is a factor outside, and one operation can stand for both.
    let outer = outer.after(Affine::scaling(pxfm::f_exp(inner.offset)));
    let folded = Affine { scale: inner.scale, offset: pxfm::f_log(outer.scale.abs()) };
    let sign = Affine { scale: outer.scale.signum(), ..outer };
    let positive = Interval::at_least(0.0);
    let mut approximations = Vec::new();
    for (inner, outer) in [(Affine::scaling(inner.scale), outer), (folded, sign)] {
        if candidates.options.allows(Native::Exp) {
            approximations.push(game_function(Native::Exp, inner, outer, positive));
        }
        // A base of its own takes in the rate, but its rounding grows with the exponent.
        let is_usable = |base: &f64| candidates.options.allows(Native::Pow) && MODERATE.contains(base) && *base != 1.0;
        for base in [pxfm::f_exp(inner.scale), 2.0].into_iter().filter(is_usable) {
            let exponent = Affine::scaling(1.0 / pxfm::f_log(base)).after(inner);
            approximations.push(Approximation::general("the game's power function", move |x| {
                outer.apply(x.code.native(Native::Pow, &[x.code.float(base), exponent.apply(x)], positive))
            }));
        }
    }
    approximations
}

/// `size * exp(rate * x)`.
#[derive(Clone, Copy)]
struct Growth {
    size: f64,
    rate: f64,
}

impl Growth {
    fn at(&self, x: f64) -> f64 {
        self.size * pxfm::f_exp(self.rate * x)
    }

    fn place_of(&self, magnitude: f64) -> f64 {
        pxfm::f_log(magnitude / self.size.abs()) / self.rate
    }

    fn bases(self, piece: Interval, offset: f64, candidates: &CandidateSet) -> Vec<Basis> {
        if !candidates.options.is_classic() {
            return Vec::new();
        }
        let is_near_zero = (piece.magnitude() * self.rate).abs() <= TEXTBOOK_MAGNITUDE || piece.contains(0.0);
        let centre = if is_near_zero { 0.0 } else { short_decimal(piece.middle(), piece.width() / 8.0) };
        let size = self.at(centre);
        let series = move |index: usize| size * inverse_factorial(index) + if index == 0 { offset } else { 0.0 };
        vec![Basis::plain((Shape::X - centre) * self.rate, "").with_series(series)]
    }

    fn by_squaring(self, squarings: u32, tails: &Tails, candidates: &CandidateSet) -> Vec<Approximation> {
        let power = f64::from(1 << squarings);
        let e_folds = (tails.between.width() * self.rate / power).abs();
        // A kernel over more e-folds is too dear, and one under an octave (0.7) needed no more squaring.
        if e_folds > 12.0 || squarings > 0 && e_folds < 0.7 || squarings == 0 && tails.outside == [None; 2] {
            return Vec::new();
        }
        let root = Self { size: pxfm::f_pow(self.size.abs(), 1.0 / power), rate: self.rate / power };
        let sign = self.size.signum();
        // What the kernel may be off by, for the result to use this share of its allowance.
        let kernel_error = |x: f64, kernel: f64, share: f64| {
            let value = self.at(x);
            let error = share * candidates.allowance.at(x, value + tails.offset);
            kernel * pxfm::f_expm1(pxfm::f_log1p(error / value.abs()) / power)
        };
        let allowed = |x: f64, kernel: f64| kernel_error(x, kernel, 1.0);
        let problem = Problem {
            domain: tails.between,
            value: &|x| root.at(x),
            allowed: &allowed,
            bases: &|piece| root.bases(piece, 0.0, candidates),
        };
        let suffix = match squarings {
            0 => String::new(),
            1 => ", squared".to_owned(),
            _ => format!(", squared {squarings} times"),
        };
        let square = |kernel: Approximation| {
            let squared = kernel.wrapped(move |x, kernel| kernel.at(x).to_whole_power(1 << squarings) * sign);
            tails.around(squared.described(|how| format!("{how}{suffix}")))
        };
        // A share of the allowance is another share of the kernel's, where the allowance exceeds the value.
        let held = |x: f64, share: f64| {
            let value = root.at(x);
            Pin { x, value, share: kernel_error(x, value, share) / allowed(x, value) }
        };
        let cut = tails.faint_end().map(|x| held(x, NOISE_SHARE / 3.0));
        let pins = Vec::from_iter(candidates.pins().iter().map(|pin| held(pin.x, pin.share)).chain(cut));
        candidates.fits(2 * squarings + tails.operations(), &problem, &pins).into_iter().map(square).collect()
    }

    fn by_ladder(self, octaves: f64, tails: &Tails, candidates: &CandidateSet) -> Vec<Approximation> {
        let unit = pxfm::f_exp2(pxfm::f_log2(octaves * LN_2 / self.rate.abs()).round());
        let looped = candidates.options.reduction == Reduction::Loop;
        let ladder = Ladder { argument: Linear, value: Octaves, rate: self.rate * LOG2_E, unit, looped };
        let between = tails.between;
        let values = between.map(|x| self.at(x));
        // The steps alone may overshoot what the kernel then brings back under the largest f32.
        let headroom = if values.magnitude() > LARGEST / 16.0 { 16.0 } else { 1.0 }; // 16 is the largest step.
        let kernel = Self { size: headroom, ..self };
        let (window, overhead) = candidates.dry_run(|x| ladder.apply(x.assume(between), 1.0).0);
        let relative = candidates.allowance.relative_for(values, tails.offset);
        let problem = Problem {
            domain: window,
            value: &|t| kernel.at(t),
            allowed: &|_, value| value * relative,
            bases: &|piece| kernel.bases(piece, 0.0, candidates),
        };
        let step = if looped { "step toward zero in loops" } else { "step toward zero" };
        let climb = |kernel: Approximation| {
            tails.around(kernel.inside(step, move |x, kernel| {
                let (rest, factor) = ladder.apply(x, self.size / headroom);
                factor * kernel.at(rest)
            }))
        };
        candidates
            .fits(overhead + tails.operations(), &problem, &ladder.pins(between, problem.value, candidates))
            .into_iter()
            .map(climb)
            .collect()
    }
}

/// Cuts off the arguments whose values are too small to matter or too large for f32.
#[derive(Clone, Copy)]
struct Tails {
    between: Interval,
    /// The values below and above `between`, where the domain goes on.
    outside: [Option<f64>; 2],
    offset: f64,
}

impl Tails {
    fn new(growth: Growth, domain: Interval, magnitudes: Interval, offset: f64) -> Self {
        let (small, large) = (growth.place_of(magnitudes.low), growth.place_of(magnitudes.high));
        let toward_small = -growth.rate.signum();
        // A short stretch of small values costs less to fit than to test for.
        let is_worth_cutting =
            (domain * Interval::point(toward_small)).high - small * toward_small > 2.0 / growth.rate.abs();
        let small = if is_worth_cutting {
            short_decimal(small + toward_small * 0.1 / growth.rate.abs(), 0.1 / growth.rate.abs())
        } else {
            toward_small * f64::INFINITY
        };
        let kept = Interval::between(small, large);
        let mut beyond = [0.0, ((magnitudes.high + LARGEST) / 2.0).copysign(growth.size)];
        if growth.rate < 0.0 {
            beyond.reverse();
        }
        let outside = [(domain.low < kept.low).then_some(beyond[0]), (domain.high > kept.high).then_some(beyond[1])];
        Self { between: domain.map(|x| kept.nearest_to(x)), outside, offset }
    }

    /// Where the values that are too small to matter begin.
    fn faint_end(&self) -> Option<f64> {
        let ends = [self.between.low, self.between.high].map(to_f32);
        ends.into_iter().zip(self.outside).find(|(_, beyond)| *beyond == Some(0.0)).map(|(end, _)| end)
    }

    fn operations(&self) -> u32 {
        self.outside.iter().flatten().count() as u32 + u32::from(self.offset != 0.0)
    }

    fn around(self, core: Approximation) -> Approximation {
        core.wrapped(move |x, core| {
            let constant = |value: f64| x.code.float(value + self.offset);
            // An argument may stray a little past the fit.
            let capped = |x: Value<'_>| x.range.meet(self.between.widened(|_| self.between.width() * 0.02));
            let inner = |x| core.at(Value::assume(x, capped(x))) + self.offset;
            let below_top = |x| match self.outside[1] {
                Some(value) => Value::split(x, (Greater, self.between.high), |_| constant(value), inner),
                None => inner(x),
            };
            match self.outside[0] {
                Some(value) => x.split((Less, self.between.low), |_| constant(value), below_top),
                None => below_top(x),
            }
        })
    }
}
