//! UnrealScript's expressions: their unusual precedence, and their types.

use std::f32::consts::PI;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc::Left, Op, PrattParser};

use super::function::UnrealReader;
use super::{Rule, UnrealPair, structs};
use crate::base::diagnostic::Span;
use crate::languages::script::{
    Hole, OwnCall, Reading, Signature, Typed, check_size, child, children, described, error, native_named, optional,
    span, through_f64, type_named, unknown, unsupported,
};
use crate::program::{Expr, Native, Type};

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::or, Left))
        .op(Op::infix(Rule::and, Left))
        .op(Op::infix(Rule::bitwise, Left))
        .op(Op::infix(Rule::unequal, Left) | Op::infix(Rule::other, Left))
        .op(Op::infix(Rule::comparison, Left))
        .op(Op::infix(Rule::turn, Left))
        .op(Op::infix(Rule::sum, Left))
        .op(Op::infix(Rule::remainder, Left))
        .op(Op::infix(Rule::product, Left) | Op::infix(Rule::dot_cross, Left))
        .op(Op::infix(Rule::power, Left))
        .op(Op::prefix(Rule::negate) | Op::prefix(Rule::not))
        .op(Op::postfix(Rule::field) | Op::postfix(Rule::reach))
});

/// The value, if it converts to the type with no cast.
pub fn expecting(ty: Type, value: Typed) -> Reading<Typed> {
    let help = match (ty, value.ty) {
        (Type::Float | Type::Int, _) => return value.number(),
        _ if ty == value.ty => return Ok(value),
        (Type::Bool, _) => "compare it with 0",
        (Type::Vector, Type::Rotator) => "`vector()` gives the direction in which it faces",
        (Type::Rotator, Type::Vector) => "`rotator()` gives the rotator that faces along it",
        _ => "check the types here",
    };
    Err(error(value.span, format!("{} is not {}", described(value.ty), described(ty)), help))
}

fn native_on_bits(operator: &str) -> Native {
    match operator {
        "&" => Native::BitAnd,
        "|" => Native::BitOr,
        "<<" => Native::ShiftLeft,
        _ => Native::ShiftRight,
    }
}

fn boolean(value: Typed) -> Reading<Typed> {
    expecting(Type::Bool, value)
}

impl<'a> UnrealReader<'a> {
    pub fn whole(&self, expression: UnrealPair) -> Reading<Typed> {
        check_size(&expression)?;
        self.operators(expression)
    }

    /// Reads a value that is converted with no cast.
    pub fn whole_as(&self, ty: Type, expression: UnrealPair) -> Reading<Expr> {
        let bracket = optional(&expression, Rule::bracket).filter(|_| expression.clone().into_inner().len() > 1);
        let value = self.whole(expression)?;
        if let Some(bracket) = bracket.filter(|_| ty == Type::Int && value.ty == Type::Float) {
            let message = "the compiler can cut this bracket to an int before the rest is computed";
            let help = "compute into a float local, then cast in a statement of its own";
            self.faults.warn(span(&bracket), message, help);
        }
        Ok(expecting(ty, value)?.expr)
    }

    fn operators(&self, expression: UnrealPair) -> Reading<Typed> {
        self.choices(&Vec::from_iter(expression.into_inner()))
    }

    pub fn by_precedence(&self, parts: &[UnrealPair]) -> Reading<Typed> {
        PRECEDENCE
            .map_primary(|operand| self.operand(operand))
            .map_prefix(|sign, operand| match sign.as_rule() {
                Rule::not => Ok(boolean(operand?)?.inverted(span(&sign))),
                _ => structs::negated(operand?, span(&sign)),
            })
            .map_postfix(|whole, part| match part.as_rule() {
                Rule::field => structs::field(whole?, &part),
                _ => Err(unknown(span(&part), "what this gives")),
            })
            .map_infix(|left, operator, right| self.infix(left?, &operator, right?))
            .parse(parts.iter().cloned())
    }

    fn infix(&self, left: Typed, operator: &UnrealPair, right: Typed) -> Reading<Typed> {
        let are_ints = left.ty == Type::Int && right.ty == Type::Int;
        let native = match operator.as_rule() {
            Rule::and | Rule::or => return boolean(left)?.combined(operator.as_str(), boolean(right)?),
            Rule::other => return Err(unsupported(span(operator), &format!("`{}`", operator.as_str()))),
            Rule::bitwise | Rule::turn if are_ints => native_on_bits(operator.as_str()),
            Rule::bitwise => {
                return Err(unsupported(span(operator), &format!("`{}` of anything but ints", operator.as_str())));
            }
            Rule::power => Native::Pow,
            Rule::remainder if are_ints && self.target.spelling(Native::RemainderInt).is_some() => Native::RemainderInt,
            // Where there is no `%` for ints, they become floats.
            Rule::remainder => Native::Remainder,
            Rule::dot_cross | Rule::turn => return structs::spatial(left, operator.as_str(), right),
            _ => return structs::combined(left, operator.as_str(), right),
        };
        let at = left.span.to(right.span);
        Ok(Typed::native(native, vec![left.number()?.expr, right.number()?.expr], at))
    }

    fn operand(&self, pair: UnrealPair) -> Reading<Typed> {
        let (text, at) = (pair.as_str(), span(&pair));
        let inner = || self.operators(child(&pair, Rule::expression));
        match pair.as_rule() {
            Rule::number if text.trim_start_matches('-').starts_with('.') => {
                Err(error(at, "an UnrealScript number starts with a digit", "put a 0 before the dot"))
            }
            Rule::number if text.contains('.') && text.ends_with(['e', 'E']) => {
                let message = "the compiler ends this number here, and adds or subtracts its exponent";
                self.faults.warn(at, message, "write the number as a plain decimal");
                Typed::literal(&text[..text.len() - 1], at, through_f64)
            }
            Rule::number => Typed::literal(text, at, through_f64),
            Rule::boolean => Ok(Typed::boolean(text, at)),
            Rule::bracket => Ok(Typed { span: at, ..inner()? }),
            Rule::cast => structs::cast(inner()?, type_named(child(&pair, Rule::cast_type).as_str()), at),
            Rule::call => self.call(&pair),
            Rule::name if text.eq_ignore_ascii_case("pi") && self.builder.find(text).is_none() => {
                Ok(Typed { expr: Expr::Float(PI), ty: Type::Float, span: at })
            }
            Rule::name => Ok(self.builder.value_of(self.builder.require(text, at)?, at)),
            _ => Err(unsupported(at, "text")),
        }
    }

    /// Reads a `vect()` or a `rot()`.
    fn struct_literal(&self, ty: Type, arguments: Vec<UnrealPair>, at: Span) -> Reading<Typed> {
        if arguments.len() != ty.width() {
            return Err(error(at, format!("{} has three fields", described(ty)), "give a number for each"));
        }
        let field = |argument: &UnrealPair| {
            let number = structs::only(argument, Rule::number).ok_or_else(|| {
                let help = "set the fields of a variable one by one, or add a literal, as in `A + vect(50, 0, 0)`";
                error(span(argument), "`vect()` and `rot()` take only literal numbers", help)
            })?;
            let value = self.operand(number)?;
            if ty == Type::Rotator && value.ty == Type::Float {
                return Err(error(value.span, "a rotator's fields are ints", "write a whole number: a turn is 65536"));
            }
            Ok(value.expr)
        };
        Ok(Typed { expr: Expr::Pack(ty, arguments.iter().map(field).collect::<Reading<_>>()?), ty, span: at })
    }

    pub fn signature(&self, call: &UnrealPair) -> Option<&'a Signature> {
        self.builder.file.signature(optional(call, Rule::name).filter(|_| call.as_rule() == Rule::call)?.as_str())
    }

    pub fn own_call(&self, call: &UnrealPair, signature: &Signature) -> Reading<OwnCall> {
        let arguments: Vec<_> = children(call, Rule::expression).collect();
        if children(call, Rule::comma).count() >= arguments.len().max(1) {
            return Err(unsupported(span(call), "leaving out an argument before the last"));
        }
        let read = |ty, argument| Ok(expecting(ty, self.operators(argument)?)?.expr);
        self.builder.file.call(signature, arguments, span(call), read)
    }

    fn call(&self, call: &UnrealPair) -> Reading<Typed> {
        if let Some(signature) = self.signature(call) {
            let ty = signature.returns.ok_or_else(|| unsupported(span(call), "a result that is not a number"))?;
            let result = self.builder.file.hole(None, ty, Hole::Call(self.own_call(call, signature)?));
            return Ok(self.builder.value_of(result, span(call)));
        }
        let name = child(call, Rule::name);
        if name.as_str().eq_ignore_ascii_case("log") {
            return Err(error(span(&name), "`Log` prints text", "the natural logarithm is `Loge`"));
        }
        let mut arguments: Vec<_> = children(call, Rule::expression).collect();
        let native = match name.as_str().to_ascii_lowercase().as_str() {
            "vect" => return self.struct_literal(Type::Vector, arguments, span(call)),
            "rot" => return self.struct_literal(Type::Rotator, arguments, span(call)),
            "dot" | "cross" => {
                let help = format!("write it between its vectors: `A {} B`", name.as_str());
                return Err(error(span(&name), "this is an operator, not a function", help));
            }
            "quatslerp" if arguments.len() == 4 && self.target.spelling(Native::QuatSlerpShortest).is_some() => {
                let shortest = self.operators(arguments.remove(3))?;
                match shortest.expr {
                    Expr::Bool(true) => Native::QuatSlerpShortest,
                    Expr::Bool(false) => Native::QuatSlerp,
                    _ => return Err(unsupported(shortest.span, "anything but `true` or `false` here")),
                }
            }
            _ => native_named(self.target, name.as_str(), arguments.len(), span(&name))?,
        };
        let arguments = arguments.into_iter().zip(native.parameters()).map(|(argument, &ty)| {
            let value = expecting(ty, self.operators(argument)?)?;
            if ty == Type::Int && value.ty == Type::Float {
                let message = format!("`{}` is for ints, so it cuts off this float's fraction", name.as_str());
                self.faults.warn(value.span, message, "use `FMin`, `FMax` or `FClamp` for floats");
            }
            Ok(value.expr)
        });
        Ok(Typed::native(native, arguments.collect::<Reading<_>>()?, span(call)))
    }
}
