//! The passes that languages put together to legalise a program.

mod arm_order;
pub mod blocks;
pub mod conversions;
pub mod flags;
mod logic;
pub mod signs;
pub mod size;
mod split;

use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::program::optimise::{self, Rules};
use crate::program::{Expr, Program, visit};
use size::Size;

/// Those of a language that has functions, and no quirks.
pub const USUAL_RULES: Rules = Rules {
    natives_stand_alone: false,
    natives_take_literals: false,
    truncates_variables_only: false,
    compares_flags: false,
    may_change_inputs: true,
    may_borrow_outputs: true,
};

/// Those of a language whose inputs and outputs are variables of the script, and that has no bools or casts.
pub const RULES_OF_VARIABLES: Rules =
    Rules { natives_stand_alone: true, compares_flags: true, may_change_inputs: false, ..USUAL_RULES };

pub struct Legaliser<'a> {
    pub target: &'a Target,
    pub rules: Rules,
    /// The size of an expression, from those of its operands.
    pub measure: fn(&Expr, &[Size], &Program, &Target) -> Size,
    /// The language's own rewriting of expressions, between optimising and splitting.
    pub rewrite: fn(&mut Program, &Target),
}

/// Legalises for a language that has bools, `&&`, `||` and `return`.
pub fn function(program: Program, target: &Target, rules: Rules) -> Result<Program, Diagnostic> {
    let legaliser = Legaliser { target, rules, measure: size::in_characters, rewrite: |_, _| {} };
    let mut program = legaliser.expressions(program)?;
    logic::join_conditions(&mut program, &legaliser);
    let only_output = if let [output] = program.outputs[..] { Some(output) } else { None };
    if let Some(output) = only_output {
        optimise::return_early(&mut program, output);
    }
    if target.instruction_costs().is_some() {
        arm_order::order_arms(&mut program.body);
    }
    optimise::allocate(&mut program, rules, &[]);
    if only_output.is_some() {
        optimise::drop_else_after_return(&mut program.body);
    }
    optimise::assemble_structs(&mut program);
    Ok(program)
}

impl Legaliser<'_> {
    /// Optimises the program, and makes each expression fit in a statement.
    pub fn expressions(&self, mut program: Program) -> Result<Program, Diagnostic> {
        conversions::branch_on_bools(&mut program);
        optimise::optimise(&mut program, self.rules);
        check_expressions(&program, self.target)?;
        // Repeating a small value saves a variable, unless the longer expression then has to be split.
        Ok(match optimise::with_fewer_variables(&program, self.rules).map(|shorter| self.fit(shorter)) {
            None => self.fit(program).1,
            Some((0, shorter)) => shorter,
            Some(shorter) => std::cmp::min_by_key(shorter, self.fit(program), |(added, _)| *added).1,
        })
    }

    /// Also gives the bulk that this added.
    fn fit(&self, mut program: Program) -> (usize, Program) {
        let before = visit::bulk(&program.body);
        (self.rewrite)(&mut program, self.target);
        split::split(&mut program, self);
        (visit::bulk(&program.body).saturating_sub(before), program)
    }

    fn size(&self, expr: &Expr, program: &Program) -> Size {
        let operands = Vec::from_iter(visit::operands(expr).map(|operand| self.size(operand, program)));
        (self.measure)(expr, &operands, program, self.target)
    }
}

fn check_expressions(program: &Program, target: &Target) -> Result<(), Diagnostic> {
    fn check(expr: &Expr, target: &Target) -> Result<(), Diagnostic> {
        match expr {
            Expr::Float(value) if !value.is_finite() => {
                Err(Diagnostic::error("the script needs a number that does not fit in a 32-bit float")
                    .help("keep constants and ranges within 3.4e38"))
            }
            Expr::Native(native, _) if target.spelling(*native).is_none() => {
                Err(Diagnostic::error(format!("the target `{}` has no native function for {native:?}", target.name)))
            }
            _ => visit::operands(expr).try_for_each(|operand| check(operand, target)),
        }
    }
    let mut heads = Vec::new();
    visit::each_statement(&program.body, &mut |statement| heads.extend(visit::head(statement)));
    heads.into_iter().try_for_each(|expr| check(expr, target))
}
