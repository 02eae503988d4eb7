//! ObScript's statements.

use super::expression::{Dialect, number};
use super::{ObPair, ObReader, Rule};
use crate::languages::script::{RETURNED, Reading, UNREADABLE, child, error, exits, optional, span, unsupported};
use crate::program::{Expr, Native, Statement, Type, VarId, marks};

impl ObReader<'_> {
    /// Fails only when the blocks do not pair up.
    pub(super) fn statement(&mut self, line: &ObPair) -> Reading<()> {
        let at = span(line);
        match line.as_rule() {
            Rule::set => {
                let value = self.value_of(line, Dialect::Set);
                if let Some(variable) = self.variable(&child(line, Rule::name)) {
                    self.builder.push(Statement::Set(variable, value), at);
                }
            }
            Rule::assignment => self.assignment(line),
            Rule::result => self.result(line),
            Rule::if_line => {
                let condition = self.condition(line);
                self.builder.begin_if(condition, at)?;
            }
            Rule::elseif_line => {
                let condition = self.condition(line);
                self.builder.begin_else(at)?;
                self.builder.chain_if(condition, at)?;
            }
            Rule::else_line => {
                if let Some(rest) = optional(line, Rule::rest) {
                    self.faults.add(error(span(&rest), "nothing may follow `else` on its line", "write `elseif`"));
                }
                self.builder.begin_else(at)?;
            }
            Rule::endif if !self.builder.is_in_block() => {
                self.faults.warn(at, "this `endif` has no `if`", "check the blocks above it");
            }
            Rule::endif => self.builder.end_if(at)?,
            Rule::while_line => {
                let condition = self.value_of(line, Dialect::Let);
                self.loops.push(None);
                self.builder.begin_while(condition, at)?;
            }
            Rule::loop_line => self.end_loop(line)?,
            Rule::break_line | Rule::continue_line => self.leave_pass(line)?,
            Rule::return_line => self.builder.push(Statement::Return(None), at),
            Rule::set_stage if !std::mem::replace(&mut self.has_set_stage, true) => {
                let message = "a stage's result script may change variables, and each is taken to change none";
                self.faults.warn(at, message, "if one does, paste it in the place of its `SetStage`");
            }
            Rule::command => self.command(line),
            _ => {}
        }
        Ok(())
    }

    /// The game's own commands set no variable of ours.
    fn command(&self, line: &ObPair) {
        let (name, rest) = (child(line, Rule::name).as_str(), optional(line, Rule::rest));
        if ["goto", "restoreip", "foreach"].iter().any(|jump| jump.eq_ignore_ascii_case(name)) {
            self.faults.add(unsupported(span(line), &format!("`{name}`")));
        } else if self.builder.find(name).is_some() || rest.is_some_and(|rest| rest.as_str().starts_with(['=', ':'])) {
            let message = "this is not a statement of ObScript";
            self.faults.add(error(span(line), message, "an assignment is `set NAME to VALUE`"));
        }
    }

    fn condition(&mut self, line: &ObPair) -> Expr {
        self.value_of(line, if optional(line, Rule::EVAL).is_some() { Dialect::Let } else { Dialect::Set })
    }

    fn value_of(&mut self, line: &ObPair, dialect: Dialect) -> Expr {
        if dialect == Dialect::Let {
            self.require_extender(line, "this line");
        }
        let Some(expression) = optional(line, Rule::expression) else {
            let rest = child(line, Rule::rest);
            return Expr::Var(self.unknown_value(rest.as_str().trim(), unsupported(span(&rest), "text and arrays")));
        };
        let value = self.whole(&expression, dialect);
        self.faults.recover(value).map_or(UNREADABLE, |value| value.expr)
    }

    fn assignment(&mut self, line: &ObPair) {
        let (at, Some(name)) = (span(line), optional(line, Rule::name)) else {
            // It sets an element of an array, which is then not the list that was made.
            return self.lists.clear();
        };
        if let Some(elements) = self.list(line) {
            self.lists.insert(name.as_str().to_ascii_lowercase(), elements);
            return;
        }
        self.lists.remove(&name.as_str().to_ascii_lowercase());
        let mut value = self.value_of(line, Dialect::Let);
        let Some(variable) = self.variable(&name) else { return };
        if let Some(symbol) = child(line, Rule::assign).as_str().strip_suffix('=').filter(|symbol| *symbol != ":") {
            let (own, right) = (number(self.builder.value_of(variable, at)), Expr::Cast(Type::Float, value.into()));
            let combined = self.infix(own, symbol, self.float(right, at), Dialect::Let);
            value = self.faults.recover(combined).map_or(UNREADABLE, |value| value.expr);
        }
        if self.builder.type_of(variable) == Type::Int && !matches!(value, Expr::Int(_)) {
            value = Expr::Native(Native::FloorToInt, vec![value]);
        }
        self.builder.push(Statement::Set(variable, value), at);
    }

    /// The elements, if the line's value is an `ar_List`. Each is copied, as the array does.
    fn list(&mut self, line: &ObPair) -> Option<Vec<Expr>> {
        let mut parts = optional(line, Rule::expression)?.into_inner();
        let mut words = parts.next().filter(|call| call.as_rule() == Rule::call && parts.is_empty())?.into_inner();
        words.next().filter(|name| name.as_str().eq_ignore_ascii_case("ar_List"))?;
        let copy = |element: ObPair| {
            let value = self.argument(&element);
            let (value, copy) = (self.faults.recover(value)?.expr, self.builder.file.declare(None, Type::Float));
            self.builder.push(Statement::Set(copy, value), span(line));
            Some(Expr::Var(copy))
        };
        words.map(copy).collect()
    }

    fn result(&mut self, line: &ObPair) {
        let named = optional(line, Rule::expression).map(|value| value.as_str().trim().to_ascii_lowercase());
        let (values, is_list) = match named.and_then(|name| self.lists.get(&name)).cloned() {
            Some(elements) => (elements, true),
            None => (vec![self.value_of(line, Dialect::Let)], false),
        };
        for (index, value) in values.into_iter().enumerate() {
            if index == self.returned.len() {
                let name = if is_list { format!("{RETURNED}[{index}]") } else { RETURNED.to_owned() };
                self.returned.push(self.builder.file.declare(Some(&name), Type::Int));
            }
            // A result that is always whole keeps all its 32 bits.
            let is_whole = |inner: &Expr| matches!(inner, Expr::Var(id) if self.builder.type_of(*id) == Type::Int);
            let value = match value {
                Expr::Cast(Type::Float, inner) if is_whole(&inner) => *inner,
                value => {
                    self.builder.file.variables.borrow_mut()[self.returned[index].0].ty = Type::Float;
                    value
                }
            };
            self.builder.push(Statement::Set(self.returned[index], value), span(line));
        }
    }

    fn leave_pass(&mut self, line: &ObPair) -> Reading<()> {
        let (at, file) = (span(line), self.builder.file);
        let flags =
            self.loops.last_mut().ok_or_else(|| error(at, "this is outside a loop", "check the blocks above it"))?;
        let [skips, stops]: [VarId; 2] = *flags.get_or_insert_with(|| [(); 2].map(|()| file.declare(None, Type::Bool)));
        self.builder.push(exits::set(stops, line.as_rule() == Rule::break_line), at);
        self.builder.push(exits::set(skips, true), at);
        Ok(())
    }

    fn end_loop(&mut self, line: &ObPair) -> Reading<()> {
        self.builder.end_while(span(line))?;
        if let Some([skips, stops]) = self.loops.pop().flatten()
            && let Some(Statement::While(test, mut body)) = self.builder.body.pop()
        {
            exits::skip_after(&mut body, skips);
            body.insert(0, exits::set(skips, false));
            let test = Expr::And(exits::is_clear(stops).into(), test.into());
            self.builder.body.extend([exits::set(stops, false), marks::mark(span(line)), Statement::While(test, body)]);
        }
        Ok(())
    }
}
