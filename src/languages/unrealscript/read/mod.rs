//! Reads UnrealScript as the compilers of Unreal Engine 1 to 3 do.

mod choice;
mod class;
mod expression;
mod function;
mod loops;
mod structs;
mod switch;

use super::{NAME_LENGTH, UnrealScript, is_type};
use crate::base::diagnostic::Diagnostic;
use crate::games::Target;
use crate::languages::script::{
    Draft, Faults, Reading, Script, ScriptGrammar, SymbolTable, child, error, link, maths_type, optional, span,
};
use crate::program::Type;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/unrealscript.pest"]
struct UnrealParser;

type UnrealPair<'t> = pest::iterators::Pair<'t, Rule>;

const GRAMMAR: ScriptGrammar<Rule> = ScriptGrammar {
    language: "UnrealScript",
    script: Rule::script,
    brackets: Rule::brackets,
    open: Rule::open,
    close: Rule::close,
    hints: &[
        ("++", "mathscribe supports `++` only as a statement of its own"),
        ("--", "`--` is one operator, which mathscribe supports only as a statement: put a space between two signs"),
        ("/*", "`/*` opens a comment that only `*/` ends"),
    ],
};

pub fn read(text: &str, target: &Target, faults: &Faults) -> Reading<Script> {
    faults.check_ascii(text);
    let items: Vec<_> = GRAMMAR.parse::<UnrealParser>(text)?.collect();
    let mut file = SymbolTable { may_inherit: true, ..SymbolTable::default() };
    let (mut script, mut functions) = (Script::default(), Vec::new());
    let (mut rest, mut follows_block) = (&items[..], false);
    while let Some(item) = rest.first() {
        let length = if matches!(item.as_rule(), Rule::function | Rule::skipped) { with_block(rest) } else { 1 };
        match item.as_rule() {
            Rule::header => {
                let name = child(item, Rule::name);
                check_name(&name, faults);
                if is_type(name.as_str()) {
                    faults.warn(span(&name), "the game already has a class or struct of this name", "rename the class");
                }
                script.name = Some(name.as_str().to_owned());
                let parent = optional(item, Rule::type_name);
                file.may_inherit = parent.is_some_and(|parent| !parent.as_str().eq_ignore_ascii_case("object"));
            }
            Rule::function if rest[1].as_rule() == Rule::empty => {}
            Rule::function => {
                class::add_signature(&mut file, item, functions.len(), faults);
                functions.push(&rest[..length]);
            }
            Rule::variables => class::add_variables(&mut file, item),
            Rule::constant => class::add_constant(&mut file, item),
            Rule::defaults => class::add_defaults(&mut file, item),
            Rule::skipped | Rule::directive | Rule::empty | Rule::EOI => {}
            // The variable after `var enum E { A, B }`.
            Rule::unreadable if follows_block => {}
            Rule::unreadable => return Err(unreadable(item)),
            _ => return Err(error(span(item), "this is outside any function", "check the braces above it")),
        }
        follows_block = item.as_rule() == Rule::skipped && length > 1;
        rest = &rest[length..];
    }
    let draft = |items: &&[UnrealPair]| {
        let (name, mut whole) = (child(&items[0], Rule::name), span(&items[0]).to(span(&items[items.len() - 1])));
        // A missing brace is reported at the end of the text.
        whole.end += usize::from(whole.end == text.len());
        let draft = faults.recover(function::read(items, &file, target, faults)).unwrap_or_default();
        Draft { name: name.as_str().to_owned(), name_span: span(&name), span: whole, ..draft }
    };
    let drafts: Vec<_> = functions.iter().map(draft).collect();
    Ok(Script { functions: link(&file, &drafts, faults), ..script })
}

/// How many items the first makes, with the block that follows it.
fn with_block(items: &[UnrealPair]) -> usize {
    let mut depth = 0;
    let is_last = |item: &UnrealPair| {
        depth += i32::from(item.as_rule() == Rule::open_block) - i32::from(item.as_rule() == Rule::close_block);
        depth == 0
    };
    if items[1].as_rule() != Rule::open_block {
        return 1;
    }
    items[1..].iter().position(is_last).map_or(items.len(), |last| last + 2)
}

fn declared_type(declaration: &UnrealPair) -> Option<Type> {
    maths_type(optional(declaration, Rule::type_name)?.as_str())
}

fn unreadable(item: &UnrealPair) -> Diagnostic {
    GRAMMAR.explain::<UnrealParser>(item, Rule::whole_item)
}

fn check_name(name: &UnrealPair, faults: &Faults) {
    faults.check_length(name.as_str(), span(name), NAME_LENGTH);
    faults.check_unreserved(name.as_str(), span(name), &UnrealScript);
}
