//! The stretches of a program over which each variable holds a value that will be read.
//!
//! The statement at position `p` reads at time `2p` and writes at `2p + 1`, so it may write what it reads last.

use std::ops::Range;
use std::slice;

use super::facts::{ChangedFacts, Facts};
use super::fields::can_overwrite;
use super::{Usage, visit};
use crate::program::{Expr, Program, Statement, VarId};

/// Sorted stretches that do not overlap.
#[derive(Clone, Default)]
pub struct Lifetime(Vec<Range<usize>>);

impl Lifetime {
    pub fn start(&self) -> Option<usize> {
        self.0.first().map(|stretch| stretch.start)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        few.0
            .iter()
            .any(|stretch| many.0.get(many.first_after(stretch.start)).is_some_and(|next| next.start < stretch.end))
    }

    pub fn include(&mut self, mut other: Self) {
        if self.0.len() < other.0.len() {
            std::mem::swap(self, &mut other);
        }
        for stretch in other.0 {
            self.0.insert(self.first_after(stretch.start), stretch);
        }
    }

    fn first_after(&self, time: usize) -> usize {
        self.0.partition_point(|stretch| stretch.end <= time)
    }
}

pub fn lifetimes(program: &Program) -> Vec<Lifetime> {
    let count = program.variables.len();
    let mut tracker = Tracker {
        program,
        usage: Usage::of(program),
        live: Facts::new(count),
        ends: vec![None; count],
        lifetimes: vec![Lifetime::default(); count],
        position: visit::count_statements(&program.body) + 1,
    };
    program.outputs.iter().for_each(|&id| tracker.set(id, true, 2 * tracker.position));
    tracker.block(&program.body);
    (0..count).for_each(|id| tracker.set(VarId(id), false, 0));
    tracker.lifetimes.iter_mut().for_each(|lifetime| lifetime.0.reverse());
    tracker.lifetimes
}

/// Walks backward.
struct Tracker<'a> {
    program: &'a Program,
    usage: Usage,
    live: Facts<bool>,
    /// Where the stretch that is being walked ends.
    ends: Vec<Option<usize>>,
    lifetimes: Vec<Lifetime>,
    /// Of the statement that was visited last.
    position: usize,
}

impl Tracker<'_> {
    fn set(&mut self, id: VarId, is_live: bool, time: usize) {
        if self.live[id] != is_live {
            self.live.set(id, is_live);
            self.note(id, time);
        }
    }

    fn note(&mut self, id: VarId, time: usize) {
        if self.live[id] {
            self.ends[id.0].get_or_insert(time);
        } else if let Some(end) = self.ends[id.0].take().filter(|&end| time < end) {
            self.lifetimes[id.0].0.push(time..end);
        }
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block.iter().rev() {
            match statement {
                Statement::If(_, then, otherwise) => {
                    let second = self.tentatively(otherwise);
                    let first = self.tentatively(then);
                    for (id, one, other) in self.live.alternatives(&first, &second) {
                        self.set(id, one || other, 2 * self.position);
                    }
                }
                Statement::While(_, body) => {
                    let start = self.position - visit::count_statements(body) - 1;
                    visit::each_read_in(slice::from_ref(statement), &mut |id| {
                        if self.usage[id].first_write < start {
                            self.set(id, true, 2 * self.position);
                        }
                    });
                    self.tentatively(body);
                }
                &Statement::Set(id, ref value) => {
                    self.outlast_assembly(value);
                    self.set(id, true, 2 * self.position);
                    self.set(id, false, 2 * self.position - 1);
                }
                Statement::SetField(..) | Statement::SetAxes(..) => {
                    unreachable!("fields are set only after optimising")
                }
                Statement::Return(_) => {}
            }
            self.position -= 1;
            visit::head(statement).into_iter().for_each(|expr| self.read(expr));
        }
    }

    /// A struct is written a field at a time, so what it is made from may be needed until the last.
    fn outlast_assembly(&mut self, value: &Expr) {
        let Expr::Pack(ty, fields) = value else { return };
        visit::each_read(value, &mut |id| {
            if self.program.variables[id.0].ty == *ty && !can_overwrite(id, *ty, fields, self.program) {
                self.set(id, true, 2 * self.position);
            }
        });
    }

    fn read(&mut self, expr: &Expr) {
        visit::each_read(expr, &mut |id| self.set(id, true, 2 * self.position + 1));
    }

    fn tentatively(&mut self, block: &[Statement]) -> ChangedFacts<bool> {
        let checkpoint = self.live.checkpoint();
        self.block(block);
        let changes = self.live.undo(checkpoint);
        changes.iter().for_each(|&(id, _)| self.note(id, 2 * self.position));
        changes
    }
}
