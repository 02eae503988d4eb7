//! An arena of expressions in which equal nodes are shared.
//!
//! A node's arguments always come before it, so a pass is a loop over the nodes and needs no recursion.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Index;

use crate::base::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The type of one number. A `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Float,
    Int,
    Bool,
}

#[derive(Clone, Debug)]
pub struct Node<Op> {
    pub op: Op,
    pub args: Vec<NodeId>,
    pub ty: Scalar,
    /// Where the node was first written.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Graph<Op> {
    nodes: Vec<Node<Op>>,
    known: HashMap<(Op, Vec<NodeId>, Scalar), NodeId>,
}

impl<Op> Default for Graph<Op> {
    fn default() -> Self {
        Self { nodes: Vec::new(), known: HashMap::new() }
    }
}

impl<Op: Clone + Eq + Hash> Graph<Op> {
    pub fn add(&mut self, op: Op, args: &[NodeId], ty: Scalar, span: Span) -> NodeId {
        *self.known.entry((op.clone(), args.to_vec(), ty)).or_insert_with(|| {
            self.nodes.push(Node { op, args: args.to_vec(), ty, span });
            NodeId(self.nodes.len() as u32 - 1)
        })
    }
}

impl<Op> Graph<Op> {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn set_span(&mut self, id: NodeId, span: Span) {
        self.nodes[id.index()].span = span;
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Every node, arguments first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<Op> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// For each node, whether any of `roots` depends on it.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        let mut needed = vec![false; self.len()];
        for root in roots {
            needed[root.index()] = true;
        }
        for id in self.ids().rev() {
            if needed[id.index()] {
                for arg in &self[id].args {
                    needed[arg.index()] = true;
                }
            }
        }
        needed
    }
}

impl<Op> Index<NodeId> for Graph<Op> {
    type Output = Node<Op>;

    fn index(&self, id: NodeId) -> &Node<Op> {
        &self.nodes[id.index()]
    }
}

/// An f64 that is compared by its bits, so that it can be part of a node's identity.
#[derive(Clone, Copy, Debug)]
pub struct Real(pub f64);

impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Real {}

impl Hash for Real {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

impl Comparison {
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
            Self::Equal => left == right,
            Self::NotEqual => left != right,
        }
    }

    /// The comparison that holds when this one does not, NaN aside.
    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
        }
    }

    /// The same comparison with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            same => same,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
        }
    }
}
