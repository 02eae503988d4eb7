//! MWScript's expressions and conditions.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc::Left, Op, PrattParser};

use super::names::spelling;
use super::{MwPair, MwReader, Rule};
use crate::languages::script::{Reading, Typed, check_size, child, children, error, native_named, optional, span};
use crate::program::{Expr, Native, Type};

pub static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::add, Left) | Op::infix(Rule::subtract, Left))
        .op(Op::infix(Rule::multiply, Left) | Op::infix(Rule::divide, Left))
        .op(Op::prefix(Rule::negate))
});

/// Of an operator as OpenMW's scanner takes it.
fn meaning(operator: &str) -> &str {
    match operator.as_bytes() {
        [b'=', ..] => "==",
        [b'!', ..] => "!=",
        [b'<', _, ..] => "<=",
        [b'>', _, ..] => ">=",
        _ => operator,
    }
}

impl MwReader<'_> {
    /// Reads an `expression` or a `condition`.
    pub(super) fn expression(&self, pair: &MwPair) -> Reading<Expr> {
        check_size(pair)?;
        Ok(self.value(pair.clone())?.expr)
    }

    fn value(&self, pair: MwPair) -> Reading<Typed> {
        let at = span(&pair);
        match pair.as_rule() {
            Rule::condition => self.condition(&pair),
            Rule::expression | Rule::radicand => self.operators(pair),
            Rule::bracket => Ok(Typed { span: at, ..self.value(child(&pair, Rule::expression))? }),
            Rule::number => self.literal(&pair),
            Rule::square_root => {
                native_named(self.target, "GetSquareRoot", 1, at)?;
                let argument = child(&pair, Rule::radicand);
                let mut parts = argument.clone().into_inner();
                if let Some(operator) = parts.find(|part| matches!(part.as_rule(), Rule::multiply | Rule::divide)) {
                    let message = "in OpenMW, `GetSquareRoot` swallows the `*` or `/` after its argument";
                    self.faults.warn(span(&operator), message, "put the call in brackets: `( GetSquareRoot v )`");
                } else if optional(&argument, Rule::bracket).is_some() {
                    let message = "in the original game, `GetSquareRoot` takes only a variable or a number";
                    self.faults.warn(span(&argument), message, "compute this into a variable first");
                }
                Ok(Typed::native(Native::Sqrt, vec![self.value(argument)?.expr], at))
            }
            _ => match self.builder.find(&spelling(&pair)) {
                Some(id) => Ok(self.builder.value_of(id, at)),
                None => Ok(Typed { expr: Expr::Int(0), ty: Type::Int, span: at }),
            },
        }
    }

    fn condition(&self, pair: &MwPair) -> Reading<Typed> {
        let left = self.value(child(pair, Rule::expression))?;
        let Some((comparison, right)) = optional(pair, Rule::comparison).zip(children(pair, Rule::expression).nth(1))
        else {
            return Ok(left);
        };
        let (written, meant) = (comparison.as_str(), meaning(comparison.as_str()));
        if written != meant {
            let message = format!("in a condition, OpenMW reads `{written}` as `{meant}`");
            self.faults.warn(span(&comparison), message, format!("write `{meant}`, if that is what you mean"));
        }
        self.infix(left, &comparison, self.value(right)?)
    }

    fn operators(&self, pair: MwPair) -> Reading<Typed> {
        let parts = pair.into_inner();
        for (part, next) in parts.clone().zip(parts.clone().skip(1)) {
            if part.as_rule() == Rule::square_root && matches!(next.as_rule(), Rule::multiply | Rule::divide) {
                let message = "in OpenMW, `GetSquareRoot` swallows the `*` or `/` after it, with the next root";
                return Err(error(span(&next), message, "put the call in brackets: `( GetSquareRoot v )`"));
            }
        }
        PRECEDENCE
            .map_primary(|operand| self.value(operand))
            .map_prefix(|sign, operand| {
                let message = "the original game can miscompile a minus sign before a variable or a bracket";
                self.faults.warn(span(&sign), message, "subtract it from zero: `( 0 - v )`");
                operand?.negated(span(&sign))
            })
            .map_infix(|left, operator, right| self.infix(left?, &operator, right?))
            .parse(parts)
    }

    fn infix(&self, left: Typed, operator: &MwPair, right: Typed) -> Reading<Typed> {
        if matches!(left.expr, Expr::Int(..0)) || matches!(left.expr, Expr::Float(value) if value.is_sign_negative()) {
            let message = "a negative number on the left of an operator is not known to work in the original game";
            self.faults.warn(left.span, message, "move it to the right, or subtract from zero");
        }
        if operator.as_rule() == Rule::divide && left.ty == Type::Int && right.ty == Type::Int {
            let message = "OpenMW drops the fraction when it divides integers, and the original game may keep it";
            self.faults.warn(left.span.to(right.span), message, "make one side a float");
        }
        left.combined(meaning(operator.as_str()), right)
    }

    fn literal(&self, pair: &MwPair) -> Reading<Typed> {
        let (text, at) = (pair.as_str(), span(pair));
        let digits = text.trim_start_matches('-');
        if digits.starts_with('.') {
            let message = "the original game fails on a number that starts with a dot";
            self.faults.warn(at, message, "put a 0 before the dot");
        }
        // The sign is applied afterwards, so -2147483648 is out of reach.
        if !digits.contains('.') && digits.parse::<i32>().is_err() {
            let message = format!("this is too large for an integer, so OpenMW 0.47 reads it as {}", i32::MAX);
            self.faults.warn(at, message, "add `.0` to make it a float");
            let value = if digits == text { i32::MAX } else { -i32::MAX };
            return Ok(Typed { expr: Expr::Int(value), ty: Type::Int, span: at });
        }
        Typed::literal(text, at, |text| text.parse().ok())
    }
}
