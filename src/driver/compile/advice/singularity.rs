//! Finds the part of a formula that is nearly zero where it goes wrong, and keeps the inputs away from there.

use crate::base::decimal::{number, short_decimal};
use crate::base::float::to_f32;
use crate::base::graph::{Comparison, NodeId, Scalar};
use crate::driver::figures;
use crate::formula::value::values_at;
use crate::formula::{Builtin, Formula, Op, Spatial};
use crate::verify::Verifier;
use crate::verify::behaviour::ordinary_point;

const ORDINARY_POINTS: usize = 65;
/// The first margin is about this part of a value's usual size, and each further one is ten times as wide.
const FIRST_MARGIN: f64 = 0.01;
/// A wider one would leave out much of what the user asked for.
const WIDEST_MARGIN: f64 = 0.5;

/// A formula, with nodes added for the values whose zeros are its singular points.
pub struct Suspects {
    formula: Formula,
    /// Those that make an operation singular come first, then sums that cancel, then the outputs and inputs.
    ranks: [Vec<NodeId>; 3],
    /// The value of each node at some ordinary inputs.
    ordinary: Vec<Vec<f64>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Singularity {
    Zero(NodeId),
    /// An input, and whether it is the upper end of its range.
    End(usize, bool),
}

#[derive(Clone, Copy)]
pub struct Exclusion {
    pub cause: Singularity,
    margin: f64,
}

impl Suspects {
    pub fn new(verifier: &Verifier) -> Self {
        let (reference, mut formula) = (verifier.sampler.reference(), verifier.formula.clone());
        let is_needed = formula.graph.needed_by(formula.outputs.iter().map(|output| output.node));
        let outputs = formula.outputs.iter().filter(|output| !output.is_exact());
        let lengths = formula.spatial_results(|operation| operation == Spatial::Length);
        let mut ranks = [Vec::new(), Vec::new(), Vec::from_iter(outputs.map(|output| output.node))];
        for (id, node) in reference.nodes().filter(|(id, _)| is_needed[id.index()] && !reference.is_constant(*id)) {
            match node.op {
                _ if lengths[id.index()].is_some() => ranks[0].push(id),
                Op::Add | Op::Subtract => ranks[1].push(id),
                Op::Input(_) if node.ty != Scalar::Bool => ranks[2].insert(0, id),
                _ => ranks[0].extend(singular_part(&mut formula, &node.op, &node.args)),
            }
        }
        let values = |variant: usize| values_at(&formula, &ordinary_point(verifier.sampler.space(), variant));
        Self { ordinary: (0..ORDINARY_POINTS).map(values).collect(), formula, ranks }
    }

    /// The median of a node's sizes.
    pub fn usual_size(&self, node: NodeId) -> f64 {
        let mut sizes = Vec::from_iter(self.ordinary.iter().map(|values| values[node.index()].abs()));
        sizes.retain(|size| size.is_finite());
        sizes.sort_by(f64::total_cmp);
        sizes.get(sizes.len() / 2).copied().unwrap_or(0.0)
    }

    /// The narrowest exclusion that leaves out `point`. One of the `known` causes is the likeliest.
    pub fn excluding(&self, point: &[f64], known: &[Exclusion]) -> Option<Exclusion> {
        let values = values_at(&self.formula, point);
        let distance = |cause: Singularity| match cause {
            Singularity::Zero(node) => (values[node.index()].abs(), self.usual_size(node)),
            Singularity::End(index, is_upper) => {
                let (low, high) = (self.formula.inputs[index].low, self.formula.inputs[index].high);
                ((point[index] - if is_upper { high } else { low }).abs(), (high - low) / 2.0)
            }
        };
        let nearness = |cause: &Singularity| distance(*cause).0 / distance(*cause).1;
        let nearest = |causes: Vec<Singularity>, most: f64| {
            causes.into_iter().filter(|cause| nearness(cause) < most).min_by(|a, b| nearness(a).total_cmp(&nearness(b)))
        };
        let simplest = |node: NodeId| {
            let is_needed = self.formula.graph.needed_by([node]);
            let inputs = self.formula.graph.ids().filter(|id| is_needed[id.index()]);
            let inputs = inputs.filter_map(|id| {
                if let Op::Input(index) = self.formula.graph[id].op { Some((index, id)) } else { None }
            });
            let &[(index, input)] = Vec::from_iter(inputs).as_slice() else { return Singularity::Zero(node) };
            let ends = [false, true].map(|is_upper| Singularity::End(index, is_upper));
            let end = nearest(ends.to_vec(), FIRST_MARGIN).filter(|_| self.formula.inputs[index].component.is_none());
            end.or(nearest(vec![Singularity::Zero(input)], FIRST_MARGIN)).unwrap_or(Singularity::Zero(node))
        };
        let of_rank = |nodes: &Vec<NodeId>| {
            let quotable = Vec::from_iter(nodes.iter().copied().filter(|&node| self.formula.quoted(node).is_some()));
            let least = nearness(&nearest(quotable.iter().copied().map(Singularity::Zero).collect(), FIRST_MARGIN)?);
            // A square or a cube is nearer to zero than its base, which is the better one to name.
            let most = pxfm::f_cbrt(least).min(FIRST_MARGIN);
            quotable.into_iter().find(|&node| nearness(&Singularity::Zero(node)) <= most).map(simplest)
        };
        let widened = nearest(known.iter().map(|exclusion| exclusion.cause).collect(), WIDEST_MARGIN);
        let cause = self.ranks.iter().find_map(of_rank).or(widened)?;
        let (distance, usual) = distance(cause);
        let margin = decade(FIRST_MARGIN * usual).max(10.0 * decade(1.01 * distance));
        (margin <= WIDEST_MARGIN * usual || distance == 0.0).then_some(Exclusion { cause, margin })
    }

    pub fn restricted(&self, exclusions: &[Exclusion]) -> Formula {
        let mut formula = self.formula.clone();
        for &Exclusion { cause, margin } in exclusions {
            match cause {
                Singularity::End(index, is_upper) => {
                    let input = &mut formula.inputs[index];
                    let (end, inward) = if is_upper { (&mut input.high, -1.0) } else { (&mut input.low, 1.0) };
                    let margin = if input.ty == Scalar::Float { margin } else { margin.ceil() };
                    let moved = short_decimal(*end + inward * margin, margin / 100.0);
                    *end = if input.ty == Scalar::Float { to_f32(moved) } else { moved };
                }
                Singularity::Zero(node) => {
                    let sides = [formula.apply(Op::Call(Builtin::Abs), &[node]), formula.number(margin)];
                    let test = formula.apply(Op::Compare(Comparison::Greater), &sides);
                    formula.require(test, "");
                }
            }
        }
        formula.with_outputs(&self.formula, &Vec::from_iter(self.formula.outputs.iter().map(|output| output.node)))
    }

    /// `` `x - 3` is near 0 ``.
    pub fn describe(&self, cause: Singularity) -> String {
        match cause {
            Singularity::Zero(node) => format!("`{}` is near 0", self.formula.quoted(node).unwrap_or_default()),
            Singularity::End(index, is_upper) => {
                let input = &self.formula.inputs[index];
                format!(
                    "`{}` is near {}",
                    input.name,
                    figures::value(if is_upper { input.high } else { input.low }, input.ty)
                )
            }
        }
    }

    /// What to write in a `where`, unless it changes a range.
    pub fn condition(&self, Exclusion { cause, margin }: Exclusion) -> Option<String> {
        let Singularity::Zero(node) = cause else { return None };
        let is_size = matches!(self.formula.graph[node].op, Op::Call(Builtin::Abs | Builtin::Hypot | Builtin::Sqrt));
        let text = self.formula.quoted(node)?;
        Some(format!("{} > {}", if is_size { text } else { format!("abs({text})") }, number(margin)))
    }
}

/// The value that is zero where an operation has no value or no slope.
fn singular_part(formula: &mut Formula, op: &Op, args: &[NodeId]) -> Option<NodeId> {
    use Builtin::*;
    Some(match op {
        Op::Divide | Op::Remainder | Op::Call(Mod) => args[1],
        Op::Call(Ln | Log | Log2 | Log10 | Sqrt | Cbrt | Root) => args[0],
        // A whole power is smooth at zero, but a negative one is written with a sign.
        Op::Call(Pow)
            if !matches!(formula.graph[args[1]].op, Op::Literal(_)) || formula.graph[args[1]].ty == Scalar::Float =>
        {
            args[0]
        }
        Op::Call(Atan2 | Atan2d) => formula.apply(Op::Call(Hypot), args),
        Op::Call(Tan) => formula.apply(Op::Call(Cos), args),
        Op::Call(Tand) => formula.apply(Op::Call(Cosd), args),
        Op::Call(Asin | Acos | Asind | Acosd) => {
            let sides = [formula.number(1.0), formula.apply(Op::Call(Abs), args)];
            formula.apply(Op::Subtract, &sides)
        }
        _ => return None,
    })
}

/// The power of ten at or below a size.
pub fn decade(size: f64) -> f64 {
    format!("1e{}", pxfm::f_log10(size).floor()).parse().unwrap_or(0.0)
}
