//! An UnrealScript function's parameters, locals and statements.

use std::iter::Peekable;

use super::expression::expecting;
use super::loops::Exits;
use super::{Rule, UnrealPair, check_name, declared_type, structs, unreadable};
use crate::games::Target;
use crate::languages::script::{
    Draft, DraftBuilder, Faults, MOST_NESTED_BLOCKS, Reading, SymbolTable, Typed, UNREADABLE, child, children, error,
    is_deferred, optional, own_calls, span, too_deep, unsupported, wrong_return,
};
use crate::languages::unrealscript::PARAMETERS;
use crate::program::{Expr, Native, Statement, Type, VarId};

pub type Items<'i, 't> = Peekable<std::slice::Iter<'i, UnrealPair<'t>>>;

pub struct UnrealReader<'a> {
    pub target: &'a Target,
    pub faults: &'a Faults,
    pub builder: DraftBuilder<'a>,
    pub loops: Vec<Exits>,
    result: Option<VarId>,
    /// Whether it returns something that has no maths.
    returns_other: bool,
}

/// Takes the items from the function's head to its closing brace.
pub fn read(items: &[UnrealPair], file: &SymbolTable, target: &Target, faults: &Faults) -> Reading<Draft> {
    let (head, items) = (&items[0], &mut items[1..].iter().peekable());
    let returns_other = optional(head, Rule::type_name).is_some() && declared_type(head).is_none();
    let mut reader = UnrealReader {
        target,
        faults,
        builder: DraftBuilder::new(file),
        loops: Vec::new(),
        result: None,
        returns_other,
    };
    reader.result = reader.declared_type(head).map(|ty| reader.builder.declare_returned(ty));
    for (index, parameter) in children(head, Rule::parameter).enumerate() {
        if index == PARAMETERS {
            let message = format!("a function takes at most {PARAMETERS} parameters");
            return Err(error(span(&parameter), message, "split it"));
        }
        let variable = reader.declare(&parameter, &parameter)?;
        let is_out = optional(&parameter, Rule::OUT).is_some();
        if is_out && declared_type(&parameter) == Some(Type::Bool) {
            faults.add(error(span(&parameter), "a bool may not be an `out` parameter", "use an int that is 0 or 1"));
        }
        reader.builder.add_parameter(variable, is_out);
    }
    let name = child(head, Rule::name);
    if take(items, Rule::open_block).is_none() {
        return Err(error(span(&name), "this function has no body", "put its statements between `{` and `}`"));
    }
    while let Some(locals) = take(items, Rule::locals) {
        for declarator in children(&locals, Rule::declarator) {
            let variable = reader.declare(&locals, &declarator);
            faults.recover(variable);
        }
    }
    reader.rest_of_block(items, 0)?;
    reader.builder.finish()
}

pub fn take<'t>(items: &mut Items<'_, 't>, rule: Rule) -> Option<UnrealPair<'t>> {
    items.next_if(|item| item.as_rule() == rule).cloned()
}

impl UnrealReader<'_> {
    fn declare(&mut self, declaration: &UnrealPair, declarator: &UnrealPair) -> Reading<Option<VarId>> {
        let name = child(declarator, Rule::name);
        let ty = self.declared_type(declaration).filter(|_| optional(declarator, Rule::size).is_none());
        check_name(&name, self.faults);
        self.builder.declare(name.as_str(), ty, span(&name))
    }

    fn declared_type(&self, declaration: &UnrealPair) -> Option<Type> {
        let (ty, name) = (declared_type(declaration)?, &child(declaration, Rule::type_name));
        if ty == Type::Quat && self.target.spelling(Native::QuatSlerp).is_none() {
            let message = format!("the target `{}` has no `Quat`", self.target.name);
            let help = "it arrived with Unreal Engine 2: check that the target is your game";
            self.faults.add(error(span(name), message, help));
        }
        Some(ty)
    }

    fn rest_of_block(&mut self, items: &mut Items, depth: usize) -> Reading<()> {
        while take(items, Rule::close_block).is_none() {
            self.statement(items, depth)?;
        }
        Ok(())
    }

    /// What an `if`, `else` or `while` governs: a block, or one statement.
    pub fn arm(&mut self, items: &mut Items, depth: usize) -> Reading<()> {
        match take(items, Rule::open_block) {
            Some(_) => self.rest_of_block(items, depth + 1),
            None => self.statement(items, depth + 1),
        }
    }

    /// Fails only when the blocks do not pair up.
    pub fn statement(&mut self, items: &mut Items, depth: usize) -> Reading<()> {
        let item = items.next().expect("reading ends at the last brace, or fails at EOI");
        let at = span(item);
        match item.as_rule() {
            _ if depth > MOST_NESTED_BLOCKS => Err(too_deep(at)),
            Rule::open_block => self.rest_of_block(items, depth + 1),
            Rule::if_head => {
                let condition = self.condition_of(item);
                self.builder.begin_if(condition, at)?;
                self.arm(items, depth)?;
                if take(items, Rule::ELSE).is_some() {
                    self.builder.begin_else(at)?;
                    self.arm(items, depth)?;
                }
                self.builder.end_if(at)
            }
            Rule::while_head | Rule::for_head | Rule::foreach_head | Rule::DO => self.repeat(item, items, depth),
            Rule::switch_head => self.switch(item, items, depth),
            Rule::jump => self.jump(item),
            Rule::empty => Ok(()),
            Rule::return_line | Rule::assignment | Rule::effect => {
                self.simple_statement(item);
                Ok(())
            }
            Rule::unreadable | Rule::skipped => Err(unreadable(item)),
            Rule::locals => {
                Err(error(at, "locals must come before any statement", "move this to the top of the function"))
            }
            _ => Err(error(at, "a statement or a `}` is missing before this", "check the braces above it")),
        }
    }

    #[inline(never)]
    pub fn simple_statement(&mut self, item: &UnrealPair) {
        let statement = match item.as_rule() {
            Rule::return_line => {
                let result = self.returned(item);
                Ok(Some(Statement::Return(self.faults.recover(result).flatten())))
            }
            Rule::assignment => self.assignment(item),
            _ => match structs::only(item, Rule::call).and_then(|call| self.axes(&call).transpose()) {
                Some(axes) => axes.map(Some),
                None => self.run_calls_in(item).map(|()| None),
            },
        };
        if let Some(statement) = self.faults.recover(statement).flatten() {
            self.builder.push(statement, span(item));
        }
    }

    /// Of a statement whose value does not matter, only the calls to the class's own functions can.
    fn run_calls_in(&mut self, item: &UnrealPair) -> Reading<()> {
        for call in own_calls(item, |call| self.signature(call).is_some())? {
            let signature = self.signature(&call).expect("it is one of the class's own");
            let (returns, call) = (signature.returns, self.own_call(&call, signature)?);
            self.builder.run(call, returns.unwrap_or(Type::Float));
        }
        Ok(())
    }

    pub fn or_unknown(&mut self, value: Reading<Expr>, ty: Type, item: &UnrealPair) -> Reading<Expr> {
        if value.as_ref().is_err_and(is_deferred) {
            self.run_calls_in(item)?;
        }
        self.builder.file.or_unknown(value, ty)
    }

    #[inline(never)]
    pub fn condition_of(&mut self, head: &UnrealPair) -> Expr {
        let expression = child(head, Rule::expression);
        let condition = self.whole_as(Type::Bool, expression.clone());
        let condition = self.or_unknown(condition, Type::Bool, &expression);
        self.faults.recover(condition).unwrap_or(UNREADABLE)
    }

    fn assignment(&mut self, item: &UnrealPair) -> Reading<Option<Statement>> {
        let mut fields = children(item, Rule::field).peekable();
        let mut name = optional(item, Rule::name);
        if name.as_ref().is_some_and(|name| name.as_str().eq_ignore_ascii_case("self")) {
            name = fields.next().map(|field| child(&field, Rule::name));
        }
        let is_object = fields.peek().is_some() || optional(item, Rule::reach).is_some();
        let variable = match &name {
            Some(name) if is_object => self.builder.find(name.as_str()),
            Some(name) => self.builder.meaning(name.as_str(), span(name))?,
            None => None,
        };
        let Some((variable, name)) = variable.zip(name) else { return self.run_calls_in(item).map(|()| None) };
        if let Some(reach) = optional(item, Rule::reach) {
            return Err(unsupported(span(&reach), "this after a number or a struct"));
        }
        let mut old = self.builder.value_of(variable, span(&name));
        let mut index = None;
        for field in fields {
            index = Some(structs::field_index(old.ty, &field)?);
            old = structs::field(old, &field)?;
        }
        let ty = old.ty;
        let value = self.assigned(item, old);
        let value = self.or_unknown(value, ty, item)?;
        Ok(Some(match index {
            Some(index) => Statement::SetField(variable, index, value),
            None => Statement::Set(variable, value),
        }))
    }

    fn assigned(&self, item: &UnrealPair, old: Typed) -> Reading<Expr> {
        let (symbol, mut change) = match optional(item, Rule::step) {
            Some(step) => (&step.as_str()[1..], Typed { expr: Expr::Int(1), ty: Type::Int, span: span(&step) }),
            None => match child(item, Rule::assign).as_str().trim_end_matches('=') {
                "" => return self.whole_as(old.ty, child(item, Rule::expression)),
                symbol => (symbol, self.whole(child(item, Rule::expression))?),
            },
        };
        // `+=` and `-=` convert their right side first. An int's `*=` and `/=` take a float.
        if old.ty == Type::Int && change.ty == Type::Float && matches!(symbol, "+" | "-") {
            let at = change.span;
            self.faults.warn(at, "this float is cut to an int before it is applied", "cast it with `int()`");
            change = change.cast(Type::Int, at);
        }
        Ok(expecting(old.ty, structs::combined(old, symbol, change)?)?.expr)
    }

    fn returned(&mut self, item: &UnrealPair) -> Reading<Option<(VarId, Expr)>> {
        match (self.result, optional(item, Rule::expression)) {
            (None, value) if value.is_some() == self.returns_other => self.run_calls_in(item).map(|()| None),
            (Some(result), Some(value)) => {
                let ty = self.builder.type_of(result);
                let value = self.whole_as(ty, value);
                Ok(Some((result, self.or_unknown(value, ty, item)?)))
            }
            _ => Err(wrong_return(span(item))),
        }
    }
}
