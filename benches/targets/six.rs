//! The time and the memory that generated formulas with six inputs take.

use crate::judge::{command, game_maths};
use crate::table::Table;
use crate::{process, proofs};

const COUNT: usize = 20;
/// About one second.
const SECONDS_TARGET: f64 = 1.25;
const MEGABYTES_TARGET: f64 = 200.0;
const ROUNDS: usize = 2;

pub fn report() -> bool {
    let mut table = Table::start("Six inputs", &["Command", "Method", "Seconds", "Peak MB"]);
    for case in proofs::seeds().take(COUNT).map(|seed| game_maths::with_inputs(seed, 6)) {
        let answers = [(); ROUNDS].map(|()| command::emit(&case));
        let seconds = answers.iter().map(|answer| answer.seconds).fold(f64::INFINITY, f64::min);
        let megabytes = process::peak_megabytes(process::mathscribe().arg("emit").args(case.arguments()));
        let cells = [
            format!("`{case}`"),
            answers[0].output()["method"].as_str().unwrap_or("refused").to_owned(),
            table.judge(format!("{seconds:.2}"), seconds <= SECONDS_TARGET),
            table.judge(format!("{megabytes:.0}"), megabytes <= MEGABYTES_TARGET),
        ];
        table.row(&cells);
    }
    table.finish(&format!("at most {SECONDS_TARGET} seconds and {MEGABYTES_TARGET} MB each"))
}
