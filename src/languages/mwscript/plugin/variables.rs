//! How bytecode refers to a variable: a local by its type and place, and a global by its name.

use super::records::padded;
use crate::base::diagnostic::Diagnostic;
use crate::languages::emit::Global;
use crate::languages::mwscript::limits::SHORTEST_GLOBAL;
use crate::languages::mwscript::read::{MwPair, Rule};
use crate::languages::script::child;

/// In the order in which a script's record lists its locals.
pub const LETTERS: [u8; 3] = *b"slf";
const GLOBAL: u8 = b'G';

/// The names of the shorts, the longs and the floats, each in order of declaration.
pub type Locals<'t> = [Vec<&'t str>; 3];

pub struct Variables<'t> {
    pub locals: Locals<'t>,
    globals: &'t [Global],
}

/// A type is known by the first letter of its name.
pub fn letter(type_name: &str) -> u8 {
    type_name.bytes().next().unwrap_or_default().to_ascii_lowercase()
}

/// Puts a byte that gives their length before them.
pub fn counted(bytes: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let length = u8::try_from(bytes.len()).map_err(|_| {
        Diagnostic::error(format!("this compiles to {} bytes, and the format allows {}", bytes.len(), u8::MAX))
            .help("split it into several statements")
    })?;
    Ok([&[length], bytes].concat())
}

impl<'t> Variables<'t> {
    pub fn declared_in(lines: &[MwPair<'t>], globals: &'t [Global]) -> Self {
        let of_type = |wanted: u8| {
            let declarations = lines.iter().filter(|line| line.as_rule() == Rule::declaration);
            let alike = declarations.filter(|line| letter(child(line, Rule::type_name).as_str()) == wanted);
            alike.map(|line| child(line, Rule::name).as_str()).collect()
        };
        Self { locals: LETTERS.map(of_type), globals }
    }

    /// A local hides a global of the same name.
    pub fn reference(&self, name: &str) -> Result<Vec<u8>, Diagnostic> {
        for (letter, names) in LETTERS.into_iter().zip(&self.locals) {
            if let Some((place, _)) = (1..=u16::MAX).zip(names).find(|(_, local)| local.eq_ignore_ascii_case(name)) {
                return Ok([&[letter][..], &place.to_le_bytes()].concat());
            }
        }
        let global = self.globals.iter().find(|global| global.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Diagnostic::error(format!("`{name}` is neither a local nor one of the plugin's globals"))
                .help(super::bytecode::USE_AN_EDITOR)
        })?;
        Ok([vec![GLOBAL], counted(&padded(&global.name, SHORTEST_GLOBAL))?].concat())
    }
}
