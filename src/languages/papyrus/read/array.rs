//! Papyrus arrays, as far as a function needs them to return several numbers.
//!
//! Each element is a variable of its own. The array's own variable holds nothing useful: it has the elements' type,
//! and is there to be charged for the operations that create and return the array.

use super::function::PapyrusReader;
use super::{PapyrusPair, Rule};
use crate::languages::papyrus::ARRAY_LENGTH;
use crate::languages::script::{RETURNED, Reading, check_size, child, error, optional, span, type_named, unsupported};
use crate::program::{Expr, Type, VarId};

impl PapyrusReader<'_> {
    pub fn create_array(&mut self, array: VarId, new: &PapyrusPair) -> Reading<Expr> {
        let ty = type_named(child(new, Rule::type_name).as_str());
        let Some(elements) = self.arrays.get_mut(&array).filter(|_| self.builder.type_of(array) == ty) else {
            return Err(error(span(new), "the variable is not an array of this type", "declare it as one"));
        };
        if !elements.is_empty() {
            return Err(unsupported(span(new), "creating an array twice"));
        }
        let size = optional(new, Rule::expression).unwrap_or_else(|| new.clone());
        let Ok(length @ 1..=ARRAY_LENGTH) = size.as_str().trim().parse() else {
            let help = format!("write a whole number from 1 to {ARRAY_LENGTH}");
            return Err(error(span(&size), "Papyrus refuses an array of this size", help));
        };
        elements.extend((0..length).map(|_| self.builder.file.declare(None, ty)));
        // The cast stands for the call to `new`, and costs the same.
        Ok(Expr::Cast(ty, Box::new(Expr::Int(0))))
    }

    /// Takes the array that one of the script's own functions returns. Any other array cannot be followed.
    pub fn copy_array(&mut self, array: VarId, line: &PapyrusPair) -> Reading<()> {
        let mut parts = child(line, Rule::expression).into_inner();
        let Some(call) = parts.next().filter(|call| parts.is_empty() && self.signature(call).is_some()) else {
            self.builder.forget(child(line, Rule::name).as_str());
            // The two names would share their elements.
            let names = child(line, Rule::expression).into_inner().filter(|part| part.as_rule() == Rule::name);
            names.for_each(|name| self.builder.forget(name.as_str()));
            return self.run_calls_in(line);
        };
        let (file, ty) = (self.builder.file, self.builder.type_of(array));
        let elements = self.arrays.entry(array).or_default();
        elements.resize_with(ARRAY_LENGTH, || file.declare(None, ty));
        let elements = elements.clone();
        check_size(&call)?;
        self.run_call(&call, elements)
    }

    pub fn element(&self, element: &PapyrusPair) -> Reading<VarId> {
        let (_, elements) = self.array(&child(element, Rule::name))?;
        let index = child(element, Rule::expression);
        let position: i64 =
            index.as_str().trim().parse().map_err(|_| unsupported(span(&index), "an index that is not a literal"))?;
        usize::try_from(position).ok().and_then(|position| elements.get(position).copied()).ok_or_else(|| {
            error(span(&index), "this is outside the array", format!("its indices are 0 to {}", elements.len() - 1))
        })
    }

    pub fn return_array(&mut self, ty: Type, expression: &PapyrusPair) -> Reading<(VarId, Expr)> {
        let mut parts = expression.clone().into_inner();
        let (Some(name), None) = (parts.next().filter(|part| part.as_rule() == Rule::name), parts.next()) else {
            return Err(error(span(expression), "this function must return an array", "return the array's name"));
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
