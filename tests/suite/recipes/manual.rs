//! Writes `docs/recipes.md` from the recipes.

use std::path::PathBuf;
use std::{env, fs};

use mathscribe::formula::recipes::{self, Group, Recipe};

const INTRODUCTION: &str = r#"# Recipes

<!-- Generated from recipes/*.math. To refresh it: UPDATE_DOCS=1 cargo test --test suite recipes::manual -->

Recipes are ready formulas, built into mathscribe. Emit one as it is, emit a whole group, or call one from your own
formula:

```
mathscribe recipes LeadTarget | mathscribe emit - -t ut99 --name Aiming
mathscribe recipes morrowind | mathscribe emit - -t mwscript --form script -o scripts/
mathscribe emit -e "LaunchAngle(reach, 0, 1500, 950).low" --in reach=0..2000 --within 0.1 -t papyrus
```

A call takes the formula alone, with your ranges and your tolerance, and narrow ranges make a cheaper script. The ranges
and tolerances below apply when the recipe itself is emitted. To change one, save it with
`mathscribe recipes NAME > mine.math`.

The tests compile every recipe for `mwscript`, `mwse`, `papyrus`, `ut99` and `udk`, and run its MWScript in OpenMW. No other
game has run them.
"#;

fn docs() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "docs"].iter().collect()
}

fn page(groups: &[Group]) -> String {
    let row = |group: &Group| {
        let link = |recipe: &Recipe| format!("[{}](#{})", recipe.name, recipe.name.to_lowercase());
        format!("| `{}` | {} |\n", group.name, group.recipes.iter().map(link).collect::<Vec<_>>().join(", "))
    };
    let (rows, sections): (String, String) = groups.iter().map(|group| (row(group), section(group))).unzip();
    format!("{INTRODUCTION}\n| Group | Recipes |\n|---|---|\n{rows}{sections}")
}

fn section(group: &Group) -> String {
    let lets = match group.source.split("\n\n").filter(|part| part.starts_with("let ")).collect::<Vec<_>>().join("\n") {
        lets if lets.is_empty() => lets,
        lets => format!("\n```\n{lets}\n```\n"),
    };
    let entries: String = group.recipes.iter().map(entry).collect();
    format!("\n## {}\n\n{}\n{lets}{entries}", group.title, group.about.join("\n"))
}

fn entry(Recipe { name, summary, details, code, .. }: &Recipe) -> String {
    let path = format!("recipes/{name}.svg");
    let diagram = if docs().join(&path).exists() { format!("![{summary}]({path})\n\n") } else { String::new() };
    format!("\n### {name}\n\n{summary}\n{}\n\n{diagram}```\n{code}\n```\n", details.join("\n"))
}

#[test]
fn the_page_is_up_to_date_and_shows_every_diagram() {
    let (path, page) = (docs().join("recipes.md"), page(&recipes::groups()));
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let advice = "run `UPDATE_DOCS=1 cargo test --test suite recipes::manual`";
    assert!(fs::read_to_string(path).unwrap() == page, "docs/recipes.md is stale: {advice}");
    assert_eq!(page.matches(".svg)").count(), fs::read_dir(docs().join("recipes")).unwrap().count());
}
