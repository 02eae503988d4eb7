//! The e-graph, with the analysis that keeps each class's facts.

use egg::{Analysis, DidMerge, EGraph, Id, Language};

use super::facts::{self, ClassFacts};
use super::term::{ENode, Head, MINUS_ONE, Rational};
use crate::base::graph::{Comparison, Scalar};
use crate::base::interval::Interval;
use crate::formula::elaborate::SHORTEST;
use crate::formula::{Builtin, Op, Tolerance};
use crate::verify::Hold;

pub type Classes = EGraph<ENode, Tables>;

/// What the indices in heads stand for.
#[derive(Default)]
pub struct Tables {
    pub inputs: Vec<Interval>,
    pub opaque: Vec<OpaqueOp>,
    pub relations: Vec<Relation>,
    /// What is assumed in a branch that no input reaches may make different constants equal.
    pub is_contradictory: bool,
}

#[derive(Clone, PartialEq)]
pub struct OpaqueOp {
    pub op: Op,
    pub ty: Scalar,
    /// The slack that each argument has, if it decides a jump.
    pub holds: Vec<Hold>,
}

/// `<`, `<=`, `>` or `>=`, with the slack of each side.
#[derive(Clone, Copy, PartialEq)]
pub struct Relation {
    pub comparison: Comparison,
    pub holds: [Hold; 2],
    /// Those of the sides that algebra has set.
    pub slacks: [Option<Tolerance>; 2],
    /// How many functions have been taken off it.
    pub depth: u32,
}

/// The place of `entry`, which is added if it is new.
pub fn interned<T: PartialEq>(table: &mut Vec<T>, entry: T) -> usize {
    table.iter().position(|known| *known == entry).unwrap_or_else(|| {
        table.push(entry);
        table.len() - 1
    })
}

impl Tables {
    pub fn facts(&self, head: Head, args: &[ClassFacts]) -> ClassFacts {
        let range = match head {
            Head::Number(number) => return ClassFacts::of_number(number),
            Head::Input(index) => return ClassFacts::within(self.inputs[index]),
            Head::Relation(_) => return ClassFacts::within(Interval::ANY),
            Head::Pi => Interval::pi(),
            Head::Compare => Interval::TRUTH,
            Head::Alias(_) | Head::Axis(..) => args[0].range,
            Head::Pack(_) => args.iter().fold(Interval::EMPTY, |hull, arg| hull.hull(arg.range)),
            Head::Spatial(operation) => facts::spatial_range(operation, args),
            Head::UnitScale => Interval::new(0.0, 2.0 / SHORTEST),
            Head::Opaque(index) => facts::range_of(&self.opaque[index].op, args),
            _ => head.op().map_or(Interval::ANY, |op| facts::range_of(&op, args)),
        };
        ClassFacts::of_result(head, range, args)
    }
}

impl Analysis<ENode> for Tables {
    type Data = ClassFacts;

    fn make(classes: &mut Classes, node: &ENode, _: Id) -> ClassFacts {
        classes.analysis.facts(node.head, &classes.facts_of(node.children())[..node.len()])
    }

    fn merge(&mut self, own: &mut ClassFacts, other: ClassFacts) -> DidMerge {
        let differ = own.number.zip(other.number).is_some_and(|(own, other)| own != other);
        let merged = own.merge(other);
        self.is_contradictory |= differ || own.range.is_empty();
        if self.is_contradictory { DidMerge(false, false) } else { merged }
    }

    /// Every branch shares the constants, so their classes keep nothing that holds in only one.
    fn modify(classes: &mut Classes, id: Id) {
        if let Some(number) = classes[id].data.number.filter(|_| !classes.analysis.is_contradictory) {
            let leaf = classes.add(ENode::new(Head::Number(number), &[]));
            classes.union(id, leaf);
            classes[id].nodes.retain(|node| matches!(node.head, Head::Number(_)));
        } else if classes[id].data.is_constant {
            let mut nodes = classes[id].nodes.clone();
            nodes.retain(|node| node.all(|child| classes[child].data.is_constant));
            classes[id].nodes = nodes;
        }
    }
}

pub trait Building {
    fn facts_of(&self, ids: &[Id]) -> [ClassFacts; 3];

    /// In either order, if it commutes.
    fn existing(&self, node: ENode) -> Option<Id>;

    /// The caller sees to it that the term has a value.
    fn term(&mut self, head: Head, args: &[Id]) -> Id;

    fn number(&mut self, number: impl Into<Rational>) -> Id {
        self.term(Head::Number(number.into()), &[])
    }

    fn negated(&mut self, x: Id) -> Id {
        let factor = self.number(MINUS_ONE);
        self.term(Head::Multiply, &[factor, x])
    }

    fn power(&mut self, base: Id, exponent: impl Into<Rational>) -> Id {
        let exponent = self.number(exponent);
        self.term(Head::Power, &[base, exponent])
    }

    /// Adds both ways of writing a comparison.
    fn comparison(&mut self, relation: Relation, sides: [Id; 2]) -> Id;

    /// Takes on trust what `facts` add, unless they leave it no value.
    fn assume(&mut self, id: Id, facts: ClassFacts);

    /// Draws the conclusions that pass from a class down to its parts, and drops terms that would only breed more.
    fn settle(&mut self);
}

impl Building for Classes {
    fn facts_of(&self, ids: &[Id]) -> [ClassFacts; 3] {
        std::array::from_fn(|place| ids.get(place).map_or(ClassFacts::within(Interval::ANY), |&id| self[id].data))
    }

    fn existing(&self, node: ENode) -> Option<Id> {
        self.lookup(node).or_else(|| node.head.commutes().then(|| self.lookup(node.swapped()))?)
    }

    fn term(&mut self, head: Head, args: &[Id]) -> Id {
        let is = |place: usize, whole: i64| self[args[place]].data.whole() == Some(whole);
        match head {
            Head::Add if is(0, 0) => return args[1],
            Head::Add if is(1, 0) => return args[0],
            Head::Multiply if is(0, 1) || is(1, 0) => return args[1],
            Head::Multiply if is(1, 1) || is(0, 0) => return args[0],
            Head::Power if is(1, 1) => return args[0],
            _ => {}
        }
        let node = ENode::new(head, args);
        if let Some(known) = self.existing(node) {
            return known;
        }
        let id = self.add(node);
        if let Head::Pack(of) = head {
            for (axis, &part) in args.iter().enumerate() {
                let component = self.add(ENode::new(Head::Axis(of, axis), &[id]));
                self.union(component, part);
            }
        }
        id
    }

    fn comparison(&mut self, relation: Relation, [left, right]: [Id; 2]) -> Id {
        let Relation { comparison, holds: [a, b], slacks: [c, d], depth } = relation;
        let mirrored = Relation { comparison: comparison.mirrored(), holds: [b, a], slacks: [d, c], depth };
        let [forward, backward] = [(relation, left, right), (mirrored, right, left)].map(|(relation, left, right)| {
            let index = interned(&mut self.analysis.relations, relation);
            let relation = self.term(Head::Relation(index), &[]);
            self.term(Head::Compare, &[relation, left, right])
        });
        self.union(forward, backward);
        forward
    }

    fn assume(&mut self, id: Id, facts: ClassFacts) {
        let mut known = self[id].data;
        let is_possible =
            !(known.range.meet(facts.range).is_empty() || facts.is_nonzero && known.range == Interval::ZERO);
        if is_possible && !known.is_constant {
            known.merge(facts);
            self.set_analysis_data(id, known);
        }
    }

    fn settle(&mut self) {
        self.rebuild();
        for (id, node) in nodes(self) {
            if let Some(twin) = node.head.commutes().then(|| self.lookup(node.swapped())).flatten() {
                self.union(id, twin);
            }
            for part in nonzero_parts(self, id, node) {
                if !self[part].data.is_nonzero {
                    self.assume(part, ClassFacts { is_nonzero: true, ..self[part].data });
                }
            }
        }
        self.rebuild();
        for id in Vec::from_iter(self.classes().map(|class| class.id)) {
            let mut kept = self[id].nodes.clone();
            kept.retain(|node| !is_detour(self, id, node) && !is_repeat(&self[id].nodes, node));
            self[id].nodes = kept;
        }
    }
}

/// Each with its class.
pub fn nodes(classes: &Classes) -> Vec<(Id, ENode)> {
    classes.classes().flat_map(|class| class.iter().map(|&node| (class.id, node))).collect()
}

fn nonzero_parts(classes: &mut Classes, id: Id, node: ENode) -> Vec<Id> {
    use Builtin::*;
    let args = node.children();
    match node.head {
        Head::Call(Tan) => vec![classes.term(Head::Call(Cos), args)],
        Head::Call(Tand) => vec![classes.term(Head::Call(Cosd), args)],
        _ if !classes[id].data.is_nonzero => Vec::new(),
        Head::Power if classes[args[1]].data.is_nonzero => vec![args[0]],
        Head::Multiply | Head::Call(Abs | Cbrt | Sin | Sind | Sinh | Tanh) => args.to_vec(),
        _ => Vec::new(),
    }
}

/// Whether a term only undoes what its argument did to this very class, as in `2 * (x / 2)`.
fn is_detour(classes: &Classes, id: Id, node: &ENode) -> bool {
    let leads_back = |child: Id| {
        let is_larger = classes[child].data.size > classes[id].data.size;
        child == id || is_larger && classes[child].iter().any(|inner| inner.children().contains(&id))
    };
    matches!(node.head, Head::Add | Head::Multiply | Head::Power) && node.any(leads_back)
}

fn is_repeat(sorted: &[ENode], node: &ENode) -> bool {
    node.head.commutes() && node.swapped() < *node && sorted.binary_search(&node.swapped()).is_ok()
}
