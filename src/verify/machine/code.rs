//! The register code that the machine runs. Every type is settled, and every conversion is spelled out.

use crate::base::graph::Comparison;
use crate::program::{Native, Operator, Type};

/// Variables come first, in the order that they have in the program. A struct takes one for each field.
pub type Register = usize;

#[derive(Debug)]
pub struct RegisterCode {
    /// The bits that each register starts with: poison for a variable, and the value for a constant.
    pub initial: Vec<u32>,
    /// The same for the floats of a wide program, and empty for any other.
    pub doubles: Vec<f64>,
    /// The registers that variables take.
    pub variable_count: usize,
    pub inputs: Vec<(Register, Type)>,
    pub outputs: Vec<(Register, Type)>,
    pub body: Vec<Instruction>,
    /// The constants that something is tested for equality with.
    pub singled_out: Vec<f64>,
}

#[derive(Debug)]
pub enum Instruction {
    /// Fills a temporary. Idle lanes get values that nothing reads.
    Compute(Register, Computation),
    /// Calls a native that takes a struct. Arguments past its own are ignored.
    Spatial {
        result: Register,
        native: Native,
        arguments: [Register; 3],
    },
    /// Copies the active lanes alone.
    Store {
        to: Register,
        from: Register,
    },
    /// Charges this many operations.
    Count(u32),
    If {
        condition: Register,
        then: Vec<Instruction>,
        otherwise: Vec<Instruction>,
    },
    While(Loop),
    Return,
}

#[derive(Debug)]
pub struct Loop {
    /// Computes `condition`.
    pub test: Vec<Instruction>,
    pub condition: Register,
    pub body: Vec<Instruction>,
    /// The variables that a pass may change.
    pub state: Vec<Register>,
}

/// A register holds the bits of an f32 or of an i32, or in a wide program an f64. A bool is the integer 0 or 1.
#[derive(Clone, Copy, Debug)]
pub enum Computation {
    Copy(Register),
    Float(Operator, Register, Register),
    Int(Operator, Register, Register),
    CompareFloats(Comparison, Register, Register),
    CompareInts(Comparison, Register, Register),
    NegateFloat(Register),
    IntToFloat(Register),
    FloatToInt(Register),
    IntToShort(Register),
    /// Arguments past the native's own are ignored.
    Native(Native, [Register; 3]),
}
