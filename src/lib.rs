//! Write a formula, say how accurate it must be, and get the cheapest game script that is that accurate.
//!
//! In a `build.rs`, with `mathscribe` among the `[build-dependencies]`:
//!
//! ```
//! use mathscribe::options::Options;
//! use mathscribe::{Source, Target};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let out_dir = folder.path();
//! let source = Source::file("fn Wave(angle in 0..360) within 0.001 = sind(angle)");
//! let options = Options::new(Target::named("papyrus").ok_or("unknown target")?);
//! let compiled = mathscribe::compile(&source, None, &options)?;
//! compiled.require_tolerances()?;
//! for file in &compiled.files {
//!     std::fs::write(out_dir.join(&file.name), &file.text)?;
//! }
//! # assert!(std::fs::read_to_string(out_dir.join("Wave.psc"))?.contains("Math.sin(afAngle)"));
//! # Ok(())
//! # }
//! ```
//!
//! The library touches no file and prints nothing.
//!
//! What is documented here is the library's interface. The hidden modules are public only for the command line and the
//! tests, and may change in any release.

#[doc(hidden)]
pub mod base;
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod formula;
#[doc(hidden)]
pub mod games;
#[doc(hidden)]
pub mod languages;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod verify;

mod synthesis;

#[doc(inline)]
pub use {
    base::diagnostic,
    driver::{compile::compile, options, plugin, report, splice},
    formula::Tolerance,
    formula::elaborate::{Source, SourceKind},
    games::Target,
    languages::emit::{Templates, is_generated},
};
