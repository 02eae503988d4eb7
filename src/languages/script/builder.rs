//! Assembles a program from a flat list of lines: pairs up the blocks, and tracks which names are in scope.

use std::collections::HashMap;
use std::mem;
use std::ops::Range;

use super::RETURNED;
use super::faults::{Reading, error, unknown};
use super::file::{Formal, Hole, Meaning, OwnCall, Signature, SymbolTable};
use super::value::Typed;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, Statement, Type, VarId, marks};

/// Bounds the depth of recursion in every later stage. Each `elseif` is one level.
pub const MOST_NESTED_BLOCKS: usize = 250;

pub struct DraftBuilder<'a> {
    pub file: &'a SymbolTable,
    /// The statements of the innermost open block.
    pub body: Vec<Statement>,
    pub draft: Draft,
    /// The states whose functions a call looks for first, in lower case and from the nearest.
    pub states: Vec<String>,
    /// By lower-case name.
    names: HashMap<String, Meaning>,
    open: Vec<OpenBlock>,
}

/// A function before its calls are inlined. Its variables are the file's.
#[derive(Default)]
pub struct Draft {
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    /// With marks.
    pub body: Vec<Statement>,
    pub variables: Range<usize>,
    pub parameters: Vec<VarId>,
    /// What a parameter holds if its argument is left out.
    pub defaults: Vec<(VarId, Expr)>,
    pub inputs: Vec<VarId>,
    pub outputs: Vec<VarId>,
    pub returns_value: bool,
}

struct OpenBlock {
    kind: BlockKind,
    condition: Expr,
    span: Span,
    /// Whether it began with `elseif`, so that its end also ends the block around it.
    is_chained: bool,
    /// The statements before it.
    outer: Vec<Statement>,
    /// The names that leave scope with it.
    names: Vec<String>,
}

enum BlockKind {
    If,
    /// Holds the first arm.
    Else(Vec<Statement>),
    While,
}

impl<'a> DraftBuilder<'a> {
    pub fn new(file: &'a SymbolTable) -> Self {
        let first = file.variables.borrow().len();
        let draft = Draft { variables: first..first, ..Draft::default() };
        Self { file, body: Vec::new(), draft, states: Vec::new(), names: HashMap::new(), open: Vec::new() }
    }

    /// Declares a name for the rest of the function. One with no type has no maths.
    pub fn declare(&mut self, name: &str, ty: Option<Type>, span: Span) -> Reading<Meaning> {
        if self.names.contains_key(&name.to_ascii_lowercase()) {
            return Err(error(span, format!("`{name}` is already declared"), "rename one; letter case is ignored"));
        }
        let meaning = ty.map(|ty| self.file.declare(Some(name), ty));
        self.names.insert(name.to_ascii_lowercase(), meaning);
        Ok(meaning)
    }

    pub fn declare_in_block(&mut self, name: &str, ty: Option<Type>, span: Span) -> Reading<Meaning> {
        let meaning = self.declare(name, ty, span)?;
        if let Some(block) = self.open.last_mut() {
            block.names.push(name.to_ascii_lowercase());
        }
        Ok(meaning)
    }

    pub fn add_parameter(&mut self, variables: &[VarId], formal: &Formal) {
        self.draft.parameters.extend(variables);
        if formal.is_out {
            self.draft.outputs.extend(variables)
        } else {
            self.draft.inputs.extend(variables)
        }
        if let Some(Ok(default)) = &formal.default {
            self.draft.defaults.extend(variables.iter().map(|&id| (id, default.clone())));
        }
    }

    /// Whether a variable is the function's, and not the script's.
    pub fn is_own(&self, id: VarId) -> bool {
        id.0 >= self.draft.variables.start
    }

    pub fn signature(&self, name: &str) -> Option<&'a Signature> {
        let name = name.to_ascii_lowercase();
        let in_states = self.states.iter().map(|state| format!("{state}.{name}"));
        in_states.chain([name.clone()]).find_map(|name| self.file.signatures.get(&name))
    }

    pub fn declare_returned(&mut self, ty: Type) -> VarId {
        let id = self.file.declare(Some(RETURNED), ty);
        self.draft.outputs.push(id);
        self.draft.returns_value = true;
        id
    }

    fn hide(&mut self, name: &str) {
        self.names.remove(&name.to_ascii_lowercase());
    }

    /// From here on, the name holds something that we cannot follow.
    pub fn forget(&mut self, name: &str) {
        self.names.insert(name.to_ascii_lowercase(), None);
    }

    fn lookup(&self, name: &str) -> Option<Meaning> {
        let name = name.to_ascii_lowercase();
        self.names.get(&name).or(self.file.members.get(&name)).copied()
    }

    pub fn find(&self, name: &str) -> Option<VarId> {
        self.lookup(name).flatten()
    }

    pub fn meaning(&self, name: &str, span: Span) -> Reading<Meaning> {
        let is_object = ["self", "parent", "super", "none"].iter().any(|word| word.eq_ignore_ascii_case(name));
        let help = "check its spelling, or declare it earlier in the function";
        let meaning = self.lookup(name).or((self.file.may_inherit || is_object).then_some(None));
        meaning.ok_or_else(|| error(span, format!("`{name}` is not declared here"), help))
    }

    pub fn require(&self, name: &str, span: Span) -> Reading<VarId> {
        self.meaning(name, span)?.ok_or_else(|| unknown(span, &format!("what `{name}` holds")))
    }

    pub fn type_of(&self, id: VarId) -> Type {
        self.file.variables.borrow()[id.0].ty
    }

    pub fn value_of(&self, id: VarId, span: Span) -> Typed {
        let ty = self.type_of(id);
        Typed { ty: if ty == Type::Short { Type::Int } else { ty }, expr: Expr::Var(id), span }
    }

    pub fn push(&mut self, statement: Statement, span: Span) {
        self.body.extend([marks::mark(span), statement]);
    }

    /// Makes a call, and drops its result.
    pub fn run(&mut self, call: OwnCall, returns: Type, is_certain: bool) {
        let span = call.span;
        let result = self.file.hole(None, returns, Hole::Call(call));
        let mut statement = Statement::Set(result, Expr::Var(result));
        if !is_certain {
            let test = self.file.hole(None, Type::Bool, Hole::Unknown(unknown(span, "whether this call is made")));
            statement = Statement::If(Expr::Var(test), vec![statement], Vec::new());
        }
        self.push(statement, span);
    }

    pub fn is_in_block(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn is_in_else(&self) -> bool {
        matches!(self.open.last(), Some(OpenBlock { kind: BlockKind::Else(_), .. }))
    }

    pub fn begin_if(&mut self, condition: Expr, span: Span) -> Reading<()> {
        self.begin(BlockKind::If, condition, span, false)
    }

    pub fn begin_while(&mut self, condition: Expr, span: Span) -> Reading<()> {
        self.begin(BlockKind::While, condition, span, false)
    }

    /// Follows [`Self::begin_else`], to make an `elseif`.
    pub fn chain_if(&mut self, condition: Expr, span: Span) -> Reading<()> {
        self.begin(BlockKind::If, condition, span, true)
    }

    pub fn begin_else(&mut self, span: Span) -> Reading<()> {
        let Some(block @ OpenBlock { kind: BlockKind::If, .. }) = self.open.last_mut() else {
            return Err(error(span, "there is no open `if` for this to continue", "check the blocks above it"));
        };
        block.kind = BlockKind::Else(mem::take(&mut self.body));
        mem::take(&mut block.names).iter().for_each(|name| self.hide(name));
        Ok(())
    }

    pub fn end_if(&mut self, span: Span) -> Reading<()> {
        while self.end(false, span)? {}
        Ok(())
    }

    pub fn end_while(&mut self, span: Span) -> Reading<()> {
        self.end(true, span).map(drop)
    }

    fn begin(&mut self, kind: BlockKind, condition: Expr, span: Span, is_chained: bool) -> Reading<()> {
        if self.open.len() == MOST_NESTED_BLOCKS {
            return Err(too_deep(span));
        }
        self.body.push(marks::mark(span));
        let outer = mem::take(&mut self.body);
        self.open.push(OpenBlock { kind, condition, span, is_chained, outer, names: Vec::new() });
        Ok(())
    }

    /// Returns whether the block was chained to another.
    fn end(&mut self, is_loop: bool, span: Span) -> Reading<bool> {
        let Some(block) = self.open.pop_if(|block| matches!(block.kind, BlockKind::While) == is_loop) else {
            let opener = if is_loop { "while" } else { "if" };
            let message = format!("there is no open `{opener}` for this to end");
            return Err(error(span, message, "check the blocks above it"));
        };
        block.names.iter().for_each(|name| self.hide(name));
        // The test runs again after each pass.
        self.body.extend(is_loop.then(|| marks::mark(block.span)));
        let body = mem::replace(&mut self.body, block.outer);
        self.body.push(match block.kind {
            BlockKind::If => Statement::If(block.condition, body, Vec::new()),
            BlockKind::Else(then) => Statement::If(block.condition, then, body),
            BlockKind::While => Statement::While(block.condition, body),
        });
        Ok(block.is_chained)
    }

    pub fn finish(self) -> Reading<Draft> {
        if let Some(block) = self.open.last() {
            return Err(error(block.span, "this block never ends", "add its `endif` or `endwhile`"));
        }
        let variables = self.draft.variables.start..self.file.variables.borrow().len();
        Ok(Draft { body: self.body, variables, ..self.draft })
    }
}

pub fn too_deep(span: Span) -> Diagnostic {
    error(span, format!("blocks are nested more than {MOST_NESTED_BLOCKS} deep"), "split the script into smaller ones")
}
