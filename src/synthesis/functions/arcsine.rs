//! `asin` and `acos = pi / 2 - asin`. Their slope is infinite at 1 and -1, and a square root takes that away:
//! `asin(x) / x` is smooth in `sqrt(1 - x^2)`, and `acos(x) = 2 asin(sqrt((1 - x) / 2))`.

use std::f64::consts::{FRAC_PI_2, PI};

use super::{Call, GAME_FUNCTION, Rule, series};
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::Method;
use crate::synthesis::approx::{Approximation, Basis, CandidateSet, Shape};
use crate::synthesis::builder::{Affine, Number, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arcsine {
    pub is_cosine: bool,
}

fn unit() -> Interval {
    Interval::around_zero(1.0)
}

impl Rule for Arcsine {
    fn value(&self, args: &[f64]) -> f64 {
        if self.is_cosine { pxfm::f_acos(args[0]) } else { pxfm::f_asin(args[0]) }
    }

    fn range(&self, args: &[Interval]) -> Interval {
        args[0].map(|x| self.value(&[unit().nearest_to(x)]))
    }

    fn backward_bound(&self, args: &[f64], _: usize, _: f64, allowed: f64) -> f64 {
        (allowed * (1.0 - args[0] * args[0]).max(0.0).sqrt()).max(allowed * allowed / 2.0)
    }

    fn edges(&self) -> Interval {
        unit()
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        // From the gap between 1 and the f32 below it, 2^-24, up to 0.1.
        let gaps = std::iter::successors(Some(6e-8), |gap| Some(gap * 1.7)).take(28);
        let near_ends = gaps.flat_map(|gap: f64| [1.0 - gap, gap - 1.0]).chain([1.0, -1.0]);
        near_ends.filter(|&x| call.domains[0].contains(x)).map(|x| vec![x]).collect()
    }

    fn inverse(&self, value: f64) -> Option<(f64, bool)> {
        let angle = if self.is_cosine { FRAC_PI_2 - value } else { value };
        // Nearer the ends, f32 arguments are too far apart to stand for the angle.
        (angle.abs() < 1.55).then(|| (pxfm::f_sin(angle), !self.is_cosine))
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let of_arcsine =
            if self.is_cosine { call.outer.after(Affine { scale: -1.0, offset: FRAC_PI_2 }) } else { call.outer };
        candidates.extend(self.natives(call.outer, of_arcsine, candidates));
        let (domain, options) = (call.domains[0].meet(unit()), candidates.options);
        let bases = |piece: Interval| self.bases(piece, call.outer, of_arcsine, options.is_classic());
        // The series is slow past a half, but it is the one that people know.
        let is_short = domain.magnitude() <= if options.textbook { 0.71 } else { 0.9 }; // sin(45 degrees) is 0.707.
        let mut approximations = Vec::new();
        if is_short || !options.is_classic() {
            approximations.extend(call.direct_fits(self, (domain, None), &bases, candidates));
        }
        if !(is_short && options.textbook) && (options.method != Method::Auto || options.most_pieces < 4) {
            approximations.extend(call.direct_fits(self, (domain, Some(&[-0.5, 0.5])), &bases, candidates));
        }
        candidates.extend(approximations.into_iter().map(|fit| fit.wrapped(|x, fit| fit.at(near_unit(x)))));
    }
}

/// Clamps what is far outside -1..1. The guard on the square root deals with a rounding error outside, for free.
fn near_unit(x: Value<'_>) -> Value<'_> {
    if x.range.magnitude() > 1.00001 { x.clamped_to(unit()) } else { x }
}

impl Arcsine {
    fn bases(&self, piece: Interval, outer: Affine, of_arcsine: Affine, is_classic: bool) -> Vec<Basis> {
        const WORDING: &str = "with a square root";
        let coefficient = |index: usize| series::binomial(-0.5, index).abs() / (2 * index + 1) as f64;
        let odd = Basis::odd(Shape::X, 0.0, of_arcsine.offset)
            .with_series(move |index| of_arcsine.scale * coefficient(index));
        let side = if piece.middle() < 0.0 { -1.0 } else { 1.0 };
        let gap = if side < 0.0 { Shape::from(1.0) + Shape::X } else { Shape::from(1.0) - Shape::X };
        let at_end = outer.at(self.value(&[side]));
        let half_angle = Basis::plain(gap.clone() * 0.5, "of the half angle")
            .times((gap.clone() * 0.5).root())
            .plus(at_end)
            .with_series(move |index| -2.0 * side * of_arcsine.scale * coefficient(index));
        if is_classic {
            return vec![if piece.mignitude >= 0.5 { half_angle } else { odd }];
        }
        let cosine = (Shape::from(1.0) - Shape::X.squared()).root();
        vec![
            odd,
            Basis::plain(cosine, WORDING).times(Shape::X).plus(of_arcsine.offset),
            Basis::plain(Shape::X, WORDING).times(gap.clone().root()).plus(at_end),
            Basis::plain(gap.root(), WORDING),
        ]
    }

    fn natives(&self, outer: Affine, of_arcsine: Affine, candidates: &CandidateSet) -> Vec<Approximation> {
        let angle = Interval::around_zero(180.0);
        let own =
            if self.is_cosine { [Native::Acos, Native::AcosDegrees] } else { [Native::Asin, Native::AsinDegrees] };
        let mut approximations = Vec::new();
        let available = own.into_iter().zip([1.0, PI / 180.0]).filter(|&(native, _)| candidates.options.allows(native));
        for (native, unit_size) in available {
            approximations.push(Approximation::general(GAME_FUNCTION, move |x| {
                outer.after(Affine::scaling(unit_size)).apply(x.code.native(native, &[x.clamped_to(unit())], angle))
            }));
        }
        if approximations.is_empty() && candidates.options.allows(Native::Atan) {
            const WORDING: &str = "the game's arctangent of the half angle";
            approximations.push(Approximation::general(WORDING, move |x| {
                let x = near_unit(x).to_float();
                let half = x.code.native(Native::Atan, &[x / (1.0 + (1.0 - x * x).square_root())], angle);
                of_arcsine.after(Affine::scaling(2.0)).apply(half)
            }));
            // This one keeps its relative accuracy near 1, where the arccosine is zero.
            let of_arccosine = of_arcsine.after(Affine { scale: -1.0, offset: FRAC_PI_2 });
            approximations.push(Approximation::general(WORDING, move |x| {
                let x = near_unit(x).to_float();
                let tangent = ((1.0 - x) / (1.0 + x).at_least(1e-20)).square_root();
                of_arccosine.after(Affine::scaling(2.0)).apply(x.code.native(Native::Atan, &[tangent], angle))
            }));
        }
        approximations.into_iter().map(Approximation::identity).collect()
    }
}
