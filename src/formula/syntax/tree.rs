//! A source as it was written, with no name looked up and no type checked.

use crate::base::diagnostic::Span;
use crate::base::graph::Scalar;
use crate::formula::{Literal, Op, OutOfRange, Tolerance};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub enum Definition {
    Binding(BindingSyntax),
    Function(FnSyntax),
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
