//! What the functions of one file share: their variables, each other's signatures, and the script's own variables.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::faults::{Reading, error, is_deferred};
use super::places::DataShape;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, Statement, Type, VarId, Variable};

/// A name's variable, or `None` if it holds something that has no maths, such as text or an object.
pub type Meaning = Option<VarId>;

#[derive(Default)]
pub struct SymbolTable {
    /// One table serves every function, so that a call is inlined with no renaming.
    pub variables: RefCell<Vec<Variable>>,
    pub holes: RefCell<BTreeMap<VarId, Hole>>,
    /// Properties, class variables and constants, by lower-case name.
    pub members: HashMap<String, Meaning>,
    /// Has every member, with its starting value if the text gives one.
    pub initial: BTreeMap<VarId, Option<Expr>>,
    /// By lower-case name.
    pub signatures: HashMap<String, Signature>,
    /// Whether a name that nothing declares may belong to a parent script.
    pub may_inherit: bool,
}

/// What a variable stands for, if no statement sets it.
#[derive(Clone)]
pub enum Hole {
    Call(OwnCall),
    /// Statements that set it.
    Block(Vec<Statement>),
    Unknown(Diagnostic),
}

#[derive(Clone)]
pub struct OwnCall {
    pub function: usize,
    /// One for each variable among the parameters.
    pub arguments: Vec<Expr>,
    /// Where the parts of a returned array or struct go.
    pub elements: Vec<VarId>,
    pub span: Span,
}

pub struct Signature {
    pub function: usize,
    pub parameters: Vec<Formal>,
    pub returns: DataShape,
}

/// A parameter, as its function declares it.
pub struct Formal {
    pub name: String,
    pub layout: DataShape,
    /// For each of its variables, if the argument may be left out.
    pub default: Option<Reading<Expr>>,
    pub is_out: bool,
}

impl SymbolTable {
    pub fn declare(&self, name: Option<&str>, ty: Type) -> VarId {
        let mut variables = self.variables.borrow_mut();
        variables.push(Variable { name: name.map(str::to_owned), ty, calls: 0 });
        VarId(variables.len() - 1)
    }

    pub fn add_member(&mut self, name: &str, ty: Option<Type>, initial: Option<Expr>) {
        let id = ty.map(|ty| self.declare(Some(name), ty));
        self.members.insert(name.to_ascii_lowercase(), id);
        self.initial.extend(id.map(|id| (id, initial)));
    }

    pub fn hole(&self, name: Option<&str>, ty: Type, hole: Hole) -> VarId {
        let id = self.declare(name, ty);
        self.holes.borrow_mut().insert(id, hole);
        id
    }

    /// A value that takes statements to work out. They run each time that it is read.
    pub fn computed(&self, ty: Type, statements: impl FnOnce(VarId) -> Vec<Statement>) -> Expr {
        let result = self.declare(None, ty);
        let block = Hole::Block(statements(result));
        self.holes.borrow_mut().insert(result, block);
        Expr::Var(result)
    }

    /// An operation on integers that reads its operands more than once.
    pub fn of_integers(&self, [a, b]: [Expr; 2], operation: fn(&Expr, &Expr) -> Expr) -> Expr {
        let [first, second] = [(); 2].map(|()| self.declare(None, Type::Int));
        let value = operation(&Expr::Var(first), &Expr::Var(second));
        self.computed(Type::Int, |result| {
            vec![Statement::Set(first, a), Statement::Set(second, b), Statement::Set(result, value)]
        })
    }

    /// Puts off the fault of a value that cannot be known, until a result is found to depend on it.
    pub fn or_unknown(&self, reading: Reading<Expr>, ty: Type) -> Reading<Expr> {
        match reading {
            Err(fault) if is_deferred(&fault) => Ok(Expr::Var(self.hole(None, ty, Hole::Unknown(fault)))),
            reading => reading,
        }
    }

    /// Fails if the name is taken.
    pub fn add_signature(&mut self, name: &str, span: Span, signature: Signature, is_built_in: bool) -> Reading<()> {
        let is_taken = self.signatures.insert(name.to_ascii_lowercase(), signature).is_some() || is_built_in;
        if is_taken { Err(error(span, format!("the name `{name}` is taken"), "rename the function")) } else { Ok(()) }
    }

    /// Reads the arguments of a call to one of the file's own functions.
    pub fn call<A>(
        &self,
        signature: &Signature,
        given: Vec<Option<A>>,
        span: Span,
        read: impl Fn(&Formal, A) -> Reading<Vec<Expr>>,
    ) -> Reading<OwnCall> {
        let wrong_count = || {
            let help = format!("the function has {} parameters", signature.parameters.len());
            error(span, "this call has the wrong number of arguments", help)
        };
        if given.len() > signature.parameters.len() {
            return Err(wrong_count());
        }
        let (mut given, mut arguments) = (given.into_iter(), Vec::new());
        for formal in &signature.parameters {
            let types = formal.layout.types();
            // An `out` parameter needs somewhere to go.
            let of_default = |value: &Expr, ty: Type| match formal.is_out {
                true => self.computed(ty, |held| vec![Statement::Set(held, value.clone())]),
                false => value.clone(),
            };
            let values = match (given.next().flatten(), formal.default.clone()) {
                _ if types.is_empty() => continue,
                (Some(argument), _) => read(formal, argument),
                (None, Some(default)) => default.map(|value| types.iter().map(|&ty| of_default(&value, ty)).collect()),
                (None, None) => Err(wrong_count()),
            };
            match values {
                Ok(values) => arguments.extend(values),
                Err(fault) => {
                    for ty in types {
                        arguments.push(self.or_unknown(Err(fault.clone()), ty)?);
                    }
                }
            }
        }
        Ok(OwnCall { function: signature.function, arguments, elements: Vec::new(), span })
    }
}
