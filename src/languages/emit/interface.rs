//! What callers rely on besides a function's results, which a user's template must therefore keep.

use std::collections::BTreeSet;

use super::File;
use crate::languages::LanguageFacts;
use crate::languages::splice::lines::{HostLine, lines};

/// Callers rely on the script's name, and on each of `words`: a statement with its argument, or a function's flag.
pub fn lost_promise(custom: &File, built_in: &File, facts: &LanguageFacts, words: &[&str]) -> Option<String> {
    let promise = |line: &HostLine| {
        let find = |words: &[&str]| line.code.iter().find(|token| token.is_any(words)).copied();
        let tokens = match (find(&["function"]), line.code.windows(2).find(|pair| pair[1].text == "(")) {
            (Some(_), Some(pair)) if !line.starts_with(facts.heads) => [find(words)?, pair[0]],
            _ => *line.code.first_chunk().filter(|_| line.starts_with(facts.heads) || line.starts_with(words))?,
        };
        Some(tokens.map(|token| token.text.to_ascii_lowercase()).join(" "))
    };
    let promises = |file: &File| BTreeSet::from_iter(lines(&file.text, facts).iter().filter_map(promise));
    promises(built_in).difference(&promises(custom)).next().map(|lost| format!("`{lost}` is missing"))
}
