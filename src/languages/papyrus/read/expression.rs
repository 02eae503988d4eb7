//! Papyrus's expressions: their precedence, their types, and the constants that the compiler mishandles.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc::Left, Op, PrattParser};

use super::function::PapyrusReader;
use super::{PapyrusPair, Rule, single_type};
use crate::base::diagnostic::Span;
use crate::languages::emit::legalise::size::BRACKET_NESTING;
use crate::languages::script::{
    Reading, Typed, check_size, child, error, optional, span, through_f64, unknown, unsupported,
};
use crate::program::{Expr, Native, Statement, Type};

/// The optimiser prints a constant with seven digits, and from here on with an exponent that it cannot read back.
const FIRST_UNPRINTABLE: u32 = 10_000_000;

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::or, Left))
        .op(Op::infix(Rule::and, Left))
        .op(Op::infix(Rule::comparison, Left))
        .op(Op::infix(Rule::sum, Left))
        .op(Op::infix(Rule::product, Left))
        .op(Op::prefix(Rule::negate) | Op::prefix(Rule::not))
        .op(Op::postfix(Rule::cast) | Op::postfix(Rule::member))
});

fn is_literal(value: &Typed) -> bool {
    matches!(value.expr, Expr::Float(_) | Expr::Int(_))
}

impl PapyrusReader<'_> {
    pub fn whole(&self, expression: PapyrusPair) -> Reading<Typed> {
        check_size(&expression)?;
        self.operators(expression, 0)
    }

    pub fn whole_as(&self, ty: Type, expression: PapyrusPair) -> Reading<Expr> {
        self.convert(self.whole(expression)?, ty)
    }

    /// Checks a conversion that has no cast.
    pub fn convert(&self, value: Typed, ty: Type) -> Reading<Expr> {
        let value = if ty == Type::Bool { value } else { value.number()? };
        if ty == Type::Int && value.ty == Type::Float {
            return Err(error(value.span, "a Float does not become an Int by itself", "add `as Int`"));
        }
        self.check_widening(&value, ty);
        Ok(value.expr)
    }

    /// `depth` counts the brackets and calls around the expression.
    pub fn operators(&self, expression: PapyrusPair, depth: usize) -> Reading<Typed> {
        if depth == BRACKET_NESTING + 1 {
            let message = format!("past {BRACKET_NESTING} nested brackets, each one doubles the compiler's time");
            self.context.faults.warn(span(&expression), message, "compute this into a variable first");
        }
        PRECEDENCE
            .map_primary(|operand| self.operand(operand, depth))
            .map_prefix(|sign, operand| {
                let operand = operand?;
                if sign.as_rule() == Rule::not {
                    return Ok(operand.inverted(span(&sign)));
                }
                if matches!(operand.expr, Expr::Float(_)) {
                    self.warn_of_folding(span(&sign).to(operand.span));
                }
                operand.negated(span(&sign))
            })
            .map_postfix(|operand, cast| {
                if let Some(value) = self.member(&cast) {
                    return Ok(value);
                }
                let ty = single_type(&cast).filter(|_| optional(&cast, Rule::AS).is_some());
                let ty = ty.ok_or_else(|| unknown(span(&cast), "what this gives"))?;
                let operand = operand?;
                self.check_widening(&operand, ty);
                let at = operand.span.to(span(&cast));
                Ok(operand.cast(ty, at))
            })
            .map_infix(|left, operator, right| {
                let after = &operator.get_input()[operator.as_span().end()..];
                let is_sign = operator.as_str() == "-" && after.starts_with(|next: char| next.is_ascii_digit());
                if is_sign && !self.context.is_after_skyrim() {
                    let message = "Papyrus takes this `-` for the sign of the number after it";
                    return Err(error(span(&operator), message, "put a space on each side of it"));
                }
                self.infix(left?, operator.as_str(), right?)
            })
            .parse(expression.into_inner())
    }

    /// A field of a struct or of the script, or an array's length, by the name just before it.
    fn member(&self, member: &PapyrusPair) -> Option<Typed> {
        let before = &member.get_input()[..member.as_span().start()];
        let lead = before.trim_end_matches(|last: char| last.is_ascii_alphanumeric() || last == '_');
        let name = Some(&before[lead.len()..]).filter(|_| member.as_rule() == Rule::member && !lead.ends_with('.'))?;
        let length = self.length(name).filter(|_| member.as_str().trim_end().eq_ignore_ascii_case(".length"));
        let length = length.map(|expr| Typed { expr, ty: Type::Int, span: span(member) });
        length.or_else(|| Some(self.builder.value_of(self.field(name, member)?, span(member))))
    }

    pub fn infix(&self, left: Typed, symbol: &str, right: Typed) -> Reading<Typed> {
        let at = left.span.to(right.span);
        if symbol == "%" {
            if left.ty != Type::Int || right.ty != Type::Int {
                return Err(error(at, "in Papyrus, `%` is for Int only", "subtract `b * Math.Floor(a / b)` instead"));
            }
            return Ok(Typed::native(Native::RemainderInt, vec![left.expr, right.expr], at));
        }
        // The right side of a test takes the type of a Bool on its left.
        let is_cast = matches!(symbol, "==" | "!=") && left.ty == Type::Bool && right.ty != Type::Bool;
        let right = if is_cast { right.cast(Type::Bool, at) } else { right };
        self.check_widening(&left, right.ty);
        self.check_widening(&right, left.ty);
        let is_constant = is_literal(&left) && is_literal(&right);
        let value = left.combined(symbol, right)?;
        if is_constant && value.ty == Type::Float {
            self.warn_of_folding(at);
        }
        Ok(value)
    }

    fn operand(&self, pair: PapyrusPair, depth: usize) -> Reading<Typed> {
        let (text, at) = (pair.as_str(), span(&pair));
        match pair.as_rule() {
            Rule::number if text.trim_start_matches('-').starts_with('.') || text.ends_with('.') => {
                Err(error(at, "a Papyrus float needs digits on both sides of its dot", "add a 0"))
            }
            Rule::number => Typed::literal(text, at, through_f64),
            Rule::boolean => Ok(Typed::boolean(text, at)),
            Rule::bracket => Ok(Typed { span: at, ..self.operators(child(&pair, Rule::expression), depth + 1)? }),
            Rule::call => self.call(&pair, depth),
            Rule::element => {
                let (file, (before, place)) = (self.builder.file, self.element(&pair, depth)?);
                let (ty, value) = (place.single_type(file).expect("an element is one number"), place.read(file));
                if before.is_empty() {
                    return Ok(Typed { expr: value, ty, span: at });
                }
                let expr = file.computed(ty, |result| [before, vec![Statement::Set(result, value)]].concat());
                Ok(Typed { expr, ty, span: at })
            }
            Rule::name => match self.variable(&pair)? {
                array if self.arrays.contains_key(&array) => Err(unsupported(at, "using a whole array as a value")),
                variable => Ok(self.builder.value_of(variable, at)),
            },
            Rule::new_array => Err(unknown(at, "what this creates")),
            _ => Err(unsupported(at, "text")),
        }
    }

    fn check_widening(&self, value: &Typed, to: Type) {
        if to == Type::Float && matches!(value.expr, Expr::Int(whole) if whole.unsigned_abs() >= FIRST_UNPRINTABLE) {
            self.warn_of_folding(value.span);
        }
    }

    fn warn_of_folding(&self, at: Span) {
        let message = "when it optimises, the compiler folds this constant to 7 digits, and can then fail on it";
        self.context.faults.warn(at, message, "write its value as one Float literal");
    }
}
