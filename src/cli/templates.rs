//! `mathscribe templates`, and the loading of a directory of them.

use std::path::Path;

use mathscribe::Templates;
use mathscribe::diagnostic::Diagnostic;
use walkdir::WalkDir;

use crate::arguments;
use crate::changes::{Changes, Content};
use crate::console::{self, Failure};
use crate::input::Text;

pub fn execute(arguments: &arguments::TemplatesArgs) -> Result<(), Failure> {
    let mut changes = Changes::new(arguments.force);
    for (name, text) in Templates::built_in() {
        changes.add(&arguments.directory.join(name), Content::Generated(text.as_bytes().to_vec()))?;
    }
    changes.apply()?;
    console::to_stderr(&format!(
        "The templates are in `{}`. Keep those that you change, and delete the rest.",
        arguments.directory.display()
    ));
    Ok(())
}

/// Every `.j2` file in `directory` and its subdirectories, named by its path from there.
pub fn load(directory: &Path) -> Result<Templates, Diagnostic> {
    let start = "`mathscribe templates DIR` writes the built-in templates, to start from";
    let mut overrides = Vec::new();
    for entry in WalkDir::new(directory).min_depth(1).max_depth(2).follow_links(true) {
        let entry =
            entry.map_err(|error| Diagnostic::error(format!("cannot read the templates: {error}")).help(start))?;
        let parts = entry.path().strip_prefix(directory).unwrap_or(entry.path()).iter();
        let name = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
        // Notepad can save `header.j2` as `header.j2.txt`, which must not be passed over in silence.
        if name.ends_with(".j2") || name.ends_with(".j2.txt") {
            overrides.push((name, Text::read(entry.path())?.content));
        }
    }
    if overrides.is_empty() {
        let message = format!("there is no `.j2` template in `{}`", directory.display());
        return Err(Diagnostic::error(message).help(start));
    }
    Templates::with_overrides(overrides)
}
