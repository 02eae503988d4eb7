//! Cuts the equation of a `solve` out of its formula, with as few parameters as it can have.

use std::sync::Arc;

use super::Unfolder;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::{NodeId, Scalar};
use crate::base::interval::Interval;
use crate::formula::jumps::Arguments;
use crate::formula::{Builtin, Equation, Formula, Input, Op};

const MOST_PARAMETERS: usize = size_of::<Arguments>() / size_of::<f64>();
/// Terms that are nested deeper in a sum are left where they are.
const DEEPEST: usize = 32;

impl Unfolder<'_> {
    pub(super) fn root(&mut self, close: NodeId) -> Result<NodeId, Diagnostic> {
        let (ends, span) = (self.ends(close), self.out.span);
        let is_free = self.dependents(|_, op| matches!(op, Op::Input(_) | Op::Bound(_)));
        // Between ends that vary, the unknown is the part of the way from one to the other.
        let has_fixed_ends = ends.iter().all(|end| !is_free[end.index()]);
        let own_ends = if has_fixed_ends { ends } else { [0.0, 1.0].map(|end| self.out.number(end)) };
        let placed = |out: &mut Formula, x: NodeId| {
            if has_fixed_ends { x } else { out.apply(Op::Call(Builtin::Lerp), &[ends[0], ends[1], x]) }
        };
        let [low, high] = own_ends.map(|end| self.range(end).middle());
        if low.partial_cmp(&high).is_none_or(|order| order.is_ge()) {
            let error = Diagnostic::error("the range of this `solve` is empty").at(span);
            return Err(error.help("put the lower end first, as in `solve(n in 0..100, n^2 == x)`"));
        }
        let unknown = self.new_variable(own_ends, Scalar::Float);
        let value = placed(&mut self.out, unknown);
        let residual = self.instance(close, value)?;
        let residual = self.gathered(residual, unknown).ok_or_else(|| {
            Diagnostic::error("this equation does not have its unknown in it")
                .at(span)
                .help("use the name before `in` on one side, as in `solve(n in 0..100, n^2 == x)`")
        })?;
        let parameters = self.parameters(residual, unknown);
        if parameters.len() > MOST_PARAMETERS {
            let message = format!("an equation may depend on at most {MOST_PARAMETERS} values that vary");
            return Err(Diagnostic::error(message).at(span).help(format!(
                "this one has {}: divide it by one of them, or give one a fixed value",
                parameters.len()
            )));
        }
        let equation = self.equation(residual, (unknown, Interval::new(low, high)), &parameters)?;
        let root = self.out.apply(Op::Root(Arc::new(equation)), &parameters);
        Ok(placed(&mut self.out, root))
    }

    /// The same sum, with the terms that do not have the unknown as one. `None` if no term has it.
    fn gathered(&mut self, residual: NodeId, unknown: NodeId) -> Option<NodeId> {
        let has_unknown = self.dependents(|id, _| id == unknown);
        let (mut sums, mut pending) = ([None, None], vec![(residual, false, 0)]);
        while let Some((id, is_subtracted, depth)) = pending.pop() {
            let node = &self.out.graph[id];
            if matches!(node.op, Op::Add | Op::Subtract) && has_unknown[id.index()] && depth < DEEPEST {
                let flips = node.op == Op::Subtract;
                pending.extend([
                    (node.args[1], is_subtracted != flips, depth + 1),
                    (node.args[0], is_subtracted, depth + 1),
                ]);
                self.spend(1).ok()?;
                continue;
            }
            // The known terms go to the other side.
            let (sum, is_subtracted) = if has_unknown[id.index()] { (0, is_subtracted) } else { (1, !is_subtracted) };
            sums[sum] = Some(match sums[sum] {
                Some(so_far) => self.out.apply(if is_subtracted { Op::Subtract } else { Op::Add }, &[so_far, id]),
                None if is_subtracted => self.out.apply(Op::Negate, &[id]),
                None => id,
            });
        }
        let own = sums[0]?;
        Some(sums[1].map_or(own, |known| self.out.apply(Op::Subtract, &[own, known])))
    }

    /// The largest parts that vary and do not have the unknown, or else the inputs, if those are fewer.
    fn parameters(&mut self, residual: NodeId, unknown: NodeId) -> Vec<NodeId> {
        let has_unknown = self.dependents(|id, _| id == unknown);
        let is_free = self.dependents(|_, op| matches!(op, Op::Input(_) | Op::Bound(_)));
        let graph = &self.out.graph;
        let cuts: [&dyn Fn(NodeId) -> bool; 2] =
            [&|id| !has_unknown[id.index()], &|id| matches!(graph[id].op, Op::Input(_) | Op::Bound(_))];
        let at_cut = |is_cut: &dyn Fn(NodeId) -> bool| {
            let reached = self.reached(residual, &|id| id == unknown || is_cut(id));
            Vec::from_iter(reached.into_iter().filter(|&id| id != unknown && is_cut(id) && is_free[id.index()]))
        };
        cuts.map(at_cut).into_iter().min_by_key(Vec::len).unwrap_or_default()
    }

    /// The nodes that `root` needs, in order, short of the arguments of those that `is_leaf`.
    fn reached(&self, root: NodeId, is_leaf: &dyn Fn(NodeId) -> bool) -> Vec<NodeId> {
        let (graph, mut is_needed) = (&self.out.graph, vec![false; self.out.graph.len()]);
        is_needed[root.index()] = true;
        for id in graph.ids().rev() {
            if is_needed[id.index()] && !is_leaf(id) {
                graph[id].args.iter().for_each(|arg| is_needed[arg.index()] = true);
            }
        }
        graph.ids().filter(|id| is_needed[id.index()]).collect()
    }

    fn equation(
        &mut self,
        residual: NodeId,
        (unknown, range): (NodeId, Interval),
        parameters: &[NodeId],
    ) -> Result<Equation, Diagnostic> {
        let leaves = [&[unknown], parameters].concat();
        let input = |&id: &NodeId| {
            let range = if id == unknown { range } else { self.range(id) };
            Input::unnamed(self.out.graph[id].ty, range, self.out.span)
        };
        let mut formula = Formula::of_inputs(leaves.iter().map(input).collect(), self.out.span);
        let mut copies = vec![None; self.out.graph.len()];
        leaves.iter().zip(formula.graph.ids()).for_each(|(leaf, input)| copies[leaf.index()] = Some(input));
        for id in self.reached(residual, &|id| leaves.contains(&id)).into_iter().filter(|id| !leaves.contains(id)) {
            let node = &self.out.graph[id];
            if matches!(node.op, Op::Close(_)) {
                return Err(Diagnostic::error("an equation cannot hold a loop"));
            }
            let args = Vec::from_iter(node.args.iter().filter_map(|arg| copies[arg.index()]));
            copies[id.index()] = Some(formula.graph.add(node.op.clone(), &args, node.ty, node.span));
        }
        Ok(Equation::new(formula, copies[residual.index()].expect("it was reached")))
    }
}
