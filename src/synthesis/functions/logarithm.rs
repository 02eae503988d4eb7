//! `ln`, which also serves the other bases.
//!
//! `ln(x) = ln(k) + 2 atanh((x - k) / (x + k))` is odd in a short range, and each square root halves the number of
//! octaves. Roots lose the relative accuracy near 1, which steps by powers of two keep. Zero and below give 0.

use std::f64::consts::LN_2;

use super::{Call, GAME_FUNCTION, Rule};
use crate::base::decimal::short_decimal;
use crate::base::float::{EIGHT_ULPS, TINIEST, to_f32};
use crate::base::graph::Comparison::Greater;
use crate::base::interval::Interval;
use crate::formula::value::logarithm;
use crate::program::Native;
use crate::synthesis::approx::{Approximation, Basis, CandidateSet, FitOptions, Problem, Shape};
use crate::synthesis::builder::Affine;
use crate::synthesis::reduce::{Ladder, Linear, Octaves};
use crate::synthesis::{Method, Reduction};

pub struct Logarithm;

impl Rule for Logarithm {
    fn value(&self, args: &[f64]) -> f64 {
        logarithm(args[0])
    }

    fn range(&self, args: &[Interval]) -> Interval {
        let defined = args[0].meet(Interval::at_least(0.0)).map(|x| pxfm::f_log(x.max(TINIEST)));
        if args[0].low < TINIEST { defined.hull(Interval::point(0.0)) } else { defined }
    }

    fn backward_bound(&self, args: &[f64], _: usize, _: f64, allowed: f64) -> f64 {
        args[0] * allowed / (1.0 + allowed)
    }

    fn absorbs(&self, inner: Affine) -> bool {
        inner.offset == 0.0 && inner.scale > 0.0
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        // From the gap between 1 and the f32 below it, 2^-24, up to 0.3.
        let gaps = std::iter::successors(Some(6e-8), |gap| Some(gap * 3.0)).take(15);
        let near_one = gaps.flat_map(|gap: f64| [1.0 - gap, 1.0 + gap]).map(|y| call.inner.inverse_at(y));
        near_one.chain(every_octave()).filter(|&x| call.domains[0].contains(x)).map(|x| vec![x]).collect()
    }

    fn inverse(&self, value: f64) -> Option<(f64, bool)> {
        (value.abs() < 80.0).then(|| (pxfm::f_exp(value), true)) // ln(LARGEST) is 88.7.
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let outer = call.outer.after(Affine { scale: 1.0, offset: pxfm::f_log(call.inner.scale) });
        let (domain, options) = (call.domains[0].meet(Interval::at_least(TINIEST)), candidates.options);
        let guarded = |core: Approximation| above_zero(core, 0.0, call.outer.offset);
        if options.allows(Native::Ln) {
            for (inner, outer) in [(Affine::IDENTITY, outer), (call.inner, call.outer)] {
                candidates.add(guarded(Approximation::general(GAME_FUNCTION, move |x| {
                    let x = inner.apply(x).at_least(TINIEST);
                    let range = x.range.finite().map(pxfm::f_log).widened(|size| size * EIGHT_ULPS);
                    outer.apply(x.code.native(Native::Ln, &[x], range))
                })));
            }
        }
        // Two octaves, as in 0.5..2, with ends that were rounded to f32.
        let is_classic_range = domain.high <= 4.0001 * domain.low;
        if is_classic_range || !options.textbook && options.reduction != Reduction::Loop {
            let bases = |piece: Interval| bases(piece, outer, &options);
            candidates.extend(call.direct_fits(self, (domain, None), &bases, candidates).into_iter().map(guarded));
            if options.textbook || candidates.is_satisfied() && (is_classic_range || options.method == Method::Auto) {
                return;
            }
        }
        let looped = options.reduction == Reduction::Loop;
        let mignitude = domain.map(|x| outer.at(pxfm::f_log(x))).mignitude;
        let smallest = |value: f64| if outer.offset == 0.0 { mignitude.max(value.abs()) } else { mignitude };
        for unit in if options.textbook { vec![1.0] } else { vec![4.0, 1.0] } {
            let ladder = Ladder { argument: Octaves, value: Linear, rate: outer.scale * LN_2, unit, looped };
            let (window, overhead) = candidates.dry_run(|x| ladder.apply(x, 0.0).0);
            let problem = Problem {
                domain: window,
                value: &|t| outer.scale * pxfm::f_log(t),
                allowed: &|_, value| candidates.allowance.at_value(smallest(value)),
                bases: &|_| vec![odd_about(1.0, 0, Affine::scaling(outer.scale), &options)],
            };
            let step = if looped { "halve or double toward 1 in loops" } else { "scale toward 1 by powers of two" };
            for kernel in candidates.fits(overhead, &problem, &ladder.pins(domain, problem.value, candidates)) {
                candidates.add(guarded(kernel.inside(step, move |x, kernel| {
                    let (rest, taken_out) = ladder.apply(x, outer.offset);
                    taken_out + kernel.at(rest)
                })));
            }
        }
    }
}

/// A few arguments in every octave of f32.
pub(super) fn every_octave() -> impl Iterator<Item = f64> {
    (-403..=345).map(|step| pxfm::f_exp2(f64::from(step) * 0.37)) // From 2^-149 to 2^128, off the powers of two.
}

/// `approximation` for arguments above `lowest`, and `otherwise` for the rest.
pub(super) fn above_zero(core: Approximation, lowest: f64, otherwise: f64) -> Approximation {
    core.wrapped(move |x, core| x.split((Greater, lowest), |x| core.at(x), |x| x.code.float(otherwise)))
}

fn bases(piece: Interval, outer: Affine, options: &FitOptions) -> Vec<Basis> {
    let octaves = pxfm::f_log2(piece.high / piece.low);
    let middle = piece.low.sqrt() * piece.high.sqrt();
    // The textbook 0.5..2 with some room, where the series is taken about 1.
    let is_near_one = Interval::new(0.4, 2.5).covers(piece) || piece.contains(1.0) && options.method == Method::Taylor;
    if options.textbook && options.method != Method::Taylor {
        let centre = if is_near_one { 1.0 } else { short_decimal(middle, piece.width() / 8.0) };
        return vec![Basis::plain(Shape::X - centre, "")];
    }
    // With powers a root of any depth is one call, so it pays to go on until little is left to fit.
    let octaves_left = if options.abilities.has(Native::Pow) { 0.03..=8.0 } else { 1.0..=20.0 };
    let depths = (0..=12)
        .filter(|&depth| depth == 0 && octaves <= 20.0 || octaves_left.contains(&(octaves / f64::from(1 << depth))));
    let mut bases = Vec::new();
    for depth in depths.filter(|&depth| depth == 0 || !options.textbook && octaves > 2.0 || options.allows(Native::Pow))
    {
        if options.method == Method::Taylor {
            bases.push(odd_about(if is_near_one { 1.0 } else { middle }, depth, outer, options));
            continue;
        }
        bases.push(Basis::plain(Shape::X.roots(depth, options.abilities), if depth == 0 { "" } else { "in a root" }));
        bases.push(odd_about(middle, depth, outer, options));
        if depth == 0 && piece.contains(1.0) && middle != 1.0 {
            bases.push(odd_about(1.0, 0, outer, options));
        }
    }
    bases
}

/// Odd in `(s - k) / (s + k)`, where `s` is x and `k` about `centre`, each after `depth` square roots.
fn odd_about(centre: f64, depth: u32, outer: Affine, options: &FitOptions) -> Basis {
    let power = f64::from(1 << depth);
    let k = pxfm::f_pow(centre, 1.0 / power);
    let k = to_f32(short_decimal(k, k * 0.004 / power)); // Short to print, and still near the centre.
    let s = Shape::X.roots(depth, options.abilities);
    Basis::odd((s.clone() - k) / (s + k), centre, outer.at(power * pxfm::f_log(k)))
        .with_series(move |index| 2.0 * power * outer.scale / (2 * index + 1) as f64)
        .worded(if depth == 0 { "in (x - k) / (x + k)" } else { "in (s - k) / (s + k), where s is a root" })
}
