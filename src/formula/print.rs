//! Writes a formula that has no source, because algebra made it, in the formula language.

use std::collections::{BTreeSet, HashMap};

use super::elaborate::spatial_name;
use super::{Builtin, Equation, Formula, Literal, Op, Spatial, SpatialCall, Triple};
use crate::base::diagnostic::Span;
use crate::base::graph::{NodeId, Scalar};
use crate::base::integer::IntegerOp;
use crate::base::interval::Interval;
use crate::base::tail::Tail;

/// In characters.
const LONGEST_QUOTE: usize = 100;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tightness {
    Choice,
    Comparison,
    Sum,
    Product,
    Power,
    Atom,
}

impl Formula {
    /// Sets `text`, and points each node's span into those lines, joined by line feeds.
    pub fn printed(mut self) -> Self {
        let mut printer = FormulaPrinter::new(&self);
        printer.statements();
        let FormulaPrinter { text, mut spans, .. } = printer;
        for id in self.graph.ids().rev() {
            let span = spans[id.index()].unwrap_or_default();
            self.graph[id].args.iter().for_each(|arg| _ = spans[arg.index()].get_or_insert(span));
            self.graph.set_span(id, span);
        }
        let span = self.outputs.first().map_or(Span::default(), |output| self.graph[output.node].span);
        Self { span, text: text.lines().map(str::to_owned).collect(), ..self }
    }

    /// One node in terms of the inputs alone, as a side of a comparison, unless that is too long to read.
    pub fn quoted(&self, id: NodeId) -> Option<String> {
        let mut printer = FormulaPrinter { room: LONGEST_QUOTE, ..FormulaPrinter::new(self) };
        printer.expression(id, Tightness::Sum);
        Some(printer.text).filter(|text| text.len() < LONGEST_QUOTE)
    }
}

struct FormulaPrinter<'a> {
    formula: &'a Formula,
    /// For each node, the call that it is written as a result of, and which result.
    calls: Vec<Option<(usize, usize)>>,
    /// By node, or by the first node of a vector.
    names: HashMap<(NodeId, bool), String>,
    text: String,
    spans: Vec<Option<Span>>,
    /// The length of text at which it gives up.
    room: usize,
}

impl<'a> FormulaPrinter<'a> {
    fn new(formula: &'a Formula) -> Self {
        let (calls, spans) = (formula.spatial_results(|_| true), vec![None; formula.graph.len()]);
        Self { formula, calls, names: HashMap::new(), text: String::new(), spans, room: usize::MAX }
    }

    fn statements(&mut self) {
        let Formula { graph, outputs, spatial_calls, .. } = self.formula;
        let mut readers = vec![0; graph.len()];
        outputs.iter().for_each(|output| readers[output.node.index()] += 1);
        let mut is_called = vec![false; spatial_calls.len()];
        for id in graph.ids().rev() {
            let args = match self.calls[id.index()] {
                _ if readers[id.index()] == 0 => continue,
                Some((call, _)) if std::mem::replace(&mut is_called[call], true) => continue,
                Some((call, _)) => &spatial_calls[call].args,
                None => &graph[id].args,
            };
            args.iter().for_each(|arg| readers[arg.index()] += 1);
        }
        let live = Vec::from_iter(graph.ids().filter(|id| readers[id.index()] > 0));
        let tail_of = |id: &NodeId| if let Op::Tail(tail) = graph[*id].op { Some(tail) } else { None };
        let tails = BTreeSet::from_iter(live.iter().filter_map(tail_of));
        for id in live {
            match self.calls[id.index()].map(|(call, _)| &spatial_calls[call]) {
                Some(call) if call.results.len() > 1 => {
                    let key = (call.results[0], true);
                    if !self.names.contains_key(&key) {
                        self.bind(key, |this| this.call(call.operation, &call.args));
                        call.results.iter().for_each(|result| self.spans[result.index()] = self.spans[key.0.index()]);
                    }
                }
                _ if readers[id.index()] > 1 && !self.is_short(id) => {
                    self.bind((id, false), |this| this.expression(id, Tightness::Choice));
                }
                _ => {}
            }
        }
        let groups = self.formula.output_groups();
        let is_bare = groups.len() == 1 && self.text.is_empty();
        for group in groups {
            let first = &outputs[group.start];
            if !is_bare {
                self.text += &format!("out {} = ", first.name);
            }
            match first.component {
                Some(component) => {
                    self.triple(component.of, &Vec::from_iter(outputs[group].iter().map(|output| output.node)), false)
                }
                None => self.expression(first.node, Tightness::Choice),
            }
            self.text.push('\n');
        }
        tails.into_iter().for_each(|tail| self.explain(tail));
    }

    fn is_short(&self, id: NodeId) -> bool {
        let node = &self.formula.graph[id];
        let is_literal = |arg: &NodeId| matches!(self.formula.graph[*arg].op, Op::Literal(_));
        node.args.iter().all(is_literal) || node.op == Op::Negate && self.is_short(node.args[0])
    }

    fn explain(&mut self, tail: Tail) {
        let (name, quotient) = tail.definition();
        self.text += &format!("# {name}(x) is {quotient}, or its limit at 0\n");
    }

    fn bind(&mut self, key: (NodeId, bool), value: impl FnOnce(&mut Self)) {
        let Formula { inputs, outputs, bindings, .. } = self.formula;
        let is_free = |name: &String| {
            let mut taken = inputs.iter().map(|input| &input.name).chain(outputs.iter().map(|output| &output.name));
            !taken.any(|taken| taken == name) && !self.names.values().any(|taken| taken == name)
        };
        let own = bindings.iter().filter(|binding| (binding.node, false) == key).map(|binding| binding.name.clone());
        let name = own.chain((1..).map(|count| format!("t{count}"))).find(is_free).expect("there is no last number");
        self.text += &format!("let {name} = ");
        let start = self.text.len();
        value(self);
        self.spans[key.0.index()] = Some(Span { start, end: self.text.len() });
        self.text.push('\n');
        self.names.insert(key, name);
    }

    /// In brackets if it holds together less than `least`.
    fn expression(&mut self, id: NodeId, least: Tightness) {
        if let Some(name) = self.names.get(&(id, false)) {
            return self.text.push_str(name);
        }
        if self.text.len() >= self.room {
            return;
        }
        let is_bracketed = self.tightness(id) < least;
        self.text += if is_bracketed { "(" } else { "" };
        let start = self.text.len();
        self.operation(id);
        self.spans[id.index()].get_or_insert(Span { start, end: self.text.len() });
        self.text += if is_bracketed { ")" } else { "" };
    }

    fn tightness(&self, id: NodeId) -> Tightness {
        match self.formula.graph[id].op {
            _ if self.calls[id.index()].is_some() => Tightness::Atom,
            Op::If | Op::Not => Tightness::Choice,
            Op::Integer(IntegerOp::Gcd | IntegerOp::Choose) => Tightness::Atom,
            Op::Compare(_) | Op::Integer(_) => Tightness::Comparison,
            Op::Add | Op::Subtract => Tightness::Sum,
            Op::Multiply | Op::Divide | Op::Remainder | Op::Negate => Tightness::Product,
            Op::Call(Builtin::Pow) => Tightness::Power,
            _ => Tightness::Atom,
        }
    }

    fn operation(&mut self, id: NodeId) {
        use Tightness::*;
        let Formula { graph, inputs, spatial_calls, .. } = self.formula;
        if let Some((call, axis)) = self.calls[id.index()].map(|(call, axis)| (&spatial_calls[call], axis)) {
            return match call.operation.result() {
                Some(of) => {
                    self.whole_result(call, true);
                    self.text += &format!(".{}", of.axes()[axis]);
                }
                None => self.call(call.operation, &call.args),
            };
        }
        let args = &graph[id].args;
        let is_always = |arm: usize, truth: bool| graph[args[arm]].op == Op::Literal(Literal::Bool(truth));
        let mut joined = |parts: &[(&str, usize, Tightness)]| {
            for &(before, arg, least) in parts {
                self.text += before;
                self.expression(args[arg], least);
            }
        };
        match &graph[id].op {
            Op::Negate => joined(&[("-", 0, Product)]),
            Op::Add => joined(&[("", 0, Sum), (" + ", 1, Product)]),
            Op::Subtract => joined(&[("", 0, Sum), (" - ", 1, Product)]),
            Op::Multiply => joined(&[("", 0, Product), (" * ", 1, Power)]),
            Op::Divide => joined(&[("", 0, Product), (" / ", 1, Power)]),
            Op::Remainder => joined(&[("", 0, Product), (" % ", 1, Power)]),
            Op::Call(Builtin::Pow) => joined(&[("", 0, Atom), ("^", 1, Atom)]),
            Op::Compare(comparison) => joined(&[("", 0, Sum), (&format!(" {} ", comparison.symbol()), 1, Sum)]),
            Op::Not => joined(&[("not ", 0, Atom)]),
            Op::If if graph[id].ty == Scalar::Bool && is_always(2, false) => {
                joined(&[("", 0, Comparison), (" and ", 1, Comparison)])
            }
            Op::If if graph[id].ty == Scalar::Bool && is_always(1, true) => {
                joined(&[("", 0, Comparison), (" or ", 2, Comparison)])
            }
            Op::If => joined(&[("if ", 0, Comparison), (" then ", 1, Comparison), (" else ", 2, Choice)]),
            Op::Call(builtin) => self.applied(builtin.name(), args),
            Op::Tail(tail) => self.applied(tail.definition().0, args),
            Op::Integer(call @ (IntegerOp::Gcd | IntegerOp::Choose)) => self.applied(call.spelling(), args),
            Op::Integer(operator) => joined(&[("", 0, Sum), (&format!(" {} ", operator.spelling()), 1, Sum)]),
            Op::Table(table) => self.applied(&table.name, args),
            Op::Root(equation) => self.solved(equation, args),
            Op::Bound(_) | Op::Close(_) => unreachable!("a loop is never printed"),
            &Op::Input(index) => {
                let (name, component) = (&inputs[index].name, inputs[index].component);
                self.text += &component.map_or(name.clone(), |component| component.of_name(name));
            }
            Op::Literal(literal) => self.text += &literal.text(),
        }
    }

    fn solved(&mut self, equation: &Equation, args: &[NodeId]) {
        let mut inner = equation.formula.clone();
        inner.inputs[0].name = "unknown".to_owned();
        for (input, &arg) in inner.inputs[1..].iter_mut().zip(args) {
            let start = self.text.len();
            self.expression(arg, Tightness::Atom);
            input.name = self.text.split_off(start);
        }
        let Interval { low, high, .. } = equation.range;
        let residual = inner.quoted(inner.outputs[0].node).unwrap_or("...".to_owned());
        self.text += &format!("solve(unknown in {low}..{high}, {residual} == 0)");
    }

    fn applied(&mut self, name: &str, args: &[NodeId]) {
        self.text += name;
        for (place, &arg) in args.iter().enumerate() {
            self.text += if place == 0 { "(" } else { ", " };
            self.expression(arg, Tightness::Choice);
        }
        self.text.push(')');
    }

    fn triple(&mut self, of: Triple, parts: &[NodeId], is_operand: bool) {
        let call = self.calls[parts[0].index()].map(|(call, _)| &self.formula.spatial_calls[call]);
        match (self.formula.whole_input(parts), call) {
            (Some(input), _) => self.text += &input.name,
            (_, Some(call)) if call.results == parts => self.whole_result(call, is_operand),
            _ => self.applied(of.name(), parts),
        }
    }

    fn whole_result(&mut self, call: &SpatialCall, is_operand: bool) {
        if let Some(name) = self.names.get(&(call.results[0], true)) {
            self.text += name;
        } else if self.text.len() < self.room {
            self.text += if is_operand { "(" } else { "" };
            self.call(call.operation, &call.args);
            self.text += if is_operand { ")" } else { "" };
        }
    }

    fn call(&mut self, operation: Spatial, mut args: &[NodeId]) {
        let (before, between, after) = match operation {
            Spatial::Add => (String::new(), " + ", ""),
            Spatial::Subtract => (String::new(), " - ", ""),
            Spatial::Multiply | Spatial::Scale => (String::new(), " * ", ""),
            Spatial::Divide => (String::new(), " / ", ""),
            Spatial::Negate => ("-".to_owned(), "", ""),
            _ => (format!("{}(", spatial_name(operation)), ", ", ")"),
        };
        for (place, shape) in operation.parameters().iter().enumerate() {
            self.text += if place == 0 { &before } else { between };
            let (own, rest) = args.split_at(if shape.is_some() { 3 } else { 1 });
            match shape {
                Some(of) => self.triple(*of, own, after.is_empty()),
                None => self.expression(own[0], Tightness::Power),
            }
            args = rest;
        }
        self.text += after;
    }
}
