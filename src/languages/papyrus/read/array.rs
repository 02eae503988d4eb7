//! Papyrus arrays of numbers. They are passed by reference, so one is followed only until something else may change it.
//!
//! Each element is a variable of its own. The array's own variable holds nothing useful: it has the elements' type,
//! and is there to be charged for the operations that create and return the array.

use super::function::PapyrusReader;
use super::{PapyrusPair, Rule};
use crate::languages::papyrus::ARRAY_LENGTH;
use crate::languages::script::{
    DataShape, Lvalue, RETURNED, Reading, check_size, child, children, error, optional, span, type_named, unknown,
    unsupported,
};
use crate::program::{Expr, Operator, Statement, Type, VarId};

fn text_after<'t>(part: &PapyrusPair<'t>) -> &'t str {
    &part.get_input()[part.as_span().end()..]
}

fn lone_part<'t>(expression: &PapyrusPair<'t>) -> Option<PapyrusPair<'t>> {
    let mut parts = expression.clone().into_inner();
    parts.next().filter(|_| parts.is_empty())
}

/// How many elements a function needs of a parameter, if it only reads them, and at literal indices.
pub fn length_read(name: &str, body: &[PapyrusPair]) -> Option<usize> {
    let mut length = 0;
    for (line, part) in body.iter().flat_map(|line| line.clone().into_inner().flatten().map(move |part| (line, part))) {
        let is_named = |text: &str| text.split('.').next().is_some_and(|first| first.eq_ignore_ascii_case(name));
        match part.as_rule() {
            Rule::element if is_named(child(&part, Rule::name).as_str()) => {
                let index = child(&part, Rule::expression).as_str().trim().parse::<u8>().ok()?;
                length = Some(length.max(usize::from(index) + 1)).filter(|_| span(&part).start != span(line).start)?;
            }
            Rule::name | Rule::callee if is_named(part.as_str()) && !text_after(&part).starts_with('[') => return None,
            _ => {}
        }
    }
    Some(length)
}

impl PapyrusReader<'_> {
    /// `None` for one that cannot be followed.
    pub fn create_array(&mut self, array: VarId, line: &PapyrusPair, new: &PapyrusPair) -> Reading<Option<Expr>> {
        let ty = type_named(child(new, Rule::type_name).as_str());
        let Some(elements) = self.arrays.get_mut(&array).filter(|_| self.builder.type_of(array) == ty) else {
            return Err(error(span(new), "the variable is not an array of this type", "declare it as one"));
        };
        let size = optional(new, Rule::expression).unwrap_or_else(|| new.clone());
        match size.as_str().trim().parse() {
            Ok(length @ 1..=ARRAY_LENGTH) if elements.is_empty() => {
                elements.extend((0..length).map(|_| self.builder.file.declare(None, ty)));
                // In a loop, a second pass would find the last one's values.
                for element in if self.builder.is_in_block() { elements.clone() } else { Vec::new() } {
                    self.builder.push(Statement::Set(element, Expr::Int(0)), span(line));
                }
                // The cast stands for the call to `new`, and costs the same.
                return Ok(Some(Expr::Cast(ty, Box::new(Expr::Int(0)))));
            }
            Ok(1..=ARRAY_LENGTH) => {}
            _ if self.context.is_after_skyrim() => {}
            _ => {
                let help = format!("write a whole number from 1 to {ARRAY_LENGTH}");
                return Err(error(span(&size), "Papyrus refuses an array of this size", help));
            }
        }
        self.lose_array(&child(line, Rule::name));
        Ok(None)
    }

    /// Takes the array that one of the script's own functions returns. Any other array cannot be followed.
    pub fn copy_array(&mut self, array: VarId, line: &PapyrusPair) -> Reading<()> {
        let call = lone_part(&child(line, Rule::expression)).filter(|call| self.signature(call).is_some());
        let is_new = self.arrays[&array].is_empty();
        let Some(call) = call.filter(|_| is_new || self.of_unknown_length.contains(&array)) else {
            self.lose_array(&child(line, Rule::name));
            return self.run_calls_in(line);
        };
        if is_new {
            let ty = self.builder.type_of(array);
            self.arrays.insert(array, Vec::from_iter((0..ARRAY_LENGTH).map(|_| self.builder.file.declare(None, ty))));
            self.of_unknown_length.push(array);
        }
        check_size(&call)?;
        self.run_call(&call, self.arrays[&array].clone(), true)
    }

    fn lose_array(&mut self, name: &PapyrusPair) {
        let text = name.as_str().split('.').next().unwrap_or_default();
        let Some(elements) = self.builder.find(text).and_then(|array| self.arrays.get(&array)).cloned() else { return };
        for element in elements {
            let value = self
                .builder
                .file
                .or_unknown(Err(unknown(span(name), "what this array holds")), self.builder.type_of(element));
            value.into_iter().for_each(|value| self.builder.push(Statement::Set(element, value), span(name)));
        }
        self.builder.forget(text);
    }

    /// After a line that hands an array to something that may change it, or gives it a second name.
    pub fn lose_shared_arrays(&mut self, line: &PapyrusPair) {
        let parts = Vec::from_iter(line.clone().into_inner().flatten());
        let only_read = |call: &PapyrusPair| {
            let formals =
                self.signature(call).filter(|_| optional(call, Rule::label).is_none()).map(|own| &own.parameters);
            let pairs = children(call, Rule::expression).zip(formals.into_iter().flatten());
            Vec::from_iter(
                pairs.filter(|(_, formal)| matches!(formal.layout, DataShape::Elements(..))).map(|(one, _)| span(&one)),
            )
        };
        let safe =
            Vec::from_iter(parts.iter().flat_map(only_read).chain(optional(line, Rule::name).map(|name| span(&name))));
        let is_shared = |part: &&PapyrusPair| {
            let after = text_after(part);
            let is_measured = after.get(..".length".len()).is_some_and(|member| member.eq_ignore_ascii_case(".length"));
            matches!(part.as_rule(), Rule::name | Rule::callee)
                && !after.starts_with('[')
                && !is_measured
                && !safe.contains(&span(part))
        };
        Vec::from_iter(parts.iter().filter(is_shared)).into_iter().for_each(|name| self.lose_array(name));
    }

    pub fn length(&self, name: &str) -> Option<Expr> {
        let array = self.builder.find(name).filter(|array| !self.of_unknown_length.contains(array))?;
        self.arrays.get(&array).filter(|elements| !elements.is_empty()).map(|elements| Expr::Int(elements.len() as i32))
    }

    /// With the statement that works out its index. Past either end, Papyrus reads 0 and stores nothing.
    pub fn element(&self, element: &PapyrusPair, depth: usize) -> Reading<(Vec<Statement>, Lvalue)> {
        let (file, (array, elements)) = (self.builder.file, self.array(&child(element, Rule::name))?);
        let index = child(element, Rule::expression);
        if let Ok(position) = index.as_str().trim().parse::<i64>() {
            let found = usize::try_from(position).ok().and_then(|position| elements.get(position));
            let help = format!("its indices are 0 to {}", elements.len() - 1);
            let found = found.ok_or_else(|| error(span(&index), "this is outside the array", help))?;
            return Ok((Vec::new(), Lvalue::Variable(*found)));
        }
        let index = self.operators(index, depth + 1).and_then(|index| self.convert(index, Type::Int));
        let shifted = Expr::Arithmetic(Operator::Add, file.or_unknown(index, Type::Int)?.into(), Expr::Int(1).into());
        let (held, outside) = (file.declare(None, Type::Int), file.declare(None, self.builder.type_of(array)));
        let choices = [&[outside], elements, &[outside]].concat().into_iter().map(Lvalue::Variable).collect();
        Ok((vec![Statement::Set(held, shifted)], Lvalue::Picked(held, choices)))
    }

    /// The first elements of an array that is an argument.
    pub fn passed_array(&self, argument: &PapyrusPair, length: usize) -> Reading<Vec<Expr>> {
        let name = lone_part(argument).filter(|name| name.as_rule() == Rule::name);
        let elements = name.map(|name| self.array(&name)).transpose()?.and_then(|(_, elements)| elements.get(..length));
        let elements =
            elements.ok_or_else(|| unsupported(span(argument), "passing anything but an array's name here"))?;
        Ok(elements.iter().copied().map(Expr::Var).collect())
    }

    pub fn return_array(&mut self, ty: Type, expression: &PapyrusPair) -> Reading<(VarId, Expr)> {
        let Some(name) = lone_part(expression).filter(|part| part.as_rule() == Rule::name) else {
            return Err(unsupported(span(expression), "returning anything but an array's name here"));
        };
        let (array, elements) = self.array(&name)?;
        let elements = elements.to_vec();
        if self.builder.type_of(array) != ty {
            return Err(error(span(&name), "this array does not have the function's type", "make the two the same"));
        }
        let outputs = &mut self.builder.draft.outputs;
        if !outputs.is_empty() && *outputs != elements {
            return Err(unsupported(span(&name), "returning a different array on each path"));
        }
        for (position, element) in elements.iter().enumerate() {
            self.builder.file.variables.borrow_mut()[element.0].name = Some(format!("{RETURNED}[{position}]"));
        }
        *outputs = elements;
        Ok((array, Expr::Var(array)))
    }

    fn array(&self, name: &PapyrusPair) -> Reading<(VarId, &[VarId])> {
        let array = self.variable(name)?;
        match self.arrays.get(&array) {
            Some(elements) if !elements.is_empty() => Ok((array, elements)),
            _ => Err(error(span(name), "this does not hold an array", "create one first: `Float[] a = new Float[2]`")),
        }
    }
}
