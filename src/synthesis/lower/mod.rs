//! Stage 3: a formula to a program, once the search has said how each call is to be computed.

mod budget;
mod expand;
mod layout;
mod net;
mod ranges;
mod simplify;
mod sites;
mod write;

pub use budget::Budget;
pub use expand::{NativeVectors, Nudge, Style};
pub use layout::Layout;
pub use net::{Net, Step};
pub use ranges::{Ranges, Slop};
pub use sites::{Site, SiteKind};

use crate::base::graph::NodeId;
use crate::formula::Formula;
use crate::program::Program;
use crate::synthesis::approx::Candidate;
use crate::synthesis::builder::Abilities;

/// A formula in one style, with all that does not depend on the search's choices.
pub struct Lowering<'a> {
    pub formula: &'a Formula,
    pub net: Net,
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

/// For each site, the way that it is computed, if it is.
pub type Choices<'c> = [Option<&'c Candidate>];

impl<'a> Lowering<'a> {
    pub fn new(formula: &'a Formula, style: Style, abilities: Abilities, clamp: bool) -> Self {
        let expanded = expand::expand(formula, style, abilities);
        let ranges = Ranges::exact(formula, &expanded, &Layout::new(&expanded), &[]);
        let net = simplify::simplify(&expanded, &ranges, style, abilities);
        let layout = Layout::new(&net);
        let sites = sites::find(&net, style);
        let exact = Ranges::exact(formula, &net, &layout, &sites);
        let unbounded = if clamp { exact.clone() } else { Ranges::unbounded(formula, &net, &layout, &sites) };
        Self { formula, net, sites, exact, unbounded, layout, style, abilities, clamp }
    }

    /// Which sites are computed, and how many other operations there are, if these regions are fitted whole.
    pub fn active_sites(&self, is_fused: impl Fn(usize) -> bool) -> (Vec<usize>, u32) {
        let (needed, site_at) =
            sites::reach(&self.net, &self.sites, |index| !self.sites[index].is_region() || is_fused(index));
        let live = || self.net.graph.ids().filter(|id| needed[id.index()]);
        let others = live().filter(|id| site_at[id.index()].is_none() && !self.net.graph[*id].args.is_empty());
        let plain = others.map(|id| self.net.graph[id].op.operations(self.abilities)).sum();
        (live().filter_map(|id: NodeId| site_at[id.index()]).collect(), plain)
    }

    /// Equal for styles that make no difference to this formula.
    pub fn form(&self) -> (Vec<(Step, Vec<NodeId>)>, [bool; 2]) {
        let steps = self.net.graph.ids().map(|id| (self.net.graph[id].op, self.net.graph[id].args.clone())).collect();
        let rounds_angles = self.style.careful && !self.net.rotator_outputs.is_empty();
        (steps, [self.style.rearranges, rounds_angles])
    }

    pub fn program(&self, choices: &Choices) -> Program {
        write::program(self, choices)
    }
}
