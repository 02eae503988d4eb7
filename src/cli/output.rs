//! What an output path asks for: one file, a directory of them, or a Morrowind plugin.

use std::path::{self, Path};

use mathscribe::diagnostic::{Diagnostic, Severity};
use mathscribe::options::{Form, Options};
use mathscribe::plugin::OwnScript;
use mathscribe::report::{Compiled, Global};
use mathscribe::{languages, plugin};

use crate::arguments::CompileArgs;
use crate::changes::{Changes, Content};
use crate::{console, job};

fn is_directory(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(path::is_separator)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().filter(|_| !is_directory(path)).unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn is_plugin(path: &Path) -> bool {
    has_extension(path, &["esp", "omwaddon"])
}

fn name_must_match_file(arguments: &CompileArgs, path: &Path) -> bool {
    languages::of(arguments.target).facts().is_named_like_file
        && arguments.form != Some(Form::Snippet)
        && !is_directory(path)
}

/// The options that give what belongs at `destination`.
pub fn options(arguments: &CompileArgs, destination: Option<&Path>) -> Result<Options, Diagnostic> {
    let mut options = job::options(arguments, destination.filter(|path| name_must_match_file(arguments, path)))?;
    if let Some(path) = destination.filter(|path| has_extension(path, &["esm", "omwgame", "esl", "pex", "u", "dll"])) {
        return Err(Diagnostic::error(format!(
            "`{}` would be a compiled file, and mathscribe cannot make that kind",
            path.display()
        ))
        .help("write the source for the game's own compiler, or for Morrowind an `.esp` or `.omwaddon`"));
    }
    if destination.is_some_and(is_plugin) {
        plugin::supports(arguments.target)?;
        options.form.get_or_insert(Form::Script);
    }
    Ok(options)
}

pub fn add_plugin(
    changes: &mut Changes,
    path: &Path,
    parts: &[&Compiled],
    scripts: &[OwnScript],
) -> Result<(), Diagnostic> {
    changes.add(path, Content::Generated(plugin::assemble_with(parts, scripts)?))
}

pub fn add_scripts(
    changes: &mut Changes,
    destination: &Path,
    arguments: &CompileArgs,
    compiled: &Compiled,
    is_split: bool,
) -> Result<(), Diagnostic> {
    let mut add = |path: &Path, text: &str| changes.add(path, Content::Generated(text.as_bytes().to_vec()));
    match &compiled.files[..] {
        [file] if !(is_directory(destination) || is_split && destination.extension().is_none()) => {
            if name_must_match_file(arguments, destination) {
                warn_of_other_name(destination, &file.name);
            }
            add(destination, &file.text)
        }
        files if is_directory(destination) || (destination.extension().is_none() && !destination.exists()) => {
            files.iter().try_for_each(|file| add(&destination.join(&file.name), &file.text))
        }
        files => Err(Diagnostic::error(format!(
            "there are {} scripts, but `{}` is one file",
            files.len(),
            destination.display()
        ))
        .help("give the path of a directory, such as `scripts/`")),
    }
}

fn warn_of_other_name(path: &Path, needed: &str) {
    let stems = path.file_stem().zip(Path::new(needed).file_stem());
    if stems.is_some_and(|(written, needed)| !written.eq_ignore_ascii_case(needed)) {
        let warning =
            Diagnostic::new(Severity::Warning, "the game's compiler needs a script and its file to have one name");
        console::remark(&warning.help(format!("write it to `{needed}`, and not to `{}`", path.display())));
    }
}

pub fn list_globals<'a>(globals: impl IntoIterator<Item = &'a Global>) {
    let list = Vec::from_iter(globals.into_iter().map(|global| format!("{} {}", global.ty, global.name)));
    if !list.is_empty() {
        let note = Diagnostic::note("create these globals in the game's editor, since a script cannot declare them");
        console::remark(&note.help(list.join("\n")));
    }
}

pub fn write_plot(path: &Path, svg: &str) -> Result<(), Diagnostic> {
    let mut changes = Changes::default();
    changes.add(path, Content::Unguarded(svg.as_bytes().to_vec()))?;
    changes.apply()
}
