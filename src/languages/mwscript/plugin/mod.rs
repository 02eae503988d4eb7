//! Morrowind's plugin format: scripts with their text and bytecode, and the globals that they need.

mod bytecode;
mod expression;
mod header;
mod own;
mod records;
mod variables;

use std::collections::HashMap;

use super::guide;
use super::limits::NAME_LENGTH;
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::languages::emit::{File, Rendered};
use crate::languages::script::{self, type_named};
use crate::languages::{OwnScript, PluginFormat};

/// The game starts these itself, and a plugin's script would replace Morrowind's own without a word.
const ENGINE_SCRIPTS: [&str; 2] = ["Main", "Startup"];

pub struct MorrowindPlugin;

impl PluginFormat for MorrowindPlugin {
    fn supports(&self, Target { name, extension, .. }: &Target) -> Result<(), Diagnostic> {
        let message = format!("`{name}` is text only: mathscribe cannot compile its functions into a plugin");
        let help = "write a `.mwscript` file and compile it with MWEdit, or use the target `mwscript`";
        if extension.is_empty() { Ok(()) } else { Err(Diagnostic::error(message).help(help)) }
    }

    fn assemble(&self, parts: &[(&Target, Rendered)], own: &[OwnScript]) -> Result<Vec<u8>, Diagnostic> {
        let (mut globals, mut scripts, mut needs_tribunal) = (Vec::new(), Vec::new(), false);
        let mut ids = Ids::default();
        for (target, part) in parts {
            for file in &part.files {
                let name = script_name(file, part, target)?;
                ids.claim(&name, "script")?;
                let code = bytecode::compile(&file.text, &part.globals).map_err(|fault| unfit(file, fault))?;
                needs_tribunal |= code.needs_tribunal;
                let text = file.text.replace("; Create these globals:", "; The plugin holds its globals:");
                scripts.push(records::script(&name, &code.locals, &code.bytes, text.as_bytes()));
            }
            for global in &part.globals {
                ids.claim(&global.name, "global")?;
                globals.push(records::global(&global.name, variables::letter(&global.ty)));
            }
        }
        let (mut starts, mut created) = (Vec::new(), Vec::new());
        for script in own {
            let (name, record) = own::record(script)?;
            ids.claim(&name, "script")?;
            scripts.push(record);
            starts.extend(script.starts.then(|| records::start_script(&name, crc32fast::hash(name.as_bytes()))));
            // Several scripts may ask for one global.
            for global @ (name, ty) in &script.globals {
                if !created.contains(&global) {
                    ids.claim(name, "global")?;
                    globals.push(records::global(name, variables::letter(ty)));
                    created.push(global);
                }
            }
        }
        Ok(header::file(&[globals, scripts, starts].concat(), needs_tribunal))
    }

    fn is_generated(&self, bytes: &[u8]) -> bool {
        header::is_sealed(bytes)
    }

    fn steps(&self, rendered: &Rendered) -> Vec<String> {
        let load =
            "Put the plugin in `Data Files` and tick it in the launcher. It holds the scripts and their globals.";
        std::iter::once(load.to_owned()).chain(rendered.functions.iter().map(guide::start)).collect()
    }
}

/// Reads the script as the game would, which checks it against every known limit.
fn script_name(file: &File, part: &Rendered, target: &Target) -> Result<String, Diagnostic> {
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
