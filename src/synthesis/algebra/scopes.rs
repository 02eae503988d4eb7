//! Which branch of a formula each node belongs to, and where it is sure to be evaluated.

use std::collections::BTreeMap;

use crate::base::graph::NodeId;
use crate::formula::{Formula, Op};

pub const OUTERMOST: usize = 0;

/// A bit for each of the values that a scope is there to give.
type Ends = u64;

pub struct Arm {
    pub parent: usize,
    depth: usize,
    /// The test, and its outcome here.
    pub condition: Option<(NodeId, bool)>,
    ends: u32,
}

pub struct Scopes {
    pub arms: Vec<Arm>,
    /// For each node that an output needs, the innermost scope that holds all of its readers.
    pub homes: Vec<Option<usize>>,
    /// For each node, the ends of its scope that cannot do without it.
    needs: Vec<Ends>,
    /// By scope and node, the ends that cannot do without a division by that node.
    divisions: BTreeMap<(usize, NodeId), Ends>,
}

impl Scopes {
    /// `args_of` gives what a node is computed from, and `None` for its own arguments.
    pub fn new<'f>(formula: &'f Formula, args_of: impl Fn(NodeId) -> Option<&'f [NodeId]>) -> Self {
        let (graph, outermost) = (&formula.graph, Arm { parent: OUTERMOST, depth: 0, condition: None, ends: 0 });
        let (homes, needs) = (vec![None; graph.len()], vec![0; graph.len()]);
        let mut scopes = Self { arms: vec![outermost], homes, needs, divisions: BTreeMap::new() };
        let mut reads: Vec<Vec<(usize, Option<Ends>)>> = vec![Vec::new(); graph.len()];
        formula.outputs.iter().for_each(|output| reads[output.node.index()].push((OUTERMOST, None)));
        for id in graph.ids().rev() {
            let readers = std::mem::take(&mut reads[id.index()]);
            let Some(home) = readers.iter().map(|read| read.0).reduce(|a, b| scopes.common(a, b)) else { continue };
            scopes.homes[id.index()] = Some(home);
            for (_, ends) in readers.into_iter().filter(|read| read.0 == home && !graph[id].args.is_empty()) {
                scopes.needs[id.index()] |= ends.unwrap_or_else(|| scopes.new_end(home));
            }
            let (ends, own) = (scopes.needs[id.index()], args_of(id).is_none().then_some(&graph[id].op));
            for (place, &arg) in args_of(id).unwrap_or(&graph[id].args).iter().enumerate() {
                reads[arg.index()].push(match own {
                    Some(Op::If) if place > 0 => (scopes.arm(home, (graph[id].args[0], place == 1)), None),
                    _ => (home, Some(ends)),
                });
            }
            if own == Some(&Op::Divide) {
                *scopes.divisions.entry((home, graph[id].args[1])).or_default() |= ends;
            }
        }
        scopes
    }

    fn new_end(&mut self, scope: usize) -> Ends {
        self.arms[scope].ends += 1;
        Ends::from(true).checked_shl(self.arms[scope].ends - 1).unwrap_or(0)
    }

    pub fn find(&self, parent: usize, condition: (NodeId, bool)) -> Option<usize> {
        self.arms.iter().position(|arm| arm.parent == parent && arm.condition == Some(condition))
    }

    fn arm(&mut self, parent: usize, condition: (NodeId, bool)) -> usize {
        self.find(parent, condition).unwrap_or_else(|| {
            self.arms.push(Arm { parent, depth: self.arms[parent].depth + 1, condition: Some(condition), ends: 0 });
            self.arms.len() - 1
        })
    }

    fn common(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let deeper = if self.arms[a].depth > self.arms[b].depth { &mut a } else { &mut b };
            *deeper = self.arms[*deeper].parent;
        }
        a
    }

    pub fn is_outside(&self, id: NodeId, scope: usize) -> bool {
        self.homes[id.index()].is_some_and(|home| home != scope && self.common(home, scope) == home)
    }

    /// Whether nothing that a scope gives has a value unless this node has one.
    pub fn depends_on(&self, scope: usize, id: NodeId) -> bool {
        self.homes[id.index()] == Some(scope) && self.are_all(scope, self.needs[id.index()])
    }

    /// Whether nothing that it gives has a value where this node is zero.
    pub fn divides_by(&self, scope: usize, id: NodeId) -> bool {
        self.divisions.get(&(scope, id)).is_some_and(|&ends| self.are_all(scope, ends))
    }

    fn are_all(&self, scope: usize, ends: Ends) -> bool {
        ends != 0 && ends.count_ones() == self.arms[scope].ends
    }
}
