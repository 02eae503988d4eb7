//! MWScript: a snippet or a global script for each function.

mod mwse;

use serde::Serialize;

use super::legalise::mwse::keyword;
use super::limits::*;
use super::reserved::is_reserved;
use crate::base::diagnostic::Diagnostic;
use crate::languages::emit::instruments::{self, DebugView};
use crate::languages::emit::names::{self, Namespace};
use crate::languages::emit::view::{Declaration, FunctionView};
use crate::languages::emit::{File, Form, Global, Instrument, Placed, PrintOptions, Rendered, Unit, syntax};
use crate::program::{Program, VarId};

/// An expression is measured as if its variables were locals. With globals of this length it still compiles.
const GLOBAL_NAME_LENGTH: usize =
    (EXPRESSION_BYTES - PROVEN_EXPRESSION_BYTES) / VARIABLES_IN_EXPRESSION + LOCAL_BYTES - GLOBAL_BYTES;
/// What a function's name is cut to, when a variable's name does not fit after it.
const STEM_LENGTH: usize = 16;
/// What a self-test is allowed for the lines that check one output.
const CHECK_LINES: usize = 10;

#[derive(Serialize)]
struct ScriptView<'a> {
    function: &'a FunctionView,
    globals: &'a [Global],
    counts: &'a [LocalCount],
}

/// How many locals of a type are declared.
#[derive(Serialize)]
struct LocalCount {
    #[serde(rename = "type")]
    ty: &'static str,
    count: usize,
}

pub fn render(units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic> {
    let is_test = |unit: &Unit| matches!(unit.instrument, Instrument::SelfTest(_));
    // A self-test holds the snippet, so that it needs no globals.
    let is_script = options.form == Some(Form::Script) && !units.iter().any(is_test);
    let stems = Namespace::default()
        .claim(&units.iter().map(|unit| unit.name.clone()).collect::<Vec<_>>(), |name| names::prefixed(name, options));
    let mut scope = Namespace::default();
    let symbols = scope.claim(&stems, |name| match name {
        _ if is_script && is_reserved(name) => format!("{name}Script"),
        _ => names::shorten(name, NAME_LENGTH),
    });

    let (mut rendered, target) = (Rendered::default(), options.target);
    for ((unit, stem), symbol) in units.iter().zip(&stems).zip(symbols) {
        let program = &unit.program;
        // `A_b` with `c` must differ from `A` with `b_c`, even when they are emitted apart.
        let separator = if names::identifier(&unit.name).contains('_') { "__" } else { "_" };
        let local_name = |name: &str| variable_name(stem, separator, name, NAME_LENGTH);
        let global_name = |name: &str| without_last_capital(variable_name(stem, separator, name, GLOBAL_NAME_LENGTH));

        let interface: Vec<VarId> = program.inputs.iter().chain(&program.outputs).copied().collect();
        let (mut locals, mut table) = (names::locals(program), vec![String::new(); program.variables.len()]);
        let interface_name = |name: &str| if is_script { global_name(name) } else { local_name(name) };
        names::assign(&mut table, &interface, scope.claim(&names::wanted(program, &interface), interface_name));
        names::assign(&mut table, &locals, scope.claim(&names::wanted(program, &locals), local_name));

        let mut globals = Vec::new();
        if is_script {
            let ty = |id: &VarId| syntax::type_name(program.variables[id.0].ty, target).to_owned();
            globals.extend(interface.iter().map(|id| Global { name: table[id.0].clone(), ty: ty(id) }));
        } else {
            locals.splice(..0, interface);
        }
        mwse::put_results_first(&mut locals, program, target)?;
        let mut function = FunctionView::new(&symbol, unit, &table, &locals, target, keyword);
        function.remarks.extend(mwse::remarks(program, target, !is_script && !is_test(unit)));
        let mut symbol = symbol;
        match &unit.instrument {
            Instrument::None => {}
            Instrument::Debug => function.debug = Some(DebugView::default()),
            Instrument::SelfTest(cases) => {
                symbol = scope.claim_one(&format!("{symbol}Test"), |name| names::shorten(name, NAME_LENGTH));
                let room = room_for_cases(&function, &unit.program);
                instruments::add_self_test(&mut function, &symbol, &unit.program, (cases, room), target, |name| {
                    scope.claim_one(name, local_name)
                });
            }
        }
        let counts = skip_faulty_locals(&mut function.locals, || scope.claim_one("unused", local_name));

        let template = match (is_test(unit), is_script) {
            (true, _) => "mwscript/self_test.j2",
            (_, true) => "mwscript/script.j2",
            _ => "mwscript/snippet.j2",
        };
        let text =
            options.templates.fill(template, ScriptView { function: &function, globals: &globals, counts: &counts })?;
        let file = File { name: format!("{symbol}.mwscript"), text: text.replace('\n', "\r\n") };
        check_size(&unit.name, &file.text, &counts)?;
        let outputs = function.outputs.iter().map(|output| output.name.clone()).collect();
        rendered.functions.push(Placed { symbol, outputs, ..function.placed(unit, &file) });
        rendered.files.push(file);
        rendered.globals.append(&mut globals);
    }
    Ok(rendered)
}

/// A self-test's cases get about half of the room in a script, less what a long function takes of that.
fn room_for_cases(function: &FunctionView, program: &Program) -> usize {
    let lines_a_case = 2 + program.inputs.len() + 2 * program.outputs.len();
    let taken = function.statements.len() / 2 + CHECK_LINES * program.outputs.len();
    (SCRIPT_LINES / 2).saturating_sub(taken) / lines_a_case
}

fn variable_name(stem: &str, separator: &str, name: &str, length: usize) -> String {
    let name = names::with_single_underscores(name);
    let fits = stem.len() + separator.len() + name.len() <= length;
    let stem = if fits { stem.to_owned() } else { names::shorten(stem, STEM_LENGTH) };
    format!("{stem}{separator}{}", names::shorten(&name, length - stem.len() - separator.len()))
}

/// The engine mishandles a global whose name ends in a capital.
fn without_last_capital(mut name: String) -> String {
    let last = name.len() - 1;
    name[last..].make_ascii_lowercase();
    name
}

/// Puts an unused local in the place of each type that misbehaves, and counts the locals.
fn skip_faulty_locals(locals: &mut Vec<Declaration>, mut unused_name: impl FnMut() -> String) -> Vec<LocalCount> {
    let mut counts = Vec::new();
    for ty in LOCAL_TYPES {
        if let Some(index) = (0..locals.len()).filter(|&index| locals[index].ty == ty).nth(FAULTY_LOCAL - 1) {
            locals.insert(index, Declaration { name: unused_name(), ty });
        }
        counts.push(LocalCount { ty, count: locals.iter().filter(|local| local.ty == ty).count() });
    }
    counts.retain(|total| total.count > 0);
    counts
}

fn check_size(function: &str, text: &str, counts: &[LocalCount]) -> Result<(), Diagnostic> {
    let locals = counts.iter().map(|total| (total.count, LOCALS_OF_A_TYPE, format!("`{}` locals", total.ty)));
    let Some(excess) = excess(text.len(), text.lines().count(), locals) else { return Ok(()) };
    let help = "split the formula into several functions, loosen its tolerance, or narrow its ranges";
    Err(Diagnostic::error(format!("the script for `{function}` needs {excess}")).help(help))
}
