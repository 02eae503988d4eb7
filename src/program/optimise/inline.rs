//! Writes a value where it is read, which saves the assignment.

use std::mem;

use super::simplify::{each_widened_operand, simplify, simplify_stored};
use super::{Rules, Usage, visit};
use crate::program::{CallSet, Expr, Program, Statement, Type, VarId};

/// Keeps recursion over expressions shallow. It is several lines' worth, so it seldom decides where one ends.
const MOST_OPERATIONS: usize = 96;
/// How many operations may be written out again, to save one.
const MOST_REPEATED: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Inline {
    /// Only variables and literals, so that the other levels see true counts of reads.
    Copies,
    /// Whatever saves an operation.
    Savings,
    /// Also what costs the same either way.
    Ties,
}

/// Says whether anything was replaced.
pub fn inline(program: &mut Program, rules: Rules, level: Inline) -> bool {
    let count = program.variables.len();
    let mut inliner = Inliner {
        usage: Usage::of(program),
        kept: needing_variables(program, rules),
        values: vec![None; count],
        integers: vec![None; count],
        absorbed: 0,
        position: 0,
        changed: false,
        program,
        rules,
        level,
    };
    let body = mem::take(&mut inliner.program.body);
    inliner.program.body = inliner.block(body);
    inliner.changed
}

/// For each variable, whether it is read where the language wants a variable and not an expression.
pub fn needing_variables(program: &Program, rules: Rules) -> Vec<bool> {
    let mut needed = vec![false; program.variables.len()];
    visit::each_statement(&program.body, &mut |statement| match statement {
        Statement::Set(_, call @ Expr::Native(..)) if rules.natives_stand_alone => {
            visit::each_read(call, &mut |id| needed[id.0] = true);
        }
        Statement::Set(id, Expr::Var(source)) if rules.truncates_variables_only => {
            needed[source.0] |=
                program.variables[id.0].ty == Type::Int && program.variables[source.0].ty == Type::Float;
        }
        _ => {}
    });
    if program.variables.iter().any(|variable| variable.ty.is_struct()) {
        visit::each_statement(&program.body, &mut |statement| {
            visit::head(statement).into_iter().for_each(|expr| mark_structs_with_fields_read(expr, &mut needed));
        });
    }
    needed
}

fn mark_structs_with_fields_read(expr: &Expr, needed: &mut [bool]) {
    match expr {
        Expr::Field(whole, _) => visit::each_read(whole, &mut |id| needed[id.0] = true),
        _ => visit::operands(expr).for_each(|operand| mark_structs_with_fields_read(operand, needed)),
    }
}

/// Whether storing the value does something that writing it in an expression would not.
/// Lowering chooses a `Short` only for an integer that fits one, so storing it there does nothing.
pub fn must_be_stored(value: &Expr, ty: Type, program: &Program, rules: Rules) -> bool {
    let truncates = ty != Type::Float && program.type_of(value) == Type::Float;
    truncates || visit::is_assembled(value) || (rules.natives_stand_alone && matches!(value, Expr::Native(..)))
}

struct Inliner<'a> {
    program: &'a mut Program,
    rules: Rules,
    level: Inline,
    usage: Usage,
    kept: Vec<bool>,
    /// What each removed variable stood for.
    values: Vec<Option<Expr>>,
    /// The integer variable or field that a float variable is a copy of.
    integers: Vec<Option<Expr>>,
    /// The calls whose steps have been written into the statement at hand.
    absorbed: CallSet,
    position: usize,
    changed: bool,
}

impl Inliner<'_> {
    fn block(&mut self, block: Vec<Statement>) -> Vec<Statement> {
        let mut kept = Vec::with_capacity(block.len());
        for mut statement in block {
            (self.position, self.absorbed) = (self.position + 1, 0);
            visit::head_mut(&mut statement).into_iter().for_each(|expr| self.substitute(expr));
            visit::blocks_mut(&mut statement).for_each(|inner| *inner = self.block(mem::take(inner)));
            match statement {
                Statement::Set(id, value) => kept.extend(self.set(id, value)),
                Statement::If(Expr::Bool(holds), then, otherwise) => kept.extend(if holds { then } else { otherwise }),
                Statement::If(Expr::Not(condition), then, otherwise) => {
                    kept.push(Statement::If(*condition, otherwise, then))
                }
                Statement::While(Expr::Bool(false), _) => {}
                other => kept.push(other),
            }
        }
        kept
    }

    fn substitute(&mut self, expr: &mut Expr) {
        if let Expr::Var(id) = *expr {
            let value = &mut self.values[id.0];
            if let Some(value) = if self.usage[id].reads == 1 { value.take() } else { value.clone() } {
                self.absorbed |= if visit::is_leaf(&value) { 0 } else { self.program.variables[id.0].calls };
                *expr = value;
            }
        } else if !visit::is_literal(expr) {
            visit::operands_mut(expr).for_each(|operand| self.substitute(operand));
            each_widened_operand(expr, self.program, self.rules, &mut |operand| {
                if let Expr::Var(id) = operand
                    && let Some(integer) = &self.integers[id.0]
                {
                    *operand = integer.clone();
                }
            });
            simplify(expr, self.program, self.rules);
        }
    }

    /// Returns the statement if it has to stay.
    fn set(&mut self, id: VarId, mut value: Expr) -> Option<Statement> {
        let ty = self.program.variables[id.0].ty;
        self.program.variables[id.0].calls |= self.absorbed;
        simplify_stored(&mut value, ty);
        if !self.can_move(id, &value) || must_be_stored(&value, ty, self.program, self.rules) {
            return Some(Statement::Set(id, value));
        }
        let widens = ty == Type::Float && self.program.type_of(&value) == Type::Int;
        if let (true, Inline::Copies, Expr::Var(_) | Expr::Field(..)) = (widens, self.level, &value) {
            self.integers[id.0] = Some(value.clone());
            self.changed = true;
        }
        if !self.is_worthwhile(id, &value, visit::operations(&value) + usize::from(widens)) {
            return Some(Statement::Set(id, value));
        }
        if let Expr::Var(source) = value
            && self.program.variables[source.0].name.is_none()
        {
            self.program.variables[source.0].name = self.program.variables[id.0].name.take();
        }
        self.values[id.0] = Some(if widens { Expr::Cast(Type::Float, value.into()) } else { value });
        self.changed = true;
        None
    }

    fn can_move(&self, id: VarId, value: &Expr) -> bool {
        let uses = &self.usage[id];
        let mut can_move = uses.writes == 1 && !uses.is_interface;
        visit::each_read(value, &mut |operand| {
            can_move = can_move && !self.usage.changes_between(operand, self.position, uses.needed_until);
        });
        can_move
    }

    fn is_worthwhile(&self, id: VarId, value: &Expr, operations: usize) -> bool {
        let (uses, variable) = (&self.usage[id], &self.program.variables[id.0]);
        if operations == 0 {
            return true;
        }
        if self.level == Inline::Copies || uses.read_in_loop || self.kept[id.0] || operations > MOST_OPERATIONS {
            return false;
        }
        let tests = if variable.ty == Type::Bool && self.rules.compares_flags { uses.reads_on_a_path } else { 0 };
        let (stored, repeated) = (operations + 1 + tests, operations * uses.reads_on_a_path);
        // A name helps the reader, a call is slower than its count says, and a copy may yet cost nothing.
        let takes_tie =
            self.level == Inline::Ties && variable.name.is_none() && !matches!(value, Expr::Native(..)) && !uses.copied;
        let is_short = operations * uses.reads.saturating_sub(1) <= MOST_REPEATED || (operations == 1 && tests > 0);
        is_short && (repeated < stored || (repeated == stored && takes_tie))
    }
}
