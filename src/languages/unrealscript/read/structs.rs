//! Vectors, rotators and quats: their fields, operators and axes.

use super::chain::Reached;
use super::function::UnrealReader;
use super::{Rule, UnrealPair};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::graph::Comparison;
use crate::languages::script::{
    DataShape, Lvalue, Reading, Typed, as_byte, child, children, described, error, span, unsupported,
};
use crate::program::{Expr, Native, Operator, Statement, Type};

pub fn no_field(ty: Type, name: &UnrealPair) -> Diagnostic {
    let help = match ty.fields() {
        [] => "only a vector, a rotator or a quat has fields".to_owned(),
        fields => format!("its fields are {}", fields.join(", ")),
    };
    error(span(name), format!("{} has no field `{}`", described(ty), name.as_str()), help)
}

pub fn field(whole: Typed, name: &UnrealPair) -> Reading<Typed> {
    let index = whole.ty.fields().iter().position(|known| known.eq_ignore_ascii_case(name.as_str()));
    let index = index.ok_or_else(|| no_field(whole.ty, name))?;
    Ok(Typed { expr: Expr::Field(whole.expr.into(), index), ty: whole.ty.scalar(), span: whole.span.to(span(name)) })
}

pub fn negated(operand: Typed, sign: Span) -> Reading<Typed> {
    let span = sign.to(operand.span);
    match operand.ty {
        Type::Vector => Ok(Typed { expr: Expr::Negate(operand.expr.into()), ty: Type::Vector, span }),
        Type::Rotator => Err(error(span, "a rotator takes no minus sign", "subtract it from `rot(0, 0, 0)`")),
        _ => operand.negated(sign),
    }
}

/// Applies an arithmetic operator or a comparison, to numbers or to structs.
pub fn combined(left: Typed, symbol: &str, right: Typed) -> Reading<Typed> {
    use Type::{Float, Int, Rotator, Vector};
    let (span, ty, types) = (left.span.to(right.span), left.ty.with(right.ty), (left.ty, right.ty));
    if !ty.is_struct() {
        return left.combined(symbol, right);
    }
    let (left, right) = (Box::new(left.expr), Box::new(right.expr));
    let operator = match (symbol, types) {
        ("==" | "!=", (Vector, Vector) | (Rotator, Rotator)) => {
            let comparison = if symbol == "==" { Comparison::Equal } else { Comparison::NotEqual };
            return Ok(Typed { expr: Expr::Compare(comparison, left, right), ty: Type::Bool, span });
        }
        ("+", (Vector, Vector) | (Rotator, Rotator)) => Operator::Add,
        ("-", (Vector, Vector) | (Rotator, Rotator)) => Operator::Subtract,
        ("*", (Vector, Vector) | (Vector | Rotator, Float | Int) | (Float | Int, Vector | Rotator)) => {
            Operator::Multiply
        }
        ("/", (Vector | Rotator, Float | Int)) => Operator::Divide,
        _ => {
            let message = format!("there is no `{symbol}` for {} and {}", described(types.0), described(types.1));
            return Err(error(span, message, "work on one field at a time"));
        }
    };
    Ok(Typed { expr: Expr::Arithmetic(operator, left, right), ty, span })
}

/// Applies `Dot`, `Cross`, `>>` or `<<`.
pub fn spatial(left: Typed, symbol: &str, right: Typed) -> Reading<Typed> {
    let at = left.span.to(right.span);
    let native = match symbol.to_ascii_lowercase().as_str() {
        "dot" => Native::Dot,
        "cross" => Native::Cross,
        "clockwisefrom" => return Err(unsupported(at, "`ClockwiseFrom`")),
        ">>" => Native::Rotate,
        _ => Native::Unrotate,
    };
    if [left.ty, right.ty] != native.parameters() {
        let message = format!("there is no `{symbol}` for {} and {}", described(left.ty), described(right.ty));
        let help = "check the brackets: `Dot` and `Cross` bind like `*`, and `>>` and `<<` more loosely than `+`";
        return Err(error(at, message, help));
    }
    Ok(Typed::native(native, vec![left.expr, right.expr], at))
}

pub fn cast(operand: Typed, to: &DataShape, at: Span) -> Reading<Typed> {
    let ty = to.single_type().expect("only a number or a struct of ours has a cast");
    match (operand.ty, ty) {
        (Type::Rotator, Type::Vector) => Ok(Typed::native(Native::Direction, vec![operand.expr], at)),
        (Type::Vector, Type::Rotator) => Ok(Typed::native(Native::Rotation, vec![operand.expr], at)),
        (from, Type::Bool) if from.is_struct() => Err(unsupported(at, "testing a whole struct")),
        (from, to) if from.is_struct() || to.is_struct() => {
            let message = format!("this casts {} to {}", described(from), described(to));
            Err(error(at, message, "`vector()` takes a rotator, and `rotator()` takes a vector"))
        }
        _ if *to == DataShape::Byte => Ok(Typed { expr: as_byte(operand.cast(ty, at).expr), ty, span: at }),
        _ => Ok(operand.cast(ty, at)),
    }
}

/// The expression's one part, if it has no more and that part is of this kind.
pub fn only<'t>(expression: &UnrealPair<'t>, rule: Rule) -> Option<UnrealPair<'t>> {
    let mut parts = expression.clone().into_inner();
    parts.next().filter(|part| part.as_rule() == rule && parts.is_empty())
}

/// The chain that is all of an expression.
pub fn lone_chain<'t>(expression: &UnrealPair<'t>) -> Option<UnrealPair<'t>> {
    only(&only(expression, Rule::stepped)?, Rule::chain)
}

impl UnrealReader<'_> {
    /// `GetAxes` and `GetUnAxes` are the only calls to the game that are known to set a variable.
    pub fn axes(&self, call: &UnrealPair) -> Reading<Option<Statement>> {
        let name = child(call, Rule::name).as_str();
        let native = match name.to_ascii_lowercase().as_str() {
            "getaxes" => Native::Rotate,
            "getunaxes" => Native::Unrotate,
            _ => return Ok(None),
        };
        let misuse = |at| error(at, format!("`{name}` takes a rotator and three vector variables"), "check the call");
        let [rotator, x, y, z] = &children(call, Rule::expression).collect::<Vec<_>>()[..] else {
            return Err(misuse(span(call)));
        };
        let axis = |argument: &UnrealPair| match lone_chain(argument).map(|chain| self.chain(&chain)).transpose()? {
            Some(Reached::Lvalue(_, Lvalue::Variable(id))) if self.builder.type_of(id) == Type::Vector => Ok(id),
            // A variable of the game's.
            Some(Reached::Lvalue(_, Lvalue::Opaque)) => Ok(self.builder.file.declare(None, Type::Vector)),
            _ => Err(misuse(span(argument))),
        };
        let rotator = self.builder.file.or_unknown(self.whole_as(Type::Rotator, rotator.clone()), Type::Rotator)?;
        let axes = [axis(x)?, axis(y)?, axis(z)?];
        self.assigned.borrow_mut().extend(axes);
        Ok(Some(Statement::SetAxes(axes, native, rotator)))
    }
}
