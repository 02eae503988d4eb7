//! A sine wave after each of the reductions.

use std::f64::consts::TAU;

use super::Wave;
use crate::base::float::EIGHT_ULPS;
use crate::base::interval::Interval;
use crate::synthesis::approx::CandidateSet;
use crate::synthesis::reduce::{Fold, Period, Reducer, Wrap, within_cap};
use crate::synthesis::{Method, Reduction};
use crate::verify::behaviour::NOISE_SHARE;

impl Wave {
    /// The wave about a rising zero, which every half period mirrors.
    fn about_zero(self) -> Self {
        Self { phase: 0.0, is_cosine: false, ..self }
    }

    fn fold(&self, range: Interval, precise: bool) -> Option<Fold> {
        Fold::covering(range, self.place(0.0), self.period.length / 2.0, precise)
    }

    /// The error in x that uses up the allowance where the wave is steepest.
    fn backward_bound(&self, candidates: &CandidateSet) -> f64 {
        candidates.allowance.at_value(self.outer.offset) * candidates.options.goal_ratio / self.outer.scale.abs()
            * self.period.length
            / TAU
    }

    /// Returns whether the range is short enough.
    pub(super) fn propose_folds(self, domain: Interval, candidates: &mut CandidateSet) -> bool {
        let precise = self.backward_bound(candidates) < domain.magnitude() * EIGHT_ULPS;
        let Some(fold) = self.fold(domain, precise) else { return false };
        let (window, overhead) = candidates.dry_run(|x| fold.mirrored(x));
        let step = if fold.is_single() { "" } else { "mirror the angle into a quarter turn" };
        for kernel in self.about_zero().kernels(|x| fold.mirrored(x), window, overhead, candidates) {
            let fold = fold.clone();
            candidates.add(kernel.inside(step, move |x, kernel| kernel.at(fold.mirrored(x))));
        }
        true
    }

    /// For arguments up to `magnitude`. With a `cap`, those beyond it give the wave's mean.
    pub(super) fn propose_reductions(self, cap: Option<f64>, magnitude: f64, candidates: &mut CandidateSet) {
        let options = candidates.options;
        let (period, backward_bound, to_zero, rising) =
            (self.period, self.backward_bound(candidates), -self.phase, self.about_zero());
        let (is_looped, is_polynomial) =
            (options.reduction == Reduction::Loop, matches!(options.method, Method::Taylor | Method::Minimax));
        // An error of the reduction is a step where it wraps.
        let bounds = [Some(backward_bound), options.behaves.then_some(backward_bound * NOISE_SHARE)];
        let wraps = |period, window| {
            let variants = move |bound| Wrap::variants(period, window, magnitude, bound, options);
            bounds.into_iter().flatten().flat_map(variants)
        };
        // From a quarter turn before a zero, one comparison finishes the fold.
        if is_looped {
            let loops = Reducer::Loops { start: self.place(-0.25), length: period.length };
            rising.add_after(self.then_folded(loops), cap, candidates);
        } else if is_polynomial {
            let wraps = wraps(period, (to_zero, -0.25)).filter_map(|wrap| rising.then_folded(Reducer::Whole(wrap)));
            rising.add_after(wraps, cap, candidates);
        }
        if options.textbook && (is_looped || is_polynomial) {
            return;
        }
        if is_looped {
            self.add_after([Reducer::Loops { start: -period.length / 2.0, length: period.length }], cap, candidates);
        } else {
            self.add_after(wraps(period, (0.0, -0.5)).map(Reducer::Whole), cap, candidates);
            // Between zeros an arch is exact at both ends for nothing.
            if to_zero * 4.0 % 1.0 != 0.0 || options.behaves && to_zero * 2.0 % 1.0 != 0.0 {
                rising.add_after(wraps(period, (to_zero, -0.5)).map(Reducer::Whole), cap, candidates);
            }
            // The product that counts the turns is rounded once, by about 2^-24 of itself.
            if !is_polynomial && bounds.into_iter().flatten().all(|bound| magnitude * 5e-8 < bound) {
                self.propose_in_turns(cap, candidates);
            }
        }
        if !candidates.is_satisfied() {
            let halves = wraps(period.part(0.5), ((to_zero * 2.0).rem_euclid(2.0), -0.5));
            rising.add_after(halves.map(Reducer::Halves), cap, candidates);
        }
    }

    fn then_folded(&self, reducer: Reducer) -> Option<Reducer> {
        self.fold(reducer.window(), false).map(|fold| Reducer::Folded(Box::new(reducer), fold))
    }

    /// Without a shift another call can reuse the reduction. With a shift to a peak the kernel is even.
    fn propose_in_turns(self, cap: Option<f64>, candidates: &mut CandidateSet) {
        let in_turns = Self { period: Period::new(1.0, 1.0), ..self };
        let to_peak =
            Some((self.phase - 0.25).rem_euclid(0.5)).filter(|&shift| shift != 0.0 && !candidates.options.has_sibling);
        for shift in [0.0].into_iter().chain(to_peak) {
            let reducer = Reducer::Turns { rate: 1.0 / self.period.length, shift };
            in_turns.about(-shift).add_after([reducer], cap, candidates);
        }
    }

    /// Adds every kernel for this wave after each of `reducers`, which differ only in their precision.
    fn add_after(self, reducers: impl IntoIterator<Item = Reducer>, cap: Option<f64>, candidates: &mut CandidateSet) {
        let reducers = Vec::from_iter(reducers);
        let Some(cheapest) = reducers.first() else { return };
        let (_, overhead) = candidates.dry_run(|x| within_cap(x, cap, 0.0, &|x| cheapest.apply(x)));
        let window = reducers.iter().map(Reducer::window).fold(Interval::EMPTY, Interval::hull);
        for kernel in self.kernels(|x| within_cap(x, cap, 0.0, &|x| cheapest.apply(x)), window, overhead, candidates) {
            for reducer in reducers.clone() {
                candidates.add(kernel.clone().inside(reducer.wording(), move |x, kernel| {
                    within_cap(x, cap, self.outer.offset, &|x| kernel.at(reducer.apply(x)))
                }));
            }
        }
    }
}
