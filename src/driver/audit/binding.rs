//! Finds the script's variable for each of a formula's inputs and outputs.

use std::ops::Range;

use super::names::{self, closest, listed, name_of, type_of};
use super::wiring::{MOST_CANDIDATES, Ports, Roles, depends_on};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::graph::Scalar;
use crate::formula::{Component, Formula, Triple};
use crate::languages::script::{ScriptFunction, names_result};
use crate::program::{Expr, Program, Type, VarId};

/// An input or an output, or one component of it, that takes one variable.
struct Port {
    name: String,
    /// `Float` stands for any single value.
    shape: Type,
    variable: Option<VarId>,
}

pub fn bind(
    formula: &Formula,
    function: &ScriptFunction,
    pairs: &[(String, String)],
    remarks: &mut Vec<Diagnostic>,
) -> Result<Ports, Diagnostic> {
    let (program, roles) = (&function.program, Roles::of(function));
    let input = |index: usize| (formula.inputs[index].name.as_str(), formula.inputs[index].component);
    let output = |index: usize| (formula.outputs[index].name.as_str(), formula.outputs[index].component);
    let mut inputs = ports(formula.input_groups(), input, program, &roles.incoming, pairs);
    let mut outputs = ports(formula.output_groups(), output, program, &roles.set, pairs);
    let held = apply_pairs(function, pairs, &mut inputs, &mut outputs)?;

    let is_function = program.outputs != roles.set || function.returns_value();
    let results = if is_function && !program.outputs.is_empty() { &program.outputs } else { &roles.last };
    if results.len() == outputs.len() && results.iter().all(|&id| is_returned(program, id)) {
        outputs.iter_mut().zip(results).for_each(|(port, &id)| _ = port.variable.get_or_insert(id));
    }
    by_name(
        &mut outputs,
        program,
        &[&program.outputs, if is_function && !program.outputs.is_empty() { &[] } else { &roles.set }],
    );
    let outputs = finish(outputs, program, results, "output", remarks)?;

    let is_free = |id: &VarId| !held.iter().any(|(other, _)| other == id);
    let free = |ids: &[VarId]| ids.iter().copied().filter(is_free).collect::<Vec<_>>();
    let incoming = free(&roles.incoming);
    let unused = names::named(program).into_iter().filter(|id| roles.set.binary_search(id).is_err());
    by_name(&mut inputs, program, &[&incoming, &free(&roles.preset), &free(&Vec::from_iter(unused))]);
    let mut needed = incoming;
    if inputs.iter().any(|port| port.variable.is_none()) && needed.len() <= MOST_CANDIDATES {
        needed.retain(|&id| depends_on(function, &outputs, id));
        let is_open = |id: &VarId| {
            !function.initial.iter().any(|(other, _)| other == id)
                && inputs.iter().all(|port| port.variable != Some(*id))
        };
        if needed.iter().any(is_open) {
            needed.retain(is_open);
        }
    }
    let inputs = finish(inputs, program, &needed, "input", remarks)?;

    let variables = inputs.iter().flat_map(|&id| vec![id; type_of(program, id).width()]);
    for (input, id) in formula.inputs.iter().zip(variables) {
        if input.ty == Scalar::Float && type_of(program, id).scalar() != Type::Float {
            let message = format!("`{}` holds no fraction, but `{}` is a float", name_of(program, id), input.name);
            remarks.push(
                Diagnostic::new(Severity::Warning, message).help("if it is always whole, make the input an `int`"),
            );
        }
    }
    Ok(Ports { inputs, outputs, held })
}

fn is_returned(program: &Program, id: VarId) -> bool {
    names_result(name_of(program, id))
}

/// A vector or a rotator is one port if the script has that type, unless the user binds its components.
fn ports<'a>(
    groups: Vec<Range<usize>>,
    entry: impl Fn(usize) -> (&'a str, Option<Component>),
    program: &Program,
    among: &[VarId],
    pairs: &[(String, String)],
) -> Vec<Port> {
    let port = |name: String, shape| Port { name, shape, variable: None };
    let of_group = |group: Range<usize>| {
        let (name, Some(Component { of, .. })) = entry(group.start) else {
            return vec![port(entry(group.start).0.to_owned(), Type::Float)];
        };
        let shape = if of == Triple::Rotator { Type::Rotator } else { Type::Vector };
        let parts = of.axes().map(|axis| format!("{name}.{axis}"));
        let is_bound = |name: &str| pairs.iter().any(|(given, _)| given == name);
        let has_shape = among.iter().any(|&id| type_of(program, id) == shape);
        if is_bound(name) || has_shape && !parts.iter().any(|part| is_bound(part)) {
            vec![port(name.to_owned(), shape)]
        } else {
            parts.into_iter().map(|part| port(part, Type::Float)).collect()
        }
    };
    groups.into_iter().flat_map(of_group).collect()
}

impl Port {
    fn fits(&self, ty: Type) -> bool {
        if self.shape.is_struct() { ty == self.shape } else { !ty.is_struct() }
    }
}

/// Returns the variables that are held at a number.
fn apply_pairs(
    function: &ScriptFunction,
    pairs: &[(String, String)],
    inputs: &mut [Port],
    outputs: &mut [Port],
) -> Result<Vec<(VarId, Expr)>, Diagnostic> {
    let program = &function.program;
    let known = inputs.iter().chain(&*outputs).map(|port| port.name.as_str()).collect::<Vec<_>>().join(", ");
    let mut held = Vec::new();
    for (name, value) in pairs {
        if let Some(number) = value.parse::<f32>().ok().filter(|number| number.is_finite()) {
            held.push((function.variable(name)?, Expr::Float(number)));
            continue;
        }
        let id = function.variable(value)?;
        let mut open = inputs.iter_mut().chain(&mut *outputs).filter(|port| port.variable.is_none());
        let Some(port) = open.find(|port| port.name == *name) else {
            return Err(Diagnostic::error(format!("the formula has no input or output `{name}` left to bind"))
                .help(format!("write `--bind NAME=VARIABLE`, once for each of: {known}")));
        };
        if !port.fits(type_of(program, id)) {
            return Err(Diagnostic::error(format!("`{value}` does not have the type of `{name}`"))
                .help("bind a vector to a vector, or each component to a number, as in `--bind v.x=PosX`"));
        }
        port.variable = Some(id);
    }
    let mut given: Vec<_> =
        inputs.iter().filter_map(|port| port.variable).chain(held.iter().map(|(id, _)| *id)).collect();
    given.sort_unstable();
    match given.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Diagnostic::error(format!("`{}` is bound twice", name_of(program, pair[0])))
            .help("give each input a variable of its own")),
        None => Ok(held),
    }
}

/// Exact names go first, so that a looser match cannot take their variables. Within that, earlier tiers do.
fn by_name(ports: &mut [Port], program: &Program, tiers: &[&[VarId]]) {
    for (tier, is_exact) in tiers.iter().flat_map(|tier| [(tier, true), (tier, false)]) {
        for index in 0..ports.len() {
            let name = ports[index].name.replace('.', "_");
            let suits = |id: &VarId| {
                ports[index].fits(type_of(program, *id))
                    && ports.iter().all(|port| port.variable != Some(*id))
                    && (!is_exact || name_of(program, *id).eq_ignore_ascii_case(&name))
            };
            let among: Vec<_> = tier.iter().copied().filter(suits).collect();
            if let [only] = closest(program, &among, &name)[..] {
                ports[index].variable.get_or_insert(only);
            }
        }
    }
}

/// Gives the last open port the only candidate, and fails if a port is still open.
fn finish(
    mut ports: Vec<Port>,
    program: &Program,
    candidates: &[VarId],
    role: &str,
    remarks: &mut Vec<Diagnostic>,
) -> Result<Vec<VarId>, Diagnostic> {
    let left: Vec<_> =
        candidates.iter().copied().filter(|&id| ports.iter().all(|port| port.variable != Some(id))).collect();
    let mut open: Vec<_> = ports.iter_mut().filter(|port| port.variable.is_none()).collect();
    match (&mut open[..], &left[..]) {
        ([], _) => {}
        ([port], &[only]) if port.fits(type_of(program, only)) => {
            port.variable = Some(only);
            remarks.push(Diagnostic::note(format!(
                "the {role} `{}` is taken to be `{}`",
                port.name,
                name_of(program, only)
            )));
        }
        ([port, ..], _) => {
            let choices = if left.is_empty() { names::named(program) } else { left };
            return Err(Diagnostic::error(format!("cannot tell which variable is the {role} `{}`", port.name))
                .help(format!("add `--bind {}=VARIABLE`, with one of: {}", port.name, listed(program, &choices))));
        }
    }
    Ok(ports.iter().filter_map(|port| port.variable).collect())
}
