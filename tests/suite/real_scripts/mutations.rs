//! Sound texts with random pieces moved about. `MUTATIONS=200000 cargo test mutat` tries more.

use mathscribe::options::{Form, Options};
use mathscribe::splice::{self, Host};
use mathscribe::{Source, SourceKind, Target};

use crate::random_programs::Random;

fn each_mutation(texts: &[String], mut attempt: impl FnMut(&str)) {
    let (count, mut random) = (std::env::var("MUTATIONS").map_or(600, |count| count.parse().unwrap()), Random(16));
    let words = |text: &'_ str| {
        Vec::from_iter(text.split_inclusive(|letter: char| !letter.is_alphanumeric()).map(str::to_owned))
    };
    let all = Vec::from_iter(texts.iter().map(|text| words(text)));
    for _ in 0..count {
        let mut pieces = all[random.below(all.len())].clone();
        for _ in 0..=random.below(3) {
            let other = &all[random.below(all.len())];
            let (at, from) = (random.below(pieces.len() + 1), random.below(other.len()));
            let (cut, put) = ((at + random.below(3)).min(pieces.len()), (from + random.below(4)).min(other.len()));
            pieces.splice(at..cut, other[from..put].iter().cloned());
        }
        let text = pieces.concat();
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| attempt(&text)));
        assert!(outcome.is_ok(), "{text}");
    }
}

fn read_and_run(target: &str, texts: &[String]) {
    each_mutation(texts, |text| {
        let errors =
            mathscribe::driver::run::run(text, Target::named(target).unwrap(), Some("F"), &[("v".into(), vec![3.0])]);
        errors.err().into_iter().flatten().for_each(|error| assert!(!error.render("script", text).is_empty()));
    });
}

#[test]
fn a_mutated_script_never_panics() {
    let short = |head: &str, bodies: &[&str], tail: &str| {
        Vec::from_iter(bodies.iter().map(|body| format!("{head}{body}{tail}")))
    };
    let unreal = super::unreal::FEATURES.map(|(body, _)| body);
    let papyrus = super::papyrus::FEATURES.map(|(body, _)| body);
    let [head, tail] = super::unreal::CLASS.split("BODY").collect::<Vec<_>>()[..] else { panic!() };
    read_and_run(
        "udk",
        &[
            short(head, &unreal, tail),
            short("enum ERank {RANK_Low, RANK_Mid}; var float Table[3]; function float F(float V) {", &unreal, "}"),
        ]
        .concat(),
    );
    let [head, tail] = super::papyrus::SCRIPT.split("BODY").collect::<Vec<_>>()[..] else { panic!() };
    read_and_run(
        "f4se",
        &[short(head, &papyrus, tail), short("Float Function F(Float v)\n", &papyrus, "\nEndFunction")].concat(),
    );
    let mwse = "begin F\nfloat v\nlong a\nsetx a to xShift a 2\nsetx a to xXor a 1\nsetx v to xSin v\nend".to_owned();
    read_and_run("mwse", &[&super::TOLERATED.map(|text| text.replace('S', "F"))[..], &[mwse]].concat());
    let obscript = "scn F\nfloat v\nlong n\nbegin Function { v }\nlet n := v ^ 2\nWhile n > 0\nlet n -= 1\nBreak\nLoop\nif v > 1 || n\nset v to dSin v\nendif\nSetFunctionValue n\nend";
    read_and_run("obse", &[obscript.to_owned()]);
}

#[test]
fn a_mutated_formula_never_panics() {
    let options = Options::new(Target::named("papyrus").unwrap());
    let typed = crate::typing::RETYPED.iter().map(|row| row.0).chain(crate::typing::SLIPS.iter().map(|row| row.0));
    each_mutation(&Vec::from_iter(typed.map(str::to_owned)), |text| {
        for kind in [SourceKind::File, SourceKind::Expression { inputs: Vec::new(), name: None }] {
            let source = Source { text: text.to_owned(), kind };
            let messages = options
                .formulas(&source, None)
                .map_or_else(|error| vec![error], |formulas| mathscribe::driver::typing::slips(&source, &formulas));
            messages.iter().for_each(|message| assert!(!message.render("formula", text).is_empty()));
        }
    });
}

#[test]
fn a_mutated_host_keeps_its_own_lines_and_is_filled_only_once() {
    let hosts = [
        (
            "mwscript",
            "begin A\r\nfloat p\r\nshort n\r\nif ( n )\r\n; mathscribe:begin Half(p) -> p\r\n; mathscribe:end Half\r\nendif\r\n; mathscribe:begin Half(n) -> Q.r\r\n; mathscribe:end Half\r\nend\r\n",
        ),
        (
            "mwscript",
            "begin A\r\nfloat p\r\nset Half_x to p\r\n; mathscribe:begin Half\r\n; mathscribe:end Half\r\nend\r\n",
        ),
        (
            "oblivion",
            "scn A\r\nfloat p\r\nbegin GameMode\r\n; mathscribe:begin Half(p) -> p\r\n; mathscribe:end Half\r\nend\r\n",
        ),
        (
            "papyrus",
            "ScriptName A\n{ a }\nFunction F()\n;/ b /;\nEndFunction\n; mathscribe:begin Half\n; mathscribe:end Half\n",
        ),
        (
            "udk",
            "class A extends Object;\n`define B(c) { `c\nfunction F() { /* /* */ */ `B(\"}\") } }\n// mathscribe:begin Half\n// mathscribe:end Half\n",
        ),
    ];
    for (target, host) in hosts {
        let mut options = Options::new(Target::named(target).unwrap());
        (options.form, options.arguments) = (Some(Form::Snippet), host.contains("Half(").then(|| vec![None]));
        let part = mathscribe::compile(&Source::file("fn Half(x in 0..9) = x / 2"), None, &options).unwrap();
        let fill = |bytes: &[u8]| splice::splice(&Host::new(bytes)?, &[&part]).map(|spliced| spliced.bytes);
        assert!(fill(host.as_bytes()).is_ok(), "{host}");
        each_mutation(&[host.to_owned()], |text| {
            let Ok(filled) = fill(text.as_bytes()) else { return };
            let filled_text = String::from_utf8(filled.clone()).unwrap();
            assert!(outside_regions(&filled_text) == outside_regions(text), "{filled_text}");
            assert!(fill(&filled).is_ok_and(|again| again == filled), "{filled_text}");
        });
    }
}

fn outside_regions(text: &str) -> Vec<&str> {
    let mut is_inside = false;
    let is_outside = |line: &&str| {
        let has = |marker: &str| {
            line.trim_start().starts_with([';', '/'])
                && line.split([' ', '\t', ';', '/', '*', '{', '}']).any(|word| word == marker)
        };
        let was_inside = is_inside || has("mathscribe:begin");
        is_inside = was_inside && !has("mathscribe:end");
        !was_inside
    };
    text.split_inclusive(['\r', '\n']).filter(is_outside).filter(|line| !line.trim().is_empty()).collect()
}
