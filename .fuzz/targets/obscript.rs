//! Reads and runs the text as ObScript.

#![no_main]

use mathscribe::games::LanguageId;

libfuzzer_sys::fuzz_target!(|text: &str| {
    mathscribe_fuzz::read_and_run(text, LanguageId::ObScript);
});
