//! Unreal Engine 3's `test ? a : b`, which binds more loosely than any other operator.

use super::expression::expecting;
use super::function::UnrealReader;
use super::{Rule, UnrealPair};
use crate::languages::script::{Reading, Typed, error, span};
use crate::program::{Statement, Type};

impl UnrealReader<'_> {
    /// Reads the operands and operators of an expression.
    pub fn choices(&self, parts: &[UnrealPair]) -> Reading<Typed> {
        let is_sign = |part: &UnrealPair| matches!(part.as_rule(), Rule::question | Rule::colon);
        match parts.iter().position(is_sign) {
            None => self.by_precedence(parts),
            Some(question) => self.choice(parts, question),
        }
    }

    #[inline(never)]
    fn choice(&self, parts: &[UnrealPair], question: usize) -> Reading<Typed> {
        let colon = self.colon_of(parts, question)?;
        let test = expecting(Type::Bool, self.by_precedence(&parts[..question])?)?;
        let (then, otherwise) = (self.choices(&parts[question + 1..colon])?, self.choices(&parts[colon + 1..])?);
        let ty = if then.ty == Type::Int && otherwise.ty == Type::Float { Type::Float } else { then.ty };
        let at = test.span.to(otherwise.span);
        let arms = [then.expr, expecting(ty, otherwise)?.expr];
        let expr = self.builder.file.computed(ty, |result| {
            let [then, otherwise] = arms.map(|value| vec![Statement::Set(result, value)]);
            vec![Statement::If(test.expr, then, otherwise)]
        });
        Ok(Typed { expr, ty, span: at })
    }

    fn colon_of(&self, parts: &[UnrealPair], question: usize) -> Reading<usize> {
        let at = span(&parts[question]);
        if !self.target.has_choice_operator {
            return Err(error(at, "there is no `?:` before Unreal Engine 3", "use `if`, or the target `ut3` or `udk`"));
        }
        let mut open = 0;
        let closes = |part: &UnrealPair| {
            open += i32::from(part.as_rule() == Rule::question) - i32::from(part.as_rule() == Rule::colon);
            open == 0
        };
        let length = parts[question..].iter().position(closes).filter(|_| parts[question].as_rule() == Rule::question);
        length.map(|length| question + length).ok_or_else(|| error(at, "this has no partner", "write `test ? a : b`"))
    }
}
