//! Applies the rules, round by round. The limits count nodes and rounds, so the result is the same everywhere.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use egg::{Id, Language, Subst};

use super::classes::{Building, Classes};
use super::import::Imported;
use super::rule::{Identity, Schema};
use super::rules::{GROUPS, Purpose};
use super::term::Head;
use super::{comparisons, matching, polynomial};

/// A formula of a dozen operations fills this in some five rounds, and a millisecond for each.
const NODES: usize = 700;
/// A long formula has room for this many times its own size instead.
const GROWTH: usize = 4;
const ROUNDS: usize = 8;
/// Of one rule in one round.
const MOST_MATCHES: usize = 3000;

/// Returns whether the e-graph can be trusted.
pub fn saturate(imported: &mut Imported, purposes: &[Purpose]) -> bool {
    let Imported { classes, roots, .. } = imported;
    let room = NODES.max(GROWTH * classes.total_number_of_nodes());
    for multiplies_out in [false, true] {
        let (ids, whole_sums) = (reachable(classes, roots), whole_sums(classes, roots));
        polynomial::collect(classes, &Vec::from_iter(ids), multiplies_out, &|id| whole_sums.contains(&id));
        classes.settle();
    }
    for _ in 0..ROUNDS {
        let (before, live) = (extent(classes), reachable(classes, roots));
        let heads = BTreeSet::from_iter(live.iter().flat_map(|&id| classes[id].iter().map(|node| node.head)));
        let mut matches = Vec::new();
        for (index, group) in GROUPS.iter().enumerate().filter(|(_, group)| purposes.contains(&group.purpose)) {
            let limit = if group.purpose == Purpose::Regrouping { room } else { 2 * room };
            if before.0 < limit && heads.iter().copied().any(group.concerns) {
                let possible = parsed(index).iter().filter(|identity| has_heads(&identity.sides[0], &heads));
                matches.extend(possible.map(|identity| (identity, limit, search(classes, identity, &live))));
            }
        }
        let spare = classes.total_size() - before.0;
        for (identity, limit, found) in matches {
            for (id, subst) in found {
                if classes.total_size() < limit + spare && identity.applies(classes, &subst) {
                    apply(classes, identity, id, &subst);
                }
            }
        }
        classes.settle();
        polynomial::collect(classes, &Vec::from_iter(reachable(classes, roots)), true, &|_| false);
        classes.settle();
        if extent(classes) == before || classes.analysis.is_contradictory {
            break;
        }
    }
    !classes.analysis.is_contradictory
}

fn parsed(group: usize) -> &'static [Identity] {
    static PARSED: [OnceLock<Vec<Identity>>; GROUPS.len()] = [const { OnceLock::new() }; GROUPS.len()];
    PARSED[group].get_or_init(|| GROUPS[group].parsed())
}

fn extent(classes: &Classes) -> (usize, usize) {
    (classes.total_number_of_nodes(), classes.number_of_classes())
}

fn has_heads(schema: &Schema, heads: &BTreeSet<Head>) -> bool {
    let Schema::Term(head, parts) = schema else { return true };
    heads.contains(head) && parts.iter().all(|part| has_heads(part, heads))
}

/// Constants need no rewriting. The oldest classes are the nearest to what was written, and go first.
fn search(classes: &Classes, identity: &Identity, live: &BTreeSet<Id>) -> Vec<(Id, Subst)> {
    let Schema::Term(head, _) = identity.sides[0] else { return Vec::new() };
    let may_match = |id: &Id| !classes[*id].data.is_constant && classes[*id].iter().any(|node| node.head == head);
    let in_class =
        |id: Id| matching::matches(classes, &identity.sides[0], id).into_iter().map(move |subst| (id, subst));
    live.iter().copied().filter(may_match).flat_map(in_class).take(MOST_MATCHES).collect()
}

fn apply(classes: &mut Classes, identity: &Identity, id: Id, subst: &Subst) {
    let other = match &identity.sides[1] {
        Schema::Term(Head::Compare, _) => comparisons::rewritten(classes, identity, subst),
        right => Some(right.added(classes, subst)),
    };
    other.inspect(|&other| _ = classes.union(id, other));
}

pub fn reachable(classes: &Classes, roots: &[Id]) -> BTreeSet<Id> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(roots.iter().map(|&root| classes.find(root))));
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(classes[id].iter().flat_map(|node| node.children()));
        }
    }
    found
}

/// The classes that are wanted as something other than a part of a sum.
fn whole_sums(classes: &Classes, roots: &[Id]) -> BTreeSet<Id> {
    let nodes = classes.classes().flat_map(|class| class.iter()).filter(|node| node.head != Head::Add);
    nodes.flat_map(|node| node.children()).chain(roots).map(|&id| classes.find(id)).collect()
}
