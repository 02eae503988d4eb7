//! Papyrus: one script of global functions.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Papyrus, SCRIPT_NAME_LENGTH};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::languages::Language;
use crate::languages::emit::instruments::{self, DebugView, SelfTest, TestVariables};
use crate::languages::emit::names::{self, Namespace};
use crate::languages::emit::view::{self, FunctionView};
use crate::languages::emit::{File, Form, Instrument, PrintOptions, Rendered, Unit};
use crate::program::{Type, VarId};

#[derive(Serialize)]
struct LibraryView<'a> {
    name: &'a str,
    functions: &'a [FunctionView],
}

pub fn render(units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic> {
    let (name, symbols) =
        &names::library(units, options, [SCRIPT_NAME_LENGTH, usize::MAX], |name| Papyrus.is_reserved(name));
    let functions =
        &Vec::from_iter(units.iter().zip(symbols).map(|(unit, symbol)| function(unit, symbol, name, options.target)));
    let template = if options.form == Some(Form::Snippet) { "papyrus/snippet.j2" } else { "papyrus/script.j2" };
    let text = options.templates.fill(template, LibraryView { name, functions })?;
    Ok(view::library(units, functions, vec![File { name: format!("{name}.psc"), text }]))
}

pub fn function(unit: &Unit, symbol: &str, script: &str, target: &Target) -> FunctionView {
    let (program, mut scope) = (&unit.program, Namespace::default());
    scope.take(script);
    let spell = |name: &str| if Papyrus.is_reserved(name) { format!("{name}Value") } else { name.to_owned() };
    // A variable may not be named like any script that the user has, so each gets the prefix that the game's own use.
    let with_prefixes = |ids: &[VarId], role: &str| -> Vec<String> {
        let with_prefix = |(id, name): (&VarId, String)| {
            let words: String = name.split('_').map(names::capitalised).collect();
            format!("{role}{}{words}", letter(program.variables[id.0].ty))
        };
        ids.iter().zip(names::wanted(program, ids)).map(with_prefix).collect()
    };
    let mut function = returning(unit, symbol, target, "fResults", with_prefixes, |names| scope.claim(names, spell));
    match &unit.instrument {
        Instrument::None => {}
        Instrument::Debug => {
            let [text, result] = ["sInputs", "fShown"].map(|name| scope.claim_one(name, spell));
            function.debug = Some(DebugView { text, result });
        }
        Instrument::SelfTest(cases) => {
            let variables = TestVariables::named(|name, ty| format!("{}{}", letter(ty), names::capitalised(name)));
            let cases = instruments::cases(program, cases, true);
            function.self_test = Some(SelfTest { name: format!("{symbol}SelfTest"), cases, variables });
        }
    }
    function
}

/// A function that returns its one output, or else an array of them all. `wanted` is given `a` for the arguments.
pub fn returning(
    unit: &Unit,
    symbol: &str,
    target: &Target,
    array: &str,
    wanted: impl Fn(&[VarId], &str) -> Vec<String>,
    mut claim: impl FnMut(&[String]) -> Vec<String>,
) -> FunctionView {
    let program = &unit.program;
    let (locals, mut table) = (names::locals(program), vec![String::new(); program.variables.len()]);
    names::assign(&mut table, &program.inputs, claim(&wanted(&program.inputs, "a")));
    let array = (program.outputs.len() > 1).then(|| claim(&[array.to_owned()]).concat());
    if let Some(array) = &array {
        program.outputs.iter().enumerate().for_each(|(index, id)| table[id.0] = format!("{array}[{index}]"));
    }
    names::assign(&mut table, &locals, claim(&wanted(&locals, "")));
    let mut function = FunctionView::new(symbol, unit, &table, &locals, target, view::usual_keyword);
    for (index, (output, name)) in function.outputs.iter_mut().zip(names::wanted(program, &program.outputs)).enumerate()
    {
        output.name = if array.is_some() { format!("[{index}] {name}") } else { name };
    }
    function.array = array;
    declare_where_first_set(&mut function);
    function
}

fn letter(ty: Type) -> char {
    match ty {
        Type::Int | Type::Short => 'i',
        Type::Bool => 'b',
        _ => 'f',
    }
}

/// A local belongs to its block, so one that is first set inside an `If` is still declared at the top.
fn declare_where_first_set(function: &mut FunctionView) {
    let mut unset: BTreeMap<_, _> = function.locals.iter().map(|local| (local.name.clone(), local.ty)).collect();
    let mut declared = BTreeSet::new();
    for line in &mut function.statements {
        if let Some((name, ty)) = line.variable.as_ref().and_then(|name| unset.remove_entry(name))
            && line.depth == 0
        {
            line.declares = Some(ty);
            declared.insert(name);
        }
    }
    function.locals.retain(|local| !declared.contains(&local.name));
}
