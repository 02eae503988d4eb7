//! Puts a formula into an e-graph.
//!
//! Each branch has classes of its own, so what its test shows holds for them alone. Inputs at which the formula is
//! undefined are outside every tolerance, so a divisor that is always needed is taken not to be zero. Whatever may
//! still be undefined is opaque, and keeps its guard. So is whatever the slack of a jump depends on.

use std::collections::HashMap;

use egg::Id;

use super::classes::{Building, Classes, OpaqueOp, Relation, Tables, interned};
use super::facts::{ClassFacts, is_defined};
use super::scopes::{OUTERMOST, Scopes};
use super::term::{HALF, Head, MINUS_ONE, Rational, rational};
use crate::base::graph::{Comparison, NodeId, Scalar};
use crate::base::interval::Interval;
use crate::formula::jumps::{has_seam, is_step};
use crate::formula::{Builtin, Formula, Literal, Op, Spatial, SpatialCall, Tolerance, Triple};
use crate::verify::reference::{Reference, selects};
use crate::verify::{Hold, holds};

pub struct Imported<'a> {
    pub source: &'a Formula,
    pub classes: Classes,
    /// One for each output as it was written.
    pub roots: Vec<Id>,
    /// For each of the source's bindings, its class.
    pub bound: Vec<Option<Id>>,
}

/// With `trusts_domains`, a root or a logarithm that is always needed is taken to have a value, too. That changes
/// what a guard gives on a whole stretch of inputs, so it is for formulas that need it.
pub fn import(source: &Formula, trusts_domains: bool) -> Imported<'_> {
    let inputs = source.inputs.iter().map(|input| Interval::new(input.low, input.high)).collect();
    let sealed = source.spatial_results(is_sealed);
    let args_of = |id: NodeId| sealed[id.index()].map(|(call, _)| source.spatial_calls[call].args.as_slice());
    let reference = Reference::new(source);
    let holds = holds(&reference);
    let mut importer = Importer {
        classes: Classes::new(Tables { inputs, ..Tables::default() }),
        scopes: Scopes::new(source, args_of),
        is_frozen: frozen(&reference, &holds),
        known: HashMap::new(),
        entered: Vec::new(),
        aliases: 0,
        reference,
        source,
        sealed,
        holds,
        trusts_domains,
    };
    if let Some(condition) = &source.condition {
        importer.assume(condition.node, true, OUTERMOST);
    }
    let root = |group: std::ops::Range<usize>| {
        let nodes = Vec::from_iter(source.outputs[group.clone()].iter().map(|output| output.node));
        match source.outputs[group.start].component {
            Some(component) => importer.triple(component.of, &nodes, OUTERMOST),
            None => importer.class(nodes[0], OUTERMOST),
        }
    };
    let roots = source.output_groups().into_iter().map(root).collect();
    source.spatial_calls.iter().filter(|call| !is_sealed(call.operation)).for_each(|call| importer.relate(call));
    let class_of = |id: NodeId| importer.known.get(&(id, importer.scopes.homes[id.index()]?)).copied();
    let bound = source.bindings.iter().map(|binding| class_of(binding.node)).collect();
    importer.classes.settle();
    Imported { source, classes: importer.classes, roots, bound }
}

/// Rules deal with these as wholes, and never with their arithmetic.
fn is_sealed(operation: Spatial) -> bool {
    use Spatial::*;
    matches!(operation, Normalize | Rotation | Direction | Rotate | Unrotate | Compose | Slerp)
}

/// For each node, whether a jump needs it as it is: it passes on slack, or may be worked exactly in integers.
fn frozen(reference: &Reference, holds: &[Hold]) -> Vec<bool> {
    let graph = &reference.formula.graph;
    let is_jump = |id: &NodeId| is_step(&graph[*id].op) || has_seam(&graph[*id].op);
    let feeds_jump = graph.needed_by(graph.ids().filter(is_jump).flat_map(|id| graph[id].args.clone()));
    let mut passes_slack = vec![false; graph.len()];
    for id in graph.ids().rev() {
        if is_step(&graph[id].op) || passes_slack[id.index()] {
            graph[id].args.iter().for_each(|arg| passes_slack[arg.index()] = selects(&graph[*arg].op));
        }
    }
    let mut has_floats: Vec<bool> = Vec::new();
    for node in graph.ids().map(|id| &graph[id]) {
        let is_float_input = matches!(node.op, Op::Input(_)) && node.ty == Scalar::Float;
        has_floats.push(is_float_input || node.args.iter().any(|arg| has_floats[arg.index()]));
    }
    let is_frozen = |id: NodeId| {
        let is_needed = !has_floats[id.index()] || holds[id.index()] == Hold::Carried || passes_slack[id.index()];
        feeds_jump[id.index()] && is_needed && !graph[id].args.is_empty() && !reference.is_constant(id)
    };
    graph.ids().map(is_frozen).collect()
}

struct Importer<'a> {
    source: &'a Formula,
    reference: Reference<'a>,
    classes: Classes,
    scopes: Scopes,
    sealed: Vec<Option<(usize, usize)>>,
    holds: Vec<Hold>,
    is_frozen: Vec<bool>,
    trusts_domains: bool,
    /// By node and scope.
    known: HashMap<(NodeId, usize), Id>,
    /// The scopes whose tests have been assumed.
    entered: Vec<usize>,
    aliases: usize,
}

impl Importer<'_> {
    fn class(&mut self, id: NodeId, scope: usize) -> Id {
        if let Some(&known) = self.known.get(&(id, scope)) {
            return known;
        }
        let is_outside = self.scopes.is_outside(id, scope) || self.source.graph[id].args.is_empty();
        let class = if is_outside && scope != OUTERMOST {
            let outer = self.class(id, self.scopes.arms[scope].parent);
            if self.reference.is_constant(id) { outer } else { self.alias(outer) }
        } else {
            let is_held = self.source.bindings.iter().any(|binding| binding.node == id && binding.within.is_some());
            let own = self.computed(id, scope);
            if is_held && !self.reference.is_constant(id) { self.alias(own) } else { own }
        };
        self.known.insert((id, scope), class);
        class
    }

    fn alias(&mut self, class: Id) -> Id {
        self.aliases += 1;
        self.classes.term(Head::Alias(self.aliases), &[class])
    }

    fn computed(&mut self, id: NodeId, scope: usize) -> Id {
        let node = &self.source.graph[id];
        if let Some((call, axis)) = self.sealed[id.index()] {
            let call = &self.source.spatial_calls[call];
            let whole = self.spatial(call, scope);
            return self.classes.term(Head::Axis(call.operation.result().unwrap_or(Triple::Vector), axis), &[whole]);
        }
        let mut args = Vec::new();
        for (place, &arg) in node.args.iter().enumerate() {
            let is_arm = node.op == Op::If && place > 0;
            let scope = if is_arm { self.enter(scope, (node.args[0], place == 1)) } else { scope };
            args.push(self.class(arg, scope));
        }
        let open = (!self.is_frozen[id.index()]).then(|| self.opened(id, scope, &args)).flatten();
        open.unwrap_or_else(|| {
            let decides = is_step(&node.op) || selects(&node.op) && self.is_frozen[id.index()];
            let holds = node.args.iter().filter(|_| decides).map(|arg| self.holds[arg.index()]).collect();
            let index =
                interned(&mut self.classes.analysis.opaque, OpaqueOp { op: node.op.clone(), ty: node.ty, holds });
            self.classes.term(Head::Opaque(index), &args)
        })
    }

    /// The term for an operation that rules may look into.
    fn opened(&mut self, id: NodeId, scope: usize, args: &[Id]) -> Option<Id> {
        use Builtin::*;
        let node = &self.source.graph[id];
        let is_sure =
            self.scopes.depends_on(scope, id) || node.op == Op::Divide && self.scopes.divides_by(scope, node.args[1]);
        let (classes, trust) = (&mut self.classes, is_sure.then_some(self.trusts_domains));
        let logarithm = |classes: &mut Classes, x: Id, base: Id| {
            let [over, under] = [x, base].map(|side| checked(classes, Head::Call(Ln), &[side], trust));
            quotient(classes, over?, under?, trust)
        };
        let degree = |classes: &mut Classes| {
            let factors = [classes.term(Head::Pi, &[]), classes.number(Rational::new(1, 180))];
            classes.term(Head::Multiply, &factors)
        };
        let (head, args) = match (&node.op, args) {
            (&Op::Input(index), _) => (Head::Input(index), Vec::new()),
            (Op::Literal(Literal::Decimal { digits, .. }), _) => (Head::Number(rational(digits)?), Vec::new()),
            (Op::Literal(Literal::Pi), _) => (Head::Pi, Vec::new()),
            (Op::Literal(Literal::Tau), _) => (Head::Multiply, vec![classes.number(2), classes.term(Head::Pi, &[])]),
            (Op::Literal(Literal::E), _) => (Head::Call(Exp), vec![classes.number(1)]),
            (Op::Negate, &[x]) => return Some(classes.negated(x)),
            (Op::Add, _) => (Head::Add, args.to_vec()),
            (Op::Subtract, &[a, b]) => (Head::Add, vec![a, classes.negated(b)]),
            (Op::Multiply, _) => (Head::Multiply, args.to_vec()),
            (Op::Divide, &[a, b]) => return quotient(classes, a, b, trust),
            (&Op::Compare(comparison), &[a, b]) if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) => {
                let slack_of =
                    |arg: NodeId| self.source.slacks.iter().find(|slack| slack.0 == arg).map(|slack| slack.1);
                let sides = [node.args[0], node.args[1]];
                let (holds, slacks) = (sides.map(|arg| self.holds[arg.index()]), sides.map(slack_of));
                return Some(classes.comparison(Relation { comparison, holds, slacks, depth: 0 }, [a, b]));
            }
            (&Op::Tail(tail), _) => (Head::Tail(tail), args.to_vec()),
            (Op::Call(Rad), &[x]) => (Head::Multiply, vec![x, degree(classes)]),
            (Op::Call(Deg), &[x]) => {
                let degree = degree(classes);
                return quotient(classes, x, degree, None);
            }
            (Op::Call(Pow), _) => (Head::Power, args.to_vec()),
            (Op::Call(Sqrt), &[x]) => (Head::Power, vec![x, classes.number(HALF)]),
            (Op::Call(Exp2), &[x]) => (Head::Power, vec![classes.number(2), x]),
            (Op::Call(Exp10), &[x]) => (Head::Power, vec![classes.number(10), x]),
            (Op::Call(Root), &[x, degree]) if classes[x].data.is(Comparison::GreaterOrEqual) => {
                let one = classes.number(1);
                (Head::Power, vec![x, quotient(classes, one, degree, trust)?])
            }
            (Op::Call(Hypot), &[x, y]) => {
                let squares = [x, y].map(|side| classes.power(side, 2));
                (Head::Power, vec![classes.term(Head::Add, &squares), classes.number(HALF)])
            }
            (Op::Call(Log), &[x, base]) => return logarithm(classes, x, base),
            (Op::Call(builtin @ (Log2 | Log10)), &[x]) => {
                let base = classes.number(if *builtin == Log2 { 2 } else { 10 });
                return logarithm(classes, x, base);
            }
            (Op::Call(Tan | Tand), _) if !is_sure && !has_no_pole(classes, &node.op, args[0]) => return None,
            (Op::Call(Root | Sign | Floor | Ceil | Round | Trunc | Frac | Mod | Clamp | Wrap | Smoothstep), _) => {
                return None;
            }
            (&Op::Call(builtin), _) => (Head::Call(builtin), args.to_vec()),
            _ => return None,
        };
        checked(classes, head, &args, trust)
    }

    fn triple(&mut self, of: Triple, parts: &[NodeId], scope: usize) -> Id {
        let call = self.sealed[parts[0].index()].map(|(call, _)| &self.source.spatial_calls[call]);
        let whole = call.filter(|call| call.results == parts);
        match whole {
            Some(_) if self.scopes.is_outside(parts[0], scope) => {
                let outer = self.triple(of, parts, self.scopes.arms[scope].parent);
                self.alias(outer)
            }
            Some(call)
                if self.source.bindings.iter().all(|held| held.within.is_none() || !parts.contains(&held.node)) =>
            {
                self.spatial(call, scope)
            }
            _ => {
                let parts = Vec::from_iter(parts.iter().map(|&part| self.class(part, scope)));
                self.classes.term(Head::Pack(of), &parts)
            }
        }
    }

    fn operands(&mut self, call: &SpatialCall, scope: usize) -> Vec<Id> {
        let mut rest = call.args.as_slice();
        let operand = |shape: &Option<Triple>| {
            let own = rest.split_off(..if shape.is_some() { 3 } else { 1 }).expect("a call has all its arguments");
            match *shape {
                Some(of) => self.triple(of, own, scope),
                None => self.class(own[0], scope),
            }
        };
        call.operation.parameters().iter().map(operand).collect()
    }

    fn spatial(&mut self, call: &SpatialCall, scope: usize) -> Id {
        let operands = self.operands(call, scope);
        self.classes.term(Head::Spatial(call.operation), &operands)
    }

    /// Adds a call to the class of its arithmetic.
    fn relate(&mut self, call: &SpatialCall) {
        let home = |id: &NodeId| self.scopes.homes[id.index()];
        let Some(scope) = home(&call.results[0]) else { return };
        let is_plain = |id: &NodeId| {
            let is_held = matches!(self.holds[id.index()], Hold::Within(_));
            home(id) == Some(scope) && !self.is_frozen[id.index()] && !is_held
        };
        if !call.results.iter().all(is_plain) {
            return;
        }
        let operands = self.operands(call, scope);
        if let Some(whole) = checked(&mut self.classes, Head::Spatial(call.operation), &operands, None) {
            let parts = Vec::from_iter(call.results.iter().map(|&result| self.class(result, scope)));
            let result = call.operation.result().map_or(parts[0], |of| self.classes.term(Head::Pack(of), &parts));
            self.classes.union(whole, result);
        }
    }

    /// The scope of an arm. Only the `where` has arms with none.
    fn enter(&mut self, parent: usize, (test, truth): (NodeId, bool)) -> usize {
        let Some(scope) = self.scopes.find(parent, (test, truth)) else { return parent };
        if !self.entered.contains(&scope) {
            self.entered.push(scope);
            self.assume(test, truth, scope);
        }
        scope
    }

    fn assume(&mut self, test: NodeId, truth: bool, scope: usize) {
        let graph = &self.source.graph;
        let is_ruled_out = |arm: NodeId| graph[arm].op == Op::Literal(Literal::Bool(!truth));
        match (&graph[test].op, &graph[test].args[..]) {
            (Op::Not, &[inner]) => self.assume(inner, !truth, scope),
            (Op::If, &[first, then, otherwise]) if is_ruled_out(then) != is_ruled_out(otherwise) => {
                self.assume(first, is_ruled_out(otherwise), scope);
                self.assume(if is_ruled_out(then) { otherwise } else { then }, truth, scope);
            }
            (&Op::Compare(comparison), &[a, b]) if graph[a].ty != Scalar::Bool => {
                self.assume_order(if truth { comparison } else { comparison.negated() }, [a, b], scope);
            }
            _ => {}
        }
    }

    fn assume_order(&mut self, comparison: Comparison, sides: [NodeId; 2], scope: usize) {
        let [a, b] = sides.map(|side| self.class(side, scope));
        // Within the slack of its test, either arm of a branch may be taken. A `where` has no slack.
        let mut slack = 0.0;
        for (side, class) in sides.into_iter().zip([a, b]).filter(|_| scope != OUTERMOST) {
            let size = self.classes[a].data.range.meet(self.classes[b].data.range).magnitude().max(0.0);
            slack += match self.holds[side.index()] {
                Hold::Exact if self.reference.is_constant(side) && !is_single(self.classes[class].data) => size * 1e-6,
                Hold::Exact => 0.0,
                Hold::Within(within) => 2.0 * within.allowed(size),
                Hold::Default => 2.0 * Tolerance::DEFAULT.allowed(size),
                Hold::Inherited | Hold::Carried => return,
            };
        }
        let opposite = self.classes.negated(b);
        let (difference, zero) = (self.classes.term(Head::Add, &[a, opposite]), self.classes.number(0));
        for (class, comparison, other) in
            [(a, comparison, b), (b, comparison.mirrored(), a), (difference, comparison, zero)]
        {
            let limit = self.classes[other].data.range + Interval::around_zero(slack);
            self.classes.assume(class, self.classes[class].data.given(comparison, limit));
        }
        for (side, class) in sides.into_iter().zip([a, b]) {
            if let (Op::Call(Builtin::Abs), &[x]) = (&self.source.graph[side].op, &self.source.graph[side].args[..]) {
                let (size, x) = (self.classes[class].data, self.class(x, scope));
                let range = Interval::around_zero(size.range.high).beyond(size.range.low);
                self.classes.assume(x, ClassFacts { is_nonzero: size.is_nonzero, ..ClassFacts::within(range) });
            }
        }
        self.classes.rebuild();
    }
}

fn is_single(facts: ClassFacts) -> bool {
    facts.range.width() == 0.0 && facts.range.rounded() == facts.range
}

fn has_no_pole(classes: &Classes, op: &Op, x: Id) -> bool {
    super::facts::range_of(op, &[classes[x].data]).magnitude().is_finite()
}

fn quotient(classes: &mut Classes, a: Id, b: Id, trust: Option<bool>) -> Option<Id> {
    let exponent = classes.number(MINUS_ONE);
    let inverse = checked(classes, Head::Power, &[b, exponent], trust)?;
    Some(classes.term(Head::Multiply, &[a, inverse]))
}

/// A term, if it surely has a value. With `trust`, it is taken to have one at a single point, or if true, everywhere.
fn checked(classes: &mut Classes, head: Head, args: &[Id], trust: Option<bool>) -> Option<Id> {
    use Builtin::*;
    let facts = classes.facts_of(args);
    if let Some(trusts_domains) = trust.filter(|_| !is_defined(head, &facts[..args.len()])) {
        let (domain, is_nonzero) = match head {
            Head::Power if facts[1].whole().is_some() => (Interval::ANY, true),
            Head::Power if facts[1].number.is_some() => (Interval::at_least(0.0), facts[1].is(Comparison::Less)),
            Head::Power => (Interval::ANY, facts[1].is(Comparison::Less)),
            Head::Call(Ln) => (Interval::at_least(0.0), true),
            _ => (Interval::around_zero(1.0), false),
        };
        let range = if trusts_domains { domain } else { Interval::ANY };
        classes.assume(args[0], ClassFacts { is_nonzero, ..ClassFacts::within(range) });
    }
    is_defined(head, &classes.facts_of(args)[..args.len()]).then(|| classes.term(head, args))
}
