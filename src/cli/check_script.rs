//! `mathscribe check --script`.

use std::path::Path;

use mathscribe::driver::audit::{Bindings, Findings, Obstacle};
use mathscribe::driver::plot::{self, Measured};
use mathscribe::formula::elaborate::Source;

use crate::arguments::CheckArgs;
use crate::console::Failure;
use crate::input::Text;
use crate::{check, job, output};

pub fn execute(arguments: &CheckArgs, path: &Path) -> Result<(), Failure> {
    let (text, kind) = job::read_source(&arguments.compile)?;
    let script = Text::read(path).map_err(|error| error.help("give `--script` the path of a script"))?;
    let source = Source { text: text.content.clone(), kind };
    let options = job::options(&arguments.compile, None)?;
    let formulas = options.formulas(&source, arguments.compile.within).map_err(|error| text.failure(&[error]))?;
    text.remark(&mathscribe::driver::typing::slips(&source, &formulas));
    let bindings = Bindings { function: arguments.function.clone(), pairs: arguments.bindings.clone() };

    let mut findings = Findings::default();
    let outcome = findings.gather(formulas, &script.content, &bindings, &options);
    let Findings { formulas, programs, mut reports, warnings, misses } = findings;
    script.remark(&warnings);
    outcome.map_err(|obstacle| match obstacle {
        Obstacle::InFormula(error) => text.failure(&[error]),
        Obstacle::InScript(errors) => script.failure(&errors),
    })?;
    reports.iter_mut().for_each(|report| report.file.clone_from(&script.origin));
    check::show(arguments, options.target.name, &reports)?;
    if let Some(path) = &arguments.plot {
        let functions = formulas.iter().zip(&programs).zip(&reports);
        let measured = functions.map(|((formula, program), report)| Measured { formula, program, report });
        output::write_plot(
            path,
            &plot::errors(&Vec::from_iter(measured), &format!("in {}", script.origin), arguments.curve)?,
        )?;
    }
    if misses.is_empty() { Ok(()) } else { Err(script.failure(&misses)) }
}
