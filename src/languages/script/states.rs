//! A script's states, each of which may have functions of its own.

use std::collections::HashMap;

/// Every name here is in lower case.
#[derive(Default)]
pub struct States {
    parents: HashMap<String, String>,
    /// The one that the script starts in.
    first: Option<String>,
}

impl States {
    pub fn add(&mut self, name: &str, parent: Option<&str>, is_auto: bool) {
        let name = name.to_ascii_lowercase();
        self.parents.extend(parent.map(|parent| (name.clone(), parent.to_ascii_lowercase())));
        self.first = is_auto.then_some(name).or(self.first.take());
    }

    pub fn qualified(state: Option<&str>, function: &str) -> String {
        state.map_or(function.to_owned(), |state| format!("{state}.{function}"))
    }

    /// Where a call looks first. A function outside every state is taken to run in the first.
    pub fn seen_from(&self, state: Option<&str>) -> Vec<String> {
        let own = state.map(str::to_ascii_lowercase).or(self.first.clone());
        std::iter::successors(own, |state| self.parents.get(state).cloned()).take(1 + self.parents.len()).collect()
    }
}
