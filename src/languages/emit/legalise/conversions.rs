//! The conversions that a language does not make by itself in an assignment.

use std::mem;

use crate::games::Language;
use crate::program::{Expr, Program, Statement, Type, visit};

/// Gives several outputs the types in which the language hands them back.
pub fn convert_outputs(program: &mut Program, language: Language) {
    for index in 0..program.outputs.len() {
        let output = program.outputs[index];
        let ty = match (language, program.variables[output.0].ty) {
            // They are the elements of a `Float[]`.
            (Language::Papyrus | Language::Cpp, Type::Int | Type::Bool) => Type::Float,
            // Unreal's compilers may refuse a bool as an `out` parameter.
            (Language::UnrealScript, Type::Bool) => Type::Int,
            _ => continue,
        };
        program.outputs[index] = program.declare(program.variables[output.0].name.clone(), ty);
        program.body.push(Statement::Set(program.outputs[index], Expr::Var(output)));
    }
}

pub fn spell_out(program: &mut Program, language: Language) {
    let mut body = mem::take(&mut program.body);
    visit::each_statement_mut(&mut body, &mut |statement| {
        let Statement::Set(id, value) = statement else { return };
        match (program.variables[id.0].ty, program.type_of(value)) {
            (Type::Int, Type::Float) if matches!(language, Language::Papyrus | Language::Cpp) => {
                *value = Expr::Cast(Type::Int, visit::take(value).into());
            }
            // A cast would cost one more.
            (Type::Float | Type::Int | Type::Short, Type::Bool) => {
                *statement = super::flags::one_or_zero(*id, visit::take(value))
            }
            _ => {}
        }
    });
    program.body = body;
}
