//! Writes a program from ordinary Rust arithmetic on [`Value`]s.
//!
//! Every value carries its bounds, so a comparison that they settle, or a guard that they rule out, writes nothing.
//! Work that is already done where the new statement would stand is reused.

mod arithmetic;
mod control;
mod pieces;
mod roots;
mod rounding;
mod vectors;

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

pub use arithmetic::{Affine, Number};
pub use roots::NewtonRoot;

use crate::base::float::{LARGEST, to_f32};
use crate::base::interval::Interval;
use crate::games::Target;
use crate::program::{CallSet, Expr, Native, Program, Statement, Type, VarId};

/// What the code may use.
#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    pub target: &'static Target,
    /// False leaves only the square root.
    pub natives: bool,
}

impl Abilities {
    pub fn has(self, native: Native) -> bool {
        (self.natives || native == Native::Sqrt) && self.target.spelling(native).is_some()
    }

    /// Without the statement that a call may need.
    pub fn square_root_cost(self) -> u32 {
        if self.has(Native::Sqrt) { self.target.costs.square_root } else { roots::OPERATIONS_OF_A_ROOT }
    }

    /// Whether to call a native for something that plain code can do as well.
    pub fn prefers(self, native: Native) -> bool {
        self.has(native) && !self.target.scripted.contains(&native)
    }
}

/// Equal for values that are computed in the same way from the same sources, even in different builders.
pub type Fingerprint = u64;

fn fingerprint(recipe: impl Hash) -> Fingerprint {
    let mut hasher = DefaultHasher::new();
    recipe.hash(&mut hasher);
    hasher.finish()
}

pub struct Builder {
    pub abilities: Abilities,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    /// Its body is the block that is being written.
    program: Program,
    visible: HashMap<Fingerprint, VarId>,
    /// The keys of `visible` in order, so that a block can withdraw its own.
    defined: Vec<Fingerprint>,
    /// For each variable that holds a negation, what it negates.
    negated: HashMap<VarId, (Atom, Fingerprint)>,
    origins: HashMap<VarId, vectors::Origin>,
    /// How many loops the block is in, which tells a loop from one around it that starts alike.
    depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Atom {
    Constant(f64),
    Variable(VarId),
}

#[derive(Clone, Copy)]
pub struct Value<'b> {
    pub code: &'b Builder,
    /// Holds for every input in range.
    pub range: Interval,
    ty: Type,
    atom: Atom,
    fingerprint: Fingerprint,
}

impl Builder {
    pub fn new(abilities: Abilities) -> Self {
        Self { abilities, state: RefCell::default() }
    }

    /// Goes on from the end of a program that a builder wrote.
    pub fn resuming(abilities: Abilities, program: Program) -> Self {
        Self { abilities, state: RefCell::new(State { program, ..State::default() }) }
    }

    /// An input or an output of the program that was resumed.
    pub fn existing(&self, variable: VarId, range: Interval) -> Value<'_> {
        let ty = self.state.borrow().program.variables[variable.0].ty;
        Value {
            code: self,
            range,
            ty,
            atom: Atom::Variable(variable),
            fingerprint: fingerprint(("existing", variable)),
        }
    }

    /// Gives an output of that program its final value.
    pub fn assign(&self, output: VarId, value: Value) {
        self.state.borrow_mut().program.body.push(Statement::Set(output, value.operand_of(value.ty)));
    }

    /// `identity` tells this input from others when fingerprints are compared.
    pub fn input(&self, name: &str, identity: usize, ty: Type, range: Interval) -> Value<'_> {
        let mut state = self.state.borrow_mut();
        let variable = state.program.declare(Some(name.to_owned()), ty);
        state.program.inputs.push(variable);
        Value { code: self, range, ty, atom: Atom::Variable(variable), fingerprint: fingerprint(("input", identity)) }
    }

    pub fn output(&self, name: &str, ty: Type, value: Value) {
        let value = if ty == Type::Int { value.whole() } else { value };
        let mut state = self.state.borrow_mut();
        let variable = state.program.declare(Some(name.to_owned()), ty);
        state.program.outputs.push(variable);
        state.program.body.push(Statement::Set(variable, value.operand_of(ty)));
    }

    /// Marks all that `write` computes as the work of the call with this number.
    pub fn for_call<'b>(&self, number: usize, write: impl FnOnce() -> Value<'b>) -> Value<'b> {
        let first = self.state.borrow().program.variables.len();
        let value = write();
        let bit = CallSet::from(true).checked_shl(number as u32).unwrap_or(0);
        self.state.borrow_mut().program.variables[first..].iter_mut().for_each(|variable| variable.calls = bit);
        value
    }

    /// The values that have been computed outside any branch.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        self.state.borrow().defined.clone()
    }

    pub fn finish(self) -> Program {
        self.state.into_inner().program
    }

    pub fn float(&self, value: f64) -> Value<'_> {
        let value = if value.is_nan() { 0.0 } else { value.clamp(-LARGEST, LARGEST) };
        self.constant(to_f32(value) + 0.0, Type::Float)
    }

    /// A whole number, which is a float only if it does not fit 32 bits.
    pub fn int(&self, value: f64) -> Value<'_> {
        if value.abs() <= f64::from(i32::MAX) { self.constant(value + 0.0, Type::Int) } else { self.float(value) }
    }

    pub fn truth(&self, value: bool) -> Value<'_> {
        self.constant(f64::from(value), Type::Bool)
    }

    fn constant(&self, value: f64, ty: Type) -> Value<'_> {
        let fingerprint = fingerprint((value.to_bits(), ty));
        Value { code: self, range: Interval::point(value), ty, atom: Atom::Constant(value), fingerprint }
    }

    /// Calls a native, whose arguments the caller has kept inside its domain.
    pub fn native<'b>(&'b self, native: Native, args: &[Value<'b>], range: Interval) -> Value<'b> {
        let operands = args.iter().zip(native.parameters()).map(|(arg, &ty)| arg.operand_of(ty)).collect();
        let sources: Vec<Fingerprint> = args.iter().map(|arg| arg.fingerprint).collect();
        self.compute(fingerprint((native, sources)), native.result(), range, Expr::Native(native, operands))
    }

    fn compute(&self, fingerprint: Fingerprint, ty: Type, range: Interval, expr: Expr) -> Value<'_> {
        let mut state = self.state.borrow_mut();
        let variable = state.visible.get(&fingerprint).copied().unwrap_or_else(|| {
            let variable = state.program.declare(None, self.storage(ty, range));
            state.program.body.push(Statement::Set(variable, expr));
            state.remember(fingerprint, variable);
            variable
        });
        Value { code: self, range, ty, atom: Atom::Variable(variable), fingerprint }
    }

    fn storage(&self, ty: Type, range: Interval) -> Type {
        let fits_short = self.abilities.target.has_short && range.magnitude() <= f64::from(i16::MAX);
        if ty == Type::Int && fits_short { Type::Short } else { ty }
    }
}

impl State {
    fn remember(&mut self, fingerprint: Fingerprint, variable: VarId) {
        self.visible.insert(fingerprint, variable);
        self.defined.push(fingerprint);
    }
}

impl Value<'_> {
    pub fn is_int(self) -> bool {
        self.ty == Type::Int
    }

    pub fn as_constant(self) -> Option<f64> {
        match self.atom {
            Atom::Constant(value) => Some(value),
            Atom::Variable(_) => None,
        }
    }

    /// Replaces the bounds by ones that the caller knows to hold.
    pub fn assume(self, range: Interval) -> Self {
        if self.as_constant().is_some() || range.is_empty() { self } else { Self { range, ..self } }
    }

    /// Gives a temporary the user's name for it.
    pub fn suggest_name(self, name: &str) {
        if let Atom::Variable(variable) = self.atom {
            self.code.state.borrow_mut().program.variables[variable.0].name.get_or_insert_with(|| name.to_owned());
        }
    }

    /// The value as it is written where a `ty` is wanted.
    fn operand_of(self, ty: Type) -> Expr {
        match (self.atom, ty) {
            (Atom::Variable(variable), _) => Expr::Var(variable),
            (Atom::Constant(value), Type::Float) => Expr::Float(value as f32),
            (Atom::Constant(value), Type::Bool) => Expr::Bool(value != 0.0),
            (Atom::Constant(value), _) => Expr::Int(value as i32),
        }
    }
}
