//! UnrealScript's expressions: their unusual precedence, and their types.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc::Left, Op, PrattParser};

use super::calls::change_inside;
use super::chain::Reached;
use super::function::UnrealReader;
use super::{Rule, UnrealPair, structs};
use crate::base::diagnostic::Span;
use crate::languages::script::{
    Lvalue, Reading, Typed, bits, check_size, child, children, described, error, optional, span, through_f64, unknown,
    unsupported,
};
use crate::program::{Expr, Native, Statement, Type};

/// What `~=` allows.
const NEARLY_EQUAL: f32 = 1e-4;

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::text_join, Left) | Op::infix(Rule::change, Left))
        .op(Op::infix(Rule::or, Left))
        .op(Op::infix(Rule::and, Left))
        .op(Op::infix(Rule::bitwise, Left))
        .op(Op::infix(Rule::unequal, Left))
        .op(Op::infix(Rule::comparison, Left))
        .op(Op::infix(Rule::turn, Left))
        .op(Op::infix(Rule::sum, Left))
        .op(Op::infix(Rule::remainder, Left))
        .op(Op::infix(Rule::product, Left) | Op::infix(Rule::dot_cross, Left))
        .op(Op::infix(Rule::power, Left))
        .op(Op::prefix(Rule::negate)
            | Op::prefix(Rule::not)
            | Op::prefix(Rule::complement)
            | Op::prefix(Rule::own_prefix))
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

fn as_int(number: Typed) -> Expr {
    if number.ty == Type::Int { number.expr } else { Expr::Cast(Type::Int, number.expr.into()) }
}

fn integer(expr: Expr, span: Span) -> Typed {
    Typed { expr, ty: Type::Int, span }
}

fn boolean(value: Typed) -> Reading<Typed> {
    expecting(Type::Bool, value)
}

impl UnrealReader<'_> {
    pub fn whole(&self, expression: UnrealPair) -> Reading<Typed> {
        check_size(&expression)?;
        self.operators(expression)
    }

    /// Reads a value that is converted with no cast.
    pub fn whole_as(&self, ty: Type, expression: UnrealPair) -> Reading<Expr> {
        let mut chains = children(&expression, Rule::stepped).map(|operand| child(&operand, Rule::chain));
        let bracket = chains.find_map(|chain| structs::only(&chain, Rule::bracket));
        let bracket = bracket.filter(|_| expression.clone().into_inner().len() > 1);
        let value = self.whole(expression)?;
        if let Some(bracket) = bracket.filter(|_| ty == Type::Int && value.ty == Type::Float) {
            let message = "the compiler can cut this bracket to an int before the rest is computed";
            let help = "compute into a float local, then cast in a statement of its own";
            self.faults.warn(span(&bracket), message, help);
        }
        Ok(expecting(ty, value)?.expr)
    }

    pub fn operators(&self, expression: UnrealPair) -> Reading<Typed> {
        self.choices(&Vec::from_iter(expression.into_inner()))
    }

    pub fn by_precedence(&self, parts: &[UnrealPair]) -> Reading<Typed> {
        PRECEDENCE
            .map_primary(|operand| self.operand(&operand))
            .map_prefix(|sign, operand| match sign.as_rule() {
                Rule::not => Ok(boolean(operand?)?.inverted(span(&sign))),
                Rule::own_prefix => Err(unsupported(span(&sign), "an operator that a class defines")),
                Rule::complement => {
                    operand?.number().map(|whole| integer(bits::complement(as_int(whole)), span(&sign)))
                }
                _ => structs::negated(operand?, span(&sign)),
            })
            .map_infix(|left, operator, right| self.infix(left?, &operator, right?))
            .parse(parts.iter().cloned())
    }

    fn infix(&self, left: Typed, operator: &UnrealPair, right: Typed) -> Reading<Typed> {
        let (symbol, at) = (operator.as_str(), left.span.to(right.span));
        let are_ints = left.ty == Type::Int && right.ty == Type::Int;
        let native = match operator.as_rule() {
            Rule::and if symbol == "^^" => return boolean(left)?.combined("!=", boolean(right)?),
            Rule::and | Rule::or => return boolean(left)?.combined(symbol, boolean(right)?),
            Rule::text_join => return Err(unsupported(span(operator), "text")),
            Rule::change => return Err(change_inside(span(operator))),
            Rule::comparison if symbol == "~=" => {
                let gap = Typed::native(Native::Abs, vec![left.cast(Type::Float, at).combined("-", right)?.expr], at);
                return gap.combined("<", Typed { expr: Expr::Float(NEARLY_EQUAL), ty: Type::Float, span: at });
            }
            Rule::bitwise | Rule::turn if !left.ty.is_struct() => return self.on_bits(left, symbol, right),
            Rule::power => Native::Pow,
            Rule::remainder if are_ints && self.target.spelling(Native::RemainderInt).is_some() => Native::RemainderInt,
            // Where there is no `%` for ints, they become floats.
            Rule::remainder => Native::Remainder,
            Rule::dot_cross | Rule::turn => return structs::spatial(left, symbol, right),
            _ => return structs::combined(left, symbol, right),
        };
        Ok(Typed::native(native, vec![left.number()?.expr, right.number()?.expr], at))
    }

    /// Floats are cut to ints first.
    fn on_bits(&self, left: Typed, symbol: &str, right: Typed) -> Reading<Typed> {
        let (at, operands) = (left.span.to(right.span), [as_int(left.number()?), as_int(right.number()?)]);
        let native = match symbol {
            "^" => return Ok(integer(self.builder.file.of_integers(operands, bits::exclusive_or), at)),
            ">>>" => return Ok(integer(self.builder.file.of_integers(operands, bits::unsigned_shift), at)),
            "&" => Native::BitAnd,
            "|" => Native::BitOr,
            "<<" => Native::ShiftLeft,
            _ => Native::ShiftRight,
        };
        Ok(Typed::native(native, operands.into(), at))
    }

    /// `++` and `--` take effect before their statement, which is right only if it names the variable once.
    fn stepped(&self, pair: &UnrealPair) -> Reading<Typed> {
        let (chain, step, file) = (child(pair, Rule::chain), child(pair, Rule::step), self.builder.file);
        let words =
            self.statement.of(pair.get_input()).split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let is_alone = words.filter(|word| word.eq_ignore_ascii_case(chain.as_str().trim_end())).count() == 1;
        let (true, Reached::Lvalue(_, place @ (Lvalue::Variable(id) | Lvalue::Byte(id)))) =
            (is_alone, self.chain(&chain)?)
        else {
            return Err(change_inside(span(pair)));
        };
        let new =
            self.builder.value_of(id, span(pair)).combined(&step.as_str()[1..], integer(Expr::Int(1), span(&step)))?;
        let expr = file.computed(new.ty, |result| {
            let mut statements = place.assign(new.expr, file);
            statements
                .insert(usize::from(span(&step).start < span(&chain).start), Statement::Set(result, Expr::Var(id)));
            statements
        });
        Ok(Typed { expr, ty: new.ty, span: span(pair) })
    }

    fn operand(&self, pair: &UnrealPair) -> Reading<Typed> {
        let (text, at) = (pair.as_str(), span(pair));
        match pair.as_rule() {
            Rule::number if text.trim_start_matches(['-', '+']).starts_with('.') => {
                Err(error(at, "an UnrealScript number starts with a digit", "put a 0 before the dot"))
            }
            Rule::number if text.contains('.') && text.ends_with(['e', 'E']) => {
                let message = "the compiler ends this number here, and adds or subtracts its exponent";
                self.faults.warn(at, message, "write the number as a plain decimal");
                Typed::literal(&text[..text.len() - 1], at, through_f64)
            }
            Rule::number => Typed::literal(text, at, through_f64),
            Rule::boolean => Ok(Typed::boolean(text, at)),
            Rule::stepped if optional(pair, Rule::step).is_some() => self.stepped(pair),
            Rule::stepped => self.chain_value(&child(pair, Rule::chain)),
            _ => Err(unknown(at, "what this creates")),
        }
    }
}
