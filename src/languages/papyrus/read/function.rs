//! A Papyrus function's parameters and statements.

use std::collections::HashMap;

use super::{Context, PapyrusPair, Rule, declared_type, is_array, single_type, unreadable};
use crate::languages::papyrus::Papyrus;
use crate::languages::script::{
    Draft, DraftBuilder, Meaning, Reading, UNREADABLE, child, children, error, is_deferred, optional, span,
    unsupported, wrong_return,
};
use crate::program::{Expr, Statement, Type, VarId};

pub struct PapyrusReader<'a> {
    pub context: &'a Context<'a>,
    pub builder: DraftBuilder<'a>,
    /// The elements of each, which are none until `new`.
    pub arrays: HashMap<VarId, Vec<VarId>>,
    returns: Returns,
}

#[derive(Clone, Copy, PartialEq)]
enum Returns {
    Nothing,
    Value(VarId),
    Array(Type),
    /// Something that has no maths.
    Other,
}

/// Takes the lines from `Function` to `EndFunction`.
pub fn read(lines: &[PapyrusPair], context: &Context) -> Reading<Draft> {
    let head = &lines[0];
    let mut builder = DraftBuilder::new(&context.file);
    let returns = match declared_type(head) {
        None if optional(head, Rule::type_name).is_some() => Returns::Other,
        None => Returns::Nothing,
        Some(ty) if is_array(head) => Returns::Array(ty),
        Some(ty) => Returns::Value(builder.declare_returned(ty)),
    };
    builder.draft.returns_value |= matches!(returns, Returns::Array(_));
    let mut reader = PapyrusReader { context, builder, arrays: HashMap::new(), returns };
    for parameter in children(head, Rule::parameter) {
        let input = reader.declare(&parameter, single_type(&parameter))?;
        reader.builder.add_parameter(input, false);
    }
    for line in &lines[1..] {
        if line.as_rule() == Rule::endfunction {
            return reader.builder.finish();
        }
        reader.line(line)?;
    }
    Err(error(span(&child(head, Rule::name)), "this function never ends", "add `EndFunction`"))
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
        let Some(variable) = self.target_of(line)? else { return self.run_calls_in(line) };
        let value = match (optional(line, Rule::new_array), optional(line, Rule::expression)) {
            (Some(new), _) => self.create_array(variable, &new)?,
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

    /// The variable that the line sets, if it has any maths.
    fn target_of(&mut self, line: &PapyrusPair) -> Reading<Meaning> {
        let meaning = |name: PapyrusPair| self.builder.meaning(name.as_str(), span(&name));
        match (line.as_rule(), optional(line, Rule::element), optional(line, Rule::name)) {
            (Rule::declaration, ..) => self.declare(line, declared_type(line)),
            (Rule::effect, ..) => Ok(None),
            (Rule::assignment, _, name) if optional(line, Rule::member).is_some() => {
                let is_own = name.is_some_and(|name| name.as_str().eq_ignore_ascii_case("self"));
                let property = optional(&child(line, Rule::member), Rule::name).filter(|_| is_own);
                Ok(property.and_then(|name| *self.builder.file.members.get(&name.as_str().to_ascii_lowercase())?))
            }
            (Rule::assignment, Some(element), _) => {
                meaning(child(&element, Rule::name))?.map(|_| self.element(&element)).transpose()
            }
            (Rule::assignment, _, Some(name)) => meaning(name),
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

    fn declare(&mut self, declaration: &PapyrusPair, ty: Option<Type>) -> Reading<Meaning> {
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
