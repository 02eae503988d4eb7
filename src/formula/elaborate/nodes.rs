//! Adds the nodes for an operation, after checking the types of its operands.

use std::cell::RefCell;
use std::collections::HashSet;

use super::builtins::SpatialFunction;
use super::symbolic::Symbolic;
use super::value::{Expansion, Operand, Single};
use super::{rotator, typing, vector};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::graph::{Comparison, Graph, NodeId, Scalar};
use crate::formula::{Binder, Builtin, Literal, Op, Spatial, SpatialCall, Triple};

#[derive(Default)]
pub struct Nodes {
    pub graph: RefCell<Graph<Op>>,
    pub spatial_calls: Vec<SpatialCall>,
    recorded: HashSet<(Spatial, Vec<NodeId>)>,
}

type Made = Result<Operand, Diagnostic>;

impl Nodes {
    pub fn leaf(&mut self, op: Op, ty: Scalar, span: Span) -> Single {
        Single { node: self.graph.get_mut().add(op, &[], ty, span), ty }
    }

    /// `and` when `settled` is false, and `or` when it is true.
    pub fn logic(&mut self, settled: bool, [left, right]: [Operand; 2], span: Span) -> Made {
        left.truth().and(right.truth())?;
        let result = self.leaf(Op::Literal(Literal::Bool(settled)), Scalar::Bool, span).at(span);
        self.on_singles(&Op::If, &if settled { [left, result, right] } else { [left, right, result] }, span)
    }

    /// The variable of a sum or a product takes the whole numbers between its ends.
    pub fn variable(&mut self, binder: Binder, ends: [Operand; 2], span: Span) -> Made {
        let ty = if binder == Binder::Solve { Scalar::Float } else { Scalar::Int };
        let mut args = Vec::new();
        for (end, inward) in ends.into_iter().zip([Builtin::Ceil, Builtin::Floor]) {
            let needs_rounding = ty == Scalar::Int && end.number()?.ty == Scalar::Float;
            let end = if needs_rounding { self.on_singles(&Op::Call(inward), &[end], span)? } else { end };
            args.push(end.number()?.node);
        }
        let graph = self.graph.get_mut();
        Ok(Single { node: graph.add(Op::Bound(graph.len()), &args, ty, span), ty }.at(span))
    }

    pub fn close(&mut self, binder: Binder, body: Operand, variable: Operand, span: Span) -> Made {
        body.number()?;
        self.on_singles(&Op::Close(binder), &[body, variable], span)
    }

    pub fn apply(&mut self, op: &Op, operands: &[Operand], span: Span) -> Made {
        use Triple::{Rotator, Vector};
        let shapes = operands.iter().map(Operand::shape).collect::<Result<Vec<_>, _>>()?;
        match (op, &shapes[..]) {
            _ if shapes.iter().all(Option::is_none) => self.on_singles(op, operands, span),
            (Op::Negate, [Some(Vector)]) => self.spatial(Spatial::Negate, operands, span),
            (Op::Add, [Some(Vector), Some(Vector)]) => self.spatial(Spatial::Add, operands, span),
            (Op::Subtract, [Some(Vector), Some(Vector)]) => self.spatial(Spatial::Subtract, operands, span),
            (Op::Multiply, [Some(Vector), Some(Vector)]) => self.spatial(Spatial::Multiply, operands, span),
            (Op::Multiply, [Some(Vector), None]) => self.spatial(Spatial::Scale, operands, span),
            (Op::Divide, [Some(Vector), None]) => self.spatial(Spatial::Divide, operands, span),
            (Op::Multiply, [None, Some(_)]) => self.apply(op, &[operands[1].clone(), operands[0].clone()], span),
            (Op::Call(Builtin::Lerp), [Some(Vector), Some(Vector), None]) => {
                let gap = self.spatial(Spatial::Subtract, &[operands[1].clone(), operands[0].clone()], span)?;
                let step = self.spatial(Spatial::Scale, &[gap, operands[2].clone()], span)?;
                self.spatial(Spatial::Add, &[operands[0].clone(), step], span)
            }
            (Op::Negate, [Some(Rotator)])
            | (Op::Add | Op::Subtract, [Some(Rotator), Some(Rotator)])
            | (Op::Multiply | Op::Divide, [Some(Rotator), None]) => self.triple(Rotator, op, operands, span),
            (Op::If, &[None, Some(then), Some(otherwise)]) if then == otherwise => {
                self.triple(then, op, operands, span)
            }
            (Op::Compare(test @ (Comparison::Equal | Comparison::NotEqual)), [left, right]) if left == right => {
                let [first, second, third] = self.per_component(op, operands, span)?.map(|single| single.at(span));
                let settled = *test == Comparison::NotEqual;
                let first_two = self.logic(settled, [first, second], span)?;
                self.logic(settled, [first_two, third], span)
            }
            _ => Err(typing::misused_triple(op, operands, &shapes, span)),
        }
    }

    pub fn call(&mut self, function: SpatialFunction, operands: &[Operand], span: Span) -> Made {
        match function {
            SpatialFunction::Make(of) => {
                let [first, second, third] = [0, 1, 2].map(|axis| operands[axis].number());
                Ok(Operand { value: Expansion::triple(of, [first?, second?, third?]), span })
            }
            SpatialFunction::Distance => {
                // A formula that has `b - a` already need not compute `a - b` too.
                let reversed = [operands[1].clone(), operands[0].clone()];
                let nodes = [reversed[0].triple(Triple::Vector)?, reversed[1].triple(Triple::Vector)?].concat();
                let is_known =
                    self.recorded.contains(&(Spatial::Subtract, nodes.iter().map(|single| single.node).collect()));
                let gap = self.spatial(Spatial::Subtract, if is_known { &reversed } else { operands }, span)?;
                self.spatial(Spatial::Length, &[gap], span)
            }
            SpatialFunction::Plain(operation) => self.spatial(operation, operands, span),
        }
    }

    fn on_singles(&mut self, op: &Op, operands: &[Operand], span: Span) -> Made {
        let ty = typing::result(op, operands)?;
        let args = operands.iter().map(|operand| Ok(operand.single()?.node)).collect::<Result<Vec<_>, Diagnostic>>()?;
        Ok(Single { node: self.graph.get_mut().add(op.clone(), &args, ty, span), ty }.at(span))
    }

    fn triple(&mut self, of: Triple, op: &Op, operands: &[Operand], span: Span) -> Made {
        Ok(Operand { value: Expansion::triple(of, self.per_component(op, operands, span)?), span })
    }

    /// A single operand goes with every component.
    fn per_component(&mut self, op: &Op, operands: &[Operand], span: Span) -> Result<[Single; 3], Diagnostic> {
        let [first, second, third] = [0, 1, 2].map(|axis| {
            let component = |operand: &Operand| match operand.lone() {
                Ok(Expansion::Triple(_, components)) => components[axis].at(operand.span),
                _ => operand.clone(),
            };
            self.on_singles(op, &Vec::from_iter(operands.iter().map(component)), span)?.single()
        });
        Ok([first?, second?, third?])
    }

    /// Writes an operation out for its components, and records which nodes these are.
    fn spatial(&mut self, operation: Spatial, operands: &[Operand], span: Span) -> Made {
        let (parameters, result) = (operation.parameters(), operation.result());
        let mut args = Vec::new();
        for (operand, shape) in operands.iter().zip(parameters) {
            match shape {
                Some(of) => args.extend(operand.triple(*of)?.map(|component| component.node)),
                None => args.push(operand.number()?.node),
            }
        }
        let terms: Vec<Symbolic> = args.iter().map(|&node| Symbolic { graph: &self.graph, node, span }).collect();
        let results: Vec<NodeId> = written_out(operation, &terms).iter().map(|term| term.node).collect();
        let single = |index: usize| Single { node: results[index], ty: Scalar::Float };
        let value = result.map_or(Expansion::Single(single(0)), |of| Expansion::Triple(of, [0, 1, 2].map(single)));
        if self.recorded.insert((operation, args.clone())) {
            self.spatial_calls.push(SpatialCall { operation, args, results });
        }
        Ok(Operand { value, span })
    }
}

/// Adds the arithmetic of an operation to a graph, and gives the nodes of its result.
pub fn write_out(graph: &mut Graph<Op>, operation: Spatial, args: &[NodeId]) -> Vec<NodeId> {
    let (span, shared) = (graph[args[0]].span, RefCell::new(std::mem::take(graph)));
    let terms = Vec::from_iter(args.iter().map(|&node| Symbolic { graph: &shared, node, span }));
    let results = written_out(operation, &terms).iter().map(|term| term.node).collect();
    *graph = shared.into_inner();
    results
}

fn written_out<'g>(operation: Spatial, args: &[Symbolic<'g>]) -> Vec<Symbolic<'g>> {
    let triple = |position: usize| [0, 1, 2].map(|axis| args[3 * position + axis]);
    let pairwise =
        |apply: fn(Symbolic<'g>, Symbolic<'g>) -> Symbolic<'g>| [0, 1, 2].map(|axis| apply(args[axis], args[3 + axis]));
    Vec::from(match operation {
        Spatial::Dot => return vec![vector::dot(triple(0), triple(1))],
        Spatial::Length => return vec![vector::length(triple(0))],
        Spatial::Add => pairwise(|a, b| a + b),
        Spatial::Subtract => pairwise(|a, b| a - b),
        Spatial::Multiply => pairwise(|a, b| a * b),
        Spatial::Negate => triple(0).map(|component| -component),
        Spatial::Scale => triple(0).map(|component| component * args[3]),
        Spatial::Divide => triple(0).map(|component| component / args[3]),
        Spatial::Cross => vector::cross(triple(0), triple(1)),
        Spatial::Normalize => vector::normalize(triple(0)),
        Spatial::Rotation => rotator::rotation(triple(0)),
        Spatial::Direction => rotator::direction(triple(0)),
        Spatial::Rotate => rotator::rotate(triple(0), triple(1)),
        Spatial::Unrotate => rotator::unrotate(triple(0), triple(1)),
        Spatial::Compose => rotator::compose(triple(0), triple(1)),
        Spatial::Slerp => rotator::slerp(triple(0), triple(1), args[6]),
    })
}
