//! Reads Papyrus as Skyrim's compiler does.

mod array;
mod call;
mod expression;
mod function;

use super::{Papyrus, SCRIPT_NAME_LENGTH, reserved};
use crate::games::Target;
use crate::languages::lists_word;
use crate::languages::script::{
    Draft, Faults, Reading, Script, ScriptGrammar, Signature, SymbolTable, child, children, constant, error, link,
    maths_type, optional, span,
};
use crate::program::{Expr, Type};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/papyrus.pest"]
struct PapyrusParser;

type PapyrusPair<'t> = pest::iterators::Pair<'t, Rule>;

const GRAMMAR: ScriptGrammar<Rule> = ScriptGrammar {
    language: "Papyrus",
    script: Rule::script,
    brackets: Rule::brackets,
    open: Rule::open,
    close: Rule::close,
    hints: &[
        ("\\", "nothing may follow a `\\` on its line, not even a space"),
        (";/", "`;/` opens a comment that only `/;` ends"),
        ("{", "a `{ comment }` has a line of its own, and ends at the first `}`"),
        ("as ", "casts chain only with brackets: `(x as Int) as Float`"),
        ("+", "Papyrus has no `+` sign before a value, and no `++`"),
        ("-", "two signs in a row need brackets: `-(-x)`"),
        ("!", "two signs in a row need brackets: `!(!x)`"),
    ],
};

/// What a function needs to know of the script around it.
pub struct Context<'a> {
    target: &'a Target,
    faults: &'a Faults,
    file: SymbolTable,
    script_name: Option<&'a str>,
    imports_math: bool,
}

pub fn read(text: &str, target: &Target, faults: &Faults) -> Reading<Script> {
    let mut lines: Vec<_> = GRAMMAR.parse::<PapyrusParser>(text)?.filter(|line| line.as_rule() != Rule::EOI).collect();
    check_documentation(&lines, faults);
    lines.retain(|line| line.as_rule() != Rule::documentation);

    let file = SymbolTable { may_inherit: true, ..SymbolTable::default() };
    let mut context = Context { target, faults, file, script_name: None, imports_math: false };
    let mut functions = Vec::new();
    let mut rest = &lines[..];
    while let Some(line) = rest.first() {
        let length = length_of(rest);
        match line.as_rule() {
            Rule::header if context.script_name.is_none() => context.header(line),
            Rule::import => context.imports_math |= child(line, Rule::type_name).as_str().eq_ignore_ascii_case("math"),
            Rule::property | Rule::declaration => context.member(line),
            Rule::function if is_native(line) => {}
            Rule::function => {
                context.add_signature(line, functions.len());
                functions.push(&rest[..length]);
            }
            Rule::section | Rule::group => {}
            Rule::unreadable => return Err(unreadable(line)),
            _ => {
                let message = "this is outside a function";
                return Err(error(span(line), message, "move it between `Function` and `EndFunction`"));
            }
        }
        rest = &rest[length..];
    }
    let draft = |lines: &&[PapyrusPair]| {
        let (name, whole) = (child(&lines[0], Rule::name), span(&lines[0]).to(span(&lines[lines.len() - 1])));
        let draft = faults.recover(function::read(lines, &context)).unwrap_or_default();
        Draft { name: name.as_str().to_owned(), name_span: span(&name), span: whole, ..draft }
    };
    let drafts: Vec<_> = functions.iter().map(draft).collect();
    let name = context.script_name.map(str::to_owned);
    Ok(Script { name, functions: link(&context.file, &drafts, faults), ..Script::default() })
}

/// How many lines the first takes with it: a function, a state, a struct or a property that has functions.
fn length_of(lines: &[PapyrusPair]) -> usize {
    let end = match lines[0].as_rule() {
        Rule::function if !is_native(&lines[0]) => {
            let end = lines[1..].iter().position(|line| matches!(line.as_rule(), Rule::function | Rule::endfunction));
            return end.map_or(lines.len(), |end| end + 1 + usize::from(lines[end + 1].as_rule() == Rule::endfunction));
        }
        Rule::section => Rule::endsection,
        Rule::property if !has_flag(&lines[0], "auto") && !has_flag(&lines[0], "autoreadonly") => Rule::endproperty,
        _ => return 1,
    };
    lines.iter().position(|line| line.as_rule() == end).map_or(lines.len(), |end| end + 1)
}

fn has_flag(line: &PapyrusPair, flag: &str) -> bool {
    children(line, Rule::flag).any(|given| given.as_str().eq_ignore_ascii_case(flag))
}

fn is_native(head: &PapyrusPair) -> bool {
    has_flag(head, "native")
}

fn is_array(declaration: &PapyrusPair) -> bool {
    optional(declaration, Rule::array).is_some()
}

/// Of a declaration, or of the elements of an array.
fn declared_type(declaration: &PapyrusPair) -> Option<Type> {
    let ty = maths_type(optional(declaration, Rule::type_name)?.as_str());
    ty.filter(|ty| !ty.is_struct())
}

fn single_type(declaration: &PapyrusPair) -> Option<Type> {
    declared_type(declaration).filter(|_| !is_array(declaration))
}

fn starting_value(declaration: &PapyrusPair) -> Option<Expr> {
    constant(optional(declaration, Rule::expression)?.as_str())
}

fn unreadable(line: &PapyrusPair) -> crate::base::diagnostic::Diagnostic {
    GRAMMAR.explain::<PapyrusParser>(line, Rule::whole_line)
}

impl<'a> Context<'a> {
    fn header(&mut self, header: &PapyrusPair<'a>) {
        let name = child(header, Rule::type_name);
        self.faults.check_length(name.as_str(), span(&name), SCRIPT_NAME_LENGTH);
        self.faults.check_unreserved(name.as_str(), span(&name), &Papyrus);
        self.script_name = Some(name.as_str());
        self.file.may_inherit = optional(header, Rule::EXTENDS).is_some();
    }

    /// A property with no value in the text gets one in the editor.
    fn member(&mut self, line: &PapyrusPair) {
        let is_zero = line.as_rule() == Rule::declaration && optional(line, Rule::expression).is_none();
        let initial = if is_zero { Some(Expr::Int(0)) } else { starting_value(line) };
        self.file.add_member(child(line, Rule::name).as_str(), single_type(line), initial);
    }

    fn add_signature(&mut self, head: &PapyrusPair, function: usize) {
        let name = child(head, Rule::name);
        let parameters = children(head, Rule::parameter).map(|one| (single_type(&one), starting_value(&one))).collect();
        let key = name.as_str().to_ascii_lowercase();
        let is_built_in = lists_word(reserved::KEYWORDS, &key) || ["getstate", "gotostate"].contains(&key.as_str());
        let signature = Signature { function, parameters, returns: single_type(head) };
        self.faults.recover(self.file.add_signature(name.as_str(), span(&name), signature, is_built_in));
    }
}

fn check_documentation(lines: &[PapyrusPair], faults: &Faults) {
    use Rule::{documentation, function, group, header, property};
    let mut previous = None;
    for line in lines {
        if line.as_rule() == documentation && !matches!(previous, Some(header | function | property | group)) {
            let message = "a `{ comment }` goes only after a `ScriptName`, `Property` or `Function` line";
            faults.add(error(span(line), message, "start an ordinary comment with `;`"));
        }
        previous = Some(line.as_rule());
    }
}
