//! Picks the terms that rounding to f32 harms least, by a running error bound at a few inputs.

use std::collections::BTreeMap;

use egg::{Id, Language};

use super::export::{self, Picked};
use super::import::Imported;
use super::prices::Prices;
use super::saturate::reachable;
use super::term::{ENode, Head, approximately};
use crate::base::float::{LARGEST, UNIT_ROUNDOFF, binade};
use crate::base::graph::{Node, NodeId, Scalar};
use crate::formula::{Builtin, Formula, Op};
use crate::verify::reference::{gather, rounding_bound, value};

const MOST_PASSES: usize = 12;
/// An error of up to this many roundings counts as none.
const HARMLESS_ROUNDINGS: f64 = 8.0;
/// The bits that count as lost where there is no value, or no digit of it is right.
const ALL_BITS: i32 = 48;
/// A bit that is lost at every input is as bad as this many more operations.
const OPERATIONS_FOR_A_BIT: f64 = 8.0;
/// Below this, a function that is zero at zero is little more than its argument.
const NEARLY_ZERO: f64 = 1e-3;

/// A value, and a bound on its error in f32.
type Rounded = (f64, f64);

struct Traced {
    class: Id,
    /// Its children are earlier places in the list.
    node: ENode,
    /// By component, and then by input.
    values: Vec<Vec<Rounded>>,
    size: f64,
    score: f64,
}

/// `bares_zeros` writes a function that reaches zero as its argument times a tail, so that such factors can cancel.
pub fn steadiest(imported: &Imported, prices: Prices, points: &[Vec<f64>], bares_zeros: bool) -> Option<Picked> {
    let classes = &imported.classes;
    let live = reachable(classes, &imported.roots);
    let mut tracer = Tracer { imported, prices, points, bares_zeros, written_out: BTreeMap::new() };
    let (mut all, mut best) = (Vec::<Traced>::new(), vec![None; classes.nodes().len()]);
    let mut tried = BTreeMap::new();
    for _ in 0..MOST_PASSES {
        let before = all.len();
        for (class, term) in live.iter().flat_map(|&id| classes[id].iter().map(move |node| (id, node))) {
            if term.any(|child| best[usize::from(child)].is_none()) {
                continue;
            }
            let node = term.map_children(|child| best[usize::from(child)].unwrap_or_default());
            if tried.insert(*term, node) == Some(node) {
                continue;
            }
            let traced = tracer.traced(class, node, &all);
            if best[usize::from(class)].is_none_or(|known| traced.score < all[usize::from(known)].score) {
                best[usize::from(class)] = Some(Id::from(all.len()));
                all.push(traced);
            }
        }
        if all.len() == before {
            break;
        }
    }
    let roots = imported.roots.iter().map(|&root| best[usize::from(classes.find(root))]).collect::<Option<Vec<_>>>()?;
    Some(needed(&all, &roots))
}

fn needed(all: &[Traced], roots: &[Id]) -> Picked {
    let mut is_needed = vec![false; all.len()];
    roots.iter().for_each(|&root| is_needed[usize::from(root)] = true);
    for (place, traced) in all.iter().enumerate().rev() {
        if is_needed[place] {
            traced.node.for_each(|child| is_needed[usize::from(child)] = true);
        }
    }
    let (mut terms, mut places) = (Vec::new(), Vec::new());
    for (traced, is_needed) in all.iter().zip(is_needed) {
        places.push(Id::from(terms.len()));
        terms.extend(is_needed.then(|| (traced.class, traced.node.map_children(|child| places[usize::from(child)]))));
    }
    Picked { terms, roots: roots.iter().map(|&root| places[usize::from(root)]).collect() }
}

struct Tracer<'a> {
    imported: &'a Imported<'a>,
    prices: Prices<'a>,
    points: &'a [Vec<f64>],
    bares_zeros: bool,
    /// The arithmetic of each operation on vectors, with its results.
    written_out: BTreeMap<Head, (Formula, Vec<NodeId>)>,
}

impl Tracer<'_> {
    fn traced(&mut self, class: Id, node: ENode, all: &[Traced]) -> Traced {
        let children = Vec::from_iter(node.children().iter().map(|&child| &all[usize::from(child)]));
        let args = Vec::from_iter(children.iter().flat_map(|child| child.values.iter().map(Vec::as_slice)));
        let (tables, facts) = (&self.imported.classes.analysis, self.imported.classes[class].data);
        let at_each = |value: &dyn Fn(&[f64]) -> Rounded| vec![self.points.iter().map(|point| value(point)).collect()];
        let is_inversion = node.head == Head::Power && children[1].node.head == Head::Number(super::term::MINUS_ONE);
        let values = match node.head {
            Head::Input(index) => at_each(&|point| (point[index], 0.0)),
            Head::Relation(_) => Vec::new(),
            _ if facts.is_constant
                && facts.range.width() <= facts.range.magnitude() * UNIT_ROUNDOFF
                && node.head.op().is_some()
                || matches!(node.head, Head::Number(_) | Head::Pi) =>
            {
                let value = facts.number.map_or(facts.range.middle(), approximately);
                at_each(&|_| (value, (f64::from(value as f32) - value).abs()))
            }
            // It becomes part of a division, so it neither rounds nor overflows.
            Head::Power if is_inversion => vec![args[0].iter().map(|&x| inverse(x)).collect()],
            Head::Alias(_) | Head::Pack(_) => args.iter().map(|arg| arg.to_vec()).collect(),
            Head::Axis(_, axis) => vec![args[axis].to_vec()],
            Head::Spatial(_) | Head::UnitScale => self.spatial(node.head, &args),
            Head::Compare => {
                let Head::Relation(index) = children[0].node.head else {
                    unreachable!("a comparison starts with its relation")
                };
                vec![self.applied(Op::Compare(tables.relations[index].comparison), Scalar::Bool, &args)]
            }
            Head::Opaque(index) => vec![self.applied(tables.opaque[index].op.clone(), tables.opaque[index].ty, &args)],
            Head::Multiply if children.iter().any(|child| child.node.head == Head::Number(super::term::MINUS_ONE)) => {
                vec![args[0].iter().zip(args[1]).map(|(a, b)| (a.0 * b.0, a.1 + b.1)).collect()]
            }
            head => vec![self.applied(head.op().expect("the rest are functions of numbers"), Scalar::Float, &args)],
        };
        let is_hidden_zero = self.bares_zeros && is_odd(node.head) && args[0].iter().any(|x| x.0.abs() < NEARLY_ZERO);
        let price =
            self.prices.own(&self.imported.classes, &node.map_children(|child| all[usize::from(child)].class)).0;
        let own = 0.1 + if is_hidden_zero { f64::from(ALL_BITS) } else { price };
        let size = if facts.is_constant {
            0.01 + children.iter().map(|child| child.size).sum::<f64>()
        } else {
            own + children.iter().map(|child| child.size).sum::<f64>()
        };
        let lost: i32 = values.iter().flatten().map(|&value| bits_lost(value)).sum();
        let score = size + OPERATIONS_FOR_A_BIT * f64::from(lost) / self.points.len() as f64;
        Traced { class, node, values, size, score }
    }

    fn applied(&self, op: Op, ty: Scalar, args: &[&[Rounded]]) -> Vec<Rounded> {
        let node = Node { op, args: Vec::new(), ty, span: Default::default() };
        let at = |point: usize| std::array::from_fn(|place| args.get(place).map_or((0.0, 0.0), |arg| arg[point]));
        (0..self.points.len()).map(|point| rounded(&node, args.len(), at(point))).collect()
    }

    fn spatial(&mut self, head: Head, args: &[&[Rounded]]) -> Vec<Vec<Rounded>> {
        let (form, results) = self.written_out.entry(head).or_insert_with(|| {
            let mut form = Formula { inputs: Vec::new(), condition: None, ..self.imported.source.clone() }.emptied();
            let inputs = Vec::from_iter((0..args.len()).map(|index| form.apply(Op::Input(index), &[])));
            let results = match head {
                Head::Spatial(operation) => form.call(operation, &inputs),
                _ => vec![export::unit_scale(&mut form, &inputs)],
            };
            (form, results)
        });
        let mut columns = vec![Vec::new(); results.len()];
        for point in 0..self.points.len() {
            let mut values = Vec::from_iter(args.iter().map(|arg| arg[point]));
            for node in form.graph.ids().skip(args.len()).map(|id| &form.graph[id]) {
                let [own, errors] =
                    [gather(node, |arg| values[arg.index()].0), gather(node, |arg| values[arg.index()].1)];
                values.push(rounded(node, node.args.len(), std::array::from_fn(|place| (own[place], errors[place]))));
            }
            columns.iter_mut().zip(results.iter()).for_each(|(column, result)| column.push(values[result.index()]));
        }
        columns
    }
}

fn is_odd(head: Head) -> bool {
    use Builtin::*;
    matches!(head, Head::Call(Sin | Sind | Tan | Tand | Asin | Asind | Atan | Atand | Sinh | Tanh))
}

fn rounded(node: &Node<Op>, count: usize, args: [Rounded; 3]) -> Rounded {
    let (values, errors) = (args.map(|arg| arg.0), args.map(|arg| arg.1));
    let result = value(&node.op, &values[..count]);
    (result, if result.abs() > LARGEST { f64::INFINITY } else { rounding_bound(node, values, errors, result) })
}

fn inverse((x, error): Rounded) -> Rounded {
    (
        crate::formula::value::divide(1.0, x),
        if error < x.abs() { error / (x.abs() * (x.abs() - error)) } else { f64::INFINITY },
    )
}

fn bits_lost((value, error): Rounded) -> i32 {
    match error / (value.abs() * UNIT_ROUNDOFF * HARMLESS_ROUNDINGS) {
        _ if value.is_nan() => 2 * ALL_BITS,
        _ if error <= f64::from(f32::MIN_POSITIVE) && value == 0.0 => 0,
        excess if excess.is_nan() => ALL_BITS,
        excess => (binade(excess) + 1).clamp(0, ALL_BITS),
    }
}
