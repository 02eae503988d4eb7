//! Applies precedence to the grammar's flat expressions, and lists their terms in postfix order.

use std::cell::RefCell;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op as Operator, PrattParser};

use super::definition::name;
use super::plain::ascii;
use super::tree::{Expression, Name, Operation, Term, TermKind};
use super::{Pair, Rule, number, optional_part, part, parts, span_of};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::graph::{Comparison, Scalar};
use crate::base::integer::IntegerOp;
use crate::formula::{Binder, Builtin, Literal, Op};

/// From the loosest to the tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Operator::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::kw_or))
        .op(left(Rule::kw_and))
        .op(Operator::prefix(Rule::kw_not))
        .op(left(Rule::comparison))
        .op(left(Rule::bit_or))
        .op(left(Rule::bit_and))
        .op(left(Rule::shift))
        .op(left(Rule::plus) | left(Rule::minus))
        .op(left(Rule::times) | left(Rule::divide) | left(Rule::percent))
        .op(Operator::prefix(Rule::negate) | Operator::prefix(Rule::identity))
        .op(Operator::infix(Rule::power, Assoc::Right))
        .op(Operator::postfix(Rule::field) | Operator::postfix(Rule::superscript))
});

pub fn expression(pair: Pair) -> Result<Expression, Diagnostic> {
    let builder = TermLister::default();
    let span = builder.expression(pair)?.span;
    Ok(Expression { terms: builder.terms.into_inner(), span })
}

/// A part of the expression whose terms have been listed.
struct Listed {
    span: Span,
    is_comparison: bool,
}

type Parsed = Result<Listed, Diagnostic>;

#[derive(Default)]
struct TermLister {
    /// The Pratt parser visits operands before their operator, which is postfix order.
    terms: RefCell<Vec<Term>>,
}

impl TermLister {
    fn expression(&self, pair: Pair) -> Parsed {
        PRECEDENCE
            .map_primary(|primary| self.primary(primary))
            .map_prefix(|operator, operand: Parsed| Ok(self.prefix(&operator, operand?)))
            .map_postfix(|operand, operator| self.postfix(operand?, &operator))
            .map_infix(|left, operator, right| self.infix(left?, &operator, right?))
            .parse(pair.into_inner())
    }

    fn primary(&self, pair: Pair) -> Parsed {
        let span = span_of(&pair);
        let (literal, ty) = match pair.as_rule() {
            Rule::group => {
                self.expression(part(&pair, Rule::expression))?;
                return Ok(Listed { span, is_comparison: false });
            }
            Rule::conditional => return self.conditional(&pair),
            Rule::name_or_call => return self.name_or_call(&pair),
            Rule::number => number::literal(pair.as_str(), span)?,
            Rule::pi => (Literal::Pi, Scalar::Float),
            truth => (Literal::Bool(truth == Rule::kw_true), Scalar::Bool),
        };
        Ok(self.operation(Operation::Literal(literal, ty), span))
    }

    fn conditional(&self, pair: &Pair) -> Parsed {
        let mut last = span_of(pair);
        for expression in parts(pair, Rule::expression) {
            last = self.expression(expression)?.span;
        }
        let keywords: Vec<Span> = parts(pair, Rule::kw_if).map(|keyword| span_of(&keyword)).collect();
        for keyword in keywords.iter().rev() {
            self.apply(Op::If, 3, keyword.to(last));
        }
        Ok(Listed { span: span_of(pair).to(last), is_comparison: false })
    }

    fn name_or_call(&self, pair: &Pair) -> Parsed {
        let name = name(&part(pair, Rule::name));
        if let Some(binder) = optional_part(pair, Rule::binder) {
            return self.binder(&name, &binder, span_of(pair));
        }
        let Some(arguments) = optional_part(pair, Rule::arguments) else {
            let span = name.span;
            return Ok(self.push(TermKind::Name(name), span));
        };
        let mut count = 0;
        for argument in parts(&arguments, Rule::expression) {
            self.expression(argument)?;
            count += 1;
        }
        Ok(self.push(TermKind::Call(name, count), span_of(pair)))
    }

    fn binder(&self, function: &Name, pair: &Pair, span: Span) -> Parsed {
        let binder = Binder::ALL.into_iter().find(|binder| binder.name().eq_ignore_ascii_case(&function.text));
        let binder = binder.ok_or_else(|| {
            Diagnostic::error(format!("`{}` takes no range", function.text))
                .at(function.span)
                .help("only `sum`, `product` and `solve` do, as in `sum(i in 1..n, i^2)`")
        })?;
        parts(&part(pair, Rule::range), Rule::expression).try_for_each(|end| self.expression(end).map(drop))?;
        self.push(TermKind::Bind(binder, name(&part(pair, Rule::name))), span);
        let body = self.expression(part(pair, Rule::expression))?;
        if binder == Binder::Solve {
            // What is solved is that the difference of the sides is 0.
            match self.terms.borrow_mut().last_mut().map(|term| &mut term.kind) {
                Some(TermKind::Operation(Operation::Apply(op @ Op::Compare(Comparison::Equal), _))) => {
                    *op = Op::Subtract
                }
                _ => {
                    let error = Diagnostic::error("`solve` needs an equation").at(body.span);
                    return Err(error.help("put `==` between two sides, as in `solve(n in 0..100, n^2 == x)`"));
                }
            }
        }
        Ok(self.push(TermKind::Close(binder), span))
    }

    fn prefix(&self, operator: &Pair, operand: Listed) -> Listed {
        let span = span_of(operator).to(operand.span);
        match operator.as_rule() {
            Rule::negate => self.apply(Op::Negate, 1, span),
            Rule::kw_not => self.apply(Op::Not, 1, span),
            _ => Listed { span, ..operand },
        }
    }

    fn postfix(&self, operand: Listed, operator: &Pair) -> Parsed {
        let place = span_of(operator);
        let span = operand.span.to(place);
        if operator.as_rule() == Rule::field {
            return Ok(self.operation(Operation::Field(name(&part(operator, Rule::name))), span));
        }
        let exponent = ascii(operator.as_str());
        let (literal, ty) = number::literal(exponent.trim_start_matches(['^', '-']), place)?;
        self.operation(Operation::Literal(literal, ty), place);
        if exponent.contains('-') {
            self.apply(Op::Negate, 1, place);
        }
        Ok(self.apply(Op::Call(Builtin::Pow), 2, span))
    }

    fn infix(&self, left: Listed, operator: &Pair, right: Listed) -> Parsed {
        let span = left.span.to(right.span);
        let op = match operator.as_rule() {
            Rule::kw_and => return Ok(self.operation(Operation::And, span)),
            Rule::kw_or => return Ok(self.operation(Operation::Or, span)),
            Rule::plus => Op::Add,
            Rule::minus => Op::Subtract,
            Rule::times => Op::Multiply,
            Rule::divide => Op::Divide,
            Rule::percent => Op::Remainder,
            Rule::power => Op::Call(Builtin::Pow),
            Rule::bit_and => Op::Integer(IntegerOp::And),
            Rule::bit_or => Op::Integer(IntegerOp::Or),
            Rule::shift if operator.as_str() == "<<" => Op::Integer(IntegerOp::ShiftLeft),
            Rule::shift => Op::Integer(IntegerOp::ShiftRight),
            _ if left.is_comparison => {
                return Err(Diagnostic::error("comparisons do not chain")
                    .at(span_of(operator))
                    .help("join them with `and`, as in `0 < x and x < 1`"));
            }
            _ => Op::Compare(comparison(operator.as_str())),
        };
        let is_comparison = matches!(op, Op::Compare(_));
        Ok(Listed { is_comparison, ..self.apply(op, 2, span) })
    }

    fn apply(&self, op: Op, operands: usize, span: Span) -> Listed {
        self.operation(Operation::Apply(op, operands), span)
    }

    fn operation(&self, operation: Operation, span: Span) -> Listed {
        self.push(TermKind::Operation(operation), span)
    }

    fn push(&self, kind: TermKind, span: Span) -> Listed {
        self.terms.borrow_mut().push(Term { kind, span });
        Listed { span, is_comparison: false }
    }
}

fn comparison(symbol: &str) -> Comparison {
    use Comparison::*;
    let mut others = [Less, LessOrEqual, Greater, GreaterOrEqual, Equal].into_iter();
    others.find(|comparison| comparison.symbol() == ascii(symbol)).unwrap_or(NotEqual)
}
