//! How time and memory grow with ten times the functions, or a formula or a table ten times as long.

use std::process::Command;

use tempfile::NamedTempFile;

use crate::process;
use crate::table::Table;

const GROWTH: usize = 10;
const TIME_TARGET: f64 = 12.0;
const MEGABYTES_TARGET: f64 = 200.0;
const ROUNDS: usize = 2;

/// What is counted, the smaller count, the source for a count, and the target. Some are too long for Morrowind.
type Shape = (&'static str, usize, fn(usize) -> String, &'static str);

const SHAPES: [Shape; 8] = [
    ("Functions in a file", 5, many_functions, "mwscript"),
    ("Sines of one input, summed", 4, sines_of_one_input, "mwscript"),
    ("Sines of an input each, summed", 3, sines_of_many_inputs, "mwscript"),
    ("Outputs, each a sine", 12, many_outputs, "papyrus"),
    ("Nested calls", 3, nested_calls, "mwscript"),
    ("Terms of plain arithmetic", 30, arithmetic, "mwscript"),
    ("Rows of a smooth curve", 2000, smooth_rows, "mwscript"),
    ("Rows that are all needed", 50, rough_rows, "papyrus"),
];

pub fn report() -> bool {
    let mut table = Table::start("Scaling", &["What grows", "Count", "Seconds", "Ratio", "Peak MB"]);
    for (name, count, source, target) in SHAPES {
        let files = [count, GROWTH * count].map(|count| process::file_with(&source(count)));
        let [small, large] = process::fastest(files.each_ref().map(|file| emit(file, target)), ROUNDS);
        let megabytes = process::peak_megabytes(&emit(&files[1], target));
        let cells = [
            name.to_owned(),
            format!("{count} → {}", GROWTH * count),
            format!("{small:.3} → {large:.3}"),
            table.judge(format!("{:.1}", large / small), large <= TIME_TARGET * small),
            table.judge(format!("{megabytes:.0}"), megabytes < MEGABYTES_TARGET),
        ];
        table.row(&cells);
    }
    table.finish(&format!("at most {TIME_TARGET} times the time, and under {MEGABYTES_TARGET} MB"))
}

fn emit(file: &NamedTempFile, target: &str) -> Command {
    let mut command = process::mathscribe();
    command.args(["emit", "-t", target, "--name", "Scaling", "--json"]).arg(file.path());
    command
}

/// Five kinds in turn, with no two ranges alike.
fn many_functions(count: usize) -> String {
    let formulas = ["sind(4 * x)", "ln(x)", "exp(-x / 30)", "atan(x / 50)", "x^1.5 / 100"];
    let function = |k: usize| format!("fn F{k}(x in 1..{}) within 0.001 = {}", 90 + k, formulas[k % formulas.len()]);
    joined(count, "\n", function)
}

fn sines_of_one_input(count: usize) -> String {
    let sum = joined(count, " + ", |k| format!("sin({} * x + {k}) / {count}", 1.0 + k as f64 / 8.0));
    format!("fn F(x in -10..10) within 0.001 = {sum}")
}

fn sines_of_many_inputs(count: usize) -> String {
    let inputs = joined(count, ", ", |k| format!("x{k} in 0..{}", 360 + k));
    format!("fn F({inputs}) within 0.001 = ({}) / {count}", joined(count, " + ", |k| format!("sind(x{k})")))
}

fn many_outputs(count: usize) -> String {
    format!("fn F(x in 0..1) {{\n{}\n}}", joined(count, "\n", |k| format!("out o{k} = sin(x + {k})")))
}

/// The second input keeps the whole from being fitted as one curve.
fn nested_calls(count: usize) -> String {
    let nest = |inner: String, k: usize| format!("{}({inner} / 2 + y)", ["sin", "atan", "cos"][k % 3]);
    format!("fn F(x in -2..2, y in -1..1) within 0.001 = {}", (0..count).fold("x".to_owned(), nest))
}

fn arithmetic(count: usize) -> String {
    let sum = joined(count, " + ", |k| format!("(x + {k}) / (y + {})", 2 * k));
    format!("fn F(x in 1..10, y in 1..10) within 0.1% = {sum}")
}

fn smooth_rows(count: usize) -> String {
    let row = |k: usize| format!("{k} {:.4}", 120.0 * (-3.0 * k as f64 / count as f64).exp());
    format!("table T smooth {{\n{}\n}}\nfn F(x in 1..{count}) within 0.1 = T(x)", joined(count, "\n", row))
}

fn rough_rows(count: usize) -> String {
    let rows = joined(count, "\n", |k| format!("{k} {}", k * k % 101));
    format!("table T {{\n{rows}\n}}\nfn F(x in 1..{count}) within 0.1 = T(x)")
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (1..=count).map(item).collect::<Vec<_>>().join(separator)
}
