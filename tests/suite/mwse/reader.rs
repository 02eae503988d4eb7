//! MWSE scripts as people write them.

use mathscribe::diagnostic::Severity::{Error, Warning};
use mathscribe::driver::run::run;
use serde_json::json;

use super::mwse;
use crate::hand_written;
use crate::reader_faults::{check, mwscript, numbered};

#[test]
fn what_mwedit_refuses_or_mwse_misreads() {
    let in_plain = "inside a plain";
    let rows = [
        ("if ( n )\nsetx r to xSin a\nendif", Error, in_plain, "ifx ( n )\nsetx r to xSin a\nendif"),
        ("if ( n )\nelse\nsetx r to xSin a\nendif", Error, in_plain, "if ( n )\nelse\nendif\nsetx r to xSin a"),
        ("while ( n )\nsetx r to xSin a\nendwhile", Error, in_plain, "whilex ( n )\nsetx r to xSin a\nendwhile"),
        ("if ( n )\nifx ( n )\nendif\nendif", Error, in_plain, "ifx ( n )\nif ( n )\nelseif ( a )\nendif\nendif"),
        ("ifx ( n )\nif ( n )\nxLogMessage \"a = b\"\nendif\nendif", Error, in_plain, "xLogMessage \"a = b\""),
        ("ifx ( n )\nelseif ( a > 0 )\nendif", Error, "no `elseif`", "ifx ( n )\nelse\nendif"),
        ("ifx ( n == 1 )\nendif", Error, "one local", "IfX ( N )\nendif"),
        ("whilex n\nendwhile", Error, "in brackets", "whilex ( a )\nendwhile"),
        ("ifx ( Good_global )\nendif", Error, "only on locals", "if ( Good_global )\nendif"),
        ("setx r to xSin Good_global", Error, "only on locals", "set a to Good_global\nsetx r to xSin a"),
        ("setx Good_global to xSin a", Error, "only on locals", "setx r to xSin a\nset Good_global to r"),
        ("setx r to xSin n", Error, "integer", "setx r to xSin 3"),
        ("setx n to xSqrt a", Error, "integer", "setx a to xSqrt a"),
        ("setx r to xPow a -2.0", Error, "negative", "setx r to xPow, a, 2.0 ; squared"),
        ("setx r to xSin a * 2", Error, "only locals and numbers", "setx r to xSin a\nset r to r * 2"),
        ("setx r to xSin ( a )", Error, "only locals and numbers", "SETX r TO XSIN a"),
        ("setx r to xSin xCos a", Error, "one argument", "setx r to xCos a"),
        ("setx r to xHypot a", Error, "two arguments", "setx r to xHypot a a"),
        ("setx r a to xSin a", Error, "one result", "setx r a n to n->xGetThings \"id\" 1"),
        ("setx r to a", Error, "write `set`", "set r to a"),
        ("setx r to 2", Error, "write `set`", "set r to 2"),
        ("set r to xSin a", Error, "only to `setx`", "set r to GetPos x"),
        ("xpos = 2", Error, "not a statement", "n->xSetName \"Bob\""),
    ];
    check("mwse", mwscript, &rows);
}

#[test]
fn setx_reaches_128_locals() {
    let locals = numbered(127, |index| format!("float v{index}\n"));
    let [faulty, mended] = [127, 126].map(|index| format!("{locals}setx v{index} to xSin v127"));
    check("mwse", mwscript, &[(&faulty, Warning, "first 128", &mended)]);
}

#[test]
fn the_plain_target_names_this_one() {
    let rows = [
        ("setx r to xSin a\nsetx r to xCos a", Error, "`setx` needs `-t mwse`", "set r to a"),
        ("ifx ( n )\nendif", Error, "`ifx` needs `-t mwse`", "if ( n )\nendif"),
        ("whilex ( n )\nendwhile", Error, "`whilex` needs `-t mwse`", "while ( n )\nendwhile"),
        ("set r to xSin a", Error, "`xsin` needs `-t mwse`", "float setx_a\nset setx_a to a"),
    ];
    check("mwscript", mwscript, &rows);
}

#[test]
fn each_function_has_its_meaning() {
    let (a, b) = (0.25_f64, 3.0_f64);
    let calls = [
        ("xSin a", a.sin()),
        ("xCos a", a.cos()),
        ("xTan a", a.tan()),
        ("xArcSin a", a.asin()),
        ("xArcCos a", a.acos()),
        ("xArcTan a", a.atan()),
        ("xArcTan2 a 3", a.atan2(b)),
        ("xHypot a 3", a.hypot(b)),
        ("xPow a 3", a.powf(b)),
        ("xSqrt a", a.sqrt()),
        ("xDegRad a", a.to_radians()),
        ("xRadDeg a", a.to_degrees()),
    ];
    for (call, expected) in calls {
        let text = format!("float a\r\nfloat r\r\nsetx r to {call}\r\n");
        let report = run(&text, mwse(), None, &[("a".into(), vec![a])]).unwrap();
        let result = report.outputs["r"].as_f64().unwrap();
        assert!((result / expected - 1.0).abs() < 2e-7 && report.operations == 2, "{call} gave {report:?}");
    }
}

#[test]
fn blocks_test_for_non_zero() {
    let text = "long left\nshort big\nfloat side\nset side to 256\nwhilex ( left )\nset left to left - 1\n\
        setx side to xSqrt side\nendwhile\nset big to side - 4\nifx ( big )\nset side to 0 - side\nelse\n\
        set side to side * 10\nendif\n";
    let side = |left| run(text, mwse(), None, &[("left".into(), vec![left])]).unwrap().outputs["side"].clone();
    assert_eq!([1.0, 2.0, 3.0].map(side), [json!(-16.0), json!(40.0), json!(-2.0)]);
}

#[test]
fn other_functions_give_values_that_only_the_game_knows() {
    let text = "begin Aim\nlong target\nfloat reach\nfloat angle\nfloat result\nsetx target to xGetPCTarget\n\
        setx reach to target->xGetWeight\nsetx angle to xDegRad angle\nsetx result to xCos angle\n\
        set result to result * reach\nxLogMessage \"%f\" result\nend";
    let formula = "fn Aim(angle in 0..360) = 2 * cosd(angle)";
    let error = hand_written::check("mwse", formula, text, &[]).unwrap_err();
    assert!(error.starts_with("7: ") && error.contains("target->xGetWeight"), "{error}");
    let outcome = hand_written::check("mwse", formula, text, &[("reach", "2")]).unwrap();
    assert!(outcome.error < 2e-6 && outcome.misses.is_empty(), "{outcome:?}");
}
