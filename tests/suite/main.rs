//! The integration tests, as one binary.

#[cfg(feature = "cli")]
mod algebra;
#[cfg(feature = "cli")]
mod behaviour;
#[cfg(feature = "cli")]
mod build;
#[cfg(feature = "cli")]
mod command_line;
#[cfg(feature = "cli")]
mod compare;
mod conformance;
#[cfg(feature = "cli")]
mod copied_script;
mod cpp;
mod cpp_compiled;
#[cfg(feature = "cli")]
mod docs;
mod emit;
mod errors;
mod function_snapshots;
mod guide;
mod hand_written;
#[cfg(feature = "cli")]
mod imports;
mod instruments;
mod job;
mod language;
mod layout;
mod machine;
mod measure;
mod mwse;
mod obscript;
mod openmw;
mod openmw_arithmetic;
mod openmw_hand_written;
mod operation_counts;
mod orbit;
#[cfg(feature = "cli")]
mod plot;
mod plugin;
#[cfg(feature = "cli")]
mod proofs;
mod random_programs;
mod reader_faults;
mod readers;
#[cfg(feature = "cli")]
mod real_scripts;
mod recipes;
#[cfg(feature = "cli")]
mod releases;
mod round_trip;
mod run;
mod source_limits;
#[cfg(feature = "cli")]
mod sweeps;
#[cfg(feature = "cli")]
mod tables;
#[cfg(feature = "cli")]
mod typing;
mod unreal_structs;
mod vector_language;
mod whole_numbers;
mod workbench;
