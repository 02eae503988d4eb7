//! Operations and error of the emitted script, against the published method and a script tuned by hand.

use mathscribe::formula::elaborate;
use mathscribe::options::Options;
use mathscribe::verify::{Criterion, Verifier};

use crate::baselines;
use crate::emitted::{self, Snippet};
use crate::table::Table;

pub fn report() -> bool {
    let columns = ["Formula", "Within", "Published method", "Published (error)", "Tuned", "Emitted (error)"];
    let mut table = Table::start("Operations", &columns);
    for baseline in baselines::all() {
        let function = baseline.function();
        let (method, published) = match &baseline.published {
            Some((method, snippet)) => (*method, describe(measure(&function, snippet))),
            None => ("", String::new()),
        };
        let (snippet, _) = emitted::compile(&function, &Options::new(emitted::mwscript()));
        let (operations, error) = measure(&function, &snippet);
        let is_met = operations <= baseline.tuned_operations && error <= baseline.within;
        let ours = table.judge(describe((operations, error)), is_met);
        let (within, tuned) = (format!("{:e}", baseline.within), baseline.tuned_operations.to_string());
        table.row(&[baseline.label(), within, method.to_owned(), published, tuned, ours]);
    }
    table.finish("at or below the tuned count, within tolerance")
}

/// The most operations, and the largest error of any output.
fn measure(function: &str, snippet: &Snippet) -> (u32, f64) {
    let formula = elaborate::formulas(&emitted::source(function), None).unwrap().remove(0);
    let criteria: Vec<Criterion> =
        formula.outputs.iter().map(|output| Criterion::new(output.within.unwrap())).collect();
    let verdict = Verifier::new(&formula, None).unwrap().judge(&snippet.program(), &criteria);
    (verdict.operations, verdict.outputs.iter().map(|worst| worst.error).fold(0.0, f64::max))
}

fn describe((operations, error): (u32, f64)) -> String {
    format!("{operations} ({error:.1e})")
}
