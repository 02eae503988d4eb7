//! The program that was written against each release. `tools/record-release` adds to this list.

#[path = "1/inputs/library.rs"]
mod release_1;
