//! Tables: their values, and their files as spreadsheets save them.

use crate::build;
use crate::command_line::{Outcome, Project};

const CLEAN: &str = "0,120\n400,60.5\n1200,12.25\n2000,0\n";
const SOURCE: &str = "table Bow from \"data/bow.csv\"\nfn Hit(d in 0..2000) = Bow(d)\n";

fn emit(table: impl AsRef<[u8]>) -> Outcome {
    let project = Project::new();
    project.write("mod/hit.math", SOURCE);
    project.write("mod/data/bow.csv", table);
    project.run("emit mod/hit.math -t papyrus")
}

/// The values are those of `scipy.interpolate.PchipInterpolator` in SciPy 1.17.1.
#[test]
fn smooth_gives_scipys_values() {
    for (rows, values) in [
        (
            "0 120\n400 60\n2000 0",
            [(62.5, 108.94970980557528), (562.5, 49.32572624900124), (1937.5, 0.107548453591086)],
        ),
        (
            "0 0\n1 5\n1.5 5\n4 -3\n4.25 8\n9 7.5\n10 20",
            [(0.3125, 2.3905436197916665), (6.25, 7.808718472080478), (9.6875, 14.93071462251502)],
        ),
        ("0 0\n1 5\n1.5 5\n4 -3\n4.25 8\n9 7.5\n10 20", [(1.25, 5.0), (2.8125, 0.70025), (4.0625, -1.28125)]),
        ("-2 1\n3 11", [(-1.84375, 1.3125), (0.03125, 5.0625), (2.84375, 10.6875)]),
        (
            "0 0\n1 1\n2 -9\n3 -9.5",
            [(0.09375, 0.255706787109375), (1.875, -8.479166666666666), (2.90625, -9.495226178850446)],
        ),
        (
            "0 0\n10 1\n11 30\n30 31",
            [(0.9375, 0.0029466329932519276), (12.1875, 30.167650799418606), (29.0625, 30.999527011012102)],
        ),
    ] {
        let project = Project::new();
        project.write("t.math", format!("table T smooth {{\n{rows}\n}}\nfn F(x in -9..2000) within 0.01 = T(x)"));
        for (x, value) in values {
            let row = &project.json(&format!("run t.math -t mwscript x={x} --json"))["rows"][0];
            let [exact, got] = ["exact", "outputs"].map(|key| row[key]["result"].as_f64().unwrap());
            assert!((exact - value).abs() < 1e-12 && (got - value).abs() <= 0.01, "{rows}\n{row}");
        }
    }
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_gives_the_same_script() {
    let expected = emit(CLEAN).success();
    let utf16 = |text: String| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let continental = CLEAN.replace(',', ";").replace('.', ",");
    for saved in [
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.replace('\n', "\r\n").into(),
        utf16(format!("Range\tDamage\r\n{}", CLEAN.replace(',', "\t").replace('\n', "\r\n"))),
        format!("Reichweite;Schaden\n{continental}").into(),
        [b"Port\xe9e;D\xe9g\xe2ts\n", continental.as_bytes()].concat(),
        format!("\"Bow, long\",\n,\nRange,Damage\n\n{CLEAN},\n\n").into(),
        "\"0\",\"120\"\n\"400\",\"60,5\"\n\"1200\",\"12,25\"\n\"2000\",\"0\"".into(),
        ",2E+03,0,\n,1200,12.25,\n,400, 60.5,\n,0,120,\n".into(),
    ] {
        assert_eq!(emit(&saved).success(), expected, "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn a_doubtful_row_is_named() {
    for (saved, cause) in [
        ("Range,Damage\n0,1\n\n5,2\n5,3\n", "row 5 of `data/bow.csv` has the same x as row 4"),
        ("0,1\n5,#DIV/0!\n", "row 2 of `data/bow.csv` has `#DIV/0!`, which is not a number"),
        ("0,1\r\n5,50%\r\n", "row 2 of `data/bow.csv` has `50%`"),
        ("0;1\n1.250;2\n", "row 2 of `data/bow.csv` has `1.250`, where `.` may start a fraction"),
        ("0,1\n\"1,250\",2\n", "row 2 of `data/bow.csv` has `1,250`, where `,` may start a fraction"),
        ("0,1\n5,2,5\n", "row 2 of `data/bow.csv` has 3 cells"),
        ("0,1\n5,\n", "row 2 of `data/bow.csv` has only one cell"),
        ("0,1\n5,1e60\n", "too large"),
        ("Range,Damage\n", "has no rows of numbers"),
    ] {
        emit(saved).assert_refused(1, cause);
    }
}

#[test]
fn a_table_past_a_limit_is_refused() {
    emit(String::from_iter((0..=100_000).map(|x| format!("{x},1\n")))).assert_refused(1, "limit of 100000 rows");
    emit("0,1\n".repeat(5_000_000)).assert_refused(1, "limit of 16000000 bytes");
}

#[test]
fn ten_thousand_rows_of_a_smooth_curve_become_a_few_operations() {
    let (project, curve) = (Project::new(), |x: f64| 120.0 / (1.0 + (x / 3000.0).powf(1.5)));
    project.write("t.csv", String::from_iter((0..10_000).map(|x| format!("{x},{:.3}\n", curve(x.into())))));
    project.write("t.math", "table T smooth from \"t.csv\"\nfn F(x in 0..9999) within 0.1 = T(x)");
    let run = project.json("run t.math -t mwscript x=0..9999:7 --json");
    assert!(run["operations"].as_u64().unwrap() <= 12, "{}", run["operations"]);
    for row in run["rows"].as_array().unwrap() {
        let (x, got) = (row["inputs"]["x"].as_f64().unwrap(), row["outputs"]["result"].as_f64().unwrap());
        assert!((got - curve(x)).abs() <= 0.1005, "{row}");
    }
}

#[test]
fn a_build_notices_a_changed_table() {
    let project = build::project(&[build::output("papyrus", "path = \"Hit.psc\"")]);
    project.write("maths.math", SOURCE);
    project.write("data/bow.csv", CLEAN);
    project.run("build").success();
    project.run("build --check").success();
    project.write("data/bow.csv", CLEAN.replace("120\n", "130\n"));
    assert_eq!(project.run("build --check").status, 1);
    project.run("build").success();
    assert_eq!(project.run("run Hit.psc -t papyrus d=0").success(), "return = 130.0\n");
}

#[test]
fn a_plot_draws_the_curve_and_compare_ranks_its_scripts() {
    let project = Project::new();
    project.write("t.math", "table T smooth {\n0 120\n400 60\n2000 0\n}\nfn F(x in 0..2000) within 0.5 = T(x)");
    project.run("check t.math -t mwscript --plot t.svg").success();
    assert!(project.read("t.svg").contains("a table&apos;s row"));
    let rows = &project.json("compare t.math -t mwscript --method minimax --terms 3 --json")["tables"][0]["rows"];
    assert_eq!((&rows[0]["name"], &rows[0]["within_tolerance"]), (&"auto".into(), &true.into()));
}
