//! What each function looks like in each language. The conformance tests check these same scripts' values.

use crate::conformance::case_for_each_function;
use crate::errors::settings;

fn assert_snapshots(target: &str) {
    settings(&format!("functions/{target}")).bind(|| {
        for (function, case) in case_for_each_function() {
            let emitted = case.job(target).emit();
            insta::assert_snapshot!(function, format!("{}\n\n{}", emitted.job, emitted.text()));
        }
    });
}

#[test]
fn mwscript() {
    assert_snapshots("mwscript");
}

#[test]
fn papyrus() {
    assert_snapshots("papyrus");
}

#[test]
fn unrealscript() {
    assert_snapshots("unrealscript");
}

#[test]
fn oblivion() {
    assert_snapshots("oblivion");
}

#[test]
fn obse() {
    assert_snapshots("obse");
}
