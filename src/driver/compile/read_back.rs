//! Reads our own output as the game would. What is measured is always what was read, so a fault in a template
//! cannot hide. What is not a script has no reader: it is printed one to one, and measured on the program.

use crate::base::diagnostic::Diagnostic;
use crate::driver::options::Options;
use crate::formula::Formula;
use crate::languages;
use crate::languages::emit::{self, File, Header, Instrument, Placed, Rendered, Unit};
use crate::languages::script::{self, Script};
use crate::program::{Program, Type};

/// Prints one legalised function by itself and reads it back.
pub fn alone(formula: &Formula, program: &Program, options: &Options) -> Result<Program, Diagnostic> {
    let (name, program) = (formula.name.clone(), program.clone());
    let units = [Unit { name, program, header: Header::default(), instrument: Instrument::None }];
    Ok(programs(&units, &emit::render(&units, options)?, options)?.remove(0))
}

/// One for each function.
pub fn programs(units: &[Unit], rendered: &Rendered, options: &Options) -> Result<Vec<Program>, Diagnostic> {
    if !languages::of(options.target).facts().is_script {
        return Ok(units.iter().map(|unit| unit.program.clone()).collect());
    }
    let global = |global: &emit::Global| (global.name.clone(), script::type_named(&global.ty));
    let mut programs = Vec::new();
    // A file in which no function starts goes on from the one before.
    let is_continued = |_: &File, next: &File| rendered.functions.iter().all(|placed| placed.file != next.name);
    for files in rendered.files.chunk_by(is_continued) {
        let file = File { name: files[0].name.clone(), text: files.iter().map(|file| file.text.as_str()).collect() };
        let functions = || rendered.functions.iter().filter(|placed| placed.file == file.name);
        // With only its own globals, a script reads the same among others as it did alone.
        let is_own =
            |name: &String| functions().any(|placed| placed.inputs.contains(name) || placed.outputs.contains(name));
        let globals = Vec::from_iter(rendered.globals.iter().filter(|global| is_own(&global.name)).map(global));
        let script = script::read(&file.text, options.target, &globals);
        if let Some(fault) = script.faults.first() {
            let line = fault.span.map_or("", |span| span.first_line(&file.text));
            return Err(unreadable(&format!("{}, in `{}`", fault.message, line.trim()), options));
        }
        for placed in functions() {
            programs.push(bound(&script, placed, options)?);
        }
    }
    Ok(programs)
}

fn bound(script: &Script, placed: &Placed, options: &Options) -> Result<Program, Diagnostic> {
    let named =
        script.functions.iter().find(|function| function.name == placed.symbol || function.name == script::SNIPPET);
    let function = named.ok_or_else(|| unreadable(&format!("`{}` is missing", placed.symbol), options))?;
    let program =
        function.bound(&placed.inputs, &placed.outputs).map_err(|error| unreadable(&error.message, options))?;
    // A caller passes arguments by position, and they were bound by name.
    let parameters = |program: &Program| [program.inputs.clone(), program.outputs.clone()];
    let has_parameters = languages::of(options.target).facts().has_functions || function.returns_value();
    if has_parameters && parameters(&program) != parameters(&function.program) {
        return Err(unreadable("its parameters and results are not the formula's, in order", options));
    }
    Ok(program)
}

pub fn is_same(one: &Program, other: &Program) -> bool {
    let types = |program: &Program| program.variables.iter().map(|variable| variable.ty).collect::<Vec<Type>>();
    (&one.body, &one.inputs, &one.outputs) == (&other.body, &other.inputs, &other.outputs) && types(one) == types(other)
}

/// The final text differs from the measured one only in its comments and, among other functions, in its names.
pub fn require_same(shipped: &Program, measured: &Program, options: &Options) -> Result<(), Diagnostic> {
    if is_same(shipped, measured) {
        Ok(())
    } else {
        Err(unreadable("its code is not the code that was measured", options))
    }
}

pub fn unreadable(reason: &str, options: &Options) -> Diagnostic {
    Diagnostic::error(format!("the emitted script would not be safe to use: {reason}")).help(
        if options.templates.are_custom() {
            "mend your templates: `mathscribe templates DIR` writes the built-in ones, to compare them with"
        } else {
            "this is a fault in mathscribe: please report it, with the formula"
        },
    )
}
