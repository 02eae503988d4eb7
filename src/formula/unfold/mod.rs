//! Replaces each `sum`, `product` and `solve` by operations that can be evaluated, one node at a time.

mod closed_forms;
mod equations;
mod series;
mod thresholds;

use std::collections::{BTreeSet, HashMap};

use super::elaborate::{MAX_NODES, without_unused_nodes};
use super::{Binder, Binding, Condition, Formula, Op, Output, SpatialCall, bounds};
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::{Comparison, NodeId, Scalar};
use crate::base::interval::Interval;
use crate::base::table::Table;

/// A step table of up to this many rows becomes comparisons where its argument is rounded, so that each has its slack.
const MOST_COMPARED_ROWS: usize = 256;
/// In nodes copied and terms evaluated: about a second.
const MOST_WORK: usize = 10_000_000;

impl Formula {
    pub(super) fn unfolded(self) -> Result<Self, Diagnostic> {
        let has_work = |id: NodeId| matches!(self.graph[id].op, Op::Bound(_) | Op::Table(_));
        if !self.graph.ids().any(has_work) {
            return Ok(self);
        }
        let unrolled = Unfolder::new(&self, false).finish()?;
        let has_loops = |rolled: &Self| rolled.graph.ids().any(|id| matches!(rolled.graph[id].op, Op::Close(_)));
        let rolled = Unfolder::new(&self, true).finish().ok().filter(has_loops);
        Ok(Self { rolled: rolled.map(Box::new), ..unrolled })
    }
}

struct Unfolder<'a> {
    source: &'a Formula,
    /// For each variable, the nodes that depend on it and on none that is bound further in. `None` has all the rest.
    bodies: HashMap<Option<NodeId>, Vec<NodeId>>,
    keeps_loops: bool,
    out: Formula,
    /// For each node of the source, its latest copy.
    copies: Vec<Option<NodeId>>,
    /// For the first nodes of `out`.
    ranges: Vec<Interval>,
    /// The floors in `out` that drop nothing, and only make a quotient an integer.
    whole_quotients: BTreeSet<NodeId>,
    work: usize,
}

impl<'a> Unfolder<'a> {
    fn new(source: &'a Formula, keeps_loops: bool) -> Self {
        let (mut free, mut bodies) = (Vec::<BTreeSet<NodeId>>::new(), HashMap::<_, Vec<_>>::new());
        for id in source.graph.ids() {
            let node = &source.graph[id];
            let mut own = BTreeSet::from_iter(node.args.iter().flat_map(|arg| free[arg.index()].iter().copied()));
            match node.op {
                Op::Bound(_) => _ = own.insert(id),
                Op::Close(_) => _ = own.remove(&node.args[1]),
                _ => {}
            }
            if !matches!(node.op, Op::Bound(_)) {
                bodies.entry(own.last().copied()).or_default().push(id);
            }
            free.push(own);
        }
        let out = Formula { condition: None, ..source.clone() }.emptied();
        let (copies, whole_quotients) = (vec![None; source.graph.len()], BTreeSet::new());
        Self { source, bodies, keeps_loops, out, copies, ranges: Vec::new(), whole_quotients, work: 0 }
    }

    fn finish(mut self) -> Result<Formula, Diagnostic> {
        self.copy_body(None)?;
        let (source, outermost) = (self.source, self.bodies.remove(&None).unwrap_or_default());
        let all = |ids: &[NodeId]| {
            ids.iter().map(|&id| outermost.binary_search(&id).ok().map(|_| self.copy(id))).collect::<Option<_>>()
        };
        let call =
            |call: &SpatialCall| Some(SpatialCall { args: all(&call.args)?, results: all(&call.results)?, ..*call });
        let output = |output: &Output| Output { node: self.copy(output.node), ..output.clone() };
        let binding = |binding: &Binding| Binding { node: self.copy(binding.node), ..binding.clone() };
        Ok(without_unused_nodes(Formula {
            outputs: source.outputs.iter().map(output).collect(),
            bindings: source.bindings.iter().map(binding).collect(),
            spatial_calls: source.spatial_calls.iter().filter_map(call).collect(),
            condition: source.condition.clone().map(|own| Condition { node: self.copy(own.node), ..own }),
            span: source.span,
            ..self.out
        }))
    }

    fn copy(&self, id: NodeId) -> NodeId {
        self.copies[id.index()].expect("a node is copied before its readers")
    }

    fn copy_body(&mut self, variable: Option<NodeId>) -> Result<(), Diagnostic> {
        let (source, outer_span) = (self.source, self.out.span);
        for id in self.bodies.get(&variable).cloned().unwrap_or_default() {
            let node = &source.graph[id];
            let args = Vec::from_iter(node.args.iter().filter_map(|arg| self.copies[arg.index()]));
            self.out.span = node.span;
            self.copies[id.index()] = Some(match &node.op {
                Op::Close(Binder::Solve) => self.root(id)?,
                Op::Close(binder) => self.series(id, *binder)?,
                Op::Table(table) if self.needs_slack(table, args[0]) => self.compared(table, &table.knots, args[0]),
                op => self.out.graph.add(op.clone(), &args, node.ty, node.span),
            });
            self.out.span = outer_span;
            self.spend(1)?;
        }
        Ok(())
    }

    /// The body of a binder, with `value` for its variable.
    fn instance(&mut self, close: NodeId, value: NodeId) -> Result<NodeId, Diagnostic> {
        let &[body, variable] = &self.source.graph[close].args[..] else {
            unreachable!("it has a body and a variable")
        };
        self.copies[variable.index()] = Some(value);
        self.copy_body(Some(variable))?;
        Ok(self.copy(body))
    }

    /// The ends of a binder's range.
    fn ends(&self, close: NodeId) -> [NodeId; 2] {
        let graph = &self.source.graph;
        [0, 1].map(|side| self.copy(graph[graph[close].args[1]].args[side]))
    }

    fn new_variable(&mut self, ends: [NodeId; 2], ty: Scalar) -> NodeId {
        self.out.graph.add(Op::Bound(self.out.graph.len()), &ends, ty, self.out.span)
    }

    fn range(&mut self, id: NodeId) -> Interval {
        bounds::extend_over_inputs(&mut self.ranges, &self.out);
        self.ranges[id.index()]
    }

    /// For each node of `out`, whether it is computed from one that `is_source`.
    fn dependents(&mut self, is_source: impl Fn(NodeId, &Op) -> bool) -> Vec<bool> {
        self.work += self.out.graph.len() / 16; // A look is quicker than a copy.
        let graph = &self.out.graph;
        graph.ids().fold(Vec::new(), |mut depends, id| {
            depends.push(is_source(id, &graph[id].op) || graph[id].args.iter().any(|arg| depends[arg.index()]));
            depends
        })
    }

    fn spend(&mut self, work: usize) -> Result<(), Diagnostic> {
        self.work = self.work.saturating_add(work);
        if self.work > MOST_WORK || self.out.graph.len() > MAX_NODES { Err(self.too_long()) } else { Ok(()) }
    }

    fn too_long(&self) -> Diagnostic {
        Diagnostic::error(format!("this has over {MAX_NODES} operations once its terms are written out"))
            .at(self.out.span)
            .help("give the inputs that count its terms narrower ranges, as in `n: int in 1..100`")
    }

    fn needs_slack(&self, table: &Table, x: NodeId) -> bool {
        let is_exact = self.out.graph[x].ty == Scalar::Int || matches!(self.out.graph[x].op, Op::Input(_));
        !table.is_continuous && !is_exact && table.knots.len() <= MOST_COMPARED_ROWS
    }

    /// A balanced tree of tests, for the rows that start at `knots`.
    fn compared(&mut self, table: &Table, knots: &[f64], x: NodeId) -> NodeId {
        let (below, above) = knots.split_at(knots.len() / 2);
        if below.is_empty() {
            let value = self.out.number(table.value(above[0]));
            return self.out.with_number(Op::Divide, value, 1.0); // A table gives a float.
        }
        let written = (above[0] as f32).to_string().parse().expect("it is a decimal");
        let test = self.out.with_number(Op::Compare(Comparison::Less), x, written);
        let arms = [below, above].map(|knots| self.compared(table, knots, x));
        self.out.apply(Op::If, &[test, arms[0], arms[1]])
    }
}
