//! Each file in `tests/errors/` is refused, and each in `tests/notes/` gets a note. The messages are in `snapshots/`.

use std::path::Path;

use mathscribe::diagnostic::Diagnostic;
use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::options::Options;
use mathscribe::report::Compiled;

use crate::job::Job;

pub fn settings(folder: &str) -> insta::Settings {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(format!("../../snapshots/{folder}"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings
}

fn compile(source: &Source) -> Result<Compiled, Diagnostic> {
    mathscribe::compile(source, None, &Options::new(Target::named("mwscript").unwrap()))
}

fn render(messages: &[Diagnostic], origin: &str, text: &str) -> String {
    assert!(!messages.is_empty(), "there is no message for {text}");
    messages.iter().map(|message| message.render(origin, text)).collect::<Vec<_>>().join("\n")
}

fn errors(result: Result<Compiled, Diagnostic>) -> Vec<Diagnostic> {
    result.map_or_else(|error| vec![error], |compiled| compiled.misses)
}

fn refusal(origin: &str, source: &Source) -> String {
    render(&errors(compile(source)), origin, &source.text)
}

fn read(path: &Path) -> (&str, Source) {
    let source = Source { text: std::fs::read_to_string(path).unwrap(), kind: SourceKind::File };
    (path.file_name().unwrap().to_str().unwrap(), source)
}

#[test]
fn file() {
    settings("errors").bind(|| {
        insta::glob!("../errors", "*.math", |path| {
            let (origin, source) = read(path);
            insta::assert_snapshot!(format!("{}\n{}", source.text, refusal(origin, &source)));
        });
    });
}

#[test]
fn note() {
    settings("notes").bind(|| {
        insta::glob!("../notes", "*.math", |path| {
            let (origin, source) = read(path);
            let compiled = compile(&source).unwrap();
            assert_eq!(compiled.misses, [], "{origin}");
            insta::assert_snapshot!(format!("{}\n{}", source.text, render(&compiled.notes, origin, &source.text)));
        });
    });
}

#[test]
fn options() {
    let sine = Job::new("sin(x)", "x=-3..3", "mwscript");
    let jobs = [
        sine.clone().with("--terms=0"),
        sine.clone().with("--terms=25"),
        sine.within("0.0001").with("--method=taylor --terms=2"),
        Job::new("exp(x)", "x=0..1", "mwscript").within("0.0000001").with("--method=taylor"),
    ];
    let report = jobs.map(|job| format!("{job}\n\n{}\n", render(&errors(job.compile()), "-e", &job.formula)));
    settings("errors").bind(|| insta::assert_snapshot!(report.join("\n")));
}

#[test]
fn expression() {
    let cases: &[(&str, &[&str])] = &[
        ("", &[]),
        ("y = 2 * x", &[]),
        ("sin x", &[]),
        ("in * 2", &[]),
        ("1.2.3", &[]),
        ("fn F(x) = x", &[]),
        ("sind(angle)", &["angel=0..360"]),
        ("a + b", &["speed=0..1"]),
        ("x", &["x=1..0"]),
        ("x", &["x=0-360"]),
        ("x", &["x="]),
        ("x", &["0..1"]),
        ("x", &["x:integer=0..9"]),
        ("x", &["x=0..1", "x=0..2"]),
        ("x / r", &["x=0..r"]),
        ("x * 2", &["x:bool"]),
    ];
    let report = cases.iter().map(|(text, inputs)| {
        let flags: String = inputs.iter().map(|input| format!(" --in {input}")).collect();
        let kind = SourceKind::Expression { inputs: inputs.iter().map(ToString::to_string).collect(), name: None };
        format!("-e '{text}'{flags}\n\n{}\n", refusal("-e", &Source { text: text.to_string(), kind }))
    });
    settings("errors").bind(|| insta::assert_snapshot!(report.collect::<Vec<_>>().join("\n")));
}
