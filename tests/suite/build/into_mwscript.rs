//! Morrowind's rules, for a script of the user's with a snippet in it.

use mathscribe::games::Target;
use mathscribe::languages::script;

use super::{assert_refused, hosting};
use crate::openmw::{self, Case};

const REGION: &str = "; mathscribe:begin Twice\n; mathscribe:end Twice\n";

fn script(parts: &[&str]) -> String {
    format!("begin Own\n{}end\n", parts.concat()).replace('\n', "\r\n")
}

/// Floats that are each declared and used.
fn floats(stem: &str, count: usize) -> String {
    String::from_iter((0..count).map(|index| format!("float {stem}{index}\nset {stem}{index} to 1\n")))
}

/// The built script, which our reader finds no fault in, and which a second build leaves alone.
fn built(own: &str) -> String {
    let project = hosting("mwscript", own);
    project.run("build").success();
    project.run("build --check").success();
    let text = project.read("own");
    assert_eq!(script::read(&text, Target::named("mwscript").unwrap(), &[]).faults, [], "{text}");
    text
}

fn calling() -> String {
    script(&[
        "float given\nfloat got\nset Twice_x to given + 1\nif ( given > 0 )\n",
        REGION,
        "endif\nset got to Twice_result\n",
    ])
}

#[test]
fn the_34th_float_is_never_in_use() {
    for (above, below) in [(31, 0), (32, 0), (33, 0), (31, 1), (20, 20), (0, 40)] {
        let text = built(&script(&[&floats("a", above), REGION, &floats("b", below)]));
        match text.lines().filter_map(|line| line.strip_prefix("float ")).nth(33) {
            Some(name) => assert_eq!(text.split_whitespace().filter(|word| *word == name).count(), 1, "{text}"),
            None => assert_eq!((above, below), (31, 0)),
        }
    }
    let outcome = hosting("mwscript", script(&[&floats("a", 34), REGION])).run("build");
    assert!(outcome.status == 0 && outcome.stderr.contains("34th `float`"), "{}", outcome.stderr);
}

#[test]
fn declarations_move_above_the_first_use() {
    let text = built(&calling());
    let declarations = "; mathscribe:begin locals of Twice\r\nfloat Twice_x\r\nfloat Twice_result\r\n; mathscribe:end locals of Twice\r\n";
    assert!(text.contains(&format!("float got\r\n{declarations}set Twice_x")), "{text}");
    let overtaken = built(&text.replace("float got\r\n", "float got\r\nset Twice_x to 0\r\n"));
    assert!(overtaken.contains(&format!("{declarations}set Twice_x to 0\r\nset Twice_x to given")), "{overtaken}");
}

#[test]
fn the_users_code_never_loses_a_declaration() {
    let project = hosting("mwscript", calling().replace("set Twice_x", "set \"Twice_x\""));
    project.run("build").success();
    assert!(project.read("own").contains("locals of Twice"));
    project.write("maths.math", "fn Twice(renamed in 0..9) = 2 * renamed");
    assert_refused(&project, "build", "`Twice_x` was declared between the markers");
}

#[test]
fn limits_apply_to_the_whole_script() {
    let many = |line: &str, count: usize| line.repeat(count);
    let unused = String::from_iter((0..254).map(|index| format!("float a{index}\n")));
    for (own, cause) in [
        (script(&["short twice_X\n", REGION]), "`Twice_x` clashes"),
        (script(&[REGION, "Float, Twice_result ; mine\n"]), "`Twice_result` clashes"),
        (script(&[&unused, REGION]), "256 `float` locals"),
        (script(&[&many("; remark\n", 890), REGION]), "lines, and Morrowind allows 900"),
        (script(&[&many(&format!("; {}\n", "x".repeat(96)), 297), REGION]), "characters, and Morrowind allows 30000"),
        (script(&["if ( 1 )\n", REGION, &many("Enable\n", 255), "endif\n"]), "256 statements"),
        (format!("{}{REGION}", script(&[])), "outside the script"),
    ] {
        assert_refused(&hosting("mwscript", own), "build", cause);
    }
    let nested = |depth: usize| {
        let project = hosting("mwscript", script(&[&many("if ( 1 )\n", depth), REGION, &many("endif\n", depth)]));
        project.write("maths.math", "fn Twice(x in -9..9) = abs(x)");
        project
    };
    nested(9).run("build").success();
    assert_refused(&nested(10), "build", "more than 10 deep");
}

#[test]
fn mwse_calls_stay_out_of_plain_blocks_and_plugins() {
    let inside = |head: &str| {
        let project = hosting("mwse", script(&["long flag\n", head, REGION, "endif\n"]));
        project.write("maths.math", "fn Twice(x in -9..9) = sin(2 * x)");
        project
    };
    inside("ifx ( flag )\n").run("build").success();
    assert_refused(&inside("if ( flag )\n"), "build", "inside a plain `if`");
    assert_refused(&inside(""), "emit maths.math -t mwse -o A.esp", "text only");
}

#[test]
#[ignore = "needs OpenMW"]
fn the_users_script_calls_its_region_in_openmw() {
    let text =
        built(&calling().replace("float got\r\n", &format!("float got\r\n{}", floats("a", 40).replace('\n', "\r\n"))));
    let case = Case {
        text,
        inputs: vec!["given".into()],
        outputs: vec!["got".into()],
        rows: vec![vec![3.0]],
        ..Case::default()
    };
    assert_eq!(openmw::run(&[case]), [[Ok(vec![8.0_f32.to_bits()])]]);
}
