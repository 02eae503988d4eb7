//! Puts emitted functions between marker comments in a script of the user's own, and leaves every other byte alone.

use crate::base::diagnostic::Diagnostic;
use crate::driver::report::Compiled;
use crate::games::Target;
use crate::languages;
pub use crate::languages::splice::{Host, Spliced};

/// Fills the region of each part, which is one function compiled as a snippet. All are for one language.
pub fn splice(host: &Host, parts: &[&Compiled]) -> Result<Spliced, Diagnostic> {
    let targets = Vec::from_iter(parts.iter().filter_map(|part| Target::named(&part.target)));
    languages::splice::splice(
        host,
        &targets,
        parts.iter().map(|part| part.require_tolerances().map(|()| part.rendered())),
    )
}

/// Refuses a target whose output cannot go between markers.
pub fn supports(target: &Target) -> Result<(), Diagnostic> {
    languages::of(target).splicer().map(drop)
}
