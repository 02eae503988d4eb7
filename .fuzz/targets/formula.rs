//! Parses and elaborates the text as a `.math` file, as `-e` with an `--in` on each later line, and as `--within`.

#![no_main]

use mathscribe::formula::elaborate;
use mathscribe::{Source, SourceKind, Tolerance};
use mathscribe_fuzz::check_message;

fn check(text: &str, kind: SourceKind) {
    if let Err(error) = elaborate::formulas(&Source { text: text.into(), kind }, None) {
        check_message(&error, text);
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    check(text, SourceKind::File);
    let (expression, inputs) = text.split_once('\n').unwrap_or((text, ""));
    check(expression, SourceKind::Expression { inputs: inputs.lines().map(String::from).collect(), name: None });
    _ = expression.parse::<Tolerance>();
});
