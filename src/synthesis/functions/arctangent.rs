//! `atan`. Beyond 1 it is `pi / 2 - atan(1 / x)`, and `atan(x) = 2 atan(x / (1 + sqrt(1 + x^2)))` halves the angle.

use std::f64::consts::{FRAC_PI_2, PI};

use super::series::alternating;
use super::{Call, GAME_FUNCTION, Rule};
use crate::base::interval::Interval;
use crate::program::Native;
use crate::synthesis::approx::{Approximation, Basis, CandidateSet, FitOptions, Shape};
use crate::synthesis::builder::Affine;

/// A wider range is not fitted without a reduction, since even low powers of its ends would leave f32.
pub(super) const WIDEST_FIT: f64 = 1e12;

pub struct Arctangent;

impl Rule for Arctangent {
    fn value(&self, args: &[f64]) -> f64 {
        pxfm::f_atan(args[0])
    }

    fn range(&self, args: &[Interval]) -> Interval {
        args[0].map_odd(pxfm::f_atan)
    }

    fn backward_bound(&self, args: &[f64], _: usize, _: f64, allowed: f64) -> f64 {
        allowed * (1.0 + args[0] * args[0]) / (1.0 + allowed * args[0].abs())
    }

    fn inverse(&self, value: f64) -> Option<(f64, bool)> {
        (value.abs() < 1.57).then(|| (pxfm::f_tan(value), true)) // Just inside pi / 2.
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        candidates.extend(natives(call.outer, &candidates.options));
        let (domain, options) = (call.domains[0], candidates.options);
        let bases = |piece: Interval| bases(piece, call.outer, &options);
        if domain.magnitude() > 1.0 {
            candidates.extend(call.direct_fits(self, (domain, Some(&[-1.0, 1.0])), &bases, candidates));
        }
        if domain.magnitude() <= 1.0 || !options.textbook && domain.magnitude() < WIDEST_FIT {
            candidates.extend(call.direct_fits(self, (domain, None), &bases, candidates));
        }
    }
}

pub(super) fn natives(outer: Affine, options: &FitOptions) -> Vec<Approximation> {
    let all = [(Native::Atan, 1.0), (Native::AtanDegrees, PI / 180.0), (Native::Atan2, 1.0)];
    let approximation = |(native, unit): (Native, f64)| {
        Approximation::general(GAME_FUNCTION, move |x| {
            let args = [x, x.code.float(1.0)];
            let angle = x.code.native(native, &args[..native.parameters().len()], Interval::around_zero(90.0));
            outer.after(Affine::scaling(unit)).apply(angle)
        })
        .identity()
    };
    all.into_iter().find(|&(native, _)| options.allows(native)).map(approximation).into_iter().collect()
}

pub(super) fn bases(piece: Interval, outer: Affine, options: &FitOptions) -> Vec<Basis> {
    let series = |scale: f64| move |index: usize| scale * alternating(index) / (2 * index + 1) as f64;
    let halved = |t: Shape| t.clone() / (Shape::from(1.0) + (Shape::from(1.0) + t.squared()).root());
    let (t, offset, scale) = if piece.mignitude >= 1.0 {
        (Shape::from(1.0) / Shape::X, outer.at(FRAC_PI_2.copysign(piece.low)), -outer.scale)
    } else {
        (Shape::X, outer.offset, outer.scale)
    };
    let mut bases = vec![Basis::odd(t.clone(), 0.0, offset).with_series(series(scale))];
    if !options.textbook {
        bases.push(Basis::odd(halved(t), 0.0, offset).with_series(series(2.0 * scale)).worded("of the half angle"));
    }
    // This basis divides by x, so it keeps clear of zero.
    if piece.mignitude > 0.1 && !options.is_classic() {
        let offset = outer.at(FRAC_PI_2.copysign(piece.low));
        bases.push(Basis::even(Shape::X, 0.0).times(Shape::from(1.0) / Shape::X).plus(offset).worded("in odd powers"));
    }
    bases
}
