//! Reads and runs the text as Papyrus.

#![no_main]

use mathscribe::games::LanguageId;

libfuzzer_sys::fuzz_target!(|text: &str| {
    mathscribe_fuzz::read_and_run(text, LanguageId::Papyrus);
});
