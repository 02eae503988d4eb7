//! Legalises for ObScript. Only `set` and `if` are written, with one comparison in each test, so that no trap of `let`,
//! `&&` or `||` can apply.

use std::mem;

use super::limits::*;
use super::literal;
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::languages::emit::legalise::blocks::{self, BlockRules};
use crate::languages::emit::legalise::conversions::one_or_zero;
use crate::languages::emit::legalise::size::Size;
use crate::languages::emit::legalise::{Legaliser, RULES_OF_VARIABLES, flags, signs};
use crate::languages::emit::view::usual_keyword;
use crate::languages::emit::{Form, syntax};
use crate::program::optimise::{self, Rules};
use crate::program::{Expr, Program, Statement, Type, visit};

const RULES: Rules = Rules { natives_take_literals: true, ..RULES_OF_VARIABLES };
/// So that the tests of one `if` always fit a result script.
const MOST_ELSEIFS: usize = 3;

pub fn legalise(program: Program, target: &Target, form: Form) -> Result<Program, Diagnostic> {
    let measure = if form == Form::Stage { measure::<QUEST_VARIABLE_BYTES> } else { measure::<LOCAL_BYTES> };
    let mut program = Legaliser { target, rules: RULES, measure, rewrite: signs::rewrite }.expressions(program)?;
    require_no_loop(&program, target)?;
    flags::replace_bools(&mut program);
    optimise::allocate(&mut program, RULES, &[]);
    let needs_flag = |statement: &Statement, _: &Target| matches!(statement, Statement::While(..));
    blocks::flatten(&mut program, BlockRules { target, nesting: NESTING, statements: usize::MAX, keyword, needs_flag });
    let (mut body, mut captions) = (mem::take(&mut program.body), mem::take(&mut program.captions));
    test_flags_in_loops(&mut body, &mut program);
    visit::each_statement_mut(&mut body, &mut |statement| {
        visit::head_mut(statement).into_iter().for_each(|expr| widen(expr, &program));
    });
    captions.iter_mut().for_each(|(head, _)| widen(head, &program));
    Ok(Program { body, captions, is_wide: true, ..program })
}

pub fn keyword(statement: &Statement, target: &Target) -> (&'static str, usize) {
    (usual_keyword(statement, target).0, MOST_ELSEIFS)
}

fn require_no_loop(program: &Program, target: &Target) -> Result<(), Diagnostic> {
    let mut has_loop = false;
    visit::each_statement(&program.body, &mut |statement| has_loop |= matches!(statement, Statement::While(..)));
    if has_loop && !target.has_loops {
        let message = format!("this needs a loop, and the target `{}` has none", target.name);
        return Err(Diagnostic::error(message).help("narrow its ranges, or use the target `obse` or `nvse`"));
    }
    Ok(())
}

/// `While` compares as `let` does, which is not exact for floats.
fn test_flags_in_loops(block: &mut Vec<Statement>, program: &mut Program) {
    for mut statement in mem::take(block) {
        visit::blocks_mut(&mut statement).for_each(|inner| test_flags_in_loops(inner, program));
        if let Statement::While(test, body) = &mut statement
            && visit::operands(test).any(|side| program.type_of(side) == Type::Float)
        {
            let flag = program.declare(None, Type::Short);
            let setter = one_or_zero(flag, mem::replace(test, flags::equals(Expr::Var(flag), 1)));
            body.push(setter.clone());
            block.push(setter);
        }
        block.push(statement);
    }
}

/// Makes an expression say what the game does with its text: arithmetic on any variable is in floats, a literal is an
/// f64, and its sign is an operation.
fn widen(expr: &mut Expr, program: &Program) {
    let signed =
        |value: f64| if value < 0.0 { Expr::Negate(Expr::Double(-value).into()) } else { Expr::Double(value + 0.0) };
    match expr {
        Expr::Float(value) => return *expr = signed(literal::decimal(*value)),
        Expr::Int(value @ ..0) => return *expr = Expr::Negate(Expr::Int(-*value).into()),
        Expr::Compare(comparison, left, right) => {
            if let (Expr::Var(id), Expr::Float(limit)) = (&**left, &**right)
                && program.inputs.contains(id)
            {
                return **right = signed(literal::threshold(*comparison, *limit));
            }
        }
        _ => {}
    }
    let is_arithmetic = matches!(expr, Expr::Arithmetic(..));
    for operand in visit::operands_mut(expr) {
        widen(operand, program);
        if is_arithmetic && matches!(operand, Expr::Var(_)) && program.type_of(operand) == Type::Int {
            *operand = Expr::Cast(Type::Float, visit::take(operand).into());
        }
    }
}

/// What one part of an expression compiles to.
pub fn own_bytes(expr: &Expr, variable_bytes: usize, target: &Target) -> usize {
    match expr {
        Expr::Var(_) => variable_bytes,
        Expr::Cast(..) => 0,
        // Its sign is an operator, and so one byte longer than its text.
        Expr::Float(value) => own_bytes(&Expr::Double(literal::decimal(*value)), 0, target) + usize::from(*value < 0.0),
        _ if visit::is_literal(expr) => {
            literal_bytes(&syntax::symbol(expr, target)) + usize::from(matches!(expr, Expr::Int(..0)))
        }
        Expr::Native(..) if syntax::is_call(expr, target) => CALL_BYTES,
        _ => OPERATOR_BYTES,
    }
}

fn measure<const VARIABLE_BYTES: usize>(expr: &Expr, operands: &[Size], _: &Program, target: &Target) -> Size {
    let bytes = operands.iter().fold(own_bytes(expr, VARIABLE_BYTES, target), |sum, operand| sum + operand.used[0]);
    let variables =
        operands.iter().fold(usize::from(matches!(expr, Expr::Var(_))), |sum, operand| sum + operand.used[1]);
    // A line also holds the variable that is set, and its operators and literals, which take the room of one more.
    Size {
        used: [bytes, variables],
        limits: [SET_BYTES - SET_HEAD_BYTES - VARIABLE_BYTES, LINE_CHARACTERS / NAME_LENGTH - 2],
    }
}
