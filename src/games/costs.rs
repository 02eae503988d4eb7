//! What the search takes each operation to cost. The count of operations that is reported ignores these weights.

use crate::base::graph::Comparison;
use crate::program::{Expr, Native, Operator};

/// In additions. Whatever is not listed costs one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Costs {
    pub division: u32,
    pub square_root: u32,
    pub comparison: u32,
    /// A native that is a function of the run-time library, and not an instruction.
    pub call: u32,
    /// Each instruction that the compiler adds to those that are written: a jump, a cast, the `not` in `!=`.
    pub implied: u32,
}

impl Costs {
    /// An interpreter spends its time on fetching an operation, whichever it is.
    pub const UNIFORM: Self = Self { division: 1, square_root: 1, comparison: 1, call: 1, implied: 0 };

    /// The instructions that Papyrus executes.
    pub const INSTRUCTIONS: Self = Self { implied: 1, ..Self::UNIFORM };

    /// Estimates for x86-64, where a branch that depends on the input is often mispredicted, and stops vectorisation.
    pub const PROCESSOR: Self = Self { division: 7, square_root: 7, comparison: 12, call: 20, implied: 0 };

    /// A comparison, with the jump that follows it.
    pub fn branch(self) -> u32 {
        self.comparison + self.implied
    }

    /// The operation at the top of an expression.
    pub fn of(self, expr: &Expr) -> u32 {
        match expr {
            Expr::Arithmetic(Operator::Divide, ..) => self.division,
            Expr::Compare(Comparison::NotEqual, ..) => self.comparison + self.implied,
            Expr::Compare(..) => self.comparison,
            Expr::Native(native, _) => self.of_native(*native),
            _ => 1,
        }
    }

    fn of_native(self, native: Native) -> u32 {
        use Native::*;
        match native {
            Abs | Square | Min | Max | Clamp | MinInt | MaxInt | ClampInt => 1,
            BitAnd | BitOr | ShiftLeft | ShiftRight => 1,
            Sqrt => self.square_root,
            // One divides, and the others round in about the time of a division.
            RemainderInt | FloorToInt | CeilToInt => self.division,
            _ => self.call,
        }
    }
}
