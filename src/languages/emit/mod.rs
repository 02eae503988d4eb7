//! Turns a lowered program into script text: [`legalise`] decides its statements, and [`render`] prints them.

mod comment;
#[path = "../cpp/emit.rs"]
mod cpp;
mod instruments;
mod legalise;
mod literal;
#[path = "../mwscript/emit/mod.rs"]
mod mwscript;
#[path = "../mwscript/emit/mwse.rs"]
mod mwse;
mod names;
#[path = "../papyrus/emit.rs"]
mod papyrus;
mod provenance;
mod syntax;
mod templates;
#[path = "../unrealscript/emit.rs"]
mod unrealscript;
mod view;

pub(crate) use comment::{BEGIN_MARKER, END_MARKER};
pub use instruments::{Check, TestCase};
pub use legalise::{legalise, legalise_as};
pub use provenance::is_generated;
pub use templates::Templates;

use crate::base::diagnostic::Diagnostic;
use crate::driver::options::Options;
use crate::driver::report;
use crate::games::Language;
use crate::program::Program;

/// One function, ready to print.
#[derive(Clone, Debug)]
pub struct Unit {
    pub name: String,
    /// As [`legalise`] left it.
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
    pub files: Vec<report::File>,
    pub globals: Vec<report::Global>,
    /// In the order of the units.
    pub functions: Vec<Placed>,
}

/// Where a function is, and what it and its variables are called in the text.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub symbol: String,
    pub file: String,
    pub inputs: Vec<String>,
    /// A returned value is `return`, and the elements of a returned array are `return[0]` and so on.
    pub outputs: Vec<String>,
}

const RETURNED: &str = "return";

pub fn render(units: &[Unit], options: &Options) -> Result<Rendered, Diagnostic> {
    let language = options.target.language;
    let mut rendered = match language {
        Language::MwScript => mwscript::render(units, options),
        Language::Papyrus => papyrus::render(units, options),
        Language::UnrealScript => unrealscript::render(units, options),
        Language::Cpp => cpp::render(units, options),
    }?;
    for file in &mut rendered.files {
        file.text = provenance::sealed(&file.text, language);
    }
    Ok(rendered)
}
