//! Works out where each site must be held closer than its allowance, for the whole script to behave.

use std::f64::consts::{LOG2_E, LOG10_E, PI};

use super::Search;
use crate::base::float::to_f32;
use crate::base::interval::Interval;
use crate::formula::Tolerance;
use crate::synthesis::approx::{Allowance, Pin, whole_at};
use crate::synthesis::functions::{Call, Family};
use crate::synthesis::lower::{Budget, Lowering, Site, SiteKind};
use crate::verify::behaviour::{Landmark, Property, SLOPE_TOLERANCE, as_whole, wraps_round};

/// A function's value is round if it is whole in one of these units: its own, degrees, octaves or decades.
const UNITS: [f64; 4] = [1.0, 180.0 / PI, LOG2_E, LOG10_E];
/// Between these exponents, an exponential's slope is held. Below the first, rounding outweighs it.
const SMALL_EXPONENTS: [f64; 4] = [-0.03, -0.001, 0.001, 0.03];
/// A value that may be wrong by this many times its size has been multiplied by zero, but for the rounding of f64.
const MULTIPLIED_AWAY: f64 = 1e6;
/// A fit may use this part of what the verifier allows a slope.
const SLOPE_MARGIN: f64 = 0.75;

pub struct PinFinder<'a> {
    search: &'a Search<'a>,
    lowering: &'a Lowering<'a>,
    /// Those that depend on the very values of the calls, and not only on their being round.
    landmarks: Vec<&'a Landmark>,
    /// A row for each of those, and then for the special points.
    budget: Budget,
}

impl<'a> PinFinder<'a> {
    pub fn new(search: &'a Search, lowering: &'a Lowering, tolerances: &[Tolerance]) -> Self {
        let behaviour = search.verifier.behaviour();
        let has_one_input = lowering.formula.inputs.len() == 1;
        let binds_calls =
            |landmark: &&Landmark| has_one_input || landmark.slack > 0.0 || landmark.property == Property::Requested;
        let landmarks = Vec::from_iter(behaviour.landmarks.iter().filter(binds_calls));
        let first = Vec::from_iter(landmarks.iter().map(|landmark| landmark.input.clone()));
        let column = |input: usize| behaviour.special_points.iter().map(|point| point[input]).collect();
        let columns = Vec::from_iter((0..lowering.formula.inputs.len()).map(column));
        let budget = Budget::new(&lowering.lowered, &lowering.sites, tolerances, &columns, &first);
        Self { search, lowering, landmarks, budget }
    }

    pub fn for_call(&self, site: &Site, call: &Call, allowance: &Allowance) -> Vec<Pin> {
        let (SiteKind::Call { function, .. }, &[domain]) = (&site.kind, call.domains.as_slice()) else {
            return Vec::new();
        };
        let rule = function.rule();
        // It is an identity, with no fit in it.
        if matches!(function, Family::Modulo(_)) {
            return Vec::new();
        }
        let own = |x: f64| rule.value(&[call.inner.at(x)]);
        let value = |x: f64| call.outer.at(whole_at(x, &own).unwrap_or_else(|| own(x)));
        let is_round = |x: f64| {
            whole_at(x, &value).is_some() || UNITS.iter().any(|unit| whole_at(x, &|x| own(x) * unit).is_some())
        };
        let mut pins = self.of_formula(site, domain, &value, allowance, call.outer.scale);
        let places = self.special_arguments(site, domain).chain(rule.landmarks(call).into_iter().map(to_f32));
        pins.extend(places.filter(|&x| is_round(x)).map(|x| exact(x, &value)));
        if *function == Family::Exponential {
            let start = value(call.inner.inverse_at(0.0));
            let slope = |x: f64| {
                let slack = SLOPE_MARGIN * SLOPE_TOLERANCE * (value(x) - start).abs();
                Pin { x, value: value(x), share: slack / allowance.at(x, value(x)) }
            };
            pins.extend(SMALL_EXPONENTS.map(|exponent| slope(to_f32(call.inner.inverse_at(exponent)))));
        }
        tidied(pins, domain)
    }

    pub fn for_region(
        &self,
        site: &Site,
        domain: Interval,
        value: &dyn Fn(f64) -> f64,
        allowance: &Allowance,
    ) -> Vec<Pin> {
        let mut pins = self.of_formula(site, domain, value, allowance, 1.0);
        let is_round = |&x: &f64| whole_at(x, value).is_some();
        pins.extend(self.special_arguments(site, domain).filter(is_round).map(|x| exact(x, value)));
        tidied(pins, domain)
    }

    fn special_arguments(&self, site: &Site, domain: Interval) -> impl Iterator<Item = f64> {
        let values = &self.budget.values[site.variables[0].index()];
        let ends = self.lowering.formula.inputs.iter().all(|input| input.declared).then_some([domain.low, domain.high]);
        values.iter().skip(self.landmarks.len()).copied().chain(ends.into_iter().flatten()).chain([0.0]).map(to_f32)
    }

    /// For the formula's own landmarks, for where one of its branches ends, and for where it wraps round.
    fn of_formula(
        &self,
        site: &Site,
        domain: Interval,
        value: &dyn Fn(f64) -> f64,
        allowance: &Allowance,
        scale: f64,
    ) -> Vec<Pin> {
        let arguments = &self.budget.values[site.variables[0].index()];
        let allowances = &self.budget.allowed[site.judged_at().index()];
        let mut pins = Vec::new();
        for ((landmark, &x), &allowed) in self.landmarks.iter().zip(arguments).zip(allowances) {
            let x = to_f32(x);
            if allowed * scale.abs() > MULTIPLIED_AWAY * value(x).abs().max(allowance.at_value(0.0))
                || allowed.is_infinite()
            {
                continue;
            }
            let of_output = self.search.criteria[landmark.output].tolerance.allowed(landmark.value);
            let slack = SLOPE_MARGIN * landmark.slack / of_output * allowed * scale.abs();
            let is_result = self.lowering.lowered.outputs[landmark.output] == site.root;
            pins.push(match landmark.slack {
                0.0 if is_result => Pin::exact(x, landmark.value),
                0.0 => exact(x, value),
                _ => Pin { x, value: value(x), share: slack / allowance.at(x, value(x)) },
            });
        }
        let everywhere = self.lowering.exact.of(site.variables[0]);
        let wraps = wraps_round(domain, value);
        let is_join = |&end: &f64| wraps || everywhere.low < end && end < everywhere.high;
        pins.extend([domain.low, domain.high].into_iter().filter(is_join).map(|end| Pin::join(end, value)));
        pins
    }
}

fn exact(x: f64, value: &dyn Fn(f64) -> f64) -> Pin {
    Pin::exact(x, whole_at(x, value).or(as_whole(value(x), 1e-13).filter(|_| x == 0.0)).unwrap_or_else(|| value(x)))
}

/// A pin that allows as much as the allowance holds nothing.
fn tidied(mut pins: Vec<Pin>, domain: Interval) -> Vec<Pin> {
    pins.retain(|pin| pin.share < 1.0);
    Pin::strictest(pins, domain)
}
