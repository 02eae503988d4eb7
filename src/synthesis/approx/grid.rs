//! A function to be fitted, and the points at which a fit looks at it.

use super::{Basis, Pin};
use crate::base::decimal::short_decimal;
use crate::base::float::{EIGHT_ULPS, to_f32};
use crate::base::interval::Interval;

pub struct Problem<'a> {
    pub domain: Interval,
    /// NaN where it is undefined or not known.
    pub value: &'a dyn Fn(f64) -> f64,
    /// The error allowed at an argument and its value.
    pub allowed: &'a dyn Fn(f64, f64) -> f64,
    /// The bases that the function's own identities suggest for a part of the domain.
    pub bases: &'a dyn Fn(Interval) -> Vec<Basis>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct GridNode {
    pub x: f64,
    pub value: f64,
    pub allowed: f64,
    /// The share of `allowed` that it may use, which is below 1 at a pin.
    pub share: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Zero {
    pub at: f64,
    /// Rounding its place to f32 would already be too wrong.
    pub is_strict: bool,
}

pub(super) struct Grid {
    pub domain: Interval,
    pub nodes: Vec<GridNode>,
    /// The largest size of their values.
    pub largest: f64,
    /// The zeros at which a fit gains by being exact.
    pub zeros: Vec<Zero>,
}

/// Ascending f32 values across `domain`: `count` that crowd toward the ends, where a fit's error turns fastest,
/// and more for each decade of a range that comes near zero.
pub fn spread(domain: Interval, count: usize) -> Vec<f64> {
    let crowded = |count: usize| {
        (0..=count).map(move |step| step as f64 / count as f64).map(|part| part * part * (3.0 - 2.0 * part))
    };
    let mut xs: Vec<f64> = crowded(count).map(|part| domain.low * (1.0 - part) + domain.high * part).collect();
    let nearest = domain.nearest_to(0.0).abs();
    // A range of over three octaves also gets nodes in equal ratios. More make every fit slower.
    for end in [domain.low, domain.high].into_iter().filter(|end| end.abs() > 8.0 * nearest) {
        let start = if nearest > 0.0 { nearest } else { (end.abs() * 1e-4).min(1e-2) };
        let octaves = pxfm::f_log2(end.abs() / start);
        let steps = (count / 4 + (octaves * (1.0 + count as f64 / 48.0)) as usize).min(96 + count);
        xs.extend(crowded(steps).map(|part| (start * pxfm::f_exp2(octaves * part)).copysign(end)));
    }
    xs.push(domain.nearest_to(0.0));
    let mut xs: Vec<f64> = xs.into_iter().map(|x| to_f32(domain.nearest_to(x))).collect();
    xs.sort_by(f64::total_cmp);
    xs.dedup();
    xs
}

impl Grid {
    pub fn new(problem: &Problem, domain: Interval, count: usize, pins: &[Pin]) -> Self {
        let with_value =
            |x: f64, value: f64, share: f64| GridNode { x, value, allowed: (problem.allowed)(x, value), share };
        let node = |x: f64| {
            let value = (problem.value)(x);
            (value as f32).is_finite().then(|| with_value(x, value, 1.0))
        };
        // Whether a fit passes a limit at a pinned peak shows just beside it.
        let beside = |pin: &Pin| [-1e-2, -1e-3, 1e-3, 1e-2].map(|part| to_f32(pin.x + part * domain.width()));
        let beside = pins.iter().filter(|pin| pin.is_exact()).flat_map(beside).filter(|&x| domain.contains(x));
        let mut nodes = Vec::from_iter(spread(domain, count).into_iter().chain(beside).filter_map(node));
        nodes.extend(pins.iter().map(|pin| with_value(pin.x, pin.value, pin.share)));
        let mut grid = Self { domain, nodes, largest: 0.0, zeros: Vec::new() }.in_order();
        grid.zeros = grid.find_zeros(problem);
        grid.nodes.extend(grid.zeros.iter().filter_map(|zero| node(to_f32(zero.at))));
        grid.in_order()
    }

    /// With each node that is no pin moved to the nearest whole number in the domain, if that has one.
    pub fn at_whole_numbers(mut self, problem: &Problem) -> Self {
        let wholes = Interval::new(self.domain.low.ceil(), self.domain.high.floor());
        for node in self.nodes.iter_mut().filter(|node| node.share == 1.0 && !wholes.is_empty()) {
            node.x = wholes.nearest_to(node.x.round());
            node.value = (problem.value)(node.x);
            node.allowed = (problem.allowed)(node.x, node.value);
        }
        self.nodes.retain(|node| (node.value as f32).is_finite());
        self.in_order()
    }

    fn in_order(mut self) -> Self {
        self.nodes.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.share.total_cmp(&b.share)));
        self.nodes.dedup_by_key(|node| node.x);
        self.largest = self.nodes.iter().map(|node| node.value.abs()).fold(0.0, f64::max);
        self
    }

    /// Whether rounding errors are a fair part of what is allowed.
    pub fn is_demanding(&self) -> bool {
        self.nodes.iter().all(|node| node.allowed < self.largest * 2e-5) // Under about 170 ulps.
    }

    fn find_zeros(&self, problem: &Problem) -> Vec<Zero> {
        /// Each zero adds a factor, so pinning more costs more than it gains.
        const MOST: usize = 3;
        let loosest = self.nodes.iter().map(|node| node.allowed).fold(0.0, f64::max);
        let mut zeros: Vec<Zero> = Vec::new();
        for pair in self.nodes.windows(2).filter(|pair| pair[0].value * pair[1].value <= 0.0) {
            let (left, right) = (pair[0], pair[1]);
            let at = match (left.value, right.value) {
                (0.0, 0.0) => continue,
                (0.0, _) => left.x,
                (_, 0.0) => right.x,
                _ if zeros.len() > MOST => break,
                _ => bisect(problem, left, right),
            };
            let allowed = (problem.allowed)(at, 0.0);
            let slope = ((right.value - left.value) / (right.x - left.x)).abs();
            let is_pinned = pair.iter().any(|node| node.x == at && node.share == 0.0);
            // Otherwise exactness pays only where the tolerance is much tighter than elsewhere.
            if (at == 0.0 || is_pinned || allowed < loosest / 4.0) && zeros.last().is_none_or(|last| last.at != at) {
                zeros.push(Zero { at, is_strict: allowed < slope * at.abs() * EIGHT_ULPS });
            }
        }
        if zeros.len() > MOST { Vec::new() } else { zeros }
    }
}

fn bisect(problem: &Problem, left: GridNode, right: GridNode) -> f64 {
    let (mut low, mut high) = (left.x, right.x);
    // One step for each bit of f64.
    for _ in 0..52 {
        let middle = (low + high) / 2.0;
        match (problem.value)(middle) * left.value {
            side if side > 0.0 => low = middle,
            side if side < 0.0 => high = middle,
            _ => break,
        }
    }
    short_decimal((low + high) / 2.0, (high - low).max(low.abs() * 1e-14))
}
