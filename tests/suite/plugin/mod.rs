//! Morrowind plugins: their records, what is refused, and how we know our own.

mod decode;
mod game;
mod values;

use mathscribe::options::{Form, Options};
use mathscribe::plugin::{assemble, is_generated, supports};
use mathscribe::report::Compiled;
use mathscribe::{Source, SourceKind, Target};
use serde_json::json;

use game::Game;

const COST: &str = "fn Cost(level: int in 1..90000, armed: bool, weight in 0..99) = if armed then level else weight";
const ROOT: &str = "fn Root(x in 0..100) within 0.00001 = sqrt(x)";

fn options() -> Options {
    let mut options = Options::new(Target::named("mwscript").unwrap());
    options.form = Some(Form::Script);
    options
}

fn compile(text: &str) -> Compiled {
    compile_with(text, |_| {})
}

fn compile_with(text: &str, change: impl FnOnce(&mut Options)) -> Compiled {
    let mut options = options();
    change(&mut options);
    mathscribe::compile(&Source { text: text.into(), kind: SourceKind::File }, None, &options).unwrap()
}

/// As a user's template might print it. The global `Gg` and the locals `a`, `b` and `n` are declared.
fn with_body(body: &str) -> Compiled {
    let mut compiled = compile("fn F(x) = x");
    compiled.globals[0].name = "Gg".into();
    compiled.files[0].text = format!("begin F\nfloat a\nshort n\nfloat b\n{body}\nend\n").replace('\n', "\r\n");
    compiled
}

fn assert_refused(parts: &[&Compiled], reason: &str) {
    let error = assemble(parts).unwrap_err();
    assert!(error.message.contains(reason) && !error.help.is_empty() && error.span.is_none(), "{error:?}");
}

#[test]
fn a_plugin_holds_each_script_and_global() {
    let (cost, root) = (compile(COST), compile(ROOT));
    let plugin = decode::plugin(&assemble(&[&cost, &root]).unwrap());
    let scripts = Vec::from_iter(plugin.scripts.iter().map(|script| (script.name.as_str(), script.text.clone())));
    let held = |part: &Compiled| part.files[0].text.replace("Create these globals", "The plugin holds its globals");
    assert_eq!(scripts, [("Cost", held(&cost)), ("Root", held(&root))]);
    let globals = Vec::from_iter(plugin.globals.iter().map(|(name, &ty)| format!("{} {name}", char::from(ty))));
    let expected = ["s Cost_armed", "l Cost_level", "f Cost_result", "f Cost_weight", "f Root_result", "f Root_x"];
    assert_eq!(globals, expected);
}

#[test]
fn tribunal_is_a_master_only_for_a_square_root() {
    let masters = |parts: &[&Compiled]| decode::plugin(&assemble(parts).unwrap()).masters;
    let (morrowind, tribunal) = (("Morrowind.esm".to_owned(), 79_837_557), ("Tribunal.esm".to_owned(), 4_565_686));
    let cost = compile(&format!("# Needs no GetSquareRoot.\n{COST}"));
    assert_eq!(masters(&[&compile(ROOT), &cost]), [morrowind.clone(), tribunal]);
    assert_eq!(masters(&[&cost]), [morrowind]);
}

#[test]
fn statements_are_encoded_as_the_format_says() {
    let cases: [(&str, &[u8]); 9] = [
        ("set b to -7.5", b"\x05\x01f\x02\x00\x09 -1 7.5 *"),
        ("set n to 3 - a * ( b + -2 )", b"\x05\x01s\x01\x00\x13 3 f\x01\x00 f\x02\x00 -2 + * -"),
        ("SET gg TO B", b"\x05\x01G\x04Gg\x00\x00\x05 f\x02\x00\x00"),
        ("set a to ( GetSquareRoot b )", b"\x05\x01f\x01\x00\x09 X\xAC\x11 f\x02\x00\x00"),
        (
            "if ( a * 2 >= -4 )\nelse\nreturn\nendif",
            b"\x06\x01\x00\x0E f\x01\x00 2 * >= -4\x07\x01\x01\x24\x01\x09\x01",
        ),
        (
            "while ( n )\nif ( 1 )\nelseif ( 2 )\nendif\nendwhile",
            b"\x0A\x01\x03\x05 s\x01\x00\x00\x06\x01\x00\x02 1\x08\x01\x00\x02 2\x09\x01\x0B\x01",
        ),
        ("StopScript, F ; done", b"\x1C\x10\x01F"),
        ("MessageBox \"a; %g %g\" n, Gg", b"\x00\x10\x08\x00a; %g %g\x02s\x01\x00G\x04Gg\x00\x00\x00"),
        ("; nothing", b""),
    ];
    for (body, expected) in cases {
        let plugin = decode::plugin(&assemble(&[&with_body(body)]).unwrap());
        assert_eq!(plugin.scripts[0].bytecode, [expected, b"\x01\x01"].concat(), "{body}");
    }
}

#[test]
fn a_debug_script_shows_its_inputs_and_result() {
    let plugin = decode::plugin(&assemble(&[&compile_with(ROOT, |options| options.debug = true)]).unwrap());
    let mut game = Game::new(&plugin, "Root");
    game.set_global("Root_x", 6.25);
    game.frame();
    assert_eq!(game.messages, [("Root: Root_x = %.5f Root_result = %.5f".to_owned(), vec![6.25, 2.5])]);
}

/// The self-test's locals have the names of the function's globals.
fn beside_its_self_test() -> Vec<u8> {
    assemble(&[&compile(ROOT), &compile_with(ROOT, |options| options.self_test = true)]).unwrap()
}

#[test]
fn a_self_test_passes_in_bytecode_and_leaves_the_globals_alone() {
    let plugin = decode::plugin(&beside_its_self_test());
    let mut game = Game::new(&plugin, "RootTest");
    let frames = (1..1000).find(|_| game.frame()).unwrap();
    let [(text, _)] = &game.messages[..] else { panic!("{:?}", game.messages) };
    assert!(frames > 10 && text.starts_with(&format!("Root passed on {frames} inputs")), "{text}");
    assert_eq!(game.global("Root_x"), 0.0);
}

#[test]
#[ignore = "needs OpenMW"]
fn a_self_test_passes_from_an_omwaddon() {
    let outputs = ["Root_failures", "Root_x"];
    let runs = json!([
        {"script": "Root", "inputs": ["Root_x"], "outputs": ["Root_result"], "rows": [[6.25]]},
        {"script": "RootTest", "outputs": outputs, "until": "ScriptRunning RootTest == 0"},
        {"outputs": ["Root_result"]},
    ]);
    let runs = &values::run_in_openmw(&beside_its_self_test(), "Maths.omwaddon", json!({"runs": runs}))["runs"];
    assert!(runs[1]["values"][0][0] == 0 && runs[1]["frames"][0].as_u64() > Some(10), "{runs}");
    assert_eq!([&runs[0]["values"], &runs[2]["values"]], [&json!([[2.5]]); 2]);
}

#[test]
#[ignore = "needs OpenMW"]
fn the_manuals_script_calls_its_plugin() {
    let blocks = Vec::from_iter(include_str!("../../../docs/plugins.md").split("```\n").skip(1).step_by(2));
    let run = json!({"script": "BlastTrap", "outputs": ["damage"], "frames": 3});
    let job = json!({"scripts": {"BlastTrap": blocks[2]}, "runs": [run]});
    let result = values::run_in_openmw(&assemble(&[&compile(blocks[0])]).unwrap(), "BlastMath.esp", job);
    let damage = result["runs"][0]["values"][0][0].as_f64().unwrap();
    assert!((damage / 50.0 - (-(100.0f64 / 512.0).powi(2)).exp()).abs() <= 0.001, "{damage}");
}

#[test]
fn only_plain_mwscript_is_supported() {
    for target in Target::all() {
        assert_eq!(supports(target).is_ok(), ["mwscript", "morrowind-plain"].contains(&target.name), "{}", target.name);
    }
    let papyrus = compile_with(ROOT, |options| options.target = Target::named("skyrim").unwrap());
    assert_refused(&[&papyrus], "cannot be made for `papyrus`");
    let mwse = compile_with(ROOT, |options| options.target = Target::named("mwse").unwrap());
    assert_refused(&[&mwse], "`mwse` is text only");
}

#[test]
fn unusable_parts_are_refused() {
    assert_refused(&[], "at least one script");
    assert_refused(&[&compile_with(ROOT, |options| options.form = None)], "is a snippet");
    assert_refused(&[&compile("fn F(x in 1..100) within 1e-12 = sqrt(x)")], "cannot be made within");
}

#[test]
fn names_must_differ_in_more_than_case() {
    let root = compile(ROOT);
    assert_refused(&[&root, &compile("fn ROOT(y) = y")], "two scripts named `ROOT`");
    assert_refused(&[&root, &compile("fn root_X(y) = y")], "a global and a script named `root_X`");
    let mut other = compile("fn Other(y) = 1");
    other.globals[0].name = "ROOT_x".into();
    assert_refused(&[&root, &other], "two globals named `ROOT_x`");
    assert_refused(&[&compile("fn main(y) = y")], "the game's own script");
}

#[test]
fn what_the_format_cannot_hold_is_refused() {
    let block = |length: usize| format!("if ( n )\n{}endif", "set n to 1\n".repeat(length));
    let sum = |digits: usize| format!("set a to 0.{} + b", "1".repeat(digits));
    for largest in [block(255), sum(246)] {
        assemble(&[&with_body(&largest)]).unwrap();
    }
    let locals = Vec::from_iter((0..254).map(|index| format!("float v{index}"))).join("\n");
    for (body, reason) in [
        (block(256), "at most 255 statements"),
        (sum(247), "256 bytes"),
        (format!("if ( 0.{} < b )\nendif", "1".repeat(246)), "256 bytes"),
        (locals, "at most 255 locals"),
        (format!("; {}", "a".repeat(30_000)), "at most 30000 characters"),
        ("; é".into(), "only ASCII"),
        ("set a to c".into(), "`c` is not declared"),
        ("set a to GetSecondsPassed".into(), "`GetSecondsPassed` is neither a local nor"),
        ("set a to ( GetSquareRoot 2 )".into(), "anything but a variable"),
        ("StartScript Other".into(), "no bytecode for this statement, in `StartScript Other`"),
        ("MessageBox \"Go?\" \"Yes\"".into(), "with buttons"),
    ] {
        assert_refused(&[&with_body(&body)], reason);
    }
}

#[test]
fn a_plugin_is_ours_until_any_byte_changes() {
    let bytes = assemble(&[&compile(ROOT)]).unwrap();
    assert!(is_generated(&bytes));
    assert_eq!(bytes, assemble(&[&compile(ROOT)]).unwrap());
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 0x20;
        assert!(!is_generated(&changed) && !is_generated(&bytes[..index]), "{index}");
    }
    assert!(!is_generated(&[&bytes[..], b"GLOB\0\0\0\0\0\0\0\0\0\0\0\0"].concat()));
}
