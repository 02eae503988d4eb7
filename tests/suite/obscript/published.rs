//! Five methods that Oblivion's modders use, written here from their constants. At the same error, ours cost no more.
//! `docs/performance.md` names their sources.

use mathscribe::driver::audit::{Bindings, Findings};
use mathscribe::formula::elaborate::{self, Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::options::Options;

use crate::job::Job;

const FOLDED_SINE: &str = "
set t to x * 0.017453293
set sign to 1
if t > 4.7123
    set t to t - 6.2832
elseif t > 1.5708
    set t to t - 3.1416
    set sign to -1
endif
set u to t * t
set result to sign * t * (1 - 0.16605 * u + 0.00761 * u * u)";

const TAYLOR_SINE: &str = "set result to x - x * x * x / 6 + x * x * x * x * x / 120
set result to result - x * x * x * x * x * x * x / 5040";

const BY_OCTANTS: &str = "
set t to x
if x < 0
    set t to -x
endif
set u to y
if y < 0
    set u to -y
endif
set sign to u > t
if sign
    set t to t / u
else
    set t to u / t
endif
set u to t * t
set result to ((0.15931422 - 0.0464964749 * u) * u - 0.327622764) * u * t + t
if sign
    set result to 1.5707963 - result
endif
if x < 0
    set result to 3.1415927 - result
endif
if y < 0
    set result to -result
endif
set result to result * 57.29578";

const TWO_NEWTON_STEPS: &str =
    "set result to 240\nset result to (result + x / result) / 2\nset result to (result + x / result) / 2";

const LINEAR_DECAY: &str = "set result to 1 - 0.01005 * x / 0.0166";

/// Its largest error, its operations, and whether it can stop the game.
fn measured(script: &str, job: &Job) -> (f64, u32, bool) {
    let kind = SourceKind::Expression { inputs: job.inputs.split(' ').map(String::from).collect(), name: None };
    let formulas = elaborate::formulas(&Source { text: job.formula.clone(), kind }, "1000".parse().ok()).unwrap();
    let text = format!("float x\nfloat y\nfloat t\nfloat u\nfloat result\nshort sign\n{script}");
    let (mut findings, options) = (Findings::default(), Options::new(Target::named("oblivion").unwrap()));
    assert!(findings.gather(formulas, &text, &Bindings::default(), &options).is_ok());
    let report = &findings.reports[0];
    (report.outputs[0].max_error, report.operations, !findings.misses.is_empty())
}

#[test]
fn none_is_cheaper_than_ours() {
    let rows = [
        (FOLDED_SINE, "sind(x)", "x=0..360", 0.00017, false),
        (TAYLOR_SINE, "sin(x)", "x=-1.5707964..1.5707964", 0.00016, false),
        (BY_OCTANTS, "atan2d(y, x)", "y=-8192..8192 x=-8192..8192", 0.012, true),
        (TWO_NEWTON_STEPS, "sqrt(x)", "x=0..57600", 60.0, false),
        (LINEAR_DECAY, "0.99 ^ (x / 0.0166)", "x=0..0.1", 0.0018, false),
    ];
    for (script, formula, inputs, known_error, stops) in rows {
        let job = Job::new(formula, inputs, "oblivion").with("--form=snippet");
        let (error, operations, has_trap) = measured(script, &job);
        assert!((error / known_error - 1.0).abs() < 0.06 && has_trap == stops, "{formula}: {error}, {has_trap}");
        // Never to pass 1 with f64 steps costs a decay a test, and the script by hand makes no such promise.
        let job = if script == LINEAR_DECAY { job.with("--loose") } else { job };
        let ours = job.within(&error.to_string()).emit();
        println!(
            "{formula}: {error:.2e}, {operations}; ours {:.2e}, {}",
            ours.report().outputs[0].max_error,
            ours.report().operations
        );
        assert!(ours.report().operations <= operations, "{operations}\n{}", ours.text());
    }
}
