//! Picks the terms that cost least, counting a shared term once.
//!
//! That is NP-hard. The cheapest tree is the start, and then one class at a time takes another term if that lowers the
//! price of the whole.

use egg::{Id, Language};

use super::classes::Classes;
use super::export::Picked;
use super::import::Imported;
use super::prices::Prices;
use super::saturate::reachable;
use super::term::ENode;

const MOST_PASSES: usize = 4;
/// Every term costs a little, so that a tree cannot hold a cycle, and the shorter of two wins.
const TOKEN: f64 = 0.01;
/// What it costs to read a class that is computed anyway.
const REUSE: f64 = 0.5;
/// A term that is this much dearer as a tree than the one in its place is not worth a trial.
const WORTH_A_TRIAL: f64 = 3.0;

/// For each class, by its number.
type Selection = Vec<Option<(ENode, f64)>>;

/// With its price.
pub fn cheapest(imported: &Imported, prices: Prices) -> Option<(Picked, f64)> {
    let classes = &imported.classes;
    let roots = Vec::from_iter(imported.roots.iter().map(|&root| classes.find(root)));
    let own =
        |id: Id, node: &ENode| TOKEN + if classes[id].data.is_constant { 0.0 } else { prices.own(classes, node).0 };
    let live = reachable(classes, &roots);
    let terms =
        Vec::from_iter(live.iter().flat_map(|&id| classes[id].iter().map(move |node| (id, *node, own(id, node)))));
    let price_of = |selection: &Selection| {
        let picked = picked(selection, &roots)?;
        let price = prices.total(classes, &picked.terms, &picked.roots) + TOKEN * picked.terms.len() as f64;
        Some((picked, price))
    };
    let mut selection = trees(&terms, vec![None; classes.nodes().len()]);
    let mut best = price_of(&selection)?;
    for _ in 0..MOST_PASSES {
        let before = best.1;
        for (id, _) in best.0.terms.clone().into_iter().rev() {
            if classes[id].len() == 1 || classes[id].data.is_constant || !best.0.terms.iter().any(|term| term.0 == id) {
                continue;
            }
            let mut trial = around(classes, &terms, &selection, &best.0, id);
            let as_tree = |&(_, node, own): &(Id, ENode, f64), trial: &Selection| tree_cost(&node, own, trial);
            let rivals = &terms[terms.partition_point(|term| term.0 < id)..terms.partition_point(|term| term.0 <= id)];
            let least = rivals.iter().filter_map(|rival| as_tree(rival, &trial)).fold(f64::INFINITY, f64::min);
            for rival in rivals {
                let Some(cost) = as_tree(rival, &trial).filter(|cost| *cost <= least + WORTH_A_TRIAL) else { continue };
                let replaced = trial[usize::from(id)].replace((rival.1, cost));
                if let Some(better) = price_of(&trial).filter(|other| other.1 < best.1 - TOKEN / 2.0) {
                    (best, selection) = (better, trial.clone());
                }
                trial[usize::from(id)] = replaced;
            }
        }
        if best.1 == before {
            break;
        }
    }
    Some(best)
}

fn tree_cost(node: &ENode, own: f64, selection: &Selection) -> Option<f64> {
    node.children().iter().try_fold(own, |sum, &child| Some(sum + selection[usize::from(child)]?.1))
}

/// Gives each class that has no term yet its cheapest tree.
fn trees(terms: &[(Id, ENode, f64)], mut selection: Selection) -> Selection {
    let open = Vec::from_iter(terms.iter().filter(|term| selection[usize::from(term.0)].is_none()));
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &&(id, node, own) in &open {
            let is_better = |cost: &f64| selection[usize::from(id)].is_none_or(|known| *cost < known.1);
            if let Some(cost) = tree_cost(&node, own, &selection).filter(is_better) {
                (selection[usize::from(id)], has_changed) = (Some((node, cost)), true);
            }
        }
    }
    selection
}

/// The cheapest trees, given that what the rest of `picked` needs without the class `id` is computed anyway.
fn around(classes: &Classes, terms: &[(Id, ENode, f64)], selection: &Selection, picked: &Picked, id: Id) -> Selection {
    let mut is_needed = vec![false; picked.terms.len()];
    picked.roots.iter().for_each(|&root| is_needed[usize::from(root)] = true);
    for (place, (_, node)) in picked.terms.iter().enumerate().rev().filter(|(_, term)| term.0 != id) {
        if is_needed[place] {
            node.for_each(|child| is_needed[usize::from(child)] = true);
        }
    }
    let (mut kept, mut is_above) = (vec![None; selection.len()], Vec::<bool>::new());
    for ((own, node), is_needed) in picked.terms.iter().zip(is_needed) {
        is_above.push(*own == id || node.any(|child| is_above[usize::from(child)]));
        let cost = match is_above.last() {
            Some(true) => f64::INFINITY,
            _ if node.is_leaf() || classes[*own].data.is_constant => TOKEN,
            _ => REUSE,
        };
        kept[usize::from(*own)] = selection[usize::from(*own)].filter(|_| is_needed).map(|(node, _)| (node, cost));
    }
    let below = reachable(classes, &[id]);
    trees(&Vec::from_iter(terms.iter().copied().filter(|term| below.contains(&term.0))), kept)
}

/// `None` if the selection has a cycle.
fn picked(selection: &Selection, roots: &[Id]) -> Option<Picked> {
    fn visit(id: Id, selection: &Selection, places: &mut [Option<Option<Id>>], picked: &mut Picked) -> Option<Id> {
        if let Some(place) = places[usize::from(id)] {
            return place;
        }
        places[usize::from(id)] = Some(None);
        let mut node = selection[usize::from(id)]?.0;
        for child in node.children_mut() {
            *child = visit(*child, selection, places, picked)?;
        }
        picked.terms.push((id, node));
        *places[usize::from(id)].insert(Some(Id::from(picked.terms.len() - 1)))
    }
    let (mut places, mut picked) = (vec![None; selection.len()], Picked::default());
    picked.roots = roots.iter().map(|&root| visit(root, selection, &mut places, &mut picked)).collect::<Option<_>>()?;
    Some(picked)
}
