//! A fact about each variable that can be taken back, so that an `if` costs only what its arms change.

use std::mem;
use std::ops::Index;

use crate::program::VarId;

pub struct Facts<T> {
    current: Vec<T>,
    replaced: Vec<(VarId, T)>,
}

/// The facts that a block changed, sorted by variable.
pub type ChangedFacts<T> = Vec<(VarId, T)>;

impl<T: Copy + Default + PartialEq> Facts<T> {
    pub fn new(variables: usize) -> Self {
        Self { current: vec![T::default(); variables], replaced: Vec::with_capacity(2 * variables) }
    }

    pub fn set(&mut self, id: VarId, fact: T) {
        self.replaced.push((id, mem::replace(&mut self.current[id.0], fact)));
    }

    pub fn checkpoint(&self) -> usize {
        self.replaced.len()
    }

    /// Goes back to a checkpoint, and returns what had changed since.
    pub fn undo(&mut self, checkpoint: usize) -> ChangedFacts<T> {
        let mut changes: ChangedFacts<T> = self.replaced[checkpoint..].iter().map(|&(id, _)| (id, self[id])).collect();
        for (id, fact) in self.replaced.drain(checkpoint..).rev() {
            self.current[id.0] = fact;
        }
        changes.retain(|&(id, fact)| fact != self[id]);
        changes.sort_unstable_by_key(|&(id, _)| id);
        changes.dedup();
        changes
    }

    /// Each variable that either of two undone blocks changed, with its fact after the one and after the other.
    pub fn alternatives(&self, first: &ChangedFacts<T>, second: &ChangedFacts<T>) -> Vec<(VarId, T, T)> {
        let find = |changes: &ChangedFacts<T>, id| changes.binary_search_by_key(&id, |&(id, _)| id).ok();
        let in_first = first.iter().map(|&(id, fact)| (id, fact, find(second, id).map_or(self[id], |at| second[at].1)));
        let in_second_only = second.iter().filter(|&&(id, _)| find(first, id).is_none());
        in_first.chain(in_second_only.map(|&(id, fact)| (id, self[id], fact))).collect()
    }
}

impl<T> Index<VarId> for Facts<T> {
    type Output = T;

    fn index(&self, id: VarId) -> &T {
        &self.current[id.0]
    }
}

/// Disjoint groups of variables, each known by one of its members.
pub struct Groups {
    parents: Vec<VarId>,
}

impl Groups {
    pub fn new(variables: usize) -> Self {
        Self { parents: (0..variables).map(VarId).collect() }
    }

    pub fn add(&mut self) -> VarId {
        self.parents.push(VarId(self.parents.len()));
        VarId(self.parents.len() - 1)
    }

    pub fn leader(&mut self, mut id: VarId) -> VarId {
        while self.parents[id.0] != id {
            self.parents[id.0] = self.parents[self.parents[id.0].0];
            id = self.parents[id.0];
        }
        id
    }

    /// The group of `kept` takes in that of `added`, and keeps its leader.
    pub fn unite(&mut self, kept: VarId, added: VarId) {
        let added = self.leader(added);
        self.parents[added.0] = self.leader(kept);
    }
}
