//! The compile that `emit`, `check` and `run` share.

use std::path::Path;
use std::sync::Arc;

use mathscribe::Tolerance;
use mathscribe::diagnostic::Diagnostic;
use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::options::Options;
use mathscribe::report::Compiled;

use crate::arguments::CompileArgs;
use crate::console::Failure;
use crate::cores::AllCores;
use crate::input::{Folder, Text, is_standard_stream};
use crate::templates;

pub struct Job {
    pub compiled: Compiled,
    pub source: Source,
    text: Text,
}

impl Job {
    /// Compiles, and prints the notes.
    pub fn compile(arguments: &CompileArgs, options: &Options) -> Result<Self, Failure> {
        let (text, kind) = read_source(arguments)?;
        let source = Source { text: text.content.clone(), kind };
        Self::of(text, source, arguments.within, options)
    }

    /// The same for a source that has been read.
    pub fn of(text: Text, source: Source, within: Option<Tolerance>, options: &Options) -> Result<Self, Failure> {
        let compiled = mathscribe::compile(&source, within, options).map_err(|error| text.failure(&[error]))?;
        text.remark(&compiled.notes);
        Ok(Self { compiled, source, text })
    }

    pub fn require_tolerances(&self) -> Result<(), Failure> {
        if self.compiled.misses.is_empty() { Ok(()) } else { Err(self.text.failure(&self.compiled.misses)) }
    }
}

pub fn read_source(arguments: &CompileArgs) -> Result<(Text, SourceKind), Diagnostic> {
    if let Some(path) = &arguments.file {
        let text =
            Text::read(path).map_err(|error| error.help("give the path of a .math file, or a formula after `-e`"));
        return Ok((text?, SourceKind::File));
    }
    let text = Text { origin: "-e".to_owned(), content: arguments.expression.clone().unwrap_or_default() };
    Ok((text, SourceKind::Expression { inputs: arguments.inputs.clone(), name: arguments.name.clone() }))
}

/// Without `--name`, the script is named after `namesake` or else the source file.
pub fn options(arguments: &CompileArgs, namesake: Option<&Path>) -> Result<Options, Diagnostic> {
    let stem = |path: Option<&Path>| Some(path?.file_stem()?.to_string_lossy().into_owned());
    let source = arguments.file.as_deref().filter(|path| namesake.is_none() && !is_standard_stream(path));
    let mut options = Options::new(arguments.target);
    options.form = arguments.form;
    options.name = arguments.name.clone().or(stem(source));
    options.file_stem = stem(namesake);
    options.prefix = arguments.prefix.clone();
    options.method = arguments.method;
    options.terms = arguments.terms;
    options.textbook = arguments.textbook;
    options.reduction = arguments.reduction;
    options.exhaustive = arguments.exhaustive.then(|| Arc::new(AllCores::default()) as _);
    options.natives = !arguments.no_native;
    options.proved = arguments.proved;
    options.clamp = arguments.clamp;
    options.loose = arguments.loose;
    options.templates = arguments.templates.as_deref().map(templates::load).transpose()?.unwrap_or_default();
    let folder = arguments.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    options.files = Some(Arc::new(Folder(folder.to_owned())));
    Ok(options)
}
