//! `mathscribe recipes`.

use mathscribe::formula::recipes::{self, Group, Recipe};

use crate::arguments::RecipesArgs;
use crate::console::{self, Failure};

pub fn execute(arguments: &RecipesArgs) -> Result<(), Failure> {
    if let Some(name) = &arguments.name {
        return console::print(&recipes::source(name)?);
    }
    console::print(&listing(&recipes::groups()))?;
    console::to_stderr("\nAny formula can call these. `mathscribe recipes NAME` prints a recipe or a whole group.");
    Ok(())
}

fn listing(groups: &[Group]) -> String {
    let names = groups.iter().flat_map(|group| &group.recipes).map(|recipe| recipe.name);
    let width = names.map(str::len).max().unwrap_or_default();
    let line = |recipe: &Recipe| format!("  {:width$}  {}\n", recipe.name, recipe.summary);
    let section = |group: &Group| {
        format!("{} ({})\n{}", group.title, group.name, group.recipes.iter().map(line).collect::<String>())
    };
    groups.iter().map(section).collect::<Vec<_>>().join("\n")
}
