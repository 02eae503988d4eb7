//! The statements that hold no others: assignments, calls and `return`.

use super::chain::Reached;
use super::expression::expecting;
use super::function::UnrealReader;
use super::{Rule, UnrealPair, structs, unreadable};
use crate::languages::script::{
    Lvalue, Reading, Typed, as_byte, check_size, child, is_deferred, optional, span, wrong_return,
};
use crate::program::{Expr, Statement, Type, VarId};

impl UnrealReader<'_> {
    #[inline(never)]
    pub fn simple_statement(&mut self, item: &UnrealPair) {
        self.statement = span(item);
        if item.as_rule() == Rule::return_line {
            let result = self.returned(item);
            return self.builder.push(Statement::Return(self.faults.recover(result).flatten()), span(item));
        }
        let statements = match structs::only(item, Rule::chain) {
            Some(chain) => self.effect(item, &chain),
            None => self.assignment(item),
        };
        self.push_all(self.faults.recover(statements).unwrap_or_default(), item);
    }

    pub fn push_all(&mut self, statements: Vec<Statement>, item: &UnrealPair) {
        statements.into_iter().for_each(|statement| self.builder.push(statement, span(item)));
    }

    fn effect(&mut self, item: &UnrealPair, chain: &UnrealPair) -> Reading<Vec<Statement>> {
        if structs::only(chain, Rule::name).is_some_and(|name| {
            !name.as_str().starts_with('`') && self.builder.meaning(name.as_str(), span(&name)).is_err()
        }) {
            return Err(unreadable(item));
        }
        match structs::only(chain, Rule::call).map(|call| self.axes(&call)).transpose()?.flatten() {
            Some(axes) => Ok(vec![axes]),
            None => self.run_calls_in(item).map(|()| Vec::new()),
        }
    }

    fn assignment(&mut self, item: &UnrealPair) -> Reading<Vec<Statement>> {
        let chain = child(item, Rule::chain);
        check_size(&chain)?;
        let (mut before, place) = match self.chain(&chain) {
            Ok(Reached::Lvalue(before, place)) if !place.singles().is_empty() => (before, place),
            Err(fault) if !is_deferred(&fault) => return Err(fault),
            _ => return self.run_calls_in(item).map(|()| Vec::new()),
        };
        match place.single_type(self.builder.file) {
            Some(ty) => {
                let old = Typed { expr: place.read(self.builder.file), ty, span: span(&chain) };
                let value = self.new_value(item, old);
                before.extend(place.assign(self.or_unknown(value, ty, item)?, self.builder.file));
            }
            None => before.extend(self.copy(&place, item)?),
        }
        self.assigned.borrow_mut().extend(place.variables());
        Ok(before)
    }

    fn new_value(&self, item: &UnrealPair, old: Typed) -> Reading<Expr> {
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

    /// Gives a whole struct the value of the item's expression.
    fn copy(&mut self, to: &Lvalue, item: &UnrealPair) -> Reading<Vec<Statement>> {
        let (file, singles) = (self.builder.file, to.singles());
        let types = Vec::from_iter(singles.iter().filter_map(|single| single.single_type(file)));
        let is_plain = optional(item, Rule::assign).is_none_or(|assign| assign.as_str() == "=");
        let source = optional(item, Rule::expression).filter(|_| is_plain).unwrap_or_else(|| item.clone());
        let (mut statements, values) = match check_size(&source).and_then(|()| self.whole_parts(&source, &types)) {
            Ok(parts) => parts,
            Err(fault) => {
                self.run_calls_in(item)?;
                (Vec::new(), types.iter().map(|&ty| file.or_unknown(Err(fault.clone()), ty)).collect::<Reading<_>>()?)
            }
        };
        statements.extend(singles.iter().zip(values).flat_map(|(single, value)| single.assign(value, file)));
        Ok(statements)
    }

    fn returned(&mut self, item: &UnrealPair) -> Reading<Option<(VarId, Expr)>> {
        match (self.result.clone(), optional(item, Rule::expression)) {
            (None, None) | (Some(Lvalue::Opaque), Some(_)) => self.run_calls_in(item).map(|()| None),
            (Some(place @ (Lvalue::Variable(result) | Lvalue::Byte(result))), Some(value)) => {
                let ty = self.builder.type_of(result);
                let value = self.whole_as(ty, value);
                let value = self.or_unknown(value, ty, item)?;
                Ok(Some((result, if matches!(place, Lvalue::Byte(_)) { as_byte(value) } else { value })))
            }
            (Some(place), Some(_)) => {
                let statements = self.copy(&place, item)?;
                self.push_all(statements, item);
                Ok(None)
            }
            _ => Err(wrong_return(span(item))),
        }
    }
}
