//! Fills the markers of a script in any encoding. A second filling must change nothing.

#![no_main]

use std::sync::LazyLock;

use mathscribe::options::{Form, Options};
use mathscribe::report::Compiled;
use mathscribe::splice::{Host, splice};
use mathscribe::{Source, Target};

static PARTS: LazyLock<[Compiled; 5]> = LazyLock::new(|| {
    [("mwscript", true), ("mwscript", false), ("oblivion", true), ("papyrus", false), ("udk", false)].map(
        |(target, is_call)| {
            let mut options = Options::new(Target::named(target).expect("it is a target"));
            (options.form, options.arguments) = (Some(Form::Snippet), is_call.then(|| vec![None]));
            mathscribe::compile(&Source::file("fn Third(x in 0..9) = x / 3"), None, &options).expect("it compiles")
        },
    )
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for part in PARTS.iter() {
        let fill = |bytes: &[u8]| splice(&Host::new(bytes)?, &[part]).map(|spliced| spliced.bytes);
        if let Ok(filled) = fill(bytes) {
            assert_eq!(fill(&filled).as_ref(), Ok(&filled));
        }
    }
});
