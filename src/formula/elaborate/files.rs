//! Turns a file and those that it imports into routines.

use std::collections::HashMap;
use std::fmt::Debug;

use super::routine::{Definitions, Routine};
use super::{function, input, rows, scope};
use crate::base::diagnostic::Diagnostic;
use crate::formula::syntax::tree::{Definition, FileSyntax, Name};
use crate::formula::{Formula, syntax};

/// A cycle through a link has no path that repeats, and ends here.
const DEEPEST: usize = 32;
const MOST_FILES: usize = 256;

/// Gives the text of the tables and the `.math` files that a source names.
pub trait Files: Debug + Send + Sync {
    /// `path` has `/` between its parts, and starts from the source's folder unless it is absolute.
    fn read(&self, path: &str) -> Result<String, Diagnostic>;
}

/// What a file's names stand for: the place of each routine, and the path of the file that defines it.
type Exports = HashMap<String, (usize, String)>;

#[derive(Default)]
pub struct Loader<'a> {
    files: Option<&'a dyn Files>,
    routines: Vec<Routine>,
    loaded: HashMap<String, Exports>,
    /// The imports that have been started, and not finished.
    open: Vec<String>,
}

impl<'a> Loader<'a> {
    /// A formula for each of the source's own `fn`s.
    pub fn formulas(text: &str, files: Option<&'a dyn Files>) -> Result<Vec<Formula>, Diagnostic> {
        let mut formulas = Vec::new();
        Self { files, ..Self::default() }.load("", text, Some(&mut formulas))?;
        Ok(formulas)
    }

    fn load(&mut self, path: &str, text: &str, mut formulas: Option<&mut Vec<Formula>>) -> Result<Exports, Diagnostic> {
        let FileSyntax { imports, definitions } = syntax::file(text)?;
        let mut exports = Exports::new();
        for import in &imports {
            let mut names = Vec::from_iter(self.import(path, import)?);
            names.sort();
            for (name, new) in names {
                if let Some((_, earlier)) = exports.insert(name.clone(), new.clone()).filter(|old| *old != new) {
                    let message = format!("`{name}` is defined in both `{earlier}` and `{}`", new.1);
                    return Err(Diagnostic::error(message).at(import.span).help("rename it in one of them"));
                }
            }
        }
        for name in definitions.iter().map(Definition::name) {
            if let Some((_, origin)) = exports.get(&name.text) {
                let error = Diagnostic::error(format!("`{}` is defined in `{origin}` too", name.text));
                return Err(error.at(name.span).help("give this one another name"));
            }
        }
        let imported = exports.iter().map(|(name, (position, _))| (name.clone(), *position)).collect();
        let mut library = Definitions::after(text, &definitions, std::mem::take(&mut self.routines), &imported)?;
        for definition in &definitions {
            let routine = match definition {
                Definition::Binding(binding) => scope::helper(&library, binding)?,
                Definition::Table(table) => {
                    let file = table.path.as_ref().map(|own| self.read(&joined(path, &own.text), own)).transpose()?;
                    scope::table(rows::table(table, text, file.as_deref())?, table.name.span)
                }
                Definition::Function(function) => {
                    let inputs = input::of_function(&library, function)?;
                    let routine = scope::function(&library, function)?;
                    if let Some(formulas) = &mut formulas {
                        formulas.push(function::formula(&library, function, &routine, inputs)?);
                    }
                    routine
                }
            };
            exports.insert(definition.name().text.clone(), (library.routines.len(), path.to_owned()));
            library.routines.push(routine);
        }
        self.routines = library.routines;
        Ok(exports)
    }

    fn import(&mut self, from: &str, import: &Name) -> Result<Exports, Diagnostic> {
        let path = joined(from, &import.text);
        // Windows takes a path in any letter case.
        let key = path.to_lowercase();
        if let Some(exports) = self.loaded.get(&key) {
            return Ok(exports.clone());
        }
        let refuse = |message: String, advice: &str| Err(Diagnostic::error(message).at(import.span).help(advice));
        if let Some(start) = self.open.iter().position(|open| open.to_lowercase() == key) {
            let circle = [&self.open[start..], &[path]].concat().join("` imports `");
            return refuse(format!("imports go in a circle: `{circle}`"), "move what they share to a file of its own");
        }
        if self.open.len() == DEEPEST || self.loaded.len() == MOST_FILES {
            return refuse(
                format!("imports may go {DEEPEST} deep, and to {MOST_FILES} files"),
                "join some of the files",
            );
        }
        let text = self.read(&path, import)?;
        self.open.push(path.clone());
        let exports = self.load(&path, &text, None).map_err(|error| reported_at(import, &path, &text, error))?;
        self.open.pop();
        self.loaded.insert(key, exports.clone());
        Ok(exports)
    }

    fn read(&self, path: &str, written: &Name) -> Result<String, Diagnostic> {
        let files = self.files.ok_or_else(|| {
            Diagnostic::error(format!("`{path}` cannot be read here, where there are no files"))
                .help("paste its text in: a table's rows go between `{` and `}`")
        });
        files.and_then(|files| files.read(path)).map_err(|error| error.at(written.span))
    }
}

/// An error in an imported file marks the import, and says where in that file it is.
fn reported_at(import: &Name, path: &str, text: &str, mut error: Diagnostic) -> Diagnostic {
    let place = error.span.map_or(format!("in `{path}`"), |span| {
        let line = 1 + text[..span.start].matches('\n').count();
        format!("in `{path}`, line {line}: {}", syntax::plain_text(span.first_line(text)))
    });
    error.help.insert(0, place);
    error.at(import.span)
}

/// `path` as it is written in the file at `from`, with no `.` and no `..` that can be dropped.
fn joined(from: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let is_absolute = path.starts_with('/') || path.get(1..2) == Some(":");
    let mut parts = Vec::from_iter(from.split('/').filter(|_| !is_absolute));
    parts.pop();
    for part in path.split('/').filter(|part| *part != ".") {
        if part != ".." || parts.pop_if(|last| !matches!(*last, ".." | "")).is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}
