//! The one form of a script that lowering builds, emitters print, readers return and the machine runs.

pub(crate) mod evaluate;
pub(crate) mod flow;
pub(crate) mod interpret;
pub(crate) mod marks;
mod native;
pub mod optimise;
mod slice;
pub(crate) mod visit;

pub use native::Native;

use crate::base::float::Width;
use crate::base::graph::{Comparison, Scalar};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub variables: Vec<Variable>,
    pub inputs: Vec<VarId>,
    pub outputs: Vec<VarId>,
    pub body: Vec<Statement>,
    /// Once variables are allocated: the value or test of each statement that starts the work of some calls, in order.
    pub captions: Vec<(Expr, CallSet)>,
    /// Variables and literals are f64, so a cast is free. A native's arguments are rounded to f32. Each step is rounded
    /// to f32 or else to f64, and the program must be right both ways.
    pub is_wide: bool,
}

/// A bit for each of the first 64 calls that the search made a choice for.
pub type CallSet = u64;

/// An index into [`Program::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VarId(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// `None` for a temporary that the emitter has yet to name.
    pub name: Option<String>,
    pub ty: Type,
    /// Those that it holds a step of.
    pub calls: CallSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Float,
    /// 32 bits.
    Int,
    /// 16 bits when stored, and an `Int` in arithmetic. Only MWScript has it.
    Short,
    Bool,
    /// This and the next two are structs, which only a target with vectors has.
    Vector,
    Rotator,
    Quat,
}

impl From<Scalar> for Type {
    fn from(ty: Scalar) -> Self {
        match ty {
            Scalar::Float => Self::Float,
            Scalar::Int => Self::Int,
            Scalar::Bool => Self::Bool,
        }
    }
}

impl Type {
    /// The names of a struct's fields. Other types have none.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Float | Self::Int | Self::Short | Self::Bool => &[],
            Self::Vector => &["X", "Y", "Z"],
            Self::Rotator => &["Pitch", "Yaw", "Roll"],
            Self::Quat => &["X", "Y", "Z", "W"],
        }
    }

    pub fn is_struct(self) -> bool {
        !self.fields().is_empty()
    }

    /// How many numbers it holds.
    pub fn width(self) -> usize {
        self.fields().len().max(1)
    }

    /// The type of each number that it holds.
    pub fn scalar(self) -> Self {
        match self {
            Self::Vector | Self::Quat => Self::Float,
            Self::Rotator => Self::Int,
            scalar => scalar,
        }
    }

    /// The type of arithmetic on this type and another.
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (whole, _) | (_, whole) if whole.is_struct() => whole,
            (Self::Float, _) | (_, Self::Float) => Self::Float,
            _ => Self::Int,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// Converts the value to the variable's type. A number fills each field of a struct.
    Set(VarId, Expr),
    /// Changes one field of a struct. Lowering writes an [`Expr::Pack`] instead, which the optimiser understands.
    SetField(VarId, usize, Expr),
    /// Turns the three unit vectors by a rotator, with `Rotate` or `Unrotate`. Only hand-written scripts have it.
    SetAxes([VarId; 3], Native, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    While(Expr, Vec<Statement>),
    /// Ends the run. A value is stored in the variable, which stands for the function's result.
    Return(Option<(VarId, Expr)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Float(f32),
    /// Only in a wide program, which is never optimised.
    Double(f64),
    Int(i32),
    Bool(bool),
    Var(VarId),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Integer arithmetic when both sides are integers. Otherwise an integer side becomes a float, at no cost.
    /// On a struct it works field by field, and a number on the other side goes with each field.
    Arithmetic(Operator, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// The right side is evaluated only when it is needed.
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Cast(Type, Box<Expr>),
    Native(Native, Vec<Expr>),
    /// One field of a struct, at no cost.
    Field(Box<Expr>, usize),
    /// A struct made from its fields. Once a program is legalised, they are all literals.
    Pack(Type, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Program {
    /// The ways in which its game may round each step, the likeliest first.
    pub fn step_widths(&self) -> &'static [Width] {
        if self.is_wide { &[Width::Single, Width::Double] } else { &[Width::Single] }
    }

    pub fn declare(&mut self, name: Option<String>, ty: Type) -> VarId {
        self.variables.push(Variable { name, ty, calls: 0 });
        VarId(self.variables.len() - 1)
    }

    /// The type of an expression's value, which is never `Short`.
    pub fn type_of(&self, expr: &Expr) -> Type {
        let ty = match expr {
            Expr::Float(_) | Expr::Double(_) => Type::Float,
            Expr::Int(_) => Type::Int,
            Expr::Var(id) => self.variables[id.0].ty,
            Expr::Negate(operand) => self.type_of(operand),
            Expr::Arithmetic(_, left, right) => self.type_of(left).with(self.type_of(right)),
            Expr::Bool(_) | Expr::Not(_) | Expr::Compare(..) | Expr::And(..) | Expr::Or(..) => Type::Bool,
            Expr::Cast(ty, _) | Expr::Pack(ty, _) => *ty,
            Expr::Field(whole, _) => self.type_of(whole).scalar(),
            Expr::Native(native, _) => native.result(),
        };
        if ty == Type::Short { Type::Int } else { ty }
    }
}
