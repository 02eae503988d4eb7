//! The time of emitted C++, against the C library and a published formula.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use crate::process;
use crate::table::Table;

const SOURCE: &str =
    "fn Arctangent(x in -1..1) within 0.0015 = atan(x)\nfn Arcsine(x in -1..1) within 0.001 = asin(x)\n";
const TIMER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets/processor.cpp");

/// Our function and its tolerance, its rival and what that is called, and how many times as fast ours must be.
const RACES: [(&str, f64, &str, &str, f64); 3] = [
    ("Arctangent", 0.0015, "atanf", "`atanf`", 2.0),
    ("Arctangent", 0.0015, "rajan", "Rajan et al.", 1.0),
    ("Arcsine", 0.001, "asinf", "`asinf`", 2.0),
];

pub fn report() -> bool {
    let (source, directory) = (process::file_with(SOURCE), tempfile::tempdir().unwrap());
    let emit = ["-t", "skse-cpp", "--name", "Emitted", "-o"];
    process::run(process::mathscribe().arg("emit").arg(source.path()).args(emit).arg(directory.path()));

    let columns = ["Function", "Error", "Loop", "Ours, ns", "Rival", "Rival, ns", "Times as fast"];
    let mut table = Table::start("Time in C++", &columns);
    for (build, flag) in [("scalar", "-fno-tree-vectorize"), ("may vectorise", "-ftree-vectorize")] {
        let figures = measure(directory.path(), flag);
        for (ours, tolerance, rival, rival_name, least) in RACES {
            let ([time, error], [rival_time, _]) = (figures[ours], figures[rival]);
            let ratio = rival_time / time;
            let error = table.judge(format!("{error:.1e}"), error <= tolerance);
            let ratio = table.judge(format!("{ratio:.1}"), ratio >= least);
            let [time, rival_time] = [time, rival_time].map(|time| format!("{time:.2}"));
            table.row(&[ours.to_owned(), error, build.to_owned(), time, rival_name.to_owned(), rival_time, ratio]);
        }
    }
    table.finish("at least twice as fast as the C library, and no slower than Rajan's formula")
}

/// The nanoseconds and the error of each function, by name.
fn measure(directory: &Path, flag: &str) -> BTreeMap<String, [f64; 2]> {
    process::run(Command::new("g++").current_dir(directory).args(["-std=c++17", "-O2", flag, "-I.", TIMER]));
    let printed = String::from_utf8(process::run(&mut Command::new(directory.join("a.out"))).stdout).unwrap();
    let figures = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        (words[0].to_owned(), [words[1], words[2]].map(|number| number.parse().unwrap()))
    };
    printed.lines().map(figures).collect()
}
