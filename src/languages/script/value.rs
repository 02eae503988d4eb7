//! Typed expressions, with the rules that the three languages share.

use super::faults::{Reading, error, unknown, unsupported};
use crate::base::diagnostic::Span;
use crate::base::graph::Comparison;
use crate::games::Target;
use crate::program::{Expr, Native, Operator, Type};

/// Stands in for an expression that has been reported as an error.
pub const UNREADABLE: Expr = Expr::Int(0);

pub struct Typed {
    pub expr: Expr,
    /// Never `Short`.
    pub ty: Type,
    pub span: Span,
}

pub fn type_named(name: &str) -> Type {
    match name.to_ascii_lowercase().as_str() {
        "float" => Type::Float,
        "short" => Type::Short,
        "bool" => Type::Bool,
        "vector" => Type::Vector,
        "rotator" => Type::Rotator,
        "quat" => Type::Quat,
        _ => Type::Int,
    }
}

/// `None` for text, an object or anything else that has no maths.
pub fn maths_type(name: &str) -> Option<Type> {
    Some(type_named(name)).filter(|&ty| ty != Type::Int && ty != Type::Short || name.eq_ignore_ascii_case("int"))
}

/// The literal that a property, a constant or a default holds.
pub fn constant(text: &str) -> Option<Expr> {
    let text = text.split(';').next()?.trim().trim_start_matches('+').to_ascii_lowercase();
    if let Some(bits) = hexadecimal(&text) {
        return Some(Expr::Int(bits));
    }
    let float = || through_f64(text.trim_end_matches('f')).filter(|value| value.is_finite() && !text.contains('e'));
    text.parse().map(Expr::Bool).or(text.parse().map(Expr::Int)).ok().or_else(|| float().map(Expr::Float))
}

/// The bits of `0xFFFF`, or of `-0xFFFF`.
pub fn hexadecimal(text: &str) -> Option<i32> {
    let (sign, digits) = text.split_once(['x', 'X'])?;
    let bits = u32::from_str_radix(digits, 16).ok()? as i32;
    [("0", bits), ("+0", bits), ("-0", bits.wrapping_neg())]
        .into_iter()
        .find(|(start, _)| *start == sign)
        .map(|(_, bits)| bits)
}

pub fn described(ty: Type) -> &'static str {
    match ty {
        Type::Float | Type::Int | Type::Short => "a number",
        Type::Bool => "a bool",
        Type::Vector => "a vector",
        Type::Rotator => "a rotator",
        Type::Quat => "a quat",
    }
}

/// How Papyrus and UnrealScript read a float: rounded twice.
pub fn through_f64(text: &str) -> Option<f32> {
    text.parse::<f64>().ok().map(|value| value as f32)
}

/// Finds the target's native with this spelling, and checks the number of arguments.
pub fn native_named(target: &Target, name: &str, argument_count: usize, span: Span) -> Reading<Native> {
    let find = |target: &Target| target.natives().find(|(_, spelling)| spelling.eq_ignore_ascii_case(name));
    let Some((native, spelling)) = find(target) else {
        let others = Target::all().iter().filter(|other| other.language == target.language && find(other).is_some());
        let others: Vec<_> = others.map(|other| other.name).collect();
        if others.is_empty() {
            return Err(unknown(span, &format!("what `{name}` gives")));
        }
        let message = format!("the target `{}` has no `{name}`", target.name);
        return Err(error(span, message, format!("these targets have it: {}", others.join(", "))));
    };
    let expected = native.parameters().len();
    if argument_count != expected {
        let plural = if expected == 1 { "" } else { "s" };
        let message = format!("`{spelling}` takes {expected} argument{plural} on the target `{}`", target.name);
        return Err(error(span, message, "check the call, and that the target is your game"));
    }
    Ok(native)
}

impl Typed {
    pub fn literal(text: &str, span: Span, parse_float: fn(&str) -> Option<f32>) -> Reading<Self> {
        if let Some(bits) = hexadecimal(text) {
            return Ok(Self { expr: Expr::Int(bits), ty: Type::Int, span });
        }
        if text.contains(['e', 'E']) {
            return Err(error(span, "the game refuses or misreads an exponent", "write the number as a plain decimal"));
        }
        if text.contains('.') {
            let value = parse_float(text.trim_end_matches(['f', 'F'])).filter(|value| value.is_finite());
            let value =
                value.ok_or_else(|| error(span, "this is too large for a float", "floats end at about 3.4e38"))?;
            return Ok(Self { expr: Expr::Float(value), ty: Type::Float, span });
        }
        let help = "add `.0` to make it a float";
        let value = text
            .trim_end_matches(['f', 'F'])
            .parse()
            .map_err(|_| error(span, "this is too large for an integer", help))?;
        Ok(Self { expr: Expr::Int(value), ty: Type::Int, span })
    }

    pub fn boolean(text: &str, span: Span) -> Self {
        Self { expr: Expr::Bool(text.eq_ignore_ascii_case("true")), ty: Type::Bool, span }
    }

    pub fn native(native: Native, arguments: Vec<Expr>, span: Span) -> Self {
        Self { expr: Expr::Native(native, arguments), ty: native.result(), span }
    }

    pub fn number(self) -> Reading<Self> {
        if self.ty == Type::Bool {
            return Err(error(self.span, "a bool is not a number", "cast it to a float or an int first"));
        }
        if let Some(field) = self.ty.fields().first() {
            let message = format!("{} is not a number", described(self.ty));
            return Err(error(self.span, message, format!("use one of its fields, such as `.{field}`")));
        }
        Ok(self)
    }

    pub fn cast(self, ty: Type, span: Span) -> Self {
        Self { expr: Expr::Cast(ty, Box::new(self.expr)), ty, span }
    }

    pub fn negated(self, sign: Span) -> Reading<Self> {
        let Self { expr, ty, span } = self.number()?;
        Ok(Self { expr: Expr::Negate(Box::new(expr)), ty, span: sign.to(span) })
    }

    pub fn inverted(self, sign: Span) -> Self {
        Self { expr: Expr::Not(Box::new(self.expr)), ty: Type::Bool, span: sign.to(self.span) }
    }

    /// Applies an infix operator that means the same in every language that has it.
    pub fn combined(self, symbol: &str, right: Self) -> Reading<Self> {
        let span = self.span.to(right.span);
        let takes_bools = match symbol {
            "&&" | "||" => true,
            "==" | "!=" => self.ty == Type::Bool && right.ty == Type::Bool,
            _ => false,
        };
        let (left, right) = if takes_bools { (self, right) } else { (self.number()?, right.number()?) };
        let common = left.ty.with(right.ty);
        let (left, right) = (Box::new(left.expr), Box::new(right.expr));
        let (expr, ty) = match symbol {
            "+" => (Expr::Arithmetic(Operator::Add, left, right), common),
            "-" => (Expr::Arithmetic(Operator::Subtract, left, right), common),
            "*" => (Expr::Arithmetic(Operator::Multiply, left, right), common),
            "/" => (Expr::Arithmetic(Operator::Divide, left, right), common),
            "<" => (Expr::Compare(Comparison::Less, left, right), Type::Bool),
            "<=" => (Expr::Compare(Comparison::LessOrEqual, left, right), Type::Bool),
            ">" => (Expr::Compare(Comparison::Greater, left, right), Type::Bool),
            ">=" => (Expr::Compare(Comparison::GreaterOrEqual, left, right), Type::Bool),
            "==" | "=" => (Expr::Compare(Comparison::Equal, left, right), Type::Bool),
            "!=" => (Expr::Compare(Comparison::NotEqual, left, right), Type::Bool),
            "&&" => (Expr::And(left, right), Type::Bool),
            "||" => (Expr::Or(left, right), Type::Bool),
            _ => return Err(unsupported(span, &format!("`{symbol}`"))),
        };
        Ok(Self { expr, ty, span })
    }
}
