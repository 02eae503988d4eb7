//! `mathscribe compare`.

use mathscribe::driver::audit::{self, Bindings};
use mathscribe::driver::compare::{self, Kind, Ranking, Row};
use mathscribe::driver::plot;
use mathscribe::driver::wording::figure;
use mathscribe::formula::elaborate::Source;
use mathscribe::report::{Coverage, ErrorKind};

use crate::arguments::CompareArgs;
use crate::console::{self, Failure};
use crate::input::Text;
use crate::{job, output};

const HEADINGS: [&str; 9] =
    ["", "method", "operations", "max error", "RMS error", "digits", "tolerance", "worst input", "emit with"];
const NUMBER_COLUMNS: [usize; 2] = [2, 5];

pub fn execute(arguments: &CompareArgs) -> Result<(), Failure> {
    let (text, kind) = job::read_source(&arguments.compile)?;
    let source = Source { text: text.content.clone(), kind };
    let options = job::options(&arguments.compile, None)?;
    let scripts: Vec<Text> = arguments.scripts.iter().map(|path| Text::read(path)).collect::<Result<_, _>>()?;
    let bindings = Bindings { function: arguments.function.clone(), pairs: arguments.bindings.clone() };
    let mut tables = Vec::new();
    let formulas = options.formulas(&source, arguments.compile.within).map_err(|error| text.failure(&[error]))?;
    text.remark(&mathscribe::driver::typing::slips(&source, &formulas));
    for formula in formulas {
        let mut programs = Vec::new();
        for script in &scripts {
            let audited = audit::measure_script(&formula, &script.content, options.target, &bindings)
                .map_err(|errors| script.failure(&errors))?;
            script.remark(&audited.warnings);
            programs.push((script.origin.clone(), audited.program));
        }
        tables
            .extend(compare::compare(&formula, &source, &options, &programs).map_err(|error| text.failure(&[error]))?);
    }
    let target = options.target.name;
    if arguments.json {
        console::print_json(&serde_json::json!({ "target": target, "tables": tables }))?;
    } else {
        console::print(&Vec::from_iter(tables.iter().map(|table| describe(table, target))).join("\n"))?;
    }
    if let Some(path) = &arguments.plot {
        output::write_plot(path, &plot::comparison(&tables, target)?)?;
    }
    Ok(())
}

fn describe(table: &Ranking, target: &str) -> String {
    let terms = match table.error_kind {
        ErrorKind::Relative => "relative",
        ErrorKind::Mixed => "absolute, scaled down where the percentage allows more",
        _ => "absolute",
    };
    let is_certain = table.rows.iter().all(|row| row.method == Coverage::Exhaustive);
    let tolerance = table.tolerance.as_deref().unwrap_or("none");
    let mut lines = vec![format!("{} on {target}, tolerance {tolerance}", table.title)];
    let rows = table.rows.iter().map(|row| cells(row, table.error_kind));
    let rows = Vec::from_iter(std::iter::once(HEADINGS.map(str::to_owned)).chain(rows).map(Vec::from));
    lines.extend(console::aligned(&rows, |column| NUMBER_COLUMNS.contains(&column)));
    lines.push("* Nothing beats this row on both operations and max error.".to_owned());
    lines.push(format!(
        "Errors are {terms}. They were {}.",
        if is_certain { "measured on every input" } else { "sampled" }
    ));
    let proved =
        Vec::from_iter(table.rows.iter().filter(|row| row.method == Coverage::Proved).map(|row| row.name.as_str()));
    if !proved.is_empty() && table.tolerance.is_some() {
        lines.push(format!("Proved to be within the tolerance: {}.", proved.join(", ")));
    }
    lines.extend(table.rows.iter().filter_map(|row| Some(format!("{} {}.", row.name, row.fault.as_ref()?))));
    lines.join("\n") + "\n"
}

fn cells(row: &Row, kind: ErrorKind) -> [String; 9] {
    let error = |error: f64| match kind {
        _ if error == f64::MAX => "infinite".to_owned(),
        ErrorKind::Relative => format!("{}%", figure(error * 100.0)),
        _ => figure(error),
    };
    let flags = match &row.flags {
        Some(flags) if flags.is_empty() => "(no flags)".to_owned(),
        Some(flags) => flags.join(" "),
        None if row.kind == Kind::Script => String::new(),
        None => "(refused: `check` says why)".to_owned(),
    };
    [
        if row.unbeaten { "*" } else { "" }.to_owned(),
        row.name.clone(),
        row.operations.to_string(),
        error(row.max_error),
        row.rms_error.map_or("-".to_owned(), error),
        row.correct_digits.map_or("all".to_owned(), |digits| format!("{digits:.1}")),
        if row.within_tolerance { "met" } else { "missed" }.to_owned(),
        if row.max_error > 0.0 { row.worst_input_text.clone() } else { "-".to_owned() },
        flags,
    ]
}
