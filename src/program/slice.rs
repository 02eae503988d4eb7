//! The part of a program that one output depends on.

use std::collections::BTreeSet;

use super::{Program, Statement, VarId, marks, visit};

impl Program {
    /// A program whose only output is the one with the number in `column`, and that number's column in it.
    /// It gives the same value wherever the whole program runs to its end.
    pub fn slice(&self, column: usize) -> (Self, usize) {
        let fields = |&id: &VarId| (0..self.variables[id.0].ty.width()).map(move |field| (id, field));
        let (output, field) = self.outputs.iter().flat_map(fields).nth(column).expect("it is a column of an output");
        let mut slice = Self { outputs: vec![output], captions: Vec::new(), ..self.clone() };
        keep_needed(&mut slice.body, &mut BTreeSet::from([output]), output);
        (slice, field)
    }
}

/// Takes the variables that are live after the block, and leaves those that are live before it.
fn keep_needed(block: &mut Vec<Statement>, live: &mut BTreeSet<VarId>, output: VarId) {
    block.reverse();
    block.retain_mut(|statement| {
        let is_needed = match statement {
            Statement::Set(variable, _) => live.remove(variable),
            Statement::SetField(variable, ..) => live.contains(variable),
            Statement::If(_, then, otherwise) => {
                let mut live_otherwise = live.clone();
                keep_needed(then, live, output);
                keep_needed(otherwise, &mut live_otherwise, output);
                live.append(&mut live_otherwise);
                !then.is_empty() || !otherwise.is_empty()
            }
            // These stay whole, with all that they name. A `return`, in a loop or not, hands over the output as it is.
            Statement::SetAxes(..) | Statement::While(..) | Statement::Return(_) => {
                live.insert(output);
                visit::each_statement(std::slice::from_ref(statement), &mut |inner| {
                    visit::head(inner)
                        .into_iter()
                        .for_each(|expr| visit::each_read(expr, &mut |id| _ = live.insert(id)));
                    live.extend(marks::written(inner));
                });
                true
            }
        };
        if let Some(expr) = visit::head(statement).filter(|_| is_needed) {
            visit::each_read(expr, &mut |id| _ = live.insert(id));
        }
        is_needed
    });
    block.reverse();
}
