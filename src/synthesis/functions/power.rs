//! Powers of a base that is not negative: `x^1.95`, and the roots.
//!
//! The binary digits of the exponent say which repeated square roots to multiply. What is left is a small power of
//! the last root, which is nearly flat. A negative base gives 0, and so does zero.

use super::logarithm::{above_zero, every_octave};
use super::{Call, Rule, series};
use crate::base::decimal::short_decimal;
use crate::base::float::{EIGHT_ULPS, LARGEST, TINIEST};
use crate::base::graph::Comparison::{Greater, Less};
use crate::base::graph::Real;
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::approx::{Approximation, Basis, CandidateSet, FitOptions, Problem, Shape};
use crate::synthesis::builder::{Affine, Number, Value};
use crate::synthesis::reduce::{Ladder, Octaves};
use crate::synthesis::{Method, Reduction};

const GAME_POWER: &str = "the game's power function";

/// A constant exponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Power(pub Real);

impl Rule for Power {
    fn value(&self, args: &[f64]) -> f64 {
        NativePower.value(&[args[0], self.0.0])
    }

    fn range(&self, args: &[Interval]) -> Interval {
        NativePower.range(&[args[0], Interval::point(self.0.0)])
    }

    fn backward_bound(&self, args: &[f64], _: usize, value: f64, allowed: f64) -> f64 {
        NativePower.backward_bound(&[args[0], self.0.0], 0, value, allowed)
    }

    fn absorbs(&self, inner: Affine) -> bool {
        // The scale becomes a factor of every coefficient, which must stay well inside f32.
        inner.offset == 0.0 && inner.scale > 0.0 && (1e-6..1e6).contains(&pxfm::f_pow(inner.scale, self.0.0))
    }

    fn edges(&self) -> Interval {
        Interval::at_least(0.0)
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        every_octave().filter(|&x| call.domains[0].contains(x)).map(|x| vec![x]).collect()
    }

    fn inverse(&self, value: f64) -> Option<(f64, bool)> {
        (value > 0.0).then(|| (pxfm::f_pow(value, 1.0 / self.0.0), self.0.0 > 0.0)).filter(|inverse| inverse.0 > 0.0)
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let (exponent, options) = (self.0.0, candidates.options);
        let outer = call.outer.after(Affine::scaling(pxfm::f_pow(call.inner.scale, exponent)));
        candidates.extend(self.without_a_fit(outer, &options));
        let place_of =
            |magnitude: f64| pxfm::f_pow(magnitude / outer.scale.abs(), 1.0 / exponent).clamp(TINIEST, LARGEST);
        let (faint, overflow) = (place_of(candidates.invisible_beside(outer.offset)), place_of(LARGEST));
        let representable = if exponent > 0.0 { Interval::new(0.0, overflow) } else { Interval::at_least(overflow) };
        let whole = call.domains[0].meet(representable);
        // A bound below the smallest floats would round up to one of them, and lose a value that matters.
        let has_faint_values = exponent > 0.0 && whole.low <= faint && faint > 2.0 * TINIEST;
        // Short to print, and never above `faint`.
        let lowest = if has_faint_values { short_decimal(faint * 0.8, faint * 0.2) } else { 0.0 };
        let domain = whole.map(|x| x.max(lowest).max(TINIEST));
        let guarded = |core| above_zero(saturating(core, representable, outer), lowest, outer.offset);
        let is_classic_range = domain.high <= 2.0001 * domain.low; // One octave, with ends that were rounded to f32.
        if is_classic_range || !options.is_classic() && options.reduction != Reduction::Loop {
            let bases = |piece: Interval| self.bases(piece, outer, &options);
            if whole.low == 0.0 && !options.is_classic() {
                candidates.extend(call.direct_fits(self, (whole, None), &bases, candidates).into_iter().map(from_zero));
            }
            let joins = Some(domain.low).filter(|_| has_faint_values);
            let fits = call.direct_fits_meeting(self, (domain, None), &bases, candidates, joins.as_slice());
            candidates.extend(fits.into_iter().map(guarded));
            if options.textbook || candidates.is_satisfied() && (is_classic_range || options.method == Method::Auto) {
                return;
            }
        }
        candidates.extend(self.by_ladder(domain, outer, candidates).into_iter().map(guarded));
    }
}

/// A fit that reaches zero is also right just below it, and needs a guard only for what is really negative.
fn from_zero(core: Approximation) -> Approximation {
    core.wrapped(|x, core| core.at(if x.range.low < -EIGHT_ULPS * x.range.high { x.at_least(0.0) } else { x }))
}

/// Gives the largest f32 where the value overflows, since what the formula then does with it may still be finite.
fn saturating(core: Approximation, representable: Interval, outer: Affine) -> Approximation {
    core.wrapped(move |x, core| {
        let largest = |_| x.code.float(LARGEST.copysign(outer.scale));
        let below_top = |x| Value::split(x, (Greater, representable.high), largest, |x| core.at(x));
        if representable.low > TINIEST { x.split((Less, representable.low), largest, below_top) } else { below_top(x) }
    })
}

impl Power {
    fn without_a_fit(&self, outer: Affine, options: &FitOptions) -> Vec<Approximation> {
        let exponent = self.0.0;
        let mut approximations = Vec::new();
        if options.allows(Native::Pow) {
            approximations.push(Approximation::general(GAME_POWER, move |x| outer.apply(x.raised_to(exponent))));
        }
        // Six square roots give 64ths. From 16 on, the whole part takes too many multiplications.
        if (exponent * 64.0).fract() == 0.0 && exponent.abs() < 16.0 && options.terms.is_none() {
            let (_, product) = roots_for(exponent.abs(), 6);
            approximations.push(Approximation::general("multiply square roots", move |x| {
                let power = product.evaluate(x.to_float());
                if exponent > 0.0 {
                    outer.apply(power)
                } else {
                    x.code.float(outer.scale).divided_or_zero(power) + outer.offset
                }
            }));
        }
        let guarded = |core| if exponent > 0.0 { core } else { above_zero(core, 0.0, outer.offset) };
        approximations.into_iter().map(guarded).collect()
    }

    fn by_ladder(&self, domain: Interval, outer: Affine, candidates: &CandidateSet) -> Vec<Approximation> {
        let (exponent, looped) = (self.0.0, candidates.options.reduction == Reduction::Loop);
        let ladder = Ladder { argument: Octaves, value: Octaves, rate: exponent, unit: 1.0, looped };
        let (window, overhead) = candidates.dry_run(|x| ladder.apply(x.assume(domain), 1.0).0);
        let relative =
            candidates.allowance.relative_for(domain.map(|x| outer.scale * pxfm::f_pow(x, exponent)), outer.offset);
        let problem = Problem {
            domain: window,
            value: &|t| pxfm::f_pow(t, exponent),
            allowed: &|_, value| value * relative,
            bases: &|_| vec![self.series_about(1.0, Affine::IDENTITY)],
        };
        let climb = |kernel: Approximation| {
            kernel.inside("scale toward 1 by powers of two", move |x, kernel| {
                // An argument may stray a little.
                let inside = x.assume(x.range.meet(domain.widened(|size| size * 0.01)));
                let (rest, factor) = ladder.apply(inside, outer.scale);
                factor * kernel.at(rest) + outer.offset
            })
        };
        candidates
            .fits(overhead, &problem, &ladder.pins(domain, problem.value, candidates))
            .into_iter()
            .map(climb)
            .collect()
    }

    fn series_about(&self, centre: f64, outer: Affine) -> Basis {
        let (exponent, size) = (self.0.0, outer.scale * pxfm::f_pow(centre, self.0.0));
        let series =
            move |index: usize| size * series::binomial(exponent, index) + if index == 0 { outer.offset } else { 0.0 };
        Basis::plain(Shape::X / centre - 1.0, "").with_series(series)
    }

    fn bases(&self, piece: Interval, outer: Affine, options: &FitOptions) -> Vec<Basis> {
        if options.is_classic() {
            let centre = if Interval::new(0.5, 1.5).covers(piece) {
                1.0
            } else {
                short_decimal(piece.middle(), piece.width() / 8.0)
            };
            return vec![self.series_about(centre, outer)];
        }
        let octaves = if piece.low > 0.0 { pxfm::f_log2(piece.high / piece.low) } else { 12.0 };
        let exponent = self.0.0;
        let depths = (0..=7).filter(|&depth| {
            // A root that leaves fewer octaves is wasted, and a kernel over more is too dear.
            exponent.abs() < 16.0 && (1.5..=40.0).contains(&(octaves / f64::from(1 << depth))) || depth == 0
        });
        let basis = |depth: u32| {
            let (last_root, product) = roots_for(exponent.abs().min(16.0), depth);
            let multiplier =
                if exponent > 0.0 || product == Shape::Constant(1.0) { product } else { Shape::from(1.0) / product };
            Basis::plain(last_root, if depth == 0 { "" } else { "in square roots" })
                .times(multiplier)
                .plus(outer.offset)
        };
        depths.map(basis).collect()
    }
}

/// The last of `depth` repeated square roots, and the product of x and those roots that comes nearest to the power.
fn roots_for(exponent: f64, depth: u32) -> (Shape, Shape) {
    let steps = (exponent * f64::from(1 << depth)).round() as u32;
    let mut product = (0..steps >> depth).fold(Shape::Constant(1.0), |product, _| product * Shape::X);
    let mut root = Shape::X;
    for place in (0..depth).rev() {
        root = root.root();
        if steps >> place & 1 == 1 {
            product = product * root.clone();
        }
    }
    (root, product)
}

/// Any exponent, for a game that has powers. The base has been made positive.
pub struct NativePower;

impl Rule for NativePower {
    fn value(&self, args: &[f64]) -> f64 {
        if args[0] < 0.0 || args[0] == 0.0 && args[1] < 0.0 { f64::NAN } else { pxfm::f_pow(args[0], args[1]) }
    }

    fn range(&self, args: &[Interval]) -> Interval {
        let bases = args[0].meet(Interval::at_least(0.0));
        let corners = [args[1].low, args[1].high].map(|exponent| bases.map(|base| pxfm::f_pow(base + 0.0, exponent)));
        let defined = corners[0].hull(corners[1]);
        if args[0].low <= 0.0 { defined.hull(Interval::point(0.0)) } else { defined }
    }

    fn backward_bound(&self, args: &[f64], index: usize, value: f64, allowed: f64) -> f64 {
        let growth = pxfm::f_log1p(allowed / value);
        if index == 1 {
            growth / pxfm::f_log(args[0]).abs()
        } else if value < allowed && args[1] > 0.0 {
            pxfm::f_pow(value + allowed, 1.0 / args[1]) - args[0]
        } else {
            args[0] * (growth / args[1].abs()).min(0.5)
        }
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let outer = call.outer;
        candidates.add(Approximation::of_two(GAME_POWER, move |base, exponent| {
            outer.apply(base.code.native(Native::Pow, &[base.at_least(TINIEST), exponent], Interval::at_least(0.0)))
        }));
    }
}
