//! Makes a function of a bare expression and its `--in` arguments.

use std::collections::{HashMap, HashSet};

use super::routine::Definitions;
use super::{builtins, function, input, scope};
use crate::base::diagnostic::{Diagnostic, closest};
use crate::formula::syntax::tree::{Expression, FnSyntax, Name, Parameter, TermKind};
use crate::formula::{Formula, syntax};

const MAX_DERIVED_NAME: usize = 16;
/// The games' natives that start like one of our functions, so that `log(e, e)` or `ceil(ing)` would spell them.
/// Users' scripts call a function by its derived name, so a new game must not add to these.
const NATIVES: &str = "\
    abs acos asin atan atan2 ceil ceiling clamp cos cross degreestoradians dot exp floor lerp log loge max min \
    normalize pow radianstodegrees rotator round sin sqrt tan vector";

pub fn formula(text: &str, arguments: &[String], name: Option<&str>) -> Result<Formula, Diagnostic> {
    if let Some(name) = name.filter(|name| !syntax::is_name(name)) {
        return Err(Diagnostic::error(format!("`{}` cannot be a function's name", name.escape_debug()))
            .help("use the letters A to Z, digits and `_`, start with a letter, and avoid keywords"));
    }
    let result = syntax::bare_expression(text)?;
    let mut declared = declarations(arguments, &free_names(&result.value))?;
    let mut names = free_names(&result.value);
    names.retain(|name| declared.contains_key(&name.text) || builtins::constant(&name.text).is_none());
    let input_names: HashSet<&str> = names.iter().map(|name| name.text.as_str()).collect();

    let (mut parameters, mut inputs) = (Vec::new(), Vec::new());
    for name in names {
        let undeclared = || (Parameter { name: name.clone(), ty: None, range: None, clauses: Vec::new() }, "");
        let (mut parameter, argument) = declared.remove(&name.text).unwrap_or_else(undeclared);
        parameter.name.span = name.span;
        let input = input::inputs(&Definitions::new(argument, &[])?, &parameter, &input_names);
        inputs.extend(input.map_err(|error| error.in_argument(argument))?);
        parameters.push(parameter);
    }

    let name = Name { text: name.map_or_else(|| derived_name(&result.value), str::to_owned), span: result.span };
    let function = FnSyntax { name, docs: Vec::new(), parameters, within: None, condition: None, body: vec![result] };
    let library = Definitions::new(text, &[])?;
    function::formula(&library, &function, &scope::function(&library, &function)?, inputs)
}

/// The names that are inputs of a bare expression without being declared, in order of first appearance.
pub fn expression_inputs(text: &str) -> Result<Vec<String>, Diagnostic> {
    let result = syntax::bare_expression(text)?;
    let names = free_names(&result.value).into_iter().map(|name| name.text.clone());
    Ok(names.filter(|name| builtins::constant(name).is_none()).collect())
}

/// In order of first appearance.
fn free_names(expression: &Expression) -> Vec<&Name> {
    let mut seen = HashSet::new();
    expression.free_names().filter(|name| seen.insert(&name.text)).collect()
}

/// Each `--in` by its name, parsed and as it was written.
fn declarations<'a>(
    arguments: &'a [String],
    free: &[&Name],
) -> Result<HashMap<String, (Parameter, &'a str)>, Diagnostic> {
    let mut declared = HashMap::new();
    for argument in arguments {
        let parameter = syntax::bare_input(argument).map_err(|error| error.in_argument(argument))?;
        let Name { text, span } = parameter.name.clone();
        let refuse = |message, advice| Err(Diagnostic::error(message).at(span).help(advice).in_argument(argument));
        if !free.iter().any(|name| name.text == text) {
            return refuse(format!("the expression has no `{text}`"), advice_on_stranger(&text, free));
        }
        if declared.insert(text.clone(), (parameter, argument.as_str())).is_some() {
            return refuse(format!("`--in` is given twice for `{text}`"), "keep one of them".to_owned());
        }
    }
    Ok(declared)
}

fn advice_on_stranger(stranger: &str, free: &[&Name]) -> String {
    let names = free.iter().map(|name| name.text.as_str());
    let inputs: Vec<&str> = names.clone().filter(|name| builtins::constant(name).is_none()).collect();
    let call = inputs
        .iter()
        .filter_map(|input| input.strip_suffix(stranger))
        .find(|function| builtins::function(function).is_some());
    if let Some(function) = call {
        return format!("`{function}{stranger}` is one name: to call the function, write `{function}({stranger})`");
    }
    match (closest(stranger, names), inputs.as_slice()) {
        (Some(known), _) | (None, &[known]) => format!("did you mean `{known}`?"),
        (None, []) => "it has no inputs, so remove this `--in`".to_owned(),
        (None, _) => format!("its inputs are `{}`", inputs.join("`, `")),
    }
}

/// `sind(angle)` is named `SindAngle`, and `a + b` is named `CalcAB`.
fn derived_name(expression: &Expression) -> String {
    let calls = expression.terms.iter().filter_map(|term| match &term.kind {
        TermKind::Call(name, _) => Some((name.clone(), true)),
        TermKind::Close(binder) => Some((Name { text: binder.name().to_owned(), span: term.span }, true)),
        _ => None,
    });
    let mut words = Vec::from_iter(expression.free_names().map(|name| (name.clone(), false)).chain(calls));
    words.sort_by_key(|(name, _)| name.span.start);
    let mut seen = HashSet::new();
    words.retain(|(name, _)| seen.insert(name.text.to_ascii_lowercase()));

    let pieces = words.iter().flat_map(|(name, _)| name.text.split('_')).filter(|piece| !piece.is_empty());
    let mut name: String = pieces.map(|piece| piece[..1].to_ascii_uppercase() + &piece[1..]).collect();
    // Users' own words could spell anything that a game defines: `v * size` would be `VSize`.
    let starts_with_call = matches!(words[..], [(_, true), _, ..]);
    if !starts_with_call || NATIVES.split(' ').any(|native| native.eq_ignore_ascii_case(&name)) {
        name.insert_str(0, "Calc");
    }
    name.truncate(MAX_DERIVED_NAME);
    name
}
