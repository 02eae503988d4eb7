//! Fits a function in up to four pieces. In a script a comparison costs one operation, and halving a range often saves three.

use super::constraints::{FitConstraints, Pin};
use super::grid::{Problem, spread};
use super::piece::{FitRules, Fitter, Piece, USELESS_RATIO};
use super::{Approximation, FitOptions};
use crate::base::decimal::short_decimal;
use crate::base::float::to_f32;
use crate::base::interval::Interval;
use crate::synthesis::Method;

/// Few, because placing a breakpoint takes many fits.
const ROUGH_NODES: usize = 24;
const FINE_NODES: usize = 96;
/// Enough that the best fit on the nodes is within 0.1% of the best on the whole range.
const FINEST_NODES: usize = 400;
/// In operations. Looking at longer pieces takes time, and few of them win.
const DEAREST_PIECE: u32 = 16;
/// The error ratio that pieces are cut for. Higher saves operations, and leaves less room for rounding.
const NEARLY_ALL: f64 = 0.93;

#[derive(Clone)]
pub(super) struct Curve {
    breakpoints: Vec<f64>,
    pieces: Vec<Piece>,
    /// On its dearest path.
    operations: u32,
}

/// The fits of at most `room` operations that are worth measuring.
pub(super) fn curves(problem: &Problem, rules: FitRules, room: u32) -> Vec<Curve> {
    let options = rules.options;
    let nodes = if options.method == Method::Minimax && options.terms.is_some() { FINEST_NODES } else { FINE_NODES };
    let whole = Fitter::new(problem, problem.domain, nodes, rules).ladder(room, options.goal_ratio);
    let mut curves: Vec<Curve> = whole.into_iter().map(|piece| Curve::new(Vec::new(), vec![piece], options)).collect();
    if options.most_pieces > 1 && problem.domain.width() > 0.0 {
        for breakpoints in
            rules.constraints.map_or_else(Vec::new, |constraints| natural_breakpoints(problem, constraints, options))
        {
            let sufficient = curves.iter().filter(|curve| curve.error_ratio() <= options.goal_ratio);
            let room = sufficient.map(|curve| curve.operations).fold(room, u32::min);
            curves.extend(curves_between(
                problem,
                &breakpoints,
                rules,
                room.saturating_sub(comparisons(&breakpoints, options)),
            ));
        }
        // A goal far below it gets pieces of its own, which doubles the time.
        for goal in [NEARLY_ALL].into_iter().chain((options.goal_ratio < 0.4).then_some(options.goal_ratio)) {
            let sufficient = curves.iter().filter(|curve| curve.error_ratio() <= goal);
            let to_beat =
                sufficient.map(|curve| curve.operations).min().unwrap_or(u32::MAX).min(room.saturating_add(1));
            curves.extend(Cover { problem, rules }.cheapest(to_beat, goal));
        }
    }
    worth_keeping(curves, options)
}

/// Pieces that meet at pins spend nothing on their joins, and a constant cannot wiggle in a flat tail as a fit would.
fn natural_breakpoints(problem: &Problem, constraints: &FitConstraints, options: &FitOptions) -> Vec<Vec<f64>> {
    let Interval { low, high, .. } = problem.domain;
    let inner = constraints.pins.iter().filter(|pin| pin.is_exact() && low < pin.x && pin.x < high);
    let (peaks, others): (Vec<&Pin>, Vec<&Pin>) =
        inner.partition(|pin| [constraints.limits.low, constraints.limits.high].contains(&to_f32(pin.value)));
    let [peaks, others] = [peaks, others].map(|pins| Vec::from_iter(pins.iter().map(|pin| pin.x)));
    let mut choices = vec![flat_tails(problem, options.goal_ratio), others, peaks];
    choices.retain(|breakpoints| (1..options.most_pieces).contains(&breakpoints.len()));
    choices
}

/// Where each end stops being flat to within the `goal`, if that is a fair way in.
fn flat_tails(problem: &Problem, goal: f64) -> Vec<f64> {
    let domain = problem.domain;
    let tail = |end: f64, inward: f64| {
        let (last, step) = ((problem.value)(end), inward * domain.width() / FINEST_NODES as f64);
        let is_flat = |x: &f64| ((problem.value)(*x) - last).abs() <= goal * (problem.allowed)(*x, last);
        let reach = (1..FINEST_NODES).map(|steps| end + steps as f64 * step).take_while(is_flat).last()?;
        // Short to print, and the same on both sides of a symmetric curve.
        let breakpoint = to_f32(short_decimal(reach - 2.0 * step, 2.0 * step.abs()));
        ((reach - end).abs() > domain.width() / 16.0).then_some(breakpoint)
    };
    let breakpoints = Vec::from_iter([tail(domain.low, 1.0), tail(domain.high, -1.0)].into_iter().flatten());
    if breakpoints.is_sorted() { breakpoints } else { Vec::new() }
}

/// Fits of the pieces between fixed `breakpoints`, one for each level of cost.
pub(super) fn curves_between(problem: &Problem, breakpoints: &[f64], rules: FitRules, room: u32) -> Vec<Curve> {
    let (domain, options) = (problem.domain, rules.options);
    let breakpoints = Vec::from_iter(breakpoints.iter().copied().filter(|&x| domain.low < x && x < domain.high));
    let ladders = ladders(problem, &breakpoints, rules, room, options.goal_ratio);
    let costs = ladders.iter().flatten().map(|piece| piece.operations);
    worth_keeping(costs.filter_map(|budget| assemble(&breakpoints, &ladders, budget, options)).collect(), options)
}

fn ladders(problem: &Problem, breakpoints: &[f64], rules: FitRules, room: u32, goal: f64) -> Vec<Vec<Piece>> {
    let ends: Vec<f64> =
        [problem.domain.low].iter().chain(breakpoints).chain(&[problem.domain.high]).copied().collect();
    let ladder =
        |ends: &[f64]| Fitter::new(problem, Interval::new(ends[0], ends[1]), FINE_NODES, rules).ladder(room, goal);
    ends.windows(2).map(ladder).collect()
}

/// The most accurate curve with `budget` operations a piece, and no piece longer than that accuracy needs.
fn assemble(breakpoints: &[f64], ladders: &[Vec<Piece>], budget: u32, options: &FitOptions) -> Option<Curve> {
    let best_ratio = |ladder: &Vec<Piece>| {
        let affordable = ladder.iter().filter(|piece| piece.operations <= budget);
        affordable.map(|piece| piece.error_ratio).fold(f64::INFINITY, f64::min)
    };
    let error_ratio = ladders.iter().map(best_ratio).fold(0.0, f64::max);
    let cheapest = |ladder: &Vec<Piece>| {
        let sufficient = ladder.iter().filter(|piece| piece.error_ratio <= error_ratio && piece.operations <= budget);
        sufficient.min_by(|a, b| a.operations.cmp(&b.operations).then(a.error_ratio.total_cmp(&b.error_ratio))).cloned()
    };
    Some(Curve::new(breakpoints.to_vec(), ladders.iter().map(cheapest).collect::<Option<_>>()?, options))
}

/// Drops what another curve beats on both cost and error, unless its variable may be shared with another call.
fn worth_keeping(mut curves: Vec<Curve>, options: &FitOptions) -> Vec<Curve> {
    curves.sort_by(|a, b| a.operations.cmp(&b.operations).then(a.error_ratio().total_cmp(&b.error_ratio())));
    let useful = curves.iter().map(Curve::error_ratio).fold(f64::INFINITY, f64::min).max(USELESS_RATIO);
    let mut kept: Vec<Curve> = Vec::new();
    for curve in curves.into_iter().filter(|curve| curve.error_ratio() <= useful) {
        let is_rival = |other: &Curve| {
            let same_start = other.breakpoints == curve.breakpoints
                && other.pieces[0].basis.variable == curve.pieces[0].basis.variable;
            !options.has_sibling || same_start
        };
        if !kept.iter().any(|other| other.error_ratio() <= curve.error_ratio() && is_rival(other)) {
            kept.push(curve);
        }
    }
    kept
}

/// Covers the domain from the left with pieces that are each as long as they can be.
struct Cover<'a> {
    problem: &'a Problem<'a>,
    rules: FitRules<'a>,
}

struct Partition {
    breakpoints: Vec<f64>,
    budget: u32,
    /// The error ratio of the last piece, which takes whatever was left.
    last_ratio: f64,
}

/// What it costs to find the piece.
fn comparisons(breakpoints: &[f64], options: &FitOptions) -> u32 {
    (breakpoints.len() + 1).next_power_of_two().ilog2() * options.costs().branch()
}

impl Cover<'_> {
    fn cheapest(&self, mut to_beat: u32, goal: f64) -> Vec<Curve> {
        let mut best = None;
        let (branch, division) = (self.rules.options.costs().branch(), self.rules.options.costs().division);
        let mut budget = to_beat.saturating_sub(branch).min(DEAREST_PIECE + division);
        while budget > 0 {
            budget -= 1;
            let most = if budget + 2 * branch < to_beat { self.rules.options.most_pieces } else { 2 };
            match self.partition(budget, goal, most) {
                Some(partition) => {
                    to_beat = budget + comparisons(&partition.breakpoints, self.rules.options);
                    budget = budget.min(to_beat.saturating_sub(branch));
                    best = Some(partition);
                }
                None if most == self.rules.options.most_pieces => break,
                None => {}
            }
        }
        let Some(partition) = best.filter(|partition| !partition.breakpoints.is_empty()) else { return Vec::new() };
        let partition = self.balanced(partition, goal);
        // The rough fits knew nothing of what a clamp costs.
        let spare = if self.rules.constraints.is_some() { 2 } else { 0 };
        let ladders = ladders(self.problem, &partition.breakpoints, self.rules, partition.budget + spare, 0.0);
        let budgets = partition.budget..=partition.budget + spare;
        budgets.filter_map(|budget| assemble(&partition.breakpoints, &ladders, budget, self.rules.options)).collect()
    }

    /// Shortens the first pieces to the benefit of the last, for more accuracy at the same cost.
    fn balanced(&self, mut partition: Partition, mut goal: f64) -> Partition {
        let count = partition.breakpoints.len() + 1;
        // Equal errors lie at about the `count`th root. Going 0.8 of the way there makes an overshoot less likely.
        let step_for = |last_ratio: f64, goal: f64| pxfm::f_pow((last_ratio / goal).max(1e-4), 0.8 / count as f64);
        let mut step = step_for(partition.last_ratio, goal);
        for _ in 0..3 {
            // A gain under 15% is not worth another partition.
            if step > 0.85 {
                break;
            }
            match self.partition(partition.budget, goal * step, count) {
                Some(better) => {
                    goal *= step;
                    step = step_for(better.last_ratio, goal);
                    partition = better;
                }
                None => step = step.sqrt(),
            }
        }
        partition
    }

    fn partition(&self, budget: u32, goal: f64, most: usize) -> Option<Partition> {
        let domain = self.problem.domain;
        let error_ratio = |low: f64, high: f64| {
            Fitter::new(self.problem, Interval::new(low, high), ROUGH_NODES, self.rules).best_ratio(budget, goal)
        };
        let (mut start, mut breakpoints) = (domain.low, Vec::new());
        loop {
            let last_ratio = error_ratio(start, domain.high);
            if last_ratio <= goal {
                return Some(Partition { breakpoints, budget, last_ratio });
            }
            if breakpoints.len() + 1 == most {
                return None;
            }
            let stops = spread(Interval::new(start, domain.high), 48);
            let stop = |index: usize| to_f32(short_decimal(stops[index], (stops[index + 1] - stops[index - 1]) / 6.0));
            let (mut fits, mut fails) = (0, stops.len() - 1);
            while fails - fits > 1 {
                let middle = (fits + fails) / 2;
                if error_ratio(start, stop(middle)) <= goal { fits = middle } else { fails = middle }
            }
            if fits == 0 {
                return None;
            }
            // A pin that is nearly as far is a join for nothing.
            let pins =
                self.rules.constraints.iter().flat_map(|constraints| &constraints.pins).filter(|pin| pin.is_exact());
            let near = start + 0.9 * (stop(fits) - start)..stop(fits);
            start = pins.map(|pin| pin.x).rfind(|x| near.contains(x)).unwrap_or(stop(fits));
            breakpoints.push(start);
        }
    }
}

impl Curve {
    fn new(breakpoints: Vec<f64>, pieces: Vec<Piece>, options: &FitOptions) -> Self {
        let operations =
            comparisons(&breakpoints, options) + pieces.iter().map(|piece| piece.operations).max().unwrap_or(0);
        Self { breakpoints, pieces, operations }
    }

    fn error_ratio(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.error_ratio).fold(0.0, f64::max)
    }

    pub fn into_approximation(self, method: Method) -> Approximation {
        let dearest = self.pieces.iter().max_by_key(|piece| piece.operations);
        let kind = dearest.map_or_else(String::new, |piece| piece.describe(method));
        let how = match self.pieces.len() {
            1 => kind,
            count => format!("{count} pieces, each at most {kind}"),
        };
        Approximation::fitted(how, move |x| {
            let piece = |index: usize, x| {
                let Piece { basis, kernel, clamp, .. } = &self.pieces[index];
                vec![basis.write(kernel, x).clamped_to(*clamp)]
            };
            x.select(&self.breakpoints, &piece)[0]
        })
    }
}
