//! The README and `docs/`: their commands run, their formulas compile, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::command_line::Project;

const README: &str = include_str!("../../README.md");

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.chain([root.join("README.md")]).map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The fenced blocks that name no language.
fn plain_blocks(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix('\n'))
}

/// Runs a pipeline of our commands as a shell would, and gives what the last one prints.
fn run(project: &Project, line: &str) -> String {
    let command = line.split(" # ").next().unwrap().replace("cargo run --release --", "mathscribe");
    command.split(" | ").fold(String::new(), |piped, stage| {
        let words = stage.split('"').enumerate().flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        let outcome = project.feed_words(&Vec::from_iter(words.skip(1)), piped.as_bytes());
        assert_eq!(outcome.status, 0, "{line}\n{}", outcome.stderr);
        outcome.stdout
    })
}

fn commands(page: &str) -> impl Iterator<Item = &str> {
    let is_ours = |line: &&str| line.starts_with("mathscribe ") || line.starts_with("cargo run ");
    plain_blocks(page).flat_map(str::lines).filter(is_ours)
}

#[test]
fn every_command_succeeds() {
    let mut count = 0;
    // The guide measures a faulty script, and has a test of its own.
    for (_, page) in pages().iter().filter(|(path, _)| !path.ends_with("copied-script.md")) {
        let project = Project::with_examples();
        for line in commands(page) {
            run(&project, line);
            count += 1;
        }
    }
    assert!(count >= 20, "only {count} commands were found");
}

#[test]
fn the_first_snippet_is_current() {
    let emitted = run(&Project::new(), commands(README).next().unwrap()).replace('\r', "");
    assert!(README.contains(&emitted), "the README should show:\n{emitted}");
}

#[test]
fn the_tutorial_shows_its_files() {
    let tutorial = include_str!("../../docs/tutorial.md");
    assert!(tutorial.contains(include_str!("../../examples/bow.math")));
    for row in include_str!("../../examples/bow.csv").lines() {
        assert!(tutorial.contains(&format!("| {} |", row.replace(',', " | "))), "{row}");
    }
}

#[test]
fn the_formulas_compile() {
    let pages = [README, include_str!("../../docs/language.md"), include_str!("../../docs/curves.md")];
    let sources = Vec::from_iter(pages.into_iter().flat_map(plain_blocks).filter(|block| block.contains("\nfn ")));
    assert_eq!(sources.len(), 3);
    for source in sources {
        Project::new().feed_words(&["check", "-", "-t", "papyrus"], source.as_bytes()).success();
    }
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let kept = |character: &char| character.is_alphanumeric() || " -_".contains(*character);
        String::from_iter(heading.trim_start_matches('#').trim().chars().filter(kept)).to_lowercase().replace(' ', "-")
    };
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_section = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == section);
            let is_found =
                if section.is_empty() { target.exists() } else { fs::read_to_string(target).is_ok_and(has_section) };
            assert!(is_found, "{}: {link}", path.display());
        }
    }
}
