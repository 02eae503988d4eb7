//! Puts emitted functions between marker comments in a script of the user's own, and leaves every other byte alone.

use crate::base::diagnostic::Diagnostic;
use crate::driver::report::Compiled;
use crate::games::Target;
use crate::languages;
use crate::languages::splice::Part;
pub use crate::languages::splice::{Host, Request, Spliced, requests};

/// Fills the region of each part, which is one function compiled as a snippet. All are for one language.
pub fn splice(host: &Host, parts: &[&Compiled]) -> Result<Spliced, Diagnostic> {
    let targets = Vec::from_iter(parts.iter().filter_map(|part| Target::named(&part.target)));
    parts.iter().try_for_each(|part| part.require_tolerances())?;
    let parts = parts.iter().filter_map(|part| {
        let has_short = Target::named(&part.target)?.has_short;
        let magnitudes = part.functions.first()?.outputs.iter().flat_map(|output| &output.magnitudes);
        let passes_short = magnitudes.map(|&magnitude| has_short && magnitude > f64::from(i16::MAX)).collect();
        Some(Part {
            passes_short,
            rendered: part.rendered(),
            program: part.programs.first()?,
            arguments: part.arguments.as_deref(),
        })
    });
    languages::splice::splice(host, &targets, &Vec::from_iter(parts))
}

/// Refuses a target whose output cannot go between markers.
pub fn supports(target: &Target) -> Result<(), Diagnostic> {
    languages::of(target).splicer().map(drop)
}
