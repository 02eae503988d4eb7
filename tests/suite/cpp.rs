//! The three files of the `skse-cpp` target.

use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::options::Options;
use mathscribe::program::Type;
use mathscribe::report::Compiled;

use crate::errors::settings;
use crate::job::Job;

pub const TARGET: &str = "skse-cpp";
const PLUGIN: &str = include_str!("../cpp/Plugin.math");

pub fn options(name: &str) -> Options {
    let mut options = Options::new(Target::named(TARGET).unwrap());
    options.name = Some(name.to_owned());
    options
}

pub fn plugin() -> Compiled {
    let source = Source { text: PLUGIN.to_owned(), kind: SourceKind::File };
    let compiled = mathscribe::compile(&source, None, &options("Plugin")).unwrap();
    assert_eq!(compiled.misses, []);
    compiled
}

#[test]
fn snapshots() {
    settings("cpp").bind(|| {
        for file in plugin().files {
            insta::assert_snapshot!(file.name.replace('.', "_"), format!("{PLUGIN}\n{}", file.text));
        }
    });
}

/// The reader takes only functions that have a body, so each declaration is given one.
#[test]
fn the_declarations_obey_the_rules_of_papyrus() {
    let with_body = |line: &str| match line.strip_suffix(" Native") {
        Some(head) if head.starts_with("Float[]") => {
            format!("{head}\nFloat[] fAll = new Float[1]\nReturn fAll\nEndFunction\n")
        }
        Some(head) => format!("{head}\nReturn 0.0\nEndFunction\n"),
        None => format!("{line}\n"),
    };
    let compiled = plugin();
    // Nor does it take an array as a parameter.
    let text: String = compiled.files[2].text.replace("(Float[] ", "(Float ").lines().map(with_body).collect();
    let script = script::read(&text, &Target::SKYRIM, &[]);
    assert_eq!(script.faults, [], "{text}");
    assert!(script.functions.iter().map(|read| &read.name).eq(compiled.functions.iter().map(|made| &made.symbol)));
    let zone = &script.functions[1].program;
    let types: Vec<Type> = zone.inputs.iter().map(|id| zone.variables[id.0].ty).collect();
    assert_eq!(types, [Type::Int, Type::Float, Type::Bool, Type::Float]);
}

#[test]
fn a_processor_gets_polynomials_without_branches() {
    for (formula, inputs, within) in
        [("atan(x)", "x=-1..1", "0.0015"), ("asin(x)", "x=-1..1", "0.001"), ("exp(x)", "x=0..1", "0.0001")]
    {
        let emitted = Job::new(formula, inputs, TARGET).within(within).emit();
        let code = emitted.text().lines().filter(|line| line.starts_with("    "));
        assert!(!code.collect::<String>().contains(['/', '<', '>']), "{}", emitted.text());
    }
}

#[test]
fn the_snippet_form_is_the_header_alone() {
    let files = Job::new("x + 1", "x", TARGET).with("--name=Next --form=snippet").emit().compiled.files;
    assert_eq!(files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>(), ["Next.hpp"]);
}

#[test]
fn run_says_that_it_cannot_read_cpp() {
    let emitted = Job::new("x + 1", "x", TARGET).emit();
    let errors = mathscribe::driver::run::run(emitted.text(), emitted.job.target, None, &[]).unwrap_err();
    assert_eq!(errors[0].message, "mathscribe cannot read C++");
}
