//! What is bounded of an output on each cell.

use super::deviation::Deviation;
use super::evaluate::{Evaluator, Halt};
use super::forms::Forms;
use super::subdivide::Goal;
use crate::base::directed::times_up;
use crate::base::float::LARGEST;
use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::formula::Tolerance;

/// Its error, as a part of what its tolerance allows.
#[derive(Clone, Copy)]
pub struct ErrorRatio {
    pub condition: Option<NodeId>,
    pub computed: NodeId,
    pub exact: NodeId,
    pub tolerance: Tolerance,
    /// Holds the exact output for every input.
    pub everywhere: Interval,
}

/// An exact whole output's size, as a part of the most that 32 bits hold.
pub struct IntegerSize {
    pub condition: Option<NodeId>,
    pub exact: NodeId,
}

impl Goal for IntegerSize {
    type Extra = ();

    fn bound<F: Forms>(&self, evaluator: &mut Evaluator<F>) -> Result<(f64, ()), Halt> {
        evaluator.admit(self.condition)?;
        let range = evaluator.exact(self.exact)?;
        Ok(((range.low / f64::from(i32::MIN)).max(range.high / f64::from(i32::MAX)), ()))
    }
}

impl Goal for ErrorRatio {
    type Extra = ();

    fn bound<F: Forms>(&self, evaluator: &mut Evaluator<F>) -> Result<(f64, ()), Halt> {
        evaluator.admit(self.condition)?;
        // This comes before any fork of the formula's, which leaves out the inputs where the formula is undefined.
        let is_finite = evaluator.computed(self.computed)?.magnitude().is_finite();
        match evaluator.exact(self.exact) {
            Ok(exact)
                if exact.mignitude > LARGEST
                    && !evaluator.has_gaps
                    && evaluator.strain <= 1.0
                    && evaluator.overshoot == 0.0 =>
            {
                return Ok((0.0, ()));
            }
            Err(Halt::Crowded) => return Err(Halt::Crowded),
            _ if !is_finite => return Err(Halt::Unbounded),
            Err(Halt::Undefined) if evaluator.strain > 1.0 => return Err(Halt::Unbounded),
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
        let spacing =
            own.zip(theirs).and_then(|(own, theirs)| own.sum(theirs)).map_or(0.0, |lattice| lattice.spacing().low);
        let is_equal =
            self.exact == self.computed || error.over(range).min(by_ranges) < spacing.max(Tolerance::NEGLIGIBLE);
        let ratio_of = |error: Deviation| error.ratio_to(self.tolerance, range.abs(), 0.0);
        let ratio = if is_equal { 0.0 } else { ratio_of(error).min(ratio_of(Deviation::absolute(by_ranges))) };
        // Continuing a remainder's branch counts as that part of the jump which it avoids.
        let overshoot = times_up(evaluator.overshoot, self.everywhere.hull(range).width().next_up());
        // A jump that was followed beyond its slack leaves nothing proved, and says how far there is to go.
        let strain = if evaluator.strain > 1.0 { evaluator.strain } else { 0.0 };
        Ok((ratio.max(ratio_of(Deviation::absolute(overshoot))).max(strain), ()))
    }
}
