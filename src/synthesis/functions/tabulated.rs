//! The functions that have no identities to go by: a table, and the root of an equation with one parameter.

use super::{Call, Rule};
use crate::base::interval::Interval;
use crate::base::table::{Interpolation, Table};
use crate::formula::Equation;
use crate::synthesis::approx::{CandidateSet, Pin, Problem, spread};

/// Roots are found once at this many arguments, and fits look at the cubics between those.
const ROOTS_TABULATED: usize = 4096;

impl Rule for Table {
    fn value(&self, args: &[f64]) -> f64 {
        Self::value(self, args[0])
    }

    fn range(&self, args: &[Interval]) -> Interval {
        Self::range(self, args[0])
    }

    fn backward_bound(&self, _: &[f64], _: usize, _: f64, allowed: f64) -> f64 {
        if self.is_continuous { allowed / self.steepest } else { 0.0 }
    }

    fn landmarks(&self, _: &Call) -> Vec<f64> {
        Vec::new()
    }

    fn hard_cases(&self, call: &Call) -> Vec<Vec<f64>> {
        let with_float_before = |&knot: &f64| [knot, (knot as f32).next_down().into()].map(|x| vec![x]);
        let sides = 1 + usize::from(!self.is_continuous);
        self.knots_in(call.domains[0]).iter().flat_map(|knot| with_float_before(knot).into_iter().take(sides)).collect()
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        propose(self, self.knots_in(call.domains[0]), call, candidates);
    }
}

impl Rule for Equation {
    fn value(&self, args: &[f64]) -> f64 {
        self.root(args)
    }

    fn range(&self, args: &[Interval]) -> Interval {
        self.roots(args)
    }

    fn backward_bound(&self, args: &[f64], index: usize, value: f64, allowed: f64) -> f64 {
        allowed / self.sensitivities(std::array::from_fn(|at| args.get(at).copied().unwrap_or(0.0)), value)[index]
    }

    fn inverse(&self, value: f64) -> Option<(f64, bool)> {
        Some((self.parameter_at(value)?, self.direction? > 0.0))
    }

    fn is_invertible_on(&self, _: Interval) -> bool {
        self.inverse(self.range.middle()).is_some()
    }

    fn propose(&self, call: &Call, candidates: &mut CandidateSet) {
        let &[domain] = &call.domains[..] else { return };
        let rows = spread(domain, ROOTS_TABULATED).into_iter().map(|x| (x, self.root(&[x])));
        let rows = Vec::from_iter(rows.filter(|row| !row.1.is_nan()));
        if !rows.is_empty() {
            propose(&Table::new("root", &rows, Interpolation::Smooth), &[], call, candidates);
        }
    }
}

/// `knots` are where the table may turn a corner or jump.
fn propose(table: &Table, knots: &[f64], call: &Call, candidates: &mut CandidateSet) {
    let (domain, span, allowance) = (call.domains[0], table.span(), candidates.allowance);
    let (value, allowed) = (&|x: f64| call.outer.at(table.value(x)), &|x: f64, value: f64| allowance.at(x, value));
    let problem = Problem { domain, value, allowed, bases: &|_| Vec::new() };
    candidates.add_splines(&problem, (knots, table.is_continuous), |candidates| {
        if span.covers(domain) {
            return candidates.extend(candidates.direct_fits(&problem, None, &[]));
        }
        let pins =
            Vec::from_iter(candidates.pins().iter().map(|pin| Pin { x: span.rounded().nearest_to(pin.x), ..*pin }));
        let fits = candidates.fits(1, &Problem { domain: domain.meet(span), ..problem }, &pins).into_iter();
        candidates.extend(fits.map(|fit| fit.inside("hold the ends", move |x, fit| fit.at(x.clamped_to(span)))));
    });
}
