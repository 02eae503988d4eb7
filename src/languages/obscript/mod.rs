//! ObScript, for Oblivion, Fallout 3 and New Vegas, with or without OBSE and xNVSE.

mod emit;
mod guide;
mod legalise;
mod limits;
mod literal;
mod read;
mod reserved;
mod splice;

use super::emit::{File, Form, PrintOptions, Rendered, Speller, Unit, interface, syntax, templates};
use super::script::{Faults, Reading, Script};
use super::splice::Splicer;
use super::splice::lines::Rule;
use super::{Language, LanguageFacts};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::program::{Expr, Program, Type};

pub struct ObScript;

/// `Snippet`, `Stage` or `Function`.
fn form_for(target: &Target, form: Option<Form>) -> Form {
    form.filter(|&form| form != Form::Script).unwrap_or(ObScript.forms(target)[0].0)
}

impl Language for ObScript {
    fn facts(&self) -> &'static LanguageFacts {
        &LanguageFacts {
            comment: ";",
            lexer: Rule::semicolons,
            heads: &["scn", "scriptname"],
            types: ["float", "long", "short", "short"],
            casts_are_calls: true,
            has_functions: false,
            is_script: true,
            knows_overflow: false,
            is_named_like_file: false,
            refuses_instruments: None,
            random: "GetRandomPercent / 99.0",
            templates: templates![
                "obscript/": "debug", "function", "locals", "quest", "self_test", "snippet", "stage", "statements"
            ],
            plugin: None,
        }
    }

    fn forms(&self, target: &Target) -> &'static [(Form, &'static str)] {
        const FORMS: [(Form, &str); 3] =
            [(Form::Function, "User function"), (Form::Stage, "Stage function"), (Form::Snippet, "Snippet to paste")];
        &FORMS[usize::from(target.extender.is_none())..]
    }

    fn is_reserved(&self, name: &str) -> bool {
        reserved::is_reserved_anywhere(name)
    }

    fn legalise(&self, program: Program, target: &Target, form: Option<Form>) -> Result<Program, Diagnostic> {
        legalise::legalise(program, target, form_for(target, form))
    }

    fn spell(&self, expr: &Expr, speller: &Speller) -> String {
        let operands = speller.operands(expr, ["(", ")"]);
        match expr {
            Expr::Cast(..) => operands.concat(),
            Expr::Native(..) if syntax::is_call(expr, speller.target) => {
                format!("{} {}", syntax::symbol(expr, speller.target), operands.join(" "))
            }
            _ => speller.usual(expr, &operands),
        }
    }

    fn render(&self, units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic> {
        emit::render(units, options)
    }

    fn read(&self, text: &str, target: &Target, globals: &[(String, Type)], faults: &Faults) -> Reading<Script> {
        read::read(text, target, globals, faults)
    }

    fn splicer(&self) -> Result<Splicer, Diagnostic> {
        Ok(splice::fit)
    }

    fn breach(&self, custom: &Rendered, built_in: &Rendered) -> Result<Option<String>, Diagnostic> {
        let breach = |built_in: &File| {
            let custom = custom.files.iter().find(|custom| custom.name == built_in.name)?;
            interface::lost_promise(custom, built_in, self.facts(), &["begin"])
        };
        Ok(built_in.files.iter().find_map(breach))
    }

    fn steps(&self, rendered: &Rendered, target: &Target, form: Option<Form>) -> Vec<String> {
        guide::steps(rendered, target, form_for(target, form))
    }
}
