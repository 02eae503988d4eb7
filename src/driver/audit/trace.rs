//! Finds the line at which a script goes wrong, by running it with its marks.

use crate::base::diagnostic::Span;
use crate::base::graph::Comparison;
use crate::program::{Expr, Operator, Program, Statement, Type, VarId, marks, visit};
use crate::verify::machine::{Machine, OPERATION_LIMIT, Run};

pub fn line_of_trap(marked: &Program, text: &str, input: &[f64]) -> Option<Span> {
    let mut run = traced(marked, input, None);
    let (_, trap) = *run.traps.first()?;
    if !trap.halts() {
        // The run goes on past such a fault, so find the fewest lines after which it shows.
        let (mut clean, mut faulty) = (0, OPERATION_LIMIT as i32);
        while faulty - clean > 1 {
            let lines = clean.midpoint(faulty);
            let cut = traced(marked, input, Some(lines));
            if cut.traps.is_empty() { clean = lines } else { (faulty, run) = (lines, cut) }
        }
    }
    let offset = run.outputs[0][0];
    (offset >= 0.0).then(|| marks::rest_of_line(text, offset as usize))
}

/// Runs at most `most_lines`, and gives the offset of the last as the only output.
fn traced(marked: &Program, input: &[f64], most_lines: Option<i32>) -> Run {
    let mut program = marked.clone();
    let (place, left) = (program.declare(None, Type::Int), program.declare(None, Type::Int));
    record(&mut program.body, place, most_lines.map(|_| left));
    let start = [Statement::Set(place, Expr::Int(-1)), Statement::Set(left, Expr::Int(most_lines.unwrap_or(0)))];
    program.body.splice(0..0, start);
    program.outputs = vec![place];
    Machine::new(&program).run(&input.iter().map(std::slice::from_ref).collect::<Vec<_>>(), 1)
}

fn record(block: &mut Vec<Statement>, place: VarId, left: Option<VarId>) {
    for mut statement in std::mem::take(block) {
        let Some(offset) = marks::offset(&statement) else {
            visit::blocks_mut(&mut statement).for_each(|inner| record(inner, place, left));
            block.push(statement);
            continue;
        };
        if let Some(left) = left {
            let is_spent = Expr::Compare(Comparison::Equal, Expr::Var(left).into(), Expr::Int(0).into());
            block.push(Statement::If(is_spent, vec![Statement::Return(None)], Vec::new()));
            let fewer = Expr::Arithmetic(Operator::Subtract, Expr::Var(left).into(), Expr::Int(1).into());
            block.push(Statement::Set(left, fewer));
        }
        block.push(Statement::Set(place, Expr::Int(offset as i32)));
    }
}
