//! An UnrealScript function's parameters, locals and statements.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::iter::Peekable;

use super::class::Class;
use super::loops::Exits;
use super::{Rule, UnrealPair, check_name, unreadable};
use crate::base::diagnostic::Span;
use crate::games::Target;
use crate::languages::script::{
    DataShape, Draft, DraftBuilder, Faults, Lvalue, MOST_NESTED_BLOCKS, RETURNED, Reading, UNREADABLE, child, children,
    error, optional, span, too_deep, unsupported,
};
use crate::languages::unrealscript::PARAMETERS;
use crate::program::{Expr, Native, Type, VarId};

pub type Items<'i, 't> = Peekable<std::slice::Iter<'i, UnrealPair<'t>>>;

pub struct UnrealReader<'a> {
    pub target: &'a Target,
    pub faults: &'a Faults,
    pub class: &'a Class,
    pub builder: DraftBuilder<'a>,
    /// With the parameters, by lower-case name.
    pub locals: HashMap<String, Lvalue>,
    /// What has a value by this point of the text.
    pub assigned: RefCell<HashSet<VarId>>,
    /// The assignment, call or test that is being read.
    pub statement: Span,
    pub loops: Vec<Exits>,
    /// `None` if the function has no type.
    pub result: Option<Lvalue>,
}

impl<'a> UnrealReader<'a> {
    pub fn new(class: &'a Class, states: Vec<String>, target: &'a Target, faults: &'a Faults) -> Self {
        let (locals, assigned, statement, loops, result) = Default::default();
        let mut builder = DraftBuilder::new(&class.file);
        builder.states = states;
        Self { target, faults, class, builder, locals, assigned, statement, loops, result }
    }

    /// Takes the items from the function's head to its closing brace.
    pub fn read(mut self, items: &[UnrealPair]) -> Reading<Draft> {
        let (head, items) = (&items[0], &mut items[1..].iter().peekable());
        if head.as_rule() != Rule::function {
            return Err(unreadable(head));
        }
        if optional(head, Rule::type_name).is_some() {
            let result = Lvalue::declare(self.builder.file, Some(RETURNED), &self.layout(head, None));
            self.builder.draft.outputs = result.variables();
            self.builder.draft.returns_value = !self.builder.draft.outputs.is_empty();
            self.result = Some(result);
        }
        children(head, Rule::parameter).enumerate().try_for_each(|(index, one)| self.parameter(index, &one))?;
        if take(items, Rule::open_block).is_none() {
            let name = child(head, Rule::name);
            return Err(error(span(&name), "this function has no body", "put its statements between `{` and `}`"));
        }
        let is_preamble = |item: &&UnrealPair| {
            matches!(item.as_rule(), Rule::locals | Rule::constant | Rule::empty | Rule::lone_macro)
        };
        while let Some(locals) = items.next_if(is_preamble) {
            for declarator in children(locals, Rule::declarator) {
                let variable = self.declare(locals, &declarator);
                self.faults.recover(variable);
            }
        }
        self.rest_of_block(items, 0)?;
        self.builder.finish()
    }
}

pub fn take<'t>(items: &mut Items<'_, 't>, rule: Rule) -> Option<UnrealPair<'t>> {
    items.next_if(|item| item.as_rule() == rule).cloned()
}

impl UnrealReader<'_> {
    fn parameter(&mut self, index: usize, parameter: &UnrealPair) -> Reading<()> {
        let (formal, at) = (self.class.formal(parameter), span(parameter));
        if index == PARAMETERS {
            return Err(error(at, format!("a function takes at most {PARAMETERS} parameters"), "split it"));
        }
        if formal.is_out && formal.layout == DataShape::Single(Type::Bool) {
            self.faults.add(error(at, "a bool may not be an `out` parameter", "use an int that is 0 or 1"));
        }
        let place = self.declare(parameter, &child(parameter, Rule::declarator))?;
        self.builder.add_parameter(&place.variables(), &formal);
        if !formal.is_out {
            self.assigned.borrow_mut().extend(place.variables());
            // The caller converts its argument.
            for byte in place.singles().iter().filter(|single| matches!(single, Lvalue::Byte(_))) {
                self.push_all(byte.assign(byte.read(self.builder.file), self.builder.file), parameter);
            }
        }
        Ok(())
    }

    fn declare(&mut self, declaration: &UnrealPair, declarator: &UnrealPair) -> Reading<Lvalue> {
        let name = child(declarator, Rule::name);
        check_name(&name, self.faults);
        self.builder.declare(name.as_str(), None, span(&name))?;
        let place =
            Lvalue::declare(self.builder.file, Some(name.as_str()), &self.layout(declaration, Some(declarator)));
        self.locals.insert(name.as_str().to_ascii_lowercase(), place.clone());
        Ok(place)
    }

    fn layout(&self, declaration: &UnrealPair, declarator: Option<&UnrealPair>) -> DataShape {
        let layout = self.class.layout(declaration, declarator);
        if layout == DataShape::Single(Type::Quat) && self.target.spelling(Native::QuatSlerp).is_none() {
            let message = format!("the target `{}` has no `Quat`", self.target.name);
            let help = "it arrived with Unreal Engine 2: check that the target is your game";
            self.faults.add(error(span(&child(declaration, Rule::type_name)), message, help));
        }
        layout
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
            Rule::empty | Rule::label | Rule::lone_macro | Rule::constant => Ok(()),
            Rule::goto => Err(unsupported(at, "`goto`")),
            Rule::return_line | Rule::simple => {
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
    pub fn condition_of(&mut self, head: &UnrealPair) -> Expr {
        let expression = child(head, Rule::expression);
        self.statement = span(&expression);
        let condition = self.whole_as(Type::Bool, expression.clone());
        let condition = self.or_unknown(condition, Type::Bool, &expression);
        self.faults.recover(condition).unwrap_or(UNREADABLE)
    }
}
