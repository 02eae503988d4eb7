//! The time and the memory that it takes to try every input.

use std::time::Instant;

use mathscribe::formula::elaborate::formulas;
use mathscribe::verify::{Criterion, Verifier, Workers};
use rayon::prelude::*;

use crate::emitted::{Snippet, source};
use crate::table::Table;
use crate::{process, published};

const MEMORY_TARGET: f64 = 1.25;
const ROUNDS: usize = 2;

#[derive(Debug)]
struct Threads;

impl Workers for Threads {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().with_max_len(1).for_each(task);
    }
}

pub fn report() -> bool {
    let mut table = Table::start("Trying every input", &["Script", "Inputs", "Time for each, ns"]);
    time(&table, "atan(a)", "0..1", published::rajan());
    time(&table, "sind(a)", "0.001..180", published::bhaskara());
    time(&table, "ln(a)", "0.01..100", published::atanh_logarithm());

    let [few, many] = ["a=1..2", "a=0.0001..2"].map(|range| {
        let arguments = ["check", "-e", "atan(a)", "--in", range, "-t", "mwscript", "--exhaustive"];
        process::peak_megabytes(process::mathscribe().args(arguments))
    });
    let many = table.judge(format!("{many:.1}"), many <= MEMORY_TARGET * few);
    println!("\nPeak memory: {few:.1} MB for 8 million inputs, and {many} MB for 120 million.");
    table.finish("constant memory")
}

fn time(table: &Table, formula: &str, range: &str, snippet: Snippet) {
    // A script that misses its tolerance is rejected by samples alone.
    let text = format!("fn F(a in {range}) within 10 = {formula}");
    let parsed = &formulas(&source(&text), None).unwrap()[0];
    let (script, criteria) = (snippet.program(), [Criterion::new(parsed.outputs[0].within.unwrap())]);
    let (mut count, mut seconds) = (0, f64::INFINITY);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        count = Verifier::new(parsed, Some(&Threads)).unwrap().judge(&script, &criteria).tried;
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }
    table.row(&[format!("`{formula}` on {range}"), count.to_string(), format!("{:.1}", seconds * 1e9 / count as f64)]);
}
