//! Says which of landmarks, limits, direction and smoothness a script keeps.

use std::ops::Range;

use super::figures;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::Scalar;
use crate::base::interval::Interval;
use crate::driver::report::{BehaviourReport, Coverage, Lapsed};
use crate::formula::Formula;
use crate::verify::Verdict;
use crate::verify::behaviour::{Conduct, Lapse, Property};

/// As the report names it.
fn name(property: Property) -> &'static str {
    match property {
        Property::Requested | Property::Landmarks => "landmarks",
        Property::Limits => "limits",
        Property::Direction => "direction",
        Property::NoSteps => "no steps",
    }
}

/// The first lapse of each name among the outputs in `group`.
fn first_lapses(conduct: &Conduct, group: Range<usize>) -> Vec<&Lapse> {
    let first = |property: Property| group.clone().find_map(|output| conduct.lapse(output, property));
    let mut lapses = Vec::from_iter(Property::ALL.into_iter().filter_map(first));
    lapses.dedup_by_key(|lapse| name(lapse.property));
    lapses
}

pub fn report(formula: &Formula, verdict: &Verdict, group: Range<usize>) -> BehaviourReport {
    let Some(conduct) = verdict.conduct.as_ref().filter(|conduct| !conduct.checked.is_empty()) else {
        return BehaviourReport::default();
    };
    let lapsed = |lapse: &Lapse| Lapsed { property: name(lapse.property), example: example(formula, lapse) };
    let not_kept = Vec::from_iter(first_lapses(conduct, group.clone()).into_iter().map(lapsed));
    let checked = &conduct.checked[group];
    let applies = |property: &Property| checked.iter().any(|checked| checked.properties.contains(property));
    let mut kept = Vec::from_iter(Property::ALL.into_iter().filter(applies).map(name));
    kept.dedup();
    kept.retain(|&property| not_kept.iter().all(|lapsed| lapsed.property != property));
    let limits = checked.iter().fold(Interval::EMPTY, |hull, checked| hull.hull(checked.limits));
    let limits = kept.contains(&name(Property::Limits)).then(|| [limits.low, limits.high].map(as_written));
    let is_proved = checked.iter().all(|checked| checked.are_limits_proved || checked.limits == Interval::ANY);
    let limits_method = limits.map(|_| if is_proved { Coverage::Proved } else { Coverage::Sampled });
    BehaviourReport { kept, not_kept, limits, limits_method }
}

fn as_written(limit: f64) -> Option<f64> {
    figures::value(limit, Scalar::Float).parse().ok().filter(|_| limit.is_finite())
}

fn example(formula: &Formula, lapse: &Lapse) -> String {
    let [got, expected] =
        [lapse.got, lapse.expected].map(|value| figures::value(value, formula.outputs[lapse.output].ty));
    let place = figures::place(formula, &lapse.input);
    match lapse.property {
        Property::Requested | Property::Landmarks => format!("it gives {got}{place}, and not {expected}"),
        Property::Limits => format!("it gives {got}{place}, past {expected}"),
        Property::Direction if lapse.got < lapse.expected => {
            format!("it falls from {expected} to {got}{place}, where the formula rises")
        }
        Property::Direction => format!("it rises from {expected} to {got}{place}, where the formula falls"),
        Property::NoSteps => format!("it steps from {expected} to {got}{place}"),
    }
}

/// One for each property that an output could not be given.
pub fn notes(formula: &Formula, verdict: &Verdict) -> Vec<Diagnostic> {
    let Some(conduct) = &verdict.conduct else { return Vec::new() };
    let note = |lapse: &Lapse| {
        let output = &formula.outputs[lapse.output];
        let lack = match lapse.property {
            Property::Requested | Property::Landmarks => "misses a landmark",
            Property::Limits => "passes a limit of the formula",
            Property::Direction => "does not keep its direction",
            Property::NoSteps => "has a step",
        };
        Diagnostic::note(format!("`{}` is within its tolerance, but {lack}: {}", output.name, example(formula, lapse)))
            .at(output.span)
            .help("no script was found that avoids this; narrower ranges may give one")
    };
    formula.output_groups().into_iter().flat_map(|group| first_lapses(conduct, group)).map(note).collect()
}
