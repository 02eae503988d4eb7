//! The command line: a thin shell that reads files, calls the library and prints.

mod arguments;
mod build;
mod changes;
mod check;
mod check_script;
mod compare;
mod completions;
mod console;
mod cores;
mod emit;
mod input;
mod job;
mod manifest;
mod output;
mod own_scripts;
mod recipes;
mod run;
mod tasks;
mod templates;
mod values;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Command, CommandLine};

fn main() -> ExitCode {
    // On wrong usage clap exits by itself, with status 2.
    let outcome = match CommandLine::parse_from(values::with_clauses_joined(std::env::args_os())).command {
        Command::Emit(arguments) => emit::execute(&arguments),
        Command::Check(arguments) => check::execute(&arguments),
        Command::Compare(arguments) => compare::execute(&arguments),
        Command::Run(arguments) => run::execute(&arguments),
        Command::Recipes(arguments) => recipes::execute(&arguments),
        Command::Build(arguments) => build::execute(&arguments),
        Command::Templates(arguments) => templates::execute(&arguments),
        Command::Completions(arguments) => completions::execute(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::FAILURE
        }
    }
}
