//! What the functions of one file share: their variables, each other's signatures, and the script's own variables.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::faults::{Reading, error, is_deferred};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, Type, VarId, Variable};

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
    /// A test, and the values for when it holds and when it fails.
    Choice([Expr; 3]),
    Unknown(Diagnostic),
}

#[derive(Clone)]
pub struct OwnCall {
    pub function: usize,
    /// `None` for a parameter that has no maths.
    pub arguments: Vec<Option<Expr>>,
    /// Where the elements of a returned array go.
    pub elements: Vec<VarId>,
    pub span: Span,
}

/// A type is `None` if it has no maths.
pub struct Signature {
    pub function: usize,
    /// Each with its default.
    pub parameters: Vec<(Option<Type>, Option<Expr>)>,
    pub returns: Option<Type>,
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

    pub fn signature(&self, name: &str) -> Option<&Signature> {
        self.signatures.get(&name.to_ascii_lowercase())
    }

    /// Reads the arguments of a call to one of the file's own functions.
    pub fn call<A>(
        &self,
        signature: &Signature,
        given: Vec<A>,
        span: Span,
        read: impl Fn(Type, A) -> Reading<Expr>,
    ) -> Reading<OwnCall> {
        let wrong_count = || {
            let help = format!("the function has {} parameters", signature.parameters.len());
            error(span, "this call has the wrong number of arguments", help)
        };
        if given.len() > signature.parameters.len() {
            return Err(wrong_count());
        }
        let mut given = given.into_iter();
        let arguments = signature.parameters.iter().map(|(ty, default)| match (*ty, given.next()) {
            (None, _) => Ok(None),
            (Some(ty), Some(argument)) => self.or_unknown(read(ty, argument), ty).map(Some),
            (Some(_), None) => default.clone().map(Some).ok_or_else(wrong_count),
        });
        let arguments = arguments.collect::<Reading<_>>()?;
        Ok(OwnCall { function: signature.function, arguments, elements: Vec::new(), span })
    }
}
