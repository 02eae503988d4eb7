//! What a caller of emitted code relies on, taken from the output of `emit --json`. No code or figure is part of it.

use std::collections::BTreeSet;

use serde_json::Value;

fn items<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap()
}

pub fn of(emitted: &Value) -> BTreeSet<String> {
    let mut facts = BTreeSet::new();
    for global in items(emitted, "globals") {
        facts.insert(format!("global {} {}", text(global, "type"), text(global, "name")));
    }
    for function in items(emitted, "functions") {
        // The order of the outputs is that of the array which Papyrus and C++ return.
        let [inputs, outputs] = ["inputs", "outputs"].map(|key| {
            let variables = items(function, key).iter().flat_map(|port| items(port, "variables"));
            Vec::from_iter(variables.map(|variable| variable.as_str().unwrap()))
        });
        let symbol = text(function, "symbol");
        facts.insert(format!("{symbol} in {}: {inputs:?} -> {outputs:?}", text(function, "file")));

        let variables = [inputs, outputs].concat();
        let known = facts.len();
        for file in items(emitted, "files") {
            let declarations = text(file, "text").lines().filter_map(|line| declaration(line, symbol, &variables));
            facts.extend(declarations.map(|line| format!("{symbol} in {}: {line}", text(file, "name"))));
        }
        assert!(facts.len() > known, "no declaration of {symbol} was recognised");
    }
    // UnrealScript passes arguments by position, so a parameter may gain the suffix that keeps it clear of the game's names.
    facts.into_iter().map(|fact| if fact.contains(".uc: ") { fact.replace("Value", "") } else { fact }).collect()
}

/// The line with plain spacing, if it declares a script, the function, its self-test or one of its `variables`.
fn declaration(line: &str, symbol: &str, variables: &[&str]) -> Option<String> {
    let words = Vec::from_iter(line.split_whitespace().filter(|word| *word != "{"));
    let line = words.join(" ").replace("[[maybe_unused]] ", "");
    let names = |suffix: &str| line.contains(&format!(" {symbol}{suffix}("));
    let is_declaration = match words[..] {
        [] | ["namespace"] | ["namespace", "detail"] => false,
        [first, ..] if first.starts_with([';', '/']) => false,
        ["begin" | "ScriptName" | "class" | "namespace", ..] | ["bool", "RegisterNatives()"] => true,
        ["float" | "short" | "long", name] => variables.contains(&name),
        _ => {
            words.iter().any(|word| ["Function", "function", "inline"].contains(word))
                && (names("") || names("SelfTest"))
        }
    };
    is_declaration.then_some(line)
}
