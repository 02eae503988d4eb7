//! Reads Papyrus as Skyrim's compiler does.

mod array;
mod call;
mod expression;
mod function;
mod structs;

use std::collections::HashMap;

use super::{Papyrus, SCRIPT_NAME_LENGTH, reserved};
use crate::base::diagnostic::Span;
use crate::games::Target;
use crate::languages::lists_word;
use crate::languages::script::{
    DataShape, Draft, Faults, Formal, Reading, Script, ScriptGrammar, Signature, States, SymbolTable, child, children,
    constant, error, link, maths_type, name_in_unreadable_head, optional, passed_over, span, unknown,
};
use crate::program::{Expr, Native, Type};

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
        ("\\", "nothing may follow a `\\` on its line"),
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
    /// By lower-case name.
    structs: HashMap<String, Vec<StructField>>,
}

/// Its name, and its type and starting value if it has any maths.
type StructField = (String, Option<Type>, Option<Expr>);

pub fn read(text: &str, target: &Target, faults: &Faults) -> Reading<Script> {
    let mut lines: Vec<_> = GRAMMAR.parse::<PapyrusParser>(text)?.filter(|line| line.as_rule() != Rule::EOI).collect();
    check_documentation(&lines, faults);
    lines.retain(|line| line.as_rule() != Rule::documentation);

    let file = SymbolTable { may_inherit: true, ..SymbolTable::default() };
    let mut context = Context { target, faults, file, script_name: None, imports_math: false, structs: HashMap::new() };
    let (mut functions, mut states, mut state) = (Vec::new(), States::default(), None);
    let mut rest = &lines[..];
    while let Some(line) = rest.first() {
        let (group, after) = rest.split_at(length_of(rest));
        match line.as_rule() {
            Rule::header if context.script_name.is_none() => context.header(line),
            Rule::import => context.imports_math |= child(line, Rule::type_name).as_str().eq_ignore_ascii_case("math"),
            Rule::property | Rule::declaration => context.member(line),
            _ if function_name(line).is_some() => functions.extend((!is_native(line)).then_some((state, group))),
            Rule::state => {
                state = Some(child(line, Rule::name).as_str());
                states.add(child(line, Rule::name).as_str(), None, optional(line, Rule::AUTO).is_some());
            }
            Rule::endstate => state = None,
            Rule::struct_head => context.add_struct(group),
            Rule::group => {}
            // A comment that never ends hides the rest.
            Rule::unreadable if line.as_str().contains('\n') => return Err(unreadable(line)),
            Rule::unreadable | Rule::effect => {
                context.file.may_inherit = true;
                faults.add(passed_over(unreadable(line)));
            }
            _ => {
                let message = "this is outside a function";
                return Err(error(span(line), message, "move it between `Function` and `EndFunction`"));
            }
        }
        rest = after;
    }
    let name_of = |state: Option<&str>, head: &PapyrusPair| {
        let name = function_name(head).expect("it is a function's head");
        (States::qualified(state, name.of(text)), name)
    };
    for (index, (state, lines)) in
        functions.iter().enumerate().filter(|(_, (_, lines))| lines[0].as_rule() == Rule::function)
    {
        context.add_signature(lines, name_of(*state, &lines[0]), index);
    }
    let draft = |&(state, lines): &(Option<&str>, &[PapyrusPair])| {
        let ((name, name_span), whole) = (name_of(state, &lines[0]), span(&lines[0]).to(span(&lines[lines.len() - 1])));
        let draft = faults.recover(function::read(lines, &context, states.seen_from(state))).unwrap_or_default();
        Draft { name, name_span, span: whole, ..draft }
    };
    let drafts: Vec<_> = functions.iter().map(draft).collect();
    let name = context.script_name.map(str::to_owned);
    Ok(Script { name, functions: link(&context.file, &drafts, faults), ..Script::default() })
}

fn function_name(line: &PapyrusPair) -> Option<Span> {
    match line.as_rule() {
        Rule::function => Some(span(&child(line, Rule::function_name))),
        Rule::unreadable => name_in_unreadable_head(line),
        _ => None,
    }
}

/// How many lines the first takes with it: a function, a struct or a property that has functions.
fn length_of(lines: &[PapyrusPair]) -> usize {
    let end = match lines[0].as_rule() {
        _ if function_name(&lines[0]).is_some() && !is_native(&lines[0]) => {
            let end = lines[1..].iter().position(|line| matches!(line.as_rule(), Rule::function | Rule::endfunction));
            return end.map_or(lines.len(), |end| end + 1 + usize::from(lines[end + 1].as_rule() == Rule::endfunction));
        }
        Rule::struct_head => Rule::endstruct,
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
        // Fallout 4's editor itself gives longer names to the fragments that it puts in namespaces.
        if !name.as_str().contains(':') {
            self.faults.check_length(name.as_str(), span(&name), SCRIPT_NAME_LENGTH);
        }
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

    /// Fallout 4's compiler takes more than Skyrim's, and came with `Math.Min`.
    fn is_after_skyrim(&self) -> bool {
        self.target.spelling(Native::Min).is_some()
    }

    fn formal(&self, parameter: &PapyrusPair, body: &[PapyrusPair]) -> Formal {
        let name = child(parameter, Rule::name).as_str().to_owned();
        let layout = match declared_type(parameter).filter(|_| is_array(parameter)) {
            Some(ty) => DataShape::Elements(array::length_read(&name, body).unwrap_or(0), DataShape::Single(ty).into())
                .bounded(),
            None => self.layout(parameter),
        };
        let value = || starting_value(parameter).ok_or_else(|| unknown(span(parameter), "this default"));
        Formal { name, layout, default: optional(parameter, Rule::expression).map(|_| value()), is_out: false }
    }

    fn add_signature(&mut self, lines: &[PapyrusPair], (name, at): (String, Span), function: usize) {
        let (head, body) = (&lines[0], &lines[1..]);
        let parameters = children(head, Rule::parameter).map(|parameter| self.formal(&parameter, body)).collect();
        let key = name.to_ascii_lowercase();
        let is_built_in = lists_word(reserved::KEYWORDS, &key) || ["getstate", "gotostate"].contains(&key.as_str());
        let signature = Signature { function, parameters, returns: DataShape::from(single_type(head)) };
        self.faults.recover(self.file.add_signature(&name, at, signature, is_built_in));
    }
}

fn check_documentation(lines: &[PapyrusPair], faults: &Faults) {
    use Rule::{declaration, documentation, function, group, header, property};
    let mut previous = None;
    for line in lines {
        if line.as_rule() == documentation
            && !matches!(previous, Some(header | function | property | group | declaration))
        {
            let message = "a `{ comment }` goes only after a `ScriptName`, `Property` or `Function` line";
            faults.add(error(span(line), message, "start an ordinary comment with `;`"));
        }
        previous = Some(line.as_rule());
    }
}
