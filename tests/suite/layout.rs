//! The rules that keep the source in shape.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// A folder may import only those before it.
const LAYERS: [&str; 9] = ["base", "formula", "program", "games", "languages", "verify", "synthesis", "driver", "cli"];

/// Each Rust file's path from the project's root, with its text up to its unit tests.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut pending, mut found) = (vec![PathBuf::from(folder)], Vec::new());
    while let Some(path) = pending.pop() {
        if let Ok(entries) = fs::read_dir(root.join(&path)) {
            pending.extend(entries.map(|entry| path.join(entry.unwrap().file_name())));
        } else {
            let text = fs::read_to_string(root.join(&path)).unwrap();
            found.push((path, text.split("#[cfg(test)]").next().unwrap().to_owned()));
        }
    }
    found
}

fn words_after<'t>(text: &'t str, start: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(start).skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

#[test]
fn every_file_is_in_a_layer() {
    for (path, _) in sources("src") {
        let top = path.iter().nth(1).unwrap().to_str().unwrap();
        assert!(top == "lib.rs" || LAYERS.contains(&top), "{}", path.display());
    }
}

/// The command line is a crate of its own, which the library cannot import.
#[test]
fn imports_go_one_way() {
    for (index, layer) in LAYERS.iter().enumerate().take(LAYERS.len() - 1) {
        for (path, text) in sources(&format!("src/{layer}")) {
            let code = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n");
            for import in words_after(&code, "crate::") {
                assert!(LAYERS[..=index].contains(&import), "{} imports `{import}`", path.display());
            }
            let depth = path.iter().count() - 2 - usize::from(path.ends_with("mod.rs"));
            assert!(!code.contains(&"super::".repeat(depth + 1)), "{} leaves its layer", path.display());
        }
    }
}

#[test]
fn only_languages_and_games_name_a_language() {
    for (path, text) in [sources("src"), sources("web/wasm/src")].concat() {
        if !path.starts_with("src/languages") && !path.starts_with("src/games") {
            for name in ["MwScript", "ObScript", "Papyrus", "UnrealScript", "Cpp"] {
                assert!(!text.contains(&format!("::{name}")), "{} names {name}", path.display());
            }
        }
    }
}

#[test]
fn each_type_name_has_one_meaning() {
    let mut homes: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for (path, text) in sources("src") {
        for line in text.lines() {
            let line =
                line.trim_start_matches("pub(super) ").trim_start_matches("pub(crate) ").trim_start_matches("pub ");
            for keyword in ["struct ", "enum ", "trait ", "type "].into_iter().filter(|word| line.starts_with(word)) {
                homes.entry(words_after(line, keyword).next().unwrap().to_owned()).or_default().push(path.clone());
            }
        }
    }
    homes.retain(|_, paths| paths.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}
