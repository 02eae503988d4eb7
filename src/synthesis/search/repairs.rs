//! The last resorts for a script that nearly behaves: a closing clamp, and a test for a landmark.

use super::Search;
use crate::base::decimal::{as_short, short_decimal};
use crate::base::graph::Comparison::{Equal, GreaterOrEqual, LessOrEqual};
use crate::base::interval::Interval;
use crate::formula::OutOfRange;
use crate::program::{Program, Type};
use crate::synthesis::builder::Builder;
use crate::verify::behaviour::{Conduct, Landmark, Lapse, Property, noise};

/// For each output. A script that misses more has the wrong form.
const MOST_PATCHES: usize = 4;

impl Search<'_> {
    /// The lapses that rule a script out.
    pub(super) fn faults<'c>(&self, conduct: &'c Conduct) -> impl Iterator<Item = &'c Lapse> {
        conduct.lapses.iter().filter(|lapse| self.demanded.contains(&lapse.property))
    }

    /// `None` if some fault is not of a kind that can be mended so.
    pub(super) fn repaired(&self, lowered: &Program, conduct: &Conduct) -> Option<Program> {
        let formula = self.verifier.formula;
        let faults = Vec::from_iter(self.faults(conduct));
        let landmarks = faults.iter().filter(|lapse| lapse.property == Property::Landmarks).count();
        let is_mendable =
            faults.iter().all(|lapse| self.can_mend(lapse)) && landmarks <= MOST_PATCHES * formula.outputs.len();
        if faults.is_empty() || !is_mendable || lowered.outputs.len() != formula.outputs.len() {
            return None;
        }
        let code = Builder::resuming(self.settings.abilities(), lowered.clone());
        for (output, &variable) in lowered.outputs.iter().enumerate() {
            let own = || faults.iter().filter(|lapse| lapse.output == output);
            let mut bounds = Interval::ANY;
            for lapse in own().filter(|lapse| lapse.property == Property::Limits) {
                // A limit that is not round has noise to spare, which buys a shorter number.
                let spare = as_short(lapse.expected).map_or(self.noise(lapse) / 2.0, |_| 0.0);
                let limit = short_decimal(lapse.expected + spare.copysign(lapse.expected - lapse.got), spare);
                bounds =
                    bounds.meet(if lapse.got < limit { Interval::at_least(limit) } else { Interval::at_most(limit) });
            }
            let mut value = code.existing(variable, Interval::ANY).clamped_to(bounds);
            for lapse in own()
                .filter(|lapse| lapse.property != Property::Limits && bounds.nearest_to(lapse.got) != lapse.expected)
            {
                let (input, x) = (&formula.inputs[0], lapse.input[0]);
                let is_clamped = self.settings.clamp || input.out_of_range == OutOfRange::Clamped;
                let comparison = match x {
                    _ if is_clamped && x == input.low => LessOrEqual,
                    _ if is_clamped && x == input.high => GreaterOrEqual,
                    _ => Equal,
                };
                let exact = value.like(lapse.expected);
                value = code.existing(lowered.inputs[0], Interval::ANY).split((comparison, x), |_| exact, |_| value);
            }
            if own().next().is_some() {
                (lowered.variables[variable.0].ty != Type::Bool).then_some(())?;
                code.assign(variable, value);
            }
        }
        Some(code.finish())
    }

    /// The faults that a clamp would mend at a limit which only samples vouch for. The formula may pass it in some
    /// small place, so such a clamp needs a proof of the whole script.
    pub(super) fn sampled_limits(&self, conduct: &Conduct, ranges: &[Interval]) -> Vec<Lapse> {
        let may_be_passed = |lapse: &&Lapse| {
            let range = ranges[lapse.output];
            let excess =
                if lapse.got < lapse.expected { lapse.expected - range.low } else { range.high - lapse.expected };
            lapse.property == Property::Limits && excess > self.noise(lapse)
        };
        self.faults(conduct).filter(may_be_passed).cloned().collect()
    }

    fn can_mend(&self, lapse: &Lapse) -> bool {
        let formula = self.verifier.formula;
        // A patch for a larger miss would itself be a step.
        let is_unnoticed = (lapse.got - lapse.expected).abs() <= self.noise(lapse) / 2.0
            || formula.outputs[lapse.output].is_exact()
            || !self.demanded.contains(&Property::NoSteps);
        let is_slope = |landmark: &Landmark| landmark.slack > 0.0 && landmark.input == lapse.input;
        match lapse.property {
            Property::Limits => true,
            Property::Requested | Property::Landmarks => {
                formula.inputs.len() == 1 && is_unnoticed && !self.verifier.behaviour().landmarks.iter().any(is_slope)
            }
            Property::Direction | Property::NoSteps => false,
        }
    }

    fn noise(&self, lapse: &Lapse) -> f64 {
        noise(self.criteria[lapse.output].tolerance.allowed(lapse.expected), lapse.expected)
    }
}
