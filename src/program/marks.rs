//! Marks tie statements to their lines. A mark is a statement that stores a place in the text in no real variable.

use crate::base::diagnostic::Span;
use crate::program::{Expr, Statement, VarId, visit};

pub const PLACE: VarId = VarId(usize::MAX);

/// Goes before the statements that a line gives.
pub fn mark(span: Span) -> Statement {
    Statement::Set(PLACE, Expr::Int(span.start as i32))
}

/// The offset in the text, if the statement is a mark.
pub fn offset(statement: &Statement) -> Option<usize> {
    match statement {
        Statement::Set(PLACE, Expr::Int(offset)) => Some(*offset as usize),
        _ => None,
    }
}

pub fn rest_of_line(text: &str, start: usize) -> Span {
    let rest = text.get(start..).unwrap_or_default();
    Span { start, end: start + rest.split(['\r', '\n', ';']).next().unwrap_or_default().trim_end().len() }
}

pub fn without_marks(mut block: Vec<Statement>) -> Vec<Statement> {
    block.retain(|statement| offset(statement).is_none());
    for inner in block.iter_mut().flat_map(visit::blocks_mut) {
        *inner = without_marks(std::mem::take(inner));
    }
    block
}

/// The variables that the statement itself stores in.
pub fn written(statement: &Statement) -> &[VarId] {
    match statement {
        Statement::Set(PLACE, _) => &[],
        Statement::Set(id, _) | Statement::SetField(id, ..) | Statement::Return(Some((id, _))) => {
            std::slice::from_ref(id)
        }
        Statement::SetAxes(axes, ..) => axes,
        _ => &[],
    }
}

pub fn written_mut(statement: &mut Statement) -> &mut [VarId] {
    match statement {
        Statement::Set(PLACE, _) => &mut [],
        Statement::Set(id, _) | Statement::SetField(id, ..) | Statement::Return(Some((id, _))) => {
            std::slice::from_mut(id)
        }
        Statement::SetAxes(axes, ..) => axes,
        _ => &mut [],
    }
}
