//! MWSE's calls work only on locals, and only in blocks of their own kind, which test one integer local for non-zero.

use std::collections::BTreeMap;
use std::mem;

use crate::base::graph::Comparison::{self, Equal, NotEqual};
use crate::games::Target;
use crate::languages::emit::legalise::conversions::one_or_zero;
use crate::languages::emit::view::usual_keyword;
use crate::languages::mwscript::limits::ELSEIF_CHAIN;
use crate::program::{Expr, Program, Statement, Type, VarId, visit};

pub fn is_call(expr: &Expr, target: &Target) -> bool {
    matches!(expr, Expr::Native(native, _) if target.is_extension(*native))
}

/// Whether the block has a call at any depth, so that whatever encloses it is an `ifx` or a `whilex`.
fn has_call(block: &[Statement], target: &Target) -> bool {
    !target.extension.is_empty() && block.iter().any(|statement| needs_extender(statement, target))
}

/// Whether the statement is a `setx`, an `ifx` or a `whilex`.
pub fn needs_extender(statement: &Statement, target: &Target) -> bool {
    match statement {
        Statement::Set(_, value) => is_call(value, target),
        _ => visit::blocks(statement).any(|block| has_call(block, target)),
    }
}

/// As [`usual_keyword`]. An `ifx` has no `elseif`.
pub fn keyword(statement: &Statement, target: &Target) -> (&'static str, usize) {
    match (statement, needs_extender(statement, target)) {
        (Statement::Set(..), true) => ("setx", 0),
        (Statement::If(..), true) => ("ifx", 0),
        (Statement::While(..), true) => ("whilex", 0),
        _ => (usual_keyword(statement, target).0, ELSEIF_CHAIN),
    }
}

/// Puts a local in the place of each global that a call reads or writes. Returns every variable that a call uses.
pub fn keep_calls_local(program: &mut Program, globals: &[VarId], target: &Target) -> Vec<VarId> {
    let mut body = mem::take(&mut program.body);
    let mut copier = Copier { program, globals, target, used: Vec::new() };
    copier.block(&mut body, BTreeMap::new());
    let used = copier.used;
    program.body = body;
    used
}

struct Copier<'a> {
    program: &'a mut Program,
    globals: &'a [VarId],
    target: &'a Target,
    used: Vec<VarId>,
}

impl Copier<'_> {
    /// `copies` has the local that holds a global's present value, where there is one.
    fn block(&mut self, block: &mut Vec<Statement>, mut copies: BTreeMap<VarId, VarId>) {
        for mut statement in mem::take(block) {
            let mut stored = None;
            if let Statement::Set(result, call) = &mut statement
                && is_call(call, self.target)
            {
                visit::rename_reads(call, &mut |id| self.argument(id, &mut copies, block));
                if self.globals.contains(result) {
                    let local = self.program.declare(None, Type::Float);
                    stored = Some((mem::replace(result, local), local));
                }
                self.used.push(*result);
            }
            visit::each_write_in(std::slice::from_ref(&statement), &mut |id| _ = copies.remove(&id));
            visit::blocks_mut(&mut statement).for_each(|inner| self.block(inner, copies.clone()));
            block.push(statement);
            block.extend(stored.map(|(global, local)| Statement::Set(global, Expr::Var(local))));
            copies.extend(stored);
        }
    }

    fn argument(&mut self, mut id: VarId, copies: &mut BTreeMap<VarId, VarId>, before: &mut Vec<Statement>) -> VarId {
        if self.globals.contains(&id) {
            id = *copies.entry(id).or_insert_with(|| {
                let local = self.program.declare(None, Type::Float);
                before.push(Statement::Set(local, Expr::Var(id)));
                local
            });
        }
        self.used.push(id);
        id
    }
}

/// Compares with zero each bool that a block of calls tests, which [`test_flags`] then leaves to the block itself.
pub fn compare_bools_with_zero(program: &mut Program, target: &Target) {
    each_block_of_calls(&mut program.body, target, &mut |statement, _| {
        let Some(condition) = visit::head_mut(statement) else { return };
        let (comparison, flag) = match condition {
            Expr::Var(flag) => (NotEqual, *flag),
            Expr::Not(operand) if let Expr::Var(flag) = **operand => (Equal, flag),
            _ => return,
        };
        *condition = Expr::Compare(comparison, Expr::Var(flag).into(), Expr::Int(0).into());
    });
}

/// Makes each block of calls test one local. A flag is read as soon as it is set, so one serves them all.
pub fn test_flags(program: &mut Program, globals: &[VarId], target: &Target) {
    let (mut body, mut flag) = (mem::take(&mut program.body), None);
    each_block_of_calls(&mut body, target, &mut |statement, before| {
        let direct = visit::head(statement)
            .and_then(compared_with_zero)
            .filter(|(_, id)| program.variables[id.0].ty != Type::Float && !globals.contains(id));
        match (direct, &mut *statement) {
            (Some((NotEqual, id)), Statement::If(condition, ..) | Statement::While(condition, _)) => {
                *condition = Expr::Var(id);
            }
            (Some((Equal, id)), Statement::If(condition, then, otherwise)) if !otherwise.is_empty() => {
                *condition = Expr::Var(id);
                mem::swap(then, otherwise);
            }
            (_, Statement::If(condition, ..) | Statement::While(condition, _)) => {
                let flag = *flag.get_or_insert_with(|| program.declare(None, Type::Short));
                let test = one_or_zero(flag, mem::replace(condition, Expr::Var(flag)));
                if let Statement::While(_, body) = statement {
                    body.push(test.clone());
                }
                before.push(test);
            }
            _ => {}
        }
    });
    program.body = body;
}

fn compared_with_zero(condition: &Expr) -> Option<(Comparison, VarId)> {
    let Expr::Compare(comparison, left, right) = condition else { return None };
    let (Expr::Var(id), Expr::Int(0)) = (&**left, &**right) else { return None };
    Some((*comparison, *id))
}

/// Visits each `ifx` and `whilex`, with the statements before it.
fn each_block_of_calls(
    block: &mut Vec<Statement>,
    target: &Target,
    visit: &mut impl FnMut(&mut Statement, &mut Vec<Statement>),
) {
    for mut statement in mem::take(block) {
        if visit::blocks(&statement).any(|inner| has_call(inner, target)) {
            visit::blocks_mut(&mut statement).for_each(|inner| each_block_of_calls(inner, target, visit));
            visit(&mut statement, block);
        }
        block.push(statement);
    }
}
