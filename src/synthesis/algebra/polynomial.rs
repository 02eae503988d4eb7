//! Collects like terms in one step, which rules would take many rounds over.
//!
//! A class is read as a polynomial, with whole powers of either sign, in the classes that are not sums or products.

use std::collections::BTreeMap;

use egg::{Id, Language};
use num_traits::{CheckedAdd, CheckedMul, One, Signed, Zero};

use super::classes::{Building, Classes};
use super::facts::{own_size, whole_power};
use super::term::{ENode, Head, Rational};

const MOST_TERMS: usize = 32;
const HIGHEST_POWER: i64 = 12;

/// Each factor with its power, which is not 0.
type Exponents = BTreeMap<Id, i64>;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct LikeTerms(BTreeMap<Exponents, Rational>);

/// Merges the classes that are one polynomial, and adds its nested form where that is smaller or is `wanted`.
/// Unless it `multiplies_out`, a sum inside a product is a factor like any other.
pub fn collect(classes: &mut Classes, ids: &[Id], multiplies_out: bool, wanted: &dyn Fn(Id) -> bool) {
    let mut reader = PolynomialReader { classes, multiplies_out, known: BTreeMap::new() };
    let read = Vec::from_iter(
        ids.iter().map(|&id| (id, reader.of(id))).filter(|(id, terms)| *terms != LikeTerms::power(*id, 1)),
    );
    let mut first_with: BTreeMap<&LikeTerms, Id> = BTreeMap::new();
    for (id, terms) in &read {
        let first = *first_with.entry(terms).or_insert(*id);
        if classes.union(first, *id) || first != *id {
            continue;
        }
        if wanted(*id) || terms.size(classes) < classes[*id].data.size {
            let nested = terms.nested(classes);
            classes.union(*id, nested);
        }
    }
}

struct PolynomialReader<'a> {
    classes: &'a Classes,
    multiplies_out: bool,
    known: BTreeMap<Id, LikeTerms>,
}

impl PolynomialReader<'_> {
    fn of(&mut self, id: Id) -> LikeTerms {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        self.known.insert(id, LikeTerms::power(id, 1));
        let classes = self.classes;
        let size =
            |node: &&ENode| node.fold(own_size(node.head), |size, child| size.saturating_add(classes[child].data.size));
        let smallest = classes[id].iter().min_by_key(size);
        if let Some(terms) = smallest.and_then(|node| self.of_term(node)).filter(|terms| terms.0.len() <= MOST_TERMS) {
            self.known.insert(id, terms);
        }
        self.known[&id].clone()
    }

    fn of_term(&mut self, node: &ENode) -> Option<LikeTerms> {
        match (node.head, node.children()) {
            (Head::Number(number), _) => LikeTerms::default().plus(LikeTerms([(Exponents::new(), number)].into())),
            (Head::Add, &[a, b]) => self.of(a).plus(self.of(b)),
            (Head::Multiply, &[a, b]) if [a, b].iter().any(|&side| self.classes[side].data.whole() == Some(-1)) => {
                self.of(a).times(&self.of(b))
            }
            (Head::Multiply, &[a, b]) => self.factor(a).times(&self.factor(b)),
            (Head::Power, &[base, exponent]) => {
                let exponent = self.classes[exponent].data.whole().filter(|whole| whole.abs() <= HIGHEST_POWER)?;
                let terms = self.factor(base);
                match terms.0.first_key_value() {
                    Some((factors, &coefficient)) if terms.0.len() == 1 && exponent != 0 => {
                        let raised =
                            factors.iter().map(|(&factor, &power)| Some((factor, power.checked_mul(exponent)?)));
                        Some(LikeTerms([(raised.collect::<Option<_>>()?, whole_power(coefficient, exponent)?)].into()))
                    }
                    _ if exponent < 0 => Some(LikeTerms::power(base, exponent)),
                    _ => (0..exponent).try_fold(LikeTerms::one(), |power, _| power.times(&terms)),
                }
            }
            _ => None,
        }
    }

    fn factor(&mut self, id: Id) -> LikeTerms {
        Some(self.of(id)).filter(|terms| self.multiplies_out || terms.0.len() <= 1).unwrap_or(LikeTerms::power(id, 1))
    }
}

impl LikeTerms {
    fn one() -> Self {
        Self([(Exponents::new(), Rational::one())].into())
    }

    fn power(factor: Id, exponent: i64) -> Self {
        Self([([(factor, exponent)].into(), Rational::one())].into())
    }

    fn plus(mut self, other: Self) -> Option<Self> {
        for (factors, coefficient) in other.0 {
            let sum = self.0.remove(&factors).unwrap_or_default().checked_add(&coefficient)?;
            (*sum.numer() != i64::MIN).then_some(())?;
            if !sum.is_zero() {
                self.0.insert(factors, sum);
            }
        }
        Some(self)
    }

    fn times(&self, other: &Self) -> Option<Self> {
        (self.0.len() * other.0.len() <= 4 * MOST_TERMS).then_some(())?;
        let mut pairs = self.0.iter().flat_map(|own| other.0.iter().map(move |theirs| (own, theirs)));
        pairs.try_fold(Self::default(), |sum, ((own, a), (theirs, b))| {
            let mut factors = own.clone();
            for (&factor, &power) in theirs {
                let total = factors.remove(&factor).unwrap_or(0).checked_add(power)?;
                factors.extend((total != 0).then_some((factor, total)));
            }
            sum.plus(Self([(factors, a.checked_mul(b)?)].into()))
        })
    }

    /// As a sum of products, by the measure of a class's size.
    fn size(&self, classes: &Classes) -> u32 {
        let of_term = |(factors, coefficient): (&Exponents, &Rational)| {
            let of_factor = |(&factor, &power): (&Id, &i64)| {
                classes[factor].data.size.saturating_add(if power == 1 { 1 } else { 3 })
            };
            factors
                .iter()
                .map(of_factor)
                .fold(if coefficient.is_one() && !factors.is_empty() { 0 } else { 2 }, u32::saturating_add)
        };
        self.0.iter().map(of_term).fold(0, u32::saturating_add).saturating_sub(1)
    }

    /// Horner's scheme in several variables: the factor that the most terms have comes out first.
    fn nested(&self, classes: &mut Classes) -> Id {
        let mut counts: BTreeMap<(Id, i64), usize> = BTreeMap::new();
        self.0.keys().flatten().for_each(|(&factor, power)| *counts.entry((factor, power.signum())).or_default() += 1);
        let commonest = counts.into_iter().rev().max_by_key(|&(_, count)| count).filter(|&(_, count)| count > 1);
        let Some(((factor, sign), _)) = commonest else { return self.by_coefficients(classes) };
        let power_in = |factors: &Exponents| factors.get(&factor).copied().filter(|power| power.signum() == sign);
        let shared = sign * self.0.keys().filter_map(power_in).map(i64::abs).min().unwrap_or(1);
        let (inside, outside): (BTreeMap<_, _>, _) =
            self.0.clone().into_iter().partition(|(factors, _)| power_in(factors).is_some());
        let lowered = |(mut factors, coefficient): (Exponents, Rational)| {
            let rest = factors.remove(&factor).unwrap_or(0) - shared;
            factors.extend((rest != 0).then_some((factor, rest)));
            (factors, coefficient)
        };
        let parts = [classes.power(factor, shared), Self(inside.into_iter().map(lowered).collect()).nested(classes)];
        let parts = [classes.term(Head::Multiply, &parts), Self(outside).nested(classes)];
        classes.term(Head::Add, &parts)
    }

    /// Terms whose coefficients are of one size share it.
    fn by_coefficients(&self, classes: &mut Classes) -> Id {
        let mut sums: BTreeMap<Rational, Id> = BTreeMap::new();
        let first_sign = |size: Rational| self.0.values().find(|other| other.abs() == size).map(Rational::signum);
        for (factors, &coefficient) in &self.0 {
            // One sign goes outside too, so that a sum and its negative are made of the same class.
            let shared = coefficient.abs() * first_sign(coefficient.abs()).unwrap_or(Rational::one());
            let parts = [classes.number(coefficient / shared), product(classes, factors)];
            let term = classes.term(Head::Multiply, &parts);
            let sum = sums.remove(&shared).map_or(term, |sum| classes.term(Head::Add, &[sum, term]));
            sums.insert(shared, sum);
        }
        sums.into_iter().fold(classes.number(0), |total, (size, sum)| {
            let size = classes.number(size);
            let part = classes.term(Head::Multiply, &[size, sum]);
            classes.term(Head::Add, &[total, part])
        })
    }
}

/// Calls are multiplied first, since it is they that the rules can join.
fn product(classes: &mut Classes, factors: &Exponents) -> Id {
    let mut factors = Vec::from_iter(factors.iter().map(|(&factor, &power)| (factor, power)));
    factors.sort_by_key(|&(factor, _)| !is_call(classes, factor));
    factors.into_iter().fold(classes.number(1), |product, (factor, power)| {
        let factor = classes.power(factor, power);
        classes.term(Head::Multiply, &[product, factor])
    })
}

fn is_call(classes: &Classes, id: Id) -> bool {
    classes[id].iter().any(|node| matches!(node.head, Head::Call(_)))
}
