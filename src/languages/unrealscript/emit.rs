//! UnrealScript: one class of static functions.

use serde::Serialize;

use super::reserved::{OF_ACTOR, OF_UNREAL_1_AND_2, OF_UNREAL_3};
use super::{NAME_LENGTH, UnrealScript, is_type};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::languages::emit::instruments::{self, DebugView, SelfTest, TestVariables};
use crate::languages::emit::names::{self, Namespace};
use crate::languages::emit::view::{self, FunctionView};
use crate::languages::emit::{File, Form, Instrument, PrintOptions, Rendered, Unit};
use crate::languages::{Language, lists_word};
use crate::program::VarId;

#[derive(Serialize)]
struct ClassView<'a> {
    name: &'a str,
    functions: &'a [FunctionView],
    log: &'a str,
    stopwatch: Option<&'a str>,
}

pub fn render(units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic> {
    let (target, is_taken) = (options.target, |name: &str| is_taken(name, options.target));
    let is_snippet = options.form == Some(Form::Snippet);
    let (name, symbols) = &names::library(units, options, [NAME_LENGTH; 2], is_taken);
    let functions =
        &Vec::from_iter(units.iter().zip(symbols).map(|(unit, symbol)| function(unit, symbol, target, is_snippet)));
    let template = if is_snippet { "unrealscript/snippet.j2" } else { "unrealscript/script.j2" };
    let class = ClassView { name, functions, log: target.log, stopwatch: target.stopwatch };
    let file = File { name: format!("{name}.uc"), text: options.templates.fill(template, class)? };
    Ok(view::library(units, functions, vec![file]))
}

fn is_taken(name: &str, target: &Target) -> bool {
    // The target `unrealscript` is for every generation.
    let (may_be_older, may_be_third) = (!target.has_choice_operator, !["ut99", "ut2004"].contains(&target.name));
    let is_listed = |list: &str| lists_word(list, &name.to_ascii_lowercase());
    UnrealScript.is_reserved(name)
        || is_type(name)
        || may_be_older && is_listed(OF_UNREAL_1_AND_2)
        || may_be_third && is_listed(OF_UNREAL_3)
}

fn function(unit: &Unit, symbol: &str, target: &Target, is_snippet: bool) -> FunctionView {
    let program = &unit.program;
    let spell = |name: &str| match name {
        _ if UnrealScript.is_reserved(name) || is_snippet && lists_word(OF_ACTOR, &name.to_ascii_lowercase()) => {
            format!("{name}Value")
        }
        _ => names::shorten(name, NAME_LENGTH),
    };
    let mut scope = Namespace::default();
    scope.take(symbol);
    let interface: Vec<VarId> = program.inputs.iter().chain(&program.outputs).copied().collect();
    let (locals, mut table) = (names::locals(program), vec![String::new(); program.variables.len()]);
    for ids in [&interface, &locals] {
        names::assign(&mut table, ids, scope.claim(&names::wanted(program, ids), spell));
    }
    let mut function = FunctionView::new(symbol, unit, &table, &locals, target, view::usual_keyword);
    let mut claim = |name: &str| scope.claim_one(name, spell);
    match &unit.instrument {
        Instrument::None => {}
        Instrument::Debug => function.debug = Some(DebugView { text: claim("inputs"), result: claim("shown") }),
        Instrument::SelfTest(cases) => {
            let (name, variables) = (claim(&format!("{symbol}SelfTest")), TestVariables::named(|name, _| claim(name)));
            function.self_test = Some(SelfTest { name, cases: instruments::cases(program, cases, true), variables });
        }
    }
    function
}
