//! Runs the binary on a case, and reads its JSON.

use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use tempfile::NamedTempFile;

use super::case::Case;

/// The binary under test: the one that `MATHSCRIBE_BINARY` names, or else the one that cargo built.
pub fn mathscribe() -> Command {
    Command::new(std::env::var_os("MATHSCRIBE_BINARY").unwrap_or(OsString::from(env!("CARGO_BIN_EXE_mathscribe"))))
}

pub struct Answer {
    pub is_accepted: bool,
    /// Null if none was printed.
    pub json: Value,
    pub stderr: String,
    pub seconds: f64,
}

pub fn emit(case: &Case) -> Answer {
    ask("emit", case, &[])
}

pub fn emit_with(case: &Case, flags: &[&str]) -> Answer {
    ask("emit", case, flags)
}

pub fn check(case: &Case, flags: &[&str]) -> Answer {
    ask("check", case, flags)
}

pub fn check_script(case: &Case, script: &str, flags: &[&str]) -> Answer {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(script.as_bytes()).unwrap();
    check(case, &[&["--script", file.path().to_str().unwrap()], flags].concat())
}

fn ask(verb: &str, case: &Case, flags: &[&str]) -> Answer {
    let mut command = mathscribe();
    command.arg(verb).args(case.arguments()).args(flags).arg("--json");
    let start = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(case.source().unwrap_or_default().as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let (seconds, stderr) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr).into_owned());
    // A crash or a usage error must not pass for a refusal.
    assert!(matches!(output.status.code(), Some(0 | 1)), "{case} {flags:?}\n{}\n{stderr}", output.status);
    let json = if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() };
    Answer { is_accepted: output.status.success(), json, stderr, seconds }
}

impl Answer {
    #[track_caller]
    pub fn accepted(self, case: &Case) -> Self {
        assert!(self.is_accepted, "{case}\n{}", self.stderr);
        self
    }

    pub fn function(&self) -> &Value {
        &self.json["functions"][0]
    }

    pub fn output(&self) -> &Value {
        &self.function()["outputs"][0]
    }

    pub fn operations(&self) -> u64 {
        self.function()["operations"].as_u64().unwrap()
    }

    /// What the search minimises.
    pub fn cost(&self) -> u64 {
        self.function()["instructions"].as_u64().unwrap_or(self.operations())
    }

    pub fn script(&self) -> &str {
        self.json["files"][0]["text"].as_str().unwrap()
    }

    pub fn is_proved(&self) -> bool {
        self.output()["method"] == "proved"
    }

    /// Whether the report speaks for every input.
    pub fn is_certain(&self) -> bool {
        self.is_proved() || (self.output()["method"] == "exhaustive" && self.output()["inputs_in_doubt"] == 0)
    }

    pub fn max_error(&self) -> f64 {
        self.output()["max_error"].as_f64().unwrap()
    }

    pub fn error_bound(&self) -> Option<f64> {
        let bound = self.output()["error_bound"].as_f64();
        assert!(bound.is_some() || !self.is_proved(), "a proof with no bound: {}", self.output());
        bound
    }

    /// The first line of the error.
    pub fn complaint(&self) -> &str {
        self.stderr.lines().find(|line| line.starts_with("error")).unwrap_or_default()
    }
}
