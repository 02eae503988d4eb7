//! MWSE's `setx`, `ifx` and `whilex`, as MWEdit compiles them. MWSE passes bits around, and converts no type.

use super::names::spelling;
use super::{MwPair, MwReader, Rule};
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::Comparison;
use crate::games::Target;
use crate::languages::mwscript::limits::LOCALS_FOR_RESULTS;
use crate::languages::script::{Reading, UNREADABLE, bits, child, children, error, optional, span, unknown};
use crate::program::{Expr, Native, Statement, Type, VarId};

const CALL_FORM: &str = "write `setx r to xSin a`, with one call on a line, and compute its arguments first";

const OPERATORS: [&str; 9] = ["xand", "xor", "xxor", "xnot", "xbitand", "xbitor", "xbitxor", "xbitnot", "xshift"];

fn maths_function(name: &str, target: &Target) -> Option<Native> {
    target.extension.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|(native, _)| *native)
}

/// The first word of a call, after its owner if it has one.
fn function_name(call: &str) -> &str {
    let call =
        call.split_once("->").filter(|(owner, _)| owner.matches('"').count() % 2 == 0).map_or(call, |(_, call)| call);
    call.trim_start().split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next().unwrap_or_default()
}

pub fn needs_target(pair: &MwPair) -> Diagnostic {
    let word = function_name(pair.as_str().split("->").next().unwrap_or_default()).to_ascii_lowercase();
    let message = format!("`{word}` needs `-t mwse`");
    error(span(pair), message, "it belongs to MWSE: the game alone and OpenMW do not have it")
}

pub fn is_statement(line: &MwPair) -> bool {
    matches!(line.as_rule(), Rule::setx | Rule::ifx_line | Rule::whilex_line)
}

impl MwReader<'_> {
    /// Whether the text calls one of MWSE's functions. They all start with `x`, as of the game's own only `XBox` does.
    pub(super) fn is_extender_call(&self, call: &str) -> bool {
        let name = function_name(call);
        let is_assignment = call.split('"').next().is_some_and(|code| code.contains('='));
        name.len() > 2
            && name.starts_with(['x', 'X'])
            && !name.eq_ignore_ascii_case("xbox")
            && !is_assignment
            && self.builder.find(name).is_none()
    }

    pub(super) fn check_placement(&self, line: &MwPair) {
        if self.limits.nesting.is_in_plain_block() {
            let help = "put the condition in a `short`, and make each block around this line an `ifx` or a `whilex`";
            self.faults.add(error(span(line), "MWSE's statements do not work inside a plain `if` or `while`", help));
        }
    }

    /// For a value in a plain `set` or condition.
    pub(super) fn check_plain_value(&self, value: &MwPair) {
        let name = function_name(value.as_str());
        if !self.target.extension.is_empty() && self.is_extender_call(value.as_str()) {
            self.faults.add(error(span(value), format!("`{name}` gives its result only to `setx`"), CALL_FORM));
        } else if Target::all().iter().any(|target| maths_function(name, target).is_some()) {
            self.faults.add(needs_target(value));
        }
    }

    pub(super) fn setx(&mut self, line: &MwPair) {
        let call = child(line, Rule::x_call);
        let name = optional(&call, Rule::name).map(|name| name.as_str().to_ascii_lowercase()).unwrap_or_default();
        let read = match maths_function(&name, self.target) {
            Some(native) => self.maths_call(line, &call, native),
            None if OPERATORS.contains(&name.as_str()) => self.operator(line, &call, &name),
            None => self.other_call(line, &call),
        };
        self.faults.recover(read);
    }

    fn maths_call(&mut self, line: &MwPair, call: &MwPair, native: Native) -> Reading<()> {
        let arguments: Vec<_> = children(call, Rule::x_argument).collect();
        if let Some(rest) = optional(call, Rule::x_rest) {
            return Err(error(span(&rest), "an MWSE function takes only locals and numbers", CALL_FORM));
        }
        let (name, wanted) = (child(call, Rule::name), native.parameters().len());
        if arguments.len() != wanted || children(line, Rule::name).count() != 1 {
            let count = if wanted == 1 { "one argument" } else { "two arguments" };
            return Err(error(span(line), format!("`{}` takes {count}, and has one result", name.as_str()), CALL_FORM));
        }
        let arguments = arguments.iter().map(|argument| self.argument(argument)).collect::<Reading<_>>()?;
        let result = child(line, Rule::name);
        let id = self.result(&result)?;
        self.require_float(id, &result)?;
        self.builder.push(Statement::Set(id, Expr::Native(native, arguments)), span(line));
        Ok(())
    }

    /// These work on whole numbers. With a float, which MWSE would take for its bits, only the game knows the result.
    fn operator(&mut self, line: &MwPair, call: &MwPair, name: &str) -> Reading<()> {
        let whole = |text: &str| match self.builder.find(text) {
            Some(id) => (self.builder.type_of(id) != Type::Float).then_some(Expr::Var(id)),
            None => text.parse().ok().map(Expr::Int),
        };
        let operands: Option<Vec<_>> = children(call, Rule::x_argument).map(|one| whole(one.as_str().trim())).collect();
        let result = child(line, Rule::name);
        let is_whole = whole(result.as_str()).is_some() && optional(call, Rule::x_rest).is_none();
        let test = |comparison: Comparison, a: &Expr| {
            Box::new(Expr::Compare(comparison, a.clone().into(), Expr::Int(0).into()))
        };
        let on_bits = |native: Native, a: &Expr, b: Expr| Expr::Native(native, vec![a.clone(), b]);
        let (id, truth) = (self.result(&result)?, |a: &Expr| test(Comparison::NotEqual, a));
        let set = |value: Expr| Statement::Set(id, value);
        let statement = match (name, operands.as_deref().filter(|_| is_whole)) {
            ("xand", Some([a, b])) => set(Expr::And(truth(a), truth(b))),
            ("xor", Some([a, b])) => set(Expr::Or(truth(a), truth(b))),
            ("xxor", Some([a, b])) => set(Expr::Compare(Comparison::NotEqual, truth(a), truth(b))),
            ("xnot", Some([a])) => set(*test(Comparison::Equal, a)),
            ("xbitand", Some([a, b])) => set(on_bits(Native::BitAnd, a, b.clone())),
            ("xbitor", Some([a, b])) => set(on_bits(Native::BitOr, a, b.clone())),
            ("xbitxor", Some([a, b])) => set(bits::exclusive_or(a, b)),
            ("xbitnot", Some([a])) => set(bits::complement(a.clone())),
            ("xshift", Some([a, count])) => Statement::If(
                *test(Comparison::Less, count),
                vec![set(on_bits(Native::ShiftRight, a, Expr::Negate(count.clone().into())))],
                vec![set(on_bits(Native::ShiftLeft, a, count.clone()))],
            ),
            _ => return self.other_call(line, call),
        };
        self.builder.push(statement, span(line));
        Ok(())
    }

    /// Each result is a value from the game, named by the call's text so that the user can bind it.
    fn other_call(&mut self, line: &MwPair, call: &MwPair) -> Reading<()> {
        if !self.is_extender_call(call.as_str()) {
            return Err(error(span(call), "`setx` takes only a call to one of MWSE's functions", "write `set`"));
        }
        for (index, result) in children(line, Rule::name).enumerate() {
            let id = self.result(&result)?;
            let name = if index == 0 { spelling(call) } else { format!("{} #{}", spelling(call), index + 1) };
            if let Ok(Some(value)) = self.builder.declare(&name, Some(Type::Float), span(call)) {
                self.unknowns.push((value, unknown(span(call), &format!("`{name}`"))));
            }
            if let Some(value) = self.builder.find(&name) {
                self.builder.push(Statement::Set(id, Expr::Var(value)), span(line));
            }
        }
        Ok(())
    }

    fn argument(&mut self, argument: &MwPair) -> Reading<Expr> {
        let Some(number) = optional(argument, Rule::number) else {
            let id = self.local(argument)?;
            return self.require_float(id, argument).map(|()| Expr::Var(id));
        };
        if number.as_str().starts_with('-') {
            let message = "MWEdit does not take a negative number as an argument of an MWSE function";
            return Err(error(span(&number), message, "put it in a `float` local first"));
        }
        // MWEdit stores the number as a float, however it is written.
        match number.as_str().parse::<f32>() {
            Ok(value) if !number.as_str().contains('.') && value.is_finite() => Ok(Expr::Float(value)),
            _ => self.expression(&number),
        }
    }

    fn result(&mut self, name: &MwPair) -> Reading<VarId> {
        let id = self.local(name)?;
        let is_alike = |other: &&VarId| self.builder.type_of(**other) == self.builder.type_of(id);
        if self.locals.iter().filter(is_alike).skip(LOCALS_FOR_RESULTS).any(|&other| other == id) {
            let message = format!("`setx` reaches only the first {LOCALS_FOR_RESULTS} locals of a type");
            self.faults.warn(span(name), message, "declare this one earlier");
        }
        Ok(id)
    }

    fn local(&mut self, name: &MwPair) -> Reading<VarId> {
        let text = name.as_str().trim_end();
        let id = self.builder.find(text).filter(|id| self.locals.contains(id)).ok_or_else(|| {
            let help = "declare it in this script; if it is a global, go through a local with a plain `set`";
            error(span(name), format!("MWSE works only on locals, and `{text}` is not one"), help)
        })?;
        self.limits.check_use(id, false, name);
        Ok(id)
    }

    fn require_float(&self, id: VarId, name: &MwPair) -> Reading<()> {
        if self.builder.type_of(id) == Type::Float {
            return Ok(());
        }
        let message = "this is an integer, and MWSE would mistake its bits for a float's";
        Err(error(span(name), message, "go through a `float` local with a plain `set`"))
    }

    /// What an `ifx` or a `whilex` tests.
    pub(super) fn flag_of(&mut self, line: &MwPair) -> Expr {
        let condition = child(line, Rule::condition);
        let parts = Vec::from_iter(condition.clone().into_inner().flatten());
        let flag = match Vec::from_iter(parts.iter().map(MwPair::as_rule))[..] {
            [Rule::open, Rule::expression, Rule::name, Rule::close] => self.local(&parts[2]),
            _ => Err(error(
                span(&condition),
                "`ifx` and `whilex` test one local, in brackets, for non-zero",
                "set a `short` to 1 or 0 with a plain `if`, then write `ifx ( flag )`",
            )),
        };
        self.faults.recover(flag).map_or(UNREADABLE, Expr::Var)
    }
}
