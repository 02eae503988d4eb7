//! The time of trying every input, against a plain compiled loop over the same arithmetic and reference.

use std::process::Command;
use std::time::Instant;

use mathscribe::formula::elaborate::formulas;
use mathscribe::formula::{Builtin, Op};
use mathscribe::verify::{Criterion, Verifier, Workers, reference};
use rayon::prelude::*;

use crate::emitted::{Snippet, source};
use crate::table::Table;
use crate::{process, published};

const TIME_TARGET: f64 = 2.0;
const MEMORY_TARGET: f64 = 1.25;
const ROUNDS: usize = 2;
const CHUNK: u32 = 1 << 18;

#[derive(Debug)]
struct Threads;

impl Workers for Threads {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().with_max_len(1).for_each(task);
    }
}

pub fn report() -> bool {
    let columns = ["Script", "Inputs", "Plain loop, ns", "Exhaustive, ns", "Ratio"];
    let mut table = Table::start("Trying every input", &columns);
    let sine = |a: f64| reference::value(&Op::Call(Builtin::Sind), &[a]);
    race(&mut table, "atan(a)", (0.0, 1.0), published::rajan(), rajan, pxfm::f_atan);
    race(&mut table, "sind(a)", (0.001, 180.0), published::bhaskara(), bhaskara, sine);
    race(&mut table, "ln(a)", (0.01, 100.0), published::atanh_logarithm(), atanh_logarithm, pxfm::f_log);

    let [few, many] = ["a=1..2", "a=0.0001..2"].map(|range| {
        let arguments = ["check", "-e", "atan(a)", "--in", range, "-t", "mwscript", "--exhaustive"];
        process::peak_megabytes(Command::new(process::MATHSCRIBE).args(arguments))
    });
    let many = table.judge(format!("{many:.1}"), many <= MEMORY_TARGET * few);
    println!("\nPeak memory: {few:.1} MB for 8 million inputs, and {many} MB for 120 million.");
    table.finish(&format!("a ratio of at most {TIME_TARGET}, in constant memory"))
}

/// `script` is `snippet` in Rust, and `exact` is `formula`. The range has no negative part.
fn race(
    table: &mut Table,
    formula: &str,
    (low, high): (f32, f32),
    snippet: Snippet,
    script: impl Fn(f32) -> f32 + Sync,
    exact: impl Fn(f64) -> f64 + Sync,
) {
    let text = format!("fn F(a in {low}..{high}) within 0.001 = {formula}");
    let parsed = &formulas(&source(&text), None).unwrap()[0];
    let (script, criteria) = (snippet.program(), [Criterion::new(parsed.outputs[0].within.unwrap())]);
    let [first, last] = [parsed.inputs[0].low, parsed.inputs[0].high].map(|end| (end as f32).to_bits());
    let worst_in_chunk = |start: u32| {
        let floats = (start..(start + CHUNK).min(last + 1)).map(f32::from_bits);
        floats.map(|a| (f64::from(script(a)) - exact(a.into())).abs()).fold(0.0, f64::max)
    };
    let (count, mut plain, mut ours) = (last - first + 1, f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let chunks = (first..last + 1).into_par_iter().step_by(CHUNK as usize).with_max_len(1);
        let error = chunks.map(worst_in_chunk).reduce(|| 0.0, f64::max);
        let middle = Instant::now();
        let verdict = Verifier::new(parsed, Some(&Threads)).unwrap().judge(&script, &criteria);
        ours = ours.min(middle.elapsed().as_secs_f64());
        plain = plain.min((middle - start).as_secs_f64());
        assert_eq!(verdict.tried, u64::from(count));
        assert!((verdict.outputs[0].error / error - 1.0).abs() < 1e-12, "the two disagree on {formula}");
    }
    let [plain_ns, our_ns] = [plain, ours].map(|seconds| format!("{:.1}", seconds * 1e9 / f64::from(count)));
    let ratio = table.judge(format!("{:.2}", ours / plain), ours <= TIME_TARGET * plain);
    table.row(&[format!("`{formula}` on {low}..{high}"), count.to_string(), plain_ns, our_ns, ratio]);
}

fn rajan(a: f32) -> f32 {
    let t = if a < 0.0 { 0.0 - a } else { a };
    std::f32::consts::FRAC_PI_4 * a - a * (t - 1.0) * (0.2447 + 0.0663 * t)
}

fn bhaskara(a: f32) -> f32 {
    let t = a * (180.0 - a);
    4.0 * t / (40500.0 - t)
}

fn atanh_logarithm(a: f32) -> f32 {
    let first = (a - 1.0) / (a + 1.0);
    let square = first * first;
    let third = first * square;
    let fifth = third * square;
    let seventh = fifth * square;
    2.0 * (first + third / 3.0 + fifth / 5.0 + seventh / 7.0 + seventh * square / 9.0)
}
