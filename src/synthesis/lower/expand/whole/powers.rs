//! Whole powers of a fraction, and powers of a constant such as `2^k`.

use super::fraction::{LARGEST_COEFFICIENT, WholeRatio};
use super::sum::Monomial;
use crate::base::graph::Comparison::Less;
use crate::base::graph::{NodeId, Real, Scalar};
use crate::synthesis::lower::Step;
use crate::synthesis::lower::expand::GraphExpander;

impl GraphExpander {
    pub(super) fn raised(&mut self, base: &WholeRatio, exponent: &WholeRatio) -> Option<WholeRatio> {
        (exponent.bottom == Monomial::constant(1)).then_some(())?;
        if let Some(exponent) = exponent.top.as_constant() {
            return self.multiplied_out(base, exponent);
        }
        let [top, bottom] = base.as_constant().filter(|&[top, _]| top > 0)?;
        // A table starts at the power 0, so a negative exponent is counted from its lowest.
        let lowest = self.sum_bounds(&exponent.top).low.min(0.0) as i128;
        let count = self.sum_node(&exponent.top.clone().plus([Monomial::constant(lowest.checked_neg()?)]))?;
        let rising = WholeRatio::new(self.power_of(top, count)?.into(), self.power_of(bottom, count)?)?;
        let first = self.multiplied_out(base, lowest)?;
        self.product(&rising, &first)
    }

    fn multiplied_out(&mut self, base: &WholeRatio, exponent: i128) -> Option<WholeRatio> {
        let base = if exponent < 0 { self.inverse(base)? } else { base.clone() };
        let count = Some(exponent.abs()).filter(|&count| count <= LARGEST_COEFFICIENT.ilog2().into())?;
        (0..count).try_fold(Monomial::constant(1).into(), |power, _| self.product(&power, &base))
    }

    /// `base^count` from a table, or from two where it can pass 32 bits.
    fn power_of(&mut self, base: i128, count: NodeId) -> Option<Monomial> {
        let Some(most) = i128::from(i32::MAX).checked_ilog(base) else { return Some(Monomial::constant(1)) };
        let bounds = self.bounds_of(count);
        let (low, high) = (bounds.low as u32, bounds.high as u32);
        (high <= 2 * most).then_some(())?;
        let first = self.table_of_powers(base, count, low.min(most), high.min(most));
        let excess = self.int(Step::Offset(Real(-f64::from(most))), &[count]);
        let second = self.table_of_powers(base, excess, low.saturating_sub(most), high.saturating_sub(most));
        Some(self.monomial(first).times(&self.monomial(second)))
    }

    /// `base^clamp(count, low, high)`.
    fn table_of_powers(&mut self, base: i128, count: NodeId, low: u32, high: u32) -> NodeId {
        if low >= high {
            return self.whole_number(base.pow(high));
        }
        let middle = (low + high).div_ceil(2);
        let limit = self.whole_number(middle.into());
        let test = self.typed(Step::Compare(Less), &[count, limit], Scalar::Bool);
        let arms = [(low, middle - 1), (middle, high)].map(|(low, high)| self.table_of_powers(base, count, low, high));
        self.int(Step::If, &[test, arms[0], arms[1]])
    }
}
