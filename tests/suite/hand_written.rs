//! Scripts as modders write them, measured against a formula.

use mathscribe::diagnostic::Diagnostic;
use mathscribe::driver::audit::{Bindings, Findings, Obstacle};
use mathscribe::formula::elaborate::{self, Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::options::Options;

/// Each message is preceded by its line number, or by 0.
#[derive(Debug)]
pub struct Outcome {
    pub error: f64,
    warnings: Vec<String>,
    pub misses: Vec<String>,
}

pub fn check(target: &str, formula: &str, text: &str, pairs: &[(&str, &str)]) -> Result<Outcome, String> {
    let (target, text) = (Target::named(target).unwrap(), text.replace('\n', "\r\n"));
    let formulas = elaborate::formulas(&Source { text: formula.to_owned(), kind: SourceKind::File }, None).unwrap();
    let shown = |all: &[Diagnostic]| {
        let line = |fault: &Diagnostic| fault.span.map_or(0, |span| text[..span.start].matches('\n').count() + 1);
        Vec::from_iter(all.iter().map(|fault| format!("{}: {} {}", line(fault), fault.message, fault.help.join(" "))))
    };
    let pairs = pairs.iter().map(|&(name, variable)| (name.to_owned(), variable.to_owned())).collect();
    let mut found = Findings::default();
    match found.gather(formulas, &text, &Bindings { function: None, pairs }, &Options::new(target)) {
        Err(Obstacle::InScript(errors)) => return Err(shown(&errors).pop().unwrap()),
        Err(Obstacle::InFormula(error)) => panic!("{}", error.message),
        Ok(()) => {}
    }
    let error = found.reports[0].outputs[0].max_error;
    Ok(Outcome { error, warnings: shown(&found.warnings), misses: shown(&found.misses) })
}

#[track_caller]
fn assert_says(messages: &[String], line: usize, words: &str) {
    let is_it = |message: &String| message.starts_with(&format!("{line}: ")) && message.contains(words);
    assert!(messages.iter().any(is_it), "no {words:?} on line {line} in {messages:#?}");
}

#[track_caller]
fn assert_exact(outcome: Result<Outcome, String>) {
    let outcome = outcome.unwrap();
    assert!(outcome.error == 0.0 && outcome.misses.is_empty(), "{outcome:#?}");
}

#[test]
fn an_mwscript_is_bound_past_its_constant_and_its_game_calls() {
    let text = "Begin Twice\nfloat Size\nfloat total\nshort debug\nIF (MenuMode == 1)\nreturn\nENDIF\n\
        set Size to 45 ; try others\nif ( Size > 90 )\nset Size to 90\nendif\nSet, total, to total+Size*2\n\
        if ( debug == 1 )\nMessageBox, \"Got (%.2f; so\", total\nendif\nplayer->AddItem \"gold_001\" 1\nEnd";
    let formula = "fn F(n: int in 0..200) = 2 * min(n, 90)";
    let outcome = check("mwscript", formula, text, &[("n", "size")]);
    assert_says(&outcome.as_ref().unwrap().warnings, 8, "left out");
    assert_says(&outcome.as_ref().unwrap().warnings, 5, "taken to go on");
    assert_exact(outcome);
}

#[test]
fn a_value_from_the_game_matters_only_if_the_result_depends_on_it() {
    let text = "begin T\nfloat k\nfloat r\nset k to player->GetAngle, z\nset Other to k\nset r to Given * k\nend";
    let error = check("mwscript", "fn F(given: int in 0..9) {\nout r = given * 3\n}", text, &[]).unwrap_err();
    assert_says(&[error], 4, "--bind \"NAME=k\"");
    assert_exact(check("mwscript", "fn F(given: int in 0..9) {\nout r = given * 3\n}", text, &[("k", "3")]));
    assert_exact(check("mwscript", "fn F(given: int in 0..9, k: int in 0..9) {\nout r = given * k\n}", text, &[]));
    let overwritten = text.replace("set r to", "set k to 3\nset r to");
    assert_exact(check("mwscript", "fn F(given: int in 0..9) {\nout r = given * 3\n}", &overwritten, &[]));
}

#[test]
fn what_openmw_misreads_is_modelled_and_pointed_at() {
    for (body, formula, line, words) in [
        ("set r to 1 / 2 * a", "0 * a", 4, "divides integers"),
        ("set r to a * 1e-3", "0 * a - 3", 4, "no exponents"),
        ("set r to a-1", "0 * a", 4, "one name"),
        ("set r to GetSquareRoot ( a * a ) * 4", "2 * a", 4, "swallows"),
        (
            "if ( a > 5 )\nset r to 1\nelse if ( a > 2 )\nset r to 2\nelse\nset r to 3\nendif",
            "if a > 5 then 1 else 2",
            6,
            "drops",
        ),
    ] {
        let text = format!("begin T\nfloat a\nfloat r\n{body}\nend");
        let outcome = check("mwscript", &format!("fn F(a: int in 0..9) = {formula}"), &text, &[]);
        assert_says(&outcome.as_ref().unwrap().warnings, line, words);
        assert_exact(outcome);
    }
}

#[test]
fn a_fault_at_run_time_has_its_input_and_its_line() {
    for (body, line, words) in [
        ("set r to 1\nset r to r / ( a - 7 )\nset r to r + 1", 6, "divides by zero at a = 7"),
        ("set r to a\nwhile ( r == 3 )\nset r to r * 1\nendwhile", 6, "freeze the game at a = 3"),
        ("set s to a\nset s to a * 4000\nset r to s", 6, "too small for it at a = 9"),
    ] {
        let text = format!("begin T\nfloat a\nfloat r\nshort s\n{body}\nend");
        let outcome = check("mwscript", "fn F(a: int in 0..9) = a", &text, &[("result", "r")]).unwrap();
        assert_says(&outcome.misses, line, words);
    }
}

#[test]
fn a_papyrus_script_is_read_with_its_properties_events_and_calls() {
    let text = "Scriptname Trap extends ObjectReference Conditional\nimport Math\nActor Property Victim Auto\n\
        Float Property Scale = 3.0 AutoReadOnly\n{ How much }\nInt calls\n\
        Auto State Waiting\nEvent OnActivate(ObjectReference by)\nGotoState(\"Done\")\nEndEvent\nEndState\n\
        Event OnInit()\nthis is ? unreadable\nEndEvent\n\
        float function F(float a, Actor who = None)\nString note = \"a is \" + a\nDebug.Trace(note + Tick())\n\
        Float health = Game.GetPlayer().GetActorValue(\"Health\")\n(who as Actor).Kill()\nFloat[] both = Pair(a)\n\
        If a > 4 && Tick() > 0\na += 0x10\nEndIf\nreturn Cap(abs(a)) * Scale + Cap(both[1], 2.0) + calls\nendFunction\n\
        Float Function Cap(Float v, Float most = 20.0)\nIf v > most\nReturn most\nEndIf\nReturn v\nEndFunction\n\
        Int Function Tick()\ncalls += 1\nReturn calls\nEndFunction\n\
        Float[] Function Pair(Float v)\nFloat[] r = new Float[2]\nr[1] = -v\nReturn r\nEndFunction";
    let formula = "fn F(a: int in -9..9) = min(-a, 2) + (if a > 4 then 62 else 3 * abs(a) + 1)";
    assert_exact(check("papyrus", formula, text, &[]));
    assert_says(
        &[check("papyrus", formula, &text.replace("+ calls", "+ health"), &[]).unwrap_err()],
        18,
        "NAME=health",
    );
    assert_says(
        &[check("papyrus", formula, &text.replace("Return most", "Return F(v)"), &[]).unwrap_err()],
        28,
        "recursion",
    );
}

#[test]
fn an_unrealscript_class_is_read_with_its_variables_loops_and_calls() {
    let text = "class Gun extends Weapon config(User);\n#exec OBJ LOAD FILE=a.utx\nconst STEP = 2;\n\
        var() config float Gain, Spare[4];\nvar enum EMode { A, B } Mode;\nvar array<class<Actor> > Kinds;\n\
        replication { reliable if (Role == ROLE_Authority) Gain; }\n\
        auto state Idle { function Fire() { GotoState('Busy'); } Begin: Sleep(1.0); }\n\
        simulated event Tick(float dt) { switch (Mode) { case A: break; } }\n\
        function Add(out float sum, float more, optional int extra) { if (more == 0) return; sum += more + extra; }\n\
        function float F(int n) {\nlocal int i; local float sum; local Pawn P;\nLog(\"n is\" @ n, 'Gun');\n\
        for (i = 0; i < 100; i++) { if (i == 1) continue; if (i > n) break; Add(sum, i * STEP); }\n\
        do { --i; sum += 1; } until (i <= 0);\nforeach AllActors(class'Pawn', P) P.Health -= 1;\n\
        Instigator.ClientMessage(\"Sum: \" $ sum); Velocity.Z = sum;\nreturn sum * Gain + 1.0e-2;\n}\n\
        defaultproperties\n{\nGain=0.500000\nMesh=LodMesh'Pack.Gun'\n}";
    let outcome = check("ut2004", "fn F(n: int in 1..20) = (n * (n + 1) - 2 + n + 1) / 2 - 1", text, &[]);
    assert_says(&outcome.as_ref().unwrap().warnings, 18, "exponent");
    assert_exact(outcome);
}

#[test]
fn a_missed_tolerance_and_an_unclear_binding_say_what_to_do() {
    let text = "function float F(float p, float q) { return p - q + 0.5; }";
    let formula = "fn F(a: int in 0..9, b: int in 0..9) within 0.25 = a - b + 0.0";
    assert_says(&[check("udk", formula, text, &[]).unwrap_err()], 0, "--bind a=VARIABLE");
    assert_says(&[check("udk", formula, text, &[("a", "p"), ("b", "P")]).unwrap_err()], 0, "bound twice");
    let outcome = check("udk", formula, text, &[("a", "p")]).unwrap();
    assert_eq!(outcome.error, 0.5);
    assert_says(&outcome.misses, 0, "misses its tolerance (0.25)");
}

#[test]
fn a_switch_falls_through_breaks_and_continues() {
    let text = "class C extends Object;\nconst TOP = 6;\nfunction int F(int n) {\nlocal int r;\nswitch (n - 1) {\n\
        case -1: case 0: return 7;\ncase 1: r += 1; n = 0;\ncase 2: { if (r == 0) break; r += 10; }\n\
        case 3: r += 100; break;\ncase TOP: r = 5;\ndefault: r += 1000;\n}\nreturn r;\n}\n\
        function int G(int n) {\nlocal int i, r;\nfor (i = 0; i < n; i++) {\n\
        switch (i) { case 1: continue; case 2: r += 10; break; }\nr += 1;\n}\nreturn r;\n}\n\
        function int H(int n) { switch (n) { case 0: return 3; default: return 4; } }";
    let by_cases = "if n < 2 then 7 else if n == 2 then 111 else if n == 3 then 0 else if n == 4 then 100 \
        else if n == 7 then 1005 else 1000";
    let formulas = [("F", by_cases), ("G", "if n < 2 then n else if n == 2 then 1 else n + 9"), ("H", "3 + sign(n)")];
    for (name, formula) in formulas {
        let outcome = check("ut99", &format!("fn {name}(n: int in 0..9) = {formula}"), text, &[]);
        assert_eq!(outcome.as_ref().unwrap().warnings, [""; 0]);
        assert_exact(outcome);
    }
    let by_mode =
        "class C extends Actor;\nfunction int F(int n) {\nswitch (Physics) { case PHYS_Flying: n *= 2; }\nreturn n;\n}";
    assert_says(&[check("ut99", "fn F(n: int in 0..9) = n", by_mode, &[]).unwrap_err()], 3, "Physics");
}

#[test]
fn a_choice_computes_only_the_chosen_side() {
    let text = "function float Half(float v) { return v < 0 ? 0 : v / 2; }\n\
        function float F(int n) { return 1 + (n == 0 ? 9 : n > 4 ? n > 6 ? Half(n) : 0.25 : 12 / n + 1); }";
    let formula = "fn F(n: int in 0..9) = 1 + (if n == 0 then 9 else if n > 6 then n / 2 else if n > 4 then 0.25 else 12 / n + 1)";
    assert_exact(check("udk", formula, text, &[]));
    assert_says(&[check("ut2004", formula, text, &[]).unwrap_err()], 2, "no `?:`");
    assert_says(&[check("udk", formula, &text.replace(": 0.25", ""), &[]).unwrap_err()], 2, "no partner");
}

#[test]
fn an_assignment_to_an_input_stays_when_the_inputs_decide_on_it() {
    let formula = "fn F(hurt: int in 0..9, reach: int in 0..9) = if reach > 2 then 0 else hurt";
    let papyrus = "Int Function F(Int hurt, Int reach)\nInt far = reach * 2\nIf far > 4\nhurt = 0\nEndIf\nReturn hurt\nEndFunction";
    assert_exact(check("papyrus", formula, papyrus, &[]));
    let mwscript = "long hurt\nlong reach\nlong result\nset hurt to 5\nif ( reach > 2 )\nset hurt to 0\nelse\n\
        set hurt to player->GetHealth\nendif\nset result to hurt";
    assert_exact(check("mwscript", formula, mwscript, &[]));
}
