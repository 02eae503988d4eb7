//! Replaces a set of files: all or none of them, each in one step, and never one that holds the user's own work.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{self, Component, Path, PathBuf};

use mathscribe::diagnostic::Diagnostic;
use mathscribe::plugin;
use tempfile::TempPath;

use crate::input;

const TEMPORARY_PREFIX: &str = ".mathscribe-";

pub enum Content {
    /// A whole file, which replaces only one that mathscribe generated.
    Generated(Vec<u8>),
    /// The user's file with its regions filled, or anything else that may replace whatever is there.
    Unguarded(Vec<u8>),
}

pub struct Change {
    /// As the user wrote it.
    pub path: PathBuf,
    real: PathBuf,
    pub old: Option<Vec<u8>>,
    new: Vec<u8>,
    is_guarded: bool,
}

#[derive(Default)]
pub struct Changes {
    force: bool,
    /// The identities of the files that the job reads.
    inputs: Vec<String>,
    all: Vec<Change>,
}

impl Change {
    /// Git on Windows checks text out with CRLF, which does not make it stale.
    fn is_current(&self) -> bool {
        let is_same_text =
            |old: &[u8]| str::from_utf8(old).is_ok_and(|old| old.replace("\r\n", "\n").as_bytes() == self.new);
        self.old.as_ref().is_some_and(|old| *old == self.new || self.is_guarded && is_same_text(old))
    }

    pub fn would_lose_work(&self) -> bool {
        let is_ours = |old: &[u8]| plugin::is_generated(old) || mathscribe::is_generated(&input::decode(old));
        self.is_guarded && self.old.as_ref().is_some_and(|old| !old.is_empty() && !is_ours(old))
    }

    fn failure(&self, error: io::Error) -> Diagnostic {
        cannot_write(&self.path, &error.to_string())
    }
}

impl Changes {
    pub fn new(force: bool) -> Self {
        Self { force, ..Self::default() }
    }

    /// Not even `--force` overwrites this file.
    pub fn protect(&mut self, input: &Path) {
        self.inputs.push(identity(input));
    }

    pub fn add(&mut self, path: &Path, content: Content) -> Result<(), Diagnostic> {
        let (real, identity) = (resolved(path), identity(path));
        if self.inputs.contains(&identity) {
            return Err(cannot_write(path, "it is the formula's own file, or the manifest"));
        }
        if self.all.iter().any(|change| self::identity(&change.real) == identity) {
            return Err(cannot_write(path, "two outputs go to this one file"));
        }
        if real.exists() && !real.is_file() {
            return Err(cannot_write(path, "it is not an ordinary file"));
        }
        let old = real
            .exists()
            .then(|| fs::read(&real))
            .transpose()
            .map_err(|error| cannot_write(path, &error.to_string()))?;
        let is_guarded = matches!(content, Content::Generated(_));
        let (Content::Generated(new) | Content::Unguarded(new)) = content;
        self.all.push(Change { path: path.to_owned(), real, old, new, is_guarded });
        Ok(())
    }

    /// What a file will hold, if it is among the changes.
    pub fn new_content(&self, path: &Path) -> Option<&[u8]> {
        let wanted = identity(path);
        self.all.iter().find(|change| identity(&change.real) == wanted).map(|change| &change.new[..])
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn stale(&self) -> impl Iterator<Item = &Change> {
        self.all.iter().filter(|change| !change.is_current())
    }

    pub fn apply(&self) -> Result<(), Diagnostic> {
        if let Some(change) = self.stale().find(|change| change.would_lose_work() && !self.force) {
            let message = format!("`{}` has content that mathscribe did not generate", change.path.display());
            return Err(Diagnostic::error(message)
                .help("nothing was written: choose another path, or give `--force` to overwrite it"));
        }
        let folders = BTreeSet::from_iter(self.all.iter().filter_map(|change| change.real.parent()));
        let files = folders.into_iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        files
            .filter(|file| is_temporary(&file.file_name().to_string_lossy()))
            .for_each(|file| drop(fs::remove_file(file.path())));
        let mut created = Vec::new();
        let outcome = self.replace_all(&mut created);
        if outcome.is_err() {
            // Only empty directories can be removed, so this takes nothing with it.
            created.iter().rev().for_each(|directory| drop(fs::remove_dir(directory)));
        }
        outcome
    }

    /// Everything is staged first, so that a full disk or a bad path changes no file.
    fn replace_all(&self, created: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
        let mut staged = Vec::new();
        for change in self.stale() {
            let temporary = make_parents(&change.real, created).and_then(|()| stage(&change.real, &change.new));
            staged.push(temporary.map_err(|error| change.failure(error))?);
        }
        for (done, (change, temporary)) in self.stale().zip(staged).enumerate() {
            // On Windows this fails if the game or its editor has the file open.
            if let Err(failure) = temporary.persist(&change.real) {
                let kept = self.stale().take(done).filter(|earlier| restore(earlier).is_err());
                let confess = |error: Diagnostic, kept: &Change| {
                    error.help(format!("`{}` was already updated", kept.path.display()))
                };
                return Err(kept.fold(change.failure(failure.error), confess));
            }
        }
        Ok(())
    }
}

/// Of a file that a killed build may have left. Those of version 1 have no suffix, and a plain word is the user's own.
fn is_temporary(name: &str) -> bool {
    let Some(rest) = name.strip_prefix(TEMPORARY_PREFIX) else { return false };
    let random =
        rest.strip_suffix(".tmp").or(Some(rest).filter(|rest| !rest.bytes().all(|byte| byte.is_ascii_lowercase())));
    random.is_some_and(|random| random.len() == 6 && random.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

fn cannot_write(path: &Path, reason: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {reason}", path.display()))
}

/// What tells one file from another, however its path is spelled. Windows ignores letter case, so this always does.
pub fn identity(path: &Path) -> String {
    resolved(path).to_string_lossy().to_lowercase()
}

/// Where `path` leads through any links, whether or not the file exists yet.
fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for component in path::absolute(path).as_deref().unwrap_or(path).components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
        if matches!(component, Component::Normal(_)) {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

fn make_parents(file: &Path, created: &mut Vec<PathBuf>) -> io::Result<()> {
    let missing = Vec::from_iter(file.ancestors().skip(1).take_while(|directory| !directory.exists()));
    for directory in missing.into_iter().rev() {
        fs::create_dir(directory)?;
        created.push(directory.to_owned());
    }
    Ok(())
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let permissions = path.metadata().ok().map(|existing| existing.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    // tempfile's own files are private to their owner, and a script should get the usual permissions.
    let mut temporary = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .suffix(".tmp")
        .make_in(path.parent().unwrap_or(path), |path| fs::File::create_new(path))?;
    temporary.write_all(bytes)?;
    permissions.map(|permissions| temporary.as_file().set_permissions(permissions)).transpose()?;
    temporary.as_file().sync_all()?;
    Ok(temporary.into_temp_path())
}

fn restore(change: &Change) -> io::Result<()> {
    match &change.old {
        Some(old) => Ok(stage(&change.real, old)?.persist(&change.real)?),
        None => fs::remove_file(&change.real),
    }
}
