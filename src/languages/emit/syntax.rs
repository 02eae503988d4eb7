//! How each language spells an expression.

use super::literal;
use crate::games::{Language, Target};
use crate::program::{Expr, Native, Operator, Program, Type, visit};

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Logic,
    Comparison,
    /// `%`, `**`, `as`, `Dot`, `Cross`, `>>` and `<<`. Few readers know how they rank, so they are always bracketed.
    Doubtful,
    Sum,
    Product,
    Prefix,
    Atom,
}

fn binding(expr: &Expr, target: &Target) -> Binding {
    match expr {
        Expr::And(..) | Expr::Or(..) => Binding::Logic,
        Expr::Compare(..) => Binding::Comparison,
        Expr::Cast(..) if target.language == Language::Papyrus => Binding::Doubtful,
        Expr::Native(..) if !is_call(expr, target) => Binding::Doubtful,
        Expr::Arithmetic(Operator::Add | Operator::Subtract, ..) => Binding::Sum,
        Expr::Arithmetic(..) => Binding::Product,
        Expr::Negate(_) | Expr::Not(_) => Binding::Prefix,
        _ => Binding::Atom,
    }
}

/// Whether the operands stand between brackets of the expression's own.
pub fn is_call(expr: &Expr, target: &Target) -> bool {
    match expr {
        Expr::Native(Native::Dot | Native::Cross, _) => false,
        Expr::Pack(..) => true,
        Expr::Native(native, _) => target.spelling(*native).is_none_or(|name| name.starts_with(char::is_alphabetic)),
        Expr::Cast(..) => target.language != Language::Papyrus,
        _ => false,
    }
}

pub fn needs_brackets(parent: &Expr, index: usize, operand: &Expr, target: &Target) -> bool {
    let (outer, inner) = (binding(parent, target), binding(operand, target));
    let is_negative = matches!(*operand, Expr::Float(v) if v.is_sign_negative()) || matches!(*operand, Expr::Int(..0));
    match outer {
        Binding::Atom => false,
        Binding::Doubtful | Binding::Prefix => inner != Binding::Atom || is_negative,
        Binding::Logic | Binding::Comparison => inner <= outer || inner == Binding::Doubtful,
        Binding::Sum | Binding::Product => inner < outer || (index > 0 && (inner == outer || inner == Binding::Prefix)),
    }
}

/// The operator or function at the top of an expression, or the text of a literal.
pub fn symbol(expr: &Expr, target: &Target) -> String {
    let fixed = match expr {
        Expr::Float(value) => return literal::float(*value),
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
        Expr::Cast(ty, _) => type_name(*ty, target.language),
        Expr::Native(native, _) => target.spelling(*native).unwrap_or_default(),
    };
    fixed.to_owned()
}

pub fn type_name(ty: Type, language: Language) -> &'static str {
    match (language, ty) {
        (_, Type::Vector) => "vector",
        (_, Type::Rotator) => "rotator",
        (_, Type::Quat) => "Quat",
        (Language::Papyrus, Type::Float) => "Float",
        (Language::Papyrus, Type::Int | Type::Short) => "Int",
        (Language::Papyrus, Type::Bool) => "Bool",
        (_, Type::Float) => "float",
        (Language::MwScript, Type::Int) => "long",
        (Language::MwScript, Type::Short | Type::Bool) => "short",
        (Language::UnrealScript | Language::Cpp, Type::Int | Type::Short) => "int",
        (Language::UnrealScript | Language::Cpp, Type::Bool) => "bool",
    }
}

/// `names` has an entry for each of the program's variables.
pub fn text(expr: &Expr, program: &Program, names: &[String], target: &Target) -> String {
    let is_mwscript = target.language == Language::MwScript;
    let operand_text = |(index, operand)| match (
        text(operand, program, names, target),
        needs_brackets(expr, index, operand, target),
    ) {
        (text, false) => text,
        (text, true) if is_mwscript => format!("( {text} )"),
        (text, true) => format!("({text})"),
    };
    let operands: Vec<String> = visit::operands(expr).enumerate().map(operand_text).collect();
    let symbol = symbol(expr, target);
    match (expr, &operands[..]) {
        (Expr::Var(id), _) => names[id.0].clone(),
        (Expr::Field(whole, index), [name]) => format!("{name}.{}", program.type_of(whole).fields()[*index]),
        (Expr::Native(Native::QuatSlerpShortest, _), _) => format!("{symbol}({}, true)", operands.join(", ")),
        (_, []) => symbol,
        (Expr::Native(native, _), _) if target.is_extension(*native) => format!("{symbol} {}", operands.join(" ")),
        (Expr::Native(..), _) if is_mwscript => format!("( {symbol} {} )", operands.join(" ")),
        _ if is_call(expr, target) => format!("{symbol}({})", operands.join(", ")),
        (Expr::Cast(..), [operand]) => format!("{operand} as {symbol}"),
        (_, [operand]) => format!("{symbol}{operand}"),
        _ => operands.join(&format!(" {symbol} ")),
    }
}
