//! Snippets, stage functions, user functions and self-tests, run by the independent interpreter.

use mathscribe::base::float::Width;
use mathscribe::splice::{Host, splice};

use super::interpreter::Interpreter;
use super::{assert_machine_agrees, interpreted};
use crate::conformance::points::points;
use crate::errors::settings;
use crate::job::Job;

const AIM: &str = "
fn Aim(dx in -900..900, dy in -900..900, level: int in 1..50, armed: bool) where hypot(dx, dy) > 1 {
    out range = hypot(dx, dy) within 0.1%
    out cost: int = if armed then level * 3 % 7 else -level
    out near = hypot(dx, dy) < 500
}";
const AIM_INPUTS: &str = "dx=-900..900 dy=-900..900 level:int=1..50 armed:bool";
const WIDTHS: [Width; 2] = [Width::Single, Width::Double];

fn aim(target: &str, flags: &str) -> Job {
    Job::new(AIM, AIM_INPUTS, target).with(flags)
}

fn refusal(job: Job) -> String {
    job.compile().unwrap_err().message
}

#[test]
fn each_form_gives_the_formula() {
    let forms = [
        ("oblivion", "snippet"),
        ("oblivion", "stage"),
        ("obse", "function"),
        ("obse", "stage"),
        ("fallout3", "script"),
        ("nvse", "script"),
        ("f4se", "script"),
        ("starfield", "script"),
        ("morrowind-plain", "script"),
    ];
    for (target, form) in forms {
        let emitted = aim(target, &format!("--form={form}")).emit();
        settings("forms").bind(|| insta::assert_snapshot!(format!("{target}_{form}"), emitted.text()));
        for width in WIDTHS.into_iter().filter(|_| emitted.program.is_wide) {
            let results = interpreted(&emitted, &[-300.0, 400.5, 11.0, 1.0], width);
            assert!((results[0] - 500.4).abs() < 0.5 && results[1..] == [5.0, 0.0], "{results:?}\n{}", emitted.text());
        }
    }
}

#[test]
fn a_long_stage_function_is_split_among_short_result_scripts() {
    let rows = String::from_iter((0..60).map(|row| format!("{row} {}\n", row * row * 37 % 101)));
    let source =
        format!("table Rough {{\n{rows}}}\nfn ALongNameForAQuest(x in 0..59) within 0.01 = Rough(x) + sind(9 * x)");
    let emitted = Job::new(&source, "x=0..59", "oblivion").emit();
    let stages = &emitted.compiled.files[1..];
    assert!(stages.len() > 4 && stages.iter().all(|file| file.text.len() <= 1012), "{}", emitted.text());
    assert_machine_agrees(&emitted, &points("x=0..59", 400));
    emitted.assert_gives(&[10.0], 65.0, 0.01);
}

#[test]
fn a_distance_takes_under_30_operations_and_is_0_at_0() {
    for target in ["oblivion", "morrowind-plain"] {
        let inputs = "x=-8192..8192 y=-8192..8192 z=-8192..8192";
        let emitted = Job::new("sqrt(x^2 + y^2 + z^2)", inputs, target).within("0.1% or 0.01").emit();
        let report = serde_json::to_value(emitted.report()).unwrap();
        assert!(emitted.report().operations < 30 && report["outputs"][0]["method"] == "proved", "{}", emitted.text());
        emitted.assert_gives(&[0.0; 3], 0.0, 0.0);
        emitted.assert_gives(&[20.0, -40.0, 40.0], 60.0, 0.06);
    }
}

#[test]
fn a_plain_game_has_its_loops_written_out() {
    let job = |target| Job::new("gcd(a, b)", "a:int=0..99 b:int=0..99", target).with("--form=snippet").emit();
    for (emitted, has_loop) in [(job("oblivion"), false), (job("obse"), true)] {
        assert_eq!(emitted.text().contains("while"), has_loop);
        WIDTHS.into_iter().for_each(|width| assert_eq!(interpreted(&emitted, &[84.0, 98.0], width), [14.0]));
    }
    let reduced = Job::new("sin(x)", "x=-90..90", "nvse").with("--reduction=loop --no-native").emit();
    assert!(reduced.text().contains("== 1)"), "{}", reduced.text());
    assert_machine_agrees(&reduced, &points("x=-90..90", 40));
}

#[test]
fn what_a_game_lacks_is_refused() {
    assert_eq!(refusal(aim("oblivion", "--form=function")), "the target `oblivion` has no form `function`");
    assert_eq!(refusal(aim("papyrus", "--form=stage")), "the target `papyrus` has no form `stage`");
    assert_eq!(refusal(aim("fallout3", "--reduction=loop")), "the target `fallout3` has no loops");
    let names = Vec::from_iter((0..11).map(|index| format!("a{index}")));
    let wide = |target| Job::new(&names.join(" + "), &(names.join("=0..1 ") + "=0..1"), target);
    assert!(refusal(wide("obse")).ends_with("needs 11 parameters, and has room for 10"));
    assert!(wide("nvse").try_emit().is_ok() && wide("obse").with("--form=stage").try_emit().is_ok());
}

#[test]
fn integers_past_24_bits_are_never_called_exact() {
    let error = Job::new("3 * n + 1", "n:int=0..100000000", "oblivion").try_emit().err().unwrap();
    assert!(error.message.contains("exact"), "{error:?}");
}

#[test]
fn a_self_test_passes_a_right_function_and_fails_a_wrong_one() {
    for (target, verdict) in [("oblivion", "passed"), ("nvse", "passed"), ("fallout3", "")] {
        let text = aim(target, "--self-test").compile().unwrap().text();
        let outcome = |text: &str, width| {
            let mut game = Interpreter::new(text, width);
            game.zero_variables();
            (0..40).for_each(|_| game.run());
            (game.get("Aim_count"), game.get("Aim_failures"), game.messages.concat())
        };
        for width in WIDTHS {
            let (count, failures, message) = outcome(&text, width);
            assert!(
                count > 9.0 && failures == 0.0 && message.matches("passed").count() == verdict.len().min(1),
                "{text}"
            );
            assert!(outcome(&text.replace("Aim_dx * Aim_dx", "Aim_dx * Aim_dy * 0"), width).1 > 5.0, "{text}");
        }
    }
}

#[test]
fn debug_messages_show_every_value() {
    for (target, form) in [("oblivion", "stage"), ("oblivion", "snippet"), ("obse", "function")] {
        let compiled = aim(target, &format!("--debug --form={form}")).compile().unwrap();
        let (text, (inputs, _)) = (compiled.text(), crate::job::variables(&compiled.functions[0]));
        let mut game = Interpreter::new(&text, Width::Single);
        inputs.iter().for_each(|name| game.set(name, 1.0));
        game.run();
        assert_eq!(game.messages.concat().matches('%').count(), 7, "{text}");
    }
}

#[test]
fn markers_get_their_statements_in_the_block_and_their_declarations_above_it() {
    let part = Job::new("\nfn Half(x in 0..9) = x / 2", "x=0..9", "oblivion").with("--form=snippet").compile().unwrap();
    let spliced = |text: &str| {
        splice(&Host::new(text.as_bytes()).unwrap(), &[&part]).map(|spliced| String::from_utf8(spliced.bytes).unwrap())
    };
    let markers = "; mathscribe:begin Half\r\n; mathscribe:end Half\r\n";
    let host =
        |inside: &str| format!("scn Mine\r\nref who\r\n\r\nbegin GameMode\r\nset Half_x to 3\r\n{inside}end\r\n");
    let text = spliced(&host(markers)).unwrap();
    assert!(
        text.find("ref who") < text.find("float Half_x") && text.rfind("float ") < text.find("begin GameMode"),
        "{text}"
    );
    assert_eq!(spliced(&text).unwrap(), text);
    let without_ref = text.replace("ref who", "");
    let mut game = Interpreter::new(&without_ref, Width::Single);
    game.run();
    assert_eq!(game.get("Half_result"), 1.5);

    assert!(spliced(&(host("") + markers)).unwrap_err().message.contains("outside the blocks"));
    assert!(spliced(&host(markers).replace("ref who", "short Half_x")).unwrap_err().message.contains("clashes"));
    let deep = format!("{}{markers}{}", "if 1\r\n".repeat(11), "endif\r\n".repeat(11));
    assert!(spliced(&host(&deep)).unwrap_err().message.contains("nest more than 10"));
}
