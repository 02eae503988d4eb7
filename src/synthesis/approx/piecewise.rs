//! Fits a function in up to four pieces. In a script a comparison costs one operation, and halving a range often saves three.

use std::rc::Rc;

use super::grid::{Problem, short_decimal, spread};
use super::piece::{Fitter, Piece, USELESS_SHARE};
use super::{Brief, Way};
use crate::base::interval::{Interval, to_f32};
use crate::driver::options::Method;
use crate::games::Costs;

const ROUGH_MARKS: usize = 24;
const FINE_MARKS: usize = 96;
/// Enough that the best fit on the marks is within 0.1% of the best on the whole range.
const FINEST_MARKS: usize = 400;
const DEAREST_PIECE: u32 = 16;
/// The share that leaves a lone call just enough room for rounding.
const NEARLY_ALL: f64 = 0.93;

#[derive(Clone)]
pub(super) struct Curve {
    borders: Vec<f64>,
    pieces: Vec<Piece>,
    /// On its dearest path.
    operations: u32,
}

/// The fits of at most `room` operations that are worth measuring.
pub(super) fn curves(problem: &Problem, brief: &Brief, room: u32) -> Vec<Curve> {
    let marks = if brief.method == Method::Minimax && brief.terms.is_some() { FINEST_MARKS } else { FINE_MARKS };
    let whole = Fitter::new(problem, problem.domain, marks, brief).ladder(room, brief.aim);
    let mut curves: Vec<Curve> = whole.into_iter().map(|piece| Curve::new(Vec::new(), vec![piece], brief)).collect();
    if brief.most_pieces > 1 && problem.domain.width() > 0.0 {
        for goal in [NEARLY_ALL].into_iter().chain((brief.aim < 0.4).then_some(brief.aim)) {
            let sufficient = curves.iter().filter(|curve| curve.share() <= goal);
            let to_beat =
                sufficient.map(|curve| curve.operations).min().unwrap_or(u32::MAX).min(room.saturating_add(1));
            curves.extend(Cover { problem, brief }.cheapest(to_beat, goal));
        }
    }
    worth_keeping(curves, brief)
}

/// Fits of the pieces between fixed `borders`, one for each level of cost.
pub(super) fn curves_between(problem: &Problem, borders: &[f64], brief: &Brief, room: u32) -> Vec<Curve> {
    let domain = problem.domain;
    let borders: Vec<f64> =
        borders.iter().copied().filter(|&border| domain.low < border && border < domain.high).collect();
    let ladders = ladders(problem, &borders, brief, room, brief.aim);
    let costs = ladders.iter().flatten().map(|piece| piece.operations);
    worth_keeping(costs.filter_map(|budget| assemble(&borders, &ladders, budget, brief)).collect(), brief)
}

fn ladders(problem: &Problem, borders: &[f64], brief: &Brief, room: u32, aim: f64) -> Vec<Vec<Piece>> {
    let ends: Vec<f64> = [problem.domain.low].iter().chain(borders).chain(&[problem.domain.high]).copied().collect();
    let ladder =
        |ends: &[f64]| Fitter::new(problem, Interval::new(ends[0], ends[1]), FINE_MARKS, brief).ladder(room, aim);
    ends.windows(2).map(ladder).collect()
}

/// The most accurate curve with `budget` operations a piece, and no piece longer than that accuracy needs.
fn assemble(borders: &[f64], ladders: &[Vec<Piece>], budget: u32, brief: &Brief) -> Option<Curve> {
    let best_share = |ladder: &Vec<Piece>| {
        ladder.iter().filter(|piece| piece.operations <= budget).map(|piece| piece.share).fold(f64::INFINITY, f64::min)
    };
    let share = ladders.iter().map(best_share).fold(0.0, f64::max);
    let cheapest = |ladder: &Vec<Piece>| {
        let sufficient = ladder.iter().filter(|piece| piece.share <= share && piece.operations <= budget);
        sufficient.min_by(|a, b| a.operations.cmp(&b.operations).then(a.share.total_cmp(&b.share))).cloned()
    };
    Some(Curve::new(borders.to_vec(), ladders.iter().map(cheapest).collect::<Option<_>>()?, brief))
}

/// Drops what another curve beats on both cost and error, unless its variable may be shared with another call.
fn worth_keeping(mut curves: Vec<Curve>, brief: &Brief) -> Vec<Curve> {
    curves.sort_by(|a, b| a.operations.cmp(&b.operations).then(a.share().total_cmp(&b.share())));
    let useful = curves.iter().map(Curve::share).fold(f64::INFINITY, f64::min).max(USELESS_SHARE);
    let mut kept: Vec<Curve> = Vec::new();
    for curve in curves.into_iter().filter(|curve| curve.share() <= useful) {
        let is_rival = |other: &Curve| {
            let same_start =
                other.borders == curve.borders && other.pieces[0].basis.variable == curve.pieces[0].basis.variable;
            !brief.has_sibling || same_start
        };
        if !kept.iter().any(|other| other.share() <= curve.share() && is_rival(other)) {
            kept.push(curve);
        }
    }
    kept
}

/// Covers the domain from the left with pieces that are each as long as they can be.
struct Cover<'a> {
    problem: &'a Problem<'a>,
    brief: &'a Brief,
}

struct Layout {
    borders: Vec<f64>,
    budget: u32,
    /// The share of the last piece, which takes whatever was left.
    last_share: f64,
}

/// What it costs to find the piece.
fn comparisons(borders: &[f64], brief: &Brief) -> u32 {
    (borders.len() + 1).next_power_of_two().ilog2() * brief.costs().branch
}

impl Cover<'_> {
    fn cheapest(&self, mut to_beat: u32, goal: f64) -> Vec<Curve> {
        let mut best = None;
        let Costs { branch, division, .. } = self.brief.costs();
        let mut budget = to_beat.saturating_sub(branch).min(DEAREST_PIECE + division);
        while budget > 0 {
            budget -= 1;
            let most = if budget + 2 * branch < to_beat { self.brief.most_pieces } else { 2 };
            match self.lay_out(budget, goal, most) {
                Some(layout) => {
                    to_beat = budget + comparisons(&layout.borders, self.brief);
                    budget = budget.min(to_beat.saturating_sub(branch));
                    best = Some(layout);
                }
                None if most == self.brief.most_pieces => break,
                None => {}
            }
        }
        let Some(layout) = best.filter(|layout| !layout.borders.is_empty()) else { return Vec::new() };
        let layout = self.balanced(layout, goal);
        let ladders = ladders(self.problem, &layout.borders, self.brief, layout.budget, 0.0);
        assemble(&layout.borders, &ladders, layout.budget, self.brief).into_iter().collect()
    }

    /// Shortens the first pieces to the benefit of the last, for more accuracy at the same cost.
    fn balanced(&self, mut layout: Layout, mut goal: f64) -> Layout {
        let count = layout.borders.len() + 1;
        let mut step = pxfm::f_pow((layout.last_share / goal).max(1e-4), 0.8 / count as f64);
        for _ in 0..3 {
            if step > 0.85 {
                break;
            }
            match self.lay_out(layout.budget, goal * step, count) {
                Some(better) => {
                    goal *= step;
                    step = pxfm::f_pow((better.last_share / goal).max(1e-4), 0.8 / count as f64);
                    layout = better;
                }
                None => step = step.sqrt(),
            }
        }
        layout
    }

    fn lay_out(&self, budget: u32, goal: f64, most: usize) -> Option<Layout> {
        let domain = self.problem.domain;
        let share = |low: f64, high: f64| {
            Fitter::new(self.problem, Interval::new(low, high), ROUGH_MARKS, self.brief).best_share(budget, goal)
        };
        let (mut start, mut borders) = (domain.low, Vec::new());
        loop {
            let last_share = share(start, domain.high);
            if last_share <= goal {
                return Some(Layout { borders, budget, last_share });
            }
            if borders.len() + 1 == most {
                return None;
            }
            let stops = spread(Interval::new(start, domain.high), 48);
            let stop = |index: usize| to_f32(short_decimal(stops[index], (stops[index + 1] - stops[index - 1]) / 6.0));
            let (mut fits, mut fails) = (0, stops.len() - 1);
            while fails - fits > 1 {
                let middle = (fits + fails) / 2;
                if share(start, stop(middle)) <= goal { fits = middle } else { fails = middle }
            }
            if fits == 0 {
                return None;
            }
            start = stop(fits);
            borders.push(start);
        }
    }
}

impl Curve {
    fn new(borders: Vec<f64>, pieces: Vec<Piece>, brief: &Brief) -> Self {
        let operations = comparisons(&borders, brief) + pieces.iter().map(|piece| piece.operations).max().unwrap_or(0);
        Self { borders, pieces, operations }
    }

    fn share(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.share).fold(0.0, f64::max)
    }

    pub fn into_way(self, method: Method) -> Way {
        let dearest = self.pieces.iter().max_by_key(|piece| piece.operations);
        let kind = dearest.map_or_else(String::new, |piece| piece.describe(method));
        let how = match self.pieces.len() {
            1 => kind,
            count => format!("{count} pieces, each at most {kind}"),
        };
        let curve = Rc::new(self);
        Way::fitted(how, move |x| {
            let piece = |index: usize, x| vec![curve.pieces[index].basis.write(&curve.pieces[index].kernel, x)];
            x.select(&curve.borders, &piece)[0]
        })
    }
}
