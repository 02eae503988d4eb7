//! Expands one `fn` into a formula.

use super::expand::Expander;
use super::nodes::Nodes;
use super::routine::{Definitions, Routine};
use super::scope;
use super::value::{Declared, Expansion, Operand, Single};
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::{NodeId, Scalar};
use crate::formula::syntax::tree::FnSyntax;
use crate::formula::syntax::{plain_lines, plain_text};
use crate::formula::{Binding, Component, Condition, Formula, Input, Op, Output, Triple, scalar_name};

pub fn formula(
    library: &Definitions,
    function: &FnSyntax,
    routine: &Routine,
    inputs: Vec<Input>,
) -> Result<Formula, Diagnostic> {
    let resolve =
        |clause| scope::expression(library, &function.parameters, clause, Some(Declared::Single(Scalar::Bool)));
    let condition_code = function.condition.as_ref().map(resolve).transpose()?;
    let mut expander = Expander::new(library);
    let arguments = arguments(&mut expander.nodes, &inputs);

    // The body goes first, so that a node which it shares with the condition points into the body.
    let slots = expander.run(&routine.code, &arguments)?;
    let (mut outputs, mut bindings) = (Vec::new(), Vec::new());
    for (statement, operand) in function.body.iter().zip(&slots[arguments.len()..]) {
        let (name, within) = (&statement.name.text, statement.within);
        let parts = match parts(operand) {
            Ok(parts) => parts,
            Err(error) if statement.is_output || within.is_some() => return Err(error),
            // A `let` may hold all the outputs of a call, for later lines to pick from.
            Err(_) => continue,
        };
        for (Single { node, ty }, component) in parts {
            if statement.is_output {
                let ty =
                    if matches!(component, Some(Component { of: Triple::Rotator, .. })) { Scalar::Int } else { ty };
                let (span, within) = (statement.name.span, within.or(function.within));
                outputs.push(Output { name: name.clone(), span, ty, node, within, component });
            } else {
                bindings.push(Binding { name: scalar_name(name, component), node, within, is_guess: false });
            }
        }
    }
    let mut condition = None;
    if let Some((code, span)) = condition_code.as_ref().zip(function.condition.as_ref().map(|clause| clause.span)) {
        let node = expander.run_expression(code, &arguments)?.single()?.node;
        condition = Some(Condition { node, span, text: plain_text(span.of(library.source)) });
    }

    Ok(without_unused_nodes(Formula {
        name: function.name.text.clone(),
        span: function.name.span,
        docs: function.docs.clone(),
        text: function.body.iter().flat_map(|statement| plain_lines(statement.span.of(library.source))).collect(),
        graph: expander.nodes.graph.into_inner(),
        inputs,
        outputs,
        condition,
        bindings,
        spatial_calls: expander.nodes.spatial_calls,
        ..Formula::default()
    }))
}

/// A value for each parameter.
fn arguments(nodes: &mut Nodes, inputs: &[Input]) -> Vec<Operand> {
    let leaves: Vec<Single> =
        inputs.iter().enumerate().map(|(index, input)| nodes.leaf(Op::Input(index), input.ty, input.span)).collect();
    let argument = |(index, input): (usize, &Input)| {
        let value = match input.component {
            None => Expansion::Single(leaves[index]),
            Some(Component { of, axis: 0 }) => Expansion::Triple(of, [0, 1, 2].map(|axis| leaves[index + axis])),
            Some(_) => return None,
        };
        Some(Operand { value, span: input.span })
    };
    inputs.iter().enumerate().filter_map(argument).collect()
}

fn parts(operand: &Operand) -> Result<Vec<(Single, Option<Component>)>, Diagnostic> {
    Ok(match *operand.lone()? {
        Expansion::Triple(of, singles) => (0..3).map(|axis| (singles[axis], Some(Component { of, axis }))).collect(),
        _ => vec![(operand.single()?, None)],
    })
}

pub fn without_unused_nodes(mut formula: Formula) -> Formula {
    let whole = std::mem::take(&mut formula.graph);
    let inputs = whole.ids().take(formula.inputs.len());
    let outputs = formula.outputs.iter().map(|output| output.node);
    let roots: Vec<NodeId> = inputs.chain(outputs).chain(formula.condition.iter().map(|clause| clause.node)).collect();
    // A call is kept whole even if only one component of it is used. A literal may be in use for another reason.
    let used = whole.needed_by(roots.iter().copied());
    let is_used = |result: &NodeId| used[result.index()] && !whole[*result].args.is_empty();
    formula.spatial_calls.retain(|call| call.results.iter().any(is_used));
    let calls = formula.spatial_calls.iter().flat_map(|call| call.args.iter().chain(&call.results));
    let needed = whole.needed_by(roots.iter().chain(calls).copied());

    let mut moved: Vec<Option<NodeId>> = Vec::new();
    for id in whole.ids() {
        let node = &whole[id];
        let args: Vec<NodeId> = node.args.iter().filter_map(|arg| moved[arg.index()]).collect();
        moved.push(needed[id.index()].then(|| formula.graph.add(node.op.clone(), &args, node.ty, node.span)));
    }
    let follow = |node: &mut NodeId| moved[node.index()].map(|kept| *node = kept).is_some();
    formula.outputs.retain_mut(|output| follow(&mut output.node));
    formula.bindings.retain_mut(|binding| follow(&mut binding.node));
    formula.spatial_calls.retain_mut(|call| call.args.iter_mut().chain(&mut call.results).all(follow));
    formula.slacks.retain_mut(|(node, _)| follow(node));
    formula.condition.take_if(|clause| !follow(&mut clause.node));
    formula
}
