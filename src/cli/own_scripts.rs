//! Reads a script of the user's own for a plugin.

use encoding_rs::{UTF_8, WINDOWS_1252};
use mathscribe::diagnostic::{Diagnostic, Severity};
use mathscribe::plugin::{self, OwnScript};
use mathscribe::{Target, languages};

use crate::changes::Changes;
use crate::input::{self, Text};
use crate::manifest::ManifestScript;

pub fn load(script: &ManifestScript, changes: &Changes) -> Result<OwnScript, Diagnostic> {
    let mut text = changes
        .new_content(&script.source)
        .map_or_else(|| input::read_bytes(&script.source), |new| Ok(new.to_vec()))?;
    let (unicode, _, is_in_code_page) = UTF_8.decode(&text);
    let shown = Text { origin: script.source.display().to_string(), content: unicode.into_owned() };
    if !is_in_code_page {
        let (encoded, _, is_foreign) = WINDOWS_1252.encode(&shown.content);
        if is_foreign {
            let message = format!("`{}` has a character that the game's Western code page lacks", shown.origin);
            return Err(Diagnostic::error(message).help("save it in the code page of your game, such as Windows-1251"));
        }
        text = encoded.into_owned();
    }
    let own = OwnScript { text, starts: script.starts, globals: script.globals.clone() };
    plugin::assemble_with(&[], std::slice::from_ref(&own))?;
    warn_of_mistakes(&shown);
    Ok(own)
}

/// Only warnings, since OpenMW has the last word.
fn warn_of_mistakes(text: &Text) {
    let target = Target::all().iter().find(|target| languages::plugin_format(target).is_ok()).expect("one has plugins");
    let faults = mathscribe::driver::audit::errors_in(&text.content, target);
    text.remark(&Vec::from_iter(faults.into_iter().map(|fault| Diagnostic { severity: Severity::Warning, ..fault })));
}
