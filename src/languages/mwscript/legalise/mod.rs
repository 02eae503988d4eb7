//! Legalises for MWScript, which has no bools, casts or functions, and limits the size of everything.

pub mod mwse;

use super::limits::*;
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::languages::emit::legalise::blocks::{self, BlockRules};
use crate::languages::emit::legalise::size::Size;
use crate::languages::emit::legalise::{Legaliser, RULES_OF_VARIABLES as RULES, flags, signs};
use crate::languages::emit::{Form, syntax};
use crate::program::optimise;
use crate::program::{Expr, Program, visit};

pub fn legalise(program: Program, target: &Target, form: Option<Form>) -> Result<Program, Diagnostic> {
    let mut program = Legaliser { target, rules: RULES, measure, rewrite: signs::rewrite }.expressions(program)?;
    let globals =
        if form == Some(Form::Script) { [&program.inputs[..], &program.outputs].concat() } else { Vec::new() };
    let kept_local =
        if globals.is_empty() { Vec::new() } else { mwse::keep_calls_local(&mut program, &globals, target) };
    mwse::compare_bools_with_zero(&mut program, target);
    flags::replace_bools(&mut program);
    optimise::allocate(&mut program, RULES, &kept_local);
    let (keyword, needs_flag) = (mwse::keyword, mwse::needs_extender);
    blocks::flatten(
        &mut program,
        BlockRules { target, nesting: NESTING, statements: STATEMENTS_IN_BLOCK, keyword, needs_flag },
    );
    mwse::test_flags(&mut program, &globals, target);
    Ok(program)
}

/// Counts variables, and compiled bytes.
fn measure(expr: &Expr, operands: &[Size], _: &Program, target: &Target) -> Size {
    let own = match expr {
        Expr::Var(_) => [1, LOCAL_BYTES],
        _ if visit::is_literal(expr) => [0, literal_bytes(&syntax::symbol(expr, target))],
        _ => [0, OPERATOR_BYTES],
    };
    let used = operands.iter().fold(own, |sum, Size { used, .. }| [sum[0] + used[0], sum[1] + used[1]]);
    Size { used, limits: [VARIABLES_IN_EXPRESSION, PROVEN_EXPRESSION_BYTES] }
}
