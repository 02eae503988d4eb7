//! Tidies a program and reshapes it to obey a language's rules, so that it can be printed one to one.

#[path = "../../mwscript/legalise/blocks.rs"]
mod blocks;
mod conversions;
#[path = "../../mwscript/legalise/flags.rs"]
mod flags;
mod logic;
#[path = "../../mwscript/legalise/mwse.rs"]
mod mwse;
#[path = "../../mwscript/legalise/signs.rs"]
mod signs;
mod size;
mod split;

pub(super) use blocks::chain;
pub(super) use mwse::{is_call as is_extender_call, needs_extender};

use crate::base::diagnostic::Diagnostic;
use crate::driver::options::Form;
use crate::games::limits::{papyrus, unrealscript};
use crate::games::{Language, Target};
use crate::program::optimise::{self, Rules};
use crate::program::{Expr, Program, visit};

/// For the language's usual form.
pub fn legalise(program: Program, target: &Target) -> Result<Program, Diagnostic> {
    legalise_as(program, target, None)
}

/// Every output keeps its value, with two exceptions. MWScript has no negation that keeps the sign of a zero, and
/// one of several outputs may change its type to one that the language can hand back.
pub fn legalise_as(mut program: Program, target: &Target, form: Option<Form>) -> Result<Program, Diagnostic> {
    let language = target.language;
    let returns_array = matches!(language, Language::Papyrus | Language::Cpp) && program.outputs.len() > 1;
    let rules = Rules {
        natives_stand_alone: language == Language::MwScript,
        truncates_variables_only: language == Language::UnrealScript,
        compares_flags: language == Language::MwScript,
        may_change_inputs: language != Language::MwScript,
        may_borrow_outputs: !returns_array,
    };
    check_signature(&program, language)?;
    if program.outputs.len() > 1 {
        conversions::convert_outputs(&mut program, language);
    }
    conversions::spell_out(&mut program, language);
    optimise::optimise(&mut program, rules);
    check_expressions(&program, target)?;

    let mut program = cheapest_fit(program, target, rules);
    if language == Language::MwScript {
        return Ok(for_mwscript(program, target, form, rules));
    }
    logic::join_conditions(&mut program, target);
    if let [output] = program.outputs[..] {
        optimise::return_early(&mut program, output);
        optimise::allocate(&mut program, rules, &[]);
        optimise::drop_else_after_return(&mut program.body);
    } else {
        optimise::allocate(&mut program, rules, &[]);
    }
    optimise::assemble_structs(&mut program);
    Ok(program)
}

fn for_mwscript(mut program: Program, target: &Target, form: Option<Form>, rules: Rules) -> Program {
    let globals =
        if form == Some(Form::Script) { [&program.inputs[..], &program.outputs].concat() } else { Vec::new() };
    let kept_local =
        if globals.is_empty() { Vec::new() } else { mwse::keep_calls_local(&mut program, &globals, target) };
    mwse::compare_bools_with_zero(&mut program, target);
    flags::replace_bools(&mut program);
    optimise::allocate(&mut program, rules, &kept_local);
    blocks::flatten(&mut program, target);
    mwse::test_flags(&mut program, &globals, target);
    program
}

/// Repeating a small value saves a variable, unless the longer expression then has to be split.
fn cheapest_fit(program: Program, target: &Target, rules: Rules) -> Program {
    let fit = |mut program: Program| {
        let before = visit::bulk(&program.body);
        if target.language == Language::MwScript {
            signs::rewrite(&mut program);
        }
        split::split(&mut program, target, rules);
        (visit::bulk(&program.body).saturating_sub(before), program)
    };
    match optimise::with_fewer_variables(&program, rules).map(fit) {
        None => fit(program).1,
        Some((0, shorter)) => shorter,
        Some((added, shorter)) => match fit(program) {
            (fewer, plain) if fewer < added => plain,
            _ => shorter,
        },
    }
}

fn check_signature(program: &Program, language: Language) -> Result<(), Diagnostic> {
    let outputs = program.outputs.len();
    let parameters = program.inputs.len() + if outputs > 1 { outputs } else { 0 };
    match language {
        Language::UnrealScript if parameters > unrealscript::PARAMETERS => Err(Diagnostic::error(format!(
            "this function needs {parameters} parameters, and UnrealScript allows {}",
            unrealscript::PARAMETERS
        ))
        .help("split it into smaller functions: each input is a parameter, and so is each of several outputs")),
        Language::Cpp if program.inputs.len() > papyrus::ARRAY_LENGTH => Err(Diagnostic::error(format!(
            "this function takes {} numbers, and the Papyrus array that carries them holds {}",
            program.inputs.len(),
            papyrus::ARRAY_LENGTH
        ))
        .help("split it into smaller functions")),
        Language::Papyrus | Language::Cpp if outputs > papyrus::ARRAY_LENGTH => Err(Diagnostic::error(format!(
            "this function has {outputs} outputs, and a Papyrus array holds {}",
            papyrus::ARRAY_LENGTH
        ))
        .help("split it into smaller functions")),
        _ => Ok(()),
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
