//! How a form fares on the probes: where it has no value, and where rounding may use up its tolerance.

use crate::base::float::LARGEST;
use crate::base::graph::{Node, NodeId, Scalar};
use crate::formula::{Formula, Op, bounds};
use crate::verify::reference::Reference;
use crate::verify::{Hold, Verifier, holds};

/// Rounding that may take more than this part of a tolerance leaves little for the fits.
const TOO_MUCH: f64 = 0.3;
/// Four bits, of the ten or so that the default tolerance leaves to spare.
const MOST_LOST: f64 = 16.0;

#[derive(Clone, Debug, Default)]
pub struct Appraisal {
    /// For each probe, the largest part of a tolerance that rounding may take. It is 0 where the `where` fails.
    pub ratios: Vec<f64>,
    /// The probes at which an output is undefined.
    pub gaps: Vec<usize>,
}

impl Appraisal {
    pub fn new(form: &Formula, verifier: &Verifier) -> Self {
        let mut appraisal = Self::default();
        Reference::new(form).evaluate(verifier.sampler.probes(), verifier.sampler.probe_count(), |batch| {
            let bounds = batch.rounding_bound();
            for (lane, probe) in batch.points.clone().enumerate() {
                let (mut ratio, mut is_gap) = (0.0_f64, false);
                for output in form.outputs.iter().filter(|_| batch.admits(lane)) {
                    let (value, bound) = (batch.values(output.node)[lane], bounds[batch.row(output.node)][lane]);
                    let is_certain = batch.reference_errors(output.node)[lane] == 0.0;
                    let allowed = output.within.unwrap_or(output.default_tolerance()).allowed(value);
                    is_gap |= value.is_nan() && is_certain;
                    ratio = ratio.max(match output.ty {
                        Scalar::Float if value.is_nan() && !is_certain => f64::INFINITY,
                        Scalar::Float if value.abs() <= LARGEST => bound / allowed,
                        _ => 0.0,
                    });
                }
                appraisal.ratios.push(ratio);
                appraisal.gaps.extend(is_gap.then_some(probe));
            }
        });
        appraisal
    }

    /// The probes at which rounding may take too much.
    pub fn troubles(&self) -> Vec<usize> {
        (0..self.ratios.len()).filter(|&probe| self.ratios[probe] > TOO_MUCH).collect()
    }

    /// The sum of the orders of magnitude by which it takes too much, each counted up to a limit.
    pub fn harm(&self) -> f64 {
        self.troubles().into_iter().map(|probe| 1.0 + pxfm::f_log10(self.ratios[probe] / TOO_MUCH).min(4.0)).sum()
    }

    pub fn may_break(&self) -> bool {
        self.ratios.iter().any(|&ratio| ratio > 1.0)
    }

    pub fn is_sound(&self) -> bool {
        self.troubles().is_empty() && self.gaps.is_empty()
    }

    /// Whether it is enough of a gain to be worth building a script for.
    pub fn betters(&self, other: &Self) -> bool {
        self.gaps.len() < other.gaps.len() && self.harm() <= other.harm()
            || self.gaps.len() <= other.gaps.len() && self.harm() < other.harm() / 2.0
    }
}

/// Whether a formula has a division with no value somewhere, which algebra may cancel.
pub fn divides_by_zero(verifier: &Verifier) -> bool {
    verifier.sampler.undefined().iter().any(|place| verifier.formula.graph[place.node].op == Op::Divide)
}

/// Whether a form may lose digits, anywhere in range, that `written` keeps. Samples miss a small place where it does.
pub fn cancels_more(form: &Formula, written: &Formula) -> bool {
    let [own, theirs] = [form, written].map(cancellations);
    let largest = |sizes: &[f64]| sizes.iter().copied().fold(0.0, f64::max);
    own.len() > theirs.len() || largest(&own) > MOST_LOST * largest(&theirs)
}

/// For each sum or comparison of a rounded value, the size at which its sides can cancel, if they can.
fn cancellations(form: &Formula) -> Vec<f64> {
    let (reference, mut ranges) = (Reference::new(form), Vec::new());
    bounds::extend_over_inputs(&mut ranges, form);
    let holds = holds(&reference);
    let size = |(_, node): (NodeId, &Node<Op>)| {
        let &[a, b] = &node.args[..] else { return None };
        let opposite = match node.op {
            Op::Add => -ranges[b.index()],
            Op::Subtract | Op::Compare(_) => ranges[b.index()],
            _ => return None,
        };
        let is_rounded = [a, b].iter().any(|side| holds[side.index()] != Hold::Exact);
        Some(ranges[a.index()].meet(opposite).magnitude()).filter(|&size| is_rounded && size > 0.0)
    };
    reference.nodes().filter_map(size).collect()
}
