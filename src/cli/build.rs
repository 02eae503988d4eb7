//! `mathscribe build`: compiles every output of a manifest, and only then writes those that have changed.

use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use mathscribe::Source;
use mathscribe::diagnostic::Diagnostic;
use mathscribe::formula::elaborate;
use mathscribe::options::Options;
use mathscribe::report::Compiled;
use mathscribe::splice::{self, Host};

use crate::arguments::BuildArgs;
use crate::changes::{self, Change, Changes, Content};
use crate::console::{self, Failure};
use crate::input::{self, Text};
use crate::manifest::{self, Destination, ManifestOutput};
use crate::output;

/// An output, with everything read and checked that can be before the slow part.
struct Task {
    output: ManifestOutput,
    text: Text,
    /// One for each compile: `into` takes a file's functions one at a time.
    options: Vec<Options>,
}

struct Built {
    output: ManifestOutput,
    parts: Vec<Compiled>,
}

pub fn execute(arguments: &BuildArgs) -> Result<(), Failure> {
    let manifest = Text::read(&arguments.manifest).map_err(|error| {
        error.help("give its path with `--manifest`, or see `mathscribe build --help` to write one")
    })?;
    let directory = arguments.manifest.parent().unwrap_or(Path::new(""));
    let outputs = manifest::parse(&manifest.content, directory).map_err(|error| manifest.failure(&[error]))?;
    let tasks: Vec<Task> =
        outputs.into_iter().map(|output| Task::new(output, arguments, &manifest)).collect::<Result<_, _>>()?;
    let total = tasks.len();
    let compile = |(index, task): (usize, Task)| task.compile(&format!("[{}/{total}]", index + 1));
    let built: Vec<Built> = tasks.into_iter().enumerate().map(compile).collect::<Result<_, _>>()?;

    let mut changes = Changes::new(arguments.force);
    changes.protect(&arguments.manifest);
    built.iter().for_each(|built| changes.protect(&built.output.source));
    for group in sharing_a_file(&built) {
        add(&mut changes, &group, &manifest)?;
    }
    if arguments.check { require_current(&changes) } else { write(&changes, &built) }
}

impl Task {
    fn new(mut output: ManifestOutput, arguments: &BuildArgs, manifest: &Text) -> Result<Self, Failure> {
        let span = output.span;
        let in_manifest = |error: Diagnostic| manifest.failure(&[error.at(span)]);
        output.compile.templates = arguments.templates.clone().or(output.compile.templates);
        let text = Text::read(&output.source)
            .map_err(|error| error.help("a `source` starts from the manifest's directory"))?;
        let path = matches!(output.destination, Destination::Path(_)).then(|| output.destination.path());
        let mut options = output::options(&output.compile, path).map_err(in_manifest)?;
        (options.debug, options.self_test) = (output.debug, output.self_test);
        options.function.clone_from(&output.function);

        let formulas = options.formulas(&Source::file(&text.content), None).map_err(|error| text.failure(&[error]))?;
        let formulas = elaborate::select(formulas, output.function.as_deref()).map_err(in_manifest)?;
        let alone = |function: &str| {
            let mut options = options.clone();
            options.function = Some(function.to_owned());
            options
        };
        let options = match output.destination {
            Destination::Path(_) => vec![options.clone()],
            Destination::Into(_) => formulas.iter().map(|formula| alone(&formula.name)).collect(),
        };
        Ok(Self { output, text, options })
    }

    /// A line for each output shows progress in a log too. On a terminal, a clock runs below it.
    fn compile(self, position: &str) -> Result<Built, Failure> {
        let Self { output, text, options } = self;
        console::to_stderr(&format!("{position} {} -> {}", text.origin, output.destination.path().display()));
        let source = Source::file(&text.content);
        let clock = if output.compile.exhaustive { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
        clock.set_style(ProgressStyle::with_template("compiling for {elapsed}").expect("the template is valid"));
        clock.enable_steady_tick(Duration::from_millis(500));
        let parts: Result<Vec<_>, _> =
            options.iter().map(|options| mathscribe::compile(&source, output.compile.within, options)).collect();
        clock.finish_and_clear();
        let parts = parts.map_err(|error| text.failure(&[error]))?;
        for part in &parts {
            text.remark(&part.notes);
            if !part.misses.is_empty() {
                return Err(text.failure(&part.misses));
            }
        }
        Ok(Built { output, parts })
    }
}

/// Outputs may share a plugin, or a script that they go `into`.
fn sharing_a_file(built: &[Built]) -> Vec<Vec<&Built>> {
    let shared = |built: &Built| match &built.output.destination {
        Destination::Into(path) => Some((true, changes::identity(path))),
        Destination::Path(path) => output::is_plugin(path).then(|| (false, changes::identity(path))),
    };
    let mut groups: Vec<Vec<&Built>> = Vec::new();
    for one in built {
        let key = shared(one);
        match groups.iter_mut().find(|group| key.is_some() && shared(group[0]) == key) {
            Some(group) => group.push(one),
            None => groups.push(vec![one]),
        }
    }
    groups
}

fn add(changes: &mut Changes, group: &[&Built], manifest: &Text) -> Result<(), Failure> {
    let (output, parts) = (&group[0].output, Vec::from_iter(group.iter().flat_map(|built| &built.parts)));
    let in_manifest = |error: Diagnostic| manifest.failure(&[error.at(output.span)]);
    let added = match &output.destination {
        Destination::Path(path) if output::is_plugin(path) => output::add_plugin(changes, path, &parts),
        Destination::Path(path) => output::add_scripts(changes, path, &output.compile, parts[0]),
        Destination::Into(path) => {
            // It is read only now, so that an edit made during a long build is not lost.
            let bytes = input::read_bytes(path).map_err(in_manifest)?;
            let host = Host::new(&bytes).map_err(in_manifest)?;
            let script = Text { origin: path.display().to_string(), content: host.text().to_owned() };
            let place =
                |error: Diagnostic| if error.span.is_some() { script.failure(&[error]) } else { in_manifest(error) };
            let spliced = splice::splice(&host, &parts).map_err(place)?;
            script.remark(&spliced.notes);
            changes.add(path, Content::Unguarded(spliced.bytes))
        }
    };
    added.map_err(in_manifest)
}

fn require_current(changes: &Changes) -> Result<(), Failure> {
    let describe = |change: &Change| match (change.path.display(), &change.old) {
        (path, None) => format!("missing: {path}"),
        (path, _) if change.would_lose_work() => format!("stale: {path}, which has code of yours and needs `--force`"),
        (path, _) => format!("stale: {path}"),
    };
    let stale = Vec::from_iter(changes.stale().map(describe));
    if stale.is_empty() {
        console::to_stderr("Everything is up to date.");
        return Ok(());
    }
    let error = Diagnostic::error(format!("out of date: {} of {} files", stale.len(), changes.count()));
    Err(error.help(stale.join("\n")).help("run `mathscribe build`").into())
}

fn write(changes: &Changes, built: &[Built]) -> Result<(), Failure> {
    changes.apply()?;
    changes.stale().for_each(|change| console::to_stderr(&format!("wrote {}", change.path.display())));
    let written = changes.stale().count();
    console::to_stderr(&format!("{written} written, {} already up to date.", changes.count() - written));
    let as_text = built.iter().filter(|built| written > 0 && !output::is_plugin(built.output.destination.path()));
    output::list_globals(as_text.flat_map(|built| &built.parts).flat_map(|part| &part.globals));
    Ok(())
}
