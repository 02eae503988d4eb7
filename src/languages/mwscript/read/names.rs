//! What each name in an MWScript line stands for: a local, a global, a value from the game, or a mistake worth 0.

use super::{MwPair, MwReader, Rule};
use crate::languages::mwscript::reserved::is_reserved;
use crate::languages::script::{error, span, unknown};
use crate::program::Type;

/// A value from the game is a variable named by its text, so that the user can bind it.
pub fn spelling(pair: &MwPair) -> String {
    pair.as_str().split([' ', '\t', ',', '"']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl MwReader<'_> {
    /// Checks each name that the line uses. An undeclared one is reported once, and is then taken for a global.
    pub(super) fn resolve_names(&mut self, line: &MwPair) {
        let parts = line.clone().into_inner().flatten();
        let names = parts.filter(|pair| matches!(pair.as_rule(), Rule::name | Rule::foreign | Rule::game_value));
        for (index, pair) in names.enumerate() {
            let (name, at) = (spelling(&pair), span(&pair));
            let is_plain = pair.as_rule() == Rule::name;
            let is_target = index == 0 && line.as_rule() == Rule::set;
            if let Some(id) = self.builder.find(&name) {
                if is_plain && self.unknowns.iter().all(|(other, _)| *other != id) {
                    self.limits.check_use(id, self.globals.contains(&id), &pair);
                }
            } else if is_plain && self.declared_anywhere.contains(&name.to_ascii_lowercase()) {
                let effect = if is_target { "skips this line" } else { "reads it as 0" };
                let message = format!("`{name}` is declared only further down, so OpenMW {effect}");
                self.faults.warn(at, message, "move its declaration to the top of the script");
            } else if is_plain && !is_target && name.starts_with(|first: char| first.is_ascii_digit()) {
                let message = format!("MWScript has no exponents: OpenMW reads `{name}` as a name, worth 0");
                self.faults.warn(at, message, "write the number as a plain decimal");
            } else if is_plain && !is_target && name.contains('-') {
                let message = format!("OpenMW reads `{name}` as one name, worth 0");
                self.faults.warn(at, message, "put a space on each side of `-`");
            } else if !is_plain || !is_target && name.len() > 1 && is_reserved(&name) {
                self.check_game_value(&pair);
                if let Ok(Some(id)) = self.builder.declare(&name, Some(Type::Float), at) {
                    self.unknowns.push((id, unknown(at, &format!("`{name}`"))));
                }
            } else {
                let help = format!("add `float {name}` above, or create a global of that name");
                self.faults.add(error(at, format!("`{name}` is not declared, so OpenMW reads it as 0"), help));
                self.add_global(&name, Type::Float);
                self.undeclared.push(name);
            }
        }
    }

    /// A variable with a word after it looks like a call with an argument.
    fn check_game_value(&self, pair: &MwPair) {
        self.check_plain_value(pair);
        let name = spelling(pair);
        let first = name.split(' ').next().unwrap_or_default();
        let is_variable = self.builder.find(first).is_some() && !is_reserved(first);
        if pair.as_rule() == Rule::game_value && !name.contains("->") && is_variable {
            let help = "put an operator between them; decimals are written with a dot";
            self.faults.add(error(span(pair), format!("`{first}` is a variable, but something follows it"), help));
        }
    }
}
