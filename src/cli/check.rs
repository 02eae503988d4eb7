//! `mathscribe check`.

use mathscribe::driver::plot::{self, Measured};
use mathscribe::driver::wording;
use mathscribe::report::{Compiled, FunctionReport, OutputReport};

use crate::arguments::CheckArgs;
use crate::console::{self, Failure};
use crate::job::{self, Job};
use crate::{check_script, output};

pub fn execute(arguments: &CheckArgs) -> Result<(), Failure> {
    if let Some(path) = &arguments.script {
        return check_script::execute(arguments, path);
    }
    let options = job::options(&arguments.compile, None)?;
    let job = Job::compile(&arguments.compile, &options)?;
    let Compiled { target, functions, .. } = &job.compiled;
    show(arguments, target, functions)?;
    if let Some(path) = &arguments.plot {
        let formulas = options.formulas(&job.source, arguments.compile.within)?;
        let functions = formulas.iter().zip(&job.compiled.programs).zip(functions);
        let measured = functions.map(|((formula, program), report)| Measured { formula, program, report });
        output::write_plot(path, &plot::errors(&Vec::from_iter(measured), &format!("on {target}"), arguments.curve)?)?;
    }
    job.require_tolerances()
}

pub fn show(arguments: &CheckArgs, target: &str, functions: &[FunctionReport]) -> Result<(), Failure> {
    if arguments.json {
        console::print_json(&serde_json::json!({ "target": target, "functions": functions }))
    } else {
        console::print(&functions.iter().map(|function| describe(function, target)).collect::<Vec<_>>().join("\n"))
    }
}

fn describe(function: &FunctionReport, target: &str) -> String {
    let mut lines = vec![format!("{} on {target}: {}", function.name, wording::cost(function))];
    lines.extend(function.inputs.iter().map(|input| format!("  input {} in {}", input.name, wording::range(input))));
    lines.extend(function.outputs.iter().flat_map(describe_output));
    lines.extend(wording::caveats(function).iter().map(|caveat| format!("  {caveat}")));
    if let Some(form) = &function.form {
        lines.push("  rewritten as".to_owned());
        lines.extend(form.iter().map(|line| format!("    {line}")));
    }
    if !function.choices.is_empty() {
        lines.push("  computed as".to_owned());
        lines.extend(function.choices.iter().map(|choice| format!("    {}: {}", choice.call, choice.how)));
    }
    lines.join("\n") + "\n"
}

fn describe_output(output: &OutputReport) -> Vec<String> {
    let rows = wording::output_rows(output).into_iter().map(|(label, text)| format!("    {label:<15}{text}"));
    std::iter::once(format!("  output {}", output.name)).chain(rows).collect()
}
