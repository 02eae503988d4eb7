//! Makes the user's names into ones that a language takes and tells apart.

use std::collections::{BTreeMap, BTreeSet};

use super::{PrintOptions, Unit, comment};
use crate::program::{Program, Type, VarId, visit};

/// In base 36, so that they hold 31 bits of the hash.
const HASH_DIGITS: usize = 6;

/// The names that are taken in one place. Every language ignores their letter case.
#[derive(Default)]
pub struct Namespace {
    taken: BTreeSet<String>,
    /// The last number tried after each name.
    numbers: BTreeMap<String, usize>,
}

impl Namespace {
    /// Says whether the name was free.
    pub fn take(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_ascii_lowercase())
    }

    /// Spells each name, with a number after it if it is taken. A name that is free is never lost to a numbered one.
    pub fn claim(&mut self, wanted: &[String], spell: impl Fn(&str) -> String) -> Vec<String> {
        let free: Vec<_> = wanted.iter().map(|name| Some(spell(name)).filter(|name| self.take(name))).collect();
        free.into_iter().zip(wanted).map(|(free, name)| free.unwrap_or_else(|| self.numbered(name, &spell))).collect()
    }

    pub fn claim_one(&mut self, wanted: &str, spell: impl Fn(&str) -> String) -> String {
        self.claim(&[wanted.to_owned()], spell).concat()
    }

    fn numbered(&mut self, name: &str, spell: impl Fn(&str) -> String) -> String {
        let separator = if name.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
        loop {
            let number = self.numbers.entry(name.to_ascii_lowercase()).or_insert(1);
            *number += 1;
            let spelled = spell(&format!("{name}{separator}{number}"));
            if self.take(&spelled) {
                return spelled;
            }
        }
    }
}

/// ASCII letters, digits and underscores, starting with a letter.
pub fn identifier(text: &str) -> String {
    let mut name = String::new();
    for character in text.chars() {
        match character {
            _ if character.is_ascii_alphanumeric() => name.push(character),
            _ if character.is_alphanumeric() => match comment::without_accent(character) {
                Some(letter) => name.push(letter),
                None => name.push_str(&format!("u{:x}", u32::from(character))),
            },
            _ => name.push('_'),
        }
    }
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name.insert(0, 'M');
    }
    name
}

/// Cuts an identifier to a length. A hash of the whole keeps apart those that differ only in what is cut.
pub fn shorten(name: &str, length: usize) -> String {
    if name.len() <= length {
        return name.to_owned();
    }
    // FNV-1a, which is the same in every build. Scripts refer to these names, so it must never change.
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let digits = (0..HASH_DIGITS as u32).filter_map(|place| char::from_digit(hash / 36_u32.pow(place) % 36, 36));
    name.chars().take(length - HASH_DIGITS).chain(digits).collect()
}

pub fn capitalised(name: &str) -> String {
    let mut characters = name.chars();
    characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters).collect()
}

/// With one underscore between words, and none at either end.
pub fn with_single_underscores(name: &str) -> String {
    Vec::from_iter(name.split('_').filter(|word| !word.is_empty())).join("_")
}

/// A name that other scripts can see.
pub fn prefixed(name: &str, options: &PrintOptions) -> String {
    identifier(&format!("{}{name}", options.prefix.unwrap_or_default()))
}

/// The names of a script and of its functions, each no longer than its limit.
pub fn library(
    units: &[Unit],
    options: &PrintOptions,
    [script_length, function_length]: [usize; 2],
    is_taken: impl Fn(&str) -> bool,
) -> (String, Vec<String>) {
    let script = match (options.name, options.file_stem) {
        (None, Some(stem)) => identifier(stem),
        (name, _) => prefixed(name.or(units.first().map(|unit| unit.name.as_str())).unwrap_or_default(), options),
    };
    let script = shorten(&if is_taken(&script) { format!("{script}Lib") } else { script }, script_length);
    let function = |unit: &Unit| match prefixed(&unit.name, options) {
        name if is_taken(&name) => prefixed(&format!("Calc{}", capitalised(&unit.name)), options),
        name => name,
    };
    let wanted = Vec::from_iter(units.iter().map(function));
    (script, Namespace::default().claim(&wanted, |name| shorten(name, function_length)))
}

/// The variables that are neither inputs nor outputs, in the order in which they are first set.
pub fn locals(program: &Program) -> Vec<VarId> {
    let mut is_listed = vec![false; program.variables.len()];
    program.inputs.iter().chain(&program.outputs).for_each(|id| is_listed[id.0] = true);
    let mut locals = Vec::new();
    visit::each_write_in(&program.body, &mut |id| {
        if !std::mem::replace(&mut is_listed[id.0], true) {
            locals.push(id);
        }
    });
    locals
}

/// The user's names for variables. Those without one are numbered after a letter for their type: `t1`, `t2`, `v1`.
pub fn wanted(program: &Program, ids: &[VarId]) -> Vec<String> {
    let mut counts = BTreeMap::new();
    let name = |id: &VarId| {
        let variable = &program.variables[id.0];
        let letter = match variable.ty {
            Type::Float => 't',
            Type::Int | Type::Short | Type::Bool => 'n',
            Type::Vector => 'v',
            Type::Rotator => 'r',
            Type::Quat => 'q',
        };
        let count = counts.entry(letter).or_insert(0);
        variable.name.as_deref().map(|name| identifier(name.trim_start_matches('_'))).unwrap_or_else(|| {
            *count += 1;
            format!("{letter}{count}")
        })
    };
    ids.iter().map(name).collect()
}

/// Writes names into a table that has an entry for each of a program's variables.
pub fn assign(table: &mut [String], ids: &[VarId], names: Vec<String>) {
    ids.iter().zip(names).for_each(|(id, name)| table[id.0] = name);
}
