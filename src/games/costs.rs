//! What the search takes each operation to cost. The count that is reported ignores these weights.

use crate::program::{Expr, Native, Operator};

/// In additions. Whatever is not listed costs one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Costs {
    pub division: u32,
    pub square_root: u32,
    /// A comparison, with the jump that follows it.
    pub branch: u32,
    /// A native that is a function of the run-time library, and not an instruction.
    pub call: u32,
}

impl Costs {
    /// An interpreter spends its time on fetching an operation, whichever it is.
    pub const UNIFORM: Self = Self { division: 1, square_root: 1, branch: 1, call: 1 };

    /// Estimates for x86-64, where a branch that depends on the input is often mispredicted, and stops vectorisation.
    pub const PROCESSOR: Self = Self { division: 7, square_root: 7, branch: 12, call: 20 };

    /// The operation at the top of an expression.
    pub fn of(self, expr: &Expr) -> u32 {
        match expr {
            Expr::Arithmetic(Operator::Divide, ..) => self.division,
            Expr::Compare(..) => self.branch,
            Expr::Native(native, _) => self.of_native(*native),
            _ => 1,
        }
    }

    fn of_native(self, native: Native) -> u32 {
        use Native::*;
        match native {
            Abs | Square | Min | Max | Clamp | MinInt | MaxInt | ClampInt => 1,
            Sqrt => self.square_root,
            // One divides, and the others round in about the time of a division.
            RemainderInt | FloorToInt | CeilToInt => self.division,
            _ => self.call,
        }
    }
}
