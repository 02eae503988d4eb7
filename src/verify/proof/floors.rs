//! A floor on one cell, and when the formula's may take the script's whole number.

use super::branches::SIZE_FOLLOWED;
use super::deviation::Deviation;
use super::enclosure::{Enclosure, EnclosureArithmetic};
use super::evaluate::{Evaluator, Halt};
use super::forms::Forms;
use super::lattice::Lattice;
use super::narrowing::MOST_CONSULTED;
use super::terms::Jump;
use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::verify::slack::SEAM_REACH;

impl<F: Forms> Evaluator<'_, F> {
    pub(super) fn floor(&mut self, term: NodeId, jump: Jump) -> Result<Enclosure<F::Form>, Halt> {
        let x = self.terms[term].args[0];
        let range = self.tighten(x)?;
        if !range.magnitude().is_finite() {
            return Err(Halt::Unbounded);
        }
        let assumed = self.cell.assumption(term);
        if let Some(taken) = (jump.is_formulas && assumed.is_none()).then(|| self.floor_taken(term, jump)).flatten() {
            return Ok(taken);
        }
        // A script may wrap by a test, which keeps the value on one branch but for its rounding.
        let branch = range.middle().floor();
        let overshoot = (Interval::new(branch, branch + 1.0).hull(range).width().next_up() - 1.0).next_up();
        let is_wrapped = jump.is_formulas
            && jump.has_seam
            && assumed.is_none()
            && !self.facts.is_empty()
            && !(jump.from_zero && branch < 0.0);
        let is_on_lattice = self.evaluated(x).lattice.is_some_and(|lattice| lattice.spacing().low > overshoot);
        let is_rounding = overshoot < (SIZE_FOLLOWED * (1.0 + range.magnitude())).min(range.width() / 4.0);
        if is_wrapped && is_rounding && !is_on_lattice && range.map(f64::floor).width() > 0.0 {
            self.overshoot = self.overshoot.max(overshoot);
            return Ok(self.forms.opaque(Interval::point(branch)));
        }
        if jump.from_zero && range.low < 0.0 {
            return Ok(self.forms.opaque(self.terms.range(term, |_| range)));
        }
        let mut fraction = assumed.unwrap_or(Interval::TRUTH);
        if let Some(lattice) = self.evaluated(x).lattice.and_then(|lattice| lattice.sum(Lattice::WHOLE)) {
            fraction = lattice.snap(fraction.meet(Interval::point(1.0) - Interval::new(lattice.spacing().low, 1.0)));
        }
        let results = Lattice::WHOLE.snap(range - fraction).meet(range.map(f64::floor));
        self.narrow(x, results + fraction, 0)?;
        if results.width() == 0.0 && assumed.is_none() {
            return Ok(self.forms.opaque(results));
        }
        self.fractions.push((term, fraction));
        if results.width() == 0.0 {
            return Ok(self.forms.opaque(results));
        }
        // The variable is what the form drops, which takes in the argument's error, so that the floor has none.
        let value = self.value(x).clone();
        let dropped = self.variable(fraction + Interval::around_zero(value.error.over(range)), true)?;
        let (form, rounding) = self.forms.combine(&value.form, 1.0, &dropped.form, -1.0);
        Ok(Enclosure { range: results, form, error: dropped.error.then(rounding) })
    }

    /// A whole number of the script's, give or take a sign and a constant, that is right for the formula's floor.
    fn floor_taken(&mut self, term: NodeId, jump: Jump) -> Option<Enclosure<F::Form>> {
        let &[x, fed] = &self.terms[term].args[..] else { return None };
        let (slack, sizes, value) = (self.evaluated(fed).slack, self.range(fed).abs(), self.value(x));
        let lattice = self.evaluated(x).lattice.and_then(|lattice| lattice.sum(Lattice::WHOLE));
        let beyond = |rest: Interval| (-rest.low).max((rest.high - 1.0).next_up()).max(0.0);
        let mut best: Option<([f64; 2], f64, NodeId, [f64; 2])> = None;
        for (&whole, sign) in
            self.wholes.iter().rev().take(MOST_CONSULTED).flat_map(|whole| [(whole, 1.0), (whole, -1.0)])
        {
            let (taken, range) = (self.value(whole), self.range(whole) * Interval::point(sign));
            // A value of another spread is no multiple of this one, and the forms need not be asked.
            if (range.width() - value.range.width()).abs() > 2.0 + value.range.width().max(range.width()) * 0.9 {
                continue;
            }
            let (between, rounding) = self.forms.combine(&value.form, 1.0, &taken.form, -sign);
            let by_forms =
                rounding.source_of(self.form_range(&between)) + Interval::around_zero(taken.error.over(range));
            let gap = (by_forms + Interval::around_zero(value.error.over(value.range))).meet(value.range - range);
            let gap = lattice.map_or(gap, |lattice| lattice.snap(gap));
            for offset in [0.0, gap.middle().floor()].into_iter().filter(|offset| offset.is_finite()) {
                let rest = gap - Interval::point(offset);
                let is_exact = rest.high < 1.0
                    && (rest.low >= 0.0 || lattice.is_some_and(|lattice| rest.low > -lattice.spacing().low));
                let errors = Deviation::absolute(beyond(by_forms - Interval::point(offset))).plus(value.error);
                let strain = match slack {
                    _ if is_exact => 0.0,
                    _ if jump.has_seam && beyond(rest) < SEAM_REACH => 0.0,
                    // `round` adds a half to the value that has the slack.
                    Some(slack) => errors
                        .ratio_to(slack, sizes, 0.5)
                        .min(Deviation::absolute(beyond(rest)).ratio_to(slack, sizes, 0.0))
                        .next_up(),
                    None => continue,
                };
                let is_in_reach =
                    strain <= 1.0 || strain <= self.most_strain && beyond(by_forms - Interval::point(offset)) < 0.5;
                let rank = [strain.max(1.0), offset.abs()];
                if is_in_reach
                    && (!jump.from_zero || range.low + offset >= 0.0)
                    && best.is_none_or(|best| rank < best.0)
                {
                    best = Some((rank, if is_exact { 0.0 } else { beyond(rest) }, whole, [sign, offset]));
                }
            }
        }
        let ([strain, _], excess, whole, [sign, offset]) = best?;
        self.strain = self.strain.max(strain);
        self.overshoot = self.overshoot.max(if jump.has_seam { excess } else { 0.0 });
        Some(self.forms.sum(&self.forms.opaque(Interval::point(offset)), sign, self.value(whole)))
    }
}
