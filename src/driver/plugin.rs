//! Morrowind plugins (`.esp`, `.omwaddon`): scripts with their text and bytecode, and the globals that they need.
//!
//! ```
//! use mathscribe::options::{Form, Options};
//! use mathscribe::{Source, SourceKind, Target, plugin};
//!
//! let text = "fn Area(radius in 0..100) = pi * radius^2".to_owned();
//! let mut options = Options::new(Target::named("mwscript").unwrap());
//! options.form = Some(Form::Script);
//! let compiled = mathscribe::compile(&Source { text, kind: SourceKind::File }, None, &options).unwrap();
//! let bytes = plugin::assemble(&[&compiled]).unwrap();
//! assert!(plugin::is_generated(&bytes));
//! ```

use crate::base::diagnostic::Diagnostic;
use crate::driver::report::Compiled;
use crate::games::Target;
use crate::languages;
pub use crate::languages::OwnScript;

/// Fails, with the reason, if this target's scripts cannot go in a plugin. Ask before a long compile.
pub fn supports(target: &Target) -> Result<(), Diagnostic> {
    languages::plugin_format(target)?.supports(target)
}

/// One plugin that holds every script and global of `parts`, in order. The same parts always give the same bytes.
///
/// Each part must be compiled with [`Form::Script`](crate::options::Form::Script), for a target that [`supports`]
/// accepts, and must have no misses. No two scripts or globals may share a name, in any letter case.
pub fn assemble(parts: &[&Compiled]) -> Result<Vec<u8>, Diagnostic> {
    assemble_with(parts, &[])
}

/// The same, with scripts of the user's own. Those get no bytecode, so the plugin is then for OpenMW alone.
pub fn assemble_with(parts: &[&Compiled], scripts: &[OwnScript]) -> Result<Vec<u8>, Diagnostic> {
    let mut rendered = Vec::new();
    for part in parts {
        let unknown = || Diagnostic::error(format!("there is no target named `{}`", part.target));
        let target = Target::named(&part.target).ok_or_else(unknown)?;
        supports(target)?;
        part.require_tolerances().map_err(|miss| Diagnostic { span: None, ..miss })?;
        rendered.push((target, part.rendered()));
    }
    let format = languages::all_facts().find_map(|facts| facts.plugin);
    match format.filter(|_| !scripts.is_empty() || rendered.iter().any(|(_, part)| !part.files.is_empty())) {
        Some(format) => format.assemble(&rendered, scripts),
        None => Err(Diagnostic::error("a plugin needs at least one script").help("give it a source that has a `fn`")),
    }
}

/// Whether `bytes` are a plugin that [`assemble`] made and that nothing has changed since, so that it may be replaced.
///
/// An editor keeps a plugin's author and description, so the description holds a checksum of the whole file.
pub fn is_generated(bytes: &[u8]) -> bool {
    languages::all_facts().filter_map(|facts| facts.plugin).any(|format| format.is_generated(bytes))
}
