//! Finds which variables a program sets, and which it may read while they are still unset.

use crate::program::interpret::{Domain, interpret};
use crate::program::{Expr, Program, Statement, VarId, marks, visit};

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
        let start = vec![0; none.len()];
        let flow = Self { read_before_set: none.clone(), ever_set: none, reaches_end: false };
        let mut analysis = DefiniteAssignment { program, flow };
        if let Some(end) = interpret(&mut analysis, &program.body, start) {
            analysis.read_outputs(&end);
            analysis.flow.reaches_end = true;
        }
        analysis.flow
    }
}

struct DefiniteAssignment<'a> {
    program: &'a Program,
    flow: Flow,
}

impl Domain for DefiniteAssignment<'_> {
    /// For each variable, a bit for each field that every path has set. A number counts as its own first field.
    type State = Vec<u8>;

    fn step(&mut self, set: &mut Vec<u8>, statement: &Statement) -> bool {
        visit::head(statement).into_iter().for_each(|expr| self.read(set, expr));
        for &variable in marks::written(statement) {
            self.flow.ever_set[variable.0] = true;
            set[variable.0] |=
                if let Statement::SetField(_, index, _) = statement { 1 << index } else { self.fields(variable) };
        }
        if matches!(statement, Statement::Return(_)) {
            self.read_outputs(set);
        }
        true
    }

    fn branch(&mut self, set: Vec<u8>, _: &Expr) -> [Option<Vec<u8>>; 2] {
        [Some(set.clone()), Some(set)]
    }

    fn join(&mut self, _: &Expr, mut held: Vec<u8>, failed: Vec<u8>) -> Vec<u8> {
        held.iter_mut().zip(failed).for_each(|(one, other)| *one &= other);
        held
    }

    /// A pass only ever sets more, so the state on entry covers every later one.
    fn widen(&mut self, _: &mut Vec<u8>, _: Vec<u8>) -> bool {
        false
    }
}

impl DefiniteAssignment<'_> {
    fn fields(&self, variable: VarId) -> u8 {
        (1 << self.program.variables[variable.0].ty.width()) - 1
    }

    fn read_outputs(&mut self, set: &[u8]) {
        self.program.outputs.iter().for_each(|&output| self.read(set, &Expr::Var(output)));
    }

    fn read(&mut self, set: &[u8], expr: &Expr) {
        let (variable, fields) = match expr {
            Expr::Var(variable) => (*variable, self.fields(*variable)),
            Expr::Field(whole, index) => match **whole {
                Expr::Var(variable) => (variable, 1 << index),
                _ => return self.read(set, whole),
            },
            _ => return visit::operands(expr).for_each(|operand| self.read(set, operand)),
        };
        self.flow.read_before_set[variable.0] |= set[variable.0] & fields != fields;
    }
}
