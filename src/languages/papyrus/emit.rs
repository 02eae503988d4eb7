//! Papyrus: one script of global functions.

use std::collections::{BTreeMap, BTreeSet};

use super::instruments::{self, Debug, SelfTest, TestVariables};
use super::names::{self, Scope};
use super::view::{Function, Library};
use super::{Instrument, Placed, RETURNED, Rendered, Unit};
use crate::base::diagnostic::Diagnostic;
use crate::driver::options::{Form, Options};
use crate::driver::report::File;
use crate::games::limits::papyrus::SCRIPT_NAME_LENGTH;
use crate::games::{Language, Target};
use crate::program::{Program, Type, VarId};

pub fn render(units: &[Unit], options: &Options) -> Result<Rendered, Diagnostic> {
    let (script, symbols) = names::library(units, options, SCRIPT_NAME_LENGTH);
    let file = format!("{script}.psc");
    let functions: Vec<_> =
        units.iter().zip(&symbols).map(|(unit, symbol)| function(unit, symbol, &script, options.target)).collect();
    let placed = functions.iter().map(|function| {
        let outputs = match function.array {
            Some(_) => (0..function.outputs.len()).map(|index| format!("{RETURNED}[{index}]")).collect(),
            None => vec![RETURNED.to_owned()],
        };
        Placed { symbol: function.name.clone(), file: file.clone(), inputs: function.input_names(), outputs }
    });
    let placed = placed.collect();
    let template = if options.form == Some(Form::Snippet) { "papyrus/snippet.j2" } else { "papyrus/script.j2" };
    let text = options.templates.fill(template, Library { name: script, functions })?;
    Ok(Rendered { files: vec![File { name: file, text }], globals: Vec::new(), functions: placed })
}

pub(super) fn function(unit: &Unit, symbol: &str, script: &str, target: &Target) -> Function {
    let program = &unit.program;
    let mut scope = Scope::default();
    scope.take(script);
    // A variable may not be named like any script that the user has, so each gets the prefix that the game's own use.
    let mut claim = |wanted: Vec<String>| {
        scope.claim(
            &wanted,
            |name| if Language::Papyrus.is_reserved(name) { format!("{name}Value") } else { name.to_owned() },
        )
    };
    let with_prefixes = |ids: &[VarId], role: &str| -> Vec<String> {
        let with_prefix = |(id, name): (&VarId, String)| {
            let words: String = name.split('_').map(names::capitalised).collect();
            format!("{role}{}{words}", letter(program.variables[id.0].ty))
        };
        ids.iter().zip(names::wanted(program, ids)).map(with_prefix).collect()
    };
    let (locals, mut table) = (names::locals(program), vec![String::new(); program.variables.len()]);
    names::assign(&mut table, &program.inputs, claim(with_prefixes(&program.inputs, "a")));
    let array = (program.outputs.len() > 1).then(|| claim(vec!["fResults".to_owned()]).concat());
    if let Some(array) = &array {
        program.outputs.iter().enumerate().for_each(|(index, id)| table[id.0] = format!("{array}[{index}]"));
    }
    names::assign(&mut table, &locals, claim(with_prefixes(&locals, "")));

    let mut function = with_results(Function::new(symbol, unit, &table, &locals, target), program, array);
    match &unit.instrument {
        Instrument::None => {}
        Instrument::Debug => {
            let [text, result] = ["sInputs", "fShown"].map(|name| claim(vec![name.to_owned()]).concat());
            function.debug = Some(Debug { text, result });
        }
        Instrument::SelfTest(cases) => {
            let variables = TestVariables::named(|name, ty| format!("{}{}", letter(ty), names::capitalised(name)));
            let cases = instruments::cases(program, cases, true);
            function.self_test = Some(SelfTest { name: format!("{symbol}SelfTest"), cases, variables });
        }
    }
    function
}

/// Finishes a function that returns its one output, or else `array` with all of them.
pub(super) fn with_results(mut function: Function, program: &Program, array: Option<String>) -> Function {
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
fn declare_where_first_set(function: &mut Function) {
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
