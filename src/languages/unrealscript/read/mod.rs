//! Reads UnrealScript as the compilers of Unreal Engine 1 to 3 do.

mod assignment;
mod calls;
mod chain;
mod choice;
mod class;
mod defaults;
mod expression;
mod function;
mod loops;
mod structs;
mod switch;

use super::preprocess::preprocess;
use super::{NAME_LENGTH, UnrealScript, is_type};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::games::Target;
use crate::languages::script::{
    Draft, Faults, Reading, Script, ScriptGrammar, States, child, error, is_deferred, link, name_in_unreadable_head,
    optional, passed_over, span,
};
use class::Class;
use function::UnrealReader;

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
        ("--", "`--` is one operator: put a space between two signs"),
        ("/*", "`/*` opens a comment that only `*/` ends"),
    ],
};

/// The items from a function's head to its closing brace, with the state that it is in.
type FunctionItems<'i, 't> = (Option<&'t str>, &'i [UnrealPair<'t>]);

pub fn read(source: &str, target: &Target, faults: &Faults) -> Reading<Script> {
    faults.check_ascii(source);
    let preprocessed = preprocess(source);
    let items: Vec<_> = GRAMMAR.parse::<UnrealParser>(&preprocessed.text)?.collect();
    let (mut class, mut script) = (Class::new(target, preprocessed.macros), Script::default());
    let (mut functions, mut states): (Vec<FunctionItems>, _) = (Vec::new(), States::default());
    items.iter().filter(|item| item.as_rule() == Rule::constant).for_each(|item| class.add_constant(item));
    for group in groups(&items) {
        let item = &group[0];
        match item.as_rule() {
            Rule::header => script.name = Some(header(item, &mut class, faults)),
            _ if function_name(item).is_some() => functions.extend(has_body(group).then_some((None, group))),
            Rule::state_head => {
                let (name, parent) = (child(item, Rule::name).as_str(), optional(item, Rule::type_name));
                states.add(name, parent.map(|parent| parent.as_str()), optional(item, Rule::AUTO).is_some());
                let inside = groups(&group[2..]).filter(|inner| function_name(&inner[0]).is_some() && has_body(inner));
                functions.extend(inside.map(|inner| (Some(name), inner)));
            }
            Rule::variables => class.add_variables(item),
            Rule::enumeration => class.add_enum(item),
            Rule::struct_head => class.add_struct(group),
            Rule::defaults => class.add_defaults(item.as_str()),
            Rule::constant | Rule::directive | Rule::empty | Rule::EOI => {}
            Rule::skipped | Rule::lone_macro => class.file.may_inherit |= item.as_str().starts_with(['v', 'V', '`']),
            Rule::simple if item.as_str().starts_with('`') => class.file.may_inherit = true,
            // A comment that never ends hides the rest, and a brace too many may have cut a function short.
            Rule::unreadable if item.as_str().contains("/*") => return Err(unreadable(item)),
            Rule::close_block => {
                return Err(error(span(item), "this is outside any function", "check the braces above it"));
            }
            _ => {
                class.file.may_inherit = true;
                faults.add(passed_over(unreadable(item)));
            }
        }
    }
    let name_of = |(state, items): &FunctionItems| {
        let name = function_name(&items[0]).expect("it is a function's head");
        (States::qualified(*state, name.of(source)), name)
    };
    for (index, function) in functions.iter().enumerate().filter(|(_, (_, items))| items[0].as_rule() == Rule::function)
    {
        class.add_signature(&function.1[0], &name_of(function).0, index, faults);
    }
    let draft = |function @ (state, items): &FunctionItems| {
        let ((name, name_span), mut whole) = (name_of(function), span(&items[0]).to(span(&items[items.len() - 1])));
        // A missing brace is reported at the end of the text.
        whole.end += usize::from(whole.end == source.len());
        let draft = UnrealReader::new(&class, states.seen_from(*state), target, faults).read(items);
        Draft { name, name_span, span: whole, ..faults.recover(draft).unwrap_or_default() }
    };
    let drafts: Vec<_> = functions.iter().map(draft).collect();
    for fault in preprocessed.faults {
        let is_in_function =
            |draft: &Draft| fault.span.is_some_and(|at| (draft.span.start..draft.span.end).contains(&at.start));
        faults.add(if is_deferred(&fault) && !drafts.iter().any(is_in_function) { passed_over(fault) } else { fault });
    }
    Ok(Script { functions: link(&class.file, &drafts, faults), ..script })
}

fn header(item: &UnrealPair, class: &mut Class, faults: &Faults) -> String {
    let (name, parent) = (child(item, Rule::name), optional(item, Rule::type_name));
    check_name(&name, faults);
    if is_type(name.as_str()) {
        faults.warn(span(&name), "the game already has a class or struct of this name", "rename the class");
    }
    class.name = name.as_str().to_ascii_lowercase();
    class.file.may_inherit = parent.is_none_or(|parent| !parent.as_str().eq_ignore_ascii_case("object"))
        || child(item, Rule::rest).as_str().to_ascii_lowercase().split_whitespace().any(|word| word == "within");
    name.as_str().to_owned()
}

fn function_name(item: &UnrealPair) -> Option<Span> {
    match item.as_rule() {
        Rule::function => Some(span(&child(item, Rule::name))),
        Rule::skipped | Rule::unreadable => name_in_unreadable_head(item),
        _ => None,
    }
}

fn has_body(function: &[UnrealPair]) -> bool {
    function.get(1).map_or(!function[0].as_str().ends_with(';'), |next| next.as_rule() != Rule::empty)
}

/// Each item with the block that follows it, or a function with its `;`.
fn groups<'i, 't>(mut items: &'i [UnrealPair<'t>]) -> impl Iterator<Item = &'i [UnrealPair<'t>]> {
    std::iter::from_fn(move || {
        let (group, rest) = items.split_at_checked(with_block(items))?;
        items = rest;
        Some(group)
    })
}

/// How many items the first makes, with the block that follows it.
fn with_block(items: &[UnrealPair]) -> usize {
    let mut depth = 0;
    let is_last = |item: &UnrealPair| {
        depth += i32::from(item.as_rule() == Rule::open_block) - i32::from(item.as_rule() == Rule::close_block);
        depth == 0
    };
    match (items.first().map(UnrealPair::as_rule), items.get(1).map(UnrealPair::as_rule)) {
        (Some(Rule::function), Some(Rule::empty)) => 2,
        (_, Some(Rule::open_block)) => items[1..].iter().position(is_last).map_or(items.len(), |last| last + 2),
        _ => 1,
    }
}

fn unreadable(item: &UnrealPair) -> Diagnostic {
    GRAMMAR.explain::<UnrealParser>(item, Rule::whole_item)
}

fn check_name(name: &UnrealPair, faults: &Faults) {
    faults.check_length(name.as_str(), span(name), NAME_LENGTH);
    faults.check_unreserved(name.as_str(), span(name), &UnrealScript);
}
