//! The values that `defaultproperties` gives a class's variables.

use super::class::Class;
use crate::languages::script::{Lvalue, through_f64};
use crate::program::{Expr, Type};

impl Class {
    /// Takes the lines such as `Speed=2.5`, `Table(1)=4` and `Offset=(X=1,Z=2)`, and passes over the rest.
    pub fn add_defaults(&mut self, text: &str) {
        let mut subobjects = 0usize;
        for line in text.split(['\n', '{', '}']).map(|line| line.trim().to_ascii_lowercase()) {
            let starts_with = |word: &str| line.split_whitespace().take(2).eq([word, "object"]);
            subobjects =
                (subobjects + usize::from(starts_with("begin"))).saturating_sub(usize::from(starts_with("end")));
            let Some((name, value)) = line.split_once('=').filter(|_| subobjects == 0) else { continue };
            let (name, index) = name.split_once(['(', '[']).unwrap_or((name, "0"));
            for name in [name.trim().to_owned(), format!("default.{}", name.trim())] {
                let Some(whole) = self.members.get(&name).cloned() else { continue };
                // What a line leaves out of an array or a struct is zero.
                for single in
                    whole.singles().iter().filter(|_| matches!(whole, Lvalue::Elements(_) | Lvalue::Fields(_)))
                {
                    self.file.initial.entry(single.variables()[0]).or_default().get_or_insert(Expr::Int(0));
                }
                let part = match (&whole, self.value_of(index.trim_end_matches([')', ']', ' ', '\t']))) {
                    (Lvalue::Elements(elements), Some(Expr::Int(index))) => elements.get(index as usize),
                    _ => Some(&whole),
                };
                part.into_iter().for_each(|part| self.give(part, value.trim().trim_end_matches(';')));
            }
        }
    }

    fn give(&mut self, place: &Lvalue, text: &str) {
        if let (Lvalue::Fields(_), Some(fields)) = (place, fields(text)) {
            for (name, value) in fields {
                place.field(name, &self.file).into_iter().for_each(|field| self.give(&field, value));
            }
            return;
        }
        let value = place.single_type(&self.file).and_then(|ty| self.default_value(ty, text));
        self.file.initial.extend(place.variables().into_iter().map(|id| (id, value.clone())));
    }

    fn default_value(&self, ty: Type, text: &str) -> Option<Expr> {
        if !ty.is_struct() {
            let text = text.trim().trim_matches('"');
            // Unlike the compiler, this reads an exponent.
            let float = || through_f64(text).filter(|value| value.is_finite()).map(Expr::Float);
            return self.value_of(text).or_else(float);
        }
        let given = fields(text)?;
        let field = |field: &&str| match given.iter().find(|(name, _)| name.eq_ignore_ascii_case(field)) {
            Some((_, value)) => self.default_value(ty.scalar(), value),
            None => Some(Expr::Int(0)),
        };
        Some(Expr::Pack(ty, ty.fields().iter().map(field).collect::<Option<_>>()?))
    }
}

/// The names and values of `(X=1,Y=(Min=2,Max=3))`.
fn fields(text: &str) -> Option<Vec<(&str, &str)>> {
    let mut depth = 0;
    let ends_field = |character: char| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    };
    let fields = text.trim().strip_prefix('(')?.strip_suffix(')')?.split(ends_field);
    fields.map(|field| field.split_once('=').map(|(name, value)| (name.trim(), value))).collect()
}
