//! Bounds one output's error as a part of what its tolerance allows.

use super::evaluate::{Evaluator, Halt};
use super::forms::Forms;
use crate::base::directed::times_up;
use crate::base::float::LARGEST;
use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::formula::Tolerance;

#[derive(Clone, Copy)]
pub struct ErrorRatio {
    pub condition: Option<NodeId>,
    pub computed: NodeId,
    pub exact: NodeId,
    pub tolerance: Tolerance,
    /// Holds the exact output for every input.
    pub everywhere: Interval,
}

impl super::subdivide::Goal for ErrorRatio {
    type Extra = ();

    fn bound<F: Forms>(&self, evaluator: &mut Evaluator<F>) -> Result<(f64, ()), Halt> {
        evaluator.admit(self.condition)?;
        // This comes before any fork of the formula's, which leaves out the inputs where the formula is undefined.
        let is_finite = evaluator.computed(self.computed)?.magnitude().is_finite();
        match evaluator.exact(self.exact) {
            Ok(exact) if exact.mignitude > LARGEST && !evaluator.has_gaps => return Ok((0.0, ())),
            Err(Halt::Crowded) => return Err(Halt::Crowded),
            _ if !is_finite => return Err(Halt::Unbounded),
            Err(Halt::Undefined) => return Ok((0.0, ())),
            outcome => outcome?,
        };
        let [exact, computed] = [self.exact, self.computed].map(|term| evaluator.value(term));
        let (range, error) = (evaluator.tightened(exact), evaluator.apart(exact, computed));
        if range.is_empty() {
            return Err(Halt::Infeasible);
        }
        let by_ranges = (range - evaluator.tightened(computed)).magnitude().max(0.0);
        let [own, theirs] = [self.exact, self.computed].map(|term| evaluator.evaluated(term).lattice);
        let spacing = own.zip(theirs).and_then(|(own, theirs)| own.sum(theirs)).map_or(0.0, |lattice| lattice.spacing().low);
        let is_equal = self.exact == self.computed || error.over(range).min(by_ranges) < spacing.max(Tolerance::NEGLIGIBLE);
        // The ratio is monotonic on each side of the size at which the percentage takes over.
        let sizes = range.abs();
        let knee = sizes.nearest_to(self.tolerance.allowed(0.0) / self.tolerance.relative);
        let over = |error: f64, size: f64| times_up(error, (1.0 / self.tolerance.allowed(size).next_down()).next_up());
        let by_forms = [sizes.low, knee, sizes.high].map(|size| over(error.at(size), size)).into_iter().fold(0.0, |most: f64, ratio| {
            if ratio.is_nan() { f64::INFINITY } else { most.max(ratio) }
        });
        let ratio = if is_equal { 0.0 } else { by_forms.min(over(by_ranges, sizes.low)) };
        // Continuing a remainder's branch counts as that part of the jump which it avoids.
        let overshoot = over(times_up(evaluator.overshoot, self.everywhere.hull(range).width().next_up()), sizes.low);
        Ok((ratio.max(overshoot), ()))
    }
}
