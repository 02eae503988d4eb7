//! Lets variables whose lifetimes do not overlap be one. That removes the copies between them, and declarations.

use std::mem;

use super::arms::share_common_statements;
use super::captions::captions;
use super::copies::drop_idle_copies;
use super::facts::Groups;
use super::fields::nearest_variable;
use super::lifetimes::{Lifetime, lifetimes};
use super::{Rules, negation, visit};
use crate::program::{Expr, Program, Statement, Type, VarId};

/// With more of the user's names than this, they are given up so that their variables can be reused.
const MOST_NAMES: usize = 100;
/// How many temporaries are tried before a new one is declared. No language limits locals to more.
const MOST_TRIED: usize = 256;

/// None of `kept_local` becomes an input or an output.
pub fn allocate(program: &mut Program, rules: Rules, kept_local: &[VarId]) {
    let mut roles = vec![Role::Local; program.variables.len()];
    let mut stays_local = vec![false; roles.len()];
    kept_local.iter().for_each(|id| stays_local[id.0] = true);
    program.inputs.iter().for_each(|id| roles[id.0] = Role::Input);
    program.outputs.iter().for_each(|id| roles[id.0] = Role::Output);
    let (lifetimes, groups) = (lifetimes(program), Groups::new(roles.len()));
    let mut body = mem::take(&mut program.body);
    let mut allocator = Allocator { program, rules, roles, stays_local, lifetimes, groups };

    allocator.remove_copies(&body);
    allocator.limit_names();
    // Among several outputs, one that holds a step toward another would mislead a reader.
    if allocator.program.outputs.len() == 1 {
        allocator.compute_in_place(&body);
    }
    allocator.reuse_temporaries();

    let mut captioned = captions(&body, &allocator.program.variables);
    visit::rename(&mut body, &mut |id| allocator.groups.leader(id));
    drop_idle_copies(&mut body);
    for (head, _) in &mut captioned {
        rename_reads(head, &mut allocator.groups);
    }
    share_common_statements(&mut body, &mut captioned);
    drop_empty_arms(&mut body);
    (program.body, program.captions) = (body, captioned);
}

fn rename_reads(expr: &mut Expr, groups: &mut Groups) {
    match expr {
        Expr::Var(id) => *id = groups.leader(*id),
        _ => visit::operands_mut(expr).for_each(|operand| rename_reads(operand, groups)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    Output,
    Local,
}

struct Allocator<'a> {
    program: &'a mut Program,
    rules: Rules,
    roles: Vec<Role>,
    stays_local: Vec<bool>,
    lifetimes: Vec<Lifetime>,
    groups: Groups,
}

impl Allocator<'_> {
    /// Makes `added` part of `kept` if it can be. Both lead their groups.
    fn share(&mut self, kept: VarId, added: VarId) -> bool {
        let variables = &mut self.program.variables;
        let can_share = kept != added
            && self.roles[added.0] == Role::Local
            && (self.roles[kept.0] != Role::Input || self.rules.may_change_inputs)
            && (self.roles[kept.0] == Role::Local || !self.stays_local[added.0])
            && variables[kept.0].ty == variables[added.0].ty
            && !self.lifetimes[kept.0].overlaps(&self.lifetimes[added.0]);
        if can_share {
            let (lifetime, name) = (mem::take(&mut self.lifetimes[added.0]), variables[added.0].name.take());
            self.lifetimes[kept.0].include(lifetime);
            variables[kept.0].name = variables[kept.0].name.take().or(name);
            self.stays_local[kept.0] |= self.stays_local[added.0];
            self.groups.unite(kept, added);
        }
        can_share
    }

    fn is_temporary(&self, id: VarId) -> bool {
        self.roles[id.0] == Role::Local && self.program.variables[id.0].name.is_none()
    }

    fn remove_copies(&mut self, block: &[Statement]) {
        for statement in block {
            match statement {
                &Statement::Set(target, Expr::Var(source)) => self.remove_copy(target, source),
                Statement::Set(target, Expr::Pack(ty, fields)) => {
                    if let Some((source, _)) = nearest_variable(*ty, fields, self.program) {
                        self.remove_copy(*target, source);
                    }
                }
                // Emptying this arm would call for a `!`, which costs every path what the copy costs one.
                Statement::If(Expr::Var(_), then, otherwise)
                    if matches!(then[..], [Statement::Set(_, Expr::Var(_))]) =>
                {
                    self.remove_copies(otherwise);
                }
                _ => visit::blocks(statement).for_each(|inner| self.remove_copies(inner)),
            }
        }
    }

    fn remove_copy(&mut self, target: VarId, source: VarId) {
        let (target, source) = (self.groups.leader(target), self.groups.leader(source));
        _ = self.share(target, source) || self.share(source, target);
    }

    fn limit_names(&mut self) {
        let locals = self.program.variables.iter_mut().zip(&self.roles).filter(|(_, role)| **role == Role::Local);
        let names: Vec<_> = locals.map(|(variable, _)| &mut variable.name).filter(|name| name.is_some()).collect();
        if names.len() > MOST_NAMES {
            names.into_iter().for_each(|name| *name = None);
        }
    }

    /// Keeps a temporary in the float output that it goes to make: `r = a - 1; r = r * r`.
    fn compute_in_place(&mut self, body: &[Statement]) {
        let mut steps = Vec::new();
        visit::each_statement(body, &mut |statement| {
            if let Statement::Set(target, value) = statement {
                visit::each_read(value, &mut |operand| steps.push((*target, operand)));
            }
        });
        for (target, operand) in steps.into_iter().rev() {
            let (target, operand) = (self.groups.leader(target), self.groups.leader(operand));
            let is_float_output =
                self.roles[target.0] == Role::Output && self.program.variables[target.0].ty == Type::Float;
            if self.rules.may_borrow_outputs && is_float_output && self.is_temporary(operand) {
                self.share(target, operand);
            }
        }
    }

    fn reuse_temporaries(&mut self) {
        let temporaries = (0..self.roles.len()).map(VarId).filter(|&id| self.is_temporary(id));
        let mut waiting: Vec<_> = temporaries.filter_map(|id| Some((self.lifetimes[id.0].start()?, id))).collect();
        waiting.sort_unstable();
        let mut declared: Vec<VarId> = Vec::new();
        for (_, id) in waiting {
            let recent = &declared[declared.len().saturating_sub(MOST_TRIED)..];
            if !recent.iter().any(|&kept| self.share(kept, id)) {
                declared.push(id);
            }
        }
    }
}

fn drop_empty_arms(block: &mut Vec<Statement>) {
    block.retain_mut(|statement| {
        visit::blocks_mut(statement).for_each(drop_empty_arms);
        let Statement::If(condition, then, otherwise) = statement else { return true };
        if then.is_empty() {
            *condition = negation(visit::take(condition));
            mem::swap(then, otherwise);
        }
        !then.is_empty()
    });
}
