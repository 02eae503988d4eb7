//! Compiles a formula as `mathscribe emit -e` would, and runs the text that comes out.

use std::fmt;

use mathscribe::base::float::Width;
use mathscribe::diagnostic::Diagnostic;
use mathscribe::formula::Tolerance;
use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::games::{Conversion, LanguageId, Target};
use mathscribe::languages::script;
use mathscribe::options::{Form, Method, Options, Reduction};
use mathscribe::program::{Program, Type};
use mathscribe::report::{Compiled, FunctionReport};
use mathscribe::verify::machine::{Machine, Rounding, Run};

/// One target of each language.
pub const LANGUAGES: [&str; 3] = ["mwscript", "papyrus", "unrealscript"];

/// Prints as the command that repeats it.
#[derive(Clone, Debug)]
pub struct Job {
    /// An expression, or a file with one `fn`.
    pub formula: String,
    /// Every input, in order of first appearance: `x=0..1 n:int=1..9 armed:bool unranged`.
    pub inputs: String,
    pub within: Option<String>,
    pub target: &'static Target,
    /// As on the command line, but with `=` before each value.
    pub flags: String,
}

pub struct Emitted {
    pub job: Job,
    pub compiled: Compiled,
    pub globals: Vec<(String, Type)>,
    /// The first file, or all of those of a stage function.
    text: String,
    /// Read back from the text, unless that is C++.
    pub program: Program,
}

impl Job {
    pub fn new(formula: &str, inputs: &str, target: &str) -> Self {
        let target = Target::named(target).unwrap();
        Self { formula: formula.into(), inputs: inputs.into(), within: None, target, flags: String::new() }
    }

    pub fn within(self, tolerance: &str) -> Self {
        Self { within: Some(tolerance.into()), ..self }
    }

    pub fn with(self, flags: &str) -> Self {
        Self { flags: format!("{} {flags}", self.flags).trim().into(), ..self }
    }

    fn declared_inputs(&self) -> impl Iterator<Item = &str> {
        self.inputs.split_whitespace().filter(|input| input.contains(['=', ':']))
    }

    pub fn compile(&self) -> Result<Compiled, Diagnostic> {
        let options = options(self.target, &self.flags);
        let inputs = self.declared_inputs().map(String::from).collect();
        let is_file = self.formula.contains("\nfn ");
        let kind =
            if is_file { SourceKind::File } else { SourceKind::Expression { inputs, name: options.name.clone() } };
        let source = Source { text: self.formula.clone(), kind };
        mathscribe::compile(&source, self.within.as_deref().map(tolerance), &options)
    }

    /// Fails where the command would exit with 1.
    pub fn try_emit(&self) -> Result<Emitted, Diagnostic> {
        let compiled = self.compile()?;
        if let Some(miss) = compiled.misses.first() {
            return Err(miss.clone());
        }
        let globals = globals(&compiled);
        let text =
            if self.target.language == LanguageId::ObScript { compiled.text() } else { compiled.files[0].text.clone() };
        if self.target.language == LanguageId::Cpp {
            return Ok(Emitted { job: self.clone(), program: compiled.programs[0].clone(), compiled, globals, text });
        }
        let script = script::read(&text, self.target, &globals);
        assert_eq!(script.faults, [], "{self}");
        let (inputs, outputs) = variables(&compiled.functions[0]);
        let program = script.functions[0].bound(&inputs, &outputs).unwrap();
        Ok(Emitted { job: self.clone(), compiled, globals, text, program })
    }

    pub fn emit(&self) -> Emitted {
        self.try_emit().unwrap_or_else(|error| panic!("{self}\n{}", error.render("-e", &self.formula)))
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "mathscribe emit -e '{}'", self.formula)?;
        self.declared_inputs().try_for_each(|input| write!(f, " --in {input}"))?;
        self.within.iter().try_for_each(|within| write!(f, " --within '{within}'"))?;
        write!(f, " -t {}", self.target.name)?;
        self.flags.split_whitespace().try_for_each(|flag| write!(f, " {flag}"))
    }
}

impl Emitted {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn report(&self) -> &FunctionReport {
        &self.compiled.functions[0]
    }

    /// The ways in which the target's games may turn a float into an integer.
    pub fn roundings(&self) -> &'static [Rounding] {
        match self.job.target.conversion {
            Conversion::Truncates => &[Rounding::Truncate],
            Conversion::TruncatesWhenPositive => &[Rounding::Truncate, Rounding::Floor],
            Conversion::MayRound => &[Rounding::Truncate, Rounding::Nearest],
        }
    }

    pub fn run(&self, points: &[Vec<f64>], rounding: Rounding) -> Run {
        self.run_in(points, rounding, Width::Single)
    }

    /// Each way of converting, with each way of rounding a step.
    pub fn ways(&self) -> impl Iterator<Item = (Rounding, Width)> {
        self.roundings()
            .iter()
            .flat_map(|&rounding| self.program.step_widths().iter().map(move |&width| (rounding, width)))
    }

    pub fn run_in(&self, points: &[Vec<f64>], rounding: Rounding, width: Width) -> Run {
        let columns: Vec<Vec<f64>> =
            (0..self.program.inputs.len()).map(|input| points.iter().map(|point| point[input]).collect()).collect();
        let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        Machine::new(&self.program).with_rounding(rounding).with_steps(width).run(&columns, points.len())
    }

    /// Checks the result at one point, rounded to f32, under every rounding.
    pub fn assert_gives(&self, point: &[f64], expected: f64, allowed: f64) {
        for (rounding, width) in self.ways() {
            let run = self.run_in(&[point.iter().map(|&x| f64::from(x as f32)).collect()], rounding, width);
            let result = run.outputs[0][0];
            assert!(
                run.traps.is_empty() && (result - expected).abs() <= allowed,
                "{}\ngives {result}, not {expected}, at {point:?} with {rounding:?}; stops: {:?}\n{}",
                self.job,
                run.traps,
                self.text()
            );
        }
    }
}

pub fn globals(compiled: &Compiled) -> Vec<(String, Type)> {
    let ty = |name: &str| match name {
        "short" => Type::Short,
        "long" => Type::Int,
        _ => Type::Float,
    };
    compiled.globals.iter().map(|global| (global.name.clone(), ty(&global.ty))).collect()
}

/// The names of the inputs and of the outputs in the emitted text.
pub fn variables(function: &FunctionReport) -> (Vec<String>, Vec<String>) {
    (
        function.inputs.iter().flat_map(|input| input.variables.clone()).collect(),
        function.outputs.iter().flat_map(|output| output.variables.clone()).collect(),
    )
}

/// As a report writes it.
pub fn tolerance(text: &str) -> Tolerance {
    if text == "exact" { Tolerance::EXACT } else { text.parse().unwrap() }
}

fn options(target: &'static Target, flags: &str) -> Options {
    let mut options = Options::new(target);
    for flag in flags.split_whitespace() {
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("--no-native", _) => options.natives = false,
            ("--loose", _) => options.loose = true,
            ("--clamp", _) => options.clamp = true,
            ("--method", "taylor") => options.method = Method::Taylor,
            ("--method", "minimax") => options.method = Method::Minimax,
            ("--method", "rational") => options.method = Method::Rational,
            ("--reduction", "loop") => options.reduction = Reduction::Loop,
            ("--reduction", "truncate") => options.reduction = Reduction::Truncate,
            ("--form", "snippet") => options.form = Some(Form::Snippet),
            ("--form", "script") => options.form = Some(Form::Script),
            ("--form", "stage") => options.form = Some(Form::Stage),
            ("--form", "function") => options.form = Some(Form::Function),
            ("--debug", _) => options.debug = true,
            ("--self-test", _) => options.self_test = true,
            ("--terms", terms) => options.terms = Some(terms.parse().unwrap()),
            ("--name", name) => options.name = Some(name.into()),
            _ => panic!("unknown flag {flag}"),
        }
    }
    options
}

/// Where targets take turns to save time, `TURN=1` and `TURN=2` try the other pairs of case and target.
pub fn turn() -> usize {
    std::env::var("TURN").map_or(0, |turn| turn.parse().unwrap())
}
