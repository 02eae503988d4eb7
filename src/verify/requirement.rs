//! Decides what each output is held to.

use std::ops::Range;

use crate::base::decimal::rounded_down;
use crate::formula::{Formula, Output, Tolerance};
use crate::verify::behaviour::Property;
use crate::verify::{Criterion, Verdict, Verifier, Worst};

/// Up to this many times the default, a rounding limit loosens the tolerance everywhere. A larger one comes from a
/// pole or from total cancellation, and would excuse any script at all, so it applies only where it arises.
const MOST_EVEN_LOOSENING: f64 = 100.0;

#[derive(Clone, Debug)]
pub enum OutputRequirement {
    Stated(Tolerance),
    Exact,
    /// `limit` is the formula's rounding limit, as a share of the default.
    Default {
        default: Tolerance,
        limit: Worst,
        loosening: Loosening,
    },
    /// The error is only reported.
    None,
}

/// How the default gives way to rounding. Each is tried only if the one before cannot be met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loosening {
    /// To twice the rounding limit, everywhere.
    IfModest,
    /// At each input, by what rounding can do there.
    NearPoles,
    /// The same, by far more where that is much.
    Steeply,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub outputs: Vec<OutputRequirement>,
    pub only_reports: bool,
    /// What is asked besides the tolerances. A script that lacks one still passes, and its verdict says so.
    pub properties: Vec<Property>,
}

impl OutputRequirement {
    /// By how much the default is loosened everywhere.
    pub fn even_loosening(&self) -> Option<f64> {
        let Self::Default { limit, .. } = self else { return None };
        Some(rounded_down(2.0 * limit.error_ratio)).filter(|factor| (1.01..=MOST_EVEN_LOOSENING).contains(factor))
    }

    /// Whether the default holds only where f32 allows.
    pub fn is_loosened_in_places(&self) -> bool {
        matches!(self, Self::Default { loosening: Loosening::NearPoles | Loosening::Steeply, .. })
    }

    pub fn criterion(&self) -> Criterion {
        match self {
            Self::Stated(tolerance) => Criterion::new(*tolerance),
            Self::Exact => Criterion::new(Tolerance::EXACT),
            Self::Default { default, limit, loosening: Loosening::NearPoles } => {
                Criterion { loosened: 2.0 * limit.error_ratio, ..Criterion::new(*default) }
            }
            Self::Default { default, loosening: Loosening::Steeply, .. } => {
                Criterion { tolerance: *default, loosened: f64::INFINITY, is_steep: true }
            }
            Self::Default { default, .. } => Criterion::new(default.scaled(self.even_loosening().unwrap_or(1.0))),
            Self::None => Criterion::new(Tolerance { absolute: 1e30, relative: 0.0 }),
        }
    }
}

fn defaults(formula: &Formula) -> Vec<Criterion> {
    formula.outputs.iter().map(|output| Criterion::new(output.default_tolerance())).collect()
}

/// A vector has one tolerance, so it has one rounding limit: the largest of its components'.
fn shared_within_vectors(formula: &Formula, mut limits: Vec<Worst>) -> Vec<Worst> {
    for group in formula.output_groups() {
        let largest = limits[worst_of(&limits, group.clone())].clone();
        limits[group].fill(largest);
    }
    limits
}

/// The position in `group` that uses the most of its tolerance.
pub fn worst_of(outputs: &[Worst], group: Range<usize>) -> usize {
    let first = group.start;
    group
        .fold(first, |worst, index| if outputs[index].error_ratio > outputs[worst].error_ratio { index } else { worst })
}

impl Requirement {
    /// A script that `has_terms` of the user's choosing is held only to a stated tolerance, and in `textbook` form to none.
    pub fn new(verifier: &Verifier, has_terms: bool, textbook: bool) -> Self {
        let formula = verifier.formula;
        let is_default = |output: &Output| !output.is_exact() && output.within.is_none();
        let limits = if !has_terms && formula.outputs.iter().any(is_default) {
            shared_within_vectors(formula, verifier.rounding_limits(&defaults(formula), false))
        } else {
            Vec::new()
        };
        let only_reports = has_terms && (textbook || formula.outputs.iter().all(|output| output.within.is_none()));
        let required = |(index, output): (usize, &Output)| match output.within {
            _ if only_reports => OutputRequirement::None,
            _ if output.is_exact() => OutputRequirement::Exact,
            Some(tolerance) => OutputRequirement::Stated(tolerance),
            _ if has_terms => OutputRequirement::None,
            _ => OutputRequirement::Default {
                default: output.default_tolerance(),
                limit: limits[index].clone(),
                // Only a single curve can be far better than the formula as written.
                loosening: if formula.inputs.len() > 1 && 2.0 * limits[index].error_ratio > MOST_EVEN_LOOSENING {
                    Loosening::NearPoles
                } else {
                    Loosening::IfModest
                },
            },
        };
        Self {
            outputs: formula.outputs.iter().enumerate().map(required).collect(),
            only_reports,
            properties: Vec::new(),
        }
    }

    pub fn criteria(&self) -> Vec<Criterion> {
        self.outputs.iter().map(OutputRequirement::criterion).collect()
    }

    /// The standards in whose terms errors are reported.
    pub fn reported(&self) -> Vec<Criterion> {
        self.criteria().into_iter().map(|criterion| Criterion::new(criterion.tolerance)).collect()
    }

    pub fn is_loosened(&self) -> bool {
        self.outputs.iter().any(|required| required.even_loosening().is_some() || required.is_loosened_in_places())
    }

    /// Takes the next step away from the default for each output that missed it. Returns whether there was one.
    pub fn loosen(&mut self, verdict: &Verdict, verifier: &Verifier) -> bool {
        let (formula, before) = (verifier.formula, self.criteria());
        let mut missed = vec![false; before.len()];
        for group in formula.output_groups() {
            let is_missed =
                verdict.trap.is_some() || verdict.outputs[group.clone()].iter().any(|worst| worst.error_ratio > 1.0);
            let has_default = matches!(self.outputs[group.start], OutputRequirement::Default { .. });
            missed[group].fill(is_missed && has_default);
        }
        if !missed.contains(&true) {
            return false;
        }
        // The first look at the limits was a quick one, and counted on the form that rounds least.
        let limits =
            shared_within_vectors(formula, verifier.sampler.rounding_limits(formula, &defaults(formula), true));
        for ((required, is_missed), found) in self.outputs.iter_mut().zip(missed).zip(limits) {
            let (OutputRequirement::Default { limit, loosening, .. }, true) = (required, is_missed) else { continue };
            let has_grown = found.error_ratio > limit.error_ratio * 1.1;
            if has_grown {
                *limit = found;
            }
            *loosening = match *loosening {
                _ if 2.0 * limit.error_ratio <= MOST_EVEN_LOOSENING => Loosening::IfModest,
                Loosening::NearPoles | Loosening::Steeply if !has_grown => Loosening::Steeply,
                _ => Loosening::NearPoles,
            };
        }
        self.criteria() != before
    }

    pub fn is_met(&self, mut group: Range<usize>, verdict: &Verdict) -> bool {
        let is_met = |index: usize| {
            verdict.outputs[index].error_ratio <= 1.0 || matches!(self.outputs[index], OutputRequirement::None)
        };
        verdict.trap.is_none() && group.all(is_met)
    }
}
