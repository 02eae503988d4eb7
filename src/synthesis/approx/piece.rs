//! Fits one stretch of a function with one formula.

use super::constraints::{FitConstraints, JOIN_SHARE, jitters};
use super::grid::{Grid, GridNode, Problem};
use super::polish::polish;
use super::{Basis, FitOptions, basis};
use crate::base::float::ULP;
use crate::base::interval::Interval;
use crate::synthesis::Method;
use crate::synthesis::fit::{self, Degrees, Effort, Kernel, Point};

/// Past these sizes f32 rounding outweighs what another term gains.
const MOST_POLYNOMIAL_TERMS: usize = 16;
const MOST_SERIES_TERMS: usize = 24;
const HIGHEST_DENOMINATOR: usize = 5;

/// A fit this far over its allowance is of no use even if other calls leave it room.
pub(super) const USELESS_RATIO: f64 = 3.0;
/// A fit that misbehaves is made again this often, each time held closer near one more level.
const MOST_REFITS: usize = 3;

#[derive(Clone)]
pub(super) struct Piece {
    pub basis: Basis,
    pub kernel: Kernel,
    pub operations: u32,
    /// The largest ratio of its error to the allowed error on the grid, in f32.
    pub error_ratio: f64,
    /// The limits that rounding would take it past.
    pub clamp: Interval,
}

pub(super) struct Fitter<'a> {
    options: &'a FitOptions,
    pub grid: Grid,
    bases: Vec<Basis>,
    constraints: Option<FitConstraints>,
}

/// What every fit of one problem goes by.
#[derive(Clone, Copy)]
pub(super) struct FitRules<'a> {
    pub options: &'a FitOptions,
    pub constraints: Option<&'a FitConstraints>,
}

/// One basis with one size of kernel.
#[derive(Clone, Copy)]
struct Ansatz {
    basis: usize,
    degrees: Degrees,
    operations: u32,
}

impl<'a> Fitter<'a> {
    pub fn new(problem: &Problem, domain: Interval, nodes: usize, rules: FitRules<'a>) -> Self {
        let (options, constraints) = (rules.options, rules.constraints.map(|whole| whole.on(problem, domain)));
        let grid = Grid::new(problem, domain, nodes, constraints.as_ref().map_or(&[], |constraints| &constraints.pins));
        let grid = if options.has_whole_argument { grid.at_whole_numbers(problem) } else { grid };
        let mut bases = (problem.bases)(domain);
        if options.method == Method::Taylor {
            bases.retain(|basis| basis.series.is_some());
        } else if !options.textbook {
            for basis in basis::general(problem, &grid, options) {
                if !bases.iter().any(|known| known.same_as(&basis)) {
                    bases.push(basis);
                }
            }
        }
        Self { options, grid, bases, constraints }
    }

    /// Fits of rising cost, up to `room` operations or a little past the first whose error ratio is at most `goal`.
    pub fn ladder(&self, mut room: u32, goal: f64) -> Vec<Piece> {
        let effort =
            // A fit that stays ten times over `USELESS_RATIO` is not worth refining.
            Effort { closeness: 1e-3, hopeless: if self.options.terms.is_some() { f64::INFINITY } else { 30.0 } };
        let points: Vec<Vec<Point>> = self.bases.iter().map(|basis| points(basis, &self.grid.nodes)).collect();
        // For each basis, the error ratios of its polynomials and of its fractions so far.
        let mut history = vec![[Vec::new(), Vec::new()]; self.bases.len()];
        let mut pieces = Vec::new();
        for form in self.forms() {
            let error_ratios: &mut Vec<f64> = &mut history[form.basis][usize::from(form.degrees.1 > 0)];
            if form.operations > room || self.is_finished(error_ratios, goal) {
                continue;
            }
            let fitted = self.fit(form, &points[form.basis], effort, USELESS_RATIO);
            let fitted = Vec::from_iter(fitted.into_iter().map(|piece| self.polished(piece)));
            // One that needs mending leaves the next size a chance to need none.
            let standing = |piece: &Piece| {
                piece.error_ratio.max(if piece.operations > form.operations + 1 && self.constraints.is_some() {
                    goal * 1.01
                } else {
                    0.0
                })
            };
            error_ratios.push(fitted.iter().map(standing).fold(f64::INFINITY, f64::min));
            for piece in fitted {
                if piece.error_ratio <= goal {
                    room = room.min(piece.operations + self.options.slack());
                }
                pieces.push(piece);
            }
        }
        pieces.retain(|piece| piece.operations <= room);
        pieces
    }

    /// Whether a run of ever larger kernels has met the goal, or has stopped getting better.
    fn is_finished(&self, error_ratios: &[f64], goal: f64) -> bool {
        let (earlier, latest) = error_ratios.split_at(error_ratios.len().saturating_sub(3));
        let best = |error_ratios: &[f64]| error_ratios.iter().copied().fold(f64::INFINITY, f64::min);
        // A series may grow worse for a while before it converges.
        let patience = if self.options.method == Method::Taylor { 10 } else { 6 };
        // Three more sizes that gain under 1.5 times have met the rounding error.
        best(latest) <= goal || error_ratios.len() >= patience && best(latest) * 1.5 >= best(earlier)
    }

    /// Roughly the least error ratio that `budget` operations can reach. It stops looking at `good_enough`.
    pub fn best_ratio(&self, budget: u32, good_enough: f64) -> f64 {
        // Rough, because placing a breakpoint takes many such fits.
        let effort = Effort { closeness: 0.03, hopeless: good_enough * 2.0 };
        let forms = self.forms();
        // In a flat tail a constant behaves, where every larger fit may wiggle.
        let constant = forms.first().filter(|_| self.constraints.is_some());
        let constant = constant
            .map(|&form| self.fit(form, &points(&self.bases[form.basis], &self.grid.nodes), effort, good_enough));
        let mut best = constant.into_iter().flatten().map(|piece| piece.error_ratio).fold(f64::INFINITY, f64::min);
        for (index, basis) in self.bases.iter().enumerate() {
            let mut affordable =
                forms.iter().rev().filter(|form| form.basis == index && form.operations <= budget).peekable();
            let Some(largest) = affordable.peek().map(|form| form.degrees.coefficients()) else { continue };
            let points = points(basis, &self.grid.nodes);
            let mut fitted = 0;
            for &form in affordable {
                // A smaller kernel is tried only when the larger ones have poles, as they do where it suffices.
                if fitted > 0 && (form.degrees.coefficients() < largest || fitted > 1) {
                    break;
                }
                for piece in
                    self.fit(form, &points, effort, good_enough).iter().filter(|piece| piece.operations <= budget)
                {
                    fitted += 1;
                    best = best.min(piece.error_ratio);
                }
                if best <= good_enough {
                    return best;
                }
            }
        }
        best
    }

    fn sizes(&self) -> Vec<Degrees> {
        let polynomials = |most: usize| (0..most).map(|degree| Degrees(degree, 0));
        let fractions = (1..=HIGHEST_DENOMINATOR).flat_map(|low| (low - 1..=low + 1).map(move |top| Degrees(top, low)));
        match (self.options.method, self.options.terms) {
            (Method::Rational, Some(terms)) => {
                vec![Degrees(terms / 2, (terms - 1) / 2), Degrees((terms - 1) / 2, terms / 2)]
            }
            (_, Some(terms)) => vec![Degrees(terms - 1, 0)],
            (Method::Taylor, None) => polynomials(MOST_SERIES_TERMS).collect(),
            (Method::Minimax, None) => polynomials(MOST_POLYNOMIAL_TERMS).collect(),
            (Method::Rational, None) => polynomials(1).chain(fractions).collect(),
            (Method::Auto | Method::Native, None) => polynomials(MOST_POLYNOMIAL_TERMS).chain(fractions).collect(),
        }
    }

    fn forms(&self) -> Vec<Ansatz> {
        let sizes = self.sizes();
        let mut forms = Vec::new();
        for (index, basis) in self.bases.iter().enumerate() {
            let overheads = [0, 1, 2].map(|reads| basis.overhead(reads, self.options.abilities));
            let form = |&degrees: &Degrees| Ansatz {
                basis: index,
                degrees,
                operations: overheads[degrees.reads().min(2)] + degrees.operations(self.options.costs()),
            };
            forms.extend(sizes.iter().map(form));
        }
        forms.sort_by_key(|form| (form.operations, form.degrees.coefficients()));
        forms
    }

    /// A fit that misbehaves is made again if its error ratio is at most `promising`, and otherwise counts as useless.
    fn fit(&self, form: Ansatz, first_points: &[Point], effort: Effort, promising: f64) -> Vec<Piece> {
        let mut pieces = self.fit_once(form, first_points, effort);
        let Some(constraints) = &self.constraints else { return pieces };
        let (basis, nodes) = (&self.bases[form.basis], &self.grid.nodes);
        let fault = |piece: &Piece| {
            let results = || Vec::from_iter(nodes.iter().map(|node| basis.result(&piece.kernel, node.x)));
            (piece.error_ratio <= promising).then(|| constraints.fault(&self.grid, &results())).flatten()
        };
        let mut aims = Vec::new();
        for refit in 0..=MOST_REFITS {
            let Some(level) = pieces.iter().find_map(fault) else { break };
            if refit == MOST_REFITS {
                pieces.iter_mut().for_each(|piece| piece.error_ratio += USELESS_RATIO);
                break;
            }
            if aims.is_empty() {
                aims = nodes.clone();
            }
            aims.iter_mut().filter(|aim| aim.share == 1.0).for_each(|aim| level.narrow(aim));
            pieces = self.fit_once(form, &points(basis, &aims), effort);
        }
        pieces
    }

    fn fit_once(&self, form: Ansatz, points: &[Point], effort: Effort) -> Vec<Piece> {
        let basis = &self.bases[form.basis];
        let kernels = match &basis.series {
            Some(series) if self.options.method == Method::Taylor => {
                vec![Kernel::polynomial(&(0..=form.degrees.0).map(&**series).collect::<Vec<f64>>())]
            }
            _ => fit::kernels(points, form.degrees, effort),
        };
        let piece = |kernel: Kernel| Piece {
            operations: form.operations - form.degrees.operations(self.options.costs())
                + kernel.operations(self.options.costs()),
            error_ratio: self.error_ratio(basis, &kernel),
            basis: basis.clone(),
            kernel,
            clamp: Interval::ANY,
        };
        kernels.into_iter().map(piece).filter(|piece| piece.error_ratio.is_finite()).collect()
    }

    fn polished(&self, piece: Piece) -> Piece {
        let Some(constraints) = self.constraints.as_ref().filter(|_| piece.error_ratio <= USELESS_RATIO) else {
            return piece;
        };
        let polished = polish(&piece.kernel, &piece.basis, constraints, self.grid.domain);
        let jitters = jitters(&self.grid.nodes, &|x| piece.basis.result(&polished.kernel, x));
        Piece {
            operations: piece.operations + polished.repairs(),
            error_ratio: self.error_ratio(&piece.basis, &polished.kernel) + if jitters { USELESS_RATIO } else { 0.0 },
            kernel: polished.kernel,
            clamp: polished.clamp,
            basis: piece.basis,
        }
    }

    /// A pin counts by its own share, though not below what rounding does to the fit.
    fn error_ratio(&self, basis: &Basis, kernel: &Kernel) -> f64 {
        let rounding = 4.0 * ULP * self.grid.largest;
        self.grid.nodes.iter().fold(0.0, |worst: f64, node| {
            let error = (basis.result(kernel, node.x) - node.value).abs();
            let at_pin = (error - rounding) / (if node.share == 0.0 { JOIN_SHARE } else { node.share } * node.allowed);
            if error.is_nan() { f64::INFINITY } else { worst.max(error / node.allowed).max(at_pin) }
        })
    }
}

/// The values that the kernel must take in this basis, with their weights.
fn points(basis: &Basis, nodes: &[GridNode]) -> Vec<Point> {
    let least_allowed = nodes.iter().map(|node| node.allowed).fold(f64::INFINITY, f64::min);
    let mut points = Vec::with_capacity(nodes.len());
    for node in nodes {
        let multiplier = basis.multiplier.as_ref().map_or(1.0, |shape| shape.evaluate(node.x));
        let (u, y) = (basis.variable.evaluate(node.x), (node.value - basis.offset) / multiplier);
        // An exact pin is only a very heavy point: a tenth of a float, or a millionth of the allowance at a zero.
        let held = (node.share * node.allowed).max(0.1 * ULP * node.value.abs()).max(1e-6 * least_allowed);
        let weight = multiplier.abs() / held.min(node.allowed);
        if u.is_finite() && y.is_finite() && weight > 0.0 && weight.is_finite() {
            points.push(Point { u, y, weight, is_pinned: node.share < 1.0 });
        }
    }
    points.sort_by(|a, b| a.u.total_cmp(&b.u).then(b.weight.total_cmp(&a.weight)));
    // In an even basis two pins can be one point, and a reference set must not hold both.
    points.dedup_by(|later, first| first.is_pinned && (later.u - first.u).abs() <= 1e-6 * first.u.abs());
    points
}

impl Piece {
    pub fn describe(&self, method: Method) -> String {
        let terms = self.kernel.coefficients();
        let kind = match method {
            Method::Taylor => format!("a {terms}-term Taylor series"),
            _ if self.kernel.is_fraction() => format!("a fitted {terms}-term fraction"),
            _ if terms == 1 && self.basis.multiplier.is_none() => return "a constant".to_owned(),
            _ => format!("a fitted {terms}-term polynomial"),
        };
        format!("{kind} {}", self.basis.wording).trim_end().to_owned()
    }
}
