//! A native SKSE plugin: a header of plain C++, the source that registers its functions, and the Papyrus script that
//! declares them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::reserved::{is_global, is_reserved};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::languages::Language;
use crate::languages::emit::names::{self, Namespace};
use crate::languages::emit::view::{self, FunctionView};
use crate::languages::emit::{File, Form, PrintOptions, Rendered, Unit};
use crate::languages::papyrus::{self, Papyrus, SCRIPT_NAME_LENGTH};
use crate::program::{Program, Type};

/// The most that SKSE's own headers can bind to a native function.
const ARGUMENTS: usize = 10;

/// What the templates are shown.
#[derive(Serialize)]
struct PluginView {
    name: String,
    functions: Vec<NativeFunction>,
    /// The functions of the namespace `detail` that are called.
    helpers: BTreeSet<String>,
}

/// One function, on both sides of the plugin.
#[derive(Serialize)]
struct NativeFunction {
    cpp: FunctionView,
    papyrus: FunctionView,
    /// The parameters that the C++ never mentions.
    unused: Vec<String>,
    /// Whether Papyrus hands over the inputs in one `Float[]`.
    packed: bool,
}

pub fn render(units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic> {
    let is_taken = |name: &str| is_reserved(name) || is_global(name) || Papyrus.is_reserved(name);
    let (name, symbols) = names::library(units, options, [SCRIPT_NAME_LENGTH, usize::MAX], is_taken);
    let functions: Vec<_> =
        units.iter().zip(&symbols).map(|(unit, symbol)| binding(unit, symbol, &name, options.target)).collect();
    let plugin = PluginView { helpers: helpers(units, &functions), name, functions };
    let parts: &[_] = match options.form {
        Some(Form::Snippet) => &[("hpp", "cpp/header.j2")],
        _ => &[("hpp", "cpp/header.j2"), ("cpp", "cpp/registration.j2"), ("psc", "cpp/declarations.j2")],
    };
    let file = |(extension, template): &(&str, &str)| {
        Ok(File { name: format!("{}.{extension}", plugin.name), text: options.templates.fill(template, &plugin)? })
    };
    let files = parts.iter().map(file).collect::<Result<_, Diagnostic>>()?;
    Ok(view::library(units, plugin.functions.iter().map(|function| &function.cpp), files))
}

fn binding(unit: &Unit, symbol: &str, script: &str, target: &Target) -> NativeFunction {
    let (mut scope, wanted) = (Namespace::default(), |ids: &[_], _: &str| names::wanted(&unit.program, ids));
    let cpp = papyrus::emit::returning(unit, symbol, target, "results", wanted, |names| scope.claim(names, variable));
    let mentioned: BTreeSet<&str> = words(&cpp).collect();
    let unused = cpp.input_names().into_iter().filter(|name| !mentioned.contains(name.as_str())).collect();
    let signature = Unit { program: Program { body: Vec::new(), ..unit.program.clone() }, ..unit.clone() };
    let papyrus = papyrus::emit::function(&signature, symbol, script, &Target::SKYRIM);
    NativeFunction { packed: cpp.inputs.len() > ARGUMENTS, cpp, papyrus, unused }
}

/// Any word in capitals may be a macro, and C++ keeps those with two underscores together for itself.
fn variable(name: &str) -> String {
    let name = names::with_single_underscores(name);
    let is_capitals = name.len() > 2 && !name.contains(|letter: char| letter.is_ascii_lowercase());
    if is_capitals || is_reserved(&name) { format!("{name}Value") } else { name }
}

fn helpers(units: &[Unit], functions: &[NativeFunction]) -> BTreeSet<String> {
    let called = functions.iter().flat_map(|binding| words(&binding.cpp));
    let unpacks_int = |(Unit { program, .. }, binding): (&Unit, &NativeFunction)| {
        binding.packed && program.inputs.iter().any(|id| program.variables[id.0].ty == Type::Int)
    };
    let for_registration = units.iter().zip(functions).any(unpacks_int).then_some("toInt");
    called.filter_map(|word| word.strip_prefix("detail::")).chain(for_registration).map(str::to_owned).collect()
}

/// The names and numbers in a function's expressions. A qualified name is one word.
fn words(function: &FunctionView) -> impl Iterator<Item = &str> {
    let is_between = |character: char| !character.is_ascii_alphanumeric() && !"_:.".contains(character);
    let expressions = function.statements.iter().filter_map(|line| line.expression.as_deref());
    expressions.flat_map(move |text| text.split(is_between))
}
