//! Compiles one function to an MWScript snippet, and reads snippets back.

use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::options::Options;
use mathscribe::program::Program;
use mathscribe::report::FunctionReport;

pub struct Snippet {
    pub text: String,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

impl Snippet {
    pub fn program(&self) -> Program {
        let script = script::read(&self.text, mwscript(), &[]);
        assert!(script.faults.is_empty(), "{:?}\n{}", script.faults, self.text);
        script.functions[0].bound(&self.inputs, &self.outputs).unwrap()
    }
}

pub fn mwscript() -> &'static Target {
    Target::named("mwscript").unwrap()
}

pub fn source(text: &str) -> Source {
    Source { text: text.to_owned(), kind: SourceKind::File }
}

pub fn compile(function: &str, options: &Options) -> (Snippet, FunctionReport) {
    let mut compiled = mathscribe::compile(&source(function), None, options).unwrap();
    let report = compiled.functions.remove(0);
    let snippet = Snippet {
        text: compiled.files.remove(0).text,
        inputs: report.inputs.iter().flat_map(|input| input.variables.clone()).collect(),
        outputs: report.outputs.iter().flat_map(|output| output.variables.clone()).collect(),
    };
    (snippet, report)
}
