//! Holds the sampled figure of each baseline and recipe with one input against a run over every input.

use std::process::Command;

use mathscribe::formula::elaborate::formulas;
use mathscribe::formula::recipes;
use serde_json::Value;

use crate::emitted::source;
use crate::table::Table;
use crate::{baselines, process};

/// The least share of the true maximum that sampling may report.
const TARGET: f64 = 0.95;

pub fn report() -> bool {
    let columns = ["Formula", "Within", "Inputs", "Sampled", "Every input", "Share", "Same script"];
    let mut table = Table::start("Sampling against every input", &columns);
    let baselines = baselines::all().into_iter().map(|baseline| (baseline.label(), baseline.function()));
    let recipes = recipes::groups().into_iter().flat_map(|group| group.recipes);
    for (label, text) in baselines.chain(recipes.map(|recipe| (format!("`{}`", recipe.name), recipe.source))) {
        if formulas(&source(&text), None).unwrap()[0].inputs.len() == 1 {
            audit(&mut table, &label, &text);
        }
    }
    table.finish(&format!("sampling finds {:.0}% of each maximum, and no script needs a refit", TARGET * 100.0))
}

fn audit(table: &mut Table, label: &str, text: &str) {
    let file = process::file_with(text);
    let [sampled, full] = [&[][..], &["--exhaustive"]].map(|flags| {
        let mut command = Command::new(process::MATHSCRIBE);
        command.args(["emit", "-t", "mwscript", "--name", "Audit", "--json"]).args(flags).arg(file.path());
        serde_json::from_slice::<Value>(&process::run(&mut command).stdout).unwrap()
    });
    // A broken tolerance shows as a refit, which changes the code.
    let is_same = code(&sampled) == code(&full);
    let [sampled, full] = [&sampled, &full].map(|report| report["functions"][0]["outputs"].as_array().unwrap());
    for (sampled, full) in sampled.iter().zip(full) {
        assert!(full["method"] == "exhaustive" && full["inputs_in_doubt"] == 0, "{label} is not certain: {full}");
        let [seen, largest] = [sampled, full].map(|output| output["max_error"].as_f64().unwrap());
        let share = if largest == 0.0 { 1.0 } else { seen / largest };
        let cells = [
            label.to_owned(),
            full["tolerance"].as_str().unwrap().to_owned(),
            format!("{:.1e}", full["inputs_tried"].as_f64().unwrap()),
            format!("{seen:.3e}"),
            format!("{largest:.3e}"),
            table.judge(format!("{:.1}%", share * 100.0), share >= TARGET),
            table.judge(if is_same { "yes" } else { "no" }.to_owned(), is_same),
        ];
        table.row(&cells);
    }
}

fn code(report: &Value) -> Vec<&str> {
    report["files"][0]["text"].as_str().unwrap().lines().filter(|line| !line.starts_with(';')).collect()
}
