//! Turns a lowered program into script text: `legalise` decides its statements, and `render` prints them.

mod comment;
pub(super) mod instruments;
pub(super) mod interface;
pub(super) mod legalise;
pub(super) mod literal;
pub(super) mod names;
mod provenance;
pub(super) mod syntax;
mod templates;
pub(super) mod view;

pub(super) use comment::{BEGIN_MARKER, END_MARKER};
pub use instruments::{TestCase, TestCheck};
pub use provenance::is_generated;
pub use syntax::Speller;
pub use templates::Templates;
pub(super) use templates::templates;

use serde::Serialize;

use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::program::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// Text to paste into a script.
    Snippet,
    /// A whole script or class. In ObScript, a user function where the game has those, and otherwise a stage function.
    Script,
    /// In ObScript, a quest's script with the result scripts of its stages.
    Stage,
    /// In ObScript, a user function.
    Function,
}

impl Form {
    /// As the command line, a manifest and the page name them.
    pub const WORDS: &[(&str, Self)] =
        &[("snippet", Self::Snippet), ("script", Self::Script), ("stage", Self::Stage), ("function", Self::Function)];

    pub fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, form)| *form == self).expect("every form has a word").0
    }
}

/// The user's choices, as far as they bear on the text.
pub struct PrintOptions<'a> {
    pub target: &'a Target,
    pub form: Option<Form>,
    pub name: Option<&'a str>,
    pub file_stem: Option<&'a str>,
    pub prefix: Option<&'a str>,
    pub split: bool,
    pub templates: &'a Templates,
}

/// One function, ready to print.
#[derive(Clone, Debug)]
pub struct Unit {
    pub name: String,
    /// As `legalise` left it.
    pub program: Program,
    pub header: Header,
    pub instrument: Instrument,
}

/// What is added to a function so that it can be watched in the game.
#[derive(Clone, Debug, Default)]
pub enum Instrument {
    #[default]
    None,
    Debug,
    /// At least one case.
    SelfTest(Vec<TestCase>),
}

/// What the comment above a function says. The function's code does not depend on it.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub docs: Vec<String>,
    pub formula: Vec<String>,
    /// In the order of the program's inputs.
    pub inputs: Vec<InputNote>,
    pub condition: Option<String>,
    /// In the order of the program's outputs.
    pub outputs: Vec<OutputNote>,
    pub operations: u32,
    /// Whole sentences.
    pub remarks: Vec<String>,
    /// The text of each call that the program's captions name.
    pub calls: Vec<String>,
    /// Every input is clamped or wrapped.
    pub takes_any_input: bool,
    /// It is for a marker with arguments, so the user has nothing to declare or set.
    pub is_in_place: bool,
}

#[derive(Clone, Debug, Default)]
pub struct InputNote {
    pub range: String,
    pub assumed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct OutputNote {
    pub accuracy: String,
}

#[derive(Clone, Debug, Default)]
pub struct Rendered {
    pub files: Vec<File>,
    pub globals: Vec<Global>,
    /// In the order of the units.
    pub functions: Vec<Placed>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Global {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
}

/// Where a function is, and what it and its variables are called in the text.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// The formula's.
    pub name: String,
    pub symbol: String,
    pub file: String,
    pub inputs: Vec<String>,
    /// A returned value is `return`, and the elements of a returned array are `return[0]` and so on.
    pub outputs: Vec<String>,
}

/// For the language's usual form.
pub fn legalise(program: Program, target: &Target) -> Result<Program, Diagnostic> {
    legalise_as(program, target, None)
}

pub fn legalise_as(program: Program, target: &Target, form: Option<Form>) -> Result<Program, Diagnostic> {
    super::of(target).legalise(program, target, form)
}

pub fn render<'a>(units: &[Unit], options: impl Into<PrintOptions<'a>>) -> Result<Rendered, Diagnostic> {
    let options = options.into();
    let language = super::of(options.target);
    let mut rendered = Rendered::default();
    for units in units.chunks(if options.split { 1 } else { units.len().max(1) }) {
        let Rendered { files, globals, functions } = language.render(units, &options)?;
        rendered.files.extend(files);
        rendered.globals.extend(globals);
        rendered.functions.extend(functions);
    }
    for file in &mut rendered.files {
        file.text = provenance::sealed(&file.text, language.facts().comment);
    }
    Ok(rendered)
}
