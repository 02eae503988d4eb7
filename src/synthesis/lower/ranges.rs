//! Range analysis: interval arithmetic on a grid of boxes of the inputs, narrowed by each condition on the way.
//!
//! The exact ranges say what a fit has to cover. The computed ranges add f32 rounding and each approximation's error,
//! and say which guards are needed.

use super::layout::Item;
use super::{Layout, LoweredGraph, Site, Step};
use crate::base::float::{EXACT_INTEGERS, TINIEST, ULP, to_f32};
use crate::base::graph::{Comparison, NodeId, Scalar};
use crate::base::interval::Interval;
use crate::formula::Formula;
use crate::synthesis::approx::spread;
use crate::synthesis::builder::Affine;

/// Boxes times nodes.
const WORK: usize = 6000;
const MOST_BOXES: usize = 256;
/// How far a condition is followed back toward the inputs.
const NARROWING_DEPTH: u32 = 12;

#[derive(Clone, Debug)]
pub struct Ranges {
    own: Vec<Interval>,
    /// For each node, the bounds of what it reads, which the conditions around it may have narrowed.
    seen: Vec<Vec<(NodeId, Interval)>>,
}

/// Bounds on an approximation's error, of which the smaller counts.
#[derive(Clone, Copy, Debug)]
pub struct ErrorBound {
    pub absolute: f64,
    pub relative: f64,
}

impl Ranges {
    pub fn exact(formula: &Formula, lowered: &LoweredGraph, layout: &Layout, sites: &[Site]) -> Self {
        RangeAnalysis::new(lowered, sites, None).over(layout, boxes(formula, lowered))
    }

    pub fn computed(
        formula: &Formula,
        lowered: &LoweredGraph,
        layout: &Layout,
        sites: &[Site],
        error_bounds: &[Option<ErrorBound>],
    ) -> Self {
        RangeAnalysis::new(lowered, sites, Some(error_bounds)).over(layout, boxes(formula, lowered))
    }

    pub fn unbounded(formula: &Formula, lowered: &LoweredGraph, layout: &Layout, sites: &[Site]) -> Self {
        let anything =
            formula.inputs.iter().map(|input| if input.ty == Scalar::Bool { Interval::TRUTH } else { Interval::ANY });
        RangeAnalysis { condition: Vec::new(), ..RangeAnalysis::new(lowered, sites, None) }
            .over(layout, vec![anything.collect()])
    }

    /// Empty for a node that no input reaches.
    pub fn of(&self, id: NodeId) -> Interval {
        self.own[id.index()]
    }

    pub fn seen_from(&self, reader: NodeId, id: NodeId) -> Interval {
        self.seen[reader.index()].iter().find(|(read, _)| *read == id).map_or(self.of(id), |&(_, range)| range)
    }
}

fn boxes(formula: &Formula, lowered: &LoweredGraph) -> Vec<Vec<Interval>> {
    let budget = (WORK / lowered.graph.len().max(1)).clamp(1, MOST_BOXES);
    let fits = |parts: usize| {
        (0..formula.inputs.len()).try_fold(1, |count: usize, _| Some(count * parts).filter(|&count| count <= budget))
    };
    let parts = (1..=budget).rev().find(|&parts| fits(parts).is_some()).unwrap_or(1);
    formula.inputs.iter().fold(vec![Vec::new()], |boxes: Vec<Vec<Interval>>, input| {
        let marks = spread(Interval::new(input.low, input.high), parts);
        let inner = (1..parts).map(|part| marks[part * (marks.len() - 1) / parts]);
        let inner = inner
            .map(|cut| if input.ty == Scalar::Float { cut } else { cut.round() })
            .map(|cut| cut.clamp(input.low, input.high));
        let mut cuts: Vec<f64> = [input.low].into_iter().chain(inner).collect();
        cuts.dedup();
        cuts.push(input.high);
        let extended =
            |start: &Vec<Interval>, ends: &[f64]| [start.as_slice(), &[Interval::new(ends[0], ends[1])]].concat();
        boxes.iter().flat_map(|start| cuts.windows(2).map(|ends| extended(start, ends))).collect()
    })
}

struct RangeAnalysis<'a> {
    lowered: &'a LoweredGraph,
    /// By node. `None` for the exact values.
    error_bounds: Option<&'a [Option<ErrorBound>]>,
    /// The nodes of the `where` clause.
    condition: Vec<NodeId>,
    inputs: Vec<Interval>,
    /// The bounds in this box and this branch.
    current: Vec<Interval>,
    /// What the `where` clause allows in this box.
    limits: Vec<Interval>,
    /// The bounds that narrowing has replaced, for when the branch ends.
    replaced: Vec<(NodeId, Interval)>,
    /// The comparisons that hold in this branch.
    facts: Vec<(Comparison, NodeId, NodeId)>,
    result: Ranges,
}

impl<'a> RangeAnalysis<'a> {
    fn new(lowered: &'a LoweredGraph, sites: &[Site], error_bounds: Option<&'a [Option<ErrorBound>]>) -> Self {
        let graph = &lowered.graph;
        let unseen = |id: &NodeId| (*id, Interval::EMPTY);
        let mut seen: Vec<Vec<(NodeId, Interval)>> =
            graph.ids().map(|id| graph[id].args.iter().map(unseen).collect()).collect();
        for site in sites {
            seen[site.root.index()].extend(site.variables.iter().map(unseen));
        }
        let in_condition = graph.needed_by(lowered.condition);
        Self {
            lowered,
            error_bounds,
            condition: graph.ids().filter(|id| in_condition[id.index()]).collect(),
            inputs: Vec::new(),
            current: vec![Interval::ANY; graph.len()],
            limits: vec![Interval::ANY; graph.len()],
            replaced: Vec::new(),
            facts: Vec::new(),
            result: Ranges { own: vec![Interval::EMPTY; graph.len()], seen },
        }
    }

    fn over(mut self, layout: &Layout, boxes: Vec<Vec<Interval>>) -> Ranges {
        for inputs in boxes {
            self.inputs = inputs;
            if self.meets_condition() {
                self.walk(&layout.items);
            }
        }
        self.result
    }

    fn meets_condition(&mut self) -> bool {
        let Some(&condition) = self.condition.last() else { return true };
        let error_bounds = self.error_bounds.take();
        self.facts.clear();
        for index in 0..self.condition.len() {
            let id = self.condition[index];
            self.current[id.index()] = self.evaluate(id);
        }
        let is_met = self.assume(condition, true, 0);
        self.replaced.clear();
        self.error_bounds = error_bounds;
        for &id in &self.condition {
            // The clause speaks of exact values, and a script's own may be a little off.
            let is_rounded = error_bounds.is_some() && !self.lowered.graph[id].args.is_empty();
            self.limits[id.index()] =
                self.current[id.index()].widened(|size| if is_rounded { size * 1e-3 + TINIEST } else { 0.0 });
        }
        is_met
    }

    fn walk(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Node(id) => {
                    self.look(*id, 0..usize::MAX);
                    self.settle(*id, self.evaluate(*id));
                }
                Item::Branch { condition, results, arms } => self.branch(*condition, results, arms),
                Item::Loop { result, body } => {
                    self.walk(body);
                    self.walk(&[Item::Node(*result)]);
                }
            }
        }
    }

    fn look(&mut self, id: NodeId, places: std::ops::Range<usize>) {
        for (read, range) in self.result.seen[id.index()].iter_mut().take(places.end).skip(places.start) {
            *range = range.hull(self.current[read.index()]);
        }
    }

    fn settle(&mut self, id: NodeId, range: Interval) {
        let range = range.meet(self.limits[id.index()]);
        let error_bound = self.error_bounds.and_then(|error_bounds| error_bounds[id.index()]);
        let range = error_bound
            .map_or(range, |error_bound| range.widened(|size| error_bound.absolute.min(error_bound.relative * size)));
        self.current[id.index()] = range;
        self.result.own[id.index()] = self.result.own[id.index()].hull(range);
    }

    fn branch(&mut self, condition: NodeId, results: &[NodeId], arms: &[Vec<Item>; 2]) {
        let mut joined = vec![Interval::EMPTY; results.len()];
        for (side, arm) in arms.iter().enumerate() {
            let (replaced, facts) = (self.replaced.len(), self.facts.len());
            if self.assume(condition, side == 0, 0) {
                self.walk(arm);
                for (range, &id) in joined.iter_mut().zip(results) {
                    self.look(id, 0..1);
                    self.look(id, side + 1..side + 2);
                    *range = range.hull(self.current[self.lowered.graph[id].args[side + 1].index()]);
                }
            }
            self.facts.truncate(facts);
            for (id, range) in self.replaced.drain(replaced..).rev() {
                self.current[id.index()] = range;
            }
        }
        for (&id, range) in results.iter().zip(joined) {
            self.settle(id, range);
        }
    }

    fn evaluate(&self, id: NodeId) -> Interval {
        let node = &self.lowered.graph[id];
        let mut args = [Interval::ANY; 3];
        for (range, arg) in args.iter_mut().zip(&node.args) {
            *range = self.current[arg.index()];
        }
        let args = &args[..node.args.len().min(3)];
        let exact = match node.op {
            Step::Input(index) => return self.inputs[index],
            Step::Subtract => node.op.range(args).meet(self.sign_of_difference(node.args[0], node.args[1])),
            ref step => step.range(args),
        };
        if self.error_bounds.is_none()
            || node.ty == Scalar::Bool
            || node.ty == Scalar::Int && exact.magnitude() <= f64::from(i32::MAX)
        {
            return exact;
        }
        let rounds_ints = args.iter().any(|arg| arg.magnitude() > EXACT_INTEGERS);
        let exact = match node.op {
            Step::Offset(offset) => exact.hull(args[0] + Interval::point(to_f32(offset.0))),
            Step::Scale(scale) if to_f32(scale.0) != scale.0 && Affine::divisor_for(scale.0).is_none() => {
                exact.widened(|size| size * ULP)
            }
            Step::WholePower(exponent) if exponent > 2 => exact.widened(|size| size * f64::from(exponent) * ULP),
            Step::Lerp => exact.widened(|_| args[0].hull(args[1]).magnitude() * args[2].magnitude().max(1.0) * 4e-7),
            _ if rounds_ints && node.args.iter().any(|&arg| self.lowered.graph[arg].ty == Scalar::Int) => {
                exact.hull(node.op.range(&args.iter().map(|arg| arg.rounded()).collect::<Vec<Interval>>()))
            }
            _ => exact,
        };
        exact.hull(exact.rounded())
    }

    fn sign_of_difference(&self, a: NodeId, b: NodeId) -> Interval {
        self.facts.iter().fold(Interval::ANY, |range, &(comparison, left, right)| match (left, right) {
            sides if sides == (a, b) => range.given(comparison, Interval::point(0.0), false),
            sides if sides == (b, a) => range.given(comparison.mirrored(), Interval::point(0.0), false),
            _ => range,
        })
    }

    /// Narrows what `id` was computed from, and returns whether it can have this truth at all.
    fn assume(&mut self, id: NodeId, truth: bool, depth: u32) -> bool {
        let node = &self.lowered.graph[id];
        if !self.narrow(id, Interval::point(f64::from(truth)), NARROWING_DEPTH) {
            return false;
        }
        match (&node.op, node.args.as_slice()) {
            _ if depth > NARROWING_DEPTH => true,
            (Step::Not, &[inner]) => self.assume(inner, !truth, depth + 1),
            (Step::If, &[test, then, otherwise]) => {
                let is_ruled_out = |arm: NodeId| self.lowered.constant(arm) == Some(f64::from(!truth));
                match (is_ruled_out(then), is_ruled_out(otherwise)) {
                    (false, true) => self.assume(test, true, depth + 1) && self.assume(then, truth, depth + 1),
                    (true, false) => self.assume(test, false, depth + 1) && self.assume(otherwise, truth, depth + 1),
                    _ => true,
                }
            }
            (&Step::Compare(comparison), &[a, b]) => {
                let comparison = if truth { comparison } else { comparison.negated() };
                self.facts.push((comparison, a, b));
                [(a, comparison, b), (b, comparison.mirrored(), a)].into_iter().all(|(side, comparison, other)| {
                    let is_int = |id: NodeId, most: f64| {
                        self.lowered.graph[id].ty == Scalar::Int && self.current[id.index()].magnitude() <= most
                    };
                    let is_whole =
                        is_int(side, EXACT_INTEGERS) || [a, b].iter().all(|&id| is_int(id, -f64::from(i32::MIN)));
                    self.narrow(side, Interval::ANY.given(comparison, self.current[other.index()], is_whole), 0)
                })
            }
            _ => true,
        }
    }

    fn narrow(&mut self, id: NodeId, bounds: Interval, depth: u32) -> bool {
        let (node, before) = (&self.lowered.graph[id], self.current[id.index()]);
        let range = before.meet(bounds);
        self.replaced.push((id, before));
        self.current[id.index()] = range;
        if range.is_empty() || range == before || depth >= NARROWING_DEPTH {
            return !range.is_empty();
        }
        // Undoing a step must allow for how the script rounded it.
        let loose = range.widened(|size| size * 2e-7);
        let argument = match node.op {
            Step::Abs => Interval::around_zero(range.high).beyond(range.low),
            Step::Scale(scale) => loose * Interval::point(1.0 / scale.0),
            Step::Offset(offset) => loose - Interval::point(offset.0).hull(Interval::point(to_f32(offset.0))),
            Step::WholePower(2) => Interval::around_zero(loose.sqrt().high.max(1e-18))
                .beyond(loose.sqrt().low * f64::from(loose.low > 1e-36)),
            Step::Sqrt if range.low > 0.0 => {
                Interval::new((loose.low * loose.low).max(TINIEST), loose.high * loose.high)
            }
            _ => return true,
        };
        self.narrow(node.args[0], argument, depth + 1)
    }
}
