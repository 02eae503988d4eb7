//! UnrealScript: one class of static functions.

use serde::Serialize;

use super::instruments::{self, Debug, SelfTest, TestVariables};
use super::names::{self, Scope};
use super::view::Function;
use super::{Instrument, Placed, RETURNED, Rendered, Unit};
use crate::base::diagnostic::Diagnostic;
use crate::driver::options::{Form, Options};
use crate::driver::report::File;
use crate::games::limits::unrealscript::NAME_LENGTH;
use crate::games::{Language, Target};
use crate::program::VarId;

#[derive(Serialize)]
struct Class {
    name: String,
    functions: Vec<Function>,
    log: &'static str,
    stopwatch: Option<&'static str>,
}

pub fn render(units: &[Unit], options: &Options) -> Result<Rendered, Diagnostic> {
    let (class, symbols) = names::library(units, options, NAME_LENGTH);
    let file = format!("{class}.uc");
    let functions: Vec<_> =
        units.iter().zip(&symbols).map(|(unit, symbol)| function(unit, symbol, options.target)).collect();
    let placed = functions.iter().map(|function| {
        let outputs = if function.outputs.len() == 1 { vec![RETURNED.to_owned()] } else { function.output_names() };
        Placed { symbol: function.name.clone(), file: file.clone(), inputs: function.input_names(), outputs }
    });
    let placed = placed.collect();
    let template =
        if options.form == Some(Form::Snippet) { "unrealscript/snippet.j2" } else { "unrealscript/script.j2" };
    let text = options.templates.fill(
        template,
        Class { name: class, functions, log: options.target.log, stopwatch: options.target.stopwatch },
    )?;
    Ok(Rendered { files: vec![File { name: file, text }], globals: Vec::new(), functions: placed })
}

fn function(unit: &Unit, symbol: &str, target: &Target) -> Function {
    let program = &unit.program;
    let spell = |name: &str| match name {
        _ if Language::UnrealScript.is_reserved(name) => format!("{name}Value"),
        _ => names::shorten(name, NAME_LENGTH),
    };
    let mut scope = Scope::default();
    scope.take(symbol);
    let interface: Vec<VarId> = program.inputs.iter().chain(&program.outputs).copied().collect();
    let (locals, mut table) = (names::locals(program), vec![String::new(); program.variables.len()]);
    for ids in [&interface, &locals] {
        names::assign(&mut table, ids, scope.claim(&names::wanted(program, ids), spell));
    }
    let mut function = Function::new(symbol, unit, &table, &locals, target);
    let mut claim = |name: &str| scope.claim(&[name.to_owned()], spell).concat();
    match &unit.instrument {
        Instrument::None => {}
        Instrument::Debug => function.debug = Some(Debug { text: claim("inputs"), result: claim("shown") }),
        Instrument::SelfTest(cases) => {
            let (name, variables) = (claim(&format!("{symbol}SelfTest")), TestVariables::named(|name, _| claim(name)));
            function.self_test = Some(SelfTest { name, cases: instruments::cases(program, cases, true), variables });
        }
    }
    function
}
