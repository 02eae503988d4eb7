//! How C++ spells an expression. Every conversion is written out, so that nothing becomes a double, and whatever
//! the language leaves undefined goes through a function of the header's own.

use crate::languages::emit::syntax::{self, Precedence};
use crate::languages::emit::{Speller, literal};
use crate::program::{Expr, Operator, Type};

/// From this many characters on, a literal is written with an exponent.
const LONG_LITERAL: usize = 16;

type Spelled = (String, Precedence);

impl Speller<'_> {
    pub(super) fn converted(&self, expr: &Expr, to: Type) -> Spelled {
        let from = self.program.type_of(expr);
        match (expr, from, to) {
            _ if from == to => self.piece(expr),
            (Expr::Int(value), _, Type::Float) => self.piece(&Expr::Float(*value as f32)),
            (_, Type::Float, Type::Int) => self.call("detail::toInt", [(expr, from)]),
            _ => self.call(&format!("static_cast<{}>", syntax::type_name(to, self.target)), [(expr, from)]),
        }
    }

    fn piece(&self, expr: &Expr) -> Spelled {
        let symbol = || syntax::symbol(expr, self.target);
        let ty = self.program.type_of(expr);
        match expr {
            Expr::Var(id) => (self.names[id.0].clone(), Precedence::Atom),
            Expr::Double(_) => unreachable!("C++ is never wide"),
            Expr::Float(value) => (float(*value), Precedence::Atom),
            // `-2147483648` would negate a wider integer.
            Expr::Int(i32::MIN) => (format!("{} - 1", -i32::MAX), Precedence::Sum),
            Expr::Int(_) | Expr::Bool(_) => (symbol(), Precedence::Atom),
            Expr::Field(..) | Expr::Pack(..) => unreachable!("a target without vectors has no structs"),
            Expr::Cast(ty, operand) => self.converted(operand, *ty),
            Expr::Negate(operand) if ty != Type::Float => self.call("detail::negate", [(&**operand, Type::Int)]),
            Expr::Negate(operand) | Expr::Not(operand) => {
                let (text, precedence) = self.converted(operand, ty);
                let is_loose = precedence < Precedence::Atom || text.starts_with('-');
                (symbol() + &bracketed(text, is_loose), Precedence::Prefix)
            }
            Expr::Arithmetic(operator, left, right) if ty == Type::Int => {
                let function = match operator {
                    Operator::Add => "detail::add",
                    Operator::Subtract => "detail::subtract",
                    Operator::Multiply => "detail::multiply",
                    Operator::Divide => "detail::divide",
                };
                self.call(function, [(&**left, ty), (&**right, ty)])
            }
            Expr::Arithmetic(Operator::Add | Operator::Subtract, left, right) => {
                self.infix(&symbol(), Precedence::Sum, [left, right], ty)
            }
            Expr::Arithmetic(_, left, right) => self.infix(&symbol(), Precedence::Product, [left, right], ty),
            Expr::And(left, right) | Expr::Or(left, right) => {
                self.infix(&symbol(), Precedence::Logic, [left, right], ty)
            }
            Expr::Compare(_, left, right) => {
                let common = match [left, right].map(|side| self.program.type_of(side)) {
                    [Type::Bool, Type::Bool] => Type::Bool,
                    types if types.contains(&Type::Float) => Type::Float,
                    _ => Type::Int,
                };
                self.infix(&symbol(), Precedence::Comparison, [left, right], common)
            }
            Expr::Native(native, arguments) => {
                self.call(&symbol(), arguments.iter().zip(native.parameters().iter().copied()))
            }
        }
    }

    fn infix(&self, symbol: &str, outer: Precedence, operands: [&Expr; 2], ty: Type) -> Spelled {
        let [(left, left_rank), (right, right_rank)] = operands.map(|operand| self.converted(operand, ty));
        // Compilers warn of `a && b || c` and of `!a == b`.
        let is_doubtful = outer <= Precedence::Comparison && left_rank == outer
            || outer == Precedence::Comparison && left.starts_with('!');
        let left = bracketed(left, left_rank < outer || is_doubtful);
        (format!("{left} {symbol} {}", bracketed(right, right_rank <= outer)), outer)
    }

    fn call<'e>(&self, function: &str, arguments: impl IntoIterator<Item = (&'e Expr, Type)>) -> Spelled {
        let arguments = Vec::from_iter(arguments.into_iter().map(|(argument, ty)| self.converted(argument, ty).0));
        (format!("{function}({})", arguments.join(", ")), Precedence::Atom)
    }
}

fn bracketed(text: String, is_needed: bool) -> String {
    if is_needed { format!("({text})") } else { text }
}

fn float(value: f32) -> String {
    match literal::float(value) {
        plain if plain.len() < LONG_LITERAL => format!("{plain}f"),
        _ => format!("{value:e}f"),
    }
}
