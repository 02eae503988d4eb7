//! Drops what a script assigns to a given variable before it first reads it, as in `set Angle to 45`.
//!
//! An assignment that the inputs decide on, as in `if (range > 900) damage = 0;`, is part of the maths and stays.
//! So is one to a function's own parameter, unless the value comes from the game.

use std::collections::BTreeSet;

use crate::program::{Statement, VarId, marks, visit};

pub struct Overridden<'a> {
    waiting: BTreeSet<VarId>,
    /// The inputs, and what has been computed from them.
    derived: BTreeSet<VarId>,
    parameters: &'a [VarId],
    from_game: &'a [VarId],
    offset: Option<usize>,
    /// Each variable whose assignment was dropped, with its place in the text.
    pub lines: Vec<(VarId, usize)>,
}

impl<'a> Overridden<'a> {
    pub fn new(given: BTreeSet<VarId>, inputs: &[VarId], parameters: &'a [VarId], from_game: &'a [VarId]) -> Self {
        let derived = inputs.iter().copied().collect();
        Self { waiting: given, derived, parameters, from_game, offset: None, lines: Vec::new() }
    }

    /// `is_decided` says whether the inputs decide if the block runs.
    pub fn drop_from(&mut self, block: &mut Vec<Statement>, is_decided: bool) {
        block.retain_mut(|statement| {
            if let Some(offset) = marks::offset(statement) {
                self.offset = Some(offset);
                return true;
            }
            let (mut is_derived, mut reads_game) = (is_decided, false);
            if let Some(expr) = visit::head(statement) {
                // `set dy to GetPos Y` and then `set dy to dy - Player->GetPos Y` are two steps of one assignment.
                let is_dropped = |id: &VarId| self.lines.iter().any(|(dropped, _)| dropped == id);
                let mut continued = None;
                visit::each_read(expr, &mut |id| {
                    continued = continued.or(marks::written(statement)
                        .first()
                        .copied()
                        .filter(|own| self.from_game.contains(&id) && is_dropped(own)));
                });
                visit::each_read(expr, &mut |id| {
                    if continued != Some(id) {
                        self.waiting.remove(&id);
                    }
                    is_derived |= self.derived.contains(&id);
                    reads_game |= self.from_game.contains(&id);
                });
            }
            visit::blocks_mut(statement).for_each(|inner| self.drop_from(inner, is_derived));
            match statement {
                Statement::Set(id, _)
                    if self.waiting.contains(id) && (reads_game || !is_decided && !self.parameters.contains(id)) =>
                {
                    self.lines.extend(self.offset.map(|offset| (*id, offset)));
                    false
                }
                _ => {
                    self.derived.extend(marks::written(statement).iter().filter(|_| is_derived));
                    true
                }
            }
        });
    }
}
