//! The Remez exchange on a fixed set of points.
//!
//! It starts from a least-squares fit, whose error already alternates often enough. Whatever goes wrong later (too few
//! alternations, a singular system, a pole), the best fit so far is the answer.

use super::linear::least_squares;
use super::{Degrees, Effort, Point, Polynomial};

/// Limits on time: the exchange converges quadratically, so a fit that needs more is seldom usable.
const REWEIGHTINGS: usize = 4;
const EXCHANGES: usize = 12;

#[derive(Clone, Debug)]
pub struct Fit {
    pub numerator: Polynomial,
    /// Its constant term is 1.
    pub denominator: Polynomial,
    /// The largest weighted error, which is infinite if the denominator changes sign.
    pub error: f64,
}

pub fn fit(points: &[Point], degrees: Degrees, effort: Effort) -> Option<Fit> {
    let mut errors = Vec::with_capacity(points.len());
    let mut current = solve(points, degrees, &Polynomial(vec![1.0]), None)?.0;
    current.measure(points, &mut errors);
    for _ in 0..if degrees.1 == 0 { 0 } else { REWEIGHTINGS } {
        let before = current.error;
        current = solve(points, degrees, &current.denominator, None)?.0;
        current.measure(points, &mut errors);
        // The start need only be rough: the exchange does the rest.
        if (current.error / before - 1.0).abs() < 0.3 {
            break;
        }
    }
    let mut best = current.clone();
    for _ in 0..EXCHANGES {
        let Some(extrema) = reference_set(&errors, degrees.coefficients() + 1) else { break };
        // De la Vallee Poussin: no fit beats the smallest error on a reference set of alternating signs.
        let floor = extrema.iter().map(|&index| errors[index].abs()).fold(f64::INFINITY, f64::min);
        if current.error.is_finite() && (floor > effort.hopeless || best.error <= floor * (1.0 + effort.closeness)) {
            break;
        }
        let reference: Vec<Point> = extrema.iter().map(|&index| points[index]).collect();
        let Some(levelled) = level(&reference, degrees, current) else { break };
        current = levelled;
        current.measure(points, &mut errors);
        if current.error < best.error {
            best = current.clone();
        } else if current.error.is_infinite() {
            break;
        }
    }
    best.error.is_finite().then_some(best)
}

/// The fit whose errors at `reference` are equal and alternate in sign.
fn level(reference: &[Point], degrees: Degrees, mut fit: Fit) -> Option<Fit> {
    let mut levelled_error = 0.0;
    // The levelled error multiplies the denominator, so a ratio takes a few Newton steps.
    for _ in 0..if degrees.1 == 0 { 1 } else { 2 } {
        (fit, levelled_error) = solve(reference, degrees, &fit.denominator, Some(levelled_error))?;
    }
    Some(fit)
}

/// Solves `P - y Q = 0`, weighted by the last denominator. With a `levelled_error`, also for its correction.
fn solve(points: &[Point], degrees: Degrees, previous: &Polynomial, levelled_error: Option<f64>) -> Option<(Fit, f64)> {
    let swing = |index: usize| if index.is_multiple_of(2) { 1.0 } else { -1.0 };
    let weights: Vec<f64> = points.iter().map(|point| point.weight / previous.at(point.u).abs().max(1e-9)).collect();
    let aimed = |(index, point): (usize, &Point)| point.y + swing(index) * levelled_error.unwrap_or(0.0) / point.weight;
    let target: Vec<f64> = points.iter().enumerate().map(aimed).zip(&weights).map(|(y, weight)| y * weight).collect();
    let times_u = |column: &Vec<f64>| Some(column.iter().zip(points).map(|(value, point)| value * point.u).collect());
    let negated = target.iter().map(|value| -value).collect();
    let mut columns: Vec<Vec<f64>> = std::iter::successors(Some(weights), times_u).take(degrees.0 + 1).collect();
    columns.extend(std::iter::successors(Some(negated), times_u).skip(1).take(degrees.1));
    if levelled_error.is_some() {
        columns.push((0..points.len()).map(|index| -swing(index)).collect());
    }
    let mut solution = least_squares(columns, target)?;
    let levelled_error = levelled_error.map_or(0.0, |before| before + solution.pop().unwrap_or(0.0));
    let denominator = [1.0].into_iter().chain(solution.split_off(degrees.0 + 1)).collect();
    let fit = Fit { numerator: Polynomial(solution), denominator: Polynomial(denominator), error: f64::INFINITY };
    Some((fit, levelled_error))
}

impl Fit {
    fn measure(&mut self, points: &[Point], errors: &mut Vec<f64>) {
        errors.clear();
        self.error = 0.0;
        for point in points {
            let denominator = self.denominator.at(point.u);
            let error = (self.numerator.at(point.u) / denominator - point.y) * point.weight;
            self.error = if denominator > 0.0 && !error.is_nan() { self.error.max(error.abs()) } else { f64::INFINITY };
            errors.push(error);
        }
    }
}

/// The indices of `count` large errors of alternating sign, the largest of all among them.
fn reference_set(errors: &[f64], count: usize) -> Option<Vec<usize>> {
    let size = |index: usize| errors[index].abs();
    let mut extrema: Vec<usize> = Vec::new();
    for (index, error) in errors.iter().enumerate() {
        match extrema.last_mut() {
            Some(last) if (errors[*last] < 0.0) == (*error < 0.0) => {
                if size(index) > size(*last) {
                    *last = index;
                }
            }
            _ => extrema.push(index),
        }
    }
    while extrema.len() > count {
        let last = extrema.len() - 1;
        let smallest = (0..=last).min_by(|&a, &b| size(extrema[a]).total_cmp(&size(extrema[b])))?;
        if smallest == 0 || smallest == last || extrema.len() == count + 1 {
            extrema.remove(if size(extrema[0]) < size(extrema[last]) { 0 } else { last });
        } else {
            // Its neighbours then have one sign, so the smaller of them goes too.
            let first = if size(extrema[smallest - 1]) < size(extrema[smallest + 1]) { smallest - 1 } else { smallest };
            extrema.drain(first..first + 2);
        }
    }
    (extrema.len() == count).then_some(extrema)
}
