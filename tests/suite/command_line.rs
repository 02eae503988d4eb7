//! The binary, run as a user runs it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const TWO_FUNCTIONS: &str = "# Doublé\nfn Twice(x in 0..9) = 2 * x\nfn Half(x in 0..9) = x / 2\n";

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn assert_refused(&self, status: i32, cause: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (status, ""), "{}", self.stderr);
        assert!(self.stderr.contains(cause), "{}", self.stderr);
    }
}

/// A working directory that holds `maths.math`.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("maths.math", TWO_FUNCTIONS);
        project
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn with_examples() -> Self {
        let project = Self::new();
        for (name, content) in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")) {
            project.write(&format!("examples/{name}"), content);
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(self.0.path())
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn count(&self, directory: &str) -> usize {
        fs::read_dir(self.0.path().join(directory)).unwrap().count()
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mathscribe"));
        command.args(words).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.feed(arguments, b"")
    }

    fn feed(&self, arguments: &str, stdin: &[u8]) -> Outcome {
        self.feed_words(&Vec::from_iter(arguments.split(' ')), stdin)
    }

    pub fn feed_words(&self, words: &[&str], stdin: &[u8]) -> Outcome {
        let mut child = self.command(words).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(arguments).success()).unwrap()
    }
}

pub fn files_in(directory: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = walkdir::WalkDir::new(directory).into_iter().map(|entry| entry.unwrap().into_path());
    let name = |path: &Path| path.strip_prefix(directory).unwrap().to_str().unwrap().to_owned();
    paths.filter(|path| path.is_file()).map(|path| (name(&path), fs::read(path).unwrap())).collect()
}

#[test]
fn wrong_usage_exits_with_2() {
    let project = Project::new();
    for (arguments, cause) in [
        ("emit -e x", "--target"),
        ("emit -t papyrus", "--expression"),
        ("emit maths.math -e x -t papyrus", "cannot be used with"),
        ("emit maths.math --in x=0..1 -t papyrus", "cannot be used with"),
        ("emit -e x -t papyrys", "did you mean `papyrus`?"),
        ("emit -e x -t lua", "ut2004"),
        ("emit -e x -t papyrus --within -1", "above zero"),
        ("emit -e x -t papyrus --terms 0", "--terms"),
        ("emit -e x -t papyrus --name a;b", "letters"),
        ("check -e x -t papyrus --method pade", "taylor"),
        ("run a.psc -t papyrus x=1,5", "a value is a number"),
        ("run a.psc -t papyrus 3", "NAME=VALUE"),
    ] {
        project.run(arguments).assert_refused(2, cause);
    }
}

#[test]
fn bad_input_exits_with_1_and_writes_nothing() {
    let project = Project::new();
    project.write("Old.psc", "old");
    for (arguments, cause) in [
        ("emit absent.math -t papyrus -o Old.psc", "cannot read `absent.math`"),
        ("emit -e 2x -t papyrus -o Old.psc", "2 * x"),
        ("emit -e x --in x=1..0 -t papyrus -o new/", "x=1..0"),
        ("emit -e x/3 --in x=1..2 --within 1e-12 -t papyrus -o Old.psc", "error"),
        ("emit maths.math -t mwscript --form script -o Old.psc", "directory"),
        ("emit maths.math -t papyrus -o maths.math", "own file"),
        ("emit maths.math -t papyrus -o Old.psc/New.psc", "cannot write"),
    ] {
        project.run(arguments).assert_refused(1, cause);
    }
    assert_eq!((project.read("Old.psc").as_str(), project.read("maths.math").as_str()), ("old", TWO_FUNCTIONS));
    assert_eq!(project.count("."), 2);
}

#[test]
fn values_may_start_with_a_minus() {
    let report = Project::new().json("check -e -x --in x=-2..-1 -t Skyrim --method chebyshev --json");
    assert_eq!(report["target"], "papyrus");
    assert_eq!(report["functions"][0]["inputs"][0]["range"], "-2..-1");
    assert!(report.get("files").is_none() && report.get("globals").is_none());
}

#[test]
fn a_script_is_named_after_its_file() {
    let project = Project::new();
    let file_name = |arguments: &str| {
        let report = project.json(&format!("emit maths.math -t papyrus --json{arguments}"));
        report["files"][0]["name"].as_str().unwrap().to_ascii_lowercase()
    };
    assert_eq!(file_name(""), "maths.psc");
    assert_eq!(file_name(" --name Given"), "given.psc");
    assert_eq!(file_name(" -o deep/down/AimMath.psc"), "aimmath.psc");
    assert_eq!(
        project.read("deep/down/AimMath.psc"),
        project.run("emit maths.math -t papyrus --name AimMath").success()
    );
    assert!(project.run("emit maths.math -t papyrus --name Given -o Other.psc").stderr.contains("to `Given.psc`"));
}

#[test]
fn several_scripts_go_in_a_directory_and_their_globals_are_listed() {
    let project = Project::new();
    let outcome = project.run("emit maths.math -t mwscript --form script -o scripts/");
    assert!(outcome.stderr.contains("create these globals"), "{}", outcome.stderr);
    assert_eq!(outcome.success(), "");
    assert_eq!(project.count("scripts"), 2);
}

#[test]
fn every_encoding_with_a_mark_gives_the_same_script() {
    let project = Project::new();
    let emit = |bytes: &[u8]| project.feed("emit - -t papyrus --name Maths", bytes).success();
    let marked = format!("\u{feff}{}", TWO_FUNCTIONS.replace('\n', "\r\n"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = emit(TWO_FUNCTIONS.as_bytes());
    assert_eq!(emit(marked.as_bytes()), clean);
    assert_eq!(emit(&utf16), clean);
    assert_eq!(emit(&[b"# caf\xe9\n\n", TWO_FUNCTIONS.as_bytes()].concat()), clean);
}

#[test]
fn check_still_reports_a_missed_tolerance() {
    let outcome = Project::new().run("check -e sin(x) --in x=0..1 --method taylor --terms 1 --within 1e-4 -t mwscript");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stdout.contains("0.0001: MISSED"), "{}", outcome.stdout);
    assert!(outcome.stderr.contains("error"));
}

#[test]
fn run_prints_each_result() {
    let project = Project::new();
    project.write("Sum.mwscript", "float a\r\nfloat b\r\nfloat sum\r\nset sum to a + b\r\n");
    assert_eq!(project.run("run Sum.mwscript -t mwscript a=-1.5 b=true").success(), "sum = -0.5\n");
    assert_eq!(project.run("run Sum.mwscript -t mwscript a=inf b=0").success(), "sum = inf\n");
    assert_eq!(project.json("run Sum.mwscript a=1 b=2 -t mwscript --json")["operations"], 2);
    project.run("run Sum.mwscript -t mwscript a=1").assert_refused(1, "`b`");
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let project = Project::new();
    let mut child = project.command(&["emit", "-", "-t", "papyrus"]).spawn().unwrap();
    drop((child.stdout.take(), child.stderr.take()));
    child.stdin.take().unwrap().write_all(TWO_FUNCTIONS.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn recipes_are_listed_and_print_as_source() {
    let project = Project::new();
    let listing = project.run("recipes").success();
    assert!(listing.contains("Motion (motion)\n") && listing.contains("  HourOfDay  "), "{listing}");
    let source = project.run("recipes hourofday").success();
    assert!(project.feed("emit - -t papyrus", source.as_bytes()).success().contains("Function HourOfDay("));
    let group = project.run("recipes bethesda").success();
    project.feed("emit - -t mwscript --form script -o scripts/", group.as_bytes()).success();
    assert_eq!(project.count("scripts"), 4);
    project.run("recipes HourOfDai").assert_refused(1, "did you mean `HourOfDay`?");
}

#[test]
fn exhaustive_figures_are_certain_or_refused() {
    let project = Project::new();
    let job = "-e ln(x) --in x=1..1.25 -t mwscript --exhaustive";
    let outcome = project.run(&format!("check {job} --json"));
    assert_eq!(outcome.stderr, "", "only a terminal gets the progress bar");
    let report: Value = serde_json::from_str(&outcome.success()).unwrap();
    let output = &report["functions"][0]["outputs"][0];
    assert_eq!((&output["method"], &output["inputs_tried"]), (&"exhaustive".into(), &((1 << 21) + 1).into()));
    assert!(project.run(&format!("check {job}")).success().contains("the figure is certain"));
    assert!(project.run(&format!("emit {job}")).success().contains("certain"));
    project.run("emit -e x*y --in x=1..2 --in y=1..2 -t mwscript --exhaustive").assert_refused(1, "7.0e13");
}

/// The engine may take a rotator's sines from a table, and a stated tolerance must hold with it.
#[test]
fn a_script_has_one_figure_in_every_command() {
    let (project, job) = (Project::new(), "-e direction(r) --in r:rot=-32768..32767 --within 0.001 -t udk");
    project.run(&format!("emit {job} -o Facing.uc")).success();
    let figure = |command: &str, pointer: &str| {
        project.json(&format!("{command} {job} --json")).pointer(pointer).unwrap().as_f64().unwrap()
    };
    let emitted = figure("check", "/functions/0/outputs/0/max_error");
    assert!((2.8e-4..3e-4).contains(&emitted), "{emitted}");
    assert_eq!(figure("check --script Facing.uc", "/functions/0/outputs/0/max_error"), emitted);
    let rows = project.json(&format!("compare {job} --terms 2 --script Facing.uc --json"))["tables"][0]["rows"].take();
    assert_eq!(rows.as_array().unwrap().iter().find(|row| row["name"] == "Facing.uc").unwrap()["max_error"], emitted);
}
