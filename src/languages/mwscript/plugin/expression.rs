//! An expression in bytecode: postfix, with a space before each token, and numbers and operators as text.

use super::bytecode::unknown_encoding;
use super::variables::{Variables, counted};
use crate::base::diagnostic::Diagnostic;
use crate::languages::script::mwscript::expression::PRECEDENCE;
use crate::languages::script::mwscript::{Pair, Rule};
use crate::languages::script::parse::child;

const SQUARE_ROOT: u16 = 0x11AC;
const CALL: u8 = b'X';

enum Token<'t> {
    Text(&'t str),
    Variable(Vec<u8>),
    SquareRoot,
}

/// The right side of a `set`. The Construction Set stores a lone `-5` as `-1 5 *`, and any other as it is.
pub fn value(expression: &Pair, variables: &Variables) -> Result<Vec<u8>, Diagnostic> {
    let mut tokens = postfix(expression.clone(), variables)?;
    if let [Token::Text(number)] = tokens[..]
        && let Some(digits) = number.strip_prefix('-')
    {
        tokens = ["-1", digits, "*"].map(Token::Text).into();
    }
    encode(&tokens)
}

/// The comparison stays between its two sides.
pub fn condition(condition: &Pair, variables: &Variables) -> Result<Vec<u8>, Diagnostic> {
    let mut tokens = Vec::new();
    for part in condition.clone().into_inner() {
        match part.as_rule() {
            Rule::open | Rule::close => {}
            Rule::comparison => tokens.push(Token::Text(part.as_str())),
            _ => tokens.extend(postfix(part, variables)?),
        }
    }
    encode(&tokens)
}

fn encode(tokens: &[Token]) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    for token in tokens {
        bytes.push(b' ');
        match token {
            Token::Text(text) => bytes.extend(text.bytes()),
            Token::Variable(reference) => bytes.extend(reference),
            Token::SquareRoot => bytes.extend([CALL].into_iter().chain(SQUARE_ROOT.to_le_bytes())),
        }
    }
    if matches!(tokens.last(), Some(Token::Variable(_))) {
        bytes.push(0);
    }
    counted(&bytes)
}

fn postfix<'t>(pair: Pair<'t>, variables: &Variables) -> Result<Vec<Token<'t>>, Diagnostic> {
    let variable = |name: &str| variables.reference(name).map(Token::Variable);
    match pair.as_rule() {
        Rule::expression => PRECEDENCE
            .map_primary(|operand| postfix(operand, variables))
            .map_prefix(|_, _| Err(unknown_encoding("a minus sign before a variable or a bracket")))
            .map_infix(|left, operator, right| {
                Ok(left?.into_iter().chain(right?).chain([Token::Text(operator.as_str())]).collect())
            })
            .parse(pair.into_inner()),
        Rule::bracket => postfix(child(&pair, Rule::expression), variables),
        Rule::number => Ok(vec![Token::Text(pair.as_str())]),
        Rule::name => Ok(vec![variable(pair.as_str())?]),
        // Unlike an operator, a call comes before its argument.
        Rule::square_root => match &Vec::from_iter(child(&pair, Rule::radicand).into_inner())[..] {
            [name] if name.as_rule() == Rule::name => Ok(vec![Token::SquareRoot, variable(name.as_str())?]),
            _ => Err(unknown_encoding("`GetSquareRoot` of anything but a variable")),
        },
        _ => Err(unknown_encoding(&format!("`{}`", pair.as_str()))),
    }
}
