//! What the page offers to choose from.

use mathscribe::formula::recipes::{self, Group, Recipe};
use mathscribe::formula::{ASSUMED_MAGNITUDE, elaborate};
use mathscribe::{Target, Tolerance, languages, plugin};
use serde_json::{Value, json};

use crate::remark::in_the_pages_terms;

pub fn catalogue() -> Value {
    json!({
        "targets": Vec::from_iter(Target::all().iter().map(target)),
        "groups": Vec::from_iter(recipes::groups().iter().map(group)),
        "types": ["float", "int", "bool", "vec", "rot"],
        "functions": Vec::from_iter(elaborate::function_names()),
        "assumedRange": format!("-{ASSUMED_MAGNITUDE} to {ASSUMED_MAGNITUDE}"),
        "defaultTolerance": Tolerance::DEFAULT.to_string(),
    })
}

fn target(target: &Target) -> Value {
    let facts = languages::of(target).facts();
    json!({
        "name": target.name,
        "games": target.games[..1].to_uppercase() + &target.games[1..],
        "forms": Vec::from_iter(languages::of(target).forms(target).iter().map(|(form, label)| [form.word(), label])),
        "comment": facts.comment,
        "hasPlugin": plugin::supports(target).is_ok(),
    })
}

/// Its recipes, and then all of them as one file.
fn group(group: &Group) -> Value {
    let entry = |name: &str, label: &str, summary: &str, source: &str| json!({ "name": name, "label": label, "summary": summary, "source": source });
    let each = group.recipes.iter().map(|Recipe { name, summary, source, .. }| entry(name, name, summary, source));
    let all = entry(group.name, &format!("{}: all {}", group.title, group.recipes.len()), group.title, group.source);
    let about = in_the_pages_terms(&group.about.join(" "));
    json!({ "title": group.title, "about": about, "recipes": Vec::from_iter(each.chain([all])) })
}
