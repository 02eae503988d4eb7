//! Covers a function with as many pieces as it takes, each through points of the function itself. So the pieces meet,
//! and a table with few rows comes out as it was written.

use super::{Approximation, FitOptions, Pin, Problem, spread};
use crate::base::cubic::Cubic;
use crate::base::float::{ULP, to_f32};
use crate::formula::value::sign;
use crate::synthesis::builder::Number;
use crate::verify::behaviour::noise;

/// So many take 8 comparisons, and most of the 900 lines that Morrowind allows. A game with no such limit gets more.
const MOST_PIECES: usize = 2048;
const EVEN_POINTS: usize = 512;
/// Between two rows, this many stretches are checked, and fewer when there are very many rows.
const MOST_STRETCHES: usize = 8;
const POINTS_BETWEEN_ROWS: usize = 8192;
/// Error ratios to aim at, besides the search's own: nearly all that is allowed, and next to nothing.
const GOALS: [f64; 2] = [0.9, 0.01];

#[derive(Clone, Copy)]
struct Checkpoint {
    x: f64,
    value: f64,
    allowed: f64,
    /// A piece had best end here.
    is_corner: bool,
    /// A script must give its value to the last bit.
    is_pinned: bool,
}

struct Spline<'a> {
    problem: &'a Problem<'a>,
    options: &'a FitOptions,
    points: Vec<Checkpoint>,
}

/// `knots` are where the function may turn a corner, or jump unless it `is_continuous`. Each comes with its number of
/// pieces, the fewest first.
pub(super) fn splines(
    problem: &Problem,
    (knots, is_continuous): (&[f64], bool),
    pins: &[Pin],
    options: &FitOptions,
    room: u32,
) -> Vec<(usize, Approximation)> {
    let spline = Spline { problem, options, points: checkpoints(problem, (knots, is_continuous), pins, options) };
    let has_inner_pins = spline.points.iter().skip(1).rev().skip(1).any(|point| point.is_pinned);
    let mut found: Vec<Vec<(f64, Cubic)>> = Vec::new();
    for degree in (0..=3).filter(|&degree| !spline.points.is_empty() && 2 * degree as u32 <= room) {
        for goal in GOALS.into_iter().chain([options.goal_ratio]) {
            for stops_at_pins in [false, true].into_iter().take(1 + usize::from(has_inner_pins)) {
                let pieces = spline.cover(degree, goal, stops_at_pins);
                found.extend(pieces.filter(|pieces| !found.contains(pieces)));
            }
        }
    }
    found.sort_by_key(Vec::len);
    found.into_iter().map(|pieces| (pieces.len(), approximation(pieces))).collect()
}

fn checkpoints(
    problem: &Problem,
    (knots, is_continuous): (&[f64], bool),
    pins: &[Pin],
    options: &FitOptions,
) -> Vec<Checkpoint> {
    let (domain, is_whole) = (problem.domain, options.has_whole_argument);
    let snapped = |x: f64| if is_whole { x.round() } else { to_f32(x) };
    let mut corners = Vec::new();
    for &knot in knots {
        let first = if is_whole { knot.ceil() } else { to_f32(knot) };
        let first = if first < knot && !is_continuous { (first as f32).next_up().into() } else { first };
        let before = if is_whole { first - 1.0 } else { (first as f32).next_down().into() };
        corners.extend(if is_continuous && !is_whole {
            vec![(first, true)]
        } else {
            vec![(before, true), (first, is_continuous)]
        });
    }
    let stretches = (POINTS_BETWEEN_ROWS / knots.len().max(1)).clamp(1, MOST_STRETCHES);
    let ends = [&[domain.low], knots, &[domain.high]].concat();
    let between = ends.windows(2).flat_map(|pair| {
        (1..stretches).map(move |step| pair[0] + (pair[1] - pair[0]) * step as f64 / stretches as f64)
    });
    let plain =
        spread(domain, EVEN_POINTS * if knots.is_empty() { MOST_STRETCHES } else { 1 }).into_iter().chain(between);
    let exact = Vec::from_iter(pins.iter().filter(|pin| pin.is_exact()));
    let mut all =
        Vec::from_iter(plain.chain(exact.iter().map(|pin| pin.x)).map(|x| (snapped(x), false)).chain(corners));
    all.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    all.dedup_by_key(|point| point.0);
    let point = |(x, is_corner): (f64, bool)| {
        let pin = exact.iter().find(|pin| pin.x == x);
        let value = pin.map_or_else(|| (problem.value)(x), |pin| pin.value);
        Checkpoint { x, value, allowed: (problem.allowed)(x, value), is_corner, is_pinned: pin.is_some() }
    };
    let all = all.into_iter().filter(|point| domain.hull(domain.rounded()).contains(point.0)).map(point);
    all.filter(|point| (point.value as f32).is_finite()).collect()
}

impl Spline<'_> {
    /// Each piece with where it starts, and each as long as it can be.
    fn cover(&self, degree: usize, goal: f64, stops_at_pins: bool) -> Option<Vec<(f64, Cubic)>> {
        let (mut pieces, mut start, last) = (Vec::new(), 0, self.points.len() - 1);
        while pieces.len() < MOST_PIECES {
            let pin = (start + 1..last).filter(|_| stops_at_pins).find(|&index| self.points[index].is_pinned);
            let end = self.longest(start, pin.unwrap_or(last), degree, goal);
            let corner =
                (start + usize::from(!self.is_gapless(start))..=end).rfind(|&index| self.points[index].is_corner);
            let shorter = corner
                .filter(|&corner| end < last && Some(end) != pin && self.piece(start, corner, degree, goal).is_some());
            let end = shorter.unwrap_or(end);
            pieces.push((self.points[start].x, (0..=degree).find_map(|lower| self.piece(start, end, lower, goal))?));
            if end == last {
                return Some(pieces);
            }
            let starts_apart = self.is_gapless(end) && !(Some(end) == pin && end > start);
            start = Some(end + usize::from(starts_apart)).filter(|&next| next > start)?;
        }
        None
    }

    /// Whether no argument lies between a point and the next.
    fn is_gapless(&self, index: usize) -> bool {
        let x = self.points[index].x;
        let next = if self.options.has_whole_argument { x + 1.0 } else { (x as f32).next_up().into() };
        self.points.get(index + 1).is_some_and(|point| point.x == next)
    }

    /// Doubles the length while a piece fits, and then halves what is in doubt.
    fn longest(&self, start: usize, most: usize, degree: usize, goal: f64) -> usize {
        let fits = |end: usize| self.piece(start, end, degree, goal).is_some();
        let (mut good, mut bad) = (start, most + 1);
        while bad - good > 1 {
            let trial = if bad > most { (2 * good + 1 - start).min(most) } else { good.midpoint(bad) };
            if fits(trial) { good = trial } else { bad = trial }
        }
        good
    }

    /// The polynomial through both ends, if it is near enough to all between and behaves.
    fn piece(&self, start: usize, end: usize, degree: usize, goal: f64) -> Option<Cubic> {
        let points = &self.points[start..=end];
        let (mut origin, mut other) = (points[0], points[points.len() - 1]);
        // A piece is exact at its origin, and the last has no other to be exact at its far end.
        if end + 1 == self.points.len() && other.is_pinned && !origin.is_pinned {
            (origin, other) = (other, origin);
        }
        let parts: &[f64] = [&[][..], &[1.0], &[1.0, 0.5], &[1.0, 0.25, 0.75]][degree];
        let mut nodes = vec![(origin.x, origin.value)];
        for x in parts.iter().map(|part| origin.x + (other.x - origin.x) * part) {
            let x = if self.options.has_whole_argument { x.round() } else { x };
            if nodes.iter().all(|node| node.0 != x) {
                nodes.push((x, if x == other.x { other.value } else { (self.problem.value)(x) }));
            }
        }
        let cubic = Cubic::through(&nodes);
        // About zero a line takes one operation less, but may round worse.
        let is_as_good = |plain: &Cubic| {
            [origin, other].iter().all(|end| {
                let error = (result(plain, end.x) - to_f32(end.value)).abs();
                error <= if end.is_pinned { 0.0 } else { noise(end.allowed, end.value) / 8.0 }
            })
        };
        let cubic = Some(cubic.about(0.0)).filter(|plain| degree == 1 && is_as_good(plain)).unwrap_or(cubic);
        let meets = |point: &Checkpoint| {
            (result(&cubic, point.x) - point.value).abs() <= (goal * point.allowed).max(2.0 * ULP * point.value.abs())
        };
        (points.iter().all(meets) && (!self.options.behaves || self.behaves(&cubic, start, end))).then_some(cubic)
    }

    /// It stays between the function's own extremes, goes its way, and leaves no step.
    fn behaves(&self, cubic: &Cubic, start: usize, end: usize) -> bool {
        let (points, last) = (&self.points[start..=end], self.points[end]);
        if cubic.degree() == 0 {
            let is_free = end + 1 == self.points.len()
                || self.options.has_whole_argument
                || self.is_gapless(end) && last.is_corner;
            return is_free || (cubic.coefficients[0] - last.value).abs() <= noise(last.allowed, last.value) / 2.0;
        }
        let (low, high) =
            points.iter().fold((f64::MAX, f64::MIN), |ends, point| (ends.0.min(point.value), ends.1.max(point.value)));
        let mut lost = 0.0_f64;
        points.windows(2).all(|pair| {
            let ([before, own], noise) =
                ([0, 1].map(|at| cubic.at(pair[at].x)), noise(pair[1].allowed, pair[1].value) / 2.0);
            let heading = sign(pair[1].value - pair[0].value);
            lost = (lost + (before - own) * heading).max(0.0);
            lost <= noise && low - noise / 8.0 <= own && own <= high + noise / 8.0
        })
    }
}

fn evaluate<N: Number>(cubic: &Cubic, x: N) -> N {
    let (distance, degree) = (x - x.constant(cubic.origin), cubic.degree());
    let lower = cubic.coefficients[..degree].iter().rev();
    lower.fold(x.constant(cubic.coefficients[degree]), |sum, &coefficient| x.constant(coefficient) + sum * distance)
}

/// As a game computes it.
fn result(cubic: &Cubic, x: f64) -> f64 {
    evaluate(cubic, x as f32).into()
}

fn approximation(pieces: Vec<(f64, Cubic)>) -> Approximation {
    let degree = pieces.iter().map(|piece| piece.1.degree()).max().unwrap_or(0);
    let kind = ["a constant", "a straight line", "a parabola", "a cubic"][degree];
    let how = if pieces.len() == 1 { kind.to_owned() } else { format!("{} pieces, each at most {kind}", pieces.len()) };
    let breakpoints = Vec::from_iter(pieces[1..].iter().map(|piece| piece.0));
    Approximation::fitted(how, move |x| x.select(&breakpoints, &|index, x| vec![evaluate(&pieces[index].1, x)])[0])
}
