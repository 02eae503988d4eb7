//! Lowers a formula to a program, once the search has said how each call is to be computed.

mod budget;
mod expand;
mod layout;
mod lowered;
mod ranges;
mod sensitivity;
mod simplify;
mod sites;
mod write;

pub use budget::Budget;
pub use expand::{NativeVectors, Nudge, Style};
pub use layout::Layout;
pub use lowered::{LoweredGraph, Step};
pub use ranges::{ErrorBound, Ranges};
pub use sensitivity::safe_allowances;
pub use sites::{Site, SiteKind};

use crate::base::graph::{NodeId, Scalar};
use crate::formula::Formula;
use crate::program::Program;
use crate::synthesis::approx::Candidate;
use crate::synthesis::builder::Abilities;

/// A formula in one style, with all that does not depend on the search's choices.
pub struct Lowering<'a> {
    pub formula: &'a Formula,
    pub lowered: LoweredGraph,
    pub sites: Vec<Site>,
    /// The bounds of the exact values.
    pub exact: Ranges,
    /// The bounds for inputs far out of range.
    unbounded: Ranges,
    layout: Layout,
    style: Style,
    pub abilities: Abilities,
    clamp: bool,
}

/// For each site, the candidate that computes it, if it is in use.
pub type Choices<'c> = [Option<&'c Candidate>];

/// The steps of a lowering, and the parts of its style that act after them.
pub type StepOutline = (Vec<(Step, Vec<NodeId>)>, [bool; 2]);

impl<'a> Lowering<'a> {
    pub fn new(formula: &'a Formula, style: Style, abilities: Abilities, clamp: bool) -> Self {
        let expanded = expand::expand(formula, style, abilities);
        let ranges = Ranges::exact(formula, &expanded, &Layout::new(&expanded), &[]);
        let lowered = simplify::simplify(&expanded, &ranges, style, abilities);
        let layout = Layout::new(&lowered);
        let sites = sites::find(&lowered, style);
        let exact = Ranges::exact(formula, &lowered, &layout, &sites);
        let unbounded = if clamp { exact.clone() } else { Ranges::unbounded(formula, &lowered, &layout, &sites) };
        Self { formula, lowered, sites, exact, unbounded, layout, style, abilities, clamp }
    }

    /// Which sites are computed, and how many other operations there are, if these regions are fitted whole.
    pub fn active_sites(&self, is_fused: impl Fn(usize) -> bool) -> (Vec<usize>, u32) {
        let (needed, site_at) =
            sites::liveness(&self.lowered, &self.sites, |index| !self.sites[index].is_region() || is_fused(index));
        let live = || self.lowered.graph.ids().filter(|id| needed[id.index()]);
        let others = live().filter(|id| site_at[id.index()].is_none() && !self.lowered.graph[*id].args.is_empty());
        let plain = others.map(|id| self.lowered.graph[id].op.operations(self.abilities)).sum();
        (live().filter_map(|id: NodeId| site_at[id.index()]).collect(), plain)
    }

    /// Equal for styles that make no difference to this formula.
    pub fn outline(&self) -> StepOutline {
        let graph = &self.lowered.graph;
        let steps = graph.ids().map(|id| (graph[id].op.clone(), graph[id].args.clone())).collect();
        let rounds_angles = self.style.careful && !self.lowered.rotator_outputs.is_empty();
        (steps, [self.style.rearranges, rounds_angles])
    }

    /// Whether every jump is right by construction, since nothing that decides one is ever rounded.
    pub fn has_exact_jumps(&self) -> bool {
        let (graph, readers) = (&self.lowered.graph, self.lowered.readers());
        let live = |ty: Scalar| Vec::from_iter(graph.ids().filter(|id| readers[id.index()] > 0 && graph[*id].ty == ty));
        let ints = self.abilities.target.exact_integers();
        (!self.lowered.has_inexact_jump || live(Scalar::Float).is_empty())
            && live(Scalar::Int).into_iter().all(|id| ints.covers(self.exact.of(id)))
    }

    pub fn program(&self, choices: &Choices) -> Program {
        write::program(self, choices)
    }
}
