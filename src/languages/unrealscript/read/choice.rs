//! Unreal Engine 3's `test ? a : b`, which binds more loosely than any other operator.

use super::expression::expecting;
use super::function::Reader;
use super::{Pair, Rule};
use crate::languages::script::faults::{Reading, error};
use crate::languages::script::file::Hole;
use crate::languages::script::parse::span;
use crate::languages::script::value::{Value, joined};
use crate::program::Type;

impl Reader<'_> {
    /// Reads the operands and operators of an expression.
    pub fn choices(&self, parts: &[Pair]) -> Reading<Value> {
        let is_sign = |part: &Pair| matches!(part.as_rule(), Rule::question | Rule::colon);
        match parts.iter().position(is_sign) {
            None => self.by_precedence(parts),
            Some(question) => self.choice(parts, question),
        }
    }

    #[inline(never)]
    fn choice(&self, parts: &[Pair], question: usize) -> Reading<Value> {
        let colon = self.colon_of(parts, question)?;
        let test = expecting(Type::Bool, self.by_precedence(&parts[..question])?)?;
        let (then, otherwise) = (self.choices(&parts[question + 1..colon])?, self.choices(&parts[colon + 1..])?);
        let ty = if then.ty == Type::Int && otherwise.ty == Type::Float { Type::Float } else { then.ty };
        let at = joined(test.span, otherwise.span);
        let choice = Hole::Choice([test.expr, then.expr, expecting(ty, otherwise)?.expr]);
        Ok(self.builder.value_of(self.builder.file.hole(None, ty, choice), at))
    }

    fn colon_of(&self, parts: &[Pair], question: usize) -> Reading<usize> {
        let at = span(&parts[question]);
        if !self.target.has_choice_operator {
            return Err(error(at, "there is no `?:` before Unreal Engine 3", "use `if`, or the target `ut3` or `udk`"));
        }
        let mut open = 0;
        let closes = |part: &Pair| {
            open += i32::from(part.as_rule() == Rule::question) - i32::from(part.as_rule() == Rule::colon);
            open == 0
        };
        let length = parts[question..].iter().position(closes).filter(|_| parts[question].as_rule() == Rule::question);
        length.map(|length| question + length).ok_or_else(|| error(at, "this has no partner", "write `test ? a : b`"))
    }
}
