//! Traversals of a program.

use std::mem;

use crate::program::{Expr, Statement, Type, VarId};

/// Defines the parts of expressions and statements once, for shared and for mutable references.
macro_rules! accessors {
    ($operands:ident, $head:ident, $blocks:ident $(, $mut:tt)?) => {
        pub fn $operands(expr: &$($mut)? Expr) -> impl Iterator<Item = &$($mut)? Expr> {
            let (boxed, rest): ([Option<&$($mut)? Expr>; 2], &$($mut)? [Expr]) = match expr {
                Expr::Float(_) | Expr::Double(_) | Expr::Int(_) | Expr::Bool(_) | Expr::Var(_) => {
                    ([None, None], &$($mut)? [])
                }
                Expr::Negate(a) | Expr::Not(a) | Expr::Cast(_, a) | Expr::Field(a, _) => {
                    ([Some(a), None], &$($mut)? [])
                }
                Expr::Arithmetic(_, a, b) | Expr::Compare(_, a, b) | Expr::And(a, b) | Expr::Or(a, b) => {
                    ([Some(a), Some(b)], &$($mut)? [])
                }
                Expr::Native(_, args) | Expr::Pack(_, args) => ([None, None], args),
            };
            let [first, second] = boxed;
            first.into_iter().chain(second).chain(rest)
        }

        /// The statement's own value or condition.
        pub fn $head(statement: &$($mut)? Statement) -> Option<&$($mut)? Expr> {
            match statement {
                Statement::Set(_, expr) | Statement::SetField(.., expr) | Statement::SetAxes(.., expr) => Some(expr),
                Statement::If(expr, ..) | Statement::While(expr, _) | Statement::Return(Some((_, expr))) => Some(expr),
                Statement::Return(None) => None,
            }
        }

        pub fn $blocks(statement: &$($mut)? Statement) -> impl Iterator<Item = &$($mut)? Vec<Statement>> {
            let blocks = match statement {
                Statement::If(_, then, otherwise) => [Some(then), Some(otherwise)],
                Statement::While(_, body) => [Some(body), None],
                _ => [None, None],
            };
            blocks.into_iter().flatten()
        }
    };
}

accessors!(operands, head, blocks);
accessors!(operands_mut, head_mut, blocks_mut, mut);

/// Moves an expression out of its place, which must then be filled or dropped.
pub fn take(expr: &mut Expr) -> Expr {
    mem::replace(expr, Expr::Int(0))
}

pub fn is_literal(expr: &Expr) -> bool {
    matches!(expr, Expr::Float(_) | Expr::Double(_) | Expr::Int(_) | Expr::Bool(_))
}

/// Whether it costs nothing to evaluate.
pub fn is_leaf(expr: &Expr) -> bool {
    match expr {
        Expr::Var(_) => true,
        Expr::Field(whole, _) => is_leaf(whole),
        // A quat has no literal.
        Expr::Pack(ty, fields) => *ty != Type::Quat && fields.iter().all(is_literal),
        _ => is_literal(expr),
    }
}

/// Whether it is a struct that has to be made in a variable, a field at a time.
pub fn is_assembled(expr: &Expr) -> bool {
    matches!(expr, Expr::Pack(..)) && !is_leaf(expr)
}

pub fn operations(expr: &Expr) -> usize {
    if is_leaf(expr) { 0 } else { 1 + operands(expr).map(operations).sum::<usize>() }
}

pub fn each_read(expr: &Expr, visit: &mut impl FnMut(VarId)) {
    match expr {
        Expr::Var(id) => visit(*id),
        _ => operands(expr).for_each(|operand| each_read(operand, visit)),
    }
}

pub fn rename_reads(expr: &mut Expr, rename: &mut impl FnMut(VarId) -> VarId) {
    match expr {
        Expr::Var(id) => *id = rename(*id),
        _ => operands_mut(expr).for_each(|operand| rename_reads(operand, rename)),
    }
}

/// Visits statements in the order of the text, nested ones included. A statement's *position* is its place in it.
pub fn each_statement<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        blocks(statement).for_each(|inner| each_statement(inner, visit));
    }
}

pub fn each_statement_mut(block: &mut [Statement], visit: &mut impl FnMut(&mut Statement)) {
    for statement in block {
        visit(statement);
        blocks_mut(statement).for_each(|inner| each_statement_mut(inner, visit));
    }
}

pub fn each_read_in(block: &[Statement], visit: &mut impl FnMut(VarId)) {
    each_statement(block, &mut |statement| head(statement).into_iter().for_each(|expr| each_read(expr, visit)));
}

pub fn each_write_in(block: &[Statement], visit: &mut impl FnMut(VarId)) {
    each_statement(block, &mut |statement| {
        if let Statement::Set(id, _) | Statement::SetField(id, ..) = statement {
            visit(*id);
        }
    });
}

pub fn rename(block: &mut [Statement], rename: &mut impl FnMut(VarId) -> VarId) {
    each_statement_mut(block, &mut |statement| {
        head_mut(statement).into_iter().for_each(|expr| rename_reads(expr, rename));
        if let Statement::Set(id, _) | Statement::Return(Some((id, _))) = statement {
            *id = rename(*id);
        }
    });
}

pub fn count_statements(block: &[Statement]) -> usize {
    let mut count = 0;
    each_statement(block, &mut |_| count += 1);
    count
}

/// How much there is to read: statements and operations, on all paths together.
pub fn bulk(block: &[Statement]) -> usize {
    let mut bulk = 0;
    each_statement(block, &mut |statement| bulk += 1 + head(statement).map_or(0, operations));
    bulk
}

/// How many levels of blocks a block holds.
pub fn nesting(block: &[Statement]) -> usize {
    block.iter().flat_map(blocks).map(|inner| 1 + nesting(inner)).max().unwrap_or(0)
}
