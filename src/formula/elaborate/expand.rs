//! Runs routines to build a graph, inlining each call. Calls go on a list of frames, so any depth is safe.

use std::collections::HashMap;
use std::ptr;

use super::nodes::Nodes;
use super::recipes::RECIPES;
use super::routine::{Action, Definitions, Routine, RoutineKind, StackStep};
use super::value::{Expansion, Operand};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::formula::syntax::plain_text;
use crate::formula::syntax::tree::Operation;
use crate::formula::{Builtin, Op};

/// The most distinct operations in one function.
pub const MAX_NODES: usize = 20_000;

pub struct Expander<'a> {
    pub nodes: Nodes,
    library: &'a Definitions<'a>,
    constants: HashMap<*const Routine, Expansion>,
    operands: Vec<Operand>,
    calls: Vec<Inlining<'a>>,
}

struct Frame<'a> {
    code: std::slice::Iter<'a, StackStep>,
    slots: Vec<Operand>,
    /// The variables that have been bound, and not closed.
    bound: Vec<Operand>,
    /// What its code's indices point into.
    routines: &'a [Routine],
    /// Inside a routine from another source, the call of it. That stands for every place in the routine.
    outer_call: Option<Span>,
}

/// A call that is being inlined.
struct Inlining<'a> {
    routine: &'a Routine,
    span: Span,
    caller: Frame<'a>,
}

impl<'a> Expander<'a> {
    pub fn new(library: &'a Definitions) -> Self {
        Self { nodes: Nodes::default(), library, constants: HashMap::new(), operands: Vec::new(), calls: Vec::new() }
    }

    /// Runs `code` with `arguments` in its first slots, and gives all of its slots.
    pub fn run(&mut self, code: &'a [StackStep], arguments: &[Operand]) -> Result<Vec<Operand>, Diagnostic> {
        let mut frame = Frame {
            code: code.iter(),
            slots: arguments.to_vec(),
            bound: Vec::new(),
            routines: &self.library.routines,
            outer_call: None,
        };
        loop {
            if let Some(instruction) = frame.code.next() {
                self.check_size(self.calls.first().map_or(instruction.span, |call| call.span))?;
                self.step(instruction, &mut frame).map_err(|error| self.name_the_call(error))?;
            } else if let Some(call) = self.calls.pop() {
                let value = self.result(call.routine, &frame.slots)?;
                self.operands.push(Operand { value, span: call.span });
                frame = call.caller;
            } else {
                return Ok(frame.slots);
            }
        }
    }

    /// Runs the code of one expression.
    pub fn run_expression(&mut self, code: &'a [StackStep], arguments: &[Operand]) -> Result<Operand, Diagnostic> {
        Ok(self.run(code, arguments)?.swap_remove(arguments.len()))
    }

    fn check_size(&self, place: Span) -> Result<(), Diagnostic> {
        if self.nodes.graph.borrow().len() > MAX_NODES {
            let message = format!("the function has over {MAX_NODES} operations once its calls are written out");
            return Err(Diagnostic::error(message).at(place).help("simplify it, or split it into several functions"));
        }
        self.library.count_work(place)
    }

    /// A helper's types depend on its arguments, so the fault may lie with the call.
    fn name_the_call(&self, error: Diagnostic) -> Diagnostic {
        match self.calls.first() {
            Some(call) => {
                error.help(format!("this is reached from `{}`", plain_text(call.span.of(self.library.source))))
            }
            None => error,
        }
    }

    fn step(&mut self, instruction: &StackStep, frame: &mut Frame<'a>) -> Result<(), Diagnostic> {
        let span = frame.outer_call.unwrap_or(instruction.span);
        let value = match &instruction.action {
            Action::Operation(operation) => self.operation(operation, span)?,
            Action::Spatial(function, count) => {
                let operands = self.operands.split_off(self.operands.len() - count);
                self.nodes.call(*function, &operands, span)?.value
            }
            Action::Load(slot) => frame.slots[*slot].value.clone(),
            Action::Store(ty) => {
                let [operand] = self.take();
                frame.slots.push(Operand { value: operand.declared(*ty)?, span });
                return Ok(());
            }
            Action::Recipe(index) => return self.enter((&RECIPES.routines, *index), span, true, frame),
            Action::Inline(index) => {
                let callee = &frame.routines[*index];
                let is_outer = frame.outer_call.is_some() || *index < self.library.first_own;
                let is_outer = is_outer || matches!(callee.kind, RoutineKind::Table);
                match self.constants.get(&ptr::from_ref(callee)) {
                    Some(value) => value.clone(),
                    None => return self.enter((frame.routines, *index), span, is_outer, frame),
                }
            }
            Action::Bind(binder) => {
                let ends = self.take();
                frame.bound.push(self.nodes.variable(*binder, ends, span)?);
                return Ok(());
            }
            Action::LoadBound(depth) => frame.bound[*depth].value.clone(),
            Action::Close(binder) => {
                let ([body], variable) = (self.take(), frame.bound.pop().expect("it was bound"));
                self.nodes.close(*binder, body, variable, span)?.value
            }
        };
        self.operands.push(Operand { value, span });
        Ok(())
    }

    fn enter(
        &mut self,
        (routines, index): (&'a [Routine], usize),
        span: Span,
        is_outer: bool,
        frame: &mut Frame<'a>,
    ) -> Result<(), Diagnostic> {
        let (callee, outer_call) = (&routines[index], is_outer.then_some(span));
        let arguments = self.operands.drain(self.operands.len() - callee.parameters.len()..);
        let slots = arguments
            .zip(&callee.parameters)
            .map(|(argument, (_, ty))| Ok(Operand { span: argument.span, value: argument.declared(*ty)? }))
            .collect::<Result<_, Diagnostic>>()?;
        let caller = std::mem::replace(
            frame,
            Frame { code: callee.code.iter(), slots, bound: Vec::new(), routines, outer_call },
        );
        self.calls.push(Inlining { routine: callee, span, caller });
        Ok(())
    }

    fn result(&mut self, routine: &Routine, slots: &[Operand]) -> Result<Expansion, Diagnostic> {
        let last = &slots[slots.len() - 1].value;
        Ok(match &routine.kind {
            RoutineKind::Helper | RoutineKind::Table => last.clone(),
            RoutineKind::Constant => self.constants.entry(routine).or_insert(last.clone()).clone(),
            RoutineKind::Function(outputs) => {
                let outputs = outputs.iter().map(|(name, slot)| Ok((name.clone(), slots[*slot].lone()?.clone())));
                Expansion::Outputs(outputs.collect::<Result<_, Diagnostic>>()?)
            }
        })
    }

    fn operation(&mut self, operation: &Operation, span: Span) -> Result<Expansion, Diagnostic> {
        let result = match operation {
            Operation::Literal(literal, ty) => self.nodes.leaf(Op::Literal(literal.clone()), *ty, span).at(span),
            Operation::Field(name) => {
                let [owner] = self.take();
                return owner.field(name);
            }
            Operation::And | Operation::Or => {
                let operands = self.take();
                self.nodes.logic(matches!(operation, Operation::Or), operands, span)?
            }
            Operation::Apply(op, count) => {
                let operands = self.operands.split_off(self.operands.len() - count);
                match op {
                    Op::Call(Builtin::Min | Builtin::Max) => {
                        operands[1..].iter().try_fold(operands[0].clone(), |best, next| {
                            self.nodes.apply(op, &[best, next.clone()], span)
                        })?
                    }
                    _ => self.nodes.apply(op, &operands, span)?,
                }
            }
        };
        Ok(result.value)
    }

    fn take<const COUNT: usize>(&mut self) -> [Operand; COUNT] {
        let mut operands = self.operands.drain(self.operands.len() - COUNT..);
        std::array::from_fn(|_| operands.next().expect("operands come before their operator"))
    }
}
