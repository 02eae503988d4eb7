//! Where each variable is read and written, by the positions of statements in the text.

use std::ops::{Index, Range};

use super::visit;
use crate::program::{Expr, Program, Statement, VarId};

#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    pub reads: usize,
    /// No path through the program makes more reads than this, loops aside.
    pub reads_on_a_path: usize,
    pub writes: usize,
    pub first_read: Option<usize>,
    /// A value that a loop reads on every pass is needed until the loop ends.
    pub needed_until: usize,
    pub first_write: usize,
    pub last_write: usize,
    /// Read in a loop that began after it was set.
    pub read_in_loop: bool,
    /// Some statement only copies it.
    pub copied: bool,
    /// An input or an output.
    pub is_interface: bool,
    latest_read: usize,
}

pub struct Usage {
    uses: Vec<Uses>,
    /// Every write that replaces an earlier value in the text, sorted.
    rewrites: Vec<(VarId, usize)>,
}

impl Usage {
    pub fn of(program: &Program) -> Self {
        let usage = Self { uses: vec![Uses::default(); program.variables.len()], rewrites: Vec::new() };
        let mut survey = Survey { usage, position: 0, skipped_arms: Vec::new(), innermost_loop: None };
        for id in program.inputs.iter().chain(&program.outputs) {
            survey.usage.uses[id.0].is_interface = true;
        }
        // The caller writes the inputs, at position 0. Statements count from 1.
        program.inputs.iter().for_each(|id| survey.usage.uses[id.0].writes = 1);
        survey.block(&program.body);
        survey.usage.rewrites.sort_unstable();
        survey.usage
    }

    /// Whether a variable that has a value at `after` is given another before `before`.
    pub fn changes_between(&self, id: VarId, after: usize, before: usize) -> bool {
        let next = self.rewrites.partition_point(|&rewrite| rewrite <= (id, after));
        self.rewrites.get(next).is_some_and(|&rewrite| rewrite < (id, before))
    }
}

impl Index<VarId> for Usage {
    type Output = Uses;

    fn index(&self, id: VarId) -> &Uses {
        &self.uses[id.0]
    }
}

struct Survey {
    usage: Usage,
    position: usize,
    /// The first arm of each `if` whose second arm is being visited.
    skipped_arms: Vec<Range<usize>>,
    innermost_loop: Option<Range<usize>>,
}

impl Survey {
    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            self.position += 1;
            match statement {
                Statement::Set(id, value) => {
                    self.read(value);
                    if let Expr::Var(source) = value {
                        self.usage.uses[source.0].copied = true;
                    }
                    self.write(*id);
                }
                Statement::If(condition, then, otherwise) => {
                    self.read(condition);
                    let start = self.position + 1;
                    self.block(then);
                    self.skipped_arms.push(start..self.position + 1);
                    self.block(otherwise);
                    self.skipped_arms.pop();
                }
                Statement::While(condition, body) => {
                    let end = self.position + visit::count_statements(body) + 1;
                    let outer = self.innermost_loop.replace(self.position..end);
                    self.read(condition);
                    self.block(body);
                    self.innermost_loop = outer;
                }
                Statement::SetField(..) | Statement::SetAxes(..) => {
                    unreachable!("fields are set only after optimising")
                }
                Statement::Return(result) => result.iter().for_each(|(_, value)| self.read(value)),
            }
        }
    }

    fn read(&mut self, expr: &Expr) {
        visit::each_read(expr, &mut |id| {
            let uses = &mut self.usage.uses[id.0];
            let is_alternative = self.skipped_arms.iter().any(|arm| arm.contains(&uses.latest_read));
            uses.reads += 1;
            uses.reads_on_a_path += usize::from(!is_alternative);
            uses.first_read.get_or_insert(self.position);
            uses.latest_read = self.position;
            uses.needed_until = uses.needed_until.max(self.position);
            if let Some(span) = self.innermost_loop.as_ref().filter(|span| uses.first_write < span.start) {
                uses.read_in_loop = true;
                uses.needed_until = uses.needed_until.max(span.end);
            }
        });
    }

    fn write(&mut self, id: VarId) {
        let uses = &mut self.usage.uses[id.0];
        if uses.writes == 0 {
            uses.first_write = self.position;
        } else {
            self.usage.rewrites.push((id, self.position));
        }
        uses.writes += 1;
        uses.last_write = self.position;
    }
}
