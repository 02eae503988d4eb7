//! UnrealScript, for Unreal Engine 1 to 3.

mod emit;
mod preprocess;
mod read;
mod reserved;
mod splice;

use super::emit::legalise::{self, USUAL_RULES, conversions};
use super::emit::{Form, PrintOptions, Rendered, Speller, Unit, interface, templates};
use super::script::{Faults, Reading, Script};
use super::splice::Splicer;
use super::splice::lines::Rule;
use super::{Language, LanguageFacts, guide, lists_word};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::program::optimise::Rules;
use crate::program::{Expr, Native, Program, Type};
use reserved::{FUNCTIONS, KEYWORDS, MEMBERS, TYPES};

const NAME_LENGTH: usize = 63;
/// `out` parameters count.
const PARAMETERS: usize = 16;

/// Whether the games have a class or struct of this name.
fn is_type(name: &str) -> bool {
    lists_word(TYPES, &name.to_ascii_lowercase())
}

pub struct UnrealScript;

impl Language for UnrealScript {
    fn facts(&self) -> &'static LanguageFacts {
        &LanguageFacts {
            comment: "//",
            lexer: Rule::slashes,
            heads: &["class"],
            types: ["float", "int", "int", "bool"],
            casts_are_calls: true,
            has_functions: true,
            is_script: true,
            knows_overflow: false,
            is_named_like_file: true,
            refuses_instruments: None,
            random: "FRand()",
            templates: templates!["unrealscript/": "script", "self_test", "snippet"],
            plugin: None,
        }
    }

    fn forms(&self, _: &Target) -> &'static [(Form, &'static str)] {
        &[(Form::Script, "Whole class"), (Form::Snippet, "Functions to paste")]
    }

    fn is_reserved(&self, name: &str) -> bool {
        [KEYWORDS, MEMBERS, FUNCTIONS].iter().any(|list| lists_word(list, &name.to_ascii_lowercase()))
    }

    fn legalise(&self, mut program: Program, target: &Target, _: Option<Form>) -> Result<Program, Diagnostic> {
        let parameters = program.inputs.len() + if program.outputs.len() > 1 { program.outputs.len() } else { 0 };
        if parameters > PARAMETERS {
            let message = format!("this function needs {parameters} parameters, and UnrealScript allows {PARAMETERS}");
            let help = "split it into smaller functions: each input is a parameter, and so is each of several outputs";
            return Err(Diagnostic::error(message).help(help));
        }
        // Unreal's compilers may refuse a bool as an `out` parameter.
        conversions::convert_outputs(&mut program, &[Type::Bool], Type::Int);
        legalise::function(program, target, Rules { truncates_variables_only: true, ..USUAL_RULES })
    }

    fn spell(&self, expr: &Expr, speller: &Speller) -> String {
        let mut operands = speller.operands(expr, ["(", ")"]);
        operands.extend(matches!(expr, Expr::Native(Native::QuatSlerpShortest, _)).then(|| "true".to_owned()));
        speller.usual(expr, &operands)
    }

    fn render(&self, units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic> {
        emit::render(units, options)
    }

    fn read(&self, text: &str, target: &Target, _: &[(String, Type)], faults: &Faults) -> Reading<Script> {
        read::read(text, target, faults)
    }

    fn splicer(&self) -> Result<Splicer, Diagnostic> {
        Ok(splice::check)
    }

    fn breach(&self, custom: &Rendered, built_in: &Rendered) -> Result<Option<String>, Diagnostic> {
        Ok(interface::lost_promise(&custom.files[0], &built_in.files[0], self.facts(), &["static"]))
    }

    fn steps(&self, rendered: &Rendered, _: &Target, form: Option<Form>) -> Vec<String> {
        let (file, stem) = guide::file(rendered);
        let save = format!("Save it as `{file}` in your package's `Classes` folder, and rebuild the package.");
        if form == Some(Form::Script) {
            guide::calls(save, rendered, &format!("class'{stem}'.static."))
        } else {
            guide::paste_functions(rendered)
        }
    }
}
