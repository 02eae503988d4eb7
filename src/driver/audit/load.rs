//! Reads a script from its text alone, and picks one function.

use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::games::Target;
use crate::languages::script::{self, Script, ScriptFunction};
use crate::program::Type;

/// Far more than any game's scripts take.
const MOST_BYTES: usize = 1_000_000;
/// Of each severity. Nobody reads more.
const MOST_REPORTED: usize = 50;

/// The function `wanted`, or else the only one, or else the one named `preferred`, with the warnings that concern it.
pub fn load(
    text: &str,
    target: &Target,
    wanted: Option<&str>,
    preferred: Option<&str>,
) -> Result<(ScriptFunction, Vec<Diagnostic>), Vec<Diagnostic>> {
    if text.len() > MOST_BYTES {
        let error = Diagnostic::error(format!("this script is larger than the limit of {MOST_BYTES} bytes"));
        return Err(vec![error.help("copy the maths into a file of its own")]);
    }
    let script = read(text, target);
    let chosen = choose(&script, wanted, preferred);
    let mut faults = script.faults.clone();
    if let Ok(function) = chosen {
        let holds = |outer: &Span, inner: Span| (outer.start..outer.end).contains(&inner.start);
        let is_elsewhere = |span: Span| {
            let next = script.functions.partition_point(|other| other.span.start <= span.start);
            next.checked_sub(1).is_some_and(|index| holds(&script.functions[index].span, span))
                && !function.callees.iter().chain([&function.span]).any(|reached| holds(reached, span))
        };
        faults.retain(|fault| !fault.span.is_some_and(is_elsewhere));
    }
    let mut counts = [0; 3];
    faults.retain(|fault| {
        counts[fault.severity as usize] += 1;
        counts[fault.severity as usize] <= MOST_REPORTED
    });
    let has_error = faults.iter().any(|fault| fault.severity == Severity::Error);
    match chosen {
        Ok(function) if !has_error => Ok((function.clone(), faults)),
        Err(error) if !has_error || script.functions.len() > 1 => Err(vec![error]),
        _ => Err(faults),
    }
}

/// An MWScript cannot declare its globals. Our header gives their types, and any other is taken for a float.
fn read(text: &str, target: &Target) -> Script {
    let mut globals = listed_globals(text);
    let script = script::read(text, target, &globals);
    if script.undeclared.is_empty() {
        return script;
    }
    let note = Diagnostic::note(format!("taken for float globals: {}", script.undeclared.join(", ")));
    globals.extend(script.undeclared.into_iter().map(|name| (name, Type::Float)));
    let mut script = script::read(text, target, &globals);
    script.faults.push(note);
    script
}

pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.trim_start().strip_prefix(';'))
}

/// The comments such as `;   short Name` or `; global short Name`, from the first with the word "global".
fn listed_globals(text: &str) -> Vec<(String, Type)> {
    let listed = |comment: &str| {
        let words: Vec<_> = comment.split_whitespace().skip_while(|word| word.eq_ignore_ascii_case("global")).collect();
        let [ty, name] = words[..] else { return None };
        let types = [("float", Type::Float), ("long", Type::Int), ("short", Type::Short)];
        types.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(ty)).map(|(_, ty)| (name.to_owned(), ty))
    };
    comments(text).skip_while(|comment| !comment.to_ascii_lowercase().contains("global")).filter_map(listed).collect()
}

fn choose<'a>(
    script: &'a Script,
    wanted: Option<&str>,
    preferred: Option<&str>,
) -> Result<&'a ScriptFunction, Diagnostic> {
    let names = script.functions.iter().map(|function| function.name.as_str()).collect::<Vec<_>>().join(", ");
    let help = format!("choose one with --function: {names}");
    // A function in a state is `State.Name`, or `Name` if there is no other.
    let named = |name: &str| {
        let has_name = |own: &str| own.eq_ignore_ascii_case(name);
        let in_states =
            script.functions.iter().filter(|one| one.name.split_once('.').is_some_and(|(_, own)| has_name(own)));
        let only_in_state = <[_; 1]>::try_from(Vec::from_iter(in_states)).ok().map(|[function]| function);
        script.functions.iter().find(|function| has_name(&function.name)).or(only_in_state)
    };
    match (&script.functions[..], wanted) {
        ([], _) => Err(Diagnostic::error("this script has no function").help("check that --target is its language")),
        ([only], None) => Ok(only),
        ([only], Some(_)) if only.name == script::SNIPPET => Ok(only),
        (_, Some(wanted)) => named(wanted)
            .ok_or_else(|| Diagnostic::error(format!("this script has no function named `{wanted}`")).help(help)),
        (all, None) => {
            let with_results: Vec<_> = all.iter().filter(|function| !function.program.outputs.is_empty()).collect();
            let only = with_results.first().copied().filter(|_| with_results.len() == 1);
            // A function that could not be read has no outputs, and may be the one that is meant.
            let only = only.filter(|_| script.faults.iter().all(|fault| fault.severity != Severity::Error));
            preferred
                .and_then(named)
                .or(only)
                .ok_or_else(|| Diagnostic::error("this script has several functions").help(help))
        }
    }
}
