//! The two promises of `docs/compatibility.md`: what each release read and wrote, against today's code.

mod interface;
#[path = "../../releases/libraries.rs"]
mod libraries;
mod transcript;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::command_line::{Project, files_in};
use transcript::replay;

/// The folder of each release.
fn releases() -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")).unwrap();
    let folders = Vec::from_iter(entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()));
    assert!(!folders.is_empty());
    folders
}

/// What the release's `templates` and `build` wrote.
fn written_by(release: &Path) -> BTreeMap<String, Vec<u8>> {
    files_in(&release.join("recorded/files"))
}

/// A user's project as the release left it.
fn project_of(release: &Path) -> Project {
    let project = Project::new();
    for (name, content) in files_in(&release.join("inputs")).into_iter().chain(written_by(release)) {
        project.write(&name, content);
    }
    project
}

#[test]
fn commands_keep_their_flags_exit_codes_and_json_keys() {
    releases().iter().for_each(|release| replay(release, "commands.txt", |_, _, _| {}));
}

#[test]
fn formulas_keep_their_meaning() {
    for release in releases() {
        replay(&release, "language.txt", |line, then, now| {
            let (then, now) = (&then["outputs"], &now["outputs"]);
            assert!(is_close(then, now), "{line}\ngave {then}\nand now gives {now}");
        });
    }
}

/// Wider than the formulas' tolerances, since another script may be as far off on the other side.
fn is_close(then: &Value, now: &Value) -> bool {
    match (then, now) {
        (Value::Object(then), _) => then.iter().all(|(key, value)| is_close(value, &now[key])),
        (Value::Array(then), _) => then.iter().enumerate().all(|(index, value)| is_close(value, &now[index])),
        (Value::Number(then), Value::Number(now)) if then.is_f64() => {
            let (then, now) = (then.as_f64().unwrap(), now.as_f64().unwrap());
            (then - now).abs() <= (then.abs() * 0.003).max(0.03)
        }
        _ => then == now,
    }
}

#[test]
fn emitted_code_is_called_as_it_was() {
    for release in releases() {
        replay(&release, "interfaces.txt", |line, then, now| {
            assert_eq!(interface::of(then), interface::of(now), "{line}");
        });
    }
}

#[test]
fn a_stored_project_builds_without_force() {
    for release in releases() {
        let project = project_of(&release);
        let source = project.read("math/mod.math");
        project.write("math/mod.math", source.replace("let revision = 1", "let revision = 2"));
        project.run("build").success();

        let (inputs, now) = (files_in(&release.join("inputs")), project.files());
        for (name, then) in written_by(&release) {
            if inputs.contains_key(&name) {
                assert_eq!(outside_regions(&then), outside_regions(&now[&name]), "{name}");
            }
            // Templates are only read, and the other files of an SKSE plugin may hold nothing that changes.
            let holds_maths = !name.ends_with(".j2") && !name.ends_with(".cpp") && !is_declarations(&then);
            assert!(!holds_maths || then != now[&name], "{name} was not brought up to date");
        }
    }
}

fn is_declarations(script: &[u8]) -> bool {
    String::from_utf8_lossy(script).contains("Global Native")
}

/// The user's own lines, byte for byte.
fn outside_regions(script: &[u8]) -> Vec<&[u8]> {
    let mut is_inside = false;
    let is_own = |line: &&[u8]| {
        // Without its zeros, UTF-16 reads as ASCII.
        let text = String::from_utf8_lossy(line).replace('\0', "");
        let is_end = text.contains("mathscribe:end");
        is_inside = !is_end && (is_inside || text.contains("mathscribe:begin"));
        !is_inside && !is_end
    };
    script.split(|&byte| byte == b'\n').filter(is_own).collect()
}

#[test]
fn every_release_has_its_program_built() {
    let listed = include_str!("../../releases/libraries.rs");
    for release in releases() {
        let number = release.file_name().unwrap().to_str().unwrap();
        assert!(listed.contains(&format!("\"{number}/inputs/library.rs\"")), "{number}");
    }
}
