//! `mathscribe check --script`.

use std::path::Path;

use mathscribe::driver::audit::{self, Bindings};
use mathscribe::driver::plot::{self, Measured};
use mathscribe::formula::elaborate::{self, Source};

use crate::arguments::Check;
use crate::console::Failure;
use crate::input::Text;
use crate::{check, job, output};

pub fn execute(arguments: &Check, path: &Path) -> Result<(), Failure> {
    let (text, kind) = job::read_source(&arguments.compile)?;
    let script = Text::read(path).map_err(|error| error.help("give `--script` the path of a script"))?;
    let source = Source { text: text.content.clone(), kind };
    let options = job::options(&arguments.compile, None)?;
    let formulas = elaborate::formulas(&source, arguments.compile.within).map_err(|error| text.failure(&[error]))?;
    let formulas = audit::chosen_formulas(formulas, arguments.function.as_deref())?;
    let bindings = Bindings { function: arguments.function.clone(), pairs: arguments.bindings.clone() };

    let (mut reports, mut programs, mut misses) = (Vec::new(), Vec::new(), Vec::new());
    for formula in &formulas {
        let audited = audit::measure_script(formula, &script.content, options.target, &bindings)
            .map_err(|errors| script.failure(&errors))?;
        script.remark(&audited.warnings);
        let mut checked = audit::check_script(formula, &audited, &script.content, &options)
            .map_err(|error| text.failure(&[error]))?;
        checked.report.file.clone_from(&script.origin);
        reports.push(checked.report);
        programs.push(audited.program);
        misses.extend(checked.misses);
    }
    check::show(arguments, options.target.name, &reports)?;
    if let Some(path) = &arguments.plot {
        let functions = formulas.iter().zip(&programs).zip(&reports);
        let measured = functions.map(|((formula, program), report)| Measured { formula, program, report });
        output::write_plot(path, &plot::errors(&Vec::from_iter(measured), &format!("in {}", script.origin))?)?;
    }
    if misses.is_empty() { Ok(()) } else { Err(script.failure(&misses)) }
}
