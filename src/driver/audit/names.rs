//! How closely a script's variable is named after a formula's input or output.

use crate::program::{Program, Type, VarId};

/// The closest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// As we emit `angle`: `Sine_angle`, `afAngle` or, if it were reserved, `angleValue`.
    Decorated,
    /// After a prefix that has underscores of its own, or as the last word of `SinResult`.
    Ending,
}

pub fn likeness(variable: &str, name: &str) -> Option<Likeness> {
    let last_word = variable.rfind(|letter: char| letter.is_ascii_uppercase()).map(|start| &variable[start..]);
    let (variable, name) = (variable.to_ascii_lowercase(), name.to_ascii_lowercase());
    let is_papyrus_name = |prefix| variable.strip_prefix(prefix) == Some(&name.replace('_', ""));
    if variable == name {
        Some(Likeness::Same)
    } else if variable.split_once('_').is_some_and(|(_, rest)| rest == name)
        || ["af", "ai", "ab"].into_iter().any(is_papyrus_name)
        || variable.strip_prefix(&name) == Some("value")
    {
        Some(Likeness::Decorated)
    } else {
        let is_last_word = name.len() > 1 && last_word.is_some_and(|word| word.eq_ignore_ascii_case(&name));
        (is_last_word || variable.ends_with(&format!("_{name}"))).then_some(Likeness::Ending)
    }
}

/// Those of `among` that suit the name best.
pub fn closest(program: &Program, among: &[VarId], name: &str) -> Vec<VarId> {
    let rank = |id: &VarId| likeness(name_of(program, *id), name);
    let best = among.iter().filter_map(rank).min();
    among.iter().copied().filter(|id| best.is_some() && rank(id) == best).collect()
}

pub fn name_of(program: &Program, id: VarId) -> &str {
    program.variables[id.0].name.as_deref().unwrap_or_default()
}

pub fn type_of(program: &Program, id: VarId) -> Type {
    program.variables[id.0].ty
}

pub fn named(program: &Program) -> Vec<VarId> {
    (0..program.variables.len()).map(VarId).filter(|id| program.variables[id.0].name.is_some()).collect()
}

pub fn listed(program: &Program, ids: &[VarId]) -> String {
    ids.iter().map(|&id| name_of(program, id)).collect::<Vec<_>>().join(", ")
}
