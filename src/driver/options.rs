//! What the user can choose about a compile.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::driver::typing;
pub use crate::formula::elaborate::Files;
use crate::formula::elaborate::{self, Source};
use crate::formula::{Formula, Tolerance};
use crate::games::Target;
pub use crate::languages::emit::Form;
use crate::languages::emit::{PrintOptions, Templates};
pub use crate::synthesis::{Method, Reduction};
use crate::synthesis::{Settings, algebra};
pub use crate::verify::Workers;
use crate::verify::behaviour::Property;
use crate::verify::{Requirement, Verifier};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    pub target: &'static Target,
    /// `None` is the language's usual form: a snippet for MWScript, and a whole file for the others.
    pub form: Option<Form>,
    /// The script's or class's name.
    pub name: Option<String>,
    /// The name of the file that a script or class is for, which it takes with no prefix if it has no `name`.
    pub file_stem: Option<String>,
    /// Put before every name that other scripts can see.
    pub prefix: Option<String>,
    pub method: Method,
    pub terms: Option<usize>,
    /// With `terms`, takes the textbook form and only reports its error, even where a tolerance is stated.
    pub textbook: bool,
    pub reduction: Reduction,
    /// False leaves only the square root.
    pub natives: bool,
    /// Tries every input, on these workers, in place of a sample.
    pub exhaustive: Option<Arc<dyn Workers>>,
    /// Spends far more on a proof, and counts a script without one as a miss.
    pub proved: bool,
    /// Clamps every input to its range first.
    pub clamp: bool,
    /// Asks for the tolerance alone, and not for landmarks, limits, direction or freedom from steps.
    pub loose: bool,
    /// Adds the game's own message, showing the inputs and results.
    pub debug: bool,
    /// Emits a script that tries the function inside the game.
    pub self_test: bool,
    /// Compiles only the `fn` of this name.
    pub function: Option<String>,
    /// Gives each function a file of its own, which is named after it.
    pub split: bool,
    /// Compiles for the markers that have arguments, as [`splice::requests`](crate::splice::requests) lists them.
    pub arguments: Option<Vec<Option<f64>>>,
    pub templates: Templates,
    /// Reads what `table … from` and `import` name. Without it, those are errors.
    pub files: Option<Arc<dyn Files>>,
}

impl Options {
    pub fn new(target: &'static Target) -> Self {
        Self {
            target,
            form: None,
            name: None,
            file_stem: None,
            prefix: None,
            method: Method::Auto,
            terms: None,
            textbook: false,
            reduction: Reduction::Auto,
            natives: true,
            exhaustive: None,
            proved: false,
            clamp: false,
            loose: false,
            debug: false,
            self_test: false,
            function: None,
            split: false,
            arguments: None,
            templates: Templates::default(),
            files: None,
        }
    }
}

#[doc(hidden)]
impl<'a> From<&'a Options> for PrintOptions<'a> {
    fn from(options: &'a Options) -> Self {
        let [name, file_stem, prefix] = [&options.name, &options.file_stem, &options.prefix].map(Option::as_deref);
        let (name, file_stem) = if options.split { (None, None) } else { (name, file_stem) };
        let Options { target, form, split, ref templates, .. } = *options;
        Self { target, form, name, file_stem, prefix, split, templates }
    }
}

impl Options {
    /// Every `fn` of a source, whichever `function` is chosen.
    #[doc(hidden)]
    pub fn formulas(&self, source: &Source, within: Option<Tolerance>) -> Result<Vec<Formula>, Diagnostic> {
        let files = self.files.as_deref();
        elaborate::formulas_with(source, within, files)
            .map_err(|error| typing::with_retyped(error, source, self.target, files))
    }

    pub(crate) fn verifier<'a>(&'a self, formula: &'a Formula) -> Result<Verifier<'a>, Diagnostic> {
        let mut verifier = Verifier::new(formula, self.exhaustive.as_deref())?;
        verifier.insists = self.proved;
        algebra::equip(&mut verifier, self.settings());
        Ok(verifier)
    }

    pub(crate) fn settings(&self) -> Settings {
        let Self { target, form, method, terms, reduction, natives, clamp, .. } = *self;
        Settings { target, form, method, terms, reduction, natives, clamp }
    }

    /// Whoever asks for a series or a number of terms wants to see just that, so those are loose.
    pub(crate) fn requirement(&self, verifier: &Verifier) -> Requirement {
        let properties = match self {
            Self { terms: Some(_), .. } => Vec::new(),
            Self { loose: true, .. } | Self { method: Method::Taylor, .. } => {
                let is_requested = verifier.formula.inputs.iter().any(|input| !input.exact.is_empty());
                Vec::from_iter(is_requested.then_some(Property::Requested))
            }
            _ => Property::ALL.to_vec(),
        };
        Requirement { properties, ..Requirement::new(verifier, self.terms.is_some(), self.textbook) }
    }
}
