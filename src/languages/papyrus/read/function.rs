//! A Papyrus function's parameters and statements.

use std::collections::HashMap;

use super::{Context, PapyrusPair, Rule, declared_type, is_array, unreadable};
use crate::languages::papyrus::Papyrus;
use crate::languages::script::{
    DataShape, Draft, DraftBuilder, Lvalue, Meaning, Reading, UNREADABLE, check_size, child, children, error,
    is_deferred, optional, span, unsupported, wrong_return,
};
use crate::program::{Expr, Statement, Type, VarId};

pub struct PapyrusReader<'a> {
    pub context: &'a Context<'a>,
    pub builder: DraftBuilder<'a>,
    /// The elements of each, which are none until `new`.
    pub arrays: HashMap<VarId, Vec<VarId>>,
    /// The arrays that come from a call or a caller.
    pub of_unknown_length: Vec<VarId>,
    /// Those that are followed, by lower-case name.
    pub structs: HashMap<String, Lvalue>,
    /// Of its body.
    pub lines: &'a [PapyrusPair<'a>],
    returns: Returns,
}

#[derive(Clone, Copy, PartialEq)]
enum Returns {
    Nothing,
    Value(VarId),
    Array(Type),
    Struct,
    /// Something that has no maths.
    Other,
}

/// Takes the lines from `Function` to `EndFunction`.
pub fn read<'a>(lines: &'a [PapyrusPair<'a>], context: &'a Context, states: Vec<String>) -> Reading<Draft> {
    let head = &lines[0];
    if head.as_rule() != Rule::function {
        return Err(unreadable(head));
    }
    let (mut builder, layout) = (DraftBuilder::new(&context.file), context.layout(head));
    let returns = match declared_type(head) {
        None if layout != DataShape::Opaque => Returns::Struct,
        None if optional(head, Rule::type_name).is_some() => Returns::Other,
        None => Returns::Nothing,
        Some(ty) if is_array(head) => Returns::Array(ty),
        Some(ty) => Returns::Value(builder.declare_returned(ty)),
    };
    builder.draft.returns_value |= matches!(returns, Returns::Array(_));
    builder.states = states;
    let (arrays, of_unknown_length, structs) = Default::default();
    let mut reader =
        PapyrusReader { context, builder, arrays, of_unknown_length, structs, lines: &lines[1..], returns };
    if returns == Returns::Struct {
        reader.declare_returned_struct(&layout);
    }
    for parameter in children(head, Rule::parameter) {
        let formal = context.formal(&parameter, &lines[1..]);
        let variables = match &formal.layout {
            DataShape::Fields(_) => reader
                .declare(&parameter, None)
                .map(|_| reader.declare_struct(&parameter, &formal.layout).variables())?,
            DataShape::Elements(..) => {
                let array = reader.declare(&parameter, declared_type(&parameter))?.expect("its elements are numbers");
                let elements = Lvalue::declare(&context.file, Some(&formal.name), &formal.layout).variables();
                reader.arrays.insert(array, elements.clone());
                reader.of_unknown_length.push(array);
                elements
            }
            layout => Vec::from_iter(reader.declare(&parameter, layout.single_type())?),
        };
        reader.builder.add_parameter(&variables, &formal);
    }
    for line in &lines[1..] {
        if line.as_rule() == Rule::endfunction {
            return reader.builder.finish();
        }
        reader.line(line)?;
        if line.as_rule() != Rule::return_line && !reader.arrays.is_empty() {
            reader.lose_shared_arrays(line);
        }
    }
    Err(error(span(&child(head, Rule::function_name)), "this function never ends", "add `EndFunction`"))
}

impl PapyrusReader<'_> {
    /// Fails only when the blocks do not pair up.
    fn line(&mut self, line: &PapyrusPair) -> Reading<()> {
        let at = span(line);
        match line.as_rule() {
            Rule::unreadable => Err(unreadable(line)),
            Rule::if_line => {
                let condition = self.condition_of(line);
                self.builder.begin_if(condition, at)
            }
            Rule::elseif_line => {
                self.builder.begin_else(at)?;
                let condition = self.condition_of(line);
                self.builder.chain_if(condition, at)
            }
            Rule::else_line => self.builder.begin_else(at),
            Rule::endif => self.builder.end_if(at),
            Rule::while_line => {
                let condition = self.condition_of(line);
                self.builder.begin_while(condition, at)
            }
            Rule::endwhile => self.builder.end_while(at),
            Rule::return_line => {
                let result = self.returned(line);
                self.builder.push(Statement::Return(self.context.faults.recover(result).flatten()), at);
                Ok(())
            }
            _ => {
                let outcome = self.simple_statement(line);
                self.context.faults.recover(outcome);
                Ok(())
            }
        }
    }

    fn condition_of(&mut self, line: &PapyrusPair) -> Expr {
        let condition = self.whole_as(Type::Bool, child(line, Rule::expression));
        let condition = self.or_unknown(condition, Type::Bool, line);
        self.context.faults.recover(condition).unwrap_or(UNREADABLE)
    }

    fn or_unknown(&mut self, value: Reading<Expr>, ty: Type, line: &PapyrusPair) -> Reading<Expr> {
        if value.as_ref().is_err_and(is_deferred) {
            self.run_calls_in(line)?;
        }
        self.builder.file.or_unknown(value, ty)
    }

    fn simple_statement(&mut self, line: &PapyrusPair) -> Reading<()> {
        if line.as_rule() == Rule::declaration && self.create_struct(line)? {
            return Ok(());
        }
        if let Some(element) = optional(line, Rule::element).filter(|_| optional(line, Rule::member).is_none()) {
            return self.set_element(line, &element);
        }
        let Some(variable) = self.target_of(line)? else { return self.run_calls_in(line) };
        let value = match (optional(line, Rule::new_array), optional(line, Rule::expression)) {
            (Some(new), _) => {
                let Some(value) = self.create_array(variable, line, &new)? else { return Ok(()) };
                value
            }
            (_, Some(_)) if self.arrays.contains_key(&variable) => return self.copy_array(variable, line),
            (_, Some(expression)) => {
                let value = self.assigned(variable, line, expression);
                self.or_unknown(value, self.builder.type_of(variable), line)?
            }
            (None, None) => return Ok(()),
        };
        self.builder.push(Statement::Set(variable, value), span(line));
        Ok(())
    }

    fn set_element(&mut self, line: &PapyrusPair, element: &PapyrusPair) -> Reading<()> {
        let name = child(element, Rule::name);
        let Some(array) = self.builder.meaning(name.as_str(), span(&name))? else { return self.run_calls_in(line) };
        check_size(element)?;
        let (before, place) = self.element(element, 0)?;
        let value = optional(line, Rule::expression)
            .ok_or_else(|| error(span(line), "an element is no array", "give it a number"));
        let value = self.assigned(array, line, value?);
        let value = self.or_unknown(value, self.builder.type_of(array), line)?;
        for statement in before.into_iter().chain(place.assign(value, self.builder.file)) {
            self.builder.push(statement, span(line));
        }
        Ok(())
    }

    /// The variable that the line sets, if it has any maths.
    fn target_of(&mut self, line: &PapyrusPair) -> Reading<Meaning> {
        let meaning = |name: PapyrusPair| self.builder.meaning(name.as_str(), span(&name));
        match (line.as_rule(), optional(line, Rule::name)) {
            (Rule::declaration, ..) => self.declare(line, declared_type(line)),
            (Rule::effect, ..) if line.as_str().contains(['(', '.']) => Ok(None),
            (Rule::effect, ..) => Err(error(span(line), "this line does nothing", "look for a typing mistake")),
            (Rule::assignment, name) if optional(line, Rule::member).is_some() => {
                let is_field = children(line, Rule::member).count() == 1;
                Ok(name.filter(|_| is_field).and_then(|name| self.field(name.as_str(), &child(line, Rule::member))))
            }
            (Rule::assignment, Some(name)) => meaning(name),
            _ => Err(unsupported(span(line), "this inside a function")),
        }
    }

    fn assigned(&self, variable: VarId, line: &PapyrusPair, expression: PapyrusPair) -> Reading<Expr> {
        let mut value = self.whole(expression)?;
        if let Some(assign) = optional(line, Rule::assign).filter(|assign| assign.as_str() != "=") {
            if optional(line, Rule::element).is_some() {
                let message = format!("Papyrus refuses `{}` on an array's element", assign.as_str());
                return Err(error(span(&assign), message, "write it out: `a[0] = a[0] + x`"));
            }
            let old = self.builder.value_of(variable, span(&child(line, Rule::name)));
            value = self.infix(old, assign.as_str().trim_end_matches('='), value)?;
        }
        self.convert(value, self.builder.type_of(variable))
    }

    pub fn declare(&mut self, declaration: &PapyrusPair, ty: Option<Type>) -> Reading<Meaning> {
        let pair = child(declaration, Rule::name);
        let (name, at) = (pair.as_str(), span(&pair));
        self.context.faults.check_unreserved(name, at, &Papyrus);
        if self.context.script_name.is_some_and(|script| script.eq_ignore_ascii_case(name)) {
            let message = "a variable may not be named like its script";
            self.context.faults.warn(at, message, "rename it, or give it a prefix");
        }
        let variable = self.builder.declare_in_block(name, ty, at)?;
        self.arrays.extend(variable.filter(|_| is_array(declaration)).map(|array| (array, Vec::new())));
        Ok(variable)
    }

    pub fn variable(&self, name: &PapyrusPair) -> Reading<VarId> {
        self.builder.require(name.as_str(), span(name))
    }

    fn returned(&mut self, line: &PapyrusPair) -> Reading<Option<(VarId, Expr)>> {
        match (self.returns, optional(line, Rule::expression)) {
            (Returns::Nothing, None) | (Returns::Other, _) => self.run_calls_in(line).map(|()| None),
            // What a function with no type gives is `None`.
            (Returns::Nothing, Some(value)) if self.whole(value.clone()).is_err_and(|fault| is_deferred(&fault)) => {
                self.run_calls_in(line).map(|()| None)
            }
            (Returns::Struct, _) => self.return_struct(line).map(|()| None),
            (Returns::Value(result), Some(value)) => {
                let ty = self.builder.type_of(result);
                let value = self.whole_as(ty, value);
                Ok(Some((result, self.or_unknown(value, ty, line)?)))
            }
            (Returns::Array(ty), Some(array)) => self.return_array(ty, &array).map(Some),
            _ => Err(wrong_return(span(line))),
        }
    }
}
