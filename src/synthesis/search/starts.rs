//! Where the steps toward a root start.

use crate::base::decimal::short_decimal;
use crate::base::graph::NodeId;
use crate::base::interval::Interval;
use crate::formula::{Builtin, Equation, Formula, Op};
use crate::synthesis::fit::least_squares;

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Middle,
    /// Where the line between the ends crosses zero, which is exact for a root at an end.
    Chord,
    /// The same, bent by a polynomial of this degree in the parameters.
    BentChord(usize),
    Polynomial(usize),
}

/// Some values of an equation's parameters, and its root there.
pub struct Solution {
    pub parameters: Vec<f64>,
    pub root: f64,
}

impl Start {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Chord].into_iter().chain((0..=3).map(Self::BentChord)).chain((1..=4).map(Self::Polynomial))
    }

    pub fn described(self) -> &'static str {
        match self {
            Self::Middle => "start in the middle",
            Self::Chord => "start on the line between the ends",
            Self::BentChord(_) | Self::Polynomial(_) => "start from a fitted polynomial",
        }
    }

    /// Roughly, for an equation with so many parameters.
    pub fn operations(self, parameters: usize) -> usize {
        match self {
            Self::Middle => 0,
            Self::Chord => 6,
            Self::BentChord(degree) => 9 + 2 * exponents(parameters, degree).len(),
            Self::Polynomial(degree) => 3 + 2 * exponents(parameters, degree).len(),
        }
    }

    pub fn write(
        self,
        formula: &mut Formula,
        equation: &Equation,
        parameters: &[NodeId],
        known: &[Solution],
    ) -> NodeId {
        let range = equation.range;
        let ends = [range.low, range.high].map(|end| formula.number(end));
        let part = match self {
            Self::Middle => return formula.number(range.middle()),
            Self::Polynomial(degree) => {
                fitted(formula, parameters, degree, known, |own| (1.0, (own.root - range.low) / range.width()))
            }
            Self::Chord | Self::BentChord(_) => {
                let [first, last] =
                    ends.map(|end| formula.inline(&equation.formula, &[&[end], parameters].concat())[0]);
                let fall = formula.apply(Op::Subtract, &[first, last]);
                formula.apply(Op::Divide, &[first, fall])
            }
        };
        let part = if let Self::BentChord(degree) = self {
            let bend = fitted(formula, parameters, degree, known, |own| {
                let [first, last] = [range.low, range.high].map(|end| equation.residual(end, &own.parameters));
                let part = first / (first - last);
                (part * (part - 1.0), (own.root - range.low) / range.width() - part)
            });
            let rest = formula.with_number(Op::Subtract, part, 1.0);
            let bent =
                [rest, bend].into_iter().fold(part, |so_far, factor| formula.apply(Op::Multiply, &[so_far, factor]));
            formula.apply(Op::Add, &[part, bent])
        } else {
            part
        };
        let start = formula.apply(Op::Call(Builtin::Lerp), &[ends[0], ends[1], part]);
        formula.apply(Op::Call(Builtin::Clamp), &[start, ends[0], ends[1]])
    }
}

/// The powers of the parameters in each term of a polynomial.
fn exponents(parameters: usize, degree: usize) -> Vec<Vec<usize>> {
    (0..parameters).fold(vec![Vec::new()], |terms, _| {
        let longer = |term: &Vec<usize>| {
            Vec::from_iter((0..=degree - term.iter().sum::<usize>()).map(|power| [term, &[power][..]].concat()))
        };
        terms.iter().flat_map(longer).collect()
    })
}

/// The polynomial which, times the first number that `goal` gives, comes nearest to the second.
fn fitted(
    formula: &mut Formula,
    parameters: &[NodeId],
    degree: usize,
    known: &[Solution],
    goal: impl Fn(&Solution) -> (f64, f64),
) -> NodeId {
    let goals =
        Vec::from_iter(known.iter().map(|own| (own, goal(own))).filter(|(_, goal)| (goal.0 + goal.1).is_finite()));
    // Powers of a value that is far from zero would cancel.
    let centre = |index: usize| {
        let range = known.iter().fold(Interval::EMPTY, |range, own| range.hull(Interval::point(own.parameters[index])));
        if range.mignitude > range.width() && !range.is_empty() {
            short_decimal(range.middle(), range.width() / 4.0)
        } else {
            0.0
        }
    };
    let (centres, terms) = (Vec::from_iter((0..parameters.len()).map(centre)), exponents(parameters.len(), degree));
    let column = |powers: &Vec<usize>| {
        let factors = |own: &Solution| {
            Vec::from_iter((0..powers.len()).flat_map(|at| vec![own.parameters[at] - centres[at]; powers[at]]))
        };
        goals.iter().map(|(own, goal)| goal.0 * factors(own).iter().product::<f64>()).collect()
    };
    let weights = least_squares(terms.iter().map(column).collect(), goals.iter().map(|(_, goal)| goal.1).collect());
    let weights = weights.unwrap_or_else(|| vec![0.0; terms.len()]);
    let centred = Vec::from_iter(
        parameters.iter().zip(centres).map(|(&own, centre)| formula.with_number(Op::Subtract, own, centre)),
    );
    horner(formula, &centred, &Vec::from_iter(terms.iter().map(Vec::as_slice).zip(weights)))
}

/// `terms` are in the order of their powers, the first variable's foremost.
fn horner(formula: &mut Formula, variables: &[NodeId], terms: &[(&[usize], f64)]) -> NodeId {
    let Some((&first, others)) = variables.split_first() else { return formula.number(terms[0].1) };
    let by_power = terms.chunk_by(|a, b| a.0[0] == b.0[0]).rev().map(|same| {
        horner(formula, others, &Vec::from_iter(same.iter().map(|&(powers, weight)| (&powers[1..], weight))))
    });
    let coefficients = Vec::from_iter(by_power);
    let step = |sum: NodeId, coefficient: NodeId| {
        let product = formula.apply(Op::Multiply, &[sum, first]);
        formula.apply(Op::Add, &[coefficient, product])
    };
    coefficients.into_iter().reduce(step).expect("there is a constant term")
}
