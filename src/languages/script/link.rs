//! Makes each function of a file into a program of its own, with its calls inlined.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::builder::{Draft, MOST_NESTED_BLOCKS, too_deep};
use super::faults::{Faults, Reading, error};
use super::file::{Hole, OwnCall, SymbolTable};
use super::{ScriptFunction, exits};
use crate::program::flow::Flow;
use crate::program::{Expr, Program, Statement, Type, VarId, marks, visit};

const MOST_NESTED_CALLS: usize = 64;
/// The statements and operations that inlining may add to a file.
const MOST_INLINED: usize = 200_000;
/// Past that, a function may still add this many, until the file has five times as much. So large ones spoil no other.
const FEW_INLINED: usize = 2_000;

struct Linker<'a> {
    file: &'a SymbolTable,
    faults: &'a Faults,
    drafts: &'a [Draft],
    is_started: Vec<bool>,
    /// Each body with its calls inlined, and the functions that it reaches.
    linked: Vec<Option<(Vec<Statement>, BTreeSet<usize>)>>,
    functions: Vec<ScriptFunction>,
    /// The functions that set each member.
    writers: BTreeMap<VarId, BTreeSet<usize>>,
    inlined: usize,
    /// Its value when the current function was started.
    inlined_before: usize,
    reached: BTreeSet<usize>,
}

pub fn link(file: &SymbolTable, drafts: &[Draft], faults: &Faults) -> Vec<ScriptFunction> {
    let mut writers: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate() {
        visit::each_write_in(&draft.body, &mut |id| {
            if file.initial.contains_key(&id) {
                writers.entry(id).or_default().insert(index);
            }
        });
    }
    let mut linker = Linker {
        file,
        faults,
        drafts,
        is_started: vec![false; drafts.len()],
        linked: vec![None; drafts.len()],
        functions: vec![ScriptFunction::default(); drafts.len()],
        writers,
        inlined: 0,
        inlined_before: 0,
        reached: BTreeSet::new(),
    };
    (0..drafts.len()).for_each(|index| linker.function(index, 0));
    linker.functions
}

impl Linker<'_> {
    fn function(&mut self, index: usize, depth: usize) {
        if depth > MOST_NESTED_CALLS || mem::replace(&mut self.is_started[index], true) {
            return;
        }
        let draft = &self.drafts[index];
        for call in draft.variables.clone().filter_map(|id| self.call_at(VarId(id))).collect::<Vec<_>>() {
            self.function(call.function, depth + 1);
        }
        (self.reached, self.inlined_before) = (BTreeSet::from([index]), self.inlined);
        let mut body = draft.body.clone();
        self.block(&mut body);
        if visit::nesting(&body) > MOST_NESTED_BLOCKS {
            self.faults.add(too_deep(draft.name_span));
            body.clear();
        }
        self.functions[index] = self.extract(draft, &mut body);
        self.linked[index] = Some((body, mem::take(&mut self.reached)));
    }

    fn call_at(&self, id: VarId) -> Option<OwnCall> {
        match self.file.holes.borrow().get(&id) {
            Some(Hole::Call(call)) => Some(call.clone()),
            _ => None,
        }
    }

    fn block(&mut self, block: &mut Vec<Statement>) {
        let mut mark = None;
        for mut statement in mem::take(block) {
            if marks::offset(&statement).is_some() {
                mark = Some(statement.clone());
            }
            visit::blocks_mut(&mut statement).for_each(|inner| self.block(inner));
            let mut calls = Vec::new();
            visit::head_mut(&mut statement).into_iter().for_each(|expr| self.hoist(expr, &mut calls));
            let is_bare_call =
                !calls.is_empty() && matches!(&statement, Statement::Set(id, Expr::Var(read)) if id == read);
            if !calls.is_empty() {
                calls.extend(mark.clone());
            }
            if let Statement::While(_, body) = &mut statement {
                body.extend(calls.iter().cloned());
            }
            block.append(&mut calls);
            block.extend((!is_bare_call).then_some(statement));
        }
    }

    /// Adds the statements that compute the calls in an expression to `before`.
    fn hoist(&mut self, expr: &mut Expr, before: &mut Vec<Statement>) {
        let is_and = matches!(expr, Expr::And(..));
        match expr {
            Expr::Var(id) => self.inline_at(*id, before),
            Expr::And(left, right) | Expr::Or(left, right) => {
                self.hoist(left, before);
                let mut calls = Vec::new();
                self.hoist(right, &mut calls);
                if !calls.is_empty() {
                    let flag = self.short_circuit(is_and, [left, right], calls, before);
                    *expr = Expr::Var(flag);
                }
            }
            _ => visit::operands_mut(expr).for_each(|operand| self.hoist(operand, before)),
        }
    }

    #[inline(never)]
    fn short_circuit(
        &self,
        is_and: bool,
        [left, right]: [&mut Expr; 2],
        mut calls: Vec<Statement>,
        before: &mut Vec<Statement>,
    ) -> VarId {
        let flag = self.file.declare(None, Type::Bool);
        calls.push(Statement::Set(flag, visit::take(right)));
        let is_undecided = if is_and { Expr::Var(flag) } else { exits::is_clear(flag) };
        before.extend([Statement::Set(flag, visit::take(left)), Statement::If(is_undecided, calls, Vec::new())]);
        flag
    }

    #[inline(never)]
    fn inline_at(&mut self, result: VarId, before: &mut Vec<Statement>) {
        if let Some(call) = self.call_at(result) {
            let outcome = self.inline(call, result, before);
            self.faults.recover(outcome);
        }
        let hole = self.file.holes.borrow().get(&result).cloned();
        if let Some(Hole::Block(mut statements)) = hole {
            self.block(&mut statements);
            before.append(&mut statements);
        }
    }

    fn inline(&mut self, mut call: OwnCall, result: VarId, before: &mut Vec<Statement>) -> Reading<()> {
        call.arguments.iter_mut().for_each(|argument| self.hoist(argument, before));
        let callee = &self.drafts[call.function];
        let Some((body, reached)) = &self.linked[call.function] else {
            return Err(if self.is_started[call.function] {
                let message = format!("`{}` calls itself, and recursion is not supported", callee.name);
                error(call.span, message, "use a loop")
            } else {
                error(call.span, format!("calls are nested more than {MOST_NESTED_CALLS} deep"), "merge some functions")
            });
        };
        let most = (self.inlined_before + FEW_INLINED).clamp(MOST_INLINED, 5 * MOST_INLINED);
        if self.inlined <= most {
            self.inlined += (visit::bulk(body) + reached.len()).min(most + 1 - self.inlined);
        }
        if self.inlined > most {
            let message = "with its calls written out, this script is too large";
            return Err(error(call.span, message, "measure a part of it"));
        }
        self.reached.extend(reached);
        let (mut body, flag) = (body.clone(), self.file.declare(None, Type::Bool));
        if exits::replace_returns(&mut body, result, flag, true) {
            exits::skip_after(&mut body, flag);
            before.push(exits::set(flag, false));
        }
        for (&parameter, argument) in callee.parameters.iter().zip(call.arguments) {
            if callee.outputs.contains(&parameter) {
                let misuse = || error(call.span, "an `out` parameter needs a variable", "check the call");
                body.push(match &argument {
                    Expr::Var(id) => Statement::Set(*id, Expr::Var(parameter)),
                    Expr::Field(whole, index) => match **whole {
                        Expr::Var(id) => Statement::SetField(id, *index, Expr::Var(parameter)),
                        _ => return Err(misuse()),
                    },
                    _ => return Err(misuse()),
                });
            }
            before.push(Statement::Set(parameter, argument));
        }
        before.append(&mut body);
        before
            .extend(call.elements.iter().zip(&callee.outputs).map(|(&to, &from)| Statement::Set(to, Expr::Var(from))));
        Ok(())
    }

    /// Numbers the function's variables afresh, and starts its locals at zero, in `body` too.
    fn extract(&self, draft: &Draft, body: &mut Vec<Statement>) -> ScriptFunction {
        let (variables, holes) = (self.file.variables.borrow(), self.file.holes.borrow());
        let is_own = |id: &VarId| draft.variables.contains(&id.0);
        let mut used: BTreeSet<_> =
            draft.variables.clone().map(VarId).filter(|id| variables[id.0].name.is_some()).collect();
        visit::each_read_in(body, &mut |id| _ = used.insert(id));
        visit::each_statement(body, &mut |statement| used.extend(marks::written(statement)));
        used.extend(&draft.outputs);
        let (mut ids, others): (Vec<_>, Vec<_>) = used.into_iter().partition(is_own);
        ids.extend(others);
        let new_ids: BTreeMap<_, _> = ids.iter().enumerate().map(|(index, &id)| (id, VarId(index))).collect();
        let mut program = Program {
            captions: Vec::new(),
            inputs: draft.inputs.iter().map(|id| new_ids[id]).collect(),
            outputs: draft.outputs.iter().map(|id| new_ids[id]).collect(),
            ..Program::default()
        };
        for id in &ids {
            let is_visible = is_own(id) || self.file.initial.contains_key(id);
            program.declare(variables[id.0].name.clone().filter(|_| is_visible), variables[id.0].ty);
        }
        let mut marked = body.clone();
        visit::each_statement_mut(&mut marked, &mut |statement| {
            visit::head_mut(statement).into_iter().for_each(|expr| visit::rename_reads(expr, &mut |id| new_ids[&id]));
            marks::written_mut(statement).iter_mut().for_each(|id| *id = new_ids[id]);
        });
        program.body = marks::without_marks(marked.clone());

        let flow = Flow::of(&program);
        if draft.returns_value && flow.reaches_end && (draft.body.is_empty() || !body.is_empty()) {
            let message = format!("`{}` can reach its end without returning a value", draft.name);
            self.faults.warn(draft.name_span, message, "add a `return` at the end");
        }
        let mut function = ScriptFunction { name: draft.name.clone(), span: draft.span, ..ScriptFunction::default() };
        function.initial.extend(draft.defaults.iter().map(|(id, value)| (new_ids[id], value.clone())));
        let mut zeroed = Vec::new();
        for (index, id) in ids.iter().enumerate() {
            if let Some(Hole::Unknown(reason)) = holes.get(id) {
                function.unknowns.push((VarId(index), reason.clone()));
            } else if let Some(initial) = self.file.initial.get(id) {
                // What another function may have changed has no value that we know.
                let is_kept = self.writers.get(id).is_none_or(|writers| writers.is_subset(&self.reached));
                function.initial.extend(initial.clone().filter(|_| is_kept).map(|value| (VarId(index), value)));
            } else if flow.read_before_set[index] && !draft.parameters.contains(id) {
                zeroed.push(*id);
            }
        }
        let zero = |id: VarId| Statement::Set(id, Expr::Int(0));
        body.splice(0..0, zeroed.iter().copied().map(zero));
        for block in [&mut marked, &mut program.body] {
            block.splice(0..0, zeroed.iter().map(|id| zero(new_ids[id])));
        }
        let callees = self.reached.iter().map(|&index| self.drafts[index].span).collect();
        ScriptFunction { program, marked, callees, has_parameters: true, ..function }
    }
}
