//! Turns a function into a program with chosen inputs and outputs, which needs nothing from the game.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{name_of, type_of};
use super::overridden::Overridden;
use super::taint::{self, Cause};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::languages::script::ScriptFunction;
use crate::program::flow::Flow;
use crate::program::{Expr, Program, Statement, VarId, marks, visit};

/// [`depends_on`] walks the whole script, so it is not asked of more variables than this.
pub const MOST_CANDIDATES: usize = 64;

#[derive(Clone, Default)]
pub struct Ports {
    pub inputs: Vec<VarId>,
    pub outputs: Vec<VarId>,
    /// Variables that are held at a number.
    pub held: Vec<(VarId, Expr)>,
}

pub struct Wired {
    pub program: Program,
    /// The same, with a mark for each line.
    pub marked: Program,
    pub notes: Vec<Diagnostic>,
}

/// Fails if an output depends on something that has no value.
pub fn wire(function: &ScriptFunction, text: &str, ports: &Ports) -> Result<Wired, Diagnostic> {
    let (wired, mut lost) = wire_partly(function, text, ports);
    if lost.is_empty() { Ok(wired) } else { Err(lost.remove(0)) }
}

/// Leaves out the outputs that depend on something with no value, and gives an error for each.
pub fn wire_partly(function: &ScriptFunction, text: &str, ports: &Ports) -> (Wired, Vec<Diagnostic>) {
    let program = &function.program;
    let given: BTreeSet<_> = ports.inputs.iter().copied().chain(ports.held.iter().map(|(id, _)| *id)).collect();
    let from_game: Vec<_> = function.unknowns.iter().map(|(id, _)| *id).collect();
    let mut body = function.marked.clone();
    let parameters = if function.has_parameters { &program.inputs[..] } else { &[] };
    let mut overridden = Overridden::new(given.clone(), &ports.inputs, parameters, &from_game);
    overridden.drop_from(&mut body, false);
    let note = |&(id, offset): &(VarId, usize)| {
        let message = format!("`{}` is given a value, so this line is left out", name_of(program, id));
        Diagnostic::note(message).at(marks::rest_of_line(text, offset))
    };
    let mut notes: Vec<_> = overridden.lines.iter().map(note).collect();

    let mut starts: BTreeMap<_, _> = function.initial.iter().filter(|(id, _)| !given.contains(id)).cloned().collect();
    starts.extend(ports.held.iter().cloned());
    let has_no_value = |id: &VarId| !given.contains(id) && !starts.contains_key(id);
    let sources: Vec<_> = (0..program.variables.len()).map(VarId).filter(has_no_value).collect();
    let mut marked = Program { inputs: ports.inputs.clone(), outputs: ports.outputs.clone(), body, ..program.clone() };
    let flow = Flow::of(&Program { body: marks::without_marks(marked.body.clone()), ..marked.clone() });
    let sources: Vec<_> = sources.into_iter().filter(|id| flow.read_before_set[id.0]).collect();
    let pruned = taint::prune(&marked.body, &sources, &from_game);
    notes.extend(pruned.skipped_exits.iter().map(|&offset| {
        Diagnostic::new(Severity::Warning, "only the game can decide this test, so the script is taken to go on")
            .at(marks::rest_of_line(text, offset))
    }));

    let lost = |&output: &VarId| {
        let cause = *pruned.unknown.get(&output)?;
        Some(unknown_result(
            function,
            output,
            Cause { holder: cause.holder.filter(|holder| !given.contains(holder)), ..cause },
        ))
    };
    let lost = ports.outputs.iter().filter_map(lost).collect();
    marked.outputs.retain(|output| !pruned.unknown.contains_key(output));
    marked.body = pruned.body;
    starts.retain(|id, _| flow.read_before_set[id.0]);
    start_with(&mut marked, starts, &flow);
    let program = Program { body: marks::without_marks(marked.body.clone()), ..marked.clone() };
    (Wired { program, marked, notes }, lost)
}

/// A variable that never changes becomes a literal, so that it costs no operation.
fn start_with(program: &mut Program, starts: BTreeMap<VarId, Expr>, flow: &Flow) {
    fn substitute(expr: &mut Expr, constants: &BTreeMap<VarId, Expr>) {
        match expr {
            Expr::Var(id) if constants.contains_key(id) => *expr = constants[id].clone(),
            _ => visit::operands_mut(expr).for_each(|operand| substitute(operand, constants)),
        }
    }
    let is_constant = |(id, value): &(VarId, Expr)| {
        !flow.ever_set[id.0] && !program.outputs.contains(id) && program.type_of(value) == type_of(program, *id)
    };
    let (constants, others): (BTreeMap<_, _>, BTreeMap<_, _>) = starts.into_iter().partition(is_constant);
    visit::each_statement_mut(&mut program.body, &mut |statement| {
        visit::head_mut(statement).into_iter().for_each(|expr| substitute(expr, &constants));
    });
    program.body.splice(0..0, others.into_iter().map(|(id, value)| Statement::Set(id, value)));
}

fn unknown_result(function: &ScriptFunction, output: VarId, cause: Cause) -> Diagnostic {
    let name = |id| name_of(&function.program, id);
    let ways = |variable: &str| {
        format!(
            "make it an input with `--bind \"NAME={variable}\"`, or fix it with `--bind \"{variable}=NUMBER\"`; \
             `run` takes `\"{variable}=NUMBER\"`"
        )
    };
    let Some((_, reason)) = function.unknowns.iter().find(|(id, _)| *id == cause.source) else {
        let source = name(cause.source);
        let message = format!("`{}` depends on `{source}`, which has no value", name(output));
        return Diagnostic::error(message).help(ways(source));
    };
    let variable = cause.holder.into_iter().chain([cause.source]).map(name).find(|name| !name.is_empty());
    let message = format!("`{}` depends on this, and {}", name(output), reason.message);
    let help = variable.map_or("store it in a variable, and give that a value with `--bind`".to_owned(), ways);
    Diagnostic { severity: Severity::Error, message, ..reason.clone() }.help(help)
}

/// What a function's variables look like from outside.
pub struct Roles {
    /// The parameters, and whatever else may be read before it is set.
    pub incoming: Vec<VarId>,
    /// Those that are first set to a literal or to a value from the game, which an input may stand in for.
    pub preset: Vec<VarId>,
    /// Those that are set.
    pub set: Vec<VarId>,
    /// Those that nothing reads after they are last set.
    pub last: Vec<VarId>,
}

impl Roles {
    pub fn of(function: &ScriptFunction) -> Self {
        let program = &function.program;
        let flow = Flow::of(&Program { outputs: Vec::new(), ..program.clone() });
        let from_game: BTreeSet<_> = function.unknowns.iter().map(|(id, _)| *id).collect();
        let (mut is_preset, mut last) = (BTreeMap::new(), BTreeSet::new());
        let mut is_read = vec![false; program.variables.len()];
        visit::each_statement(&program.body, &mut |statement| {
            let mut reads_script = false;
            if let Some(expr) = visit::head(statement) {
                visit::each_read(expr, &mut |id| {
                    reads_script |= !from_game.contains(&id);
                    is_read[id.0] = true;
                    last.remove(&id);
                });
            }
            for &id in marks::written(statement) {
                last.insert(id);
                if !is_read[id.0] {
                    *is_preset.entry(id).or_insert(true) &= !reads_script;
                }
            }
        });
        let chosen =
            |test: &dyn Fn(VarId) -> bool| super::names::named(program).into_iter().filter(|&id| test(id)).collect();
        Self {
            incoming: chosen(&|id| program.inputs.contains(&id) || flow.read_before_set[id.0]),
            preset: chosen(&|id| is_preset.get(&id) == Some(&true) && is_read[id.0]),
            set: chosen(&|id| flow.ever_set[id.0]),
            last: chosen(&|id| last.contains(&id)),
        }
    }
}

/// Whether any of `outputs` depends on the value that `variable` starts with.
pub fn depends_on(function: &ScriptFunction, outputs: &[VarId], variable: VarId) -> bool {
    let unknown = taint::prune(&function.program.body, &[variable], &[]).unknown;
    outputs.iter().any(|output| unknown.contains_key(output))
}
