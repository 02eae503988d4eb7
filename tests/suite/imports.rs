//! `import`, and the words that are special only in their own place.

use crate::command_line::Project;

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    files.iter().for_each(|(name, text)| project.write(name, text));
    project
}

fn value(project: &Project, arguments: &str) -> f64 {
    project.json(&format!("run {arguments} -t papyrus --json"))["rows"][0]["outputs"]["result"].as_f64().unwrap()
}

#[test]
fn an_import_brings_in_definitions_and_emits_none() {
    let project = project(&[
        ("lib/base.math", "let gain = 3\ntable Ramp from \"ramp.csv\""),
        ("lib/ramp.csv", "0,0\n8,16"),
        ("lib/more.math", "import \"base.math\"\nfn Boost(x in 0..1) = gain * Ramp(x)"),
        ("mod/a.math", "import \"..\\lib\\more.math\"\nimport \"../lib/base.math\"\nfn F(x in 0..8) = Boost(x) + gain"),
    ]);
    assert_eq!(value(&project, "mod/a.math x=4"), 27.0);
    assert_eq!(project.json("emit mod/a.math -t papyrus --json")["functions"].as_array().unwrap().len(), 1);
}

#[test]
fn a_cycle_a_clash_and_a_fault_inside_are_clear_errors() {
    for (library, cause) in [
        ("import \"a.math\"", "imports go in a circle"),
        ("import \"./b.math\"", "`b.math` imports `b.math`"),
        ("let F = 1", "`F` is defined in `b.math` too"),
        ("let k = 2", "`k` is defined in both `b.math` and `c.math`"),
        ("\nlet j = nothing", "in `b.math`, line 2"),
        ("import \"gone.math\"", "gone.math"),
    ] {
        let source = "import \"b.math\"\nimport \"c.math\"\nfn F(x in 0..1) = x";
        let project = project(&[("a.math", source), ("b.math", library), ("c.math", "let k = 1")]);
        project.run("emit a.math -t papyrus").assert_refused(1, cause);
    }
}

#[test]
fn the_words_of_tables_sums_and_imports_are_free_as_names() {
    let words = "table import from smooth step linear sum product solve factorial choose gcd erf remap snap";
    for word in words.split(' ') {
        let project = project(&[
            ("input.math", &format!("fn F({word} in 0..9) = {word} * 2")),
            ("constant.math", &format!("let {word} = 2\nfn F(x in 0..9) {{\nlet y = {word}\nout result = x * y\n}}")),
            ("helper.math", &format!("let {word}(a, b) = a * b\nfn F(x in 0..9) = {word}(x, 2)")),
            ("function.math", &format!("fn {word}(y in 0..9) = y * 2\nfn F(x in 0..9) = {word}(x)")),
        ]);
        let uses = [&format!("input.math {word}=4"), "constant.math x=4", "helper.math x=4", "function.math x=4"];
        assert_eq!(uses.map(|arguments| value(&project, arguments)), [8.0; 4], "{word}");
    }
}
