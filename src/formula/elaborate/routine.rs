//! Definitions whose names have been looked up, ready to be inlined.

use std::cell::Cell;
use std::collections::HashMap;

use super::builtins::{STANDARD_NAMES, SpatialFunction};
use super::recipes::RECIPES;
use super::value::Declared;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::formula::Binder;
use crate::formula::syntax::tree::{Definition, Name, Operation};

/// The most instructions that one source may expand to.
const MAX_WORK: usize = 2_000_000;

/// A constant, a helper or a `fn`. Its slots are its parameters, then one for each statement.
pub struct Routine {
    pub kind: RoutineKind,
    pub parameters: Vec<(String, Option<Declared>)>,
    pub code: Vec<StackStep>,
}

pub enum RoutineKind {
    Constant,
    Helper,
    Table,
    /// The name and slot of each output.
    Function(Vec<(String, usize)>),
}

/// One step of a stack machine whose values are nodes of a graph.
pub struct StackStep {
    pub action: Action,
    pub span: Span,
}

pub enum Action {
    Operation(Operation),
    /// With how many arguments it takes.
    Spatial(SpatialFunction, usize),
    Load(usize),
    /// Moves a value to the next slot, and checks it against a declared type.
    Store(Option<Declared>),
    /// An index into the library.
    Inline(usize),
    /// An index into the recipes.
    Recipe(usize),
    /// Takes the ends of a range, and makes a variable.
    Bind(Binder),
    /// A variable that has not been closed yet, counted from the outermost.
    LoadBound(usize),
    Close(Binder),
}

/// The definitions of one source. Only those above the current one have a routine yet.
#[derive(Default)]
pub struct Definitions<'a> {
    pub source: &'a str,
    pub routines: Vec<Routine>,
    /// Each definition's position in the source.
    pub positions: HashMap<&'a str, usize>,
    /// The routines before this one are from other files.
    pub first_own: usize,
    pub is_recipes: bool,
    work: Cell<usize>,
}

impl<'a> Definitions<'a> {
    pub fn new(source: &'a str, definitions: &'a [Definition]) -> Result<Self, Diagnostic> {
        let mut positions = HashMap::new();
        for (position, definition) in definitions.iter().enumerate() {
            let name = definition.name();
            if positions.insert(name.text.as_str(), position).is_some() {
                return Err(defined_twice(name));
            }
        }
        Ok(Self { source, positions, ..Self::default() })
    }

    /// `earlier` has the position in `routines` of each definition of another file that this one may use.
    pub fn after(
        source: &'a str,
        definitions: &'a [Definition],
        routines: Vec<Routine>,
        earlier: &'a HashMap<String, usize>,
    ) -> Result<Self, Diagnostic> {
        let own = Self::new(source, definitions)?.positions.into_iter();
        let own = own.map(|(name, position)| (name, routines.len() + position));
        let positions = earlier.iter().map(|(name, &position)| (name.as_str(), position)).chain(own).collect();
        Ok(Self { source, first_own: routines.len(), routines, positions, ..Self::default() })
    }

    pub fn find(&self, name: &str) -> Option<(usize, &Routine)> {
        let position = *self.positions.get(name)?;
        Some((position, self.routines.get(position)?))
    }

    /// A name that the source defines further down hides a recipe. The current definition's own name does not, so
    /// that a `fn` can give a recipe its own ranges and keep the name.
    pub fn find_recipe(&self, name: &str) -> Option<(usize, &'static Routine)> {
        if self.is_recipes || self.positions.get(name).is_some_and(|&position| position != self.routines.len()) {
            return None;
        }
        RECIPES.positions.get(name).map(|&position| (position, &RECIPES.routines[position]))
    }

    /// A function of `standard.math`, in any letter case.
    pub fn find_standard(&self, name: &str) -> Option<(Action, &Routine)> {
        let name = STANDARD_NAMES.into_iter().find(|known| known.eq_ignore_ascii_case(name))?;
        if self.is_recipes {
            return self.find(name).map(|(position, routine)| (Action::Inline(position), routine));
        }
        RECIPES.standard.get(name).map(|&position| (Action::Recipe(position), &RECIPES.routines[position]))
    }

    pub fn recipe_names(&self) -> impl Iterator<Item = &'a str> {
        (!self.is_recipes).then(|| RECIPES.positions.keys().map(String::as_str)).into_iter().flatten()
    }

    /// Counts one instruction against the limit. `place` is what to blame.
    pub fn count_work(&self, place: Span) -> Result<(), Diagnostic> {
        self.work.set(self.work.get() + 1);
        if self.work.get() > MAX_WORK {
            let message = format!("the file has over {MAX_WORK} terms once its calls are written out");
            let advice = "every call is inlined: call helpers fewer times, or split the file";
            return Err(Diagnostic::error(message).at(place).help(advice));
        }
        Ok(())
    }
}

pub fn defined_twice(name: &Name) -> Diagnostic {
    Diagnostic::error(format!("`{}` is defined twice", name.text)).at(name.span).help("give this one another name")
}
