//! Runs a program in f32, as an engine would, on many inputs at a time, and counts its operations.

mod code;
mod compile;
mod execute;
mod lanes;
mod natives;
mod spatial;
mod trap;
mod wide;

pub use spatial::{LEAST_SQUARED_LENGTH, UNITS_PER_ENTRY};
pub use trap::Trap;

use crate::base::float::Width;
use crate::games::Costs;
use crate::program::Program;
use code::RegisterCode;
use execute::Chunk;
use lanes::LANES;
use spatial::Sines;

/// A loop that is still running after this many operations counts as endless.
pub const OPERATION_LIMIT: u32 = 1_000_000;

/// How a float becomes an integer in an assignment or a cast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rounding {
    #[default]
    Truncate,
    Floor,
    /// Ties go to the even integer.
    Nearest,
}

#[derive(Debug)]
pub struct Machine {
    code: RegisterCode,
    rounding: Rounding,
    sines: Sines,
    width: Width,
}

/// What happened, with one entry in each column for each input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    /// One column for each of the program's outputs, or for each field of one.
    pub outputs: Vec<Vec<f64>>,
    pub operations: Vec<u32>,
    /// A hash of the decisions that `if`, `while`, `&&` and `||` took.
    pub branches: Vec<u32>,
    /// A hash of the whole numbers made from floats: by conversion, by rounding, or as the quotient inside `%`.
    pub conversions: Vec<u32>,
    /// At most one for each input, in input order.
    pub traps: Vec<(usize, Trap)>,
}

impl Machine {
    pub fn new(program: &Program) -> Self {
        Self::priced(program, Costs::UNIFORM)
    }

    /// A machine whose [`Run::operations`] are weighted.
    pub fn priced(program: &Program, costs: Costs) -> Self {
        let (rounding, sines, width) = Default::default();
        Self { code: compile::compile(program, costs), rounding, sines, width }
    }

    /// The constants that the program tests something for equality with. No search would chance on them.
    pub fn singled_out(&self) -> &[f64] {
        &self.code.singled_out
    }

    pub fn with_rounding(self, rounding: Rounding) -> Self {
        Self { rounding, ..self }
    }

    /// Rounds each step so. It must be one of the program's [`Program::step_widths`].
    pub fn with_steps(self, width: Width) -> Self {
        Self { width, ..self }
    }

    pub fn width(&self) -> Width {
        self.width
    }

    /// Makes the natives that take a rotator look their sines up in a table of 16,384 entries, as an engine may.
    pub fn with_sine_table(self) -> Self {
        Self { sines: Sines::Table, ..self }
    }

    /// Takes one column of at least `count` values for each of the program's inputs, or for each field of one.
    ///
    /// Every other variable starts as NaN or a wild integer, since a snippet may assume nothing about the last frame.
    pub fn run(&self, inputs: &[&[f64]], count: usize) -> Run {
        assert_eq!(inputs.len(), self.code.inputs.len(), "each of the program's inputs needs a column");
        let mut run = Run {
            outputs: self.code.outputs.iter().map(|_| Vec::with_capacity(count)).collect(),
            operations: Vec::with_capacity(count),
            branches: Vec::with_capacity(count),
            conversions: Vec::with_capacity(count),
            traps: Vec::new(),
        };
        let mut chunk = Chunk::new(self);
        for start in (0..count).step_by(LANES) {
            chunk.run(inputs, start..count.min(start + LANES), &mut run);
        }
        run
    }
}
