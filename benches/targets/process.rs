//! Runs and times whole processes.

use std::io::Write;
use std::process::{Command, Output};
use std::time::Instant;

use tempfile::NamedTempFile;

pub use crate::judge::command::mathscribe;

pub fn file_with(text: &str) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

pub fn run(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    output
}

/// The least seconds that each command takes. They take turns, so that a busy spell slows them all alike.
pub fn fastest<const N: usize>(mut commands: [Command; N], rounds: usize) -> [f64; N] {
    let mut least = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (command, least) in commands.iter_mut().zip(&mut least) {
            let start = Instant::now();
            run(command);
            *least = least.min(start.elapsed().as_secs_f64());
        }
    }
    least
}

/// The peak resident memory, by GNU time. A refusal is measured too.
pub fn peak_megabytes(command: &Command) -> f64 {
    let output = Command::new("time").arg("--format=%M").arg(command.get_program()).args(command.get_args()).output();
    let output = output.expect("cannot start GNU time");
    assert!(matches!(output.status.code(), Some(0 | 1)), "{command:?} failed: {}", output.status);
    let kibibytes: f64 = String::from_utf8_lossy(&output.stderr).lines().last().unwrap().parse().unwrap();
    kibibytes * 1024.0 / 1e6
}
