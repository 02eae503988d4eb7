//! Makes a formula of the terms that were picked from an e-graph.

use egg::{Id, Language};
use num_traits::{One, Signed};

use super::import::Imported;
use super::term::{ENode, HALF, Head, Rational};
use crate::base::graph::{Comparison, NodeId, Scalar};
use crate::formula::elaborate::SHORTEST;
use crate::formula::{Binding, Builtin, Formula, Literal, Op, Spatial, Tolerance};
use crate::verify::reference::Reference;
use crate::verify::{Hold, holds};

/// A fraction that takes more decimal places than this reads better as a fraction.
const MOST_PLACES: u32 = 18;

/// Terms with their classes, in which a child is the place of an earlier term.
#[derive(Default)]
pub struct Picked {
    pub terms: Vec<(Id, ENode)>,
    pub roots: Vec<Id>,
}

/// A sign and an inversion wait for a sum or a product that takes them for nothing.
#[derive(Clone)]
struct Pending {
    nodes: Vec<NodeId>,
    is_negated: bool,
    is_inverted: bool,
    number: Option<Rational>,
}

impl From<Vec<NodeId>> for Pending {
    fn from(nodes: Vec<NodeId>) -> Self {
        Self { nodes, is_negated: false, is_inverted: false, number: None }
    }
}

struct Exporter<'a> {
    imported: &'a Imported<'a>,
    form: Formula,
    /// Each node that decides a jump, with the slack that the source gave it.
    deciders: Vec<(NodeId, Hold)>,
    has_lost_an_int: bool,
}

/// `None` if a whole number has become a float, or a jump has gained slack.
pub fn export(imported: &Imported, picked: &Picked) -> Option<Formula> {
    let Imported { source, classes, bound, .. } = imported;
    let mut exporter = Exporter { imported, form: source.emptied(), deciders: Vec::new(), has_lost_an_int: false };
    let mut values: Vec<Pending> = Vec::new();
    for (_, node) in &picked.terms {
        let args = Vec::from_iter(node.children().iter().map(|&child| values[usize::from(child)].clone()));
        let relation = node.children().first().map(|&first| picked.terms[usize::from(first)].1.head);
        values.push(exporter.value(node.head, &args, relation));
    }
    for (binding, class) in source.bindings.iter().zip(bound) {
        let is_bound = |(own, _): &(&(Id, ENode), &Pending)| class.is_some_and(|class| classes.find(class) == own.0);
        for (_, value) in picked.terms.iter().zip(&values).filter(is_bound) {
            if let (&[node], false) = (&value.nodes[..], value.is_negated || value.is_inverted) {
                exporter.form.bindings.push(Binding { node, ..binding.clone() });
            }
        }
    }
    let outputs = Vec::from_iter(picked.roots.iter().flat_map(|&root| exporter.settled(&values[usize::from(root)])));
    let Exporter { form, deciders, has_lost_an_int, .. } = exporter;
    let keeps_type = |(output, &node): (&crate::formula::Output, &NodeId)| {
        source.graph[output.node].ty == Scalar::Float
            || output.ty == Scalar::Float
            || form.graph[node].ty != Scalar::Float
    };
    if has_lost_an_int || !source.outputs.iter().zip(&outputs).all(keeps_type) {
        return None;
    }
    let mut whole = form.clone();
    whole.outputs = source.outputs.clone();
    whole.outputs.iter_mut().zip(&outputs).for_each(|(output, &node)| output.node = node);
    let holds = holds(&Reference::new(&whole));
    deciders
        .iter()
        .all(|&(node, old)| is_no_looser(holds[node.index()], old))
        .then(|| form.with_outputs(source, &outputs))
}

fn is_no_looser(new: Hold, old: Hold) -> bool {
    match (new, old) {
        (Hold::Exact, _) | (Hold::Inherited, Hold::Default) => true,
        (Hold::Within(new), Hold::Within(old)) => new.meet(old) == new,
        (Hold::Within(new), Hold::Default) => new.meet(Tolerance::DEFAULT) == new,
        _ => new == old,
    }
}

impl Exporter<'_> {
    /// `first` is the head of its first child.
    fn value(&mut self, head: Head, args: &[Pending], first: Option<Head>) -> Pending {
        match (head, args) {
            (Head::Number(number), _) => {
                let size = self.size_of(number);
                return Pending { is_negated: number.is_negative(), number: Some(number), ..vec![size].into() };
            }
            (Head::Add, [a, b]) => return self.sum(a, b),
            (Head::Multiply, [a, b]) if b.number.is_some() => return self.product(b, a),
            (Head::Multiply, [a, b]) => return self.product(a, b),
            (Head::Power, [base, exponent @ Pending { number: Some(number), .. }]) => {
                return self.power(base, exponent.nodes[0], *number);
            }
            _ => {}
        }
        let nodes = Vec::from_iter(args.iter().flat_map(|arg| self.settled(arg)));
        let (tables, form) = (&self.imported.classes.analysis, &mut self.form);
        Pending::from(match (head, first) {
            (Head::Pi, _) => vec![form.apply(Op::Literal(Literal::Pi), &[])],
            (Head::Input(index), _) => vec![form.graph.add(Op::Input(index), &[], form.inputs[index].ty, form.span)],
            (Head::Compare, Some(Head::Relation(index))) => {
                let relation = tables.relations[index];
                self.deciders.extend(nodes.iter().copied().zip(relation.holds));
                form.slacks.extend(nodes.iter().zip(relation.slacks).filter_map(|(&side, slack)| Some((side, slack?))));
                vec![form.apply(Op::Compare(relation.comparison), &nodes)]
            }
            (Head::Opaque(index), _) => {
                let opaque = &tables.opaque[index];
                let types = Vec::from_iter(nodes.iter().map(|&node| form.graph[node].ty));
                let ty = if nodes.is_empty() { opaque.ty } else { opaque.op.result(&types) };
                self.has_lost_an_int |= ty == Scalar::Float && opaque.ty == Scalar::Int;
                self.deciders.extend(nodes.iter().copied().zip(opaque.holds.iter().copied()));
                vec![form.graph.add(opaque.op.clone(), &nodes, ty, form.span)]
            }
            (Head::Axis(_, axis), _) => vec![nodes[axis]],
            (Head::Spatial(operation), _) => form.call(operation, &nodes),
            (Head::UnitScale, _) => vec![unit_scale(form, &nodes)],
            _ => head.op().map_or(nodes.clone(), |op| vec![form.apply(op, &nodes)]),
        })
    }

    /// The literal, or the quotient of two, that is a number without its sign.
    fn size_of(&mut self, number: Rational) -> NodeId {
        let (over, under) = (i128::from(number.numer().abs()), i128::from(*number.denom()));
        let Some(places) = (0..=MOST_PLACES).find(|&places| 10_i128.pow(places) % under == 0) else {
            let parts = [over, under].map(|part| self.form.decimal(&part.to_string()));
            return self.form.apply(Op::Divide, &parts);
        };
        let (scale, width) = (10_i128.pow(places), places as usize);
        let (whole, fraction) = (over / under, over % under * (scale / under));
        self.form.decimal(&if places == 0 { whole.to_string() } else { format!("{whole}.{fraction:0width$}") })
    }

    fn upright(&mut self, value: &Pending) -> NodeId {
        if !value.is_inverted {
            return value.nodes[0];
        }
        let one = self.form.number(1.0);
        self.form.apply(Op::Divide, &[one, value.nodes[0]])
    }

    fn settled(&mut self, value: &Pending) -> Vec<NodeId> {
        if !value.is_negated && !value.is_inverted {
            return value.nodes.clone();
        }
        let size = self.upright(value);
        vec![if value.is_negated { self.form.apply(Op::Negate, &[size]) } else { size }]
    }

    fn sum(&mut self, a: &Pending, b: &Pending) -> Pending {
        let (a, b) =
            if (a.is_negated, a.number.is_some()) > (b.is_negated, b.number.is_some()) { (b, a) } else { (a, b) };
        let (op, parts) =
            (if a.is_negated == b.is_negated { Op::Add } else { Op::Subtract }, [a, b].map(|part| self.upright(part)));
        Pending { is_negated: a.is_negated, ..vec![self.form.apply(op, &parts)].into() }
    }

    /// A number comes first.
    fn product(&mut self, a: &Pending, b: &Pending) -> Pending {
        let (is_negated, mut parts) = (a.is_negated != b.is_negated, [a.nodes[0], b.nodes[0]]);
        let op = match (a.number.map(|number| number.abs()), a.is_inverted, b.is_inverted) {
            (Some(size), ..) if size.is_one() => return Pending { is_negated, number: None, ..b.clone() },
            (Some(size), _, false) if size.numer().is_one() => {
                parts = [b.nodes[0], self.size_of(size.recip())];
                Op::Divide
            }
            (_, true, false) => {
                parts.reverse();
                Op::Divide
            }
            (_, false, true) => Op::Divide,
            _ => Op::Multiply,
        };
        Pending { is_negated, is_inverted: a.is_inverted && b.is_inverted, ..vec![self.form.apply(op, &parts)].into() }
    }

    /// `size` is the node for the exponent without its sign.
    fn power(&mut self, base: &Pending, size: NodeId, exponent: Rational) -> Pending {
        let base = if exponent.is_integer() { base.clone() } else { self.settled(base).into() };
        let x = base.nodes[0];
        let node = match exponent.abs() {
            size if size == HALF => self.form.apply(Op::Call(Builtin::Sqrt), &[x]),
            size if size.is_one() => x,
            size if size == 2.into() && self.form.graph[x].ty == Scalar::Int => self.form.apply(Op::Multiply, &[x, x]),
            _ if exponent.is_negative() && !exponent.is_integer() => {
                let exponent = self.form.apply(Op::Negate, &[size]);
                return vec![self.form.apply(Op::Call(Builtin::Pow), &[x, exponent])].into();
            }
            _ => self.form.apply(Op::Call(Builtin::Pow), &[x, size]),
        };
        let (is_negated, is_inverted) =
            (base.is_negated && exponent.numer() % 2 != 0, base.is_inverted != exponent.is_negative());
        Pending { is_negated, is_inverted, ..vec![node].into() }
    }
}

pub fn unit_scale(form: &mut Formula, vector: &[NodeId]) -> NodeId {
    let (length, [shortest, zero, one]) =
        (form.call(Spatial::Length, vector)[0], [SHORTEST, 0.0, 1.0].map(|x| form.number(x)));
    let (is_short, inverse) =
        (form.apply(Op::Compare(Comparison::Less), &[length, shortest]), form.apply(Op::Divide, &[one, length]));
    form.apply(Op::If, &[is_short, zero, inverse])
}
