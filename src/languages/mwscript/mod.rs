//! MWScript, for Morrowind, OpenMW and MWSE.

mod emit;
mod guide;
mod legalise;
mod limits;
mod nesting;
mod plugin;
mod read;
mod reserved;
mod splice;

use super::emit::{File, Form, PrintOptions, Rendered, Speller, Unit, interface, syntax, templates};
use super::script::{Faults, Reading, Script};
use super::splice::Splicer;
use super::splice::lines::{Rule, lines};
use super::{Language, LanguageFacts};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::program::{Expr, Program, Type};

pub struct MwScript;

impl Language for MwScript {
    fn facts(&self) -> &'static LanguageFacts {
        &LanguageFacts {
            comment: ";",
            lexer: Rule::semicolons,
            heads: &["begin"],
            types: ["float", "long", "short", "short"],
            casts_are_calls: true,
            has_functions: false,
            is_script: true,
            knows_overflow: true,
            is_named_like_file: false,
            refuses_instruments: None,
            random: "( Random 101 ) / 100.0",
            templates: templates!["mwscript/": "debug", "locals", "script", "self_test", "snippet", "statements"],
            plugin: Some(&plugin::MorrowindPlugin),
        }
    }

    fn forms(&self, _: &Target) -> &'static [(Form, &'static str)] {
        &[(Form::Snippet, "Snippet to paste"), (Form::Script, "Whole global script")]
    }

    fn is_reserved(&self, name: &str) -> bool {
        reserved::is_reserved(name)
    }

    fn legalise(&self, program: Program, target: &Target, form: Option<Form>) -> Result<Program, Diagnostic> {
        legalise::legalise(program, target, form)
    }

    fn spell(&self, expr: &Expr, speller: &Speller) -> String {
        let operands = speller.operands(expr, ["( ", " )"]);
        let Expr::Native(native, _) = expr else { return speller.usual(expr, &operands) };
        let call = format!("{} {}", syntax::symbol(expr, speller.target), operands.join(" "));
        if speller.target.is_extension(*native) { call } else { format!("( {call} )") }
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
        let globals = Vec::from_iter(custom.globals.iter().map(|global| global.name.as_str()));
        let breach = |(custom, built_in): (&File, &File)| {
            interface::lost_promise(custom, built_in, self.facts(), &["stopscript"]).or_else(|| {
                let lines = lines(&custom.text, self.facts());
                if lines.iter().any(|line| line.starts_with(&["return"])) {
                    return Some("a `return` would skip the code after it".to_owned());
                }
                let mut declared = lines.iter().filter(|line| line.starts_with(&limits::LOCAL_TYPES));
                let local = declared.find_map(|line| line.code.iter().find(|token| token.is_any(&globals)))?;
                Some(format!("a local hides the global `{}`", local.text))
            })
        };
        Ok(custom.files.iter().zip(&built_in.files).find_map(breach))
    }

    fn steps(&self, rendered: &Rendered, target: &Target, form: Option<Form>) -> Vec<String> {
        guide::steps(rendered, target, form == Some(Form::Script))
    }
}
