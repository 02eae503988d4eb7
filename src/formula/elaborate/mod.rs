//! Source text in, typed formulas out: names are looked up, helpers are inlined and types are checked.

mod bare;
mod builtins;
mod expand;
mod files;
mod function;
mod input;
mod nodes;
mod recipes;
mod rotator;
mod routine;
mod rows;
mod scope;
mod symbolic;
mod typing;
mod value;
mod vector;

use crate::base::diagnostic::{Diagnostic, did_you_mean};
use crate::formula::{Formula, Tolerance};
use files::Loader;

pub use bare::expression_inputs;
pub use builtins::function_names;
pub(crate) use builtins::{function as builtin_named, spatial_name, spatial_named, translation};
pub(super) use expand::MAX_NODES;
pub use files::Files;
pub(super) use function::without_unused_nodes;
pub(crate) use nodes::write_out;
pub use rows::spreadsheet_rows;
pub(super) use symbolic::Symbolic;
pub(crate) use vector::SHORTEST;

/// Of a function's inputs, and of its outputs. Each is searched in turn, so the time grows faster than their count.
const MOST_NUMBERS: usize = 256;

#[derive(Clone, Debug)]
pub struct Source {
    pub text: String,
    pub kind: SourceKind,
}

#[derive(Clone, Debug)]
pub enum SourceKind {
    /// The text of a `.math` file.
    File,
    /// One expression, in which every free name is an input.
    Expression {
        /// Each is `NAME=LO..HI`, `NAME:TYPE=LO..HI` or `NAME:TYPE`.
        inputs: Vec<String>,
        /// The function's name. Without one it is named after the expression.
        name: Option<String>,
    },
}

impl Source {
    /// The text of a `.math` file.
    pub fn file(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: SourceKind::File }
    }
}

/// Keeps only the formula that is named, if one is.
pub fn select(mut formulas: Vec<Formula>, name: Option<&str>) -> Result<Vec<Formula>, Diagnostic> {
    let Some(name) = name else { return Ok(formulas) };
    if let Some(index) = formulas.iter().position(|formula| formula.name == name) {
        return Ok(vec![formulas.swap_remove(index)]);
    }
    let names = Vec::from_iter(formulas.iter().map(|formula| formula.name.as_str()));
    let advice =
        did_you_mean(name, names.clone()).unwrap_or_else(|| format!("the functions are: {}", names.join(", ")));
    Err(Diagnostic::error(format!("there is no `fn` named `{name}`")).help(advice))
}

/// A formula for each `fn`. `within` covers the outputs that have no tolerance in the source.
pub fn formulas(source: &Source, within: Option<Tolerance>) -> Result<Vec<Formula>, Diagnostic> {
    formulas_with(source, within, None)
}

/// The same for a source that may name files.
pub fn formulas_with(
    source: &Source,
    within: Option<Tolerance>,
    files: Option<&dyn Files>,
) -> Result<Vec<Formula>, Diagnostic> {
    let mut formulas = match &source.kind {
        SourceKind::File => Loader::formulas(&source.text, files)?,
        SourceKind::Expression { inputs, name } => vec![bare::formula(&source.text, inputs, name.as_deref())?],
    };
    if formulas.is_empty() {
        return Err(Diagnostic::error("the file has no `fn`, so there is nothing to emit").help(
            "add one, as in `fn Square(x in 0..100) = x * x`; a `let` or a `table` is only a helper for a `fn`",
        ));
    }
    for formula in &formulas {
        let sizes = [(formula.inputs.len(), "inputs"), (formula.outputs.len(), "outputs")];
        if let Some((count, what)) = sizes.into_iter().find(|(count, _)| *count > MOST_NUMBERS) {
            let message = format!("`{}` has {count} {what}, and the limit is {MOST_NUMBERS}", formula.name);
            return Err(Diagnostic::error(message).at(formula.span).help("split it into several functions"));
        }
    }
    formulas.iter_mut().for_each(|formula| formula.default_to(within));
    formulas.into_iter().map(Formula::unfolded).collect()
}
