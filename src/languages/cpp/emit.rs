//! A native SKSE plugin: a header of plain C++, the source that registers its functions, and the Papyrus script that
//! declares them.

mod expression;

use std::collections::BTreeSet;

use serde::Serialize;

pub(super) use expression::Speller;

use super::names::{self, Scope};
use super::view::Function;
use super::{Placed, RETURNED, Rendered, Unit, papyrus};
use crate::base::diagnostic::Diagnostic;
use crate::driver::options::{Form, Options};
use crate::driver::report::File;
use crate::games::limits::papyrus::SCRIPT_NAME_LENGTH;
use crate::games::limits::skse::ARGUMENTS;
use crate::games::{Language, Target};
use crate::program::{Program, Type};

/// What the templates are shown.
#[derive(Serialize)]
struct Plugin {
    name: String,
    functions: Vec<Binding>,
    /// The functions of the namespace `detail` that are called.
    helpers: BTreeSet<String>,
}

/// One function, on both sides of the plugin.
#[derive(Serialize)]
struct Binding {
    cpp: Function,
    papyrus: Function,
    /// The parameters that the C++ never mentions.
    unused: Vec<String>,
    /// Whether Papyrus hands over the inputs in one `Float[]`.
    packed: bool,
}

pub fn render(units: &[Unit], options: &Options) -> Result<Rendered, Diagnostic> {
    let (name, symbols) = names::library(units, options, SCRIPT_NAME_LENGTH);
    let functions: Vec<_> =
        units.iter().zip(&symbols).map(|(unit, symbol)| binding(unit, symbol, &name, options.target)).collect();
    let placed = functions.iter().map(|Binding { cpp, .. }| {
        let outputs = match cpp.array {
            Some(_) => (0..cpp.outputs.len()).map(|index| format!("{RETURNED}[{index}]")).collect(),
            None => vec![RETURNED.to_owned()],
        };
        Placed { symbol: cpp.name.clone(), file: format!("{name}.hpp"), inputs: cpp.input_names(), outputs }
    });
    let placed = placed.collect();
    let plugin = Plugin { helpers: helpers(units, &functions), name, functions };
    let parts: &[_] = match options.form {
        Some(Form::Snippet) => &[("hpp", "cpp/header.j2")],
        _ => &[("hpp", "cpp/header.j2"), ("cpp", "cpp/registration.j2"), ("psc", "cpp/declarations.j2")],
    };
    let file = |(extension, template): &(&str, &str)| {
        Ok(File { name: format!("{}.{extension}", plugin.name), text: options.templates.fill(template, &plugin)? })
    };
    let files = parts.iter().map(file).collect::<Result<_, Diagnostic>>()?;
    Ok(Rendered { files, globals: Vec::new(), functions: placed })
}

fn binding(unit: &Unit, symbol: &str, script: &str, target: &Target) -> Binding {
    let cpp = function(unit, symbol, target);
    let mentioned: BTreeSet<&str> = words(&cpp).collect();
    let unused = cpp.input_names().into_iter().filter(|name| !mentioned.contains(name.as_str())).collect();
    let signature = Unit { program: Program { body: Vec::new(), ..unit.program.clone() }, ..unit.clone() };
    let papyrus = papyrus::function(&signature, symbol, script, &Target::SKYRIM);
    Binding { packed: cpp.inputs.len() > ARGUMENTS, cpp, papyrus, unused }
}

fn function(unit: &Unit, symbol: &str, target: &Target) -> Function {
    let program = &unit.program;
    let mut scope = Scope::default();
    let (locals, mut table) = (names::locals(program), vec![String::new(); program.variables.len()]);
    names::assign(&mut table, &program.inputs, scope.claim(&names::wanted(program, &program.inputs), variable));
    let array = (program.outputs.len() > 1).then(|| scope.claim(&["results".to_owned()], variable).concat());
    if let Some(array) = &array {
        program.outputs.iter().enumerate().for_each(|(index, id)| table[id.0] = format!("{array}[{index}]"));
    }
    names::assign(&mut table, &locals, scope.claim(&names::wanted(program, &locals), variable));
    papyrus::with_results(Function::new(symbol, unit, &table, &locals, target), program, array)
}

/// Any word in capitals may be a macro, and C++ keeps those with two underscores together for itself.
fn variable(name: &str) -> String {
    let name = name.split('_').filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    let is_capitals = name.len() > 2 && !name.contains(|letter: char| letter.is_ascii_lowercase());
    if is_capitals || Language::Cpp.is_reserved(&name) { format!("{name}Value") } else { name }
}

fn helpers(units: &[Unit], functions: &[Binding]) -> BTreeSet<String> {
    let called = functions.iter().flat_map(|binding| words(&binding.cpp));
    let unpacks_int = |(Unit { program, .. }, binding): (&Unit, &Binding)| {
        binding.packed && program.inputs.iter().any(|id| program.variables[id.0].ty == Type::Int)
    };
    let for_registration = units.iter().zip(functions).any(unpacks_int).then_some("toInt");
    called.filter_map(|word| word.strip_prefix("detail::")).chain(for_registration).map(str::to_owned).collect()
}

/// The names and numbers in a function's expressions. A qualified name is one word.
fn words(function: &Function) -> impl Iterator<Item = &str> {
    let is_between = |character: char| !character.is_ascii_alphanumeric() && !"_:.".contains(character);
    let expressions = function.statements.iter().filter_map(|line| line.expression.as_deref());
    expressions.flat_map(move |text| text.split(is_between))
}
