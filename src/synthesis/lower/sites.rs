//! The places where the search has a choice: each call, and each smooth stretch of the formula that depends on one
//! value and so might be fitted as a single curve.

use super::lowered::SHADOWS;
use super::{LoweredGraph, Step, Style};
use crate::base::diagnostic::Span;
use crate::base::graph::{NodeId, Scalar};
use crate::synthesis::builder::Affine;
use crate::synthesis::functions::Family;

/// No curve is cheaper than three plain operations.
const SMALLEST_REGION: usize = 4;
/// Fitting a region means evaluating all of it many times, and so long a formula is too rough to fit.
const LARGEST_REGION: usize = 400;

#[derive(Clone, Debug)]
pub struct Site {
    /// The node whose value it gives.
    pub root: NodeId,
    pub variables: Vec<NodeId>,
    pub kind: SiteKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum SiteKind {
    /// With the scales and offsets on either side of it that fold into it.
    Call { node: NodeId, function: Family, inner: Affine, outer: Affine },
    /// Its nodes in order, constants included.
    Region { nodes: Vec<NodeId> },
}

impl Site {
    pub fn is_region(&self) -> bool {
        matches!(self.kind, SiteKind::Region { .. })
    }

    /// The node whose allowed error decides this site's.
    pub fn judged_at(&self) -> NodeId {
        match self.kind {
            SiteKind::Call { node, .. } => node,
            SiteKind::Region { .. } => self.root,
        }
    }
}

fn as_affine(step: &Step) -> Option<Affine> {
    match step {
        Step::Scale(scale) => Some(Affine::scaling(scale.0)),
        Step::Offset(offset) => Some(Affine { scale: 1.0, offset: offset.0 }),
        _ => None,
    }
}

/// Calls come before regions.
pub fn find(lowered: &LoweredGraph, style: Style) -> Vec<Site> {
    let graph = &lowered.graph;
    let readers = lowered.readers();
    let live: Vec<NodeId> = graph.ids().filter(|id| readers[id.index()] > 0).collect();
    let mut last_reader = vec![None; graph.len()];
    for &id in &live {
        for arg in &graph[id].args {
            last_reader[arg.index()] = Some(id);
        }
    }
    let sole_reader = |id: NodeId| last_reader[id.index()].filter(|_| readers[id.index()] == 1);
    let mut sites: Vec<Site> = Vec::new();
    let mut is_call_root = vec![false; graph.len()];
    for &node in &live {
        let Step::Call(function) = graph[node].op.clone() else { continue };
        let (mut root, mut outer) = (node, Affine::IDENTITY);
        while let Some((reader, step)) =
            sole_reader(root).and_then(|reader| Some((reader, as_affine(&graph[reader].op)?)))
        {
            (root, outer) = (reader, step.after(outer));
        }
        let (mut variables, mut inner) = (graph[node].args.clone(), Affine::IDENTITY);
        while let Some(step) = as_affine(&graph[variables[0]].op)
            && function.rule().absorbs(inner.after(step))
            && style.rearranges
            && !is_call_root[variables[0].index()]
        {
            (variables[0], inner) = (graph[variables[0]].args[0], inner.after(step));
        }
        is_call_root[root.index()] = true;
        let kind = SiteKind::Call { node, function, inner, outer };
        sites.push(Site { root, variables, kind, span: graph[node].span });
    }
    let regions = regions(lowered, &live, &sites);
    sites.extend(regions);
    sites
}

fn regions(lowered: &LoweredGraph, live: &[NodeId], calls: &[Site]) -> Vec<Site> {
    let graph = &lowered.graph;
    // For each node, the value nearest the inputs of which it is a smooth function.
    let mut sources: Vec<NodeId> = graph.ids().collect();
    let mut sizes = vec![0_usize; graph.len()];
    let mut is_root = vec![false; graph.len()];
    // A call that starts a stretch of its own does so after the scales that fold into it.
    let mut starts_after: Vec<Option<NodeId>> = vec![None; graph.len()];
    for call in calls {
        let mut id = call.root;
        while id != call.judged_at() {
            starts_after[id.index()] = Some(call.judged_at());
            id = graph[id].args[0];
        }
    }
    for &id in live {
        if starts_after[id.index()].is_some_and(|call| sources[call.index()] == call) {
            continue;
        }
        let varying = || graph[id].args.iter().filter(|&&arg| lowered.constant(arg).is_none());
        let first = varying().next().map(|arg| sources[arg.index()]);
        match first.filter(|&first| graph[id].op.is_smooth() && varying().all(|arg| sources[arg.index()] == first)) {
            Some(source) => {
                sources[id.index()] = source;
                sizes[id.index()] = varying().fold(1, |size: usize, arg| size.saturating_add(sizes[arg.index()]));
            }
            None => graph[id].args.iter().for_each(|arg| is_root[arg.index()] = true),
        }
    }
    for id in lowered.outputs.iter().chain(calls.iter().map(|call| &call.root)) {
        is_root[id.index()] = true;
    }
    for call in calls.iter().filter(|call| sources[call.root.index()] == call.variables[0]) {
        // The call's own direct fits are the same thing.
        is_root[call.root.index()] = false;
    }
    let region = |&root: &NodeId| {
        let source = sources[root.index()];
        let (mut nodes, mut pending) = (Vec::new(), vec![root]);
        while let Some(id) = pending.pop().filter(|_| nodes.len() <= LARGEST_REGION) {
            if id != source && !nodes.contains(&id) {
                nodes.push(id);
                pending.extend(&graph[id].args);
            }
        }
        nodes.sort_unstable();
        let has_call =
            nodes.iter().any(|&id| matches!(graph[id].op, Step::Call(_) | Step::Sqrt | Step::WholePower(5..)));
        let is_worthwhile = nodes.len() <= LARGEST_REGION && nodes.len() >= if has_call { 2 } else { SMALLEST_REGION };
        let spans = nodes.iter().map(|&id| graph[id].span);
        let span = spans.max_by_key(|span| span.end - span.start).unwrap_or_default();
        is_worthwhile.then(|| Site { root, variables: vec![source], kind: SiteKind::Region { nodes }, span })
    };
    let roots = live.iter().filter(|id| {
        is_root[id.index()] && (2..=8 * LARGEST_REGION).contains(&sizes[id.index()]) && graph[**id].ty == Scalar::Float
    });
    roots.filter_map(region).collect()
}

/// Which nodes the outputs need when the `is_used` sites stand in for theirs, and the site at each node.
pub fn liveness(
    lowered: &LoweredGraph,
    sites: &[Site],
    is_used: impl Fn(usize) -> bool,
) -> (Vec<bool>, Vec<Option<usize>>) {
    let mut site_at = vec![None; lowered.graph.len()];
    for (index, site) in sites.iter().enumerate().filter(|&(index, _)| is_used(index)) {
        site_at[site.root.index()] = Some(index);
    }
    let mut needed = vec![false; lowered.graph.len()];
    for output in &lowered.outputs {
        needed[output.index()] = true;
    }
    for id in lowered.graph.ids().rev() {
        if needed[id.index()] {
            let node = &lowered.graph[id];
            let own = match node.op {
                Step::Spatial(..) => &node.args[SHADOWS..],
                Step::Loop(_) => &node.args[..2],
                _ => &node.args,
            };
            for arg in site_at[id.index()].map_or(own, |index| &sites[index].variables) {
                needed[arg.index()] = true;
            }
        }
    }
    (needed, site_at)
}
