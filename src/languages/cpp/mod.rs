//! C++, for a native SKSE plugin. Papyrus calls it, so that language's limits and names hold here too.

mod emit;
mod expression;
mod reserved;

use super::emit::{Form, PrintOptions, Rendered, Speller, Unit, templates};
use super::papyrus::{ARRAY_LENGTH, Papyrus};
use super::script::{Faults, Reading, Script};
use super::splice::Splicer;
use super::splice::lines::Rule;
use super::{Language, LanguageFacts, guide};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::program::{Expr, Program, Type};

pub struct Cpp;

impl Language for Cpp {
    fn facts(&self) -> &'static LanguageFacts {
        &LanguageFacts {
            comment: "//",
            lexer: Rule::slashes,
            heads: &[],
            types: ["float", "int", "int", "bool"],
            casts_are_calls: true,
            has_functions: true,
            is_script: false,
            knows_overflow: false,
            is_named_like_file: false,
            refuses_instruments: Some([
                "`--debug` and `--self-test` are for game scripts, not for C++",
                "call the header from a test program of your own, or use `-t papyrus`",
            ]),
            random: "Utility.RandomFloat(0.0, 1.0)",
            templates: templates!["cpp/": "declarations", "header", "helpers", "registration"],
            plugin: None,
        }
    }

    fn forms(&self, _: &Target) -> &'static [(Form, &'static str)] {
        &[(Form::Script, "All three files"), (Form::Snippet, "Header alone")]
    }

    fn is_reserved(&self, name: &str) -> bool {
        reserved::is_reserved(name)
    }

    fn legalise(&self, program: Program, target: &Target, form: Option<Form>) -> Result<Program, Diagnostic> {
        let inputs = program.inputs.len();
        if inputs > ARRAY_LENGTH {
            let limit = format!("the Papyrus array that carries them holds {ARRAY_LENGTH}");
            let error = Diagnostic::error(format!("this function takes {inputs} numbers, and {limit}"));
            return Err(error.help("split it into smaller functions"));
        }
        Papyrus.legalise(program, target, form)
    }

    fn spell(&self, expr: &Expr, speller: &Speller) -> String {
        speller.converted(expr, speller.wanted).0
    }

    fn render(&self, units: &[Unit], options: &PrintOptions) -> Result<Rendered, Diagnostic> {
        emit::render(units, options)
    }

    fn read(&self, _: &str, _: &Target, _: &[(String, Type)], _: &Faults) -> Reading<Script> {
        let help =
            "compile the header to run it, or give the formula to `mathscribe check -t skse-cpp` for its accuracy";
        Err(Diagnostic::error("mathscribe cannot read C++").help(help))
    }

    fn splicer(&self) -> Result<Splicer, Diagnostic> {
        Err(Diagnostic::error("C++ cannot go between markers").help("write the header to a file, and include it"))
    }

    fn breach(&self, custom: &Rendered, built_in: &Rendered) -> Result<Option<String>, Diagnostic> {
        if code(custom) == code(built_in) {
            return Ok(None);
        }
        let message = "mathscribe cannot read C++ back, so it cannot verify a header whose code your templates change";
        Err(Diagnostic::error(message).help("change only its indents and its lines of `//` comments"))
    }

    fn steps(&self, rendered: &Rendered, _: &Target, form: Option<Form>) -> Vec<String> {
        let (file, stem) = guide::file(rendered);
        if form != Some(Form::Script) {
            return guide::calls(format!("Include `{file}`, which needs C++17."), rendered, &format!("{stem}::"));
        }
        let add =
            format!("Add `{stem}.hpp` and `{stem}.cpp` to your SKSE plugin, and compile `{stem}.psc` as a script.");
        let register = format!("Run `{stem}::RegisterNatives()` when the plugin loads. The rest is done in Papyrus.");
        [vec![add], guide::calls(register, rendered, &format!("{stem}."))].concat()
    }
}

/// The header that holds the maths, without its comments and spacing.
fn code(rendered: &Rendered) -> Vec<&str> {
    let lines = rendered.files[0].text.split(['\r', '\n']).map(str::trim);
    // A backslash at the end of a comment would swallow the next line.
    lines.filter(|line| line.ends_with('\\') || !(line.is_empty() || line.starts_with("//"))).collect()
}
