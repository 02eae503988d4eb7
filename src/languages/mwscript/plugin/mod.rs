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

mod bytecode;
mod expression;
mod header;
mod records;
mod variables;

use std::collections::HashMap;

use crate::base::diagnostic::Diagnostic;
use crate::driver::report::{Compiled, File};
use crate::games::limits::mwscript::NAME_LENGTH;
use crate::games::{Language, Target};
use crate::languages::script::{self, type_named};

/// The game starts these itself, and a plugin's script would replace Morrowind's own without a word.
const ENGINE_SCRIPTS: [&str; 2] = ["Main", "Startup"];

/// Fails, with the reason, if this target's scripts cannot go in a plugin. Ask before a long compile.
pub fn supports(target: &Target) -> Result<(), Diagnostic> {
    let name = target.name;
    if target.language != Language::MwScript {
        Err(Diagnostic::error(format!("a plugin holds Morrowind scripts, so it cannot be made for `{name}`"))
            .help("use the target `mwscript`, or write the script to a text file"))
    } else if !target.extension.is_empty() {
        Err(Diagnostic::error(format!("`{name}` is text only: mathscribe cannot compile its functions into a plugin"))
            .help("write a `.mwscript` file and compile it with MWEdit, or use the target `mwscript`"))
    } else {
        Ok(())
    }
}

/// One plugin that holds every script and global of `parts`, in order. The same parts always give the same bytes.
///
/// Each part must be compiled with [`Form::Script`](crate::driver::options::Form::Script), for a target that [`supports`]
/// accepts, and must have no misses. No two scripts or globals may share a name, in any letter case.
pub fn assemble(parts: &[&Compiled]) -> Result<Vec<u8>, Diagnostic> {
    let (mut globals, mut scripts, mut needs_tribunal) = (Vec::new(), Vec::new(), false);
    let mut ids = Ids::default();
    for part in parts {
        let unknown = || Diagnostic::error(format!("there is no target named `{}`", part.target));
        let target = Target::named(&part.target).ok_or_else(unknown)?;
        supports(target)?;
        if let Some(miss) = part.misses.first() {
            return Err(Diagnostic { span: None, ..miss.clone() });
        }
        for file in &part.files {
            let name = script_name(file, part, target)?;
            ids.claim(&name, "script")?;
            let code = bytecode::compile(&file.text, &part.globals).map_err(|fault| unfit(file, fault))?;
            needs_tribunal |= code.needs_tribunal;
            scripts.push(records::script(&name, &code, &file.text));
        }
        for global in &part.globals {
            ids.claim(&global.name, "global")?;
            globals.push(records::global(&global.name, variables::letter(&global.ty)));
        }
    }
    if scripts.is_empty() {
        return Err(Diagnostic::error("a plugin needs at least one script").help("give it a source that has a `fn`"));
    }
    Ok(header::file(&[globals, scripts].concat(), needs_tribunal))
}

/// Whether `bytes` are a plugin that [`assemble`] made and that nothing has changed since, so that it may be replaced.
///
/// An editor keeps a plugin's author and description, so the description holds a checksum of the whole file.
pub fn is_generated(bytes: &[u8]) -> bool {
    header::is_sealed(bytes)
}

/// Reads the script as the game would, which checks it against every known limit.
fn script_name(file: &File, part: &Compiled, target: &Target) -> Result<String, Diagnostic> {
    let globals = Vec::from_iter(part.globals.iter().map(|global| (global.name.clone(), type_named(&global.ty))));
    let script = script::read(&file.text, target, &globals);
    if let Some(fault) = script.faults.into_iter().next() {
        return Err(unfit(file, fault));
    }
    script.name.ok_or_else(|| {
        Diagnostic::error(format!("a plugin holds whole scripts, and `{}` is a snippet", file.name))
            .help("use the form `script`")
    })
}

/// The caller would show the fault's place in the formula's text, so the script's line is quoted instead.
fn unfit(file: &File, fault: Diagnostic) -> Diagnostic {
    let line = fault.span.map(|span| span.first_line(&file.text));
    let place = line.map_or(String::new(), |line| format!(", in `{}`", line.trim()));
    let message = format!("`{}` cannot go in a plugin: {}{place}", file.name, fault.message);
    Diagnostic { help: fault.help, ..Diagnostic::error(message) }
}

/// Records of every kind share one set of names. Each is kept in lower case, with its kind.
#[derive(Default)]
struct Ids(HashMap<String, &'static str>);

impl Ids {
    fn claim(&mut self, name: &str, kind: &'static str) -> Result<(), Diagnostic> {
        let message = if name.len() > NAME_LENGTH {
            format!("the name of the {kind} `{name}` has more than {NAME_LENGTH} characters")
        } else if ENGINE_SCRIPTS.iter().any(|script| script.eq_ignore_ascii_case(name)) {
            format!("a {kind} named `{name}` would replace the game's own script of that name")
        } else {
            let both = match self.0.insert(name.to_ascii_lowercase(), kind) {
                None => return Ok(()),
                Some(earlier) if earlier == kind => format!("two {kind}s"),
                Some(earlier) => format!("a {earlier} and a {kind}"),
            };
            format!("the plugin would have {both} named `{name}`, and Morrowind ignores letter case")
        };
        Err(Diagnostic::error(message).help("rename the function, or give it a prefix"))
    }
}
