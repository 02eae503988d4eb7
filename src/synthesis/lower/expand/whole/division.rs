//! Divides a sum that passes 32 bits, in steps that do not.

use super::sum::{Monomial, WholeSum, fits};
use crate::base::graph::NodeId;
use crate::synthesis::functions::{Quotient, Remainder};
use crate::synthesis::lower::Step;
use crate::synthesis::lower::expand::GraphExpander;

/// Each split is a division, which takes a dozen lines of MWScript.
const MOST_SPLITS: u32 = 24;
/// A digit times a remainder stays below this, so that two such products can be added.
const HALF_AN_INT: f64 = (1 << 30) as f64;
/// Leaves digits of four bits. Shorter ones take too many splits.
const LARGEST_FOR_DIGITS: f64 = (1 << 26) as f64;

/// `quotient * divisor + rest`, in which `rest` need not be below the divisor.
struct PartlyDivided {
    quotient: WholeSum,
    rest: WholeSum,
}

impl GraphExpander {
    /// The floor of the quotient by a divisor that is not negative, and the remainder.
    pub(super) fn divided(&mut self, dividend: &WholeSum, divisor: NodeId) -> Option<(WholeSum, NodeId)> {
        self.divided_within(dividend, divisor, &mut { MOST_SPLITS })
    }

    fn divided_within(&mut self, dividend: &WholeSum, divisor: NodeId, splits: &mut u32) -> Option<(WholeSum, NodeId)> {
        let (mut quotient, mut rest) = (WholeSum::default(), dividend.clone());
        loop {
            if let Some(node) = self.final_node(&rest) {
                let [last, remainder] = self.quotient_and_remainder(node, divisor);
                return Some((quotient.plus([self.monomial(last)]), remainder));
            }
            *splits = splits.checked_sub(1)?;
            let sizes: Vec<f64> = rest.0.iter().map(|term| self.term_bounds(term).magnitude()).collect();
            let largest = rest.0.remove(place_of_largest(&sizes));
            let parts = self.split(&largest, divisor, splits)?;
            (quotient, rest) = (quotient.plus(parts.quotient.0), rest.plus(parts.rest.0));
        }
    }

    fn quotient_and_remainder(&mut self, dividend: NodeId, divisor: NodeId) -> [NodeId; 2] {
        let (dividends, divisors) = (self.bounds_of(dividend), self.bounds_of(divisor));
        match (self.lowered.constant(dividend), self.lowered.constant(divisor)) {
            (Some(a), Some(b)) if b > 0.0 => [a.div_euclid(b), a.rem_euclid(b)].map(|x| self.whole_number(x as i128)),
            _ if dividends.low >= 0.0 && dividends.high < divisors.low => [self.whole_number(0), dividend],
            _ => [Step::WholeQuotient(Quotient::Floor), Step::WholeRemainder(Remainder { keeps_sign: false })]
                .map(|step| self.int(step, &[dividend, divisor])),
        }
    }

    /// Takes multiples of the divisor out of a term, and leaves smaller terms.
    fn split(&mut self, term: &Monomial, divisor: NodeId, splits: &mut u32) -> Option<PartlyDivided> {
        if let Some(constant) = self.lowered.constant(divisor).map(|value| value as i128).filter(|&value| value > 0)
            && (term.coefficient % constant == 0 || term.coefficient.abs() > i128::from(i32::MAX))
        {
            let part = |coefficient: i128| Monomial { coefficient, ..term.clone() }.into();
            return Some(PartlyDivided {
                quotient: part(term.coefficient / constant),
                rest: part(term.coefficient % constant),
            });
        }
        if term.factors.contains(&divisor) {
            let quotient = term.without(&self.monomial(divisor)).into();
            return Some(PartlyDivided { quotient, rest: WholeSum::default() });
        }
        let mut groups = self.grouped(term)?;
        let sizes: Vec<f64> = groups.iter().map(|&id| self.bounds_of(id).magnitude()).collect();
        let largest = (!groups.is_empty()).then(|| groups.remove(place_of_largest(&sizes)))?;
        let others = groups.iter().fold(Monomial::constant(1), |all, &id| all.times(&self.monomial(id)));
        let (size, divisors) = (self.bounds_of(largest).magnitude(), self.bounds_of(divisor));
        // Splitting both factors by a divisor that varies would count their largest quotients twice in the bounds.
        let splits_twice = divisors.width() > 0.0 && !fits(self.term_bounds(&others) * divisors);
        if size < divisors.high || splits_twice && divisors.high <= LARGEST_FOR_DIGITS {
            return self.by_schrage(term, divisor).or_else(|| self.by_digits(largest, &others, divisor, splits));
        }
        let [quotient, rest] =
            self.quotient_and_remainder(largest, divisor).map(|part| others.times(&self.monomial(part)).into());
        Some(PartlyDivided { quotient, rest })
    }

    /// Schrage's method for `c * x`: with `divisor = c * q + r`, it is `divisor * (x / q) + c * (x % q) - r * (x / q)`.
    fn by_schrage(&mut self, term: &Monomial, divisor: NodeId) -> Option<PartlyDivided> {
        let (&[x], c) = (term.factors.as_slice(), term.coefficient) else { return None };
        let divisor = self.lowered.constant(divisor).map(|value| value as i128).filter(|&value| value > c.abs())?;
        let q = self.whole_number(divisor / c.abs());
        let [high, low] = self.quotient_and_remainder(x, q).map(|part| self.monomial(part));
        let high = high.times(&Monomial::constant(c.signum()));
        let excess = high.times(&Monomial::constant(-(divisor % c.abs())));
        let rest = WholeSum::from(low.times(&Monomial::constant(c))).plus([excess]);
        fits(self.sum_bounds(&rest)).then(|| PartlyDivided { quotient: high.into(), rest })
    }

    /// Long multiplication: divides the product with all but the last digit of `x`, and carries what remains.
    fn by_digits(&mut self, x: NodeId, others: &Monomial, divisor: NodeId, splits: &mut u32) -> Option<PartlyDivided> {
        let base =
            1 << ((HALF_AN_INT / self.bounds_of(divisor).high) as u32).checked_ilog2().filter(|&bits| bits > 0)?;
        let base_node = self.whole_number(base);
        let [high, low] = self.quotient_and_remainder(x, base_node).map(|part| others.times(&self.monomial(part)));
        let (quotient, carried) = self.divided_within(&high.into(), divisor, splits)?;
        let base = Monomial::constant(base);
        let rest = WholeSum::from(self.monomial(carried).times(&base)).plus([low]);
        Some(PartlyDivided { quotient: quotient.times(&base), rest })
    }
}

fn place_of_largest(sizes: &[f64]) -> usize {
    (0..sizes.len()).max_by(|&a, &b| sizes[a].total_cmp(&sizes[b])).unwrap_or(0)
}
