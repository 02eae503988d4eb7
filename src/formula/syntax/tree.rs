//! A source as it was written, with no name looked up and no type checked.

use crate::base::diagnostic::Span;
use crate::base::graph::Scalar;
use crate::base::table::Interpolation;
use crate::formula::{Binder, Literal, Op, OutOfRange, Tolerance};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub enum Definition {
    Binding(BindingSyntax),
    Function(FnSyntax),
    Table(TableSyntax),
}

impl Definition {
    pub fn name(&self) -> &Name {
        match self {
            Self::Binding(binding) => &binding.name,
            Self::Function(function) => &function.name,
            Self::Table(table) => &table.name,
        }
    }
}

#[derive(Debug, Default)]
pub struct FileSyntax {
    /// Their paths, without the quotes.
    pub imports: Vec<Name>,
    pub definitions: Vec<Definition>,
}

#[derive(Debug)]
pub struct TableSyntax {
    pub name: Name,
    pub interpolation: Interpolation,
    /// Of the file that has its rows, unless they are written out.
    pub path: Option<Name>,
    pub rows: Vec<Span>,
}

#[derive(Debug)]
pub struct FnSyntax {
    pub name: Name,
    pub docs: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub within: Option<Tolerance>,
    pub condition: Option<Expression>,
    /// The short form is one `out`, named `result`.
    pub body: Vec<BindingSyntax>,
}

/// A `let` or an `out`.
#[derive(Debug)]
pub struct BindingSyntax {
    pub is_output: bool,
    pub name: Name,
    /// Only a helper has these.
    pub parameters: Option<Vec<Parameter>>,
    pub ty: Option<Name>,
    pub value: Expression,
    pub within: Option<Tolerance>,
    /// What a script's header quotes: the statement, or the expression alone in the short form.
    pub span: Span,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Option<Name>,
    pub range: Option<[Expression; 2]>,
    pub clauses: Vec<Clause>,
}

/// What may follow an input's range.
#[derive(Debug)]
pub struct Clause {
    pub kind: ClauseKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ClauseKind {
    Exact(Vec<Expression>),
    OutOfRange(OutOfRange),
}

/// Terms in postfix order, so that nothing recurses over a long formula.
#[derive(Debug)]
pub struct Expression {
    pub terms: Vec<Term>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Term {
    pub kind: TermKind,
    /// Covers the operands too.
    pub span: Span,
}

#[derive(Debug)]
pub enum TermKind {
    Name(Name),
    /// A function and how many arguments it is given.
    Call(Name, usize),
    Operation(Operation),
    /// Follows the ends of a range, and names a variable for the terms up to the `Close` that matches it.
    Bind(Binder, Name),
    Close(Binder),
}

impl Expression {
    /// The names of values that no `sum`, `product` or `solve` in it gives, once for each use.
    pub fn free_names(&self) -> impl Iterator<Item = &Name> {
        let mut bound: Vec<&str> = Vec::new();
        self.terms.iter().filter_map(move |term| {
            match &term.kind {
                TermKind::Name(name) if !bound.contains(&name.text.as_str()) => return Some(name),
                TermKind::Bind(_, name) => bound.push(&name.text),
                TermKind::Close(_) => _ = bound.pop(),
                _ => {}
            }
            None
        })
    }
}

/// A term that means the same in every scope.
#[derive(Clone, Debug)]
pub enum Operation {
    Literal(Literal, Scalar),
    /// An operation of the graph and how many operands it takes.
    Apply(Op, usize),
    And,
    Or,
    Field(Name),
}
