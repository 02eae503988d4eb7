//! The square root, in a game that has none. A negative argument gives 0.

use super::logarithm::every_octave;
use super::{Call, Rule};
use crate::base::float::TINIEST;
use crate::base::interval::Interval;
use crate::synthesis::approx::{Approximation, CandidateSet, FINEST};
use crate::synthesis::builder::NewtonRoot;

/// Each doubling costs one test, and doubles the lines. A step costs three or four operations, and one line.
const CHORDS: [u32; 5] = [1, 2, 4, 8, 16];
const MOST_STEPS: u32 = 10;
/// More than eight chords are for a range of more octaves than this.
const OCTAVES_FOR_MANY_CHORDS: f64 = 64.0;
/// A fit can compete on up to this many octaves.
const MOST_FITTED_OCTAVES: f64 = 12.0;

pub struct SquareRoot;

impl Rule for SquareRoot {
    fn value(&self, args: &[f64]) -> f64 {
        args[0].sqrt()
    }

    fn range(&self, args: &[Interval]) -> Interval {
        args[0].sqrt()
    }

    fn backward_bound(&self, _: &[f64], _: usize, value: f64, allowed: f64) -> f64 {
        allowed * (2.0 * value - allowed).max(allowed)
    }

    fn inverse(&self, value: f64) -> Option<(f64, bool)> {
        (value > 0.0).then_some((value * value, true))
    }

    fn edges(&self) -> Interval {
        Interval::at_least(0.0)
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        every_octave().filter(|&x| call.domains[0].contains(x)).map(|x| vec![x]).collect()
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let (outer, whole, options) = (call.outer, call.domains[0].meet(self.edges()), candidates.options);
        // The chord from zero to `x` is off by a quarter of the root of `x`.
        let lowest_root = 4.0 * options.goal_ratio * candidates.allowance.at_value(outer.offset) / outer.scale.abs();
        let top = whole.high.max(4.0 * TINIEST);
        let domain = Interval::new(whole.low.max(lowest_root * lowest_root).clamp(TINIEST, top / 2.0), top);
        let octaves = pxfm::f_log2(domain.high / domain.low);
        let relative = candidates.allowance.relative_for(domain.map(|x| outer.scale * x.sqrt()), outer.offset);
        let most_chords = if octaves > OCTAVES_FOR_MANY_CHORDS { 16 } else { 8 };
        let most_chords = if options.most_pieces > 1 { most_chords } else { most_chords / 4 };
        for chords in CHORDS.into_iter().filter(|&chords| chords <= most_chords) {
            for is_centred in [false, true] {
                for steps in options.terms.map_or(1..=MOST_STEPS, |terms| terms as u32..=terms as u32) {
                    let root = NewtonRoot::new(domain, chords, steps);
                    let root = if is_centred { root.centred() } else { root };
                    let error = root.error();
                    if error <= 2.0 * relative || options.terms.is_some() {
                        candidates.add(Approximation::fitted(described(&root), move |x| outer.apply(root.write(x))));
                    }
                    if error <= (relative * options.goal_ratio / 8.0).max(FINEST) {
                        break;
                    }
                }
            }
        }
        if octaves <= MOST_FITTED_OCTAVES && !options.is_classic() && options.terms.is_none() {
            let fits = call.direct_fits(self, (whole, None), &|_| Vec::new(), candidates);
            candidates.extend(fits.into_iter().map(|fit| fit.wrapped(|x, fit| fit.at(x.at_least(0.0)))));
        }
    }
}

fn described(root: &NewtonRoot) -> String {
    let guess = match root.chords() {
        1 => "a straight line".to_owned(),
        chords => format!("one of {chords} straight lines"),
    };
    format!("a guess from {guess}, then {} of Newton's steps", root.steps)
}
