//! The spelling of expressions, as far as the languages agree on it.

use super::literal;
use crate::games::Target;
use crate::languages;
use crate::program::{Expr, Native, Operator, Program, Type, visit};

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    Logic,
    Comparison,
    /// `%`, `**`, `as`, `Dot`, `Cross`, `&`, `|`, `>>` and `<<`. Few readers know how they rank, so they are always bracketed.
    Doubtful,
    Sum,
    Product,
    Prefix,
    Atom,
}

fn precedence(expr: &Expr, target: &Target) -> Precedence {
    match expr {
        Expr::And(..) | Expr::Or(..) => Precedence::Logic,
        Expr::Compare(..) => Precedence::Comparison,
        Expr::Cast(..) | Expr::Native(..) if !is_call(expr, target) => Precedence::Doubtful,
        Expr::Arithmetic(Operator::Add | Operator::Subtract, ..) => Precedence::Sum,
        Expr::Arithmetic(..) => Precedence::Product,
        Expr::Negate(_) | Expr::Not(_) => Precedence::Prefix,
        _ => Precedence::Atom,
    }
}

/// Whether the operands stand between brackets of the expression's own.
pub fn is_call(expr: &Expr, target: &Target) -> bool {
    match expr {
        Expr::Native(Native::Dot | Native::Cross, _) => false,
        Expr::Pack(..) => true,
        Expr::Native(native, _) => target.spelling(*native).is_none_or(|name| name.starts_with(char::is_alphabetic)),
        Expr::Cast(..) => languages::of(target).facts().casts_are_calls,
        _ => false,
    }
}

pub fn needs_brackets(parent: &Expr, index: usize, operand: &Expr, target: &Target) -> bool {
    let (outer, inner) = (precedence(parent, target), precedence(operand, target));
    let is_negative = matches!(*operand, Expr::Float(v) if v.is_sign_negative()) || matches!(*operand, Expr::Int(..0));
    match outer {
        Precedence::Atom => false,
        Precedence::Doubtful | Precedence::Prefix => inner != Precedence::Atom || is_negative,
        Precedence::Logic | Precedence::Comparison => inner <= outer || inner == Precedence::Doubtful,
        Precedence::Sum | Precedence::Product => {
            inner < outer || (index > 0 && (inner == outer || inner == Precedence::Prefix))
        }
    }
}

/// The operator or function at the top of an expression, or the text of a literal.
pub fn symbol(expr: &Expr, target: &Target) -> String {
    let fixed = match expr {
        Expr::Float(value) => return literal::float(*value),
        Expr::Double(value) => return literal::plain(*value),
        Expr::Int(value) => return value.to_string(),
        Expr::Var(_) | Expr::Field(..) => "",
        Expr::Pack(Type::Rotator, _) => "rot",
        Expr::Pack(..) => "vect",
        Expr::Bool(true) => "true",
        Expr::Bool(false) => "false",
        Expr::Negate(_) | Expr::Arithmetic(Operator::Subtract, ..) => "-",
        Expr::Arithmetic(Operator::Add, ..) => "+",
        Expr::Arithmetic(Operator::Multiply, ..) => "*",
        Expr::Arithmetic(Operator::Divide, ..) => "/",
        Expr::Not(_) => "!",
        Expr::And(..) => "&&",
        Expr::Or(..) => "||",
        Expr::Compare(comparison, ..) => comparison.symbol(),
        Expr::Cast(ty, _) => type_name(*ty, target),
        Expr::Native(native, _) => target.spelling(*native).unwrap_or_default(),
    };
    fixed.to_owned()
}

pub fn type_name(ty: Type, target: &Target) -> &'static str {
    let [float, int, short, bool] = languages::of(target).facts().types;
    match ty {
        Type::Float => float,
        Type::Int => int,
        Type::Short => short,
        Type::Bool => bool,
        Type::Vector => "vector",
        Type::Rotator => "rotator",
        Type::Quat => "Quat",
    }
}

/// What it takes to spell one statement's expression.
#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub program: &'a Program,
    /// An entry for each of the program's variables.
    pub names: &'a [String],
    pub target: &'a Target,
    /// The type that the statement stores or tests.
    pub wanted: Type,
}

impl Speller<'_> {
    /// Each as the language spells it, and between the brackets if it needs them.
    pub fn operands(&self, expr: &Expr, [open, close]: [&str; 2]) -> Vec<String> {
        let text = |(index, operand)| match languages::of(self.target).spell(operand, self) {
            text if needs_brackets(expr, index, operand, self.target) => format!("{open}{text}{close}"),
            text => text,
        };
        visit::operands(expr).enumerate().map(text).collect()
    }

    /// The expression as C would spell it.
    pub fn usual(&self, expr: &Expr, operands: &[String]) -> String {
        let symbol = symbol(expr, self.target);
        match (expr, operands) {
            (Expr::Var(id), _) => self.names[id.0].clone(),
            (Expr::Field(whole, index), [name]) => format!("{name}.{}", self.program.type_of(whole).fields()[*index]),
            (_, []) => symbol,
            _ if is_call(expr, self.target) => format!("{symbol}({})", operands.join(", ")),
            (_, [operand]) => format!("{symbol}{operand}"),
            _ => operands.join(&format!(" {symbol} ")),
        }
    }
}
