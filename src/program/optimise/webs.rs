//! Removes dead code, and gives each *web* a variable of its own: the writes and reads that are linked by a value
//! passing from one to the other. Two arms that use one variable for private work then no longer seem to share it.

use std::mem;

use super::facts::{Facts, Groups};
use super::visit;
use crate::program::{Expr, Program, Statement, VarId};

pub fn separate(program: &mut Program) {
    let count = program.variables.len();
    let mut webs = Webs { live: Facts::new(count), groups: Groups::new(0), origins: Vec::with_capacity(count) };
    program.outputs.iter_mut().for_each(|id| *id = webs.need(*id));
    webs.block(&mut program.body);
    program.inputs.iter_mut().for_each(|id| *id = webs.need(*id));

    let old = mem::replace(&mut program.variables, Vec::with_capacity(webs.origins.len()));
    let mut variables = vec![None; webs.origins.len()];
    let mut variable_of = |web| {
        let web = webs.groups.leader(web);
        *variables[web.0].get_or_insert_with(|| {
            program.variables.push(old[webs.origins[web.0].0].clone());
            VarId(program.variables.len() - 1)
        })
    };
    program.inputs.iter_mut().chain(&mut program.outputs).for_each(|id| *id = variable_of(*id));
    visit::rename(&mut program.body, &mut variable_of);
}

/// Walks backward, and replaces each variable with its web.
struct Webs {
    /// The web that needs the variable's present value.
    live: Facts<Option<VarId>>,
    groups: Groups,
    /// The variable that each web came from.
    origins: Vec<VarId>,
}

impl Webs {
    fn need(&mut self, id: VarId) -> VarId {
        self.live[id].unwrap_or_else(|| {
            let web = self.groups.add();
            self.origins.push(id);
            self.live.set(id, Some(web));
            web
        })
    }

    fn read(&mut self, expr: &mut Expr) {
        visit::rename_reads(expr, &mut |id| self.need(id));
    }

    fn block(&mut self, block: &mut Vec<Statement>) {
        block.reverse();
        block.retain_mut(|statement| self.keeps(statement));
        block.reverse();
    }

    fn keeps(&mut self, statement: &mut Statement) -> bool {
        match statement {
            Statement::Set(id, value) => {
                let Some(web) = self.live[*id] else { return false };
                self.live.set(mem::replace(id, web), None);
                self.read(value);
            }
            Statement::If(condition, then, otherwise) => {
                let [first, second] = [&mut *then, &mut *otherwise].map(|arm| self.tentatively(arm));
                for (id, one, other) in self.live.alternatives(&first, &second) {
                    if let (Some(one), Some(other)) = (one, other) {
                        self.groups.unite(one, other);
                    }
                    self.live.set(id, one.or(other));
                }
                if then.is_empty() && otherwise.is_empty() {
                    return false;
                }
                self.read(condition);
            }
            Statement::While(condition, body) => return self.keeps_loop(condition, body),
            Statement::SetField(..) | Statement::SetAxes(..) => unreachable!("fields are set only after optimising"),
            Statement::Return(result) => result.iter_mut().for_each(|(_, value)| self.read(value)),
        }
        true
    }

    fn keeps_loop(&mut self, condition: &mut Expr, body: &mut Vec<Statement>) -> bool {
        let mut has_effect = false;
        visit::each_write_in(body, &mut |id| has_effect |= self.live[id].is_some());
        if !has_effect {
            return false;
        }
        self.read(condition);
        // What one pass needs from the pass before brings more of the body to life.
        loop {
            let mut trial = body.clone();
            let mut is_settled = true;
            for (id, web) in self.tentatively(&mut trial) {
                let Some(web) = web else { continue };
                is_settled &= self.live[id].is_some();
                let carried = self.need(id);
                self.groups.unite(carried, web);
            }
            if is_settled {
                *body = trial;
                return true;
            }
        }
    }

    fn tentatively(&mut self, block: &mut Vec<Statement>) -> Vec<(VarId, Option<VarId>)> {
        let checkpoint = self.live.checkpoint();
        self.block(block);
        self.live.undo(checkpoint)
    }
}
