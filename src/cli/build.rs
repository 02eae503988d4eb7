//! `mathscribe build`: compiles every output of a manifest, and only then writes those that have changed.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use mathscribe::diagnostic::Diagnostic;
use mathscribe::splice::{self, Host};

use crate::arguments::BuildArgs;
use crate::changes::{self, Change, Changes, Content};
use crate::console::{self, Failure};
use crate::input::{self, Text};
use crate::manifest::{self, Destination, ManifestScript};
use crate::tasks::{self, Built};
use crate::{output, own_scripts};

pub fn execute(arguments: &BuildArgs) -> Result<(), Failure> {
    let manifest = Text::read(&arguments.manifest).map_err(|error| {
        error.help("give its path with `--manifest`, or see `mathscribe build --help` to write one")
    })?;
    let directory = arguments.manifest.parent().unwrap_or(Path::new(""));
    let (outputs, scripts) =
        manifest::parse(&manifest.content, directory).map_err(|error| manifest.failure(&[error]))?;
    let built = tasks::compile_all(outputs, arguments, &manifest)?;
    require_distinct_names(&built).map_err(|error| manifest.failure(&[error]))?;

    let mut changes = Changes::new(arguments.force);
    changes.protect(&arguments.manifest);
    built.iter().for_each(|built| changes.protect(&built.output.source));
    let (plugins, others): (Vec<_>, Vec<_>) = built.iter().partition(|built| built.is_for_plugin());
    for group in sharing_a_host(others) {
        add_text(&mut changes, &group, &manifest)?;
    }
    add_plugins(&mut changes, &plugins, &scripts, &manifest)?;
    if arguments.check { require_current(&changes) } else { write(&changes, &built) }
}

/// A game would load only one of two scripts with one name. The same formulas may be built again for another folder.
fn require_distinct_names(built: &[Built]) -> Result<(), Diagnostic> {
    let mut defined = HashMap::new();
    // The user's own templates may define any name, or none.
    for one in built.iter().filter(|one| one.output.compile.templates.is_none()) {
        let (output, path) = (&one.output, one.output.destination.path());
        let folder = changes::identity(if path.extension().is_some() { path.parent().unwrap_or(path) } else { path });
        let source = changes::identity(&output.source);
        for (part, (name, file)) in
            one.parts.iter().flat_map(|part| part.script_names().into_iter().map(move |script| (part, script)))
        {
            let functions =
                Vec::from_iter(part.functions.iter().filter(|own| own.file == file.name).map(|own| &own.name));
            let formulas = (source.clone(), functions);
            let key = (output.compile.target.name, name.to_ascii_lowercase());
            let Some((earlier, text, place, other)) =
                defined.insert(key, (formulas.clone(), &file.text, folder.clone(), path))
            else {
                continue;
            };
            if other != path && (earlier != formulas || *text != file.text && place == folder) {
                let message = format!("this output and `{}` both define a script named `{name}`", other.display());
                return Err(Diagnostic::error(message)
                    .at(output.span)
                    .help("rename a function, or give one output a `prefix`"));
            }
        }
    }
    Ok(())
}

/// Outputs may share a script that they go `into`.
fn sharing_a_host(built: Vec<&Built>) -> Vec<Vec<&Built>> {
    let host = |built: &Built| {
        matches!(built.output.destination, Destination::Into(_))
            .then(|| changes::identity(built.output.destination.path()))
    };
    let (mut groups, mut places) = (Vec::<Vec<&Built>>::new(), HashMap::new());
    for one in built {
        let place = host(one).map_or(groups.len(), |host| *places.entry(host).or_insert(groups.len()));
        match groups.get_mut(place) {
            Some(group) => group.push(one),
            None => groups.push(vec![one]),
        }
    }
    groups
}

fn add_text(changes: &mut Changes, group: &[&Built], manifest: &Text) -> Result<(), Failure> {
    let (output, parts) = (&group[0].output, Vec::from_iter(group.iter().flat_map(|built| &built.parts)));
    let in_manifest = |error: Diagnostic| manifest.failure(&[error.at(output.span)]);
    let added = match &output.destination {
        Destination::Path(path) => output::add_scripts(changes, path, &output.compile, parts[0], output.split),
        Destination::Into(path) => {
            // It is read again now, so that an edit made during a long build is not lost.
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

/// These come last, since they may hold scripts whose regions have just been filled.
fn add_plugins(
    changes: &mut Changes,
    built: &[&Built],
    scripts: &[ManifestScript],
    manifest: &Text,
) -> Result<(), Failure> {
    let built = Vec::from_iter(built.iter().map(|built| (changes::identity(built.output.destination.path()), built)));
    let scripts = Vec::from_iter(scripts.iter().map(|script| (changes::identity(&script.plugin), script)));
    let of_outputs = built.iter().map(|(plugin, built)| (plugin, built.output.destination.path(), built.output.span));
    let of_scripts = scripts.iter().map(|(plugin, script)| (plugin, script.plugin.as_path(), script.span));
    let mut done = HashSet::new();
    for (plugin, path, span) in of_outputs.chain(of_scripts).filter(|(plugin, ..)| done.insert(*plugin)) {
        let parts = built.iter().filter(|(own, _)| own == plugin).flat_map(|(_, built)| &built.parts);
        let own = scripts.iter().filter(|(own, _)| own == plugin).map(|(_, script)| {
            own_scripts::load(script, changes).map_err(|error| manifest.failure(&[error.at(script.span)]))
        });
        let own = own.collect::<Result<Vec<_>, _>>()?;
        output::add_plugin(changes, path, &Vec::from_iter(parts), &own)
            .map_err(|error| manifest.failure(&[error.at(span)]))?;
    }
    Ok(())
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
    let as_text = built.iter().filter(|built| written > 0 && !built.is_for_plugin());
    output::list_globals(as_text.flat_map(|built| &built.parts).flat_map(|part| &part.globals));
    Ok(())
}
