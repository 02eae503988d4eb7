//! Finds where a rule's left side matches. Sums and products match in either order.
//!
//! egg's own search has no limit on its work, and takes minutes over a deep pattern in large classes.

use egg::{Id, Language, Subst, Var};

use super::classes::Classes;
use super::rule::Schema;
use super::term::ENode;

/// For one rule in one class. The law of cosines, which is the deepest, takes a few hundred.
const MOST_STEPS: usize = 3000;

pub fn matches(classes: &Classes, schema: &Schema, id: Id) -> Vec<Subst> {
    let (bound, found) = Default::default();
    let mut matcher = Matcher { classes, pending: vec![(schema, id)], bound, found, steps: 0 };
    matcher.backtrack();
    matcher.found
}

struct Matcher<'a> {
    classes: &'a Classes,
    /// The parts of the rule that have yet to match, each with its class.
    pending: Vec<(&'a Schema, Id)>,
    bound: Vec<(Var, Id)>,
    found: Vec<Subst>,
    steps: usize,
}

impl<'a> Matcher<'a> {
    /// Leaves `pending` and `bound` as it found them.
    fn backtrack(&mut self) {
        let Some((schema, id)) = self.pending.pop() else {
            let mut subst = Subst::default();
            self.bound.iter().for_each(|&(variable, id)| _ = subst.insert(variable, id));
            return self.found.push(subst);
        };
        self.steps += 1;
        let class = &self.classes[id];
        match schema {
            _ if self.steps > MOST_STEPS => {}
            &Schema::Variable(letter, variable) => match self.bound.iter().find(|(known, _)| *known == variable) {
                Some(&(_, known)) if known == id => self.backtrack(),
                None if Schema::may_stand_for(letter, class.data) => {
                    self.bound.push((variable, id));
                    self.backtrack();
                    self.bound.pop();
                }
                _ => {}
            },
            Schema::Term(head, parts) => {
                for node in class.iter().filter(|node| node.head == *head) {
                    self.descend(parts, node);
                    if head.commutes() && node.swapped() != *node {
                        self.descend(parts, &node.swapped());
                    }
                }
            }
        }
        self.pending.push((schema, id));
    }

    fn descend(&mut self, parts: &'a [Schema], node: &ENode) {
        let depth = self.pending.len();
        self.pending.extend(parts.iter().zip(node.children().iter().copied()));
        // A number rules a term out soonest, and a variable never.
        self.pending[depth..].sort_by_key(|(part, _)| (matches!(part, Schema::Term(..)), part.parts().is_empty()));
        self.backtrack();
        self.pending.truncate(depth);
    }
}
