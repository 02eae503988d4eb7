//! C++ is measured on the program, so g++ has to show that the text computes the same bits.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use mathscribe::languages::emit::{self, Header, Unit};
use mathscribe::program::{Program, Type};
use mathscribe::report::File;
use mathscribe::verify::machine::{Machine, Run, Trap};

use crate::conformance::{cases, points};
use crate::cpp::{TARGET, options, plugin};
use crate::job::Job;
use crate::random_programs::{self, Random};

const SUPPORT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cpp");
const STRICT: &str = "-Wall -Wextra -Wpedantic -Wconversion -Wdouble-promotion -Wshadow -Werror";
const SANITISED: &str = "-std=c++17 -O1 -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all";
/// On a processor with fused multiply-add, this would use it but for the header's pragma.
const OPTIMISED: &str = "-std=gnu++20 -O3 -march=native";

const ROWS: usize = 300;
/// Far out of any range. A function must still end, and do nothing undefined.
const WILD_FLOATS: [f32; 10] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 3e9, -3e9, -1.0, 0.0, -0.0];
const WILD_INTS: [i32; 5] = [i32::MIN, i32::MAX, -1, 0, 65_536];

struct Subject {
    header: File,
    symbol: String,
    program: Program,
    rows: Vec<Vec<f64>>,
}

impl Subject {
    fn new(header: &File, symbol: &str, program: &Program, rows: Vec<Vec<f64>>) -> Self {
        Self { header: header.clone(), symbol: symbol.to_owned(), program: program.clone(), rows }
    }

    fn of_job(job: Job) -> Self {
        let (emitted, mut random) = (job.emit(), Random(17));
        let program = &emitted.program;
        let mut wild = |ty: Type| match ty {
            Type::Float => f64::from(random.pick(&WILD_FLOATS)),
            Type::Bool => random.pick(&[0.0, 1.0]),
            _ => f64::from(random.pick(&WILD_INTS)),
        };
        let mut rows = points::points(&job.inputs, ROWS);
        rows.extend((0..ROWS).map(|_| program.inputs.iter().map(|id| wild(program.variables[id.0].ty)).collect()));
        Self::new(&emitted.compiled.files[0], &emitted.report().symbol, program, rows)
    }

    fn run(&self) -> Run {
        let columns: Vec<Vec<f64>> =
            (0..self.program.inputs.len()).map(|input| self.rows.iter().map(|row| row[input]).collect()).collect();
        Machine::new(&self.program).run(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>(), self.rows.len())
    }

    /// Where our machine stops, as it does at a division by zero, any result will do.
    fn assert_gave(&self, results: &mut impl Iterator<Item = f64>) {
        let run = self.run();
        for (index, row) in self.rows.iter().enumerate() {
            let halted = run.traps.iter().any(|(at, trap)| *at == index && trap.halts());
            for column in &run.outputs {
                let (got, expected) = (results.next().unwrap(), column[index]);
                let is_same = got.to_bits() == expected.to_bits() || got.is_nan() && expected.is_nan();
                assert!(halted || is_same, "at {row:?}, g++ gives {got}, not {expected}\n{}", self.header.text);
            }
        }
    }
}

/// Builds `sources` in `directory`, and gives what the program prints.
pub fn build_and_run(directory: &Path, sources: &[&str], flags: &str, input: Stdio) -> Vec<u8> {
    let succeed = |command: &mut Command| {
        let output = command.current_dir(directory).output().expect("g++ is installed");
        assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let includes = [format!("-I{SUPPORT}"), format!("-I{SUPPORT}/sdk")];
    succeed(Command::new("g++").args(STRICT.split(' ')).args(flags.split_whitespace()).args(includes).args(sources));
    succeed(Command::new(directory.join("a.out")).stdin(input))
}

fn assert_same_bits(subjects: &[Subject], more_flags: &str) {
    let directory = tempfile::tempdir().unwrap();
    let path = |name: &str| directory.path().join(name);
    // These macros of Windows come after the standard headers, which are not ours to test.
    let mut includes = "#include <cmath>\n#include <driver.hpp>\n#define min(a, b) 0\n#define max(a, b) 0\n".to_owned();
    let mut calls = String::new();
    for subject @ Subject { header, symbol, rows, .. } in subjects {
        assert!(subject.run().traps.iter().all(|(_, trap)| *trap != Trap::EndlessLoop), "{}", header.text);
        fs::write(path(&header.name), &header.text).unwrap();
        includes += &format!("#include \"{}\"\n", header.name);
        calls += &format!("driver::run({}::{symbol}, {});\n", header.name.trim_end_matches(".hpp"), rows.len());
    }
    fs::write(path("main.cpp"), format!("{includes}int main() {{\n{calls}}}\n")).unwrap();
    let numbers = subjects.iter().flat_map(|subject| subject.rows.concat());
    fs::write(path("inputs"), numbers.flat_map(f64::to_ne_bytes).collect::<Vec<u8>>()).unwrap();
    for flags in [SANITISED, OPTIMISED] {
        let input = fs::File::open(path("inputs")).unwrap();
        let printed = build_and_run(directory.path(), &["main.cpp"], &format!("{flags} {more_flags}"), input.into());
        let mut results = printed.as_chunks().0.iter().copied().map(f64::from_ne_bytes);
        subjects.iter().for_each(|subject| subject.assert_gave(&mut results));
        assert_eq!(results.next(), None);
    }
}

#[test]
#[ignore = "needs g++"]
fn every_case_gives_our_bits() {
    let options = ["", "--method=taylor", "", "--reduction=loop", "", "--no-native --clamp", ""];
    let cases = cases::all();
    let jobs = cases.iter().zip(options.iter().cycle()).map(|(case, flags)| case.job(TARGET).with(flags));
    let jobs = jobs.chain(crate::conformance::curves::all().into_iter().map(|case| case.job(TARGET)));
    let named = jobs.enumerate().map(|(index, job)| job.with(&format!("--name=Case{index}")));
    assert_same_bits(&named.map(Subject::of_job).collect::<Vec<_>>(), "");
}

#[test]
#[ignore = "needs g++"]
fn random_programs_give_our_bits() {
    let subject = |seed: u64| {
        let options = options(&format!("Random{seed}"));
        let program = random_programs::program(seed, options.target, 3, 12);
        let program = emit::legalise(program, options.target).unwrap();
        let units =
            [Unit { name: "Run".to_owned(), program, header: Header::default(), instrument: Default::default() }];
        let rendered = emit::render(&units, &options).unwrap();
        let program = &units[0].program;
        let ranges = program.inputs.iter().map(|id| match program.variables[id.0].ty {
            Type::Float => "x=-9..9 ",
            Type::Bool => "b:bool ",
            _ => "n:int=-9..9 ",
        });
        Subject::new(&rendered.files[0], "Run", program, points::points(&ranges.collect::<String>(), ROWS))
    };
    // A random program may compare a variable with itself.
    assert_same_bits(&(1..=100).map(subject).collect::<Vec<_>>(), "-Wno-tautological-compare");
}

#[test]
#[ignore = "needs g++"]
fn taken_names_are_avoided() {
    let names = ["exp", "sqrtf", "y1", "time", "main", "std", "detail", "max", "class", "INT_MAX", "NAN", "errno"];
    let job = |name: &str| Job::new(&format!("min(n * n, {name}) + 1"), &format!("n:int=0..9 {name}=0..99"), TARGET);
    let jobs = names.map(|name| job(name).with(&format!("--name={name}")));
    assert_same_bits(&jobs.map(Subject::of_job), "");
}

#[test]
#[ignore = "needs g++"]
fn the_natives_can_be_called_through_a_mock_of_the_sdk() {
    let directory = tempfile::tempdir().unwrap();
    for file in plugin().files {
        fs::write(directory.path().join(file.name), file.text).unwrap();
    }
    build_and_run(directory.path(), &["Plugin.cpp", &format!("{SUPPORT}/call_natives.cpp")], SANITISED, Stdio::null());
}
