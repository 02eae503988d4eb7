//! Finds which variables a program sets, and which it may read while they are still unset.

use crate::program::{Expr, Program, Statement, VarId, visit};

/// The lists are indexed by variable.
pub struct Flow {
    /// The outputs count as read wherever the program ends.
    pub read_before_set: Vec<bool>,
    pub ever_set: Vec<bool>,
    /// Whether some path meets no `return`.
    pub reaches_end: bool,
}

impl Flow {
    pub fn of(program: &Program) -> Self {
        let none = vec![false; program.variables.len()];
        let mut walk = Walk {
            program,
            is_set: vec![[false; 4]; none.len()],
            trail: Vec::new(),
            read_before_set: none.clone(),
            ever_set: none,
        };
        let reaches_end = walk.block(&program.body);
        if reaches_end {
            walk.read_outputs();
        }
        Self { read_before_set: walk.read_before_set, ever_set: walk.ever_set, reaches_end }
    }
}

/// A variable and one of its fields. A number counts as its own first field.
type Slot = (VarId, usize);

struct Walk<'a> {
    program: &'a Program,
    /// Whether every path to the current statement sets the slot.
    is_set: Vec<[bool; 4]>,
    /// The order in which `is_set` was filled, so that an arm's part can be undone.
    trail: Vec<Slot>,
    read_before_set: Vec<bool>,
    ever_set: Vec<bool>,
}

impl Walk<'_> {
    /// Returns whether the block's end can be reached.
    fn block(&mut self, statements: &[Statement]) -> bool {
        statements.iter().all(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> bool {
        match statement {
            Statement::Set(variable, value) => {
                self.read(value);
                self.set(*variable);
            }
            Statement::SetField(variable, index, value) => {
                self.read(value);
                self.set_slot((*variable, *index));
            }
            Statement::SetAxes(axes, _, rotator) => {
                self.read(rotator);
                axes.iter().for_each(|&axis| self.set(axis));
            }
            Statement::If(condition, then, otherwise) => {
                self.read(condition);
                let set_by_both = match (self.arm(then), self.arm(otherwise)) {
                    (None, None) => return false,
                    (Some(only), None) | (None, Some(only)) => only,
                    (Some(mut first), Some(mut second)) => {
                        second.sort_unstable();
                        first.retain(|slot| second.binary_search(slot).is_ok());
                        first
                    }
                };
                set_by_both.into_iter().for_each(|slot| self.set_slot(slot));
            }
            Statement::While(condition, body) => {
                self.read(condition);
                self.arm(body);
            }
            Statement::Return(result) => {
                if let Some((variable, value)) = result {
                    self.read(value);
                    self.set(*variable);
                }
                self.read_outputs();
                return false;
            }
        }
        true
    }

    /// Walks a block that may not run. Gives what it sets, or `None` if it always returns.
    fn arm(&mut self, statements: &[Statement]) -> Option<Vec<Slot>> {
        let mark = self.trail.len();
        let reaches_end = self.block(statements);
        let set = self.trail.split_off(mark);
        set.iter().for_each(|&(variable, index)| self.is_set[variable.0][index] = false);
        reaches_end.then_some(set)
    }

    fn width(&self, variable: VarId) -> usize {
        self.program.variables[variable.0].ty.width()
    }

    fn set(&mut self, variable: VarId) {
        (0..self.width(variable)).for_each(|index| self.set_slot((variable, index)));
    }

    fn set_slot(&mut self, (variable, index): Slot) {
        self.ever_set[variable.0] = true;
        if !std::mem::replace(&mut self.is_set[variable.0][index], true) {
            self.trail.push((variable, index));
        }
    }

    fn read_outputs(&mut self) {
        self.program.outputs.iter().for_each(|&output| self.read(&Expr::Var(output)));
    }

    fn read(&mut self, expr: &Expr) {
        match expr {
            Expr::Var(variable) => {
                self.read_before_set[variable.0] |= self.is_set[variable.0][..self.width(*variable)].contains(&false);
            }
            Expr::Field(whole, index) => match **whole {
                Expr::Var(variable) => self.read_before_set[variable.0] |= !self.is_set[variable.0][*index],
                _ => self.read(whole),
            },
            _ => visit::operands(expr).for_each(|operand| self.read(operand)),
        }
    }
}
