//! Runs one function of a script on one set of values, knowing nothing but the script's text.

mod inputs;
pub mod sweep;

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::base::diagnostic::{Diagnostic, Severity};
use crate::driver::audit;
use crate::driver::audit::load::{comments, load};
use crate::driver::audit::names::{self, name_of};
use crate::driver::audit::wiring::{MOST_CANDIDATES, Ports, Roles, Wired, depends_on, wire_partly};
use crate::games::Target;
use crate::languages::script::ScriptFunction;
use crate::languages::{self};
use crate::program::{Program, Type, VarId};
use crate::verify::machine::Machine;

#[derive(Clone, Debug, Serialize)]
pub struct RunReport {
    /// By variable. A float has its shortest f32 form, or is the string `inf`, `-inf` or `NaN`.
    /// A vector or a rotator is an array.
    pub outputs: Map<String, Value>,
    pub operations: u32,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

/// Each value is one number, or the fields of a vector or a rotator.
pub fn run(
    text: &str,
    target: &Target,
    function: Option<&str>,
    values: &[(String, Vec<f64>)],
) -> Result<RunReport, Vec<Diagnostic>> {
    let (function, warnings) = load(text, target, function, None)?;
    let mut report = run_function(&function, text, target, values).map_err(|error| vec![error])?;
    report.warnings.splice(0..0, warnings);
    Ok(report)
}

fn run_function(
    function: &ScriptFunction,
    text: &str,
    target: &Target,
    values: &[(String, Vec<f64>)],
) -> Result<RunReport, Diagnostic> {
    let (roles, facts) = (Roles::of(function), languages::of(target).facts());
    let mut program = function.program.clone();
    let is_function = facts.has_functions || function.returns_value();
    let has_no_results = !is_function || program.outputs.is_empty();
    if has_no_results {
        program.outputs = results(&program, &roles.set, text);
    }
    let started = function.initial.iter().map(|(id, _)| id).chain(function.unknowns.iter().map(|(id, _)| id));
    let started: HashSet<_> = started.collect();
    program.inputs.retain(|id| !started.contains(id));
    if !is_function && program.inputs.len() <= MOST_CANDIDATES {
        program.inputs.retain(|&id| depends_on(function, &program.outputs, id));
    }
    let never_set = names::named(&program).into_iter().filter(|id| roles.set.binary_search(id).is_err());
    let optional: BTreeSet<_> = never_set.chain(roles.incoming).chain(roles.preset).collect();
    let numbers = inputs::bind(&mut program, &Vec::from_iter(optional), values)?;

    let ports = Ports { inputs: program.inputs, outputs: program.outputs, held: Vec::new() };
    let (Wired { program, marked, notes: mut warnings }, mut lost) = wire_partly(function, text, &ports);
    let has_result = has_no_results && program.outputs.iter().any(|id| roles.last.contains(id));
    if let Some(error) = lost.pop_if(|_| !has_result) {
        return Err(error);
    }
    warnings.extend(lost.into_iter().map(|error| Diagnostic { severity: Severity::Warning, ..error }));

    let columns: Vec<_> = numbers.iter().map(std::slice::from_ref).collect();
    let run = Machine::new(&program).run(&columns, 1);
    if let Some((_, trap)) = run.traps.first() {
        let span = audit::line_of_trap(&marked, text, &numbers);
        if trap.halts() || !facts.knows_overflow {
            let help = "check that each input is in the range that the script was written for";
            return Err(
                Diagnostic { span, ..Diagnostic::error(format!("with these inputs, the script {trap}")) }.help(help)
            );
        }
        warnings.push(Diagnostic { span, ..Diagnostic::new(Severity::Warning, format!("the script {trap}")) });
    }
    let mut numbers = run.outputs.iter().map(|column| column[0]);
    let outputs = program.outputs.iter().map(|&id| {
        let ty = program.variables[id.0].ty;
        let mut fields: Vec<_> = numbers.by_ref().take(ty.width()).map(|number| json(number, ty.scalar())).collect();
        (name_of(&program, id).to_owned(), if ty.is_struct() { Value::Array(fields) } else { fields.remove(0) })
    });
    Ok(RunReport { outputs: outputs.collect(), operations: run.operations[0], warnings })
}

/// The variables that our header lists as `; out Name`. With no header, all that are set, bar temporaries.
fn results(program: &Program, set: &[VarId], text: &str) -> Vec<VarId> {
    let listed: HashSet<_> = comments(text)
        .filter_map(|comment| comment.trim_start().strip_prefix("out ")?.split_whitespace().next())
        .collect();
    let set = || set.iter().copied();
    let in_header: Vec<_> = set().filter(|&id| listed.contains(name_of(program, id))).collect();
    if in_header.is_empty() { set().filter(|&id| !is_temporary(name_of(program, id))).collect() } else { in_header }
}

/// Our temporaries are named like `Sine_t1` and `Sine_n2`.
fn is_temporary(name: &str) -> bool {
    let number = name.rsplit_once('_').and_then(|(_, last)| last.strip_prefix(['t', 'n']));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn json(value: f64, ty: Type) -> Value {
    match ty {
        Type::Int | Type::Short => Value::from(value as i32),
        Type::Bool => Value::Bool(value != 0.0),
        _ => {
            let shortest = (value as f32).to_string();
            shortest.parse::<f64>().ok().filter(|value| value.is_finite()).map_or(Value::String(shortest), Value::from)
        }
    }
}
