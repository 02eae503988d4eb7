//! `exact(..)`, `clamped` and `wrapped`.

use mathscribe::formula::elaborate::{Source, SourceKind};
use mathscribe::games::Target;
use mathscribe::languages::script;
use mathscribe::options::Options;
use mathscribe::report::Compiled;
use mathscribe::verify::machine::Machine;

use crate::openmw;

const TARGETS: [&str; 5] = ["mwscript", "mwse", "papyrus", "ut99", "udk"];

fn compile(function: &str, options: &Options) -> Result<Compiled, String> {
    let source = Source { text: function.to_owned(), kind: SourceKind::File };
    mathscribe::compile(&source, None, options).map_err(|error| error.message)
}

fn options(target: &str) -> Options {
    Options::new(Target::named(target).unwrap())
}

/// For a function of one input and one output.
fn results(function: &str, options: &Options, inputs: &[f64]) -> Vec<f64> {
    let compiled = compile(function, options).unwrap();
    assert!(compiled.misses.is_empty(), "{function}: {:?}", compiled.misses);
    let report = &compiled.functions[0];
    let read = script::read(&compiled.files[0].text, options.target, &[]);
    let program = read.functions[0].bound(&report.inputs[0].variables, &report.outputs[0].variables).unwrap();
    let mut run = Machine::new(&program).run(&[inputs], inputs.len());
    assert!(run.traps.iter().all(|(_, trap)| !trap.halts()), "{function}: {:?}", run.traps);
    run.outputs.remove(0)
}

#[test]
fn exact_gives_the_nearest_float_loose_or_not() {
    for (target, loose) in TARGETS.into_iter().flat_map(|target| [(target, false), (target, true)]) {
        let mut options = options(target);
        options.loose = loose;
        let sine = results("fn F(a in 0..90 exact(30, 60)) within 0.001 = sind(a)", &options, &[30.0, 60.0]);
        assert_eq!(sine, [0.5, f64::from(0.75_f64.sqrt() as f32)], "{target}");
        assert_eq!(results("fn F(a in 0..90 exact(30)) = floor(100 * sind(a))", &options, &[30.0]), [50.0], "{target}");
        assert_eq!(
            results("fn F(x in 1..1000 exact(10, 100)) within 0.01 = log10(x)", &options, &[10.0, 100.0]),
            [1.0, 2.0]
        );
    }
}

#[test]
fn a_clamped_input_is_taken_as_the_nearer_end() {
    for target in TARGETS {
        let door = "fn F(t in 0..1 clamped) within 0.001 = (1 - cos(pi * t)) / 2";
        assert_eq!(
            results(door, &options(target), &[-3e38, -0.1, 0.0, 1.0, 1.5, 3e38]),
            [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]
        );
        assert_eq!(
            results("fn F(n: int in 1..50 clamped) = 2 * n", &options(target), &[-7.0, 20.0, 2e9]),
            [2.0, 40.0, 100.0]
        );
    }
}

const WRAPPED: [(&str, [f64; 6], [f64; 6]); 3] = [
    (
        "fn F(a in -180..180 wrapped) = a",
        [-180.0, 180.0, 190.5, -190.5, 3610.0, -100_000.0],
        [-180.0, 180.0, -169.5, 169.5, 10.0, 80.0],
    ),
    ("fn F(h: int in 0..24 wrapped) = h", [0.0, 24.0, 25.0, -1.0, 2e9, -2e9], [0.0, 24.0, 1.0, 23.0, 8.0, 16.0]),
    (
        "fn F(yaw: int in -32768..32767 wrapped) = yaw",
        [0.0, 32767.0, 32768.0, -32769.0, 65536.0, 1e6],
        [0.0, 32767.0, -32768.0, 32767.0, 0.0, 16960.0],
    ),
];

#[test]
fn a_wrapped_input_is_brought_in_by_whole_periods() {
    for target in TARGETS {
        for (function, inputs, inside) in WRAPPED {
            assert_eq!(results(function, &options(target), &inputs), inside, "{function} on {target}");
        }
        let far = results("fn F(a in 0..360 wrapped) = sind(a)", &options(target), &[450.0, -90.0, 3e38, -3e38]);
        assert!(far[..2] == [1.0, -1.0] && far.iter().all(|value| value.abs() <= 1.0), "{far:?}");
    }
}

#[test]
#[ignore = "needs OpenMW"]
fn wrapping_is_the_same_in_openmw() {
    let case = |(function, inputs, _): (&str, [f64; 6], _)| {
        let compiled = compile(function, &options("mwscript")).unwrap();
        let (report, rows) = (&compiled.functions[0], inputs.map(|x| vec![x]).to_vec());
        let (inputs, outputs) = (report.inputs[0].variables.clone(), report.outputs[0].variables.clone());
        openmw::Case { text: compiled.text(), inputs, outputs, rows, ..Default::default() }
    };
    openmw::assert_machine_agrees(&WRAPPED.map(case));
}

#[test]
fn an_int_that_wraps_by_an_odd_number_gets_a_note() {
    let notes = compile("fn F(a: int in 0..359 wrapped) = a", &options("papyrus")).unwrap().notes;
    assert!(notes[0].message.contains("wraps by 359"), "{notes:?}");
}

#[test]
fn the_three_words_are_free_as_names() {
    let function = "let exact(wrapped) = 2 * wrapped\nlet wrapped = 4\nfn F(clamped in 0..wrapped clamped exact(exact(1))) = exact(clamped)";
    assert_eq!(results(function, &options("papyrus"), &[1.5, 9.0]), [3.0, 8.0]);
}

#[test]
fn a_clause_that_cannot_hold_is_refused() {
    let rows = [
        ("fn F(a wrapped) = a", "needs a range"),
        ("fn F(a in 0..1 clamped wrapped) = a", "either `clamped` or `wrapped`"),
        ("fn F(a in 2..2 wrapped) = a", "no period"),
        ("fn F(a in 0..90 exact(120)) = a", "never has this value"),
        ("fn F(a: int in 0..90 exact(1.5)) = a", "never has this value"),
        ("fn F(a in 0..90 exact()) = a", "from 1 to 32"),
        ("fn F(a in 0..90 exact(b), b) = a + b", "is an input"),
        ("fn F(a: bool clamped) = a", "true or false"),
        ("fn F(a: vec in 0..1 exact(1)) = a", "single number"),
        ("fn F(a in 0..1 clamp) = a", "cannot follow a range"),
        ("let f(a clamped) = a\nfn F(a) = f(a)", "input of a `fn`"),
    ];
    for (function, complaint) in rows {
        let message = compile(function, &options("mwscript")).unwrap_err();
        assert!(message.contains(complaint), "{function}: {message}");
    }
}
