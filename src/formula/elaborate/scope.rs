//! Looks up names, and so turns a definition into a routine.

use std::collections::{HashMap, HashSet};

use super::builtins::{self, declared_type};
use super::routine::{Action, Definitions, Routine, RoutineKind, StackStep, defined_twice};
use super::value::Declared;
use crate::base::diagnostic::{Diagnostic, Span, closest, did_you_mean};
use crate::base::graph::Scalar;
use crate::base::table::Table;
use crate::formula::syntax::tree::{BindingSyntax, Expression, FnSyntax, Name, Operation, Parameter, TermKind};
use crate::formula::{Builtin, Op};

/// A `let` outside any `fn`.
pub fn helper(library: &Definitions, binding: &BindingSyntax) -> Result<Routine, Diagnostic> {
    let refuse = |message: &str, span, advice: &str| Err(Diagnostic::error(message).at(span).help(advice));
    let declared = binding.parameters.as_deref().unwrap_or_default();
    if binding.is_output {
        return refuse("an `out` belongs inside a `fn`", binding.name.span, "write `fn Name(x) { out y = ... }`");
    }
    if binding.within.is_some() {
        let advice = "put `within` on the `fn` that uses it";
        return refuse("a `let` outside a `fn` has no tolerance", binding.name.span, advice);
    }
    if let Some([low, high]) = declared.iter().find_map(|parameter| parameter.range.as_ref()) {
        let advice = "remove the range, or write `fn` for `let` to emit this as a function";
        return refuse("a helper's parameter has no range", low.span.to(high.span), advice);
    }
    if let Some(clause) = declared.iter().find_map(|parameter| parameter.clauses.first()) {
        return refuse("this belongs on an input of a `fn`", clause.span, "move it to the `fn` that calls this helper");
    }
    let mut scope = Resolver::new(library, declared)?;
    scope.store(&binding.value, declared_type(binding.ty.as_ref())?)?;
    let kind = if binding.parameters.is_some() { RoutineKind::Helper } else { RoutineKind::Constant };
    Ok(Routine { kind, parameters: signature(declared, None)?, code: scope.code })
}

pub fn table(table: Table, span: Span) -> Routine {
    let lookup = Action::Operation(Operation::Apply(Op::Table(table.into()), 1));
    let code = [Action::Load(0), lookup, Action::Store(None)].map(|action| StackStep { action, span }).into();
    Routine { kind: RoutineKind::Table, parameters: vec![("x".to_owned(), Some(Declared::FLOAT))], code }
}

pub fn function(library: &Definitions, function: &FnSyntax) -> Result<Routine, Diagnostic> {
    let mut scope = Resolver::new(library, &function.parameters)?;
    scope.statements = &function.body;
    let mut outputs = Vec::new();
    let mut output_names = HashSet::new();
    for (slot, statement) in (function.parameters.len()..).zip(&function.body) {
        let name = &statement.name;
        if statement.parameters.is_some() {
            return Err(Diagnostic::error("a helper cannot be defined inside a `fn`")
                .at(name.span)
                .help("move it above the `fn`, as a `let`"));
        }
        scope.store(&statement.value, declared_type(statement.ty.as_ref())?)?;
        // An output may repeat the name of an input or a `let`, and the formula goes on seeing that one.
        let is_new = *scope.slots.entry(&name.text).or_insert(slot) == slot;
        if statement.is_output && output_names.insert(&name.text) {
            outputs.push((name.text.clone(), slot));
        } else if !is_new {
            return Err(defined_twice(name));
        }
    }
    if outputs.is_empty() {
        return Err(Diagnostic::error(format!("`{}` has no output", function.name.text))
            .at(function.name.span)
            .help("add a line such as `out result = ...`"));
    }
    let parameters = signature(&function.parameters, Some(Declared::FLOAT))?;
    Ok(Routine { kind: RoutineKind::Function(outputs), parameters, code: scope.code })
}

/// Code that leaves the value of `expression` in the slot after `parameters`.
pub fn expression(
    library: &Definitions,
    parameters: &[Parameter],
    expression: &Expression,
    ty: Option<Declared>,
) -> Result<Vec<StackStep>, Diagnostic> {
    let mut scope = Resolver::new(library, parameters)?;
    scope.store(expression, ty)?;
    Ok(scope.code)
}

fn signature(
    parameters: &[Parameter],
    default: Option<Declared>,
) -> Result<Vec<(String, Option<Declared>)>, Diagnostic> {
    let typed =
        |parameter: &Parameter| Ok((parameter.name.text.clone(), declared_type(parameter.ty.as_ref())?.or(default)));
    parameters.iter().map(typed).collect()
}

struct Resolver<'a> {
    library: &'a Definitions<'a>,
    slots: HashMap<&'a str, usize>,
    /// The whole body, to tell a name that comes too late from an unknown one.
    statements: &'a [BindingSyntax],
    /// The variables of the sums and equations around the current term.
    bound: Vec<String>,
    code: Vec<StackStep>,
}

impl<'a> Resolver<'a> {
    fn new(library: &'a Definitions, parameters: &'a [Parameter]) -> Result<Self, Diagnostic> {
        let mut slots = HashMap::new();
        for (slot, Parameter { name, .. }) in parameters.iter().enumerate() {
            if slots.insert(name.text.as_str(), slot).is_some() {
                return Err(defined_twice(name));
            }
        }
        Ok(Self { library, slots, statements: &[], bound: Vec::new(), code: Vec::new() })
    }

    fn store(&mut self, expression: &Expression, ty: Option<Declared>) -> Result<(), Diagnostic> {
        for term in &expression.terms {
            let action = match &term.kind {
                TermKind::Name(name) => self.value(name)?,
                TermKind::Call(name, arguments) => self.call(name, *arguments, term.span)?,
                TermKind::Operation(operation) => Action::Operation(operation.clone()),
                TermKind::Bind(binder, variable) => {
                    self.bound.push(variable.text.clone());
                    Action::Bind(*binder)
                }
                TermKind::Close(binder) => {
                    self.bound.pop();
                    Action::Close(*binder)
                }
            };
            self.code.push(StackStep { action, span: term.span });
        }
        self.code.push(StackStep { action: Action::Store(ty), span: expression.span });
        Ok(())
    }

    fn value(&self, name: &Name) -> Result<Action, Diagnostic> {
        let text = name.text.as_str();
        let defined = self.library.find(text);
        if let Some(depth) = self.bound.iter().rposition(|bound| bound == text) {
            Ok(Action::LoadBound(depth))
        } else if let Some(slot) = self.slots.get(text) {
            Ok(Action::Load(*slot))
        } else if let Some((index, Routine { kind: RoutineKind::Constant, .. })) = defined {
            Ok(Action::Inline(index))
        } else if let Some(constant) = builtins::constant(text) {
            Ok(Action::Operation(Operation::Literal(constant, Scalar::Float)))
        } else if let Some(error) = self.too_early(name) {
            Err(error)
        } else if defined.is_some()
            || builtins::function_names().any(|known| known.eq_ignore_ascii_case(text))
            || self.library.find_recipe(text).is_some()
        {
            Err(Diagnostic::error(format!("`{text}` is a function, not a value"))
                .at(name.span)
                .help(format!("call it, as in `{text}(...)`")))
        } else {
            Err(self.unknown_value(name))
        }
    }

    /// A value does not hide a function, so `exp(exp / 100)` works with an input named `exp`.
    fn call(&self, name: &Name, given: usize, span: Span) -> Result<Action, Diagnostic> {
        let text = name.text.as_str();
        let defined = self.library.find(text);
        if let Some((index, routine)) = defined.filter(|(_, routine)| !matches!(routine.kind, RoutineKind::Constant)) {
            self.check_routine_count(text, routine, given, span)?;
            Ok(Action::Inline(index))
        } else if builtins::function(text) == Some(Builtin::Round) && given == 2 {
            self.call(&Name { text: builtins::ROUND_TO_DIGITS.to_owned(), ..*name }, given, span)
        } else if let Some(builtin) = builtins::function(text) {
            self.check_count(builtin, given, span)?;
            Ok(Action::Operation(Operation::Apply(Op::Call(builtin), given)))
        } else if let Some((name, parameters, function)) = builtins::spatial_function(text) {
            if given != parameters.len() {
                return Err(self.wrong_count(name, parameters, given, span));
            }
            Ok(Action::Spatial(function, given))
        } else if let Some((index, routine)) = self.library.find_recipe(text) {
            self.check_routine_count(text, routine, given, span)?;
            Ok(Action::Recipe(index))
        } else if let Some((action, routine)) = self.library.find_standard(text) {
            self.check_routine_count(text, routine, given, span)?;
            Ok(action)
        } else if let Some((function, parameters)) = builtins::integer_function(text) {
            if given != parameters.len() {
                return Err(self.wrong_count(function.spelling(), &parameters, given, span));
            }
            Ok(Action::Operation(Operation::Apply(Op::Integer(function), given)))
        } else if defined.is_some()
            || self.slots.contains_key(text)
            || self.bound.contains(&name.text)
            || builtins::constant(text).is_some()
        {
            Err(Diagnostic::error(format!("`{text}` is a value, not a function"))
                .at(name.span)
                .help(format!("to multiply, write `{text} * (...)`")))
        } else {
            Err(self.too_early(name).unwrap_or_else(|| self.unknown_function(name)))
        }
    }

    fn check_routine_count(&self, name: &str, routine: &Routine, given: usize, span: Span) -> Result<(), Diagnostic> {
        if given == routine.parameters.len() {
            return Ok(());
        }
        let parameters: Vec<&str> = routine.parameters.iter().map(|(name, _)| name.as_str()).collect();
        Err(self.wrong_count(name, &parameters, given, span))
    }

    fn check_count(&self, builtin: Builtin, given: usize, span: Span) -> Result<(), Diagnostic> {
        let wrong_count = || self.wrong_count(builtin.name(), builtin.parameters(), given, span);
        match (builtin, given) {
            (Builtin::Min | Builtin::Max, 2..) => Ok(()),
            (Builtin::Log, 1) => Err(Diagnostic::error("`log` needs a base, since people mean different ones")
                .at(span)
                .help("write `ln(x)` for the natural logarithm, `log10(x)` for base 10, or `log(x, base)`")),
            (Builtin::Atan | Builtin::Atand, 2) => {
                Err(wrong_count().help("for the angle of a point, write `atan2(y, x)` or `atan2d(y, x)`"))
            }
            _ if given == builtin.parameters().len() => Ok(()),
            _ => Err(wrong_count()),
        }
    }

    fn wrong_count(&self, name: &str, parameters: &[&str], given: usize, span: Span) -> Diagnostic {
        let wanted = parameters.len();
        let plural = if wanted == 1 { "" } else { "s" };
        let error = Diagnostic::error(format!("`{name}` takes {wanted} argument{plural}, but is given {given}"))
            .at(span)
            .help(format!("write `{name}({})`", parameters.join(", ")));
        let is_decimal_comma = |three: &[u8]| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']);
        if given > wanted && span.of(self.library.source).as_bytes().windows(3).any(is_decimal_comma) {
            return error.help("a comma always separates arguments: write a fraction with a dot, as in `1.5`");
        }
        error
    }

    /// The error for a name that is defined, but not above its use.
    fn too_early(&self, name: &Name) -> Option<Diagnostic> {
        let text = name.text.as_str();
        let current = self.library.routines.len();
        let position = self.library.positions.get(text).copied();
        let is_later_statement = self.statements.iter().any(|statement| statement.name.text == text);
        let (message, advice) = if is_later_statement || position > Some(current) {
            ("is used before it is defined", "define it above this line; definitions cannot use each other in a circle")
        } else if position == Some(current) {
            ("is defined in terms of itself", "there is no recursion, since every call is inlined: write the steps out")
        } else {
            return None;
        };
        Some(Diagnostic::error(format!("`{text}` {message}")).at(name.span).help(advice))
    }

    fn defined_names(&self, constants: bool) -> impl Iterator<Item = &'a str> {
        let library = self.library;
        let is_wanted = move |routine: &Routine| matches!(routine.kind, RoutineKind::Constant) == constants;
        let names = library.positions.keys().copied();
        names.filter(move |name| library.find(name).is_some_and(|(_, found)| is_wanted(found)))
    }

    fn unknown_value(&self, name: &Name) -> Diagnostic {
        let known = self.slots.keys().copied().chain(self.defined_names(true)).chain(builtins::CONSTANTS);
        let splits = (2..name.text.len()).rev().map(|at| name.text.split_at(at));
        let call =
            { splits }.find(|(function, rest)| builtins::function(function).is_some() && self.slots.contains_key(rest));
        let advice = call
            .map(|(function, argument)| format!("did you mean `{function}({argument})`?"))
            .or_else(|| did_you_mean(&name.text, known.chain(["true", "false"])))
            .unwrap_or_else(|| "make it an input of the `fn`, or define it above with `let`".to_owned());
        Diagnostic::error(format!("unknown name `{}`", name.text)).at(name.span).help(advice)
    }

    fn unknown_function(&self, name: &Name) -> Diagnostic {
        let known = self.defined_names(false).chain(builtins::function_names()).chain(self.library.recipe_names());
        let advice = match builtins::translation(&name.text).or_else(|| closest(&name.text, known)) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("define it above with `let {0}(x) = ...`, or write `{0} * (...)` to multiply", name.text),
        };
        Diagnostic::error(format!("unknown function `{}`", name.text)).at(name.span).help(advice)
    }
}
