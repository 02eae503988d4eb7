//! Moves parts of an expression into statements of their own, where it is too large or the language demands it.
//!
//! Working up from the leaves, and cutting off the largest operand only when a limit is passed, takes the fewest cuts.

use std::mem;

use super::Legaliser;
use super::size::Size;
use crate::program::{Expr, Operator, Program, Statement, Type, visit};

pub fn split(program: &mut Program, legaliser: &Legaliser) {
    let mut body = mem::take(&mut program.body);
    Splitter { program, legaliser, before: Vec::new() }.block(&mut body);
    program.body = body;
}

struct Splitter<'a> {
    program: &'a mut Program,
    legaliser: &'a Legaliser<'a>,
    /// What has been cut off the present statement.
    before: Vec<Statement>,
}

impl Splitter<'_> {
    fn block(&mut self, block: &mut Vec<Statement>) {
        for mut statement in mem::take(block) {
            visit::blocks_mut(&mut statement).for_each(|inner| self.block(inner));
            visit::head_mut(&mut statement).into_iter().for_each(|expr| _ = self.fit(expr));
            match &mut statement {
                Statement::Set(id, value) if self.is_unsafe_conversion(self.program.variables[id.0].ty, value) => {
                    self.cut(value)
                }
                Statement::While(_, body) => body.extend_from_slice(&self.before),
                _ => {}
            }
            block.append(&mut self.before);
            block.push(statement);
        }
    }

    fn is_unsafe_conversion(&self, ty: Type, value: &Expr) -> bool {
        let needs_variable = match value {
            Expr::Native(..) | Expr::Cast(..) if self.legaliser.rules.natives_stand_alone => true,
            _ => self.legaliser.rules.truncates_variables_only && !visit::is_leaf(value),
        };
        needs_variable && ty != Type::Float && self.program.type_of(value) == Type::Float
    }

    fn fit(&mut self, expr: &mut Expr) -> Size {
        if *expr == Expr::Int(i32::MIN) {
            // Compilers read the digits before the sign, and these digits do not fit.
            let mut largest = Expr::Int(-i32::MAX);
            self.cut(&mut largest);
            *expr = Expr::Arithmetic(Operator::Subtract, largest.into(), Expr::Int(1).into());
        }
        if let Expr::Pack(ty, fields) = expr {
            // Each field is a literal, or gets a statement of its own.
            for field in fields {
                self.fit(field);
                if self.is_unsafe_conversion(ty.scalar(), field) {
                    self.cut(field);
                }
            }
            return self.legaliser.size(expr, self.program);
        }
        let is_call = matches!(expr, Expr::Native(..));
        let is_extended = matches!(expr, Expr::Native(native, _) if self.legaliser.target.is_extension(*native));
        // The optimiser has folded every constant that has a value. A compiler that folds the rest fails on them.
        let mut is_constant =
            matches!(expr, Expr::Arithmetic(..) | Expr::Cast(..)) && visit::operands(expr).all(visit::is_literal);
        let is_field = matches!(expr, Expr::Field(..));
        let mut sizes = Vec::new();
        for operand in visit::operands_mut(expr) {
            let size = self.fit(operand);
            let needs_variable = visit::is_assembled(operand) || (is_field && !matches!(operand, Expr::Var(_)));
            // An extender's call also takes a literal that has no sign.
            let is_taken = (is_extended || is_call && self.legaliser.rules.natives_take_literals)
                && (matches!(operand, Expr::Float(value) if value.is_sign_positive())
                    || matches!(operand, Expr::Int(0..)));
            let is_cut = mem::take(&mut is_constant) || needs_variable || self.stands_alone(operand, is_call);
            sizes.push(if is_cut && !is_taken { self.cut_and_measure(operand) } else { size });
        }
        loop {
            let size = (self.legaliser.measure)(expr, &sizes, self.program, self.legaliser.target);
            let Some(excess) = size.excess() else { return size };
            let operands =
                visit::operands_mut(expr).zip(&mut sizes).filter(|(operand, _)| !matches!(operand, Expr::Var(_)));
            let Some((operand, cut)) = operands.max_by_key(|(_, operand)| operand.used[excess]) else { return size };
            *cut = self.cut_and_measure(operand);
        }
    }

    /// Where a call neither takes nor is part of an expression, there are no casts or bool values either.
    fn stands_alone(&self, operand: &Expr, is_argument: bool) -> bool {
        self.legaliser.rules.natives_stand_alone
            && match operand {
                Expr::Var(_) => false,
                Expr::Native(..) | Expr::Cast(..) | Expr::Compare(..) | Expr::Not(_) => true,
                _ => is_argument,
            }
    }

    fn cut_and_measure(&mut self, operand: &mut Expr) -> Size {
        self.cut(operand);
        self.legaliser.size(operand, self.program)
    }

    fn cut(&mut self, expr: &mut Expr) {
        let id = self.program.declare(None, self.program.type_of(expr));
        let value = match mem::replace(expr, Expr::Var(id)) {
            Expr::Cast(Type::Float, operand) => *operand,
            value => value,
        };
        self.before.push(Statement::Set(id, value));
    }
}
