//! Affine forms whose symbols are shared: a product or a function that both the script and the formula compute, up to
//! the rounding of constants, is one symbol. It cancels on a box of any size, so many inputs cost little.

use super::deviation::Deviation;
use super::forms::Forms;
use crate::base::directed::{self, plus_up, times_up};
use crate::base::elementary::Elementary;
use crate::base::interval::Interval;

/// Forms whose coefficients agree to this part are taken for one, and their gap for an error. It is some hundred
/// roundings of a constant, and decides only how tight a bound is.
const ALIKE: f64 = 1e-5;
/// Symbols are found by a scan, of only this many of the latest, so that a huge formula takes linear time.
const MOST_SCANNED: usize = 512;
/// The place of the symbol that is always 1.
const ONE: usize = 0;

/// Each symbol's place and coefficient, in order of place.
pub type Combination = Vec<(usize, f64)>;
/// The same with powers.
type Factors = Vec<(usize, i32)>;

enum SharedSymbol {
    Free,
    /// What a floor drops.
    Fraction,
    Sum(Combination),
    Product(Factors),
    Call(Elementary, Combination),
}

pub struct SharedSymbols {
    symbols: Vec<(SharedSymbol, Interval)>,
}

impl SharedSymbols {
    fn add(&mut self, symbol: SharedSymbol, range: Interval) -> usize {
        self.symbols.push((symbol, range));
        self.symbols.len() - 1
    }

    fn find<T>(&self, test: impl Fn(&SharedSymbol) -> Option<T>) -> Option<(usize, T)> {
        self.symbols
            .iter()
            .enumerate()
            .rev()
            .take(MOST_SCANNED)
            .find_map(|(place, (symbol, _))| Some((place, test(symbol)?)))
    }

    fn has_one_sign(&self, form: &Combination) -> bool {
        let signed = |&(place, coefficient): &(usize, f64)| {
            if coefficient < 0.0 { -self.symbols[place].1 } else { self.symbols[place].1 }
        };
        form.len() == 1
            || form.iter().all(|term| signed(term).low >= 0.0)
            || form.iter().all(|term| signed(term).high <= 0.0)
    }

    /// How far `form`, which lies in `span`, is from `factor` times `known`, if they are alike.
    fn gap(&self, (form, span): (&Combination, Interval), known: &Combination, factor: f64) -> Option<Deviation> {
        let varying = |form: &'_ Combination| usize::from(form.first().is_some_and(|term| term.0 == ONE));
        let (own, theirs) = (&form[varying(form)..], &known[varying(known)..]);
        let is_alike =
            |(a, b): (&(usize, f64), &(usize, f64))| a.0 == b.0 && (a.1 - factor * b.1).abs() <= ALIKE * a.1.abs();
        let offset = |form: &Combination| form[..varying(form)].first().map_or(0.0, |term| term.1);
        // This spares the work below for all but one of `y + 1`, `y + 2` and so on.
        let is_shifted =
            (offset(form) - factor * offset(known)).abs() > 100.0 * ALIKE * span.magnitude().max(offset(form).abs());
        if is_shifted || own.len() != theirs.len() || !own.iter().zip(theirs).all(is_alike) {
            return None;
        }
        let (rest, rounding) = self.combine(form, 1.0, known, -factor);
        let absolute = plus_up(self.range(&rest).magnitude(), rounding.over(self.range(&rest)));
        let range = self.range(form);
        let relative = self.relative_gap_to(form, known, factor).filter(|gap| gap * range.mignitude < absolute / 2.0);
        (absolute <= ALIKE * range.magnitude())
            .then(|| relative.map_or(Deviation::absolute(absolute), Deviation::relative))
    }

    fn relative_gap_to(&self, a: &Combination, b: &Combination, factor: f64) -> Option<f64> {
        let gap = |(a, b): (&(usize, f64), &(usize, f64))| {
            let difference = Interval::point(a.1) - Interval::point(factor) * Interval::point(b.1);
            (a.0 == b.0).then(|| (difference / Interval::point(a.1)).magnitude())
        };
        (a.len() == b.len() && self.has_one_sign(a))
            .then(|| a.iter().zip(b).try_fold(0.0, |most: f64, pair| Some(most.max(gap(pair)?))))?
    }

    /// A form as a coefficient and factors, with its deviation from their product.
    fn factored(&mut self, (form, span): (&Combination, Interval)) -> (f64, Factors, Deviation) {
        let (place, coefficient, gap) = match form[..] {
            [] => return (0.0, Vec::new(), Deviation::NONE),
            [(ONE, value)] => return (value, Vec::new(), Deviation::NONE),
            [(place, coefficient)] => (place, coefficient, Deviation::NONE),
            _ => {
                let like = |symbol: &SharedSymbol| {
                    let SharedSymbol::Sum(known) = symbol else { return None };
                    let factor = self.ratio(form, known);
                    Some((factor, self.gap((form, span), known, factor)?))
                };
                match self.find(like) {
                    Some((place, (factor, gap))) => (place, factor, gap),
                    None => (self.add(SharedSymbol::Sum(form.clone()), span), 1.0, Deviation::NONE),
                }
            }
        };
        let factors = if let SharedSymbol::Product(factors) = &self.symbols[place].0 {
            factors.clone()
        } else {
            vec![(place, 1)]
        };
        (coefficient, factors, gap)
    }

    /// `(x / y - d) * y` as `x - d * y`, as in a remainder. Any other product of a sum is one symbol.
    fn distributed(&mut self, sum: &Combination, by: &Combination) -> Option<(Combination, Deviation)> {
        let &[(divisor, factor)] = &by[..] else { return None };
        let divides = |term: &(usize, f64)| matches!(&self.symbols[term.0].0, SharedSymbol::Product(factors) if factors.contains(&(divisor, -1)));
        let has_fraction = |term: &(usize, f64)| matches!(self.symbols[term.0].0, SharedSymbol::Fraction);
        if sum.len() < 2 || !sum.iter().any(divides) || !sum.iter().any(has_fraction) {
            return None;
        }
        let (mut total, mut error) = (Vec::new(), 0.0);
        for &(place, coefficient) in sum {
            let (_, mut factors, _) = self.factored((&vec![(place, 1.0)], Interval::ANY));
            factors.push((divisor, 1));
            let coefficient = Interval::point(coefficient) * Interval::point(factor);
            let (part, of_part) =
                self.monomial(coefficient, factors, coefficient * self.symbols[place].1 * self.symbols[divisor].1);
            let (grown, of_sum) = self.combine(&total, 1.0, &part, 1.0);
            error = plus_up(
                error,
                plus_up(
                    of_part.over(of_part.source_of(self.range(&part))),
                    of_sum.over(of_sum.source_of(self.range(&grown))),
                ),
            );
            total = grown;
        }
        Some((total, Deviation::absolute(error)))
    }

    /// The form of `coefficient` times `factors`, which together lie in `range`.
    fn monomial(&mut self, coefficient: Interval, mut factors: Factors, range: Interval) -> (Combination, Deviation) {
        if coefficient == Interval::ZERO {
            return (Vec::new(), Deviation::NONE);
        }
        factors.sort_unstable();
        factors.dedup_by(|later, earlier| {
            earlier.1 = earlier.1.saturating_add(if later.0 == earlier.0 { later.1 } else { 0 });
            later.0 == earlier.0
        });
        factors.retain(|factor| factor.1 != 0);
        let is_sane = coefficient.mignitude.is_normal()
            && coefficient.magnitude().is_finite()
            && factors.iter().all(|factor| factor.1.checked_mul(2).is_some());
        if !is_sane {
            return (Vec::new(), Deviation::absolute(f64::INFINITY));
        }
        let (value, rounding) =
            (coefficient.middle(), Deviation::relative(times_up(coefficient.width(), 2.0 / coefficient.mignitude)));
        let form = match factors[..] {
            [] => vec![(ONE, value)],
            [(place, 1)] => match &self.symbols[place].0 {
                SharedSymbol::Sum(sum) => {
                    let (form, scaling) = self.combine(sum, value, &Vec::new(), 0.0);
                    return (form, rounding.then(scaling));
                }
                _ => vec![(place, value)],
            },
            _ => {
                let known = self
                    .find(|symbol| matches!(symbol, SharedSymbol::Product(known) if *known == factors).then_some(()));
                vec![(
                    known.map_or_else(
                        || self.add(SharedSymbol::Product(factors), range / coefficient),
                        |(place, ())| place,
                    ),
                    value,
                )]
            }
        };
        (form, rounding)
    }
}

impl Forms for SharedSymbols {
    type Form = Combination;

    fn extra_work(&self) -> usize {
        // Each symbol was sought among those before it, and a term takes as long as some 32 such looks.
        self.symbols.len() * self.symbols.len().min(MOST_SCANNED) / 32
    }

    fn with_room(_: usize) -> Option<Self> {
        Some(Self { symbols: vec![(SharedSymbol::Free, Interval::point(1.0))] })
    }

    fn constant(&self, value: f64) -> Combination {
        if value == 0.0 { Vec::new() } else { vec![(ONE, value)] }
    }

    fn variable(&mut self, range: Interval, is_fraction: bool) -> Option<Combination> {
        Some(vec![(self.add(if is_fraction { SharedSymbol::Fraction } else { SharedSymbol::Free }, range), 1.0)])
    }

    fn combine(&self, a: &Combination, of_a: f64, b: &Combination, of_b: f64) -> (Combination, Deviation) {
        let (mut sum, mut absolute, mut relative) = (Vec::with_capacity(a.len() + b.len()), 0.0, 0.0_f64);
        let (mut left, mut right) = (a.iter().peekable(), b.iter().peekable());
        while let Some(place) = [left.peek(), right.peek()].into_iter().flatten().map(|term| term.0).min() {
            let [x, y] = [(&mut left, of_a), (&mut right, of_b)].map(|(terms, factor)| {
                terms.next_if(|term| term.0 == place).map_or((0.0, 0.0), |term| directed::product(term.1, factor))
            });
            let (low, high) = (directed::sum(x.0, y.0).0, directed::sum(x.1, y.1).1);
            let coefficient = if low <= 0.0 && high >= 0.0 { 0.0 } else { low };
            if low != high || !low.is_finite() {
                let width = if (high - low).is_finite() { (high - low).next_up() } else { f64::INFINITY };
                absolute = plus_up(absolute, times_up(width, self.symbols[place].1.magnitude()));
                relative = relative.max(if coefficient == 0.0 {
                    f64::INFINITY
                } else {
                    2.0 * width / low.abs().min(high.abs())
                });
            }
            if coefficient != 0.0 && coefficient.is_finite() {
                sum.push((place, coefficient));
            }
        }
        let is_relative = absolute > 0.0 && absolute.is_finite() && relative < ALIKE && self.has_one_sign(&sum);
        (sum, if is_relative { Deviation::relative(relative) } else { Deviation::absolute(absolute) })
    }

    fn multiply(
        &mut self,
        a: (&Combination, Interval),
        b: (&Combination, Interval),
        result: Interval,
    ) -> (Combination, Deviation) {
        if let Some(product) = self.distributed(a.0, b.0).or_else(|| self.distributed(b.0, a.0)) {
            return product;
        }
        let is_square = std::ptr::eq(a.0, b.0);
        let first = self.factored(a);
        let ((of_b, more, gap_b), (of_a, mut factors, gap_a)) =
            (if is_square { first.clone() } else { self.factored(b) }, first);
        factors.extend(more);
        let gap = if is_square {
            Deviation::of_square((a.1, gap_a))
        } else {
            Deviation::of_product((a.1, gap_a), (b.1, gap_b))
        };
        let (form, rounding) = self.monomial(Interval::point(of_a) * Interval::point(of_b), factors, gap.widen(result));
        (form, gap.then(rounding))
    }

    fn apply(&mut self, function: Elementary, (x, span): (&Combination, Interval)) -> Option<(Combination, Deviation)> {
        if function == Elementary::Reciprocal {
            let (coefficient, mut factors, gap) = self.factored((x, span));
            factors.iter_mut().for_each(|factor| factor.1 = -factor.1);
            let gap = Deviation::through(function, (span, gap));
            if coefficient == 0.0 || gap.relative >= 1.0 {
                return None;
            }
            let (form, rounding) =
                self.monomial(function.range(Interval::point(coefficient)), factors, gap.widen(function.range(span)));
            return Some((form, gap.then(rounding)));
        }
        let like = |symbol: &SharedSymbol| match symbol {
            SharedSymbol::Call(called, known) if *called == function => self.gap((x, span), known, 1.0),
            _ => None,
        };
        let (place, gap) = match self.find(like) {
            Some((place, gap)) => (place, Deviation::through(function, (span, gap))),
            None => (self.add(SharedSymbol::Call(function, x.clone()), function.range(span)), Deviation::NONE),
        };
        Some((vec![(place, 1.0)], gap))
    }

    fn range(&self, form: &Combination) -> Interval {
        form.iter().fold(Interval::ZERO, |sum, &(place, coefficient)| {
            sum + Interval::point(coefficient) * self.symbols[place].1
        })
    }

    fn ratio(&self, a: &Combination, b: &Combination) -> f64 {
        let shared =
            |theirs: &(usize, f64)| a.iter().find(|own| own.0 == theirs.0 && own.0 != ONE).map(|own| own.1 / theirs.1);
        b.iter().rev().find_map(shared).filter(|ratio| ratio.is_finite()).unwrap_or(0.0)
    }

    fn relative_gap(&self, a: &Combination, b: &Combination) -> Option<f64> {
        self.relative_gap_to(a, b, 1.0)
    }
}
