//! The whole `emit` process for one function of one input, against one Sollya process doing one fit.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::process::Command;

use serde_json::Value;

use crate::process;
use crate::sollya::{self, Fit, Powers};
use crate::table::Table;

const MINIMAX_TARGET: f64 = 1.5;
const AUTO_TARGET: f64 = 3.0;
const ROUNDS: usize = 9;

/// A formula, its range and its tolerance, and the fit that someone would ask Sollya for after reducing it by hand.
type Case = (&'static str, &'static str, &'static str, Fit);

const CASES: [Case; 12] = [
    ("sin(x)", "0..pi/2", "1e-6", fit("sin(x)", (0.0, FRAC_PI_2), Powers::Odd, 4)),
    ("sind(x)", "0..360", "1.7e-4", fit("sin(x)", (0.0, FRAC_PI_2), Powers::Odd, 3)),
    ("sind(x)", "-3600..3600", "1e-5", fit("sin(x)", (0.0, PI), Powers::Odd, 5)),
    ("cos(x)", "0..pi/2", "1e-5", fit("cos(x)", (0.0, FRAC_PI_2), Powers::Even, 4)),
    ("tan(x)", "-pi/4..pi/4", "1e-4", fit("tan(x)", (0.0, FRAC_PI_4), Powers::Odd, 4)),
    ("atan(x)", "-1..1", "1e-4", fit("atan(x)", (0.0, 1.0), Powers::Odd, 4)),
    ("atan(x)", "-100..100", "2e-5", fit("atan(x)", (0.0, 1.0), Powers::Odd, 5)),
    ("asin(x)", "-1..1", "1e-4", fit("asin(x)", (0.0, 0.5), Powers::Odd, 3)),
    ("exp(x)", "0..1", "1e-4", fit("exp(x)", (0.0, 1.0), Powers::All, 5)),
    ("exp(x)", "-10..10", "0.01%", fit("exp(x)", (-0.35, 0.35), Powers::All, 5)),
    ("ln(x)", "1..2", "1e-4", fit("log(x)", (1.0, 2.0), Powers::All, 5)),
    ("ln(x)", "0.01..100", "1e-4", fit("log(x)", (1.0, 2.0), Powers::All, 5)),
];

const fn fit(function: &'static str, interval: (f64, f64), powers: Powers, terms: usize) -> Fit {
    Fit { function, interval, powers, terms }
}

pub fn report() -> bool {
    let columns =
        ["Formula", "Within", "Sollya, ms", "`minimax`, ms", "Ratio", "Points", "`auto`, ms", "Ratio", "Points"];
    let mut table = Table::start("Time to compile", &columns);
    for (formula, range, within, fit) in CASES {
        let emit = |method: &str| {
            let mut command = process::mathscribe();
            command.args(["emit", "-t", "mwscript", "-e", formula, "--in", &format!("x={range}")]);
            command.args(["--within", within, "--method", method]);
            command
        };
        let script = fit.script();
        let [theirs, minimax, auto] =
            process::fastest([sollya::command(&script), emit("minimax"), emit("auto")], ROUNDS);
        let mut cells = vec![format!("`{formula}` on {range}"), within.to_owned(), milliseconds(theirs)];
        for (method, ours, target) in [("minimax", minimax, MINIMAX_TARGET), ("auto", auto, AUTO_TARGET)] {
            let ratio = table.judge(format!("{:.2}", ours / theirs), ours <= target * theirs);
            cells.extend([milliseconds(ours), ratio, points_verified(emit(method))]);
        }
        table.row(&cells);
    }
    table.finish(&format!("a ratio of at most {MINIMAX_TARGET} with `minimax`, and {AUTO_TARGET} with `auto`"))
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.1}", seconds * 1e3)
}

fn points_verified(mut emit: Command) -> String {
    let report: Value = serde_json::from_slice(&process::run(emit.arg("--json")).stdout).unwrap();
    report["functions"][0]["outputs"][0]["inputs_tried"].to_string()
}
