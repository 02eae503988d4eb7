//! Holds the proved bound of each baseline and recipe with one input against a run over every input.

use mathscribe::formula::elaborate::formulas;
use mathscribe::formula::recipes;
use serde_json::Value;

use crate::emitted::source;
use crate::table::Table;
use crate::{baselines, process};

pub fn report() -> bool {
    let columns = ["Formula", "Within", "Inputs", "Found", "Every input", "Bound", "Ratio", "Same script"];
    let mut table = Table::start("Bounds against every input", &columns);
    let baselines = baselines::all().into_iter().map(|baseline| (baseline.label(), baseline.function()));
    let recipes = recipes::groups().into_iter().flat_map(|group| group.recipes);
    for (label, text) in baselines.chain(recipes.map(|recipe| (format!("`{}`", recipe.name), recipe.source))) {
        if formulas(&source(&text), None).unwrap()[0].inputs.len() == 1 {
            audit(&mut table, &label, &text);
        }
    }
    table.finish("each row has a bound that is at least its true maximum, and no script needs a refit")
}

fn audit(table: &mut Table, label: &str, text: &str) {
    let file = process::file_with(text);
    let [usual, full] = [&[][..], &["--exhaustive"]].map(|flags| {
        let mut command = process::mathscribe();
        command.args(["emit", "-t", "mwscript", "--name", "Audit", "--json"]).args(flags).arg(file.path());
        serde_json::from_slice::<Value>(&process::run(&mut command).stdout).unwrap()
    });
    // The figures can be compared only if they are of one script.
    let is_same = code(&usual) == code(&full);
    let [usual, full] = [&usual, &full].map(|report| report["functions"][0]["outputs"].as_array().unwrap());
    for (usual, full) in usual.iter().zip(full) {
        assert!(full["method"] == "exhaustive" && full["inputs_in_doubt"] == 0, "{label} is not certain: {full}");
        let [found, largest] = [usual, full].map(|output| output["max_error"].as_f64().unwrap());
        let bound = usual["error_bound"].as_f64().or((usual["method"] == "exhaustive").then_some(found));
        let is_sound = bound.is_some_and(|bound| bound >= largest);
        let cells = [
            label.to_owned(),
            full["tolerance"].as_str().unwrap().to_owned(),
            format!("{:.1e}", full["inputs_tried"].as_f64().unwrap()),
            format!("{found:.3e}"),
            format!("{largest:.3e}"),
            table.judge(bound.map_or("none".to_owned(), |bound| format!("{bound:.3e}")), is_sound),
            bound.filter(|_| largest > 0.0).map(|bound| format!("{:.2}", bound / largest)).unwrap_or_default(),
            table.judge(if is_same { "yes" } else { "no" }.to_owned(), is_same),
        ];
        table.row(&cells);
    }
}

fn code(report: &Value) -> Vec<&str> {
    report["files"][0]["text"].as_str().unwrap().lines().filter(|line| !line.starts_with(';')).collect()
}
