//! Compiles the outputs of a manifest on every core. Each source is read and elaborated once.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use mathscribe::Source;
use mathscribe::diagnostic::Diagnostic;
use mathscribe::driver::compile_formulas;
use mathscribe::driver::typing;
use mathscribe::formula::{Formula, elaborate};
use mathscribe::options::Options;
use mathscribe::report::Compiled;
use mathscribe::splice::{self, Host};
use rayon::prelude::*;

use crate::arguments::BuildArgs;
use crate::console::{self, Failure};
use crate::input::{self, Text};
use crate::manifest::{Destination, ManifestOutput};
use crate::{changes, output};

const BAR: &str = "compiling {wide_bar} {pos}/{len}, {elapsed}";

pub struct Built {
    pub output: ManifestOutput,
    pub parts: Vec<Compiled>,
}

struct Elaborated {
    text: Text,
    source: Source,
    formulas: Vec<Formula>,
}

/// An output, with everything read and checked that can be before the slow part.
struct Task {
    output: ManifestOutput,
    file: Arc<Elaborated>,
    /// One for each compile: `into` takes a file's functions one at a time, and again for each set of numbers.
    compiles: Vec<(Vec<Formula>, Options)>,
}

impl Built {
    pub fn is_for_plugin(&self) -> bool {
        matches!(&self.output.destination, Destination::Path(path) if output::is_plugin(path))
    }
}

/// Messages come in the manifest's order, whichever output finishes first.
pub fn compile_all(
    outputs: Vec<ManifestOutput>,
    arguments: &BuildArgs,
    manifest: &Text,
) -> Result<Vec<Built>, Failure> {
    let mut files = HashMap::new();
    let tasks = outputs.into_iter().map(|output| Task::new(output, arguments, manifest, &mut files));
    let tasks = tasks.collect::<Result<Vec<_>, _>>()?;
    // `--exhaustive` has a bar of its own.
    let has_bar = tasks.iter().all(|task| !task.output.compile.exhaustive);
    let bar = if has_bar { ProgressBar::new(tasks.len() as u64) } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::with_template(BAR).expect("the template is valid"));
    let has_failed = AtomicBool::new(false);
    // A line for each output shows progress in a log too.
    let started =
        tasks.iter().enumerate().take_while(|_| !has_failed.load(Ordering::Relaxed)).inspect(|(index, task)| {
            let (from, to) = (&task.file.text.origin, task.output.destination.path().display());
            bar.suspend(|| console::to_stderr(&format!("[{}/{}] {from} -> {to}", index + 1, tasks.len())));
        });
    let compile = |(index, task): (usize, &Task)| {
        let parts = task.compile();
        has_failed.fetch_or(
            parts.iter().any(|part| !part.as_ref().is_ok_and(|part| part.misses.is_empty())),
            Ordering::Relaxed,
        );
        bar.inc(1);
        (index, parts)
    };
    let mut results: Vec<_> = started.par_bridge().map(compile).collect();
    bar.finish_and_clear();
    results.sort_by_key(|(index, _)| *index);
    tasks.into_iter().zip(results).map(|(task, (_, parts))| task.finish(parts)).collect()
}

impl Task {
    fn new(
        mut output: ManifestOutput,
        arguments: &BuildArgs,
        manifest: &Text,
        files: &mut HashMap<String, Arc<Elaborated>>,
    ) -> Result<Self, Failure> {
        let span = output.span;
        let in_manifest = |error: Diagnostic| manifest.failure(&[error.at(span)]);
        output.compile.templates = arguments.templates.clone().or(output.compile.templates);
        let path = matches!(output.destination, Destination::Path(_)).then(|| output.destination.path());
        let mut options = output::options(&output.compile, path).map_err(in_manifest)?;
        (options.debug, options.self_test, options.split) = (output.debug, output.self_test, output.split);

        let key = changes::identity(&output.source);
        let file = match files.get(&key) {
            Some(file) => Arc::clone(file),
            None => Arc::new(Elaborated::read(&output, &options)?),
        };
        files.insert(key, Arc::clone(&file));
        let mut formulas = elaborate::select(file.formulas.clone(), output.function.as_deref()).map_err(in_manifest)?;
        formulas.iter_mut().for_each(|formula| formula.default_to(output.compile.within));
        let compiles = match &output.destination {
            Destination::Path(_) => vec![(formulas, options)],
            Destination::Into(path) => {
                let bytes = input::read_bytes(path).map_err(in_manifest)?;
                let host = Host::new(&bytes).map_err(in_manifest)?;
                let script = Text { origin: path.display().to_string(), content: host.text().to_owned() };
                for_markers(&host, formulas, &options).map_err(|error| script.failure(&[error]))?
            }
        };
        Ok(Self { output, file, compiles })
    }

    fn compile(&self) -> Vec<Result<Compiled, Diagnostic>> {
        self.compiles
            .par_iter()
            .map(|(formulas, options)| compile_formulas(&self.file.source, formulas, options))
            .collect()
    }

    fn finish(self, parts: Vec<Result<Compiled, Diagnostic>>) -> Result<Built, Failure> {
        let text = &self.file.text;
        let parts = parts.into_iter().collect::<Result<Vec<_>, _>>().map_err(|error| text.failure(&[error]))?;
        for part in &parts {
            text.remark(&part.notes);
            if !part.misses.is_empty() {
                return Err(text.failure(&part.misses));
            }
        }
        Ok(Built { output: self.output, parts })
    }
}

/// A function with no markers is compiled all the same, so that the splicer can say what is missing.
fn for_markers(
    host: &Host,
    formulas: Vec<Formula>,
    options: &Options,
) -> Result<Vec<(Vec<Formula>, Options)>, Diagnostic> {
    let (requests, mut compiles) = (splice::requests(host, options.target)?, Vec::new());
    for formula in formulas {
        let mut wanted = Vec::new();
        for request in requests.iter().filter(|request| request.function.eq_ignore_ascii_case(&formula.name)) {
            request
                .arguments
                .iter()
                .try_for_each(|numbers| formula.with_fixed(numbers).map(drop))
                .map_err(|error| error.at(request.marker))?;
            wanted.extend((!wanted.contains(&request.arguments)).then(|| request.arguments.clone()));
        }
        wanted.extend(wanted.is_empty().then_some(None));
        for arguments in wanted {
            let mut options = options.clone();
            options.arguments = arguments;
            compiles.push((vec![formula.clone()], options));
        }
    }
    Ok(compiles)
}

impl Elaborated {
    fn read(output: &ManifestOutput, options: &Options) -> Result<Self, Failure> {
        let text = Text::read(&output.source)
            .map_err(|error| error.help("a `source` starts from the manifest's directory"))?;
        let source = Source::file(&text.content);
        let formulas = options.formulas(&source, None).map_err(|error| text.failure(&[error]))?;
        text.remark(&typing::slips(&source, &formulas));
        Ok(Self { text, source, formulas })
    }
}
