//! The library of ready formulas, which is ordinary source that is built into the binary.
//!
//! A file is paragraphs with an empty line between them. The first is a comment: the group's title, and then what its
//! recipes have in common. Each of the others is one `fn` under its comment, or `let`s of one line each.

use crate::base::diagnostic::{Diagnostic, closest};

/// Each file's name and text. A recipe may use the recipes before it, and the `let`s of its own file.
pub const SOURCES: &[(&str, &str)] = &[
    ("positions.math", include_str!("../../recipes/positions.math")),
    ("facing.math", include_str!("../../recipes/facing.math")),
    ("motion.math", include_str!("../../recipes/motion.math")),
    ("bethesda.math", include_str!("../../recipes/bethesda.math")),
    ("damage.math", include_str!("../../recipes/damage.math")),
    ("morrowind.math", include_str!("../../recipes/morrowind.math")),
    ("progress.math", include_str!("../../recipes/progress.math")),
    ("easing.math", include_str!("../../recipes/easing.math")),
    ("falloff.math", include_str!("../../recipes/falloff.math")),
];

/// The recipes of one file.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: &'static str,
    pub title: &'static str,
    pub about: Vec<&'static str>,
    pub source: &'static str,
    pub recipes: Vec<Recipe>,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub name: &'static str,
    /// The first line of its comment, which is a whole sentence.
    pub summary: &'static str,
    /// The other lines.
    pub details: Vec<&'static str>,
    /// The `fn` without its comment.
    pub code: &'static str,
    /// A whole `.math` file: the `let`s that the `fn` uses, its comment and the `fn`.
    pub source: String,
}

pub fn groups() -> Vec<Group> {
    SOURCES.iter().map(|(file, source)| group(file, source)).collect()
}

/// The source of a recipe or of a whole group, whose name may be in any letter case.
pub fn source(name: &str) -> Result<String, Diagnostic> {
    let mut known = Vec::new();
    for group in groups() {
        known.push((group.name, group.source.to_owned()));
        known.extend(group.recipes.into_iter().map(|recipe| (recipe.name, recipe.source)));
    }
    match known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, source)) => Ok(source.clone()),
        None => Err(unknown(name, &known.iter().map(|(name, _)| *name).collect::<Vec<_>>())),
    }
}

fn unknown(name: &str, known: &[&str]) -> Diagnostic {
    const SHORTEST_PART: usize = 3;
    let part = name.to_ascii_lowercase();
    let has_part = |known: &&str| part.len() >= SHORTEST_PART && known.to_ascii_lowercase().contains(&part);
    let mut likely: Vec<&str> = known.iter().copied().filter(has_part).collect();
    if likely.is_empty() {
        likely.extend(closest(name, known.iter().copied()));
    }
    let mut error = Diagnostic::error(format!("there is no recipe or group named `{name}`"));
    if !likely.is_empty() {
        error = error.help(format!("did you mean `{}`?", likely.join("` or `")));
    }
    error.help("`mathscribe recipes` lists them all")
}

fn group(file: &'static str, source: &'static str) -> Group {
    let mut paragraphs = source.trim_end().split("\n\n");
    let (title, about) = comment(paragraphs.next().unwrap_or_default());
    let (mut shared, mut recipes) = (Vec::new(), Vec::new());
    for paragraph in paragraphs {
        let Some(start) = paragraph.find("\nfn ") else {
            shared.extend(paragraph.lines());
            continue;
        };
        let code = paragraph[start..].trim_start();
        let (summary, details) = comment(paragraph);
        let source = format!("{}{paragraph}\n", lets_used_by(code, &shared));
        recipes.push(Recipe { name: defined_name(code), summary, details, code, source });
    }
    Group { name: file.trim_end_matches(".math"), title, about, source, recipes }
}

/// The first line of the comment that opens a paragraph, and the rest of it.
fn comment(paragraph: &str) -> (&str, Vec<&str>) {
    let mut lines = paragraph.lines().map_while(|line| line.strip_prefix("# "));
    (lines.next().unwrap_or_default(), lines.collect())
}

/// The paragraph of those `let`s that `code` reaches, each under its comment.
fn lets_used_by(code: &str, shared: &[&str]) -> String {
    let mut used: Vec<&str> = words(code).collect();
    let (mut kept, mut is_kept) = (String::new(), false);
    // Backwards, since a `let` can use only earlier ones, and a comment belongs to the line below it.
    for line in shared.iter().rev() {
        if !line.starts_with('#') {
            is_kept = used.contains(&defined_name(line));
        }
        if is_kept {
            used.extend(words(line));
            kept = format!("{line}\n{kept}");
        }
    }
    if kept.is_empty() { kept } else { kept + "\n" }
}

/// The word after `fn` or `let`.
fn defined_name(code: &str) -> &str {
    words(code).nth(1).unwrap_or_default()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    let statements = code.lines().filter_map(|line| line.split('#').next());
    statements.flat_map(|line| line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_'))
}
