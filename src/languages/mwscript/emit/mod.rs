//! MWScript: a snippet or a global script for each function.

use serde::Serialize;

use super::instruments::{self, Debug, SelfTest, TestCase, TestVariables};
use super::names::{self, Scope};
use super::view::{Declaration, Function};
use super::{Instrument, Placed, Rendered, Unit, mwse, syntax};
use crate::base::diagnostic::Diagnostic;
use crate::driver::options::{Form, Options};
use crate::driver::report::{File, Global};
use crate::games::Language;
use crate::games::limits::mwscript::*;
use crate::program::{Type, VarId};

/// An expression is measured as if its variables were locals. With globals of this length it still compiles.
const GLOBAL_NAME_LENGTH: usize =
    (EXPRESSION_BYTES - PROVEN_EXPRESSION_BYTES) / VARIABLES_IN_EXPRESSION + LOCAL_BYTES - GLOBAL_BYTES;
/// What a function's name is cut to, when a variable's name does not fit after it.
const STEM_LENGTH: usize = 16;

#[derive(Serialize)]
struct Page<'a> {
    function: &'a Function,
    globals: &'a [Global],
    counts: &'a [Count],
}

/// How many locals of a type are declared.
#[derive(Serialize)]
struct Count {
    #[serde(rename = "type")]
    ty: &'static str,
    count: usize,
}

pub fn render(units: &[Unit], options: &Options) -> Result<Rendered, Diagnostic> {
    let is_test = |unit: &Unit| matches!(unit.instrument, Instrument::SelfTest(_));
    // A self-test holds the snippet, so that it needs no globals.
    let is_script = options.form == Some(Form::Script) && !units.iter().any(is_test);
    let stems = Scope::default()
        .claim(&units.iter().map(|unit| unit.name.clone()).collect::<Vec<_>>(), |name| names::prefixed(name, options));
    let mut scope = Scope::default();
    let symbols = scope.claim(&stems, |name| match name {
        _ if is_script && Language::MwScript.is_reserved(name) => format!("{name}Script"),
        _ => names::shorten(name, NAME_LENGTH),
    });

    let mut rendered = Rendered::default();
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
            let ty = |id: &VarId| syntax::type_name(program.variables[id.0].ty, Language::MwScript).to_owned();
            globals.extend(interface.iter().map(|id| Global { name: table[id.0].clone(), ty: ty(id) }));
        } else {
            locals.splice(..0, interface);
        }
        mwse::put_results_first(&mut locals, program, options.target)?;
        let mut function = Function::new(&symbol, unit, &table, &locals, options.target);
        function.remarks.extend(mwse::remarks(program, options.target, !is_script && !is_test(unit)));
        let mut symbol = symbol;
        match &unit.instrument {
            Instrument::None => {}
            Instrument::Debug => function.debug = Some(Debug { text: String::new(), result: String::new() }),
            Instrument::SelfTest(cases) => {
                symbol = scope.claim(&[format!("{symbol}Test")], |name| names::shorten(name, NAME_LENGTH)).concat();
                add_self_test(&mut function, &symbol, unit, cases, |name| {
                    scope.claim(&[name.to_owned()], local_name).concat()
                });
            }
        }
        let counts =
            skip_faulty_locals(&mut function.locals, || scope.claim(&["unused".to_owned()], local_name).concat());

        let template = if is_test(unit) {
            "mwscript/self_test.j2"
        } else if is_script {
            "mwscript/script.j2"
        } else {
            "mwscript/snippet.j2"
        };
        let text =
            options.templates.fill(template, Page { function: &function, globals: &globals, counts: &counts })?;
        let file = File { name: format!("{symbol}.mwscript"), text: text.replace('\n', "\r\n") };
        check_size(&unit.name, &file.text, &counts)?;
        let (inputs, outputs) = (function.input_names(), function.output_names());
        rendered.functions.push(Placed { symbol, file: file.name.clone(), inputs, outputs });
        rendered.files.push(file);
        rendered.globals.append(&mut globals);
    }
    Ok(rendered)
}

fn add_self_test(
    function: &mut Function,
    name: &str,
    unit: &Unit,
    cases: &[TestCase],
    mut claim: impl FnMut(&str) -> String,
) {
    let program = &unit.program;
    let mut declare = |name: &str, ty: Type| {
        let name = claim(name);
        function.locals.push(Declaration { name: name.clone(), ty: syntax::type_name(ty, Language::MwScript) });
        name
    };
    let mut variables = TestVariables::named(&mut declare);
    for (index, output) in program.outputs.iter().enumerate() {
        variables.exact.push(declare(&format!("exact{}", index + 1), program.variables[output.0].ty));
        variables.allowed.push(declare(&format!("allowed{}", index + 1), Type::Float));
    }
    // The cases get about half of the room in a script, less what a long function takes of that.
    let lines_a_case = 2 + program.inputs.len() + 2 * program.outputs.len();
    let room =
        (SCRIPT_LINES / 2).saturating_sub(function.statements.len() / 2 + 10 * program.outputs.len()) / lines_a_case;
    let cases = instruments::cases(program, &cases[..room.clamp(1, cases.len())], false);
    function.self_test = Some(SelfTest { name: name.to_owned(), cases, variables });
}

fn variable_name(stem: &str, separator: &str, name: &str, length: usize) -> String {
    let name = name.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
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
fn skip_faulty_locals(locals: &mut Vec<Declaration>, mut unused_name: impl FnMut() -> String) -> Vec<Count> {
    let mut counts = Vec::new();
    for ty in LOCAL_TYPES {
        if let Some(index) = (0..locals.len()).filter(|&index| locals[index].ty == ty).nth(FAULTY_LOCAL - 1) {
            locals.insert(index, Declaration { name: unused_name(), ty });
        }
        counts.push(Count { ty, count: locals.iter().filter(|local| local.ty == ty).count() });
    }
    counts.retain(|total| total.count > 0);
    counts
}

fn check_size(function: &str, text: &str, counts: &[Count]) -> Result<(), Diagnostic> {
    let sizes = [
        (text.len(), SCRIPT_CHARACTERS, "characters".to_owned()),
        (text.lines().count(), SCRIPT_LINES, "lines".to_owned()),
    ];
    let locals = counts.iter().map(|total| (total.count, LOCALS_OF_A_TYPE, format!("`{}` locals", total.ty)));
    match sizes.into_iter().chain(locals).find(|(size, limit, _)| size > limit) {
        None => Ok(()),
        Some((size, limit, what)) => Err(Diagnostic::error(format!(
            "the script for `{function}` needs {size} {what}, and Morrowind allows {limit}"
        ))
        .help("split the formula into several functions, loosen its tolerance, or narrow its ranges")),
    }
}
