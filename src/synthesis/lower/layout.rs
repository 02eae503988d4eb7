//! Puts the nodes in order, each inside the innermost branch that holds all of its readers.

use std::collections::HashMap;

use super::{LoweredGraph, Step};
use crate::base::graph::NodeId;

/// Deeper arms are computed outside their branch, with guards, so that no pass recurses without bound.
const DEEPEST: usize = 210;

#[derive(Clone, Debug)]
pub struct Layout {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub enum Item {
    Node(NodeId),
    /// Several `If` nodes share one branch when they test the same thing and none needs another.
    Branch {
        condition: NodeId,
        results: Vec<NodeId>,
        arms: [Vec<Item>; 2],
    },
    /// What does not depend on the counter comes before it.
    Loop {
        result: NodeId,
        body: Vec<Item>,
    },
}

#[derive(Clone, Copy)]
struct ArmScope {
    parent: usize,
    depth: usize,
    /// The first `If` node of the branch that this is an arm of, or the loop that it is the body of.
    owner: Option<NodeId>,
}

struct Branch {
    results: Vec<NodeId>,
    arms: [usize; 2],
}

struct Scheduler<'a> {
    lowered: &'a LoweredGraph,
    scopes: Vec<ArmScope>,
    scope_of: Vec<Option<usize>>,
    /// The node that stands for each node in its scope: itself, or the first `If` of its branch.
    leader: Vec<NodeId>,
    branches: HashMap<NodeId, Branch>,
    /// The scope of each loop's body.
    bodies: HashMap<NodeId, usize>,
    counters: Vec<Vec<NodeId>>,
    /// For each leader, the nodes of its own scope that must come before it.
    needs: Vec<Vec<NodeId>>,
    placed: Vec<bool>,
}

impl Layout {
    pub fn new(lowered: &LoweredGraph) -> Self {
        let count = lowered.graph.len();
        let mut scheduler = Scheduler {
            lowered,
            scopes: vec![ArmScope { parent: 0, depth: 0, owner: None }],
            scope_of: vec![None; count],
            leader: lowered.graph.ids().collect(),
            branches: HashMap::new(),
            bodies: HashMap::new(),
            counters: lowered.counters(),
            needs: vec![Vec::new(); count],
            placed: vec![false; count],
        };
        let reads = scheduler.assign_scopes();
        for &(reader, scope, id) in reads.iter().rev() {
            scheduler.note_need(reader, scope, id);
        }
        Self { items: scheduler.order(0, &lowered.outputs) }
    }
}

impl Scheduler<'_> {
    /// Returns every read: the reader, the scope that it reads in, and what it reads.
    fn assign_scopes(&mut self) -> Vec<(NodeId, usize, NodeId)> {
        let graph = &self.lowered.graph;
        // The number of branches on the longest chain to a node. Two with the same number cannot need each other.
        let mut levels: Vec<usize> = Vec::new();
        for id in graph.ids() {
            let below = graph[id].args.iter().map(|arg| levels[arg.index()]).max().unwrap_or(0);
            levels.push(below + usize::from(graph[id].op == Step::If));
        }
        for output in &self.lowered.outputs {
            self.scope_of[output.index()] = Some(0);
        }
        let mut leaders: HashMap<(usize, NodeId, usize), NodeId> = HashMap::new();
        let mut reads = Vec::new();
        for id in graph.ids().rev() {
            let Some(scope) = self.scope_of[id.index()] else { continue };
            let mut places = vec![scope; graph[id].args.len()];
            if graph[id].op == Step::If {
                let leader = *leaders.entry((scope, graph[id].args[0], levels[id.index()])).or_insert(id);
                places[1..].copy_from_slice(&self.join_branch(leader, id, scope));
            }
            if matches!(graph[id].op, Step::Loop(_)) {
                self.scopes.push(ArmScope { parent: scope, depth: self.scopes[scope].depth + 1, owner: Some(id) });
                self.bodies.insert(id, self.scopes.len() - 1);
                places[..2].fill(self.scopes.len() - 1);
            }
            for (&arg, place) in graph[id].args.iter().zip(places).rev() {
                let home = self.hoisted(arg, place);
                self.scope_of[arg.index()] = Some(self.common_scope(self.scope_of[arg.index()].unwrap_or(home), home));
                reads.push((id, place, arg));
            }
        }
        reads
    }

    /// `place`, or the scope just outside the loops around it whose counters a node does not depend on.
    fn hoisted(&self, id: NodeId, place: usize) -> usize {
        let (mut home, mut scope) = (place, place);
        while let Some(owner) = self.scopes[scope].owner.filter(|_| !self.bodies.is_empty()) {
            scope = self.scopes[scope].parent;
            if self.bodies.contains_key(&owner) {
                if self.counters[id.index()].contains(&self.lowered.graph[owner].args[1]) {
                    break;
                }
                home = scope;
            }
        }
        home
    }

    fn join_branch(&mut self, leader: NodeId, id: NodeId, scope: usize) -> [usize; 2] {
        self.leader[id.index()] = leader;
        let scopes = &mut self.scopes;
        let branch = self.branches.entry(leader).or_insert_with(|| {
            let depth = scopes[scope].depth + 1;
            scopes.extend([ArmScope { parent: scope, depth, owner: Some(leader) }; 2]);
            Branch { results: Vec::new(), arms: [scopes.len() - 2, scopes.len() - 1] }
        });
        branch.results.insert(0, id);
        if scopes[scope].depth < DEEPEST { branch.arms } else { [scope; 2] }
    }

    fn common_scope(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let deeper = if self.scopes[a].depth > self.scopes[b].depth { &mut a } else { &mut b };
            *deeper = self.scopes[*deeper].parent;
        }
        a
    }

    fn note_need(&mut self, reader: NodeId, mut scope: usize, id: NodeId) {
        let home = self.scope_of[id.index()];
        let mut needer = (self.scope_of[reader.index()] == Some(scope)).then_some(self.leader[reader.index()]);
        while Some(scope) != home {
            (needer, scope) = (self.scopes[scope].owner, self.scopes[scope].parent);
        }
        if let Some(needer) = needer {
            self.needs[needer.index()].push(id);
        }
    }

    /// Depth first, so that a value is computed just before it is needed.
    fn order(&mut self, scope: usize, roots: &[NodeId]) -> Vec<Item> {
        let own = roots.iter().rev().filter(|root| self.scope_of[root.index()] == Some(scope));
        let mut pending: Vec<(NodeId, bool)> = own.map(|root| (self.leader[root.index()], false)).collect();
        let mut items = Vec::new();
        while let Some((id, is_ready)) = pending.pop() {
            if is_ready {
                items.push(self.item(id));
            } else if !std::mem::replace(&mut self.placed[id.index()], true) {
                pending.push((id, true));
                pending.extend(self.needs[id.index()].iter().rev().map(|need| (self.leader[need.index()], false)));
            }
        }
        items
    }

    fn item(&mut self, id: NodeId) -> Item {
        if let Some(&scope) = self.bodies.get(&id) {
            let args = &self.lowered.graph[id].args;
            return Item::Loop { result: id, body: self.order(scope, &[args[1], args[0]]) };
        }
        let Some(Branch { results, arms }) = self.branches.remove(&id) else { return Item::Node(id) };
        let graph = &self.lowered.graph;
        let arms = [0, 1].map(|side| {
            let values: Vec<NodeId> = results.iter().map(|&result| graph[result].args[side + 1]).collect();
            self.order(arms[side], &values)
        });
        Item::Branch { condition: graph[id].args[0], results, arms }
    }
}
