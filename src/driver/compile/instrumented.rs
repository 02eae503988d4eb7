//! `--debug` and `--self-test`: the measured functions, printed again with messages or with a test around them.

use super::{Synthesised, read_back};
use crate::base::diagnostic::Diagnostic;
use crate::driver::options::Options;
use crate::languages;
use crate::languages::emit::{self, Instrument, Rendered, Unit};
use crate::program::Program;
use crate::verify::machine::Machine;

pub(super) fn require_possible(options: &Options) -> Result<(), Diagnostic> {
    let refusal =
        languages::of(options.target).facts().refuses_instruments.filter(|_| options.debug || options.self_test);
    refusal.map_or(Ok(()), |[message, help]| Err(Diagnostic::error(message).help(help)))
}

/// The new text is read back too, and its functions must give what the measured ones give.
pub(super) fn render(functions: &[Synthesised], units: &[Unit], options: &Options) -> Result<Rendered, Diagnostic> {
    let mut units = units.to_vec();
    for (unit, function) in units.iter_mut().zip(functions) {
        if options.self_test && function.test_cases.is_empty() {
            return Err(Diagnostic::error("no input was found at which a self-test would be fair")
                .at(function.formula.span)
                .help("widen the ranges, so that they hold values away from every jump and pole"));
        }
        unit.instrument =
            if options.self_test { Instrument::SelfTest(function.test_cases.clone()) } else { Instrument::Debug };
    }
    let rendered = emit::render(&units, options)?;
    let programs = read_back::programs(&units, &rendered, options)?;
    // With no function to call, a self-test sets its own inputs.
    let takes_inputs = !options.self_test || languages::of(options.target).facts().has_functions;
    for (function, program) in functions.iter().zip(programs).filter(|_| takes_inputs) {
        if results(function, &program) != results(function, &function.found.as_read) {
            return Err(read_back::unreadable("its messages changed its results", options));
        }
    }
    Ok(rendered)
}

fn results(function: &Synthesised, program: &Program) -> Vec<Vec<f64>> {
    let cases = &function.test_cases;
    let column = |axis: usize| Vec::from_iter(cases.iter().map(|case| case.inputs[axis]));
    let columns: Vec<Vec<f64>> = (0..function.formula.inputs.len()).map(column).collect();
    Machine::new(program).run(&Vec::from_iter(columns.iter().map(Vec::as_slice)), cases.len()).outputs
}
