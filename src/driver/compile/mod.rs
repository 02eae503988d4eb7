//! The whole compiler, from source text to verified scripts.

mod advice;
mod custom_templates;
mod header;
mod instrumented;
mod interface;
mod messages;
mod read_back;

use crate::base::diagnostic::Diagnostic;
use crate::driver::options::{Options, Reduction};
use crate::driver::report::Compiled;
use crate::driver::{conduct, entries, proofs, typing, wrong_results};
use crate::formula::elaborate::{self, Source};
use crate::formula::{Formula, Tolerance, syntax};
use crate::games::Costs;
use crate::languages;
use crate::languages::emit::{self, Instrument, Templates, TestCase, Unit};
use crate::program::Program;
use crate::synthesis::search::{self, Found};
use crate::verify::{self, Requirement, Verifier};
use advice::Adviser;

/// More terms than this add nothing that f32 can hold.
pub(crate) const MOST_TERMS: usize = 24;
const MOST_GUARD_NOTES: usize = 8;

/// Compiles every function in `source`. `within` covers the outputs that have no tolerance of their own.
///
/// A tolerance that cannot be met is not an `Err`: it is listed in [`Compiled::misses`], beside the nearest miss.
pub fn compile(source: &Source, within: Option<Tolerance>, options: &Options) -> Result<Compiled, Diagnostic> {
    require_possible(options)?;
    let formulas = elaborate::select(options.formulas(source, within)?, options.function.as_deref())?;
    let slips = typing::slips(source, &formulas);
    let mut compiled = compile_formulas(source, &formulas, options)?;
    compiled.notes.splice(0..0, slips);
    Ok(compiled)
}

/// For formulas of `source` that are elaborated already.
pub fn compile_formulas(source: &Source, formulas: &[Formula], options: &Options) -> Result<Compiled, Diagnostic> {
    require_possible(options)?;
    instrumented::require_possible(options)?;
    let fixed = |formula: &Formula| {
        options.arguments.as_ref().map_or(Ok(formula.clone()), |numbers| formula.with_fixed(numbers))
    };
    let formulas = formulas.iter().map(fixed).collect::<Result<Vec<_>, _>>()?;
    if options.exhaustive.is_some() {
        formulas.iter().try_for_each(|formula| verify::count_inputs(formula).map(drop))?;
    }
    let mut functions = Vec::new();
    for formula in &formulas {
        let function = options.verifier(formula).and_then(|verifier| {
            Synthesised::compile(&verifier, source, options, Adviser::new(&verifier, source, options).as_ref())
        });
        functions.push(function.map_err(|error| error.or_at(formula.span))?);
    }
    let units: Vec<Unit> = functions.iter().map(Synthesised::unit).collect();
    let rendered = emit::render(&units, options).map_err(|error| error.or_at(formulas[0].span))?;
    custom_templates::require_same_interface(&units, &rendered, options)?;
    let programs = read_back::programs(&units, &rendered, options)?;
    let rendered =
        if options.debug || options.self_test { instrumented::render(&functions, &units, options)? } else { rendered };
    let mut compiled = Compiled {
        target: options.target.name.to_owned(),
        files: Vec::new(),
        globals: Vec::new(),
        functions: Vec::new(),
        notes: Vec::new(),
        misses: Vec::new(),
        programs: Vec::new(),
        arguments: options.arguments.clone(),
    };
    for ((function, placed), program) in functions.iter().zip(&rendered.functions).zip(programs) {
        read_back::require_same(&program, &function.found.as_read, options)?;
        compiled.functions.push(entries::report(function, placed));
        compiled.programs.push(program);
        compiled.notes.extend(function.notes.iter().cloned());
        compiled.misses.extend(function.misses.iter().cloned());
    }
    Ok(Compiled { files: rendered.files, globals: rendered.globals, ..compiled })
}

pub(crate) fn require_possible(options: &Options) -> Result<(), Diagnostic> {
    languages::require_form(options.target, options.form)?;
    if options.reduction == Reduction::Loop && !options.target.has_loops {
        return Err(Diagnostic::error(format!("the target `{}` has no loops", options.target.name))
            .help("leave `--reduction` out"));
    }
    if options.terms.is_some_and(|terms| !(1..=MOST_TERMS).contains(&terms)) {
        return Err(Diagnostic::error(format!("the number of terms must be from 1 to {MOST_TERMS}"))
            .help("leave `--terms` out to get as many as the tolerance needs"));
    }
    Ok(())
}

/// One function, compiled and measured.
pub(crate) struct Synthesised<'a> {
    pub formula: &'a Formula,
    pub options: &'a Options,
    pub requirement: Requirement,
    pub found: Found,
    pub instructions: Option<u32>,
    guards: Vec<String>,
    /// The source text of each of the choices.
    pub calls: Vec<String>,
    /// Only for `--debug` and `--self-test`.
    test_cases: Vec<TestCase>,
    notes: Vec<Diagnostic>,
    pub misses: Vec<Diagnostic>,
}

impl<'a> Synthesised<'a> {
    /// Without an `adviser`, its messages give only general advice.
    pub fn compile(
        verifier: &Verifier<'a>,
        source: &Source,
        options: &'a Options,
        adviser: Option<&Adviser>,
    ) -> Result<Self, Diagnostic> {
        let formula = verifier.formula;
        if let Some(overflow) = verifier.int_overflow() {
            return Err(messages::int_overflow(verifier, overflow, adviser));
        }
        // A user's template may need the header, which exists only once the search is over.
        let plain = Options { templates: Templates::default(), ..options.clone() };
        let read_back = |program: &Program| read_back::alone(formula, program, &plain);
        let mut requirement = options.requirement(verifier);
        let found = search::cheapest(verifier, &mut requirement, options.settings(), &read_back)?;
        let function = Self::describe(verifier, source, options, requirement, found, adviser);
        if options.templates.are_custom() && function.misses.is_empty() {
            return custom_templates::verify(function, verifier, source);
        }
        Ok(function)
    }

    /// Works out the figures and messages of what was found.
    fn describe(
        verifier: &Verifier<'a>,
        source: &Source,
        options: &'a Options,
        requirement: Requirement,
        found: Found,
        adviser: Option<&Adviser>,
    ) -> Self {
        let (formula, machine) = (verifier.formula, verifier.machine(&found.as_read, Costs::UNIFORM));
        let undefined = &verifier.sampler.undefined()[..verifier.sampler.undefined().len().min(MOST_GUARD_NOTES)];
        let guards =
            undefined.iter().map(|place| messages::guard_remark(formula, place, &machine, &source.text)).collect();
        let mut misses = messages::misses(&requirement, &found.verdict, verifier, options, adviser);
        let mut notes = Vec::new();
        let doubt = proofs::doubt(formula, &found.verdict, options.proved).map(|doubt| doubt.at(formula.span));
        if options.proved { &mut misses } else { &mut notes }.extend(doubt);
        // These describe a script, and after a miss there is none.
        if misses.is_empty() {
            notes.extend(undefined.iter().map(|place| messages::guard_note(formula, place, &machine)));
            notes.extend(messages::loosened_notes(formula, &requirement, adviser));
            notes.extend(wrong_results::notes(formula, &found.verdict));
            notes.extend(conduct::notes(formula, &found.verdict));
            notes.extend(messages::period_notes(formula));
            notes.extend(messages::skip_note(formula, &found.verdict));
        }
        let test_cases = if options.debug || options.self_test {
            verifier.test_cases(&found.as_read, &requirement, &found.verdict)
        } else {
            Vec::new()
        };
        let text = found.form.as_ref().map_or_else(|| source.text.clone(), |form| form.text.join("\n"));
        let calls = found.choices.iter().map(|(span, _)| syntax::plain_text(span.of(&text))).collect();
        let instructions = verifier.instructions(&found.as_read, options.target, &found.verdict);
        Self { formula, options, requirement, found, instructions, guards, calls, test_cases, notes, misses }
    }

    fn unit(&self) -> Unit {
        Unit {
            name: self.formula.name.clone(),
            program: self.found.program.clone(),
            header: header::header(self),
            instrument: Instrument::None,
        }
    }
}
