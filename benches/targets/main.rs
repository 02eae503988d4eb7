//! Measures mathscribe against its performance targets, and prints Markdown tables.
//!
//! `cargo bench` runs every section but `audit`, and `cargo bench -- fits scaling` only those named.
//! `docs/performance.md` has the results, and lists the programs that the sections need.
//! `MATHSCRIBE_BINARY` names another build for the sections that run the command line.

mod algebra;
mod audit;
mod baselines;
mod behaviour;
mod emitted;
mod engine;
mod exhaustive;
mod fits;
mod fpbench;
mod gappa;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/proofs/judge/mod.rs"]
mod judge;
mod latency;
mod operations;
mod process;
mod processor;
mod proofs;
mod published;
mod scaling;
mod six;
mod sollya;
mod table;

use std::process::ExitCode;

/// Prints its table, and returns whether its targets are met.
type Section = fn() -> bool;

const SECTIONS: [(&str, Section); 13] = [
    ("operations", operations::report),
    ("engine", engine::report),
    ("cpp", processor::report),
    ("fits", fits::report),
    ("latency", latency::report),
    ("scaling", scaling::report),
    ("exhaustive", exhaustive::report),
    ("proofs", proofs::report),
    ("behaviour", behaviour::report),
    ("algebra", algebra::report),
    ("six", six::report),
    ("fpbench", fpbench::report),
    (ON_REQUEST, audit::report),
];
/// This section takes minutes.
const ON_REQUEST: &str = "audit";

fn main() -> ExitCode {
    // Cargo adds `--bench`.
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let names = SECTIONS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no section `{unknown}`; choose from: {}", names.join(", "));
        return ExitCode::from(2);
    }
    let mut all_met = true;
    for (name, report) in SECTIONS {
        if (wanted.is_empty() && name != ON_REQUEST) || wanted.iter().any(|wanted| wanted == name) {
            all_met &= report();
        }
    }
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
