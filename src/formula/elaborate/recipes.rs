//! The recipes as routines that any formula can call. They are read when a name is first found nowhere else.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::routine::{Definitions, Routine};
use super::scope;
use crate::base::diagnostic::Diagnostic;
use crate::formula::recipes::SOURCES;
use crate::formula::syntax;
use crate::formula::syntax::tree::Definition;

#[derive(Default)]
pub struct RecipeRoutines {
    /// Those of every file, `let`s included, in order.
    pub routines: Vec<Routine>,
    /// The position of each `fn`.
    pub positions: HashMap<String, usize>,
}

pub static RECIPES: LazyLock<RecipeRoutines> = LazyLock::new(|| {
    SOURCES.iter().fold(RecipeRoutines::default(), |recipes, (file, text)| {
        recipes
            .with_file(text)
            .unwrap_or_else(|error| panic!("a built-in recipe is faulty:\n{}", error.render(file, text)))
    })
});

impl RecipeRoutines {
    fn with_file(self, text: &str) -> Result<Self, Diagnostic> {
        let definitions = syntax::file(text)?;
        let mut library = Definitions::of_recipes(text, &definitions, self.routines, &self.positions)?;
        let mut positions = self.positions.clone();
        for definition in &definitions {
            let routine = match definition {
                Definition::Binding(binding) => scope::helper(&library, binding)?,
                Definition::Function(function) => {
                    positions.insert(function.name.text.clone(), library.routines.len());
                    scope::function(&library, function)?
                }
            };
            library.routines.push(routine);
        }
        Ok(Self { routines: library.routines, positions })
    }
}
