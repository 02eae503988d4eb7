//! Where a region holds a whole function, it must stand where a function may.

use super::Splice;
use super::lines::{HostLine, HostToken};
use crate::base::diagnostic::Diagnostic;
use crate::languages::script::{Reading, error};

pub fn check(splice: &Splice, follow: for<'t> fn(&mut Outline<'t>, &HostLine<'t>) -> Reading<()>) -> Reading<()> {
    let mut outline = Outline::default();
    for (index, line) in splice.kept() {
        follow(&mut outline, line)?;
        let Some(fill) = splice.fills.iter().find(|fill| fill.replaces.start == index + 1) else { continue };
        (outline.has_region, outline.follows_region) = (true, true);
        if outline.depth > 0 || outline.is_in_head || outline.has_ended {
            let help = format!("move them between the script's other functions, and call `{}` from here", fill.symbol);
            return Err(error(fill.marker, "these markers get a whole function, which cannot stand here", help));
        }
    }
    for (index, fill) in splice.fills.iter().enumerate() {
        let clash = outline.names.iter().find(|name| name.is_any(&[&fill.symbol])).map(|name| name.span);
        let twin = splice.fills[..index].iter().find(|other| other.symbol.eq_ignore_ascii_case(&fill.symbol));
        if let Some(place) = clash.or(twin.map(|twin| twin.marker)) {
            let message = format!("the script already has something named `{}`", fill.symbol);
            return Err(error(place, message, "rename one of them, or give the output a `prefix`"));
        }
    }
    Ok(())
}

/// What is known at a line, from the lines above it.
#[derive(Default)]
pub struct Outline<'t> {
    pub depth: usize,
    pub has_region: bool,
    /// No code has come since the last region.
    pub follows_region: bool,
    /// The head of a class or function has begun, and has not reached its `;` or `{`.
    pub is_in_head: bool,
    /// The part in which no function may stand has begun.
    pub has_ended: bool,
    /// What is declared outside every function.
    pub names: Vec<HostToken<'t>>,
}

pub fn too_late(token: &HostToken, what: &str) -> Diagnostic {
    error(token.span, format!("the game's compiler takes no {what} after a function"), "move the markers below this")
}
