//! Writes the program for one set of choices.

mod ends;
mod hypot;
mod vectors;

use std::cell::RefCell;

use super::layout::Item;
use super::lowered::SHADOWS;
use super::{Choices, ErrorBound, Lowering, Ranges, Site, SiteKind, Step, sites};
use crate::base::graph::{NodeId, Scalar};
use crate::base::interval::Interval;
use crate::formula::Binder;
use crate::program::{Native, Program, Type};
use crate::synthesis::approx::Candidate;
use crate::synthesis::builder::{Builder, Number, Value};
use crate::synthesis::functions::{integer_operation, whole_remainder};

/// A sampled error is not quite the largest. A wider margin keeps more guards that are never needed.
const ERROR_MARGIN: f64 = 1.5;

pub fn program(lowering: &Lowering, choices: &Choices) -> Program {
    let Lowering { formula, lowered, sites, layout, .. } = lowering;
    let mut error_bounds = vec![None; lowered.graph.len()];
    for (site, candidate) in sites.iter().zip(choices).filter_map(|(site, choice)| Some((site, (*choice)?))) {
        // Some three roundings more than the candidate was measured with.
        let [absolute, relative] = [candidate.absolute, candidate.relative + 2e-7].map(|error| error * ERROR_MARGIN);
        // An error that may be as large as the value may also change its sign, which no ratio describes.
        error_bounds[site.root.index()] =
            Some(ErrorBound { absolute, relative: if relative < 0.9 { relative } else { f64::INFINITY } });
    }
    let (needed, site_at) = sites::liveness(lowered, sites, |index| choices[index].is_some());
    let code = Builder::new(lowering.abilities);
    let writer = Writer {
        lowering,
        choices,
        code: &code,
        inputs: ends::inputs(&code, formula, lowering.clamp),
        computed: Ranges::computed(formula, lowered, layout, sites, &error_bounds),
        values: RefCell::new(vec![None; lowered.graph.len()]),
        needed,
        site_at,
    };
    writer.write(&layout.items);
    for (id, name) in &lowered.names {
        if let Some(value) = writer.values.borrow()[id.index()] {
            value.suggest_name(name);
        }
    }
    ends::outputs(&code, formula, lowered.outputs.iter().map(|&id| writer.value(id)).collect(), lowering.style.careful);
    drop(writer);
    code.finish()
}

struct Writer<'b> {
    lowering: &'b Lowering<'b>,
    choices: &'b Choices<'b>,
    code: &'b Builder,
    inputs: Vec<Value<'b>>,
    computed: Ranges,
    values: RefCell<Vec<Option<Value<'b>>>>,
    needed: Vec<bool>,
    site_at: Vec<Option<usize>>,
}

impl<'b> Writer<'b> {
    fn value(&self, id: NodeId) -> Value<'b> {
        self.values.borrow()[id.index()].expect("the layout puts a node before its readers")
    }

    fn read(&self, reader: NodeId, id: NodeId) -> Value<'b> {
        let value = self.value(id);
        value.assume(value.range.meet(self.computed.seen_from(reader, id)))
    }

    /// Lets a value that touches one of `edges` go a rounding error past it, if an input out of range could take it there.
    fn read_near(&self, reader: NodeId, id: NodeId, edges: Interval) -> Value<'b> {
        let value = self.read(reader, id);
        let touched = value.range.hull(self.lowering.exact.seen_from(reader, id));
        let margin = touched.magnitude().min(1.0) * 2e-7; // About two ulps.
        let past = |is_touching: bool, place: f64| if is_touching { Interval::point(place) } else { Interval::EMPTY };
        let beyond =
            [past(touched.low <= edges.low, edges.low - margin), past(touched.high >= edges.high, edges.high + margin)];
        let possible = self.lowering.unbounded.seen_from(reader, id);
        let finite = beyond.into_iter().filter(|end| end.magnitude().is_finite());
        value.assume(finite.fold(value.range, |range, end| range.hull(end.meet(possible))))
    }

    fn write(&self, items: &[Item]) {
        for item in items {
            match item {
                Item::Node(id) if self.needed[id.index()] => {
                    let chosen = self.site_at[id.index()]
                        .and_then(|index| Some((&self.lowering.sites[index], self.choices[index]?)));
                    let earlier = &self.choices[..self.site_at[id.index()].unwrap_or(0)];
                    let value = chosen.map_or_else(
                        || self.step(*id),
                        |(site, candidate)| {
                            self.code.for_call(earlier.iter().flatten().count(), || self.site(site, candidate))
                        },
                    );
                    self.values.borrow_mut()[id.index()] = Some(value.assume(value.range.meet(self.computed.of(*id))));
                }
                Item::Node(_) => {}
                Item::Branch { condition, results, arms } => self.branch(*condition, results, arms),
                Item::Loop { result, body } if self.needed[result.index()] => self.series(*result, body),
                Item::Loop { .. } => {}
            }
        }
    }

    /// The counter is the first item of `body`.
    fn series(&self, id: NodeId, body: &[Item]) {
        let Lowering { lowered, unbounded, .. } = self.lowering;
        let (node, range) = (&lowered.graph[id], self.computed.of(id));
        let (Step::Loop(binder), &[term, counter, _]) = (&node.op, &node.args[..]) else {
            unreachable!("it is a loop")
        };
        // An input that is out of range must not make a game count for long.
        let end = |side: usize| {
            let end = lowered.graph[counter].args[side];
            let (value, possible) = (self.read(counter, end).whole(), unbounded.seen_from(counter, end));
            let wide = value.assume(value.range.hull(possible.meet(Interval::around_zero(i32::MAX.into()))));
            if side == 0 { wide.at_least(value.range.low) } else { wide.at_most(value.range.high) }
        };
        let is_whole = node.ty == Scalar::Int && range.magnitude() <= i32::MAX.into();
        let start = if is_whole { self.code.int(binder.fold().1) } else { self.code.float(binder.fold().1) };
        let result = self.code.count([end(0), end(1)], &[(start, range)], |index, state| {
            self.values.borrow_mut()[counter.index()] = Some(index);
            self.write(&body[1..]);
            let term = self.read(id, term);
            vec![if *binder == Binder::Sum {
                state[0].plus_within(term, range)
            } else {
                state[0].times_within(term, range)
            }]
        });
        self.values.borrow_mut()[id.index()] = Some(result[0]);
    }

    fn branch(&self, condition: NodeId, results: &[NodeId], arms: &[Vec<Item>; 2]) {
        let lowered = &self.lowering.lowered;
        let results: Vec<NodeId> = results.iter().copied().filter(|id| self.needed[id.index()]).collect();
        let Some(&first) = results.first() else { return };
        // Three results that are whole vectors on both sides come out of the branch as one.
        let mut joins: Vec<&[NodeId]> = Vec::new();
        let mut rest = results.as_slice();
        while !rest.is_empty() {
            let is_vector =
                self.code.abilities.target.has_vectors && rest.len() >= 3 && lowered.is_whole(&rest[..3], 0);
            let (join, later) = rest.split_at(if is_vector { 3 } else { 1 });
            joins.push(join);
            rest = later;
        }
        let arm = |side: usize| {
            self.write(&arms[side]);
            let joined = |join: &&[NodeId]| {
                let parts: Vec<Value> =
                    join.iter().map(|&id| self.read(id, lowered.graph[id].args[side + 1])).collect();
                let is_rotator = join.iter().all(|&id| lowered.graph[id].ty == Scalar::Int);
                let ty = if is_rotator { Type::Rotator } else { Type::Vector };
                if let &[only] = parts.as_slice() { only } else { self.code.pack(ty, &parts) }
            };
            joins.iter().map(joined).collect()
        };
        // An arm that no exact value takes has no range to fit, and the other side is right if rounding strays there.
        let outcomes = self.lowering.exact.seen_from(first, condition);
        let test = if outcomes.width() == 0.0 { self.code.truth(outcomes.low != 0.0) } else { self.value(condition) };
        for (join, value) in joins.iter().zip(test.choose_many(|| arm(0), || arm(1))) {
            for (axis, id) in join.iter().enumerate() {
                self.values.borrow_mut()[id.index()] =
                    Some(if join.len() == 1 { value } else { value.field(axis).assume(self.computed.of(*id)) });
            }
        }
    }

    fn site(&self, site: &Site, candidate: &Candidate) -> Value<'b> {
        let edges = match &site.kind {
            SiteKind::Call { function, .. } => function.rule().edges(),
            SiteKind::Region { .. } => Interval::ANY,
        };
        let argument = |&id: &NodeId| {
            let (value, fitted) = (self.read_near(site.root, id, edges), self.lowering.exact.seen_from(site.root, id));
            // A fit is trusted 1% past its range: less would clamp more often, and more would extrapolate further.
            let trusted = fitted.widened(|size| fitted.width() * 0.01 + size * 1e-5);
            // Errors upstream may carry the argument to where the fit was never checked.
            let strays = [value.range.low < trusted.low, value.range.high > trusted.high];
            let is_fitted = candidate.approximation.is_fitted && !fitted.is_empty();
            if is_fitted { value.clamped_at(strays, fitted) } else { value }
        };
        candidate.approximation.write(&site.variables.iter().map(argument).collect::<Vec<Value>>())
    }

    fn step(&self, id: NodeId) -> Value<'b> {
        let node = &self.lowering.lowered.graph[id];
        let is_firm = matches!(node.op, Step::Abs | Step::Min | Step::Max | Step::Clamp)
            && self.lowering.lowered.firm_bounds.contains(&id);
        let arg = |index: usize| {
            let value = self.read(id, node.args[index]);
            let anything = Interval::around_zero(if value.is_int() { i32::MAX.into() } else { f64::INFINITY });
            if is_firm { value.assume(value.range.hull(anything)) } else { value }
        };
        let number = |value: f64| if node.ty == Scalar::Int { self.code.int(value) } else { self.code.float(value) };
        match node.op {
            Step::Input(index) => self.inputs[index],
            Step::Constant(value) if node.ty == Scalar::Bool => self.code.truth(value.0 != 0.0),
            Step::Constant(value) => number(value.0),
            Step::Scale(scale) if node.ty == Scalar::Int => arg(0) * number(scale.0),
            Step::Scale(scale) => arg(0).scaled(scale.0),
            Step::Offset(offset) => arg(0) + number(offset.0),
            Step::Add => arg(0) + arg(1),
            Step::Subtract => arg(0) - arg(1),
            Step::Multiply if node.ty == Scalar::Int => arg(0).times_within(arg(1), self.computed.of(id)),
            Step::Multiply => arg(0) * arg(1),
            Step::Divide => arg(0).divided_or_zero(arg(1)),
            Step::WholePower(exponent) => self.whole_power(id, arg(0), exponent),
            Step::Sqrt => self
                .by_hypot(node.args[0])
                .unwrap_or_else(|| self.read_near(id, node.args[0], Interval::at_least(0.0)).square_root()),
            Step::Abs => arg(0).abs(),
            Step::Min => arg(0).min(arg(1)),
            Step::Max => arg(0).max(arg(1)),
            Step::Clamp => arg(0).clamp(arg(1), arg(2)),
            Step::Lerp if self.code.abilities.has(Native::Lerp) => {
                self.code.native(Native::Lerp, &[arg(0), arg(1), arg(2)], Interval::ANY)
            }
            Step::Lerp => self.code.native(Native::LerpAlphaFirst, &[arg(2), arg(0), arg(1)], Interval::ANY),
            Step::Sign => arg(0).sign(),
            Step::Floor => arg(0).floor(),
            Step::Ceil => arg(0).ceil(),
            Step::Round => arg(0).round(),
            Step::Trunc => arg(0).trunc(),
            Step::WholeRemainder(rule) => whole_remainder(arg(0), arg(1), rule),
            Step::WholeQuotient(rule) => rule.write(arg(0), arg(1)),
            Step::Integer(operation) => integer_operation(operation, arg(0), arg(1)),
            Step::FittingSum => arg(0).plus_within(arg(1), self.computed.of(id)),
            Step::FittingProduct => arg(0).times_within(arg(1), self.computed.of(id)),
            Step::Spatial(operation, axis) => {
                let whole = vectors::native(self.code, operation, &Vec::from_iter((SHADOWS..node.args.len()).map(arg)));
                if operation.result().is_some() { whole.field(axis) } else { whole }
            }
            Step::Compare(comparison) => arg(0).compare(comparison, arg(1)),
            Step::Not => arg(0).choose(|| self.code.truth(false), || self.code.truth(true)),
            Step::If | Step::Call(_) | Step::Counter(_) | Step::Loop(_) => {
                unreachable!("branches, sites and loops are written by their own methods")
            }
        }
    }

    fn whole_power(&self, id: NodeId, base: Value<'b>, exponent: u32) -> Value<'b> {
        let (abilities, graph) = (self.code.abilities, &self.lowering.lowered.graph);
        let is_native_worthwhile = !base.is_int() && base.as_constant().is_none();
        // A call that needs a statement of its own costs as much as two multiplications.
        let most_multiplied = if abilities.target.calls_stand_alone { 3 } else { 2 };
        // What the games' power functions make of a negative base is not known.
        if is_native_worthwhile && exponent > most_multiplied && base.range.low >= 0.0 && abilities.prefers(Native::Pow)
        {
            return self.code.native(Native::Pow, &[base, base.constant(f64::from(exponent))], Interval::at_least(0.0));
        }
        // A call needs no variable for its argument, where multiplying does.
        if is_native_worthwhile
            && exponent == 2
            && abilities.prefers(Native::Square)
            && !graph[graph[id].args[0]].args.is_empty()
        {
            return self.code.native(Native::Square, &[base], base.range.square().rounded());
        }
        base.to_whole_power(exponent)
    }
}
