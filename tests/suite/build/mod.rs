//! `mathscribe build`, run as a mod's pipeline runs it.

mod calls;
mod examples;
mod into;
mod into_mwscript;
mod manifest;
mod safety;
mod templates;

use crate::command_line::Project;

/// One `[[output]]` of `maths.math`. `rest` is more lines of it.
pub fn output(target: &str, rest: &str) -> String {
    format!("[[output]]\nsource = \"maths.math\"\ntarget = \"{target}\"\n{rest}\n")
}

pub fn project(outputs: &[String]) -> Project {
    let project = Project::new();
    project.write("mathscribe.toml", outputs.concat());
    project
}

/// A project that puts `Twice` into a script of the user's, named `own`.
pub fn hosting(target: &str, script: impl AsRef<[u8]>) -> Project {
    let project = project(&[output(target, "function = \"Twice\"\ninto = \"own\"")]);
    project.write("own", script);
    project
}

/// The build fails with this cause, and changes no file.
#[track_caller]
pub fn assert_refused(project: &Project, arguments: &str, cause: &str) {
    let before = project.files();
    project.run(arguments).assert_refused(1, cause);
    assert_eq!(project.files(), before);
}

#[test]
fn outputs_are_what_emit_writes() {
    let options = "prefix = \"My\"\nwithin = 1e-3\nmethod = \"Minimax\"\nclamp = true\nfunction = \"Wave\"";
    let project = project(&[output("skyrim", &format!("path = \"a b/é/Aim.psc\"\n{options}"))]);
    project.write("maths.math", "fn Wave(x in 0..1) = sin(x)\nfn Other(x in 0..1) = x");
    project.run("build").success();
    let flags = "--prefix My --within 0.001 --method minimax --clamp --function Wave";
    let emitted =
        project.run(&format!("emit maths.math -t papyrus -o b/Aim.psc {flags}")).success() + &project.read("b/Aim.psc");
    assert_eq!(project.read("a b/é/Aim.psc"), emitted);
    assert!(emitted.starts_with("ScriptName Aim ") && emitted.contains("MyWave") && !emitted.contains("Other"));
}

#[test]
fn check_finds_what_is_stale_and_writes_nothing() {
    let project = project(&[output("papyrus", "path = \"A.psc\""), output("mwscript", "path = \"A.esp\"")]);
    assert_refused(&project, "build --check", "missing: A.esp");
    project.run("build").success();
    project.run("build --check").success();
    project.write("A.psc", project.read("A.psc").replace('\n', "\r\n"));
    project.run("build --check").success();
    project.write("maths.math", "fn Twice(x in 0..9) = 3 * x");
    assert_refused(&project, "build --check", "2 of 2");
    project.run("build").success();
    project.run("build --check").success();
}

#[test]
fn an_unchanged_file_is_not_rewritten() {
    let project = project(&[output("ut99", "path = \"A.uc\"")]);
    project.run("build").success();
    let file = std::fs::File::options().write(true).open(project.path("A.uc")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    drop(file);
    assert!(project.run("build").stderr.contains("0 written"));
    assert_eq!(project.path("A.uc").metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
}

#[test]
fn outputs_share_a_plugin() {
    let into_plugin = |function: &str| output("mwscript", &format!("path = \"A.omwaddon\"\nfunction = \"{function}\""));
    let project = project(&[into_plugin("Twice"), into_plugin("Half")]);
    let outcome = project.run("build");
    assert!(outcome.stderr.contains("[2/2]") && !outcome.stderr.contains("create these"), "{}", outcome.stderr);
    project.run("emit maths.math -t mwscript -o Whole.ESP").success();
    assert_eq!(project.files()["A.omwaddon"], project.files()["Whole.ESP"]);
    assert!(project.files()["Whole.ESP"].starts_with(b"TES3"));
    assert_refused(&project, "emit maths.math -t papyrus -o B.esp", "plugin");
    assert_refused(&project, "emit maths.math -t papyrus -o B.pex", "compiled file");
    assert_refused(&project, "emit maths.math -t mwscript --form snippet -o B.esp", "snippet");
}

#[test]
fn completions_offer_the_commands_and_targets() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        assert!(project.run(&format!("completions {shell}")).success().contains("manifest"), "{shell}");
    }
    assert!(project.run("completions bash").success().contains("ut2004"));
}

#[test]
fn split_gives_each_function_its_own_file() {
    let project = project(&[output("ut99", "path = \"classes\"\nsplit = true")]);
    project.run("emit maths.math -t papyrus --split -o source").success();
    project.run("build").success();
    for name in ["Twice", "Half"] {
        assert!(project.read(&format!("source/{name}.psc")).starts_with(&format!("ScriptName {name} ")));
        assert_eq!(project.read(&format!("classes/{name}.uc")).matches("static final function").count(), 1);
    }
}

#[test]
fn two_outputs_may_not_define_one_script() {
    let twice = |path: &str, rest: &str| {
        output("mwscript", &format!("form = \"script\"\nfunction = \"Twice\"\npath = \"{path}\"\n{rest}"))
    };
    let project = project(&[twice("a/T.mwscript", ""), twice("b/T.mwscript", "debug = true"), twice("a/T.esp", "")]);
    project.run("build").success();
    project.write("other.math", "fn Twice(x in 0..9) = x + x + 1");
    let clashes =
        [twice("a/U.mwscript", "debug = true"), twice("c/T.mwscript", "").replace("maths.math", "other.math")];
    for clash in clashes {
        project.write("mathscribe.toml", twice("a/T.mwscript", "") + &clash);
        assert_refused(&project, "build", "both define a script named `Twice`");
    }
}

#[test]
fn a_build_removes_what_a_killed_one_left() {
    let project = project(&[output("ut99", "path = \"a/A.uc\"")]);
    project.run("build").success();
    [".mathscribe-qwerty.tmp", ".mathscribe-a1B2c3", ".mathscribe-config"]
        .iter()
        .for_each(|name| project.write(&format!("a/{name}"), "x"));
    project.run("build").success();
    assert_eq!(
        Vec::from_iter(project.files().into_keys().filter(|name| name.starts_with("a/"))),
        ["a/.mathscribe-config", "a/A.uc"]
    );
}

#[test]
fn names_keep_clear_of_each_games_own() {
    let cases = [
        ("-t udk --name Sgn", "function float CalcSgn(float velocity)"),
        ("-t ut99 --name Sgn", "function float Sgn(float velocity)"),
        ("-t ut3 --name Camera", "class CameraLib "),
        ("-t ut2004 --name Aim --form snippet", "Aim(float velocityValue)"),
        ("-t mwscript --name xDistance --form script", "begin xDistanceScript"),
    ];
    for (flags, expected) in cases {
        let text = Project::new().run(&format!("emit -e 2*velocity {flags}")).success();
        assert!(text.contains(expected), "{text}");
    }
}
