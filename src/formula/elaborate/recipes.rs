//! The recipes as routines that any formula can call. They are read when a name is first found nowhere else.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::routine::{Definitions, Routine};
use super::{rows, scope};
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
    /// And of each function of `standard.math`.
    pub standard: HashMap<String, usize>,
}

const STANDARD: (&str, &str) = ("standard.math", include_str!("standard.math"));

pub static RECIPES: LazyLock<RecipeRoutines> = LazyLock::new(|| {
    [STANDARD].iter().chain(SOURCES).fold(RecipeRoutines::default(), |recipes, (file, text)| {
        recipes
            .with_file(text)
            .unwrap_or_else(|error| panic!("a built-in recipe is faulty:\n{}", error.render(file, text)))
    })
});

impl RecipeRoutines {
    fn with_file(self, text: &str) -> Result<Self, Diagnostic> {
        let Self { routines, mut positions, mut standard } = self;
        let (definitions, is_standard) = (syntax::file(text)?.definitions, routines.is_empty());
        let earlier = positions.clone().into_iter().chain(standard.clone()).collect();
        let mut library = Definitions::after(text, &definitions, routines, &earlier)?;
        library.is_recipes = true;
        for definition in &definitions {
            let entry = (definition.name().text.clone(), library.routines.len());
            let routine = match definition {
                Definition::Binding(binding) => {
                    standard.extend(is_standard.then_some(entry));
                    scope::helper(&library, binding)?
                }
                Definition::Function(function) => {
                    positions.extend([entry]);
                    scope::function(&library, function)?
                }
                Definition::Table(table) => scope::table(rows::table(table, text, None)?, table.name.span),
            };
            library.routines.push(routine);
        }
        Ok(Self { routines: library.routines, positions, standard })
    }
}
