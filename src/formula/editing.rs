//! Makes one formula from another.

use super::{Binding, Condition, Formula, Input, Literal, Op, Output, Spatial, SpatialCall, elaborate};
use crate::base::diagnostic::Span;
use crate::base::graph::{Graph, NodeId, Real, Scalar};

impl Formula {
    /// With no nodes but its inputs, and no outputs yet.
    pub fn of_inputs(inputs: Vec<Input>, span: Span) -> Self {
        Self { inputs, span, ..Self::default() }.emptied()
    }

    /// With a float output at each of these nodes.
    pub fn giving(self, nodes: &[NodeId]) -> Self {
        let (span, ty) = (self.span, Scalar::Float);
        let output = |&node: &NodeId| Output { name: String::new(), span, ty, node, within: None, component: None };
        elaborate::without_unused_nodes(Self { outputs: nodes.iter().map(output).collect(), ..self })
    }

    /// The same inputs and `where`, in a graph that has nothing else yet. The outputs are still to be added.
    pub fn emptied(&self) -> Self {
        let (graph, outputs, bindings, spatial_calls, slacks, rolled) = Default::default();
        let mut empty = Self { graph, outputs, bindings, spatial_calls, slacks, rolled, ..self.clone() };
        for (index, input) in self.inputs.iter().enumerate() {
            empty.graph.add(Op::Input(index), &[], input.ty, input.span);
        }
        empty.condition = self.condition.as_ref().map(|condition| {
            let node = copy(&self.graph, &[condition.node], &mut empty.graph)[condition.node.index()];
            Condition { node: node.expect("a root is copied"), ..condition.clone() }
        });
        empty
    }

    /// Adds the outputs of another formula of the same inputs to the graph, and gives their nodes.
    pub fn absorb(&mut self, other: &Self) -> Vec<NodeId> {
        self.absorb_changing(other, |_, _, node| node)
    }

    /// The same, where `change` may put another node in place of each copy.
    pub fn absorb_changing(
        &mut self,
        other: &Self,
        mut change: impl FnMut(&mut Self, NodeId, NodeId) -> NodeId,
    ) -> Vec<NodeId> {
        let (mut copies, mut changed) = (Vec::new(), Vec::<NodeId>::new());
        for id in other.graph.ids() {
            let node = &other.graph[id];
            let args = Vec::from_iter(node.args.iter().map(|arg| changed[arg.index()]));
            copies.push(self.graph.add(node.op.clone(), &args, node.ty, node.span));
            changed.push(change(self, id, copies[id.index()]));
        }
        let all = |ids: &[NodeId]| Vec::from_iter(ids.iter().map(|id| changed[id.index()]));
        let binding = |binding: &Binding| Binding { node: changed[binding.node.index()], ..binding.clone() };
        self.bindings.extend(other.bindings.iter().map(binding));
        self.slacks.extend(other.slacks.iter().map(|&(node, slack)| (changed[node.index()], slack)));
        for call in &other.spatial_calls {
            let (operation, args) = (call.operation, all(&call.args));
            // A call whose insides have changed is no longer that call.
            if elaborate::write_out(&mut self.graph, operation, &args) == all(&call.results) {
                self.call(operation, &args);
            }
        }
        other.outputs.iter().map(|output| changed[output.node.index()]).collect()
    }

    /// With the outputs of `model` at these nodes.
    pub fn with_outputs(self, model: &Self, nodes: &[NodeId]) -> Self {
        let outputs = model.outputs.iter().zip(nodes).map(|(output, &node)| Output { node, ..output.clone() });
        elaborate::without_unused_nodes(Self { outputs: outputs.collect(), ..self })
    }

    pub fn apply(&mut self, op: Op, args: &[NodeId]) -> NodeId {
        let ty = op.result(&Vec::from_iter(args.iter().map(|&arg| self.graph[arg].ty)));
        self.graph.add(op, args, ty, self.span)
    }

    /// Gives the nodes of its result.
    pub fn call(&mut self, operation: Spatial, args: &[NodeId]) -> Vec<NodeId> {
        let results = elaborate::write_out(&mut self.graph, operation, args);
        if !self.spatial_calls.iter().any(|call| call.operation == operation && call.args == args) {
            self.spatial_calls.push(SpatialCall { operation, args: args.to_vec(), results: results.clone() });
        }
        results
    }

    /// Adds the outputs of another formula to the graph, with these nodes for its inputs.
    pub fn inline(&mut self, other: &Self, args: &[NodeId]) -> Vec<NodeId> {
        let mut copies: Vec<NodeId> = Vec::new();
        for node in other.graph.ids().map(|id| &other.graph[id]) {
            let own = Vec::from_iter(node.args.iter().map(|arg| copies[arg.index()]));
            copies.push(match node.op {
                Op::Input(index) => args[index],
                _ => self.graph.add(node.op.clone(), &own, node.ty, node.span),
            });
        }
        other.outputs.iter().map(|output| copies[output.node.index()]).collect()
    }

    pub fn with_number(&mut self, op: Op, x: NodeId, number: f64) -> NodeId {
        let number = self.number(number);
        self.apply(op, &[x, number])
    }

    /// A literal of type `int`, however large.
    pub fn whole_number(&mut self, value: f64) -> NodeId {
        let literal = Literal::Decimal { digits: value.abs().to_string().into(), value: Real(value.abs()) };
        let size = self.graph.add(Op::Literal(literal), &[], Scalar::Int, self.span);
        if value < 0.0 { self.apply(Op::Negate, &[size]) } else { size }
    }

    /// The literal for the shortest decimal that gives `value`.
    pub fn number(&mut self, value: f64) -> NodeId {
        let size = self.decimal(&value.abs().to_string());
        if value < 0.0 { self.apply(Op::Negate, &[size]) } else { size }
    }

    pub fn decimal(&mut self, digits: &str) -> NodeId {
        let ty = if digits.parse::<i32>().is_ok() { Scalar::Int } else { Scalar::Float };
        let literal = Literal::Decimal { digits: digits.into(), value: Real(digits.parse().expect("it is a decimal")) };
        self.graph.add(Op::Literal(literal), &[], ty, self.span)
    }

    /// Adds a test to the `where`.
    pub fn require(&mut self, test: NodeId, text: &str) {
        self.condition = Some(match self.condition.take() {
            None => Condition { node: test, span: self.span, text: text.to_owned() },
            Some(earlier) => {
                let no = self.graph.add(Op::Literal(Literal::Bool(false)), &[], Scalar::Bool, self.span);
                let node = self.apply(Op::If, &[earlier.node, test, no]);
                Condition { node, text: format!("({}) and {text}", earlier.text), ..earlier }
            }
        });
    }
}

/// For each node that `roots` need, its copy.
fn copy(from: &Graph<Op>, roots: &[NodeId], to: &mut Graph<Op>) -> Vec<Option<NodeId>> {
    let needed = from.needed_by(roots.iter().copied());
    from.ids().fold(Vec::new(), |mut copies: Vec<Option<NodeId>>, id| {
        let args = Vec::from_iter(from[id].args.iter().filter_map(|arg| copies[arg.index()]));
        copies.push(needed[id.index()].then(|| to.add(from[id].op.clone(), &args, from[id].ty, from[id].span)));
        copies
    })
}
