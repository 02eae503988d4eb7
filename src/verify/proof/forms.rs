//! What keeps track of how values depend on each other, where intervals would forget it.

use super::deviation::Deviation;
use crate::base::elementary::Elementary;
use crate::base::interval::Interval;

/// An algebra of real functions on one box. Each operation also says how far the exact result is from the form given.
pub trait Forms: Sized {
    type Form: Clone;

    /// Makes room for so many variables, and returns whether it can.
    fn with_room(variables: usize) -> Option<Self>;

    /// What has been spent beyond a fixed cost for each term, counted in terms.
    fn extra_work(&self) -> usize;

    fn constant(&self, value: f64) -> Self::Form;

    /// A new quantity that lies in the finite `range`, and may be what a floor drops.
    /// `None` when there is no room for another.
    fn variable(&mut self, range: Interval, is_fraction: bool) -> Option<Self::Form>;

    /// `a * of_a + b * of_b`.
    fn combine(&self, a: &Self::Form, of_a: f64, b: &Self::Form, of_b: f64) -> (Self::Form, Deviation);

    /// Each factor comes with a range that holds its form's values, and `result` holds their product's.
    fn multiply(
        &mut self,
        a: (&Self::Form, Interval),
        b: (&Self::Form, Interval),
        result: Interval,
    ) -> (Self::Form, Deviation);

    /// The same for a function. `None` where it is not smooth enough.
    fn apply(&mut self, function: Elementary, x: (&Self::Form, Interval)) -> Option<(Self::Form, Deviation)>;

    fn range(&self, form: &Self::Form) -> Interval;

    /// The multiple of `b` that leaves `a` nearest to constant, or 0 if they have nothing in common.
    fn ratio(&self, a: &Self::Form, b: &Self::Form) -> f64;

    /// A bound on `|a - b| / |a|`, if the forms show one.
    fn relative_gap(&self, a: &Self::Form, b: &Self::Form) -> Option<f64>;
}
