//! Reads and runs the text as MWScript, and puts it in a plugin if it has no fault.

#![no_main]

use std::sync::LazyLock;

use mathscribe::games::LanguageId;
use mathscribe::options::Options;
use mathscribe::report::Compiled;
use mathscribe::{Source, SourceKind, Target, plugin};

/// Any compile will do, since its text is replaced.
static BLANK: LazyLock<Compiled> = LazyLock::new(|| {
    let source = Source { text: "fn F(flag: bool) = flag".into(), kind: SourceKind::File };
    mathscribe::compile(&source, None, &Options::new(Target::named("mwscript").unwrap())).unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if mathscribe_fuzz::read_and_run(text, LanguageId::MwScript).faults.is_empty() {
        let mut compiled = BLANK.clone();
        compiled.files[0].text = text.into();
        assert!(plugin::assemble(&[&compiled]).ok().is_none_or(|bytes| plugin::is_generated(&bytes)));
    }
});
