//! `mathscribe run`.

use mathscribe::base::decimal::{number, short_decimal};
use mathscribe::diagnostic::Diagnostic;
use mathscribe::driver::run::sweep::{self, Assignments, SweepRow};
use mathscribe::driver::run::{self, RunReport};
use mathscribe::formula::{Formula, Input, OutOfRange, elaborate, syntax};
use mathscribe::{Source, SourceKind};
use serde_json::{Map, Value, json};

use crate::arguments::RunArgs;
use crate::console::{self, Failure};
use crate::input::Text;
use crate::job::{self, Job};
use crate::values;

pub fn execute(arguments: &RunArgs) -> Result<(), Failure> {
    let (mut compile, mut choices) = (arguments.compile.clone(), arguments.values.clone());
    if let Some(first) = compile.file.take_if(|_| compile.expression.is_some()) {
        let advice = |advice| Diagnostic::error(format!("`{}` is no value for `-e`", first.display())).help(advice);
        choices.insert(0, values::assignment(&first.to_string_lossy()).map_err(advice)?);
    }
    let rows = sweep::combinations(&choices)?;
    let (text, kind) = match &compile.file {
        Some(path) => (
            Text::read(path).map_err(|error| error.help("give the path of a script or a .math file"))?,
            SourceKind::File,
        ),
        None => job::read_source(&compile)?,
    };
    let is_formula =
        compile.file.as_ref().is_none_or(|path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case("math")))
            || syntax::file(&text.content).is_ok_and(|file| !file.definitions.is_empty());
    if !is_formula {
        return run_script(arguments, &text, &rows);
    }
    let (source, mut options) = (Source { text: text.content.clone(), kind }, job::options(&compile, None)?);
    let formulas = options.formulas(&source, compile.within).map_err(|error| text.failure(&[error]))?;
    let mut formula = chosen(elaborate::select(formulas, arguments.function.as_deref())?, &rows[0])?;
    let points = rows.iter().map(|row| sweep::point(&formula, row)).collect::<Result<Vec<_>, _>>()?;
    let is_left_open = |input: &&mut Input| compile.clamp && input.out_of_range == OutOfRange::Unspecified;
    formula.inputs.iter_mut().filter(is_left_open).for_each(|input| input.out_of_range = OutOfRange::Clamped);
    options.function = Some(formula.name.clone());
    let job = Job::of(text, source, compile.within, &options)?;
    job.require_tolerances()?;
    show(arguments, &sweep::rows(&formula, &job.compiled.programs[0], &points)?)
}

/// Of several functions, the only one that takes these inputs.
fn chosen(mut formulas: Vec<Formula>, values: &Assignments) -> Result<Formula, Diagnostic> {
    let names = Vec::from_iter(formulas.iter().map(|formula| formula.name.clone()));
    formulas.retain(|formula| names.len() == 1 || sweep::point(formula, values).is_ok());
    formulas.pop().filter(|_| formulas.is_empty()).ok_or_else(|| {
        Diagnostic::error("the file has several functions, and the inputs do not show which is meant")
            .help(format!("choose one with `--function`: {}", names.join(", ")))
    })
}

fn run_script(arguments: &RunArgs, script: &Text, rows: &[Assignments]) -> Result<(), Failure> {
    let run = |values: &Assignments| {
        run::run(&script.content, arguments.compile.target, arguments.function.as_deref(), values)
    };
    let reports = rows.iter().map(run).collect::<Result<Vec<_>, _>>().map_err(|errors| script.failure(&errors))?;
    let mut warnings = Vec::new();
    for warning in reports.iter().flat_map(|report| &report.warnings) {
        warnings.extend(Some(warning.clone()).filter(|warning| !warnings.contains(warning)));
    }
    script.remark(&warnings);
    let [report] = &reports[..] else {
        let row = |(values, RunReport { outputs, operations, .. }): (&Assignments, RunReport)| {
            let value = |numbers: &[f64]| if let [number] = numbers { json!(number) } else { json!(numbers) };
            let inputs = values.iter().map(|(name, numbers)| (name.clone(), value(numbers))).collect();
            SweepRow { inputs, outputs, exact: Map::new(), operations }
        };
        return show(arguments, &Vec::from_iter(rows.iter().zip(reports).map(row)));
    };
    if arguments.json {
        return console::print_json(report);
    }
    let line = |(name, value)| format!("{name} = {}\n", shown(value));
    console::print(&report.outputs.iter().map(line).collect::<String>())?;
    console::to_stderr(&format!("operations: {}", report.operations));
    Ok(())
}

fn show(arguments: &RunArgs, rows: &[SweepRow]) -> Result<(), Failure> {
    let operations = rows.iter().map(|row| row.operations).max().unwrap_or(0);
    if arguments.json {
        return console::print_json(&json!({ "rows": rows, "operations": operations }));
    }
    let cells = |row: &SweepRow| {
        let mut cells = Vec::from_iter(row.inputs.iter().map(|(name, value)| (name.clone(), cell(value))));
        for (name, value) in &row.outputs {
            cells.push((name.clone(), if value.is_null() { "stops".to_owned() } else { cell(value) }));
            if let Some(exact) = row.exact.get(name) {
                cells.extend([("exact".to_owned(), cell(exact)), ("error".to_owned(), error(value, exact))]);
            }
        }
        cells.into_iter().unzip::<String, String, Vec<_>, Vec<_>>()
    };
    let table = Vec::from_iter([cells(&rows[0]).0].into_iter().chain(rows.iter().map(|row| cells(row).1)));
    console::print(&(console::aligned(&table, |_| true).join("\n") + "\n"))?;
    if rows.iter().any(|row| row.exact.values().any(Value::is_null)) {
        console::to_stderr(
            "A row with no exact value is outside the ranges or the `where`, or the formula is undefined there.",
        );
    }
    console::to_stderr(&format!("operations: {operations}"));
    Ok(())
}

/// To two digits, and 0 if the script gives the float that is nearest to the exact value.
fn error(got: &Value, exact: &Value) -> String {
    match (got.as_f64(), exact.as_f64(), got.as_array().zip(exact.as_array())) {
        (Some(got), Some(truth), _) if exact.is_f64() && got as f32 == truth as f32 => "0".to_owned(),
        (Some(got), Some(truth), _) => number(short_decimal(got - truth, (got - truth).abs() * 0.02)),
        (.., Some((got, exact))) => {
            Vec::from_iter(got.iter().zip(exact).map(|(got, exact)| error(got, exact))).join(",")
        }
        _ if got == exact => "0".to_owned(),
        _ => "-".to_owned(),
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::Number(own) if own.is_f64() => {
            own.as_f64().map_or_else(String::new, |own| number(short_decimal(own, own.abs() * 1e-9)))
        }
        Value::Array(fields) => Vec::from_iter(fields.iter().map(cell)).join(","),
        other => shown(other),
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(word) => word.clone(),
        Value::Array(fields) => format!("[{}]", fields.iter().map(shown).collect::<Vec<_>>().join(", ")),
        number => number.to_string(),
    }
}
