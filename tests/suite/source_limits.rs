//! Large sources work and absurd ones are refused, on the 1 MB stack of Windows and wasm.

use mathscribe::formula::elaborate::{Source, SourceKind, formulas};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// How many functions there are, or the rendered error.
fn elaborate(text: String) -> Result<usize, String> {
    let source = Source { text, kind: SourceKind::File };
    let work = move || formulas(&source, None).map(|all| all.len()).map_err(|error| error.render("test", &source.text));
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap()
}

fn nested(before: &str, after: &str, depth: usize) -> String {
    format!("fn F(x, b: bool) = {}x{}", before.repeat(depth), after.repeat(depth))
}

fn helpers(count: usize, body: &str) -> String {
    let helper = |index: usize| format!("let h{}(v) = {}\n", index + 1, body.replace('h', &format!("h{index}")));
    format!("let h0(v) = sin(v)\n{}fn F(x) = h{count}(x)", (0..count).map(helper).collect::<String>())
}

fn assert_refused(text: String, cause: &str) {
    let message = elaborate(text).unwrap_err();
    assert!(message.contains(cause) && message.len() < 1000, "{message}");
}

#[test]
fn large_sources_work() {
    let sum: Vec<String> = (0..2000).map(|term| format!("-{term}.5 * sin({term} * x)^2")).collect();
    assert_eq!(elaborate(format!("fn F(x) = {}", sum.join(" + "))), Ok(1));
    assert_eq!(elaborate(nested("if x < 1 then 2 else ", "", 2000)), Ok(1));
    assert_eq!(elaborate(helpers(5000, "h(v) + 1")), Ok(1));
    let functions: String = (0..500).map(|index| format!("fn F{}(x) = F{index}(x) + 1\n", index + 1)).collect();
    assert_eq!(elaborate(format!("fn F0(x) = x\n{functions}")), Ok(501));
}

#[test]
fn nesting_works_up_to_its_limit_and_is_refused_past_it() {
    for (before, after, far) in [
        ("(", ")", 200_000),
        ("sin(", ")", 90_000),
        ("-", "", 200_000),
        ("x^", "", 200_000),
        ("if b then ", " else 0", 20_000),
        ("if b then 0 else 1 + ", "", 20_000),
        ("if b then 0 else if b then 0 else 1 + ", "", 10_000),
        ("if b or b and 1 < 1 + 2 * ", " then 1 else 0", 10_000),
    ] {
        assert_eq!(elaborate(nested(before, after, 100)), Ok(1), "{before}");
        assert_refused(nested(before, after, 101), "nested more than 100 deep");
        assert_refused(nested(before, after, far), "nested more than 100 deep");
    }
    assert_refused(nested("(", "", 200_000), "nested more than 100 deep");
    assert_refused(nested("not b == ", "", 50_000), "nested more than 100 deep");
}

#[test]
fn a_mistake_deep_inside_is_not_parsed_again_and_again() {
    for (before, after) in [("sin(", ")"), ("if b then 0 else if ", " then 0 else 0")] {
        assert_refused(nested(before, after, 90).replace("x)", "x $)").replace("x then", "x $ then"), "`$`");
    }
}

#[test]
fn runaway_sizes_are_refused() {
    assert_refused(helpers(60, "h(h(v))"), "over 20000 operations");
    assert_refused(helpers(60, "h(v) + h(v)"), "over 2000000 terms");
    assert_refused(nested("x+", "", 200_000), "over 20000 operations");
    assert_refused(nested("x+", "", 300_000), "larger than the limit");
    assert_refused(nested("x", "", 200_000), "at most 200 characters");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_damage_gives_a_formula_or_a_message(
        edits in prop::collection::vec((0..200_usize, 0..4_usize, r"|[-+*/^%(){},.:=<#\r\n²⁻π×é\x00 x1]| (if|then|else|not|let|out|fn|within|G) "), 1..4)
    ) {
        let mut text: Vec<char> = "let G(v) = v²\n# Doc\nfn F(x in -pi..2., n: int) where x > 0 within 1% or .1 {\n\
            let a = if x < 1 and not n == 2 then G(x) else max(x, 1e3)\nout b: float = a within 0.1\n}\nfn H(x) = F(x, 1).b"
            .chars()
            .collect();
        for (at, removed, added) in edits {
            let at = at % text.len();
            text.splice(at..text.len().min(at + removed), added.chars());
        }
        match elaborate(text.into_iter().collect()) {
            Ok(functions) => prop_assert!(functions > 0),
            Err(message) => prop_assert!(message.contains("help: "), "{message}"),
        }
    }
}

#[test]
fn too_many_inputs_or_outputs_are_refused() {
    let each = |text: &str| String::from_iter((0..1000).map(|index| text.replace('#', &index.to_string())));
    for source in [format!("fn F({}) = x1", each("x#, ")), format!("fn F(x) {{\n{}}}", each("out y# = x + #\n"))] {
        let error = mathscribe::formula::elaborate::formulas(&mathscribe::Source::file(source), None).unwrap_err();
        assert!(error.message.contains("the limit is 256"), "{error}");
    }
}
