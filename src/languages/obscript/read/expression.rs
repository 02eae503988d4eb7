//! ObScript's expressions. The game's own compiler and the extenders' read the same text differently.

use std::cell::RefCell;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc::Left, Op, PrattParser};

use super::{ObPair, ObReader, Rule};
use crate::base::diagnostic::Span;
use crate::base::graph::Comparison;
use crate::languages::script::{Reading, Typed, check_size, child, error, is_deferred, native_named, span};
use crate::program::{Expr, Native, Operator, Type};

/// In `let`, values that are nearer than this are equal.
const NEARLY_EQUAL: f64 = 0.0001;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// And `if`.
    Set,
    /// And `eval`, `While` and `SetFunctionValue`.
    Let,
}

fn leftward(rule: Rule) -> Op<Rule> {
    Op::infix(rule, Left)
}

/// It lacks some operators, which are refused before it parses.
static OF_SET: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let comparisons = leftward(Rule::equality) | leftward(Rule::order);
    let loosest = PrattParser::new().op(leftward(Rule::and)).op(leftward(Rule::or)).op(comparisons);
    loosest.op(leftward(Rule::sum)).op(leftward(Rule::product)).op(Op::prefix(Rule::negate))
});

static OF_LET: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    use Rule::*;
    let levels = [or, and, equality, order, bit_or, bit_and, shift, sum, product, power].map(leftward);
    levels.into_iter().fold(PrattParser::new(), PrattParser::op).op(Op::prefix(negate)).op(Op::prefix(not))
});

/// Only a literal and a comparison's result are integers.
pub fn number(value: Typed) -> Typed {
    let span = value.span;
    match value.ty {
        Type::Bool => value.cast(Type::Int, span),
        Type::Int if matches!(value.expr, Expr::Var(_) | Expr::Native(..)) => value.cast(Type::Float, span),
        _ => value,
    }
}

fn truth(value: Typed) -> Typed {
    let span = value.span;
    if value.ty == Type::Bool { value } else { value.cast(Type::Bool, span) }
}

impl ObReader<'_> {
    pub(super) fn whole(&mut self, expression: &ObPair, dialect: Dialect) -> Reading<Typed> {
        check_size(expression)?;
        self.expression(expression, dialect)
    }

    fn expression(&mut self, expression: &ObPair, dialect: Dialect) -> Reading<Typed> {
        let parts = Vec::from_iter(expression.clone().into_inner());
        if dialect == Dialect::Set {
            self.check_traps(&parts)?;
        }
        let this = RefCell::new(self);
        (if dialect == Dialect::Set { &OF_SET } else { &OF_LET })
            .map_primary(|operand| this.borrow_mut().operand(&operand, dialect))
            .map_prefix(|sign, operand| match sign.as_rule() {
                Rule::not => Ok(operand?.inverted(span(&sign))),
                _ => number(operand?).negated(span(&sign)),
            })
            .map_infix(|left, operator, right| this.borrow_mut().infix(left?, operator.as_str(), right?, dialect))
            .parse(parts.into_iter())
    }

    fn check_traps(&self, parts: &[ObPair]) -> Reading<()> {
        use Rule::*;
        let find = |rules: &[Rule]| parts.iter().find(|part| rules.contains(&part.as_rule()));
        if let Some(operator) = find(&[not, power, shift, bit_and, bit_or]) {
            let message = format!("`set` and `if` have no `{}`", operator.as_str());
            return Err(error(span(operator), message, "only `let` and `if eval` have it, with OBSE or xNVSE"));
        }
        let is_glued = |three: &&[ObPair]| {
            let [before, sign, after] = [0, 1, 2].map(|index| span(&three[index]));
            three[0].as_rule() == call
                && !three[0].as_str().starts_with(|first: char| first.is_ascii_digit())
                && three[1].as_str() == "-"
                && three[2].as_rule() != bracket
                && (before.end, sign.end) == (sign.start, after.start)
        };
        if let Some(glued) = parts.windows(3).find(is_glued) {
            return Err(error(
                span(&glued[1]),
                "the game reads this as part of a name",
                "put a space on each side of `-`",
            ));
        }
        if let Some(operator) = find(&[or]).filter(|_| find(&[and]).is_some()) {
            self.faults.warn(span(operator), "in `set` and `if`, `||` binds tighter than `&&`", "add brackets");
        }
        Ok(())
    }

    fn operand(&mut self, operand: &ObPair, dialect: Dialect) -> Reading<Typed> {
        match operand.as_rule() {
            Rule::bracket => {
                Ok(Typed { span: span(operand), ..self.expression(&child(operand, Rule::expression), dialect)? })
            }
            Rule::call => self.call(operand),
            _ => self.argument(operand),
        }
    }

    /// A literal, or a name by itself.
    pub(super) fn argument(&mut self, argument: &ObPair) -> Reading<Typed> {
        let (text, at) = (argument.as_str(), span(argument));
        let is_exponent = text.starts_with(|first: char| first.is_ascii_digit())
            && text.trim_end_matches(|last: char| last.is_ascii_digit()).ends_with(['e', 'E']);
        match argument.as_rule() {
            Rule::number => match (text.parse(), text.parse::<f64>()) {
                (Ok(whole), _) => Ok(Typed { expr: Expr::Int(whole), ty: Type::Int, span: at }),
                (_, Ok(value)) if text.contains('.') && value.is_finite() => Ok(self.float(Expr::Double(value), at)),
                _ => Err(error(at, "this is too large for an integer", "add `.0` to make it a float")),
            },
            _ if is_exponent => Err(error(at, "ObScript has no exponents", "write the number as a plain decimal")),
            rule => {
                let variable =
                    (rule == Rule::name && self.is_variable(text)).then(|| self.variable(argument)).flatten();
                let id = variable.unwrap_or_else(|| self.game_value(text, at));
                Ok(number(self.builder.value_of(id, at)))
            }
        }
    }

    pub(super) fn float(&self, expr: Expr, span: Span) -> Typed {
        Typed { expr, ty: Type::Float, span }
    }

    fn call(&mut self, call: &ObPair) -> Reading<Typed> {
        let (words, at) = (Vec::from_iter(call.clone().into_inner()), span(call));
        let (name, arguments) = (words[0].as_str(), &words[1..]);
        if arguments.is_empty() {
            return self.argument(&words[0]);
        }
        if self.builder.find(name).is_some() && self.is_variable(name) {
            let help = "put an operator between them; decimals are written with a dot";
            return Err(error(at, format!("`{name}` is a variable, but something follows it"), help));
        }
        // Each extender has an arc tangent in radians, under a name of its own.
        let in_radians = self.target.spelling(Native::Atan2).filter(|own| !own.eq_ignore_ascii_case(name));
        let in_radians =
            in_radians.filter(|_| ["ATan2", "dATan2"].iter().any(|other| other.eq_ignore_ascii_case(name)));
        let has_unknown_units = self.target.spelling(Native::Sqrt).is_some()
            && self.target.spelling(Native::Ln).is_none()
            && ["sin", "cos", "tan", "log"].iter().any(|other| other.eq_ignore_ascii_case(name));
        match native_named(self.target, in_radians.unwrap_or(name), arguments.len(), at) {
            Err(fault) if is_deferred(&fault) || has_unknown_units => {
                let id = self.game_value(call.as_str(), at);
                Ok(self.builder.value_of(id, at))
            }
            native => {
                let arguments = arguments.iter().map(|argument| Ok(self.argument(argument)?.expr));
                let value = Typed::native(native?, arguments.collect::<Reading<_>>()?, at);
                Ok(if in_radians.is_some() {
                    Typed::native(Native::ToDegrees, vec![value.expr], at)
                } else {
                    number(value)
                })
            }
        }
    }

    pub(super) fn infix(&self, left: Typed, symbol: &str, right: Typed, dialect: Dialect) -> Reading<Typed> {
        let at = left.span.to(right.span);
        if matches!(symbol, "&&" | "||") {
            let (left, right) = (truth(left), truth(right));
            if dialect == Dialect::Let && self.target.extender.is_some_and(|extender| extender.short_circuits) {
                return left.combined(symbol, right);
            }
            // Both sides are always worked out.
            return number(left).combined(if symbol == "&&" { "*" } else { "+" }, number(right)).map(truth);
        }
        let (mut left, right) = (number(left), number(right));
        if dialect == Dialect::Let && left.ty == Type::Int {
            left = left.cast(Type::Float, at);
        }
        let call = |native: Native, left: Typed, right: Typed| {
            Ok(number(Typed::native(native, vec![left.expr, right.expr], at)))
        };
        match symbol {
            "%" => call(Native::RemainderInt, left, right),
            "^" => call(Native::Pow, left, right),
            "&" => call(Native::BitAnd, left, right),
            "|" => call(Native::BitOr, left, right),
            "<<" => call(Native::ShiftLeft, left, right),
            ">>" => call(Native::ShiftRight, left, right),
            "==" | "!=" if dialect == Dialect::Let && !is_whole(&left.expr, &right.expr, self) => {
                let gap = Expr::Native(
                    Native::Abs,
                    vec![Expr::Arithmetic(Operator::Subtract, left.expr.into(), right.expr.into())],
                );
                let comparison = if symbol == "==" { Comparison::Less } else { Comparison::GreaterOrEqual };
                let expr = Expr::Compare(comparison, gap.into(), Expr::Double(NEARLY_EQUAL).into());
                Ok(Typed { expr, ty: Type::Bool, span: at })
            }
            _ => {
                if symbol == "/" && left.ty.with(right.ty) == Type::Int {
                    self.faults.warn(at, "between whole numbers, `/` drops the fraction", "add `.0` to one of them");
                }
                left.combined(symbol, right)
            }
        }
    }
}

/// Whether both are integers, which are nearly equal only if they are equal.
fn is_whole(left: &Expr, right: &Expr, reader: &ObReader) -> bool {
    [left, right].into_iter().all(|side| match side {
        Expr::Cast(_, operand) => matches!(**operand, Expr::Var(id) if reader.builder.type_of(id) == Type::Int),
        _ => matches!(side, Expr::Int(_)),
    })
}
