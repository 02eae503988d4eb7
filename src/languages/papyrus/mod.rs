//! Papyrus, for Skyrim and Fallout 4.

pub(super) mod emit;
mod read;
mod reserved;
mod splice;

use super::emit::legalise::{self, USUAL_RULES, conversions};
use super::emit::{Form, PrintOptions, Rendered, Speller, Unit, interface, syntax, templates};
use super::script::{Faults, Reading, Script};
use super::splice::lines::Rule;
use super::splice::{Splicer, functions};
use super::{Language, LanguageFacts, guide, lists_word};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::program::optimise::Rules;
use crate::program::{Expr, Program, Statement, Type};
use reserved::{KEYWORDS, MEMBERS, SCRIPTS};

/// The compiler limits no other name.
pub const SCRIPT_NAME_LENGTH: usize = 38;
pub const ARRAY_LENGTH: usize = 128;

pub struct Papyrus;

impl Language for Papyrus {
    fn facts(&self) -> &'static LanguageFacts {
        &LanguageFacts {
            comment: ";",
            lexer: Rule::semicolons_and_braces,
            heads: &["scriptname"],
            types: ["Float", "Int", "Int", "Bool"],
            casts_are_calls: false,
            has_functions: true,
            is_script: true,
            knows_overflow: false,
            is_named_like_file: true,
            refuses_instruments: None,
            random: "Utility.RandomFloat(0.0, 1.0)",
            templates: templates!["papyrus/": "script", "self_test", "snippet"],
            plugin: None,
        }
    }

    fn forms(&self, _: &Target) -> &'static [(Form, &'static str)] {
        &[(Form::Script, "Whole script"), (Form::Snippet, "Functions to paste")]
    }

    fn is_reserved(&self, name: &str) -> bool {
        [KEYWORDS, MEMBERS, SCRIPTS].iter().any(|list| lists_word(list, &name.to_ascii_lowercase()))
    }

    fn legalise(&self, mut program: Program, target: &Target, _: Option<Form>) -> Result<Program, Diagnostic> {
        let outputs = program.outputs.len();
        if outputs > ARRAY_LENGTH {
            let message = format!("this function has {outputs} outputs, and a Papyrus array holds {ARRAY_LENGTH}");
            return Err(Diagnostic::error(message).help("split it into smaller functions"));
        }
        // Several outputs are the elements of a `Float[]`.
        conversions::convert_outputs(&mut program, &[Type::Int, Type::Bool], Type::Float);
        let cast = |id, value: Expr| Statement::Set(id, Expr::Cast(Type::Int, value.into()));
        conversions::replace_stores(&mut program, Type::Float, &[Type::Int], cast);
        legalise::function(program, target, Rules { may_borrow_outputs: outputs <= 1, ..USUAL_RULES })
    }

    fn spell(&self, expr: &Expr, speller: &Speller) -> String {
        match (expr, &speller.operands(expr, ["(", ")"])[..]) {
            (Expr::Cast(..), [operand]) => format!("{operand} as {}", syntax::symbol(expr, speller.target)),
            (_, operands) => speller.usual(expr, operands),
        }
    }

    fn render(&self, units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic> {
        emit::render(units, options)
    }

    fn read(&self, text: &str, target: &Target, _: &[(String, Type)], faults: &Faults) -> Reading<Script> {
        read::read(text, target, faults)
    }

    fn splicer(&self) -> Result<Splicer, Diagnostic> {
        Ok(|splice| functions::check(splice, splice::follow))
    }

    fn breach(&self, custom: &Rendered, built_in: &Rendered) -> Result<Option<String>, Diagnostic> {
        Ok(interface::lost_promise(&custom.files[0], &built_in.files[0], self.facts(), &["global"]))
    }

    fn steps(&self, rendered: &Rendered, _: &Target, form: Option<Form>) -> Vec<String> {
        let (file, stem) = guide::file(rendered);
        let save = format!("Save it as `{file}` among your scripts' sources, and compile it in the Creation Kit.");
        if form == Some(Form::Script) {
            guide::calls(save, rendered, &format!("{stem}."))
        } else {
            guide::paste_functions(rendered)
        }
    }
}
