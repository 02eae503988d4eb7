//! What a fit must keep besides its allowance: pinned values, limits and direction.

use super::grid::{Grid, GridNode, Problem, spread};
use crate::base::float::{ULP, to_f32};
use crate::base::interval::Interval;
use crate::verify::behaviour::{NOISE_SHARE, as_whole, noise, round_limit};

/// Where two pieces meet, each may use this share of the allowance. Together that is half of the noise.
pub(super) const JOIN_SHARE: f64 = NOISE_SHARE / 4.0;
/// How many nodes look for a function's extremes.
const LIMIT_NODES: usize = 128;

/// An argument at which a fit is held closer than elsewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pin {
    pub x: f64,
    pub value: f64,
    /// The share of the allowance that it may use. With 0, it gives the float nearest to `value`.
    pub share: f64,
}

impl Pin {
    pub fn exact(x: f64, value: f64) -> Self {
        Self { x, value, share: 0.0 }
    }

    /// Where `function` meets another piece, or itself a period later.
    pub fn join(x: f64, function: &dyn Fn(f64) -> f64) -> Self {
        Self { x: to_f32(x), value: function(to_f32(x)), share: JOIN_SHARE }
    }

    /// Exact if the function is whole there, and otherwise a join.
    pub fn exact_if_whole(x: f64, function: &dyn Fn(f64) -> f64) -> Self {
        whole_at(to_f32(x), function).map_or(Self::join(x, function), |whole| Self::exact(to_f32(x), whole))
    }

    /// The strictest at each argument in `domain`, in order.
    pub fn strictest(mut pins: Vec<Self>, domain: Interval) -> Vec<Self> {
        pins.retain(|pin| domain.rounded().contains(pin.x));
        pins.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.share.total_cmp(&b.share)));
        pins.dedup_by_key(|pin| pin.x);
        pins
    }

    pub fn is_exact(&self) -> bool {
        self.share == 0.0
    }
}

/// The whole number that a function is at `x`, but for the rounding of f64.
pub fn whole_at(x: f64, function: &dyn Fn(f64) -> f64) -> Option<f64> {
    let value = function(x);
    // What a step of a millionth does to it says how large that rounding is beside a zero.
    let change = [1.0 - 1e-6, 1.0 + 1e-6].map(|factor| (function(x * factor) - value).abs());
    as_whole(value, 1e-8 * change[0].max(change[1]).clamp(0.0, 1.0))
}

#[derive(Clone, Debug)]
pub(super) struct FitConstraints {
    pub pins: Vec<Pin>,
    pub limits: Interval,
    /// Those of the limits that hold to the last bit.
    pub round_limits: Interval,
}

/// A value that a fit strays too far from, for a function that comes near it.
#[derive(Clone, Copy)]
pub(super) enum Trouble {
    /// A limit that the function only tends to, so that a fit may keep clear of it.
    Limit {
        limit: f64,
        inward: f64,
    },
    PinnedLimit(f64),
    /// Where the fit goes the wrong way.
    Turn(f64),
}

impl FitConstraints {
    /// A limit that is not a round number matters only where a fit `is_result`, with no reduction around it.
    pub fn new(problem: &Problem, pins: &[Pin], is_result: bool) -> Self {
        let finite = pins.iter().copied().filter(|pin| (pin.value as f32).is_finite());
        let pins = Pin::strictest(finite.collect(), problem.domain);
        let nodes = spread(problem.domain, LIMIT_NODES).into_iter().map(|x| (x, (problem.value)(x)));
        let mut nodes =
            Vec::from_iter(nodes.chain(pins.iter().map(|pin| (pin.x, pin.value))).filter(|node| node.1.is_finite()));
        nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [low, high] = [-1.0, 1.0].map(|outward: f64| {
            let none = outward * f64::INFINITY;
            let Some((x, extreme)) = extreme(problem, &nodes, outward) else { return (none, none) };
            let noise = noise((problem.allowed)(x, extreme), extreme);
            let is_pinned = pins.iter().any(|pin| pin.is_exact() && to_f32(pin.value) == to_f32(extreme));
            match is_pinned.then(|| to_f32(extreme)).or(round_limit(extreme, outward, noise)) {
                Some(round) => (round, round),
                None => (if is_result { extreme + outward * noise / 2.0 } else { none }, none),
            }
        });
        Self { pins, limits: Interval::new(low.0, high.0), round_limits: Interval::new(low.1, high.1) }
    }

    /// For one piece of the problem's domain, which is pinned where it meets the others.
    pub fn on(&self, problem: &Problem, piece: Interval) -> Self {
        let mut pins = Vec::from_iter(self.pins.iter().copied().filter(|pin| piece.rounded().contains(pin.x)));
        for end in
            [piece.low, piece.high].into_iter().filter(|&end| end != problem.domain.low && end != problem.domain.high)
        {
            let join = Pin::join(end, problem.value);
            if join.value.is_finite() && !pins.iter().any(|pin| pin.x == join.x && pin.share <= join.share) {
                pins.push(join);
            }
        }
        Self { pins, ..*self }
    }

    /// The first level near which `results`, one for each node, pass a limit or go the wrong way.
    pub fn fault(&self, grid: &Grid, results: &[f64]) -> Option<Trouble> {
        let nodes = &grid.nodes;
        // What rounding alone adds is dealt with once the coefficients are final.
        let rounding = 2.0 * ULP * grid.largest;
        let is_beyond = |&(node, &result): &(&GridNode, &f64)| {
            (result - self.limits.nearest_to(result)).abs() > rounding.min(node.allowed / 4.0)
        };
        if let Some((_, &result)) = nodes.iter().zip(results).find(is_beyond) {
            let limit = self.limits.nearest_to(result);
            let is_pinned = self.pins.iter().any(|pin| (pin.value - limit).abs() <= rounding);
            return Some(if is_pinned {
                Trouble::PinnedLimit(limit)
            } else {
                Trouble::Limit { limit, inward: (limit - result).signum() }
            });
        }
        let (mut heading, mut furthest) = (0.0, 0);
        for index in 1..nodes.len() {
            let (node, rise) = (nodes[index], nodes[index].value - nodes[index - 1].value);
            if rise != 0.0 && rise.signum() != heading {
                (heading, furthest) = (rise.signum(), index - 1);
            }
            let lost = (results[furthest] - results[index]) * heading;
            if lost > (noise(node.allowed, node.value) / 2.0).max(rounding) {
                return Some(Trouble::Turn(node.value));
            }
            if lost <= 0.0 {
                furthest = index;
            }
        }
        None
    }
}

impl Trouble {
    /// Narrows what a node aims at and may be off by, in step with its distance from this level.
    pub fn narrow(self, aim: &mut GridNode) {
        let noise = noise(aim.allowed, aim.value);
        match self {
            // An error that is under a third of the distance left cannot turn a curve round.
            Self::Turn(level) => aim.allowed = aim.allowed.min(0.3 * (aim.value - level).abs() + noise / 4.0),
            Self::PinnedLimit(limit) => {
                aim.allowed =
                    aim.allowed.min((0.9 * (aim.value - limit).abs()).max(ULP * limit.abs()).max(noise / 100.0));
            }
            // The middle of what is left between the limit and the allowance on the other side.
            Self::Limit { limit, inward } if (aim.value - limit).abs() < aim.allowed => {
                aim.allowed = ((aim.value - limit).abs() + aim.allowed) / 2.0;
                aim.value = limit + inward * aim.allowed;
            }
            Self::Limit { .. } => {}
        }
    }
}

/// Whether rounding makes a fit go back by nearly all of the noise between nearby floats, as terms that cancel do.
pub(super) fn jitters(nodes: &[GridNode], result: &dyn Fn(f64) -> f64) -> bool {
    nodes.windows(2).step_by(2).any(|pair| {
        let heading = (pair[1].value - pair[0].value).signum();
        let floats = std::iter::successors(Some(pair[0].x as f32), |x| Some(x.next_up())).map(f64::from);
        let mut furthest = f64::NEG_INFINITY;
        floats.take(8).filter(|&x| x <= pair[1].x).map(|x| result(x) * heading).any(|height| {
            furthest = furthest.max(height);
            furthest - height > 0.8 * noise(pair[0].allowed, pair[0].value)
        })
    })
}

/// The highest of `nodes`, moved to the top of its peak by golden-section search.
fn extreme(problem: &Problem, nodes: &[(f64, f64)], outward: f64) -> Option<(f64, f64)> {
    let best = (0..nodes.len()).max_by(|&a, &b| (nodes[a].1 * outward).total_cmp(&(nodes[b].1 * outward)))?;
    let (mut low, mut high) = (nodes[best.saturating_sub(1)].0, nodes[(best + 1).min(nodes.len() - 1)].0);
    let mut top = nodes[best];
    // Each step keeps 0.618 of the stretch, so 20 leave 1e-4 of it.
    for _ in 0..20 {
        let [left, right] = [0.382, 0.618].map(|part| low + (high - low) * part).map(|x| (x, (problem.value)(x)));
        let higher = if left.1 * outward > right.1 * outward { left } else { right };
        (low, high) = if higher == left { (low, right.0) } else { (left.0, high) };
        top = if higher.1 * outward > top.1 * outward { higher } else { top };
    }
    Some(top)
}
