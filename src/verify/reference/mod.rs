//! The exact value of a formula as written.
//!
//! Values are computed in f64, each with a *doubt*: a first-order bound on its error. The same rules with f32's
//! precision give a value's *noise*. Where the doubt is too large, [`Reference::precisely`] uses as many bits as needed.

mod batch;
mod bounds;
mod precise;
mod single;
mod spread;

pub use crate::formula::jumps::{Arguments, Seam, has_seam, is_step, nearest_step};
pub use crate::formula::value::{value, values_at};
pub use batch::Batch;
pub use bounds::{bounded, literal_error, rounding_bound};
pub use spread::{selects, spread};

use crate::base::graph::{Node, NodeId};
use crate::formula::{Formula, Op};

/// A formula, ready to be evaluated.
pub struct Reference<'a> {
    pub formula: &'a Formula,
    /// The nodes that the outputs and the `where` need, arguments first.
    pub order: Vec<NodeId>,
    constant: Vec<bool>,
}

impl<'a> Reference<'a> {
    pub fn new(formula: &'a Formula) -> Self {
        let graph = &formula.graph;
        let outputs = formula.outputs.iter().map(|output| output.node);
        let needed = graph.needed_by(outputs.chain(formula.condition.iter().map(|condition| condition.node)));
        let mut constant = vec![false; graph.len()];
        for id in graph.ids() {
            let node = &graph[id];
            constant[id.index()] =
                !matches!(node.op, Op::Input(_)) && node.args.iter().all(|arg| constant[arg.index()]);
        }
        Self { formula, order: graph.ids().filter(|id| needed[id.index()]).collect(), constant }
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = (NodeId, &'a Node<Op>)> {
        self.order.iter().map(|&id| (id, &self.formula.graph[id]))
    }

    pub fn is_constant(&self, id: NodeId) -> bool {
        self.constant[id.index()]
    }
}

#[inline]
pub fn gather(node: &Node<Op>, of: impl Fn(NodeId) -> f64) -> Arguments {
    std::array::from_fn(|index| node.args.get(index).map_or(0.0, |&arg| of(arg)))
}

/// The arguments that a node's value comes from: for an `if`, the condition and the chosen arm.
pub fn used_arguments(node: &Node<Op>, value_of: impl Fn(NodeId) -> f64) -> impl Iterator<Item = NodeId> {
    let condition = (node.op == Op::If).then(|| value_of(node.args[0]));
    let is_used = move |index: usize| condition.is_none_or(|truth| index == 0 || truth == (2 - index) as f64);
    node.args.iter().enumerate().filter(move |(index, _)| is_used(*index)).map(|(_, &arg)| arg)
}
